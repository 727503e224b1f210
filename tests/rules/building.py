"""Models from typed rules, random rules and documents, and a slow matcher that is plainly right."""

import re
from fnmatch import fnmatchcase
from operator import eq, ge, gt, le, lt

import numpy as np
from hypothesis import strategies as st

from baca_gui.rules.conditions import (
    And,
    Compare,
    Exact,
    Fuzzy,
    Near,
    Not,
    Or,
    Phrase,
    Prefix,
    Regex,
    Shape,
    Term,
    Wildcard,
    Within,
    WordList,
)
from baca_gui.rules.model import Model
from baca_gui.rules.rule_set import RuleSet
from baca_gui.rules.strength import LengthFactor
from baca_gui.rules.syntax import parse, parse_entries
from baca_gui.text.analyzer import Analyzer

PLAIN, ENGLISH = Analyzer("none"), Analyzer("en")
WORDS = ["ant", "anvil", "bee", "cat", "dog"]

_ENTRIES = {
    "pets": ["cat", "d*", "cat dog", "?ee ant", "bee"],
    "counted": ["<NUMBER> bee", "ant", "7"],
    "none": [],
}
LISTS = [WordList(name, tuple(parse_entries(entries, PLAIN))) for name, entries in _ENTRIES.items()]

words = st.sampled_from(WORDS)
documents = st.lists(words | st.sampled_from(["7 cat", "cta", "👎"]), max_size=12).map(" ".join)
cells = st.fixed_dictionaries(
    {
        "tier": st.sampled_from(["gold", " Gold", "very good", ""]),
        "amount": st.sampled_from(["5", "10.5", "-3", "", "none"]),
        "made on": st.sampled_from(["2026-02-28", "2026-03-01", "2026-03-01 17:30", "2026-03-02", ""]),
        "subject": documents,
    }
)
_single = words | st.sampled_from(
    ["an*", "d*", "*t", "?ee", "a*v?l", "*n*", "cat~", "EXACT(ant)", "<NUMBER>", "👎"]
)
_placed = (
    _single
    | st.lists(_single, min_size=2, max_size=3).map(lambda parts: f'"{" ".join(parts)}"')
    | st.sampled_from(list(_ENTRIES)).map("LIST({})".format)
)
_group = _placed | st.builds("({} OR {})".format, _placed, _placed)
_of_text = (
    _placed
    | st.builds("({} NEAR/{} {})".format, _group, st.integers(1, 3), _group)
    | st.sampled_from(["/t b/", "/^a.*G$/i", r"/\d [a-c]/", r"/\Acat/", "/^$/", "/g[^x]+7/", "(NOT bee)"])
)
_signs = st.sampled_from(["=", "!=", "<", "<=", ">", ">="])


def _combined(simple):
    joints = st.sampled_from(["AND", "OR", "AND NOT", "OR NOT", ","])
    return st.recursive(
        simple, lambda inner: st.builds("({}) {} ({})".format, inner, joints, inner), max_leaves=4
    )


text_rules = _combined(_of_text)
rule_texts = _combined(
    _of_text
    | _of_text.map("subject: {}".format)
    | st.sampled_from(["tier = GOLD", "tier != 'very good'", 'tier = ""', "Tier = (gold, silver)"])
    | st.builds("amount {} {}".format, _signs, st.sampled_from(["5", "-3", "10.50"]))
    | st.builds("[made on] {} 2026-03-01".format, _signs)
)


def rule_set(rules, analyzer=PLAIN, **columns):
    """`rules` has (text, class) pairs."""
    classes = sorted({"a", "b", *(label for _, label in rules)})
    labels = [classes.index(label) for _, label in rules]
    return RuleSet.from_expressions(
        classes, labels, [parse(text, analyzer, lists=LISTS) for text, _ in rules], **columns
    )


def model_of(
    rules, analyzer=PLAIN, weighted=False, baselines=0.0, multi_label=False, min_margin=0.0, **columns
):
    built = rule_set(rules, analyzer, **columns)
    baselines = np.full(len(built.classes), baselines, float)
    return Model(built, analyzer, baselines, LengthFactor() if weighted else None, multi_label, min_margin)


def _one_slip(word):
    letters = "abcdefghijklmnopqrstuvwxyz"
    cuts = [(word[:at], word[at:]) for at in range(len(word) + 1)]
    return {
        *(
            head + letter + rest
            for head, tail in cuts
            for letter in [*letters, ""]
            for rest in (tail, tail[1:])
        ),
        *(head + tail[1] + tail[0] + tail[2:] for head, tail in cuts if len(tail) > 1),
    }


def _passes(node, token):
    match node:
        case Term(text) | Exact(text):
            return token == text
        case Prefix(form):
            return token.startswith(form)
        case Wildcard(pattern):
            return fnmatchcase(token, pattern)
        case Fuzzy(form):
            return token in _one_slip(form)
        case Shape("NUMBER"):
            return token.isdigit()
    raise AssertionError(node)


def _places(node, tokens):
    match node:
        case Phrase(parts):
            starts = range(len(tokens) - len(parts) + 1)
            return {(at, at + len(parts) - 1) for at in starts if all(map(_passes, parts, tokens[at:]))}
        case Or(parts):
            return set().union(*(_places(part, tokens) for part in parts))
        case WordList(_, parts):
            return set(dict(sorted(_places(Or(parts), tokens))).items())
    return {(at, at) for at, token in enumerate(tokens) if _passes(node, token)}


def _compares(cell, sign, value):
    compare = {"=": eq, "<": lt, "<=": le, ">": gt, ">=": ge}[sign]
    if value.startswith("2026"):
        return bool(cell) and compare(cell[:10], value)
    if value[-1:].isdigit():
        return cell[-1:].isdigit() and compare(float(cell), float(value))
    return cell.strip().lower() == value.lower()


def slow_count(node, text, row=None):
    """None where it does not hold, and 0 where no word shows that it does."""
    tokens = text.split()
    match node:
        case Not(part):
            return 0 if slow_count(part, text, row) is None else None
        case And(parts):
            counts = [slow_count(part, text, row) for part in parts]
            return None if None in counts else min(filter(None, counts), default=0)
        case Or(parts):
            counts = [slow_count(part, text, row) for part in parts]
            return max((count for count in counts if count is not None), default=None)
        case Near(parts, distance):
            left, right = (_places(part, tokens) for part in parts)
            pairs = [(a, b) for a in left for b in right if 0 < max(b[0] - a[1], a[0] - b[1]) <= distance]
            return min(len({a for a, _ in pairs}), len({b for _, b in pairs})) or None
        case Regex(pattern, ignores_case):
            return 0 if re.search(pattern, text, re.I if ignores_case else 0) else None
        case Compare(column, sign, value):
            return 0 if _compares(row[column.lower()], sign, value) else None
        case Within(part, column):
            return slow_count(part, row[column])
    return len(_places(node, tokens)) or None
