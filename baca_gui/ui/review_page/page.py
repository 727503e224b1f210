"""The Review page: the pool, ranked, to be judged one key at a time."""

from functools import partial

import numpy as np
from numpy.typing import NDArray
from PySide6.QtWidgets import QStackedWidget

from baca_gui.errors import BacaError
from baca_gui.project import review
from baca_gui.project.review import Judgement, Ranking
from baca_gui.rules.explanation import explain
from baca_gui.rules.marks import Mark
from baca_gui.rules.votes import REASONS
from baca_gui.ui.page import Page
from baca_gui.ui.review_page.setup import Setup
from baca_gui.ui.review_page.steps import StepsCard
from baca_gui.ui.session import Session
from baca_gui.ui.training import change_settings, train
from baca_gui.ui.widgets import dialogs
from baca_gui.ui.widgets.columns import Column, Kind
from baca_gui.ui.widgets.layout import STRETCH, Splitter, as_widget, column, row
from baca_gui.ui.widgets.marked_text import MarkedText
from baca_gui.ui.widgets.pickers import Choice
from baca_gui.ui.widgets.plain import Button, ElidedLabel, Link, action, isolated
from baca_gui.ui.widgets.table import Table

_RANKING, _RECALL = "review ranking", "review recall"
_UNREAD, _NEGATIVES = "Unread, likeliest first", "Reliable negatives"
_LISTS = (_UNREAD, "Judged", "Unsure", _NEGATIVES)
_KEYS = {Judgement.RELEVANT: "R", Judgement.NOT_RELEVANT: "N", Judgement.UNSURE: "U"}
_LOOKS = {
    Judgement.RELEVANT: ("check", "good"),
    Judgement.NOT_RELEVANT: ("close", "bad"),
    Judgement.UNSURE: ("help", "warning"),
    None: ("", ""),
}
_MARKED_RULES = 12
_MARKED_CHARACTERS = 20_000


class ReviewPage(Page):
    needs_model = False

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.ranking: Ranking | None = None
        # While the reviewer is judging, the list keeps its order, whatever the model learns meanwhile.
        self._holding = False
        self._awaited: object = None
        self._snippets: dict[int, list[Mark]] = {}
        self.setup = Setup(session)
        self.steps = StepsCard(session, self._show_negatives)
        self.choice = Choice("Documents to review")
        self.choice.addItems(_LISTS)
        self.table, self.reader = Table("Documents to review", "There are none."), MarkedText()
        self.table.setSelectionMode(Table.SelectionMode.SingleSelection)
        self.reasons = ElidedLabel(role="muted")
        self._buttons = [self._judging_button(judgement) for judgement in Judgement]
        self._stack_of_views = QStackedWidget()
        self._stack_of_views.addWidget(self.setup)
        self._stack_of_views.addWidget(as_widget(column(self.steps, (self._panes(), 1))))
        self.set_content((self._stack_of_views, 1))
        self.choice.activated.connect(self._list_from_top)
        self.table.selection_changed.connect(self._read)
        self.table.row_activated.connect(self._explain)

    def _judging_button(self, judgement: Judgement) -> Button:
        judge, key = partial(self._judge, judgement), _KEYS[judgement]
        action(self, f"Mark {judgement.value}", judge, shortcut=key)
        return Button(f"{judgement.value.capitalize()} ({key})", judge, icon=_LOOKS[judgement][0])

    def _panes(self) -> Splitter:
        tools = row(
            self.choice,
            STRETCH,
            Button(
                "Retrain and rank again", self._retrain, primary=True, tip="Learn from what you have judged"
            ),
            Button(
                "Export…", self._export, tip="The whole pool in order, with scores, reasons and judgements"
            ),
        )
        leave = Link(
            "Stop searching", self._stop, tip="Go back to learning every class. Your judgements stay."
        )
        right = column(
            row(*self._buttons, STRETCH, leave),
            (self.reader, 1),
            row((self.reasons, 1), Link("Explain", self._explain)),
        )
        return Splitter("review", (column(tools, (self.table, 1)), 1), (right, 1))

    @property
    def document(self) -> int | None:
        return next(map(int, self.table.selected_keys()), None)

    def reset(self) -> None:
        self.ranking, self._holding, self._awaited = None, False, None
        self.setup.forget()
        self.choice.setCurrentIndex(0)

    def refresh(self) -> None:
        state = self.session.state
        searching = bool(state.settings.positive) and state.working is not None
        searching &= state.documents.has_pool or bool(state.documents.reviewed)
        self._stack_of_views.setCurrentIndex(searching)
        old = self.ranking and self.ranking.state
        if old and not (
            searching and old.documents.index is state.documents.index and old.classes == state.classes
        ):
            self.ranking, self._holding = None, False
        if not searching:
            self.setup.refresh()
            return
        if old and (old.edits is not state.edits or old.settings != state.settings):
            self._holding = False
        fresh = self.ranking is not None and self.ranking.state.model is state.model
        if not (fresh or self._holding or state.pending or self._awaited is state.model):
            self._rank()
        self._list()

    def _rank(self) -> None:
        state = self.session.state
        self._awaited = state.model
        self.session.worker.cancel(_RECALL)
        self.session.worker.start(
            _RANKING,
            partial(review.rank, state),
            self._take,
            "Ranking the pool",
            cancelled=self._stop_waiting,
        )

    def _stop_waiting(self) -> None:
        self._awaited = None

    def _take(self, ranking: Ranking) -> None:
        self._awaited = None
        if self._holding or ranking.state.documents.index is not self.session.state.documents.index:
            return
        self.ranking, self._snippets = ranking, {}
        self._list_from_top()
        self.steps.show_recall("being estimated")
        self.session.worker.start(
            _RECALL,
            partial(review.recall, ranking.state),
            self.steps.show_recall,
            "Estimating recall",
            failed=lambda error: self.steps.show_recall(str(error)),
            cancelled=lambda: self.steps.show_recall("not estimated"),
        )

    def _rows(self, ranking: Ranking) -> NDArray[np.intp]:
        state, order, name = self.session.state, ranking.order, self.choice.currentText()
        if name == _NEGATIVES:
            return order[np.isin(order, ranking.steps.reliable_negatives)]
        if name == _UNREAD:
            # As things stood at the ranking, so that a document stays in view once it is judged.
            before = ranking.state
            return order[~before.documents.examples.labelled[order] & ~np.isin(order, list(before.unsure))]
        if name == "Unsure":
            return order[np.isin(order, list(state.unsure))]
        return order[state.documents.examples.labelled[order]]

    def _list(self) -> None:
        ranking, state = self.ranking, self.session.state
        if ranking is None:
            self.table.empty = "The pool is not ranked yet."
            self.table.set_columns([])
            self._read()
            return
        rows, texts = self._rows(ranking), state.corpus.texts

        def judged(place: int) -> Judgement | None:
            return review.judgement_of(state, int(rows[place]))

        self.table.empty = "There are none."
        columns = [
            Column(
                "Score",
                ranking.lead[rows],
                Kind.NUMBER,
                format="+.2f",
                tip="Above 0, the model takes it to be relevant. It is not a probability.",
            ),
            Column(
                "Document",
                lambda p: texts[rows[p]],
                Kind.SNIPPET,
                marks=lambda p: self._snippet_marks(int(rows[p])),
            ),
            Column("Reasons", lambda place: ranking.reasons[rows[place]], width=150, tone=lambda _: "muted"),
            Column(
                "Judged",
                lambda place: judgement.value if (judgement := judged(place)) else "",
                width=115,
                icon=lambda place: _LOOKS[judged(place)][0],
                tone=lambda place: _LOOKS[judged(place)][1],
            ),
        ]
        self.table.set_columns(columns, rows)
        self.steps.show_ranking(ranking)

    def _list_from_top(self) -> None:
        self._list()
        self.table.select_rows(self.table.shown_rows()[:1])
        self._read()
        if self.isVisible():
            self.table.setFocus()

    def _show_negatives(self) -> None:
        self.choice.setCurrentText(_NEGATIVES)
        self._list_from_top()

    def _snippet_marks(self, document: int) -> list[Mark]:
        # Kept for as long as the ranking, since every judgement paints the list anew.
        if document not in self._snippets:
            self._snippets[document] = self._marks(document, REASONS)
        return self._snippets[document]

    def _marks(self, document: int, rules: int = _MARKED_RULES) -> list[Mark]:
        """The words of the rules that speak most for the class to find."""
        if self.ranking is None:
            return []
        state = self.ranking.state
        explanation = explain(state.model, state.corpus.texts[document][:_MARKED_CHARACTERS])
        lines = np.flatnonzero(explanation.rules.labels == 0)[:rules]
        return explanation.passage.marks(explanation.rules.take(lines))

    def _read(self) -> None:
        document, ranking = self.document, self.ranking
        for button in self._buttons:
            button.setEnabled(document is not None)
        if document is None or ranking is None:
            self.reader.show_text("")
            self.reasons.setText("")
            return
        self.reader.show_text(
            ranking.state.corpus.texts[document], [mark[:3] for mark in self._marks(document)]
        )
        verdict = "Accepted" if ranking.found[document] else "Not accepted"
        self.reasons.setText(f"Document {document + 1:,}. {verdict}: {isolated(ranking.reasons[document])}")

    def _judge(self, judgement: Judgement) -> None:
        document, ranking = self.document, self.ranking
        if document is None or ranking is None:
            return
        shown = self.table.source.keys[self.table.shown_rows()]
        following = shown[np.flatnonzero(shown == document)[0] + 1 :][:1]
        self._holding = True
        self.session.apply(review.judge, document, judgement, bool(ranking.found[document]))
        if len(following):
            self.table.select_key(following[0])

    def _explain(self) -> None:
        if self.document is not None:
            self.session.explain(self.document)

    def _retrain(self) -> None:
        self._holding = False
        self.choice.setCurrentText(_UNREAD)
        train(self.session)

    def _stop(self) -> None:
        change_settings(self.session, positive="")

    def _export(self) -> None:
        ranking, state = self.ranking, self.session.state
        if ranking is None:
            raise BacaError("The pool is not ranked yet: press Retrain and rank again.")
        path = dialogs.save_path(self, "Export the ranked list", "Ranked", dialogs.TABLE_FORMATS)
        if path is not None:
            write, wrote = (
                partial(review.write_ranking, ranking, state, path),
                f"Wrote the ranked list to {path.name}.",
            )
            self.session.worker.start(
                f"export {path}",
                write,
                lambda notices: self.said.emit(" ".join([wrote, *notices])),
                "Exporting",
            )
