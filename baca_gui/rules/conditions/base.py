"""What every condition can do. A class that lacks an abstract method fails mypy and cannot be made."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cache
from typing import TYPE_CHECKING, Any, ClassVar

import numpy as np

from baca_gui.corpus.index import TextIndex
from baca_gui.rules.conditions.batch import Batch, Outcome, Places, Span, finder_of
from baca_gui.rules.conditions.finder import Lookup
from baca_gui.text.analyzer import Analyzer
from baca_gui.text.numbering import Ids

if TYPE_CHECKING:
    from baca_gui.rules.conditions.lists import WordList

_INNER = ("part", "parts")
_KINDS: dict[str, type["Condition"]] = {}


class Condition(ABC):
    """Subclasses are frozen dataclasses. A field named `part` or `parts` holds the inner conditions."""

    tag: ClassVar[str]
    """Names the kind in stored files."""
    parts: Sequence["Condition"]

    def __init_subclass__(cls) -> None:
        if "tag" in vars(cls):
            _KINDS[cls.tag] = cls

    @abstractmethod
    def written(self) -> str:
        """Text that parses back to this condition."""

    @abstractmethod
    def key(self) -> str:
        """Equal for conditions that differ only in spelling and in the order of their parts."""

    @abstractmethod
    def evidence(self, batch: Batch) -> Places:
        """The words that make it hold, in the documents where it does."""

    def evaluate(self, batch: Batch) -> Outcome:
        counts = batch.per_document(self.evidence(batch))
        return counts > 0, counts

    def spans(self, batch: Batch) -> list[Span]:
        """In a batch of one document: what makes it hold but is no word of the index, by code points."""
        return []

    def entries(self) -> Sequence[Sequence["Word"]]:
        """The rows of words by which the compiled `Finder` can find it."""
        return ()

    def is_compiled(self) -> bool:
        """Whether its entries are all that there is to it."""
        return bool(self.entries())

    def units(self) -> Iterator["Condition"]:
        """What a batch must find for it."""
        if self.is_compiled():
            yield self
        else:
            for part in self.parts:
                yield from part.units()

    def columns(self) -> Iterator[str]:
        for part in self.parts:
            yield from part.columns()

    def literals(self) -> Iterator[str]:
        """What it spells out that is no word: a cell's value, or the plain parts of a pattern."""
        for part in self.parts:
            yield from part.literals()

    def lists(self) -> Iterator["WordList"]:
        for part in self.parts:
            yield from part.lists()

    def with_lists(self, change: Callable[["WordList"], "WordList"]) -> "Condition":
        return (
            self.with_parts([part.with_lists(change) for part in self.parts]) if any(self.lists()) else self
        )

    def has_place(self) -> bool:
        """Whether it names a stretch of words, as each side of NEAR must."""
        return True

    def is_valid(self) -> bool:
        """Whether the parser could have made it of these parts."""
        return True

    def operand(self) -> str:
        """As it is written inside another condition."""
        return self.written()

    def conjuncts(self) -> Sequence["Condition"]:
        return (self,)

    def words(self) -> Iterator["Word"]:
        for part in self.parts:
            yield from part.words()

    def with_parts(self, parts: Sequence["Condition"]) -> "Condition":
        return replace(self, parts=tuple(parts))  # type: ignore[type-var]

    def with_words(self, change: Callable[["Word"], "Condition"]) -> "Condition":
        return self.with_parts([part.with_words(change) for part in self.parts]) if self.parts else self

    def stored(self) -> list[Any]:
        """As JSON, so that it comes back without being parsed or stemmed: the tag, other fields, parts."""
        values = (getattr(self, name) for name in _stored_types(type(self)))
        return [self.tag, *values, *(part.stored() for part in self.parts)]

    @staticmethod
    def from_stored(stored: Any, inner: bool = False) -> "Condition":
        """Raises ValueError for what `stored` cannot have given."""
        if not (isinstance(stored, list) and stored and str(stored[0]) in _KINDS):
            raise ValueError
        kind: Any = _KINDS[stored[0]]
        types = _stored_types(kind)
        values = dict(zip(types, stored[1 : len(types) + 1], strict=True))
        if any(type(values[name]) is not types[name] for name in types):
            raise ValueError
        if rest := stored[len(types) + 1 :]:
            parts = tuple(Condition.from_stored(part, inner=True) for part in rest)
            values |= {"part": parts[0]} if issubclass(kind, Unary) and len(parts) == 1 else {"parts": parts}
        try:
            node: Condition = kind(**values)
        except TypeError:
            raise ValueError from None
        if not node.is_valid() or (inner and node.tag == "otherwise"):
            raise ValueError
        return node


@cache
def _stored_types(kind: Any) -> dict[str, Any]:
    return {name: field.type for name, field in kind.__dataclass_fields__.items() if name not in _INNER}


class Leaf(Condition):
    """A condition with no other inside it."""

    parts = ()


@dataclass(frozen=True)
class Unary(Condition):
    """A condition with exactly one other inside it."""

    part: Condition

    @property
    def parts(self) -> Sequence[Condition]:  # type: ignore[override]
        return (self.part,)

    def with_parts(self, parts: Sequence[Condition]) -> Condition:
        return replace(self, part=parts[0])


@dataclass(frozen=True)
class Word(Leaf):
    """A test of a single word."""

    text: str
    """Normalised, as the index has its words."""
    spelling: str

    @abstractmethod
    def lookup(self) -> Lookup: ...

    def forms(self, index: TextIndex) -> Ids:
        """The ids of the forms that pass."""
        return np.flatnonzero(np.diff(finder_of((self,)).tests_by_form(index)[0])).astype(np.int32)

    def is_valid(self) -> bool:
        return "\n" not in self.text

    def entries(self) -> Sequence[Sequence["Word"]]:
        return ((self,),)

    def restemmed(self, analyzer: Analyzer) -> Condition:
        """Derived again from its spelling."""
        words = analyzer.typed_words(self.spelling)
        return replace(self, text=words[0].form) if len(words) == 1 else self

    def evidence(self, batch: Batch) -> Places:
        return batch.places_of(self)

    def words(self) -> Iterator["Word"]:
        yield self

    def with_words(self, change: Callable[["Word"], Condition]) -> Condition:
        return change(self)
