"""Class shares with their intervals: lines over time, and otherwise bars."""

from typing import Any, NamedTuple

import numpy as np
import pyqtgraph as pg
from numpy.typing import NDArray
from PySide6.QtCore import QPointF, Qt, Signal
from PySide6.QtGui import QResizeEvent

from baca_gui.project.measuring.shares import Shares
from baca_gui.serving.class_counts import NO_DATE
from baca_gui.ui.widgets import theme
from baca_gui.ui.widgets.plain import as_html, shortened
from baca_gui.ui.widgets.plot import Plot

NO_LABEL = "no label"
_MAX_GROUPS, _MAX_BARS, _MAX_PERIODS, _MAX_COLOURS = 12, 60, 120, 6
_THICKNESS = 0.78
_MAX_NAME_LENGTH = 30
_REACH_IN_PIXELS = 10


class Point(NamedTuple):
    """A point of a line, or the top of a bar."""

    x: float
    y: float
    group: int
    label: str


class SharePlot(Plot):
    share_clicked = Signal(int, str)
    """A group, and a class."""

    def __init__(self) -> None:
        super().__init__("Class shares")
        self.points: list[Point] = []
        self._names: list[str] = []
        self._bar_width = 0.0
        item = self.getPlotItem()
        self._legend = self.add_legend(offset=None, verSpacing=-4)
        self._legend.setParentItem(item)
        self._legend.anchor((1, 0), (1, 0))
        # A click would hide the entry's line.
        self._legend.setEnabled(False)
        item.getAxis("bottom").setStyle(hideOverlappingLabels=False)
        self.scene().sigMouseClicked.connect(self._clicked)

    def draw(
        self, found: Shares | None, title: str = "", periods: bool = False, only: str | None = None
    ) -> None:
        """Without a `title` there is one group, and each class has a place of its own."""
        self.getPlotItem().clear()
        self._legend.clear()
        self.points, self._names, self._bar_width = [], [], 0
        self.set_labels("", "")
        self._frame(self._draw(found, title, periods, only) if found else 1)

    def _draw(self, found: Shares, title: str, periods: bool, only: str | None) -> float:
        """Returns the greatest height."""
        heights = 100 * np.array([found.of(each) for each in found.estimate or [found.counted] * 3])
        labels = [
            label
            for label, name in enumerate(found.classes)
            if only in (None, name) and (name or found.estimate is None)
        ]
        shown = labels[: _MAX_COLOURS if title and len(labels) > _MAX_COLOURS + 3 else _MAX_GROUPS]
        places = [place for place, name in enumerate(found.counts.groups) if not periods or name != NO_DATE]
        most = max(_MAX_GROUPS // 2, min(_MAX_GROUPS, _MAX_BARS // max(1, len(shown))))
        groups = places[-_MAX_PERIODS:] if periods else places[:most]
        caption = [title]
        if len(groups) < len(places):
            caption.append(f"the {'last' if periods else 'largest'} {len(groups)} of {len(places):,}")
        if len(shown) < len(labels):
            caption.append(f"the {len(shown)} largest of {len(labels):,} classes")
        kind = (
            "Share, 95% interval (%)" if found.estimate else "Share (%)" if found.exact else "Raw share (%)"
        )
        self.set_labels(" · ".join(filter(None, caption)), kind)
        names = [found.counts.groups[each] for each in groups] if title else [found.classes[n] for n in shown]
        self._names = [" ".join(name.split()) or NO_LABEL for name in names]
        self._bar_width = (
            0 if periods and len(groups) > 1 else _THICKNESS / (max(1, len(shown)) if title else 1)
        )
        for turn, label in enumerate(shown):
            name, x = found.classes[label], np.arange(len(groups), dtype=float)
            x += (turn - (len(shown) - 1) / 2) * self._bar_width if title else turn
            own = heights[:, groups, label]
            drawn = (self._bars if self._bar_width else self._line)(x, own, name)
            self.points += [Point(*each, name) for each in zip(x, own[0], groups, strict=True)]
            if title:
                self._legend.addItem(drawn, as_html(shortened(name or NO_LABEL, _MAX_NAME_LENGTH)))
        return float(np.nan_to_num(heights[2][groups][:, shown]).max(initial=1))

    def _line(self, x: NDArray[np.float64], heights: NDArray[np.float64], name: str) -> pg.PlotDataItem:
        colour, known = theme.class_colour(name or None), np.flatnonzero(~np.isnan(heights[0]))
        # A period without documents leaves a gap.
        for run in np.split(known, np.flatnonzero(np.diff(known) > 1) + 1):
            if len(run) > 1:
                low, high = (pg.PlotDataItem(x[run], bound[run]) for bound in heights[1:])
                self.addItem(pg.FillBetweenItem(low, high, theme.tint(colour, 0.16)))
            elif len(run):
                self._whiskers(x[run], heights[:, run], pg.mkPen(colour), 0)
        look = {"symbol": "o", "symbolSize": 6, "symbolBrush": colour, "symbolPen": None}
        return self.plot(x, heights[0], pen=pg.mkPen(colour, width=2), connect="finite", **look)

    def _bars(self, x: NDArray[np.float64], heights: NDArray[np.float64], name: str) -> pg.BarGraphItem:
        colours, heights = theme.colours(), np.nan_to_num(heights)
        look = {"brush": theme.class_colour(name or None), "pen": colours.surface}
        self.addItem(drawn := pg.BarGraphItem(x=x, width=self._bar_width, height=heights[0], **look))
        if (heights[1] < heights[2]).any():
            # The outline keeps them visible inside a bar of much their own colour.
            for pen in (pg.mkPen(colours.surface, width=3), pg.mkPen(colours.text)):
                self._whiskers(x, heights, pen, self._bar_width / 4)
        return drawn

    def _whiskers(self, x: NDArray[np.float64], heights: NDArray[np.float64], pen: Any, beam: float) -> None:
        y, low, high = heights
        self.addItem(pg.ErrorBarItem(x=x, y=y, top=high - y, bottom=y - low, pen=pen, beam=beam))

    def _frame(self, highest: float) -> None:
        item, room = self.getPlotItem(), 0.6 if self._bar_width else 0.4
        item.setRange(
            xRange=(-room, max(len(self._names), 1) - 1 + room), yRange=(0, 1.06 * highest), padding=0
        )
        widest = max((label.itemRect().width() for _, label in self._legend.items), default=0)
        item.layout.setContentsMargins(4, theme.GAP, theme.MARGIN + (widest + 44 if widest else 0), 4)
        self._legend.setVisible(bool(widest))
        self._set_ticks()

    def _set_ticks(self) -> None:
        """Periods are thinned to fit, and names are cut."""
        letters = max(12, (self.width() - 260) // self.fontMetrics().horizontalAdvance("0"))
        count, longest = max(1, len(self._names)), max(map(len, self._names), default=0)
        step = 1 if self._bar_width else -(-count * (longest + 3) // letters)
        length = max(5, letters // count) if self._bar_width else longest
        ticks = [(place, shortened(name, length)) for place, name in enumerate(self._names)]
        self.getPlotItem().getAxis("bottom").setTicks([ticks[::step]])

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        # pyqtgraph resizes before `__init__` has ended.
        if vars(self).get("points"):
            self._set_ticks()

    def _clicked(self, event: Any) -> None:
        view = self.getPlotItem().getViewBox()
        at = view.mapSceneToView(event.scenePos())

        def distance(point: Point) -> float:
            inside = abs(at.x() - point.x) <= self._bar_width / 2 and 0 <= at.y() <= point.y
            away = view.mapViewToScene(QPointF(point.x, point.y)) - event.scenePos()
            return 0 if inside else away.manhattanLength()

        nearest = min((each for each in self.points if not np.isnan(each.y)), key=distance, default=None)
        if nearest and event.button() == Qt.MouseButton.LeftButton and distance(nearest) <= _REACH_IN_PIXELS:
            self.share_clicked.emit(nearest.group, nearest.label)
