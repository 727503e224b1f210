"""A wide slider that stops at given values."""

from collections.abc import Sequence
from typing import Any

from PySide6.QtCore import QSignalBlocker, Qt, Signal
from PySide6.QtGui import QMouseEvent, QWheelEvent
from PySide6.QtWidgets import QSlider, QStyle

from baca_gui.ui.widgets.plain import set_tip


class StepSlider(QSlider):
    moved = Signal(int, object)
    """The user has gone to this place in `stops`, in this gesture: a drag, or a run of keys."""

    def __init__(self, name: str, tip: str) -> None:
        super().__init__(Qt.Orientation.Horizontal)
        self.setPageStep(5)
        self.stops: Sequence[Any] = ()
        self._gesture = object()
        self.setAccessibleName(name)
        set_tip(self, tip)
        self.valueChanged.connect(lambda place: self.moved.emit(place, self._gesture))
        self.sliderReleased.connect(self.end_gesture)

    def show_stops(self, stops: Sequence[Any], current: Any) -> None:
        """During a drag the scale stays as it is, or the handle would jump from under the pointer."""
        if not self.isSliderDown():
            self.stops = stops
            with QSignalBlocker(self):
                self.setRange(0, len(stops) - 1)
                self.setValue(stops.index(current))

    def end_gesture(self) -> None:
        self._gesture = object()

    def mousePressEvent(self, event: QMouseEvent) -> None:
        """A click beside the handle brings it there, where Qt would move it by a few stops."""
        self.end_gesture()
        handle = self.style().pixelMetric(QStyle.PixelMetric.PM_SliderLength, None, self)
        span, at = self.width() - handle, round(event.position().x()) - handle // 2
        now = QStyle.sliderPositionFromValue(0, self.maximum(), self.value(), span)
        if event.button() == Qt.MouseButton.LeftButton and abs(at - now) > handle / 2:
            self.setValue(QStyle.sliderValueFromPosition(0, self.maximum(), at, span))
            now = QStyle.sliderPositionFromValue(0, self.maximum(), self.value(), span)
            if abs(at - now) > handle / 2:
                return
        super().mousePressEvent(event)

    def wheelEvent(self, event: QWheelEvent) -> None:
        """Scrolling past it must not edit the project."""
        event.ignore()
