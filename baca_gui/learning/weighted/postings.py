"""For each word or rule, the documents that it matches and what a weight of 1 is worth in each."""

from typing import Any, NamedTuple

import numpy as np
from numpy import uint64 as unsigned
from numpy.typing import NDArray

from baca_gui.corpus.index import TextIndex
from baca_gui.kernels import is_set, kernel
from baca_gui.progress import Progress
from baca_gui.rules.matching import Matcher, Matches
from baca_gui.rules.rule_set import RuleSet
from baca_gui.rules.strength import STRENGTH

Floats = NDArray[np.float64]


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
        followed_by: "Postings | None" = None,
    ) -> "Postings":
        """`followed_by` gives what `joined` would, without a second copy of the largest table there is."""
        tail = followed_by or cls._sized(supports[:0])
        postings = cls._sized(np.concatenate((supports, tail.supports)))
        end = postings.starts[len(terms)]
        postings.documents[end:], postings.values[end:] = tail.documents, tail.values
        column_of = np.full(len(index.terms), -1, np.int32)
        column_of[terms] = np.arange(len(terms))
        rows = index.starts, index.term_ids, index.counts
        cursor = postings.starts.copy()
        _transpose(*rows, column_of, STRENGTH, factor, cursor, *postings[1:], progress.cancel_flag)
        progress.check()
        return postings

    @classmethod
    def of_rules(cls, rules: RuleSet, index: TextIndex, factor: Floats, progress: Progress) -> "Postings":
        batches = Matcher(rules, index).map_batches(lambda start, _, matches: (start, matches), progress)
        return cls.of_matches(batches, len(rules), factor, progress)

    @classmethod
    def of_matches(
        cls, batches: list[tuple[int, Matches]], rules: int, factor: Floats, progress: Progress
    ) -> "Postings":
        """Each batch has the number of its first document."""
        postings = cls._sized(sum(np.bincount(matches.rule, minlength=rules) for _, matches in batches))
        cursor = postings.starts.copy()
        for start, matches in batches:
            progress.check()
            _deal(start, *matches, STRENGTH, factor, cursor, *postings[1:])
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

    def without(self, columns: NDArray[np.int64], documents: int, least: float) -> NDArray[np.bool_]:
        """Which documents are in none of these columns; none, if they are fewer than `least`."""
        unmarked = np.ones(documents, bool)
        _unmark(self.starts, self.documents, np.flatnonzero(np.bincount(columns)), unmarked, float(least))
        return unmarked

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
        place = cursor[rules[entry]]
        cursor[rules[entry]] += 1
        documents[place] = first + rows[entry]
        values[place] = strength[counts[entry]] * factor[first + rows[entry]]


@kernel
def _unmark(starts: Any, documents: Any, columns: Any, marks: Any, least: float) -> None:
    left = len(marks)
    for column in columns:
        for entry in range(unsigned(starts[column]), unsigned(starts[column + 1])):
            left -= 1 if marks[documents[entry]] else 0
            marks[documents[entry]] = False
        if left < least:
            marks[:] = False
            return
