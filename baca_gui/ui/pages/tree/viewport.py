"""A window onto a figure, which can be zoomed and moved."""

import numpy as np
from PySide6.QtCore import QEvent, QPointF, QRectF, Qt
from PySide6.QtGui import QNativeGestureEvent, QPainter, QPaintEvent, QResizeEvent, QWheelEvent
from PySide6.QtWidgets import QWidget

from baca_gui.learning.tfp.tree import ROOT
from baca_gui.ui.pages.tree.drawing import MARGIN, Figure
from baca_gui.ui.pages.tree.painting import Camera, Painting, box_area
from baca_gui.ui.widgets import theme

ZOOM_STEP = 1.25
_CLOSEST = 4.0
_CLOSEST_FIT = 1.35
_ROOMY_ZOOM = 0.85
_COMFORTABLE_ZOOM = 0.7
_MOST_FRAMED = 30
_WHEEL_NOTCH = 120


class Viewport(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.figure: Figure | None = None
        self.camera = Camera()
        self.hovered: int | None = None
        self.hovered_word = -1
        self.setMinimumSize(200, 90)

    def show_figure(self, figure: Figure | None) -> None:
        if figure is not self.figure:
            self.figure, self.hovered, self.hovered_word = figure, None, -1
            if figure and not self._fill_room(figure):
                self.frame(figure.selected_box or ROOT)
        self.update()

    def start_over(self) -> None:
        """Back to the heaviest branches."""
        if figure := self.figure:
            figure.untouched = True
            self._fill_room(figure)

    def fit(self) -> None:
        if figure := self.figure:
            zoom = self._fitting_zoom(figure)
            self.camera = Camera.whole(figure, 1.0 if 1 < zoom < 1.1 else min(zoom, _CLOSEST_FIT))
            self.camera.left -= (self.width() / self.camera.zoom - figure.size[0]) / 2
            self.update()

    def zoom_by(self, factor: float, around: QPointF | None = None) -> None:
        """Around a point of the widget, or else the selected box, or else the middle."""
        if not (figure := self.figure):
            return
        if around is None:
            around = QRectF(self.rect()).center()
            if figure.selected_box is not None and self.rect().contains(
                self.place_of(figure.selected_box).toPoint()
            ):
                around = self.place_of(figure.selected_box)
        fixed = self.camera.in_layout(around)
        self.camera.zoom = min(max(self.camera.zoom * factor, min(0.5, self._fitting_zoom(figure))), _CLOSEST)
        self.pan_by(around - self.camera.on_screen(fixed))

    def pan_by(self, pixels: QPointF) -> None:
        """Never so far that the tree is lost from view."""
        if not (figure := self.figure):
            return
        camera = self.camera
        width, height = self.width() / camera.zoom, self.height() / camera.zoom
        camera.left = min(
            max(camera.left - pixels.x() / camera.zoom, -0.9 * width), figure.layout.breadth - 0.25 * width
        )
        camera.top = min(
            max(camera.top - pixels.y() / camera.zoom, -0.8 * height), figure.size[1] - 0.2 * height
        )
        figure.untouched = False
        self.update()

    def place_of(self, box: int) -> QPointF:
        assert self.figure
        return self.camera.on_screen(box_area(self.figure, box).center())

    def bring_into_view(self, *boxes: int) -> None:
        """Moves as little as will do. If they don't all fit, the first is shown."""
        if not (figure := self.figure):
            return
        for box in reversed(boxes):
            zoom, area = self.camera.zoom, box_area(figure, box).adjusted(-MARGIN, -MARGIN, MARGIN, MARGIN)
            start, end = self.camera.on_screen(area.topLeft()), self.camera.on_screen(area.bottomRight())
            across = max(min(0, self.width() - end.x()), (figure.header_width + MARGIN) * zoom - start.x())
            self.pan_by(QPointF(across, max(min(0, self.height() - end.y()), -start.y())))

    def pick(self, terms: tuple[int, ...]) -> None:
        """Lights a word or a pattern. The view moves only if something came out, or is out of sight."""
        if not (figure := self.figure):
            return
        before, self.hovered = figure.layout, None
        figure.pick(terms, self.width() / _ROOMY_ZOOM)
        figure.untouched &= not terms
        ends = np.flatnonzero(figure.marked)
        ends = ends[np.lexsort((-figure.numbers[ends], -figure.layout.row[ends]))][:_MOST_FRAMED].tolist()
        if np.array_equal(before.box_of, figure.layout.box_of):
            self.bring_into_view(*ends)
        else:
            self.frame(*ends)
        self.update()

    def frame(self, *boxes: int) -> None:
        """Shows all of the figure if it stays readable, and in any case these boxes."""
        if figure := self.figure:
            self.fit()
            if self.camera.zoom < _COMFORTABLE_ZOOM:
                self.camera = Camera.whole(figure, _COMFORTABLE_ZOOM)
                self.bring_into_view(*boxes, ROOT)
            figure.untouched = False

    def _fill_room(self, figure: Figure) -> bool:
        """Opens the heaviest branches anew, unless the user has arranged them or the view has only got
        lower, as it does when a click opens the documents beneath it."""
        room = figure.room
        if not (figure.untouched or (room and (room[0] != self.width() or room[1] < self.height()))):
            return False
        figure.open_heaviest(self.width(), self.height())
        self.hovered = None
        self.fit()
        if figure.terms:
            self.pick(figure.terms)
        elif figure.selected is not None:
            figure.select(figure.selected)
            self.frame(figure.selected_box or ROOT)
        return True

    def _fitting_zoom(self, figure: Figure) -> float:
        return min(self.width() / figure.size[0], self.height() / figure.size[1])

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.fillRect(self.rect(), theme.colours().surface)
            if figure := self.figure:
                painting = Painting(painter, figure, self.camera, self.width(), self.height())
                painting.draw(self.hovered, self.hovered_word, sketch=True)

    def resizeEvent(self, event: QResizeEvent) -> None:
        if not (figure := self.figure) or self._fill_room(figure):
            return
        if event.size().width() != event.oldSize().width():
            self.frame(figure.selected_box or ROOT)
        elif figure.selected_box is not None:
            self.bring_into_view(figure.selected_box)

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
