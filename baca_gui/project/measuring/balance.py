"""One class's precision against its recall, and the targets that lie along that curve."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from baca_gui.evaluation.target_precision import MarginEvidence
from baca_gui.evaluation.target_recall import count_caught, shift_for, shift_steps, shifts_needed
from baca_gui.rules.model import Model
from baca_gui.settings import MAX_MARGIN

# The round figures that the slider stops at. Any other can be typed.
TARGETS = (0.5, 0.6, 0.7, 0.75, 0.8, 0.85, 0.88, 0.9, 0.92, 0.94, 0.95, 0.96, 0.97, 0.98, 0.99, 0.995)


class Target(NamedTuple):
    """At most one of the two is set."""

    recall: float | None = None
    precision: float | None = None

    @property
    def order(self) -> float:
        """From catching most to being surest."""
        return -self.recall if self.recall else self.precision or 0.0


class BalanceCurve:
    """On cross-validated documents, with the other classes shifted as they are in the model."""

    def __init__(self, evidence: MarginEvidence, model: Model, label: str, min_margin: float = 0.0) -> None:
        others = tuple(each for each in model.shifts if each.label != label)
        self._evidence, self._number = evidence.shifted(others), evidence.classes.index(label)
        self._given, self._min_margin = self._evidence.given(label), min_margin
        tradeoff = self._evidence.tradeoffs[0]
        assert tradeoff.standings is not None
        self._truth = tradeoff.standings.truth[:, self._number]
        self.documents = int(self._truth.sum())
        # One scale for both halves: a shift from zero up, and a least margin as its negative.
        needed = shifts_needed(tradeoff, self._number)
        self._needed = np.where(np.isneginf(needed), -np.maximum(tradeoff.margins, 0) - 1e-6, needed)

    def points(self) -> tuple[NDArray[np.float64], NDArray[np.float64]]:
        """Recall and precision, from the surest labels alone to all that any shift can catch."""
        own = self._needed[self._truth]
        return self._figures(np.append(np.unique(own[own < 0]) + 1e-7, shift_steps(own[own >= 0])))

    def at(self, target: Target) -> tuple[float, float, bool]:
        """The recall and precision that the target leads to, and whether it is within reach."""
        place, reached = self._place(target)
        recall, precision = self._figures(np.array([place]))
        return float(recall[0]), float(precision[0]), reached

    def stops(self) -> list[Target]:
        """No target, and those of `TARGETS` that are within reach and change something."""
        targets = [*(Target(recall=each) for each in TARGETS), *(Target(precision=each) for each in TARGETS)]
        usual = self._place(Target())[0]
        # Of targets that come to the same, the strictest is the most telling.
        by_place = {
            place[0]: each for each in targets if (place := self._place(each))[1] and place[0] != usual
        }
        return sorted([Target(), *by_place.values()], key=lambda each: each.order)

    def _place(self, target: Target) -> tuple[float, bool]:
        if target.recall:
            each = self._evidence
            return shift_for(each.tradeoffs, each.held_back, each.later, self._number, target.recall)
        margin = self._given.margin_for(target.precision or 0, self._min_margin)
        return -margin, margin < MAX_MARGIN

    def _figures(self, places: NDArray[np.float64]) -> tuple[NDArray[np.float64], NDArray[np.float64]]:
        right, given = (count_caught(each, places) for each in (self._needed[self._truth], self._needed))
        return right / max(1, self.documents), right / np.maximum(1, given)
