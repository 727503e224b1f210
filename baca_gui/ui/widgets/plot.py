"""A pyqtgraph plot in the window's theme. Only pages import this, so the launch does not pay for it."""

from typing import Any

import pyqtgraph as pg
from PySide6.QtCore import Qt
from PySide6.QtGui import QContextMenuEvent
from PySide6.QtWidgets import QMenu

from baca_gui.ui.widgets import theme
from baca_gui.ui.widgets.pictures import export_picture
from baca_gui.ui.widgets.plain import action, as_html

pg.setConfigOptions(antialias=True)


class Plot(pg.PlotWidget):
    """`Plot("Accuracy by size", x="Rules", y="Accuracy")`, without panning or zooming.

    Draw in the page's `refresh`, with `theme.colours()` and `theme.class_colour`. Legends and titles are
    HTML to pyqtgraph: pass them through `plain.as_html`. Tick texts and `TextItem(text=...)` are plain.
    """

    def __init__(self, name: str, x: str = "", y: str = "", **options: Any) -> None:
        super().__init__(enableMenu=False, **options)
        self.setAccessibleName(name)
        self.setMinimumHeight(120)
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        item = self.getPlotItem()
        item.setMouseEnabled(x=False, y=False)
        item.hideButtons()
        item.showGrid(y=True, alpha=0.12)
        item.layout.setContentsMargins(4, theme.GAP, theme.MARGIN, 4)
        for side in ("bottom", "left"):
            item.getAxis(side).enableAutoSIPrefix(False)
            item.getAxis(side).setStyle(tickFont=theme.font(0.9), maxTickLevel=0, maxTextLevel=0)
        self.set_labels(x, y)
        self._restyle()
        theme.events.changed.connect(self._restyle)

    def set_labels(self, x: str, y: str) -> None:
        for side, text in (("bottom", x), ("left", y)):
            self.getPlotItem().getAxis(side).setLabel(as_html(text) if text else "")
        # pyqtgraph's own height cuts off the tails of Arabic letters.
        self.getPlotItem().getAxis("bottom").setHeight(None if x else self.fontMetrics().height() + 10)

    def add_legend(self, **options: Any) -> pg.LegendItem:
        legend = self.getPlotItem().addLegend(**options)
        self._restyle()
        return legend

    def export(self) -> None:
        export_picture(self, self.accessibleName(), self)

    def _restyle(self) -> None:
        colours, item = theme.colours(), self.getPlotItem()
        self.setBackground(colours.surface)
        for side in ("bottom", "left"):
            axis = item.getAxis(side)
            axis.setPen(colours.faint)
            axis.setTextPen(colours.muted)
        if item.legend is not None:
            item.legend.setLabelTextColor(colours.text.name())
            # A label takes its new colour only with its next text.
            for _, label in item.legend.items:
                label.setText(label.text)
            item.legend.setBrush(theme.tint(colours.surface, 0.8))

    def contextMenuEvent(self, event: QContextMenuEvent) -> None:
        menu = QMenu(self)
        menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        action(menu, "Save as picture…", self.export)
        menu.popup(event.globalPos())
