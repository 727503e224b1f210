"""Grouping unit vectors, and choosing the few that stand for the rest."""

import heapq
from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_matrix

from baca_gui.learning.unlabelled.vectors import Vectors, unit
from baca_gui.progress import Progress


def k_means(
    vectors: Vectors, centres: Vectors, moves: int, progress: Progress
) -> tuple[NDArray[np.intp], Vectors]:
    """The cluster of each vector, and the centres after they have moved that often."""
    for _ in range(moves):
        progress.check()
        cluster = (vectors @ centres.T).argmax(axis=1)
        members = np.ones(len(cluster), np.float32), (cluster, np.arange(len(cluster)))
        centres = unit(csr_matrix(members, (len(centres), len(cluster))) @ vectors)
    return cluster, centres


def likeness(vectors: Vectors, others: Vectors) -> Vectors:
    """The cosine to the fourth power, so that only close ones count."""
    products = vectors @ others.T
    products.clip(min=0, out=products)
    return np.square(np.square(products, out=products), out=products)


def covering(vectors: Vectors, weights: Vectors, covered: Vectors, progress: Progress) -> Iterator[int]:
    """Each vector in turn: the one that most raises the weighted likeness of all to their nearest chosen one.

    `covered` is that likeness at the start. A gain can only shrink, so few need working out again.
    """
    table = likeness(vectors, vectors)

    def gain(row: int) -> float:
        return float(np.maximum(table[row] - covered, 0) @ weights)

    waiting = [(-gain(row), row) for row in range(len(vectors))]
    heapq.heapify(waiting)
    while waiting:
        progress.check()
        _, row = heapq.heappop(waiting)
        entry = -gain(row), row
        if waiting and entry > waiting[0]:
            heapq.heappush(waiting, entry)
        else:
            covered = np.maximum(covered, table[row])
            yield row
