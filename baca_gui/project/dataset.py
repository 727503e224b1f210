"""A corpus made ready for learning: indexed, and split into parts."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from baca_gui.corpus.column_table import ColumnTable
from baca_gui.corpus.corpus import Corpus
from baca_gui.corpus.examples import Examples, Unlabelled, opposite
from baca_gui.corpus.index import TextIndex
from baca_gui.corpus.near_duplicates import with_near_duplicates
from baca_gui.corpus.origins import (
    MIN_SAMPLE,
    Origin,
    Origins,
    after_labelling,
    drawn,
    origins_in_file,
    scorable,
)
from baca_gui.corpus.splits import Part, Split
from baca_gui.evaluation.cross_validation import obstacle

MIN_TO_HOLD_BACK = 100  # By judgement: below this, cross-validation gives the live figures instead.


@dataclass(frozen=True, eq=False)
class Dataset:
    """The corpus with its index, split and label origins. Rows are those of the corpus."""

    corpus: Corpus
    index: TextIndex
    split: Split
    positive: str = ""
    rule_classes: tuple[str, ...] = ()
    """Classes that the expert's rules name, which may have no document."""
    origins: Origins = field(default_factory=lambda: np.empty(0, np.uint8))
    """The `Origin` of each label. Rows beyond it are filled in as coming from a file."""
    finished: bool = False
    """Whether the held-back documents are learnt from too."""
    _copies: dict[str, tuple[TextIndex, NDArray[np.intp], TextIndex]] = field(default_factory=dict)
    """Shared with those made from this one, so that a new label does not copy each part's words again."""

    def __post_init__(self) -> None:
        if (known := len(self.origins)) < len(self.corpus):
            object.__setattr__(self, "origins", np.append(self.origins, origins_in_file(self.corpus)[known:]))

    @cached_property
    def examples(self) -> Examples:
        examples = Examples.of(self.index, self.corpus.labels, self.positive, self.rule_classes)
        if not self.origins.any():
            return examples
        labelled, parts = examples.labelled, self.split.parts
        fair = scorable(self.origins, labelled, parts, self.index)
        if self.checked_afresh:
            # The training labels came from where the doubted ones did.
            fair &= (parts != Part.TRAINING) | (self.origins == Origin.SAMPLE)
        if self.positive and labelled.all() and not examples.truth[fair & (parts != Part.TEST), 1].any():
            # The known documents that a search began with are no sample of all the documents.
            fair &= parts == Part.TEST
        return replace(examples, picked=labelled & ~fair)

    @cached_property
    def checked_afresh(self) -> bool:
        """Whether only random checks can count among the held-back labels, and none from a file."""
        held = np.flatnonzero(self.split.parts == Part.HELD_BACK)
        origins = self.origins[held]
        if not np.isin(origins, [Origin.SAMPLE, Origin.OVERWRITTEN]).any():
            return False
        return not any(
            self.corpus.labels[row] for row in held[np.isin(origins, [Origin.FILE, Origin.CORRECTED])]
        )

    @cached_property
    def reviewed(self) -> frozenset[int]:
        """The rows that were judged in a review."""
        return frozenset(np.flatnonzero(self.origins == Origin.QUEUE).tolist())

    def relabelled(self, labels: Mapping[int, Sequence[str]], how: Origin) -> "Dataset":
        rows, origins = np.fromiter(labels, np.intp, len(labels)), self.origins.copy()
        labelled = np.array([bool(self.corpus.labels[row]) for row in labels], bool)
        origins[rows] = after_labelling(origins[rows], labelled, how)
        return replace(self, corpus=self.corpus.relabelled(labels), origins=origins, rule_classes=())

    @property
    def classes(self) -> tuple[str, ...]:
        return self.examples.classes

    @property
    def has_pool(self) -> bool:
        """Whether a class is being searched for among unlabelled documents."""
        return bool(self.positive) and not self.examples.labelled.all()

    @cached_property
    def test_rows(self) -> NDArray[np.intp]:
        return np.flatnonzero(self._unseen(Part.TEST) & self.examples.scorable)

    def _unseen(self, part: Part) -> NDArray[np.bool_]:
        """The part's documents, without any that an older file's split has parted from a near-duplicate."""
        return (self.split.parts == part) & ~with_near_duplicates(self.index, self.split.parts < part)

    @cached_property
    def final_rows(self) -> NDArray[np.intp]:
        """What a finished model learns from: everything but the test set."""
        labelled, tested = self.examples.labelled, self.split.parts == Part.TEST
        if self.origins.any() and tested.any():
            # A label that can never be scored on would be wasted there.
            tested &= ~labelled | with_near_duplicates(self.index, tested & drawn(self.origins, labelled))
        return np.flatnonzero((labelled | self.has_pool) & ~tested)

    @cached_property
    def large(self) -> bool:
        """Whether enough documents were drawn at random to spare a share of them."""
        return int(drawn(self.origins, self.examples.labelled)[self.final_rows].sum()) >= MIN_TO_HOLD_BACK

    @cached_property
    def held_back_rows(self) -> NDArray[np.intp]:
        """None in a small corpus; and none in a search, where every judged document is needed."""
        rows = self.final_rows
        if self.has_pool:
            return rows[:0]
        held = rows[(self._unseen(Part.HELD_BACK) & self.examples.scorable)[rows]]
        sampled = np.count_nonzero(self.origins[held] == Origin.SAMPLE)
        return held if self.large or sampled >= MIN_SAMPLE else rows[:0]

    @property
    def holds_back(self) -> bool:
        return len(self.held_back_rows) > 0

    @cached_property
    def training_rows(self) -> NDArray[np.intp]:
        if self.finished:
            return self.final_rows
        rows, held = self.final_rows, self.held_back_rows
        if self.examples.picked is None:
            return np.setdiff1d(rows, held, assume_unique=True)
        return rows[~(with_near_duplicates(self.index, held) & (self.split.parts == Part.HELD_BACK))[rows]]

    @cached_property
    def checking_rows(self) -> NDArray[np.intp]:
        """What edits are tried on: the held-back documents, the cross-validated, or else all labelled."""
        if self.holds_back:
            return self.held_back_rows
        validated = not (self.has_pool or obstacle(self.training))
        wanted = self.examples.scorable if validated else self.examples.labelled
        return self.training_rows[wanted[self.training_rows]]

    @cached_property
    def training(self) -> Examples:
        part = self._part("finished" if self.finished else "training", self.training_rows)
        return self.with_unlabelled(part, self.training_rows) if len(self.pool_rows) else part

    @cached_property
    def pool_rows(self) -> NDArray[np.intp]:
        """The unlabelled documents that may be learnt from. None is a copy of one that gives a figure."""
        wanted = ~self.examples.labelled & (self.split.parts != Part.TEST)
        if self.positive or not wanted.any():
            return np.empty(0, np.intp)
        if self.holds_back and not self.finished:
            wanted &= ~with_near_duplicates(self.index, self.held_back_rows)
        return np.flatnonzero(wanted)

    def with_unlabelled(self, part: Examples, rows: NDArray[np.intp]) -> Examples:
        """`part` holds these rows."""
        compared = self.split.parts != Part.TEST
        return replace(
            part, unlabelled=Unlabelled(self.index, self.corpus.texts, self.pool_rows, rows, compared)
        )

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

    def columns_of(self, row: int) -> ColumnTable:
        """For explaining one document."""
        return self.index.columns.take([row])

    def as_finished(self, finished: bool) -> "Dataset":
        return self if finished == self.finished else replace(self, finished=finished)

    def admits(self, name: str) -> bool:
        """Whether a rule can add this class. Rules of a search's other side wait for the next search."""
        return not self.positive and name not in map(opposite, self.corpus.classes)

    def with_rule_classes(self, names: list[str]) -> "Dataset":
        wanted = tuple(name for name in names if name not in self.corpus.class_sizes and self.admits(name))
        return self if wanted == self.rule_classes else replace(self, rule_classes=wanted)

    def forget_training_part(self) -> None:
        """Frees its copy of the words, which is nearly as large as the index."""
        self._copies.pop("training", None)
        vars(self).pop("training", None)

    def forget_copies(self) -> None:
        """Frees what can be derived again, so that a long history stays small."""
        for name in ("examples", "training", "checking", "pool_rows", "training_rows", "final_rows"):
            vars(self).pop(name, None)
