"""Reading a column of dates as people and programs write them, with no guess at which number is the day."""

import re
from collections.abc import Sequence
from contextlib import suppress
from datetime import datetime
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from baca_gui.errors import BacaError
from baca_gui.progress import SILENT, Progress

ORDERS = {"day-first": "Day first: 31/12/2024", "month-first": "Month first: 12/31/2024"}

_MONTHS = "january february march april may june july august september october november december"
_MONTH_NUMBERS = {
    name[:length]: number for number, name in enumerate(_MONTHS.split(), 1) for length in (3, 4, None)
}
_ZONE = r"(?:z|utc|gmt|[a-z]{1,2}[sd]?t)?(?:[+-]\d\d(?::?\d\d)?)?"
_TIME = (
    r"(?:(?:t|,?\s+(?:at\s+)?)(?P<hour>\d\d?):(?P<minute>\d\d)(?::(?P<second>\d\d)(?:[.,]\d+)?)?"
    rf"\s*(?:(?P<half>[ap])\.?m\.?)?\s*{_ZONE}(?:\s*\(\w+\))?)?"
)
_WEEKDAY = r"(?:(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*\.?,?\s+)?"
_YEAR = r"(?P<year>\d{4}|\d\d)"
_SHAPES = [
    re.compile(shape + _TIME)
    for shape in (
        r"(?P<year>\d{4})[-/.](?P<month>\d\d?)(?:[-/.](?P<day>\d\d?))?",
        rf"(?P<one>\d\d?)[-/.] ?(?P<other>\d\d?)[-/.] ?{_YEAR}",
        rf"{_WEEKDAY}(?P<day>\d\d?)(?:st|nd|rd|th|\.)?[-/ ](?P<month>[a-z]+)\.?,?[-/ ]{_YEAR}",
        rf"{_WEEKDAY}(?P<month>[a-z]+)\.?[- ](?:(?P<day>\d\d?)(?:st|nd|rd|th)?,?[- ])?(?P<year>\d{{4}})",
        r"(?P<year>(?:19|20)\d\d)(?P<month>\d\d)(?P<day>\d\d)",
    )
]
# A year such as 1402 is of the Persian or the Islamic calendar, whose months are others.
_FIRST_YEAR = 1600
_SAMPLE = 200
_CHUNK = 2_000

Moments = NDArray[np.datetime64]


class AmbiguousDates(BacaError):
    """Day first and month first both fit. Ask for one of `ORDERS`."""


class Dates(NamedTuple):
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
        both[start : start + _CHUNK] = [_readings(cell) for cell in distinct[start : start + _CHUNK]]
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
        order = list(ORDERS)[not len(proofs[0])]
    return Dates(both[kind_of, list(ORDERS).index(order)], order)


def looks_like_dates(cells: Sequence[str]) -> bool:
    """Whether to offer the column: most of an even sample of its filled cells are dates."""
    sample = [cell for cell in cells[:: len(cells) // _SAMPLE + 1] if cell.strip()]
    return 2 * sum(any(_readings(cell)) for cell in sample) > len(sample)


def _readings(cell: str) -> tuple[datetime | None, datetime | None]:
    """With the day first, and with the month first."""
    text = cell.strip().lower()
    found = next(filter(None, (shape.fullmatch(text) for shape in _SHAPES)), None)
    if found is None:
        return None, None
    parts = found.groupdict()
    if "one" in parts:
        return _moment(parts, parts["other"], parts["one"]), _moment(parts, parts["one"], parts["other"])
    moment = _moment(parts, parts["month"], parts["day"] or "1")
    return moment, moment


def _moment(parts: dict[str, str], month: str, day: str) -> datetime | None:
    year = int(parts["year"])
    if len(parts["year"]) == 2:
        year += 2000 if year < 69 else 1900
    if year < _FIRST_YEAR:
        return None
    hour, minute, second = (int(parts[name] or 0) for name in ("hour", "minute", "second"))
    if parts["half"]:
        hour = hour % 12 + 12 * (parts["half"] == "p")
    with suppress(ValueError):
        return datetime(year, _MONTH_NUMBERS.get(month) or int(month), int(day), hour, minute, second)
    return None
