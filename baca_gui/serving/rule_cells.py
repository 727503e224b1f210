"""Reading the cells of a rule table after a spreadsheet has had its way with them."""

import math
import re

from baca_gui.errors import BacaError

# Excel writes TRUE and FALSE in its own language when it saves CSV.
_YES = "true yes y on x 1 wahr vrai verdadero verdadeiro vero waar sant sand prawda истина"
_NO = "false no n off 0 falsch faux falso onwaar falskt falsk usann fałsz ложь"
_SWITCHES = dict.fromkeys(_YES.split(), True) | dict.fromkeys(_NO.split(), False)
_ID = re.compile("r([0-9a-f]{16})")
_NUMBER_MARKS = str.maketrans(",٫−", "..-")
_NUMBER = re.compile(r"[+-]?(\d+\.?\d*|\.\d+)([eE][+-]?\d+)?")
# As spreadsheets show a date: 2025-03-01, 1/3/25, 1-Mar, Mar-25.
_DATE = re.compile(r"\d{1,4}([-/.])\d\d?\1\d{1,4}( [\d:]+)?|\d\d?[-.] ?[^\W\d]{3,4}|[^\W\d]{3,4}-\d\d")
# And what they take for one: mar1, 1may, 3-4.
_MONTH = "(jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*"
_TAKEN_FOR_DATE = re.compile(
    rf"{_MONTH}[- ]?\d+|\d+[- ]?{_MONTH}[- ]?\d*|\d+([-/.]\d+){{1,2}}", re.IGNORECASE
)


def number_in(cell: str) -> float | None:
    text = cell.strip().translate(_NUMBER_MARKS)
    return float(text) if _NUMBER.fullmatch(text) else None


def switch_in(cell: str, column: str) -> bool:
    text = cell.strip().lower()
    if text not in _SWITCHES:
        raise BacaError(f'"{cell[:40]}" under "{column}" is neither yes nor no: write TRUE or FALSE.')
    return _SWITCHES[text]


def id_in(cell: str) -> int | None:
    found = _ID.fullmatch(cell.strip().lower())
    return int(found[1], 16) if found else None


def is_converted(cell: str) -> bool:
    """Whether it is a number, a date or a truth value, which a spreadsheet may have made of a word."""
    is_truth = cell in ("true", "false") or (cell.isupper() and cell.lower() in _SWITCHES)
    return is_truth or number_in(cell) is not None or bool(_DATE.fullmatch(cell))


def is_rendering_of(exported: str, cell: str) -> bool:
    """Whether a spreadsheet could have made this cell of the exported text, with nobody editing it."""
    if exported == cell or plain_text(exported) == plain_text(cell):
        return True
    if exported.lower() in ("true", "false"):
        translated = cell.isupper() and _SWITCHES.get(cell.lower()) == _SWITCHES[exported.lower()]
        return translated or cell == exported.lower()
    was, now = number_in(exported), number_in(cell)
    if was is not None and now is not None:
        # A long number is shown as 1.23457E+15.
        return math.isclose(was, now, rel_tol=1e-5 if "e" in cell.lower() else 1e-14)
    return bool(_TAKEN_FOR_DATE.fullmatch(exported) and _DATE.fullmatch(cell))


def plain_text(text: str) -> str:
    """The text without the details that saving a table may change."""
    return "\n".join(text.encode(errors="replace").decode().strip().splitlines())
