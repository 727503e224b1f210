"""The reliability plot: how often labels of each confidence were right."""

from typing import Any

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import Qt

from baca_gui.evaluation.reliability import Reliability, reliability
from baca_gui.evaluation.results import Evaluation
from baca_gui.ui.core.measurement import Measurement
from baca_gui.ui.core.session import Session
from baca_gui.ui.pages.evaluate.controls import fitting_plot, show_counted
from baca_gui.ui.widgets import theme
from baca_gui.ui.widgets.layout import STRETCH, Card, row
from baca_gui.ui.widgets.plain import IconButton, Label, set_tip

_TIP = (
    "On the dashed line, a confidence is exact. The bars are 95% intervals, and no document is judged by a "
    "curve that was fitted on it. Click a point for its documents."
)


class ReliabilityCard(Card):
    def __init__(self, session: Session) -> None:
        super().__init__("")
        self._session = session
        self._evaluation: Evaluation | None = None
        self.measurement = Measurement[Reliability | None](session, self, key=lambda _: self._evaluation)
        self.plot = fitting_plot("Reliability of the confidence", "Confidence (%)", "Right (%)")
        set_tip(self.plot, _TIP)
        self.finding = Label(role="muted", wrap=True)
        save = IconButton("image-outline", "Save the plot as a picture…", self.plot.export)
        self.box.addLayout(row(Label("Can the confidence be trusted?", "heading"), STRETCH, save))
        self.box.addWidget(self.plot, 1)
        self.box.addWidget(self.finding)
        self.measurement.changed.connect(self._draw)

    def show_evaluation(self, evaluation: Evaluation | None) -> None:
        self._evaluation = evaluation
        if evaluation is not None:
            self.measurement.keep_up(lambda state, _: reliability(evaluation, state.calibrated))
            self._draw()

    def _draw(self) -> None:
        curve, colours = self.measurement.fresh, theme.colours()
        self.plot.clear()
        self.plot.setRange(xRange=(0, 100), yRange=(0, 100), padding=0.04)
        self.plot.plot([0, 100], [0, 100], pen=pg.mkPen(colours.muted, style=Qt.PenStyle.DashLine))
        if curve is None:
            waiting = self.measurement.stale
            self.finding.setText("Measuring…" if waiting else "There are too few documents to tell.")
            return
        self.finding.setText(str(curve))
        x, y, (low, high) = 100 * curve.confidence, 100 * curve.right, 100 * np.array(curve.intervals)
        pen = pg.mkPen(theme.tint(colours.accent, 0.5))
        self.plot.addItem(pg.ErrorBarItem(x=x, y=y, top=high - y, bottom=y - low, pen=pen))
        sizes = 6 + 10 * np.sqrt(curve.documents / curve.documents.max())
        points = pg.ScatterPlotItem(x, y, size=sizes, brush=colours.accent, pen=colours.surface)
        points.sigClicked.connect(self._open)
        self.plot.addItem(points)

    def _open(self, _item: Any, points: Any) -> None:
        curve, evaluation = self.measurement.fresh, self._evaluation
        if curve and evaluation:
            tenth = int(curve.tenths[points[0].index()])
            title = f"Documents with a confidence of {10 * tenth}–{10 * tenth + 10}%"
            show_counted(self._session, evaluation, title, evaluation.rows[curve.tenth_of == tenth])
