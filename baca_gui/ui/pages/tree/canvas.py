"""Selecting, opening and folding in a drawing, by mouse and by keyboard."""

from collections.abc import Callable

import numpy as np
from PySide6.QtCore import QEvent, QLineF, QPointF, Qt, Signal
from PySide6.QtGui import QContextMenuEvent, QFocusEvent, QHelpEvent, QKeyEvent, QMouseEvent
from PySide6.QtWidgets import QApplication, QToolTip

from baca_gui.learning.tfp.tree import ROOT
from baca_gui.ui.pages.tree.drawing import TreeDrawing
from baca_gui.ui.pages.tree.layout import BoxKind
from baca_gui.ui.pages.tree.painting import HANDLE_RADIUS, MIN_TEXT_ZOOM, handle_centre, header_area
from baca_gui.ui.pages.tree.sides import Mode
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
    documents_requested = Signal()
    word_clicked = Signal(int)
    word_activated = Signal(int)
    """A double click in the header table. Both give the term."""
    menu_requested = Signal(object)

    def __init__(self) -> None:
        super().__init__()
        self._pressed: QPointF | None = None
        self._dragging = False
        self._clicked_term = -1
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.setMouseTracking(True)

    def box_at(self, point: QPointF) -> int | None:
        if not (drawing := self.drawing) or self._over_header(drawing, point):
            return None
        place, layout, slack = (
            self.camera.in_layout(point),
            drawing.layout,
            _NEAR_ENOUGH_PIXELS / self.camera.zoom,
        )
        down = np.abs(layout.row * drawing.metrics.pitch - place.y()) - drawing.metrics.height / 2
        distance = np.maximum(down, np.abs(layout.x - place.x()) - layout.width / 2)
        return int(distance.argmin()) if distance.min() <= slack else None

    def word_at(self, point: QPointF) -> int:
        """In the header table, or else -1."""
        if not (drawing := self.drawing) or not self._over_header(drawing, point):
            return -1
        row = round(self.camera.in_layout(point).y() / drawing.metrics.pitch)
        return int(drawing.layout.row_words[row]) if 0 <= row < len(drawing.layout.row_words) else -1

    def select(self, node: int, reveal: bool = True) -> None:
        if drawing := self.drawing:
            before = drawing.layout
            drawing.select(node, reveal)
            if drawing.layout is not before:
                self.hovered = None
            self.bring_into_view(int(drawing.layout.box_of[node]))
            self.selection_changed.emit()

    def toggle(self) -> None:
        """Opens the selected fold or closed node, and folds an open node."""
        if not (drawing := self.drawing):
            return
        box = drawing.selected_box or ROOT
        if drawing.layout.kind[box] != BoxKind.NODE:
            self._unfold(drawing, box)
        elif drawing.can_fold(box):
            self._rearrange(drawing, drawing.fold, int(drawing.layout.node[box]))
        elif len(folds := drawing.layout.children(box)):
            self._unfold(drawing, int(folds[0]))

    def unfold_all(self) -> None:
        """Under the selected node, or else the whole tree."""
        if drawing := self.drawing:
            self._rearrange(
                drawing, drawing.unfold_all, self._node_over(drawing, drawing.selected_box or ROOT)
            )

    def _node_over(self, drawing: TreeDrawing, box: int) -> int:
        layout = drawing.layout
        return int(layout.node[box if layout.kind[box] == BoxKind.NODE else layout.parent[box]])

    def _unfold(self, drawing: TreeDrawing, box: int) -> None:
        before = drawing.layout
        self._rearrange(drawing, lambda _: drawing.unfold(box), self._node_over(drawing, box))
        self.bring_into_view(*np.flatnonzero(before.box_of[drawing.layout.node] == box).tolist())

    def _rearrange(self, drawing: TreeDrawing, change: Callable[[int], None], node: int) -> None:
        """The node stays where it is on the screen, and the rest moves around it."""
        place = self.place_of(int(drawing.layout.box_of[node]))
        change(node)
        self.hovered = None
        self.pan_by(place - self.place_of(int(drawing.layout.box_of[node])))
        self.selection_changed.emit()

    def _over_header(self, drawing: TreeDrawing, point: QPointF) -> bool:
        edge = header_area(drawing, self.camera, 0).right()
        return self.camera.zoom >= MIN_TEXT_ZOOM and self.camera.in_layout(point).x() <= edge

    def _on_handle(self, point: QPointF) -> bool:
        drawing, box = self.drawing, self.hovered
        if not drawing or box is None or drawing.layout.kind[box] != BoxKind.NODE:
            return False
        distance = QLineF(handle_centre(drawing, box), self.camera.in_layout(point)).length()
        return distance <= HANDLE_RADIUS + 1 and drawing.can_fold(box)

    def _walk(self, drawing: TreeDrawing, across: int, down: int) -> None:
        layout, box = drawing.layout, drawing.selected_box
        if box is None:
            box = int(drawing.marked.argmax())
        elif down < 0:
            box = max(ROOT, int(layout.parent[box]))
        elif down > 0:
            box = int(max(layout.children(box), key=drawing.weights.__getitem__, default=box))
        else:
            offsets = (layout.x - layout.x[box]) * across
            siblings = (layout.parent == layout.parent[box]) & (offsets > 0)
            onward = np.flatnonzero(siblings if siblings.any() else offsets > layout.width[box] / 2)
            rise = np.abs(layout.row[onward] - layout.row[box]) * drawing.metrics.pitch
            if len(onward):
                box = int(onward[(offsets[onward] + (0 if siblings.any() else 2 * rise)).argmin()])
        self.select(int(layout.node[box]), reveal=False)

    def _tip(self, drawing: TreeDrawing, point: QPointF) -> str:
        tree, box, word = drawing.tree, self.box_at(point), self.word_at(point)
        if self._on_handle(point):
            return "Fold this branch"
        if word >= 0:
            nodes = counted(len(tree.links(tree.header_terms[word])), "node")
            advice = "Click for its node links, or double-click for its conditional tree."
            return f"{isolated(drawing.built.words[word])}: {nodes}. {advice}"
        if box is None:
            return ""
        if drawing.layout.kind[box] != BoxKind.NODE:
            return f"{counted(drawing.numbers[box], 'node')} folded away. Click to open some."
        node = int(drawing.layout.node[box])
        rows = drawing.rows_so_far(tree.node_rows(node))
        documents = (drawing.results and drawing.results.sentence(rows)) or counted(len(rows), "document")
        if node == ROOT:
            return f"Every path starts here: {documents}. Click to read them."
        if drawing.built.mode == Mode.PARAGRAPHS:
            documents = f"{counted(drawing.numbers[box], 'occurrence')} in {documents}"
        return f"{isolated(tree.label(node))}: {documents} on this path. Click to read them."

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
        drawing, point, clicked = (
            self.drawing,
            event.position(),
            self._pressed is not None and not self._dragging,
        )
        self._pressed = None
        self.unsetCursor()
        if not drawing or not clicked or event.button() != Qt.MouseButton.LeftButton:
            return
        box, word = self.box_at(point), self.word_at(point)
        if self.hovered is not None and self._on_handle(point):
            self._rearrange(drawing, drawing.fold, int(drawing.layout.node[self.hovered]))
        elif word >= 0:
            self._clicked_term = int(drawing.tree.header_terms[word])
            self.word_clicked.emit(self._clicked_term)
            return
        elif box is not None and drawing.layout.kind[box] != BoxKind.NODE:
            self._unfold(drawing, box)
        elif box is not None:
            self.select(int(drawing.layout.node[box]))
            self.documents_requested.emit()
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
        if tabbed and self.drawing and not self.drawing.lit.any():
            self.select(ROOT)

    def contextMenuEvent(self, event: QContextMenuEvent) -> None:
        if (drawing := self.drawing) and event.reason() == QContextMenuEvent.Reason.Mouse:
            box, word = self.box_at(QPointF(event.pos())), self.word_at(QPointF(event.pos()))
            if word >= 0:
                self.word_clicked.emit(int(drawing.tree.header_terms[word]))
            elif box is not None:
                self.select(int(drawing.layout.node[box]), reveal=False)
        self.menu_requested.emit(event.globalPos())

    def keyPressEvent(self, event: QKeyEvent) -> None:
        drawing, key = self.drawing, event.key()
        if not drawing:
            super().keyPressEvent(event)
        elif key in _ARROWS and event.modifiers() & Qt.KeyboardModifier.ShiftModifier:
            self.pan_by(QPointF(*_ARROWS[key]) * -_PAN_PIXELS)
        elif key in _ARROWS:
            self._walk(drawing, *_ARROWS[key])
        elif key in _ZOOMS:
            self.zoom_by(_ZOOMS[key])
        elif key == Key.Key_Home:
            self.select(ROOT)
        elif key in (Key.Key_Return, Key.Key_Enter):
            if drawing.selected is None or drawing.shows(drawing.selected):
                self.documents_requested.emit()
            else:
                self.toggle()
        else:
            super().keyPressEvent(event)

    def event(self, event: QEvent) -> bool:
        if isinstance(event, QHelpEvent) and event.type() == QEvent.Type.ToolTip and self.drawing:
            QToolTip.showText(event.globalPos(), as_tip(self._tip(self.drawing, QPointF(event.pos()))), self)
            return True
        return super().event(event)
