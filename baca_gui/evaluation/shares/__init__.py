"""Class shares corrected for a classifier's known errors, with intervals.

A class is taken to be written about, and so mistaken, in the same way in every group.
"""

from dataclasses import replace
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from baca_gui.evaluation.shares import by_chances
from baca_gui.evaluation.shares.by_confusion import Confusions
from baca_gui.evaluation.shares.labelled import ErrorRates, Labelled, Table, tally
from baca_gui.progress import SILENT, Progress
from baca_gui.rules.calibration import Floats

DRAWS = 400
# Both were tuned on training files. The probabilities give the steadier count, and the confusions one that
# does not depend on the calibration. With several labels, a rare class's probabilities are rougher.
WEIGHT_OF_CHANCES, WEIGHT_WITH_SEVERAL_LABELS = 0.75, 0.4
# A finished model errs a little more or less than the one that was measured.
CORRECTION_SPREAD = 0.2
# With a sample of this size, half of the correction is made: a smaller one adds more error than it removes.
HALF_TRUSTED_SAMPLE = 45


class Checked(NamedTuple):
    """Documents of the batch whose classes a person has given, perhaps because the label looked wrong."""

    rows: NDArray[np.intp]
    truth: Table


class Estimate(NamedTuple):
    """Numbers of documents, groups by classes. The interval is the 95% one for these very documents."""

    best: Floats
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
    """Each count has two parts: the class's documents among those given it, and among the others."""
    confusions, chance = Confusions.of(rates, batch, group_of, groups), np.random.default_rng(0)
    given, sizes = tally(group_of, groups, batch.given), np.bincount(group_of, minlength=groups)[:, None]
    raw, most = np.array([given, 0 * given]), np.array([given, sizes - given])
    low, high = np.swapaxes(_limits(batch, group_of, given, sizes - given, checked), 0, 1)

    draws, means = list[Floats](), list[Floats]()
    while len(draws) < DRAWS:
        progress.report("Correcting the shares", len(draws) / DRAWS)
        parts = np.stack(confusions.drawn(chance), axis=1)
        means += list(parts.sum(axis=1))
        parts = raw + (parts - raw) * chance.normal(1, CORRECTION_SPREAD, (len(parts), 1, 1, 1))
        found = chance.binomial(most, np.clip(parts / np.maximum(most, 1), 0, 1))
        draws += list(found.clip(low, high).sum(axis=1, dtype=np.int32))

    # A correction that is small beside its own noise would do more harm than good, so less of it is made.
    correction = np.array(confusions.likeliest()) - raw
    signal, noise = correction.sum(axis=0) ** 2, np.var(means, axis=0)
    if not rates.multi_label:
        signal, noise = signal.sum(axis=1, keepdims=True), noise.sum(axis=1, keepdims=True)
    confused = raw + correction * signal / (signal + noise / 2 + 1e-9)
    likely = np.array(by_chances.expected(rates, batch, group_of, groups, progress))
    weight = WEIGHT_WITH_SEVERAL_LABELS if rates.multi_label else WEIGHT_OF_CHANCES
    trust = 1 / (1 + (HALF_TRUSTED_SAMPLE / len(rates.truth)) ** 2)
    count = (raw + trust * (weight * likely + (1 - weight) * confused - raw)).clip(low, high).sum(axis=0)
    count = count.round() if rates.multi_label else _apportioned(count, sizes)
    bounds = np.quantile(draws, (0.025, 0.975), axis=0)
    return Estimate(count, np.minimum(np.floor(bounds[0]), count), np.maximum(np.ceil(bounds[1]), count))


def with_larger_sample(rates: ErrorRates, more: int) -> ErrorRates:
    """For the intervals that `more` documents would give, if the rules erred on them as on the sample."""
    return replace(rates, independent_share=rates.independent_share * (1 + more / len(rates.truth)))


def _apportioned(count: Floats, sizes: NDArray[np.intp]) -> Floats:
    """Whole numbers that add up to each group's size, by the largest remainders."""
    exact = count * sizes / np.maximum(count.sum(axis=1, keepdims=True), 1e-9)
    whole = np.floor(exact)
    return whole + (np.argsort(np.argsort(whole - exact)) < sizes - whole.sum(axis=1, keepdims=True))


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
