"""A number for each document that depends on its words alone, not on its row or on term ids."""

from typing import Any
from weakref import WeakKeyDictionary
from zlib import crc32

import numpy as np
from numpy.typing import NDArray

from baca_gui.corpus.index import TextIndex
from baca_gui.corpus.vocabulary import Vocabulary
from baca_gui.kernels import kernel

_known: WeakKeyDictionary[TextIndex, NDArray[np.uint64]] = WeakKeyDictionary()
_term_hashes: WeakKeyDictionary[Vocabulary, NDArray[np.uint64]] = WeakKeyDictionary()


def scrambled(numbers: NDArray[np.uint64], seed: int = 0) -> NDArray[np.uint64]:
    """A one-to-one mix, whose order is a random shuffle for each seed."""
    mixed = numbers + np.uint64((seed + 1) * 0x9E3779B97F4A7C15 % 2**64)
    for shift, multiplier in ((30, 0xBF58476D1CE4E5B9), (27, 0x94D049BB133111EB)):
        mixed = (mixed ^ (mixed >> np.uint64(shift))) * np.uint64(multiplier)
    return mixed ^ (mixed >> np.uint64(31))


@kernel
def _sum_rows(starts: Any, term_ids: Any, counts: Any, term_hashes: Any, sums: Any) -> None:
    for document in range(len(sums)):
        for entry in range(starts[document], starts[document + 1]):
            sums[document] += term_hashes[term_ids[entry]] * np.uint64(counts[entry])


def fingerprints(index: TextIndex) -> NDArray[np.uint64]:
    """Equal for duplicates: documents that have the same words, equally often."""
    if index not in _known:
        _known[index] = _computed(index)
    return _known[index]


def term_hashes(index: TextIndex) -> NDArray[np.uint64]:
    """By term id. The array is shared, so it must not be changed."""
    vocabulary = index.vocabulary
    if vocabulary not in _term_hashes:
        terms = vocabulary.lexicon.terms.lines.encode("utf-8", "surrogatepass").split(b"\n")[:-1]
        _term_hashes[vocabulary] = scrambled(np.fromiter(map(crc32, terms), np.uint64, len(terms)))
    return _term_hashes[vocabulary]


def _computed(index: TextIndex) -> NDArray[np.uint64]:
    sums = np.zeros(len(index), np.uint64)
    _sum_rows(index.starts, index.term_ids, index.counts, term_hashes(index), sums)
    return sums
