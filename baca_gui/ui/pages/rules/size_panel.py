"""Trading the number of rules against accuracy, on the measured curve."""

import math

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QSignalBlocker, Qt
from PySide6.QtWidgets import QCheckBox, QSlider

from baca_gui.project.editing import commands
from baca_gui.project.measuring import curves
from baca_gui.project.measuring.curves import SizePoint
from baca_gui.rules.rule_set import Flag
from baca_gui.settings.weighted import AUTO
from baca_gui.ui.core.page import Page
from baca_gui.ui.core.session import Session
from baca_gui.ui.pages.rules.background import IdleMeasurement
from baca_gui.ui.pages.rules.support_plot import logarithmic_ticks
from baca_gui.ui.widgets import theme
from baca_gui.ui.widgets.layout import row
from baca_gui.ui.widgets.plain import Label, set_tip
from baca_gui.ui.widgets.plot import Plot
from baca_gui.wording import counted


class SizePanel(Page):
    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self._gesture = object()
        self.summary, self.status = Label(role="strong"), Label(role="muted", wrap=True)
        self.slider = QSlider(Qt.Orientation.Horizontal)
        self.slider.setAccessibleName("Number of rules")
        self.slider.setPageStep(1)
        set_tip(self.slider, "Fewer rules are easier to read. Your own and pinned rules always stay.")
        self.auto = QCheckBox("Auto")
        set_tip(
            self.auto, "Take the fewest rules that are about as accurate as any, by the training documents."
        )
        self.plot = Plot("Accuracy against the number of rules", x="Rules", y="Accuracy, %")
        self._curve = self.plot.getPlotItem().plot(symbol="o", symbolSize=8)
        self._chosen = self.plot.getPlotItem().plot(symbol="o", symbolSize=16, symbolBrush=None)
        ends = row(Label("Fewer", "muted"), (self.slider, 1), Label("More", "muted"))
        self.set_content(row((self.summary, 1), self.auto), ends, (self.plot, 1), self.status, margin=0)
        self._measured = IdleMeasurement(session, self, curves.size_curve, curves.size_curve_key)
        self._measured.changed.connect(self.invalidate)
        self.auto.clicked.connect(self._switch_auto)
        self.slider.valueChanged.connect(self._choose)
        self.slider.sliderPressed.connect(self._begin_gesture)
        self.slider.sliderReleased.connect(self._begin_gesture)
        self._curve.sigPointsClicked.connect(self._point_clicked)

    @property
    def points(self) -> list[SizePoint]:
        return self._measured.value or []

    @property
    def _current(self) -> bool:
        return self.session.state.settings.rules_per_class in [
            point.size for point in self._measured.fresh or ()
        ]

    def refresh(self) -> None:
        state, current, colours = self.session.state, self._current, theme.colours()
        if self._measured.fresh and not current:
            # A size that was typed in Settings needs a point of its own.
            self._measured.forget()
        rules, accuracy = int(curves.rule_counts(state.model).sum()), state.evaluation.scores.accuracy
        fair = state.evaluation.fair
        self.auto.setChecked(state.settings.rules_per_class == AUTO)
        size = f"{counted(rules, 'rule')} ({self._mined_per_class():,} a class)"
        self.summary.setText(size + (f", accuracy {accuracy:.1%}" if fair else ""))
        for curve in (self._curve, self._chosen):
            curve.setVisible(fair)
        measured = f"Each point is a fitted model, measured on {state.evaluation.source.value}."
        measured = measured if fair else "There is no accuracy to draw yet: see Evaluate."
        self.status.setText(measured if current else self._measured.error or "Measuring the curve…")
        self.slider.setEnabled(current)
        counts = [max(1, point.rules) for point in self.points] or [max(1, rules)]
        colour = theme.tint(colours.accent, 1 if current else 0.3)
        self._curve.setData(
            np.log(counts[: len(self.points)]),
            np.nan_to_num([100 * point.accuracy for point in self.points]),
            pen=pg.mkPen(colour, width=2),
            symbolBrush=colour,
            symbolPen=None,
        )
        self._chosen.setData(
            [math.log(max(1, rules))], [100 * accuracy], symbolPen=pg.mkPen(colours.text, width=2)
        )
        self.plot.getPlotItem().getAxis("bottom").setTicks(
            logarithmic_ticks(min(counts) / 2, max(counts) * 2)
        )
        if current:
            with QSignalBlocker(self.slider):
                self.slider.setRange(0, len(self.points) - 1)
                self.slider.setValue(
                    [point.size for point in self.points].index(state.settings.rules_per_class)
                )

    def _mined_per_class(self) -> int:
        rules = self.session.state.model.rules
        return max(1, math.ceil(np.count_nonzero(~rules.has(Flag.WRITTEN)) / len(rules.classes)))

    def _switch_auto(self, on: bool) -> None:
        """Switching it off keeps the number that it chose."""
        size = AUTO if on else self._mined_per_class()
        fitted = next((point.model for point in self.points if self._current and point.size == size), None)
        self.session.apply(commands.set_rules_per_class, size, fitted)

    def _begin_gesture(self) -> None:
        self._gesture = object()

    def _choose(self, place: int) -> None:
        point = self.points[place]
        self.session.apply(commands.set_rules_per_class, point.size, point.model, gesture=self._gesture)

    def _point_clicked(self, _curve: object, spots: list[pg.SpotItem]) -> None:
        if self._current:
            self._begin_gesture()
            self.slider.setValue(spots[0].index())
