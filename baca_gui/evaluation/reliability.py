"""Whether a confidence of 80% is right 80% of the time."""

from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray

from baca_gui.corpus.near_duplicates import groups
from baca_gui.evaluation.calibration import Sample, fit_calibration
from baca_gui.evaluation.metrics import interval
from baca_gui.evaluation.results import Evaluation, Source
from baca_gui.rules.calibration import Floats
from baca_gui.rules.model import Model
from baca_gui.wording import counted

BINS = 10
_FOLDS = 5


@dataclass(frozen=True, eq=False)
class Reliability:
    """For each tenth of the scale that has documents."""

    tenths: NDArray[np.intp]
    documents: NDArray[np.intp]
    confidence: Floats
    right: Floats
    tenth_of: NDArray[np.intp]
    """By document, or -1 for one without a confidence."""

    @classmethod
    def of(cls, confidence: Floats, right: NDArray[np.bool_]) -> "Reliability":
        known = ~np.isnan(confidence)
        tenth_of = np.full(len(known), -1)
        tenth_of[known] = np.minimum(confidence[known] * BINS, BINS - 1)
        tenths, place, documents = np.unique(tenth_of[known], return_inverse=True, return_counts=True)
        means = (np.bincount(place, values[known]) / documents for values in (confidence, right))
        return cls(tenths, documents, next(means), next(means), tenth_of)

    @property
    def error(self) -> float:
        """The expected calibration error."""
        return float(np.average(np.abs(self.confidence - self.right), weights=self.documents))

    @property
    def intervals(self) -> tuple[Floats, Floats]:
        return interval(self.right * self.documents, self.documents)

    def __str__(self) -> str:
        return (
            f"On {counted(int(self.documents.sum()), 'document')}, the confidence is on average "
            f"{100 * self.error:.1f} points from the share that is right."
        )


def reliability(evaluation: Evaluation, model: Model) -> Reliability | None:
    """`model` is calibrated. No document gets its confidence from a curve that was fitted on it."""
    classes = evaluation.examples.classes[: len(model.classes)]
    if model.calibration is None or not evaluation.fair or classes != model.classes:
        return None
    if evaluation.source is Source.TEST:
        # A test file may have classes that the model lacks.
        known, given = len(model.classes), evaluation.predictions
        confidence = model.confidence(
            replace(given, points=given.points[:, :known], chosen=given.chosen[:, :known])
        )
    else:
        sample, confidence = Sample.of(evaluation, model), np.full(len(evaluation.rows), np.nan)
        fold = np.unique(groups(evaluation.examples.index), return_inverse=True)[1] % _FOLDS
        for number in range(_FOLDS):
            inside = np.flatnonzero((fold == number) & (evaluation.predictions.label >= 0))
            if calibration := fit_calibration(sample.take(np.flatnonzero(fold != number)), model):
                confidence[inside] = calibration.of_leaders(sample.standing.take(inside), model.classes)
    return None if np.isnan(confidence).all() else Reliability.of(confidence, evaluation.right)
