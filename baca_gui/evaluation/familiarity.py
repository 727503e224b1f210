"""Which documents are least like any that a model has learnt from."""

import numpy as np
from numpy.typing import NDArray

from baca_gui.corpus.fingerprints import fingerprints
from baca_gui.corpus.index import TextIndex
from baca_gui.evaluation.baselines import counts_of, ltc
from baca_gui.progress import Progress

# All set by judgement.
_MAX_COMPARED = 20_000
_SIMILARITIES_AT_ONCE = 4_000_000
# Lighter and commoner words hardly decide which document is nearest, and would take most of the time.
_MIN_WEIGHT = 0.05
_MAX_DOCUMENTS_A_WORD = 2_000


def least_familiar(index: TextIndex, train: TextIndex, progress: Progress) -> NDArray[np.intp]:
    """The third of the documents, or of a sample, whose nearest neighbour in `train` is farthest away."""
    rows = np.arange(0, len(index), len(index) // _MAX_COMPARED + 1)
    words = train.document_frequency > 0
    counts = counts_of(train, words)
    telling = np.flatnonzero(train.document_frequency[words] <= _MAX_DOCUMENTS_A_WORD)
    known = ltc(counts, counts)[:, telling].T.tocsr()
    test = ltc(counts_of(index.take(rows), words), counts)[:, telling]
    test.data[test.data < _MIN_WEIGHT] = 0
    test.eliminate_zeros()
    own, others = fingerprints(index)[rows], fingerprints(train)
    nearest, step = np.zeros(len(rows)), _SIMILARITIES_AT_ONCE // len(train) + 1
    for start in range(0, len(rows), step):
        progress.check()
        similar = test[start : start + step] @ known
        sizes = np.diff(similar.indptr)
        # Under cross-validation a document is among the training ones, and must not be its own neighbour.
        similar.data[others[similar.indices] == np.repeat(own[start : start + step], sizes)] = 0
        found = np.flatnonzero(sizes)
        nearest[start + found] = np.maximum.reduceat(similar.data, similar.indptr[found])
    return rows[np.argsort(nearest, kind="stable")[: len(rows) // 3]]
