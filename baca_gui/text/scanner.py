"""Finding the words of a text. Indexing, explaining and typed rules all go through `scan`."""

from functools import cache
from typing import Any, NamedTuple

import numpy as np
from numba.extending import register_jitable
from numpy.typing import NDArray

from baca_gui.kernels import kernel
from baca_gui.text.batches import Starts
from baca_gui.text.characters import UNSPACED, Codes, decode, encode, scanning_kinds
from baca_gui.text.languages import PERSIAN_PREFIXES, PERSIAN_SUFFIXES, look_alikes
from baca_gui.text.segmenting import divided
from baca_gui.text.word_spans import divide_runs, find_words, short_hashes

Hashes = NDArray[np.uint64]
Offsets = NDArray[np.uint32]

_ONE = np.uint64(1)
_SEED = np.uint64(0x243F6A8885A308D3)
MULTIPLIER = np.uint64(0x9E3779B97F4A7C15)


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
    kinds, prefixes, suffixes = _tables(language, version)
    codes = encode(text + "\n")
    size = len(codes)
    starts, ends, hashes = np.empty(size, np.uint32), np.empty(size, np.uint32), np.empty(size, np.uint64)
    count, has_unspaced = find_words(codes, kinds, prefixes, suffixes, starts, ends, hashes)
    words = Scan(codes, starts[:count], ends[:count], hashes[:count])
    if not has_unspaced:
        return words
    runs = (kinds.take(codes.take(words.starts)) == UNSPACED).nonzero()[0].astype(np.int32)
    marked = encode(divided(words.spellings(runs)[:-1]) + "\n")
    return Scan(codes, *divide_runs(codes, kinds, words.starts, words.ends, words.hashes, marked))


@cache
def _tables(language: str, version: int) -> tuple[NDArray[np.uint8], Hashes, Hashes]:
    """The kinds of characters, and the hashes of the Persian prefixes and suffixes."""

    def hashes(words: str) -> Hashes:
        on_any_keyboard = {word for yeh in look_alikes("ی") for word in words.replace("ی", yeh).split()}
        # In Arabic they are words of their own.
        return short_hashes(() if language == "ar" else on_any_keyboard)

    return (
        scanning_kinds(language in ("zh", "ja"), version > 1),
        hashes(PERSIAN_PREFIXES),
        hashes(PERSIAN_SUFFIXES),
    )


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
    """Each line as one word. The last ends with a line break too. `count` spares counting them.

    These hashes are those of forms and terms, and differ from the ones that `scan` gives to spellings."""
    codes, count = encode(lines), lines.count("\n") if count is None else count
    starts, ends, hashes = np.empty(count, np.uint32), np.empty(count, np.uint32), np.empty(count, np.uint64)
    _find_lines(codes, starts, ends, hashes)
    return Scan(codes, starts, ends, hashes)


@register_jitable
def mixed(digest: Any, value: Any) -> Any:
    """One step of a hash. Stored digests of ignored lines depend on it."""
    return (((digest << np.uint64(29)) | (digest >> np.uint64(35))) ^ value) * MULTIPLIER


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
    size = np.int64(len(words))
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
