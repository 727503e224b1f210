"""The left-hand side of a rule, as a tree. Each kind of condition is one class."""

from baca_gui.rules.conditions.base import Condition, Word
from baca_gui.rules.conditions.batch import Batch
from baca_gui.rules.conditions.logic import And, Not, Or, Otherwise
from baca_gui.rules.conditions.words import Near, Negated, Phrase, Prefix, Shape, Term

__all__ = ["And", "Batch", "Condition", "Near", "Negated", "Not", "Or", "Otherwise"]
__all__ += ["Phrase", "Prefix", "Shape", "Term", "Word"]
