"""Why not another class: the gap, the rules in its way, and its rules that just missed."""

import numpy as np
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QWidget

from baca_gui.rules.explanation import Explanation
from baca_gui.rules.vote_table import POINTS
from baca_gui.rules.why_not import WhyNot
from baca_gui.ui.core.session import Session
from baca_gui.ui.documents.ledger import class_column, rule_column, score_format
from baca_gui.ui.widgets.columns import Column, Kind
from baca_gui.ui.widgets.layout import column, row
from baca_gui.ui.widgets.pickers import ClassPicker
from baca_gui.ui.widgets.plain import ElidedLabel, Label
from baca_gui.ui.widgets.table import Table


class WhyNotPanel(QWidget):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self._explanation: Explanation | None = None
        self.picker = ClassPicker(name="Class that was not given")
        self.answer = ElidedLabel()
        self.obstacles = Table("Rules in the way")
        self.misses = Table("Rules that missed by one word", "None of its rules came that close.")
        self._obstacles_heading = Label("Without these, it would win", "muted")
        self.setLayout(
            column(
                row(Label("Why not"), self.picker, (self.answer, 1)),
                self._obstacles_heading,
                (self.obstacles, 2),
                Label("Its rules that missed by one word", "muted"),
                (self.misses, 3),
                gap=4,
            )
        )
        self.picker.picked.connect(self._fill)

    def show_explanation(self, explanation: Explanation, own_labels: tuple[str, ...]) -> None:
        """For another text, it asks after a class that it should have got, or else the runner-up."""
        before, self._explanation = self._explanation, explanation
        self.picker.set_classes(explanation.model.classes)
        if before is None or before.text != explanation.text:
            scores = explanation.scores
            self.picker.choose(
                max(
                    scores,
                    key=lambda name: (name not in explanation.labels, name in own_labels, scores[name]),
                )
            )
        self._fill()

    def show_class(self, label: str) -> None:
        self.picker.choose(label)
        self._fill()

    def showEvent(self, event: QShowEvent) -> None:
        super().showEvent(event)
        self._fill()

    def _fill(self) -> None:
        explanation, label = self._explanation, self.picker.current()
        if explanation is None or label is None or not self.isVisible():
            return
        why_not, shape = WhyNot(explanation, label), f"+{score_format(explanation)}"
        self.answer.setText(why_not.summary)
        lines = why_not.obstacles()
        for widget in (self._obstacles_heading, self.obstacles):
            widget.setVisible(lines is not None and len(lines) > 0)
        if lines is not None:
            rules = explanation.rules.take(lines)
            adds = np.where(rules.voting, explanation.points[lines] / POINTS, np.nan)
            columns = [rule_column(self._session, rules), class_column(rules)]
            self.obstacles.set_columns([*columns, Column("Adds", adds, Kind.NUMBER, format=shape)], rules.ids)
        misses = why_not.near_misses()
        lacks, gains = (
            Column("Lacks", misses.lacking),
            Column("Would add", misses.gains, Kind.NUMBER, format=shape),
        )
        self.misses.set_columns([rule_column(self._session, misses.rules), lacks, gains], misses.rules.ids)
