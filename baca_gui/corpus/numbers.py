"""Reading a column of numbers as people write them: 1,200.50, 1.200,50 €, $5, 12%, (30)."""

import re
import unicodedata
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

_MARKS = str.maketrans("٫٬−", ".,-", " '’\u200e\u200f")
_CODES = "USD|EUR|GBP|CHF|CAD|AUD|JPY|CNY|INR|BRL|SEK|NOK|DKK|PLN|kr|zł|Kč"
_UNIT = rf"(?:[A-Z]{{0,2}}[$¢£¥\u20a0-\u20c0]|%|{_CODES})?"
_NUMBER = re.compile(rf"([-+(]?){_UNIT}(-?)([\d.,]*\d\.?(?:[eE][-+]?\d+)?){_UNIT}\)?")
# By decimal mark. The other mark parts thousands, or in India hundreds too.
_STYLES = {
    mark: re.compile(
        rf"(?:\d*|(?![0٠۰])\d{{1,3}}(?:[{other}]\d\d\d?)*[{other}]\d{{3}})(?:[{mark}]\d*)?(?:e.*)?", re.I
    )
    for mark, other in (".,", ",.")
}


def parse_numbers(cells: Sequence[str]) -> NDArray[np.float64]:
    """NaN where a cell is no number. 1.200 is 1200 only if the other cells show a decimal comma."""
    readings = {cell: _readings(cell) for cell in set(cells)}
    proven = {next(iter(each)) for each in readings.values() if len(each) == 1}
    usual, other = ",." if proven == {","} else ".,"
    values = {cell: each.get(usual, each.get(other, np.nan)) for cell, each in readings.items()}
    return np.fromiter(map(values.__getitem__, cells), np.float64, len(cells))


def _readings(cell: str) -> dict[str, float]:
    """By the decimal marks that fit."""
    found = _NUMBER.fullmatch(unicodedata.normalize("NFKC", cell).strip().translate(_MARKS))
    if not found:
        return {}
    sign = -1 if found[1] in ("-", "(") or found[2] else 1
    return {
        mark: sign * float(found[3].replace(other, "").replace(mark, "."))
        for mark, other in (".,", ",.")
        if _STYLES[mark].fullmatch(found[3])
    }
