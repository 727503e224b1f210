"""The rules from which a model is chosen."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from baca_gui.corpus.bit_table import BitTable
from baca_gui.corpus.index import TextIndex
from baca_gui.learning.method import TrainingInput
from baca_gui.learning.weighted.evidence import Classes
from baca_gui.learning.weighted.fitting import FitRows
from baca_gui.learning.weighted.postings import Floats, Postings
from baca_gui.learning.weighted.word_sets import ClassSets, informative_sets
from baca_gui.learning.weighted.words import WordCounts, class_word_counts, in_fixed_order, informative_words
from baca_gui.progress import SILENT, Progress
from baca_gui.rules.rule_set import RuleSet
from baca_gui.rules.strength import LengthFactor
from baca_gui.settings import Settings

LENGTH_FACTOR = LengthFactor()
# Fewer documents than this share hardly a word, so a support of 2 would leave them without rules.
FEW_DOCUMENTS = 20


def min_supports(settings: Settings, names: tuple[str, ...], documents: int) -> NDArray[np.int64]:
    least = np.array([settings.weighted_support.of(name).floor for name in names])
    return np.where((least == 2) & (documents < FEW_DOCUMENTS), 1, least)


def _floor(settings: Settings, names: tuple[str, ...], documents: int) -> int:
    return int(min_supports(settings, names, documents).min(initial=2))


def _is_odd(term: str) -> bool:
    return term[0].isdigit() or (len(term) == 1 and term.isascii())


def unspelled(
    index: TextIndex, names: tuple[str, ...], labels: NDArray[np.int64], words: NDArray[np.int32]
) -> RuleSet:
    """Rules that can be matched and have their ids, without the cost of looking up how words are spelled."""
    used = np.flatnonzero(np.bincount(words[words >= 0]))
    terms = [index.terms[term] for term in used.tolist()]
    return RuleSet.from_terms(
        names, terms, terms, np.where(words < 0, -1, np.searchsorted(used, words)), labels=labels
    )


@dataclass(frozen=True, eq=False)
class WeightedCandidates:
    names: tuple[str, ...]
    classes: Classes
    words: NDArray[np.int32]
    """Each column's term ids, padded with -1."""
    odd: NDArray[np.bool_]
    """The columns that hold a number or a lone letter."""
    postings: Postings
    fit_rows: FitRows
    factor: Floats
    floor: int
    max_words: int
    notices: tuple[str, ...]

    def serves(self, settings: Settings) -> bool:
        floor = _floor(settings, self.names, self.classes.documents)
        return (floor, settings.max_words) == (self.floor, self.max_words)


def mine(inputs: TrainingInput, progress: Progress = SILENT) -> WeightedCandidates:
    progress.report("Finding each class's words")
    examples, settings = inputs.examples, inputs.settings
    index, names, classes = examples.index, examples.classes, Classes.of(examples)
    floor = _floor(settings, names, len(examples))
    terms, supports, singles, sets = _screened(inputs, classes, floor, progress)

    progress.report("Counting the candidate rules")
    factor = LENGTH_FACTOR.of(index)
    set_postings = Postings.of_rules(
        unspelled(index, names, sets.labels, sets.terms), index, factor, progress
    )
    postings = Postings.of_words(index, terms, supports, factor, progress, followed_by=set_postings)
    words = np.full((len(terms) + len(sets.labels), sets.terms.shape[1]), -1, np.int32)
    words[: len(terms), 0], words[len(terms) :] = terms, sets.terms
    odd = np.zeros(len(index.terms) + 1, bool)
    odd[terms] = [_is_odd(term) for term in map(index.terms.__getitem__, terms.tolist())]

    labels = np.concatenate((singles.labels, sets.labels))
    order = np.argsort(labels, kind="stable")
    columns = np.concatenate((singles.columns, np.arange(len(terms), len(words))))[order]
    lengths = (words >= 0).sum(axis=1)[columns]
    fit_rows = FitRows.of(postings, columns, labels[order], lengths, classes, progress)
    odd = np.asarray(odd[words].any(axis=1))
    return WeightedCandidates(
        names, classes, words, odd, postings, fit_rows, factor, floor, settings.max_words, sets.notices
    )


def _screened(
    inputs: TrainingInput, classes: Classes, floor: int, progress: Progress
) -> tuple[NDArray[np.intp], NDArray[np.int32], WordCounts, ClassSets]:
    """The usable terms, their supports and the candidates. The bit table is large, and ends here."""
    table = BitTable.of(inputs.examples, 1, progress)
    frequency = table.document_frequency
    usable = np.flatnonzero(inputs.allowed & (frequency >= floor))
    terms = in_fixed_order(usable, inputs.examples.index.terms, frequency)
    progress.check()
    counts = class_word_counts(inputs, table, terms, classes, progress)
    banned = np.isin(terms, [term for term, _ in inputs.class_bans])
    singles = informative_words(counts, frequency[terms], banned, classes, progress)
    return terms, frequency[terms], singles, informative_sets(counts, terms, inputs, table, classes, progress)
