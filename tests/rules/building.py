"""Models from typed rules, random rules and documents, and a slow matcher that is plainly right."""

import numpy as np
from hypothesis import strategies as st

from baca_gui.rules.conditions import And, Near, Not, Or, Phrase, Prefix, Term
from baca_gui.rules.model import Model
from baca_gui.rules.rule_set import RuleSet
from baca_gui.rules.strength import LengthFactor
from baca_gui.rules.syntax import parse
from baca_gui.text.analyzer import Analyzer

PLAIN, ENGLISH = Analyzer("none"), Analyzer("en")
WORDS = ["ant", "anvil", "bee", "cat", "dog"]

words = st.sampled_from(WORDS)
documents = st.lists(words, max_size=12).map(" ".join)
_single = words | st.sampled_from(["an*", "d*"])
_placed = _single | st.lists(_single, min_size=2, max_size=3).map(lambda parts: f'"{" ".join(parts)}"')
_group = _placed | st.builds("({} OR {})".format, _placed, _placed)
rule_texts = st.recursive(
    _placed | st.builds("{} NEAR/{} {}".format, _group, st.integers(1, 3), _group),
    lambda inner: st.builds(
        "({}) {} ({})".format, inner, st.sampled_from(["AND", "OR", "AND NOT", "OR NOT"]), inner
    ),
    max_leaves=4,
)


def rule_set(rules, analyzer=PLAIN, **columns):
    """`rules` has (text, class) pairs."""
    classes = sorted({"a", "b", *(label for _, label in rules)})
    labels = [classes.index(label) for _, label in rules]
    return RuleSet.from_expressions(classes, labels, [parse(text, analyzer) for text, _ in rules], **columns)


def model_of(
    rules, analyzer=PLAIN, weighted=False, baselines=0.0, multi_label=False, min_margin=0.0, **columns
):
    built = rule_set(rules, analyzer, **columns)
    baselines = np.full(len(built.classes), baselines, float)
    return Model(built, analyzer, baselines, LengthFactor() if weighted else None, multi_label, min_margin)


def _places(node, tokens):
    match node:
        case Term(term):
            return {(at, at) for at, token in enumerate(tokens) if token == term}
        case Prefix(form):
            return {(at, at) for at, token in enumerate(tokens) if token.startswith(form)}
        case Phrase(parts):
            return {
                (at, at + len(parts) - 1)
                for at in range(len(tokens))
                if all((at + step, at + step) in _places(part, tokens) for step, part in enumerate(parts))
            }
    return set().union(*(_places(part, tokens) for part in node.parts))


def slow_count(node, tokens):
    """None where it does not hold, and 0 where only a NOT does."""
    match node:
        case Not(part):
            return 0 if slow_count(part, tokens) is None else None
        case And(parts):
            counts = [slow_count(part, tokens) for part in parts]
            return None if None in counts else min(filter(None, counts), default=0)
        case Or(parts):
            counts = [slow_count(part, tokens) for part in parts]
            return max((count for count in counts if count is not None), default=None)
        case Near(parts, distance):
            left, right = (_places(part, tokens) for part in parts)
            pairs = [(a, b) for a in left for b in right if 0 < max(b[0] - a[1], a[0] - b[1]) <= distance]
            return min(len({a for a, _ in pairs}), len({b for _, b in pairs})) or None
    return len(_places(node, tokens)) or None
