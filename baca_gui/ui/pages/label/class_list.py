"""The classes to choose from, each with its key."""

from collections.abc import Mapping, Sequence
from string import ascii_uppercase

import numpy as np
from PySide6.QtCore import QModelIndex, Qt, Signal
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QLineEdit, QWidget

from baca_gui.corpus.labels import spelling_key
from baca_gui.ui.widgets.columns import Column, Kind
from baca_gui.ui.widgets.layout import column
from baca_gui.ui.widgets.table import Table

DIGITS = "123456789"
KEYS = DIGITS + ascii_uppercase
_BESIDE_NAME, _MAX_WINDOW_SHARE = 180, 0.36


class ClassList(QWidget):
    """Each class keeps its key while there are enough keys.

    With more classes, the digits go to the likeliest, and typing a name finds any other.
    """

    chosen = Signal(str)
    left = Signal()
    """The user has finished with the search field."""

    def __init__(self) -> None:
        super().__init__()
        self.ticked: list[str] | None = None
        """None unless a document may have several classes."""
        self._classes: list[str] = []
        self._sizes: Mapping[str, int] = {}
        self._likeliest: Sequence[str] = ()
        self._listed: list[str] = []
        self._keys = ""
        self._naming = False
        self._shown: object = None
        self.search = QLineEdit()
        self.search.setAccessibleName("Find or add a class")
        self.table = Table(
            "Classes to choose from", "No class yet.\nType the name of this document's class above."
        )
        self.table.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.table.setSelectionMode(Table.SelectionMode.SingleSelection)
        self.table.horizontalHeader().setSectionsClickable(False)
        self.setLayout(column(self.search, (self.table, 1), gap=4))
        self.search.textChanged.connect(self.fill)
        self.table.clicked.connect(self._clicked)

    @property
    def many(self) -> bool:
        return len(self._classes) > len(KEYS)

    def forget(self) -> None:
        self._classes, self._likeliest, self.ticked = [], (), None
        self.stop_asking()

    def set_classes(self, classes: Sequence[str], sizes: Mapping[str, int]) -> None:
        """In a lasting order, so that no key changes its meaning."""
        if list(classes) != self._classes:
            # Long names often differ only at their ends.
            longest = max(map(self.fontMetrics().horizontalAdvance, classes), default=0)
            self.setMinimumWidth(min(longest + _BESIDE_NAME, int(_MAX_WINDOW_SHARE * self.window().width())))
        self._classes, self._sizes = list(classes), sizes
        self._show_hint()
        self.fill()

    def begin(self, likeliest: Sequence[str]) -> None:
        """For the next document."""
        commonest = sorted(self._classes, key=lambda name: -self._sizes.get(name, 0))
        self._likeliest = [*likeliest, *commonest]
        self.ticked = self.ticked and []
        self.stop_asking()
        self.fill()
        if self.many:
            self.table.scrollToTop()

    def ask(self, naming: bool) -> None:
        """Takes the focus. While `naming`, Enter gives the name as typed, even if a longer one holds it."""
        self._naming = naming
        self.search.setFocus()
        self._show_hint()

    def stop_asking(self) -> None:
        self._naming = False
        self.search.clear()
        self._show_hint()

    def _show_hint(self) -> None:
        finding = "Type to find a class" if self.many else "Find a class (/)"
        self.search.setPlaceholderText(
            "Name of the new class" if self._naming or not self._classes else finding
        )

    def tick(self, name: str) -> None:
        assert self.ticked is not None
        self.ticked = (
            [each for each in self.ticked if each != name] if name in self.ticked else [*self.ticked, name]
        )
        self.stop_asking()
        self.fill()

    def with_key(self, key: str) -> str | None:
        place = self._keys.find(key) if len(key) == 1 else -1
        return self._listed[place] if 0 <= place < len(self._listed) else None

    def fill(self) -> None:
        names = list(dict.fromkeys([*self._classes, *(self.ticked or ())]))
        typed = " ".join(self.search.text().split())
        known = set(names)
        if typed:
            names, self._keys = _found(names, typed, self._naming), ""
        elif self.many:
            first = [name for name in dict.fromkeys(self._likeliest) if name in known][: len(DIGITS)]
            names, self._keys = [*first, *sorted(known.difference(first), key=str.casefold)], DIGITS
        else:
            self._keys = KEYS
        keys = [self._keys[place : place + 1] if name in known else "new" for place, name in enumerate(names)]
        sizes = [self._sizes.get(name, 0) for name in names]
        ticks = None if self.ticked is None else [name in self.ticked for name in names]
        if self._shown != (names, keys, sizes, ticks):
            self._shown, self._listed = (names, keys, sizes, ticks), names
            columns = [
                Column("Key", keys, width=44),
                *([] if ticks is None else [Column("Has", ticks, Kind.CHECK, width=44, edit=_by_click)]),
                Column("Class", names, Kind.CLASS, width=90, stretch=True),
                Column("Labels", sizes, Kind.NUMBER, width=62, tip="Documents that a person gave this class"),
            ]
            self.table.set_columns(columns, np.array(names, object))
        self.table.select_rows([0] if typed else [])

    def _clicked(self, index: QModelIndex) -> None:
        self.chosen.emit(self._listed[self.table.source.cell(index)[1]])

    def keyPressEvent(self, event: QKeyEvent) -> None:
        """The keys that the search field leaves."""
        key, place = event.key(), self.table.current_row()
        if key == Qt.Key.Key_Escape:
            self.stop_asking()
            self.left.emit()
        elif place is None or not self.search.text().strip():
            event.ignore()
        elif key in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            self.chosen.emit(self._listed[place])
        elif key in (Qt.Key.Key_Up, Qt.Key.Key_Down):
            self.table.select_rows([(place + (1 if key == Qt.Key.Key_Down else -1)) % len(self._listed)])


def _by_click(_row: int, _ticked: bool) -> None:
    """Only an editable column draws empty boxes. The click on the row does the ticking."""


def _found(names: list[str], typed: str, naming: bool) -> list[str]:
    """Those that hold each typed word, the best first; and the typed name, if it is a new one."""
    wanted = spelling_key(typed)
    keys = {name: spelling_key(name) for name in names}
    found = [name for name in names if all(word in keys[name] for word in wanted.split())]
    found.sort(key=lambda name: (keys[name] != wanted, not keys[name].startswith(wanted), len(name)))
    if wanted in keys.values() or not wanted:
        return found
    return [typed, *found] if naming else [*found, typed]
