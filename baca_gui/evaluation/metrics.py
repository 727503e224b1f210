"""Scores of predictions. Truth and predictions are both tables of documents by classes."""

from dataclasses import dataclass
from statistics import NormalDist
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray


def _ratio(part: ArrayLike, whole: ArrayLike) -> NDArray[np.float64]:
    return np.asarray(part) / np.maximum(whole, 1)


def rightly_labelled(truth: NDArray[np.bool_], chosen: NDArray[np.bool_]) -> NDArray[np.bool_]:
    """The documents that got all their labels and no other."""
    return np.asarray((truth == chosen).all(axis=1))


def interval(part: ArrayLike, whole: ArrayLike, confidence: float = 0.95) -> tuple[Any, Any]:
    """Wilson's interval for a share. Of no documents at all, it runs from 0 to 1."""
    part, whole = np.asarray(part, float), np.asarray(whole, float)
    z = NormalDist().inv_cdf((1 + confidence) / 2)
    centre = part + z**2 / 2
    reach = z * np.sqrt(part * (1 - _ratio(part, whole)) + z**2 / 4)
    return np.maximum((centre - reach) / (whole + z**2), 0), np.minimum((centre + reach) / (whole + z**2), 1)


def kappa(truth: NDArray[np.bool_], chosen: NDArray[np.bool_]) -> float:
    """Cohen's kappa. "No label" is one more answer, and so is each combination of several labels."""
    size = len(truth)
    packed = np.packbits(np.r_[truth, chosen], axis=1)
    answers, kind = np.unique(packed.view(f"V{packed.shape[1]}").ravel(), return_inverse=True)
    actual, predicted = (np.bincount(side, minlength=len(answers)) for side in (kind[:size], kind[size:]))
    by_chance = int(actual @ predicted)
    agreed = int((kind[:size] == kind[size:]).sum())
    return float(_ratio(size * agreed - by_chance, size**2 - by_chance))


class Average(NamedTuple):
    """Scores averaged over the classes."""

    precision: float
    recall: float
    f1: float


@dataclass(frozen=True, eq=False)
class Scores:
    """Accuracy, precision and recall. A document with no label counts as wrong, and 0 / 0 is 0."""

    classes: tuple[str, ...]
    documents: int
    right: int
    no_label: int
    hits: NDArray[np.int64]
    actual: NDArray[np.int64]
    predicted: NDArray[np.int64]
    independent_share: float = 1.0
    """Under 1 where near-duplicates were scored, which widens the interval."""

    @classmethod
    def of(cls, classes: tuple[str, ...], truth: NDArray[np.bool_], chosen: NDArray[np.bool_]) -> "Scores":
        right, no_label = int(rightly_labelled(truth, chosen).sum()), int((~chosen.any(axis=1)).sum())
        counts = ((truth & chosen).sum(axis=0), truth.sum(axis=0), chosen.sum(axis=0))
        return cls(classes, len(truth), right, no_label, *counts)

    @property
    def accuracy(self) -> float:
        return float(_ratio(self.right, self.documents))

    @property
    def accuracy_interval(self) -> tuple[float, float]:
        low, high = interval(self.right * self.independent_share, self.documents * self.independent_share)
        return float(low), float(high)

    @property
    def decided(self) -> int:
        return self.documents - self.no_label

    @property
    def no_label_share(self) -> float:
        return float(_ratio(self.no_label, self.documents))

    @property
    def decided_accuracy(self) -> float:
        return float(_ratio(self.right, self.decided))

    @property
    def seen(self) -> NDArray[np.bool_]:
        """The classes that some document has or was given."""
        return self.actual + self.predicted > 0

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
        seen = self.seen
        per_class = (self.precision, self.recall, self.f1)
        return Average(*(float(_ratio(values[seen].sum(), seen.sum())) for values in per_class))

    @property
    def micro(self) -> Average:
        hits, actual, predicted = self.hits.sum(), self.actual.sum(), self.predicted.sum()
        return Average(*_ratio([hits, hits, 2 * hits], [predicted, actual, actual + predicted]).tolist())
