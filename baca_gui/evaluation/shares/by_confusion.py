"""Counts that best explain a group's labels, given how each class of the sample was labelled."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from baca_gui.evaluation.shares.labelled import ErrorRates, Labelled, Table, tally
from baca_gui.rules.calibration import Floats

# All were tuned on training files.
# How many documents the pooled error rates count for in each class's. The interval trusts them less.
POOLED_DOCUMENTS, POOLED_IN_DRAWS = 8.0, 1.0
# In the interval a sampled document counts for less than one, since no batch is quite like the sample.
SAMPLE_WEIGHT = 0.55
# Made-up documents: for an outcome that the sample may have missed, and for a group's shares.
_UNSEEN, SMOOTHING = 0.15, 2.0
_MIN_USUAL_SHARE = 0.02
_MAX_STEPS, _TOLERANCE, _CELLS_AT_ONCE, _MAX_AT_ONCE = 200, 1e-4, 1_000_000, 100


class Confusions(NamedTuple):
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
    smoothing: Floats | float
    multi_label: bool

    @classmethod
    def of(cls, rates: ErrorRates, batch: Labelled, group_of: NDArray[np.intp], groups: int) -> "Confusions":
        return (_each_class_alone if rates.multi_label else _one_class_each)(rates, batch, group_of, groups)

    def likeliest(self) -> tuple[Floats, Floats]:
        errors = self.seen + POOLED_DOCUMENTS * self.pooled
        kept, gained = self._expected(errors[None], self.counts[None], self.smoothing / 5)
        return kept[0], gained[0]

    def drawn(self, chance: np.random.Generator) -> tuple[Floats, Floats]:
        """For some error rates and mixes of classes, drawn from their posteriors."""
        prior = SAMPLE_WEIGHT * self.seen + POOLED_IN_DRAWS * self.pooled + self.unseen
        draws = int(np.clip(_CELLS_AT_ONCE // max(prior.size, self.counts.size), 1, _MAX_AT_ONCE))
        errors, counts = (chance.gamma(each, size=(draws, *each.shape)) for each in (prior, self.counts))
        smoothing = chance.gamma(self.smoothing, size=(*counts.shape[:-1], prior.shape[-2]))
        return self._expected(errors, counts, smoothing)

    def _expected(self, errors: Floats, counts: Floats, smoothing: Floats | float) -> tuple[Floats, Floats]:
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


def _one_class_each(
    rates: ErrorRates, batch: Labelled, group_of: NDArray[np.intp], groups: int
) -> Confusions:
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
    # Large classes are the easy ones, so they must not speak for the small.
    tempered = seen / np.maximum(1, seen.sum(axis=1, keepdims=True) / POOLED_DOCUMENTS)
    pooled = np.bincount(kind.ravel(), tempered.ravel()) + 0.25
    pull = np.where(agrees, 1, (seen * ~agrees).sum(axis=0) + 1)
    alike = np.array([np.bincount(*row)[row[0]] for row in zip(kind, pull, strict=True)])
    spread = (pull / alike)[None]
    prior = pooled[kind] / pooled.sum() * spread
    unseen = _UNSEEN * spread * (kind < 4)
    return Confusions(seen[None], prior, unseen, counts[None], agrees, SMOOTHING / max(classes, 4), False)


def _each_class_alone(
    rates: ErrorRates, batch: Labelled, group_of: NDArray[np.intp], groups: int
) -> Confusions:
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
    # A class that is seldom found could otherwise be thought to hide in most of the documents.
    usual = rates.truth.mean(axis=0).clip(_MIN_USUAL_SHARE, 0.5)
    smoothing = SMOOTHING / 4 * np.column_stack([np.ones(len(usual)), 1 / usual - 1])[:, None]
    return Confusions(seen, prior, np.full(seen.shape, _UNSEEN), counts, agrees, smoothing, True)
