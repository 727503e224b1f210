"""Dividing documents into parts and folds: stratified, seeded, and with near-duplicates on one side."""

from dataclasses import dataclass, field, replace
from enum import IntEnum

import numpy as np
from numpy.typing import NDArray

from baca_gui.corpus.corpus import Corpus
from baca_gui.corpus.dates import Moments, parse_dates
from baca_gui.corpus.examples import Examples
from baca_gui.corpus.fingerprints import fingerprints, scrambled
from baca_gui.corpus.index import TextIndex
from baca_gui.corpus.near_duplicates import groups
from baca_gui.errors import BacaError


class Part(IntEnum):
    """Which side of the split a document is on."""

    TRAINING = 0
    HELD_BACK = 1
    TEST = 2


_UNPLACED = 255
Parts = NDArray[np.uint8]


@dataclass(frozen=True)
class SplitPlan:
    held_back_share: float = 0.2
    test_share: float = 0.0
    seed: int = 0
    date_column: str = ""
    """If given, the newest documents are the test set and the next newest are held back."""
    date_order: str = ""
    """One of `dates.ORDERS`, for a column that does not show whether the day comes first."""
    test_file: str = ""
    """The name of the file whose documents are the test set, in place of a share."""

    def __post_init__(self) -> None:
        kept_from_training = round(self.held_back_share + self.test_share, 9)
        if not (self.held_back_share > 0 and self.test_share >= 0 and kept_from_training <= 0.9):
            raise BacaError("Hold some documents back, and leave at least a tenth of them for training.")
        if self.test_file and self.test_share:
            raise BacaError("A test set comes from a file or from a share of the documents: choose one.")

    def parts_at(self, places: NDArray[np.float64]) -> Parts:
        """Places run from 0, the first to be kept from training, to 1."""
        limits = [self.test_share, self.test_share + self.held_back_share]
        return np.array([Part.TEST, Part.HELD_BACK, Part.TRAINING], np.uint8)[np.searchsorted(limits, places)]


@dataclass(frozen=True, eq=False)
class Split:
    """Each document's part. An unlabelled document has one too, and keeps it when it gets a label."""

    plan: SplitPlan = field(default_factory=SplitPlan)
    parts: Parts = field(default_factory=lambda: np.empty(0, np.uint8))

    def replanned(self, plan: SplitPlan) -> "Split":
        """To be drawn afresh by `covering`. A test file's documents stay the test set if `plan` names it."""
        stays = bool(plan.test_file) and plan.test_file == self.plan.test_file
        return Split(plan, np.where(stays & (self.parts == Part.TEST), self.parts, np.uint8(_UNPLACED)))

    def with_test_file(self, plan: SplitPlan, documents: int) -> "Split":
        """For the corpus with that many documents appended, which are to be the whole test set."""
        unchanged = replace(plan, test_file="") == self.plan
        parts = self.parts if unchanged else np.full_like(self.parts, _UNPLACED)
        return Split(plan, np.pad(parts, (0, documents), constant_values=Part.TEST))

    def covering(self, corpus: Corpus, examples: Examples) -> "Split":
        """With a part for each document that lacks one, and with near-duplicates in one part.

        A document only ever moves towards training, because what was learnt from or edited against cannot
        be unseen. That happens when newer ones are added to a split by date, and when it gains a copy there.
        """
        parts = np.full(len(corpus), _UNPLACED, np.uint8)
        parts[: len(self.parts)] = self.parts
        keys, group, strata = _grouped(examples)
        group_parts = np.full(len(keys), _UNPLACED, np.uint8)
        np.minimum.at(group_parts, group, parts)
        fresh = group_parts == _UNPLACED
        if fresh.any() and self.plan.date_column:
            dated = fresh | (group_parts != Part.TEST) | (not self.plan.test_file)
            moments = _earliest(self.plan, corpus, group)[dated]
            by_date = _by_date(self.plan, moments, strata[dated] < len(examples.classes))
            group_parts[dated] = np.minimum(group_parts[dated], by_date)
        elif fresh.any():
            group_parts[fresh] = self.plan.parts_at(_shuffled(keys[fresh], strata[fresh], self.plan.seed)[1])
        parts = group_parts[group]
        return self if np.array_equal(parts, self.parts) else Split(self.plan, parts)


def _earliest(plan: SplitPlan, corpus: Corpus, group: NDArray[np.intp]) -> Moments:
    """When each group of duplicates first came."""
    if plan.date_column not in corpus.columns:
        raise BacaError(f'There is no column "{plan.date_column}" to split by: choose another.')
    moments = parse_dates(corpus.columns[plan.date_column], plan.date_column, plan.date_order).moments
    earliest = np.full(group.max() + 1, "NaT", moments.dtype)
    np.fmin.at(earliest, group, moments)
    return earliest


def _by_date(plan: SplitPlan, moments: Moments, labelled: NDArray[np.bool_]) -> Parts:
    """Shares are of the labelled documents. One moment is never divided; the undated are trained on."""
    # As a number, NaT is the earliest of all.
    times = moments.astype(np.int64)
    ordered = np.sort(times[labelled])
    older = (np.searchsorted(ordered, times, "left") + np.searchsorted(ordered, times, "right")) / 2
    parts = plan.parts_at(np.maximum(1 - older / max(1, len(ordered)), 1e-12))
    parts[np.isnat(moments)] = Part.TRAINING
    if len(np.unique(parts[labelled])) < (3 if plan.test_share else 2):
        raise BacaError(
            f'The labelled documents have too few different dates in "{plan.date_column}" for these shares: '
            "change the shares, or split at random."
        )
    return parts


def sample(examples: Examples, most: int, seed: int) -> NDArray[np.intp]:
    """The rows of at most that many documents, in which the classes keep their shares.

    Those that can be scored on get half of the room, if they need it.
    """
    places = _shuffled(fingerprints(examples.index), _strata(examples), seed)[1]
    scorable = np.flatnonzero(examples.scorable)
    places[scorable[np.argsort(places[scorable], kind="stable")[: most // 2]]] = 0
    return np.sort(np.argsort(places, kind="stable")[:most])


def folds(examples: Examples, count: int, seed: int) -> NDArray[np.intp]:
    """The fold of each document. It is -1 for those that cannot be scored on and copy none that can."""
    keys, group, strata = _grouped(examples)
    scored = np.unique(group[examples.scorable])
    fold = np.full(len(keys), -1)
    fold[scored] = _shuffled(keys[scored], strata[scored], seed)[0] % count
    return fold[group]


def unstratified_folds(
    index: TextIndex, rows: NDArray[np.integer], count: int, seed: int
) -> NDArray[np.intp]:
    """The fold of each of these rows, which are of one class."""
    _, first, group = np.unique(groups(index)[rows], return_index=True, return_inverse=True)
    if len(first) < count:
        first = group = np.arange(len(rows))
    return (np.random.default_rng(seed).permutation(len(first)) % count)[np.argsort(np.argsort(first))[group]]


def _grouped(examples: Examples) -> tuple[NDArray[np.uint64], NDArray[np.intp], NDArray[np.intp]]:
    """The groups of near-duplicates: their keys, each document's group, and their strata."""
    keys, group = np.unique(groups(examples.index), return_inverse=True)
    strata = np.full(len(keys), len(examples.classes))
    np.minimum.at(strata, group, _strata(examples))
    return keys, group, strata


def _strata(examples: Examples) -> NDArray[np.intp]:
    """A document with several labels goes by its rarest; the unlabelled form a last stratum."""
    rarest_first = np.argsort(examples.class_sizes, kind="stable")
    rows, labels = np.divmod(np.flatnonzero(examples.truth), max(1, len(examples.classes)))
    strata = np.full(len(examples), len(examples.classes), np.intp)
    np.minimum.at(strata, rows, np.argsort(rarest_first)[labels])
    return strata


def _shuffled(
    keys: NDArray[np.uint64], strata: NDArray[np.intp], seed: int
) -> tuple[NDArray[np.intp], NDArray[np.float64]]:
    """Shuffles each stratum. Gives each key's rank among all, and its place from 0 to 1 in its stratum."""
    rank = np.argsort(np.lexsort((scrambled(keys, seed), strata)))
    sizes = np.bincount(strata)
    return rank, (rank - (np.cumsum(sizes) - sizes)[strata] + 0.5) / sizes[strata]
