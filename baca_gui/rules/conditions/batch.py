"""The documents over which conditions are evaluated."""

from collections.abc import Iterable
from typing import TYPE_CHECKING, NamedTuple

import numpy as np
from numpy.typing import NDArray

from baca_gui.corpus.index import TextIndex

if TYPE_CHECKING:
    from baca_gui.rules.conditions.base import Condition, Word

Numbers = NDArray[np.int64]
Outcome = tuple[NDArray[np.bool_], Numbers]
"""For each document: whether a condition holds, and its count, which is 0 where no word shows it."""


class Places(NamedTuple):
    """Stretches of the index's tokens, `last` included."""

    first: Numbers
    last: Numbers

    @classmethod
    def joined(cls, places: Iterable["Places"] = ()) -> "Places":
        return cls(*map(np.concatenate, zip(np.empty((2, 0), np.int64), *places, strict=True)))

    def take(self, kept: NDArray[np.bool_]) -> "Places":
        return Places(self.first[kept], self.last[kept])


class Batch:
    """Documents `start` to `stop` of an index: their words, their original text and their other columns.

    The words of `conditions` are all found in one pass."""

    def __init__(self, conditions: Iterable["Condition"], index: TextIndex, start: int, stop: int) -> None:
        self.index, self.source = index, index.source.take(slice(start, stop))
        self.bounds = index.token_starts[start : stop + 1]
        self._forms_of = {word: word.forms(index) for each in conditions for word in each.words()}
        wanted = np.zeros(len(index.form_terms), bool)
        for forms in self._forms_of.values():
            wanted[forms] = True
        tokens = index.tokens[self.bounds[0] : self.bounds[-1]]
        found = np.flatnonzero(wanted.take(tokens))
        found = found[np.argsort(tokens[found], kind="stable")]
        self._forms, self._positions = tokens[found], found + self.bounds[0]

    def places_of(self, word: "Word") -> Places:
        """In order."""
        starts, ends = (self._forms.searchsorted(self._forms_of[word], side) for side in ("left", "right"))
        sizes = ends - starts
        found = self._positions[np.arange(sizes.sum()) + np.repeat(ends - sizes.cumsum(), sizes)]
        found.sort(kind="stable")
        return Places(found, found)

    def documents(self, positions: Numbers) -> Numbers:
        return np.searchsorted(self.bounds, positions, "right") - 1

    def per_document(self, places: Places) -> Numbers:
        return np.bincount(self.documents(places.first), minlength=len(self.bounds) - 1)
