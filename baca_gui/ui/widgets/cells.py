"""Painting and editing a table's cells and header."""

import math
import re
import sys
import time
from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING, Any

from PySide6.QtCore import QAbstractItemModel, QPointF, QRect, QRectF, QSize, Qt
from PySide6.QtGui import QColor, QFontMetrics, QPainter, QPen
from PySide6.QtWidgets import (
    QApplication,
    QHeaderView,
    QLineEdit,
    QStyle,
    QStyledItemDelegate,
    QToolTip,
    QWidget,
)

from baca_gui.errors import BacaError
from baca_gui.ui.widgets import theme
from baca_gui.ui.widgets.columns import Column, Kind
from baca_gui.ui.widgets.marks import Highlight, is_right_to_left
from baca_gui.ui.widgets.pickers import ClassPicker
from baca_gui.ui.widgets.plain import as_tip, set_role
from baca_gui.ui.widgets.snippets import paint_snippet
from baca_gui.ui.widgets.table_model import Index

if TYPE_CHECKING:
    from baca_gui.ui.widgets.table import Table

PADDING = 8
_ALIGN = Qt.AlignmentFlag
_ONE_LINE = int(_ALIGN.AlignVCenter | _ALIGN.AlignAbsolute) | int(Qt.TextFlag.TextSingleLine)
_LEFT, _RIGHT = _ONE_LINE | int(_ALIGN.AlignLeft), _ONE_LINE | int(_ALIGN.AlignRight)
_SELECTED, _FOCUSED = QStyle.StateFlag.State_Selected, QStyle.StateFlag.State_HasFocus
_ELIDE, _NO_PEN, _SMOOTH = Qt.TextElideMode.ElideRight, Qt.PenStyle.NoPen, QPainter.RenderHint.Antialiasing
_MAX_SECONDS_MARKING = 0.025
_ICON = 16
_AROUND_CHIP = 28
# A rule runs from left to right, as in its editor: mirrored, "a AND NOT b" would read "b AND NOT a".
_RULE_SYNTAX = re.compile(r"\b(?:AND|OR|NOT|NEAR|EXCEPT|EXACT|LIST)\b|[=<>*~]")


def paint_text(painter: QPainter, area: QRect, text: str, right: bool = False) -> None:
    text = " ".join(text.lstrip()[:400].split())
    line = painter.fontMetrics().elidedText(text, _ELIDE, area.width())
    # Or a Latin word would reorder it. Text that isolates its own words is an English sentence around them.
    if is_right_to_left(text) and "\u2069" not in text and not _RULE_SYNTAX.search(text):
        line, right = f"\u2067{line}\u2069", right or line != text
    painter.drawText(area, _RIGHT if right else _LEFT, line)


def paint_chip(painter: QPainter, area: QRect, name: str) -> int:
    """A class's dot and name on a pill, at the left of `area`. Returns its width."""
    colour, metrics, pen = theme.class_colour(name), painter.fontMetrics(), painter.pen()
    height, middle = metrics.height() + 2, area.top() + area.height() / 2
    width = min(metrics.horizontalAdvance(name) + _AROUND_CHIP, area.width())
    painter.setPen(_NO_PEN)
    painter.setBrush(theme.tint(colour, 0.16))
    painter.drawRoundedRect(QRectF(area.left(), middle - height / 2, width, height), height / 2, height / 2)
    painter.setBrush(colour)
    painter.drawEllipse(QPointF(area.left() + 10, middle), 4, 4)
    painter.setPen(pen)
    paint_text(painter, QRect(area.left() + 18, area.top(), width - 24, area.height()), name)
    return width


def class_width(names: Iterable[str], least: int = 130, most: int = 260, icon: bool = False) -> int:
    """For a column that shows any one of these classes whole."""
    longest = max(map(QFontMetrics(QApplication.font()).horizontalAdvance, names), default=0)
    return min(most, max(least, longest + _AROUND_CHIP + 2 * PADDING + (_ICON + 4 if icon else 0) + 2))


def _paint_chips(painter: QPainter, area: QRect, names: tuple[str, ...]) -> None:
    metrics = painter.fontMetrics()
    for place, name in enumerate(names):
        # Room to say how many more there are.
        reserved = metrics.horizontalAdvance("+99") if place < len(names) - 1 else 0
        if place and metrics.horizontalAdvance(name) + _AROUND_CHIP + reserved > area.width():
            paint_text(painter, area, f"+{len(names) - place}")
            return
        area.setLeft(area.left() + paint_chip(painter, area.adjusted(0, 0, -reserved, 0), name) + 4)


def _paint_bar(painter: QPainter, area: QRect, column: Column, row: int) -> None:
    value, text, metrics = column.plain_value(row), column.text(row), painter.fontMetrics()
    paint_text(painter, area, text, right=True)
    if not value:
        return
    # Every row leaves room for the full bar's number, or 100% would be drawn shorter than 92%.
    widest = column.text_of(type(value)(column.full_bar))
    room = area.width() - max(map(metrics.horizontalAdvance, ("00.00", widest, text))) - PADDING
    if room <= 0:
        return
    colour = theme.class_colour(column.bar_class(row)) if column.bar_class else theme.colours().accent
    # A negative value's bar is hollow.
    painter.setPen(colour if value < 0 else _NO_PEN)
    painter.setBrush(theme.tint(colour, 0 if value < 0 else 0.85))
    width = max(2, room * min(1, abs(value) / column.full_bar))
    painter.drawRoundedRect(QRectF(area.left(), area.top() + area.height() / 2 - 4, width, 8), 2, 2)


def _paint_check(painter: QPainter, area: QRect, checked: bool, editable: bool) -> None:
    colours = theme.colours()
    corner = QPointF(area.left() + 0.5, area.center().y() - 6.5)
    if editable:
        painter.setPen(colours.solid if checked else colours.faint)
        painter.setBrush(colours.solid if checked else colours.surface)
        painter.drawRoundedRect(QRectF(corner.x(), corner.y(), 14, 14), 3, 3)
    if checked:
        painter.setPen(QPen(QColor("white") if editable else colours.text, 1.8))
        painter.drawPolyline([corner + QPointF(x, y) for x, y in ((3.5, 7.3), (6, 9.8), (10.6, 4.5))])


class CellDelegate(QStyledItemDelegate):
    """Paints a cell in one call, where the stock delegate would ask the model seven questions."""

    def __init__(self, table: "Table") -> None:
        super().__init__(table)
        self._table = table
        self.refused = False
        """Whether the last value typed was turned down."""
        self._committing = False
        self.seconds_marking = 0.0
        """In the table's present paint."""

    def paint(self, painter: QPainter, option: Any, index: Index) -> None:
        column, row = self._table.source.cell(index)
        colours, whole, state = theme.colours(), option.rect, option.state
        painter.save()
        if state & _SELECTED:
            painter.fillRect(whole, colours.selection)
        painter.fillRect(whole.left(), whole.bottom(), whole.width(), 1, colours.hover)
        if state & _FOCUSED and self._table.acts_on_cells:
            painter.setPen(theme.tint(colours.accent, 0.6))
            painter.drawRect(whole.adjusted(0, 0, -1, -1))
        painter.setRenderHint(_SMOOTH)
        if self._table.dimmed is not None and self._table.dimmed[row]:
            painter.setOpacity(0.5)
        try:
            self._paint_content(painter, whole.adjusted(PADDING, 0, -PADDING, 0), column, row)
        except Exception:
            # PySide can crash the process when it passes on an error from painting.
            sys.excepthook(*sys.exc_info())
        painter.restore()

    def _paint_content(self, painter: QPainter, area: QRect, column: Column, row: int) -> None:
        tone = column.tone(row) if column.tone else ""
        painter.setPen(getattr(theme.colours(), tone or ("accent" if column.clicked else "text")))
        if column.icon and (icon := column.icon(row)):
            theme.icon(icon, tone or "muted").paint(painter, area.left(), area.center().y() - 7, _ICON, _ICON)
            area.setLeft(area.left() + _ICON + 4)
        value = column.value(row)
        if column.kind is Kind.CHECK:
            _paint_check(painter, area, bool(value), bool(column.edit))
        elif column.kind is Kind.BAR:
            _paint_bar(painter, area, column, row)
        elif column.kind is Kind.CLASS and value:
            _paint_chips(painter, area, (value,) if isinstance(value, str) else value)
        elif column.kind is Kind.SNIPPET and value:
            paint_snippet(painter, area, value, self._marks(column, row))
        else:
            if value in (None, "", ()):
                painter.setPen(theme.colours().muted)
            paint_text(painter, area, column.text(row), right=column.numeric)

    def _marks(self, column: Column, row: int) -> Sequence[Highlight]:
        """Long documents are slow to search, so those past one paint's time are marked in the next."""
        if column.awaits_marks(row):
            if self.seconds_marking > _MAX_SECONDS_MARKING:
                self._table.viewport().update()
                return ()
            start = time.perf_counter()
            column.marks_of(row)
            self.seconds_marking += time.perf_counter() - start
        return column.marks_of(row)

    def createEditor(self, parent: QWidget, option: Any, index: Index) -> QWidget:
        column, row = self._table.source.cell(index)
        editor: QWidget
        if column.editor:
            editor = column.editor(row)
        elif column.choices:
            editor = picker = ClassPicker()
            picker.set_classes(column.choices)
            picker.picked.connect(self._picked)
        else:
            editor = QLineEdit()
        editor.setParent(parent)
        editor.setAccessibleName(column.title)
        return editor

    def _picked(self) -> None:
        editor = self.sender()
        self.commitData.emit(editor)
        self.closeEditor.emit(editor, QStyledItemDelegate.EndEditHint.NoHint)

    def updateEditorGeometry(self, editor: QWidget, option: Any, index: Index) -> None:
        editor.setGeometry(option.rect)

    def setModelData(self, editor: QWidget, model: QAbstractItemModel, index: Index) -> None:
        column, row = self._table.source.cell(index)
        value = editor.property(str(editor.metaObject().userProperty().name()))
        self.refused = False
        # A message box that the edit opens takes the focus, which makes Qt commit once more.
        if self._committing or not column.edit or value == index.data(Qt.ItemDataRole.EditRole):
            return
        self._committing = True
        try:
            column.edit(row, typed_number(value) if column.numeric and not column.editor else value)
        except BacaError as error:
            self.refused = True
            set_role(editor, "bad")
            editor.setAccessibleDescription(str(error))
            QToolTip.showText(editor.mapToGlobal(editor.rect().bottomLeft()), as_tip(str(error)), self._table)
        finally:
            self._committing = False


def typed_number(typed: str) -> float:
    try:
        number = float(typed.replace(",", ".").replace("٫", ".").replace("−", "-"))
    except ValueError:
        number = math.nan
    if not math.isfinite(number):
        raise BacaError(f'"{typed}" is not a number: type one such as 1.5.')
    return number


class Header(QHeaderView):
    """A faster header: the stock one asks whether every row is selected before it paints a section."""

    def __init__(self, table: "Table") -> None:
        super().__init__(Qt.Orientation.Horizontal, table)
        self._table = table
        self.setSectionsClickable(True)
        self.setMinimumSectionSize(36)

    def sizeHint(self) -> QSize:
        return QSize(0, self.fontMetrics().height() + 12)

    def paintSection(self, painter: QPainter, area: QRect, section: int) -> None:
        colours, column = theme.colours(), self._table.source.columns[section]
        painter.fillRect(area, colours.surface)
        painter.fillRect(area.left(), area.bottom(), area.width(), 1, colours.outline)
        painter.fillRect(area.right(), area.top() + 7, 1, area.height() - 14, colours.border)
        painter.setFont(theme.font(0.95, bold=True))
        painter.setPen(colours.muted)
        inside, right = area.adjusted(PADDING, 0, -PADDING, 0), column.kind is Kind.NUMBER
        title, descending = self._table.sorting
        if title == column.title:
            painter.setPen(colours.text)
            left = area.left() + 2 if right else area.right() - _ICON
            arrow = theme.icon("arrow-down" if descending else "arrow-up")
            arrow.paint(painter, left, area.center().y() - 6, 14, 14)
            inside.adjust(PADDING if right else 0, 0, 0 if right else -PADDING, 0)
        paint_text(painter, inside, column.title, right)
