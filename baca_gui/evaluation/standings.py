"""Documents' scores, kept so that they can be decided again after some classes' scores are shifted."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from baca_gui.corpus.index import TextIndex
from baca_gui.rules.matching import Matches
from baca_gui.rules.model import Model
from baca_gui.rules.votes import DecisionKind, Predictions


class Standings(NamedTuple):
    """Each array has a row for each document, and a column for each class."""

    scores: NDArray[np.float32]
    voted: NDArray[np.bool_]
    """Whether a matching rule votes for the class."""
    may_win: NDArray[np.bool_]
    """Those, and the class that needs no vote; but none where an "always" rule decides."""
    truth: NDArray[np.bool_]

    @classmethod
    def of(
        cls, model: Model, index: TextIndex, predictions: Predictions, truth: NDArray[np.bool_]
    ) -> "Standings":
        table, voted = model.vote_table, np.zeros(truth.shape, bool)

        def mark(start: int, _stop: int, matches: Matches) -> None:
            match, rule = table.spread(matches)
            votes = table.weight[rule] > 0
            voted[start + matches.document[match[votes]], table.labels[rule[votes]]] = True

        model.matcher(index, counting=False).map_batches(mark)
        may_win = voted | (np.arange(truth.shape[1]) == table.default_label)
        may_win[predictions.basis == DecisionKind.ALWAYS] = False
        return cls(predictions.scores.astype(np.float32), voted, may_win, truth)

    @classmethod
    def joined(cls, parts: list["Standings"]) -> "Standings":
        return cls(*map(np.concatenate, zip(*parts, strict=True)))

    def take(self, rows: Any) -> "Standings":
        return Standings._make(column[rows] for column in self)

    def replaced(self, mask: NDArray[np.bool_], other: "Standings") -> "Standings":
        return Standings._make(np.where(mask[:, None], *pair) for pair in zip(other, self, strict=True))

    def shifts_needed(self, label: int, above_zero: bool) -> NDArray[np.float64]:
        """The shift beyond which each document gets the class; infinite where none would do.

        With `above_zero`, a class is also given beside others, wherever its score is positive.
        """
        rivals = self.may_win & (np.arange(self.scores.shape[1]) != label)
        bar = self.scores.max(axis=1, where=rivals, initial=-np.inf)
        bar[~self.may_win[:, label]] = np.inf
        gap = (np.minimum(bar, 0) if above_zero else bar) - self.scores[:, label]
        return np.where(self.voted[:, label], gap.astype(float).round(3), np.inf)
