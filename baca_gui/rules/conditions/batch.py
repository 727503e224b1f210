"""The documents over which conditions are evaluated."""

from collections.abc import Iterable
from functools import lru_cache
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from baca_gui.corpus.index import TextIndex
from baca_gui.rules.conditions.finder import Finder

if TYPE_CHECKING:
    from baca_gui.rules.conditions.base import Condition

Numbers = NDArray[np.int64]
Span = tuple[int, int]
Outcome = tuple[NDArray[np.bool_], Numbers]
"""For each document: whether a condition holds, and its count, which is 0 where no word shows it."""


class Places(NamedTuple):
    """Stretches of the index's tokens, `last` included."""

    first: Numbers
    last: Numbers

    @classmethod
    def joined(cls, places: Iterable["Places"] = ()) -> "Places":
        return cls(*map(np.concatenate, zip(np.empty((2, 0), np.int64), *places, strict=True)))

    def take(self, kept: NDArray[Any] | slice) -> "Places":
        return Places(self.first[kept], self.last[kept])


@lru_cache(maxsize=16)
def finder_of(units: tuple["Condition", ...]) -> Finder:
    """Kept, since every batch asks, and a preview asks again at each keystroke about the same long list."""
    return Finder(units)


class Batch:
    """Documents `start` to `stop` of an index: their words, their original text and their other columns.

    The words of `conditions` are all found in one pass."""

    def __init__(self, conditions: Iterable["Condition"], index: TextIndex, start: int, stop: int) -> None:
        self.index, self.start, self.stop = index, start, stop
        rows = slice(start, stop)
        self.source, self.columns = index.source.take(rows), index.columns.take(rows)
        self.bounds = index.token_starts[start : stop + 1]
        units = tuple(dict.fromkeys(unit for each in conditions for unit in each.units()))
        self._numbers = {unit: number for number, unit in enumerate(units)}
        owners, first, last = finder_of(units).find(index, start, stop, each_place=True)
        order = np.argsort(owners.astype(np.min_scalar_type(len(units))), kind="stable")
        self._places = Places(first[order], last[order])
        self._starts = np.r_[0, np.bincount(owners, minlength=len(units)).cumsum()]

    def places_of(self, unit: "Condition") -> Places:
        """In order."""
        number = self._numbers[unit]
        return self._places.take(slice(self._starts[number], self._starts[number + 1]))

    def spans_of(self, condition: "Condition") -> list[Span]:
        """In a batch of one document: the stretches of its text that make the condition hold."""
        first, last = (each - self.bounds[0] for each in condition.evidence(self))
        words = self.index.analyzer.words(self.source.copied()[0]) if len(first) else []
        spans = [(words[one].start, words[other].end) for one, other in zip(first, last, strict=True)]
        return sorted({*spans, *condition.spans(self)})

    def documents(self, positions: Numbers) -> Numbers:
        return np.searchsorted(self.bounds, positions, "right") - 1

    def per_document(self, places: Places) -> Numbers:
        return np.bincount(self.documents(places.first), minlength=len(self.bounds) - 1)
