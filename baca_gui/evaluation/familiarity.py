"""Which documents are least like any that a model has learnt from."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from baca_gui.corpus.fingerprints import fingerprints
from baca_gui.corpus.index import TextIndex
from baca_gui.evaluation.baselines import counts_of, ltc
from baca_gui.kernels import kernel, unsigned
from baca_gui.progress import Progress
from baca_gui.threads import map_threads

# All set by judgement.
_MAX_COMPARED = 20_000
_ROWS_AT_ONCE = 500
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
    nearest = np.zeros(len(rows))
    by_row, by_word = ((each.indptr, each.indices, each.data) for each in (test, known))

    def compare(start: int) -> None:
        progress.check()
        stop = min(start + _ROWS_AT_ONCE, len(rows))
        _nearest(by_row, by_word, own, others, start, stop, np.zeros(len(train)), nearest)

    map_threads(compare, range(0, len(rows), _ROWS_AT_ONCE))
    return rows[np.argsort(nearest, kind="stable")[: len(rows) // 3]]


@kernel
def _nearest(
    test: Any, known: Any, own: Any, others: Any, start: int, stop: int, sums: Any, nearest: Any
) -> None:
    """Each row's greatest product with a column of `known`. No value is negative, so sums only grow."""
    starts, words, values = test
    word_starts, documents, known_values = known
    for row in range(start, stop):
        best = 0.0
        for entry in range(starts[row], starts[row + 1]):
            for other in range(unsigned(word_starts[words[entry]]), unsigned(word_starts[words[entry] + 1])):
                document = np.uint32(documents[other])
                sums[document] += values[entry] * known_values[other]
                # Under cross-validation a document is a known one too, and is not its own neighbour.
                if sums[document] > best and others[document] != own[row]:
                    best = sums[document]
        for entry in range(starts[row], starts[row + 1]):
            for other in range(unsigned(word_starts[words[entry]]), unsigned(word_starts[words[entry] + 1])):
                sums[np.uint32(documents[other])] = 0
        nearest[row] = best
