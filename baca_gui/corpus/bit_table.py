"""The paper's binary table: one bit for each document and word, counted by AND and popcount.

Documents are cut into blocks of 64, and a block keeps only the words that it has, so the table grows with
the text and not with documents times words.
"""

from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
from bitarray import bitarray
from numpy.typing import NDArray

from baca_gui.corpus.examples import Examples
from baca_gui.kernels import is_set, kernel, lowest_bit, popcount
from baca_gui.progress import SILENT, Progress
from baca_gui.threads import map_threads, thread_count

BLOCK = 64
# `count_sets` spreads this many blocks at a time into full rows, which then fit the processor's cache.
SLAB = 32


def as_bits(mask: NDArray[np.bool_]) -> bitarray:
    """A set of documents, to combine with others by & and ~."""
    bits = bitarray(endian="little")
    bits.pack(mask.tobytes())
    return bits


def as_rows(documents: bitarray) -> NDArray[np.intp]:
    return np.flatnonzero(np.frombuffer(documents.unpack(), bool))


class ClassCounts(NamedTuple):
    """For each word and class that meet, the documents of the class that have the word. Grouped by class."""

    terms: NDArray[np.int32]
    labels: NDArray[np.int32]
    documents: NDArray[np.int32]


@dataclass(frozen=True, eq=False)
class BitTable:
    rows: NDArray[np.intp]
    """The document at each bit position. A class's documents lie together, so it meets few blocks."""
    block_starts: NDArray[np.int64]
    terms: NDArray[np.int32]
    bits: NDArray[np.uint64]
    document_frequency: NDArray[np.int32]
    """For each term of the index, the documents that it counts for, unlabelled ones included."""
    class_starts: NDArray[np.int64]
    class_positions: NDArray[np.int64]

    @classmethod
    def of(cls, examples: Examples, repetition: int = 1, progress: Progress = SILENT) -> "BitTable":
        """A word counts for a document if it occurs there at least `repetition` times."""
        index, size = examples.index, len(examples)
        members, labels = np.divmod(np.flatnonzero(examples.truth), max(1, len(examples.classes)))
        progress.check()
        some_label = np.zeros(size, np.min_scalar_type(len(examples.classes)))
        some_label[members] = labels + 1
        rows = np.argsort(some_label, kind="stable")
        position = np.empty(size, np.int64)
        position[rows] = np.arange(size)
        by_class = np.sort(labels * size + position[members])
        class_starts = np.searchsorted(by_class, np.arange(len(examples.classes) + 1) * size)

        block_starts = np.zeros(-(-size // BLOCK) + 1, np.int64)
        terms = np.empty(len(index.term_ids) + 1, np.int32)
        bits = np.empty(len(terms), np.uint64)
        frequency = np.zeros(len(index.terms), np.int32)
        open_bits = np.zeros(len(index.terms), np.uint64)
        documents = (index.starts, index.term_ids, index.counts)
        table = (block_starts, terms, bits)
        _fill_blocks(*documents, rows, repetition, *table, frequency, open_bits, progress.cancel_flag)
        progress.check()
        used = slice(block_starts[-1])
        return cls(
            rows, block_starts, terms[used], bits[used], frequency, class_starts, by_class % max(1, size)
        )

    def documents(self, term: int) -> bitarray:
        """Bit i says whether the word counts for document i. `np.frombuffer` reads it without a copy."""
        entries = np.flatnonzero(self.terms == term)
        blocks = np.zeros(len(self.block_starts) - 1, "<u8")
        blocks[np.searchsorted(self.block_starts, entries, "right") - 1] = self.bits[entries]
        held = np.zeros(len(self.rows), bool)
        held[self.rows] = np.unpackbits(blocks.view(np.uint8), count=len(held), bitorder="little")
        return as_bits(held)

    def positions_of(self, label: int) -> NDArray[np.int64]:
        """The bit positions of a class's documents, ascending."""
        return self.class_positions[self.class_starts[label] : self.class_starts[label + 1]]

    def columns(self, words: NDArray[np.integer], progress: Progress = SILENT) -> Any:
        """A boolean CSC array of bit positions by terms, in which only these words have entries."""
        from scipy.sparse import csc_array

        sizes = np.zeros_like(self.document_frequency)
        sizes[words] = self.document_frequency[words]
        starts = np.concatenate([[0], np.cumsum(sizes)])
        positions = np.empty(starts[-1], np.int32)
        free = np.where(sizes > 0, starts[:-1], -1)
        _list_positions(self.block_starts, self.terms, self.bits, free, positions, progress.cancel_flag)
        progress.check()
        # SciPy widens the positions to match 64-bit starts.
        starts = starts.astype(np.int32 if len(positions) < 2**31 else np.int64)
        return csc_array((np.ones(len(positions), bool), positions, starts), (len(self.rows), len(sizes)))

    def class_counts(self, least: int = 1, progress: Progress = SILENT) -> ClassCounts:
        """Each class's column ANDed with each word's; counts below `least` are left out."""
        totals = np.zeros(len(self.document_frequency), np.int32)
        terms, documents = np.empty((2, len(totals) + 1), np.int32)
        table = (self.block_starts, self.terms, self.bits)
        found = [np.empty((3, 0), np.int32)]
        for label in range(len(self.class_starts) - 1):
            positions = self.positions_of(label)
            size = _count_class(*table, positions, least, totals, terms, documents, progress.cancel_flag)
            progress.check()
            found.append(np.stack([terms[:size], np.full(size, label, np.int32), documents[:size]]))
        return ClassCounts(*np.concatenate(found, axis=1))

    def count_sets(self, word_sets: NDArray[np.int32], progress: Progress = SILENT) -> NDArray[np.int32]:
        """How many documents have all the words of each set. A set is a row of term ids, padded with -1."""
        documents = self.document_frequency[word_sets[:, 0]]
        longer = np.flatnonzero((word_sets[:, 1:] >= 0).any(axis=1))
        word_sets = word_sets[longer]
        used = np.zeros(len(self.document_frequency) + 1, bool)
        used[word_sets] = True
        used[-1] = False
        # Row 0 of a slab takes the words that no set has.
        slots = np.where(used, np.cumsum(used), 0).astype(np.int32)
        slot_sets = np.ascontiguousarray(slots[word_sets])
        table = (self.block_starts, self.terms, self.bits)

        def count(part: NDArray[np.int32]) -> NDArray[np.int32]:
            totals = np.zeros(len(part), np.int32)
            slab = np.zeros((slots.max() + 1, SLAB), np.uint64)
            _count_sets(*table, slots, part, slab, np.empty(SLAB, np.uint64), totals, progress.cancel_flag)
            progress.check()
            return totals

        documents[longer] = np.concatenate(map_threads(count, np.array_split(slot_sets, thread_count())))
        return documents


@kernel
def _fill_blocks(
    starts: NDArray[np.int64],
    term_ids: NDArray[np.int32],
    counts: NDArray[np.uint16],
    rows: NDArray[np.intp],
    repetition: int,
    block_starts: NDArray[np.int64],
    terms: NDArray[np.int32],
    bits: NDArray[np.uint64],
    frequency: NDArray[np.int32],
    open_bits: NDArray[np.uint64],
    cancel: bytearray,
) -> None:
    size = 0
    for block in range(len(block_starts) - 1):
        if is_set(cancel):
            return
        for position in range(block * BLOCK, min(len(rows), (block + 1) * BLOCK)):
            row = rows[position]
            for entry in range(starts[row], starts[row + 1]):
                # Always write, and advance only for a new word: a branch here would be unpredictable.
                term = np.uint32(term_ids[entry])
                bit = np.uint64(counts[entry] >= repetition) << np.uint64(position % BLOCK)
                terms[size] = term
                size += (open_bits[term] == 0) & (bit != 0)
                open_bits[term] |= bit
        for entry in range(block_starts[block], size):
            term = np.uint32(terms[entry])
            bits[entry] = open_bits[term]
            frequency[term] += popcount(open_bits[term])
            open_bits[term] = 0
        block_starts[block + 1] = size


@kernel
def _list_positions(
    block_starts: NDArray[np.int64],
    terms: NDArray[np.int32],
    bits: NDArray[np.uint64],
    free: NDArray[np.int64],
    positions: NDArray[np.int32],
    cancel: bytearray,
) -> None:
    for block in range(len(block_starts) - 1):
        if is_set(cancel):
            return
        for entry in range(block_starts[block], block_starts[block + 1]):
            term, left = terms[entry], bits[entry]
            while left and free[term] >= 0:
                positions[free[term]] = block * BLOCK + lowest_bit(left)
                free[term] += 1
                left &= left - np.uint64(1)


@kernel
def _count_class(
    block_starts: NDArray[np.int64],
    terms: NDArray[np.int32],
    bits: NDArray[np.uint64],
    positions: NDArray[np.int64],
    least: int,
    totals: NDArray[np.int32],
    found_terms: NDArray[np.int32],
    found_documents: NDArray[np.int32],
    cancel: bytearray,
) -> int:
    """Leaves `totals` at zero for the next class."""
    met = 0
    column = np.uint64(0)
    for member in range(len(positions)):
        block = positions[member] // BLOCK
        column |= np.uint64(1) << np.uint64(positions[member] % BLOCK)
        if member + 1 < len(positions) and positions[member + 1] // BLOCK == block:
            continue
        if is_set(cancel):
            return 0
        for entry in range(block_starts[block], block_starts[block + 1]):
            term = np.uint32(terms[entry])
            shared = popcount(bits[entry] & column)
            found_terms[met] = term
            met += (totals[term] == 0) & (shared != 0)
            totals[term] += shared
        column = np.uint64(0)
    size = 0
    for entry in range(met):
        term = np.uint32(found_terms[entry])
        found_terms[size] = term
        found_documents[size] = totals[term]
        size += totals[term] >= least
        totals[term] = 0
    return size


@kernel
def _count_sets(
    block_starts: NDArray[np.int64],
    terms: NDArray[np.int32],
    bits: NDArray[np.uint64],
    slots: NDArray[np.int32],
    slot_sets: NDArray[np.int32],
    slab: NDArray[np.uint64],
    shared: NDArray[np.uint64],
    totals: NDArray[np.int32],
    cancel: bytearray,
) -> None:
    blocks = len(block_starts) - 1
    for first in range(0, blocks, SLAB):
        for slot in range(len(slab)):
            for column in range(SLAB):
                slab[slot, column] = 0
        for block in range(first, min(blocks, first + SLAB)):
            for entry in range(block_starts[block], block_starts[block + 1]):
                slab[slots[terms[entry]], block - first] = bits[entry]
        for row in range(len(slot_sets)):
            if is_set(cancel):
                return
            for column in range(SLAB):
                shared[column] = ~np.uint64(0)
            for place in range(slot_sets.shape[1]):
                slot = slot_sets[row, place]
                if slot:
                    for column in range(SLAB):
                        shared[column] &= slab[slot, column]
            total = 0
            for column in range(SLAB):
                total += popcount(shared[column])
            totals[row] += total
