"""Which rules the table lists, and in what order. All on arrays, so that 100,000 rows take milliseconds."""

from enum import Enum

import numpy as np
from numpy.typing import NDArray

from baca_gui.rules.conditions import Term
from baca_gui.rules.conditions.words import KEYWORDS
from baca_gui.rules.rule_set import EXPERTS, Flag, RuleSet
from baca_gui.text.analyzer import Analyzer

# A table sorts by floats, which hold whole numbers of this many bits.
_EXACT_BITS = 53


class Show(Enum):
    """The entries of the "Rules to list" menu."""

    ALL = "All rules"
    OWN = "My rules"
    ALWAYS = "“Always” rules"
    OFF = "Switched off"
    DELETED = "Deleted"
    ADDED = "Just added"
    REMOVED = "Just removed"
    CHANGED = "Just changed"


SHOWN_FLAGS = {Show.OWN: EXPERTS, Show.ALWAYS: Flag.ALWAYS, Show.OFF: Flag.OFF}


def holding_text(rules: RuleSet, text: str, analyzer: Analyzer) -> NDArray[np.bool_]:
    """The rules whose words or note hold every typed word, in any inflection or in part."""
    kept = np.ones(len(rules), bool)
    pieces = text.casefold().split()
    for piece in [piece for piece in pieces if piece not in KEYWORDS] or pieces:
        kept &= _holding(rules, piece.strip('"()*'), analyzer)
    return kept


def _holding(rules: RuleSet, piece: str, analyzer: Analyzer) -> NDArray[np.bool_]:
    words = analyzer.typed_words(piece)
    stem, form = (words[0].term, words[0].form) if len(words) == 1 else (None, piece)
    holds = rules.holding(
        term
        for term, spelling in zip(rules.terms, rules.spellings, strict=True)
        if term == stem or form in term or piece in spelling.casefold()
    )
    holds |= rules.phrases_holding([stem or ""])
    # Mined phrases are many, and have no note.
    phrases = np.flatnonzero(rules.words[:, 0] < 0)
    holds[phrases] |= np.array([piece in text.casefold() for text in rules.typed[phrases].tolist()], bool)
    for row in np.flatnonzero(rules.has(EXPERTS)).tolist():
        tree = rules.expressions[row]
        inflected = tree and any(isinstance(leaf, Term) and leaf.term == stem for leaf in tree.words())
        holds[row] |= inflected or piece in f"{rules.typed[row]}\n{rules.notes[row]}".casefold()
    return holds


def standing(rules: RuleSet, values: NDArray[np.float64]) -> NDArray[np.int64]:
    """A sort key: the "always" rules and OTHERWISE, then by value, then by a hash of the rule."""
    packed = np.rint(values.clip(-1e6, 1e6) * 1000).astype(np.int64) << 20
    packed |= (rules.keys >> np.uint64(44)).astype(np.int64)
    packed[rules.has(Flag.OTHERWISE)] = 2 ** (_EXACT_BITS - 1) - 1
    always = np.flatnonzero(rules.has(Flag.ALWAYS))
    packed[always] = 2**_EXACT_BITS - always
    return packed


def alphabetical(rules: RuleSet) -> NDArray[np.int64]:
    """By the first word, and then by as many more as fit into one number."""
    typed = np.flatnonzero(rules.has(Flag.WRITTEN) | (rules.words[:, 0] < 0))
    places = ranks([*rules.spellings, *(rules.text(row).lstrip('"(') for row in typed.tolist()), ""])
    words = places[rules.words]
    words[typed] = 0
    words[typed, 0] = places[len(rules.spellings) : -1]
    bits = len(places).bit_length()
    packed = np.zeros(len(rules), np.int64)
    for column in words.T[: _EXACT_BITS // bits]:
        packed = packed << bits | column
    return packed


def by_note(rules: RuleSet) -> NDArray[np.int64]:
    """Rules without a note come last. Only the expert's rules have one."""
    noted = np.flatnonzero(rules.has(EXPERTS))
    noted = noted[rules.notes[noted] != ""]
    places = np.full(len(rules), len(noted))
    places[noted] = ranks(rules.notes[noted].tolist())
    return places


def ranks(texts: list[str]) -> NDArray[np.int64]:
    folded = np.array([text.casefold() for text in texts], object)
    return np.unique(folded, return_inverse=True)[1]
