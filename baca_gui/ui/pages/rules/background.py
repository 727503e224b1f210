"""Work such as measuring a curve, which gives way to everything that the user waits for."""

import time
from collections.abc import Callable

from PySide6.QtCore import QEvent, QObject, QTimer
from PySide6.QtWidgets import QWidget

from baca_gui.progress import Progress
from baca_gui.project.state import State
from baca_gui.ui.core.measurement import Key, Measure, Measurement, Value
from baca_gui.ui.core.session import Session

# Longer than the gap between two keys or slider moves, so that a burst of them starts nothing.
_MILLISECONDS_OF_QUIET = 250
_PAUSE_SECONDS = 0.08


def after_a_pause(work: Callable[[State], Value]) -> Measure[Value]:
    """A job that lets an edit's figures be painted first, and that a drag or a held key skips altogether."""

    def job(state: State, progress: Progress) -> Value:
        time.sleep(_PAUSE_SECONDS)
        progress.check()
        return work(state)

    return job


class IdleMeasurement(Measurement[Value]):
    """Keeps itself up to date, while its widget shows and no job that the user waits for is running."""

    def __init__(self, session: Session, widget: QWidget, job: Measure[Value], key: Key) -> None:
        super().__init__(session, widget, key=key, shows_errors=True)
        self._widget, self._job = widget, job
        self._timer = QTimer(self, singleShot=True, interval=_MILLISECONDS_OF_QUIET)
        self._timer.timeout.connect(self.resume)
        session.changed.connect(self.restart)
        session.worker.changed.connect(self._give_way)
        widget.installEventFilter(self)

    def restart(self) -> None:
        self.cancel()
        if self._widget.isVisible():
            self._timer.start()

    def resume(self) -> None:
        if self._widget.isVisible() and self._session.trained:
            if self._session.worker.shown:
                self._timer.start()
            else:
                self.keep_up(self._job)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() in (QEvent.Type.Show, QEvent.Type.Hide) and not event.spontaneous():
            self.restart()
        return False

    def _give_way(self) -> None:
        if self.running and self._session.worker.shown:
            self.restart()
