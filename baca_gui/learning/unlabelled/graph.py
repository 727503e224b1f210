"""A graph that joins each document to those most like it."""

from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_matrix, diags, issparse

from baca_gui.kernels import kernel
from baca_gui.progress import Progress
from baca_gui.threads import map_threads

NEIGHBOURS = 12
_BLOCK = 256


def nearest(queries: Any, documents: Any, progress: Progress, same: bool = False) -> csr_matrix:
    """Queries by documents: the cubed cosine of each one's neighbours. Rows are unit vectors, dense or not.

    If the two are the `same`, no document is its own neighbour.
    """
    count, size = queries.shape[0], documents.shape[0]
    columns = np.zeros((count, NEIGHBOURS), np.int32)
    cosines = np.zeros((count, NEIGHBOURS), np.float32)
    by_feature = documents.T.tocsr() if issparse(documents) else documents.T

    def search(start: int) -> None:
        progress.check()
        rows = slice(start, start + _BLOCK)
        block = queries[rows]
        if issparse(block):
            products = np.zeros((block.shape[0], size), np.float32)
            _multiply(_arrays(block), _arrays(by_feature), products)
        else:
            products = block @ by_feature
        if same:
            np.fill_diagonal(products[:, rows], 0)
        _largest(products, columns[rows], cosines[rows])

    map_threads(search, range(0, count, _BLOCK))
    starts = np.arange(count + 1) * NEIGHBOURS
    links = csr_matrix((cosines.ravel() ** 3, columns.ravel(), starts), (count, size))
    links.eliminate_zeros()
    return links


def neighbour_graph(documents: Any, progress: Progress) -> csr_matrix:
    """Symmetric, and divided by the roots of both ends' degrees."""
    links = nearest(documents, documents, progress, same=True)
    links = links + links.T
    scale = diags(1 / np.sqrt(np.asarray(links.sum(axis=1)).ravel() + np.float32(1e-9)))
    return (scale @ links @ scale).tocsr()


def smoothed(
    values: NDArray[np.float32], graph: csr_matrix, share: float, steps: int, progress: Progress
) -> NDArray[np.float32]:
    """Each row takes that `share` from its neighbours."""
    own, graph = np.float32(1 - share) * values, graph * np.float32(share)
    for _ in range(steps):
        progress.check()
        values = graph @ values
        values += own
    return values


def _arrays(table: csr_matrix) -> tuple[Any, ...]:
    return table.indptr, table.indices, table.data


@kernel
def _multiply(rows: Any, columns: Any, out: Any) -> None:
    (starts, features, values), (other_starts, documents, other_values) = rows, columns
    for row in range(len(out)):
        sums = out[row]
        for entry in range(starts[row], starts[row + 1]):
            feature, value = features[entry], values[entry]
            for other in range(np.uint64(other_starts[feature]), np.uint64(other_starts[feature + 1])):
                sums[np.uint32(documents[other])] += value * other_values[other]


@kernel
def _largest(products: Any, columns: Any, values: Any) -> None:
    """Each row's largest positive values, in falling order."""
    last = values.shape[1] - 1
    for row in range(len(products)):
        least = np.float32(0)
        for column, value in enumerate(products[row]):
            if value > least:
                place = last
                while place and values[row, place - 1] < value:
                    values[row, place], columns[row, place] = values[row, place - 1], columns[row, place - 1]
                    place -= 1
                values[row, place], columns[row, place] = value, column
                least = values[row, last]
