"""The list of pages, and the pages themselves, each built when it is first visited."""

from importlib import import_module
from typing import NamedTuple

from PySide6.QtCore import QSize, Qt, Signal
from PySide6.QtWidgets import QListWidget, QListWidgetItem, QStackedWidget, QWidget

from baca_gui.ui import theme
from baca_gui.ui.page import Page
from baca_gui.ui.session import Session
from baca_gui.ui.widgets.layout import column, row
from baca_gui.ui.widgets.plain import as_tip


class PageEntry(NamedTuple):
    icon: str
    tip: str


PAGES = {
    "Corpus": PageEntry("text-box-multiple-outline", "The documents, their classes and their words"),
    "Rules": PageEntry("format-list-checks", "Read and correct the rules"),
    "Tree": PageEntry("file-tree-outline", "The TFP-trees, their patterns and the dictionary"),
    "Explain": PageEntry("lightbulb-on-outline", "Why a document got its label"),
    "Review": PageEntry("clipboard-check-outline", "Judge documents one by one"),
    "Evaluate": PageEntry("chart-box-outline", "How well the rules do"),
    "Classify": PageEntry("tag-arrow-right-outline", "Label new documents"),
}


def page_module(name: str) -> str:
    return f"baca_gui.ui.{name.lower()}_page"


class Workspace(QWidget):
    said = Signal(str)

    def __init__(self, session: Session, notices: QWidget) -> None:
        super().__init__()
        self._session = session
        self._pages: dict[str, Page] = {}
        self._stack = QStackedWidget()
        self.navigation = QListWidget()
        self.navigation.setObjectName("navigation")
        self.navigation.setAccessibleName("Pages")
        self.navigation.setIconSize(QSize(20, 20))
        self.navigation.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.navigation.setFixedWidth(max(map(self.fontMetrics().horizontalAdvance, PAGES)) + 66)
        for name, entry in PAGES.items():
            QListWidgetItem(theme.icon(entry.icon), name, self.navigation).setToolTip(as_tip(entry.tip))
        self.navigation.currentTextChanged.connect(self._show)
        self.setLayout(row(self.navigation, (column(notices, (self._stack, 1), gap=0), 1), gap=0))

    @property
    def current_name(self) -> str:
        item = self.navigation.currentItem()
        return item.text() if item else ""

    def go_to(self, name: str) -> Page:
        page = self._page(name)
        self.navigation.setCurrentRow(list(PAGES).index(name))
        return page

    def _page(self, name: str) -> Page:
        if name not in self._pages:
            page = getattr(import_module(page_module(name)), f"{name}Page")(self._session)
            page.setAccessibleName(name)
            page.said.connect(self.said)
            self._pages[name] = page
            self._stack.addWidget(page)
        return self._pages[name]

    def _show(self, name: str) -> None:
        if name:
            self._stack.setCurrentWidget(self._page(name))
