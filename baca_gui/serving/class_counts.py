"""How many documents each class has, in each period or for each value of a column."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from baca_gui.corpus.dates import parse_dates
from baca_gui.corpus.labels import Labels, class_spellings
from baca_gui.errors import BacaError
from baca_gui.progress import SILENT, Progress

NO_DATE, EMPTY = "(no date)", "(empty)"
_MAX_COUNTS = 1_000_000
# Beyond this, a stray date such as 1900-01-01 is likelier than a true gap.
_MAX_FILLED_PERIODS = 240
# Each is so many of NumPy's units, which count from a Thursday. A week goes by its Monday.
PERIODS = {"Week": ("D", 7, 3), "Month": ("M", 1, 0), "Quarter": ("M", 3, 0), "Year": ("Y", 1, 0)}

Numbers = NDArray[np.intp]


@dataclass(frozen=True, eq=False)
class GroupCounts:
    groups: list[str]
    """Periods in their order, other values commonest first."""
    classes: list[str]
    """Those that occur, commonest first. "" stands for no label, and comes last."""
    counts: NDArray[np.int32]
    """Groups by classes. A document with several labels counts under each."""
    group_of: Numbers
    labels: Sequence[Labels]

    @property
    def sizes(self) -> Numbers:
        return np.bincount(self.group_of, minlength=len(self.groups))

    def rows(self, group: int, classes: Sequence[str] | None = None) -> list[int]:
        """The documents of a group that have any of these classes."""
        rows = np.flatnonzero(self.group_of == group).tolist()
        if classes is None:
            return rows
        wanted = set(classes)
        return [row for row in rows if not wanted.isdisjoint(self.labels[row] or ("",))]


def in_all(labels: Sequence[Labels]) -> GroupCounts:
    return _tally(labels, ["All documents"], np.zeros(len(labels), np.intp))


def by_value(labels: Sequence[Labels], cells: Sequence[str], progress: Progress = SILENT) -> GroupCounts:
    """Values that differ only in letter case or spacing are one."""
    names = [cell.strip() or EMPTY for cell in cells]
    merged = class_spellings(Counter(names))
    progress.check()
    names = [merged.get(name, name) for name in names]
    place = {name: number for number, (name, _) in enumerate(Counter(names).most_common())}
    return _tally(labels, list(place), np.array([place[name] for name in names], np.intp))


def by_period(
    labels: Sequence[Labels],
    cells: Sequence[str],
    name: str,
    period: str = "Month",
    order: str = "",
    progress: Progress = SILENT,
) -> GroupCounts:
    """Raises `AmbiguousDates` if an `order` is needed. A period without documents is listed too."""
    dates, (unit, length, offset) = parse_dates(cells, name, order, progress), PERIODS[period]
    numbers = (dates.moments.astype(f"datetime64[{unit}]").astype(np.int64) + offset) // length
    present = np.unique(numbers[~dates.missing])
    if len(present) and present[-1] - present[0] < _MAX_FILLED_PERIODS:
        present = np.arange(present[0], present[-1] + 1)
    group_of = np.where(dates.missing, len(present), np.searchsorted(present, numbers))
    names = [str(start) for start in (present * length - offset).astype(f"datetime64[{unit}]")]
    if period == "Quarter":
        names = [f"{month[:4]} Q{int(month[5:]) // 3 + 1}" for month in names]
    return _tally(labels, [*names, *([NO_DATE] if dates.missing.any() else [])], group_of)


def _tally(labels: Sequence[Labels], groups: list[str], group_of: Numbers) -> GroupCounts:
    sizes = Counter(name for own in labels for name in own or ("",))
    classes = sorted(sizes, key=lambda name: (not name, -sizes[name], name))
    if len(groups) * len(classes) > _MAX_COUNTS:
        raise BacaError(
            f"This column has {len(groups):,} different values, too many to count by: choose another."
        )
    place = {name: number for number, name in enumerate(classes)}
    members = np.array([place[name] for own in labels for name in own or ("",)], np.intp)
    counts = np.zeros((len(groups), len(classes)), np.int32)
    np.add.at(counts, (np.repeat(group_of, [len(own) or 1 for own in labels]), members), 1)
    return GroupCounts(groups, classes, counts, group_of, labels)
