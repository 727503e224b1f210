"""What a table's column holds, and how it is shown, sorted and edited."""

import math
from collections.abc import Callable, Sequence
from dataclasses import KW_ONLY, dataclass, field
from enum import Enum, auto
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray
from PySide6.QtWidgets import QWidget

from baca_gui.ui.widgets.marks import Highlight, Marks, highlights

_SORTED_CHARACTERS = 100


class Kind(Enum):
    """What a column's cells hold."""

    TEXT = auto()
    NUMBER = auto()
    """Right-aligned; None and NaN show as a dash."""
    BAR = auto()
    """A number with a bar, in the colour of the row's class if the column has `bar_class`."""
    CLASS = auto()
    """A class's name or a tuple of names, as chips; None or () shows the column's `blank`."""
    CHECK = auto()
    SNIPPET = auto()
    """A document's text on one line, cut around the column's `marks`."""


@dataclass(eq=False)
class Column:
    """`Column("Support", rules.support, Kind.NUMBER, clicked=show_matches)`.

    Every `row` here is a place in your own arrays, however the table is sorted or filtered.
    """

    title: str
    values: Sequence[Any] | NDArray[Any] | Callable[[int], Any]
    """One a row, or a function of the row that is called only for cells in view. An export calls it on the
    worker, so let it close over data that does not change."""
    kind: Kind = Kind.TEXT
    _: KW_ONLY
    format: str | Callable[[Any], str] = ""
    """For numbers: a format such as ".0%", or a function. Whole numbers default to ",", others to ".2f"."""
    tip: str = ""
    width: int = 0
    """Pixels; 0 means a width that suits the kind."""
    stretch: bool = False
    """Takes the room that is left; without one, the first column of text does."""
    blank: str = ""
    sort_keys: NDArray[Any] | Callable[[], Any] | None = None
    """What to sort by, one a row. Give it where `values` is a function and the rows are many."""
    edit: Callable[[int, Any], object] | None = None
    """`edit(row, value)` makes the column editable. It gets a str, a float or a bool, according to the kind,
    and should end in new columns. If it raises `BacaError`, the editor stays open and shows the sentence."""
    editor: Callable[[int], QWidget] | None = None
    """Makes your own editor for a row; its user property, such as a line edit's text, carries the value."""
    choices: Sequence[str] = ()
    """The classes that editing a CLASS cell offers."""
    clicked: Callable[[int], object] | None = None
    """Shows the cells as links."""
    cell_tip: Callable[[int], str] | None = None
    tone: Callable[[int], str] | None = None
    """The colour of a cell's text: "good", "bad", "warning", "muted" or ""."""
    icon: Callable[[int], str] | None = None
    """The name of an icon to put before a cell's text, or ""."""
    bar_class: Callable[[int], str | None] | None = None
    bar_limit: float = 0
    """The value of a full bar; 0 means the largest of `values`, or 1 if that is a function."""
    marks: Callable[[int], Marks] | None = None
    """Called only for rows in view, and cached."""
    _marks: dict[int, Sequence[Highlight]] = field(default_factory=dict, init=False)
    _ranked: tuple[list[Any], NDArray[np.intp]] | None = field(default=None, init=False)

    @property
    def numeric(self) -> bool:
        return self.kind in (Kind.NUMBER, Kind.BAR)

    def value(self, row: int) -> Any:
        value = self.values(row) if callable(self.values) else self.values[row]
        return value.item() if isinstance(value, np.generic) else value

    def plain_value(self, row: int) -> Any:
        """A cell's value for an export."""
        value = self.value(row)
        if isinstance(value, tuple | list):
            return "; ".join(value)
        return None if isinstance(value, float) and math.isnan(value) else value

    def text(self, row: int) -> str:
        return self.text_of(self.plain_value(row))

    def text_of(self, value: Any) -> str:
        if value is None or value == "":
            return self.blank or ("–" if self.numeric else "")
        if self.kind is Kind.CHECK:
            return "yes" if value else "no"
        if callable(self.format):
            return self.format(value)
        if self.numeric and not isinstance(value, str):
            return format(value, self.format or ("," if isinstance(value, int) else ",.2f"))
        return str(value)

    def awaits_marks(self, row: int) -> bool:
        return bool(self.marks) and row not in self._marks

    def marks_of(self, row: int) -> Sequence[Highlight]:
        if self.marks and row not in self._marks:
            self._marks[row] = highlights(self.marks(row))
        return self._marks.get(row, ())

    @cached_property
    def full_bar(self) -> float:
        if self.bar_limit or callable(self.values):
            return self.bar_limit or 1
        sizes = np.abs(np.asarray(self.values, float))
        return float(sizes[np.isfinite(sizes)].max(initial=0)) or 1

    def order(self, size: int, descending: bool, before: "Column | None") -> NDArray[np.intp]:
        """All rows, sorted. Equal values keep their order, and missing numbers come last.

        `before` is this column at the last refresh: words are slow to rank, and seldom change.
        """
        keys: Any = self.sort_keys() if callable(self.sort_keys) else self.sort_keys
        if keys is None:
            keys = [self.values(row) for row in range(size)] if callable(self.values) else self.values
        numbers = isinstance(keys, np.ndarray) and keys.dtype.kind in "biuf"
        if not (numbers or self.numeric or self.kind is Kind.CHECK):
            words, known = list(keys), before and before._ranked
            self._ranked = known if known and known[0] == words else (words, _ranks(words))
            keys = self._ranked[1]
        keys = np.asarray(keys, float)
        return np.argsort(-keys if descending else keys, kind="stable")


def _ranks(values: Sequence[Any]) -> NDArray[np.intp]:
    words = [
        (value if isinstance(value, str) else _as_words(value))[:_SORTED_CHARACTERS].casefold()
        for value in values
    ]
    order = np.array(sorted(range(len(words)), key=words.__getitem__), np.intp)
    in_order = np.array(words, object)[order]
    ranks = np.zeros(len(words), np.intp)
    ranks[order[1:]] = np.cumsum(in_order[1:] != in_order[:-1])
    return ranks


def _as_words(value: Any) -> str:
    return " ".join(value) if isinstance(value, tuple | list) else "" if value is None else str(value)
