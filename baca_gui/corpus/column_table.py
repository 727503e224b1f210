"""The columns of some documents, as rules read them: as text, numbers or dates."""

from collections import Counter
from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping, Sequence
from copy import copy
from threading import RLock
from typing import Any, TypeVar

import numpy as np
from numpy.typing import NDArray

from baca_gui.corpus.dates import AmbiguousDates, Moments, parse_dates
from baca_gui.corpus.labels import spelling_key
from baca_gui.corpus.numbers import parse_numbers
from baca_gui.errors import BacaError
from baca_gui.wording import listed

Value = TypeVar("Value")
Cells = Mapping[str, Sequence[str]]

_SEPARATOR = 2  # The blank line between the text columns of a document.


class MissingColumn(BacaError):
    def __init__(self, name: str, known: Sequence[str], owner: str = "The input") -> None:
        has = f"It has {listed(known, 20)}: add or rename one" if known else "Add it"
        super().__init__(
            f'{owner} has no column "{name}", which a rule needs. {has}, or switch the rule off.'
        )

    def __reduce__(self) -> tuple[Any, ...]:
        return BacaError, self.args


class ColumnTable:
    """Some `rows` of shared columns. Each column is read whole and once, so that a row reads the same in
    every part: whether 03/04/2026 is in March can depend on the other rows."""

    def __init__(self, columns: Cells | None = None, size: int = 0) -> None:
        self._columns = columns or {}
        self.rows = np.arange(size)
        self._names = {spelling_key(name): name for name in reversed(list(self._columns))}
        self._memo: dict[Hashable, Any] = {}
        self._lock, self._lenient = RLock(), False

    @classmethod
    def of_row(cls, cells: Mapping[str, str]) -> "ColumnTable":
        return cls({name: [cell] for name, cell in cells.items()}, 1)

    @property
    def names(self) -> list[str]:
        return list(self._columns)

    def find(self, name: str) -> str | None:
        """The column of this name, in any letter case."""
        return name if name in self._columns else self._names.get(spelling_key(name))

    def take(self, rows: Any) -> "ColumnTable":
        part = copy(self)
        part.rows = self.rows[rows]
        return part

    def or_blank(self) -> "ColumnTable":
        """With a column that is missing read as empty."""
        table = copy(self)
        table._lenient, table._memo = True, dict(self._memo)
        return table

    def whole(self, name: str) -> Sequence[str]:
        """Every cell of the column, whichever rows were taken."""
        if (found := self.find(name)) is None:
            if self._lenient:
                return [""] * (self.rows.max(initial=0) + 1)
            raise MissingColumn(name, self.names)
        return self._columns[found]

    def cells(self, name: str) -> list[str]:
        return list(map(self.whole(name).__getitem__, self.rows.tolist()))

    def derived(self, name: str, kind: Hashable, make: Callable[[Sequence[str]], Value]) -> Value:
        """`make` of the whole column, worked out once."""
        with self._lock:
            key = self.find(name), kind
            if key not in self._memo:
                self._memo[key] = make(self.whole(name))
            return self._memo[key]

    def values(self, name: str) -> dict[str, int]:
        """The whole column's distinct cells with their counts, the commonest first."""
        return self.derived(name, "values", lambda cells: dict(Counter(cells).most_common()))

    def equal_to(self, name: str, text: str) -> NDArray[np.bool_]:
        """In any letter case and spacing."""

        def numbered(cells: Sequence[str]) -> tuple[dict[str, int], NDArray[np.intp]]:
            keys: dict[str, int] = {}
            number = {cell: keys.setdefault(spelling_key(cell), len(keys)) for cell in set(cells)}
            return keys, np.fromiter(map(number.__getitem__, cells), np.intp, len(cells))

        keys, numbers = self.derived(name, "keys", numbered)
        return np.asarray(numbers[self.rows] == keys.get(spelling_key(text), -1))

    def numbers(self, name: str) -> NDArray[np.float64]:
        """NaN where a cell is no number."""
        return self.derived(name, "numbers", parse_numbers)[self.rows]

    def dates(self, name: str) -> Moments:
        """NaT where a cell is no date. Raises `AmbiguousDates`."""

        def read(cells: Sequence[str]) -> Moments:
            try:
                return parse_dates(cells, name).moments
            except AmbiguousDates as error:
                cause = str(error).rpartition(": ")[0]
                raise AmbiguousDates(f"{cause}: write its dates as 2026-12-31 for a rule to use.") from None
            except BacaError:
                return np.full(len(cells), np.datetime64("NaT", "s"))

        return self.derived(name, "dates", read)[self.rows]


class TextPart(Sequence[str]):
    """One of the columns that were joined into the texts, cut out of them again by their lengths."""

    def __init__(self, texts: Sequence[str], lengths: Sequence[Sequence[int]]) -> None:
        """`lengths` are those of the columns up to this one."""
        self._texts, self._before, self._own = texts, lengths[:-1], lengths[-1]

    def __len__(self) -> int:
        return len(self._texts)

    def __iter__(self) -> Iterator[str]:
        return map(self.__getitem__, range(len(self)))

    def __getitem__(self, row: Any) -> Any:
        if isinstance(row, slice):
            return [self[each] for each in range(len(self))[row]]
        start = sum(column[row] + _SEPARATOR for column in self._before if column[row])
        return self._texts[row][start : start + self._own[row]]


def check_columns(needed: Iterable[str], names: Iterable[str], owner: str) -> None:
    """Refuses a file that lacks a column which a rule needs."""
    table = ColumnTable(dict.fromkeys(names, ()))
    for name in needed:
        if table.find(name) is None:
            raise MissingColumn(name, table.names, owner)
