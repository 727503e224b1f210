"""Labelling one document after another, a key for each class."""

from collections.abc import Callable, Sequence

import numpy as np
from PySide6.QtCore import Qt
from PySide6.QtGui import QHideEvent, QKeyEvent, QShowEvent
from PySide6.QtWidgets import QCheckBox

from baca_gui.project.history import Step
from baca_gui.project.labelling import answers
from baca_gui.project.labelling.answers import Offer
from baca_gui.project.labelling.queue import LabelQueue, useful_rows
from baca_gui.project.state import Change, State
from baca_gui.ui.core.measurement import Measurement
from baca_gui.ui.core.session import Session
from baca_gui.ui.pages.label.accuracy import AccuracyCard
from baca_gui.ui.pages.label.class_list import ClassList
from baca_gui.ui.pages.label.classes_mode import ClassesMode
from baca_gui.ui.pages.label.offer_pane import OfferPane
from baca_gui.ui.widgets import host
from baca_gui.ui.widgets.layout import STRETCH, Splitter, column, row
from baca_gui.ui.widgets.pickers import Choice
from baca_gui.ui.widgets.plain import Button, ElidedLabel, set_tip
from baca_gui.wording import counted, listed

Key = Qt.Key
_KINDS = ("Most useful, with random checks", "Only random checks")
# Choosing costs about as much as training, so it waits for a few labels.
_ANSWERS_BETWEEN_CHOICES = 4
_NO_SKIPPING = (
    "A check cannot be skipped, or the accuracy would flatter. If no class fits, add one such as Other."
)


class LabellingMode(ClassesMode):
    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.offer: Offer | None = None
        self._queue = LabelQueue()
        self._answers: list[tuple[Step, Offer]] = []
        self._followed: State | None = None
        self._answering = False
        self._round = self._since_round = 0
        self.useful: Measurement[list[int]] = Measurement(
            session, self, "Choosing documents", key=lambda _: self._round, shows_errors=True
        )
        self.pane, self.classes, self.accuracy = OfferPane(session), ClassList(), AccuracyCard(session)
        self.kind = Choice("Which documents to offer", _KINDS, on_pick=self._set_kind)
        self.several = QCheckBox("Several classes a document")
        set_tip(self.several, "Keys then tick classes, and Enter moves on")
        self.tally = ElidedLabel(role="muted")
        self.back = Button(
            "Back", self._go_back, icon="arrow-left", tip="Take back the last answer (Backspace)"
        )
        self.skip = Button("Skip (0)", self._skip, tip="Leave it unlabelled")
        self.new = Button("New class (+)", lambda: self.classes.ask(naming=True))
        self.accept = Button(on_click=self._accept, primary=True)
        for button in (self.back, self.skip, self.new, self.accept):
            button.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        reading = column((self.pane, 1), row(self.back, self.skip, STRETCH, self.accept))
        choosing = column((self.classes, 1), self.several, self.new)
        self.set_content(
            row(self.kind, (self.tally, 1)),
            (Splitter("labelling", (reading, 50), (choosing, 26), (self.accuracy, 24)), 1),
            margin=0,
        )
        self.classes.chosen.connect(self._choose)
        self.classes.left.connect(self.enter)
        self.several.clicked.connect(self._set_several)
        self.useful.changed.connect(self._take_useful)
        self.pane.guessed.connect(self._show_accept)
        session.worker.changed.connect(self._show_waiting)

    def reset(self) -> None:
        self.offer, self._queue, self._answers, self._followed = None, LabelQueue(), [], None
        self.kind.setCurrentIndex(0)
        self.several.setChecked(False)
        self.classes.forget()

    def enter(self) -> None:
        first_class = self.session.history and self.offer and not self.session.state.classes
        (self.classes.search if first_class else self.pane.reader).setFocus()

    def check_only(self) -> None:
        self.kind.setCurrentIndex(1)
        self._set_kind()

    def refresh(self) -> None:
        state, before = self.session.state, self._followed
        self._followed = state
        if before and before.corpus.texts is not state.corpus.texts:
            self.offer, self._answers, self._queue.useful = None, [], []
        undone = self._undone()
        moved = not self._answering and (not before or _basis(before) != _basis(state))
        self._queue.follow(state, redraw=moved)
        if (
            moved
            or self._since_round >= _ANSWERS_BETWEEN_CHOICES
            or (not self._queue.useful and self._since_round)
        ):
            self._choose_more(at_once=moved)
        if moved and state.dataset.examples.multi_label:
            self.several.setChecked(True)
        if self.several.isChecked() and self.classes.ticked is None:
            self.classes.ticked = []
        self.classes.set_classes([name for name in state.class_order if name], state.corpus.class_sizes)
        if undone and self._queue.stands(state, undone):
            self._show(undone)
        elif self.offer is None or not self._queue.stands(state, self.offer):
            self._show(self._next())
        else:
            self.pane.catch_up()
        self.back.setEnabled(self._can_go_back())
        labelled = int(np.count_nonzero(state.dataset.examples.labelled))
        skipped = f", {len(state.unsure):,} skipped" if state.unsure else ""
        self.tally.setText(f"{labelled:,} of {counted(len(state.corpus), 'document')} labelled{skipped}")
        self.accuracy.refresh()

    def _undone(self) -> Offer | None:
        """The earliest of the answers that have just been taken back."""
        history, offer = self.session.history, None
        assert history is not None
        while self._answers and self._answers[-1][0] in history.steps[history.position + 1 :]:
            offer = self._answers.pop()[1]
            self._queue.taken_back(offer)
        return offer

    def _choose_more(self, at_once: bool) -> None:
        if at_once or not self.useful.running:
            self._round, self._since_round = self._round + 1, 0
            self.useful.keep_up(useful_rows, before_refit=True)

    def _take_useful(self) -> None:
        answered = [offer.row for _, offer in self._answers[len(self._answers) - self._since_round :]]
        self._queue.take(self.session.state.dataset, self.useful.value or [], answered)
        self.invalidate()

    def _next(self) -> Offer | None:
        return self._queue.first(useful_to_come=bool(self._answers) and self.useful.running)

    def _show(self, offer: Offer | None) -> None:
        waited, self.offer = self.offer is None, offer
        self.pane.show_offer(offer)
        self.classes.begin(self.pane.likeliest)
        for widget in (self.classes, self.new):
            widget.setEnabled(offer is not None)
        self.skip.setEnabled(offer is not None and not offer.check)
        self._show_accept()
        self._show_waiting()
        if waited and offer and self.isAncestorOf(self.window().focusWidget() or self.window()):
            self.enter()

    def _show_waiting(self) -> None:
        if self.offer or self.session.history is None or not self.isVisible():
            return
        state = self.session.state
        if self.useful.running and not self._queue.only_checks:
            self.pane.say("Choosing the first documents…", "BACA compares the documents once.")
        elif self.useful.stale and not self._queue.only_checks:
            self.pane.say("No document is chosen", "", "Choose documents", lambda: self._choose_more(True))
        elif state.unsure:
            again = f"Offer the {len(state.unsure):,} skipped again"
            self.pane.say(
                "Nothing is left to label", "", again, lambda: self.session.apply(answers.offer_skipped_again)
            )
        else:
            reason = "Every document has a label or copies one that has. File > Add documents brings in more."
            self.pane.say("Nothing is left to label", self.useful.error or reason)

    def _show_accept(self) -> None:
        ticked = self.classes.ticked
        self.accept.setText(
            "Next (Enter)"
            if ticked or (ticked is not None and not self.pane.guess)
            else "Accept the guess (Enter)"
        )
        self.accept.setEnabled(bool(ticked or self.pane.guess))

    def _choose(self, name: str) -> None:
        if self.classes.ticked is None:
            self._label([name])
        else:
            self.classes.tick(name)
            self._show_accept()
        self.enter()

    def _accept(self) -> None:
        if names := self.classes.ticked or self.pane.guess:
            self._label(names)

    def _label(self, names: Sequence[str]) -> None:
        if offer := self.offer:
            self._answer(offer, lambda state: answers.label(state, offer, names))
            self.said.emit(f"Labelled document {offer.row + 1:,} as {listed(names)}.")

    def _skip(self) -> None:
        if (offer := self.offer) and offer.check:
            self.said.emit(_NO_SKIPPING)
        elif offer:
            self._answer(offer, lambda state: answers.skip(state, offer), skipped=True)

    def _answer(self, offer: Offer, command: Callable[[State], Change], skipped: bool = False) -> None:
        """The next document is painted first: in a large corpus, recording the answer takes longer."""
        session = self.session
        self._queue.answered(session.state.dataset, offer, skipped)
        if following := self._next():
            self._show(following)
            self.pane.repaint()
        self._since_round += 1
        self._answering = True
        try:
            session.apply_answer(command)
        finally:
            self._answering = False
        assert session.history is not None
        self._answers.append((session.history.step, offer))
        self.back.setEnabled(True)

    def _can_go_back(self) -> bool:
        history = self.session.history
        return bool(history and history.position and self._answers and self._answers[-1][0] is history.step)

    def _go_back(self) -> None:
        if self._can_go_back():
            self.session.undo()
            self.said.emit("")

    def _set_kind(self) -> None:
        self._queue.only_checks = bool(self.kind.currentIndex())
        self.offer = None
        self.invalidate()
        self.enter()

    def _set_several(self, several: bool) -> None:
        self.classes.ticked = [] if several else None
        self.classes.fill()
        self._show_accept()
        self.enter()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        key, text = event.key(), event.text()
        # Persian and Arabic keyboards type digits of their own.
        text = str(int(text)) if text.isdecimal() else text
        held = event.modifiers() & (Qt.KeyboardModifier.ControlModifier | Qt.KeyboardModifier.AltModifier)
        # A key that is held down would label documents that nobody has read.
        if held or event.isAutoRepeat() or not self.body.isVisible():
            event.ignore()
        elif key == Key.Key_Backspace:
            self._go_back()
        elif self.offer is None:
            event.ignore()
        elif key in (Key.Key_Return, Key.Key_Enter):
            self._accept()
        elif text == "0":
            self._skip()
        elif text in ("+", "=", "/"):
            self.classes.ask(naming=text != "/")
        elif name := self.classes.with_key(text.upper()):
            self._choose(name)
        elif text.isalpha():
            self.classes.ask(naming=False)
            self.classes.search.insert(text)
        else:
            event.ignore()

    def showEvent(self, event: QShowEvent) -> None:
        super().showEvent(event)
        host.hold_notices(True)

    def hideEvent(self, event: QHideEvent) -> None:
        host.hold_notices(False)


def _basis(state: State) -> object:
    """What the order depends on. A new model changes none of it."""
    return state.dataset, state.edits, state.settings, state.unsure
