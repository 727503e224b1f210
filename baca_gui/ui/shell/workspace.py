"""The list of pages, and the pages themselves, each built when it is first visited."""

from importlib import import_module
from typing import NamedTuple

from PySide6.QtCore import QItemSelectionModel, QSize, Qt, Signal
from PySide6.QtWidgets import QListWidget, QListWidgetItem, QSizePolicy, QStackedWidget, QWidget

from baca_gui.ui.core.page import Page
from baca_gui.ui.core.session import Session, ShowDocuments
from baca_gui.ui.shell.history_list import HistoryList
from baca_gui.ui.widgets import theme
from baca_gui.ui.widgets.layout import Splitter, column, row
from baca_gui.ui.widgets.pickers import SearchBox
from baca_gui.ui.widgets.plain import as_tip


class PageEntry(NamedTuple):
    icon: str
    tip: str
    topic: str
    """Its page in the guide."""


PAGES = {
    "Corpus": PageEntry(
        "text-box-multiple-outline", "The documents, their classes and their words", "documents"
    ),
    "Rules": PageEntry("format-list-checks", "Read and correct the rules", "correct-rules"),
    "Tree": PageEntry("file-tree-outline", "The words that a class's documents use together", "tree"),
    "Explain": PageEntry("lightbulb-on-outline", "Why a document got its label", "explain"),
    "Label": PageEntry("clipboard-check-outline", "Find themes, give and check labels, or screen", "label"),
    "Evaluate": PageEntry("chart-box-outline", "How well the rules do", "evaluate"),
    "Classify": PageEntry("tag-arrow-right-outline", "Label new documents", "classify"),
}


def page_module(name: str) -> str:
    return f"baca_gui.ui.pages.{name.lower()}.page"


class Workspace(QWidget):
    said = Signal(str)
    training_offered = Signal(bool)

    def __init__(self, session: Session, notices: QWidget) -> None:
        super().__init__()
        self._session = session
        self._pages: dict[str, Page] = {}
        self._stack = QStackedWidget()
        # Or the largest page would decide how small the window, and every other page, can be.
        self._stack.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Ignored)
        self._stack.setMinimumSize(640, 300)
        self.documents: Page | None = None
        self._below = column()
        self._split = Splitter("documents", (self._stack, 2), (self._below, 1), vertical=True)
        self._split.setHandleWidth(5)
        self.hide_documents()
        self.history = HistoryList(session)
        session.opened.connect(self.hide_documents)
        self.navigation = QListWidget()
        self.navigation.setObjectName("navigation")
        self.navigation.setAccessibleName("Pages")
        self.navigation.setIconSize(QSize(20, 20))
        self.navigation.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.navigation.setFixedWidth(max(map(self.fontMetrics().horizontalAdvance, PAGES)) + 66)
        for name, entry in PAGES.items():
            item = QListWidgetItem(theme.icon(entry.icon), name, self.navigation)
            item.setToolTip(as_tip(entry.tip))
            item.setSizeHint(QSize(0, self.fontMetrics().height() + 24))
        # Not the current item, which Qt sets as soon as the list gets the focus.
        self.navigation.itemSelectionChanged.connect(self._show)
        self.navigation.itemClicked.connect(lambda item: self.go_to(item.text()))
        self.setLayout(
            row(self.navigation, (column(notices, (self._split, 1), gap=0), 1), self.history, gap=0)
        )

    @property
    def current_name(self) -> str:
        return next((item.text() for item in self.navigation.selectedItems()), "")

    def go_to(self, name: str) -> Page:
        page = self.page(name)
        self.navigation.setCurrentRow(
            list(PAGES).index(name), QItemSelectionModel.SelectionFlag.ClearAndSelect
        )
        self._stack.show()
        page.enter()
        return page

    def hide_page(self) -> None:
        """Until `go_to`, or the page that is being left would start its slow work for a new project."""
        self._stack.hide()

    def show_documents(self, request: ShowDocuments) -> None:
        from baca_gui.ui.documents.panel import DocumentsPanel

        if self.documents is None:
            self.documents = DocumentsPanel(self._session, self.hide_documents)
            self._below.addWidget(self.documents)
        self._split.show_part(1, True)
        self.documents.show()
        self.documents.reveal(request)

    def focus_search(self) -> None:
        if box := next((box for box in self._stack.findChildren(SearchBox) if box.isVisible()), None):
            box.setFocus()
            box.selectAll()

    def hide_documents(self) -> None:
        self._split.show_part(1, False)

    def page(self, name: str) -> Page:
        if name not in self._pages:
            page = getattr(import_module(page_module(name)), f"{name}Page")(self._session)
            page.setAccessibleName(name)
            page.said.connect(self.said)
            page.mode_changed.connect(self._tell_mode)
            self._pages[name] = page
            self._stack.addWidget(page)
            page.ensurePolished()
        return self._pages[name]

    def _show(self) -> None:
        if name := self.current_name:
            self._stack.setCurrentWidget(self.page(name))
            self._tell_mode()

    def _tell_mode(self) -> None:
        if isinstance(page := self._stack.currentWidget(), Page):
            self.training_offered.emit(page.offers_training())
