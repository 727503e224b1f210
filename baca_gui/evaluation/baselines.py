"""scikit-learn's usual text classifiers, to compare the rules with."""

import warnings
from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import NDArray

from baca_gui.corpus.examples import Examples
from baca_gui.corpus.index import TextIndex
from baca_gui.progress import Progress

NEIGHBOURS = 20  # As in the BACA paper.
_SIMILARITIES_AT_ONCE = 1_000_000

Mask = NDArray[np.bool_]
Classifier = Callable[[Examples, TextIndex, Mask, Progress], Mask]
"""Learns from the examples, with only the words of the mask, and gives the index's documents their labels."""


def ltc(counts: Any, train: Any) -> Any:
    """`(1 + ln count) * ln(N / documents)`, at unit length. Only `train` says how rare a word is."""
    rarity = np.log(train.shape[0] / np.maximum(train.getnnz(axis=0), 1))
    weights = counts.copy()
    weights.data = (1 + np.log(weights.data)) * rarity[weights.indices]
    lengths = np.sqrt(weights.power(2) @ np.ones(weights.shape[1]))
    weights.data /= np.repeat(np.where(lengths > 0, lengths, 1), np.diff(weights.indptr))
    return weights


def counts_of(index: TextIndex, words: Mask) -> Any:
    return index.matrix()[:, np.flatnonzero(words)].astype(float)


def linear_svm(examples: Examples, index: TextIndex, words: Mask, progress: Progress) -> Mask:
    from sklearn.svm import LinearSVC

    counts = counts_of(examples.index, words)
    train, test = ltc(counts, counts), ltc(counts_of(index, words), counts)

    def score(inside: Mask) -> Any:
        with warnings.catch_warnings(action="ignore"):
            return LinearSVC(random_state=0).fit(train, inside).decision_function(test)

    return _chosen(_class_by_class(score, examples, len(index), progress), examples)


def naive_bayes(examples: Examples, index: TextIndex, words: Mask, progress: Progress) -> Mask:
    """Multinomial, with add-one smoothing."""
    from sklearn.naive_bayes import MultinomialNB

    train, test = counts_of(examples.index, words), counts_of(index, words)

    def score(inside: Mask) -> Any:
        against, within = MultinomialNB().fit(train, inside).predict_joint_log_proba(test).T
        return within - against if examples.multi_label else within

    return _chosen(_class_by_class(score, examples, len(index), progress), examples)


def nearest_neighbours(examples: Examples, index: TextIndex, words: Mask, progress: Progress) -> Mask:
    """By the cosine of LTC weights. Each neighbour votes with its similarity."""
    from sklearn.neighbors import NearestNeighbors
    from sklearn.utils import gen_batches

    counts = counts_of(examples.index, words)
    search = NearestNeighbors(n_neighbors=min(NEIGHBOURS, len(examples)), metric="cosine")
    search.fit(ltc(counts, counts))
    test, scores = ltc(counts_of(index, words), counts), np.empty((len(index), len(examples.classes)))
    for batch in gen_batches(len(index), _SIMILARITIES_AT_ONCE // len(examples) + 1):
        progress.check()
        distances, nearest = search.kneighbors(test[batch])
        # Above zero where a class has more than half of the vote.
        scores[batch] = np.einsum("dn,dnc->dc", 1 - distances, examples.truth[nearest] - 0.5)
    return _chosen(scores, examples)


BASELINES: dict[str, Classifier] = {
    "Linear SVM": linear_svm,
    "Naive Bayes": naive_bayes,
    "Nearest neighbours": nearest_neighbours,
}


def _class_by_class(
    score: Callable[[Mask], Any], examples: Examples, documents: int, progress: Progress
) -> NDArray[np.float64]:
    scores = np.empty((documents, len(examples.classes)))
    for label, inside in enumerate(examples.truth.T):
        progress.check()
        scores[:, label] = np.inf if inside.all() else score(inside) if inside.any() else -np.inf
    return scores


def _chosen(scores: NDArray[np.float64], examples: Examples) -> Mask:
    """The best class, and with several labels every other that scores above zero."""
    chosen = (scores > 0) & examples.multi_label
    chosen[np.arange(len(scores)), scores.argmax(axis=1)] = True
    return chosen
