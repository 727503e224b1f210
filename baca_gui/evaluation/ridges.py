"""Many ridge regressions on the same documents, side by side: scikit-learn solves one at a time."""

from typing import Any

import numpy as np
from llvmlite import ir
from numba import types
from scipy.sparse import csc_matrix

from baca_gui.evaluation.label_chances import Floats, Mask
from baca_gui.kernels import intrinsic, kernel, unsigned
from baca_gui.progress import Progress

# Chosen along with the constants of suspects.py.
PENALTY, STEPS = 1.0, 8
LANES = 16  # Regressions at once: a document's values then fill one line of the processor's cache.


def fit_ridges(features: csc_matrix, truth: Mask, learnt: Mask, progress: Progress) -> tuple[Floats, Floats]:
    """Each column of `truth`, from its `learnt` rows, by conjugate gradients. Gives intercepts and duals."""
    means = ((truth & learnt).sum(axis=0) / learnt.sum(axis=0).clip(min=1)).astype(np.float32)
    residuals = np.ascontiguousarray((truth - means) * learnt)
    duals, direction, error = np.zeros_like(residuals), residuals.copy(), _dots(residuals, residuals)
    for _ in range(STEPS):
        progress.check()
        image = gram_product(features, direction) * learnt + PENALTY * direction
        step = error / (_dots(direction, image) + 1e-20)
        duals += step * direction
        residuals -= step * image
        before, error = error, _dots(residuals, residuals)
        direction = residuals + error / (before + 1e-20) * direction
    return means, duals


def gram_product(features: csc_matrix, vectors: Floats) -> Floats:
    """`features @ (features.T @ vectors)`, with no table by feature, which would not fit in any cache."""
    room = np.zeros((2 * len(vectors) + 1) * LANES, np.float32)
    skipped = -room.ctypes.data // room.itemsize % LANES  # Rows that straddle two lines take a third longer.
    padded, product = room[skipped : skipped - LANES].reshape(2, -1, LANES)
    padded[:, : vectors.shape[1]] = vectors
    _add_products(features.indptr, features.indices, features.data, padded, product)
    return product[:, : vectors.shape[1]]


def _dots(first: Floats, second: Floats) -> Floats:
    return np.asarray(np.einsum("ij,ij->j", first, second))


@intrinsic
def _add_lanes(_typing: Any, target: Any, to: Any, source: Any, at: Any, factor: Any) -> Any:
    """`target[to] += factor * source[at]`, as one vector: numba unrolls so short a loop into scalars."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        lanes = ir.VectorType(ir.FloatType(), LANES)

        def row(place: int) -> Any:
            data = context.make_array(signature.args[place])(context, builder, arguments[place]).data
            return builder.gep(builder.bitcast(data, lanes.as_pointer()), [arguments[place + 1]])

        factors = ir.Constant(lanes, None)
        for lane in range(LANES):
            factors = builder.insert_element(factors, arguments[4], ir.IntType(32)(lane))
        added = builder.fmul(factors, builder.load(row(2), align=4))
        builder.store(builder.fadd(builder.load(row(0), align=4), added), row(0), align=4)

    return types.void(target, types.int64, source, types.int64, types.float32), generate


@kernel
def _add_products(starts: Any, rows: Any, values: Any, vectors: Any, product: Any) -> None:
    total = np.empty(LANES, np.float32)
    for feature in range(len(starts) - 1):
        entries = range(unsigned(starts[feature]), unsigned(starts[feature + 1]))
        total[:] = 0
        for entry in entries:
            _add_lanes(total, 0, vectors, rows[entry], values[entry])
        for entry in entries:
            _add_lanes(product, rows[entry], total, 0, values[entry])
