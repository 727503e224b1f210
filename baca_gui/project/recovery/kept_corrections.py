"""Corrections to classified documents, kept on disk until they are exported, learnt from or given up.

As with autosaves, each window writes its own file and holds a lock beside it, which ends with the process.
"""

import json
import secrets
import threading
from collections.abc import Mapping, Sequence
from contextlib import suppress
from hashlib import blake2b
from pathlib import Path
from typing import NamedTuple

from filelock import BaseFileLock, FileLock

from baca_gui.access import PRIVATE, limited_to
from baca_gui.corpus.labels import Labels
from baca_gui.errors import BacaError
from baca_gui.files import replacing
from baca_gui.progress import SILENT, Progress
from baca_gui.project.recovery.autosaving import recovery_folder
from baca_gui.serving.classified import Classified

_PREFIX = "corrections-"


class AbandonedCorrections(NamedTuple):
    """Corrections from a window that is no longer running."""

    file: Path
    source: Path
    corrections: list[tuple[int, str, Labels]]
    """Each one's row, the digest of its text, and its labels."""

    def placed(self, texts: Sequence[str]) -> dict[int, Labels]:
        """By row. They follow their texts, since the file may have been sorted or edited meanwhile."""
        digests = list(map(_digest, texts))
        rows = {digest: row for row, digest in enumerate(digests)}
        return {
            row if digests[row : row + 1] == [digest] else rows[digest]: labels
            for row, digest, labels in self.corrections
            if digest in rows
        }

    def discard(self) -> None:
        _remove(self.file, _lock(self.file))


def abandoned_corrections() -> list[AbandonedCorrections]:
    found = []
    for file in sorted(recovery_folder().glob(f"{_PREFIX}*.json")):
        # A lock that is held raises a kind of OSError.
        with suppress(OSError, ValueError, TypeError), _lock(file):
            source, *lines = map(json.loads, file.read_bytes().splitlines())
            found.append(
                AbandonedCorrections(file, Path(source), [(row, text, tuple(to)) for row, text, to in lines])
            )
    return found


class KeptCorrections:
    """One window's. Cancel a running `save` before `discard`, which would otherwise wait for it."""

    def __init__(self) -> None:
        self._file = recovery_folder() / f"{_PREFIX}{secrets.token_hex(8)}.json"
        self._lock: BaseFileLock | None = None
        self._turn = threading.Lock()

    def save(
        self, classified: Classified, corrections: Mapping[int, Labels], progress: Progress = SILENT
    ) -> None:
        with self._turn:
            progress.check()
            try:
                self._file.parent.mkdir(0o700, parents=True, exist_ok=True)
                self._lock = self._lock or _lock(self._file).acquire().lock
            except OSError as error:
                raise BacaError(
                    f"Cannot keep a copy of your corrections in {self._file.parent}: export them yourself."
                ) from error
            with (
                limited_to(PRIVATE),
                replacing(self._file) as scratch,
                scratch.open("w", encoding="ascii") as file,
            ):
                print(json.dumps(str(classified.source.resolve())), file=file)
                for row, labels in corrections.items():
                    progress.check()
                    print(json.dumps([row, _digest(classified.texts[row]), labels]), file=file)

    def discard(self) -> None:
        with self._turn:
            if self._lock:
                _remove(self._file, self._lock)
            self._lock = None


def _digest(text: str) -> str:
    return blake2b(text.encode("utf-8", "surrogatepass"), digest_size=8).hexdigest()


def _lock(file: Path) -> BaseFileLock:
    # It is taken on a worker and released on the UI thread.
    return FileLock(file.with_suffix(".lock"), timeout=0, mode=0o600, thread_local=False)


def _remove(file: Path, lock: BaseFileLock) -> None:
    with suppress(OSError):
        file.unlink()
    lock.release()
    with suppress(OSError):
        Path(lock.lock_file).unlink()
