"""Counts from the documents' probabilities, moved by EM to each group's own mix of classes."""

import numpy as np
from numpy.typing import NDArray

from baca_gui.evaluation.shares.labelled import ErrorRates, Labelled
from baca_gui.progress import Progress
from baca_gui.rules.calibration import Floats

# Tuned on training files: the made-up documents that hold back a class's bias, and a group's shift by class.
BIAS_PRIOR, SHIFT_PRIOR = 10.0, 0.5
_BIAS_STEPS, _MAX_STEPS, _TOLERANCE = 20, 60, 1e-4


def expected(
    rates: ErrorRates, batch: Labelled, group_of: NDArray[np.intp], groups: int, progress: Progress
) -> tuple[Floats, Floats]:
    """Groups by classes: the class's documents among those that were given it, and among the others."""
    sample, classes, several = rates.labelled, rates.truth.shape[1], rates.multi_label

    def weighed(labelled: Labelled, weights: Floats) -> Floats:
        chances = labelled.chances * weights + 1e-12
        return chances / (chances + 1 - labelled.chances if several else chances.sum(axis=1, keepdims=True))

    # So that, on the sample, each class's probabilities add up to its documents.
    bias, true = np.ones(classes), rates.truth.sum(axis=0)
    for _ in range(_BIAS_STEPS):
        found = np.bincount(sample.likely.ravel(), weighed(sample, bias[sample.likely]).ravel(), classes)
        bias *= (true + BIAS_PRIOR / np.sqrt(bias)) / (found + BIAS_PRIOR * np.sqrt(bias))
    usual = (found + 1) / (len(rates.truth) + (2 if several else classes))

    def summed(chances: Floats) -> Floats:
        sums = np.bincount(cells.ravel(), chances.ravel(), groups * classes)
        return np.asarray(sums, float).reshape(groups, classes)

    cells, prior = group_of[:, None] * classes + batch.likely, SHIFT_PRIOR * classes
    sizes, shares = np.bincount(group_of, minlength=groups)[:, None], np.tile(usual, (groups, 1))
    for _ in range(_MAX_STEPS):
        progress.check()
        weights = bias * shares / usual * ((1 - usual) / (1 - shares) if several else 1)
        chances = weighed(batch, weights.ravel()[cells])
        before, shares = shares, (summed(chances) + prior * usual) / (sizes + prior)
        if np.abs(shares - before).max() < _TOLERANCE:
            break
    given = np.take_along_axis(batch.given, batch.likely, axis=1)
    return summed(chances * given), summed(chances * ~given)
