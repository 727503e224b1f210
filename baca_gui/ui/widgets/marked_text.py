"""A document as it was written, with words marked."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING

import numpy as np
from PySide6.QtCore import QEvent, QPoint, Qt, QTimer, Signal
from PySide6.QtGui import QHelpEvent, QMouseEvent, QResizeEvent, QTextCursor, QTextOption
from PySide6.QtWidgets import QTextEdit, QToolTip

from baca_gui.ui.widgets import theme
from baca_gui.ui.widgets.marks import (
    Highlight,
    Marks,
    Offsets,
    displayable,
    first_visible,
    highlights,
    ignored_marks,
    is_right_to_left,
    mark_format,
)
from baca_gui.ui.widgets.plain import as_tip

if TYPE_CHECKING:
    from baca_gui.text.analyzer import Analyzer

# A long text goes in piece by piece between events, since Qt lays out a paragraph in one call.
_PIECE = 12_000
# Around the visible text, since a corner of a right-to-left line is not its first or last position.
_SLACK = 400


class MarkedText(QTextEdit):
    """`show_text(text, marks)` shows a document; `set_marks` changes only the marks, and is cheap.

    All offsets are code points of `text()`. With `editable=True` the user types, `edited` tells of it, and
    you answer with `set_marks`. Texts of a megabyte and their marks do not stall the window. What
    `analyzer()` ignores is greyed.
    """

    mark_clicked = Signal(Highlight)
    edited = Signal()

    def __init__(
        self, name: str = "Document", editable: bool = False, analyzer: Callable[[], Analyzer] | None = None
    ) -> None:
        super().__init__()
        self._analyzer = analyzer
        self._greyed_for: tuple[str, Analyzer] | None = None
        self.greyed: list[Highlight] = []
        self.setAccessibleName(name)
        self.setAcceptRichText(False)
        self.setTabChangesFocus(True)
        self.setUndoRedoEnabled(editable)
        self.setReadOnly(not editable)
        if not editable:
            self.setTextInteractionFlags(
                self.textInteractionFlags() | Qt.TextInteractionFlag.TextSelectableByKeyboard
            )
        self.setMouseTracking(True)
        self.setFont(theme.font(1.1))
        self.document().setDocumentMargin(theme.MARGIN)
        self._text = ""
        self._offsets = Offsets("")
        self._loaded = 0
        self._filling = False
        self._wanted: int | None = None
        self._loader = QTimer(self, singleShot=True, interval=1)
        self._loader.timeout.connect(self._load_piece)
        self.set_marks(())
        self.verticalScrollBar().valueChanged.connect(self._paint_marks)
        self.document().contentsChanged.connect(self._typed)
        theme.events.changed.connect(self._paint_marks)

    def text(self) -> str:
        return self._text

    def show_text(self, text: str, marks: Marks = ()) -> None:
        """Showing the same text again keeps the scroll position and the selection."""
        if text != self._text:
            start = first_visible(text) if self.isReadOnly() else 0
            self._text, self._offsets, self._loaded, self._wanted = text, Offsets(text, start), start, None
            self.set_marks(())
            self._load_piece(first=True)
            self.moveCursor(QTextCursor.MoveOperation.Start)
        self.set_marks(marks)

    def set_marks(self, marks: Marks) -> None:
        self.marks = highlights(marks)
        wanted = (self._text, self._analyzer()) if self._text and self._analyzer else None
        if wanted != self._greyed_for:
            self._greyed_for, self.greyed = wanted, ignored_marks(*wanted) if wanted else []
        self._shown = [*self.marks, *self.greyed]
        self._starts = np.array([mark.start for mark in self._shown], np.int64)
        self._ends = np.array([mark.end for mark in self._shown], np.int64)
        self._paint_marks()

    def selected_span(self) -> tuple[int, int]:
        """Start and end are equal when nothing is selected."""
        cursor, code_point = self.textCursor(), self._offsets.code_point
        return code_point(cursor.selectionStart()), code_point(cursor.selectionEnd())

    def selected_text(self) -> str:
        return self._text[slice(*self.selected_span())]

    def cursor_over(self, start: int, end: int) -> QTextCursor:
        cursor, last = QTextCursor(self.document()), self.document().characterCount() - 1
        cursor.setPosition(min(self._offsets.position(start), last))
        cursor.setPosition(min(self._offsets.position(end), last), QTextCursor.MoveMode.KeepAnchor)
        return cursor

    def scroll_to(self, code_point: int) -> None:
        self._wanted = code_point if self._loaded <= code_point < len(self._text) else None
        cursor = self.cursor_over(code_point, code_point)
        # Qt lays a long text out lazily, and until then the scroll bar does not reach so far.
        self.document().documentLayout().blockBoundingRect(self.document().lastBlock())
        place = self.cursorRect(cursor)
        if self._wanted is None and not self.viewport().rect().contains(place):
            bar = self.verticalScrollBar()
            bar.setValue(bar.value() + place.top() - self.viewport().height() // 3)

    def marks_at(self, point: QPoint) -> list[Highlight]:
        inside = point + QPoint(self.horizontalScrollBar().value(), self.verticalScrollBar().value())
        position = self.document().documentLayout().hitTest(inside, Qt.HitTestAccuracy.ExactHit)
        code_point = self._offsets.code_point(position)
        return self._marks_between(code_point, code_point + 1)

    def _marks_between(self, start: int, end: int) -> list[Highlight]:
        return [self._shown[each] for each in np.flatnonzero((self._ends > start) & (self._starts < end))]

    def _load_piece(self, first: bool = False) -> None:
        start, text = self._loaded, self._text
        piece = text[start : start + _PIECE] if self.isReadOnly() else text
        more = start + len(piece) < len(text)
        if more:
            piece = piece[: piece.rfind("\n") + 1 or piece.rfind(" ") + 1 or None].removesuffix("\r")
            self._loader.start()
        self._loaded += len(piece)
        if more and not piece.endswith("\n"):
            self._offsets.add_break(self._loaded)
            piece += "\u2029"
        self._filling = True
        if not first:
            cursor = QTextCursor(self.document())
            cursor.movePosition(QTextCursor.MoveOperation.End)
            cursor.insertText(displayable(piece))
        else:
            self.setPlainText(displayable(piece))
            self._set_direction()
        self._filling = False
        if self._wanted is not None:
            self.scroll_to(self._wanted)

    def _set_direction(self) -> None:
        direction = Qt.LayoutDirection
        wanted = direction.RightToLeft if is_right_to_left(self._text) else direction.LayoutDirectionAuto
        option = QTextOption(self.document().defaultTextOption())
        if option.textDirection() != wanted:
            option.setTextDirection(wanted)
            self.document().setDefaultTextOption(option)

    def _typed(self) -> None:
        if self._filling or self.isReadOnly() or (text := self.toPlainText()) == self._text:
            return
        self._text, self._offsets, self._loaded = text, Offsets(text), len(text)
        self._set_direction()
        self.edited.emit()

    def _paint_marks(self) -> None:
        """Only the marks in view are handed to Qt, which visits every one on every paint."""
        selections = []
        if self._shown:
            area, inset = self.viewport().rect(), QPoint(theme.MARGIN, theme.MARGIN)
            first, last = (
                self._offsets.code_point(self.cursorForPosition(corner).position())
                for corner in (area.topLeft() + inset, area.bottomRight() - inset)
            )
            for mark in sorted(self._marks_between(first - _SLACK, last + _SLACK), key=lambda m: m.strong):
                selection = QTextEdit.ExtraSelection()
                selection.cursor = self.cursor_over(mark.start, mark.end)
                selection.format = mark_format(mark)
                selections.append(selection)
        self.setExtraSelections(selections)

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self._paint_marks()

    def viewportEvent(self, event: QEvent) -> bool:
        if isinstance(event, QHelpEvent) and event.type() == QEvent.Type.ToolTip:
            tips = dict.fromkeys(mark.tip or mark.label or "" for mark in self.marks_at(event.pos()))
            QToolTip.showText(event.globalPos(), as_tip("\n".join(tips).strip()), self)
            return True
        return super().viewportEvent(event)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        super().mouseMoveEvent(event)
        clickable = any(mark.key is not None for mark in self.marks_at(event.position().toPoint()))
        shape = Qt.CursorShape.PointingHandCursor if clickable else Qt.CursorShape.IBeamCursor
        self.viewport().setCursor(shape)

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        super().mouseReleaseEvent(event)
        clicked = event.button() == Qt.MouseButton.LeftButton and not self.textCursor().hasSelection()
        if clicked and (marks := self.marks_at(event.position().toPoint())) and marks[0] in self.marks:
            self.mark_clicked.emit(marks[0])
