"""The main window: it holds the session and puts the parts together."""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import QByteArray, QSettings
from PySide6.QtGui import QCloseEvent, QDragEnterEvent, QDragLeaveEvent, QDropEvent
from PySide6.QtWidgets import QMainWindow, QStackedWidget

from baca_gui.ui.core import training
from baca_gui.ui.core.page import Page
from baca_gui.ui.core.session import (
    ExplainDocument,
    OpenLabelPage,
    ProposeRule,
    Session,
    ShowDocuments,
    ShowRules,
    ShowShares,
    WriteReport,
)
from baca_gui.ui.files.opening import Opener
from baca_gui.ui.files.recoveries import Recoveries
from baca_gui.ui.files.saving import Saver
from baca_gui.ui.shell import tab_order
from baca_gui.ui.shell.menus import Menus
from baca_gui.ui.shell.notices import Notice, Notices
from baca_gui.ui.shell.status_bar import StatusBar
from baca_gui.ui.shell.toolbar import Toolbar
from baca_gui.ui.shell.welcome import Welcome
from baca_gui.ui.shell.workspace import PAGES, Workspace
from baca_gui.ui.widgets import dialogs, host, theme
from baca_gui.ui.widgets.layout import as_widget, column
from baca_gui.ui.widgets.marks import is_right_to_left
from baca_gui.ui.widgets.plain import isolated
from baca_gui.wording import counted, without_flags

if TYPE_CHECKING:
    from baca_gui.ui.shell.manual import Manual

_TITLE_BAR_HEIGHT = 32


class MainWindow(QMainWindow):
    def __init__(self) -> None:
        super().__init__()
        theme.apply_to(self)
        session = self.session = Session(self)
        # First, so that the classes have their colours before anything is drawn.
        session.changed.connect(self._changed)
        session.opened.connect(self._opened)
        session.failed.connect(self._complain)
        session.navigated.connect(self._navigate)
        self.saver = Saver(self, session)
        self.opener = Opener(self, session, self.saver)
        self.status = StatusBar(session.worker)
        host.window, host.say = self, self.status.say
        host.start_job, host.access = session.worker.start, session.access
        self.notices = Notices(session)
        host.hold_notices = self.notices.hold
        self.recoveries = Recoveries(self.opener)
        self.welcome = Welcome(self.opener)
        self.workspace = Workspace(session, self.notices)
        self.menus = Menus(self)
        self.toolbar = Toolbar(session, self.menus)
        self.workspace.training_offered.connect(self.toolbar.offer_training)
        self._manual: Manual | None = None
        self._searching = False

        self._views = QStackedWidget()
        self._views.addWidget(self.welcome)
        self._views.addWidget(self.workspace)
        self.addToolBar(self.toolbar)
        self.toolbar.hide()
        self.setCentralWidget(as_widget(column(self.recoveries, (self._views, 1), gap=0)))
        self.setStatusBar(self.status)
        self.setAcceptDrops(True)
        self.setWindowTitle("BACA")

        self.opener.replacing.connect(self.workspace.hide_page)
        self.opener.finished.connect(self._land)
        self.saver.changed.connect(self._show_title)
        self.saver.said.connect(self.status.say)
        self.saver.autosave_failed.connect(self._warn)
        self.workspace.said.connect(self.status.say)
        self._restore_layout()

    def go_to(self, name: str) -> Page:
        return self.workspace.go_to(name)

    def train(self) -> None:
        training.train(self.session, self._trained)

    def finish(self) -> None:
        from baca_gui.project.jobs import finish

        self.session.transform(finish, stage="Training on all documents", then=self._finished)

    def edit_settings(self) -> None:
        from baca_gui.ui.shell.settings_dialog import SettingsDialog

        session, state = self.session, self.session.state
        dialog = SettingsDialog(
            self,
            state.settings,
            state.corpus.classes,
            state.analyzer.language,
            session.trained and not state.settings.untrained,
            list(state.corpus.columns),
        )
        if dialogs.run(dialog) and (changes := dialog.changes()):
            training.choose_settings(self, session, **changes)

    def show_manual(self) -> None:
        from baca_gui.ui.shell.manual import Manual

        self._manual = self._manual or Manual(self)
        if page := PAGES.get(self.workspace.current_name):
            self._manual.show_topic(page.topic)
        self._manual.show()
        self._manual.raise_()
        self._manual.activateWindow()

    def _trained(self) -> None:
        from baca_gui.project.unlabelled import learnt_from

        state = self.session.state
        if state.settings.untrained:
            self.status.say(
                "There is nothing to learn from yet: label some documents, or write rules for two classes."
            )
        elif state.settings.only_my_rules:
            self.status.say("The model is just your rules. To learn more, untick Only my rules in Settings.")
        else:
            self.status.say(f"Trained on {learnt_from(state)}.")
        if self.workspace.current_name == "Corpus":
            self.go_to("Label" if self._searching else "Rules")

    def _finished(self) -> None:
        from baca_gui.project.unlabelled import learnt_from

        state = self.session.state
        rules = len(state.model.rules)
        text = (
            f"Finished: {counted(rules, 'rule')} from {learnt_from(state)}. The figures now come "
            "from a twin, which has the same edits and has not seen the held-back documents."
        )
        self._navigate(ShowRules(added=True))
        self.notices.post(Notice(text, "Classify new documents", lambda: self.go_to("Classify")))

    def _opened(self) -> None:
        self.status.say("")
        self._views.setCurrentWidget(self.workspace)
        self.toolbar.show()

    def _land(self) -> None:
        from baca_gui.project.screening.pool import MAX_KNOWN_WITHOUT_LABEL

        state = self.session.state
        self.workspace.navigation.setFocus()
        corpus = state.corpus
        unlabelled = not (corpus.classes or state.working)
        self.go_to("Label" if self._searching or unlabelled else "Rules" if state.working else "Corpus")
        one_kind = len(corpus.classes) < 2 and len(set(corpus.labels)) == 1
        if one_kind and (corpus.classes or len(corpus) <= MAX_KNOWN_WITHOUT_LABEL):
            self._offer_search()

    def _offer_search(self) -> None:
        def accept() -> None:
            self.notices.dismiss(notice)
            self._navigate(OpenLabelPage("screening"))

        text = "Are these all of a kind that you are looking for? BACA can find more of them in another file."
        notice = Notice(text, "Find more like these", accept)
        self.notices.post(notice)

    def _changed(self) -> None:
        from baca_gui.project.screening.judging import is_screening

        state = self.session.state
        theme.set_classes(state.class_order)
        self._show_title()
        searching = is_screening(state)
        began, self._searching = searching and not self._searching, searching
        if began and self.workspace.current_name == "Corpus":
            self.go_to("Label")

    def _show_title(self) -> None:
        # Qt takes "[*]" for the place of the unsaved mark, and a doubled one for itself.
        name = self.saver.name.replace("[*]", "[*][*]")
        self.setWindowTitle(f"{isolated(name) if is_right_to_left(name) else name}[*] – BACA")
        self.setWindowModified(self.saver.unsaved)

    def _complain(self, sentence: str) -> None:
        dialogs.tell(self, without_flags(sentence))

    def _warn(self, sentence: str) -> None:
        self.notices.post(Notice(sentence, warning=True))

    def _navigate(self, request: object) -> None:
        if isinstance(request, ShowDocuments):
            self.workspace.show_documents(request)
            return
        if isinstance(request, WriteReport):
            # It knows what has been measured, and need not show for that.
            self.workspace.page("Evaluate").reveal(request)
            return
        if isinstance(request, ProposeRule):
            # The editor needs the room.
            self.workspace.hide_documents()
        pages = {
            ExplainDocument: "Explain",
            OpenLabelPage: "Label",
            ShowShares: "Corpus",
        }
        self.go_to(pages.get(type(request), "Rules")).reveal(request)

    def _restore_layout(self) -> None:
        stored = QSettings()
        geometry = stored.value("geometry")
        if not (isinstance(geometry, QByteArray) and self.restoreGeometry(geometry)):
            room = self.screen().availableSize()
            self.resize(min(room.width(), 1440), min(room.height() - _TITLE_BAR_HEIGHT, 900))
        shown = bool(stored.value("history", False, bool))
        self.menus.history.setChecked(shown)
        self.workspace.history.setVisible(shown)

    def focusNextPrevChild(self, forward: bool) -> bool:
        return tab_order.move_focus(self, forward) or super().focusNextPrevChild(forward)

    def closeEvent(self, event: QCloseEvent) -> None:
        if not self.saver.may_leave(self.close):
            event.ignore()
            return
        self.session.stop()
        self.saver.discard_autosave()
        stored = QSettings()
        stored.setValue("geometry", self.saveGeometry())
        stored.setValue("history", self.menus.history.isChecked())
        if self._manual:
            self._manual.close()

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        if dialogs.dropped_paths(event):
            dialogs.accept_drop(event)
            self.welcome.show_dragging(True)

    def dragLeaveEvent(self, event: QDragLeaveEvent) -> None:
        self.welcome.show_dragging(False)

    def dropEvent(self, event: QDropEvent) -> None:
        self.welcome.show_dragging(False)
        dialogs.take_drop(event, self, self._open_dropped)

    def _open_dropped(self, paths: list[Path]) -> None:
        if len(paths) == 1:
            self.opener.open_path(paths[0])
        else:
            self._complain("Drop one file or one folder, and add the others with File > Add documents.")
