"""One class's target, from "catch more" to "be surer", on its precision-recall curve."""

from typing import NamedTuple

import numpy as np
import pyqtgraph as pg
from numpy.typing import NDArray
from PySide6.QtCore import QSignalBlocker
from PySide6.QtWidgets import QDoubleSpinBox, QWidget

from baca_gui.progress import Progress
from baca_gui.project.editing.commands import set_class_target
from baca_gui.project.measuring.balance import BalanceCurve, Target
from baca_gui.project.measuring.sampling import why_unscored
from baca_gui.project.measuring.untouched import evidence
from baca_gui.project.state import State
from baca_gui.ui.core.measurement import Measurement, key_without_margin
from baca_gui.ui.core.session import Session
from baca_gui.ui.pages.rules.background import IdleMeasurement
from baca_gui.ui.pages.rules.step_slider import StepSlider
from baca_gui.ui.widgets import theme
from baca_gui.ui.widgets.layout import STRETCH, column, row
from baca_gui.ui.widgets.pickers import Choice
from baca_gui.ui.widgets.plain import ElidedLabel, Label, set_role
from baca_gui.ui.widgets.plot import Plot

NONE, MISS, RIGHT = "No target of its own", "Miss at most", "Be right at least"
_TIP = (
    "To catch more, the class's score is raised, and it takes documents from other classes. To be surer, its "
    "close calls go to a person. The target is kept, and met again after every edit."
)


class _Measured(NamedTuple):
    label: str
    curve: BalanceCurve
    stops: list[Target]
    recall: NDArray[np.float64]
    precision: NDArray[np.float64]


class BalancePanel(QWidget):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session, self._label = session, ""
        self._shown: object = None
        self.kind = Choice("Kind of target", (NONE, MISS, RIGHT), _TIP, self._choose_kind)
        self.share = QDoubleSpinBox(decimals=1, minimum=0.1, maximum=99.9, suffix="%")
        self.share.setKeyboardTracking(False)
        self.share.setAccessibleName("Target")
        self.slider = StepSlider("From catching more to being surer", _TIP)
        self.plot = Plot("Precision against recall", "Caught (recall), %", "Right, %")
        self.plot.setMinimumHeight(100)
        self.status = ElidedLabel(role="muted")
        self._line = self.plot.getPlotItem().plot()
        self._dot = self.plot.getPlotItem().plot(symbol="o", symbolSize=12)
        # So that the dot moves the way that the slider does.
        self.plot.getPlotItem().invertX()
        title = row(Label("Target", "strong"), self.kind, self.share, STRETCH)
        ends = row(Label("Catch more", "muted"), (self.slider, 1), Label("Be surer", "muted"))
        self.setLayout(column(title, ends, (self.plot, 1), self.status, gap=4))
        self._evidence = IdleMeasurement(session, self, evidence, key_without_margin)
        self.measured = Measurement[_Measured | None](session, self, key=self._key)
        for source in (self._evidence, self.measured):
            source.changed.connect(lambda: self.show_class(self._label))
        self.share.valueChanged.connect(self._typed)
        self.slider.moved.connect(lambda place, gesture: self._aim(self.slider.stops[place], gesture))

    @property
    def target(self) -> Target:
        settings = self._session.state.settings
        return Target(
            *(dict(each).get(self._label) for each in (settings.class_recall, settings.class_precision))
        )

    def _key(self, state: State) -> object:
        others = [each for each in state.model.shifts if each.label != self._label]
        return self._label, self._evidence.value, others, state.settings.min_margin

    def show_class(self, label: str) -> None:
        state, found = self._session.state, self._evidence.value
        if not self._session.trained or label not in state.classes:
            return
        if label != self._label:
            self.slider.end_gesture()
        self._label = label

        def measure(state: State, _: Progress) -> _Measured | None:
            if found is None or not found.tradeoffs or found.classes != state.classes:
                return None
            curve = BalanceCurve(found, state.model, label, state.settings.min_margin)
            return _Measured(label, curve, curve.stops(), *curve.points()) if curve.documents else None

        if found is not None:
            self.measured.keep_up(measure, before_refit=True)
        measured, target = self.measured.value, self.target
        measured = measured if measured and measured.label == label else None
        self._show_target(target)
        stops = {*(measured.stops if measured else [Target()]), target}
        self.slider.show_stops(sorted(stops, key=lambda each: each.order), target)
        self.slider.setEnabled(len(stops) > 1)
        self._draw(measured, current=not (self._evidence.stale or self.measured.stale))

    def _show_target(self, target: Target) -> None:
        # Only when it is another, so that a number that is being typed stays.
        if self._shown != (self._label, target):
            self._shown = self._label, target
            self.kind.choose(MISS if target.recall else RIGHT if target.precision else NONE)
            self.share.setVisible(any(target))
            with QSignalBlocker(self.share):
                self.share.setValue(100 * (1 - target.recall if target.recall else target.precision or 0))

    def _draw(self, measured: _Measured | None, current: bool) -> None:
        state, colours = self._session.state, theme.colours()
        for item in (self._line, self._dot):
            item.setVisible(measured is not None)
        set_role(self.status, "muted")
        if measured is None:
            reason = "" if state.evaluation.fair else why_unscored(state.dataset)
            none = f"No curve: too few of its documents can be scored on. {reason}"
            self.status.setText(self._evidence.error or (none if current else "Cross-validating…"))
            return
        wanted = self.target if any(self.target) else Target(precision=state.settings.target_precision)
        recall, precision, reached = measured.curve.at(wanted)
        pen = pg.mkPen(theme.tint(colours.accent, 1 if current else 0.3), width=2)
        self._line.setData(100 * measured.recall, 100 * measured.precision, pen=pen)
        self._dot.setData(
            [100 * recall], [100 * precision], symbolBrush=colours.text, symbolPen=colours.surface
        )
        # The part of the curve that the slider covers, with some room around it.
        least = min(recall, *(measured.curve.at(each)[0] for each in measured.stops[-1:]))
        lowest = float(measured.precision[measured.recall >= least].min(initial=precision))
        self.plot.setRange(
            xRange=(max(0, 100 * least - 10), 100), yRange=(max(0, 100 * lowest - 5), 100), padding=0.04
        )
        said = f"Catches {recall:.1%}, and {precision:.1%} of its labels are right"
        if not current:
            self.status.setText("Cross-validating…")
        elif reached:
            self.status.setText(f"{said} (cross-validated).")
        else:
            set_role(self.status, "warning")
            self.status.setText(
                f"Out of reach. {said}." if recall else "Out of reach, so all go to a person."
            )

    def _choose_kind(self) -> None:
        """It starts from the mildest stop on that side."""
        kind, stops = self.kind.currentText(), self.slider.stops
        recalls = [each for each in stops if each.recall] or [Target(recall=0.9)]
        precisions = [each for each in stops if each.precision] or [Target(precision=0.9)]
        if kind != (MISS if self.target.recall else RIGHT if self.target.precision else NONE):
            self._aim({MISS: recalls[-1], RIGHT: precisions[0]}.get(kind, Target()))

    def _typed(self, percent: float) -> None:
        share = round(percent / 100, 3)
        target = Target(recall=round(1 - share, 3)) if self.target.recall else Target(precision=share)
        self._aim(target, ("target", self._label))

    def _aim(self, target: Target, gesture: object = None) -> None:
        if target != self.target:
            self._session.apply(set_class_target, self._label, *target, gesture=gesture)
