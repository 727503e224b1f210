"""Finding every set of words that enough documents share, within a budget."""

import warnings
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property, partial
from numbers import Integral
from threading import Lock
from typing import Any

import numpy as np
from numpy.typing import NDArray

from baca_gui.baca.mining_kernels import Found, Ints, Occurrences, Stack, search, spell_out
from baca_gui.errors import BacaError
from baca_gui.progress import SILENT, Progress
from baca_gui.threads import map_threads
from baca_gui.wording import counted

MOST_SETS = 25_000_000
STAGE = "Mining word sets"
# Sets found between two looks at the budget.
PIECE = 1 << 16
# Roots are dealt out to shares by the size of the data, so the order of the sets ignores the thread count.
MOST_SHARES, OCCURRENCES_PER_SHARE = 16, 10_000


@dataclass(frozen=True, eq=False)
class WordSets:
    """Iterates as (word ids in ascending order, support). The arrays have one row for each set."""

    _found: Found
    _word_of_rank: Ints
    max_length: int
    """Every frequent set of up to this many words is here."""
    cut: bool
    """Whether the budget made `max_length` less than was asked for."""

    def __len__(self) -> int:
        return len(self.lengths)

    def __repr__(self) -> str:
        return f"<{counted(len(self), 'word set')} of up to {counted(self.max_length, 'word')}>"

    def __iter__(self) -> Iterator[tuple[tuple[int, ...], int]]:
        words: list[int] = []
        for first in range(0, len(self), PIECE):
            lengths, ranks, supports, _ = (column[first : first + PIECE] for column in self._found)
            last_words = self._word_of_rank[ranks].tolist()
            for length, word, support in zip(lengths.tolist(), last_words, supports.tolist(), strict=True):
                words[length - 1 :] = [word]
                yield tuple(sorted(words)), support

    @property
    def lengths(self) -> NDArray[np.uint8]:
        return self._found.lengths

    @property
    def supports(self) -> Ints:
        return self._found.supports

    @property
    def inside_supports(self) -> Ints:
        """The part of the support that lies in `Search.inside`; empty if that was not given."""
        return self._found.insides

    @cached_property
    def words(self) -> Ints:
        """Word ids in no particular order, padded with -1 to the length of the longest set."""
        words = np.full((len(self), self.lengths.max(initial=1)), -1, np.int32)
        spell_out(self.lengths, self._word_of_rank[self._found.last_words], words)
        return words


@dataclass(frozen=True, eq=False)
class Search:
    columns: Any
    """Documents by words, as a CSC array without explicit zeros or duplicates."""
    min_support: int
    words: NDArray[np.integer] | None = None
    """The words that sets may use; by default all."""
    inside: NDArray[np.integer] | None = None
    """If given, a set must match one of the documents in these rows, though support is counted over all."""

    def ranked_words(self) -> Ints:
        starts = self.columns.indptr
        words = np.arange(len(starts) - 1) if self.words is None else self.words
        supports = starts[words + 1] - starts[words]
        frequent = supports >= self.min_support
        return words[frequent][np.argsort(-supports[frequent], kind="stable")].astype(np.int32)

    def occurrences(self, ranked_words: Ints) -> Occurrences:
        by_word = self.columns[:, ranked_words]
        by_document = by_word.tocsr()
        inside = np.zeros(0 if self.inside is None else by_word.shape[0], bool)
        if self.inside is not None:
            inside[self.inside] = True
        return Occurrences(
            by_word.indptr.astype(np.int64),
            by_word.indices.astype(np.int32, copy=False),
            by_document.indptr.astype(np.int64),
            by_document.indices.astype(np.int32, copy=False),
            inside,
        )


def mine_word_sets(
    matrix: Any, min_support: int, max_length: int, *, most_sets: int = MOST_SETS, progress: Progress = SILENT
) -> WordSets:
    """Every set of up to `max_length` words that at least `min_support` documents have in common.

    `matrix` is any SciPy sparse matrix or array of documents by words; a value above zero means that the
    document has the word. If there are more than `most_sets` sets, the result has the complete shorter
    lengths that fit (single words always do), its `cut` is true, and a warning says so.
    """
    for name, value, unit in (
        ("min_support", min_support, "documents"),
        ("max_length", max_length, "words"),
        ("most_sets", most_sets, "word sets"),
    ):
        if not isinstance(value, Integral) or isinstance(value, bool) or value < 1:
            raise BacaError(f"{name} must be a whole number of {unit}, 1 or more, not {value!r}.")
    searches = [Search(presence(matrix), int(min_support))]
    (sets,) = mine_within_budget(searches, int(max_length), int(most_sets), progress)
    if sets.cut:
        warnings.warn(
            f"Sets of {sets.max_length + 1} words would pass the limit of {counted(most_sets, 'word set')}, "
            f"so the result has all sets of up to {counted(sets.max_length, 'word')} and no longer ones: "
            "raise min_support or most_sets, or lower max_length.",
            stacklevel=2,
        )
    return sets


def presence(matrix: Any) -> Any:
    """A boolean CSC copy of any sparse matrix, without explicit zeros or duplicates."""
    from scipy import sparse

    if not sparse.issparse(matrix) or matrix.ndim != 2:
        raise BacaError(
            "The matrix must be a two-dimensional SciPy sparse matrix of documents by words: "
            "make one with CountVectorizer or scipy.sparse.csr_array."
        )
    columns = sparse.csc_array(matrix.tocsc(copy=True))
    if columns.dtype.kind == "c" or not columns.data.min(initial=0) >= 0:
        raise BacaError(
            "The matrix has negative, complex or missing (NaN) values: give word counts, or 1 for presence."
        )
    columns.data = columns.data > 0
    columns.sum_duplicates()
    columns.eliminate_zeros()
    return columns


def mine_within_budget(
    searches: Sequence[Search], max_length: int, most_sets: int, progress: Progress = SILENT
) -> list[WordSets]:
    """Each search's sets, up to the greatest length at which they number at most `most_sets` together."""
    # A set of k words comes with 2^k - 1 subsets, so anything longer than this is over the budget.
    harvest = _Harvest(min(max_length, most_sets.bit_length() + 1), most_sets)
    rankings = [each.ranked_words() for each in searches]

    def mine_share(number: int, occurrences: Occurrences, shares: int, share: int) -> None:
        roots = np.arange(share, len(rankings[number]), shares, dtype=np.int32)
        for piece in _pieces(occurrences, roots, searches[number].min_support, harvest, progress):
            harvest.add(number, share, piece)
        progress.report(STAGE, (number + (share + 1) / shares) / len(searches))

    progress.report(STAGE, 0)
    for number, (each, ranked) in enumerate(zip(searches, rankings, strict=True)):
        if len(ranked):
            occurrences = each.occurrences(ranked)
            shares = min(MOST_SHARES, 1 + len(occurrences.words) // OCCURRENCES_PER_SHARE)
            map_threads(partial(mine_share, number, occurrences, shares), range(shares))
    reached = harvest.longest if harvest.cut else max_length
    return [
        WordSets(harvest.of(number), ranked, reached, harvest.cut) for number, ranked in enumerate(rankings)
    ]


def some_supports(wanted: Search, length: int, enough: int, progress: Progress = SILENT) -> Ints:
    """The supports of the sets of exactly this length: all of them, or at least `enough`."""
    ranked = wanted.ranked_words()
    supports = [np.empty(0, np.int32)]
    if len(ranked):
        roots = np.arange(len(ranked), dtype=np.int32)
        limits = _Harvest(length, enough)
        for piece in _pieces(wanted.occurrences(ranked), roots, wanted.min_support, limits, progress):
            supports.append(piece.supports[piece.lengths == length])
            if sum(map(len, supports)) >= enough:
                break
    return np.concatenate(supports)


class _Harvest:
    """The sets found so far by all threads. Whenever they pass the budget, the longest are given up."""

    def __init__(self, longest: int, most_sets: int) -> None:
        self.longest = longest
        self.cut = False
        self._most_sets = most_sets
        self._size = 0
        self._pieces: dict[tuple[int, int], list[Found]] = {}
        self._lock = Lock()

    def add(self, number: int, share: int, piece: Found) -> None:
        with self._lock:
            piece = self._shortened(piece)
            self._pieces.setdefault((number, share), []).append(piece)
            self._size += len(piece.lengths)
            while self._size > self._most_sets and self.longest > 1:
                self.longest -= 1
                self.cut = True
                self._size = 0
                for pieces in self._pieces.values():
                    for place, each in enumerate(pieces):
                        pieces[place] = self._shortened(each)
                        self._size += len(pieces[place].lengths)

    def _shortened(self, piece: Found) -> Found:
        if piece.lengths.max(initial=0) <= self.longest:
            return piece
        rows = np.flatnonzero(piece.lengths <= self.longest)
        return Found._make(column[rows] if len(column) else column for column in piece)

    def of(self, number: int) -> Found:
        pieces = [piece for share in range(MOST_SHARES) for piece in self._pieces.pop((number, share), ())]
        return Found._make(map(np.concatenate, zip(_room(0, False), *pieces, strict=True)))


def _room(size: int, with_inside: bool) -> Found:
    last_words, supports = np.empty((2, size), np.int32)
    return Found(np.empty(size, np.uint8), last_words, supports, np.empty(size * with_inside, np.int32))


def _pieces(
    occurrences: Occurrences, roots: Ints, min_support: int, harvest: _Harvest, progress: Progress
) -> Iterator[Found]:
    stack = Stack.for_search(occurrences, harvest.longest)
    room = _room(PIECE + len(stack.picked), len(occurrences.inside) > 0)
    while size := search(occurrences, roots, min_support, harvest.longest, stack, room, progress.cancel_flag):
        progress.check()
        yield Found._make(column[:size].copy() for column in room)
    progress.check()
