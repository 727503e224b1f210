from contextlib import suppress
from dataclasses import replace

import numpy as np
import pytest

from baca_gui.cli import main
from baca_gui.corpus.origins import Origin
from baca_gui.corpus.splits import SplitPlan
from baca_gui.errors import BacaError
from baca_gui.evaluation.comparison import FoldPlan
from baca_gui.evaluation.results import Source
from baca_gui.project import jobs, storage
from baca_gui.project.editing import commands
from baca_gui.project.editing.rule_commands import set_pinned
from baca_gui.project.measuring import curves, experiments, sampling, splitting
from baca_gui.project.measuring.scoring import score_corpus
from baca_gui.project.report import project_report
from baca_gui.project.screening import steps
from tests.evaluation.corpora import CLASSES, started, topics, trained

CORPUS = topics(900)


def after(state, command, *arguments):
    return jobs.refit(command(state, *arguments).state)


def hits(word):
    return [row for row, text in enumerate(CORPUS.texts) if word in text.split()]


def unlabelled(**settings):
    return started(replace(CORPUS, labels=[()] * len(CORPUS)), **settings)


@pytest.fixture(scope="module")
def searched():
    state = unlabelled()
    for name in CLASSES:
        state = commands.relabel(state, dict.fromkeys(hits(f"{name}1"), (name,))).state
    return jobs.train(state, state.settings).state


def sampled(state, size=50):
    labels = {row: CORPUS.labels[row] for row in sampling.draw(state.dataset, size).tolist()}
    return after(state, sampling.label_sample, labels)


def test_labels_from_a_search_are_all_trained_on_and_give_no_figure(searched):
    dataset = searched.dataset
    assert len(dataset.training_rows) == dataset.examples.labelled.sum() > 200
    assert not searched.evaluation.fair and not project_report(searched).evaluations
    assert all(np.isnan(point.accuracy) for point in curves.size_curve(searched))
    assert np.isnan(curves.support_point(searched, "alpha", 3).f1)
    for measure in (
        experiments.cross_validated,
        experiments.suggest_thresholds,
        experiments.margin_curve,
        lambda state: experiments.compare_methods(state, FoldPlan()),
        lambda state: splitting.replan(state, SplitPlan(test_share=0.2)),
    ):
        with pytest.raises(BacaError):
            measure(searched)


def test_a_random_sample_gives_a_true_figure_and_alone_is_scored(searched, tmp_path):
    assert not sampled(searched, 10).evaluation.fair
    state = sampled(sampled(searched, 10), 70)
    rows = np.flatnonzero(state.dataset.origins == Origin.SAMPLE)
    assert len(rows) == 80 and np.isin(rows, searched.dataset.training_rows).any()
    assert (
        state.evaluation.source is Source.HELD_BACK and not np.isin(rows, state.dataset.training_rows).any()
    )
    low, high = state.evaluation.scores.accuracy_interval
    assert low < score_corpus(state.model, "", topics(900, seed=1))[0].scores.accuracy < high < 0.95

    storage.save_project(state, tmp_path / "p.baca")
    state = jobs.refit(storage.load_project(tmp_path / "p.baca"))
    for scored in (
        state.evaluation.rows,
        experiments.cross_validated(state).rows,
        experiments.compare_methods(state, FoldPlan(2)).entries[0].packed.rows,
        experiments.compare_methods(state, FoldPlan(3, as_published=True)).entries[0].packed.rows,
    ):
        assert np.array_equal(np.unique(scored), rows)
    redrawn = after(state, splitting.replan, SplitPlan(test_share=0.2)).dataset
    assert np.isin(redrawn.test_rows, rows).all()
    assert len(redrawn.training_rows) + len(redrawn.test_rows) == redrawn.examples.labelled.sum()


def test_a_label_corrected_by_itself_is_still_scored_and_one_picked_by_hand_is_not():
    state = trained(CORPUS.extended(replace(topics(60, seed=1), labels=[()] * 60)))
    held = state.dataset.held_back_rows
    for row in (held[0], *range(900, 960)):
        state = commands.relabel(state, {row: ["beta"]}).state
    assert np.array_equal(state.dataset.held_back_rows, held)
    assert np.isin(range(900, 960), state.dataset.training_rows).all()


def test_relabelling_the_mistakes_in_bulk_does_not_flatter_and_checking_them_restores_the_figure():
    before = trained(CORPUS, rules_per_class=14)
    evaluation = before.evaluation
    wrong = zip(
        evaluation.rows[~evaluation.right].tolist(),
        evaluation.predictions.label[~evaluation.right],
        strict=True,
    )
    guesses = {row: [CLASSES[label]] for row, label in wrong}
    state = after(before, commands.relabel, guesses)
    assert len(guesses) > 5 and not np.isin(state.evaluation.rows, evaluation.rows).any()
    assert state.evaluation.scores.accuracy < evaluation.scores.accuracy_interval[1]
    assert sorted(sampling.draw(state.dataset)) == list(guesses)
    assert sampled(state).evaluation.scores.accuracy == pytest.approx(evaluation.scores.accuracy, abs=0.02)


def test_after_a_large_change_in_bulk_one_round_of_checking_gives_a_figure():
    state = after(trained(CORPUS), commands.relabel, dict.fromkeys(range(0, 900, 2), ("alpha",)))
    assert not state.evaluation.fair and "changed in bulk" in sampling.why_unscored(state.dataset)
    evaluation = sampled(state).evaluation
    checked = np.mean(evaluation.rows % 2 == 0)
    assert evaluation.source is Source.HELD_BACK and 0.35 < checked < 0.65


def test_recall_is_not_estimated_from_searched_positives():
    rows = [row for row in hits("alpha1") if row % 3 == 0]
    state = commands.relabel(unlabelled(), dict.fromkeys(rows, ("alpha",))).state
    state = jobs.train(state, state.settings.changed(method="tfp", positive="alpha")).state
    with pytest.raises(BacaError, match="recall cannot be estimated"):
        steps.recall(state)


@pytest.mark.parametrize(("size", "fair"), [(6, False), (21, False), (30, True)])
def test_classes_too_small_to_divide_give_no_figure(size, fair):
    state = trained(topics(size))
    assert state.evaluation.fair == fair
    assert fair or "too few" in sampling.why_unscored(state.dataset)


def test_pinning_mined_rules_does_not_lift_cross_validation():
    state = trained(topics(90, shuffled=True), rules_per_class=8)
    pinned = after(state, set_pinned, state.model.rules.ids, True)
    assert pinned.evaluation.source is Source.CROSS_VALIDATION
    assert pinned.evaluation.scores.right == state.evaluation.scores.right
    assert experiments.cross_validated(pinned).scores.right == state.evaluation.scores.right


def test_the_command_line_gives_no_figure_either(searched, tmp_path, capsys):
    storage.save_project(searched, tmp_path / "p.baca")
    assert main(["evaluate", str(tmp_path / "p.baca")]) != 0
    printed = capsys.readouterr()
    assert "random sample" in printed.err and "%" not in printed.out


@pytest.mark.parametrize("seed", range(8))
def test_whatever_is_labelled_only_drawn_documents_score_and_none_has_a_copy_in_training(seed, tmp_path):
    random = np.random.default_rng(seed)
    once = topics(150, seed)
    corpus = once.extended(replace(once, texts=[f"Re: {text}" for text in once.texts]))
    from_file = (30, 60, 120, 300)[seed % 4]
    state = trained(replace(corpus, labels=corpus.labels[:from_file] + [()] * (300 - from_file)))
    allowed = set(range(from_file))
    for action in random.choice(["bulk", "one", "sample", "sample", "finish", "split"], 8):
        if action == "sample":
            rows = sampling.draw(state.dataset, random.integers(10, 50)).tolist()
            state = after(state, sampling.label_sample, {row: corpus.labels[row] for row in rows})
            allowed |= {*rows}
        elif action == "finish":
            state = jobs.finish(state).state
        elif action == "split":
            with suppress(BacaError):
                state = splitting.replan(state, SplitPlan(0.2, 0.2, seed=1)).state
        else:
            rows = random.choice(300, 20 if action == "bulk" else 1, replace=False).tolist()
            state = after(state, commands.relabel, {row: corpus.labels[row] for row in rows})
            allowed -= {*rows} if action == "bulk" else set()
        dataset = state.measured.dataset
        kept = np.r_[dataset.held_back_rows, dataset.test_rows]
        assert not np.isin(kept % 150, dataset.training_rows % 150).any()
        assert {*kept, *(state.evaluation.rows if state.evaluation.fair else ())} <= allowed
        assert len(state.evaluation.rows) == len(state.evaluation.predictions.label)
    storage.save_project(state, tmp_path / "p.baca")
    assert np.array_equal(
        jobs.refit(storage.load_project(tmp_path / "p.baca")).evaluation.rows, state.evaluation.rows
    )
