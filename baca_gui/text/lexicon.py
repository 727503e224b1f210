"""Numbering spellings, forms and terms, so that each is normalised and stemmed only once."""

from copy import copy
from itertools import islice
from typing import TypeVar

import numpy as np
from numpy.typing import NDArray

from baca_gui.kernels import kernel
from baca_gui.text.normalising import forms
from baca_gui.text.scanner import Hashes
from baca_gui.text.stemming import stems

Ids = NDArray[np.int32]
Number = TypeVar("Number", bound=np.number)

MOST_REMEMBERED = 500_000


def with_room(array: NDArray[Number], size: int) -> NDArray[Number]:
    """`array`, or if it is too short a copy padded with zeros. Doubling keeps the copying linear."""
    if len(array) >= size:
        return array
    longer = np.zeros(max(size, 2 * len(array)), array.dtype)
    longer[: len(array)] = array
    return longer


class Numbering:
    """Gives hashes the numbers 0, 1, 2... in the order in which they are first seen."""

    def __init__(self) -> None:
        self.size = 0
        self._hashes = np.zeros(0, np.uint64)
        self._slots = np.zeros(0, np.int32)

    @property
    def hashes(self) -> Hashes:
        return self._hashes[: self.size]

    def add(self, hashes: Hashes) -> tuple[Ids, Ids]:
        """The number of each hash, and where in `hashes` each new one first stands."""
        most = self.size + len(hashes)
        if 3 * most >= 2 * len(self._slots):
            known = self.hashes
            self._slots = np.zeros(2 << (3 * most // 4).bit_length(), np.int32)
            self._hashes = np.empty(len(self._slots), np.uint64)
            self.size = 0
            self._insert(known)
        return self._insert(hashes)

    def copy(self) -> "Numbering":
        twin = copy(self)
        twin._hashes, twin._slots = self._hashes.copy(), self._slots.copy()
        return twin

    def _insert(self, hashes: Hashes) -> tuple[Ids, Ids]:
        numbers, firsts = np.empty(len(hashes), np.int32), np.empty(len(hashes), np.int32)
        added = _number(hashes, self._slots, self._hashes, self.size, numbers, firsts)
        self.size += added
        return numbers, firsts[:added]


@kernel
def _number(hashes: Hashes, slots: Ids, known: Hashes, size: int, numbers: Ids, firsts: Ids) -> int:
    """Open addressing; a slot holds a number plus one."""
    mask = np.uint64(len(slots) - 1)
    added = 0
    for at in range(len(hashes)):
        digest = hashes[at]
        slot = (digest >> np.uint64(32)) & mask
        while slots[slot] and known[np.uint64(slots[slot] - 1)] != digest:
            slot = (slot + np.uint64(1)) & mask
        if not slots[slot]:
            known[size + added] = digest
            firsts[added] = at
            added += 1
            slots[slot] = size + added
        numbers[at] = slots[slot] - 1
    return added


class Lexicon:
    """Every spelling seen so far, with its form and term. It grows while documents are indexed."""

    def __init__(self) -> None:
        self.numbering = Numbering()
        self.spellings: list[str] = []
        self.form_ids: dict[str, int] = {}
        self.term_ids: dict[str, int] = {}
        self._spelling_forms = np.zeros(0, np.int32)
        self._form_terms = np.zeros(0, np.int32)

    def __len__(self) -> int:
        return len(self.spellings)

    @property
    def spelling_forms(self) -> Ids:
        return self._spelling_forms[: len(self.spellings)]

    @property
    def form_terms(self) -> Ids:
        return self._form_terms[: len(self.form_ids)]

    def extend(self, spellings: str, language: str) -> None:
        """Describe the spellings, one a line, that `numbering` has just found to be new."""
        known_forms = len(self.form_ids)
        form_ids = _ids(self.form_ids, forms(spellings, language))
        self._spelling_forms = _appended(self._spelling_forms, len(self), form_ids)
        self.spellings += spellings.split("\n")[:-1]
        new_forms = list(islice(reversed(self.form_ids), len(self.form_ids) - known_forms))[::-1]
        term_ids = _ids(self.term_ids, stems(new_forms, language))
        self._form_terms = _appended(self._form_terms, known_forms, term_ids)

    def copy(self) -> "Lexicon":
        twin = Lexicon()
        vars(twin).update({name: part.copy() for name, part in vars(self).items()})
        return twin


class LexiconMemory:
    """Keeps the lexicon of an analyzer's training documents, so that new documents stem only new words.

    It learns nothing from those new documents, and is never stored.
    """

    def __init__(self) -> None:
        self._training_documents: int | None = None
        self._lexicon: Lexicon | None = None

    def expect(self, training_documents: int) -> None:
        self._training_documents = training_documents

    def offer(self, lexicon: Lexicon, documents: int) -> None:
        if documents == self._training_documents and len(lexicon) <= MOST_REMEMBERED:
            self._training_documents, self._lexicon = None, lexicon

    def head_start(self, characters: int) -> Lexicon:
        """A lexicon to extend. For little text, stemming it all is quicker than copying."""
        known = self._lexicon
        return known.copy() if known and characters >= len(known) else Lexicon()


def _ids(known: dict[str, int], words: list[str]) -> list[int]:
    number = known.setdefault
    return [number(word, len(known)) for word in words]


def _appended(array: Ids, size: int, values: list[int]) -> Ids:
    array = with_room(array, size + len(values))
    array[size : size + len(values)] = values
    return array
