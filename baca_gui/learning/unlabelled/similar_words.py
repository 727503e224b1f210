"""Words of a corpus that mean much the same as some given ones, for a list or for a class's seeds."""

from collections.abc import Sequence

import numpy as np

from baca_gui.corpus.index import TextIndex
from baca_gui.learning.unlabelled.encoder import encode
from baca_gui.learning.unlabelled.vectors import is_stop_word, unit
from baca_gui.progress import SILENT, Progress
from baca_gui.rules.edits import terms_of

MAX_WORDS = 8000


def similar_words(
    index: TextIndex, words: Sequence[str], encoder: str, count: int = 20, progress: Progress = SILENT
) -> list[str]:
    """The closest first, from the corpus's commonest words."""
    frequency = np.where(is_stop_word(index), 0, index.document_frequency)
    given = terms_of(words, index.analyzer)
    common = np.argsort(-frequency, kind="stable")[: min(MAX_WORDS, np.count_nonzero(frequency))].tolist()
    spellings = [index.spelling(term) for term in common if index.terms[term] not in given]
    if not (spellings and words):
        return []
    vectors = encode(encoder, [*words, *spellings], progress)
    vectors = unit(vectors - vectors.mean(axis=0))
    closeness = vectors[len(words) :] @ vectors[: len(words)].mean(axis=0)
    return [spellings[place] for place in np.argsort(-closeness, kind="stable")[:count].tolist()]
