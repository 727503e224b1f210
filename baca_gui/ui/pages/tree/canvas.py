"""Selecting, opening and folding in a figure, by mouse and by keyboard."""

from collections.abc import Callable

import numpy as np
from PySide6.QtCore import QEvent, QLineF, QPointF, Qt, Signal
from PySide6.QtGui import QContextMenuEvent, QFocusEvent, QHelpEvent, QKeyEvent, QMouseEvent
from PySide6.QtWidgets import QApplication, QToolTip

from baca_gui.learning.tfp.tree import ROOT
from baca_gui.ui.pages.tree.drawing import Figure
from baca_gui.ui.pages.tree.layout import Kind
from baca_gui.ui.pages.tree.painting import HANDLE_RADIUS, SMALLEST_TEXT_ZOOM, handle_centre, header_area
from baca_gui.ui.pages.tree.viewport import ZOOM_STEP, Viewport
from baca_gui.ui.widgets.plain import as_tip, isolated
from baca_gui.wording import counted

Key = Qt.Key
_ARROWS: dict[int, tuple[int, int]] = {
    Key.Key_Left: (-1, 0),
    Key.Key_Right: (1, 0),
    Key.Key_Up: (0, -1),
    Key.Key_Down: (0, 1),
}
_ZOOMS: dict[int, float] = {Key.Key_Plus: ZOOM_STEP, Key.Key_Equal: ZOOM_STEP, Key.Key_Minus: 1 / ZOOM_STEP}
_PAN_PIXELS = 80
_NEAR_ENOUGH_PIXELS = 3


class Canvas(Viewport):
    entered = Signal()
    """It took the focus."""
    selection_changed = Signal()
    documents_wanted = Signal()
    word_clicked = Signal(int)
    word_activated = Signal(int)
    """A double click in the header table. Both give the term."""
    menu_wanted = Signal(object)

    def __init__(self) -> None:
        super().__init__()
        self._pressed: QPointF | None = None
        self._dragging = False
        self._clicked_term = -1
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.setMouseTracking(True)

    def box_at(self, point: QPointF) -> int | None:
        if not (figure := self.figure) or self._over_header(figure, point):
            return None
        place, layout, slack = (
            self.camera.in_layout(point),
            figure.layout,
            _NEAR_ENOUGH_PIXELS / self.camera.zoom,
        )
        down = np.abs(layout.row * figure.lettering.pitch - place.y()) - figure.lettering.height / 2
        distance = np.maximum(down, np.abs(layout.x - place.x()) - layout.width / 2)
        return int(distance.argmin()) if distance.min() <= slack else None

    def word_at(self, point: QPointF) -> int:
        """In the header table, or else -1."""
        if not (figure := self.figure) or not self._over_header(figure, point):
            return -1
        row = round(self.camera.in_layout(point).y() / figure.lettering.pitch)
        return int(figure.layout.row_words[row]) if 0 <= row < len(figure.layout.row_words) else -1

    def select(self, node: int, reveal: bool = True) -> None:
        if figure := self.figure:
            before = figure.layout
            figure.select(node, reveal)
            if figure.layout is not before:
                self.hovered = None
            self.bring_into_view(int(figure.layout.box_of[node]))
            self.selection_changed.emit()

    def toggle(self) -> None:
        """Opens the selected fold or closed node, and folds an open node."""
        if not (figure := self.figure):
            return
        box = figure.selected_box or ROOT
        if figure.layout.kind[box] != Kind.NODE:
            self._unfold(figure, box)
        elif figure.can_fold(box):
            self._rearrange(figure, figure.fold, int(figure.layout.node[box]))
        elif len(folds := figure.layout.children(box)):
            self._unfold(figure, int(folds[0]))

    def unfold_all(self) -> None:
        """Under the selected node, or else the whole tree."""
        if figure := self.figure:
            self._rearrange(figure, figure.unfold_all, self._node_over(figure, figure.selected_box or ROOT))

    def _node_over(self, figure: Figure, box: int) -> int:
        layout = figure.layout
        return int(layout.node[box if layout.kind[box] == Kind.NODE else layout.parent[box]])

    def _unfold(self, figure: Figure, box: int) -> None:
        before = figure.layout
        self._rearrange(figure, lambda _: figure.unfold(box), self._node_over(figure, box))
        self.bring_into_view(*np.flatnonzero(before.box_of[figure.layout.node] == box).tolist())

    def _rearrange(self, figure: Figure, change: Callable[[int], None], node: int) -> None:
        """The node stays where it is on the screen, and the rest moves around it."""
        place = self.place_of(int(figure.layout.box_of[node]))
        change(node)
        self.hovered = None
        self.pan_by(place - self.place_of(int(figure.layout.box_of[node])))
        self.selection_changed.emit()

    def _over_header(self, figure: Figure, point: QPointF) -> bool:
        edge = header_area(figure, self.camera, 0).right()
        return self.camera.zoom >= SMALLEST_TEXT_ZOOM and self.camera.in_layout(point).x() <= edge

    def _on_handle(self, point: QPointF) -> bool:
        figure, box = self.figure, self.hovered
        if not figure or box is None or figure.layout.kind[box] != Kind.NODE:
            return False
        distance = QLineF(handle_centre(figure, box), self.camera.in_layout(point)).length()
        return distance <= HANDLE_RADIUS + 1 and figure.can_fold(box)

    def _walk(self, figure: Figure, across: int, down: int) -> None:
        layout, box = figure.layout, figure.selected_box
        if box is None:
            box = int(figure.marked.argmax())
        elif down < 0:
            box = max(ROOT, int(layout.parent[box]))
        elif down > 0:
            box = int(max(layout.children(box), key=figure.weights.__getitem__, default=box))
        else:
            offsets = (layout.x - layout.x[box]) * across
            siblings = (layout.parent == layout.parent[box]) & (offsets > 0)
            onward = np.flatnonzero(siblings if siblings.any() else offsets > layout.width[box] / 2)
            rise = np.abs(layout.row[onward] - layout.row[box]) * figure.lettering.pitch
            if len(onward):
                box = int(onward[(offsets[onward] + rise * 2 * (not siblings.any())).argmin()])
        self.select(int(layout.node[box]), reveal=False)

    def _tip(self, figure: Figure, point: QPointF) -> str:
        tree, box, word = figure.tree, self.box_at(point), self.word_at(point)
        if self._on_handle(point):
            return "Fold this branch"
        if word >= 0:
            nodes = counted(len(tree.links(tree.header_terms[word])), "node")
            advice = "Click for its node links, or double-click for its conditional tree."
            return f"{isolated(figure.grown.words[word])}: {nodes}. {advice}"
        if box is None:
            return ""
        if figure.layout.kind[box] != Kind.NODE:
            return f"{counted(figure.numbers[box], 'node')} folded away. Click to open some."
        node = int(figure.layout.node[box])
        documents = counted(len(figure.rows_so_far(tree.node_rows(node))), "document")
        if node == ROOT:
            return f"Every path starts here: {documents}. Click to read them."
        occurrences = counted(figure.numbers[box], "occurrence")
        return f"{isolated(tree.label(node))}: {occurrences} in {documents} on this path. Click to read them."

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self._pressed, self._dragging = event.position(), False

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        point = event.position()
        if self._pressed is not None and event.buttons() & (
            Qt.MouseButton.LeftButton | Qt.MouseButton.MiddleButton
        ):
            self._dragging |= (point - self._pressed).manhattanLength() >= QApplication.startDragDistance()
            if self._dragging:
                self.setCursor(Qt.CursorShape.ClosedHandCursor)
                self.pan_by(point - self._pressed)
                self._pressed = point
        elif not self._on_handle(point):
            under = self.box_at(point), self.word_at(point)
            self.setCursor(
                Qt.CursorShape.OpenHandCursor if under == (None, -1) else Qt.CursorShape.PointingHandCursor
            )
            if under != (self.hovered, self.hovered_word):
                self.hovered, self.hovered_word = under
                self.update()

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        figure, point, clicked = (
            self.figure,
            event.position(),
            self._pressed is not None and not self._dragging,
        )
        self._pressed = None
        self.unsetCursor()
        if not figure or not clicked or event.button() != Qt.MouseButton.LeftButton:
            return
        box, word = self.box_at(point), self.word_at(point)
        if self.hovered is not None and self._on_handle(point):
            self._rearrange(figure, figure.fold, int(figure.layout.node[self.hovered]))
        elif word >= 0:
            self._clicked_term = int(figure.tree.header_terms[word])
            self.word_clicked.emit(self._clicked_term)
            return
        elif box is not None and figure.layout.kind[box] != Kind.NODE:
            self._unfold(figure, box)
        elif box is not None:
            self.select(int(figure.layout.node[box]))
            self.documents_wanted.emit()
        self._clicked_term = -1

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        # The first click may have moved the rows, so this is about the word that it hit.
        if self._clicked_term >= 0:
            self.word_activated.emit(self._clicked_term)

    def leaveEvent(self, event: QEvent) -> None:
        self.hovered, self.hovered_word = None, -1
        self.update()

    def focusInEvent(self, event: QFocusEvent) -> None:
        self.entered.emit()
        tabbed = event.reason() in (Qt.FocusReason.TabFocusReason, Qt.FocusReason.BacktabFocusReason)
        if tabbed and self.figure and not self.figure.lit.any():
            self.select(ROOT)

    def contextMenuEvent(self, event: QContextMenuEvent) -> None:
        if (figure := self.figure) and event.reason() == QContextMenuEvent.Reason.Mouse:
            box, word = self.box_at(QPointF(event.pos())), self.word_at(QPointF(event.pos()))
            if word >= 0:
                self.word_clicked.emit(int(figure.tree.header_terms[word]))
            elif box is not None:
                self.select(int(figure.layout.node[box]), reveal=False)
        self.menu_wanted.emit(event.globalPos())

    def keyPressEvent(self, event: QKeyEvent) -> None:
        figure, key = self.figure, event.key()
        if not figure:
            super().keyPressEvent(event)
        elif key in _ARROWS and event.modifiers() & Qt.KeyboardModifier.ShiftModifier:
            self.pan_by(QPointF(*_ARROWS[key]) * -_PAN_PIXELS)
        elif key in _ARROWS:
            self._walk(figure, *_ARROWS[key])
        elif key in _ZOOMS:
            self.zoom_by(_ZOOMS[key])
        elif key == Key.Key_Home:
            self.select(ROOT)
        elif key in (Key.Key_Return, Key.Key_Enter):
            if figure.selected is None or figure.shows(figure.selected):
                self.documents_wanted.emit()
            else:
                self.toggle()
        else:
            super().keyPressEvent(event)

    def event(self, event: QEvent) -> bool:
        if isinstance(event, QHelpEvent) and event.type() == QEvent.Type.ToolTip and self.figure:
            QToolTip.showText(event.globalPos(), as_tip(self._tip(self.figure, QPointF(event.pos()))), self)
            return True
        return super().event(event)
