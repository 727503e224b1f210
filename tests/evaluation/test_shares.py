from dataclasses import replace
from functools import cache

import numpy as np
import pytest

from baca_gui.corpus.origins import Origin
from baca_gui.project import jobs
from baca_gui.project.editing.commands import relabel
from baca_gui.project.measuring import sampling
from baca_gui.project.measuring.shares import of_classified, of_corpus, shares
from baca_gui.serving import class_counts
from baca_gui.serving.classified import Classified
from tests.evaluation.corpora import CLASSES, started, trained
from tests.evaluation.test_confidence import PAPER, muddled


@cache
def project(multi_label=False, min_margin=0.0):
    return jobs.finish(trained(muddled(900, 0, multi_label), min_margin=min_margin)).state


def classified(state, texts, folder):
    (folder / "new.csv").write_text("\n".join(["text", *texts]))
    return Classified.of(state.calibrated, folder / "new.csv")


def shares_of(state, documents, cells=None):
    labels = documents.labels
    counts = class_counts.by_value(labels, cells) if cells else class_counts.in_all(labels)
    return shares(documents, counts, state.classes)


def true_counts(found, labels):
    groups = range(len(found.counts.groups))
    rows = [found.counts.rows(group) for group in groups]
    return np.array([[sum(name in labels[row] for row in own) for name in found.classes] for own in rows])


@pytest.mark.parametrize(("multi_label", "min_margin"), [(False, 0.0), (False, 1.5), (True, 0.0)])
def test_shifted_shares_are_covered_and_closer_than_the_raw_ones(tmp_path, multi_label, min_margin):
    state, new, chance = (
        project(multi_label, min_margin),
        muddled(3000, 1, multi_label),
        np.random.default_rng(0),
    )
    weights = chance.dirichlet([1] * 3, 20)[:, [CLASSES.index(own[0]) for own in new.labels]]
    rows = np.concatenate([chance.choice(len(new), 200, p=each / each.sum()) for each in weights]).tolist()
    documents = of_classified(state, classified(state, [new.texts[row] for row in rows], tmp_path), {})
    found = shares_of(state, documents, [f"batch {place // 200}" for place in range(len(rows))])
    true, raw, count, low, high = (
        each[:, :3]
        for each in (true_counts(found, [new.labels[row] for row in rows]), found.counted, *found.estimate)
    )
    assert np.mean((low <= true) & (true <= high)) >= 0.9 and (high - low).mean() < 80
    assert np.abs(count - true).sum() < 0.8 * np.abs(raw - true).sum()
    # Withheld documents are shared out among the classes.
    assert multi_label or (count.sum(axis=1) == 200).all()


def test_corrections_are_not_counted_twice_and_all_of_them_leave_no_doubt(tmp_path):
    state, new = project(), muddled(3000, 1)
    rows = [row for row in range(900) if row % 3 == 0 or row < 90]
    labels, batch = (
        [new.labels[row] for row in rows],
        classified(state, [new.texts[row] for row in rows], tmp_path),
    )
    wrong = {row: own for row, own in enumerate(labels) if batch.answers[row].labels != own}
    found = shares_of(state, of_classified(state, batch, wrong))
    assert np.abs(found.estimate.best - true_counts(found, labels)).max() < 0.05 * len(rows)

    labels[:2] = [("new class",), ()]
    found = shares_of(state, of_classified(state, batch, dict(enumerate(labels))))
    assert all(np.array_equal(each[:, :-1], true_counts(found, labels)[:, :-1]) for each in found.estimate)


def test_an_analyst_is_told_what_is_needed_and_then_gets_intervals():
    corpus = muddled(900)
    state = started(replace(corpus, labels=[()] * len(corpus)))
    assert "Train" in of_corpus(state).note
    state = relabel(state, {row: corpus.labels[row] for row in range(30)}, Origin.QUEUE).state
    state = jobs.train(state, state.settings).state
    documents = of_corpus(state)
    assert "Label 30 more random documents" in documents.note and shares_of(state, documents).estimate is None

    drawn = {row: corpus.labels[row] for row in sampling.draw(state.dataset, 30).tolist()}
    state = jobs.refit(sampling.label_sample(state, drawn).state)
    _, low, high = (each[0, :3] for each in shares_of(state, of_corpus(state)).estimate)
    assert ((low < 300) & (high > 300)).all()

    before = shares_of(state, of_corpus(state))
    assert (np.diff(before.estimate.best[0, :3]) <= 0).all()
    now, promised = before.reach
    assert now == pytest.approx(np.mean(high - low) / 2 / 900, rel=0.1)
    assert f"100 more random labels would narrow that to about {100 * promised:.0f}." in before.outlook
    drawn = {row: corpus.labels[row] for row in sampling.draw(state.dataset, 100).tolist()}
    state = jobs.refit(sampling.label_sample(state, drawn).state)
    assert shares_of(state, of_corpus(state)).reach[0] == pytest.approx(promised, rel=0.35)


def test_finishing_the_published_method_leaves_the_shares_to_the_model_that_was_measured(tmp_path):
    before = trained(muddled(900), method="paper", **PAPER)
    states, texts = (before, jobs.finish(before).state), muddled(3000, 1).texts[:600]
    found = [shares_of(each, of_classified(each, classified(each, texts, tmp_path), {})) for each in states]
    assert not np.array_equal(*(each.counted for each in found))
    by_class = [
        dict(zip(each.classes, np.transpose(each.estimate)[:, 0].tolist(), strict=True)) for each in found
    ]
    assert all(by_class[0][name] == by_class[1][name] for name in CLASSES)


def test_a_labelled_corpus_has_exact_shares():
    found = shares_of(project(), of_corpus(project()))
    assert found.exact and found.counted.tolist() == [[300] * 3]


def test_of_too_many_groups_the_largest_are_corrected(tmp_path, monkeypatch):
    monkeypatch.setattr("baca_gui.project.measuring.shares._MAX_CELLS", 6)
    batch = classified(project(), muddled(3000, 1).texts[:6], tmp_path)
    found = shares_of(project(), of_classified(project(), batch, {}), list("aaabbc"))
    assert np.nansum(found.estimate.best, axis=1).tolist() == [3, 2, 0] and found.counted[2].sum() == 1


@pytest.mark.parametrize(
    ("period", "groups", "group_of"),
    [
        ("Week", ["2025-12-22", "2025-12-29", "2026-01-05"], [0, 1, 1, 2, 3]),
        ("Month", ["2025-12", "2026-01"], [0, 0, 1, 1, 2]),
        ("Quarter", ["2025 Q4", "2026 Q1"], [0, 0, 1, 1, 2]),
        ("Year", ["2025", "2026"], [0, 0, 1, 1, 2]),
    ],
)
def test_periods(period, groups, group_of):
    cells = ["2025-12-28 23:59", "2025-12-29", "2026-01-04", "2026-01-05", ""]
    counts = class_counts.by_period([("a",)] * 5, cells, "day", period)
    assert (counts.groups, counts.group_of.tolist()) == ([*groups, "(no date)"], group_of)
