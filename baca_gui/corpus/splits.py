"""Dividing documents into parts and folds: stratified, seeded, and with duplicates on one side."""

from dataclasses import dataclass, field, replace
from enum import IntEnum

import numpy as np
from numpy.typing import NDArray

from baca_gui.corpus.corpus import Corpus
from baca_gui.corpus.dates import Moments, parse_dates
from baca_gui.corpus.examples import Examples
from baca_gui.corpus.fingerprints import fingerprints, scrambled
from baca_gui.errors import BacaError


class Part(IntEnum):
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
    """Every document has a part, labelled or not, and keeps it when its label changes."""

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
        """With a part for each document that lacks one, and with duplicates in one part.

        Documents can become duplicates later, as when their signatures are ignored. They then go to the
        side that has been learnt from most.
        """
        parts = np.full(len(corpus), _UNPLACED, np.uint8)
        parts[: len(self.parts)] = self.parts
        if self.plan.date_column and (parts == _UNPLACED).any():
            # Added documents change which are the newest.
            parts = Split(self.plan, parts).replanned(self.plan).parts
        prints, first, group = np.unique(fingerprints(examples.index), return_index=True, return_inverse=True)
        group_parts = np.full(len(prints), _UNPLACED, np.uint8)
        np.minimum.at(group_parts, group, parts)
        fresh = group_parts == _UNPLACED
        if fresh.any():
            truth = examples.truth[first[fresh]]
            if self.plan.date_column:
                group_parts[fresh] = _by_date(self.plan, _earliest(self.plan, corpus, group)[fresh], truth)
            else:
                group_parts[fresh] = self.plan.parts_at(_shuffled(prints[fresh], truth, self.plan.seed)[1])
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


def _by_date(plan: SplitPlan, moments: Moments, truth: NDArray[np.bool_]) -> Parts:
    """Shares are of the labelled documents. One moment is never divided; the undated are trained on."""
    labelled = truth.any(axis=1)
    # As a number, NaT is the earliest of all.
    times = moments.astype(np.int64)
    ordered = np.sort(times[labelled])
    older = (np.searchsorted(ordered, times, "left") + np.searchsorted(ordered, times, "right")) / 2
    parts = plan.parts_at(np.maximum(1 - older / max(1, len(ordered)), 1e-12))
    parts[np.isnat(moments)] = Part.TRAINING
    if len(np.unique(parts[labelled])) < 2 + bool(plan.test_share):
        raise BacaError(
            f'The labelled documents have too few different dates in "{plan.date_column}" for these shares: '
            "change the shares, or split at random."
        )
    return parts


def sample(examples: Examples, most: int, seed: int) -> NDArray[np.intp]:
    """The rows of at most that many documents, in which the classes keep their shares."""
    places = _shuffled(fingerprints(examples.index), examples.truth, seed)[1]
    return np.sort(np.argsort(places, kind="stable")[:most])


def folds(examples: Examples, count: int, seed: int) -> NDArray[np.intp]:
    """The fold of each document."""
    prints, first, group = np.unique(fingerprints(examples.index), return_index=True, return_inverse=True)
    return (_shuffled(prints, examples.truth[first], seed)[0] % count)[group]


def _shuffled(
    prints: NDArray[np.uint64], truth: NDArray[np.bool_], seed: int
) -> tuple[NDArray[np.intp], NDArray[np.float64]]:
    """Shuffles each class. Gives each document's rank among all, and its place from 0 to 1 in its class."""
    # A document with several labels goes by its rarest; the unlabelled form a last stratum.
    rarest_first = np.argsort(truth.sum(axis=0), kind="stable")
    strata = np.c_[truth[:, rarest_first], np.ones(len(truth), bool)].argmax(axis=1)
    rank = np.argsort(np.lexsort((scrambled(prints, seed), strata)))
    sizes = np.bincount(strata)
    return rank, (rank - (np.cumsum(sizes) - sizes)[strata] + 0.5) / sizes[strata]
