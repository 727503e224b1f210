"""Support per class: the table of sliders, and the selected class's figures against its threshold."""

from collections.abc import Hashable

from PySide6.QtCore import QTimer

from baca_gui.progress import Progress
from baca_gui.project.editing import commands
from baca_gui.project.measuring import curves
from baca_gui.project.measuring.curves import SupportPoint
from baca_gui.project.state import State
from baca_gui.settings import SupportRange, Thresholds
from baca_gui.ui.core.page import Page
from baca_gui.ui.core.session import Session
from baca_gui.ui.pages.rules.background import IdleMeasurement
from baca_gui.ui.pages.rules.class_table import ClassTable
from baca_gui.ui.pages.rules.sentences import on_screen
from baca_gui.ui.pages.rules.support_plot import SupportPlot
from baca_gui.ui.widgets import dialogs, theme
from baca_gui.ui.widgets.layout import Splitter, as_widget, column, row
from baca_gui.ui.widgets.pickers import SearchBox
from baca_gui.ui.widgets.plain import ElidedLabel, Label, Link

_FEW_CLASSES = 8
_MILLISECONDS_BEFORE_DRAWING = 120


class SupportPanel(Page):
    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.table, self.plot = ClassTable(session), SupportPlot()
        self.search = SearchBox("Find a class…")
        self.source = ElidedLabel(role="muted")
        self.set_all = Link("Set all…", self._ask_for_all, tip="Give every class the same support")
        self.caption, self.status = ElidedLabel(), Label(role="muted")
        self.points: list[SupportPoint] = []
        self._key: Hashable = None
        self._label: str | None = None
        self._left: list[int] = []
        self._base: State | None = None
        self._plot_part = as_widget(column(row((self.caption, 1), self.status), (self.plot, 1), gap=4))
        classes = column(self.search, (self.table, 1), row((self.source, 1), self.set_all), gap=4)
        self.set_content(Splitter("support", (classes, 5), (self._plot_part, 4), vertical=True), margin=0)
        # Drawing waits until an edit's figures have been painted.
        self._redraw = QTimer(self, singleShot=True, interval=_MILLISECONDS_BEFORE_DRAWING)
        self._redraw.timeout.connect(self._draw)
        self._background = IdleMeasurement(
            session, self.plot, self._measure, lambda _: (self._key, self._left)
        )
        self._background.changed.connect(self._take)
        self.search.searched.connect(self.invalidate)
        self.table.selection_changed.connect(self._class_chosen)
        self.plot.dragged.connect(self._line_dragged)
        theme.events.changed.connect(self._draw)

    def reset(self) -> None:
        self.search.clear()
        self.table.clearSelection()
        self._key = self._label = self._base = None

    def refresh(self) -> None:
        state = self.session.state
        self.search.setVisible(len(state.classes) > _FEW_CLASSES or bool(self.search.text()))
        self.table.refresh(self.search.text().strip())
        source = f"Figures on {state.evaluation.source.value}" + (", provisional" if state.pending else "")
        missing = "No figures yet: see " + ("Label" if state.dataset.has_pool else "Evaluate")
        self.source.setText(source if state.evaluation.fair else missing)
        for part in (self._plot_part, self.set_all):
            part.setVisible(state.settings.chosen_method.support != "none")
        self._follow_class()

    def _class_chosen(self) -> None:
        self._follow_class()
        self._background.restart()

    def _follow_class(self) -> None:
        label = self.table.current_class
        if label is None or not self.session.trained or label not in self.session.state.classes:
            return
        state = self.session.state
        if state.settings.chosen_method.support == "none":
            return
        key = curves.support_curve_key(state, label)
        if key != self._key:
            self.points = self.points if label == self._label else []
            self._key, self._label, self._base = key, label, None
            self._left = curves.supports_to_measure(state, label)
            self.caption.setText(on_screen(f"“{label}” against its support"))
            self.status.setText("Measuring…")
            self._redraw.start()
        self.plot.put_line(self.table.support_of(label).floor)

    def _draw(self) -> None:
        if self.session.trained and self._label in (state := self.session.state).classes:
            reach = curves.curve_reach(state, self._label, self.points)
            self.plot.draw(self.points, reach, current=self._base is not None)
            self.status.setText("Measuring…" if self._left else "Drag the line")

    def _measure(self, state: State, progress: Progress) -> tuple[State, SupportPoint] | None:
        """One point a job, so that what is measured outlasts an interruption."""
        label, left, base = self._label, self._left, self._base
        if not (left and label):
            return None
        base = base or curves.mined_down_to(state, label, left[0], progress)
        return base, curves.support_point(base, label, left[0], progress)

    def _take(self) -> None:
        if error := self._background.error:
            self._left = []
            self.caption.setText(error)
        elif result := self._background.fresh:
            self.points = [*(self.points if self._base else ()), result[1]]
            self._base, self._left = result[0], self._left[1:]
            self._background.resume()
        self._draw()

    def _line_dragged(self, floor: int, gesture: object) -> None:
        if self._label:
            self.table.slide(self._label, floor, gesture)

    def _ask_for_all(self) -> None:
        settings = self.session.state.settings
        form = ", as START:FLOOR" if settings.chosen_method.support == "range" else ""
        prompt = f"The support for every class{form}."
        typed = dialogs.ask_text(self, "Support of all classes", prompt, str(settings.thresholds.default))
        if typed is not None:
            support = SupportRange.parse(typed)
            self.session.apply(
                commands.set_thresholds, Thresholds(support), f"Support of all classes: {support}"
            )
