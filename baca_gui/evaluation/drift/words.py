"""Which words a profile may list, and how often a batch would hold them if nothing had changed."""

from collections import defaultdict
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_matrix

from baca_gui.corpus.index import TextIndex
from baca_gui.learning.unlabelled.vectors import is_stop_word
from baca_gui.model_file.profile import Profile
from baca_gui.rules.edits import terms_of
from baca_gui.text.analyzer import Analyzer
from baca_gui.text.kinds import WordKind
from baca_gui.text.languages import LANGUAGES_WITH_CAPITAL_NOUNS, function_words
from baca_gui.text.tags import INSIDE, SHAPE

# All set by judgement.
MAX_PRIVATE_USES = 0.5
# Stricter in a batch, so that a word which the profile just left out does not pass for a new one.
MAX_PRIVATE_USES_IF_UNLISTED = 0.3
# Outside these shares of capitalised words, a text is in one case, or in German, and a capital marks no name.
_CAPITALISED = (0.005, 0.5)
# Or a tiny class would explain away any topic that the rules give it.
_MAX_UNCOUNTED_RATE = 0.06
_USUAL_WORDS = 100


class WordUses(NamedTuple):
    readable: NDArray[np.bool_]
    """By term id: no stop word or function word, and made of letters."""
    private: NDArray[np.float64]
    """By term id: the share of its uses that look like a name, or lie in a signature or an address."""
    capitalised: float
    """The share of all words that have a capital, or 0 if capitals do not mark names here."""

    @classmethod
    def of(cls, index: TextIndex) -> "WordUses":
        size = len(index.terms)
        terms = index.form_terms[index.tokens]
        personal = (index.kinds > WordKind.PLAIN) & (index.kinds <= WordKind.HEADER)
        personal |= index.tags & (SHAPE | INSIDE) > 0
        uses = np.bincount(terms[personal | (index.kinds == WordKind.PLAIN)], minlength=size)
        private = np.bincount(terms[personal], minlength=size) / uses.clip(min=1)
        capitals, all_uses = index.vocabulary.capitalised_uses()
        share = float(capitals.sum() / max(1, all_uses.sum()))
        telling = _CAPITALISED[0] < share < _CAPITALISED[1]
        if telling and index.analyzer.language not in LANGUAGES_WITH_CAPITAL_NOUNS:
            private = np.maximum(private, capitals / all_uses.clip(min=1))
        else:
            share = 0.0
        readable = np.array([*map(_is_word, index.terms), False])
        grammar = terms_of(function_words(index.analyzer.language), index.analyzer)
        readable[list(map(index.term_id, grammar))] = False
        return cls(readable[:-1] & ~is_stop_word(index), private, share)

    def hides_names(self, profile: Profile) -> bool:
        """Whether a name that the profile left out would pass for a new word in these documents."""
        return profile.capitalised > 0 and self.capitalised == 0


def _is_word(term: str) -> bool:
    """No number or code; and no initial, or mask such as "XXXX"."""
    lettered = term.isalpha() or (any(map(str.isalpha, term)) and not any(map(str.isdigit, term)))
    return lettered and not (term.isascii() and term == term[0] * len(term))


def presence(index: TextIndex) -> csr_matrix:
    """Documents by terms: 1 where the document has the term."""
    table = index.matrix().astype(np.float32)
    table.data[:] = 1
    return table


def places_by_term(words: tuple[str, ...], analyzer: Analyzer) -> dict[str, list[int]]:
    """Stems are derived afresh, since the file may come from another stemmer."""
    ends = np.cumsum([len(word) + 1 for word in words]).tolist()
    spans = {(end - 1 - len(words[place]), end - 1): place for place, end in enumerate(ends)}
    places = defaultdict(list)
    for word in analyzer.typed_words("\n".join(words)):
        if (place := spans.get((word.start, word.end))) is not None:
            places[word.term].append(place)
    return places


class Expected(NamedTuple):
    """For the words of a batch that the profile can speak for."""

    terms: NDArray[np.intp]
    rates: NDArray[np.float32]
    """Classes by those terms: the share of the class's documents that had the term."""
    counts: NDArray[np.float64]
    """How many of the batch's documents would have each term if no topic were new."""

    @classmethod
    def of(
        cls,
        profile: Profile,
        index: TextIndex,
        uses: WordUses,
        leading: NDArray[np.intp],
        added: NDArray[np.bool_],
    ) -> "Expected":
        """`leading` is each document's best class: a known class that has only grown is no new topic.

        The `added` classes were made of an earlier batch's topics.
        """
        known, scale = places_by_term(profile.words, index.analyzer), len(index) / profile.documents
        terms = np.flatnonzero(uses.readable & (index.document_frequency > 2))
        listed = np.array([index.terms[term] in known for term in terms.tolist()], bool)
        ordinary = uses.private[terms] < MAX_PRIVATE_USES_IF_UNLISTED
        if uses.hides_names(profile):
            ordinary &= np.array([not index.terms[term].islower() for term in terms.tolist()], bool)
        kept = listed | ordinary
        terms, listed = terms[kept], listed[kept]

        # An unlisted word may have had any frequency below the least.
        frequency = np.full(len(terms), profile.min_frequency / 2)
        by_class = np.zeros((len(profile.class_sizes), len(terms)), np.float32)
        for column in np.flatnonzero(listed).tolist():
            places = known[index.terms[terms[column]]]
            frequency[column] = profile.frequency[places].sum()
            by_class[:, column] = profile.by_class[:, places].sum(axis=1)
        _allow_for_left_out(frequency, index.document_frequency[terms] / scale, ~listed, profile.left_out)

        sizes = profile.class_sizes.astype(np.float32)
        # What the classes' counts leave over is spread over the classes that have no count.
        rest = (frequency - by_class.sum(axis=0)).clip(min=0.5) / (sizes @ (by_class == 0)).clip(min=1)
        rates = np.where(by_class > 0, by_class / sizes.clip(min=1)[:, None], rest.clip(max=1))
        # An added class is small, with words of its own: it gets half of the uses that may be uncounted.
        hidden = np.where(listed, frequency - by_class.sum(axis=0), profile.min_frequency)
        most = hidden.clip(max=profile.min_frequency) / 2 / sizes[added, None].clip(min=1)
        most = most.clip(max=_MAX_UNCOUNTED_RATE)
        rates[added] = np.where(by_class[added] > 0, rates[added], np.maximum(rates[added], most))
        mixed = np.bincount(leading, minlength=len(sizes)) @ rates
        counts = np.maximum(frequency * scale, mixed)
        # Longer documents have more of every word, which makes no topic.
        usual = np.flatnonzero(listed)[np.argsort(-counts[listed], kind="stable")[:_USUAL_WORDS]]
        growth = np.median(index.document_frequency[terms[usual]] / counts[usual]) if len(usual) else 1
        return cls(terms, rates.astype(np.float32), counts * max(1.0, float(growth)))


def _allow_for_left_out(
    frequency: NDArray[np.float64],
    observed: NDArray[np.float64],
    unlisted: NDArray[np.bool_],
    left_out: NDArray[np.int32],
) -> None:
    """A banned word is not new. Each unnamed frequency goes to the unlisted word that it fits best."""
    free = np.flatnonzero(unlisted)
    for count in left_out[::-1].tolist():
        misfit = np.abs(np.log(observed[free] / max(count, 1)))
        if len(free) and misfit.min() < np.log(2):
            frequency[free[misfit.argmin()]] = count
            free = np.delete(free, misfit.argmin())
