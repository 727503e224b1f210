"""A rule as rows of column, test and value, for those who would rather not type its syntax."""

import re
from collections.abc import Sequence
from enum import Enum
from typing import NamedTuple

from baca_gui.corpus.column_table import ColumnTable
from baca_gui.corpus.dates import looks_like_dates
from baca_gui.corpus.numbers import parse_numbers
from baca_gui.rules import conditions
from baca_gui.rules.conditions import Condition
from baca_gui.rules.conditions.columns import written_column, written_value
from baca_gui.rules.syntax.columns import COMMAS
from baca_gui.rules.syntax.words import QUOTES

SHAPE_NAMES = {
    "MONEY": "an amount of money",
    "NUMBER": "a number",
    "DATE": "a date",
    "ID": "a code, such as an order number",
    "EMAIL": "an e-mail address",
    "PHONE": "a phone number",
    "URL": "a web address",
}
_SAMPLE = 200


class Criterion(Enum):
    """Each value is its wording. A test that starts with NOT_ is the opposite of its namesake."""

    IS = "is"
    NOT_IS = "is not"
    MORE = "is more than"
    AT_LEAST = "is at least"
    LESS = "is less than"
    AT_MOST = "is at most"
    WORDS = "has any of the words"
    NOT_WORDS = "has none of the words"
    LIST = "has a word of the list"
    NOT_LIST = "has no word of the list"
    SHAPE = "holds"
    NOT_SHAPE = "does not hold"
    PATTERN = "matches the pattern"
    RULE = "meets the rule"


SIGNS = {
    Criterion.IS: "=",
    Criterion.MORE: ">",
    Criterion.AT_LEAST: ">=",
    Criterion.LESS: "<",
    Criterion.AT_MOST: "<=",
}
DATE_WORDING = {
    Criterion.MORE: "is after",
    Criterion.AT_LEAST: "is on or after",
    Criterion.LESS: "is before",
    Criterion.AT_MOST: "is on or before",
}


class BuilderRow(NamedTuple):
    column: str = ""
    """Empty for the document's text."""
    test: Criterion = Criterion.WORDS
    value: str = ""


def column_kind(columns: ColumnTable, name: str) -> str:
    """ "number", "date", "category" or "text", judged from a sample of the cells."""
    return columns.derived(name, "kind", _kind_of)


def _kind_of(whole: Sequence[str]) -> str:
    cells = [cell for cell in whole[:: len(whole) // _SAMPLE + 1] if cell.strip()]
    if looks_like_dates(cells):
        return "date"
    numbers = parse_numbers(cells)
    if 2 * (numbers == numbers).sum() > len(cells):
        return "number"
    return "category" if sum(map(len, cells)) <= 20 * len(cells) else "text"


def tests_for(kind: str) -> list[Criterion]:
    """The likeliest first. An empty `kind` is the document's text."""
    ordered = [Criterion.MORE, Criterion.AT_LEAST, Criterion.LESS, Criterion.AT_MOST]
    equal = [Criterion.IS, Criterion.NOT_IS]
    wordy = [
        Criterion.WORDS,
        Criterion.NOT_WORDS,
        Criterion.LIST,
        Criterion.NOT_LIST,
        Criterion.SHAPE,
        Criterion.NOT_SHAPE,
        Criterion.PATTERN,
    ]
    if kind in ("number", "date"):
        return [*ordered, *equal]
    return {"category": [*equal, *wordy], "text": [*wordy, *equal]}.get(kind, [*wordy, Criterion.RULE])


def rule_text(rows: Sequence[BuilderRow], any_row: bool) -> str:
    """Rows without a value are left out."""
    parts = [f"({_row_text(row)})" for row in rows if row.value.strip(f" {COMMAS}")]
    return (" OR " if any_row else " AND ").join(parts)


def rows_of(condition: Condition) -> tuple[list[BuilderRow], bool]:
    """The rows, and whether any one of them is enough. What no other test can say stays a rule."""
    row = _row_of(condition)
    if row.test is Criterion.RULE and isinstance(condition, conditions.And | conditions.Or):
        return list(map(_row_of, condition.parts)), isinstance(condition, conditions.Or)
    return [row], False


def _row_text(row: BuilderRow) -> str:
    if row.test.name.startswith("NOT_"):
        return f"NOT ({_row_text(row._replace(test=Criterion[row.test.name.removeprefix('NOT_')]))})"
    value = row.value.strip()
    if row.test in SIGNS:
        return f"{written_column(row.column)} {SIGNS[row.test]} {written_value(value)}"
    entries = filter(None, (entry.strip(f" {QUOTES}") for entry in re.split(f"[{COMMAS}]", value)))
    text = {
        Criterion.WORDS: " OR ".join(f'"{entry}"' for entry in entries),
        Criterion.LIST: f"LIST({value})",
        Criterion.SHAPE: f"<{value}>",
        Criterion.PATTERN: "/{}/".format(re.sub(r"(\\.)|/", lambda found: found[1] or r"\/", value)),
    }.get(row.test, value)
    return f"{written_column(row.column)}: ({text})" if row.column else text


def _row_of(node: Condition) -> BuilderRow:
    match node:
        case conditions.Not(part) if (opposite := f"NOT_{_row_of(part).test.name}") in Criterion.__members__:
            return _row_of(part)._replace(test=Criterion[opposite])
        case conditions.Within(part, column) if _row_of(part).test is not Criterion.RULE:
            return _row_of(part)._replace(column=column)
        case conditions.Compare(column, sign, value) if value:
            return BuilderRow(column, next(test for test in SIGNS if SIGNS[test] == sign), value)
        case conditions.WordList(name):
            return BuilderRow("", Criterion.LIST, name)
        case conditions.Shape(name):
            return BuilderRow("", Criterion.SHAPE, name)
        case conditions.Regex(pattern, False) if pattern == pattern.strip():
            return BuilderRow("", Criterion.PATTERN, pattern)
    entries = list(map(_entry, node.parts if isinstance(node, conditions.Or) else [node]))
    return (
        BuilderRow("", Criterion.WORDS, ", ".join(entries))
        if all(entries)
        else BuilderRow("", Criterion.RULE, node.written())
    )


def _entry(node: Condition) -> str:
    """A word or phrase as it stands between commas; empty for anything else."""
    plain = isinstance(node, conditions.Word | conditions.Phrase) and not isinstance(node, conditions.Exact)
    text = node.written().strip('"') if plain else ""
    return "" if re.search(f"[{COMMAS}{QUOTES}(]", text) else text
