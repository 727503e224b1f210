"""Which words a mined rule may use: by themselves, or only inside a phrase."""

from functools import cache
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from baca_gui.corpus.index import TextIndex
from baca_gui.kernels import kernel, unsigned
from baca_gui.learning.method import TrainingInput
from baca_gui.text import languages
from baca_gui.text.analyzer import Analyzer
from baca_gui.text.normalising import normalised
from baca_gui.text.tags import INSIDE, SHAPE


class Usable(NamedTuple):
    """Masks by term id. No term is in both."""

    alone: NDArray[np.bool_]
    in_phrases_only: NDArray[np.bool_]

    @classmethod
    def of(cls, inputs: TrainingInput) -> "Usable":
        index = inputs.examples.index
        grammar = np.zeros(len(index.terms), bool)
        grammar[_function_terms(index)] = True
        grammar[list(inputs.freed_terms)] = False
        # A shape stands for the numbers and the parts of addresses that are mostly found inside one.
        balance = np.zeros(len(index.terms), np.int64)
        _count_shaped(index.tokens, index.kinds, index.tags, index.form_terms, balance)
        allowed = inputs.allowed & (balance <= 0)
        inside = allowed & grammar
        if inputs.settings.features != "tfp":
            inside[list(inputs.stop_terms)] = True
        return cls(allowed & ~grammar, inside)


@cache
def _listed(language: str) -> tuple[frozenset[str], tuple[str, ...]]:
    """The forms of the function words, and their terms."""
    words = Analyzer(language).typed_words("\n".join(languages.function_words(language)))
    return frozenset(word.form for word in words), tuple({word.term for word in words})


def _function_terms(index: TextIndex) -> list[int]:
    """A stem can be shared, as by "mine" and "mining", so its commonest spelling decides. "US" is a name."""
    language = index.analyzer.language
    forms, terms = _listed(language)
    known = [term for term in map(index.term_id, terms) if term >= 0]
    spellings = list(map(index.spelling, known))
    shouting = sum(map(str.isupper, spellings)) > len(spellings) / 2
    found = normalised("".join(f"{each}\n" for each in spellings), language).splitlines()
    return [
        term
        for term, spelling, form in zip(known, spellings, found, strict=True)
        if form in forms and (shouting or len(spelling) < 2 or not spelling.isupper())
    ]


@kernel
def _count_shaped(tokens: Any, kinds: Any, tags: Any, form_terms: Any, balance: Any) -> None:
    for token in range(unsigned(len(tokens))):
        change = 1 if tags[token] & (SHAPE | INSIDE) else -1
        balance[np.uint32(form_terms[np.uint32(tokens[token])])] += 0 if kinds[token] else change
