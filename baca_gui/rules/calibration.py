"""From scores to probabilities. The numbers are fitted in `evaluation/calibration.py`."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from baca_gui.rules.vote_table import POINTS
from baca_gui.rules.votes import DecisionKind, Predictions

Floats = NDArray[np.float64]
FEATURES = 4
# No sample shows that a label cannot be wrong.
MAX_CONFIDENCE = 0.999
_TINY = 1e-9


def sigmoid(values: Floats) -> Floats:
    return 0.5 + 0.5 * np.tanh(values / 2)


def percent(confidence: float) -> str:
    """Never "100%" or "0%"."""
    return "over 99%" if confidence > 0.99 else "under 1%" if confidence < 0.01 else f"{confidence:.0%}"


class Standing(NamedTuple):
    """What a confidence depends on. A withheld document counts with the labels that it nearly got."""

    scores: Floats
    leader: NDArray[np.intp]
    leading: NDArray[np.bool_]
    """Documents by classes."""
    basis: NDArray[np.uint8]

    @classmethod
    def of(cls, predictions: Predictions, counts_votes: bool) -> "Standing":
        scores = predictions.points / POINTS
        leader = np.where(predictions.label < 0, scores.argmax(axis=1), predictions.label)
        leading = predictions.chosen.copy()
        leading[np.arange(len(leader)), leader] = True
        # Of counts, the ratio matters more than the difference.
        return cls(np.arcsinh(scores) if counts_votes else scores, leader, leading, predictions.basis)

    def take(self, rows: NDArray[np.intp]) -> "Standing":
        return Standing(self.scores[rows], self.leader[rows], self.leading[rows], self.basis[rows])

    @property
    def top(self) -> Floats:
        return self.scores[np.arange(len(self.leader)), self.leader]

    def rivals(self, sharpness: float) -> tuple[Floats, Floats]:
        """The other classes' shares of what the leader leaves, and the leader's log-odds by softmax."""
        others = np.where(self.leading, -1 / _TINY, sharpness * self.scores)
        best = others.max(axis=1)
        shares = np.exp(np.maximum(others - best[:, None], -60))
        total = shares.sum(axis=1)
        return shares / total[:, None], np.clip(sharpness * self.top - best - np.log(total), -60, 60)

    def label_chances(self, weights: Sequence[float]) -> Floats:
        """With several labels: the chance of each."""
        constant, score, gap, given = weights
        scores = self.scores
        return sigmoid(constant + (score + gap) * scores - gap * self.top[:, None] + given * self.leading)

    def features(self, sharpness: float, label_weights: Sequence[float]) -> Floats:
        if label_weights:
            chances = self.label_chances(label_weights)
            all_right = np.where(self.leading, chances, 1 - chances).prod(axis=1).clip(_TINY, 1 - _TINY)
            odds = np.log(all_right / (1 - all_right))
        else:
            odds = self.rivals(sharpness)[1]
        # The straight and the flattened log-odds together let the curve bend.
        return np.column_stack(
            [np.ones(len(odds)), odds, 2 * np.arcsinh(odds / 2), self.basis == DecisionKind.OTHERWISE]
        )


@dataclass(frozen=True)
class Calibration:
    """A logistic curve through how often a model was right on documents that it had not seen."""

    documents: int
    sharpness: float
    """What scores are multiplied by before the softmax."""
    weights: tuple[float, ...]
    """For `Standing.features`."""
    label_weights: tuple[float, ...] = ()
    """For `Standing.label_chances`; none where a document has one label."""
    by_class: tuple[tuple[str, float], ...] = ()
    """Added to the log-odds of a label."""
    always: tuple[tuple[str, float], ...] = ()
    """How often each class's "always" rules were right, if they fired."""
    correction: tuple[float, ...] = ()
    """A shift and a stretch of the log-odds, for the luck of a small held-back part; or none."""

    def log_odds(self, standing: Standing, classes: Sequence[str]) -> Floats:
        odds = standing.features(self.sharpness, self.label_weights) @ self.weights
        shift, stretch = self.correction or (0.0, 1.0)
        return shift + stretch * (odds + _by_label(self.by_class, classes, 0.0)[standing.leader])

    def of_leaders(self, standing: Standing, classes: Sequence[str]) -> Floats:
        """The chance that the leading labels are just the right ones. NaN for untried "always" rules."""
        odds = self.log_odds(standing, classes)
        # The rule of succession: a few documents cannot show certainty.
        chances = (self.documents * sigmoid(odds) + 0.5) / (self.documents + 1)
        ruled = standing.basis == DecisionKind.ALWAYS
        if ruled.any():
            chances[ruled] = _by_label(self.always, classes, np.nan)[standing.leader[ruled]]
        return chances.clip(1 - MAX_CONFIDENCE, MAX_CONFIDENCE)

    def probabilities(self, standing: Standing, classes: Sequence[str], untried: float = np.nan) -> Floats:
        """Documents by classes. With one label a row adds up to 1, and its leader has `of_leaders`."""
        rows, leader = np.arange(len(standing.leader)), standing.leader
        own = np.nan_to_num(self.of_leaders(standing, classes), nan=untried)
        if self.label_weights:
            chances = standing.label_chances(self.label_weights).clip(_TINY, MAX_CONFIDENCE)
            ruled = standing.basis == DecisionKind.ALWAYS
            chances[rows[ruled], leader[ruled]] = np.maximum(own[ruled], chances[rows[ruled], leader[ruled]])
            return chances
        chances = standing.rivals(self.sharpness)[0] * (1 - own[:, None])
        chances[rows, leader] = own
        return chances


def _by_label(values: tuple[tuple[str, float], ...], classes: Sequence[str], missing: float) -> Floats:
    known = dict(values)
    return np.array([known.get(name, missing) for name in classes])
