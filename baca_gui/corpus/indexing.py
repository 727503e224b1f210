"""Turning texts into the arrays of an index, a chunk at a time."""

from collections.abc import Sequence
from threading import Event
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from baca_gui.kernels import kernel
from baca_gui.progress import Progress
from baca_gui.text.analyzer import Analyzer
from baca_gui.text.batches import chunk_bounds, joined_offsets
from baca_gui.text.lexicon import Ids, Numbering, with_room
from baca_gui.text.scanner import Hashes, Scan
from baca_gui.threads import map_threads

Starts = NDArray[np.int64]

MOST_COUNT = 65_535


class _Chunk(NamedTuple):
    """Some consecutive documents, with their spellings numbered within the chunk."""

    words: Scan
    token_ends: Starts
    tokens: Ids
    hashes: Hashes
    first_tokens: Ids


class Indexer:
    """Chunks are scanned side by side and then added in order, so ids don't depend on the threads."""

    def __init__(self, texts: Sequence[str], analyzer: Analyzer) -> None:
        self._texts = texts
        self._analyzer = analyzer
        offsets = joined_offsets(texts)
        self._bounds = chunk_bounds(offsets)
        self.lexicon = analyzer.memory.head_start(offsets[-1])
        self.occurrences = np.zeros(0, np.int64)
        self.token_starts = np.zeros(len(texts) + 1, np.int64)
        self.starts = np.zeros(len(texts) + 1, np.int64)
        # These grow in place, where joining a list of arrays would need twice the memory.
        self.tokens, self.term_ids, self.counts = bytearray(), bytearray(), bytearray()
        self._last_entries = np.zeros(0, np.int64)

    def run(self, progress: Progress) -> None:
        bounds = self._bounds
        added = [Event() for _ in bounds]
        failed = Event()

        def index_chunk(number: int) -> None:
            first, last = bounds[number]
            try:
                progress.check()
                chunk = self._scan(first, last)
                if number:
                    added[number - 1].wait()
                if not failed.is_set():
                    progress.report("Finding words", number / len(bounds))
                    self._add(chunk, first, last)
            except BaseException:
                failed.set()
                raise
            finally:
                added[number].set()

        map_threads(index_chunk, range(len(bounds)))
        self._analyzer.memory.offer(self.lexicon, len(self._texts))

    def _scan(self, first: int, last: int) -> _Chunk:
        words, token_ends = self._analyzer.scan_documents(self._texts[first:last])
        numbering = Numbering()
        tokens, first_tokens = numbering.add(words.hashes)
        return _Chunk(words, token_ends, tokens, numbering.hashes, first_tokens)

    def _add(self, chunk: _Chunk, first: int, last: int) -> None:
        lexicon = self.lexicon
        spellings, new = lexicon.numbering.add(chunk.hashes)
        if len(new):
            lexicon.extend(chunk.words.spellings(chunk.first_tokens[new]), self._analyzer.language)
        self.occurrences = with_room(self.occurrences, len(lexicon))
        self._last_entries = with_room(self._last_entries, len(lexicon.term_ids))
        term_ids, counts = np.empty(len(chunk.tokens), np.int32), np.empty(len(chunk.tokens), np.uint16)
        entries = _count_terms(
            chunk.tokens,
            chunk.token_ends,
            spellings,
            lexicon.spelling_forms,
            lexicon.form_terms,
            self.occurrences,
            self._last_entries,
            self.starts[first : last + 1],
            term_ids,
            counts,
        )
        self.token_starts[first + 1 : last + 1] = self.token_starts[first] + chunk.token_ends
        self.tokens += chunk.tokens.data
        self.term_ids += term_ids[:entries].data
        self.counts += counts[:entries].data


@kernel
def _count_terms(
    tokens: Ids,
    token_ends: Starts,
    spellings: Ids,
    spelling_forms: Ids,
    form_terms: Ids,
    occurrences: NDArray[np.int64],
    last_entries: NDArray[np.int64],
    starts: Starts,
    term_ids: Ids,
    counts: NDArray[np.uint16],
) -> int:
    """Turns `tokens` into form ids and fills the chunk's rows.

    `last_entries` holds the end of each term's latest entry in the whole index, which tells whether the
    current row has that term already.
    """
    base = starts[0]
    filled = 0
    at = 0
    for row in range(len(token_ends)):
        row_start = starts[row]
        while at < token_ends[row]:
            spelling = np.uint32(spellings[np.uint32(tokens[at])])
            occurrences[spelling] += 1
            form = spelling_forms[spelling]
            tokens[at] = form
            term = np.uint32(form_terms[np.uint32(form)])
            if last_entries[term] <= row_start:
                term_ids[filled] = term
                counts[filled] = 1
                filled += 1
                last_entries[term] = base + filled
            elif counts[last_entries[term] - base - 1] < MOST_COUNT:
                counts[last_entries[term] - base - 1] += 1
            at += 1
        starts[row + 1] = base + filled
    return filled
