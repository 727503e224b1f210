"""Telling what a running window keeps in the recovery folder from what a killed one left there.

Each window writes to a file or a folder of its own and holds a lock beside it. The system frees the
lock when the process ends, however it ends, so whatever has a free lock has been abandoned.
"""

import os
import secrets
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import TypeVar

from baca_gui.scratch import remove

T = TypeVar("T")


def recovery_folder() -> Path:
    """The user's own, or `BACA_RECOVERY_FOLDER` if that is set."""
    from platformdirs import user_state_path

    chosen = os.environ.get("BACA_RECOVERY_FOLDER")
    return Path(chosen) if chosen else user_state_path("baca", appauthor=False) / "recovery"


class LockedPath:
    """Locked from its making until `remove`. Raises OSError if another window holds the lock."""

    def __init__(self, path: Path) -> None:
        from filelock import FileLock

        self.path = path
        # It is taken on a worker and released on the UI thread.
        self.lock = FileLock(path.with_suffix(".lock"), timeout=0, mode=0o600, thread_local=False)
        self.lock.acquire()

    @classmethod
    def new(cls, pattern: str) -> "LockedPath":
        """Locked before the path exists, so that no other window takes it for abandoned."""
        recovery_folder().mkdir(0o700, parents=True, exist_ok=True)
        return cls(recovery_folder() / pattern.replace("*", secrets.token_hex(8)))

    def remove(self) -> None:
        remove(self.path)
        self.lock.release()
        remove(Path(self.lock.lock_file))


def discard_abandoned(path: Path) -> None:
    with suppress(OSError):
        LockedPath(path).remove()


def read_abandoned(pattern: str, read: Callable[[Path], T | None]) -> list[T]:
    """What `read` makes of each abandoned path. One that it gives None for is empty, and is removed."""
    found = []
    for path in sorted(recovery_folder().glob(pattern)):
        with suppress(OSError, ValueError, TypeError):
            held = LockedPath(path)
            try:
                if (each := read(path)) is None:
                    held.remove()
                else:
                    found.append(each)
            finally:
                held.lock.release()
    return found
