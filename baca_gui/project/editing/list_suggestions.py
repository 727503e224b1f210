"""What a named list's entries match in the corpus, and which other words might belong in it."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from baca_gui.arrays import distinct
from baca_gui.corpus.contexts import likeness
from baca_gui.corpus.index import TextIndex
from baca_gui.progress import SILENT, Progress
from baca_gui.project import unlabelled
from baca_gui.project.state import State
from baca_gui.rules.conditions import Condition, Word
from baca_gui.rules.conditions.finder import Finder
from baca_gui.rules.matching import match
from baca_gui.rules.rule_set import Flag, RuleSet
from baca_gui.rules.syntax import parse

OTHER_FORM, MISSPELLING, USED_ALIKE, LIKE_MEANING = "other form", "misspelling", "used alike", "like meaning"
# All set by judgement, on lists tried with news and support messages.
MAX_OF_A_KIND = 15
MAX_WORDS_ASKED = 40
# Shorter words begin, or are one slip away from, too many others.
MIN_LETTERS = 5
# A misspelling is in at most this share of as many documents as the word itself.
MAX_MISSPELT_SHARE = 0.1
MIN_LIKENESS = 0.1


class Suggestion(NamedTuple):
    """A word that might belong in a list."""

    word: str
    documents: int
    why: str


def entry_counts(
    state: State, entries: Sequence[Condition], progress: Progress = SILENT
) -> tuple[list[int], int]:
    """The number of documents that each entry matches, and that any does."""
    rules = RuleSet.from_expressions(("",), [0] * len(entries), entries).flagged(add=Flag.WRITTEN)
    found = match(rules, state.dataset.index, progress)
    return np.bincount(found.rule, minlength=len(rules)).tolist(), len(distinct(found.document))


def suggest_entries(
    state: State, entries: Sequence[Condition], progress: Progress = SILENT
) -> list[Suggestion]:
    """Words of the corpus that no entry matches yet. None is a stop word, or stands only in ignored text."""
    index, frequency = state.dataset.index, state.dataset.index.document_frequency
    lone = [entry for entry in entries if isinstance(entry, Word)]
    covered = _forms_of(lone, index)
    stopped = [index.term_id(term) for term in state.edits.banned_terms(state.analyzer)[None]]
    allowed = (frequency > 0) & ~np.isin(np.arange(len(frequency)), stopped)
    # A term is on offer while one of its forms is not covered.
    on_offer = allowed & (np.bincount(index.form_terms[~covered], minlength=len(frequency)) > 0)
    own = distinct(index.form_terms[covered]).astype(np.intp)
    asked = own[np.argsort(-frequency[own], kind="stable")][:MAX_WORDS_ASKED]
    spelled = [*map(index.spelling, asked.tolist()), *(entry.spelling for entry in lone[:MAX_WORDS_ASKED])]
    spelled = [word for word in dict.fromkeys(map(str.lower, spelled)) if word.isalpha()]
    # The words of phrases say what a list is about, though they are no entries themselves.
    in_phrases = _forms_of([word for entry in entries[:MAX_WORDS_ASKED] for word in entry.words()], index)
    topic = np.union1d(asked, index.form_terms[in_phrases & ~covered])

    found = {
        OTHER_FORM: sorted({*own.tolist(), *_derived(spelled, index)}, key=lambda term: -frequency[term]),
        MISSPELLING: list(_misspelt(spelled, index, progress)),
        LIKE_MEANING: _of_like_meaning(state, spelled, progress),
        USED_ALIKE: _used_alike(topic[allowed[topic]], index, progress),
    }
    suggestions = []
    for why, terms in found.items():
        chosen = [term for term in dict.fromkeys(terms) if on_offer[term]][:MAX_OF_A_KIND]
        on_offer[chosen] = False
        for term in chosen:
            uncovered = np.flatnonzero((index.form_terms == term) & ~covered)
            word = index.form_spelling(uncovered[0]) if term in own else index.spelling(term)
            suggestions.append(Suggestion(word, int(frequency[term]), why))
    return suggestions


def _forms_of(words: Sequence[Word], index: TextIndex) -> NDArray[np.bool_]:
    """By form id: whether any of the words matches it."""
    return (
        np.diff(Finder(words).tests_by_form(index)[0]) > 0 if words else np.zeros(len(index.form_terms), bool)
    )


def _derived(words: Sequence[str], index: TextIndex) -> Iterator[int]:
    """Longer and shorter words of the same family, which the stemmer keeps apart: fraud and fraudulent."""
    for word in index.analyzer.typed_words("\n".join(words)):
        if len(word.term) >= MIN_LETTERS:
            yield from index.form_terms[index.forms_with_prefix(word.term)].tolist()
        shorter = (index.term_id(word.form[:end]) for end in range(MIN_LETTERS, len(word.form)))
        yield from (term for term in shorter if term >= 0)


def _misspelt(words: Sequence[str], index: TextIndex, progress: Progress) -> Iterator[int]:
    frequency = np.append(index.document_frequency, 0)
    for word in words:
        progress.check()
        typed = index.analyzer.typed_words(word)
        if len(word) >= MIN_LETTERS and len(typed) == 1:
            terms = index.form_terms[_forms_of(list(parse(f"{word}~", index.analyzer).words()), index)]
            usual = frequency[index.term_id(typed[0].term)]
            yield from terms[frequency[terms] <= max(2, MAX_MISSPELT_SHARE * usual)].tolist()


def _of_like_meaning(state: State, words: Sequence[str], progress: Progress) -> list[int]:
    if not (words and unlabelled.has_encoder(state)):
        return []
    similar = unlabelled.similar(state, words, 3 * MAX_OF_A_KIND, progress)
    terms = (
        state.dataset.index.term_id(word.term) for word in state.analyzer.typed_words("\n".join(similar))
    )
    return [term for term in terms if term >= 0]


def _used_alike(terms: NDArray[np.intp], index: TextIndex, progress: Progress) -> list[int]:
    if not len(terms):
        return []
    scores = likeness(index, terms, progress)
    # A long list's words differ more among themselves, so the bar is set by how alike they are.
    bar = MIN_LIKENESS * scores[terms].mean()
    scores[terms] = 0
    best = np.argsort(-scores, kind="stable")[: 10 * MAX_OF_A_KIND].tolist()
    return [term for term in best if scores[term] > bar and not index.terms[term][0].isdigit()]
