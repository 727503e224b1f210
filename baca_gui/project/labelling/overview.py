"""What a corpus holds before it has a label: its themes, and its common words and phrases."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.special import entr, rel_entr

from baca_gui.arrays import distinct
from baca_gui.corpus.index import TextIndex
from baca_gui.errors import BacaError
from baca_gui.learning.unlabelled.seeds import seed_rules
from baca_gui.learning.unlabelled.themes import Theme
from baca_gui.learning.unlabelled.vectors import is_stop_word
from baca_gui.progress import SILENT, Progress
from baca_gui.project import unlabelled
from baca_gui.project.state import State
from baca_gui.rules.edits import terms_of
from baca_gui.rules.marks import Mark, Passage
from baca_gui.rules.matching import match
from baca_gui.rules.rule_set import RuleSet

# All set by judgement.
MAX_COMMON, MAX_CANDIDATES = 100, 600
MIN_DIVERGENCE, MIN_IN_PHRASE = 0.2, 0.08
MAX_DOCUMENTS_FOR_PHRASES = 5000
SEEDS_OF_THEME = 6
# Marks are found while painting, so only a long document's opening is searched.
_MARKED_CHARACTERS = 20_000


class ThemeWithSeeds(NamedTuple):
    theme: Theme
    seeds: tuple[str, ...]
    """Its best words that are no other theme's seeds, as the rules are written."""


@dataclass(frozen=True, eq=False)
class Common:
    """Words or phrases, the commonest first."""

    texts: list[str]
    documents: NDArray[np.intp]
    divergence: NDArray[np.float64]
    """How far its spread over the themes is from that of all documents, as a share of that one's entropy."""

    def telling(self) -> "Common":
        kept = np.flatnonzero((self.documents > 1) & (self.divergence >= MIN_DIVERGENCE))[:MAX_COMMON]
        return Common(
            [self.texts[place] for place in kept.tolist()], self.documents[kept], self.divergence[kept]
        )


def themes_with_seeds(state: State, count: int = 0, progress: Progress = SILENT) -> list[ThemeWithSeeds]:
    themes = unlabelled.themes(state, count, progress)
    seeds: list[list[str]] = [[] for _ in themes]
    taken = set()
    ranked = sorted(
        (rank, place, word) for place, each in enumerate(themes) for rank, word in enumerate(each.words)
    )
    for _, place, word in ranked:
        for text in as_rules([word], state).texts():
            if text not in taken and len(seeds[place]) < SEEDS_OF_THEME:
                taken.add(text)
                seeds[place].append(text)
    return list(map(ThemeWithSeeds, themes, map(tuple, seeds)))


def as_rules(words: Sequence[str], state: State, label: str = "") -> RuleSet:
    """Without any that cannot be typed as a rule."""
    try:
        return seed_rules({label: words}, state.analyzer)
    except BacaError:
        readable = [word for word in words if len(words) > 1 and len(as_rules([word], state))]
        return seed_rules({label: readable}, state.analyzer)


def common_words(state: State, progress: Progress = SILENT) -> tuple[Common, Common]:
    """The words, and the phrases of two words, without those that all themes use alike, such as "said"."""
    index, theme_of = state.dataset.index, np.full(len(state.corpus), -1)
    for number, theme in enumerate(unlabelled.themes(state, progress=progress)):
        theme_of[theme.rows] = number
    frequency = index.document_frequency * ~is_stop_word(index)
    terms = np.argsort(-frequency, kind="stable")[: min(5 * MAX_CANDIDATES, int((frequency > 1).sum()))]
    readable = np.zeros(len(frequency), bool)
    readable[terms] = [_is_word(index.spelling(term)) for term in terms.tolist()]
    words = [index.spelling(term) for term in terms[readable[terms]][:MAX_CANDIDATES].tolist()]
    counted = _counted(words, theme_of, state, progress)
    even = [
        text
        for text, divergence in zip(counted.texts, counted.divergence, strict=True)
        if divergence < MIN_IN_PHRASE
    ]
    readable[[index.term_id(term) for term in terms_of(even, index.analyzer)]] = False
    return counted.telling(), _counted(_phrases(index, readable), theme_of, state, progress).telling()


def rows_matching(state: State, rules: RuleSet) -> NDArray[np.intp]:
    return distinct(match(rules.compacted(), state.dataset.index).document).astype(np.intp)


def marks_of(state: State, rules: RuleSet, text: str) -> list[Mark]:
    passage = Passage(text[:_MARKED_CHARACTERS], state.analyzer)
    return passage.marks(rules.take(np.unique(match(rules, passage.index).rule)))


def _is_word(spelling: str) -> bool:
    return any(map(str.isalpha, spelling)) and (len(spelling) > 1 or not spelling.isascii())


def _phrases(index: TextIndex, readable: NDArray[np.bool_]) -> list[str]:
    """From a sample, each in its commonest wording."""
    sample = index.take(np.arange(0, len(index), -(-len(index) // MAX_DOCUMENTS_FOR_PHRASES)))
    terms = sample.form_terms[sample.tokens].astype(np.int64)
    document = np.repeat(np.arange(len(sample)), np.diff(sample.token_starts))
    usable = readable[terms] & (sample.kinds == 0)
    firsts = np.flatnonzero(
        usable[:-1] & usable[1:] & (document[:-1] == document[1:]) & (terms[:-1] != terms[1:])
    )
    pairs = terms[firsts] * len(readable) + terms[firsts + 1]
    keys, pair = np.unique(pairs, return_inverse=True)
    documents = np.bincount(
        distinct(pair * len(sample) + document[firsts]) // len(sample), minlength=len(keys)
    )
    phrases = []
    for best in np.argsort(-documents, kind="stable")[
        : min(MAX_CANDIDATES, int((documents > 1).sum()))
    ].tolist():
        places = firsts[pair == best]
        wordings, counts = np.unique(
            np.c_[sample.tokens[places], sample.tokens[places + 1]], axis=0, return_counts=True
        )
        phrases.append('"{} {}"'.format(*(index.forms[form] for form in wordings[counts.argmax()].tolist())))
    return phrases


def _counted(texts: list[str], theme_of: NDArray[np.intp], state: State, progress: Progress) -> Common:
    rules, sizes = as_rules(texts, state), np.bincount(theme_of[theme_of >= 0])
    found = match(rules, state.dataset.index, progress)
    documents = np.bincount(found.rule, minlength=len(rules))
    # The spare first column takes the documents of no theme.
    cells = found.rule.astype(np.intp) * (len(sizes) + 1) + theme_of[found.document] + 1
    by_theme = np.bincount(cells, minlength=len(rules) * (len(sizes) + 1)).reshape(-1, len(sizes) + 1)[:, 1:]
    shares, expected = by_theme / by_theme.sum(axis=1, keepdims=True).clip(min=1), sizes / sizes.sum()
    # With one theme, no word is more telling than another.
    divergence = (rel_entr(shares, expected).sum(axis=1) + 1e-9) / (entr(expected).sum() + 1e-9)
    order, written = np.argsort(-documents, kind="stable"), rules.texts()
    return Common([written[place] for place in order.tolist()], documents[order], divergence[order])
