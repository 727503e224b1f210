"""Errors that nobody caught: a dialog for the user, and a log that holds none of their text."""

import platform
import sys
import threading
import time
import traceback
from contextlib import suppress
from datetime import datetime
from pathlib import Path
from types import TracebackType

from PySide6.QtCore import QObject, Qt, Signal
from PySide6.QtWidgets import QApplication, QWidget

from baca_gui import __version__
from baca_gui.errors import NO_MEMORY, BacaError, lacks_memory
from baca_gui.project.recovery.locks import recovery_folder
from baca_gui.ui.widgets import dialogs
from baca_gui.wording import without_flags

_MAX_LOG_BYTES = 1_000_000
# An error in painting comes back as soon as its dialog has gone.
_SECONDS_BEFORE_REPEAT = 30


def log_path() -> Path:
    return recovery_folder() / "errors.log"


def described(error: BaseException) -> str:
    """The types and the lines of code. An exception's message can quote a document, so it is left out."""
    chain: list[BaseException] = []
    cause: BaseException | None = error
    while cause is not None and cause not in chain:
        chain.append(cause)
        cause = cause.__cause__ or cause.__context__
    return "\nwhich led to\n".join(
        "".join(traceback.format_tb(each.__traceback__)) + type(each).__name__ for each in reversed(chain)
    )


def _log(report: str) -> None:
    path = log_path()
    versions = f"BACA {__version__}, Python {platform.python_version()}, {platform.platform()}"
    with suppress(OSError):
        path.parent.mkdir(0o700, parents=True, exist_ok=True)
        if path.exists() and path.stat().st_size > _MAX_LOG_BYTES:
            path.replace(path.with_suffix(".old.log"))
        with path.open("a", encoding="utf-8", errors="replace") as log:
            log.write(f"{datetime.now():%Y-%m-%d %H:%M:%S} {versions}\n{report}\n\n")


class CrashReporter(QObject):
    crashed = Signal()
    _raised = Signal(object)

    def __init__(self, window: QWidget) -> None:
        super().__init__(window)
        self._window = window
        self._showing = False
        self._shown_at: dict[str, float] = {}
        # Queued, since the error may come from another thread or from the middle of painting.
        self._raised.connect(self._show, Qt.ConnectionType.QueuedConnection)

    def install(self) -> None:
        sys.excepthook = self.report
        threading.excepthook = lambda raised: self._raised.emit(raised.exc_value)

    def report(self, _kind: type, error: BaseException, _trace: TracebackType | None) -> None:
        self._raised.emit(error)

    def _show(self, error: BaseException) -> None:
        if isinstance(error, BacaError):
            self._tell(without_flags(str(error)))
            return
        if lacks_memory(error):
            self.crashed.emit()
            self._tell(f"{NO_MEMORY} Your work is still open, and can be saved.")
            return
        report, now = described(error), time.monotonic()
        if now < self._shown_at.get(report, -_SECONDS_BEFORE_REPEAT) + _SECONDS_BEFORE_REPEAT:
            return
        self._shown_at[report] = now
        _log(report)
        self.crashed.emit()
        self._tell(
            f"BACA met an unexpected error ({type(error).__name__}) and could not finish that step. "
            "Your work is still open, and can be saved.\n\n"
            f"The details hold none of your text. They are also in {log_path()}",
            report,
        )
        self._shown_at[report] = time.monotonic()

    def _tell(self, text: str, details: str = "") -> None:
        if self._showing:
            return
        self._showing = True
        try:
            dialogs.tell(QApplication.activeModalWidget() or self._window, text, details=details)
        finally:
            self._showing = False
