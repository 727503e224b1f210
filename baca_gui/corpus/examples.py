"""What a learner learns from: indexed documents and their classes."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from baca_gui.corpus.index import TextIndex


def opposite(positive: str) -> str:
    return f"not {positive}"


def truth_table(labels: Sequence[Sequence[str]], classes: Sequence[str]) -> NDArray[np.bool_]:
    """Documents by classes. An unlabelled document's row is all false, as is a label outside `classes`."""
    column = {name: number for number, name in enumerate(classes)}
    kinds: dict[tuple[str, ...], int] = {}
    kind_of = np.fromiter(
        (kinds.setdefault(tuple(each), len(kinds)) for each in labels), np.intp, len(labels)
    )
    table = np.zeros((len(kinds), len(classes)), bool)
    for row, names in enumerate(kinds):
        table[row, [column[name] for name in names if name in column]] = True
    return table[kind_of]


@dataclass(frozen=True, eq=False)
class Examples:
    index: TextIndex
    classes: tuple[str, ...]
    truth: NDArray[np.bool_]
    multi_label: bool = False
    """Said of the whole corpus, so that every part of it is learnt and scored in the same way."""

    @classmethod
    def of(
        cls, index: TextIndex, labels: Sequence[Sequence[str]], positive: str = "", extra: Iterable[str] = ()
    ) -> "Examples":
        """`extra` names classes that only rules have. With a `positive` class to find there are two
        classes, it and then its opposite, which takes every document that is labelled otherwise."""
        if positive:
            sides = (positive, opposite(positive))
            sided = [each and (sides[positive not in each],) for each in labels]
            return cls(index, sides, truth_table(sided, sides))
        classes = tuple(sorted({name for each in labels for name in each}.union(extra)))
        return cls(index, classes, truth_table(labels, classes), any(len(each) > 1 for each in labels))

    def __len__(self) -> int:
        return len(self.truth)

    @cached_property
    def labelled(self) -> NDArray[np.bool_]:
        return np.asarray(self.truth.any(axis=1))

    @cached_property
    def class_sizes(self) -> NDArray[np.int64]:
        return self.truth.sum(axis=0)

    def take(self, rows: NDArray[np.integer]) -> "Examples":
        """These documents, with the same classes and term ids; a class may be left with no document."""
        return Examples(self.index.take(rows), self.classes, self.truth[rows], self.multi_label)
