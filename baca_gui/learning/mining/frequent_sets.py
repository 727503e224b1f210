"""Finding every set of words that enough documents share, within a budget."""

import warnings
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property, partial
from itertools import chain
from numbers import Integral
from threading import Lock
from typing import Any

import numpy as np
from numpy.typing import NDArray

from baca_gui.errors import BacaError
from baca_gui.learning.mining.kernels import Found, Ints, Occurrences, Stack, search, spell_out
from baca_gui.progress import SILENT, Progress
from baca_gui.threads import map_threads
from baca_gui.wording import counted

# All set by judgement. They bound time and memory, and change no set that is found.
MAX_SETS = 25_000_000
# Sets found between two looks at the budget.
PIECE = 1 << 16
# Roots are dealt out to shares by the size of the data, so the order of the sets ignores the thread count.
MAX_SHARES, OCCURRENCES_PER_SHARE = 16, 10_000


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
        """The part of the support that lies in `SetSearch.inside`; empty if that was not given."""
        return self._found.insides

    @cached_property
    def words(self) -> Ints:
        """Word ids in no particular order, padded with -1 to the length of the longest set."""
        words = np.full((len(self), self.lengths.max(initial=1)), -1, np.int32)
        spell_out(self.lengths, self._word_of_rank[self._found.last_words], words)
        return words


@dataclass(frozen=True, eq=False)
class SetSearch:
    """The documents and words in which to look for frequent sets."""

    columns: Any
    """Documents by words, as a CSC array without explicit zeros or duplicates."""
    min_support: int
    words: NDArray[np.integer] | None = None
    """The words that sets may use; by default all."""
    inside: NDArray[np.integer] | None = None
    """If given, a set must match one of the documents in these rows, though support is counted over all."""

    @cached_property
    def ranked_words(self) -> Ints:
        """The frequent words, commonest first."""
        starts = self.columns.indptr
        words = np.arange(len(starts) - 1) if self.words is None else self.words
        supports = starts[words + 1] - starts[words]
        frequent = supports >= self.min_support
        return words[frequent][np.argsort(-supports[frequent], kind="stable")].astype(np.int32)

    def occurrences(self) -> Occurrences:
        by_word = self.columns[:, self.ranked_words]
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
    matrix: Any, min_support: int, max_length: int, *, most_sets: int = MAX_SETS, progress: Progress = SILENT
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
    searches = [SetSearch(presence(matrix), int(min_support))]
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
    searches: Sequence[SetSearch], max_length: int, most_sets: int, progress: Progress = SILENT
) -> list[WordSets]:
    """Each search's sets, up to the greatest length at which they number at most `most_sets` together.

    Single words are always kept: there are no more of them than the documents have.
    """
    # A set of k words comes with 2^k - 1 subsets, so a longer one than this is over the budget anyway.
    longest = min(max_length, most_sets.bit_length() + 1)
    with suppress(_OverBudget):
        found = _mine(searches, longest, most_sets, progress)
        return [WordSets(*each, max_length, cut=False) for each in found]
    # Upwards, because every attempt that fails costs a whole budget of work.
    found, reached = [], 1
    with suppress(_OverBudget):
        for length in range(2, longest):
            found, reached = _mine(searches, length, most_sets, progress), length
    return [WordSets(*each, reached, cut=True) for each in found or _mine(searches, 1, most_sets, progress)]


def some_supports(wanted: SetSearch, length: int, enough: int, progress: Progress = SILENT) -> Ints:
    """The supports of the sets of exactly this length: all of them, or at least `enough`."""
    supports = [np.empty(0, np.int32)]
    roots = np.arange(len(wanted.ranked_words), dtype=np.int32)
    if len(roots):
        for piece in _pieces(wanted.occurrences(), roots, wanted.min_support, length, progress):
            supports.append(piece.supports[piece.lengths == length])
            if sum(map(len, supports)) >= enough:
                break
    return np.concatenate(supports)


class _OverBudget(Exception):
    pass


def _mine(
    searches: Sequence[SetSearch], longest: int, most_sets: int, progress: Progress
) -> list[tuple[Found, Ints]]:
    total, lock = 0, Lock()

    def mine_share(number: int, occurrences: Occurrences, shares: int, share: int) -> list[Found]:
        nonlocal total
        wanted, pieces = searches[number], []
        roots = np.arange(share, len(wanted.ranked_words), shares, dtype=np.int32)
        for piece in _pieces(occurrences, roots, wanted.min_support, longest, progress):
            with lock:
                total += len(piece.lengths)
            if total > most_sets and longest > 1:
                raise _OverBudget
            pieces.append(piece)
        progress.report(stage, (number + (share + 1) / shares) / len(searches))
        return pieces

    stage = f"Mining sets of up to {counted(longest, 'word')}"
    progress.report(stage, 0)
    found = []
    for number, wanted in enumerate(searches):
        pieces = [_room(0, False)]
        if len(wanted.ranked_words):
            occurrences = wanted.occurrences()
            shares = min(MAX_SHARES, 1 + len(occurrences.words) // OCCURRENCES_PER_SHARE)
            pieces += chain(*map_threads(partial(mine_share, number, occurrences, shares), range(shares)))
        found.append((Found._make(map(np.concatenate, zip(*pieces, strict=True))), wanted.ranked_words))
    return found


def _room(size: int, with_inside: bool) -> Found:
    last_words, supports = np.empty((2, size), np.int32)
    return Found(
        np.empty(size, np.uint8), last_words, supports, np.empty(size if with_inside else 0, np.int32)
    )


def _pieces(
    occurrences: Occurrences, roots: Ints, min_support: int, longest: int, progress: Progress
) -> Iterator[Found]:
    stack = Stack.for_search(occurrences, longest)
    room = _room(PIECE + len(stack.picked), len(occurrences.inside) > 0)
    while size := search(occurrences, roots, min_support, longest, stack, room, progress.cancel_flag):
        progress.check()
        yield Found._make(column[:size].copy() for column in room)
    progress.check()
