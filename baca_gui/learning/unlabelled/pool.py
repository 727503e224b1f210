"""All that the teacher knows of a corpus before any label. It is the slow part, so the last one is kept."""

from collections.abc import Hashable, Sequence
from dataclasses import dataclass
from functools import cached_property
from threading import Lock

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_matrix, diags, hstack

from baca_gui.corpus.examples import Unlabelled
from baca_gui.corpus.fingerprints import fingerprints, scrambled
from baca_gui.corpus.index import TextIndex
from baca_gui.errors import BacaError
from baca_gui.learning.unlabelled.encoder import encode
from baca_gui.learning.unlabelled.encoder_files import at_hand
from baca_gui.learning.unlabelled.graph import nearest, neighbour_graph, smoothed
from baca_gui.learning.unlabelled.vectors import TfIdf, Vectors, beside, centred, svd_basis, unit
from baca_gui.progress import SILENT, Progress

# The search for neighbours is quadratic, so a larger corpus is stood for by a random sample.
MAX_POOL = 20_000
GRAPH_DIMENSIONS = 100
SMOOTHING = 0.8
SMOOTHING_STEPS = 8
PAIRS_IN_SELF_TRAINING = 0.6
UNSMOOTHED_ENCODING = 0.5


@dataclass(frozen=True, eq=False)
class Encoding:
    """An encoder's vectors of the pool's documents."""

    encoder: str
    mean: Vectors
    vectors: Vectors


@dataclass(frozen=True, eq=False)
class Pool:
    """Its members are distinct documents that have words, in a shuffled order that depends on those alone."""

    rows: NDArray[np.intp]
    """The row of each member in the corpus."""
    member_of: NDArray[np.intp]
    """By row of the corpus: the member that has the same words, or -1."""
    weights: tuple[TfIdf, TfIdf]
    features: csr_matrix
    """TF-IDF of words, and beside it that of word pairs."""
    graph: csr_matrix
    vectors: Vectors
    """Smoothed over the graph, centred, and of unit length."""
    encoding: Encoding | None

    def __len__(self) -> int:
        return len(self.rows)

    @cached_property
    def self_training_features(self) -> csr_matrix:
        table = self.features
        is_pair = table.indices >= len(self.weights[0].keys)
        values = np.where(is_pair, table.data * np.float32(PAIRS_IN_SELF_TRAINING), table.data)
        return csr_matrix((values, table.indices, table.indptr), table.shape)

    @property
    def dense_blocks(self) -> list[tuple[Vectors, float]]:
        """Each with the length that it has among the features."""
        encoded = [(self.encoding.vectors, UNSMOOTHED_ENCODING)] if self.encoding else []
        return [(self.vectors, 1.0), *encoded]

    def members(self, rows: NDArray[np.intp]) -> NDArray[np.bool_]:
        """Which members stand for any of these rows."""
        found = np.zeros(len(self) + 1, bool)
        found[self.member_of[rows]] = True
        return found[:-1]

    def placed(
        self, index: TextIndex, texts: Sequence[str], progress: Progress
    ) -> tuple[csr_matrix, csr_matrix]:
        """For documents that are no members: links to the members most like them, and their features."""
        words, pairs = (each.rows(index) for each in self.weights)
        links = nearest(words, self.features[:, : words.shape[1]], progress)
        if self.encoding:
            encoded = unit(encode(self.encoding.encoder, texts, progress) - self.encoding.mean)
            links += nearest(encoded, self.encoding.vectors, progress)
        return summing_to_one(links), hstack([words, pairs], "csr")


def summing_to_one(links: csr_matrix) -> csr_matrix:
    sums = np.asarray(links.sum(axis=1), np.float32).ravel()
    return csr_matrix(diags(1 / sums.clip(min=1e-12)) @ links, dtype=np.float32)


_last: dict[Hashable, Pool] = {}
_building = Lock()


def pool_of(corpus: Unlabelled, encoder: str = "", progress: Progress = SILENT) -> Pool:
    """It does not depend on which documents are labelled. The encoder must be on this machine."""
    content = len(corpus.texts), hash(tuple(corpus.texts)), corpus.compared.tobytes()
    key = content, repr(corpus.index.analyzer.to_json()), encoder and at_hand(encoder)
    while not _building.acquire(timeout=0.1):
        progress.report("Comparing documents")
    try:
        if key not in _last:
            _last.clear()
            _last[key] = _built(corpus, encoder, progress)
        return _last[key]
    finally:
        _building.release()


def _built(corpus: Unlabelled, encoder: str, progress: Progress) -> Pool:
    progress.report("Comparing documents", 0)
    index = corpus.index
    candidates = np.flatnonzero(corpus.compared & (np.diff(index.starts) > 0))
    keys = scrambled(fingerprints(index)[candidates])
    _, first, member = np.unique(keys, return_index=True, return_inverse=True)
    rows, member_of = candidates[first[:MAX_POOL]], np.full(len(index), -1)
    member_of[candidates] = np.where(member < MAX_POOL, member, -1)
    if not len(rows):
        raise BacaError("The documents hold no words: choose the column that holds the text.")
    encoding = None
    if encoder:
        encoded = encode(encoder, [corpus.texts[row] for row in rows.tolist()], progress)
        encoding = Encoding(encoder, encoded.mean(axis=0), centred(encoded))

    own = index.take(rows)
    word_weights, words = TfIdf.fitted(own, pairs=False)
    progress.check()
    pair_weights, pairs = TfIdf.fitted(own, pairs=True)
    reduced = words @ svd_basis(words, progress)
    progress.report("Comparing documents", 0.5)
    if encoding:
        vectors = beside(encoding.vectors, centred(reduced))
        graph = neighbour_graph(vectors, progress)
    else:
        vectors, coarse = centred(reduced), centred(reduced[:, :GRAPH_DIMENSIONS])
        graph = (neighbour_graph(coarse, progress) + neighbour_graph(words, progress)) * np.float32(0.5)
    progress.report("Comparing documents", 0.9)
    vectors = centred(smoothed(vectors, graph, SMOOTHING, SMOOTHING_STEPS, progress))
    features = hstack([words, pairs], "csr")
    return Pool(rows, member_of, (word_weights, pair_weights), features, graph, vectors, encoding)
