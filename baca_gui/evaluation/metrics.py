"""Scores of predictions. Truth and predictions are both tables of documents by classes."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray


def _ratio(part: ArrayLike, whole: ArrayLike) -> NDArray[np.float64]:
    return np.asarray(part) / np.maximum(whole, 1)


def rightly_labelled(truth: NDArray[np.bool_], chosen: NDArray[np.bool_]) -> NDArray[np.bool_]:
    """The documents that got all their labels and no other."""
    return np.asarray((truth == chosen).all(axis=1))


class Average(NamedTuple):
    precision: float
    recall: float
    f1: float


@dataclass(frozen=True, eq=False)
class Scores:
    """A document with no label counts as wrong. A ratio of nothing to nothing is 0."""

    classes: tuple[str, ...]
    documents: int
    right: int
    no_label: int
    hits: NDArray[np.int64]
    actual: NDArray[np.int64]
    predicted: NDArray[np.int64]

    @classmethod
    def of(cls, classes: tuple[str, ...], truth: NDArray[np.bool_], chosen: NDArray[np.bool_]) -> "Scores":
        right, no_label = int(rightly_labelled(truth, chosen).sum()), int((~chosen.any(axis=1)).sum())
        counts = ((truth & chosen).sum(axis=0), truth.sum(axis=0), chosen.sum(axis=0))
        return cls(classes, len(truth), right, no_label, *counts)

    @property
    def accuracy(self) -> float:
        return float(_ratio(self.right, self.documents))

    @property
    def precision(self) -> NDArray[np.float64]:
        return _ratio(self.hits, self.predicted)

    @property
    def recall(self) -> NDArray[np.float64]:
        return _ratio(self.hits, self.actual)

    @property
    def f1(self) -> NDArray[np.float64]:
        return _ratio(2 * self.hits, self.actual + self.predicted)

    @property
    def macro(self) -> Average:
        """Over the classes that some document has or was given."""
        seen = self.actual + self.predicted > 0
        per_class = (self.precision, self.recall, self.f1)
        return Average(*(float(_ratio(values[seen].sum(), seen.sum())) for values in per_class))

    @property
    def micro(self) -> Average:
        hits, actual, predicted = self.hits.sum(), self.actual.sum(), self.predicted.sum()
        return Average(*_ratio([hits, hits, 2 * hits], [predicted, actual, actual + predicted]).tolist())
