"""The words of an index: looking them up, and how to show them to people."""

from collections import Counter
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from baca_gui.text.lexicon import Lexicon
from baca_gui.text.normalising import presentable
from baca_gui.text.numbering import Ids


class Vocabulary:
    """Shared by an index and all parts taken from it. Each table is made when first needed."""

    def __init__(self, lexicon: Lexicon, occurrences: NDArray[np.int64]) -> None:
        self.lexicon = lexicon
        self._occurrences = occurrences
        self._shown: dict[int, str] = {}
        self._prefixed: dict[str, Ids] = {}

    def forms_with_prefix(self, prefix: str) -> Ids:
        if prefix not in self._prefixed:
            self._prefixed[prefix] = self.lexicon.forms.starting_with(prefix)
        return self._prefixed[prefix]

    def spelling(self, term: int) -> str:
        if term not in self._shown:
            self._shown[term] = self._commonest_spelling(term)
        return self._shown[term]

    def _commonest_spelling(self, term: int) -> str:
        order, starts = self._spellings_by_term
        ids = order[starts[term] : starts[term + 1]].tolist()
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
    def _spellings_by_term(self) -> tuple[NDArray[np.intp], NDArray[np.intp]]:
        terms = self.lexicon.form_terms[self.lexicon.spelling_forms]
        return np.argsort(terms), np.concatenate(([0], np.cumsum(np.bincount(terms))))
