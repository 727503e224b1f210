"""The paper's feature selection: from the vocabulary to the words that each class's rules may use."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from baca_gui.corpus.bit_table import BitTable, ClassCounts
from baca_gui.corpus.examples import Examples
from baca_gui.progress import SILENT, Progress
from baca_gui.settings.paper import PaperSettings


@dataclass(frozen=True, eq=False)
class ClassWords:
    """Each step's outcome. Words are term ids of the index."""

    vocabulary: NDArray[np.intp]
    """The words that occur in some document."""
    frequent: NDArray[np.intp]
    """The allowed words that some document repeats often enough."""
    counts: ClassCounts
    """The class words, with the stop words still among them: the paper's Table 6."""
    stop_words: NDArray[np.intp]
    """The class words of too many classes."""
    kept: ClassCounts
    """`counts` without the stop words."""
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
) -> ClassWords:
    """`allowed` says for each term of the index whether rules may use it; by default they all may."""
    progress.report("Finding each class's words")
    table = BitTable.of(examples, settings.word_repetition, progress)
    frequent = table.document_frequency > 0
    if allowed is not None:
        frequent &= allowed
    counts = _among(table.class_counts(settings.document_repetition, progress), frequent)
    classes_of_term = np.bincount(counts.terms, minlength=len(frequent))
    too_common = classes_of_term / max(1, np.count_nonzero(examples.class_sizes)) > settings.stop_word_share
    return ClassWords(
        vocabulary=np.flatnonzero(examples.index.document_frequency),
        frequent=np.flatnonzero(frequent),
        counts=counts,
        stop_words=np.flatnonzero(too_common),
        kept=_among(counts, ~too_common),
        table=table,
    )


def _among(counts: ClassCounts, words: NDArray[np.bool_]) -> ClassCounts:
    chosen = words[counts.terms]
    return ClassCounts(*(column[chosen] for column in counts))
