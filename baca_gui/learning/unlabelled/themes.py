"""What a corpus is about, before it has any label."""

from dataclasses import dataclass
from itertools import islice

import numpy as np
from numpy.typing import NDArray

from baca_gui.corpus.index import TextIndex
from baca_gui.learning.unlabelled.clusters import covering, k_means
from baca_gui.learning.unlabelled.pool import Pool
from baca_gui.learning.unlabelled.vectors import is_stop_word, unit
from baca_gui.progress import SILENT, Progress

MAX_THEMES = 24
WORDS = 8
WORDS_IN_NAME = 3
TYPICAL = 5
DIMENSIONS_PER_THEME = 4
_STARTING_SAMPLE = 3000
_MOVES = 12


@dataclass(frozen=True, eq=False)
class Theme:
    """A cluster of documents, and the words that name it."""

    words: tuple[str, ...]
    """Those that best tell it from the other themes, the best first. They can serve as a class's seeds."""
    share: float
    rows: NDArray[np.intp]
    """Its documents, the most typical first. In a large corpus, only those of the pool's sample."""
    typical: NDArray[np.intp]
    """A few of those, no two of which are copies."""

    @property
    def name(self) -> str:
        return ", ".join(self.words[:WORDS_IN_NAME]) or "other"


def find_themes(pool: Pool, index: TextIndex, count: int = 0, progress: Progress = SILENT) -> list[Theme]:
    """The largest first. With no `count`, there are more of them the larger the corpus is."""
    progress.report("Finding themes")
    count = min(count or min(MAX_THEMES, max(2, round(len(pool) ** (1 / 3)))), len(pool))
    # The minor directions are mostly noise, in which k-means can lose a whole theme of short documents.
    directions = np.linalg.eigh(pool.vectors.T @ pool.vectors)[1][:, -DIMENSIONS_PER_THEME * count :]
    vectors = unit(pool.vectors @ directions)
    sample = vectors[:_STARTING_SAMPLE]
    ones = np.ones(len(sample), np.float32)
    starts = list(islice(covering(sample, ones, 0 * ones, progress), count))
    cluster, centres = k_means(vectors, sample[starts], _MOVES, progress)
    closeness = np.einsum("ij,ij->i", vectors, centres[cluster])

    own = index.take(pool.rows)
    table = own.matrix()
    readable = ~is_stop_word(index) & np.array([any(map(str.isalpha, term)) for term in index.terms], bool)
    rows = np.flatnonzero(pool.member_of >= 0)
    rows = rows[np.argsort(-closeness[pool.member_of[rows]], kind="stable")]
    themes = []
    for number in np.unique(cluster).tolist():
        progress.check()
        inside = cluster == number
        hits = np.where(readable, np.bincount(table[inside].indices, minlength=len(readable)), 0)
        words = _telling_words(own, hits, inside.mean())
        its = rows[inside[pool.member_of[rows]]]
        themes.append(
            Theme(words, len(its) / len(rows), its, its[pool.rows[pool.member_of[its]] == its][:TYPICAL])
        )
    return sorted(themes, key=lambda theme: -theme.share)


def _telling_words(index: TextIndex, hits: NDArray[np.intp], share: float) -> tuple[str, ...]:
    """Common in the theme, and seldom outside it. `hits` counts its documents that have each term."""
    lead = hits / index.document_frequency.clip(min=1) - share
    merit = np.where((hits > 1) & (lead > 0), hits * lead**2, 0)
    terms = np.flatnonzero(merit >= max(np.sort(merit)[-WORDS:][0], 1e-9))
    ranked = sorted((-merit[term], index.spelling(term)) for term in terms.tolist())
    return tuple(spelling for _, spelling in ranked[:WORDS])
