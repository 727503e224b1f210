"""AND, OR, NOT and OTHERWISE."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from baca_gui.rules.conditions.base import Condition, Leaf, Unary
from baca_gui.rules.conditions.batch import Batch, Outcome, Places, Span


@dataclass(frozen=True)
class _Group(Condition):
    parts: tuple[Condition, ...]

    @classmethod
    def of(cls, parts: Sequence[Condition]) -> Condition:
        """Flattened and without repeats, so that one meaning has one tree."""
        flat = [each for part in parts for each in (part.parts if isinstance(part, cls) else (part,))]
        distinct: dict[str, Condition] = {}
        for part in flat:
            distinct.setdefault(part.key(), part)
        return flat[0] if len(distinct) == 1 else cls(tuple(distinct.values()))

    def with_parts(self, parts: Sequence[Condition]) -> Condition:
        return self.of(parts)

    def written(self) -> str:
        return f" {self.tag.upper()} ".join(part.operand() for part in self.parts)

    def operand(self) -> str:
        return f"({self.written()})"

    def key(self) -> str:
        return f"{self.tag.title()}({' '.join(sorted(part.key() for part in self.parts))})"

    def evidence(self, batch: Batch) -> Places:
        places = Places(*np.unique(Places.joined(part.evidence(batch) for part in self.parts), axis=1))
        return (
            places
            if self.has_place()
            else places.take(self.evaluate(batch)[0][batch.documents(places.first)])
        )

    def spans(self, batch: Batch) -> list[Span]:
        spans = [span for part in self.parts for span in part.spans(batch)]
        return spans if spans and self.evaluate(batch)[0][0] else []


class And(_Group):
    tag = "and"

    def has_place(self) -> bool:
        return False

    def conjuncts(self) -> Sequence[Condition]:
        return self.parts

    def evaluate(self, batch: Batch) -> Outcome:
        holds, counts = self.parts[0].evaluate(batch)
        for part in self.parts[1:]:
            also, other = part.evaluate(batch)
            holds = holds & also
            counts = np.where((counts == 0) | ((other > 0) & (other < counts)), other, counts)
        return holds, np.where(holds, counts, 0)


class Or(_Group):
    tag = "or"

    def has_place(self) -> bool:
        return all(part.has_place() for part in self.parts)

    def evaluate(self, batch: Batch) -> Outcome:
        holds, counts = self.parts[0].evaluate(batch)
        for part in self.parts[1:]:
            also, other = part.evaluate(batch)
            holds, counts = holds | also, np.maximum(counts, other)
        return holds, counts


class Placeless(Condition):
    """A condition that no word of the text stands for."""

    def has_place(self) -> bool:
        return False

    def evidence(self, batch: Batch) -> Places:
        return Places.joined()


class Not(Unary, Placeless):
    tag = "not"

    def written(self) -> str:
        return f"NOT {self.part.operand()}"

    def key(self) -> str:
        return f"not({self.part.key()})"

    def evaluate(self, batch: Batch) -> Outcome:
        holds, counts = self.part.evaluate(batch)
        return ~holds, np.zeros_like(counts)


@dataclass(frozen=True)
class Otherwise(Leaf, Placeless):
    """Holds for a document that no other rule matches, which only the vote count can tell."""

    tag = "otherwise"

    def written(self) -> str:
        return "OTHERWISE"

    def key(self) -> str:
        return self.tag
