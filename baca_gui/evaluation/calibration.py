"""Fitting a model's confidence on documents that it has not seen."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from baca_gui.evaluation.results import Evaluation
from baca_gui.rules.calibration import Calibration, Floats, Standing, sigmoid
from baca_gui.rules.model import Model
from baca_gui.rules.votes import DecisionKind

MIN_DOCUMENTS = 10
# More would slow an edit, and hardly move the curve.
MAX_DOCUMENTS, MAX_CELLS = 10_000, 40_000
# Before any document is seen, the softmax is believed. The spreads were tuned on training files.
PRIOR_WEIGHTS, PRIOR_SPREADS = np.array([0.0, 1.0, 0.0, 0.0]), np.array([1.0, 0.5, 0.5, 1.0])
CLASS_SPREAD = 0.3
_STEPS = 30


class Sample(NamedTuple):
    """A model's standing on documents that it has not seen, and their true classes."""

    standing: Standing
    truth: NDArray[np.bool_]

    @classmethod
    def of(cls, evaluation: Evaluation, model: Model) -> "Sample":
        return cls(Standing.of(evaluation.predictions, model.counts_votes), evaluation.examples.truth)

    @classmethod
    def joined(cls, parts: Sequence["Sample"]) -> "Sample":
        standing = Standing(*map(np.concatenate, zip(*(part.standing for part in parts), strict=True)))
        return cls(standing, np.concatenate([part.truth for part in parts]))

    def take(self, rows: NDArray[np.intp]) -> "Sample":
        return Sample(self.standing.take(rows), self.truth[rows])

    def thinned(self, most: int) -> "Sample":
        size = len(self.truth)
        return self if size <= most else self.take(np.linspace(0, size - 1, most).astype(np.intp))

    def voted(self) -> "Sample":
        """Without the documents that an "always" rule decided."""
        return self.take(np.flatnonzero(self.standing.basis != DecisionKind.ALWAYS))

    @property
    def right(self) -> NDArray[np.bool_]:
        return np.asarray((self.standing.leading == self.truth).all(axis=1))


def fit_calibration(sample: Sample, model: Model, correction: tuple[float, ...] = ()) -> Calibration | None:
    """None if there are too few documents."""
    sample = sample.thinned(MAX_DOCUMENTS)
    if len(sample.truth) < MIN_DOCUMENTS or len(model.classes) < 2:
        return None
    voted, ruled = sample.voted(), sample.standing.basis == DecisionKind.ALWAYS
    sharpness, label_weights = (1.0, _label_weights(voted)) if model.multi_label else (_sharpness(voted), ())
    features, right = voted.standing.features(sharpness, label_weights), voted.right
    weights = _logistic(features, right, PRIOR_WEIGHTS, PRIOR_SPREADS)
    offsets = _class_offsets(features @ weights, right, voted.standing.leader, len(model.classes))
    return Calibration(
        len(voted.truth),
        sharpness,
        tuple(weights.tolist()),
        label_weights,
        tuple(zip(model.classes, offsets.round(2).tolist(), strict=True)),
        _always(sample.take(np.flatnonzero(ruled)), model.classes),
        correction,
    )


def corrected(calibration: Calibration, larger: Sample, model: Model) -> Calibration:
    """With the shift and stretch that make its log-odds suit a larger sample.

    They are relative to the curve, so they still hold when an edit has changed the scale of the scores.
    """
    voted = larger.voted()
    odds = replace(calibration, correction=()).log_odds(voted.standing, model.classes)
    features = np.column_stack([np.ones(len(odds)), odds])
    correction = _logistic(features, voted.right, PRIOR_WEIGHTS[:2], PRIOR_SPREADS[:2])
    return replace(calibration, correction=tuple(correction.tolist()))


def _sharpness(sample: Sample) -> float:
    """Temperature scaling, with a prior that keeps it finite where every document is right."""
    sample = sample.thinned(max(200, MAX_CELLS // sample.truth.shape[1]))
    scores = sample.standing.scores - sample.standing.scores.max(axis=1, keepdims=True)
    lead = -np.partition(scores, -2, axis=1)[:, -2].sum() / max(1, len(scores))
    if lead <= 0:
        return 1.0
    true = (scores * sample.truth).sum()
    sharpness = 2 / lead
    for _ in range(_STEPS):
        chances = np.exp(np.maximum(sharpness * scores, -60))
        chances /= chances.sum(axis=1, keepdims=True)
        weighted = chances * scores
        mean = weighted.sum(axis=1)
        slope = true - mean.sum() + 1 / sharpness - lead / 3
        step = slope / ((weighted * scores).sum() - mean @ mean + 1 / sharpness**2)
        sharpness = max(sharpness + step, sharpness / 3)
        if abs(step) < 1e-3 * sharpness:
            break
    return float(sharpness)


def _label_weights(sample: Sample) -> tuple[float, ...]:
    """Most cells are classes that a document neither has nor got: a few stand for them all."""
    standing, plain = sample.standing, ~(sample.truth | sample.standing.leading)
    cells = np.flatnonzero(plain)
    kept = cells[np.random.default_rng(0).integers(0, len(cells), min(len(cells), MAX_CELLS // 2))]
    kept = kept if len(kept) < len(cells) else cells
    rows, labels = np.divmod(np.append(kept, np.flatnonzero(~plain)), plain.shape[1])
    counts = np.where(plain[rows, labels], len(cells) / max(1, len(kept)), 1.0)
    scores = standing.scores[rows, labels]
    features = [np.ones(len(rows)), scores, scores - standing.top[rows], standing.leading[rows, labels]]
    truth = sample.truth[rows, labels]
    return tuple(_logistic(np.column_stack(features), truth, np.zeros(4), np.full(4, 3.0), counts).tolist())


def _logistic(
    features: Floats, right: NDArray[np.bool_], prior: Floats, spreads: Floats, counts: Floats | float = 1.0
) -> Floats:
    """Newton's method from zero, where it does not overshoot. scikit-learn's takes no prior mean."""
    weights, precision = np.zeros(len(prior)), spreads**-2.0
    for _ in range(_STEPS):
        chances = sigmoid(features @ weights)
        slope = features.T @ (counts * (right - chances)) - precision * (weights - prior)
        curvature = (features.T * (counts * chances * (1 - chances))) @ features + np.diag(precision)
        step = np.linalg.solve(curvature, slope)
        weights += step / max(1, np.abs(step).max() / 3)
        if np.abs(step).max() < 1e-4:
            break
    return weights


def _class_offsets(odds: Floats, right: NDArray[np.bool_], leader: NDArray[np.intp], classes: int) -> Floats:
    """An edit can spoil one class alone, which the common curve would hardly notice."""
    offsets, precision = np.zeros(classes), CLASS_SPREAD**-2
    for _ in range(6):
        chances = sigmoid(odds + offsets[leader])
        slope = np.bincount(leader, right - chances, classes) - precision * offsets
        offsets += (slope / (np.bincount(leader, chances * (1 - chances), classes) + precision)).clip(-1, 1)
    return offsets


def _always(ruled: Sample, classes: Sequence[str]) -> tuple[tuple[str, float], ...]:
    fired = np.bincount(ruled.standing.leader, minlength=len(classes))
    rates = (np.bincount(ruled.standing.leader, ruled.right, len(classes)) + 0.5) / (fired + 1)
    return tuple((classes[label], float(rates[label])) for label in np.flatnonzero(fired).tolist())
