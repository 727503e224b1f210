"""The confusion matrix. It draws only the cells in view, so that 500 classes cost no more than 5."""

import math
from collections.abc import Sequence
from typing import Any

import numpy as np
from PySide6.QtCore import QAbstractTableModel, QModelIndex, Qt, Signal
from PySide6.QtGui import QKeyEvent, QPainter, QPen, QResizeEvent
from PySide6.QtWidgets import QHeaderView, QStyle, QStyledItemDelegate, QStyleOptionViewItem, QTableView

from baca_gui.corpus.cells import unique_names
from baca_gui.corpus.examples import Examples
from baca_gui.evaluation.confusion import Confusion, none_name
from baca_gui.ui.widgets import theme
from baca_gui.ui.widgets.columns import Column, Kind
from baca_gui.ui.widgets.pictures import export_picture
from baca_gui.ui.widgets.plain import as_tip, isolated
from baca_gui.ui.widgets.table_export import export_table
from baca_gui.ui.widgets.table_model import Index
from baca_gui.wording import counted

_ROOT = QModelIndex()
_ROLE = Qt.ItemDataRole
_MAX_NAME_WIDTH, _MAX_CELL_WIDTH, _MAX_CELL_HEIGHT = 190, 110, 56
# A narrower column is headed by its row's number.
_MIN_NAMED_WIDTH = 56


class _Cells(QAbstractTableModel):
    def __init__(self, view: "Matrix") -> None:
        super().__init__(view)
        self._view = view

    def rowCount(self, parent: Index = _ROOT) -> int:
        return 0 if parent.isValid() else len(self._view.down)

    def columnCount(self, parent: Index = _ROOT) -> int:
        return 0 if parent.isValid() else len(self._view.across)

    def data(self, index: Index, role: int = _ROLE.DisplayRole) -> Any:
        if role not in (_ROLE.ToolTipRole, _ROLE.AccessibleTextRole):
            return None
        pair = self._view.pair_at(index)
        text = f"{self._view.describe(*pair)}: {counted(int(self._view.counts[pair]), 'document')}"
        return as_tip(text) if role == _ROLE.ToolTipRole else text

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = _ROLE.DisplayRole) -> Any:
        view, across = self._view, orientation == Qt.Orientation.Horizontal
        labels = view.across if across else view.down
        if role not in (_ROLE.DisplayRole, _ROLE.ToolTipRole) or section >= len(labels):
            return None
        name = view.names[labels[section]]
        if role == _ROLE.ToolTipRole:
            return as_tip(name)
        width = view.horizontalHeader().defaultSectionSize()
        number = "–" if labels[section] == len(view.names) - 1 else str(section + 1)
        if across and width < _MIN_NAMED_WIDTH:
            return number
        room = width - 4 if across else view.verticalHeader().width() - 36
        name = isolated(view.fontMetrics().elidedText(name, Qt.TextElideMode.ElideRight, room))
        return f"\u200e{name}  {number}" if width < _MIN_NAMED_WIDTH else name


class _Painter(QStyledItemDelegate):
    def __init__(self, view: "Matrix") -> None:
        super().__init__(view)
        self._view = view

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        view, colours = self._view, theme.colours()
        actual, given = view.pair_at(index)
        count, area = int(view.counts[actual, given]), option.rect.adjusted(1, 1, -1, -1)
        painter.save()
        if count:
            depth = 0.14 + 0.42 * math.sqrt(count / view.counts[actual].sum())
            painter.fillRect(area, theme.tint(colours.accent if actual == given else colours.bad, depth))
        painter.setPen(colours.text if count else colours.outline)
        painter.drawText(area, Qt.AlignmentFlag.AlignCenter, str(count) if count else "·")
        if option.state & QStyle.StateFlag.State_Selected:
            painter.setPen(QPen(colours.text, 2))
            painter.drawRect(area)
        painter.restore()


class Matrix(QTableView):
    opened = Signal(int, int)
    """A cell was clicked, or Enter pressed on it: its true class and the given one."""

    def __init__(self) -> None:
        super().__init__()
        self.names: Sequence[str] = ()
        self.down: list[int] = []
        self.across: list[int] = []
        self.counts = np.zeros((0, 0), np.int64)
        self._cells = _Cells(self)
        self.setAccessibleName("Confusion matrix")
        self.setModel(self._cells)
        self.setItemDelegate(_Painter(self))
        self.setShowGrid(False)
        self.setTabKeyNavigation(False)
        self.setCornerButtonEnabled(False)
        self.setSelectionMode(self.SelectionMode.SingleSelection)
        self.setStyleSheet(
            "QHeaderView::section, QTableCornerButton::section { border: none; background: transparent; }"
            "QHeaderView::section:horizontal { padding: 5px 0; }"
            "QHeaderView::section:vertical { padding: 0 4px; }"
        )
        for header in (self.horizontalHeader(), self.verticalHeader()):
            header.setSectionResizeMode(QHeaderView.ResizeMode.Fixed)
            header.setSectionsClickable(False)
            header.setHighlightSections(False)
            header.setMinimumSectionSize(10)
        self.verticalHeader().setDefaultAlignment(Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter)
        self.clicked.connect(self._open)

    def set_confusion(self, confusion: Confusion, examples: Examples, most: int) -> None:
        self._cells.beginResetModel()
        self.names, self.counts = [*examples.classes, none_name(examples.multi_label)], confusion.counts
        self.down, self.across = confusion.axes(most)
        self._cells.endResetModel()
        self._fit()

    def pair_at(self, index: Index) -> tuple[int, int]:
        return self.down[index.row()], self.across[index.column()]

    def index_of(self, actual: int, given: int) -> QModelIndex:
        if actual not in self.down or given not in self.across:
            return _ROOT
        return self._cells.index(self.down.index(actual), self.across.index(given))

    def describe(self, actual: int, given: int) -> str:
        one, other, none = isolated(self.names[actual]), isolated(self.names[given]), len(self.names) - 1
        if given == none:
            return f"{one}, missed with no label in its place"
        if actual == none:
            return f"{other}, given besides the right labels"
        return f"{one}, labelled rightly" if actual == given else f"{one}, taken for {other}"

    def export_table(self) -> None:
        titles = unique_names(["True class", *self.names])
        columns = [
            Column(title, counts, Kind.NUMBER)
            for title, counts in zip(titles[1:], self.counts.T, strict=True)
        ]
        export_table(
            self, self.accessibleName(), [Column(titles[0], self.names), *columns], np.arange(len(self.names))
        )

    def export_picture(self) -> None:
        export_picture(self, self.accessibleName(), self)

    def _fit(self) -> None:
        """Cells share the room that there is, but never hide their numbers."""
        if not self.down:
            return
        metrics = self.fontMetrics()
        names = min(
            _MAX_NAME_WIDTH, max(metrics.horizontalAdvance(self.names[label]) for label in self.down) + 38
        )
        self.verticalHeader().setFixedWidth(names)
        narrowest = metrics.horizontalAdvance(str(max(self.counts.max(), len(self.down)))) + 8
        width = (self.width() - names - 16) // len(self.across)
        height = (self.height() - metrics.height() - 28) // len(self.down)
        self.horizontalHeader().setDefaultSectionSize(max(narrowest, min(width, _MAX_CELL_WIDTH)))
        self.verticalHeader().setDefaultSectionSize(max(metrics.height() + 5, min(height, _MAX_CELL_HEIGHT)))
        self.updateGeometries()

    def _open(self, index: Index) -> None:
        if index.isValid() and self.counts[self.pair_at(index)]:
            self.opened.emit(*self.pair_at(index))

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            self._open(self.currentIndex())
        else:
            super().keyPressEvent(event)

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self._fit()
