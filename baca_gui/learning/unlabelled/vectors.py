"""Documents as vectors: TF-IDF of their words and word pairs, and those reduced to a few hundred numbers.

Columns are ordered by a hash of the words, so nothing depends on term ids.
"""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_matrix

from baca_gui.corpus.fingerprints import scrambled, term_hashes
from baca_gui.corpus.index import TextIndex
from baca_gui.kernels import kernel
from baca_gui.progress import SILENT, Progress
from baca_gui.rules.edits import Edits

Vectors = NDArray[np.float32]
Keys = NDArray[np.uint64]

DIMENSIONS = 300
# A long document keeps only its heaviest features, which bounds the time and costs no accuracy.
MAX_WORDS = 100
MAX_PAIRS = 60
MAX_TOKENS_FOR_PAIRS = 400
STOP_WORD_WEIGHT = 0.5
# Beside an encoder's vector, that of the words has this length.
WORDS_BESIDE_ENCODER = 0.6


def beside(encoded: Vectors, of_words: Vectors) -> Vectors:
    return unit(np.hstack([encoded, WORDS_BESIDE_ENCODER * of_words]))


def unit(vectors: NDArray[Any]) -> Vectors:
    lengths = np.sqrt(np.einsum("ij,ij->i", vectors, vectors))
    return np.asarray(vectors / np.maximum(lengths, 1e-6)[:, None], np.float32)


def centred(vectors: NDArray[Any]) -> Vectors:
    return unit(vectors - vectors.mean(axis=0))


@dataclass(frozen=True, eq=False)
class TfIdf:
    """The features that at least two documents have, and their weights."""

    keys: Keys
    weights: Vectors
    pairs: bool

    @classmethod
    def fitted(cls, index: TextIndex, pairs: bool) -> tuple["TfIdf", csr_matrix]:
        """And the rows of these documents."""
        keys, table = _counts(index, pairs)
        frequency = np.bincount(table.indices, minlength=len(keys))
        weights = np.asarray(1 + np.log((1 + len(index)) / (1 + frequency)), np.float32)
        if not pairs:
            weights[is_stop_word(index)[: len(keys)]] *= STOP_WORD_WEIGHT
        kept, first = np.unique(keys[frequency > 1], return_index=True)
        fitted = cls(kept, weights[frequency > 1][first], pairs)
        return fitted, fitted._weighed(keys, table)

    def rows(self, index: TextIndex) -> csr_matrix:
        """Of unit length, or empty."""
        return self._weighed(*_counts(index, self.pairs))

    def _weighed(self, keys: Keys, table: csr_matrix) -> csr_matrix:
        columns = self.columns(keys)[table.indices]
        known = columns >= 0
        values = (1 + np.log(table.data[known], dtype=np.float32)) * self.weights[columns[known]]
        starts = np.r_[0, np.cumsum(known)][table.indptr]
        rows = csr_matrix((values, columns[known], starts), (table.shape[0], len(self.keys)))
        rows.sort_indices()
        _keep_heaviest(rows.indptr, rows.data, MAX_PAIRS if self.pairs else MAX_WORDS)
        rows.eliminate_zeros()
        return rows

    def columns(self, keys: Keys) -> NDArray[np.int32]:
        """-1 for a key that is no feature."""
        places = np.searchsorted(self.keys, keys).astype(np.int32)
        found = places < len(self.keys)
        found[found] = self.keys[places[found]] == keys[found]
        return np.where(found, places, -1)


def is_stop_word(index: TextIndex) -> NDArray[np.bool_]:
    """By term id."""
    stop = np.zeros(len(index.terms) + 1, bool)
    stop[[index.term_id(term) for term in Edits().banned_terms(index.analyzer)[None]]] = True
    return stop[:-1]


def _counts(index: TextIndex, pairs: bool) -> tuple[Keys, csr_matrix]:
    """The key of each word, or each pair of neighbouring words, and a table of documents by those."""
    if not pairs:
        return term_hashes(index), index.matrix()
    tokens, token_starts = index.plain_tokens()
    counts = (np.diff(token_starts) - 1).clip(0, MAX_TOKENS_FOR_PAIRS)
    starts = np.r_[0, np.cumsum(counts)]
    first = np.arange(starts[-1]) + np.repeat(token_starts[:-1] - starts[:-1], counts)
    hashes = term_hashes(index)[index.form_terms]
    both = scrambled(hashes)[tokens[first]] + hashes[tokens[first + 1]]
    keys, columns = np.unique(both, return_inverse=True)
    table = csr_matrix((np.ones(len(columns), np.float32), columns, starts), (len(index), len(keys)))
    table.sum_duplicates()
    return keys, table


@kernel
def _keep_heaviest(starts: Any, values: Any, most: int) -> None:
    """Zeroes the rest of each row, and gives it unit length."""
    for row in range(len(starts) - 1):
        own = values[starts[row] : starts[row + 1]]
        if len(own) > most:
            own[np.argsort(-own, kind="mergesort")[most:]] = 0
        length = 0.0
        for value in own:
            length += value * value
        for place in range(len(own)):
            own[place] /= np.sqrt(length)


def svd_basis(rows: csr_matrix, progress: Progress = SILENT, dimensions: int = DIMENSIONS) -> Vectors:
    """Features by dimensions, the weightiest first, by subspace iteration.

    Unlike scikit-learn's, it can be cancelled, and it only ever decomposes a small square matrix.
    """
    width = min(dimensions, *rows.shape)
    left = np.random.default_rng(0).standard_normal((rows.shape[0], width), np.float32)
    for step in range(3):
        progress.report("Comparing documents", step / 6)
        left = rows @ (rows.T @ left)
        left = left @ _whitening(left.astype(np.float64))
    right = rows.T @ left
    return np.asarray(right @ _whitening(right))


def _whitening(matrix: NDArray[Any]) -> Vectors:
    """Multiplied by this, `matrix` becomes its left singular vectors."""
    values, vectors = np.linalg.eigh((matrix.T @ matrix).astype(np.float64))
    kept = np.flatnonzero(values > 1e-7 * values.max(initial=0))[::-1]
    return np.asarray(vectors[:, kept] / np.sqrt(values[kept]), np.float32)
