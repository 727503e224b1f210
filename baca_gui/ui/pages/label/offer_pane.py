"""The document that is offered for labelling, with the rules' guess and the words behind it."""

import numpy as np
from PySide6.QtCore import Signal
from PySide6.QtWidgets import QLabel, QStackedLayout, QWidget

from baca_gui.project.labelling.answers import Offer, copies
from baca_gui.rules.explanation import Explanation
from baca_gui.rules.model import Margins, Model
from baca_gui.ui.core.session import Session
from baca_gui.ui.documents.explaining import explain_to
from baca_gui.ui.widgets import theme
from baca_gui.ui.widgets.layout import as_widget, column, row
from baca_gui.ui.widgets.marked_text import MarkedText
from baca_gui.ui.widgets.panels import EmptyState
from baca_gui.ui.widgets.pickers import class_icon
from baca_gui.ui.widgets.plain import ElidedLabel, Handler, Label, isolated, set_tip

_MAX_REASONS = 6
_MAX_MARKED_RULES = 10
_CHECK = "Drawn at random to measure the accuracy, so the guess is hidden."
_AGAIN = "Drawn at random to measure the accuracy. Its present label and the guess are hidden."


class OfferPane(QWidget):
    guessed = Signal()

    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self._offer: Offer | None = None
        self._asked = False
        self._deciding: tuple[Model, Model] | None = None
        self.guess: tuple[str, ...] = ()
        self.likeliest: list[str] = []
        self.dot, self.heading = QLabel(), ElidedLabel(role="heading")
        self.number, self.reasons = Label(role="muted"), ElidedLabel(role="muted")
        self.reader = MarkedText("Document to label", analyzer=session.analyzer)
        self.empty = EmptyState("tag-outline")
        head = column(row(self.dot, (self.heading, 1), self.number, gap=4), self.reasons, gap=2)
        self._views = QStackedLayout(self)
        self._views.addWidget(as_widget(column(head, (self.reader, 1))))
        self._views.addWidget(self.empty)
        self.dot.setFixedSize(18, 18)

    def say(self, title: str, advice: str, button: str = "", on_click: Handler | None = None) -> None:
        self.empty.say(title, advice, button, on_click)

    def show_offer(self, offer: Offer | None) -> None:
        self._offer, self._asked, self.guess, self.likeliest = offer, False, (), []
        focused = self.reader.hasFocus()
        self._views.setCurrentIndex(offer is None)
        if offer is None:
            self.reader.show_text("")
            if focused:
                self.setFocus()
            return
        state = self._session.state
        others = len(copies(state.dataset, offer.row)) - 1
        self.number.setText(f"Document {offer.row + 1:,}" + (f" and {others:,} like it" if others else ""))
        set_tip(self.number, "Its exact copies get the same label." if others else "")
        self.reader.show_text(state.corpus.texts[offer.row])
        if offer.check:
            self._head(
                "Random check: which class is it?", _AGAIN if state.corpus.labels[offer.row] else _CHECK
            )
        else:
            self._head("Which class is it?", "Guesses begin once two classes have a label or seed words.")
            self.catch_up()

    def catch_up(self) -> None:
        """Adds a guess where there was no model to make one. A guess that is in view never changes."""
        offer, model = self._offer, self._session.state.working
        if offer is None or offer.check or model is None or self._asked:
            return
        self._asked = True
        if self._deciding is None or self._deciding[0] is not model:
            # A margin would hold back the guess on just the documents that are worth labelling.
            self._deciding = model, model.with_margins(Margins()) if model.min_margins.any() else model

        def show(explanation: Explanation) -> None:
            if self._offer == offer:
                self._show_guess(explanation)

        self._head("Which class is it?", "")
        explain_to(show, self._deciding[1], self.reader.text(), self._session.worker)

    def _show_guess(self, explanation: Explanation) -> None:
        scores, rules = explanation.scores, explanation.rules
        self.guess, ranked = explanation.labels, sorted(scores, key=lambda name: -scores[name])
        self.likeliest = [*self.guess, *ranked]
        lines = np.flatnonzero(explanation.points >= 0).tolist()
        own = [line for line in lines if rules.label(line) in self.guess]
        marks = explanation.passage.marks(rules.take(np.array(own[:_MAX_MARKED_RULES], np.intp)))
        self.reader.set_marks([(mark.start, mark.end, mark.label) for mark in marks])
        if self.guess:
            words = ", ".join(rules.text(line) for line in own[:_MAX_REASONS])
            self._head(
                f"Guess: {', '.join(map(isolated, self.guess))}",
                f"Because of {isolated(words)}" if words else "",
            )
        else:
            self._head("No guess: which class is it?", "No rule speaks for a class.")
        self.guessed.emit()

    def _head(self, heading: str, reasons: str) -> None:
        check = self._offer is not None and self._offer.check
        icon = theme.icon("dice-5-outline", "accent") if check else class_icon(next(iter(self.guess), None))
        self.dot.setPixmap(icon.pixmap(18, 18))
        self.heading.setText(heading)
        self.reasons.setText(reasons)
