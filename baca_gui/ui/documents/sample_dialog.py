"""Labelling a random sample, a key for each class. Neither the rules' guess nor an old label is shown."""

from collections.abc import Sequence
from functools import partial
from string import ascii_uppercase

from PySide6.QtCore import Qt
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QDialog, QProgressBar, QWidget

from baca_gui.corpus.labels import Labels
from baca_gui.project.measuring import sampling
from baca_gui.ui.core.session import Session
from baca_gui.ui.documents.label_dialog import LabelDialog
from baca_gui.ui.widgets import dialogs
from baca_gui.ui.widgets.layout import STRETCH, column, row, scrolling
from baca_gui.ui.widgets.marked_text import MarkedText
from baca_gui.ui.widgets.pickers import class_icon
from baca_gui.ui.widgets.plain import Button, Label, isolated, shortened
from baca_gui.ui.widgets.theme import MARGIN

OFFER = "Label a random sample…"
_KEYS = "123456789" + ascii_uppercase


class SampleDialog(QDialog):
    """Asks for each document's label. It has no Skip: leaving out hard ones would flatter the rules."""

    def __init__(
        self, parent: QWidget, texts: Sequence[str], classes: Sequence[str], several: bool, needed: int
    ) -> None:
        super().__init__(parent)
        self.setWindowTitle("Label a random sample")
        self.labels: list[Labels] = []
        self._texts, self._several, self._needed = texts, several, min(needed, len(texts))
        self._buttons: dict[str, Button] = {}
        self.heading, self.advice = Label(role="heading"), Label(role="muted", wrap=True)
        self.reader = MarkedText("Document to label")
        self.bar = QProgressBar(maximum=len(texts), textVisible=False)
        self.bar.setAccessibleName("Documents labelled")
        self.bar.setFixedHeight(6)
        self._list = column(STRETCH, gap=4)
        self.other = Button("Another class… (Space)", self._ask, tip="Find a class, or name a new one")
        self.next = Button("Next (Enter)", self._take_ticked)
        self.back = Button("Back (Backspace)", self._go_back)
        self.done_button = Button(on_click=self.accept)
        choices = column((scrolling(self._list), 1), self.other, self.next)
        self.setLayout(
            column(
                self.heading,
                self.bar,
                (row((self.reader, 5), (choices, 2)), 1),
                row(self.back, (self.advice, 1), self.done_button),
                margin=MARGIN,
            )
        )
        # Keys must reach the dialog, whatever was clicked last.
        for widget in self.findChildren(QWidget):
            widget.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        for name in classes:
            self._offer(name)
        self.resize(940, 560)
        self._show()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        key = event.key()
        buttons: dict[int, Button] = {
            **dict(zip(map(ord, _KEYS), self._buttons.values(), strict=False)),
            Qt.Key.Key_Space: self.other,
            Qt.Key.Key_Backspace: self.back,
            **dict.fromkeys(
                (Qt.Key.Key_Return, Qt.Key.Key_Enter), self.next if self._waiting else self.done_button
            ),
        }
        # Persian and Arabic keyboards type digits of their own.
        key = ord(str(int(event.text()))) if event.text().isdecimal() else key
        if key in (Qt.Key.Key_Up, Qt.Key.Key_Down, Qt.Key.Key_PageUp, Qt.Key.Key_PageDown):
            self.reader.verticalScrollBar().keyPressEvent(event)
        elif key not in buttons or event.modifiers() & Qt.KeyboardModifier.ControlModifier:
            super().keyPressEvent(event)
        elif not event.isAutoRepeat():
            buttons[key].click()

    @property
    def _waiting(self) -> bool:
        return len(self.labels) < len(self._texts)

    def _offer(self, name: str) -> None:
        key = _KEYS[len(self._buttons) : len(self._buttons) + 1]
        button = self._buttons[name] = Button(f"{key}   {isolated(shortened(name, 28))}", tip=name)
        button.on_click = None if self._several else partial(self._take, (name,))
        button.setAccessibleName(name)
        button.setIcon(class_icon(name))
        button.setCheckable(self._several)
        button.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        button.setStyleSheet("text-align: left")
        self._list.insertWidget(len(self._buttons) - 1, button)

    def _ticked(self) -> Labels:
        return tuple(name for name, button in self._buttons.items() if button.isChecked())

    def _take_ticked(self) -> None:
        if ticked := self._ticked():
            self._take(ticked)

    def _ask(self) -> None:
        dialog = LabelDialog(self, [self._ticked()], list(self._buttons), self._several, True)
        if dialogs.run(dialog):
            (labels,) = dialog.labels()
            for name in labels:
                if name not in self._buttons:
                    self._offer(name)
            self._take(labels)

    def _take(self, labels: Labels) -> None:
        self.labels.append(labels)
        self._show()

    def _go_back(self) -> None:
        self.labels.pop()
        self._show()

    def _show(self) -> None:
        done, size, waiting = len(self.labels), len(self._texts), self._waiting
        self.heading.setText(f"Document {done + 1} of {size}" if waiting else f"All {size} are labelled")
        self.reader.show_text(self._texts[done] if waiting else "")
        self.bar.setValue(done)
        for button in (*self._buttons.values(), self.other, self.next):
            button.setEnabled(waiting)
            button.setChecked(False)
        self.next.setVisible(self._several)
        self.back.setEnabled(done > 0)
        missing = self._needed - sum(map(bool, self.labels))
        self.done_button.setText("Stop for now" if missing > 0 else "Train and score")
        keys = "Press each class's key." if self._several else "Press the class's key."
        self.advice.setText(
            f"{keys} {missing} more will give a figure. Closing keeps your labels."
            if missing > 0
            else "That is enough for a figure. Each further document narrows its interval."
        )


def label_sample(parent: QWidget, session: Session) -> None:
    dataset = session.state.dataset
    rows = sampling.draw(dataset).tolist()
    if not rows:
        dialogs.tell(parent, sampling.why_unscored(dataset))
        return
    texts = [dataset.corpus.texts[each] for each in rows]
    several, needed = dataset.examples.multi_label, sampling.still_needed(dataset)
    dialog = SampleDialog(parent.window(), texts, dataset.classes, several, needed)
    labels = dialog.labels
    dialogs.run(dialog)
    if labels:
        session.apply(sampling.label_sample, dict(zip(rows, labels, strict=False)))
