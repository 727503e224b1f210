"""One class's support: its slider, above what each setting would give."""

from collections.abc import Hashable

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QWidget

from baca_gui.progress import Progress
from baca_gui.project.editing import commands
from baca_gui.project.measuring import curves
from baca_gui.project.measuring.curves import SupportPoint
from baca_gui.project.state import State
from baca_gui.settings import SupportRange, Thresholds
from baca_gui.ui.core.session import Session
from baca_gui.ui.pages.rules.background import IdleMeasurement
from baca_gui.ui.pages.rules.support_plot import SupportPlot
from baca_gui.ui.pages.rules.support_slider import SupportSlider
from baca_gui.ui.widgets import dialogs, theme
from baca_gui.ui.widgets.layout import column, row
from baca_gui.ui.widgets.plain import ElidedLabel, Label, Link

_MEANING = "the fewest training documents that a mined rule of this class must match"
# Drawing waits until an edit's figures have been painted.
_MILLISECONDS_BEFORE_DRAWING = 120


class SupportPanel(QWidget):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self.control, self.plot = SupportSlider(session), SupportPlot()
        self.status = ElidedLabel(role="muted")
        self.points: list[SupportPoint] = []
        self._key: Hashable = None
        self._label = ""
        self._left: list[int] = []
        self._base: State | None = None
        set_all = Link("Set all…", self._ask_for_all, tip="Give every class the same support")
        title = row(Label("Support", "strong"), (self.status, 1), set_all)
        self.setLayout(column(title, self.control, (self.plot, 1), gap=4))
        self._redraw = QTimer(self, singleShot=True, interval=_MILLISECONDS_BEFORE_DRAWING)
        self._redraw.timeout.connect(self._draw)
        self._next = IdleMeasurement(session, self, self._measure, lambda _: (self._key, self._left))
        self._next.changed.connect(self._take)
        self.plot.dragged.connect(self.control.slide)
        session.opened.connect(self._forget)
        theme.events.changed.connect(self._draw)

    @property
    def measuring(self) -> bool:
        return bool(self._left)

    def show_class(self, label: str) -> None:
        state = self._session.state
        self.control.show_class(label)
        span = curves.support_span(state, label)
        key = curves.support_curve_key(state, label), span
        if key != self._key:
            self.points = self.points if label == self._label else []
            self._key, self._label, self._base = key, label, None
            self._left = curves.supports_to_measure(state, label)
            self.status.setText("Measuring…")
            self._redraw.start()
            self._next.restart()
        self.plot.put_line(self.control.support.floor, *span)

    def _forget(self) -> None:
        self._key, self._label, self._base, self._left = None, "", None, []

    def _draw(self) -> None:
        self.plot.draw(sorted(self.points), current=self._base is not None)

    def _measure(self, state: State, progress: Progress) -> tuple[State, SupportPoint] | None:
        """One point a job, so that what is measured outlasts an interruption."""
        label, left, base = self._label, self._left, self._base
        if not left:
            return None
        base = base or curves.ready_to_measure(state, progress)
        return base, curves.support_point(base, label, left[0], progress)

    def _take(self) -> None:
        if error := self._next.error:
            self._left = []
            self.status.setText(error)
        elif result := self._next.fresh:
            self.points = [*(self.points if self._base else ()), result[1]]
            self._base, self._left = result[0], self._left[1:]
            self.status.setText("Measuring…" if self._left else _MEANING)
            self._next.resume()
        self._draw()

    def _ask_for_all(self) -> None:
        settings = self._session.state.settings
        ranged = settings.chosen_method.support == "range"
        prompt = "The support for every class" + (", as START:FLOOR." if ranged else ".")
        typed = dialogs.ask_text(self, "Support of all classes", prompt, str(settings.thresholds.default))
        if typed is not None:
            support = SupportRange.parse(typed)
            self._session.apply(
                commands.set_thresholds, Thresholds(support), f"Support of all classes: {support}"
            )
