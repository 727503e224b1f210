"""How many documents of each class hold each pair of neighbouring words."""

from collections.abc import Iterator
from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from baca_gui.corpus.index import TextIndex
from baca_gui.kernels import is_set, kernel, unsigned
from baca_gui.learning.weighted.evidence import Classes
from baca_gui.progress import Progress
from baca_gui.rules.phrases import FIRST_WORD, NEGATION, PADDING
from baca_gui.text.kinds import WordKind
from baca_gui.text.tags import INSIDE, NEGATED, SHAPE

MIN_HITS = 2
# Occurrences of pairs that are sorted at a time: 64 MB of them, or a twelfth of a corpus that has far more.
MAX_FILED, MAX_RANGES = 8_000_000, 12


class PairCounts(NamedTuple):
    """Pairs of the symbols of `rules.phrases`, so a lone shape and a negated word are pairs too.

    A pair of words has a row for each class in which it is commoner than elsewhere. Sorted by class.
    """

    labels: NDArray[np.int32]
    first: NDArray[np.int32]
    second: NDArray[np.int32]
    hits: NDArray[np.int32]
    supports: NDArray[np.int32]

    def take(self, rows: Any) -> "PairCounts":
        return PairCounts._make(column[rows] for column in self)

    @classmethod
    def joined(cls, parts: list["PairCounts"]) -> "PairCounts":
        return parts[0] if len(parts) == 1 else cls._make(map(np.concatenate, zip(*parts, strict=True)))


def pair_counts(
    index: TextIndex, word_of: NDArray[np.int32], words: int, classes: Classes, progress: Progress
) -> Iterator[PairCounts]:
    """For one range of first symbols after another. The first has all the lone shapes and negated words.

    `word_of` gives each term's number, or `words` if it is not to be used.
    """
    symbols, cancel = FIRST_WORD + words, progress.cancel_flag
    symbol_of = np.where(word_of < words, word_of + FIRST_WORD, PADDING).astype(np.uint32)[index.form_terms]
    text = index.token_starts, index.tokens, index.kinds, index.tags, symbol_of
    # Pairs are sorted by their first symbol, so that the tallies of the second fit the processor's cache.
    sizes = np.zeros(symbols, np.int64)
    _file_pairs(text, classes.members, 0, symbols, sizes, np.empty((0, 2), np.uint32), cancel)
    progress.check()
    starts = np.append(0, sizes.cumsum())
    ranges = min(MAX_RANGES, 1 + starts[-1] // MAX_FILED)
    cuts = starts.searchsorted(np.arange(1, ranges) * starts[-1] // ranges).clip(min=FIRST_WORD)
    # A document of several classes is a member of each, and adds to a support only once.
    once = np.ones(len(classes.members), np.int32)
    if not classes.rivals:
        once[:] = 0
        once[np.unique(classes.members, return_index=True)[1]] = 1
    members = once, np.repeat(np.arange(len(classes), dtype=np.int32), classes.sizes), classes.shares

    def counted(low: int, high: int) -> PairCounts:
        own = starts - starts[low]
        entries = np.empty((own[high] + 1, 2), np.uint32)
        _file_pairs(text, classes.members, low, high, own.copy(), entries, cancel)
        progress.check()
        found = np.empty((len(entries) // MIN_HITS + starts[FIRST_WORD] + 1, 5), np.int32)
        scratch = np.zeros((symbols, 4), np.int32), np.empty((sizes[low:high].max() + 2, 3), np.int32)
        size = _count_pairs(own, low, high, entries, *members, *scratch, found, cancel)
        progress.check()
        del entries
        order = np.argsort(found[:size, 0].astype(np.min_scalar_type(len(classes))), kind="stable")
        return PairCounts._make(found.take(order, 0).T.copy())

    for low, high in pairwise(sorted({0, *cuts.tolist(), symbols})):
        yield counted(low, high)


@kernel
def _file_pairs(text: Any, members: Any, low: int, high: int, cursor: Any, entries: Any, cancel: Any) -> None:
    """Files (second symbol, member) under each first symbol from `low` to `high`. The last of the `entries`
    takes what is not wanted, which is quicker than a branch. With no `entries`, it only counts."""
    bounds, tokens, kinds, tags, symbol_of = text
    writing, spare = len(entries) > 0, unsigned(len(entries) - 1)

    def file(first: Any, second: Any, member: Any, wanted: Any) -> None:
        wanted &= unsigned(first - low) < unsigned(high - low)
        place = unsigned(cursor[first])
        cursor[first] = place + unsigned(1 if wanted else 0)
        if writing:
            place = place if wanted else spare
            entries[place, 0], entries[place, 1] = second, member

    for member in range(len(members)):
        if is_set(cancel):
            return
        before = np.uint32(PADDING)
        for token in range(unsigned(bounds[members[member]]), unsigned(bounds[members[member] + 1])):
            tag, symbol = tags[token], symbol_of[np.uint32(tokens[token])]
            if tag | kinds[token]:
                if tag & INSIDE:
                    continue
                if tag & SHAPE and kinds[token] < WordKind.NAME.value:
                    symbol = np.uint32(tag & SHAPE)
                    file(symbol, np.uint32(PADDING), member, True)
                elif kinds[token]:
                    symbol = np.uint32(PADDING)
                elif tag & NEGATED:
                    file(np.uint32(NEGATION), symbol, member, symbol != PADDING)
            file(before, symbol, member, (before != PADDING) & (symbol != PADDING))
            before = symbol


@kernel
def _count_pairs(
    starts: Any,
    low: int,
    high: int,
    entries: Any,
    once: Any,
    labels: Any,
    shares: Any,
    tallies: Any,
    rows: Any,
    found: Any,
    cancel: Any,
) -> int:
    """For one first symbol at a time, `rows` has (class, second symbol, hits) from row 1 on, and `tallies`
    has each second symbol's support, last member plus one, and last row."""
    size, one = unsigned(0), unsigned(1)
    for first in range(low, high):
        if is_set(cancel):
            return 0
        filled, opening, present = one, one, -1
        for entry in range(unsigned(starts[first]), unsigned(starts[first + 1])):
            second, member = entries[entry, 0], entries[entry, 1]
            label, row = labels[member], unsigned(tallies[second, 2])
            opening, present = opening if label == present else filled, label
            # Without branches, which would be mispredicted half the time.
            new_document, new_row = 1 if tallies[second, 1] != member + 1 else 0, row < opening
            rows[filled, 0], rows[filled, 1], rows[filled, 2] = label, second, 0
            row = filled if new_row else row
            filled += unsigned(1 if new_row else 0)
            rows[row, 2] += new_document
            tallies[second, 0] += once[member] & new_document
            tallies[second, 1], tallies[second, 2] = member + 1, row
        for row in range(one, filled):
            label, second, hits = np.uint32(rows[row, 0]), np.uint32(rows[row, 1]), rows[row, 2]
            support = tallies[second, 0]
            found[size, 0], found[size, 1], found[size, 2] = label, first, second
            found[size, 3], found[size, 4] = hits, support
            special = (first == NEGATION) | (second == PADDING)
            size += unsigned(1 if special | ((hits >= MIN_HITS) & (hits > support * shares[label])) else 0)
        for row in range(one, filled):
            second = np.uint32(rows[row, 1])
            tallies[second, 0], tallies[second, 1], tallies[second, 2] = 0, 0, 0
    return np.int64(size)  # type: ignore[return-value]
