"""Checking a random sample of the batch's labels, a key each, for its real precision."""

import numpy as np
from numpy.typing import NDArray
from PySide6.QtCore import Qt

from baca_gui.corpus.labels import Labels
from baca_gui.evaluation.drift.checking import SAMPLE_SIZE, Precision, checking_order
from baca_gui.serving.classified import Classified
from baca_gui.ui.core.measurement import Measurement
from baca_gui.ui.core.page import Advice, Page
from baca_gui.ui.core.session import Session
from baca_gui.ui.documents.label_dialog import LabelDialog
from baca_gui.ui.pages.classify.results import Results
from baca_gui.ui.widgets import dialogs
from baca_gui.ui.widgets.layout import STRETCH, row
from baca_gui.ui.widgets.marked_text import MarkedText
from baca_gui.ui.widgets.plain import Button, ElidedLabel, Label, action, isolated
from baca_gui.ui.widgets.theme import GAP

_INVITATION = "Say whether each label is right. They come at random, so they give the batch's real precision."


class CheckTab(Page):
    needs_model = False

    def __init__(self, session: Session, results: Results) -> None:
        super().__init__(session)
        self._results = results
        self._classified: Classified | None = None
        self._order = np.empty(0, np.intp)
        self._verdicts: dict[tuple[int, Labels], bool] = {}
        """They outlast a model: the same label on the same document is not asked about again."""
        self._corrected: dict[int, Labels | None] = {}
        """For the rows corrected from here, the correction that they had before."""
        self._right: list[bool] = []
        self._wanted = SAMPLE_SIZE
        self._drawn: Measurement[NDArray[np.intp]] = Measurement(
            session, self, key=lambda _: results.classified
        )
        self.figure, self.place = Label(role="strong", wrap=True), Label(role="muted")
        self.question = ElidedLabel(role="heading")
        self.reader = MarkedText("Document to check", analyzer=session.analyzer)
        keys = (
            ("Right", "Y", "check", lambda: self._judge(True)),
            ("Wrong", "N", "close", lambda: self._judge(False)),
            ("Wrong, and correct it…", "C", "pencil-outline", self._correct),
            ("Back", "Backspace", "undo", self._back),
        )
        self.buttons = [Button(f"{text} ({key})", do, icon=icon) for text, key, icon, do in keys]
        for text, key, _, do in keys:
            action(self, text, do, shortcut=key).setAutoRepeat(False)
        for button in self.buttons:
            # The keys must go on working after a click, even one that disables its button.
            button.setFocusPolicy(Qt.FocusPolicy.TabFocus)
            button.clicked.connect(self.enter)
        self.more = Button(f"Check {SAMPLE_SIZE} more", self._check_more)
        self.set_content(
            GAP,
            self.figure,
            row((self.question, 1), self.place),
            (self.reader, 1),
            row(*self.buttons, self.more, STRETCH),
            margin=0,
        )
        results.changed.connect(self.invalidate)
        self._drawn.changed.connect(self._show_drawn)

    @property
    def precision(self) -> Precision | None:
        if not self._right or self._classified is not self._results.classified:
            return None
        return Precision(sum(self._right), len(self._right), len(self._right) == len(self._order))

    def obstacle(self) -> Advice | None:
        classified = self._results.classified
        if self.session.history is None or classified is None:
            return super().obstacle()
        if classified is not self._classified:
            answers = classified.answers
            self._drawn.keep_up(lambda *_: checking_order([each.labels for each in answers]), True)
            if (order := self._drawn.fresh) is None:
                return Advice("Drawing a sample…", "")
            self._start(classified, order)
        return None if len(self._order) else Advice("Nothing to check", "No document got a label.")

    def _start(self, classified: Classified, order: NDArray[np.intp]) -> None:
        before, self._classified = self._classified, classified
        if before is None or before.texts is not classified.texts:
            self._verdicts, self._corrected = {}, {}
        elif np.array_equal(order, self._order):
            return
        self._order, self._right, self._wanted = order, [], SAMPLE_SIZE
        self._pass_known()

    def _item(self) -> tuple[int, Labels] | None:
        """The row and labels to ask about."""
        classified, done = self._classified, len(self._right)
        if classified is None or classified is not self._results.classified:
            return None
        if done >= min(self._wanted, len(self._order)):
            return None
        return int(self._order[done]), classified.answers[self._order[done]].labels

    def _pass_known(self) -> None:
        while (item := self._item()) in self._verdicts:
            self._right.append(self._verdicts[item])

    def refresh(self) -> None:
        item, precision, size = self._item(), self.precision, min(self._wanted, len(self._order))
        self.figure.setText(precision.sentence if precision else _INVITATION)
        for button in self.buttons[:-1]:
            button.setEnabled(item is not None)
        self.buttons[-1].setEnabled(bool(self._right))
        self.more.setVisible(item is None and size < len(self._order))
        text = ""
        if item is None:
            self.question.setText("The sample is checked.")
            self.place.setText("")
        else:
            assert self._classified is not None
            text = self._classified.texts[item[0]]
            self.question.setText(f"Is this {', '.join(map(isolated, item[1]))}?")
            self.place.setText(f"Document {item[0] + 1:,} · {len(self._right) + 1:,} of {size:,}")
        if text != self.reader.text():
            self.reader.show_text(text)

    def _show_drawn(self) -> None:
        self.invalidate()
        if self.isVisible():
            self.enter()

    def enter(self) -> None:
        self.reader.setFocus()

    def _judge(self, right: bool) -> None:
        if item := self._item():
            self._verdicts[item] = right
            self._pass_known()
            self.invalidate()

    def _correct(self) -> None:
        if (item := self._item()) is None:
            return
        assert self._classified is not None
        state, (document, given) = self.session.state, item
        several, new = self._classified.model.multi_label, not state.dataset.positive
        dialog = LabelDialog(self, [given], state.classes, several, new)
        if dialogs.run(dialog) and item == self._item():
            chosen = dialog.labels()[0]
            right = set(chosen) == set(given)
            if not right:
                self._corrected[document] = self._results.corrections.get(document)
                self._results.correct({document: chosen})
            self._judge(right)

    def _back(self) -> None:
        if self.precision:
            self._right.pop()
            item = self._item()
            assert item is not None
            del self._verdicts[item]
            if item[0] in self._corrected:
                self._results.correct({item[0]: self._corrected.pop(item[0])})
            self.invalidate()

    def _check_more(self) -> None:
        self._wanted += SAMPLE_SIZE
        self.enter()
        self._pass_known()
        self.invalidate()
