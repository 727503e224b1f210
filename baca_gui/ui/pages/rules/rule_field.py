"""The line in which a rule is typed: it offers completions, and underlines what is at fault."""

from PySide6.QtCore import QMimeData, QModelIndex, Qt, Signal
from PySide6.QtGui import QKeyEvent, QStandardItem, QStandardItemModel, QTextCharFormat, QTextCursor
from PySide6.QtWidgets import QCompleter, QTextEdit

from baca_gui.project.editing.completion import offers
from baca_gui.ui.core.session import Session
from baca_gui.ui.documents.search_box import SYNTAX
from baca_gui.ui.widgets import theme
from baca_gui.ui.widgets.marks import Offsets
from baca_gui.ui.widgets.plain import isolated, set_tip

_OFFER = Qt.ItemDataRole.UserRole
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
        theme.apply_to(popup)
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

    def _offer(self) -> None:
        text = self.toPlainText()
        found = offers(self._session.state, text[: Offsets(text).code_point(self.textCursor().position())])
        if not found:
            self.popup.hide()
            return
        self._offered.clear()
        for offer in found:
            item = QStandardItem(f"{isolated(offer.text.strip())}  ·  {offer.detail}")
            item.setData([offer.text, offer.start], _OFFER)
            self._offered.appendRow(item)
        area = self.cursorRect().adjusted(0, 0, 0, theme.GAP)
        area.setWidth(self.popup.sizeHintForColumn(0) + 3 * theme.GAP)
        self._completer.setMaxVisibleItems(len(found))
        self._completer.complete(area)
        self.popup.setCurrentIndex(QModelIndex())

    def _complete(self, index: QModelIndex) -> None:
        text, start = index.data(_OFFER)
        cursor = self.textCursor()
        cursor.setPosition(Offsets(self.toPlainText()).position(start), QTextCursor.MoveMode.KeepAnchor)
        cursor.insertText(text)
        self.popup.hide()
        # A column is followed by its values.
        if text.endswith(" = "):
            self._offer()
