"""How many documents of each class hold each pair of neighbouring words."""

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


class PairCounts(NamedTuple):
    """Pairs of the symbols of `rules.phrases`, so a lone shape and a negated word are pairs too.

    A pair of words has a row for each class in which it is commoner than elsewhere. Sorted by class.
    """

    labels: NDArray[np.int32]
    first: NDArray[np.int32]
    second: NDArray[np.int32]
    hits: NDArray[np.int32]
    supports: NDArray[np.int32]

    @classmethod
    def of(
        cls, index: TextIndex, word_of: NDArray[np.int32], words: int, classes: Classes, progress: Progress
    ) -> "PairCounts":
        """`word_of` gives each term's number, or `words` if it is not to be used."""
        symbol_of = np.where(word_of < words, word_of + FIRST_WORD, PADDING).astype(np.uint32)[
            index.form_terms
        ]
        text = index.token_starts, index.tokens, index.kinds, index.tags, symbol_of
        # Pairs are sorted by their first symbol, so that the tallies of the second fit the processor's cache.
        starts, entries = np.zeros(FIRST_WORD + words + 1, np.int64), np.empty((0, 2), np.uint32)
        _file_pairs(text, classes.members, starts[1:], entries, progress.cancel_flag)
        progress.check()
        starts = np.cumsum(starts)
        entries = np.empty((starts[-1], 2), np.uint32)
        _file_pairs(text, classes.members, starts.copy(), entries, progress.cancel_flag)
        progress.check()
        # A document of several classes is a member of each, and adds to a support only once.
        once = np.zeros(len(classes.members), np.int32)
        once[np.unique(classes.members, return_index=True)[1]] = 1
        labels = np.repeat(np.arange(len(classes), dtype=np.int32), classes.sizes)
        found = np.empty((len(entries) // MIN_HITS + starts[FIRST_WORD], 5), np.int32)
        size = _count_pairs(starts, entries, once, labels, classes.shares, found, progress.cancel_flag)
        progress.check()
        order = np.argsort(found[:size, 0].astype(np.min_scalar_type(len(classes))), kind="stable")
        return cls._make(np.ascontiguousarray(found.take(order, 0).T))

    def take(self, rows: Any) -> "PairCounts":
        return PairCounts._make(column[rows] for column in self)


@kernel
def _file_pairs(text: Any, members: Any, cursor: Any, entries: Any, cancel: Any) -> None:
    """Files (second symbol, member) under each first symbol. With no room for `entries`, it only counts."""
    bounds, tokens, kinds, tags, symbol_of = text
    writing = len(entries) > 0

    def file(first: Any, second: Any, member: Any) -> None:
        if writing:
            place = unsigned(cursor[first])
            entries[place, 0], entries[place, 1] = second, member
        cursor[first] += 1

    for member in range(len(members)):
        if is_set(cancel):
            return
        before = np.uint32(PADDING)
        for token in range(unsigned(bounds[members[member]]), unsigned(bounds[members[member] + 1])):
            tag, symbol = tags[token], symbol_of[np.uint32(tokens[token])]
            if tag or kinds[token]:
                if tag & INSIDE:
                    continue
                if tag & SHAPE and kinds[token] < WordKind.NAME.value:
                    symbol = np.uint32(tag & SHAPE)
                    file(symbol, np.uint32(PADDING), member)
                elif kinds[token]:
                    symbol = np.uint32(PADDING)
                elif tag & NEGATED and symbol:
                    file(np.uint32(NEGATION), symbol, member)
            if before and symbol:
                file(before, symbol, member)
            before = symbol


@kernel
def _count_pairs(
    starts: Any, entries: Any, once: Any, labels: Any, shares: Any, found: Any, cancel: Any
) -> int:
    # By second symbol: its support, its hits in the present class, and the last member that was counted.
    tallies = np.zeros((len(starts), 3), np.int32)
    size = 0
    for first in range(len(starts) - 1):
        if is_set(cancel):
            return 0
        start, end = unsigned(starts[first]), unsigned(starts[first + 1])
        for entry in range(start, end):
            second, member = entries[entry, 0], entries[entry, 1]
            tallies[second, 0] += once[member] if tallies[second, 2] != member + 1 else 0
            tallies[second, 2] = member + 1
        opening = start
        for entry in range(start, end):
            second, member = entries[entry, 0], entries[entry, 1]
            tallies[second, 1] += 1 if tallies[second, 2] != -1 - np.int64(member) else 0
            tallies[second, 2] = -1 - np.int64(member)
            label, following = labels[member], entry + unsigned(1)
            if following < end and labels[entries[following, 1]] == label:
                continue
            for each in range(opening, following):
                second = entries[each, 0]
                support, hits = tallies[second, 0], tallies[second, 1]
                tallies[second, 1] = 0
                special = first == NEGATION or second == PADDING
                if hits and (special or (hits >= MIN_HITS and hits > support * shares[label])):
                    found[size, 0], found[size, 1], found[size, 2] = label, first, second
                    found[size, 3], found[size, 4] = hits, support
                    size += 1
            opening = following
        for entry in range(start, end):
            tallies[entries[entry, 0], 0] = 0
    return size
