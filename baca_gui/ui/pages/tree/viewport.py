"""A window onto a drawing, which can be zoomed and moved."""

import numpy as np
from PySide6.QtCore import QEvent, QPointF, QRectF, Qt
from PySide6.QtGui import QNativeGestureEvent, QPainter, QPaintEvent, QResizeEvent, QWheelEvent
from PySide6.QtWidgets import QWidget

from baca_gui.learning.tfp.tree import ROOT
from baca_gui.ui.pages.tree.drawing import MARGIN, TreeDrawing
from baca_gui.ui.pages.tree.painting import Camera, Painting, box_area
from baca_gui.ui.widgets import theme

ZOOM_STEP = 1.25
# Zoom limits: by hand, when fitting, when making room for a pick, and the least at which words read easily.
_MAX_ZOOM = 4.0
_MAX_FITTED_ZOOM = 1.35
_ROOMY_ZOOM = 0.85
_COMFORTABLE_ZOOM = 0.7
_MAX_FRAMED = 30
_WHEEL_NOTCH = 120  # Qt's angle for one notch.


class Viewport(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.drawing: TreeDrawing | None = None
        self.camera = Camera()
        self.hovered: int | None = None
        self.hovered_word = -1
        self.setMinimumSize(200, 90)

    def show_drawing(self, drawing: TreeDrawing | None) -> None:
        if drawing is not self.drawing:
            self.drawing, self.hovered, self.hovered_word = drawing, None, -1
            if drawing and not self._fill_room(drawing):
                self.frame(drawing.selected_box or ROOT)
        self.update()

    def start_over(self) -> None:
        """Back to the heaviest branches."""
        if drawing := self.drawing:
            drawing.untouched = True
            self._fill_room(drawing)

    def fit(self) -> None:
        if drawing := self.drawing:
            zoom = self._fitting_zoom(drawing)
            self.camera = Camera.whole(drawing, 1.0 if 1 < zoom < 1.1 else min(zoom, _MAX_FITTED_ZOOM))
            self.camera.left -= (self.width() / self.camera.zoom - drawing.size[0]) / 2
            self.update()

    def zoom_by(self, factor: float, around: QPointF | None = None) -> None:
        """Around a point of the widget, or else the selected box, or else the middle."""
        if not (drawing := self.drawing):
            return
        if around is None:
            around = QRectF(self.rect()).center()
            if drawing.selected_box is not None and self.rect().contains(
                self.place_of(drawing.selected_box).toPoint()
            ):
                around = self.place_of(drawing.selected_box)
        fixed = self.camera.in_layout(around)
        self.camera.zoom = min(
            max(self.camera.zoom * factor, min(0.5, self._fitting_zoom(drawing))), _MAX_ZOOM
        )
        self.pan_by(around - self.camera.on_screen(fixed))

    def pan_by(self, pixels: QPointF) -> None:
        """Never so far that the tree is lost from view."""
        if not (drawing := self.drawing):
            return
        camera = self.camera
        width, height = self.width() / camera.zoom, self.height() / camera.zoom
        camera.left = min(
            max(camera.left - pixels.x() / camera.zoom, -0.9 * width), drawing.layout.breadth - 0.25 * width
        )
        camera.top = min(
            max(camera.top - pixels.y() / camera.zoom, -0.8 * height), drawing.size[1] - 0.2 * height
        )
        drawing.untouched = False
        self.update()

    def place_of(self, box: int) -> QPointF:
        assert self.drawing
        return self.camera.on_screen(box_area(self.drawing, box).center())

    def bring_into_view(self, *boxes: int) -> None:
        """Moves as little as will do. If they don't all fit, the first is shown."""
        if not (drawing := self.drawing):
            return
        for box in reversed(boxes):
            zoom, area = self.camera.zoom, box_area(drawing, box).adjusted(-MARGIN, -MARGIN, MARGIN, MARGIN)
            start, end = self.camera.on_screen(area.topLeft()), self.camera.on_screen(area.bottomRight())
            across = max(min(0, self.width() - end.x()), (drawing.header_width + MARGIN) * zoom - start.x())
            self.pan_by(QPointF(across, max(min(0, self.height() - end.y()), -start.y())))

    def pick(self, terms: tuple[int, ...]) -> None:
        """Lights a word or a pattern. The view moves only if something came out, or is out of sight."""
        if not (drawing := self.drawing):
            return
        before, self.hovered = drawing.layout, None
        drawing.pick(terms, self.width() / _ROOMY_ZOOM)
        drawing.untouched &= not terms
        ends = np.flatnonzero(drawing.marked)
        ends = ends[np.lexsort((-drawing.numbers[ends], -drawing.layout.row[ends]))][:_MAX_FRAMED].tolist()
        if np.array_equal(before.box_of, drawing.layout.box_of):
            self.bring_into_view(*ends)
        else:
            self.frame(*ends)
        self.update()

    def frame(self, *boxes: int) -> None:
        """Shows all of the drawing if it stays readable, and in any case these boxes."""
        if drawing := self.drawing:
            self.fit()
            if self.camera.zoom < _COMFORTABLE_ZOOM:
                self.camera = Camera.whole(drawing, _COMFORTABLE_ZOOM)
                self.bring_into_view(*boxes, ROOT)
            drawing.untouched = False

    def _fill_room(self, drawing: TreeDrawing) -> bool:
        """Opens the heaviest branches anew, unless the user has arranged them or the view has only got
        lower, as it does when a click opens the documents beneath it."""
        room = drawing.room
        if not (drawing.untouched or (room and (room[0] != self.width() or room[1] < self.height()))):
            return False
        drawing.open_heaviest(self.width(), self.height())
        self.hovered = None
        self.fit()
        if drawing.terms:
            self.pick(drawing.terms)
        elif drawing.selected is not None:
            drawing.select(drawing.selected)
            self.frame(drawing.selected_box or ROOT)
        return True

    def _fitting_zoom(self, drawing: TreeDrawing) -> float:
        return min(self.width() / drawing.size[0], self.height() / drawing.size[1])

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.fillRect(self.rect(), theme.colours().surface)
            if drawing := self.drawing:
                painting = Painting(painter, drawing, self.camera, self.width(), self.height())
                painting.draw(self.hovered, self.hovered_word, sketch=True)

    def resizeEvent(self, event: QResizeEvent) -> None:
        if not (drawing := self.drawing) or self._fill_room(drawing):
            return
        if event.size().width() != event.oldSize().width():
            self.frame(drawing.selected_box or ROOT)
        elif drawing.selected_box is not None:
            self.bring_into_view(drawing.selected_box)

    def wheelEvent(self, event: QWheelEvent) -> None:
        """A wheel zooms, and two fingers on a touchpad move the tree, as on a map."""
        held, turn = event.modifiers(), event.angleDelta()
        if event.phase() != Qt.ScrollPhase.NoScrollPhase and not held & Qt.KeyboardModifier.ControlModifier:
            self.pan_by(QPointF(event.pixelDelta()))
        elif held & Qt.KeyboardModifier.ShiftModifier or not turn.y():
            self.pan_by(QPointF(turn.x() or turn.y(), 0))
        else:
            self.zoom_by(ZOOM_STEP ** (turn.y() / _WHEEL_NOTCH), event.position())

    def event(self, event: QEvent) -> bool:
        if (
            isinstance(event, QNativeGestureEvent)
            and event.gestureType() == Qt.NativeGestureType.ZoomNativeGesture
        ):
            self.zoom_by(1 + event.value(), event.position())
            return True
        return super().event(event)
