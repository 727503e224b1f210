"""Ways of choosing the words to learn from, brought to one size so that they can be compared."""

from contextlib import suppress
from typing import Any

import numpy as np
from numpy.typing import NDArray

from baca_gui.corpus.examples import Examples
from baca_gui.errors import BacaError
from baca_gui.evaluation.baselines import Mask, counts_of, ltc
from baca_gui.learning.mining.class_words import class_words
from baca_gui.progress import Progress
from baca_gui.settings import Settings

SELECTIONS = ("BACA's class words", "TF-IDF", "Entropy", "TFP dictionary")


def baca_scores(examples: Examples, settings: Settings, allowed: Mask, progress: Progress) -> NDArray[Any]:
    """By term id: the largest share of a class's documents that the word counts for; 0 if no class word."""
    kept = class_words(examples, settings, allowed, progress).kept
    if not len(kept.terms):
        raise BacaError("BACA finds no class words in so few documents: add some, or train on more folds.")
    scores = np.zeros(len(allowed))
    np.maximum.at(scores, kept.terms, kept.documents / examples.class_sizes[kept.labels])
    return scores


def selections(
    examples: Examples, settings: Settings, allowed: Mask, most: int, progress: Progress
) -> dict[str, Mask]:
    """The best words by each of `SELECTIONS`: as many as BACA keeps, or `most` if that is fewer and not 0."""
    own = baca_scores(examples, settings, allowed, progress)
    size = min(int(np.count_nonzero(own)), most or len(allowed))
    dictionary = _tfp_dictionary(examples, settings, allowed, size, progress)
    size = int(np.count_nonzero(dictionary)) or size

    counts = counts_of(examples.index, allowed)
    tf_idf = np.asarray(ltc(counts, counts).sum(axis=0)).ravel()
    terms = np.flatnonzero(allowed)
    # Ties go by the word itself, because ids depend on the order of the documents.
    spelled = [examples.index.terms[term] for term in terms.tolist()]
    alphabetical = np.argsort(sorted(range(len(terms)), key=spelled.__getitem__))

    def best(scores: NDArray[np.float64]) -> Mask:
        words = np.zeros(len(allowed), bool)
        words[terms[np.lexsort((alphabetical, -scores.round(9)))[:size]]] = True
        return words

    chosen = best(own[allowed]), best(tf_idf), best(_information_gain(counts, examples, progress)), dictionary
    return dict(zip(SELECTIONS, chosen, strict=True))


def _information_gain(counts: Any, examples: Examples, progress: Progress) -> NDArray[np.float64]:
    """By how much knowing that a word occurs lowers the entropy of each class, summed over the classes."""
    from scipy.special import xlogy

    def entropy(inside: Any, documents: Any) -> Any:
        outside = documents - inside
        return xlogy(documents, documents) - xlogy(inside, inside) - xlogy(outside, outside)

    present, size = counts.sign(), len(examples)
    holding = present.getnnz(axis=0)
    gain = np.zeros(counts.shape[1])
    for inside in examples.truth.T:
        progress.check()
        hits, members = inside @ present, inside.sum()
        gain += entropy(members, size) - entropy(hits, holding) - entropy(members - hits, size - holding)
    return gain / size


def _tfp_dictionary(
    examples: Examples, settings: Settings, allowed: Mask, size: int, progress: Progress
) -> Mask:
    """Its support is lowered until it reaches the size, if it can. Documents of one word give none."""
    from baca_gui.learning.tfp.method import dictionary

    words = np.zeros(len(allowed), bool)
    for support in (settings.positive_support, 2, 1):
        with suppress(BacaError):
            words = dictionary(examples, settings.changed(positive_support=support), allowed, progress, size)
        if np.count_nonzero(words) == size:
            break
    return words
