"""Judging each document by a model that never saw it."""

from collections.abc import Callable, Iterator

import numpy as np
from numpy.typing import NDArray

from baca_gui.corpus.examples import Examples
from baca_gui.corpus.splits import folds
from baca_gui.errors import BacaError
from baca_gui.progress import SILENT, Progress
from baca_gui.rules.model import Model
from baca_gui.rules.votes import Verdicts

FOLDS = 4


def fold_rows(
    examples: Examples, count: int, seed: int, progress: Progress = SILENT
) -> Iterator[tuple[NDArray[np.intp], NDArray[np.intp]]]:
    """For each fold, the rows outside it and the rows in it."""
    fold = folds(examples, count, seed)
    if fold.max(initial=0) < count - 1:
        raise BacaError(
            f"There are too few different documents for {count} folds: use fewer, or add documents."
        )
    for number in range(count):
        progress.report("Cross-validating", number / count)
        yield np.flatnonzero(fold != number), np.flatnonzero(fold == number)


def cross_validate(
    examples: Examples,
    learn: Callable[[Examples, Progress], Model],
    count: int = FOLDS,
    seed: int = 0,
    progress: Progress = SILENT,
) -> Verdicts:
    """A verdict for every document, in order. Its `reasons` are rows of its own fold's model."""
    rows, verdicts = [], []
    for outside, inside in fold_rows(examples, count, seed, progress):
        model = learn(examples.take(outside), progress.quiet())
        rows.append(inside)
        verdicts.append(model.classify(examples.index.take(inside), progress))
    return Verdicts.joined(verdicts).take(np.argsort(np.concatenate(rows)))
