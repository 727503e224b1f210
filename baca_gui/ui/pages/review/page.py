"""The Review page: the pool, ranked, to be judged one key at a time."""

from functools import partial

from PySide6.QtWidgets import QScrollBar, QStackedWidget

from baca_gui.errors import BacaError
from baca_gui.project.screening import review
from baca_gui.project.screening.review import Judgement, Ranking
from baca_gui.ui.core.page import Page
from baca_gui.ui.core.session import Session
from baca_gui.ui.core.training import change_settings, train
from baca_gui.ui.pages.review.listing import LISTS, LOOKS, NEGATIVES, UNREAD, RankedTable
from baca_gui.ui.pages.review.setup import Setup
from baca_gui.ui.pages.review.steps import StepsCard
from baca_gui.ui.widgets import dialogs
from baca_gui.ui.widgets.layout import STRETCH, Splitter, as_widget, column, row
from baca_gui.ui.widgets.marked_text import MarkedText
from baca_gui.ui.widgets.pickers import Choice
from baca_gui.ui.widgets.plain import Button, ElidedLabel, Link, action, isolated

_RANKING, _RECALL = "review ranking", "review recall"
_KEYS = {Judgement.RELEVANT: "R", Judgement.NOT_RELEVANT: "N", Judgement.UNSURE: "U"}
_MARKED_RULES = 12


class ReviewPage(Page):
    needs_model = False

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.ranking: Ranking | None = None
        # While the reviewer is judging, the list keeps its order, whatever the model learns meanwhile.
        self._holding = False
        self._awaited: object = None
        self._marked: frozenset[int] = frozenset()
        self.setup = Setup(session)
        self.steps = StepsCard(session, self._show_negatives)
        self.choice = Choice("Which documents to list")
        self.choice.addItems(list(LISTS))
        self.table, self.reader = RankedTable(), MarkedText(analyzer=session.analyzer)
        self.reasons, self.tally = ElidedLabel(role="muted"), ElidedLabel(role="muted")
        self._buttons = [self._judging_button(judgement) for judgement in Judgement]
        self._retrain_button = Button(
            "Retrain and rank again",
            self._retrain,
            primary=True,
            tip="Learn from what you have judged (Ctrl+T)",
        )
        self._stop_link = Link(
            "Stop searching",
            lambda: change_settings(session, positive=""),
            tip="Go back to learning every class. Your judgements stay.",
        )
        self._views = QStackedWidget()
        self._views.addWidget(self.setup)
        self._views.addWidget(as_widget(column(self.steps, (self._panes(), 1))))
        self.set_content((self._views, 1))
        self.choice.activated.connect(self._list_from_top)
        self.table.selection_changed.connect(self._read)
        self.table.row_activated.connect(self._explain)
        session.worker.changed.connect(self._follow_training)
        turn, way = self.reader.verticalScrollBar().triggerAction, QScrollBar.SliderAction
        for target in (self.table, self.reader):
            action(target, "Read on", partial(turn, way.SliderPageStepAdd), shortcut="Space")
            action(target, "Read back", partial(turn, way.SliderPageStepSub), shortcut="Shift+Space")

    def _judging_button(self, judgement: Judgement) -> Button:
        judge, key = partial(self._judge, judgement), _KEYS[judgement]
        # A key that is held down would judge documents that nobody has read.
        action(self, f"Mark {judgement.value}", judge, shortcut=key).setAutoRepeat(False)
        return Button(f"{judgement.value.capitalize()} ({key})", judge, icon=LOOKS[judgement][0])

    def _panes(self) -> Splitter:
        export = Button(
            "Export…", self._export, tip="The whole pool in order, with scores, reasons and judgements"
        )
        left = column(
            row(self.choice, STRETCH, self._retrain_button, export),
            (self.table, 1),
            row((self.tally, 1), self._stop_link),
        )
        right = column(
            row(*self._buttons, STRETCH),
            (self.reader, 1),
            row((self.reasons, 1), Link("Explain", self._explain)),
        )
        return Splitter("review", (left, 11), (right, 10))

    @property
    def document(self) -> int | None:
        return self.table.document

    def enter(self) -> None:
        if self.table.isVisible():
            self.table.setFocus()

    def reset(self) -> None:
        self.ranking, self._holding, self._awaited, self._marked = None, False, None, frozenset()
        self.setup.forget()
        self.choice.setCurrentIndex(0)

    def refresh(self) -> None:
        state = self.session.state
        searching = review.is_searching(state)
        self._views.setCurrentIndex(searching)
        old = self.ranking and self.ranking.state
        if old and not (
            searching and old.dataset.index is state.dataset.index and old.classes == state.classes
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
        self._stop_link.setVisible(len(state.corpus.classes) > 1)
        before, self._marked = self._marked, review.marked(state)
        self._list()
        if len(undone := before - self._marked) == 1:
            self.table.go_to(*undone)

    def _follow_training(self) -> None:
        """Training that the user asks for, here or anywhere else, ranks again."""
        training = self.session.transforming
        self._retrain_button.setEnabled(not training)
        if training:
            self._holding = False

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
        if self._holding or ranking.state.dataset.index is not self.session.state.dataset.index:
            return
        self.ranking = ranking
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

    def _list(self) -> None:
        ranking = self.ranking
        self.table.show_list(self.choice.currentText(), ranking, self.session.state)
        if ranking is None:
            self.tally.setText("")
            self._read()
            return
        self.steps.show_ranking(ranking)
        recent = len(self._marked - review.marked(ranking.state))
        self.tally.setText(
            f"{len(self._marked):,} of {len(ranking.order):,} read, {recent:,} since this ranking. "
            "Space scrolls the document."
        )

    def _list_from_top(self) -> None:
        self._list()
        self.table.select_rows(self.table.shown_rows()[:1])
        self._read()
        self.enter()

    def _show_negatives(self) -> None:
        self.choice.setCurrentText(NEGATIVES)
        self._list_from_top()

    def _read(self) -> None:
        document, ranking = self.document, self.ranking
        for button in self._buttons:
            button.setEnabled(document is not None)
        if document is None or ranking is None:
            self.reader.show_text("")
            self.reasons.setText("")
            return
        marks = [mark[:3] for mark in ranking.marks(document, _MARKED_RULES)]
        self.reader.show_text(ranking.state.corpus.texts[document], marks)
        verdict = "likely relevant" if ranking.found[document] else "unlikely"
        self.reasons.setText(f"Document {document + 1:,} · {verdict} · {isolated(ranking.reason(document))}")

    def _judge(self, judgement: Judgement) -> None:
        document, ranking = self.document, self.ranking
        if document is None or ranking is None:
            return
        following = self.table.following()
        self._holding = True
        self.session.apply(review.judge, document, judgement, bool(ranking.found[document]))
        if following is None:
            self.said.emit("That was the last document of this list.")
        else:
            self.table.go_to(following)
        self.enter()

    def _explain(self) -> None:
        if self.document is not None:
            self.session.explain(self.document)

    def _retrain(self) -> None:
        self.choice.setCurrentText(UNREAD)
        self._list()
        train(self.session)

    def _export(self) -> None:
        ranking, state = self.ranking, self.session.state
        if ranking is None:
            raise BacaError("The pool is not ranked yet: press Retrain and rank again.")
        name = f"{state.corpus.name} ranked"
        formats = dialogs.TABLE_FORMATS | {".ris": "RIS, for reference managers"}
        if path := dialogs.save_path(self, "Export the ranked list", name, formats):
            wrote = f"Wrote the ranked list to {path.name}."
            self.session.worker.start(
                f"export {path}",
                partial(review.write_ranking, ranking, state, path),
                lambda notices: self.said.emit(" ".join([wrote, *notices])),
                "Exporting",
            )
