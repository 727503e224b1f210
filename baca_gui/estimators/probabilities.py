"""An estimator's calibration, which waits for its first use so that `fit` does not pay for it."""

from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np
from numpy.typing import NDArray

from baca_gui.corpus.examples import Examples
from baca_gui.evaluation.calibration import MIN_DOCUMENTS, fit_calibration
from baca_gui.evaluation.unseen import cross_validated_sample
from baca_gui.rules.calibration import Calibration, Floats, Standing
from baca_gui.rules.edits import Edits
from baca_gui.rules.model import Model
from baca_gui.rules.votes import DecisionKind, Predictions
from baca_gui.settings import Settings

NOT_CALIBRATED = (
    f"This model gives no probabilities. They are fitted on at least {MIN_DOCUMENTS} different labelled "
    "documents, which in a search must be all of them. A model file of format 1 has none: export it again."
)
_MIN_LEAD = 1e-6


class LazyCalibration:
    """It lets go of the documents once it is fitted, which it is before it is pickled."""

    def __init__(
        self, fit: Callable[[], Calibration | None] | None = None, fitted: Calibration | None = None
    ) -> None:
        self._fit, self._fitted = fit, fitted

    @classmethod
    def of(cls, model: Model, examples: Examples, settings: Settings, edits: Edits) -> "LazyCalibration":
        labelled = examples.labelled
        if labelled.sum() < MIN_DOCUMENTS or (settings.positive and not labelled.all()):
            return cls()
        return cls(partial(_cross_validated, model, examples, settings, edits))

    @property
    def possible(self) -> bool:
        return bool(self._fit or self._fitted)

    def get(self) -> Calibration | None:
        if fit := self._fit:
            self._fitted, self._fit = fit(), None
        return self._fitted

    def __getstate__(self) -> dict[str, Any]:
        return {"_fitted": self.get(), "_fit": None}


def _cross_validated(
    model: Model, examples: Examples, settings: Settings, edits: Edits
) -> Calibration | None:
    sample = cross_validated_sample(model, examples, settings, edits)
    return fit_calibration(sample, model) if sample else None


def probabilities(model: Model, predictions: Predictions, fallback: int) -> Floats:
    """Moved, where they must be, just far enough to agree with `predict`. `fallback` is a class, or -1."""
    assert model.calibration is not None
    standing = Standing.of(predictions, model.counts_votes)
    # Where no rule matched, the fallback is the label. A close call keeps its leader.
    unmatched = (predictions.label < 0) & (predictions.basis != DecisionKind.UNSURE) & (fallback >= 0)
    chances = model.calibration.probabilities(standing, model.classes, untried=0.5)
    if not model.multi_label:
        return _led_by(chances, np.where(unmatched, fallback, standing.leader))
    given = predictions.chosen.copy()
    given[unmatched, fallback] = True
    agreeing = np.where(given, chances.clip(0.5 + _MIN_LEAD, None), chances.clip(None, 0.5 - _MIN_LEAD))
    return np.where(given.any(axis=1, keepdims=True), agreeing, chances)


def _led_by(chances: Floats, leader: NDArray[np.integer]) -> Floats:
    rows, others = np.arange(len(chances)), chances.copy()
    others[rows, leader] = 0
    behind = np.maximum(0, others.max(axis=1) - chances[rows, leader] + _MIN_LEAD)
    chances[rows, leader] += behind
    return chances / chances.sum(axis=1, keepdims=True)
