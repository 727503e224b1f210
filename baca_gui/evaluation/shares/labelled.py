"""What shares are estimated from: a model's answers for a batch, and for a sample whose classes are known."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from baca_gui.rules.calibration import Standing
from baca_gui.rules.model import Model
from baca_gui.rules.votes import Predictions

Table = NDArray[np.bool_]
# Both were tuned on training files.
SURE, MAX_LIKELY_CLASSES = 0.9, 8


class Labelled(NamedTuple):
    """Documents as a calibrated model labelled them."""

    given: Table
    """Documents by classes. A document that got no label has none."""
    sure: Table
    """By document. Sure labels err less, and counting them apart narrows the intervals."""
    likely: NDArray[np.int32]
    """Each document's likeliest classes."""
    chances: NDArray[np.float32]
    """Of those classes."""

    @classmethod
    def of(cls, model: Model, predictions: Predictions) -> "Labelled":
        assert model.calibration is not None
        standing = Standing.of(predictions, model.counts_votes)
        chances = model.calibration.probabilities(standing, model.classes, untried=0.5)
        return cls.of_chances(predictions.chosen, model.confidence(predictions) >= SURE, chances)

    @classmethod
    def of_chances(cls, given: Table, sure: Table, chances: NDArray[np.floating]) -> "Labelled":
        kept = min(MAX_LIKELY_CLASSES, chances.shape[1])
        likely = np.argpartition(-chances, kept - 1, axis=1)[:, :kept].astype(np.int32)
        return cls(given, sure, likely, np.take_along_axis(chances, likely, axis=1).astype(np.float32))

    @classmethod
    def joined(cls, parts: Sequence["Labelled"]) -> "Labelled":
        return cls(*map(np.concatenate, zip(*parts, strict=True)))

    def take(self, rows: Any) -> "Labelled":
        return Labelled(self.given[rows], self.sure[rows], self.likely[rows], self.chances[rows])


@dataclass(frozen=True, eq=False)
class ErrorRates:
    """A model's answers for random documents that it has not seen, and their true classes."""

    labelled: Labelled
    truth: Table
    multi_label: bool
    independent_share: float = 1.0


def tally(group_of: NDArray[np.intp], groups: int, table: Table) -> NDArray[np.intp]:
    """Groups by the table's columns."""
    rows, columns = np.nonzero(table)
    width = table.shape[1]
    return np.bincount(group_of[rows] * width + columns, minlength=groups * width).reshape(groups, width)
