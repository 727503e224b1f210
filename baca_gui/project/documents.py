"""A corpus made ready for learning: indexed, and split into parts."""

from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from baca_gui.corpus.corpus import Corpus
from baca_gui.corpus.examples import Examples, opposite
from baca_gui.corpus.index import TextIndex
from baca_gui.corpus.near_duplicates import groups
from baca_gui.corpus.splits import Part, Split

FEWEST_TO_HOLD_BACK = 100


@dataclass(frozen=True, eq=False)
class Documents:
    """Rows are those of the corpus. Unlabelled documents are trained on only as a pool to search."""

    corpus: Corpus
    index: TextIndex
    split: Split
    positive: str = ""
    rule_classes: tuple[str, ...] = ()
    """Classes that the expert's rules name, which may have no document."""
    reviewed: frozenset[int] = frozenset()
    """Rows that were labelled in a review. They ranked high, so they are no fair sample of their class."""
    finished: bool = False
    """Whether the held-back documents are learnt from too."""
    _copies: dict[str, tuple[TextIndex, NDArray[np.intp], TextIndex]] = field(default_factory=dict)
    """Shared with those made from this one, so that a new label does not copy each part's words again."""

    @cached_property
    def examples(self) -> Examples:
        examples = Examples.of(self.index, self.corpus.labels, self.positive, self.rule_classes)
        if not (self.positive and self.reviewed):
            return examples
        from baca_gui.tfp.sides import ReviewedExamples

        return ReviewedExamples.marking(examples, np.isin(np.arange(len(examples)), list(self.reviewed)))

    @property
    def classes(self) -> tuple[str, ...]:
        return self.examples.classes

    @property
    def has_pool(self) -> bool:
        """Whether a class is being searched for among unlabelled documents."""
        return bool(self.positive) and not self.examples.labelled.all()

    @cached_property
    def test_rows(self) -> NDArray[np.intp]:
        return np.flatnonzero(self._unseen(Part.TEST) & self.examples.labelled)

    def _unseen(self, part: Part) -> NDArray[np.bool_]:
        """The part's documents, without any that an older file's split has parted from a near-duplicate."""
        parts, group = self.split.parts, groups(self.index)
        return (parts == part) & ~np.isin(group, group[parts < part])

    @cached_property
    def final_rows(self) -> NDArray[np.intp]:
        """What a finished model learns from: everything but the test set."""
        return np.flatnonzero((self.examples.labelled | self.has_pool) & (self.split.parts != Part.TEST))

    @cached_property
    def held_back_rows(self) -> NDArray[np.intp]:
        """None in a small corpus; and none in a search, where every judged document is needed."""
        rows = self.final_rows
        if self.has_pool or len(rows) < FEWEST_TO_HOLD_BACK:
            return rows[:0]
        return rows[self._unseen(Part.HELD_BACK)[rows]]

    @property
    def holds_back(self) -> bool:
        return len(self.held_back_rows) > 0

    @cached_property
    def training_rows(self) -> NDArray[np.intp]:
        if self.finished:
            return self.final_rows
        return np.setdiff1d(self.final_rows, self.held_back_rows, assume_unique=True)

    @cached_property
    def checking_rows(self) -> NDArray[np.intp]:
        """What edits are tried on: the held-back documents, or else the labelled training documents."""
        if self.holds_back:
            return self.held_back_rows
        return self.training_rows[self.examples.labelled[self.training_rows]]

    @cached_property
    def training(self) -> Examples:
        return self._part("finished" if self.finished else "training", self.training_rows)

    @cached_property
    def checking(self) -> Examples:
        return self._part("checking", self.checking_rows)

    def _part(self, name: str, rows: NDArray[np.intp]) -> Examples:
        source, taken_rows, taken = self._copies.get(name, (None, rows, None))
        same = source is self.index and np.array_equal(taken_rows, rows)
        part = self.examples.take(rows, taken) if same and len(rows) < len(self.corpus) else self.subset(rows)
        self._copies[name] = self.index, rows, part.index
        return part

    def subset(self, rows: NDArray[np.intp]) -> Examples:
        """`rows` ascend."""
        return self.examples if len(rows) == len(self.corpus) else self.examples.take(rows)

    def as_finished(self, finished: bool) -> "Documents":
        return self if finished == self.finished else replace(self, finished=finished)

    def admits(self, name: str) -> bool:
        """Whether a rule can add this class. Rules of a search's other side wait for the next search."""
        return not self.positive and name not in map(opposite, self.corpus.classes)

    def with_rule_classes(self, names: list[str]) -> "Documents":
        wanted = tuple(name for name in names if name not in self.corpus.class_sizes and self.admits(name))
        return self if wanted == self.rule_classes else replace(self, rule_classes=wanted)

    def forget_copies(self) -> None:
        """Frees what can be derived again, so that a long history stays small."""
        for name in ("examples", "training", "checking"):
            vars(self).pop(name, None)
