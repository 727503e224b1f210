"""How many documents each class has, in each month or for each value of a column."""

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
_MAX_COUNTS = 20_000_000
# Beyond this, a stray date such as 1900-01-01 is likelier than a true gap.
_MAX_FILLED_MONTHS = 240

Numbers = NDArray[np.intp]


@dataclass(frozen=True, eq=False)
class GroupCounts:
    groups: list[str]
    """Months in their order, other values commonest first."""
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


def by_month(
    labels: Sequence[Labels], cells: Sequence[str], name: str, order: str = "", progress: Progress = SILENT
) -> GroupCounts:
    """Raises `AmbiguousDates` if an `order` is needed. A month without documents is listed too."""
    dates = parse_dates(cells, name, order, progress)
    months = np.unique(dates.months[~dates.missing])
    if len(months) and (months[-1] - months[0]).astype(int) < _MAX_FILLED_MONTHS:
        months = np.arange(months[0], months[-1] + 1)
    group_of = np.where(dates.missing, len(months), np.searchsorted(months, dates.months))
    return _tally(labels, [*map(str, months), *([NO_DATE] if dates.missing.any() else [])], group_of)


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
