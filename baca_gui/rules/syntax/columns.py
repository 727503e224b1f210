"""Reading the value of a comparison, and checking a column against the documents."""

import re

import numpy as np

from baca_gui.corpus.column_table import ColumnTable
from baca_gui.corpus.dates import AmbiguousDates
from baca_gui.corpus.labels import spelling_key
from baca_gui.rules.conditions import Compare, Condition, Not, Or
from baca_gui.rules.conditions.columns import ISO_DATE, written_column, written_value
from baca_gui.rules.conditions.words import KEYWORDS
from baca_gui.rules.syntax.errors import RuleSyntaxError
from baca_gui.rules.syntax.words import QUOTES, SINGLE_QUOTES

COMMAS = ",，、،"
BARE = rf"(?:(?<=\d),(?=\d)|[^\s()（）{QUOTES}{COMMAS}])+"
SINGLE_QUOTED = rf"(?:[^{SINGLE_QUOTES}]|[{SINGLE_QUOTES}](?=\w))*+"
_VALUE = re.compile(
    rf"""\s*(?:"((?:[^"]|"")*+)"|[{QUOTES}]([^{QUOTES}]*)[{QUOTES}]"""
    rf"|[{SINGLE_QUOTES}]({SINGLE_QUOTED})[{SINGLE_QUOTES}]|({ISO_DATE}(?![^\s),])|(?![{SINGLE_QUOTES}]){BARE}))"
)
_OPENING, _CLOSING = re.compile(r"\s*[(（]"), re.compile(r"\s*[)）]")
_EITHER = re.compile(rf"\s*(?:[{COMMAS}]\s*(?:or\b)?|or\b)", re.I)
_NEXT_WORD = re.compile(r"\s+(\w+)(?![^\s),])(?!\s*[=<>!≠≤≥:])")
_OTHER_DATE = re.compile(r"\d{1,4}([-/.])\d\d?\1\d{1,4}")
_SPELLINGS = {"==": "=", "!=": "=", "<>": "=", "≠": "=", "≤": "<=", "≥": ">="}
_UNEQUAL = ("!=", "<>", "≠")


def known_column(typed: str, columns: ColumnTable | None, start: int) -> str:
    name = typed[1:-1].replace("]]", "]") if typed.startswith("[") else typed
    if columns is None:
        return name
    if (found := columns.find(name)) is None:
        names = ", ".join(map(written_column, columns.names[:20]))
        choice = f"choose from {names}" if names else "these documents have only their text"
        message = f"There is no column “{name}”: {choice}. To ask for words, put them in quotes."
        raise RuleSyntaxError(message, start, start + len(typed))
    return found


def comparison(
    text: str, start: int, at: int, column: str, sign: str, columns: ColumnTable | None
) -> tuple[Condition, int]:
    """Reads the value that follows `at`, or several in brackets. Also gives where they end."""
    operator, name = _SPELLINGS.get(sign, sign), written_column(column)
    several = _OPENING.match(text, at) if operator == "=" else None
    at, parts = several.end() if several else at, []
    while True:
        found = _VALUE.match(text, at)
        bare = found and found[4]
        if not found or (bare and ((bare.upper() == bare and bare.lower() in KEYWORDS) or bare[0] in "=<>")):
            raise RuleSyntaxError(f"A value is missing: write {name} = gold or {name} >= 500.", start, at)
        value = found[1].replace('""', '"') if found[1] is not None else found[found.lastindex or 0]
        at = found.end()
        parts.append(Compare(column, operator, " ".join(value.split())))
        if fault := _fault(parts[-1], bool(bare), columns):
            raise RuleSyntaxError(fault, start, at)
        if not (several and (either := _EITHER.match(text, at))):
            break
        at = either.end()
    if several:
        if not (closing := _CLOSING.match(text, at)):
            raise RuleSyntaxError(f'Write several values as {name} = (gold OR "very good").', start, at)
        at = closing.end()
    elif bare and (word := _NEXT_WORD.match(text, at)) and _may_go_on(parts[0], word[1], columns):
        whole = f"{name} {sign} {written_value(f'{bare} {word[1]}')}"
        message = f"Quote a value of several words, as in {whole}, or put AND before “{word[1]}”."
        raise RuleSyntaxError(message, start, word.end())
    return (Not(Or.of(parts)) if sign in _UNEQUAL else Or.of(parts)), at


def _may_go_on(compare: Compare, word: str, columns: ColumnTable | None) -> bool:
    """Whether the next word may be meant as more of the value."""
    if word.lower() in KEYWORDS:
        return False
    if compare.number is not None or compare.date is not None:
        return word.isdecimal()
    if columns is None:
        return True
    value, longer = spelling_key(compare.value), spelling_key(f"{compare.value} {word}")
    cells = set(map(spelling_key, columns.values(compare.column)))
    return value not in cells or any(cell.startswith(longer) for cell in cells)


def _fault(compare: Compare, bare: bool, columns: ColumnTable | None) -> str:
    column, value, name = compare.column, compare.value, written_column(compare.column)
    if bare and compare.date is None and _OTHER_DATE.fullmatch(value) and compare.number is None:
        return f'Write a date as year-month-day, as in {name} >= 2026-03-01, or quote it as text: "{value}".'
    if not compare.is_valid():
        return f"{compare.operator} needs a number or a date, as in {name} > 500 or {name} >= 2026-03-01."
    if bare and set(value) & set("*?"):
        return f"= compares the whole cell: for a wildcard, write {name}: {value}."
    if columns is None or (compare.date is None and compare.operator == "="):
        return ""
    try:
        missing = np.isnan(columns.numbers(column) if compare.date is None else columns.dates(column))
    except AmbiguousDates as error:
        return str(error)
    example = next(filter(str.strip, columns.whole(column)), "")
    if example and len(missing) and missing.all():
        kind = "numbers" if compare.date is None else "dates"
        return f"The column “{column}” holds no {kind}: its cells are such as “{example[:40]}”."
    return ""
