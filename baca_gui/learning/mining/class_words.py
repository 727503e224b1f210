"""The paper's feature selection: from the vocabulary to the words that each class's rules may use."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from baca_gui.corpus.bit_table import BitTable, ClassCounts
from baca_gui.corpus.examples import Examples
from baca_gui.progress import SILENT, Progress
from baca_gui.settings.paper import PaperSettings


@dataclass(frozen=True, eq=False)
class ClassWords:
    """The word lists after each of the paper's steps. Words are term ids of the index."""

    vocabulary: NDArray[np.intp]
    """The words that occur in some document."""
    frequent: NDArray[np.intp]
    """The allowed words that some document repeats often enough."""
    counts: ClassCounts
    """The class words, with the stop words still among them: the paper's Table 6."""
    stop_words: NDArray[np.intp]
    """The class words of too many classes."""
    kept: ClassCounts
    """`counts` without the stop words and each class's banned words."""
    table: BitTable

    def of_class(self, label: int) -> tuple[NDArray[np.int32], NDArray[np.int32]]:
        """The words that a class keeps, and for how many of its documents each counts; commonest first."""
        own = slice(*np.searchsorted(self.kept.labels, np.array([label, label + 1], np.int32)))
        order = np.argsort(-self.kept.documents[own], kind="stable")
        return self.kept.terms[own][order], self.kept.documents[own][order]


def class_words(
    examples: Examples,
    settings: PaperSettings,
    allowed: NDArray[np.bool_] | None = None,
    progress: Progress = SILENT,
    class_bans: Sequence[tuple[int, int]] = (),
) -> ClassWords:
    """`allowed` and `class_bans` are as in a `TrainingInput`; by default every word is allowed."""
    progress.report("Finding each class's words")
    table = BitTable.of(examples, settings.word_repetition, progress)
    frequent = table.document_frequency > 0
    if allowed is not None:
        frequent &= allowed
    counts = table.class_counts(settings.document_repetition, progress)
    counts = _rows(counts, frequent[counts.terms])
    classes_of_term = np.bincount(counts.terms, minlength=len(frequent))
    classes = max(1, int(np.count_nonzero(np.diff(table.class_starts))))
    too_common = classes_of_term / classes > settings.stop_word_share
    banned = [label * len(frequent) + term for term, label in class_bans]
    is_banned = np.isin(counts.labels.astype(np.int64) * len(frequent) + counts.terms, banned)
    return ClassWords(
        vocabulary=np.flatnonzero(examples.index.document_frequency),
        frequent=np.flatnonzero(frequent),
        counts=counts,
        stop_words=np.flatnonzero(too_common),
        kept=_rows(counts, ~too_common[counts.terms] & ~is_banned),
        table=table,
    )


def _rows(counts: ClassCounts, chosen: NDArray[np.bool_]) -> ClassCounts:
    return ClassCounts(*(column[chosen] for column in counts))
