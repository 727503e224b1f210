"""The kernels of `scan`: where each word starts and ends. Positions are unsigned, which spares a test."""

from collections.abc import Iterable
from hashlib import shake_128
from typing import Any

import numpy as np
from numba.extending import register_jitable
from numpy.typing import NDArray

from baca_gui.kernels import kernel, unsigned
from baca_gui.text.characters import (
    APOSTROPHE,
    ENDING,
    INVISIBLE,
    LETTER,
    MARK,
    SIGN,
    UNSPACED,
    Codes,
    encode,
    in_han_blocks,
)
from baca_gui.text.segmenting import CUT

_ONE = np.uint64(1)
_PLUS, _HASH, _DOT = b"+#."
_FLAG_LETTERS = 0x1F1E6  # A flag is two of the 26 from here on.
_HEH, _MEEM = 0x647, 0x645  # A first look for a Persian affix, which few words get past.
_CUT = ord(CUT)

# A spelling's hash is the sum of its characters, each times the key of its place. Unlike a chain of mixing
# steps, a sum can be run over a whole text without a branch, and the processor need not wait for it.
_PLACES = 64
_KEYS = np.frombuffer(shake_128(b"spellings").digest(8 * (_PLACES + 1)), "<u8") | _ONE
# By kind of character: a mask for its place if it may be part of a word; and its step in `edges`.
_INSIDE = np.array([(_PLACES - 1) * (kind >= APOSTROPHE) for kind in range(SIGN + 1)], np.uint64)
_STEPS = np.array([1 + ((kind != LETTER) << 32) for kind in range(SIGN + 1)], np.uint64)
_BLOCK = 1024  # Characters.
# Called for many words, and counting references to their arrays would take longer than their work.
_inner = register_jitable(_nrt=False, forceinline=True, error_model="numpy")


@_inner
def _spelling_hash(codes: Codes, start: Any, end: Any) -> Any:
    digest = np.uint64(0)
    for place in range(np.int64(end) - np.int64(start)):
        if place and not place % _PLACES:
            digest = _stirred(digest)
        digest += _KEYS[unsigned(place % _PLACES)] * codes[unsigned(np.int64(start) + place)]
    return digest


def short_hashes(words: Iterable[str]) -> NDArray[np.uint64]:
    """`_spelling_hash` of words that have no more characters than there are keys."""
    return np.array([_KEYS[: len(word)] @ encode(word) for word in words], np.uint64)


@_inner
def _stirred(digest: Any) -> Any:
    return (digest ^ (digest >> np.uint64(29))) * _KEYS[_PLACES]


@_inner
def _with_symbols(codes: Codes, kinds: NDArray[np.uint8], start: Any, end: Any) -> tuple[Any, Any]:
    """The span of a word, widened to take in the signs of C++, C# or .NET."""
    at, last = np.int64(start), np.int64(end) - 1
    if kinds[_PLUS] != ENDING or not 97 <= codes[last] | 32 <= 122:
        return start, end
    if codes[last + 1] == _PLUS and codes[last + 2] == _PLUS:
        # Not "a++b" or "wow+++", but "C++17".
        if codes[last + 3] != _PLUS and not 97 <= codes[last + 3] | 32 <= 122:
            return start, end + np.uint64(2)
    elif codes[last + 1] == _HASH and at == last:
        if kinds[codes[last + 2]] not in (LETTER, ENDING):
            return start, end + _ONE
    elif last - at == 2 and at and codes[at - 1] == _DOT:
        is_net = codes[at] | 32 == 110 and codes[at + 1] | 32 == 101 and codes[last] | 32 == 116
        # Not "example.net" or "well...net".
        if is_net and (at < 2 or not (MARK <= kinds[codes[at - 2]] <= LETTER or codes[at - 2] == _DOT)):
            return start - _ONE, end
    return start, end


@_inner
def _word_at(codes: Codes, kinds: NDArray[np.uint8], start: Any) -> tuple[Any, Any]:
    """The span of the word whose first letter or sign stands here."""
    kind, at = kinds[codes[start]], start
    onward = at + _ONE  # The word is known to reach at least this far.
    if kind == SIGN and 0 <= codes[at] - _FLAG_LETTERS < 26 and 0 <= codes[onward] - _FLAG_LETTERS < 26:
        onward += _ONE
    while at < onward:
        at = onward
        while kind != SIGN and kinds[codes[at]] == kind:
            at += _ONE
        after = kinds[codes[at]]
        if after == MARK:
            onward = at + _ONE
        elif after == APOSTROPHE:
            if kind == LETTER and kinds[codes[at + _ONE]] == LETTER:
                onward = at + _ONE
        elif after == INVISIBLE:
            beyond = at
            while kinds[codes[beyond]] == INVISIBLE:
                beyond += _ONE
            if kind == LETTER and kinds[codes[beyond]] == LETTER:
                onward = beyond
    if after == ENDING or (at - start == 3 and codes[start - _ONE if start else at] == _DOT):
        return _with_symbols(codes, kinds, start, at)
    return start, at


@kernel
def find_words(
    codes: Codes, kinds: NDArray[np.uint8], prefixes: Any, suffixes: Any, starts: Any, ends: Any, hashes: Any
) -> tuple[int, bool]:
    """`codes` ends with a separator. Gives the number of words, and whether any is an unspaced run.

    A first pass, with no branch, finds the stretches between separators. One of only letters is a word.
    """
    # For each start and end of a stretch: the sum of the hashes before it, and in `edges` its offset, with
    # in the upper half the number of characters before it that are no letters.
    edges, sums = np.empty(_BLOCK + 2, np.uint64), np.empty(_BLOCK + 2, np.uint64)
    count = found = total = edge = place = inside = np.uint64(0)
    has_unspaced = False
    for block in range(0, len(codes), _BLOCK):
        for at in range(unsigned(block), unsigned(min(block + _BLOCK, len(codes)))):
            code = codes[at]
            kind = kinds[code]
            edges[found], sums[found] = edge, total
            was_inside, inside = inside, _INSIDE[kind]
            found += (inside ^ was_inside) & _ONE
            edge += _STEPS[kind]
            total += _KEYS[place] * code
            place = (place + _ONE) & inside

        for stretch in range(found >> _ONE):
            opening, closing = stretch + stretch, stretch + stretch + _ONE
            at, stop = unsigned(np.uint32(edges[opening])), unsigned(np.uint32(edges[closing]))
            first, plain = at, edges[closing] - edges[opening] <= _PLACES
            plain &= (stop - at != 3) | (codes[at - unsigned(at > 0)] != _DOT)
            while at < stop:
                start, end, digest = at, stop, sums[closing] - sums[opening]
                if not plain:
                    if kinds[codes[at]] < LETTER:
                        at += _ONE
                        continue
                    has_unspaced |= kinds[codes[at]] == UNSPACED
                    start, end = _word_at(codes, kinds, at)
                    if start != first or end != stop or end - start > _PLACES:
                        digest = _spelling_hash(codes, start, end)
                at, last = end, count - _ONE
                # A Persian affix joins the word before or after it. Block 6 is the Arabic script.
                if codes[start] >> 8 == 6 and count and codes[ends[last] - _ONE] >> 8 == 6:
                    joined = False
                    if codes[start] == _HEH:
                        for suffix in range(len(suffixes)):
                            joined |= digest == suffixes[suffix]
                    if codes[ends[last] - 2] == _MEEM:
                        for prefix in range(len(prefixes)):
                            joined |= hashes[last] == prefixes[prefix]
                    if joined and kinds[codes[starts[last]]] == LETTER and start - ends[last] <= 2:
                        for gap in range(unsigned(ends[last]), start):
                            joined &= codes[gap] == 0x20 or codes[gap] == 0xA0 or codes[gap] == 0x200C
                        if joined:
                            ends[last], hashes[last] = end, _stirred(hashes[last]) + digest
                            continue
                starts[count], ends[count], hashes[count] = start, end, digest
                count += _ONE
        # A stretch may go on in the next block.
        if inside:
            last = found - _ONE
            edges[0], sums[0] = edges[last], sums[last]
        found = inside & _ONE
    return int(count), has_unspaced


@kernel
def divide_runs(codes: Codes, kinds: Any, starts: Any, ends: Any, hashes: Any, marked: Codes) -> Any:
    """The starts, ends and hashes again, with each unspaced run cut as its line in `marked` is, and each
    word of several characters followed by its Han characters."""
    room = len(starts) + 2 * len(marked)
    new_starts, new_ends, new_hashes = (
        np.empty(room, np.uint32),
        np.empty(room, np.uint32),
        np.empty(room, np.uint64),
    )
    count = read = 0
    for word in range(len(starts)):
        at, stop = unsigned(starts[word]), unsigned(ends[word])
        if kinds[codes[at]] != UNSPACED:
            new_starts[count], new_ends[count], new_hashes[count] = at, stop, hashes[word]
            count += 1
            continue
        while at < stop and read < len(marked):
            while marked[read] == _CUT or (marked[read] == 10 and read + 1 < len(marked)):
                read += 1
            start, at, read = at, at + _ONE, read + 1
            while at < stop and read < len(marked) and marked[read] != _CUT:
                at, read = at + _ONE, read + 1
            while start < at and kinds[codes[start]] < LETTER:  # No word starts with a mark.
                start += _ONE
            if start == at:
                continue
            new_starts[count], new_ends[count], new_hashes[count] = (
                start,
                at,
                _spelling_hash(codes, start, at),
            )
            count += 1
            for place in range(start, at if at - start > 1 else start):
                if in_han_blocks(codes[place]) and kinds[codes[place]] == UNSPACED:
                    new_starts[count], new_ends[count] = place, place + _ONE
                    new_hashes[count] = _KEYS[0] * codes[place]
                    count += 1
    return new_starts[:count], new_ends[:count], new_hashes[:count]
