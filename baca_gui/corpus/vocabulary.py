"""The words of an index: looking them up, and how to show them to people."""

from collections import defaultdict
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from baca_gui.text.lexicon import Lexicon
from baca_gui.text.normalising import presentable
from baca_gui.text.numbering import Ids
from baca_gui.text.scanner import Scan, scan_lines
from baca_gui.text.stemming import words_behind_clitics
from baca_gui.text.wildcards import Patterns


class Vocabulary:
    """Lookup tables of forms and terms, built on demand and shared by an index and its subsets."""

    def __init__(self, lexicon: Lexicon, occurrences: NDArray[np.int64]) -> None:
        self.lexicon = lexicon
        self._occurrences = occurrences
        self._shown: dict[tuple[int, int], str] = {}

    def forms_of_terms(self, terms: Ids) -> tuple[Ids, NDArray[np.intp]]:
        """Pairs of a form and the place of its term in `terms`, in which -1 has no form."""
        wanted = np.zeros(len(self.lexicon.terms) + 1, bool)
        wanted[terms] = True
        forms = np.flatnonzero(wanted.take(self.lexicon.form_terms)).astype(np.int32)
        order = np.argsort(terms)
        theirs = self.lexicon.form_terms[forms]
        starts, ends = (terms[order].searchsorted(theirs, side) for side in ("left", "right"))
        sizes = ends - starts
        return forms.repeat(sizes), order[np.arange(sizes.sum()) + (ends - sizes.cumsum()).repeat(sizes)]

    def forms_matching(self, patterns: Patterns, seeing_through: int) -> tuple[Ids, Ids]:
        """Pairs of a form and a pattern. The first `seeing_through` patterns also match without clitics."""
        words, forms = self._with_and_without_clitics
        found, numbers = patterns.find(words)
        kept = (found < len(self.lexicon.forms)) | (numbers < seeing_through)
        return forms[found[kept]], numbers[kept]

    @cached_property
    def _with_and_without_clitics(self) -> tuple[Scan, Ids]:
        """Every form, then the words within forms; and the form of each."""
        lexicon = self.lexicon
        lines = lexicon.forms.lines
        words = scan_lines(lines)
        spans = words_behind_clitics(lines, lexicon.language) if lexicon.version > 1 else []
        starts, ends = np.array(spans, np.uint32).reshape(-1, 2).T
        forms = np.r_[np.arange(len(words.starts)), words.ends.searchsorted(starts)].astype(np.int32)
        return words._replace(starts=np.r_[words.starts, starts], ends=np.r_[words.ends, ends]), forms

    def spelling(self, term: int, form: int = -1) -> str:
        """The commonest spelling among all the term's forms, or of just one form."""
        if (term, form) not in self._shown:
            self._shown[term, form] = self._commonest_spelling(term, form)
        return self._shown[term, form]

    def spellings(self, terms: NDArray[Any], forms: NDArray[Any] | None = None) -> list[str]:
        """`spelling` of each. Most terms have a spelling of their own, and those are looked up at once."""
        usual, strings = self._majority_spellings[terms], self.lexicon.spellings.strings
        found = list(map(presentable, map(strings.__getitem__, usual.tolist())))
        others = usual < 0 if forms is None else (usual < 0) | (self._spelling_forms[usual] != forms)
        for row in np.flatnonzero(others).tolist():
            found[row] = self.spelling(terms.item(row), -1 if forms is None else forms.item(row))
        return found

    def capitalised_uses(self) -> tuple[NDArray[Any], NDArray[Any]]:
        """By term: how often it starts with a capital, and how often it occurs at all."""
        terms, size = self.lexicon.form_terms[self._spelling_forms], len(self.lexicon.terms)
        capital = np.array([each[:1].isupper() for each in self.lexicon.spellings.strings], bool)
        uses = self._occurrences
        return np.bincount(terms, uses * capital, size), np.bincount(terms, uses, size)

    def _commonest_spelling(self, term: int, form: int) -> str:
        usual = self._majority_spellings.item(term)
        if usual >= 0 and (form < 0 or form == self._spelling_forms.item(usual)):
            return presentable(self.lexicon.spellings.strings[usual])
        order, starts = self._spellings_by_term
        ids = order[starts[term] : starts[term + 1]].tolist()
        if form >= 0 and len(ids) > 1:
            ids = [each for each in ids if self._spelling_forms.item(each) == form]
        if len(ids) == 1:
            return presentable(self.lexicon.spellings.strings[ids[0]])
        written: dict[str, int] = defaultdict(int)
        in_any_case: dict[str, int] = defaultdict(int)
        for each in ids:
            spelling, count = presentable(self.lexicon.spellings.strings[each]), self._occurrences.item(each)
            written[spelling] += count
            in_any_case[spelling.lower()] += count
        word = min(in_any_case, key=lambda each: (-in_any_case[each], each))
        cased = (each for each in written if each.lower() == word)
        return min(cased, key=lambda each: (-written[each], each != word, each))

    @cached_property
    def _spelling_forms(self) -> Ids:
        return self.lexicon.spelling_forms

    @cached_property
    def _majority_spellings(self) -> NDArray[np.intp]:
        """By term: the spelling of most of its occurrences, or -1."""
        terms = self.lexicon.form_terms[self._spelling_forms]
        totals = np.bincount(terms, self._occurrences)
        found = np.flatnonzero(2 * self._occurrences > totals[terms])
        usual = np.full(len(totals), -1)
        usual[terms[found]] = found
        return usual

    @cached_property
    def _spellings_by_term(self) -> tuple[NDArray[np.intp], NDArray[np.intp]]:
        terms = self.lexicon.form_terms[self.lexicon.spelling_forms]
        return np.argsort(terms), np.concatenate(([0], np.cumsum(np.bincount(terms))))
