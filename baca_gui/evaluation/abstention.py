"""Deciding only when sure: how many documents can be routed at which precision."""

from dataclasses import dataclass, replace
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from baca_gui.corpus.examples import Examples
from baca_gui.evaluation.metrics import interval, rightly_labelled
from baca_gui.evaluation.standings import Standings
from baca_gui.progress import SILENT, Progress
from baca_gui.rules.model import Margins, Model
from baca_gui.rules.votes import Predictions
from baca_gui.settings import MAX_MARGIN

# A precision measured on fewer decided documents says next to nothing.
MIN_DECIDED = 20  # By judgement.
_MAX_POINTS = 500
# Each end of a 90% interval is a 95% bound.
ONE_SIDED = 0.9


class MarginCut(NamedTuple):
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
    """Precision against the share of documents decided, over all margins."""

    margins: NDArray[np.float64]
    """Each document's; -1 for one that gets no label anyway."""
    right: NDArray[np.bool_]
    unfamiliar: NDArray[np.intp]
    """The documents that are least like those learnt from."""
    chosen: NDArray[np.bool_] | None = None
    """Documents by classes: the labels given. Only targets for single classes need them."""
    standings: Standings | None = None
    """Only a target recall needs them."""
    above_zero: bool = False
    """Whether every class that scores above zero is given."""

    @classmethod
    def of(cls, truth: NDArray[np.bool_], predictions: Predictions, unfamiliar: ArrayLike = ()) -> "Tradeoff":
        margins = np.minimum(predictions.margin, MAX_MARGIN)
        right = rightly_labelled(truth, predictions.chosen)
        return cls(
            np.where(predictions.label >= 0, margins, -1),
            right,
            np.asarray(unfamiliar, np.intp),
            predictions.chosen,
        )

    @classmethod
    def of_model(cls, model: Model, examples: Examples, progress: Progress = SILENT) -> "Tradeoff":
        """With standings, and as if the model had no least margin and no shift."""
        model = model.with_margins(Margins())
        predictions = model.classify(examples.index, progress, reasons=False)
        standings = Standings.of(model, examples.index, predictions, examples.truth)
        above_zero = model.multi_label and not model.counts_votes
        return replace(cls.of(examples.truth, predictions), standings=standings, above_zero=above_zero)

    @classmethod
    def joined(cls, parts: list["Tradeoff"], unfamiliar: NDArray[np.intp]) -> "Tradeoff":
        """Of those that `of_model` gave."""
        margins, right, chosen = (
            np.concatenate([getattr(each, name) for each in parts]) for name in ("margins", "right", "chosen")
        )
        standings = Standings.joined([each.standings for each in parts if each.standings])
        return cls(margins, right, unfamiliar, chosen, standings, parts[0].above_zero)

    def take(self, mask: NDArray[np.bool_]) -> "Tradeoff":
        unfamiliar = (np.cumsum(mask) - 1)[self.unfamiliar[mask[self.unfamiliar]]]
        chosen = None if self.chosen is None else self.chosen[mask]
        standings = self.standings and self.standings.take(mask)
        return Tradeoff(self.margins[mask], self.right[mask], unfamiliar, chosen, standings, self.above_zero)

    def given(self, classes: NDArray[np.bool_]) -> "Tradeoff":
        """Of the documents that got one of these classes; of all, if these are all."""
        if classes.all() or self.chosen is None:
            return self
        return self.take(np.asarray(self.chosen[:, classes].any(axis=1)))

    def replaced(self, mask: NDArray[np.bool_], other: "Tradeoff") -> "Tradeoff":
        """With another model's answers for some of the same documents."""
        assert self.chosen is not None and other.chosen is not None
        return replace(
            self,
            margins=np.where(mask, other.margins, self.margins),
            right=np.where(mask, other.right, self.right),
            chosen=np.where(mask[:, None], other.chosen, self.chosen),
            standings=self.standings and other.standings and self.standings.replaced(mask, other.standings),
        )

    def decided(self, margin: float) -> NDArray[np.bool_]:
        return self.margins >= margin

    def at(self, margin: float) -> MarginCut:
        decided = self.decided(margin)
        return MarginCut(margin, len(decided), int(decided.sum()), int(self.right[decided].sum()))

    def unfamiliar_at(self, margin: float) -> MarginCut:
        return self._unfamiliar().at(margin)

    def _unfamiliar(self) -> "Tradeoff":
        rows = self.unfamiliar
        return Tradeoff(self.margins[rows], self.right[rows], rows[:0])

    def to_expect(self, margin: float) -> tuple[float, float]:
        """The 95% bounds of the precision, reaching down to that among unfamiliar documents.

        Replies and forms resemble their relatives among the training documents. Later documents have no such
        relatives, so the interval alone would promise too much.
        """
        cut, unfamiliar = self.at(margin), self.unfamiliar_at(margin)
        low, high = map(float, interval(cut.right, cut.decided, ONE_SIDED))
        return min(low, unfamiliar.precision if unfamiliar.decided >= MIN_DECIDED else 1), high

    def curve(self) -> tuple[NDArray[np.float64], NDArray[np.int64], NDArray[np.int64]]:
        """Each margin that decides on enough documents, the strictest first; how many; how many rightly."""
        labelled = self.decided(0)
        margins, step = np.unique(-self.margins[labelled], return_inverse=True)
        decided = np.bincount(step).cumsum()
        right = np.bincount(step[self.right[labelled]], minlength=len(margins)).cumsum()
        margins[-1:] = 0
        enough = decided >= MIN_DECIDED
        return np.abs(margins[enough]), decided[enough], right[enough]

    def points(self) -> tuple[NDArray[np.int64], NDArray[np.int64]]:
        """As much of the curve as a plot needs: how many are decided, and how many rightly."""
        _, decided, right = self.curve()
        shown = np.linspace(0, len(decided) - 1, min(len(decided), _MAX_POINTS)).round().astype(int)
        return decided[shown], right[shown]

    def _counts(self, margins: NDArray[np.float64]) -> tuple[Any, Any]:
        """At each margin, how many documents are decided rightly, and how many at all."""
        right, decided = (
            len(own) - np.searchsorted(np.sort(own), margins)
            for own in (self.margins[self.right], self.margins)
        )
        return right, decided

    def falls_short(self, target: float, margins: NDArray[np.float64], clearly: bool) -> NDArray[np.bool_]:
        """At which margins the precision is below the target or, if `clearly`, even its upper bound is."""
        right, decided = self._counts(margins)
        short = interval(right, decided, ONE_SIDED)[1] < target if clearly else right < target * decided
        return np.asarray(short & (decided >= MIN_DECIDED))

    def reaches(self, target: float, margins: NDArray[np.float64]) -> NDArray[np.bool_]:
        """At which margins the low end of `to_expect` meets the target."""
        low, _ = interval(*self._counts(margins), ONE_SIDED)
        return np.asarray((low >= target) & ~self._unfamiliar().falls_short(target, margins, clearly=False))

    def reaching(self, target: float) -> MarginCut | None:
        """The cut that decides on most documents while it reaches the target."""
        margins = self.curve()[0]
        good = margins[self.reaches(target, margins)]
        return self.at(float(good.min())) if len(good) else None
