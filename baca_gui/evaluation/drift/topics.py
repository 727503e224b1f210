"""New topics: groups of a batch's documents whose own words were much rarer before.

1. The batch is clustered, at several sizes, with no regard to the profile.
2. A cluster's words are those that set it apart from the rest of the batch. Had its topic been there
   before, the profile would have counted them about as often. Its novelty is the share that is not explained.
3. A novel cluster then takes the documents that its words explain better than their class's words do.
"""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_matrix

from baca_gui.corpus.index import TextIndex
from baca_gui.evaluation.drift.rates import p_of_more
from baca_gui.evaluation.drift.words import Expected, WordUses, presence
from baca_gui.learning.unlabelled.clusters import k_means
from baca_gui.learning.unlabelled.graph import neighbour_graph, smoothed
from baca_gui.learning.unlabelled.vectors import TfIdf, Vectors, centred, svd_basis, unit
from baca_gui.model_file.profile import Profile
from baca_gui.progress import Progress

Rows = NDArray[np.intp]

# Chosen on splits of training files.
MIN_NOVELTY = 0.5
MAX_P = 0.001
MIN_SIZE, MIN_SHARE = 8, 0.02
_CLUSTER_COUNTS = (2, 4, 6, 8, 10, 13, 16, 24, 36)
_DIMENSIONS = 64
_TESTED_WORDS = 15
_REFINEMENTS = 4
_MIN_LIKENESS_TO_MERGE = 0.3
WORDS = 8


class Group(NamedTuple):
    rows: Rows
    """The most typical first."""
    words: tuple[str, ...]


def new_topics(
    profile: Profile,
    index: TextIndex,
    uses: WordUses,
    leading: Rows,
    added: NDArray[np.bool_],
    progress: Progress,
) -> list[Group]:
    """The largest first. `index` holds no near-duplicates, and `leading` is each document's best class."""
    expected, whole = Expected.of(profile, index, uses, leading, added), presence(index)
    if len(expected.terms) < 3:
        return []
    table, vectors = whole[:, expected.terms], _vectors(index, progress)
    frequency = index.document_frequency[expected.terms]
    smallest = max(MIN_SIZE, MIN_SHARE * len(index))

    def novel_documents(rows: Rows) -> float:
        if len(rows) < smallest:
            return 0
        novelty, p = _tested(table, rows, frequency, expected.counts, profile.documents)
        return novelty * len(rows) if novelty >= MIN_NOVELTY and p <= MAX_P else 0

    clusters = [(novel_documents(rows), rows) for rows in _clusters(vectors, progress)]
    topics: list[Rows] = []
    taken = np.zeros(len(index), bool)
    for amount, cluster in sorted(clusters, key=lambda each: -each[0]):
        progress.check()
        if not amount or not novel_documents(cluster := cluster[~taken[cluster]]):
            continue
        rows = _refined(table, cluster, expected.rates, leading)
        if not novel_documents(rows := rows[~taken[rows]]):
            # It has spread into a known topic that it resembles.
            rows = np.intersect1d(rows, cluster)
        if novel_documents(rows):
            taken[rows] = True
            _add(topics, rows, vectors)

    def described(rows: Rows) -> Group:
        merit = _merit(_hits(whole, rows) * uses.readable, index.document_frequency, len(rows) / len(index))
        best = sorted((-merit[term], index.spelling(term)) for term in _best(merit, WORDS).tolist())
        closeness = vectors[rows] @ vectors[rows].mean(axis=0)
        return Group(rows[np.argsort(-closeness, kind="stable")], tuple(word for _, word in best))

    return list(map(described, sorted(topics, key=len, reverse=True)))


def _vectors(index: TextIndex, progress: Progress) -> Vectors:
    rows = TfIdf.fitted(index, pairs=False)[1]
    vectors = centred(rows @ svd_basis(rows, progress.quiet(), _DIMENSIONS))
    return centred(smoothed(vectors, neighbour_graph(vectors, progress), 0.6, 3, progress))


def _clusters(vectors: Vectors, progress: Progress) -> Iterator[Rows]:
    """The whole batch too, which may be on one new topic."""
    yield np.arange(len(vectors))
    chance = np.random.default_rng(0)
    for count in _CLUSTER_COUNTS:
        if len(vectors) >= count * MIN_SIZE:
            starts = vectors[chance.choice(len(vectors), count, replace=False)]
            cluster, _ = k_means(vectors, starts, 12, progress)
            yield from (np.flatnonzero(cluster == number) for number in range(count))


def _hits(table: csr_matrix, rows: Rows) -> Rows:
    return np.bincount(table[rows].indices, minlength=table.shape[1])


def _merit(hits: Rows, frequency: NDArray[np.integer], share: float) -> NDArray[np.float64]:
    """High for a word that is common in the group and seldom outside it."""
    # In a group that is most of the batch, no word could stand out against its true share.
    lead = hits / frequency.clip(min=1) - min(share, 0.5)
    return np.where(lead > 0, hits * lead**2, 0)


def _best(merit: NDArray[np.float64], count: int) -> Rows:
    best = np.argsort(-merit, kind="stable")[:count]
    return best[merit[best] > 0]


def _tested(
    table: csr_matrix, rows: Rows, frequency: NDArray[np.integer], expected: NDArray[np.float64], before: int
) -> tuple[float, float]:
    """The cluster's novelty, and the chance of so much in a batch like the `before` documents."""
    hits, size = _hits(table, rows), table.shape[0]
    words = _best(_merit(hits, frequency, len(rows) / size), _TESTED_WORDS)
    if len(words) < 3:
        return 0, 1
    hits, frequency = hits[words], frequency[words]
    purity = hits / frequency
    novelty = min(1.0, float(purity @ (frequency - expected[words]) / (purity @ hits)))
    # Words come in clumps, so their uses count as fewer, independent ones: a quasi-Poisson test.
    amounts, odds = table[:, words] @ purity, size / before
    clump = amounts @ amounts / amounts.sum()
    return novelty, float(p_of_more(amounts.sum() / clump, purity @ expected[words] / odds / clump, odds))


def _refined(table: csr_matrix, rows: Rows, rates: NDArray[np.float32], leading: Rows) -> Rows:
    """By naive Bayes: the topic, without the document's own words, against the document's class."""
    document = np.repeat(np.arange(table.shape[0]), np.diff(table.indptr))
    known = (rates / rates.sum(axis=1, keepdims=True))[leading[document], table.indices]
    for _ in range(_REFINEMENTS):
        inside, hits = np.isin(document, rows), _hits(table, rows)
        ratio = (hits[table.indices] - inside) / max(1, hits.sum()) / known
        evidence = np.bincount(document, np.log(0.2 + 0.8 * ratio), table.shape[0])
        # It takes more to join than to stay, or the topic would creep into its neighbours.
        rows = np.flatnonzero(evidence > np.where(np.isin(np.arange(table.shape[0]), rows), 0, 6))
    return rows


def _add(topics: list[Rows], rows: Rows, vectors: Vectors) -> None:
    """As a topic of its own, or to one that it is much like."""
    centres = unit(np.array([vectors[each].mean(axis=0) for each in [*topics, rows]]))
    likeness = centres[:-1] @ centres[-1]
    if likeness.max(initial=0) < _MIN_LIKENESS_TO_MERGE:
        topics.append(rows)
    else:
        topics[likeness.argmax()] = np.union1d(topics[likeness.argmax()], rows)
