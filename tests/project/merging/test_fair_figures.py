import random
from dataclasses import replace

import numpy as np
import pytest
from sklearn.metrics import cohen_kappa_score

from baca_gui import read_corpus
from baca_gui.corpus.samples import SAMPLES
from baca_gui.corpus.splits import SplitPlan
from baca_gui.project import jobs
from baca_gui.project.editing import commands, rule_commands
from baca_gui.project.history import History
from baca_gui.project.measuring import sampling
from baca_gui.project.merging.applying import Choices, merged
from baca_gui.project.merging.plan import plan_merge
from baca_gui.project.state import Change
from baca_gui.settings import Settings
from tests.project.merging.copies import (
    UNLABELLED,
    by_default,
    id_of,
    label,
    new_project,
    planned,
    sent,
    two_copies,
    write,
)


def test_agreement_counts_only_what_each_labelled_alone(tmp_path):
    start = label(new_project(), dict.fromkeys(UNLABELLED[:10], "Billing"))
    ours, theirs = two_copies(tmp_path, start)
    chance, rows = random.Random(0), UNLABELLED[10:45]
    first = [chance.choice(start.classes) for _ in rows]
    second = [each if chance.random() < 0.6 else chance.choice(start.classes) for each in first]
    ours, theirs = (
        label(ours, dict(zip(rows, first, strict=True))),
        label(theirs, dict(zip(rows, second, strict=True))),
    )
    in_bulk = dict.fromkeys(UNLABELLED[45:], ("Account",))
    ours, theirs = (commands.relabel(each, in_bulk).state for each in (ours, theirs))
    plan = planned(ours, theirs, tmp_path)
    agreed = sum(map(str.__eq__, first, second))
    assert plan.agreement == (35, agreed, pytest.approx(cohen_kappa_score(first, second)))
    assert len(plan.label_changes) == 35 - agreed

    # What is settled is not asked again, on either side; the rest is, and gives no second kappa.
    one = plan.label_changes[0]
    result = merged(plan, Choices([], {one.row: one.ours})).state
    for again in (plan_merge(result, plan.copy), planned(theirs, result, tmp_path)):
        assert sum(each.conflict for each in again.label_changes) == 34 - agreed and again.agreement is None


def test_two_who_opened_the_same_file_separately(tmp_path):
    ours, theirs = new_project(), new_project()
    ours = label(ours, {0: "Billing", 4: "Account"})
    theirs = write(label(theirs, {0: "Billing", 4: "Billing", 8: "Account"}), "zebra")
    plan = planned(ours, theirs, tmp_path)
    assert plan.agreement[:2] == (2, 1) and [each.conflict for each in plan.label_changes] == [True, False]
    assert id_of(by_default(plan), "zebra")


def test_their_random_sample_scores_here_and_is_not_learnt_from(tmp_path):
    corpus = read_corpus(SAMPLES[0].path)
    start = jobs.start(replace(corpus, labels=[()] * len(corpus)))
    start = jobs.train(
        label(start, {row: corpus.labels[row][0] for row in range(0, len(corpus), 3)}), Settings()
    )
    ours, theirs = two_copies(tmp_path, start.state)
    rows = sampling.draw(theirs.dataset).tolist()
    theirs = jobs.refit(sampling.label_sample(theirs, {row: corpus.labels[row] for row in rows}).state)
    disputed = next(row for row in rows if not ours.corpus.labels[row])
    other = next(name for name in ours.classes if name not in corpus.labels[disputed])
    result = by_default(planned(label(ours, {disputed: other}), theirs, tmp_path))
    assert result.evaluation.fair and result.corpus.labels[disputed] == (other,)
    assert set(result.dataset.held_back_rows) == set(rows) == set(theirs.dataset.held_back_rows)
    assert not set(rows) & set(result.dataset.training_rows)


def test_their_split_and_test_file_come_as_they_have_them(tmp_path):
    ours, theirs = two_copies(tmp_path)
    more = replace(theirs.corpus.take([1, 2]), texts=["A zebra ate my card", "The violin never came"])
    split = theirs.dataset.split.with_test_file(SplitPlan(0.3, test_file="later.csv"), 2)
    theirs = jobs.change_split(jobs.add_documents(theirs, more).state, split).state
    result = by_default(planned(label(ours, {0: "Billing"}), theirs, tmp_path))
    assert result.dataset.split.plan == split.plan and len(result.dataset.test_rows) == 2
    assert np.array_equal(result.dataset.split.parts, theirs.dataset.split.parts)


def test_labels_that_went_out_before_an_undo_are_not_taken_for_agreement(tmp_path):
    ours, theirs = two_copies(tmp_path)
    ours = label(ours, {0: "Billing", 4: "Account"})
    for undone in (
        by_default(planned(ours, theirs, tmp_path)),
        jobs.map_classes(ours, {"Billing": "B"}).state,
    ):
        assert planned(ours, sent(undone, tmp_path).state, tmp_path).agreement is None


def test_their_edits_with_the_figures_in_view_count_here(tmp_path):
    ours, theirs = two_copies(tmp_path)
    history = History(Change("Open", theirs))
    for word in ("zebra", "violin"):
        history.push(rule_commands.write_rule(history.state, word, "Billing"))
    result = by_default(planned(ours, history.state, tmp_path))
    assert result.guidance.edits_behind(result.dataset.checking_rows) == 2
