"""Which words are used alike: those that have the same neighbours."""

from weakref import WeakKeyDictionary

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import coo_matrix, csr_matrix, diags

from baca_gui.corpus.index import TextIndex
from baca_gui.progress import Progress

# Set by judgement, except where a source is named.
WINDOW = 4
MAX_TOKENS = 2_000_000
MIN_DOCUMENTS = 3
# Counts of neighbours are raised to this power, so that a rare one does not seem telling (word2vec's value).
_SMOOTHING = 0.75
_known: WeakKeyDictionary[TextIndex, csr_matrix] = WeakKeyDictionary()


def likeness(index: TextIndex, terms: NDArray[np.intp], progress: Progress) -> NDArray[np.float64]:
    """By term id: the mean cosine between a term's neighbours and those of `terms`."""
    if index not in _known:
        _known[index] = _contexts(index, progress)
    vectors = _known[index]
    return np.asarray(vectors @ np.asarray(vectors[terms].mean(axis=0)).ravel())


def _contexts(index: TextIndex, progress: Progress) -> csr_matrix:
    """Terms by neighbours: unit rows of positive pointwise mutual information."""
    if (step := len(index.tokens) // MAX_TOKENS + 1) > 1:
        index = index.take(np.arange(0, len(index), step))
    tokens, starts = index.plain_tokens()
    terms, size = index.form_terms[tokens], len(index.terms)
    documents = np.repeat(np.arange(len(index)), np.diff(starts))
    common = index.document_frequency[terms] >= MIN_DOCUMENTS
    counts = csr_matrix((size, size), dtype=np.float32)
    for distance in range(1, WINDOW + 1):
        progress.report("Comparing words", distance / (WINDOW + 1))
        same = documents[distance:] == documents[:-distance]
        at = np.flatnonzero(same & common[distance:] & common[:-distance])
        weights = np.full(len(at), 1 / distance, np.float32)
        counts += coo_matrix((weights, (terms[at], terms[at + distance])), (size, size)).tocsr()
    table = (counts + counts.T).tocoo()
    totals = np.bincount(table.row, table.data, size)
    smoothed = totals**_SMOOTHING
    expected = totals[table.row] * smoothed[table.col] / max(1, smoothed.sum())
    table.data = np.log(table.data / expected).clip(0)
    lengths = np.sqrt(np.bincount(table.row, table.data**2, size))
    return csr_matrix(diags(1 / np.maximum(lengths, 1e-9)) @ table.tocsr(), dtype=np.float32)
