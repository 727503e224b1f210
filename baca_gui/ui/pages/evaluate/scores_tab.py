"""The main figures, and each class's."""

from collections.abc import Callable
from functools import partial

import numpy as np
from numpy.typing import NDArray

from baca_gui.evaluation.results import Figures
from baca_gui.project.measuring.score_lines import Headline, headlines
from baca_gui.ui.core.page import Page
from baca_gui.ui.core.session import Session
from baca_gui.ui.pages.evaluate.controls import PERCENT, ResultArea, export_button
from baca_gui.ui.pages.evaluate.measurement import show_counted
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
        self._shown: Figures | None = None
        self._tiles = row()
        self._scope = Label(role="muted")
        self.table = Table("Scores by class")
        self.table.setMinimumHeight(130)
        heading = row(Label("By class", "heading"), self._scope, STRETCH, export_button(self.table))
        self._area = ResultArea(column(self._tiles, heading, (self.table, 1)))
        self.set_content((self._area, 1), margin=0)
        source.changed.connect(self.invalidate)

    def reset(self) -> None:
        self._shown = None

    def refresh(self) -> None:
        figures = self._source.figures_for(self._area)
        if figures is None or figures is self._shown:
            return
        self._shown = figures
        clear(self._tiles)
        for headline in headlines(figures):
            self._tiles.addWidget(self._tile(figures, headline), 1)
        self._scope.setText(f"{counted(len(figures.rows), 'document')}. Click a number to read them.")
        self.table.set_columns(self._columns(figures), shown=figures.scores.seen)

    def _tile(self, figures: Figures, headline: Headline) -> Card:
        title = "Documents with no label" if headline.name == "No label" else "Documents labelled wrongly"
        value = Link(headline.value, partial(show_counted, self.session, figures, title, headline.rows))
        value.setFont(theme.font(1.8, bold=True))
        value.setAccessibleName(headline.name)
        value.setEnabled(bool(len(headline.rows)))
        card = Card(headline.name, value, Label(headline.detail, "muted", wrap=True), STRETCH)
        card.box.setSpacing(2)
        set_tip(card, headline.meaning)
        return card

    def _columns(self, figures: Figures) -> list[Column]:
        scores, truth, chosen = figures.scores, figures.examples.truth, figures.verdicts.chosen

        def opening(title: str, select: Callable[[Mask, Mask], Mask]) -> Callable[[int], None]:
            def show(label: int) -> None:
                rows = figures.rows[select(truth[:, label], chosen[:, label])]
                show_counted(self.session, figures, title.format(isolated(scores.classes[label])), rows)

            return show

        members = opening("Documents of {}", lambda has, _: has)
        number = partial(Column, kind=Kind.NUMBER, width=120)
        return [
            Column("Class", scores.classes, Kind.CLASS, stretch=True),
            number("Documents", scores.actual, clicked=members),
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
                width=240,
                tip="Precision and recall in one figure",
                bar_class=scores.classes.__getitem__,
                bar_limit=1,
                clicked=opening("Mistakes about {}", lambda has, got: has != got),
            ),
        ]
