"""What a learner learns from: indexed documents and their classes."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from baca_gui.corpus.index import TextIndex
from baca_gui.corpus.labels import Labels


def opposite(positive: str) -> str:
    return f"not {positive}"


def truth_table(labels: Sequence[Labels], classes: Sequence[str]) -> NDArray[np.bool_]:
    """Documents by classes. An unlabelled document's row is all false, as is a label outside `classes`."""
    column = {name: number for number, name in enumerate(classes)}
    number = {kind: row for row, kind in enumerate(dict.fromkeys(labels))}
    table = np.zeros((len(number), len(classes)), bool)
    for names, row in number.items():
        table[row, [column[name] for name in names if name in column]] = True
    return table.take(np.fromiter(map(number.__getitem__, labels), np.intp, len(labels)), axis=0)


@dataclass(frozen=True, eq=False)
class Unlabelled:
    """The unlabelled documents that go with some examples. It holds their whole corpus, but no label."""

    index: TextIndex
    texts: Sequence[str]
    rows: NDArray[np.intp]
    """Those that may be learnt from."""
    example_rows: NDArray[np.intp]
    compared: NDArray[np.bool_]
    """The documents whose words may be used to tell which documents are alike: all but a test set."""


@dataclass(frozen=True, eq=False)
class Examples:
    index: TextIndex
    classes: tuple[str, ...]
    truth: NDArray[np.bool_]
    multi_label: bool = False
    """Said of the whole corpus, so that every part of it is learnt and scored in the same way."""
    picked: NDArray[np.bool_] | None = None
    """The documents that were not drawn at random, if any: they are learnt from, and never scored on."""
    unlabelled: Unlabelled | None = None
    given: "Examples | None" = None
    """If some of these labels are guesses: the examples that a person labelled."""

    @classmethod
    def of(
        cls, index: TextIndex, labels: Sequence[Labels], positive: str = "", extra: Iterable[str] = ()
    ) -> "Examples":
        """`extra` names classes that only rules have. With a `positive` class to find there are two
        classes, it and then its opposite, which takes every document that is labelled otherwise."""
        kinds = set(labels)
        if positive:
            sides = (positive, opposite(positive))
            side_of = {each: each and (sides[positive not in each],) for each in kinds}
            return cls(index, sides, truth_table(list(map(side_of.__getitem__, labels)), sides))
        classes = tuple(sorted({name for each in kinds for name in each}.union(extra)))
        return cls(index, classes, truth_table(labels, classes), any(len(each) > 1 for each in kinds))

    def __len__(self) -> int:
        return len(self.truth)

    @cached_property
    def labelled(self) -> NDArray[np.bool_]:
        return np.asarray(self.truth.any(axis=1))

    @cached_property
    def scorable(self) -> NDArray[np.bool_]:
        return self.labelled if self.picked is None else self.labelled & ~self.picked

    @cached_property
    def class_sizes(self) -> NDArray[np.int64]:
        return self.truth.sum(axis=0)

    def take(self, rows: NDArray[np.integer], index: TextIndex | None = None) -> "Examples":
        """These documents, with the same classes and term ids; a class may be left with no document.

        `index` is that of these very documents, if it is at hand.
        """
        index = self.index.take(rows) if index is None else index
        picked = None if self.picked is None else self.picked[rows]
        rest = self.unlabelled and replace(self.unlabelled, example_rows=self.unlabelled.example_rows[rows])
        return Examples(index, self.classes, self.truth[rows], self.multi_label, picked, rest)

    def with_unlabelled_aside(self, texts: Sequence[str]) -> "Examples":
        """The labelled documents of a whole corpus, with the others to learn from."""
        if self.labelled.all():
            return self
        own, others = np.flatnonzero(self.labelled), np.flatnonzero(~self.labelled)
        rest = Unlabelled(self.index, texts, others, own, np.ones(len(self), bool))
        return replace(self.take(own), unlabelled=rest)
