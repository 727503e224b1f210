"""Where in the original text a rule's words stand."""

from bisect import bisect_left, bisect_right
from functools import cached_property
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from baca_gui.corpus.column_table import ColumnTable
from baca_gui.corpus.index import TextIndex
from baca_gui.rules.conditions import Batch
from baca_gui.rules.rule_set import Flag, RuleSet
from baca_gui.text.analyzer import Analyzer, TextWord
from baca_gui.text.kinds import WordKind


class Mark(NamedTuple):
    """Code points of the text, and the row of the rule that the word serves."""

    start: int
    end: int
    label: str
    rule: int


class Passage:
    """One text, analysed."""

    def __init__(self, text: str, analyzer: Analyzer, columns: ColumnTable | None = None) -> None:
        """`columns` has its one row. Without it, every column is empty."""
        self.text = text
        self.index = TextIndex.build([text], analyzer, columns=columns or ColumnTable(size=1).or_blank())

    @cached_property
    def words(self) -> list[TextWord]:
        return self.index.analyzer.words(self.text)

    def marks(self, rules: RuleSet, worth: NDArray[np.floating] | None = None) -> list[Mark]:
        """The words of `rules`, which are taken to match. A shared word goes to the class whose rules are
        worth most through it, and within that class to the rule that is worth most."""
        index = self.index
        worth = np.ones(len(rules)) if worth is None else worth
        rows, places = np.nonzero(rules.words >= 0)
        used, position = np.unique(rules.words[rows, places], return_inverse=True)
        terms = np.array([index.term_id(rules.terms[word]) for word in used.tolist()], np.intp)[position]
        # The spare last place takes the terms that the text lacks.
        rule_of_term = np.full(len(index.terms) + 1, -1)
        pair = np.unique(position * len(rules.classes) + rules.labels[rows], return_inverse=True)[1]
        weakest_first = np.lexsort((worth[rows], np.bincount(pair, worth[rows])[pair]))
        rule_of_term[terms[weakest_first]] = rows[weakest_first]
        token_terms = index.form_terms[index.tokens]
        rule_of_token = rule_of_term[token_terms]
        if index.kinds.any():  # Only written rules see ignored words.
            written = weakest_first[rules.has(Flag.WRITTEN)[rows[weakest_first]]]
            rule_of_term[:] = -1
            rule_of_term[terms[written]] = rows[written]
            rule_of_token = np.where(index.kinds, rule_of_term[token_terms], rule_of_token)

        trees = np.flatnonzero(rules.words[:, 0] < 0)
        trees = trees[np.argsort(worth[trees], kind="stable")]
        batch = Batch(rules.expressions[trees], index, 0, 1)
        for row in trees.tolist():
            for first, last in zip(*rules.expressions[row].evidence(batch), strict=True):
                if (
                    not rules.flags[row] & Flag.WRITTEN
                    and index.kinds[first : last + 1].max() >= WordKind.NAME
                ):
                    continue
                taken = rule_of_token[first : last + 1]
                taken[(taken < 0) | (worth[taken] <= worth[row])] = row
        tokens = np.flatnonzero(rule_of_token >= 0)
        tokens = tokens[np.argsort(worth[rule_of_token[tokens]], kind="stable")]
        # A Chinese word shares its span with each of its characters; the strongest comes last, and stays.
        rule_of_span = {
            (self.words[token].start, self.words[token].end): row
            for token, row in zip(tokens.tolist(), rule_of_token[tokens].tolist(), strict=True)
        }
        marks = [Mark(*span, rules.label(row), row) for span, row in sorted(rule_of_span.items())]
        for row in trees.tolist():
            for start, end in rules.expressions[row].spans(batch):
                rivals = slice(
                    bisect_right(marks, start, key=lambda mark: mark.end),
                    bisect_left(marks, end, key=lambda mark: mark.start),
                )
                if all(worth[mark.rule] <= worth[row] for mark in marks[rivals]):
                    marks[rivals] = [Mark(start, end, rules.label(row), row)]
        return marks
