"""Narrowing a long table of documents: by class, by typed text, or to the rows behind a number."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import ArrayLike, NDArray
from PySide6.QtCore import Signal

from baca_gui.corpus.labels import Labels
from baca_gui.project.browsing.searching import Query
from baca_gui.ui.core.measurement import Measurement
from baca_gui.ui.core.session import Session
from baca_gui.ui.widgets.panels import Banner
from baca_gui.ui.widgets.pickers import ClassPicker, SearchBox

Mask = NDArray[np.bool_]
WITHOUT_LABEL = ""


def passing(size: int, *masks: Mask | None) -> Mask:
    return np.asarray(np.all([np.ones(size, bool), *(mask for mask in masks if mask is not None)], axis=0))


class TextSearch(SearchBox):
    """Searches on the worker. Ask for `rows_in` on every refresh, and refresh on `changed`."""

    changed = Signal()

    def __init__(self, session: Session, placeholder: str) -> None:
        super().__init__(placeholder)
        self._columns: Sequence[Sequence[str]] = ()
        self._found = Measurement[Mask](session, self, key=lambda _: (self.text(), self._columns))
        self._found.changed.connect(self.changed)
        self.setMinimumWidth(130)
        self.searched.connect(self.changed)

    def rows_in(self, *columns: Sequence[str]) -> Mask | None:
        """None passes every row. The last result stands until the new one comes."""
        query = Query(self.text())
        self._columns = columns
        if not query:
            self._found.forget()
            return None
        self._found.keep_up(lambda _, progress: query.found_in(columns, progress), before_refit=True)
        found = self._found.value
        return found if found is not None and len(found) == len(columns[0]) else None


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
