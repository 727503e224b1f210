"""The main figures, and each class's."""

from collections.abc import Callable
from functools import partial

import numpy as np
from numpy.typing import NDArray

from baca_gui.evaluation.results import Evaluation
from baca_gui.project.measuring.score_lines import ScoreLine, score_lines
from baca_gui.ui.core.page import Page
from baca_gui.ui.core.session import Session
from baca_gui.ui.pages.evaluate.controls import PERCENT, ResultArea, export_button, show_counted
from baca_gui.ui.pages.evaluate.reliability_card import ReliabilityCard
from baca_gui.ui.pages.evaluate.sources import SourceBar
from baca_gui.ui.widgets import theme
from baca_gui.ui.widgets.columns import Column, Kind
from baca_gui.ui.widgets.layout import STRETCH, Card, clear, column, row
from baca_gui.ui.widgets.plain import Label, Link, isolated, set_tip
from baca_gui.ui.widgets.table import Table
from baca_gui.wording import counted

Mask = NDArray[np.bool_]


class ScoresTab(Page):
    def __init__(self, session: Session, source: SourceBar) -> None:
        super().__init__(session)
        self._source = source
        self._shown: Evaluation | None = None
        self._tiles = row()
        self._scope = Label(role="muted")
        self.table = Table("Scores by class")
        self.table.setMinimumHeight(130)
        heading = row(Label("By class", "heading"), self._scope, STRETCH, export_button(self.table))
        self.reliability = ReliabilityCard(session)
        below = row((column(heading, (self.table, 1)), 7), (self.reliability, 3))
        self._area = ResultArea(column(self._tiles, (below, 1)))
        self.set_content((self._area, 1), margin=0)
        source.changed.connect(self.invalidate)

    def reset(self) -> None:
        self._shown = None

    def refresh(self) -> None:
        evaluation = self._source.evaluation_for(self._area)
        self.reliability.show_evaluation(evaluation)
        if evaluation is None or evaluation is self._shown:
            return
        self._shown = evaluation
        clear(self._tiles)
        for line in score_lines(evaluation):
            # With one label a document, it says no more than the accuracy and "No label" do.
            if evaluation.examples.multi_label or line.name != "Micro F1":
                self._tiles.addWidget(self._tile(evaluation, line), 1)
        self._scope.setText(f"{counted(len(evaluation.rows), 'document')}. Click a number to read them.")
        self.table.set_columns(self._columns(evaluation), shown=evaluation.scores.seen)

    def _tile(self, evaluation: Evaluation, line: ScoreLine) -> Card:
        title = "Documents with no label" if line.name == "No label" else "Documents labelled wrongly"
        value = Link(line.value, partial(show_counted, self.session, evaluation, title, line.rows))
        value.setFont(theme.font(1.8, bold=True))
        value.setAccessibleName(line.name)
        value.setEnabled(bool(len(line.rows)))
        card = Card(line.name, value, Label(line.detail, "muted", wrap=True), STRETCH)
        card.box.setSpacing(2)
        set_tip(card, line.meaning)
        return card

    def _columns(self, evaluation: Evaluation) -> list[Column]:
        scores, truth, chosen = evaluation.scores, evaluation.examples.truth, evaluation.predictions.chosen

        def opening(title: str, select: Callable[[Mask, Mask], Mask]) -> Callable[[int], None]:
            def show(label: int) -> None:
                rows = evaluation.rows[select(truth[:, label], chosen[:, label])]
                show_counted(self.session, evaluation, title.format(isolated(scores.classes[label])), rows)

            return show

        members = opening("Documents of {}", lambda has, _: has)
        number = partial(Column, kind=Kind.NUMBER, width=84)
        return [
            Column("Class", scores.classes, Kind.CLASS, stretch=True),
            number("Documents", scores.actual, width=92, clicked=members),
            number(
                "Missed",
                scores.actual - scores.hits,
                tip="Documents of the class that did not get it",
                clicked=opening("Documents of {} that were missed", lambda has, got: has & ~got),
            ),
            number(
                "Wrongly given",
                scores.predicted - scores.hits,
                tip="Other documents that got the class",
                width=108,
                clicked=opening("Documents wrongly given {}", lambda has, got: got & ~has),
            ),
            number(
                "Precision",
                scores.precision,
                format=PERCENT,
                tip="Of the documents that got the class, the share that have it",
                clicked=opening("Documents given {}", lambda _, got: got),
            ),
            number(
                "Recall",
                scores.recall,
                format=PERCENT,
                tip="Of the class's documents, the share that got it",
                clicked=members,
            ),
            Column(
                "F1",
                scores.f1,
                Kind.BAR,
                format=PERCENT,
                width=110,
                tip="Precision and recall in one figure",
                bar_class=scores.classes.__getitem__,
                bar_limit=1,
                clicked=opening("Mistakes about {}", lambda has, got: has != got),
            ),
        ]
