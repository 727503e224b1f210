"""The menu bar, and the actions that the toolbar shares with it."""

from __future__ import annotations

from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject
from PySide6.QtGui import QAction, QActionGroup, QKeySequence
from PySide6.QtWidgets import QMenu

from baca_gui import __version__
from baca_gui.corpus.samples import SAMPLES
from baca_gui.installation import is_app
from baca_gui.ui.files import merging, recent, versions
from baca_gui.ui.shell.workspace import PAGES
from baca_gui.ui.widgets import dialogs, theme
from baca_gui.ui.widgets.plain import action, as_caption, set_tip, shortened

if TYPE_CHECKING:
    from baca_gui.ui.shell.window import MainWindow

Key = QKeySequence.StandardKey
_ABOUT = (
    f"BACA {__version__}\n\nClassify text with rules that you can read and correct.\n\n"
    "Your documents stay on this computer. Built with Qt for Python, under the LGPL."
    + (" The licences of all that this app includes are in its file NOTICES.txt." if is_app() else "")
)


class Menus(QObject):
    def __init__(self, window: MainWindow) -> None:
        super().__init__(window)
        self._window, self._session = window, window.session
        self._need_corpus: list[QAction] = []
        self._need_model: list[QAction] = []
        bar = window.menuBar()
        self._file_menu(bar.addMenu("&File"))
        self._edit_menu(bar.addMenu("&Edit"))
        self._model_menu(bar.addMenu("&Model"))
        self._view_menu(bar.addMenu("&View"))
        self._help_menu(bar.addMenu("&Help"))
        self._session.changed.connect(self._refresh)
        self._session.worker.changed.connect(self._enable_jobs)
        self._refresh()

    def _file_menu(self, menu: QMenu) -> None:
        opener, saver = self._window.opener, self._window.saver
        self.open = action(menu, "Open…", opener.choose_file, shortcut=Key.Open, icon="folder-open-outline")
        set_tip(self.open, "Open a file of documents, or a project")
        action(menu, "Open a folder…", opener.choose_folder, shortcut="Ctrl+Shift+O")
        action(menu, "Import with options…", opener.choose_with_options)
        self._recent = menu.addMenu("Open recent")
        self._recent.aboutToShow.connect(self._list_recent)
        samples = menu.addMenu("Open a sample")
        for sample in SAMPLES:
            action(samples, sample.title, partial(opener.open_sample, sample))
        action(samples, "20 Newsgroups (download)", opener.open_newsgroups)
        menu.addSeparator()
        self._need_corpus += [
            action(menu, "Add documents…", opener.add_file),
            action(menu, "Add a folder of documents…", opener.add_folder),
        ]
        menu.addSeparator()
        self.save = action(menu, "Save", saver.save, shortcut=Key.Save, icon="content-save-outline")
        set_tip(self.save, "Save the project: its documents, settings, rules and edits")
        self._need_corpus += [self.save, action(menu, "Save as…", saver.save_as, shortcut="Ctrl+Shift+S")]
        menu.addSeparator()
        self._need_model += [
            action(menu, "Name this version…", partial(versions.name_version, self._window, self._session)),
            action(
                menu, "Compare versions…", partial(versions.compare_versions, self._window, self._session)
            ),
        ]
        menu.addSeparator()
        self._need_corpus += [
            action(menu, "Merge a copy…", partial(merging.choose_copy, self._window, self._session)),
            action(menu, "Import rules…", partial(self._exchange, "import_rules")),
        ]
        self._need_model += [
            action(menu, "Export rules…", partial(self._exchange, "export_rules"), shortcut="Ctrl+E"),
            action(menu, "Export model…", partial(self._exchange, "export_model")),
            action(menu, "Export report and codebook…", self._session.write_report),
        ]
        menu.addSeparator()
        action(menu, "Quit", self._window.close, shortcut="Ctrl+Q").setMenuRole(QAction.MenuRole.QuitRole)

    def _edit_menu(self, menu: QMenu) -> None:
        window, session = self._window, self._session
        self.undo = action(menu, "Undo", session.undo, shortcut=Key.Undo, icon="undo")
        self.redo = action(menu, "Redo", session.redo, icon="redo")
        redo_keys = [
            *QKeySequence.keyBindings(Key.Redo),
            QKeySequence("Ctrl+Y"),
            QKeySequence("Ctrl+Shift+Z"),
        ]
        self.redo.setShortcuts(list({keys.toString(): keys for keys in redo_keys}.values()))
        self.history = action(menu, "History", self._show_history, shortcut="Ctrl+Shift+H", icon="history")
        set_tip(self.history, "Named versions, and every step so far. Click a step to go back to it.")
        self.history.setCheckable(True)
        menu.addSeparator()
        self._need_corpus += [
            self.history,
            action(menu, "Find", window.workspace.focus_search, shortcut=Key.Find),
        ]

    def _model_menu(self, menu: QMenu) -> None:
        window = self._window
        self.train = action(menu, "Train", window.train, shortcut="Ctrl+T")
        set_tip(self.train, "Learn rules from the labelled documents. Your edits are kept.")
        self.finish = action(menu, "Finish", window.finish)
        self._cancel = action(menu, "Cancel the running job", window.status.cancel_job, shortcut="Ctrl+.")
        menu.addSeparator()
        self.settings = action(
            menu, "Settings…", window.edit_settings, shortcut="Ctrl+,", icon="tune-variant"
        )
        set_tip(self.settings, "The language, and how rules are learnt")
        # They belong to the project, so macOS must not move them to the application's menu.
        self.settings.setMenuRole(QAction.MenuRole.NoRole)
        self._need_corpus += [self.settings]

    def _view_menu(self, menu: QMenu) -> None:
        for number, name in enumerate(PAGES, 1):
            self._need_corpus.append(
                action(menu, name, partial(self._window.go_to, name), shortcut=f"Ctrl+{number}")
            )
        menu.addSeparator()
        looks = menu.addMenu("Appearance")
        group = QActionGroup(looks)
        for mode, title in theme.MODES.items():
            choice = group.addAction(action(looks, title, partial(theme.choose, mode)))
            choice.setCheckable(True)
            choice.setChecked(mode == theme.chosen())

    def _help_menu(self, menu: QMenu) -> None:
        action(menu, "Guide", self._window.show_manual, shortcut="F1")
        about = action(menu, "About BACA", lambda: dialogs.tell(self._window, _ABOUT, "About BACA"))
        about.setMenuRole(QAction.MenuRole.AboutRole)

    def _list_recent(self) -> None:
        self._recent.clear()
        paths = recent.recent_paths()
        for path in paths:
            action(
                self._recent,
                f"{path.name}  –  {path.parent.name}",
                partial(self._window.opener.open_path, path),
            )
        self._recent.addSeparator()
        action(self._recent, "Clear this list", recent.forget_all).setEnabled(bool(paths))

    def _exchange(self, command: str) -> None:
        from baca_gui.ui.files import exchange

        getattr(exchange, command)(self._window, self._session)

    def _show_history(self) -> None:
        self._window.workspace.history.setVisible(self.history.isChecked())

    def _enable_jobs(self) -> None:
        session = self._session
        self.train.setEnabled(session.history is not None and not session.transforming)
        dataset = session.state.dataset if session.trained else None
        if dataset and session.state.settings.mines_nothing:
            self.finish.setEnabled(False)
            set_tip(self.finish, "The model is just your rules, so there is nothing more to learn.")
        elif dataset and dataset.training_rows.size == dataset.final_rows.size:
            self.finish.setEnabled(False)
            set_tip(self.finish, "The model has learnt from every labelled document outside the test set.")
        else:
            self.finish.setEnabled(session.trained and not session.transforming)
            set_tip(self.finish, "Learn from the held-back documents too, and list what that changes.")
        self._cancel.setEnabled(session.worker.shown is not None)

    def _refresh(self) -> None:
        self._enable_jobs()
        history = self._session.history
        for each in self._need_corpus:
            each.setEnabled(history is not None)
        for each in self._need_model:
            each.setEnabled(self._session.trained)
        labels = (history.undo_label, history.redo_label) if history else (None, None)
        for each, verb, label in zip((self.undo, self.redo), ("Undo", "Redo"), labels, strict=True):
            text = f"{verb}: {shortened(label, 60)}" if label else verb
            each.setEnabled(label is not None)
            each.setText(as_caption(text))
            set_tip(each, text)
