"""The left-hand side of a rule, as a tree."""

from collections.abc import Iterator
from dataclasses import dataclass

KEYWORDS = frozenset({"and", "or", "not"})
CAPITAL_KEYWORDS = frozenset({"NEAR", "OTHERWISE"})


@dataclass(frozen=True)
class Term:
    """Any word with this stem."""

    term: str
    spelling: str


@dataclass(frozen=True)
class Prefix:
    """Any word whose normalised spelling starts with `form`."""

    form: str
    spelling: str


@dataclass(frozen=True)
class Shape:
    """Anything of one of the `tags.SHAPES`, which may be several words long."""

    name: str


@dataclass(frozen=True)
class Phrase:
    parts: tuple[Term | Prefix | Shape, ...]
    spelling: str


@dataclass(frozen=True)
class Negated:
    """`part`, where it closely follows a negation."""

    part: "Expression"


@dataclass(frozen=True)
class Near:
    parts: tuple["Expression", "Expression"]
    distance: int


@dataclass(frozen=True)
class And:
    parts: tuple["Expression", ...]


@dataclass(frozen=True)
class Or:
    parts: tuple["Expression", ...]


@dataclass(frozen=True)
class Not:
    part: "Expression"


@dataclass(frozen=True)
class Otherwise:
    """Holds for a document that no other rule matches."""


Expression = Term | Prefix | Shape | Phrase | Negated | Near | And | Or | Not | Otherwise


def combined(kind: type[And] | type[Or], parts: list[Expression]) -> Expression:
    """Flattened and without repeats, so that one meaning has one tree."""
    flat = [each for part in parts for each in (part.parts if isinstance(part, kind) else (part,))]
    distinct: dict[str, Expression] = {}
    for part in flat:
        distinct.setdefault(canonical(part), part)
    return flat[0] if len(distinct) == 1 else kind(tuple(distinct.values()))


def canonical(node: Expression) -> str:
    """Equal for expressions that differ only in spelling and in the order of their parts."""
    match node:
        case Term(term):
            return repr(term)
        case Prefix(form):
            return f"{form!r}*"
        case Shape(name):
            return f"<{name}>"
        case Negated(part):
            return f"negated({canonical(part)})"
        case Phrase(parts):
            return f"[{' '.join(map(canonical, parts))}]"
        case Near(parts, distance):
            return f"near{distance}({' '.join(sorted(map(canonical, parts)))})"
        case And(parts) | Or(parts):
            return f"{type(node).__name__}({' '.join(sorted(map(canonical, parts)))})"
        case Not(part):
            return f"not({canonical(part)})"
    return "otherwise"


def written_word(spelling: str) -> str:
    """A word as it is typed in a rule: in quotes if it could be taken for anything else."""
    ambiguous = spelling.lower() in KEYWORDS or spelling in CAPITAL_KEYWORDS
    return f'"{spelling}"' if ambiguous else spelling


def written(node: Expression) -> str:
    """Text that parses back to `node`."""
    match node:
        case Term(_, spelling):
            return written_word(spelling)
        case Prefix(_, spelling):
            return f"{spelling}*"
        case Shape(name):
            return f"<{name}>"
        case Negated(part):
            return f"NEGATED({written(part)})"
        case Phrase(_, spelling):
            return f'"{spelling}"'
        case Near(parts, distance):
            return f" NEAR/{distance} ".join(map(_operand, parts))
        case And(parts):
            return " AND ".join(map(_operand, parts))
        case Or(parts):
            return " OR ".join(map(_operand, parts))
        case Not(part):
            return f"NOT {_operand(part)}"
    return "OTHERWISE"


def _operand(node: Expression) -> str:
    return f"({written(node)})" if isinstance(node, And | Or | Near) else written(node)


def leaves(node: Expression) -> Iterator[Term | Prefix]:
    match node:
        case Term() | Prefix():
            yield node
        case Not(part) | Negated(part):
            yield from leaves(part)
        case Phrase(parts) | Near(parts) | And(parts) | Or(parts):
            for each in parts:
                yield from leaves(each)


def conjuncts(node: Expression) -> tuple[Expression, ...]:
    return node.parts if isinstance(node, And) else (node,)
