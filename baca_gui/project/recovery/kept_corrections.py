"""Corrections and checks of classified documents, on disk until they are exported, learnt or given up."""

import json
import threading
from collections.abc import Mapping, Sequence
from hashlib import blake2b
from pathlib import Path
from typing import NamedTuple

from baca_gui.access import PRIVATE, limited_to
from baca_gui.corpus.labels import Labels
from baca_gui.errors import BacaError
from baca_gui.evaluation.drift.checking import Verdicts
from baca_gui.files import replacing
from baca_gui.progress import SILENT, Progress
from baca_gui.project.recovery.locks import LockedPath, discard_abandoned, read_abandoned, recovery_folder
from baca_gui.serving.classified import Classified

_FILES = "corrections-*.json"


class AbandonedCorrections(NamedTuple):
    """Corrections from a window that is no longer running."""

    file: Path
    source: Path
    corrections: list[tuple[int, str, Labels]]
    """Each one's row, the digest of its text, and its labels."""
    checks: list[tuple[int, str, Labels, bool]]
    """The same, with the labels that were checked, and whether they were right."""

    def placed(self, texts: Sequence[str]) -> tuple[dict[int, Labels], Verdicts]:
        """By row. They follow their texts, since the file may have been sorted or edited meanwhile."""
        digests = list(map(_digest, texts))
        rows = {digest: row for row, digest in enumerate(digests)}

        def moved(row: int, digest: str) -> int:
            return row if digests[row : row + 1] == [digest] else rows[digest]

        return (
            {moved(row, text): labels for row, text, labels in self.corrections if text in rows},
            {(moved(row, text), labels): right for row, text, labels, right in self.checks if text in rows},
        )

    def discard(self) -> None:
        discard_abandoned(self.file)


def abandoned_corrections() -> list[AbandonedCorrections]:
    return read_abandoned(_FILES, _read)


def _read(file: Path) -> AbandonedCorrections:
    source, *lines = map(json.loads, file.read_bytes().splitlines())
    corrections, checks = [], []
    for row, text, labels, *verdict in lines:
        if verdict:
            checks.append((row, text, tuple(labels), bool(verdict[0])))
        else:
            corrections.append((row, text, tuple(labels)))
    return AbandonedCorrections(file, Path(source), corrections, checks)


class KeptCorrections:
    """One window's copy. Cancel a running `save` before `discard`, which would otherwise wait for it."""

    def __init__(self) -> None:
        self._held: LockedPath | None = None
        self._turn = threading.Lock()

    def save(
        self,
        classified: Classified,
        corrections: Mapping[int, Labels],
        verdicts: Verdicts,
        progress: Progress = SILENT,
    ) -> None:
        with self._turn:
            progress.check()
            try:
                self._held = self._held or LockedPath.new(_FILES)
                self._held.path.parent.mkdir(0o700, parents=True, exist_ok=True)
            except OSError as error:
                raise BacaError(
                    f"Cannot keep a copy of your work in {recovery_folder()}: export it yourself."
                ) from error
            with (
                limited_to(PRIVATE),
                replacing(self._held.path) as scratch,
                scratch.open("w", encoding="ascii") as file,
            ):
                print(json.dumps(str(classified.source.resolve())), file=file)
                for row, labels in corrections.items():
                    progress.check()
                    print(json.dumps([row, _digest(classified.texts[row]), labels]), file=file)
                for (row, labels), right in verdicts.items():
                    print(json.dumps([row, _digest(classified.texts[row]), labels, right]), file=file)

    def discard(self) -> None:
        with self._turn:
            if self._held:
                self._held.remove()
            self._held = None


def _digest(text: str) -> str:
    return blake2b(text.encode("utf-8", "surrogatepass"), digest_size=8).hexdigest()
