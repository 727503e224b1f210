"""Finding the words of a text. Indexing, explaining and typed rules all go through `scan`."""

from functools import cache
from typing import Any, NamedTuple

import numpy as np
from numba.extending import register_jitable
from numpy.typing import NDArray

from baca_gui.kernels import kernel
from baca_gui.text.batches import Starts, joined_offsets
from baca_gui.text.characters import (
    APOSTROPHE,
    ENDING,
    INVISIBLE,
    LETTER,
    MARK,
    SIGN,
    UNSPACED,
    Codes,
    decode,
    encode,
    is_han,
    scanning_kinds,
)
from baca_gui.text.languages import PERSIAN_PREFIXES, PERSIAN_SUFFIXES, look_alikes
from baca_gui.text.segmenting import CUT, divided

Hashes = NDArray[np.uint64]
Offsets = NDArray[np.uint32]

_ONE = np.uint64(1)
_SEED = np.uint64(0x243F6A8885A308D3)
MULTIPLIER = np.uint64(0x9E3779B97F4A7C15)
_NO_HASHES = np.zeros(0, np.uint64)

_PLUS, _HASH, _DOT = b"+#."
_FLAG_LETTERS = 0x1F1E6  # A flag is two of the 26 from here on.
_HEH, _MEEM = 0x647, 0x645  # A first look for a Persian affix, which few words get past.


class Scan(NamedTuple):
    """The words of a text, in order. A spelling is known by a 64-bit hash of its characters.

    Han characters have a meaning of their own, as stems do, so a word is followed by each of its Han
    characters as a further word: a rule can then ask for the word, or for any word with that character.
    """

    codes: Codes
    starts: Offsets
    ends: Offsets
    hashes: Hashes

    def spellings(self, words: NDArray[np.int32] | None = None) -> str:
        """These words as written, or all, each followed by a line break."""
        words = np.arange(len(self.starts), dtype=np.int32) if words is None else words
        return decode(_copy_words(self.codes, self.starts, self.ends, words))

    def take(self, words: NDArray[np.integer]) -> "Scan":
        return Scan(self.codes, self.starts.take(words), self.ends.take(words), self.hashes.take(words))

    def wholes(self) -> NDArray[np.intp]:
        """For each word its own position, or for a Han character that of the word it is part of."""
        reach = np.maximum.accumulate(self.ends)
        return reach.searchsorted(reach)


def scan(text: str, language: str, version: int) -> Scan:
    kinds = scanning_kinds(language in ("zh", "ja"), version > 1)
    # In Arabic the Persian affixes are words of their own.
    affixes = (_NO_HASHES, _NO_HASHES) if language == "ar" else _persian_affixes()
    words, has_unspaced = _scan(encode(text + "\n"), kinds, *affixes)
    if not has_unspaced:
        return words
    runs = np.flatnonzero(kinds[words.codes[words.starts]] == UNSPACED)
    cuts = _dictionary_cuts(words.take(runs))
    spaced = np.insert(words.codes, cuts, 0)
    spaced.flags.writeable = False  # As from `encode`, so that the kernel is compiled only once.
    (_, starts, ends, hashes), _ = _scan(spaced, kinds, *affixes)
    shifts = np.searchsorted(cuts + np.arange(len(cuts)), starts).astype(np.uint32)
    return _with_han_characters(Scan(words.codes, starts - shifts, ends - shifts, hashes))


@kernel
def document_bounds(starts: Offsets, offsets: Starts) -> Starts:
    """How many words start before each of these offsets, at which texts were joined."""
    bounds = np.empty(len(offsets), np.int64)
    word = 0
    for document in range(len(bounds)):
        while word + 16 < len(starts) and starts[word + 16] < offsets[document]:
            word += 16
        while word < len(starts) and starts[word] < offsets[document]:
            word += 1
        bounds[document] = word
    return bounds


def scan_lines(lines: str, count: int | None = None) -> Scan:
    """Each line as one word. The last ends with a line break too. `count` spares counting them."""
    codes, count = encode(lines), lines.count("\n") if count is None else count
    starts, ends, hashes = np.empty(count, np.uint32), np.empty(count, np.uint32), np.empty(count, np.uint64)
    _find_lines(codes, starts, ends, hashes)
    return Scan(codes, starts, ends, hashes)


def _scan(codes: Codes, kinds: NDArray[np.uint8], prefixes: Hashes, suffixes: Hashes) -> tuple[Scan, bool]:
    size = len(codes)
    starts, ends, hashes = np.empty(size, np.uint32), np.empty(size, np.uint32), np.empty(size, np.uint64)
    count, has_unspaced = _find_words(codes, kinds, prefixes, suffixes, starts, ends, hashes)
    return Scan(codes, starts[:count], ends[:count], hashes[:count]), has_unspaced


def _dictionary_cuts(runs: Scan) -> NDArray[np.intp]:
    """The offsets at which a word begins within these runs of Chinese, Japanese or Thai."""
    written = runs.spellings().splitlines()
    marked = encode("\n".join(map(divided(set(written)).__getitem__, written)))
    cuts = np.flatnonzero(marked == ord(CUT))
    cuts -= np.arange(len(cuts))
    offsets = joined_offsets(written)
    run = offsets.searchsorted(cuts, "right") - 1
    return cuts - offsets[run] + runs.starts[run]


def _with_han_characters(words: Scan) -> Scan:
    places = np.flatnonzero(is_han(words.codes)).astype(np.uint32)
    owners = words.starts.searchsorted(places, "right") - 1
    parts = words.ends[owners] - words.starts[owners] > 1
    places, after = places[parts], owners[parts] + 1
    return Scan(
        words.codes,
        np.insert(words.starts, after, places),
        np.insert(words.ends, after, places + 1),
        np.insert(words.hashes, after, mixed(_SEED, words.codes[places])),
    )


@cache
def _persian_affixes() -> tuple[Hashes, Hashes]:
    def hashes(words: str) -> Hashes:
        on_any_keyboard = "".join(words.replace("ی", yeh) + " " for yeh in look_alikes("ی"))
        return np.unique(scan_lines(on_any_keyboard.replace(" ", "\n")).hashes)

    return hashes(PERSIAN_PREFIXES), hashes(PERSIAN_SUFFIXES)


@register_jitable
def mixed(digest: Any, value: Any) -> Any:
    """One step of a hash. Stored digests of ignored lines depend on it."""
    return (((digest << np.uint64(29)) | (digest >> np.uint64(35))) ^ value) * MULTIPLIER


@kernel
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


@kernel
def _find_words(
    codes: Codes,
    kinds: NDArray[np.uint8],
    prefixes: Hashes,
    suffixes: Hashes,
    starts: Offsets,
    ends: Offsets,
    hashes: Hashes,
) -> tuple[int, bool]:
    """`codes` ends with a separator. Positions are unsigned, which spares a test at each look-up."""
    count = 0
    has_unspaced = False
    at = np.uint64(0)
    size = np.uint64(len(codes))
    while at < size:
        kind = kinds[codes[at]]
        if kind < LETTER:
            at += _ONE
            continue
        has_unspaced |= kind == UNSPACED
        start = at
        digest = _SEED
        onward = at + _ONE  # The word is known to reach at least this far.
        if kind == SIGN and 0 <= codes[at] - _FLAG_LETTERS < 26 and 0 <= codes[onward] - _FLAG_LETTERS < 26:
            onward += _ONE
        while at < onward:
            while at < onward or (kind != SIGN and kinds[codes[at]] == kind):
                digest = mixed(digest, codes[at])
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
            start, at = _with_symbols(codes, kinds, start, at)
            digest = _SEED
            for place in range(start, at):
                digest = mixed(digest, codes[place])
        # A Persian affix joins the word before or after it. Block 6 is the Arabic script.
        if codes[start] >> 8 == 6 and count > 0 and codes[ends[count - 1] - 1] >> 8 == 6:
            joined = False
            if codes[start] == _HEH:
                for suffix in suffixes:
                    joined |= digest == suffix
            if codes[ends[count - 1] - 2] == _MEEM:
                for prefix in prefixes:
                    joined |= hashes[count - 1] == prefix
            if joined and kinds[codes[starts[count - 1]]] == LETTER and start - ends[count - 1] <= 2:
                for gap in range(ends[count - 1], start):
                    joined &= codes[gap] == 0x20 or codes[gap] == 0xA0 or codes[gap] == 0x200C
                if joined:
                    ends[count - 1] = at
                    hashes[count - 1] = mixed(hashes[count - 1], digest)
                    continue
        starts[count] = start
        ends[count] = at
        hashes[count] = digest
        count += 1
    return count, has_unspaced


@kernel
def _find_lines(codes: Codes, starts: Offsets, ends: Offsets, hashes: Hashes) -> None:
    at = np.uint64(0)
    for line in range(len(starts)):
        starts[line] = at
        digest = _SEED
        while at < len(codes) and codes[at] != 10:
            digest = mixed(digest, codes[at])
            at += _ONE
        ends[line] = at
        hashes[line] = digest
        at += _ONE


@kernel
def _copy_words(codes: Codes, starts: Offsets, ends: Offsets, words: NDArray[np.int32]) -> Codes:
    size = len(words)
    for word in words:
        size += np.int64(ends[word] - starts[word])
    lines, filled = np.empty(size, np.uint32), np.uint64(0)
    for word in words:
        for at in range(starts[word], ends[word]):
            lines[filled] = codes[at]
            filled += _ONE
        lines[filled] = 10
        filled += _ONE
    return lines
