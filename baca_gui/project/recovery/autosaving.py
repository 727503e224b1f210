"""Autosaves, and finding those that a killed window left behind. A light import."""

from __future__ import annotations

import json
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
from baca_gui.project.recovery.locks import LockedPath, discard_abandoned, read_abandoned, recovery_folder

if TYPE_CHECKING:
    from baca_gui.project.state import State
    from baca_gui.project.storage import Stamp

_PROJECT, _ABOUT = "autosave.baca", "about.json"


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
        discard_abandoned(self.folder)


def abandoned_autosaves() -> list[AbandonedAutosave]:
    """The newest first. Those of running windows are left out."""
    return sorted(read_abandoned("window-*/", _described), key=lambda each: each.saved_at, reverse=True)


def _described(folder: Path) -> AbandonedAutosave | None:
    if not (folder / _PROJECT).exists():
        return None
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
        self._held: LockedPath | None = None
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
                state, folder / _PROJECT, progress, self._stamp or original, overwrite=True, private=True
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
                self._held.remove()
            self._held = self._about = self._stamp = None

    @contextmanager
    def _folder(self) -> Iterator[Path]:
        try:
            self._held = self._held or LockedPath.new("window-*")
            self._held.path.parent.mkdir(0o700, parents=True, exist_ok=True)
            self._held.path.mkdir(0o700, exist_ok=True)
            yield self._held.path
        except OSError as error:
            cause = error.strerror or error
            raise BacaError(
                f"Cannot autosave in {recovery_folder()} ({cause}): save the project yourself."
            ) from error
