"""The teacher's two linear models: an exact one of the known examples, and a quick one of the pool."""

from typing import Any

import numpy as np
from scipy.linalg import cho_factor, cho_solve
from scipy.sparse import csr_matrix

from baca_gui.kernels import kernel
from baca_gui.learning.unlabelled.vectors import Vectors
from baca_gui.progress import Progress

KNOWN_RIDGE = 0.5
POOL_RIDGE = 0.3
SWEEPS = 2


class KernelRidge:
    """Features come in blocks, dense or sparse: the known examples' rows, the pool's, and a weight."""

    def __init__(self, blocks: list[tuple[Any, Any, float]]) -> None:
        self._blocks = blocks
        gram = KNOWN_RIDGE * np.eye(blocks[0][0].shape[0])
        for known, _, weight in blocks:
            products = known @ known.T
            gram += weight * (products.toarray() if isinstance(known, csr_matrix) else products)
        self._factor = cho_factor(gram, overwrite_a=True, check_finite=False)

    def scores(self, targets: Vectors) -> Vectors:
        """Of the pool, given those that the known examples should have."""
        duals = np.ascontiguousarray(cho_solve(self._factor, targets, check_finite=False), np.float32)
        return np.sum([pool @ (known.T @ (weight * duals)) for known, pool, weight in self._blocks], axis=0)


class PoolRidge:
    """Dual coordinate descent. Each fit starts where the last one ended."""

    def __init__(self, features: csr_matrix, classes: int) -> None:
        self._table = features.indptr, features.indices, features.data
        self._duals = np.zeros((features.shape[0], classes), np.float32)
        self._weights = np.zeros((features.shape[1], classes), np.float32)

    def left_out_scores(self, targets: Vectors, importance: Vectors, progress: Progress) -> Vectors:
        """Each document's scores without its own part in the fit, so that no guess confirms itself."""
        scores = np.empty_like(self._duals)
        slack = (POOL_RIDGE / importance.clip(min=1e-12)).astype(np.float32)
        targets = np.ascontiguousarray(targets, np.float32)
        for _ in range(SWEEPS):
            progress.check()
            _sweep(*self._table, targets, slack, self._duals, self._weights, scores)
        return scores


@kernel
def _sweep(
    starts: Any, features: Any, values: Any, targets: Any, slack: Any, duals: Any, weights: Any, scores: Any
) -> None:
    classes = targets.shape[1]
    step = np.zeros(classes, np.float32)
    for row in range(len(targets)):
        step[:] = 0
        square = np.float32(0)
        for entry in range(starts[row], starts[row + 1]):
            value, own = values[entry], weights[features[entry]]
            square += value * value
            for label in range(classes):
                step[label] += value * own[label]
        for label in range(classes):
            scores[row, label] = step[label] - square * duals[row, label]
            dual = (targets[row, label] - scores[row, label]) / (square + slack[row])
            step[label], duals[row, label] = dual - duals[row, label], dual
        for entry in range(starts[row], starts[row + 1]):
            value, own = values[entry], weights[features[entry]]
            for label in range(classes):
                own[label] += value * step[label]
