from functools import cache

import numpy as np

from baca_gui.corpus.corpus import Corpus
from baca_gui.project import jobs, storage
from baca_gui.project.editing import commands
from baca_gui.project.editing.suspect_labels import (
    decide,
    recheck_scoring_labels,
    suspects_of,
    unchecked,
)
from baca_gui.project.measuring import sampling
from baca_gui.settings import Settings
from tests.estimators.test_suspects import spoiled
from tests.learning.tfp.topics import documents

TEXTS, TRUTH = documents(600)
LABELS, WRONG = spoiled(TRUTH, 7)


@cache
def trained(size=600, **settings):
    corpus = Corpus("noisy", TEXTS[:size], [(label,) for label in LABELS[:size]])
    return jobs.train(jobs.start(corpus), Settings(**settings)).state


def all_corrected(state):
    found = suspects_of(state).listed
    state = decide(state, dict(zip(found.rows.tolist(), found.suggested, strict=True))).state
    return jobs.train(state, state.settings).state


def test_held_back_labels_are_counted_but_not_listed():
    state = trained()
    found, held = suspects_of(state), set(state.dataset.held_back_rows.tolist())
    assert set(found.listed.rows[found.listed.scores > 0.5].tolist()) == WRONG - held
    assert round(found.wrong_among_scoring) == len(WRONG & held) and "flatter" in found.scoring_notice
    assert all(
        words[0].startswith(TRUTH[row])
        for row, words in zip(found.listed.rows[:20], found.listed.evidence, strict=False)
    )


def test_held_back_labels_have_no_bearing_on_the_list():
    state = trained()
    row = int(state.dataset.held_back_rows[0])
    changed = commands.relabel(state, {row: ["food" if LABELS[row] != "food" else "sport"]}).state
    assert np.allclose(suspects_of(changed).listed.scores, suspects_of(state).listed.scores)


def test_taking_every_suggestion_cannot_raise_the_accuracy_above_the_labels():
    before = trained()
    after, held = all_corrected(before), before.dataset.held_back_rows
    assert after.evaluation.fair and np.array_equal(after.evaluation.rows, held)
    assert after.evaluation.scores.accuracy <= 1 - len(WRONG.intersection(held.tolist())) / len(held) + 1e-9


def test_a_cross_validated_figure_is_withheld_after_corrections():
    assert trained(80).evaluation.fair and not all_corrected(trained(80)).evaluation.fair


def test_kept_labels_are_remembered_until_they_change(tmp_path):
    found = suspects_of(trained()).listed
    first, second = found.rows[:2].tolist()
    state = decide(trained(), {first: [LABELS[first]], second: [TRUTH[second]]}).state
    storage.save_project(state, tmp_path / "p.baca")
    state = storage.load_project(tmp_path / "p.baca")
    assert unchecked(state, found).rows.tolist() == found.rows[2:].tolist()
    assert (state.corpus.labels[first], state.corpus.labels[second]) == ((LABELS[first],), (TRUTH[second],))
    assert first in unchecked(commands.relabel(state, {first: ["new"]}).state, found).rows


def test_random_checks_go_on_and_alone_decide_the_margin():
    state = recheck_scoring_labels(trained(target_precision=0.95)).state
    assert not jobs.refit(state).evaluation.fair
    for done in range(0, 100, 10):
        assert done >= 30 or sampling.still_needed(state.dataset) == 30 - done
        rows = sampling.draw(state.dataset, 10).tolist()
        state = sampling.label_sample(state, {row: [TRUTH[row]] for row in rows}).state
    # No training label was corrected, and theirs would keep the target out of reach.
    scores = jobs.refit(state).evaluation.scores
    assert scores.documents == 100 and scores.decided > 80 and scores.decided_accuracy >= 0.95


def test_mending_the_labels_brings_a_target_within_reach():
    state = trained(target_precision=0.95)
    assert any("Wrong labels stand in the way" in notice for notice in state.notices)
    assert not jobs.refit(commands.decide_on_all(state).state).notices
    state = recheck_scoring_labels(all_corrected(state)).state
    rows = sampling.draw(state.dataset, 200).tolist()
    assert rows == sorted(trained().dataset.held_back_rows.tolist(), key=rows.index)
    state = jobs.refit(sampling.label_sample(state, {row: [TRUTH[row]] for row in rows}).state)
    assert state.evaluation.fair and state.evaluation.scores.accuracy > 0.9
    assert not any("Wrong labels" in notice for notice in state.notices)
