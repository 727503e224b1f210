"""What readers and writers of tables agree on: a value as text, and how text is kept from being a formula."""

import datetime
import json
import re
from collections.abc import Iterable, Sequence
from operator import itemgetter
from types import ModuleType
from typing import Any

from baca_gui.installation import lacking_extra

# A workbook's cell holds 32,767 characters. A longer text ends in this mark and goes on in another sheet.
LONG_CELLS_SHEET = "Long cells"
CONTINUED = f" […continued in {LONG_CELLS_SHEET}, number "
# Spreadsheets keep 15 digits.
MAX_EXACT = 10**15

_FORMULA = re.compile(r"'*\s*[=+\-@]")
_NUMBER = re.compile(r"\s*[+-]([0-9]+([.,][0-9]+)*\.?|\.[0-9]+)([eE][+-]?[0-9]+)?%?\s*")


def cell_text(value: Any) -> str:
    """A missing value is "", and a whole number has no ".0"."""
    if isinstance(value, str):
        return value
    if value is None:
        return ""
    if isinstance(value, float):
        if value != value:
            return ""
        return str(int(value) if value.is_integer() and abs(value) < MAX_EXACT else value)
    if isinstance(value, bool | list | tuple | dict):
        return json.dumps(value, ensure_ascii=False, default=cell_text)
    if isinstance(value, datetime.datetime):
        return value.isoformat(" ")
    if isinstance(value, bytes):
        return value.decode(errors="backslashreplace")
    return str(value)


def cell_texts(values: Iterable[Any]) -> list[str]:
    return [value if type(value) is str else cell_text(value) for value in values]


def escape_formula(text: str) -> str:
    """An apostrophe before what a spreadsheet would run, and before what `unescape_formula` would shorten."""
    return "'" + text if _FORMULA.match(text) and not _NUMBER.fullmatch(text) else text


def escape_formulas(texts: Sequence[str]) -> Sequence[str]:
    """`escape_formula` of each. Most are cleared by their first character."""
    firsts = set(map(itemgetter(0), filter(None, texts)))
    suspect = {first for first in firsts if _FORMULA.match(first + "=")}
    return [escape_formula(text) if text[:1] in suspect else text for text in texts] if suspect else texts


def unescape_formula(text: str) -> str:
    return text[1:] if text.startswith("'") and _FORMULA.match(text) else text


def unique_names(names: Iterable[str]) -> list[str]:
    """A repeated column name becomes "name (2)"."""
    unique: dict[str, None] = {}
    copies: dict[str, int] = {}
    for name in names:
        free = name
        while free in unique:
            copies[name] = copies.get(name, 1) + 1
            free = f"{name} ({copies[name]})"
        unique[free] = None
    return list(unique)


def arrow() -> ModuleType:
    try:
        import pyarrow
        import pyarrow.parquet
    except ImportError:
        raise lacking_extra("A Parquet file", "parquet") from None
    return pyarrow
