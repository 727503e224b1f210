"""Narrowing a long table of documents: by class, by typed text, or to the rows behind a number."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import ArrayLike, NDArray
from PySide6.QtCore import Signal

from baca_gui.corpus.labels import Labels
from baca_gui.project.browsing.searching import Query
from baca_gui.ui.core.worker import Worker
from baca_gui.ui.widgets.panels import Banner
from baca_gui.ui.widgets.pickers import ClassPicker, SearchBox

Mask = NDArray[np.bool_]
WITHOUT_LABEL = ""


def passing(size: int, *masks: Mask | None) -> Mask:
    return np.asarray(np.all([np.ones(size, bool), *(mask for mask in masks if mask is not None)], axis=0))


class TextSearch(SearchBox):
    """Searches on the worker. Ask for `rows_in` on every refresh, and refresh on `changed`."""

    changed = Signal()

    def __init__(self, worker: Worker, placeholder: str) -> None:
        super().__init__(placeholder)
        self.query = Query("")
        self._worker = worker
        self._lane = f"search {id(self)}"
        self._typed = ""
        self._columns: Sequence[Sequence[str]] = ()
        self._found: Mask | None = None
        self.setMinimumWidth(130)
        self.searched.connect(self.changed)

    def rows_in(self, *columns: Sequence[str]) -> Mask | None:
        """None passes every row. The last result stands until the new one comes."""
        if self.text() != self._typed or list(map(id, columns)) != list(map(id, self._columns)):
            query = self.query = Query(self.text())
            self._worker.cancel(self._lane)
            self._typed, self._columns = self.text(), columns
            if not query or (self._found is not None and len(self._found) != len(columns[0])):
                self._found = None
            if query:
                self._worker.start(
                    self._lane,
                    lambda progress: query.found_in(columns, progress),
                    self._take,
                    cancelled=self._forget,
                )
        return self._found

    def _take(self, found: Mask) -> None:
        self._found = found
        self.changed.emit()

    def _forget(self) -> None:
        self._columns = ()


class ClassFilter(ClassPicker):
    """All classes, the documents without a label, or one class."""

    def __init__(self, without_label: str) -> None:
        self._without_label = without_label
        super().__init__("All classes")

    def rows_with(self, labels: Sequence[Labels]) -> Mask | None:
        name = self.current()
        if name is None:
            return None
        return np.array([name in own for own in labels] if name else [not own for own in labels], bool)

    def _fill(self) -> None:
        chosen = self.current()
        super()._fill()
        self.insertItem(1, self._without_label, WITHOUT_LABEL)
        self.choose(chosen)


class Subset(Banner):
    """Says that only the rows behind some number are listed, and offers the way back."""

    changed = Signal()

    def __init__(self) -> None:
        super().__init__(closable=False)
        self._rows: NDArray[np.intp] | None = None

    def limit(self, title: str = "", rows: ArrayLike | None = None) -> None:
        self._rows = None if rows is None else np.asarray(rows, np.intp)
        self.say(title, "Show all", self._lift)

    def rows_among(self, size: int) -> Mask | None:
        return None if self._rows is None else np.isin(np.arange(size), self._rows)

    def _lift(self) -> None:
        self.limit()
        self.changed.emit()
