"""Judging each document by a model that never saw it."""

from collections.abc import Callable, Iterator

import numpy as np
from numpy.typing import NDArray

from baca_gui.corpus.examples import Examples
from baca_gui.corpus.splits import folds
from baca_gui.errors import BacaError
from baca_gui.progress import SILENT, Progress
from baca_gui.rules.model import Model
from baca_gui.rules.votes import Predictions

# All set by judgement.
FOLDS = 4
MIN_SCORED = 20
# A fold takes a quarter of a class away. With fewer documents than this, that costs tens of points: of
# two, one is left, and no word reaches the least support.
MIN_CLASS_SIZE = 8
MAX_SHARE_IN_SMALL_CLASSES = 0.25


def obstacle(examples: Examples) -> str:
    """Why cross-validation would give no true figure, if it would not."""
    rows = np.flatnonzero(examples.scorable)
    if len(rows) < min(MIN_SCORED, int(examples.labelled.sum())):
        return (
            "Labels that were searched for, picked or given in bulk cannot show how the rules do on other "
            "documents. Only a random sample can."
        )
    small = ~examples.truth[rows][:, examples.class_sizes >= MIN_CLASS_SIZE].any(axis=1)
    if len(rows) < MIN_SCORED or small.mean() > MAX_SHARE_IN_SMALL_CLASSES:
        return (
            f"There are too few labelled documents for a true figure: it takes {MIN_SCORED} in all, and "
            f"about {MIN_CLASS_SIZE} in each class."
        )
    return ""


def fold_rows(
    examples: Examples, count: int, seed: int, progress: Progress = SILENT, inverted: bool = False
) -> Iterator[tuple[NDArray[np.intp], NDArray[np.intp]]]:
    """For each fold, the rows to train on and the rows to score. `inverted` trains on one fold alone."""
    if reason := obstacle(examples):
        raise BacaError(reason)
    fold = folds(examples, count, seed)
    if fold.max(initial=0) < count - 1:
        raise BacaError(
            f"There are too few different documents for {count} folds: use fewer, or add documents."
        )
    for number in range(count):
        progress.report("Cross-validating", number / count)
        left_out = ((fold == number) != inverted) & (fold >= 0)
        yield np.flatnonzero(~left_out), np.flatnonzero(left_out & examples.scorable)


def cross_validate(
    examples: Examples,
    learn: Callable[[Examples, Progress], Model],
    count: int = FOLDS,
    seed: int = 0,
    progress: Progress = SILENT,
) -> Predictions:
    """A prediction for every scorable document, in order. Its `reasons` are rows of its own fold's model."""
    rows, predictions = [], []
    for outside, inside in fold_rows(examples, count, seed, progress):
        model = learn(examples.take(outside), progress.quiet())
        rows.append(inside)
        predictions.append(model.classify(examples.index.take(inside), progress))
    return Predictions.joined(predictions).take(np.argsort(np.concatenate(rows)))
