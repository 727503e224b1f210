"""The dialog for named lists, banned words, the stop list and ignored lines."""

import re
from collections.abc import Sequence

import numpy as np
from PySide6.QtWidgets import QDialog, QLineEdit, QTabWidget, QTextEdit, QWidget

from baca_gui.errors import BacaError
from baca_gui.progress import Progress
from baca_gui.project import jobs
from baca_gui.project.editing import commands
from baca_gui.project.state import Change, State
from baca_gui.rules.conditions import Condition
from baca_gui.rules.edits import Ban
from baca_gui.ui.core.session import Session
from baca_gui.ui.pages.rules.lists_tab import ListsTab, replayed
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


def edit_words(parent: QWidget, session: Session, name: str = "", entries: Sequence[Condition] = ()) -> None:
    """With a `name`, it opens on a list of that name that has these entries too."""
    dialog = WordsDialog(session, parent)
    if name:
        dialog.lists.new_list(name, entries)
    if dialogs.run(dialog):
        dialog.apply()


class WordsDialog(QDialog):
    """Nothing changes until Apply, which is one undo step."""

    def __init__(self, session: Session, parent: QWidget) -> None:
        super().__init__(parent)
        self._session = session
        state = session.state
        self.setWindowTitle("Word lists")
        self.resize(1040, 560)
        self.bans = list(state.edits.bans)
        self.word = QLineEdit(placeholderText="A word to ban")
        self.word.setAccessibleName("A word to ban")
        self.scope = ClassPicker("All classes")
        self.scope.set_classes(state.classes)
        self.table = Table("Banned words", "No word is banned.")
        self.fault = Label(role="bad", wrap=True)
        self.stop_words = _text_box("Stop list", ", ".join(state.edits.stop_words(state.analyzer)))
        self.lines = _text_box("Ignored lines", "\n".join(state.edits.ignored_lines))
        self.tabs, self.lists = QTabWidget(), ListsTab(session, self.fault)
        self._add_tab(
            "Named lists",
            "A rule such as LIST(fraud) matches any entry of that list, and follows when you change it.",
            (self.lists, 1),
        )
        self.finished.connect(self.lists.stop)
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
            "Signatures, footers and headers, one a line. No rule is learnt from such a line. "
            "Capitals and punctuation make no difference.",
            (self.lines, 1),
        )
        self.setLayout(column(self.tabs, self.fault, dialogs.buttons(self, "Apply"), margin=theme.MARGIN))
        self._list_bans()
        (self.lists.field if state.edits.lists else self.lists.new).setFocus()

    def accept(self) -> None:
        """With a word in a box, Enter adds or bans it and leaves the dialog open for more."""
        typing = any(
            box is self.focusWidget() and box.text().strip() for box in (self.word, self.lists.field)
        )
        if self.lists.add_typed() and self._ban() and not typing:
            super().accept()

    def apply(self) -> None:
        state, bans = self._session.state, self.bans
        stop_words = set(_WORDS.findall(self.stop_words.toPlainText()))
        lines = tuple(dict.fromkeys(filter(None, map(str.strip, self.lines.toPlainText().splitlines()))))

        words_changed = (tuple(bans), stop_words) != (
            state.edits.bans,
            set(state.edits.stop_words(state.analyzer)),
        )
        steps = self.lists.steps

        def edit(state: State) -> Change:
            change = replayed(steps, state)
            return (
                commands.set_stop_words(change.state, stop_words, bans)
                if words_changed or not steps
                else change
            )

        def read_again(state: State, progress: Progress) -> Change:
            label, state = edit(state)
            return Change(label, jobs.ignore_lines(state, lines, progress).state)

        if lines != state.edits.ignored_lines:
            self._session.transform(read_again, stage="Reading the documents again")
        elif words_changed or steps:
            self._session.apply(edit)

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
