"""Matching thousands of patterns with * and ? against a whole vocabulary, in one pass."""

import re
from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from baca_gui.kernels import kernel, unsigned
from baca_gui.text.numbering import Ids
from baca_gui.text.scanner import Scan, mixed, scan_lines

_signed: Any = np.int64
_ANY, _ONE = ord("*"), ord("?")
_SIGNS = re.compile(r"[*?]+")
# A pattern is tried only on the words that hold its anchor: the letters that it starts with, or if it
# starts with a sign, this many letters from inside it.
_INNER_ANCHOR = 4


class Patterns:
    def __init__(self, patterns: Sequence[str]) -> None:
        runs = list(map(_SIGNS.split, patterns))
        anchors = _lines([each[0] or max(each, key=len)[:_INNER_ANCHOR] for each in runs])
        self._patterns = _lines(patterns)
        self._inner = np.array([not each[0] for each in runs], bool)
        slots = 16 << len(patterns).bit_length()
        self._table = np.full(slots, -1, np.int32), np.empty(len(patterns), np.int32)
        self._seed = scan_lines("\n").hashes[0]
        _chain(anchors.hashes, *self._table)
        self._anchors = anchors.hashes

    def find(self, words: Scan) -> tuple[Ids, Ids]:
        """Pairs of a word and a pattern that it matches, in the order of the words."""
        room = len(words.starts) + 1024
        while True:
            out = np.empty((2, room), np.int32)
            found = _find(words, self._patterns, self._anchors, self._inner, *self._table, self._seed, out)
            if found <= room:
                return out[0, :found], out[1, :found]
            room = found


def _lines(texts: Sequence[str]) -> Scan:
    return scan_lines("".join(f"{text}\n" for text in texts))


@kernel
def _chain(anchors: Any, first: Ids, following: Ids) -> None:
    for pattern in range(len(anchors)):
        slot = (anchors[pattern] >> unsigned(32)) & unsigned(len(first) - 1)
        following[pattern], first[slot] = first[slot], pattern


@kernel
def _matches(word: Any, at: int, end: int, pattern: Any, step: int, stop: int) -> bool:
    """On a mismatch, only the latest * takes one more letter, so the time is at most the lengths' product."""
    star, resume = -1, 0
    while at < end:
        if step < stop and pattern[step] == _ANY:
            step += 1
            star, resume = step, at
        elif step < stop and (pattern[step] == _ONE or pattern[step] == word[at]):
            at, step = at + 1, step + 1
        elif star >= 0:
            resume += 1
            at, step = resume, star
        else:
            return False
    while step < stop and pattern[step] == _ANY:
        step += 1
    return step == stop


@kernel
def _find(
    words: Any,
    patterns: Any,
    anchors: Any,
    inner: Any,
    first: Ids,
    following: Ids,
    seed: Any,
    out: NDArray[Any],
) -> int:
    """Gives the number of pairs, even where `out` has no room for them all."""
    mask, any_inner = unsigned(len(first) - 1), inner.any()
    tried_on = np.full(len(anchors), -1, np.int32)
    codes, found = words.codes, 0
    for word in range(len(words.starts)):
        start, end = _signed(words.starts[word]), _signed(words.ends[word])
        for opening in range(start, end if any_inner else start + 1):
            digest = seed
            for at in range(opening, end if opening == start else min(end, opening + _INNER_ANCHOR)):
                digest = mixed(digest, codes[unsigned(at)])
                pattern = first[(digest >> unsigned(32)) & mask]
                while pattern >= 0:
                    if anchors[pattern] == digest and tried_on[pattern] != word:
                        tried_on[pattern] = word
                        step, stop = _signed(patterns.starts[pattern]), _signed(patterns.ends[pattern])
                        if _matches(codes, start, end, patterns.codes, step, stop):
                            if found < out.shape[1]:
                                out[0, found], out[1, found] = word, pattern
                            found += 1
                    pattern = following[pattern]
    return found
