"""Reading a column of dates as people and programs write them, with no guess at which number is the day."""

import re
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from baca_gui.errors import BacaError
from baca_gui.progress import SILENT, Progress

ORDERS = {"day-first": "Day first: 31/12/2024", "month-first": "Month first: 12/31/2024"}

_MONTHS = "january february march april may june july august september october november december"
# Not left to pandas' %B, which follows the language of the system.
_MONTH_MARKS = {name[:end]: f"M{n}" for n, name in enumerate(_MONTHS.split(), 1) for end in (3, 4, None)}
_CELL = re.compile(
    r"(?:(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*\.?,?\s+(?=(?:\d\w*\.?[-/ ])?[a-z]{3}))?"
    r"(?P<date>(?:19|20)\d{6}|\w{1,9}(?:[-/., ]{1,3}\w{1,9}?){1,2}?)"
    r"(?:(?:t|,?\s+(?:at\s+)?)(?P<hour>\d\d?):(?P<minute>\d\d)(?::(?P<second>[0-5]\d)(?:[.,]\d+)?)?\s*"
    r"(?:(?P<half>[ap])\.?m\.?)?\s*(?:z|utc|gmt|[a-z]{1,2}[sd]?t)?(?:[+-]\d\d(?::?\d\d)?)?(?:\s*\(\w+\))?)?"
)
_FORMATS = ("%Y-%m-%d", "%Y-%m", "%Y%m%d", "%d-M%m-%Y", "%d-M%m-%y", "M%m-%d-%Y", "M%m-%Y")
# A year such as 1402 is of the Persian or the Islamic calendar, whose months are others.
_EARLIEST = np.datetime64("1600")
_SAMPLE = 200
_CHUNK = 2_000

Moments = NDArray[np.datetime64]


class AmbiguousDates(BacaError):
    """Day first and month first both fit. Ask for one of `ORDERS`."""


class Dates(NamedTuple):
    """A column of cells, read as dates."""

    moments: Moments
    """To the second, as written: a time zone is not applied. NaT where a cell is empty or no date."""
    order: str
    """The one of `ORDERS` that was used, or "" if no cell needed one."""

    @property
    def missing(self) -> NDArray[np.bool_]:
        return np.isnat(self.moments)

    @property
    def months(self) -> Moments:
        return self.moments.astype("datetime64[M]")


def parse_dates(cells: Sequence[str], name: str, order: str = "", progress: Progress = SILENT) -> Dates:
    """`name` is the column's. Without an `order`, the cells must settle it themselves, as 31/01/2024 does."""
    kinds: dict[str, int] = {}
    kind_of = np.fromiter((kinds.setdefault(cell, len(kinds)) for cell in cells), np.intp, len(cells))
    distinct = list(kinds)
    both = np.empty((len(distinct), 2), "datetime64[s]")
    for start in range(0, len(distinct), _CHUNK):
        progress.report("Reading dates", start / len(distinct))
        both[start : start + _CHUNK] = _readings(distinct[start : start + _CHUNK])
    valid = ~np.isnat(both)
    if not valid.any():
        raise BacaError(f'The column "{name}" holds no dates: choose another, or write them as 2024-12-31.')
    differing = np.flatnonzero(valid.any(axis=1) & (both[:, 0] != both[:, 1]))
    if not len(differing):
        return Dates(both[kind_of, 0], "")
    if not order:
        proofs = [np.flatnonzero(valid[:, side] & ~valid[:, 1 - side]) for side in (0, 1)]
        if all(map(len, proofs)):
            day_first, month_first = (distinct[rows[0]] for rows in proofs)
            raise AmbiguousDates(
                f'The column "{name}" has both "{day_first}" and "{month_first}": '
                "write all its dates one way, or say whether the day or the month comes first."
            )
        if not any(map(len, proofs)):
            raise AmbiguousDates(
                f'"{distinct[differing[0]]}" in the column "{name}" can be read in two ways: '
                "say whether the day or the month comes first."
            )
        order = "day-first" if len(proofs[0]) else "month-first"
    return Dates(both[kind_of, list(ORDERS).index(order)], order)


def looks_like_dates(cells: Sequence[str]) -> bool:
    """Whether to offer the column: most of an even sample of its filled cells are dates."""
    sample = [cell for cell in cells[:: len(cells) // _SAMPLE + 1] if cell.strip()]
    return 2 * int((~np.isnat(_readings(sample))).any(axis=1).sum()) > len(sample)


def _readings(cells: Sequence[str]) -> Moments:
    """For each cell, its reading with the day first and with the month first."""
    texts = np.array([_tidied(cell) for cell in cells], object)
    both = np.full((len(cells), 2), "NaT", "datetime64[s]")
    for side, order in enumerate(("%d-%m", "%m-%d")):
        for form in (*_FORMATS, f"{order}-%Y", f"{order}-%y"):
            if (unread := np.isnat(both[:, side]) & (texts != "")).any():
                import pandas as pd

                both[unread, side] = pd.to_datetime(texts[unread], format=f"{form} %H:%M:%S", errors="coerce")
    both[both < _EARLIEST] = "NaT"
    return both


def _tidied(cell: str) -> str:
    """Such as "M3-4-2024 15:06:0" for "March 4th, 2024 at 3:06 pm". Empty for what is no date."""
    found = _CELL.fullmatch(re.sub(r"(?![0-9])\d", lambda digit: str(int(digit[0])), cell.strip().lower()))
    if found is None:
        return ""
    date = re.sub(r"(?<=\d)(st|nd|rd|th)\b", "", found["date"])
    date = re.sub(r"[a-z]+", lambda name: _MONTH_MARKS.get(name[0], "?"), date)
    date = re.sub(r"\.?,?[-/ ]" if "M" in date else r"[-/.] ?", "-", date)
    hour = int(found["hour"] or 0)
    if found["half"]:
        hour = hour % 12 + (12 if found["half"] == "p" else 0)
    return f"{date} {hour}:{found['minute'] or 0}:{found['second'] or 0}"
