"""Controls that several tabs have."""

from typing import Any

import numpy as np
from numpy.typing import NDArray
from PySide6.QtWidgets import QSizePolicy, QSpinBox, QStackedWidget, QWidget

from baca_gui.evaluation.cross_validation import FOLDS
from baca_gui.evaluation.packed_predictions import PackedPredictions
from baca_gui.evaluation.results import Evaluation
from baca_gui.ui.core.measurement import Measurement
from baca_gui.ui.core.session import Session
from baca_gui.ui.widgets.layout import Child, as_widget, column, scrolling
from baca_gui.ui.widgets.panels import Banner, EmptyState
from baca_gui.ui.widgets.pickers import spin_box
from baca_gui.ui.widgets.plain import Button, Handler, IconButton
from baca_gui.ui.widgets.plot import Plot
from baca_gui.ui.widgets.table import Table

MAX_FOLDS = 20
PERCENT = ".1%"


def folds_box() -> QSpinBox:
    tip = "The documents are divided into this many parts, and each takes its turn."
    return spin_box("Folds", tip, 2, MAX_FOLDS, FOLDS, " folds")


def show_counted(session: Session, evaluation: Evaluation, title: str, rows: NDArray[np.intp]) -> None:
    """Lists documents with the labels that these figures counted."""
    packed, examples = None, evaluation.examples
    if evaluation is not session.state.evaluation:
        packed = PackedPredictions.of(
            evaluation.rows, examples.classes, examples.truth, evaluation.predictions.chosen
        )
    session.show_documents(title, rows, packed=packed)


def fitting_plot(name: str, x: str, y: str) -> Plot:
    """Takes the room that is left. With its own size hint, it would make the tab scroll."""
    plot = Plot(name, x, y)
    plot.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Ignored)
    plot.setMinimumHeight(170)
    return plot


def export_button(table: Table) -> IconButton:
    return IconButton("tray-arrow-down", f"Export the table: {table.accessibleName()}…", table.export)


class RunButton(Button):
    """Starts a measurement, and cancels it while it runs."""

    def __init__(self, session: Session, measurement: Measurement[Any], text: str, run: Handler) -> None:
        super().__init__(text, lambda: measurement.cancel() if measurement.running else run(), primary=True)
        self._measurement, self._text = measurement, text
        session.worker.changed.connect(self._follow)

    def _follow(self) -> None:
        self.setText("Cancel" if self._measurement.running else self._text)


class ResultArea(QWidget):
    """A result, under a warning once it is out of date; before there is one, what it would tell."""

    def __init__(self, content: Child) -> None:
        super().__init__()
        self.banner = Banner(closable=False)
        self._empty = EmptyState("chart-box-outline")
        self._stack = QStackedWidget()
        self._stack.addWidget(scrolling(as_widget(content)))
        self._stack.addWidget(scrolling(self._empty))
        self.setLayout(column(self.banner, (self._stack, 1)))

    def show_content(self, warning: str = "") -> None:
        self.banner.say(warning, warning=True)
        self._stack.setCurrentIndex(0)

    def show_advice(self, title: str, text: str, button: str = "", on_click: Handler | None = None) -> None:
        self.banner.say("")
        self._empty.say(title, text, button, on_click)
        self._stack.setCurrentIndex(1)

    def present(self, measurement: Measurement[Any], title: str, text: str, warning: str = "") -> bool:
        """Whether there is a result to fill in."""
        if measurement.value is None:
            self.show_advice(
                *(("This cannot be measured", measurement.error) if measurement.error else (title, text))
            )
            return False
        stale = "The project has changed since this was measured: run it again to bring it up to date."
        self.show_content(stale if measurement.stale else warning)
        return True
