"""The recall curve, and whether it is safe to stop."""

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import Qt

from baca_gui.project.screening.progress import Standing
from baca_gui.project.screening_log import ScreeningLog
from baca_gui.ui.widgets import theme
from baca_gui.ui.widgets.layout import STRETCH, Card, Child, row
from baca_gui.ui.widgets.plain import Handler, Label, Link, set_role
from baca_gui.ui.widgets.plot import Plot
from baca_gui.wording import counted

_TEST = (
    "You may stop once a hypergeometric test on the documents that you read last shows the recall that you "
    "aim at. Read from the top of the list. It takes your judgements to be right."
)
_MIN_READ, _MIN_FOUND = 20, 5


class StandingCard(Card):
    def __init__(self, links: Child, choose_target: Handler) -> None:
        self.counts, self.verdict = Label(role="heading"), Label(wrap=True, tip=_TEST)
        self.plot = Plot("Recall curve", x="Documents read", y="Relevant")
        self.plot.setFixedHeight(120)
        self._curve = self.plot.plot()
        self.target = Link(on_click=choose_target, tip="Choose the stopping test's recall and confidence")
        self.duplicates = Label(role="muted", tip="Records with the same text or DOI are read once")
        self.changes = Label(role="muted", wrap=True)
        super().__init__(
            "",
            self.counts,
            self.verdict,
            self.plot,
            row(self.target, STRETCH, self.duplicates),
            self.changes,
            links,
        )
        self.verdict.setAlignment(Qt.AlignmentFlag.AlignTop)
        # So that the list below does not move as the sentence changes.
        self.verdict.setMinimumHeight(3 * self.fontMetrics().lineSpacing())

    def show_target(self, log: ScreeningLog) -> None:
        self.target.setText(f"Target: {log.target}")
        self.changes.setVisible(bool(log.earlier_targets))
        if log.earlier_targets:
            first, read = log.earlier_targets[0]
            self.changes.setText(f"Changed from {first}, after {read:,} read.")

    def show_standing(self, standing: Standing | None) -> None:
        if standing is None:
            self.counts.setText("")
            self.verdict.setText("")
            self.duplicates.setText("")
            self._curve.clear()
            return
        total = standing.read + standing.unread
        self.counts.setText(f"{standing.read:,} of {total:,} read, {standing.found:,} relevant")
        self.duplicates.setText(
            f"{counted(standing.duplicates, 'duplicate')} left out" if standing.duplicates else ""
        )
        self.verdict.setText(standing.verdict)
        set_role(self.verdict, "good" if standing.may_stop else "")
        found = np.r_[0, standing.curve]
        self._curve.setData(np.arange(len(found)), found, pen=pg.mkPen(theme.colours().accent, width=2))
        # With room for the topmost tick's number.
        top = 1.15 * max(_MIN_FOUND, found[-1])
        self.plot.setRange(xRange=(0, max(_MIN_READ, len(found))), yRange=(0, top))
