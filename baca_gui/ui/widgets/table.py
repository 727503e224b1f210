"""A table that sorts and filters 100,000 rows and more without lag."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray
from PySide6.QtCore import QItemSelection, QItemSelectionModel, QItemSelectionRange, QModelIndex, Qt, Signal
from PySide6.QtGui import (
    QContextMenuEvent,
    QKeyEvent,
    QKeySequence,
    QMouseEvent,
    QPainter,
    QPaintEvent,
    QResizeEvent,
)
from PySide6.QtWidgets import QAbstractItemDelegate, QHeaderView, QMenu, QTableView, QWidget

from baca_gui.ui.widgets import theme
from baca_gui.ui.widgets.cells import CellDelegate, Header
from baca_gui.ui.widgets.columns import Column, Kind
from baca_gui.ui.widgets.plain import action
from baca_gui.ui.widgets.table_export import copy_rows, export_table
from baca_gui.ui.widgets.table_model import Index, TableModel
from baca_gui.ui.widgets.widths import Widths

_SELECT = QItemSelectionModel.SelectionFlag


class Table(QTableView):
    """Call `set_columns` on every refresh; the sorting, selection, scroll position and an open editor stay.

        table = Table("Rules", empty="No rule matches the filter.")
        table.sort_by("Weight", descending=True)
        table.set_columns([Column("Rule", rules.text), Column("Weight", rules.weight, Kind.BAR)], rules.ids)

    Every `row` is a place in your arrays, whatever the sorting and the filter. The context menu has Copy,
    "Export table…" and the table's own actions (`plain.action(table, ...)`); `menu_opening` can add more.
    """

    selection_changed = Signal()
    """Other keys are selected, or another is current. A refresh that keeps them says nothing."""
    row_activated = Signal(int)
    """Enter, or a double click on a cell that cannot be edited."""
    menu_opening = Signal(QMenu)

    def __init__(self, name: str, empty: str = "Nothing to show.") -> None:
        super().__init__()
        self.empty = empty
        self.dimmed: NDArray[np.bool_] | None = None
        self.sorting: tuple[str | None, bool] = (None, False)
        self.acts_on_cells = False
        self.source = TableModel(self)
        self._shown: NDArray[np.bool_] | None = None
        self._order: NDArray[np.intp] = np.empty(0, np.intp)
        self._arranging = False
        self._widths = Widths(self)
        self._delegate = CellDelegate(self)
        self.setAccessibleName(name)
        self.setHorizontalHeader(Header(self))
        self.setModel(self.source)
        self.setItemDelegate(self._delegate)
        self.setSelectionBehavior(self.SelectionBehavior.SelectRows)
        self.setEditTriggers(self.EditTrigger.DoubleClicked | self.EditTrigger.EditKeyPressed)
        self.setHorizontalScrollMode(self.ScrollMode.ScrollPerPixel)
        self.setShowGrid(False)
        self.setTabKeyNavigation(False)
        self.setMouseTracking(True)
        lines = self.verticalHeader()
        lines.hide()
        lines.setSectionResizeMode(QHeaderView.ResizeMode.Fixed)
        lines.setDefaultSectionSize(self.fontMetrics().height() + 11)
        header = self.horizontalHeader()
        # Qt would select the whole column.
        header.sectionPressed.disconnect()
        header.sectionEntered.disconnect()
        header.sectionClicked.connect(self._sort_by_section)
        self.clicked.connect(self._use_cell)
        self.doubleClicked.connect(self._double_clicked)

    def set_columns(
        self,
        columns: Sequence[Column],
        keys: ArrayLike | None = None,
        *,
        shown: NDArray[np.bool_] | None = None,
        dimmed: NDArray[np.bool_] | None = None,
    ) -> None:
        """`keys` name the rows across refreshes, and are needed if every column's values are a function.

        `shown` is a mask of the rows that pass the filter; `dimmed` a mask of those to paint faintly.
        """
        if keys is None:
            keys = np.arange(next((len(each.values) for each in columns if not callable(each.values)), 0))
        keys = np.asarray(keys)
        self._shown, self.dimmed = shown, dimmed
        self.acts_on_cells = any(each.edit or each.clicked for each in columns)
        self._sort(columns, len(keys))
        self._arrange(columns, keys)
        self._widths.fit(columns)

    def set_filter(self, shown: NDArray[np.bool_] | None) -> None:
        self._shown = shown
        self._arrange(self.source.columns, self.source.keys)

    def sort_by(self, title: str | None, descending: bool = False) -> None:
        """None gives the rows in your own order."""
        self.sorting = (title, descending)
        self._sort(self.source.columns, len(self.source.keys))
        self.set_filter(self._shown)
        self.horizontalHeader().viewport().update()

    def shown_rows(self) -> NDArray[np.intp]:
        """From top to bottom."""
        return self.source.rows

    def selected_rows(self) -> NDArray[np.intp]:
        selected = np.zeros(len(self.source.rows), bool)
        for span in self.selectionModel().selection():  # type: ignore[attr-defined]
            selected[span.top() : span.bottom() + 1] = True
        return self.source.rows[selected]

    def selected_keys(self) -> NDArray[Any]:
        return self.source.keys[self.selected_rows()]

    def current_row(self) -> int | None:
        """The selected row that the keyboard is on, or else the first selected."""
        index = self.currentIndex()
        if index.isValid() and self.selectionModel().isSelected(index):
            return int(self.source.rows[index.row()])
        return next(map(int, self.selected_rows()), None)

    def select_rows(self, rows: ArrayLike) -> bool:
        """Select them, and scroll to the first. False if the filter hides them all."""
        lines = np.flatnonzero(np.isin(self.source.rows, rows))
        if len(lines):
            first = self.source.index(int(lines[0]), max(0, self.currentIndex().column()))
            self.selectionModel().setCurrentIndex(first, _SELECT.NoUpdate)
            self.scrollTo(first)
        self._select_lines(lines)
        return bool(len(lines))

    def select_key(self, key: Any) -> bool:
        return self.select_rows(np.flatnonzero(self.source.keys == key))

    def index_of(self, row: int, title: str) -> QModelIndex:
        """For `edit` and `visualRect`."""
        line = next(map(int, np.flatnonzero(self.source.rows == row)), -1)
        return self.source.index(line, [each.title for each in self.source.columns].index(title))

    def copy(self) -> None:
        copy_rows(self.source.columns, self.selected_rows())

    def export(self) -> None:
        export_table(self, self.accessibleName(), self.source.columns, self.source.rows)

    def _sort(self, columns: Sequence[Column], size: int) -> None:
        title, descending = self.sorting
        column = next((each for each in columns if each.title == title), None)
        before = next((each for each in self.source.columns if each.title == title), None)
        self._order = column.order(size, descending, before) if column else np.arange(size)

    def _sort_by_section(self, section: int) -> None:
        column, (title, descending) = self.source.columns[section], self.sorting
        self.sort_by(column.title, not descending if title == column.title else column.numeric)
        self.scrollToTop()

    def _arrange(self, columns: Sequence[Column], keys: NDArray[Any]) -> None:
        rows = self._order if self._shown is None else self._order[self._shown[self._order]]
        selected = self.selected_keys()
        self._arranging = True
        # Qt would keep track of every selected cell, one by one.
        self.selectionModel().clearSelection()
        self.source.arrange(columns, keys, rows)
        lines = np.flatnonzero(np.isin(keys[rows], selected)) if len(selected) else rows[:0]
        self._select_lines(lines)
        self._arranging = False
        self.viewport().update()
        if len(lines) != len(selected):
            self.selection_changed.emit()

    def _select_lines(self, lines: NDArray[np.intp]) -> None:
        selection, index, last = QItemSelection(), self.source.createIndex, len(self.source.columns) - 1
        tops, bottoms = lines[np.diff(lines, prepend=-2) > 1], lines[np.diff(lines, append=2**62) > 1]
        for top, bottom in zip(tops.tolist(), bottoms.tolist(), strict=True):
            selection.append(QItemSelectionRange(index(top, 0), index(bottom, last)))
        self.selectionModel().select(selection, _SELECT.ClearAndSelect)

    def _use_cell(self, index: Index) -> None:
        column, row = self.source.cell(index)
        if column.kind is Kind.CHECK and column.edit:
            column.edit(row, not column.value(row))
        elif column.clicked:
            column.clicked(row)

    def _double_clicked(self, index: Index) -> None:
        column, row = self.source.cell(index)
        if not column.edit and not column.clicked:
            self.row_activated.emit(row)

    def selectionChanged(self, selected: QItemSelection, deselected: QItemSelection) -> None:
        if not self._arranging:
            super().selectionChanged(selected, deselected)
            self.selection_changed.emit()

    def closeEditor(self, editor: QWidget, hint: QAbstractItemDelegate.EndEditHint) -> None:
        refused, self._delegate.refused = self._delegate.refused, False
        if not (refused and hint == QAbstractItemDelegate.EndEditHint.SubmitModelCache):
            super().closeEditor(editor, hint)

    def keyboardSearch(self, search: str) -> None:
        """Qt's would read every row; letters are left to the page's shortcuts."""

    def keyPressEvent(self, event: QKeyEvent) -> None:
        index = self.currentIndex()
        if event.matches(QKeySequence.StandardKey.Copy):
            self.copy()
        elif not index.isValid() or self.state() == self.State.EditingState:
            super().keyPressEvent(event)
        elif event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            column, row = self.source.cell(index)
            if column.clicked:
                column.clicked(row)
            elif column.edit and column.kind is not Kind.CHECK:
                self.edit(index)
            else:
                self.row_activated.emit(row)
        elif event.key() == Qt.Key.Key_Space and (section := self._check_section()) is not None:
            self._use_cell(index.siblingAtColumn(section))
        else:
            super().keyPressEvent(event)

    def _check_section(self) -> int | None:
        """The current column if it has check boxes, or else the first that has."""
        checks = [n for n, each in enumerate(self.source.columns) if each.kind is Kind.CHECK and each.edit]
        current = self.currentIndex().column()
        return current if current in checks else next(iter(checks), None)

    def contextMenuEvent(self, event: QContextMenuEvent) -> None:
        menu = QMenu(self)
        menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        menu.addActions(self.actions())
        self.menu_opening.emit(menu)
        menu.addSeparator()
        action(menu, "Copy", self.copy).setEnabled(self.selectionModel().hasSelection())
        action(menu, "Export table…", self.export).setEnabled(bool(len(self.source.rows)))
        menu.popup(event.globalPos())

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        super().mouseMoveEvent(event)
        index = self.indexAt(event.position().toPoint())
        link = index.isValid() and self.source.columns[index.column()].clicked
        self.viewport().setCursor(Qt.CursorShape.PointingHandCursor if link else Qt.CursorShape.ArrowCursor)

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self._widths.stretch()

    def paintEvent(self, event: QPaintEvent) -> None:
        self._delegate.seconds_marking = 0
        super().paintEvent(event)
        if not len(self.source.rows):
            with QPainter(self.viewport()) as painter:
                painter.setPen(theme.colours().muted)
                flags = int(Qt.AlignmentFlag.AlignCenter) | int(Qt.TextFlag.TextWordWrap)
                painter.drawText(self.viewport().rect().adjusted(24, 0, -24, 0), flags, self.empty)
