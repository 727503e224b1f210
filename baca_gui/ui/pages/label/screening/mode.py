"""Screening: the likeliest unread document, to be judged by one key."""

from functools import partial

import numpy as np
from PySide6.QtGui import QHideEvent, QShowEvent
from PySide6.QtWidgets import QStackedWidget

from baca_gui.errors import BacaError
from baca_gui.learning.screening import Ranking
from baca_gui.progress import Progress
from baca_gui.project.screening import judging
from baca_gui.project.screening.export import write_screening
from baca_gui.project.screening.judging import Judgement
from baca_gui.project.screening.progress import Standing, standing
from baca_gui.project.screening.references import are_references, citation
from baca_gui.project.state import State
from baca_gui.ui.core.measurement import Measurement
from baca_gui.ui.core.page import Advice, Page
from baca_gui.ui.core.session import Session
from baca_gui.ui.core.training import change_settings
from baca_gui.ui.pages.label.reading_pane import key_button, scroll_by_space, word_marks
from baca_gui.ui.pages.label.screening.listing import LIST_OF, LISTS, UNREAD, RankedTable
from baca_gui.ui.pages.label.screening.setup import Setup
from baca_gui.ui.pages.label.screening.standing import StandingCard
from baca_gui.ui.pages.label.screening.steps import show_steps
from baca_gui.ui.pages.label.screening.target import ask_for_target
from baca_gui.ui.widgets import dialogs, host
from baca_gui.ui.widgets.layout import STRETCH, Splitter, column, row
from baca_gui.ui.widgets.marked_text import MarkedText
from baca_gui.ui.widgets.pickers import Choice
from baca_gui.ui.widgets.plain import Button, ElidedLabel, Label, Link, action, isolated, set_role, shortened

_MARKED_WORDS = 8
_REASON_KEYS = 9
# A document that the user picks from this near the top is as good as the first.
_TOP = 10


class ScreeningMode(Page):
    needs_model = False

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self._ranked: Measurement[tuple[Ranking, Standing]] = Measurement(
            session, self, key=_judgements, shows_errors=True, if_cancelled="The ranking was cancelled."
        )
        self._ranked.changed.connect(self._arrived)
        self._offered: int | None = None
        self._read_rows: tuple[int, ...] = ()
        self.setup = Setup(session)
        self.choice = Choice("Which documents to list")
        self.choice.addItems(list(LISTS))
        self.table, self.reader = RankedTable(), MarkedText()
        self.about, self.reasons = ElidedLabel(role="muted"), Label(role="muted", wrap=True)
        self.source = ElidedLabel(role="muted")
        self._buttons = [
            key_button(self, "Relevant", "R", partial(self._judge, Judgement.RELEVANT), "check"),
            key_button(self, "Not relevant", "N", partial(self._judge, Judgement.NOT_RELEVANT), "close"),
            key_button(self, "Not relevant, because…", "B", self._ask_reason),
            key_button(self, "Unsure", "U", partial(self._judge, Judgement.UNSURE), "help"),
        ]
        for place in range(_REASON_KEYS):
            exclude = partial(self._exclude, place)
            action(self, f"Exclude for reason {place + 1}", exclude, shortcut=str(place + 1)).setAutoRepeat(
                False
            )
        self._stop_link = Link(
            "Leave screening",
            lambda: change_settings(session, positive=""),
            tip="Train then learns every class again. Your judgements stay.",
        )
        self._steps_link = Link("How the rules do…", partial(show_steps, self, session))
        self.card = StandingCard(row(self._steps_link, self._stop_link, STRETCH), self._choose_target)
        tip = "Every record with its judgement, and the counts for a PRISMA diagram"
        self.export = Button("Export…", self._export, tip=tip)
        self._views = QStackedWidget()
        self._views.addWidget(self.setup)
        self._views.addWidget(self._panes())
        self.set_content((self._views, 1), margin=0)
        self.choice.activated.connect(self._list_from_top)
        self.table.selection_changed.connect(self._read)
        scroll_by_space(self.reader, self.table, self.reader)

    def _panes(self) -> Splitter:
        left = column(self.card, row(self.choice, STRETCH, self.export), (self.table, 1))
        right = column(row(*self._buttons, STRETCH), self.reasons, (self.reader, 1), self.source, self.about)
        return Splitter("screening", (left, 2), (right, 3))

    @property
    def document(self) -> int | None:
        return self.table.document

    @property
    def ranking(self) -> Ranking | None:
        return self._ranked.value[0] if self._ranked.value else None

    def enter(self) -> None:
        if self.table.isVisible():
            self.table.setFocus()
        elif self.setup.known.isVisible():
            self.setup.known.search.setFocus()

    def reset(self) -> None:
        self._read_rows = ()
        self.setup.forget()
        self.choice.setCurrentIndex(0)

    def showEvent(self, event: QShowEvent) -> None:
        super().showEvent(event)
        # A banner about the rules that came and went with each refit would move the text.
        host.hold_notices(True)

    def hideEvent(self, event: QHideEvent) -> None:
        host.hold_notices(False)

    def obstacle(self) -> Advice | None:
        if problem := self._ranked.error:
            return Advice("The documents are not ranked", problem, "Rank them", self._try_again)
        return super().obstacle()

    def refresh(self) -> None:
        state, old = self.session.state, self._ranked.dataset
        ready = judging.is_screening(state) and judging.can_rank(state)
        self._views.setCurrentIndex(ready)
        if not ready or (old and (old.index, old.classes) != (state.dataset.index, state.classes)):
            self._ranked.forget()
        if not ready:
            self.setup.refresh()
            return
        self._rank_if_due()
        reached = self._ranked.value[1] if self._ranked.value else None
        self.card.show_standing(reached)
        self.card.show_target(judging.log_of(state))
        set_role(self.export, "primary" if reached and reached.may_stop else "")
        self._stop_link.setVisible(len(state.corpus.classes) > 1)
        self._steps_link.setVisible(state.working is not None and state.dataset.has_pool)
        names = judging.log_of(state).reason_names[:_REASON_KEYS]
        keys = (f"{key} {isolated(shortened(name, 24))}" for key, name in enumerate(names, 1))
        self.reasons.setText("Not relevant, because:   " + "   ·   ".join(keys))
        self.reasons.setVisible(bool(names))
        before, self._read_rows = self._read_rows, judging.log_of(state).order
        self._list()
        if len(before) == len(self._read_rows) + 1 and self.ranking:
            # An undo.
            self._offered = before[-1]
            self.choice.setCurrentText(LIST_OF[judging.judgement_of(state, before[-1])])
            self._list()
            self.table.select_key(before[-1])

    def _try_again(self) -> None:
        self._ranked.forget()
        self.invalidate()

    def _rank_if_due(self) -> None:
        """One ranking at a time, so that quick keys cannot keep every one from finishing."""
        ranker = self.ranking.ranker if self.ranking else None

        def job(state: State, progress: Progress) -> tuple[Ranking, Standing]:
            return judging.rank(state, ranker, progress), standing(state)

        if not self._ranked.running:
            slow = ranker is None or ranker.encoder != self.session.state.settings.encoder
            self._ranked.stage = "Ranking the documents" if slow else ""
            self._ranked.keep_up(job, before_refit=True)

    def _arrived(self) -> None:
        first = self.document is None
        self.invalidate()
        if first:
            self.enter()

    def _list(self) -> None:
        """The list takes the new order, and the document that is being read stays."""
        self.table.show_list(self.choice.currentText(), self.ranking, self.session.state)
        if self.document is None:
            self._go_to_top()

    def _go_to_top(self) -> None:
        keys, unread = self.table.source.keys, self.choice.currentText() == UNREAD
        # The first of the ranking, however the user has sorted the table.
        self.table.select_rows(np.arange(len(keys))[:1] if unread else self.table.shown_rows()[:1])
        self._offered = self.document if unread else None
        self._read()

    def _list_from_top(self) -> None:
        self._list()
        self._go_to_top()
        self.enter()

    def _read(self) -> None:
        document, ranking, state = self.document, self.ranking, self.session.state
        for button in self._buttons:
            button.setEnabled(document is not None)
        cited = [] if document is None else citation(state.corpus, document)
        self.source.setText(" · ".join(map(isolated, cited)))
        self.source.setVisible(bool(cited))
        if document is None or ranking is None:
            self.reader.show_text("")
            self.about.setText("")
            return
        text, words = state.corpus.texts[document], ranking.words(document, _MARKED_WORDS)
        self.reader.show_text(text, word_marks(text, words, state.settings.positive, state.analyzer))
        raised = f" · Ranked up by: {isolated(', '.join(words))}" if words else ""
        self.about.setText(f"Document {document + 1:,}{raised}")

    def _judge(self, judgement: Judgement, reason: str = "") -> None:
        document = self.document
        if document is None or not self.table.isVisible():
            return
        unread = self.choice.currentText() == UNREAD
        offered = unread and (document == self._offered or document in self.table.source.keys[:_TOP])
        top = (int(each) for each in self.table.source.keys[:2] if each != document)
        following = next(top, None) if unread else self.table.following()
        if following is not None:
            # Shown first, so that it waits neither for the judgement nor for the work that follows.
            self._offered = following if unread else None
            self.table.select_key(following)
            self.reader.viewport().repaint()
        self.session.apply(judging.judge, document, judgement, reason, offered)
        self.enter()

    def _exclude(self, place: int) -> None:
        if place < len(names := judging.log_of(self.session.state).reason_names):
            self._judge(Judgement.NOT_RELEVANT, names[place])

    def _ask_reason(self) -> None:
        prompt = "Why is it not relevant? The first nine reasons each get a number key."
        if self.document is not None and (reason := dialogs.ask_text(self, "Reason for exclusion", prompt)):
            self._judge(Judgement.NOT_RELEVANT, reason)

    def _choose_target(self) -> None:
        ask_for_target(self, self.session)
        self.enter()

    def _export(self) -> None:
        ranking, state = self.ranking, self.session.state
        if ranking is None:
            raise BacaError("The documents are not ranked yet: wait a moment.")
        ris, tables = {".ris": "RIS, for reference managers"}, dialogs.TABLE_FORMATS
        formats = ris | tables if are_references(state.corpus) else tables | ris
        if path := dialogs.save_path(self, "Export the screening", f"{state.corpus.name} screened", formats):
            wrote = f"Wrote every record to {path.name}."
            self.session.worker.start(
                f"export {path}",
                partial(write_screening, state, path, ranking.ranker),
                lambda notices: self.said.emit(" ".join([wrote, *notices])),
                "Exporting",
            )


def _judgements(state: State) -> object:
    return state.dataset, state.settings.encoder, state.unsure, state.screening
