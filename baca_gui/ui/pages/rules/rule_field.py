"""The line in which a rule is typed: it completes words, and underlines what is at fault."""

import regex
from PySide6.QtCore import QMimeData, QModelIndex, Qt, Signal
from PySide6.QtGui import QKeyEvent, QStandardItem, QStandardItemModel, QTextCharFormat, QTextCursor
from PySide6.QtWidgets import QCompleter, QTextEdit

from baca_gui.project.editing.preview import completions
from baca_gui.rules.conditions.words import CAPITAL_KEYWORDS, KEYWORDS, written_word
from baca_gui.ui.core.session import Session
from baca_gui.ui.widgets import theme
from baca_gui.ui.widgets.marks import Offsets
from baca_gui.ui.widgets.plain import isolated, set_tip
from baca_gui.wording import counted

SYNTAX = """refund AND NOT password: one word, but not the other
"credit card": these words in a row
stolen OR lost: either; use brackets to group
cancel*: any word that starts so
cancel NEAR/5 order: at most 5 words apart"""
_OPERATORS = [*map(str.upper, KEYWORDS), *CAPITAL_KEYWORDS]
_LAST_WORD = regex.compile(r"(?r)\w{2,}\Z")
_WORD = Qt.ItemDataRole.UserRole
_ENTER = (Qt.Key.Key_Return, Qt.Key.Key_Enter)


class RuleField(QTextEdit):
    """A text edit of one line, because a line edit cannot underline a part of its text."""

    entered = Signal()

    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self.setAccessibleName("Rule")
        self.setPlaceholderText('refund AND NOT "gift card"')
        set_tip(self, SYNTAX)
        self.setAcceptRichText(False)
        # As in the table, in any script: mirrored, "a AND NOT b" would read "b AND NOT a".
        option = self.document().defaultTextOption()
        option.setTextDirection(Qt.LayoutDirection.LeftToRight)
        self.document().setDefaultTextOption(option)
        self.setTabChangesFocus(True)
        self.setLineWrapMode(QTextEdit.LineWrapMode.NoWrap)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setFixedHeight(self.fontMetrics().height() + 14)
        self._offered = QStandardItemModel(self)
        self._completer = QCompleter(self._offered, self)
        self._completer.setWidget(self)
        self._completer.activated[QModelIndex].connect(self._complete)  # type: ignore[index]
        popup = self._completer.popup()
        assert popup is not None
        self.popup = popup

    def set_text(self, text: str) -> None:
        self.setPlainText(text)
        self.moveCursor(QTextCursor.MoveOperation.End)

    def underline(self, start: int = 0, end: int = 0) -> None:
        position, cursor = Offsets(self.toPlainText()).position, QTextCursor(self.document())
        cursor.setPosition(position(start))
        cursor.setPosition(position(end), QTextCursor.MoveMode.KeepAnchor)
        look = QTextCharFormat()
        look.setUnderlineStyle(QTextCharFormat.UnderlineStyle.WaveUnderline)
        look.setUnderlineColor(theme.colours().bad)
        look.setBackground(theme.tint(theme.colours().bad, 0.15))
        fault = QTextEdit.ExtraSelection()
        fault.cursor, fault.format = cursor, look
        self.setExtraSelections([fault] if end > start else [])

    def insertFromMimeData(self, source: QMimeData) -> None:
        self.insertPlainText(" ".join(source.text().splitlines()))

    def focusNextPrevChild(self, forwards: bool) -> bool:
        if not (forwards and self.popup.isVisible()):
            return super().focusNextPrevChild(forwards)
        chosen = self.popup.currentIndex()
        self._complete(chosen if chosen.isValid() else self._offered.index(0, 0))
        return True

    def keyPressEvent(self, event: QKeyEvent) -> None:
        choosing = self.popup.isVisible() and self.popup.currentIndex().isValid()
        if event.key() == Qt.Key.Key_Escape or (choosing and event.key() in _ENTER):
            # Left to the list of words if it shows, and else to the editor.
            event.ignore()
        elif event.key() in _ENTER:
            self.popup.hide()
            self.entered.emit()
        else:
            before = self.toPlainText()
            super().keyPressEvent(event)
            if self.toPlainText() != before:
                self._offer()
            elif event.key() in (Qt.Key.Key_Left, Qt.Key.Key_Right, Qt.Key.Key_Home, Qt.Key.Key_End):
                self.popup.hide()

    def _split(self) -> tuple[str, str]:
        """The text before the word at the cursor, and that word as far as the cursor."""
        text = self.toPlainText()
        text = text[: Offsets(text).code_point(self.textCursor().position())]
        found = _LAST_WORD.search(text)
        return (text[: found.start()], found[0]) if found else (text, "")

    def _offer(self) -> None:
        typed = self._split()[1]
        operator = typed.lower() in KEYWORDS or any(each.startswith(typed) for each in _OPERATORS)
        words = [] if operator else completions(self._session.state, typed)
        if not words or words[0][0].casefold() == typed.casefold():
            self.popup.hide()
            return
        self._offered.clear()
        for word, documents in words:
            item = QStandardItem(f"{isolated(word)}  ·  {counted(documents, 'document')}")
            item.setData(word, _WORD)
            self._offered.appendRow(item)
        area = self.cursorRect().adjusted(0, 0, 0, theme.GAP)
        area.setWidth(self.popup.sizeHintForColumn(0) + 3 * theme.GAP)
        self._completer.setMaxVisibleItems(len(words))
        self._completer.complete(area)
        self.popup.setCurrentIndex(QModelIndex())

    def _complete(self, index: QModelIndex) -> None:
        word, (before, _) = index.data(_WORD), self._split()
        cursor = self.textCursor()
        cursor.setPosition(Offsets(before).position(len(before)), QTextCursor.MoveMode.KeepAnchor)
        in_phrase = before.count('"') % 2
        cursor.insertText(word if in_phrase else written_word(word))
        self.popup.hide()
