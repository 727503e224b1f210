"""The accuracy that the random check gives, with its interval and its learning curve."""

import numpy as np
import pyqtgraph as pg
from PySide6.QtWidgets import QProgressBar

from baca_gui.corpus.origins import MIN_SAMPLE
from baca_gui.project.labelling.learning_curve import Curve, learning_curve
from baca_gui.project.measuring import sampling
from baca_gui.project.state import State
from baca_gui.ui.core.measurement import Measurement
from baca_gui.ui.core.session import Session
from baca_gui.ui.widgets import theme
from baca_gui.ui.widgets.layout import STRETCH, Card, column, row
from baca_gui.ui.widgets.plain import Label, Link
from baca_gui.ui.widgets.plot import Plot
from baca_gui.wording import counted

_PLOT_HEIGHT, _MIN_TICK_GAP = 190, 0.24


class AccuracyCard(Card):
    def __init__(self, session: Session) -> None:
        self.figure, self.detail = Label(role="title", wrap=True), Label(role="muted", wrap=True)
        self.bar = QProgressBar(maximum=MIN_SAMPLE, textVisible=False)
        self.bar.setAccessibleName("Checks labelled")
        self.mistakes = Link(on_click=self._show_mistakes)
        self.plot = Plot("Learning curve", x="Labels learnt from")
        self.plot.setFixedHeight(_PLOT_HEIGHT)
        self.trend = Label(role="muted", wrap=True)
        self.rules = Link("Read the rules", session.show_rules)
        self._results = (
            Link("See the class shares", session.show_shares, tip="With intervals, and ready to export"),
            Link("Export a codebook…", session.write_report, tip="The scores and the rules, as a web page"),
        )
        parts = row((self.figure, 1), self.mistakes), self.bar, self.detail, self.plot, self.trend
        super().__init__("", *parts, STRETCH, column(self.rules, *self._results, gap=2))
        self.setAccessibleName("Accuracy")
        self._session = session
        self._scored: State | None = None
        self._drawn: object = None
        self.curve: Measurement[Curve] = Measurement(session, self, key=self._curve_key, shows_errors=True)
        self.curve.changed.connect(self.refresh)

    def _curve_key(self, _state: State) -> object:
        return self._scored and self._scored.working

    def refresh(self) -> None:
        state = self._session.scored_state
        if not state.pending:
            self._scored = state if state.working and state.evaluation.fair else None
        elif self._scored and self._scored.corpus.texts is not state.corpus.texts:
            self._scored = None
        scored = self._scored
        self.rules.setVisible(self._session.trained)
        self.bar.setVisible(scored is None)
        for link in (self.mistakes, *self._results):
            link.setVisible(scored is not None)
        if scored is None:
            self._show_progress()
        else:
            self._show_figure(scored)
        curve = None
        if scored and scored.dataset.holds_back:
            curve = self.curve.value
            # Starting again at each new model, it might never end.
            if not self.curve.running:
                self.curve.keep_up(lambda _, progress: learning_curve(scored, curve, progress), True)
        self._draw(curve if curve and len(curve.points) > 1 else None)

    def _show_progress(self) -> None:
        needed = sampling.still_needed(self._session.state.dataset)
        self.figure.setText("No accuracy yet")
        if self._session.state.dataset.holds_back:
            self.bar.setValue(MIN_SAMPLE)
            self.detail.setText("It comes as soon as the rules are learnt.")
            return
        self.bar.setValue(MIN_SAMPLE - needed)
        self.detail.setText(
            f"It takes {counted(needed, 'more random check')}. Only documents that are drawn at random can "
            "show how the rules do on all the others."
        )

    def _show_figure(self, state: State) -> None:
        scores, source = state.evaluation.scores, state.evaluation.source
        low, high = scores.accuracy_interval
        self.figure.setText(f"Accuracy {scores.accuracy:.0%}")
        self.detail.setText(
            f"Between {low:.0%} and {high:.0%}, with 95% confidence: {scores.right:,} right of "
            f"{scores.documents:,} {source.value}. {sampling.accuracy_outlook(state.dataset, scores)}"
        )
        wrong = scores.documents - scores.right
        self.mistakes.setText(counted(wrong, "mistake"))
        self.mistakes.setEnabled(wrong > 0)

    def _show_mistakes(self) -> None:
        if self._scored:
            evaluation = self._scored.evaluation
            self._session.show_documents("Mistakes in the random check", evaluation.rows[~evaluation.right])

    def _draw(self, curve: Curve | None) -> None:
        self.plot.setVisible(curve is not None)
        self.trend.setText(curve.advice if curve else "")
        if curve is None or self._drawn == (curve.points, theme.is_dark()):
            return
        self._drawn = curve.points, theme.is_dark()
        labels, accuracy, low, high = np.array(curve.points).T
        accent = theme.colours().accent
        self.plot.clear()
        edges = (pg.PlotCurveItem(labels, each) for each in (low, high))
        self.plot.addItem(pg.FillBetweenItem(*edges, brush=theme.tint(accent, 0.15)))
        pen = pg.mkPen(accent, width=2)
        self.plot.plot(
            labels, accuracy, pen=pen, symbol="o", symbolSize=6, symbolBrush=accent, symbolPen=None
        )
        floor = int(5 * low.min())
        self.plot.setYRange(floor / 5, 1)
        self.plot.setXRange(labels[0], labels[-1], padding=0.08)
        self.plot.getAxis("left").setTicks([[(step / 5, f"{step / 5:.0%}") for step in range(floor, 6)]])
        self.plot.getAxis("bottom").setTicks([[(size, f"{size:,.0f}") for size in _apart(labels.tolist())]])


def _apart(sizes: list[float]) -> list[float]:
    """The last, and those far enough below it and each other for their numbers not to touch."""
    kept = sizes[-1:]
    for size in reversed(sizes):
        if kept[-1] - size >= _MIN_TICK_GAP * (sizes[-1] - sizes[0]):
            kept.append(size)
    return kept
