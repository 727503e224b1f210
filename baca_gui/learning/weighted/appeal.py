"""How much a reader would rather have one rule than another that is as accurate. A plain word has 1."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from baca_gui.corpus.index import TextIndex
from baca_gui.kernels import kernel, unsigned
from baca_gui.learning.weighted.evidence import Classes
from baca_gui.learning.weighted.fitting import FitRows
from baca_gui.learning.weighted.phrase_columns import PhraseColumns
from baca_gui.learning.weighted.postings import Floats, Postings
from baca_gui.rules.phrases import FIRST_WORD, NEGATION, PADDING
from baca_gui.text.characters import encode

ODD_WORD, SEVERAL_WORDS, FUNCTION_WORD, VOTE_AGAINST = 0.4, 0.6, 0.55, 0.25
# Repetition tells little in texts so short that fewer words than this are repeated.
FEW_REPEATS, MAX_TOPICALITY = 0.05, 1.5
# A rule that rests on this many documents counts half: another sample would often not find it.
STABLE_HITS = 10
# A word that belongs to its class says more than a common one that only leans towards it.
CLEAR_EVIDENCE, EVIDENCE_POWER = 2.0, 1.3


def readability(index: TextIndex, lone: int, words: NDArray[np.int32], phrases: PhraseColumns) -> Floats:
    """By column. The first `lone` of the phrases' terms may stand alone, and the rest are function words."""
    by_term = np.ones(len(index.terms) + 1)
    by_term[phrases.terms] = np.where(_are_odd(index)[phrases.terms], ODD_WORD, 1)
    by_term[phrases.terms[lone:]] = FUNCTION_WORD
    of_words = by_term[words].min(axis=1) * np.where((words[:, 1:] >= 0).any(axis=1), SEVERAL_WORDS, 1)
    by_symbol = np.append(np.full(FIRST_WORD, FUNCTION_WORD), by_term[phrases.terms])
    by_symbol[[PADDING, NEGATION]] = 1
    return np.append(of_words, by_symbol[phrases.symbols].prod(axis=1) * SEVERAL_WORDS)


def _are_odd(index: TextIndex) -> NDArray[np.bool_]:
    """By term: whether it starts with a digit, or is a lone ASCII letter."""
    codes = encode("\n" + index.vocabulary.lexicon.terms.lines)
    breaks = np.flatnonzero(codes == ord("\n"))
    initials = codes[breaks[:-1] + 1]
    return np.asarray((initials <= ord("9")) | ((np.diff(breaks) == 2) & (initials < 128)))


def topicality(postings: Postings, factor: Floats) -> Floats:
    """By column. A document repeats the words that it is about, and not those that it happens to use."""
    supports = postings.supports
    repeats = np.zeros_like(supports)
    _count_repeats(*postings, factor, repeats)
    usual = repeats.sum() / max(1, supports.sum())
    share = (repeats + usual) / (supports + 3)
    return np.asarray(((share + FEW_REPEATS) / (usual + FEW_REPEATS)).clip(max=MAX_TOPICALITY))


@kernel
def _count_repeats(starts: Any, documents: Any, values: Any, factor: Any, repeats: Any) -> None:
    """In how many documents each column has a count above 1, and so a strength above 1.5."""
    for column in range(len(repeats)):
        for entry in range(unsigned(starts[column]), unsigned(starts[column + 1])):
            repeats[column] += 1 if values[entry] > 1.5 * factor[documents[entry]] else 0


def stability(rules: FitRows, supports: NDArray[np.int64], classes: Classes) -> Floats:
    """By row: greater for a rule that speaks clearly for its class and that another sample would find too."""
    error = np.sqrt(1 / (rules.hits + 1) + 1 / (supports - rules.hits + 1))
    clarity = (np.abs(rules.evidence) - error).clip(0.1, CLEAR_EVIDENCE) ** EVIDENCE_POWER
    documents = np.where(rules.against, supports * classes.shares[rules.labels], rules.hits)
    own = clarity * documents / (documents + STABLE_HITS) * np.where(rules.against, VOTE_AGAINST, 1)
    # A negated word rests on the evidence of the word itself.
    return np.where(rules.negated < 0, own, supports / (supports + STABLE_HITS))
