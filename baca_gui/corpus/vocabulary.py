"""The words of an index: looking them up, and how to show them to people."""

from collections import Counter
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from baca_gui.text.lexicon import Lexicon
from baca_gui.text.normalising import presentable
from baca_gui.text.numbering import Ids


class Vocabulary:
    """Lookup tables of forms and terms, built on demand and shared by an index and its subsets."""

    def __init__(self, lexicon: Lexicon, occurrences: NDArray[np.int64]) -> None:
        self.lexicon = lexicon
        self._occurrences = occurrences
        self._shown: dict[tuple[int, int], str] = {}
        self._prefixed: dict[str, Ids] = {}

    def forms_of_term(self, term: int) -> Ids:
        forms, terms = self._forms_by_term
        return forms[slice(*terms.searchsorted(np.array([term, term + 1], np.int32)))]

    @cached_property
    def _forms_by_term(self) -> tuple[Ids, Ids]:
        forms = np.argsort(self.lexicon.form_terms).astype(np.int32)
        return forms, self.lexicon.form_terms[forms]

    def forms_with_prefix(self, prefix: str) -> Ids:
        if prefix not in self._prefixed:
            self._prefixed[prefix] = self.lexicon.forms.starting_with(prefix)
        return self._prefixed[prefix]

    def spelling(self, term: int, form: int = -1) -> str:
        """The commonest spelling among all the term's forms, or of just one form."""
        if (term, form) not in self._shown:
            self._shown[term, form] = self._commonest_spelling(term, form)
        return self._shown[term, form]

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
        written: Counter[str] = Counter()
        in_any_case: Counter[str] = Counter()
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
