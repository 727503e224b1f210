"""Class counts as bars that can be clicked."""

from typing import Any, NamedTuple

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QColor, QResizeEvent

from baca_gui.serving.class_counts import GroupCounts
from baca_gui.ui.widgets import theme
from baca_gui.ui.widgets.plain import as_html, shortened
from baca_gui.ui.widgets.plot import Plot

NO_LABEL = "no label"
_MAX_BARS, _MAX_MONTHS, _MAX_COLOURS = 15, 60, 8
_THICKNESS = 0.72
_MAX_NAME_LENGTH = 30


class Bar(NamedTuple):
    """One class's coloured part of a bar."""

    place: int
    start: int
    size: int
    group: int
    classes: list[str]


class CountBars(Plot):
    """A bar chart. Months stand side by side; classes and other values lie one under another."""

    bar_clicked = Signal(int, list)
    """A group of the tally, and the classes of the piece."""

    def __init__(self) -> None:
        super().__init__("Class counts")
        self.bars: list[Bar] = []
        self._names: list[str] = []
        self._upright = False
        item = self.getPlotItem()
        self._legend = self.add_legend(offset=None, verSpacing=-4)
        self._legend.setParentItem(item)
        self._legend.anchor((1, 0), (1, 0))
        # A click would hide the entry's bars.
        self._legend.setEnabled(False)
        item.getAxis("bottom").setStyle(hideOverlappingLabels=False)
        self.scene().sigMouseClicked.connect(self._clicked)

    def draw(self, tally: GroupCounts | None, title: str = "", months: bool = False) -> None:
        """Without a `title`, each class has a bar of its own."""
        item = self.getPlotItem()
        item.clear()
        self._legend.clear()
        self.bars, self._names, self._upright = [], [], months
        if tally is not None:
            everything, kind = (tally.groups, title) if title else (tally.classes, "classes")
            places = range(len(everything))
            shown = places[-_MAX_MONTHS:] if months else places[:_MAX_BARS]
            self._names = [" ".join(everything[each].split()) or NO_LABEL for each in shown]
            if len(shown) < len(places):
                title_shown = f"{kind}: the {'last' if months else 'largest'} {len(shown)} of {len(places):,}"
            else:
                title_shown = title
            self.set_labels(*(title_shown, "Documents")[:: 1 if months else -1])
            if title:
                self._stack(tally, shown)
            else:
                for place in shown:
                    name = tally.classes[place]
                    self._add(
                        [Bar(place, 0, int(tally.counts[0, place]), 0, [name])], theme.class_colour(name)
                    )
        self._frame()

    def _stack(self, tally: GroupCounts, groups: range) -> None:
        named = [name for name in tally.classes if name]
        most = len(named) if len(named) <= _MAX_COLOURS + 1 else _MAX_COLOURS
        series = [(name, [name], theme.class_colour(name)) for name in named[:most]]
        if rest := named[most:]:
            series.append((f"{len(rest)} other classes", rest, theme.colours().outline))
        if "" in tally.classes:
            series.append((NO_LABEL, [""], theme.class_colour(None)))
        starts = np.zeros(len(groups), int)
        for name, classes, colour in series:
            sizes = tally.counts[groups][:, [tally.classes.index(each) for each in classes]].sum(axis=1)
            bars = [Bar(n, int(starts[n]), int(sizes[n]), group, classes) for n, group in enumerate(groups)]
            self._legend.addItem(self._add(bars, colour), as_html(shortened(name, _MAX_NAME_LENGTH)))
            starts += sizes

    def _add(self, bars: list[Bar], colour: QColor) -> pg.BarGraphItem:
        self.bars += bars
        places, starts, sizes = np.array([bar[:3] for bar in bars]).T
        if self._upright:
            shape = {"x": places, "width": _THICKNESS, "y0": starts, "height": sizes}
        else:
            shape = {"y": places, "height": _THICKNESS, "x0": starts, "width": sizes}
        drawn = pg.BarGraphItem(**shape, brush=colour, pen=theme.colours().surface)
        self.getPlotItem().addItem(drawn)
        return drawn

    def _frame(self) -> None:
        item, upright = self.getPlotItem(), self._upright
        longest = max((bar.start + bar.size for bar in self.bars), default=1)
        ranges = (-0.6, max(len(self._names), 4) - 0.4), (0, 1.04 * longest)
        item.invertY(not upright)
        item.setRange(xRange=ranges[not upright], yRange=ranges[upright], padding=0)
        item.showGrid(x=not upright, y=upright, alpha=0.12)
        names = [label.text for _, label in self._legend.items]
        widest = max((label.itemRect().width() for _, label in self._legend.items), default=0)
        item.layout.setContentsMargins(4, theme.GAP, theme.MARGIN + (widest + 44 if names else 0), 4)
        self._legend.setVisible(bool(names))
        self._set_ticks()

    def _set_ticks(self) -> None:
        sides = ("bottom", "left") if self._upright else ("left", "bottom")
        named, counted = (self.getPlotItem().getAxis(side) for side in sides)
        room = max(1, (self.width() - 260) // self.fontMetrics().horizontalAdvance("0000-00  "))
        step = -(-len(self._names) // room) if self._upright else 1
        ticks = [(place, shortened(name, _MAX_NAME_LENGTH)) for place, name in enumerate(self._names)]
        named.setTicks([ticks[:: max(1, step)]])
        longest = max((bar.start + bar.size for bar in self.bars), default=1)
        gap = next(
            gap for power in range(12) for gap in (10**power * n for n in (1, 2, 5)) if longest <= 6 * gap
        )
        counted.setTicks([[(number, f"{number:,}") for number in range(0, longest + 1, gap)]])

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        # pyqtgraph resizes before `__init__` has ended.
        if vars(self).get("bars"):
            self._set_ticks()

    def _clicked(self, event: Any) -> None:
        point = self.getPlotItem().getViewBox().mapSceneToView(event.scenePos())
        place, length = (point.x(), point.y()) if self._upright else (point.y(), point.x())
        for bar in self.bars if event.button() == Qt.MouseButton.LeftButton else ():
            if abs(place - bar.place) <= _THICKNESS / 2 and bar.start <= length < bar.start + bar.size:
                self.bar_clicked.emit(bar.group, bar.classes)
                return
