"""Naming, renaming, deleting, restoring and comparing the project's versions."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QDialog, QLineEdit, QPlainTextEdit, QWidget

from baca_gui.errors import BacaError
from baca_gui.ui.files.saving import SAVE
from baca_gui.ui.widgets import dialogs, host
from baca_gui.ui.widgets.layout import column
from baca_gui.ui.widgets.plain import Label
from baca_gui.ui.widgets.theme import MARGIN

if TYPE_CHECKING:
    from baca_gui.project.versions.version import Version
    from baca_gui.ui.core.session import Session

    Versions = tuple[Version, ...]

_MILLISECONDS_BETWEEN_TRIES = 100


def name_version(parent: QWidget, session: Session) -> None:
    from baca_gui.project.versions import naming
    from baca_gui.project.versions.version import joined

    dialog = VersionDialog(parent, session.state.versions)
    if not dialogs.run(dialog):
        return
    name, note = dialog.name.text(), dialog.note.toPlainText()

    def done(named: Versions) -> None:
        _change(session, lambda versions: joined(versions, named[-1:]))
        host.say(f"Kept the version “{named[-1].name}” in the project.")

    def keep(_: object) -> None:
        job = partial(naming.named, session.state, name, note)
        # As an export, so that closing the window meanwhile asks first.
        session.worker.start(f"export version {name}", job, done, "Keeping the version")

    session.with_model(keep)


def edit_version(parent: QWidget, session: Session, version: Version) -> None:
    from baca_gui.project.versions import naming

    dialog = VersionDialog(parent, naming.without(session.state.versions, version.name), version)
    if dialogs.run(dialog):
        name, note = dialog.name.text(), dialog.note.toPlainText()
        _change(session, lambda versions: naming.renamed(versions, version.name, name, note))


def delete_version(parent: QWidget, session: Session, version: Version) -> None:
    from baca_gui.project.versions import naming

    question = f"Delete the version “{version.name}”? Undo does not bring it back."
    if dialogs.confirm(parent, "Delete a version", question, "Delete"):
        _change(session, lambda versions: naming.without(versions, version.name))


def restore_version(session: Session, version: Version) -> None:
    from baca_gui.project.versions.restoring import restore

    said = f"Restored “{version.name}”. The documents and labels are today's. Undo takes it back."
    session.transform(restore, version.name, stage="Restoring the version", then=lambda: host.say(said))


def compare_versions(parent: QWidget, session: Session, version: Version | None = None) -> None:
    """That version, or else the latest that differs, with the project as it stands."""
    from baca_gui.ui.files.compare_dialog import CompareDialog

    dialog = CompareDialog(parent, session, version)
    try:
        dialogs.run(dialog)
    finally:
        dialog.close_jobs()


def _change(session: Session, change: Callable[[Versions], Versions]) -> None:
    history = session.history

    def attempt() -> None:
        if history is None or session.history is not history:
            return
        # A save that is under way would end by calling the project saved.
        if session.worker.busy(SAVE):
            QTimer.singleShot(_MILLISECONDS_BETWEEN_TRIES, session, attempt)
            return
        history.set_versions(change(history.state.versions))
        session.go_to(history.position)

    attempt()


class VersionDialog(QDialog):
    def __init__(self, parent: QWidget, others: Sequence[Version], version: Version | None = None) -> None:
        super().__init__(parent)
        self._others = others
        self.setWindowTitle("Rename the version" if version else "Name this version")
        self.setMinimumWidth(460)
        self.name = QLineEdit(version.name if version else "")
        self.name.setAccessibleName("Name")
        self.name.selectAll()
        self.note = QPlainTextEdit(version.note if version else "")
        self.note.setAccessibleName("Note")
        self.note.setPlaceholderText("What changed, and why")
        self.note.setTabChangesFocus(True)
        self.note.setMaximumHeight(6 * self.fontMetrics().height())
        self.problem = Label(role="bad", wrap=True)
        self.name.textEdited.connect(self.problem.clear)
        about = "The rules, lists and settings are kept in the project as they stand, to restore or compare."
        parts = [] if version else [Label(about, "muted", wrap=True)]
        fields = Label("Name"), self.name, Label("Note"), self.note, self.problem
        self.setLayout(column(*parts, *fields, dialogs.buttons(self, "Keep"), margin=MARGIN))

    def accept(self) -> None:
        from baca_gui.project.versions.naming import checked_name

        try:
            checked_name(self.name.text(), self._others)
        except BacaError as error:
            self.problem.setText(str(error))
            self.name.setFocus()
        else:
            super().accept()
