"""The files that were last opened or saved."""

from pathlib import Path

from PySide6.QtCore import QSettings

from baca_gui.ui.widgets.dialogs import start_beside

_MAX_PATHS = 8


def recent_paths() -> list[Path]:
    """The newest first."""
    stored = QSettings().value("recent", [], list)
    return [Path(str(each)) for each in stored] if isinstance(stored, list) else []


def remember(path: Path) -> None:
    path = path.resolve()
    start_beside(path)
    _store([path, *(each for each in recent_paths() if each != path)][:_MAX_PATHS])


def forget_all() -> None:
    _store([])


def _store(paths: list[Path]) -> None:
    QSettings().setValue("recent", [str(path) for path in paths])
