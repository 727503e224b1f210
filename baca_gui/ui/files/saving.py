"""Saving the project, autosaving it, and asking before unsaved work is left."""

from __future__ import annotations

import time
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject, QTimer, Signal
from PySide6.QtWidgets import QWidget

from baca_gui.access import OPEN, limited_to
from baca_gui.errors import BacaError
from baca_gui.progress import Progress
from baca_gui.project.recovery.autosaving import AbandonedAutosave, Autosave
from baca_gui.ui.core.session import Session
from baca_gui.ui.files import recent
from baca_gui.ui.files.merging import merge_copy
from baca_gui.ui.widgets import dialogs
from baca_gui.ui.widgets.plain import Handler

if TYPE_CHECKING:
    from baca_gui.project.storage import Stamp

# Autosave waits for a pause, since it would make a drag stutter; but steady work must be saved too.
AUTOSAVE_MS = 1000
_MAX_SECONDS_UNSAVED = 8
SAVE, _AUTOSAVE = "save", "autosave"


class Saver(QObject):
    changed = Signal()
    """The project's file is another, or was saved."""
    said = Signal(str)
    autosave_failed = Signal(str)

    def __init__(self, window: QWidget, session: Session) -> None:
        super().__init__(window)
        self.stamp: Stamp | None = None
        self._window, self._session = window, session
        self._autosave = Autosave()
        self._waiting: list[Handler] = []
        self._timer = QTimer(self, singleShot=True, interval=AUTOSAVE_MS)
        self._put_off_until = 0.0
        self._timer.timeout.connect(self.autosave_now)
        session.opened.connect(self._start_afresh)
        session.changed.connect(self._schedule)

    @property
    def name(self) -> str:
        return self.stamp.path.stem if self.stamp else self._session.state.corpus.name

    @property
    def unsaved(self) -> bool:
        return self._session.history is not None and self._session.history.unsaved

    def attach(self, stamp: Stamp | None, recovered: AbandonedAutosave | None = None) -> None:
        """Says where the project that was just opened came from."""
        self.stamp = stamp
        if recovered and self._session.history:
            self._session.history.mark_saved(None)
            self._autosave.adopt(recovered)
        self.changed.emit()

    def save(self, then: Handler | None = None) -> None:
        if self._session.worker.busy(SAVE):
            # The next save needs this one's stamp.
            self._waiting.append(lambda: self.save(then))
        elif self.stamp:
            self._write(self.stamp.path, then)
        else:
            self.save_as(then)

    def save_as(self, then: Handler | None = None) -> None:
        from baca_gui.project.storage import SUFFIX

        title = "Save the project (the file contains your documents)"
        formats = {SUFFIX: "BACA project, with its documents"}
        if path := dialogs.save_path(self._window, title, self.name, formats):
            self._write(path, then)

    def may_leave(self, try_again: Handler) -> bool:
        """Whether the project can be left now. If it is saved first, `try_again` is called after that."""
        if self._session.worker.busy(SAVE):
            self._waiting.append(try_again)
            return False
        unfinished = "A file is still being exported. If you go on, it is not written."
        if self._session.worker.exporting and not dialogs.confirm(
            self._window, "Export", unfinished, "Go on"
        ):
            return False
        if not self.unsaved:
            return True
        question = f'Save the changes to "{self.name}"?\n\nIf you do not, they are lost.'
        choice = dialogs.ask(self._window, "Unsaved work", question, ["Save", "Don't save", dialogs.CANCEL])
        if choice == "Save":
            self.save(try_again)
        return choice == "Don't save"

    def autosave_now(self) -> None:
        session = self._session
        if session.worker.busy(_AUTOSAVE):
            self._timer.start()
        elif self.unsaved:
            state, stamp = session.state, self.stamp
            session.worker.start(
                _AUTOSAVE,
                lambda progress: self._autosave.save(state, stamp, progress),
                lambda _: None,
                failed=lambda error: self.autosave_failed.emit(str(error)),
            )

    def autosave_before_exit(self) -> None:
        """On this thread, since the process is about to end."""
        self._session.stop()
        if self.unsaved:
            self._autosave.save(self._session.state, self.stamp)

    def discard_autosave(self) -> None:
        self._timer.stop()
        self._session.worker.cancel(_AUTOSAVE)
        self._autosave.discard()

    def _start_afresh(self) -> None:
        self.stamp = None
        self.discard_autosave()

    def _schedule(self) -> None:
        if not self.unsaved:
            self.discard_autosave()
            return
        if not self._timer.isActive():
            self._put_off_until = time.monotonic() + _MAX_SECONDS_UNSAVED
        if time.monotonic() < self._put_off_until:
            self._timer.start()

    def _write(self, path: Path, then: Handler | None, overwrite: bool = False) -> None:
        from baca_gui.project.storage import FileChanged, save_project

        history, stamp = self._session.history, self.stamp
        assert history is not None
        step, state = history.step, history.state

        def write(progress: Progress) -> Stamp:
            # It holds its own documents, and nothing else that the window shows.
            with limited_to(OPEN, instead=True):
                return save_project(state, path, progress, stamp, overwrite)

        def done(written: Stamp) -> None:
            self.stamp = written
            history.mark_saved(step)
            recent.remember(path)
            self._schedule()
            self.changed.emit()
            self.said.emit(f"Saved {path.name}, with its documents.")
            waiting, self._waiting = self._waiting, []
            for handler in filter(None, [then, *waiting]):
                handler()

        def failed(error: BacaError) -> None:
            self._waiting.clear()
            if isinstance(error, FileChanged):
                self._resolve_conflict(path, then)
            else:
                dialogs.tell(self._window, str(error), "Not saved")

        self._session.worker.start(SAVE, write, done, "Saving the project", failed, self._waiting.clear)

    def _resolve_conflict(self, path: Path, then: Handler | None) -> None:
        text = (
            f'Another window or program has changed "{path.name}" since this window read it.\n\n'
            "Merge to keep the work of both in it: you see what changes first. Or save under another name. "
            "Overwriting loses the other work."
        )

        def save_merged(stamp: Stamp) -> None:
            # If the file has changed once more, the question comes again.
            self.stamp = stamp
            self.save(then)

        choices = ["Merge…", "Save as…", "Overwrite", dialogs.CANCEL]
        choice = dialogs.ask(self._window, "Not saved", text, choices)
        if choice == "Merge…":
            merge_copy(self._window, self._session, path, save_merged)
        elif choice == "Save as…":
            self.save_as(then)
        elif choice == "Overwrite":
            self._write(path, then, overwrite=True)
