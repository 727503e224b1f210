"""Expressions as JSON trees, so that they come back without being parsed or stemmed again."""

from typing import Any

from baca_gui.model_file.archive import require
from baca_gui.rules.expression import (
    And,
    Expression,
    Near,
    Negated,
    Not,
    Or,
    Otherwise,
    Phrase,
    Prefix,
    Shape,
    Term,
)
from baca_gui.rules.syntax import MAX_NEAR_DISTANCE
from baca_gui.text.tags import SHAPES


def to_json(node: Expression) -> list[Any]:
    match node:
        case Term(term, spelling):
            return ["term", term, spelling]
        case Prefix(form, spelling):
            return ["prefix", form, spelling]
        case Shape(name):
            return ["shape", name]
        case Negated(part):
            return ["negated", to_json(part)]
        case Phrase(parts, spelling):
            return ["phrase", spelling, *map(to_json, parts)]
        case Near(parts, distance):
            return ["near", distance, *map(to_json, parts)]
        case And(parts):
            return ["and", *map(to_json, parts)]
        case Or(parts):
            return ["or", *map(to_json, parts)]
        case Not(part):
            return ["not", to_json(part)]
        case Otherwise():
            return ["otherwise"]


def from_json(stored: Any) -> Expression:
    return Otherwise() if stored == ["otherwise"] else _condition(stored)


def _condition(stored: Any) -> Expression:
    match stored:
        case ["near", int(distance), left, right]:
            require(1 <= distance <= MAX_NEAR_DISTANCE)
            return Near((_placed(left), _placed(right)), distance)
        case ["and", *parts] if parts:
            return And(tuple(map(_condition, parts)))
        case ["or", *parts] if parts:
            return Or(tuple(map(_condition, parts)))
        case ["not", part]:
            return Not(_condition(part))
    return _placed(stored)


def _placed(stored: Any) -> Expression:
    """What has a position in a document, as the two sides of NEAR must."""
    match stored:
        case ["phrase", str(spelling), *parts] if parts:
            return Phrase(tuple(map(_word, parts)), spelling)
        case ["or", *parts] if parts:
            return Or(tuple(map(_placed, parts)))
        case ["negated", part]:
            return Negated(_placed(part))
    return _word(stored)


def _word(stored: Any) -> Term | Prefix | Shape:
    match stored:
        case ["term", str(term), str(spelling)]:
            return Term(term, spelling)
        case ["prefix", str(form), str(spelling)]:
            return Prefix(form, spelling)
        case ["shape", str(name)] if name in SHAPES:
            return Shape(name)
    raise ValueError
