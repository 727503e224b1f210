"""Autosaves, and finding those that a killed window left behind. A light import.

Each window writes to a folder of its own and holds a lock beside it. The system frees the lock
when the process ends, however it ends, so a folder whose lock is free has been abandoned.
"""

from __future__ import annotations

import json
import os
import secrets
import shutil
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path
from typing import TYPE_CHECKING, Any

from baca_gui.access import OPEN, limited_to
from baca_gui.errors import BacaError
from baca_gui.files import replacing
from baca_gui.progress import SILENT, Progress

if TYPE_CHECKING:
    from filelock import BaseFileLock

    from baca_gui.project.state import State
    from baca_gui.project.storage import Stamp

_PROJECT, _ABOUT = "autosave.baca", "about.json"
_PREFIX = "window-"


def recovery_folder() -> Path:
    """The user's own, or `BACA_RECOVERY_FOLDER` if that is set."""
    from platformdirs import user_state_path

    chosen = os.environ.get("BACA_RECOVERY_FOLDER")
    return Path(chosen) if chosen else user_state_path("baca", appauthor=False) / "recovery"


def _lock_beside(folder: Path) -> BaseFileLock:
    from filelock import FileLock

    # It is taken on a worker and released on the UI thread.
    return FileLock(folder.with_suffix(".lock"), timeout=0, mode=0o600, thread_local=False)


def _remove(folder: Path, lock: BaseFileLock) -> None:
    shutil.rmtree(folder, ignore_errors=True)
    lock.release()
    with suppress(OSError):
        Path(lock.lock_file).unlink()


@dataclass(frozen=True)
class AbandonedAutosave:
    """Unsaved work from a window that is no longer running."""

    folder: Path
    name: str
    saved_at: datetime
    original: Path | None
    """The project file that the window had open, if any."""
    original_digest: str

    def recover(self, progress: Progress = SILENT) -> tuple[State, Stamp | None]:
        """The work, and the stamp for saving it to its original. The autosave stays: see `Autosave.adopt`."""
        from baca_gui.project.storage import Stamp, open_project

        state, own = open_project(self.folder / _PROJECT, progress)
        stamp = Stamp(self.original, self.original_digest, notices=own.notices) if self.original else None
        return state, stamp

    def discard(self) -> None:
        with suppress(OSError), _lock_beside(self.folder) as lock:
            _remove(self.folder, lock)


def abandoned_autosaves() -> list[AbandonedAutosave]:
    """The newest first. Those of running windows are left out."""
    found = []
    for folder in recovery_folder().glob(f"{_PREFIX}*/"):
        # A lock that is held raises a kind of OSError.
        with suppress(OSError), _lock_beside(folder) as lock:
            if (folder / _PROJECT).exists():
                found.append(_described(folder))
            else:
                _remove(folder, lock)
    return sorted(found, key=lambda each: each.saved_at, reverse=True)


def _described(folder: Path) -> AbandonedAutosave:
    saved_at = datetime.fromtimestamp((folder / _PROJECT).stat().st_mtime)
    with suppress(OSError, ValueError):
        match json.loads((folder / _ABOUT).read_bytes()):
            case {"name": str(name), "original": str(original), "digest": str(digest)}:
                return AbandonedAutosave(folder, name, saved_at, Path(original) if original else None, digest)
    return AbandonedAutosave(folder, "Untitled", saved_at, None, "")


class Autosave:
    """One window's autosave. Nothing touches the disk before the first `save` or `adopt`.

    Cancel a running `save` before calling another method, which would otherwise wait for it.
    """

    def __init__(self) -> None:
        self._name = _PREFIX + secrets.token_hex(8)
        self._held: tuple[Path, BaseFileLock] | None = None
        self._turn = threading.Lock()
        self._about: dict[str, Any] | None = None
        self._stamp: Stamp | None = None

    def save(self, state: State, original: Stamp | None = None, progress: Progress = SILENT) -> None:
        """`original` is the stamp of the project's own file, if it has one."""
        from baca_gui.project.storage import save_project

        about = {
            "name": original.path.stem if original else state.corpus.name,
            "original": str(original.path) if original else "",
            "digest": original.digest if original else "",
        }
        # Its folder is private. The file's own permissions would pass to the recovered project.
        with self._turn, limited_to(OPEN, instead=True):
            progress.check()
            with self._folder() as folder:
                if about != self._about or not (folder / _ABOUT).exists():
                    # First, so that a kill cannot leave one project's work under another's name.
                    (folder / _PROJECT).unlink(missing_ok=True)
                    with replacing(folder / _ABOUT) as scratch:
                        scratch.write_text(json.dumps(about), "ascii")
                    self._about = about
            self._stamp = save_project(
                state, folder / _PROJECT, progress, self._stamp or original, overwrite=True
            )

    def adopt(self, abandoned: AbandonedAutosave) -> None:
        """Makes recovered work this window's autosave, to be offered again only after another kill."""
        with self._turn, self._folder() as folder:
            (folder / _PROJECT).unlink(missing_ok=True)
            self._about = self._stamp = None
            with suppress(OSError, ValueError):
                shutil.copyfile(abandoned.folder / _ABOUT, folder / _ABOUT)
                self._about = json.loads((folder / _ABOUT).read_bytes())
            # Another window may have recovered it too.
            with suppress(FileNotFoundError):
                (abandoned.folder / _PROJECT).replace(folder / _PROJECT)
        abandoned.discard()

    def discard(self) -> None:
        """For when the work was saved or given up. A later `save` starts afresh."""
        with self._turn:
            if self._held:
                _remove(*self._held)
            self._held = self._about = self._stamp = None

    @contextmanager
    def _folder(self) -> Iterator[Path]:
        folder = self._held[0] if self._held else recovery_folder() / self._name
        try:
            folder.parent.mkdir(0o700, parents=True, exist_ok=True)
            if self._held is None:
                # Locked before the folder exists, so that no other window takes it for abandoned.
                lock = _lock_beside(folder)
                lock.acquire()
                self._held = folder, lock
            folder.mkdir(0o700, exist_ok=True)
            yield folder
        except OSError as error:
            cause = error.strerror or error
            raise BacaError(
                f"Cannot autosave in {folder.parent} ({cause}): save the project yourself."
            ) from error
