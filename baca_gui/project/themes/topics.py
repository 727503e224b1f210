"""What one class's documents are about, by factorising their TF-IDF rows."""

from collections.abc import Sequence
from typing import Any, NamedTuple
from weakref import WeakKeyDictionary

import numpy as np
from numpy.typing import NDArray

from baca_gui.corpus.index import TextIndex
from baca_gui.kernels import kernel
from baca_gui.learning.tfp.paragraphs import in_hash_order
from baca_gui.project.dataset import Dataset
from baca_gui.project.state import State
from baca_gui.rules.edits import Edits
from baca_gui.threads import one_blas_thread

# All set by judgement.
# Six parts split a news section into its sports. A small class gets fewer: 3 for 100 documents.
MAX_TOPICS = 6
# More documents, words or rounds than these only cost time.
_MAX_DOCUMENTS, _MAX_WORDS, _ROUNDS = 2_000, 3_000, 60
# A word counts if it is this many times as common in the class as outside. Greetings and sign-offs are not.
_MIN_RATIO = 1.5
_NAMING_WORDS = 60
# On a smaller table, setting up a sparse product takes longer than a whole dense one.
_MAX_DENSE_CELLS = 50_000
_MIN_LABELLED, _MAX_UNLABELLED = 100, 10_000


class Topics(NamedTuple):
    rows: NDArray[np.intp]
    """The corpus rows of all the class's documents. Only those for training shaped the topics."""
    likeness: NDArray[np.float32]
    """Documents by topics: the cosine between the two."""
    words: Sequence[Sequence[str]] = ((),)
    """Each topic's stems, the most telling first."""


# The training rows in hash order, and the topics by class.
_found: WeakKeyDictionary[Dataset, tuple[NDArray[np.intp], dict[str, Topics]]] = WeakKeyDictionary()


def topics_of(state: State, label: str) -> Topics:
    """A class with few labels also counts the unlabelled documents that the rules give it."""
    dataset, number = state.dataset, state.classes.index(label)
    if dataset not in _found:
        _found[dataset] = in_hash_order(dataset.index, dataset.training_rows), {}
    own, (learnt, known) = dataset.examples.truth[:, number].copy(), _found[dataset]
    if own.sum() < _MIN_LABELLED and len(dataset.pool_rows):
        pool = in_hash_order(dataset.index, dataset.pool_rows)[:_MAX_UNLABELLED]
        own[pool] = state.model.classify(dataset.index.take(pool), reasons=False).chosen[:, number]
        learnt = in_hash_order(dataset.index, np.union1d(learnt, pool))
    if label not in known or not np.array_equal(known[label].rows, np.flatnonzero(own)):
        known[label] = _factorised(dataset.index, own, learnt)
    return known[label]


def _factorised(index: TextIndex, own: NDArray[np.bool_], learnt: NDArray[np.intp]) -> Topics:
    """`learnt` is in hash order."""
    from sklearn.decomposition import NMF
    from sklearn.preprocessing import normalize

    rows = np.flatnonzero(own)
    sample, others = learnt[own[learnt]][:_MAX_DOCUMENTS], learnt[~own[learnt]][: 2 * _MAX_DOCUMENTS]
    frequency, outside = np.zeros((2, len(index.terms)), np.int32)
    _count_holders(index.starts, index.term_ids, sample, frequency)
    _count_holders(index.starts, index.term_ids, others, outside)
    stop_terms = index.term_ids_of(tuple(sorted(Edits().banned_terms(index.analyzer)[None])))
    frequency[stop_terms[stop_terms >= 0]] = 0
    frequency[frequency * len(others) < _MIN_RATIO * len(sample) * outside] = 0
    # Ties go by the word's hash, since term ids are arbitrary.
    terms = np.flatnonzero(frequency > 1)
    terms = terms[np.lexsort((index.hashes_of(terms), -frequency[terms]))][:_MAX_WORDS]
    count = min(MAX_TOPICS, round(np.sqrt(len(sample)) / 3), len(terms))
    if not len(terms):
        return Topics(rows, np.zeros((len(rows), 1), np.float32))
    weights = index.take(rows).matrix()[:, terms].astype(np.float32)
    # Rarity within the class, since a word that all its documents share tells no two of them apart.
    rarity = np.log((1 + len(sample)) / frequency[terms])
    weights.data = ((1 + np.log(weights.data)) * rarity[weights.indices]).astype(np.float32)
    weights = normalize(weights)
    factoriser = NMF(max(1, count), init="nndsvda", tol=0, max_iter=_ROUNDS, random_state=0)
    table = weights[rows.searchsorted(sample)]
    table = table.toarray() if len(sample) * len(terms) <= _MAX_DENSE_CELLS else table
    # These products are small: on busy cores, BLAS's threads would mostly wait for each other.
    with one_blas_thread():
        parts = normalize(factoriser.fit(table).components_)
    ranked = np.argsort(-(parts**2) / (parts.sum(axis=0) + 1e-9), axis=1, kind="stable")[:, :_NAMING_WORDS]
    words = [[index.terms[term] for term in terms[each].tolist()] for each in ranked]
    return Topics(rows, np.asarray(weights @ parts.T, np.float32), words)


@kernel
def _count_holders(starts: Any, term_ids: Any, rows: Any, frequency: Any) -> None:
    """As `index.take(rows).document_frequency`, without copying the documents for every class."""
    for row in rows:
        for entry in range(starts[row], starts[row + 1]):
            frequency[term_ids[entry]] += 1
