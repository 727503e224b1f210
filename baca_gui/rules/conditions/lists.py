"""Named lists of words and phrases."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from baca_gui.corpus.labels import spelling_key
from baca_gui.rules.conditions.base import Condition, Word
from baca_gui.rules.conditions.batch import Batch, Places
from baca_gui.rules.conditions.words import Phrase, Shape


@dataclass(frozen=True)
class WordList(Condition):
    """Any of its entries. A rule holds the list itself, so a model needs nothing else; but it is the same
    rule when the entries change."""

    tag = "list"
    name: str
    parts: tuple[Condition, ...] = ()

    def __hash__(self) -> int:
        return hash((self.name, len(self.parts)))

    def written(self) -> str:
        return f"LIST({self.name})"

    def key(self) -> str:
        return f"list({spelling_key(self.name)!r})"

    def is_valid(self) -> bool:
        return is_list_name(self.name) and all(isinstance(each, Word | Phrase | Shape) for each in self.parts)

    def columns(self) -> Iterator[str]:
        return iter(())

    def lists(self) -> Iterator["WordList"]:
        yield self

    def with_lists(self, change: Callable[["WordList"], "WordList"]) -> Condition:
        return change(self)

    def with_parts(self, parts: Sequence[Condition]) -> "WordList":
        return replace(self, parts=tuple(parts))

    def entries(self) -> Sequence[Sequence[Word]]:
        return self._divided[0]

    def is_compiled(self) -> bool:
        return not self._divided[1]

    def units(self) -> Iterator[Condition]:
        yield self
        for other in self._divided[1]:
            yield from other.units()

    def evidence(self, batch: Batch) -> Places:
        """Of the entries that start at one word, the longest."""
        if self.is_compiled():
            return batch.places_of(self)
        places = Places.joined([batch.places_of(self), *(each.evidence(batch) for each in self._divided[1])])
        order = np.lexsort((-places.last, places.first))
        return places.take(order[np.unique(places.first[order], return_index=True)[1]])

    @cached_property
    def _divided(self) -> tuple[list[Sequence[Word]], list[Condition]]:
        """The entries that the finder takes, and the others."""
        others = [part for part in self.parts if not part.is_compiled()]
        return [entry for part in self.parts for entry in part.entries()], others


def is_list_name(name: str) -> bool:
    return bool(name) and name == " ".join(name.split()) and not set(name) & set("()（）")
