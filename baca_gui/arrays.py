"""Array operations whose NumPy versions hold the GIL for long, which would stall the window."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from baca_gui.kernels import kernel


def distinct(values: NDArray[Any]) -> NDArray[Any]:
    """`np.unique` of whole numbers. That hashes them, which is also slower than sorting if there are many."""
    ordered, first = np.sort(values, axis=None), np.ones(values.size, bool)
    first[1:] = ordered[1:] != ordered[:-1]
    return np.asarray(ordered[first])


def stretches(sources: NDArray[Any], lengths: NDArray[Any], *columns: NDArray[Any]) -> list[NDArray[Any]]:
    """Those that start at `sources`, one after another: their new starts, then each column's."""
    targets = np.concatenate(([0], np.cumsum(lengths)))
    taken = [np.empty(targets[-1], column.dtype) for column in columns]
    for column, part in zip(columns, taken, strict=True):
        width = column.itemsize
        _copy_rows(column.view(np.uint8), sources * width, part.view(np.uint8), targets * width)
    return [targets, *taken]


@kernel
def _copy_rows(source: NDArray[np.uint8], sources: Any, target: NDArray[np.uint8], targets: Any) -> None:
    for row in range(len(sources)):
        read, write = np.uint64(sources[row]), np.uint64(targets[row])
        for step in range(np.uint64(targets[row + 1] - targets[row])):
            target[write + step] = source[read + step]
