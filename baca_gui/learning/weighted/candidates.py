"""The rules from which a model is chosen."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from baca_gui.corpus.bit_table import BitTable
from baca_gui.corpus.index import TextIndex
from baca_gui.learning.column_conditions import column_rules
from baca_gui.learning.method import TrainingInput
from baca_gui.learning.weighted.appeal import readability, topicality
from baca_gui.learning.weighted.evidence import Classes
from baca_gui.learning.weighted.fitting import FitRows
from baca_gui.learning.weighted.phrase_columns import PhraseColumns
from baca_gui.learning.weighted.phrases import ClassPhrases, informative_phrases
from baca_gui.learning.weighted.postings import Counted, Floats, Postings
from baca_gui.learning.weighted.usable import Usable
from baca_gui.learning.weighted.word_sets import ClassSets, informative_sets
from baca_gui.learning.weighted.words import WordCounts, class_word_counts, in_fixed_order, informative_words
from baca_gui.progress import Progress
from baca_gui.rules.phrases import FIRST_WORD, NEGATION
from baca_gui.rules.rule_set import RuleSet
from baca_gui.rules.strength import LengthFactor
from baca_gui.settings import Settings

LENGTH_FACTOR = LengthFactor()
# Fewer documents than this share hardly a word, so a support of 2 would leave them without rules.
FEW_DOCUMENTS = 20
# Standard deviations from chance. Each condition is tried with each class, so at 2 some would pass by luck.
MIN_CONDITION_EXCESS = 3.5


def min_supports(settings: Settings, names: tuple[str, ...], documents: int) -> NDArray[np.int64]:
    least = np.array([settings.weighted_support.of(name).floor for name in names])
    return np.where((least == 2) & (documents < FEW_DOCUMENTS), 1, least)


def floors(settings: Settings, names: tuple[str, ...], documents: int) -> tuple[int, ...]:
    """Each class's support while rules are chosen. A higher one is applied afterwards."""
    return tuple(min_supports(settings, names, documents).clip(max=2).tolist())


def _unspelled(index: TextIndex, words: NDArray[np.int32]) -> RuleSet:
    """Rules that can be matched and have their keys, without the cost of looking up how words are spelled."""
    used = np.flatnonzero(np.bincount(words[words >= 0]))
    terms = [index.terms[term] for term in used.tolist()]
    return RuleSet.from_terms(("",), terms, terms, np.where(words < 0, -1, np.searchsorted(used, words)))


@dataclass(frozen=True, eq=False)
class WeightedCandidates:
    """The columns are single words, then word sets, then phrases, then conditions on the ticked columns."""

    index: TextIndex
    names: tuple[str, ...]
    classes: Classes
    words: NDArray[np.int32]
    """The term ids of each word and word set, padded with -1."""
    phrases: PhraseColumns
    conditions: RuleSet
    appeal: Floats
    """By column: what it is worth to a reader, beside a plain word that does as much."""
    postings: Postings
    fit_rows: FitRows
    factor: Floats
    notices: tuple[str, ...]

    @classmethod
    def of(cls, inputs: TrainingInput, progress: Progress) -> "WeightedCandidates":
        progress.report("Finding each class's words")
        examples = inputs.examples
        index, names, classes = examples.index, examples.classes, Classes.of(examples)
        least = np.array(floors(inputs.settings, names, len(examples)))
        terms, supports, singles, sets, found = _screened(
            inputs, classes, int(least.min(initial=2)), progress
        )

        progress.report("Counting the candidate rules")
        factor, phrases = LENGTH_FACTOR.of(index), found.phrases
        words = np.full((len(terms) + len(sets.labels), sets.terms.shape[1]), -1, np.int32)
        words[: len(terms), 0], words[len(terms) :] = terms, sets.terms
        postings = _postings(index, terms, supports, sets.terms, phrases, factor, progress)

        conditions, notices = column_rules(examples, inputs.settings.learn_columns, inputs.banned, progress)
        postings = _followed_by(postings, conditions, index, factor, progress)
        tests = _informative_conditions(postings, len(conditions), classes, progress)

        # A condition is held back as a single word is.
        sizes = len(terms), len(sets.labels), len(phrases), len(conditions)
        lengths = np.repeat(np.array([1, 0, 0, 1], np.uint8), sizes)
        lengths[len(terms) : len(words)] = np.count_nonzero(sets.terms >= 0, axis=1)
        negated = np.full(len(lengths), -1, np.int32)
        negated[len(words) : len(words) + len(phrases)] = np.where(
            phrases.symbols[:, 0] == NEGATION, phrases.symbols[:, 1] - FIRST_WORD, -1
        )
        labels: NDArray[Any] = np.concatenate((singles.labels, sets.labels, found.labels, tests.labels))
        columns: NDArray[np.intp] = np.concatenate(
            (singles.columns, np.arange(len(terms), len(words)), len(words) + found.columns, tests.columns)
        )
        rows = np.flatnonzero(postings.supports[columns] >= least[labels])
        rows = rows[np.argsort(labels[rows].astype(np.min_scalar_type(len(names))), kind="stable")]
        labels, columns = labels[rows], columns[rows]
        fit_rows = FitRows.of(
            postings, columns, labels, lengths[columns], negated[columns], classes, progress
        )
        appeal = np.append(readability(index, len(terms), words, phrases), np.ones(len(conditions)))
        appeal *= topicality(postings, factor)
        return cls(
            index,
            names,
            classes,
            words,
            phrases,
            conditions,
            appeal,
            postings,
            fit_rows,
            factor,
            sets.notices + notices,
        )

    def postings_in(self, other: TextIndex, progress: Progress) -> Postings:
        """The same columns in other documents of the same index."""
        is_set = (self.words[:, 1:] >= 0).any(axis=1)
        terms, factor = self.words[~is_set, 0], LENGTH_FACTOR.of(other)
        supports = other.document_frequency[terms]
        postings = _postings(other, terms, supports, self.words[is_set], self.phrases, factor, progress)
        return _followed_by(postings, self.conditions, other, factor, progress)

    @cached_property
    def keys(self) -> NDArray[np.uint64]:
        """By column."""
        trees = self.phrases.expressions(np.arange(len(self.phrases)), self.index, spelt=False)
        return np.concatenate(
            (_unspelled(self.index, self.words).keys, RuleSet.keys_of(trees), self.conditions.keys)
        )

    def rules(self, labels: NDArray[Any], columns: NDArray[Any], progress: Progress) -> RuleSet:
        """In this order, as people will read them."""
        kinds = np.searchsorted([len(self.words), len(self.words) + len(self.phrases)], columns, "right")
        plain, rest, last = (np.flatnonzero(kinds == kind) for kind in range(3))
        sets = RuleSet.from_word_sets(self.index, self.names, labels[plain], self.words[columns[plain]])
        trees = self.phrases.expressions(columns[rest] - len(self.words), self.index, True, progress)
        trees = [*trees, *self.conditions.expressions[columns[last] - len(self.words) - len(self.phrases)]]
        rest = np.append(rest, last)
        both = sets.joined(RuleSet.from_expressions(self.names, labels[rest], trees))
        return both.take(np.argsort(np.append(plain, rest)))


def _screened(
    inputs: TrainingInput, classes: Classes, floor: int, progress: Progress
) -> tuple[NDArray[np.intp], NDArray[np.int32], WordCounts, ClassSets, ClassPhrases]:
    """The terms that may stand alone, their supports and the candidates. The large bit table ends here."""
    table, usable = BitTable.of(inputs.examples, 1, progress), Usable.of(inputs)
    frequency, index = table.document_frequency, inputs.examples.index
    terms, others = (
        in_fixed_order(np.flatnonzero(each & (frequency >= floor)), index, frequency) for each in usable
    )
    progress.check()
    counts, supports = class_word_counts(inputs, table, terms, classes, progress), frequency[terms]
    banned = np.isin(terms, [term for term, _ in inputs.class_bans])
    singles = informative_words(counts, supports, banned, classes, progress)
    sets = informative_sets(counts, terms, inputs, table, classes, progress)
    del table
    return (
        terms,
        supports,
        singles,
        sets,
        informative_phrases(inputs, np.append(terms, others), counts, supports, classes, progress),
    )


def _followed_by(
    postings: Postings, rules: RuleSet, index: TextIndex, factor: Floats, progress: Progress
) -> Postings:
    return postings.joined(Postings.of_rules(rules, index, factor, progress)) if len(rules) else postings


def _informative_conditions(
    postings: Postings, count: int, classes: Classes, progress: Progress
) -> WordCounts:
    """Of the last `count` columns."""
    if not count:
        return WordCounts(*np.empty((3, 0), np.int32))
    columns = np.arange(len(postings.supports) - count, len(postings.supports))
    labels, places = np.divmod(np.arange(len(classes) * count), count)
    pairs = FitRows.of(
        postings, columns[places], labels, np.ones(len(labels)), np.full(len(labels), -1), classes, progress
    )
    shares, supports = classes.sizes[labels] / classes.documents, postings.supports[pairs.columns]
    chance = np.sqrt(supports * shares * (1 - shares) * (1 - supports / classes.documents))
    excess = pairs.hits - supports * shares
    clear = (np.abs(excess) > MIN_CONDITION_EXCESS * chance) & (excess * pairs.evidence > 0)
    kept = clear & ((excess > 0) | (not classes.two_rivals))
    return WordCounts(labels[kept], pairs.columns[kept].astype(np.int32), pairs.hits[kept].astype(np.int32))


def _postings(
    index: TextIndex,
    terms: NDArray[Any],
    supports: NDArray[Any],
    sets: NDArray[np.int32],
    phrases: PhraseColumns,
    factor: Floats,
    progress: Progress,
) -> Postings:
    longer = Counted.of_rules(_unspelled(index, sets), index, progress), phrases.counted(index, progress)
    return Postings.of_words(index, terms, supports, factor, progress, followed_by=longer)
