"""The dialog for banned words, the stop list and ignored lines."""

import re

import numpy as np
from PySide6.QtWidgets import QDialog, QLineEdit, QTabWidget, QTextEdit, QWidget

from baca_gui.errors import BacaError
from baca_gui.progress import Progress
from baca_gui.project import jobs
from baca_gui.project.editing import commands
from baca_gui.project.state import Change, State
from baca_gui.rules.edits import Ban
from baca_gui.ui.core.session import Session
from baca_gui.ui.widgets import dialogs, theme
from baca_gui.ui.widgets.columns import Column, Kind
from baca_gui.ui.widgets.layout import Item, as_widget, column, row
from baca_gui.ui.widgets.pickers import ClassPicker
from baca_gui.ui.widgets.plain import Button, Label
from baca_gui.ui.widgets.table import Table

_WORDS = re.compile(r"[^\s,;،、]+")


def _text_box(name: str, text: str) -> QTextEdit:
    box = QTextEdit()
    box.setAccessibleName(name)
    box.setAcceptRichText(False)
    box.setTabChangesFocus(True)
    box.setPlainText(text)
    return box


class WordsDialog(QDialog):
    """Nothing changes until Apply, which is one undo step."""

    def __init__(self, session: Session, parent: QWidget) -> None:
        super().__init__(parent)
        self._session = session
        state = session.state
        self.setWindowTitle("Words to leave out")
        self.resize(580, 440)
        self.bans = list(state.edits.bans)
        self.word = QLineEdit(placeholderText="A word to ban")
        self.word.setAccessibleName("A word to ban")
        self.scope = ClassPicker("All classes")
        self.scope.set_classes(state.classes)
        self.table = Table("Banned words", "No word is banned.")
        self.fault = Label(role="bad", wrap=True)
        self.stop_words = _text_box("Stop list", ", ".join(state.edits.stop_words(state.analyzer)))
        self.lines = _text_box("Ignored lines", "\n".join(state.edits.ignored_lines))
        self.tabs = QTabWidget()
        self._add_tab(
            "Banned words",
            "No mined rule uses a banned word, in any inflection. Your own and pinned rules still may.",
            row((self.word, 1), self.scope, Button("Ban", self._ban)),
            (self.table, 1),
        )
        self._add_tab(
            "Stop list",
            "Words too common to make a rule. They are kept out of mined rules only: a rule that you write "
            "still matches them. Separate them with commas or spaces.",
            (self.stop_words, 1),
            row(Button("Back to the language's list", self._reset_stop_words), None),
        )
        self._add_tab(
            "Ignored lines",
            "Signatures, footers and headers, one a line. Such a line counts as no words in any document, "
            "new ones included. Capitals and punctuation make no difference.",
            (self.lines, 1),
        )
        self.setLayout(column(self.tabs, self.fault, dialogs.buttons(self, "Apply"), margin=theme.MARGIN))
        self._list_bans()
        self.word.setFocus()

    def accept(self) -> None:
        """With a word in the box, Enter bans it and leaves the dialog open for more."""
        typing = self.word.hasFocus() and self.word.text().strip()
        if self._ban() and not typing:
            super().accept()

    def apply(self) -> None:
        state, bans = self._session.state, self.bans
        stop_words = set(_WORDS.findall(self.stop_words.toPlainText()))
        lines = tuple(dict.fromkeys(filter(None, map(str.strip, self.lines.toPlainText().splitlines()))))

        def read_again(state: State, progress: Progress) -> Change:
            label, state = commands.set_stop_words(state, stop_words, bans)
            return Change(label, jobs.ignore_lines(state, lines, progress).state)

        if lines != state.edits.ignored_lines:
            self._session.transform(read_again, stage="Reading the documents again")
        elif (tuple(bans), stop_words) != (state.edits.bans, set(state.edits.stop_words(state.analyzer))):
            self._session.apply(commands.set_stop_words, stop_words, bans)

    def _add_tab(self, title: str, advice: str, *items: Item) -> None:
        self.tabs.addTab(as_widget(column(Label(advice, "muted", wrap=True), *items)), title)

    def _ban(self) -> bool:
        words = _WORDS.findall(self.word.text())
        if not words:
            return True
        try:
            commands.ban_words(self._session.state, words)
        except BacaError as error:
            self.fault.setText(str(error))
            return False
        self.bans = list(dict.fromkeys([*self.bans, *(Ban(word, self.scope.current()) for word in words)]))
        self.word.clear()
        self.fault.clear()
        self._list_bans()
        return True

    def _allow(self, place: int) -> None:
        self.bans = self.bans[:place] + self.bans[place + 1 :]
        self._list_bans()

    def _list_bans(self) -> None:
        columns = [
            Column("Word", [ban.word for ban in self.bans]),
            Column(
                "Banned for", [ban.label for ban in self.bans], Kind.CLASS, blank="all classes", width=200
            ),
            Column("", lambda _: "Allow again", width=100, clicked=self._allow),
        ]
        self.table.set_columns(columns, np.arange(len(self.bans)))

    def _reset_stop_words(self) -> None:
        self.stop_words.setPlainText(", ".join(self._session.state.analyzer.stop_words))
