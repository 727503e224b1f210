"""Deciding only when sure: how many documents can be routed at which precision."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from baca_gui.evaluation.metrics import interval, rightly_labelled
from baca_gui.rules.votes import Verdicts
from baca_gui.settings import SETTINGS

# A precision measured on fewer decided documents says next to nothing.
FEWEST_DECIDED = 20
_MOST_POINTS = 500


class Cut(NamedTuple):
    """What a least margin does to some documents."""

    margin: float
    documents: int
    decided: int
    right: int

    @property
    def share(self) -> float:
        return self.decided / max(1, self.documents)

    @property
    def precision(self) -> float:
        return self.right / max(1, self.decided)

    @property
    def interval(self) -> tuple[float, float]:
        low, high = interval(self.right, self.decided)
        return float(low), float(high)


@dataclass(frozen=True, eq=False)
class Tradeoff:
    margins: NDArray[np.float64]
    """Each document's; -1 for one that gets no label anyway."""
    right: NDArray[np.bool_]
    unfamiliar: NDArray[np.intp]
    """The documents that are least like those learnt from."""

    @classmethod
    def of(cls, truth: NDArray[np.bool_], verdicts: Verdicts, unfamiliar: ArrayLike = ()) -> "Tradeoff":
        margins = np.minimum(verdicts.margin, SETTINGS["min_margin"].high)
        right = rightly_labelled(truth, verdicts.chosen)
        return cls(np.where(verdicts.label >= 0, margins, -1), right, np.asarray(unfamiliar, np.intp))

    def decided(self, margin: float) -> NDArray[np.bool_]:
        return self.margins >= margin

    def at(self, margin: float) -> Cut:
        decided = self.decided(margin)
        return Cut(margin, len(decided), int(decided.sum()), int(self.right[decided].sum()))

    def unfamiliar_at(self, margin: float) -> Cut:
        rows = self.unfamiliar
        return Tradeoff(self.margins[rows], self.right[rows], rows[:0]).at(margin)

    def to_expect(self, margin: float) -> tuple[float, float]:
        """The 95% interval of the precision, reaching down to that among unfamiliar documents.

        Replies and forms resemble their relatives among the training documents. Later documents have no such
        relatives, so the interval alone would promise too much.
        """
        (low, high), unfamiliar = self.at(margin).interval, self.unfamiliar_at(margin)
        return min(low, unfamiliar.precision if unfamiliar.decided >= FEWEST_DECIDED else 1), high

    def curve(self) -> tuple[NDArray[np.float64], NDArray[np.int64], NDArray[np.int64]]:
        """Each margin that decides on enough documents, the strictest first; how many; how many rightly."""
        labelled = self.decided(0)
        margins, step = np.unique(-self.margins[labelled], return_inverse=True)
        decided = np.bincount(step).cumsum()
        right = np.bincount(step[self.right[labelled]], minlength=len(margins)).cumsum()
        margins[-1:] = 0
        enough = decided >= FEWEST_DECIDED
        return np.abs(margins[enough]), decided[enough], right[enough]

    def points(self) -> tuple[NDArray[np.int64], NDArray[np.int64]]:
        """As much of the curve as a plot needs: how many are decided, and how many rightly."""
        _, decided, right = self.curve()
        shown = np.linspace(0, len(decided) - 1, min(len(decided), _MOST_POINTS)).round().astype(int)
        return decided[shown], right[shown]

    def reaching(self, target: float) -> Cut | None:
        """The cut that decides on most documents while it reaches the target with room to spare.

        The last margin that only just reaches it has usually been lucky, so the room is a standard error.
        """
        margins, decided, right = self.curve()
        good = np.flatnonzero(
            right / decided >= np.minimum(target + np.sqrt(target * (1 - target) / decided), 1)
        )
        return self.at(float(margins[good[-1]])) if len(good) else None
