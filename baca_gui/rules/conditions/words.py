"""Conditions on words, and on where they stand."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from baca_gui.corpus.index import TextIndex
from baca_gui.rules.conditions.base import Condition, Leaf, Unary, Word
from baca_gui.rules.conditions.batch import Batch, Outcome, Places
from baca_gui.text.numbering import Ids
from baca_gui.text.tags import INSIDE, NEGATED, SHAPE, SHAPES, shape_number

KEYWORDS = frozenset({"and", "or", "not"})
CAPITAL_KEYWORDS = frozenset({"NEAR", "OTHERWISE"})
MAX_NEAR_DISTANCE = 1000


def written_word(spelling: str) -> str:
    """A word as it is typed in a rule: in quotes if it could be taken for anything else."""
    ambiguous = spelling.lower() in KEYWORDS or spelling in CAPITAL_KEYWORDS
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

    def forms(self, index: TextIndex) -> Ids:
        return index.forms_of_term(self.text)


class Prefix(Word):
    """Any word whose normalised spelling starts in this way."""

    tag = "prefix"

    def written(self) -> str:
        return f"{self.spelling}*"

    def key(self) -> str:
        return f"{self.text!r}*"

    def forms(self, index: TextIndex) -> Ids:
        return index.forms_with_prefix(self.text)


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
        first = np.flatnonzero(tags & SHAPE == shape_number(self.name))
        outside = np.append(np.flatnonzero(tags & INSIDE == 0), len(tags))
        last = outside[outside.searchsorted(first, "right")] - 1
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

    def with_parts(self, parts: Sequence[Condition]) -> Condition:
        return Phrase(tuple(word for part in parts for word in part.parts or (part,)), self.spelling)

    def evidence(self, batch: Batch) -> Places:
        first, last = self.parts[0].evidence(batch)
        for part in self.parts[1:]:
            following = part.evidence(batch)
            at = following.first.searchsorted(last + 1)
            joins = np.append(following.first, -1)[at] == last + 1
            first, last = first[joins], following.last[at[joins]]
        return Places(first, last).take(batch.documents(first) == batch.documents(last))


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
