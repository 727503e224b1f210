"""A rule as rows of column, test and value, for those who would rather not type its syntax."""

import re
from collections.abc import Sequence
from enum import Enum
from typing import NamedTuple

from baca_gui.corpus.column_table import ColumnTable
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


class Test(Enum):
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


SIGNS = {Test.IS: "=", Test.MORE: ">", Test.AT_LEAST: ">=", Test.LESS: "<", Test.AT_MOST: "<="}
DATE_WORDING = {
    Test.MORE: "is after",
    Test.AT_LEAST: "is on or after",
    Test.LESS: "is before",
    Test.AT_MOST: "is on or before",
}


class Row(NamedTuple):
    column: str = ""
    """Empty for the document's text."""
    test: Test = Test.WORDS
    value: str = ""


def column_kind(columns: ColumnTable, name: str) -> str:
    """ "number", "date", "category" or "text", judged from a sample of the cells."""
    whole = columns.whole(name)
    cells = [cell for cell in whole[:: len(whole) // _SAMPLE + 1] if cell.strip()]
    if 2 * sum(bool(re.match(r"\d{1,4}([-/.])\d\d?\1\d{1,4}\b", cell)) for cell in cells) > len(cells):
        return "date"
    numbers = parse_numbers(cells)
    if 2 * (numbers == numbers).sum() > len(cells):
        return "number"
    return "category" if sum(map(len, cells)) <= 20 * len(cells) else "text"


def tests_for(kind: str) -> list[Test]:
    """The likeliest first. An empty `kind` is the document's text."""
    ordered = [Test.MORE, Test.AT_LEAST, Test.LESS, Test.AT_MOST]
    equal = [Test.IS, Test.NOT_IS]
    wordy = [Test.WORDS, Test.NOT_WORDS, Test.LIST, Test.NOT_LIST, Test.SHAPE, Test.NOT_SHAPE, Test.PATTERN]
    if kind in ("number", "date"):
        return [*ordered, *equal]
    return {"category": [*equal, *wordy], "text": [*wordy, *equal]}.get(kind, [*wordy, Test.RULE])


def rule_text(rows: Sequence[Row], any_row: bool) -> str:
    """Rows without a value are left out."""
    parts = [f"({_row_text(row)})" for row in rows if row.value.strip(f" {COMMAS}")]
    return (" OR " if any_row else " AND ").join(parts)


def rows_of(condition: Condition) -> tuple[list[Row], bool]:
    """The rows, and whether any one of them is enough. What no other test can say stays a rule."""
    row = _row_of(condition)
    if row.test is Test.RULE and isinstance(condition, conditions.And | conditions.Or):
        return list(map(_row_of, condition.parts)), isinstance(condition, conditions.Or)
    return [row], False


def _row_text(row: Row) -> str:
    if row.test.name.startswith("NOT_"):
        return f"NOT ({_row_text(row._replace(test=Test[row.test.name.removeprefix('NOT_')]))})"
    value = row.value.strip()
    if row.test in SIGNS:
        return f"{written_column(row.column)} {SIGNS[row.test]} {written_value(value)}"
    entries = filter(None, (entry.strip(f" {QUOTES}") for entry in re.split(f"[{COMMAS}]", value)))
    text = {
        Test.WORDS: " OR ".join(f'"{entry}"' for entry in entries),
        Test.LIST: f"LIST({value})",
        Test.SHAPE: f"<{value}>",
        Test.PATTERN: "/{}/".format(re.sub(r"(\\.)|/", lambda found: found[1] or r"\/", value)),
    }.get(row.test, value)
    return f"{written_column(row.column)}: ({text})" if row.column else text


def _row_of(node: Condition) -> Row:
    match node:
        case conditions.Not(part) if (opposite := f"NOT_{_row_of(part).test.name}") in Test.__members__:
            return _row_of(part)._replace(test=Test[opposite])
        case conditions.Within(part, column) if _row_of(part).test is not Test.RULE:
            return _row_of(part)._replace(column=column)
        case conditions.Compare(column, sign, value) if value:
            return Row(column, next(test for test in SIGNS if SIGNS[test] == sign), value)
        case conditions.WordList(name):
            return Row("", Test.LIST, name)
        case conditions.Shape(name):
            return Row("", Test.SHAPE, name)
        case conditions.Regex(pattern, False) if pattern == pattern.strip():
            return Row("", Test.PATTERN, pattern)
    entries = list(map(_entry, node.parts if isinstance(node, conditions.Or) else [node]))
    return Row("", Test.WORDS, ", ".join(entries)) if all(entries) else Row("", Test.RULE, node.written())


def _entry(node: Condition) -> str:
    """A word or phrase as it stands between commas; empty for anything else."""
    plain = isinstance(node, conditions.Word | conditions.Phrase) and not isinstance(node, conditions.Exact)
    text = node.written().strip('"') if plain else ""
    return "" if re.search(f"[{COMMAS}{QUOTES}(]", text) else text
