"""A wide slider that stops at given values."""

from collections.abc import Sequence
from typing import Any

from PySide6.QtCore import QSignalBlocker, Qt, Signal
from PySide6.QtWidgets import QSlider

from baca_gui.ui.widgets.plain import set_tip


class StepSlider(QSlider):
    moved = Signal(int, object)
    """The user has gone to this place in `stops`, in this gesture: a drag, or a run of keys."""

    def __init__(self, name: str, tip: str) -> None:
        super().__init__(Qt.Orientation.Horizontal, pageStep=1)
        self.stops: Sequence[Any] = ()
        self._gesture = object()
        self.setAccessibleName(name)
        set_tip(self, tip)
        self.valueChanged.connect(lambda place: self.moved.emit(place, self._gesture))
        self.sliderPressed.connect(self.end_gesture)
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

    def wheelEvent(self, event: Any) -> None:
        """Scrolling past it must not edit the project."""
        event.ignore()
