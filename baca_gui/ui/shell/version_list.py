"""The project's named versions, newest first, above its steps of undo."""

from __future__ import annotations

from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QListWidget, QListWidgetItem, QWidget

from baca_gui.ui.core.session import Session
from baca_gui.ui.files import versions
from baca_gui.ui.widgets.layout import STRETCH, as_widget, column, row
from baca_gui.ui.widgets.plain import Button, IconButton, Label, Link, action, as_tip, shortened
from baca_gui.wording import counted

if TYPE_CHECKING:
    from baca_gui.project.versions.version import Version

_MAX_IN_VIEW = 5


class VersionList(QWidget):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self._shown: tuple[Version, ...] = ()
        self.list = QListWidget()
        self.list.setAccessibleName("Versions")
        self.list.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.list.setContextMenuPolicy(Qt.ContextMenuPolicy.ActionsContextMenu)
        self.list.itemActivated.connect(self._compare)
        action(self.list, "Compare with the project as it stands", self._compare)
        action(self.list, "Restore", self._restore)
        action(self.list, "Rename, or change the note…", self._edit, shortcut="F2")
        action(self.list, "Delete the version…", self._delete, shortcut="Del")
        self.name = Link("Name this one…", partial(versions.name_version, self, session))
        restore_tip = "Make it the model again. What it replaces is kept as a version."
        buttons = row(
            Button("Compare", self._compare, tip="What has changed since, and the page to sign that off"),
            Button("Restore", self._restore, tip=restore_tip),
            STRETCH,
            IconButton("pencil-outline", "Rename the version, or change its note", self._edit),
            gap=4,
        )
        self._body = as_widget(column(self.list, buttons))
        self.setLayout(column(row(Label("Versions", "heading"), STRETCH, self.name), self._body))
        self._body.hide()

    def refresh(self) -> None:
        self.name.setEnabled(self._session.trained)
        shown = self._session.state.versions[::-1]
        if shown == self._shown:
            return
        kept = max(0, self.list.currentRow()) if len(shown) == len(self._shown) else 0
        self._shown = shown
        self.list.clear()
        for each in shown:
            item = QListWidgetItem(f"{shortened(each.name, 60)}\n{each.when}", self.list)
            about = f"{counted(each.rules, 'rule')}, fingerprint {each.fingerprint}"
            item.setToolTip(as_tip("\n".join(filter(None, [each.name, each.note, about]))))
        self.list.setCurrentRow(kept)
        self._body.setVisible(bool(shown))
        self.list.setFixedHeight(max(0, self.list.sizeHintForRow(0)) * min(len(shown), _MAX_IN_VIEW) + 6)

    @property
    def _chosen(self) -> Version:
        return self._shown[max(0, self.list.currentRow())]

    def _compare(self) -> None:
        versions.compare_versions(self, self._session, self._chosen)

    def _restore(self) -> None:
        versions.restore_version(self._session, self._chosen)

    def _edit(self) -> None:
        versions.edit_version(self, self._session, self._chosen)

    def _delete(self) -> None:
        versions.delete_version(self, self._session, self._chosen)
