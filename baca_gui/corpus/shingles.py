"""The kernels that find near-duplicates.

`words` is (tokens, token starts, each form's hash, whether each form is skipped). `rows` has the document
that stands for each different text. `counts` is a hashed table of how often each shingle occurs, and
`common` has a bit for each of its slots: whether that is so often as to be boilerplate.
"""

from typing import Any

import numpy as np

from baca_gui.kernels import kernel, unsigned

# Set by judgement. docs/development/benchmarks.md has their effect on real corpora.
WIDTH = 4  # Words in a shingle.
ANCHORS = 6  # Shingles by which a text is looked up.
# Matched words, less twice the unmatched: a short text must match whole, and a long one by two thirds.
MIN_LEAD = 5
MAX_CANDIDATES = 16
MIN_WORDS_BESIDE_NUMBERS = 3
_MIX = np.uint64(0x9E3779B97F4A7C15)


@kernel
def _word_hashes(words: Any, row: int) -> Any:
    """Numbers are skipped, unless they are most of what the document says."""
    tokens, starts, hashes, skipped = words
    start, length = unsigned(starts[row]), starts[row + 1] - starts[row]
    found, size = np.empty(length, np.uint64), 0
    for place in range(unsigned(length)):
        form = np.uint32(tokens[start + place])
        found[unsigned(size)] = hashes[form]
        size += 0 if skipped[form] else 1
    if size < MIN_WORDS_BESIDE_NUMBERS or 3 * size < length:
        size = length
        for place in range(unsigned(length)):
            found[place] = hashes[tokens[start + place]]
    return found[:size]


@kernel
def _shingles(words: Any, row: int) -> Any:
    """No hash is 0, since that marks an empty slot."""
    found = _word_hashes(words, row)
    size = max(0, len(found) - WIDTH + 1)
    for place in range(unsigned(size)):
        mixed = found[place]
        for step in range(1, WIDTH):
            mixed = mixed * _MIX + found[place + unsigned(step)]
        found[place] = mixed | np.uint64(1)
    return found[:size]


@kernel
def _home(shingle: Any, table: Any) -> Any:
    return (shingle >> np.uint64(24)) & np.uint64(len(table) - 1)


@kernel
def _is_common(shingle: Any, common: Any) -> Any:
    slot = (shingle >> np.uint64(24)) & np.uint64(8 * len(common) - 1)
    return (common[slot >> np.uint64(3)] >> (slot & np.uint64(7))) & np.uint64(1)


@kernel
def _slot(shingle: Any, table: Any) -> Any:
    """Where the shingle is, or where it would go."""
    slot = _home(shingle, table)
    while table[slot] != 0 and table[slot] != shingle:
        slot = (slot + np.uint64(1)) & np.uint64(len(table) - 1)
    return slot


@kernel
def _bit(shingle: Any) -> Any:
    return np.uint16(1 << ((shingle >> np.uint64(20)) & np.uint64(15)))


@kernel
def sieve_of(anchors: Any) -> Any:
    """A bit for each anchor at its home. Few shingles are anchors, and this turns the rest away quickly."""
    sieve = np.zeros(len(anchors), np.uint16)
    for shingle in anchors:
        if shingle:
            sieve[_home(shingle, sieve)] |= _bit(shingle)
    return sieve


@kernel
def text_keys(words: Any) -> Any:
    """For each document: a hash of its words in any order, one of their order, and their number."""
    size = len(words[1]) - 1
    keys, orders, lengths = np.zeros(size, np.uint64), np.zeros(size, np.uint64), np.zeros(size, np.int64)
    for row in range(size):
        found = _word_hashes(words, row)
        for word in found:
            keys[row] += word
            orders[row] += keys[row]
        lengths[row] = len(found)
    return keys, orders, lengths


@kernel
def count(words: Any, rows: Any, highest: int, counts: Any) -> None:
    for row in rows:
        for shingle in _shingles(words, row):
            slot = _home(shingle, counts)
            counts[slot] = min(counts[slot] + 1, highest)


@kernel
def file_anchors(words: Any, rows: Any, common: Any, anchors: Any, holders: Any) -> Any:
    """Anchors are a text's lowest shingles outside boilerplate. Gives each text's number of such shingles.

    Of the texts that file one anchor, the shortest holds it: the others are likeliest to contain that one.
    """
    own, lowest = np.zeros(len(rows), np.int64), np.empty(ANCHORS, np.uint64)
    for text in range(len(rows)):
        for shingle in _shingles(words, rows[text]):
            if _is_common(shingle, common):
                continue
            place = min(own[text], ANCHORS)
            own[text] += 1
            while place > 0 and lowest[place - 1] > shingle:
                if place < ANCHORS:
                    lowest[place] = lowest[place - 1]
                place -= 1
            if place < ANCHORS:
                lowest[place] = shingle
        for shingle in lowest[: min(own[text], ANCHORS)]:
            slot = _slot(shingle, anchors)
            if anchors[slot] == 0 or own[text] < own[holders[slot]]:
                anchors[slot], holders[slot] = shingle, text
    return own


@kernel
def _matched(inner: Any, outer: Any, common: Any) -> int:
    """The number of words in the `inner` shingles that the `outer` table has, or 0 if that is too few."""
    matched = unmatched = matched_until = common_until = 0
    for place in range(len(inner) + WIDTH - 1):
        if place < len(inner):
            if _is_common(inner[place], common):
                common_until = place + WIDTH
            elif outer[_slot(inner[place], outer)] != 0:
                matched_until = place + WIDTH
        if place < common_until:
            continue
        if place < matched_until:
            matched += 1
        else:
            unmatched += 1
            if len(inner) + WIDTH - 1 - 3 * unmatched < MIN_LEAD:
                return 0
    return matched if matched - 2 * unmatched >= MIN_LEAD else 0


@kernel
def links(words: Any, rows: Any, common: Any, filed: Any, own: Any, start: int, stop: int) -> Any:
    """Rows of (text, a text that mostly stands in it, matched words), for the texts from start to stop."""
    anchors, holders, sieve = filed
    found, size = np.empty(((stop - start) * MAX_CANDIDATES, 3), np.int64), 0
    candidates = np.empty(MAX_CANDIDATES, np.int64)
    for text in range(start, stop):
        shingles, number = _shingles(words, rows[text]), 0
        for shingle in shingles:
            if not sieve[_home(shingle, sieve)] & _bit(shingle):
                continue
            slot = _slot(shingle, anchors)
            if anchors[slot] == 0 or number == MAX_CANDIDATES:
                continue
            other = holders[slot]
            new = other != text and own[other] <= 2 * own[text] + 2 * WIDTH
            for earlier in candidates[:number]:
                new &= earlier != other
            if new:
                candidates[number] = other
                number += 1
        if not number:
            continue
        room = 16
        while room < 4 * len(shingles):
            room *= 2
        table = np.zeros(room, np.uint64)
        for shingle in shingles:
            table[_slot(shingle, table)] = shingle
        for other in candidates[:number]:
            matched = _matched(_shingles(words, rows[other]), table, common)
            if matched:
                found[size, 0], found[size, 1], found[size, 2] = text, other, matched
                size += 1
    return found[:size].copy()
