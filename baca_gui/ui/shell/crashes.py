"""Errors that nobody caught: a dialog for the user, and a log that holds none of their text."""

import sys
import threading
import time
from types import TracebackType

from PySide6.QtCore import QObject, Qt, Signal
from PySide6.QtWidgets import QApplication, QWidget

from baca_gui.errors import NO_MEMORY, BacaError, lacks_memory
from baca_gui.ui.shell.error_log import described, log, log_path
from baca_gui.ui.widgets import dialogs
from baca_gui.wording import without_flags

# An error in painting comes back as soon as its dialog has gone.
_SECONDS_BEFORE_REPEAT = 30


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
        log(report)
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
