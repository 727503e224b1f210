"""TF-IDF of whole documents, for the linear models that order documents and never ship.

A feature is known by a hash of its words, so nothing depends on term ids.
"""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import NamedTuple
from zlib import crc32

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_matrix

from baca_gui.arrays import stretches
from baca_gui.corpus.fingerprints import scrambled
from baca_gui.text.numbering import Numbering

Keys = NDArray[np.uint64]

MAX_TOKENS = 2_000  # Of a document. By judgement: it bounds the time.


def hashed(words: Iterable[str]) -> Keys:
    return scrambled(np.fromiter((crc32(word.encode("utf-8", "surrogatepass")) for word in words), np.uint64))


class Grams(NamedTuple):
    """The keys of each document's words or pairs, one document after another."""

    keys: Keys
    starts: NDArray[np.int64]

    def first(self, most: int, skip: int = 0, spare: int = 0) -> "Grams":
        """At most so many of each document, without its first `skip` and its last `spare`."""
        counts = (np.diff(self.starts) - skip - spare).clip(0, most)
        starts, keys = stretches(self.starts[:-1] + skip, counts, self.keys)
        return Grams(keys, starts)

    def pairs(self) -> "Grams":
        left, right = self.first(MAX_TOKENS, spare=1), self.first(MAX_TOKENS, skip=1)
        return Grams(scrambled(left.keys) + right.keys, left.starts)


@dataclass(frozen=True, eq=False)
class Block:
    """One kind of feature: those that at least two documents have, since no other can teach anything."""

    keys: Keys
    idf: NDArray[np.float32]
    rows: csr_matrix
    """Sublinear TF-IDF, not yet scaled."""
    squares: NDArray[np.float64]
    """Each document's squared length, with the features that were dropped."""

    @classmethod
    def of(cls, grams: Grams, min_documents: int = 2) -> "Block":
        keys, columns = unique_inverse(grams.keys)
        shape = len(grams.starts) - 1, len(keys)
        rows = csr_matrix((np.ones(len(columns), np.float32), columns, grams.starts.copy()), shape)
        rows.sum_duplicates()
        frequency = np.bincount(rows.indices, minlength=len(keys))
        idf = np.asarray(1 + np.log((1 + shape[0]) / (1 + frequency)), np.float32)
        rows.data = (1 + np.log(rows.data)) * idf[rows.indices]
        kept = frequency >= min_documents
        return cls(keys[kept], idf[kept], rows[:, kept], squared_lengths(rows))

    def columns(self, keys: Keys) -> NDArray[np.intp]:
        """-1 for a key that is no feature."""
        return places_in(self.keys, keys)

    def with_row(self, keys: Keys) -> "Block":
        """The same features, of one other text."""
        columns = np.setdiff1d(self.columns(keys), [-1])
        row = csr_matrix((self.idf[columns], columns, [0, len(columns)]), (1, len(self.keys)))
        return Block(self.keys, self.idf, row, squared_lengths(row))


def places_in(ordered: NDArray[np.integer], keys: NDArray[np.integer]) -> NDArray[np.intp]:
    """-1 for a key that is not there."""
    places = np.searchsorted(ordered, keys)
    found = places < len(ordered)
    found[found] = ordered[places[found]] == keys[found]
    return np.where(found, places, -1)


def unique_inverse(keys: Keys) -> tuple[Keys, NDArray[np.int32]]:
    """As NumPy's, but it sorts only the distinct keys. In steps, so that the table grows only with those."""
    numbering, numbers, distinct = Numbering(), [], []
    for part in np.array_split(keys, 1 + len(keys) // 2**18):
        own, firsts = numbering.add(scrambled(part))
        numbers.append(own)
        distinct.append(part[firsts])
    order = np.argsort(found := np.concatenate(distinct))
    return found[order], np.argsort(order).astype(np.int32).take(np.concatenate(numbers))


def squared_lengths(rows: csr_matrix) -> NDArray[np.float64]:
    return np.asarray(rows.power(2).sum(axis=1), np.float64).ravel()


def scaled(rows: csr_matrix, squares: NDArray[np.float64], share: float) -> csr_matrix:
    """Rows of those squared lengths, scaled to a squared length of `share`."""
    factors = np.sqrt(share / np.maximum(squares, 1e-12)).astype(np.float32)
    values = rows.data * np.repeat(factors, np.diff(rows.indptr))
    return csr_matrix((values, rows.indices, rows.indptr), rows.shape)
