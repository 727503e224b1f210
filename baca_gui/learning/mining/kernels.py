"""The depth-first search for frequent word sets, by AND and popcount.

Words are ranked, commonest first. Each word in turn is the root of the sets in which it is the rarest.
Only the root's documents get a bit, so bit columns stay short however large the corpus is.

The stack has one level for each length. A level holds sibling sets, which differ in their last word, and a
set grows by ANDing its bits with those of the siblings before it. Bits lie block by block (block `b` of
sibling `s` is at `b * siblings + s`), so that the processor handles many siblings in one instruction.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from baca_gui.kernels import is_set, kernel, popcount, unsigned

Ints = NDArray[np.int32]
NEXT_ROOT, LEVEL, BLOCKS = range(3)


class Occurrences(NamedTuple):
    """Which documents have which words, both ways round. A document's words are in order of rank."""

    word_starts: NDArray[np.int64]
    documents: Ints
    document_starts: NDArray[np.int64]
    words: Ints
    inside: NDArray[np.bool_]
    """Marks the documents of which a set must match at least one. Empty if there is no such demand."""


class Stack(NamedTuple):
    """A search's whole state, so that it can stop when its output is full and go on later."""

    place: NDArray[np.int64]
    siblings: NDArray[np.int64]
    visited: NDArray[np.int64]
    words: Ints
    supports: Ints
    insides: Ints
    bits: NDArray[np.uint64]
    inside_bits: NDArray[np.uint64]
    tally: Ints
    picked: Ints
    shared: NDArray[np.int64]

    @classmethod
    def for_search(cls, occurrences: Occurrences, levels: int) -> "Stack":
        words = len(occurrences.word_starts) - 1
        documents = int(occurrences.word_starts[1])
        # A root's partners are at least as common as it is, so they have no more bits than occurrences.
        blocks = len(occurrences.words) // 64 + words
        return cls(
            np.array([0, -1, 0], np.int64),
            np.zeros(levels, np.int64),
            np.zeros(levels, np.int64),
            np.empty((levels, words), np.int32),
            np.empty((levels, words), np.int32),
            np.empty((levels, words), np.int32),
            np.empty((levels, blocks), np.uint64),
            np.empty(documents // 64 + 1, np.uint64),
            np.zeros(words, np.int32),
            np.empty(words, np.int32),
            np.empty(max(words, documents + 1), np.int64),
        )


class Found(NamedTuple):
    """Word sets in depth-first order: each is the latest set that is one shorter, plus its last word."""

    lengths: NDArray[np.uint8]
    last_words: Ints
    supports: Ints
    insides: Ints


@kernel
def _project(
    occurrences: Occurrences,
    root: int,
    min_support: int,
    alone: bool,
    stack: Stack,
    cancel: bytearray,
) -> None:
    """Fill level 0 with the root's frequent partners and, last and alone to be visited, the root."""
    word_starts, documents, document_starts, words, inside = occurrences
    tally, picked, bucket, bits = stack.tally, stack.picked, stack.shared, stack.bits
    first = word_starts[root]
    support = word_starts[root + 1] - first
    met = 0
    for position in range(0 if alone else support):
        if is_set(cancel):
            break
        entry = unsigned(document_starts[documents[first + position]])
        while words[entry] != root:
            word = unsigned(words[entry])
            picked[unsigned(met)] = word
            met += 1 if tally[word] == 0 else 0
            tally[word] += 1
            entry += unsigned(1)

    # A counting sort, commonest partner first: rare sets then meet many siblings, and common sets few.
    for count in range(support + 1):
        bucket[count] = 0
    for each in range(met):
        bucket[tally[picked[each]]] += 1
    partners = 0
    for count in range(support, min_support - 1, -1):
        partners, bucket[count] = partners + bucket[count], partners
    for each in range(met):
        partner = picked[each]
        count = tally[partner]
        # From here `tally` holds each word's column. The root's own takes the bits of infrequent words.
        tally[partner] = partners
        if count >= min_support:
            tally[partner] = bucket[count]
            stack.words[0, bucket[count]] = partner
            bucket[count] += 1

    blocks = (support + 63) // 64
    for cell in range(blocks * (partners + 1)):
        bits[0, cell] = 0
    for block in range(blocks):
        stack.inside_bits[block] = 0
    inside_support = 0
    for position in range(support):
        if is_set(cancel):
            break
        document = documents[first + position]
        bit = unsigned(1) << unsigned(position & 63)
        row = unsigned((position >> 6) * (partners + 1))
        bits[0, row + unsigned(partners)] |= bit
        if len(inside) and inside[document]:
            stack.inside_bits[position >> 6] |= bit
            inside_support += 1
        entry = unsigned(document_starts[document])
        while partners and words[entry] != root:
            bits[0, row + unsigned(tally[unsigned(words[entry])])] |= bit
            entry += unsigned(1)
    for each in range(met):
        tally[picked[each]] = 0

    stack.words[0, partners] = root
    stack.supports[0, partners] = support
    stack.insides[0, partners] = inside_support
    stack.visited[0] = partners
    stack.siblings[0] = partners + 1 if inside_support or not len(inside) else 0
    stack.place[BLOCKS] = blocks


@kernel
def search(
    occurrences: Occurrences,
    roots: Ints,
    min_support: int,
    longest: int,
    stack: Stack,
    found: Found,
    cancel: bytearray,
) -> int:
    """Write the next sets to `found` and return how many: none when the search has ended."""
    place, siblings, visited, words, supports, insides, bits, inside_bits, _, picked, shared = stack
    found_lengths, found_words, found_supports, found_insides = found
    count_inside = len(occurrences.inside) > 0
    level = place[LEVEL]
    size = 0
    while size + len(picked) < len(found_lengths) and not is_set(cancel):
        if level < 0:
            if place[NEXT_ROOT] == len(roots):
                break
            _project(occurrences, roots[place[NEXT_ROOT]], min_support, longest == 1, stack, cancel)
            place[NEXT_ROOT] += 1
            level = 0
        own, stride, blocks = visited[level], siblings[level], place[BLOCKS]
        if own >= stride:
            level -= 1
            continue
        visited[level] += 1
        found_lengths[size] = level + 1
        found_words[size] = words[level, own]
        found_supports[size] = supports[level, own]
        if count_inside:
            found_insides[size] = insides[level, own]
        size += 1
        if level + 1 == longest or own == 0:
            continue

        here, below, earlier = unsigned(level), unsigned(level + 1), unsigned(own)
        for other in range(earlier):
            shared[other] = 0
        for block in range(blocks):
            row = unsigned(block * stride)
            mask = bits[here, row + earlier]
            if mask:
                for other in range(earlier):
                    shared[other] += popcount(mask & bits[here, row + other])
        kept = unsigned(0)
        for other in range(earlier):
            picked[kept] = other
            kept += unsigned(1 if shared[other] >= min_support else 0)
        if count_inside:
            frequent, kept = kept, unsigned(0)
            for each in range(frequent):
                other = unsigned(picked[each])
                total = 0
                for block in range(blocks):
                    row = unsigned(block * stride)
                    total += popcount(
                        inside_bits[block] & bits[here, row + earlier] & bits[here, row + other]
                    )
                picked[kept] = other
                insides[below, kept] = total
                kept += unsigned(1 if total > 0 else 0)

        if level + 2 == longest:
            # Most sets are of the greatest length. They grow no further, so they need no bits.
            for each in range(kept):
                other, entry = unsigned(picked[each]), unsigned(size) + each
                found_lengths[entry] = longest
                found_words[entry] = words[here, other]
                found_supports[entry] = shared[other]
                if count_inside:
                    found_insides[entry] = insides[below, each]
            size += np.int64(kept)  # type: ignore[assignment]
        elif kept:
            for each in range(kept):
                other = unsigned(picked[each])
                words[below, each] = words[here, other]
                supports[below, each] = shared[other]
            for block in range(blocks):
                row, new_row = unsigned(block * stride), unsigned(block) * kept
                mask = bits[here, row + earlier]
                for each in range(kept):
                    bits[below, new_row + each] = mask & bits[here, row + unsigned(picked[each])]
            level += 1
            siblings[level] = kept
            visited[level] = 0
    place[LEVEL] = level
    return size


@kernel
def spell_out(lengths: NDArray[np.uint8], last_words: Ints, word_sets: Ints) -> None:
    """Turn depth-first order into one row of words for each set; `word_sets` arrives filled with -1."""
    for row in range(len(lengths)):
        last = lengths[row] - 1
        for place in range(last):
            word_sets[row, place] = word_sets[row - 1, place]
        word_sets[row, last] = last_words[row]
