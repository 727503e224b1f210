"""How wide a table's columns are."""

from collections.abc import Sequence

import numpy as np
from PySide6.QtWidgets import QTableView

from baca_gui.ui.widgets.cells import PADDING
from baca_gui.ui.widgets.columns import Column, Kind

_USUAL = {Kind.TEXT: 140, Kind.NUMBER: 64, Kind.BAR: 130, Kind.CLASS: 130, Kind.CHECK: 40, Kind.SNIPPET: 300}
_MIN_STRETCH_WIDTH = 140


class Widths:
    def __init__(self, table: QTableView) -> None:
        self._table = table
        self._titles: list[str] = []
        self._needs: list[int] = []
        self._stretching: list[int] = []

    def fit(self, columns: Sequence[Column]) -> None:
        """A width that the user has dragged stays, unless the column's own need has changed."""
        titles, needs = [each.title for each in columns], list(map(self._need, columns))
        before = self._needs if titles == self._titles else None
        if needs == before:
            return
        self._titles, self._needs = titles, needs
        for section, need in enumerate(needs):
            if before is None or need != before[section]:
                self._table.setColumnWidth(section, need)
        wordy = [section for section, each in enumerate(columns) if each.kind is Kind.SNIPPET]
        wordy += [section for section, each in enumerate(columns) if each.kind is Kind.TEXT]
        self._stretching = [section for section, each in enumerate(columns) if each.stretch] or wordy[:1]
        self._table.horizontalHeader().setStretchLastSection(not self._stretching)
        self.stretch()

    def stretch(self) -> None:
        """Unlike Qt's stretch mode, this leaves the column resizable, and never squeezes it to nothing."""
        table = self._table
        taken = table.horizontalHeader().length() - sum(map(table.columnWidth, self._stretching))
        for section in self._stretching:
            share = (table.viewport().width() - taken) // len(self._stretching)
            table.setColumnWidth(section, max(min(_MIN_STRETCH_WIDTH, self._needs[section]), share))

    def _need(self, column: Column) -> int:
        advance, values = self._table.fontMetrics().horizontalAdvance, column.values
        title = advance(column.title) + (2 if column.kind is Kind.CHECK else 4) * PADDING
        width = column.width or max(_USUAL[column.kind], title)
        if column.kind is Kind.NUMBER and isinstance(values, np.ndarray) and values.dtype.kind in "iu":
            # A number that is cut short reads as another.
            longest = column.text(int(values.argmax())) if len(values) else ""
            return max(width, advance(longest) + 2 * PADDING + 2)
        return width
