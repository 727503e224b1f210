"""Work such as measuring a curve, which gives way to everything that the user waits for."""

import time
from collections.abc import Callable
from typing import Any, TypeVar

from PySide6.QtCore import QEvent, QObject, QTimer
from PySide6.QtWidgets import QWidget

from baca_gui.errors import BacaError
from baca_gui.progress import Progress
from baca_gui.ui.core.session import Session

Result = TypeVar("Result")

_MILLISECONDS_OF_QUIET = 250
_PAUSE_SECONDS = 0.08


def after_a_pause(work: Callable[[], Result]) -> Callable[[Progress], Result]:
    """A job that lets an edit's figures be painted first, and that a drag or a held key skips altogether."""

    def job(progress: Progress) -> Result:
        time.sleep(_PAUSE_SECONDS)
        progress.check()
        return work()

    return job


class IdleWork(QObject):
    """Calls `resume` once its widget shows and the project is at rest; `resume` may then `run` one job."""

    def __init__(self, session: Session, widget: QWidget, resume: Callable[[], None]) -> None:
        super().__init__(widget)
        self._session, self._widget, self._resume = session, widget, resume
        self._lane = f"background {type(widget).__name__}"
        self._timer = QTimer(self, singleShot=True, interval=_MILLISECONDS_OF_QUIET)
        self._timer.timeout.connect(self._try)
        session.changed.connect(self.restart)
        session.worker.changed.connect(self._give_way)
        widget.installEventFilter(self)

    def restart(self) -> None:
        self._session.worker.cancel(self._lane)
        if self._widget.isVisible():
            self._timer.start()

    def run(
        self, job: Callable[[Progress], Any], done: Callable[[Any], None], failed: Callable[[BacaError], None]
    ) -> None:
        self._session.worker.start(self._lane, job, done, failed=failed)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() in (QEvent.Type.Show, QEvent.Type.Hide) and not event.spontaneous():
            self.restart()
        return False

    def _give_way(self) -> None:
        if self._session.worker.busy(self._lane) and self._session.worker.shown:
            self.restart()

    def _try(self) -> None:
        session = self._session
        if not (self._widget.isVisible() and session.trained) or session.state.pending:
            return
        if session.worker.shown:
            self._timer.start()
        else:
            self._resume()
