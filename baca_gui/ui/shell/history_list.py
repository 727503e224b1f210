"""The named versions, and every step of undo and redo. Choosing a step goes to it."""

from PySide6.QtCore import QSignalBlocker, Qt, QTimer
from PySide6.QtGui import QBrush
from PySide6.QtWidgets import QListWidget, QListWidgetItem

from baca_gui.ui.core.page import Page
from baca_gui.ui.core.session import Session
from baca_gui.ui.shell.version_list import VersionList
from baca_gui.ui.widgets import theme
from baca_gui.ui.widgets.plain import Label, as_tip, shortened

_WIDTH = 230


class HistoryList(Page):
    needs_model = False

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.list = QListWidget()
        self.list.setAccessibleName("History")
        self.list.setWordWrap(True)
        self.list.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.list.currentRowChanged.connect(self._go_to)
        self.versions = VersionList(session)
        self.set_content(self.versions, theme.GAP, Label("History", "heading"), (self.list, 1))
        self.setFixedWidth(_WIDTH)

    def refresh(self) -> None:
        history = self.session.history
        assert history is not None
        self.versions.refresh()
        with QSignalBlocker(self.list):
            while self.list.count() > len(history.steps):
                self.list.takeItem(self.list.count() - 1)
            for position, step in enumerate(history.steps):
                item = self.list.item(position) or QListWidgetItem(self.list)
                undone = position > history.position
                text = shortened(step.label, 120) + (" (undone)" if undone else "")
                if item.text() != text:
                    item.setText(text)
                    item.setToolTip(as_tip(step.label))
                item.setForeground(QBrush(theme.colours().faint) if undone else QBrush())
            self.list.setCurrentRow(history.position)
        # Once the list of versions has taken its room.
        QTimer.singleShot(0, self, lambda: self.list.scrollTo(self.list.currentIndex()))

    def _go_to(self, position: int) -> None:
        if position >= 0:
            self.session.go_to(position)
