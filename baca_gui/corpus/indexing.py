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
from baca_gui.text.cues import Spellings
from baca_gui.text.kinds import Kinds, KindSets, WordKind
from baca_gui.text.lexicon import Lexicon
from baca_gui.text.marking import kinds_and_tags
from baca_gui.text.numbering import Ids, Numbering
from baca_gui.text.scanner import MULTIPLIER
from baca_gui.text.tags import Tags
from baca_gui.threads import map_threads

MAX_COUNT = 65_535

Counts = NDArray[np.uint16]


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
    kinds: Kinds
    tags: Tags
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
        self.lexicon = Lexicon(
            analyzer.language, analyzer.version, analyzer.memory.base_for(self._offsets[-1])
        )
        self.token_starts, self.starts = np.zeros((2, len(texts) + 1), np.int64)
        # These grow in place, where joining a list of arrays would need twice the memory.
        self.tokens, self.term_ids, self.counts, self.occurrences = (bytearray() for _ in range(4))
        self.kinds, self.tags = bytearray(), bytearray()
        self.ignored = np.zeros(len(texts), np.uint16)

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
        words, token_ends, ignored = self._analyzer.scan_documents(self._texts[first:last], offsets)
        tokens, firsts = Numbering().add(words.hashes)
        distinct = words.take(firsts)
        if not self._numbering_turns.wait(number):
            return
        spellings, forms, terms = self.lexicon.add(distinct)
        known = len(self.lexicon.spellings)
        described = Spellings(tokens, self.lexicon.cues(spellings), self.lexicon.forms.hashes(forms))
        self._numbering_turns.pass_on()
        kinds, tags = kinds_and_tags(self._analyzer.marking, words, token_ends, described)
        rows = _counted(tokens, kinds, tags, token_ends, forms, terms, ignored)
        self.ignored[first:last] = ignored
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
        self.kinds += rows.kinds.data
        self.tags += rows.tags.data
        self.term_ids += rows.term_ids.data
        self.counts += rows.counts.data


def all_terms(tokens: Ids, token_starts: Starts, form_terms: Ids) -> tuple[Starts, Ids, Counts]:
    """The table of documents by terms that these tokens give, ignored or not."""
    plain, ignored = np.zeros(len(tokens), np.uint8), np.zeros(len(token_starts) - 1, np.uint16)
    forms = np.arange(len(form_terms), dtype=np.int32)
    rows = _counted(tokens.copy(), plain, plain, token_starts[1:].copy(), forms, form_terms, ignored)
    return np.append(0, rows.ends), rows.term_ids.copy(), rows.counts.copy()


def _counted(
    tokens: Ids, kinds: Kinds, tags: Tags, token_ends: Starts, forms: Ids, terms: Ids, ignored: KindSets
) -> _Rows:
    """`tokens` are numbers of the chunk's spellings, which have these form and term ids."""
    # Numbered within the chunk, the terms' tallies fit the processor's cache however many there are in all.
    places, firsts = Numbering().add(terms.astype(np.uint64) * MULTIPLIER)
    term_ids, counts = np.empty(len(tokens), np.int32), np.empty(len(tokens), np.uint16)
    ends, (tallies, occurrences) = np.empty_like(token_ends), np.zeros((2, len(terms)), np.int32)
    words = tokens, kinds, tags, token_ends, ignored
    kept, filled = count_terms(*words, forms, places, tallies, occurrences, term_ids, counts, ends)
    return _Rows(
        tokens[:kept],
        kinds[:kept],
        tags[:kept],
        token_ends,
        terms[firsts].take(term_ids[:filled]),
        counts[:filled],
        ends,
        occurrences,
    )


@kernel
def count_terms(
    tokens: Ids,
    kinds: Kinds,
    tags: Tags,
    token_ends: Starts,
    ignored: KindSets,
    forms: Ids,
    places: Ids,
    tallies: Ids,
    occurrences: Ids,
    term_ids: Ids,
    counts: NDArray[np.uint16],
    ends: Starts,
) -> tuple[int, int]:
    """Turns `tokens` into form ids, without boilerplate. Only plain words go into `occurrences` and into each
    document's terms, given as `places`, and counts. `forms` and `occurrences` may be empty, if not wanted.
    `tallies` has a zero for each place, and is left so."""
    filled = start = kept = np.uint64(0)
    for row in range(len(token_ends)):
        row_start, end = filled, np.uint64(token_ends[row])
        for at in range(start, end):
            spelling = np.uint32(tokens[at])
            kind = kinds[at]
            tokens[kept] = forms[spelling] if len(forms) else tokens[at]
            kinds[kept], tags[kept] = kind, tags[at]
            if kind:
                ignored[row] |= 1 << kind
                kept += np.uint64(kind < WordKind.BOILERPLATE.value)
                continue
            kept += np.uint64(1)
            if len(occurrences):
                occurrences[spelling] += 1
            place = np.uint32(places[spelling])
            # Always written but kept only if new: a branch here would be mispredicted half the time.
            term_ids[filled] = place
            filled += np.uint64(tallies[place] == 0)
            tallies[place] += 1
        for entry in range(row_start, filled):
            place = np.uint32(term_ids[entry])
            counts[entry] = min(tallies[place], MAX_COUNT)
            tallies[place] = 0
        ends[row], token_ends[row] = filled, kept
        start = end
    return int(kept), int(filled)
