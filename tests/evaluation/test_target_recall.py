import numpy as np
import pytest

from baca_gui.corpus.corpus import Corpus
from baca_gui.evaluation.abstention import Tradeoff
from baca_gui.evaluation.target_precision import out_of_reach
from baca_gui.evaluation.target_recall import shifted
from baca_gui.project import jobs, storage
from baca_gui.project.editing import commands, rule_commands
from baca_gui.project.measuring.balance import BalanceCurve, Target
from baca_gui.project.measuring.untouched import evidence
from baca_gui.rules.explanation import explain
from baca_gui.rules.model import Margins, Shift
from baca_gui.serving.rule_table import rule_columns
from baca_gui.settings import Settings
from tests.project.projects import SETTINGS, support_desk

NAMES = ("alpha", "beta", "gamma")


def noisy(size, seed, several=False):
    """Each document has a few words of its class among those of any."""
    chance = np.random.default_rng(seed)
    labels = chance.integers(3, size=size)
    sources = np.where(chance.random((size, 8)) < 0.35, labels[:, None], chance.integers(3, size=(size, 8)))
    texts = [" ".join(f"{NAMES[each]}{chance.integers(15)}" for each in row) for row in sources]
    return Corpus(
        "noisy",
        texts,
        [(NAMES[a], NAMES[a - 1]) if several and n % 9 == 0 else (NAMES[a],) for n, a in enumerate(labels)],
    )


@pytest.fixture(scope="module")
def start():
    return jobs.train(jobs.start(noisy(1500, 0)), Settings(rules_per_class=20)).state


def aimed(state, label, recall):
    return jobs.refit(commands.set_class_target(state, label, recall).state)


def on_new_documents(model, label):
    corpus = noisy(4000, 1)
    given = model.classify_texts(corpus.texts).chosen[:, model.classes.index(label)]
    actual = np.array([label in each for each in corpus.labels])
    return given[actual].mean(), actual[given].mean()


def test_the_target_holds_on_new_documents_and_after_an_edit(start):
    state = aimed(start, "beta", 0.95)
    assert (
        on_new_documents(start.model, "beta")[0]
        < 0.9
        < 0.95
        <= on_new_documents(state.model, "beta")[0]
        < 0.995
    )
    overruled = jobs.refit(rule_commands.write_rule(state, "beta1", "alpha", always=True).state)
    assert out_of_reach(overruled.settings, overruled.model)
    edited = jobs.refit(
        rule_commands.delete_rules(state, state.model.rules.ids[state.model.rules.labels == 1][:6]).state
    )
    assert edited.model.shifts != state.model.shifts and on_new_documents(edited.model, "beta")[0] >= 0.95


def test_two_recalls_and_a_precision_for_the_rest_all_hold(start):
    state = aimed(aimed(start, "beta", 0.8), "alpha", 0.8)
    model = jobs.refit(commands.set_target_precision(state, 0.9).state).model
    assert min(on_new_documents(model, name)[0] for name in ("alpha", "beta")) >= 0.8
    assert model.min_margins[2] > 0 and on_new_documents(model, "gamma")[1] >= 0.9


def test_a_target_that_too_few_documents_cannot_show_is_said_to_be_out_of_reach():
    state = aimed(support_desk(), "Billing", 0.99)
    assert '1% of "Billing" is out of reach' in out_of_reach(state.settings, state.model)[0]


@pytest.mark.parametrize("several", [False, True])
@pytest.mark.parametrize("method", SETTINGS)
def test_deciding_again_equals_classifying_with_the_shifts(method, several):
    state = jobs.train(jobs.start(noisy(300, 2, several)), SETTINGS[method]).state
    state = jobs.refit(rule_commands.write_rule(state, "alpha3", "gamma", always=True).state)
    examples, model = state.dataset.examples, state.model
    model = model.with_margins(Margins(shifts=(Shift("beta", 1.237),)))
    again = shifted(Tradeoff.of_model(model, examples), model.class_shifts)
    direct = Tradeoff.of(examples.truth, model.classify(examples.index))
    assert (again.chosen == direct.chosen).all() and np.allclose(again.margins, direct.margins, atol=0.002)


def test_the_shift_is_stored_follows_a_new_name_and_shows_wherever_a_score_is_added_up(start, tmp_path):
    storage.save_project(aimed(start, "beta", 0.95), tmp_path / "a.baca")
    state = jobs.map_classes(storage.load_project(tmp_path / "a.baca"), {"beta": "delta"}).state
    ((label, amount, reached),) = state.model.shifts
    assert (label, reached, state.settings.class_recall) == ("delta", True, (("delta", 0.95),)) and amount > 0
    found, table = explain(state.model, "beta1 beta2 alpha3"), rule_columns(state.model)
    lines, row = sum(each.score for each in found.ledger if each.label == label), table["class"].index(label)
    assert found.scores[label] == pytest.approx(lines + table["baseline"][row], abs=0.001)
    assert table["baseline_shift"][row] == amount and f"{amount:+.3f} to catch more" in str(found)


def test_the_sliders_stops_trade_recall_for_precision(start):
    curve = BalanceCurve(evidence(start), start.model, "beta")
    stops = curve.stops()
    recall, precision, reached = np.transpose([curve.at(each) for each in stops])
    assert stops[0].recall and stops[-1].precision and Target() in stops and reached.all()
    assert (np.diff(recall) <= 0).all() and precision[0] < precision[-1]
    assert all(
        r >= (each.recall or 0) and p >= (each.precision or 0)
        for each, r, p in zip(stops, recall, precision, strict=True)
    )
