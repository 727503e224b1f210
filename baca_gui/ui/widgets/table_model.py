"""Columns of arrays as a Qt model. Sorting and filtering only rearrange an array of row numbers."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray
from PySide6.QtCore import QAbstractTableModel, QModelIndex, QObject, QPersistentModelIndex, Qt

from baca_gui.ui.widgets.columns import Column, Kind
from baca_gui.ui.widgets.plain import as_tip, shortened

Index = QModelIndex | QPersistentModelIndex
_ROOT = QModelIndex()
# Looked up once: Qt asks for every cell, and PySide's enums are slow to reach.
_DISPLAY, _EDIT, _TIP = (
    int(role) for role in (Qt.ItemDataRole.DisplayRole, Qt.ItemDataRole.EditRole, Qt.ItemDataRole.ToolTipRole)
)
_READ_ONLY = Qt.ItemFlag.ItemIsEnabled | Qt.ItemFlag.ItemIsSelectable
_EDITABLE = _READ_ONLY | Qt.ItemFlag.ItemIsEditable
_HORIZONTAL = Qt.Orientation.Horizontal
_MAX_CELL_LENGTH = 500


class TableModel(QAbstractTableModel):
    """A *row* is a place in the columns; a *line* is a place on the screen."""

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self.columns: Sequence[Column] = ()
        self.keys: NDArray[Any] = np.empty(0, np.intp)
        self.rows: NDArray[np.intp] = np.empty(0, np.intp)
        """By line."""

    def arrange(self, columns: Sequence[Column], keys: NDArray[Any], rows: NDArray[np.intp]) -> None:
        """With the same titles, the current cell and an open editor follow their key."""
        if [column.title for column in columns] != [column.title for column in self.columns]:
            self.beginResetModel()
            self.columns, self.keys, self.rows = columns, keys, rows
            self.endResetModel()
            return
        self.layoutAboutToBeChanged.emit()
        held = [index for index in self.persistentIndexList() if index.isValid()]
        held_keys = [self.keys[self.rows[index.row()]] for index in held]
        self.columns, self.keys, self.rows = columns, keys, rows
        shown_keys = keys[rows]
        for index, key in zip(held, held_keys, strict=True):
            lines = np.flatnonzero(shown_keys == key)
            self.changePersistentIndex(
                index, self.index(int(lines[0]), index.column()) if len(lines) else _ROOT
            )
        self.layoutChanged.emit()

    def cell(self, index: Index) -> tuple[Column, int]:
        return self.columns[index.column()], int(self.rows[index.row()])

    def rowCount(self, parent: Index = _ROOT) -> int:
        return 0 if parent.isValid() else len(self.rows)

    def columnCount(self, parent: Index = _ROOT) -> int:
        return 0 if parent.isValid() else len(self.columns)

    def flags(self, index: Index) -> Qt.ItemFlag:
        column = self.columns[index.column()] if index.isValid() else None
        return _EDITABLE if column and column.edit and column.kind is not Kind.CHECK else _READ_ONLY

    def data(self, index: Index, role: int = _DISPLAY) -> Any:
        if role not in (_DISPLAY, _EDIT, _TIP) or not index.isValid():
            return None
        column, row = self.cell(index)
        if role == _DISPLAY:
            return shortened(column.text(row), _MAX_CELL_LENGTH)
        if role == _EDIT:
            value = column.plain_value(row)
            return "" if value is None else f"{value:g}" if isinstance(value, float) else str(value)
        tip = column.cell_tip(row) if column.cell_tip else ""
        if not tip and not column.numeric and column.kind is not Kind.CHECK:
            tip = shortened(column.text(row), _MAX_CELL_LENGTH)
        return as_tip(tip)

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = _DISPLAY) -> Any:
        if role not in (_DISPLAY, _TIP) or orientation != _HORIZONTAL or section >= len(self.columns):
            return None
        column = self.columns[section]
        return column.title if role == _DISPLAY else as_tip(column.tip or column.title)
