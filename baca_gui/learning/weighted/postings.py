"""For each word or rule, the documents that it matches and what a weight of 1 is worth in each."""

from collections.abc import Callable, Sequence
from threading import Lock
from typing import Any, NamedTuple

import numpy as np
from numpy import uint64 as unsigned
from numpy.typing import NDArray

from baca_gui.corpus.index import TextIndex
from baca_gui.kernels import is_set, kernel
from baca_gui.progress import Progress
from baca_gui.rules.matching import Matcher, Matches, map_batches
from baca_gui.rules.rule_set import RuleSet
from baca_gui.rules.strength import STRENGTH
from baca_gui.threads import MAX_THREADS, map_threads

Floats = NDArray[np.float64]

# About 40 MB. Further matches are found a second time, rather than held beside their postings.
MAX_HELD_MATCHES = 4_000_000


class Counted:
    """Columns whose matches have been counted, so that their postings can be laid out."""

    def __init__(
        self, match: Callable[[int, int], Matches], columns: int, documents: int, progress: Progress
    ) -> None:
        """`match(start, stop)` gives the matches in those documents, numbered from `start`."""
        self._match, self.supports = match, np.zeros(columns, np.int64)
        total, lock = 0, Lock()

        def counted(start: int, stop: int) -> tuple[int, int, Matches | None]:
            nonlocal total
            matches = match(start, stop)
            supports = np.bincount(matches.rule, minlength=columns)
            with lock:
                self.supports += supports
                total += len(matches.rule)
                held = total <= MAX_HELD_MATCHES
            # A copy, because matches lie in a buffer with much room to spare.
            return start, stop, Matches._make(column.copy() for column in matches) if held else None

        self._batches = map_batches(counted, documents, progress) if columns else []

    @classmethod
    def of_rules(cls, rules: RuleSet, index: TextIndex, progress: Progress) -> "Counted":
        return cls(Matcher(rules, index).batch, len(rules), len(index), progress)

    def fill(self, postings: "Postings", first_column: int, factor: Floats, progress: Progress) -> None:
        cursor = postings.starts[first_column:].copy()
        for first in range(0, len(self._batches), MAX_THREADS):
            progress.check()
            batches = self._batches[first : first + MAX_THREADS]
            missing = [(start, stop) for start, stop, held in batches if held is None]
            again = iter(map_threads(lambda bounds: self._match(*bounds), missing))
            for start, _, held in batches:
                _deal(start, *(held or next(again)), STRENGTH, factor, cursor, *postings[1:])


class Postings(NamedTuple):
    """Columns of a sparse table. Rules of different classes with the same words share a column."""

    starts: NDArray[np.int64]
    documents: NDArray[np.uint32]
    values: NDArray[np.float32]

    @classmethod
    def of_words(
        cls,
        index: TextIndex,
        terms: NDArray[Any],
        supports: NDArray[Any],
        factor: Floats,
        progress: Progress,
        followed_by: Sequence[Counted] = (),
    ) -> "Postings":
        postings = cls._sized(np.concatenate((supports, *(each.supports for each in followed_by))))
        first_column = len(terms)
        for each in followed_by:
            each.fill(postings, first_column, factor, progress)
            first_column += len(each.supports)
        column_of = np.full(len(index.terms), -1, np.int32)
        column_of[terms] = np.arange(len(terms))
        rows = index.starts, index.term_ids, index.counts
        cursor = postings.starts.copy()
        _transpose(*rows, column_of, STRENGTH, factor, cursor, *postings[1:], progress.cancel_flag)
        progress.check()
        return postings

    @classmethod
    def of_rules(cls, rules: RuleSet, index: TextIndex, factor: Floats, progress: Progress) -> "Postings":
        counted = Counted.of_rules(rules, index, progress)
        postings = cls._sized(counted.supports)
        counted.fill(postings, 0, factor, progress)
        return postings

    @classmethod
    def _sized(cls, supports: Any) -> "Postings":
        starts = np.concatenate(([0], np.cumsum(supports, dtype=np.int64)))
        return cls(starts, np.empty(starts[-1], np.uint32), np.empty(starts[-1], np.float32))

    @property
    def supports(self) -> NDArray[np.int64]:
        return np.diff(self.starts)

    def documents_of(self, columns: NDArray[np.integer]) -> NDArray[np.uint32]:
        """Those of each column in turn."""
        spans = map(slice, self.starts[columns].tolist(), self.starts[columns + 1].tolist())
        return np.concatenate([self.documents[span] for span in spans])

    def without(self, columns: NDArray[np.integer], documents: int, least: float) -> NDArray[np.bool_]:
        """Which documents are in none of these columns; none, if they are fewer than `least`."""
        unmarked = np.ones(documents, bool)
        _unmark(self.starts, self.documents, np.flatnonzero(np.bincount(columns)), unmarked, float(least))
        return unmarked if np.count_nonzero(unmarked) >= least else np.zeros(documents, bool)

    def joined(self, other: "Postings") -> "Postings":
        """These columns, then the other's."""
        return Postings(
            np.concatenate((self.starts, other.starts[1:] + self.starts[-1])),
            np.concatenate((self.documents, other.documents)),
            np.concatenate((self.values, other.values)),
        )


@kernel
def _transpose(
    starts: Any,
    term_ids: Any,
    counts: Any,
    column_of: Any,
    strength: Any,
    factor: Any,
    cursor: Any,
    documents: Any,
    values: Any,
    cancel: Any,
) -> None:
    for document in range(len(factor)):
        if is_set(cancel):
            return
        for entry in range(unsigned(starts[document]), unsigned(starts[document + 1])):
            column = column_of[unsigned(term_ids[entry])]
            if column >= 0:
                place = unsigned(cursor[unsigned(column)])
                cursor[unsigned(column)] += 1
                documents[place] = document
                values[place] = strength[counts[entry]] * factor[document]


@kernel
def _deal(
    first: int,
    rows: Any,
    rules: Any,
    counts: Any,
    strength: Any,
    factor: Any,
    cursor: Any,
    documents: Any,
    values: Any,
) -> None:
    for entry in range(len(rows)):
        rule, document = np.uint32(rules[entry]), unsigned(first + rows[entry])
        place = unsigned(cursor[rule])
        cursor[rule] += 1
        documents[place] = document
        values[place] = strength[counts[entry]] * factor[document]


@kernel
def _unmark(starts: Any, documents: Any, columns: Any, marks: Any, least: float) -> None:
    left = len(marks)
    for column in columns:
        for entry in range(unsigned(starts[column]), unsigned(starts[column + 1])):
            left -= 1 if marks[documents[entry]] else 0
            marks[documents[entry]] = False
        if left < least:
            return
