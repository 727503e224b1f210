"""Which classes are taken for which."""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from baca_gui.evaluation.metrics import rightly_labelled


def none_name(multi_label: bool) -> str:
    """Of the last row and column."""
    return "extra or left out" if multi_label else "no label"


class ConfusedPair(NamedTuple):
    actual: int
    given: int
    documents: int


@dataclass(frozen=True, eq=False)
class Confusion:
    """Rows are true classes and columns given ones. The number after the last class stands for no label.

    With several labels, a document counts on the diagonal for each label that it rightly got, and off it
    for each missed label paired with each wrong one. A label that has no such partner is paired with none.
    """

    truth: NDArray[np.bool_]
    chosen: NDArray[np.bool_]

    @property
    def none(self) -> int:
        return int(self.truth.shape[1])

    @cached_property
    def _mistaken(self) -> NDArray[np.intp]:
        return np.flatnonzero(~rightly_labelled(self.truth, self.chosen))

    @cached_property
    def _mistakes(self) -> tuple[NDArray[np.bool_], NDArray[np.bool_]]:
        truth, chosen = self.truth[self._mistaken], self.chosen[self._mistaken]
        missed, wrong = truth & ~chosen, chosen & ~truth
        any_missed, any_wrong = missed.any(axis=1), wrong.any(axis=1)
        return np.c_[missed, any_wrong & ~any_missed], np.c_[wrong, any_missed & ~any_wrong]

    @cached_property
    def counts(self) -> NDArray[np.int64]:
        missed, wrong = self._mistakes
        counts = np.array([wrong[column].sum(axis=0) for column in missed.T])
        return counts + np.diag(np.append((self.truth & self.chosen).sum(axis=0), 0))

    @cached_property
    def errors(self) -> NDArray[np.int64]:
        return self.counts - np.diag(self.counts.diagonal())

    def documents(self, actual: int, given: int) -> NDArray[np.intp]:
        """The rows that one cell counts."""
        if actual == given != self.none:
            return np.flatnonzero(self.truth[:, actual] & self.chosen[:, actual])
        missed, wrong = self._mistakes
        return self._mistaken[missed[:, actual] & wrong[:, given]]

    def pairs(self) -> list[ConfusedPair]:
        """The mistakes, commonest first."""
        actual, given = np.nonzero(self.errors)
        table = np.c_[actual, given, self.errors[actual, given]]
        return [ConfusedPair(*pair) for pair in table[np.argsort(-table[:, 2], kind="stable")].tolist()]

    def axes(self, most: int) -> tuple[list[int], list[int]]:
        """The rows and columns worth showing: of too many classes, those of the commonest mistakes."""
        classes = np.flatnonzero((self.counts + self.counts.T)[:-1].any(axis=1)).tolist()
        if len(classes) > most:
            confused = [label for pair in self.pairs() for label in pair[:2] if label != self.none]
            classes = list(dict.fromkeys([*confused, *classes]))[:most]
        more = [*classes, self.none]
        return more if self.counts[-1].any() else classes, more if self.counts[:, -1].any() else classes
