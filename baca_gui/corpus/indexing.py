"""Turning texts into the arrays of an index, a chunk at a time."""

from collections.abc import Sequence
from threading import Condition
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from baca_gui.kernels import kernel
from baca_gui.progress import Progress
from baca_gui.text.analyzer import Analyzer
from baca_gui.text.batches import Starts, chunk_bounds, joined_offsets
from baca_gui.text.lexicon import Lexicon
from baca_gui.text.numbering import Ids, Numbering
from baca_gui.text.scanner import MULTIPLIER
from baca_gui.threads import map_threads

MOST_COUNT = 65_535


class _Turns:
    """Lets chunks through one step in their order, so that ids don't depend on the threads."""

    def __init__(self) -> None:
        self._changed = Condition()
        self._next = 0
        self._given_up = False

    def wait(self, number: int) -> bool:
        """False if another chunk has failed."""
        with self._changed:
            self._changed.wait_for(lambda: self._next == number or self._given_up)
            return not self._given_up

    def pass_on(self, give_up: bool = False) -> None:
        with self._changed:
            self._next += 1
            self._given_up |= give_up
            self._changed.notify_all()


class _Rows(NamedTuple):
    """The part of an index that one chunk adds."""

    tokens: Ids
    token_ends: Starts
    term_ids: Ids
    counts: NDArray[np.uint16]
    ends: Starts
    occurrences: Ids
    """Of each of the chunk's spellings."""


class Indexer:
    def __init__(self, texts: Sequence[str], analyzer: Analyzer, progress: Progress) -> None:
        self._texts, self._analyzer, self._progress = texts, analyzer, progress
        self._offsets = joined_offsets(texts)
        self._bounds = chunk_bounds(self._offsets)
        self._numbering_turns, self._appending_turns = _Turns(), _Turns()
        self.lexicon = Lexicon(analyzer.language, analyzer.memory.base_for(self._offsets[-1]))
        self.token_starts, self.starts = np.zeros((2, len(texts) + 1), np.int64)
        # These grow in place, where joining a list of arrays would need twice the memory.
        self.tokens, self.term_ids, self.counts, self.occurrences = (bytearray() for _ in range(4))

    def run(self) -> None:
        map_threads(self._index_or_give_up, range(len(self._bounds)))
        self._analyzer.memory.offer(self.lexicon, len(self._texts))

    def _index_or_give_up(self, number: int) -> None:
        try:
            self._index_chunk(number)
        except BaseException:
            self._numbering_turns.pass_on(give_up=True)
            self._appending_turns.pass_on(give_up=True)
            raise

    def _index_chunk(self, number: int) -> None:
        self._progress.check()
        first, last = self._bounds[number]
        offsets = self._offsets[first : last + 1] - self._offsets[first]
        words, token_ends = self._analyzer.scan_documents(self._texts[first:last], offsets)
        tokens, firsts = Numbering().add(words.hashes)
        distinct = words.take(firsts)
        if not self._numbering_turns.wait(number):
            return
        spellings, forms, terms = self.lexicon.add(distinct)
        known = len(self.lexicon.spellings)
        self._numbering_turns.pass_on()
        rows = _counted(tokens, token_ends, forms, terms)
        if not self._appending_turns.wait(number):
            return
        self._progress.report("Finding words", number / len(self._bounds))
        self._append(rows, first, last)
        self.occurrences += bytes(8 * known - len(self.occurrences))
        np.frombuffer(self.occurrences, np.int64)[spellings] += rows.occurrences
        self._appending_turns.pass_on()

    def _append(self, rows: _Rows, first: int, last: int) -> None:
        self.token_starts[first + 1 : last + 1] = self.token_starts[first] + rows.token_ends
        self.starts[first + 1 : last + 1] = self.starts[first] + rows.ends
        self.tokens += rows.tokens.data
        self.term_ids += rows.term_ids.data
        self.counts += rows.counts.data


def _counted(tokens: Ids, token_ends: Starts, forms: Ids, terms: Ids) -> _Rows:
    """`tokens` are numbers of the chunk's spellings, which have these form and term ids."""
    # Numbered within the chunk, the terms' tallies fit the processor's cache however many there are in all.
    places, firsts = Numbering().add(terms.astype(np.uint64) * MULTIPLIER)
    term_ids, counts = np.empty(len(tokens), np.int32), np.empty(len(tokens), np.uint16)
    ends, (tallies, occurrences) = np.empty_like(token_ends), np.zeros((2, len(terms)), np.int32)
    terms = terms[firsts]
    filled = _count(tokens, token_ends, forms, places, terms, tallies, occurrences, term_ids, counts, ends)
    return _Rows(tokens, token_ends, term_ids[:filled], counts[:filled], ends, occurrences)


@kernel
def _count(
    tokens: Ids,
    token_ends: Starts,
    forms: Ids,
    places: Ids,
    terms: Ids,
    tallies: Ids,
    occurrences: Ids,
    term_ids: Ids,
    counts: NDArray[np.uint16],
    ends: Starts,
) -> int:
    """Turns `tokens` into form ids, and fills `occurrences` and each document's terms and counts."""
    filled = start = np.uint64(0)
    for row in range(len(token_ends)):
        row_start, end = filled, np.uint64(token_ends[row])
        for at in range(start, end):
            spelling = np.uint32(tokens[at])
            occurrences[spelling] += 1
            tokens[at] = forms[spelling]
            place = np.uint32(places[spelling])
            # Always written but kept only if new: a branch here would be mispredicted half the time.
            term_ids[filled] = place
            filled += np.uint64(tallies[place] == 0)
            tallies[place] += 1
        for entry in range(row_start, filled):
            place = np.uint32(term_ids[entry])
            term_ids[entry] = terms[place]
            counts[entry] = min(tallies[place], MOST_COUNT)
            tallies[place] = 0
        ends[row] = filled
        start = end
    return int(filled)
