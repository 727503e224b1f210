"""Dividing documents into parts and folds: stratified, seeded, and with duplicates on one side."""

from dataclasses import dataclass, field
from enum import IntEnum

import numpy as np
from numpy.typing import NDArray

from baca_gui.corpus.corpus import Corpus
from baca_gui.corpus.examples import Examples
from baca_gui.corpus.fingerprints import fingerprints, scrambled
from baca_gui.errors import BacaError


class Part(IntEnum):
    TRAINING = 0
    HELD_BACK = 1
    TEST = 2


@dataclass(frozen=True)
class SplitPlan:
    held_back_share: float = 0.2
    test_share: float = 0.0
    seed: int = 0

    def __post_init__(self) -> None:
        if not (self.held_back_share > 0 and 0 <= self.test_share <= 0.9 - self.held_back_share):
            raise BacaError("Hold some documents back, and leave at least a tenth of them for training.")


@dataclass(frozen=True, eq=False)
class Split:
    """Every document has a part, labelled or not, and keeps it when its label changes."""

    plan: SplitPlan = field(default_factory=SplitPlan)
    parts: NDArray[np.uint8] = field(default_factory=lambda: np.empty(0, np.uint8))

    def covering(self, corpus: Corpus, examples: Examples) -> "Split":
        """With a part for each document beyond those that have one."""
        known = len(self.parts)
        if known == len(corpus):
            return self
        prints = fingerprints(examples.index)
        _, first, group = np.unique(prints, return_index=True, return_inverse=True)
        fresh = first[first >= known]
        place = _shuffled(prints[fresh], examples.truth[fresh], self.plan.seed)[1]
        limits = [self.plan.test_share, self.plan.test_share + self.plan.held_back_share]
        parts = np.zeros(len(corpus), np.uint8)
        parts[:known] = self.parts
        parts[fresh] = np.array([Part.TEST, Part.HELD_BACK, Part.TRAINING])[np.searchsorted(limits, place)]
        parts[known:] = parts[first[group[known:]]]
        return Split(self.plan, parts)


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
