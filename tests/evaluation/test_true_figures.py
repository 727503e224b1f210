import json

import numpy as np
import pytest

from baca_gui import BacaClassifier, load_model
from baca_gui.cli import main
from baca_gui.corpus.writing import write_table
from baca_gui.errors import BacaError
from baca_gui.evaluation.results import Source
from baca_gui.project import jobs, storage
from baca_gui.project.editing import commands
from baca_gui.project.editing import rule_commands as rules
from baca_gui.project.editing.effects import effect_of
from baca_gui.project.editing.preview import matching_rows
from baca_gui.project.editing.suggestions import add_suggested, suggest_rules
from baca_gui.project.history import History
from baca_gui.project.measuring.score_lines import guided_edits
from baca_gui.project.measuring.scoring import score_corpus
from baca_gui.project.measuring.untouched import untouched
from baca_gui.project.saved_model import load_model_file
from baca_gui.project.state import Change
from tests.evaluation.corpora import topics, trained

FRESH = topics(1500, seed=9)


def on_fresh(model):
    return score_corpus(model, "", FRESH)[0].scores


def step(history, command, *arguments):
    history.push(command(history.state, *arguments))
    history.amend(jobs.refit(history.state))


@pytest.fixture
def baca(tmp_path, capsys):
    for name, corpus in {"train": topics(900, seed=2), "test": FRESH}.items():
        write_table(
            tmp_path / f"{name}.csv", {"text": corpus.texts, "label": [one for (one,) in corpus.labels]}
        )

    def run(*arguments):
        status = main(
            [str(tmp_path / each) if each.endswith((".csv", ".baca")) else each for each in arguments]
        )
        return status, *capsys.readouterr()

    return run


def test_targets_from_the_command_line_hold_on_new_documents(baca, tmp_path):
    flags = "--rules-per-class", "15", "--target-precision", "85%", "--target-precision", "Beta=0.9"
    assert 'of 90% for "beta"' in baca("train", "train.csv", "-o", "p.baca", *flags)[1]
    found = json.loads(baca("evaluate", "p.baca", "test.csv", "--json")[1])
    assert found["decided_accuracy"] >= 0.85 and 0.3 < found["decided_share"] < 1
    assert found["per_class"]["beta"]["precision"] >= 0.9 - 0.02  # The bound can be missed by chance.
    given = load_model(tmp_path / "p.baca").predict(FRESH.texts)
    assert np.mean([each is not None for each in given]) == pytest.approx(found["decided_share"])


def test_a_target_out_of_reach_gives_no_label_and_says_so(baca):
    assert "out of reach" in baca("train", "train.csv", "-o", "p.baca", "--target-precision", "0.999")[2]
    _, printed, notices = baca("evaluate", "p.baca", "test.csv", "--json")
    assert json.loads(printed)["decided_share"] == 0 and "out of reach" in notices
    assert "out of reach" in baca("explain", "p.baca", "--text", FRESH.texts[0])[1]


@pytest.mark.parametrize("target", ["95", "high", "nan", "delta=0.9"])
def test_a_target_that_is_no_share_or_of_no_class_is_refused(baca, target):
    assert baca("train", "train.csv", "-o", "p.baca", "--target-precision", target)[0] == 2


@pytest.mark.parametrize("multi_label", [False, True])
def test_the_estimator_withholds_close_calls(multi_label):
    corpus, fresh = (topics(600, seed, multi_label=multi_label) for seed in (2, 1))
    target = 0.7 if multi_label else 0.9
    model = BacaClassifier(language="none", rules_per_class=15, target_precision=target)
    y = corpus.labels if multi_label else [one for (one,) in corpus.labels]
    given = model.fit(corpus.texts, y).predict(fresh.texts)
    pairs = zip(given, fresh.labels, strict=True)
    right = [set(each if multi_label else [each]) == set(truth) for each, truth in pairs if each]
    assert 50 < len(right) < 600 and np.mean(right) >= target


@pytest.mark.parametrize("finished", [False, True])
def test_a_file_saved_straight_after_a_harmful_edit_keeps_the_target(tmp_path, finished):
    state = trained(topics(600), rules_per_class=8, target_precision=0.9)
    state = jobs.finish(state).state if finished else state
    state = rules.write_rule(state, "shared1", "alpha").state
    state = rules.set_weight(state, state.edits.rules.ids, 30).state
    assert on_fresh(state.model).decided_accuracy < 0.88
    for save in (storage.save_project, storage.save_model):
        save(state, tmp_path / "p.baca")
        model = load_model_file(tmp_path / "p.baca").model
        assert model.margins == jobs.refit(state).model.margins != state.model.margins
        assert on_fresh(model).decided_accuracy >= 0.9 or not on_fresh(model).decided


def test_a_class_keeps_its_target_under_another_name():
    state = commands.set_target_precision(trained(topics(600), rules_per_class=8), 0.9, "beta").state
    state = jobs.refit(state)
    renamed = jobs.map_classes(state, {"beta": "b"}).state
    assert renamed.settings.class_precision == (("b", 0.9),) and dict(renamed.model.class_margins)["b"] > 0


def test_edits_that_learn_the_held_back_documents_flatter_neither_figure_nor_margin(baca, tmp_path):
    history = History(Change("Open", trained(topics(600, seed=2), rules_per_class=8)))
    margin = jobs.refit(commands.set_target_precision(history.state, 0.9).state).model.min_margin
    wrong = history.state.evaluation.rows[~history.state.evaluation.right][:20]
    for row in wrong:
        corpus = history.state.corpus
        text = " AND ".join(dict.fromkeys(corpus.texts[row].split()[:14]))
        step(history, rules.write_rule, text, corpus.labels[row][0], True)
    state, real = history.state, on_fresh(history.state.model).accuracy
    assert state.evaluation.scores.accuracy > real + 0.06
    assert untouched(state).accuracy == pytest.approx(real, abs=0.04)
    aimed = jobs.refit(commands.set_target_precision(state, 0.9).state).model
    assert aimed.min_margin == pytest.approx(margin, rel=0.2) and on_fresh(aimed).decided_accuracy >= 0.9

    history.go_to(0)
    storage.save_project(history.state, tmp_path / "p.baca")
    _, printed, notices = baca("evaluate", "p.baca", "--json")
    assert json.loads(printed)["guided_edits"] == 20 and json.loads(printed)["untouched_accuracy"] > 0.5
    assert "guided 20 edits" in notices and "Untouched accuracy" in notices


def test_only_steps_that_a_figure_can_guide_are_counted():
    history = History(Change("Open", trained(topics(600))))
    first, row = history.state.model.rules.ids[:1], int(history.state.dataset.held_back_rows[0])
    other = "alpha" if history.state.corpus.labels[row] != ("alpha",) else "beta"
    for command, arguments, count in [
        (rules.set_note, (first, "why"), 0),
        (commands.decide_on_all, (), 0),
        (jobs.map_classes, ({"gamma": "g"},), 0),
        (commands.set_rules_per_class, (5,), 1),
        (commands.ban_words, (["alpha2"],), 2),
        (commands.relabel, ({row: [other]},), 3),
        (jobs.finish, (), 3),
    ]:
        step(history, command, *arguments)
        assert guided_edits(history.state, Source.HELD_BACK) == count, command
    history.state.guidance.show(Source.CROSS_VALIDATION)
    step(history, commands.ban_words, ["alpha3"])
    with pytest.raises(BacaError, match="No untouched figure"):
        untouched(history.state)


@pytest.mark.parametrize("finished", [False, True])
def test_a_rule_fixes_and_breaks_only_documents_that_it_matches(finished):
    state = trained(topics(1200), rules_per_class=8)
    state = jobs.finish(state).state if finished else state
    own = moved = 0
    for suggested in suggest_rules(state, "alpha"):
        after = jobs.refit(add_suggested(state, *suggested[:3]).state)
        effect, whole = effect_of(state, after), after.checked.since(state.checked)
        assert {*effect.fixes, *effect.breaks} <= set(
            matching_rows(state, rules.typed_rule(state, suggested.text, "alpha"))
        )
        assert {*effect.fixes, *effect.breaks, *effect.refitted} == {*whole.fixes, *whole.breaks}
        assert list(effect.fixes) == list(suggested.effect.fixes)
        own, moved = own + len(effect.fixes), moved + len(effect.refitted)
    assert own and moved
