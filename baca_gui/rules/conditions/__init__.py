"""The left-hand side of a rule, as a tree. Each kind of condition is one class."""

from baca_gui.rules.conditions.base import Condition, Word
from baca_gui.rules.conditions.batch import Batch
from baca_gui.rules.conditions.columns import Compare, Regex, Within
from baca_gui.rules.conditions.lists import WordList
from baca_gui.rules.conditions.logic import And, Not, Or, Otherwise
from baca_gui.rules.conditions.words import (
    Exact,
    Except,
    Fuzzy,
    Near,
    Negated,
    Phrase,
    Prefix,
    Shape,
    Term,
    Wildcard,
)

__all__ = ["And", "Batch", "Compare", "Condition", "Exact", "Fuzzy", "Near", "Negated", "Not", "Or"]
__all__ += [
    "Except",
    "Otherwise",
    "Phrase",
    "Prefix",
    "Regex",
    "Shape",
    "Term",
    "Wildcard",
    "Within",
    "Word",
    "WordList",
]
