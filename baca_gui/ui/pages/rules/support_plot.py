"""One class's figures against its support, with a line to drag."""

import math

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import Qt, Signal

from baca_gui.project.measuring.curves import SupportPoint
from baca_gui.ui.widgets import theme
from baca_gui.ui.widgets.plot import Plot

# Each line's name, its colour in the theme, and its dashes: colour is never the only cue.
_LINES = {
    "precision": ("Precision", "good", Qt.PenStyle.DashLine),
    "recall": ("Recall", "bad", Qt.PenStyle.DashDotLine),
    "f1": ("F1", "text", Qt.PenStyle.SolidLine),
    "rules": ("Rules (right)", "faint", Qt.PenStyle.DotLine),
}
# The left axis starts at the highest of these that hides nothing, or good figures would lie on one line.
_AXIS_STARTS = (0.92, 0.8, 0.6, 0.0)


def logarithmic_ticks(low: float, high: float) -> list[list[tuple[float, str]]]:
    """For an axis on which the logarithms are plotted."""
    steps = (1, 2, 5) if high < 1000 * low else (1,)
    values = (step * 10**power for power in range(10) for step in steps)
    return [[(math.log(value), f"{value:,}") for value in values if low <= value <= high]]


class SupportPlot(Plot):
    """Both vertical axes are drawn from 0 to 1, and labelled to suit."""

    dragged = Signal(int, object)
    """To this support, in this gesture."""

    def __init__(self) -> None:
        super().__init__("Figures against support")
        item = self.getPlotItem()
        item.showAxis("right")
        item.getAxis("right").setStyle(tickFont=theme.font(0.9))
        item.setYRange(-0.12, 1.14, padding=0)
        legend = self.add_legend(offset=None, colCount=len(_LINES), horSpacing=0, verSpacing=-4)
        item.layout.addItem(legend, 4, 0, 1, 3)
        legend.setEnabled(False)
        self.curves = {field: item.plot(name=name) for field, (name, _, _) in _LINES.items()}
        self.line = pg.InfiniteLine(movable=True)
        self.line.addMarker("<|>", 0.08, 9)
        self.line.setCursor(Qt.CursorShape.SizeHorCursor)
        item.addItem(self.line, ignoreBounds=True)
        self._gesture = object()
        self._floor, self._span = 1, (0, 0)
        self.setMinimumHeight(100)
        self.line.sigDragged.connect(self._drag)
        self.line.sigPositionChangeFinished.connect(self._drop)

    def draw(self, points: list[SupportPoint], current: bool) -> None:
        """A curve that is no longer `current` stays, faint, until the new one is measured."""
        colours, item = theme.colours(), self.getPlotItem()
        evaluation = np.array([(point.precision, point.recall, point.f1) for point in points]).reshape(-1, 3)
        # They are NaN where there is nothing to score on, and only the rules are drawn.
        lowest = np.nan_to_num(evaluation).min(initial=1 if points else 0)
        start = next(each for each in _AXIS_STARTS if each <= lowest)
        counts = np.array([point.rules for point in points])
        most = int(counts.max(initial=1))
        heights = *((evaluation - start) / (1 - start)).T, counts / most
        for (field, (_, colour, dashes)), height in zip(_LINES.items(), heights, strict=True):
            pen = pg.mkPen(theme.tint(getattr(colours, colour), 1 if current else 0.3), width=2, style=dashes)
            known = ~np.isnan(height)
            supports = np.log([point.support for point in points])
            self.curves[field].setData(supports[known], height[known], pen=pen)
        for sample, label in item.legend.items:
            sample.update()
            label.setText(label.text)
        levels = np.linspace(0, 1, 3).tolist()
        item.getAxis("left").setTicks([[(each, f"{start + each * (1 - start):.0%}") for each in levels]])
        right = item.getAxis("right")
        right.setTicks([[(count / most, f"{count:,}") for count in {0, most // 2, most}]])
        right.setPen(colours.faint)
        right.setTextPen(colours.muted)
        self.line.setPen(colours.accent, width=3)
        self.line.setHoverPen(colours.accent, width=5)

    def put_line(self, floor: int, lowest: int, highest: int) -> None:
        self._floor, item = floor, self.getPlotItem()
        if self.line.moving:
            return
        if self._span != (lowest, highest):
            self._span = lowest, highest
            item.setXRange(math.log(lowest), math.log(highest), padding=0.03)
            item.getAxis("bottom").setTicks(logarithmic_ticks(lowest, highest))
            self.line.setBounds((math.log(lowest), math.log(highest)))
        self.line.setValue(math.log(floor))

    def _drag(self) -> None:
        self.dragged.emit(round(math.exp(self.line.value())), self._gesture)

    def _drop(self) -> None:
        self._gesture = object()
        self.put_line(self._floor, *self._span)
