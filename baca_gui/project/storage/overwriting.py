"""Telling a file that someone worked on from one that training would only make again."""

from pathlib import Path

from baca_gui.errors import BacaError
from baca_gui.progress import SILENT
from baca_gui.project.storage.archive import reading
from baca_gui.project.storage.summary import Summary


def holds_work(path: Path) -> bool:
    """The command line writes a final model alone; anything else was saved from the window."""
    try:
        with reading(path, SILENT) as reader:
            return set(Summary.read(reader).models) != {"final"}
    except BacaError:
        # It may be from a newer version.
        return path.stat().st_size > 0
