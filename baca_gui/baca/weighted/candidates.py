"""The rules from which a model is chosen."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from baca_gui.baca.learning import Lesson
from baca_gui.baca.weighted.fitting import LEAST_EVIDENCE, Entrants, evidence
from baca_gui.baca.weighted.postings import Floats, Postings
from baca_gui.corpus.bit_table import BitTable
from baca_gui.progress import SILENT, Progress
from baca_gui.rules.strength import LengthFactor
from baca_gui.settings import Settings

LENGTH_FACTOR = LengthFactor()


def _least_hits(settings: Settings) -> int:
    thresholds = settings.weighted_support
    return min(2, thresholds.default.floor, *(support.floor for _, support in thresholds.by_class))


@dataclass(frozen=True, eq=False)
class Candidates:
    words: NDArray[np.int32]
    """Each column's term ids, padded with -1."""
    postings: Postings
    entrants: Entrants
    factor: Floats
    least_hits: int
    max_words: int
    notices: tuple[str, ...] = ()

    def serves(self, settings: Settings) -> bool:
        return (_least_hits(settings), settings.max_words) == (self.least_hits, self.max_words)


def mine(lesson: Lesson, progress: Progress = SILENT) -> Candidates:
    progress.report("Finding each class's words")
    examples, index = lesson.examples, lesson.examples.index
    least_hits = _least_hits(lesson.settings)
    table = BitTable.of(examples, 1, progress)
    terms, labels, hits = table.class_counts(least_hits, progress)
    supports = table.document_frequency
    chosen = lesson.allowed[terms]
    chosen &= evidence(hits, supports[terms], examples.class_sizes[labels], len(examples)) > LEAST_EVIDENCE
    for term, label in lesson.class_bans:
        chosen &= (terms != term) | (labels != label)
    terms, labels = terms[chosen], labels[chosen]

    used = np.array(
        sorted(np.flatnonzero(np.bincount(terms)).tolist(), key=index.terms.__getitem__), np.int32
    )
    used = used[np.argsort(-supports[used], kind="stable")]
    column_of = np.zeros(len(index.terms), np.int64)
    column_of[used] = np.arange(len(used))
    columns = column_of[terms]
    order = np.lexsort((columns, labels))
    factor = LENGTH_FACTOR.of(index)
    postings = Postings.of_words(index, used, supports[used], factor, progress)
    entrants = Entrants.of(postings, columns[order], labels[order], examples, progress)
    return Candidates(used[:, None], postings, entrants, factor, least_hits, lesson.settings.max_words)
