"""The paper's feature selection on a project's training documents, as lists for a person to read."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from baca_gui.corpus.bit_table import BitTable, as_bits, as_rows
from baca_gui.corpus.examples import Examples
from baca_gui.learning.method import TrainingInput
from baca_gui.learning.mining.class_words import class_words
from baca_gui.progress import SILENT, Progress
from baca_gui.project.state import State
from baca_gui.rules.edits import terms_of

EVERY_CLASS = -1


class CorpusWords(NamedTuple):
    """A row is a word, or a word and a class; commonest first."""

    terms: NDArray[np.integer]
    labels: NDArray[np.integer]
    documents: NDArray[np.integer]
    """Those of the class, or of all classes, that hold the word at least `repetition` times."""
    repetition: int

    @property
    def size(self) -> int:
        """The number of different words."""
        return int(np.count_nonzero(np.bincount(self.terms)))


@dataclass(frozen=True, eq=False)
class WordSteps:
    examples: Examples
    rows: NDArray[np.intp]
    """The corpus row of each example."""
    tables: dict[int, BitTable]
    """By repetition."""
    vocabulary: CorpusWords
    frequent: CorpusWords
    class_words: CorpusWords
    stop_words: CorpusWords
    counted_for: NDArray[np.int32]
    """By term: the documents of any class that repeat it often enough."""
    classes_of: NDArray[np.intp]
    """By term: the classes that it would be a class word of. Zero for a word on the stop list."""
    spellings: list[str]
    """By term."""
    too_short: bool
    """Most documents repeat no word often enough, so a repetition of 1 would suit them better."""

    def documents_of(self, words: CorpusWords, row: int) -> NDArray[np.intp]:
        """The corpus rows behind a count."""
        documents = self.tables[words.repetition].documents(words.terms[row])
        if words.labels[row] != EVERY_CLASS:
            documents &= as_bits(self.examples.truth[:, words.labels[row]])
        return self.rows[as_rows(documents)]


def word_steps(state: State, repetition: int, progress: Progress = SILENT) -> WordSteps:
    """Where no document has a label, they all count, and only the steps before the class words say much."""
    examples, rows = state.dataset.training, state.dataset.training_rows
    if not state.corpus.classes:
        rows = np.arange(len(state.corpus))
        examples = Examples(state.dataset.index, ("",), np.ones((len(rows), 1), bool))
    index, settings = examples.index, state.settings.changed(word_repetition=repetition)
    inputs = TrainingInput.of(examples, settings, state.edits)
    found = class_words(examples, settings, inputs.allowed, progress, inputs.class_bans)
    counted_for = found.table.document_frequency

    def ranked(
        terms: NDArray[np.integer], labels: object, documents: NDArray[np.integer], least: int
    ) -> CorpusWords:
        order = np.argsort(-documents, kind="stable")
        return CorpusWords(terms[order], np.full(len(terms), labels)[order], documents[order], least)

    def in_all_classes(terms: NDArray[np.intp], least: int) -> CorpusWords:
        return ranked(
            terms, EVERY_CLASS, (index.document_frequency if least == 1 else counted_for)[terms], least
        )

    spellings = [""] * len(index.terms)
    for term in found.vocabulary.tolist():
        progress.check()
        spellings[term] = index.spelling(term)
    listed = [
        index.term_id(term) for term in terms_of(state.edits.stop_words(index.analyzer), index.analyzer)
    ]
    stop_words = np.union1d(found.stop_words, np.intersect1d(found.vocabulary, np.array(listed, np.intp)))
    speaking = np.flatnonzero((index.counts >= repetition) & inputs.allowed[index.term_ids])
    silent = np.diff(np.searchsorted(speaking, index.starts)) == 0
    return WordSteps(
        examples,
        rows,
        {1: BitTable.of(examples, 1, progress), repetition: found.table},
        in_all_classes(found.vocabulary, 1),
        in_all_classes(found.frequent, repetition),
        ranked(*found.kept, repetition),
        in_all_classes(stop_words, 1),
        counted_for,
        np.bincount(found.counts.terms, minlength=len(index.terms)),
        spellings,
        repetition > 1 and 2 * int(silent.sum()) > len(silent),
    )
