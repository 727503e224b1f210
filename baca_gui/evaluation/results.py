"""The live figures of a model, and what an edit did to them."""

from dataclasses import dataclass, replace
from enum import Enum
from functools import cached_property
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from baca_gui.corpus.examples import Examples
from baca_gui.corpus.near_duplicates import groups, independent_share
from baca_gui.evaluation.metrics import Scores, rightly_labelled
from baca_gui.rules.votes import Predictions

TWIN_CAVEAT = (
    "The finished model has learnt from the held-back documents, so these figures are those of its twin, "
    "which has the same edits and has not seen them."
)


class Source(Enum):
    """What figures were measured on, in words that follow "on"."""

    HELD_BACK = "held-back documents"
    TWIN = "held-back documents, by the twin"
    CROSS_VALIDATION = "documents, by cross-validation"
    TRAINING = "training documents"
    TEST = "test documents"


class Effect(NamedTuple):
    """The corpus rows that a change put right, and put wrong."""

    fixes: NDArray[np.intp]
    breaks: NDArray[np.intp]
    source: Source
    refitted: NDArray[np.intp] = np.zeros(0, np.intp)
    """Put right or wrong only because other weights, or the margin, moved with it."""


@dataclass(frozen=True, eq=False)
class Evaluation:
    """A model's predictions on some documents, with their true labels."""

    source: Source
    rows: NDArray[np.intp]
    """The corpus row of each example and prediction."""
    examples: Examples
    predictions: Predictions

    @property
    def fair(self) -> bool:
        """Whether the scores may be shown. Those of the training documents only serve to compare edits."""
        return self.source is not Source.TRAINING

    @cached_property
    def scores(self) -> Scores:
        scores = Scores.of(self.examples.classes, self.examples.truth, self.predictions.chosen)
        return replace(scores, independent_share=independent_share(groups(self.examples.index)))

    @cached_property
    def right(self) -> NDArray[np.bool_]:
        return rightly_labelled(self.examples.truth, self.predictions.chosen)

    def since(self, before: "Evaluation") -> Effect:
        """Among the documents that both were measured on."""
        rows, now, then = np.intersect1d(self.rows, before.rows, assume_unique=True, return_indices=True)
        right, was_right = self.right[now], before.right[then]
        return Effect(rows[right & ~was_right], rows[was_right & ~right], self.source)
