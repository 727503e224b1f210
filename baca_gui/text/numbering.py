"""Giving numbers to hashes and to strings, without a Python object for each."""

from collections.abc import Sequence
from copy import copy
from functools import cached_property
from typing import Any

import numpy as np
from numba.extending import register_jitable
from numpy.typing import NDArray

from baca_gui.kernels import kernel, unsigned
from baca_gui.text.scanner import Hashes, Scan, scan_lines

Ids = NDArray[np.int32]

_BLOCK = 128
# Looking one string up by its hash takes as long as putting this many in a dict, which is then quicker.
_STRINGS_A_LOOK_UP = 30
_MAX_ANSWERS = 12  # A preview asks about the words and the phrases of several models.


class Numbering:
    """Gives hashes the numbers 0, 1, 2... in the order in which they are first seen."""

    def __init__(self) -> None:
        self.size = 0
        self._hashes = np.empty(0, np.uint64)
        self._slots = np.empty(0, np.int32)

    def add(self, hashes: Hashes) -> tuple[Ids, Ids]:
        """The number of each hash, and where in `hashes` each new one first stands."""
        most = self.size + len(hashes)
        if most >= len(self._hashes):
            known = self._hashes[: self.size]
            self._slots = np.zeros(2 << (3 * most // 4).bit_length(), np.int32)
            self._hashes = np.empty(len(self._slots) * 2 // 3 + 1, np.uint64)
            self.size = 0
            self._insert(known)
        return self._insert(hashes)

    def find(self, hashes: Hashes) -> NDArray[np.intp]:
        """The number of each hash, or -1."""
        numbers = np.full(len(hashes), -1, np.intp)
        if self.size:
            _find(hashes, self._slots, self._hashes, numbers)
        return numbers

    def hashes(self, numbers: NDArray[np.integer]) -> Hashes:
        return self._hashes.take(numbers)

    def copy(self) -> "Numbering":
        twin = copy(self)
        twin._slots, twin._hashes = self._slots.copy(), np.empty_like(self._hashes)
        twin._hashes[: self.size] = self._hashes[: self.size]
        return twin

    def _insert(self, hashes: Hashes) -> tuple[Ids, Ids]:
        numbers, firsts = np.empty(len(hashes), np.int32), np.empty(len(hashes), np.int32)
        added = _number(hashes, self._slots, self._hashes, self.size, numbers, firsts)
        self.size += added
        return numbers, firsts[:added]


@register_jitable(inline="always")
def _slot_of(digest: Any, slots: Ids, known: Hashes) -> Any:
    """The slot that holds its number, or else an empty one."""
    mask = np.uint64(len(slots) - 1)
    slot = (digest >> np.uint64(32)) & mask
    while slots[slot] and known[np.uint64(slots[slot] - 1)] != digest:
        slot = (slot + np.uint64(1)) & mask
    return slot


@kernel
def _find(hashes: Hashes, slots: Ids, known: Hashes, numbers: NDArray[np.intp]) -> None:
    for at in range(len(hashes)):
        numbers[at] = slots[_slot_of(hashes[at], slots, known)] - 1


@kernel
def _number(hashes: Hashes, slots: Ids, known: Hashes, size: int, numbers: Ids, firsts: Ids) -> int:
    """Open addressing; a slot holds a number plus one."""
    mask = np.uint64(len(slots) - 1)
    added, missed = 0, np.empty(_BLOCK, np.uint32)
    for block in range(0, len(hashes), _BLOCK):
        # Most stand in their first slot. With no branch to mispredict, many are fetched at once.
        misses = unsigned(0)
        for at in range(unsigned(block), unsigned(min(block + _BLOCK, len(hashes)))):
            number = slots[(hashes[at] >> np.uint64(32)) & mask] - 1
            numbers[at], missed[misses] = number, at
            misses += unsigned((number < 0) | (known[unsigned(max(number, 0))] != hashes[at]))
        for miss in range(misses):
            digest = hashes[missed[miss]]
            slot = _slot_of(digest, slots, known)
            if not slots[slot]:
                known[size + added] = digest
                firsts[added] = missed[miss]
                added += 1
                slots[slot] = size + added
            numbers[missed[miss]] = slots[slot] - 1
    return added


class StringTable:
    """Numbered strings, following on from those of `base`. Read it only once all have been added."""

    def __init__(self, base: "StringTable | None" = None) -> None:
        self._base = base
        self._numbering: Numbering = base._numbering.copy() if base else Numbering()
        self._pieces: list[str] = []
        self._asked = 0
        self._answers: list[tuple[tuple[str, ...], NDArray[np.intp]]] = []

    def __len__(self) -> int:
        return self._numbering.size

    def add(self, words: Scan) -> tuple[Ids, str]:
        """The number of each word, and the new ones as lines."""
        numbers, firsts = self._numbering.add(words.hashes)
        self._pieces.append(words.spellings(firsts))
        return numbers, self._pieces[-1]

    def hashes(self, numbers: NDArray[np.integer]) -> Hashes:
        return self._numbering.hashes(numbers)

    def copied_numbering(self) -> Numbering:
        return self._numbering.copy()

    @cached_property
    def strings(self) -> list[str]:
        strings = self._base.strings.copy() if self._base else []
        for piece in self._pieces:
            strings += piece.splitlines()
        return strings

    def number(self, string: str) -> int:
        """-1 if it is not here."""
        self._asked += 1
        if self._asked * _STRINGS_A_LOOK_UP < len(self):
            return int(self._numbering.find(hashes_of((string,)))[0])
        return self._numbers.get(string, -1)

    def numbers(self, strings: tuple[str, ...]) -> NDArray[np.intp]:
        """The last answers are kept: a model asks for its terms after every edit, and for every new text."""
        for asked, numbers in self._answers:
            if asked == strings:
                return numbers
        numbers = self._numbering.find(hashes_of(strings))
        self._answers = [(strings, numbers), *self._answers[: _MAX_ANSWERS - 1]]
        return numbers

    @property
    def lines(self) -> str:
        """All the strings, each followed by a line break."""
        return "".join([self._base.lines if self._base else "", *self._pieces])

    @cached_property
    def _numbers(self) -> dict[str, int]:
        return dict(zip(self.strings, range(len(self)), strict=True))


def hashes_of(strings: Sequence[str]) -> Hashes:
    lines = "\n".join([*strings, ""])
    if lines.count("\n") > len(strings):  # No word has a line break, or a NUL.
        lines = "".join(each.replace("\n", "\0") + "\n" for each in strings)
    return scan_lines(lines, len(strings)).hashes
