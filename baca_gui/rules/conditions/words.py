"""Conditions on words, and on where they stand."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from baca_gui.rules.conditions.base import Condition, Leaf, Unary, Word
from baca_gui.rules.conditions.batch import Batch, Outcome, Places
from baca_gui.rules.conditions.finder import MAX_ENTRY_WORDS, Lookup
from baca_gui.text.analyzer import Analyzer
from baca_gui.text.normalising import normalised
from baca_gui.text.tags import INSIDE, NEGATED, SHAPE, SHAPES, shape_number

KEYWORDS = frozenset({"and", "or", "not"})
CAPITAL_KEYWORDS = frozenset({"NEAR", "OTHERWISE"})
FOREIGN_KEYWORD = re.compile(r"XOR|O?NEAR\d+|ADJ\d*")
"""Operators of other search languages, which are refused rather than taken for words."""
MAX_NEAR_DISTANCE = 1000
# One slip turns a shorter word into most others.
MIN_FUZZY_LETTERS, MAX_FUZZY_LETTERS = 3, 60


def written_word(spelling: str) -> str:
    """A word as it is typed in a rule: in quotes if it could be taken for anything else."""
    ambiguous = (
        spelling.lower() in KEYWORDS or spelling in CAPITAL_KEYWORDS or FOREIGN_KEYWORD.fullmatch(spelling)
    )
    return f'"{spelling}"' if ambiguous else spelling


class Term(Word):
    """Any word with this stem. `Restemmer` derives the stems of all terms together."""

    tag = "term"

    @property
    def term(self) -> str:
        return self.text

    def written(self) -> str:
        return written_word(self.spelling)

    def key(self) -> str:
        return repr(self.text)

    def lookup(self) -> Lookup:
        return Lookup(terms=[self.text])


class Prefix(Word):
    """Any word whose normalised spelling starts in this way."""

    tag = "prefix"

    def written(self) -> str:
        return f"{self.spelling}*"

    def key(self) -> str:
        return f"{self.text!r}*"

    def lookup(self) -> Lookup:
        return Lookup(patterns=[f"{self.text}*"])


class Wildcard(Word):
    """Any word whose normalised spelling fits a pattern, in which * is any letters and ? is one."""

    tag = "wildcard"

    def written(self) -> str:
        return self.spelling

    def key(self) -> str:
        return f"wildcard({self.text!r})"

    def is_valid(self) -> bool:
        return bool(self.text.strip("*?")) and super().is_valid()

    def lookup(self) -> Lookup:
        return Lookup(patterns=[self.text])

    def restemmed(self, analyzer: Analyzer) -> Condition:
        return Wildcard(normalised(self.spelling, analyzer.language), self.spelling)


class Exact(Word):
    """That form alone, in any letter case."""

    tag = "exact"

    def written(self) -> str:
        return f"EXACT({self.spelling})"

    def key(self) -> str:
        return f"exact({self.text!r})"

    def lookup(self) -> Lookup:
        return Lookup(forms=[self.text])


@dataclass(frozen=True)
class Fuzzy(Word):
    """The plain word, or its spelling with one letter added, dropped or changed, or with two swapped."""

    tag = "fuzzy"
    stem: str

    def written(self) -> str:
        return f"{self.spelling}~"

    def key(self) -> str:
        return f"{self.text!r}~"

    def is_valid(self) -> bool:
        return MIN_FUZZY_LETTERS <= len(self.text) <= MAX_FUZZY_LETTERS and super().is_valid()

    def lookup(self) -> Lookup:
        slips = set()
        for at in range(len(self.text) + 1):
            head, tail = self.text[:at], self.text[at:]
            slips |= {head + tail[1:], f"{head}?{tail}", f"{head}?{tail[1:]}", head + tail[1::-1] + tail[2:]}
        return Lookup([self.stem], sorted(slips))

    def restemmed(self, analyzer: Analyzer) -> Condition:
        words = analyzer.typed_words(self.spelling)
        return Fuzzy(words[0].form, self.spelling, words[0].term) if len(words) == 1 else self


@dataclass(frozen=True)
class Shape(Leaf):
    """Anything of one of the `SHAPES`, which may be several words long."""

    tag = "shape"
    name: str

    def written(self) -> str:
        return f"<{self.name}>"

    key = written

    def is_valid(self) -> bool:
        return self.name in SHAPES

    def evidence(self, batch: Batch) -> Places:
        tags = batch.index.tags[batch.bounds[0] : batch.bounds[-1]]
        shaped = np.flatnonzero((tags & (SHAPE | INSIDE)).astype(bool))
        own = np.flatnonzero(tags[shaped] & SHAPE == shape_number(self.name))
        # Its words are the shaped ones that follow without a break.
        breaks = np.append(
            np.flatnonzero((np.diff(shaped) > 1) | (tags[shaped[1:]] & INSIDE == 0)), len(shaped) - 1
        )
        first, last = shaped[own], shaped[breaks[breaks.searchsorted(own)]]
        return Places(first + batch.bounds[0], last + batch.bounds[0])


@dataclass(frozen=True)
class Phrase(Condition):
    tag = "phrase"
    parts: tuple[Condition, ...]
    spelling: str

    def written(self) -> str:
        return f'"{self.spelling}"'

    def key(self) -> str:
        return f"[{' '.join(part.key() for part in self.parts)}]"

    def is_valid(self) -> bool:
        return all(isinstance(part, Word | Shape) for part in self.parts)

    def entries(self) -> Sequence[Sequence[Word]]:
        words = [part for part in self.parts if isinstance(part, Word)]
        return (words,) if len(words) == len(self.parts) <= MAX_ENTRY_WORDS else ()

    def with_parts(self, parts: Sequence[Condition]) -> Condition:
        return Phrase(tuple(word for part in parts for word in part.parts or (part,)), self.spelling)

    def evidence(self, batch: Batch) -> Places:
        if self.is_compiled():
            return batch.places_of(self)
        first, last = self.parts[0].evidence(batch)
        for part in self.parts[1:]:
            following = part.evidence(batch)
            at = following.first.searchsorted(last + 1)
            joins = np.append(following.first, -1)[at] == last + 1
            first, last = first[joins], following.last[at[joins]]
        return Places(first, last).take(batch.documents(first) == batch.documents(last))


@dataclass(frozen=True)
class Except(Condition):
    """Its first part, in the places where that holds none of the exact forms that follow."""

    tag = "except"
    parts: tuple[Condition, ...]

    def written(self) -> str:
        forms = ", ".join(word.spelling for part in self.parts[1:] for word in part.words())
        return f"{self.parts[0].operand()} EXCEPT({forms})"

    def operand(self) -> str:
        return f"({self.written()})"

    def key(self) -> str:
        return f"except({self.parts[0].key()} {' '.join(sorted({part.key() for part in self.parts[1:]}))})"

    def is_valid(self) -> bool:
        forms = self.parts[1:]
        return bool(forms) and self.parts[0].has_place() and all(isinstance(part, Exact) for part in forms)

    def evidence(self, batch: Batch) -> Places:
        places = self.parts[0].evidence(batch)
        barred = np.sort(Places.joined(part.evidence(batch) for part in self.parts[1:]).first)
        return places.take(barred.searchsorted(places.first) == barred.searchsorted(places.last, "right"))


class Negated(Unary):
    """Its part, where that closely follows a negation."""

    tag = "negated"

    def written(self) -> str:
        return f"NEGATED({self.part.written()})"

    def key(self) -> str:
        return f"negated({self.part.key()})"

    def is_valid(self) -> bool:
        return self.part.has_place()

    def evidence(self, batch: Batch) -> Places:
        places = self.part.evidence(batch)
        return places.take(batch.index.tags[places.first] & NEGATED > 0)


@dataclass(frozen=True)
class Near(Condition):
    tag = "near"
    parts: tuple[Condition, Condition]
    distance: int

    def written(self) -> str:
        return f" NEAR/{self.distance} ".join(part.operand() for part in self.parts)

    def operand(self) -> str:
        return f"({self.written()})"

    def key(self) -> str:
        return f"near{self.distance}({' '.join(sorted(part.key() for part in self.parts))})"

    def has_place(self) -> bool:
        return False

    def is_valid(self) -> bool:
        placed = len(self.parts) == 2 and all(part.has_place() for part in self.parts)
        return placed and 1 <= self.distance <= MAX_NEAR_DISTANCE

    def evidence(self, batch: Batch) -> Places:
        return Places.joined(self._sides(batch))

    def evaluate(self, batch: Batch) -> Outcome:
        counts = np.minimum(*map(batch.per_document, self._sides(batch)))
        return counts > 0, counts

    def _sides(self, batch: Batch) -> tuple[Places, Places]:
        left, right = (part.evidence(batch) for part in self.parts)
        return self._within(batch, left, right), self._within(batch, right, left)

    def _within(self, batch: Batch, places: Places, partners: Places) -> Places:
        document = batch.documents(places.first)
        earliest = np.maximum(places.first - self.distance, batch.bounds[document])
        latest = np.minimum(places.last + self.distance, batch.bounds[document + 1] - 1)
        firsts, lasts = np.sort(partners.first), np.sort(partners.last)
        after = firsts.searchsorted(latest, "right") > firsts.searchsorted(places.last, "right")
        before = lasts.searchsorted(places.first) > lasts.searchsorted(earliest)
        return places.take(after | before)
