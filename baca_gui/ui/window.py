"""The main window: it holds the session and puts the parts together."""

from PySide6.QtGui import QCloseEvent
from PySide6.QtWidgets import QMainWindow, QWidget

from baca_gui.ui import theme
from baca_gui.ui.page import Page
from baca_gui.ui.session import ExplainDocument, Session, ShowDocuments
from baca_gui.ui.status_bar import StatusBar
from baca_gui.ui.widgets import dialogs
from baca_gui.ui.workspace import Workspace


class MainWindow(QMainWindow):
    def __init__(self) -> None:
        super().__init__()
        self.session = Session(self)
        self.session.changed.connect(self._changed)
        self.session.failed.connect(self.complain)
        self.session.navigated.connect(self._navigate)
        self.status = StatusBar(self.session.worker)
        self.setStatusBar(self.status)
        self.workspace = Workspace(self.session, QWidget())
        self.workspace.said.connect(self.status.say)
        self.setCentralWidget(self.workspace)
        self.resize(1366, 740)

    def go_to(self, name: str) -> Page:
        return self.workspace.go_to(name)

    def complain(self, sentence: str) -> None:
        dialogs.tell(self, sentence)

    def _changed(self) -> None:
        theme.set_classes(self.session.state.classes)

    def _navigate(self, request: object) -> None:
        if not isinstance(request, ShowDocuments):
            self.go_to("Explain" if isinstance(request, ExplainDocument) else "Rules").reveal(request)

    def closeEvent(self, event: QCloseEvent) -> None:
        self.session.stop()
