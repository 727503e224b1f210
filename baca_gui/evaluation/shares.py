"""Class shares corrected for a classifier's known errors, with intervals.

A class is taken to be mistaken in the same way in every group. The shares that best explain a group's labels
are found by EM. The interval repeats that with error rates and counts drawn from their posteriors.
"""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from baca_gui.progress import SILENT, Progress
from baca_gui.rules.calibration import Floats

Table = NDArray[np.bool_]
DRAWS = 400
# The rest were tuned on training files.
SURE = 0.9
# How many documents the pooled error rates count for in each class's. The interval trusts them less.
POOLED_DOCUMENTS, POOLED_IN_DRAWS = 8.0, 2.0
# In the interval a sampled document counts for less than one, since no batch is quite like the sample.
SAMPLE_WEIGHT = 0.7
# Made-up documents: for an outcome that the sample may have missed, and for a group's shares.
_UNSEEN, SMOOTHING = 0.15, 2.0
_MAX_STEPS, _TOLERANCE, _CELLS_AT_ONCE = 200, 1e-4, 1_000_000


class Labelled(NamedTuple):
    """Documents as a model labelled them."""

    given: Table
    """Documents by classes. A document that got no label has none."""
    sure: Table
    """By document. Sure labels err less, and counting them apart narrows the intervals."""


@dataclass(frozen=True, eq=False)
class ErrorRates:
    """A model's labels for random documents that it has not seen, and their true classes."""

    labelled: Labelled
    truth: Table
    multi_label: bool
    independent_share: float = 1.0


class Checked(NamedTuple):
    """Documents of the batch whose classes a person has given, perhaps because the label looked wrong."""

    rows: NDArray[np.intp]
    truth: Table


class Estimate(NamedTuple):
    """Numbers of documents, groups by classes. The interval is the 95% one for these very documents."""

    count: Floats
    low: Floats
    high: Floats


def corrected_counts(
    rates: ErrorRates,
    batch: Labelled,
    group_of: NDArray[np.intp],
    groups: int,
    checked: Checked | None = None,
    progress: Progress = SILENT,
) -> Estimate:
    problem = (_each_class_alone if rates.multi_label else _one_class_each)(rates, batch, group_of, groups)
    given = tally(group_of, groups, batch.given)
    others = np.bincount(group_of, minlength=groups)[:, None] - given
    limits = _limits(batch, group_of, given, others, checked)

    def total(kept: Floats, gained: Floats) -> Floats:
        return np.clip(kept, *limits[0]) + np.clip(gained, *limits[1])

    chance, draws, means = np.random.default_rng(0), list[Floats](), list[Floats]()
    errors = SAMPLE_WEIGHT * problem.seen + POOLED_IN_DRAWS * problem.pooled + problem.unseen
    at_once = max(1, min(DRAWS, _CELLS_AT_ONCE // max(errors.size, problem.counts.size)))
    while len(draws) < DRAWS:
        progress.report("Correcting the shares", len(draws) / DRAWS)
        drawn, counts = (chance.gamma(each, size=(at_once, *each.shape)) for each in (errors, problem.counts))
        smoothing = chance.gamma(problem.smoothing, size=(*counts.shape[:-1], errors.shape[-2]))
        kept, gained = problem.expected(drawn, counts, smoothing)
        means += list(kept + gained)
        kept, gained = (
            chance.binomial(size, np.clip(part / np.maximum(size, 1), 0, 1))
            for size, part in ((given, kept), (others, gained))
        )
        draws += list(total(kept, gained).astype(np.float32))

    errors = problem.seen + POOLED_DOCUMENTS * problem.pooled
    (kept,), (gained,) = problem.expected(errors[None], problem.counts[None], problem.smoothing / 5)
    # A correction that is small beside its own noise would do more harm than good, so less of it is made.
    signal, noise = (kept + gained - given) ** 2, np.var(means, axis=0)
    if not rates.multi_label:
        signal, noise = signal.sum(axis=1, keepdims=True), noise.sum(axis=1, keepdims=True)
    trust = signal / (signal + noise / 2 + 1e-9)
    count = total(given + trust * (kept - given), trust * gained)
    if not rates.multi_label:
        count *= (given + others) / np.maximum(count.sum(axis=1, keepdims=True), 1e-9)
    low, high = np.quantile(draws, (0.025, 0.975), axis=0)
    return Estimate(count, np.minimum(low, count), np.maximum(high, count))


def tally(group_of: NDArray[np.intp], groups: int, table: Table) -> NDArray[np.intp]:
    rows, columns = np.nonzero(table)
    width = table.shape[1]
    return np.bincount(group_of[rows] * width + columns, minlength=groups * width).reshape(groups, width)


class _Problem(NamedTuple):
    """Several problems side by side, in each of which a document has one class and one outcome."""

    seen: Floats
    """Problems by classes by outcomes: the sample's documents."""
    pooled: Floats
    """The same, as the rates that all classes together suggest."""
    unseen: Floats
    """The same: a fraction of a document for each kind of outcome, since the sample may have missed it."""
    counts: Floats
    """Problems by groups by outcomes."""
    agrees: Table
    """Classes by outcomes: whether that outcome is the class's own label."""
    smoothing: float
    multi_label: bool

    def expected(self, errors: Floats, counts: Floats, smoothing: Floats | float) -> tuple[Floats, Floats]:
        """Draws by groups by classes: the class's documents among those given it, and among the others."""
        rates = (errors / errors.sum(axis=-1, keepdims=True) + 1e-12).astype(np.float32)
        counts, back = counts.astype(np.float32), rates.swapaxes(-1, -2)
        shares = np.full((*counts.shape[:-1], rates.shape[-2]), 1 / rates.shape[-2], np.float32)
        for _ in range(_MAX_STEPS):
            before = shares
            shares = (shares * ((counts / (shares @ rates)) @ back) + smoothing + 1e-9).astype(np.float32)
            shares /= shares.sum(axis=-1, keepdims=True)
            if np.abs(shares - before).max(axis=(-1, -2)).mean() < _TOLERANCE:
                break
        ratios = self.counts.astype(np.float32) / (shares @ rates)
        kept, gained = (shares * (ratios @ (back * part.T)) for part in (self.agrees, ~self.agrees))
        if self.multi_label:
            return kept[..., 0].swapaxes(1, 2), gained[..., 0].swapaxes(1, 2)
        return kept[:, 0], gained[:, 0]


def _one_class_each(rates: ErrorRates, batch: Labelled, group_of: NDArray[np.intp], groups: int) -> _Problem:
    """The outcomes are each label when unsure, each when sure, and no label."""
    classes = rates.truth.shape[1]
    width = 2 * classes + 1

    def outcomes(labelled: Labelled, row_of: NDArray[np.intp], rows: int) -> Floats:
        given = labelled.given
        outcome = np.where(given.any(axis=1), given.argmax(axis=1) + classes * labelled.sure, width - 1)
        return (
            np.bincount(row_of * width + outcome, minlength=rows * width).reshape(rows, width).astype(float)
        )

    seen = outcomes(rates.labelled, rates.truth.argmax(axis=1), classes) * rates.independent_share
    counts = outcomes(batch, group_of, groups)
    agrees = np.pad(np.tile(np.eye(classes, dtype=bool), 2), ((0, 0), (0, 1)))
    # A class with few documents is taken to err as the others do, and towards the labels that attract errors.
    kind = np.arange(width) // classes * 2 + agrees
    pooled = np.bincount(kind.ravel(), seen.ravel()) + 0.5
    pull = np.where(agrees, 1, (seen * ~agrees).sum(axis=0) + 1)
    alike = np.array([np.bincount(*row)[row[0]] for row in zip(kind, pull, strict=True)])
    spread = (pull / alike)[None]
    prior = pooled[kind] / pooled.sum() * spread
    unseen = _UNSEEN * spread * (kind < 4)
    return _Problem(seen[None], prior, unseen, counts[None], agrees, SMOOTHING / max(classes, 4), False)


def _each_class_alone(
    rates: ErrorRates, batch: Labelled, group_of: NDArray[np.intp], groups: int
) -> _Problem:
    """For each class, a document has it or not. The outcomes are given or not, when unsure and when sure."""

    def outcomes(labelled: Labelled) -> list[Table]:
        sure = labelled.sure[:, None]
        return [side & level for side in (labelled.given, ~labelled.given) for level in (~sure, sure)]

    sides = rates.truth, ~rates.truth
    seen = np.array([[(side & each).sum(axis=0) for each in outcomes(rates.labelled)] for side in sides])
    seen = seen.transpose(2, 0, 1) * rates.independent_share
    pooled = seen.sum(axis=0) + 0.5
    prior = pooled / pooled.sum(axis=1, keepdims=True)
    counts = np.array([tally(group_of, groups, each) for each in outcomes(batch)], float).transpose(2, 1, 0)
    agrees = np.array([[True, True, False, False], [False, False, True, True]])
    return _Problem(seen, prior, np.full(seen.shape, _UNSEEN), counts, agrees, SMOOTHING / 4, True)


def _limits(
    batch: Labelled,
    group_of: NDArray[np.intp],
    given: NDArray[np.intp],
    others: NDArray[np.intp],
    checked: Checked | None,
) -> list[tuple[NDArray[np.intp], NDArray[np.intp]]]:
    """The fewest and most of a class, among those given it and among the others.

    Corrections are some of the very errors that are expected. Adding them would count those twice.
    """
    rows, truth = checked or Checked(np.empty(0, np.intp), batch.given[:0])

    def count(table: Table) -> NDArray[np.intp]:
        return tally(group_of[rows], len(given), table)

    sides = (given, batch.given[rows]), (others, ~batch.given[rows])
    return [(count(side & truth), size - count(side & ~truth)) for size, side in sides]
