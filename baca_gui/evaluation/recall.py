"""How many of the hidden positives a model finds, estimated by hiding known ones."""

from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np

from baca_gui.corpus.examples import Examples
from baca_gui.corpus.near_duplicates import groups, with_near_duplicates
from baca_gui.corpus.splits import unstratified_folds
from baca_gui.errors import BacaError
from baca_gui.evaluation.metrics import interval
from baca_gui.learning.tfp.sides import MIN_POSITIVES, Sides
from baca_gui.progress import SILENT, Progress
from baca_gui.rules.model import Model

FOLDS = 5  # By judgement.


@dataclass(frozen=True)
class Recall:
    """How many of the held-out positives were found."""

    found: int
    held_out: int
    low: float
    """With `high`, Wilson's 95% interval."""
    high: float

    @classmethod
    def of(cls, found: int, held_out: int) -> "Recall":
        return cls(found, held_out, *map(float, interval(found, held_out)))

    @property
    def estimate(self) -> float:
        return self.found / self.held_out


def estimate_recall(
    examples: Examples,
    train: Callable[[Examples, Progress], Model],
    progress: Progress = SILENT,
    seed: int = 0,
) -> Recall:
    """Hides a fifth of the known positives in the pool at a time, trains, and counts those that are found.

    Positives that a search or a review brought to light are never counted: they would flatter it.
    """
    index, sides = examples.index, Sides.of(examples)
    rows, group = sides.positives[examples.scorable[sides.positives]], groups(index)
    if len(rows) < MIN_POSITIVES:
        raise BacaError(
            "Documents that were searched for or ranked high are the easy ones, so recall cannot be "
            f'estimated from them: add some of "{examples.classes[0]}" that were found in another way.'
        )
    # Near-duplicates are hidden together, and count once.
    rows = rows[np.sort(np.unique(group[rows], return_index=True)[1])]
    folds = unstratified_folds(index, rows, FOLDS, seed)
    hiding = [with_near_duplicates(index, rows[folds == fold]) for fold in range(FOLDS)]
    if min(np.count_nonzero(~each[sides.positives]) for each in hiding) < MIN_POSITIVES:
        raise BacaError(
            f'Too few documents are labelled "{examples.classes[0]}" to hold some out and estimate recall: '
            "label more."
        )
    found = 0
    for fold in range(FOLDS):
        progress.report("Estimating recall", fold / FOLDS)
        hidden, truth = rows[folds == fold], examples.truth.copy()
        truth[hiding[fold]] = False
        model = train(replace(examples, truth=truth), progress.quiet())
        found += int(model.classify(index.take(hidden), progress.quiet()).chosen[:, 0].sum())
    return Recall.of(found, len(rows))
