"""Running jobs off the UI thread. A job ends as exactly one of done, failed or cancelled."""

import threading
import time
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any, TypeVar

from PySide6.QtCore import QObject, Qt, QTimer, Signal

from baca_gui.access import OPEN, Access, limited_to
from baca_gui.errors import NO_MEMORY, BacaError, Cancelled, lacks_memory
from baca_gui.progress import Progress

Result = TypeVar("Result")

_SECONDS_BETWEEN_REPORTS = 0.05


@dataclass(eq=False)
class Job:
    lane: str
    stage: str
    """Empty for a job that the status bar does not show."""
    done: Callable[[Any], object]
    failed: Callable[[BacaError], object] | None
    cancelled: Callable[[], object] | None
    fraction: float | None = None
    progress: Progress = field(default_factory=Progress)


class Worker(QObject):
    """Each lane runs one job: a new one cancels the old, whose late result is dropped.

    A job that writes a file for the user has the lane `export PATH`, so that leaving asks before it is lost.

    A job's function runs on its own thread, so it must touch no widget. Its callbacks run on the UI thread.
    """

    changed = Signal()
    """A job began, reported or ended."""
    failed = Signal(str)
    """Bad input, in a job that has no handler of its own."""
    _reported = Signal(object, str, object)
    _ended = Signal(object, object, object)

    def __init__(self, parent: QObject | None = None) -> None:
        super().__init__(parent)
        self.access: Callable[[], Access] = lambda: OPEN
        """Limits who may read the files that jobs write."""
        self._jobs: dict[str, Job] = {}
        self._threads: list[threading.Thread] = []
        self._reported.connect(self._show, Qt.ConnectionType.QueuedConnection)
        self._ended.connect(self._end, Qt.ConnectionType.QueuedConnection)

    @property
    def shown(self) -> Job | None:
        """The newest job that has a stage to show."""
        return next((job for job in reversed(self._jobs.values()) if job.stage), None)

    def busy(self, lane: str | None = None) -> bool:
        return lane in self._jobs if lane else bool(self._jobs)

    @property
    def exporting(self) -> bool:
        return any(lane.startswith("export ") for lane in self._jobs)

    def start(
        self,
        lane: str,
        function: Callable[[Progress], Result],
        done: Callable[[Result], object],
        stage: str = "",
        failed: Callable[[BacaError], object] | None = None,
        cancelled: Callable[[], object] | None = None,
    ) -> None:
        self.cancel(lane)
        job = self._jobs[lane] = Job(lane, stage, done, failed, cancelled)
        if stage:
            job.progress = Progress(self._reporter(job))
        thread = threading.Thread(
            target=self._run, args=(job, function, self.access()), name=f"baca {lane}", daemon=True
        )
        self._threads = [*(each for each in self._threads if each.is_alive()), thread]
        try:
            thread.start()
        except RuntimeError:
            self._threads.pop()
            self._ended.emit(job, _Box(None), BacaError(NO_MEMORY))
        self.changed.emit()

    def cancel(self, lane: str, tell: bool = True) -> None:
        """Takes effect at once, whenever the thread itself comes to stop. `tell` calls its `cancelled`."""
        if job := self._jobs.pop(lane, None):
            job.progress.cancel()
            if job.cancelled and tell:
                job.cancelled()
            self.changed.emit()

    def cancel_all(self, sparing: tuple[str, ...] = ()) -> None:
        for lane in [lane for lane in self._jobs if lane not in sparing]:
            self.cancel(lane)

    def join(self, seconds: float) -> bool:
        """Whether every thread has stopped within that time. Compiling a kernel cannot be interrupted."""
        deadline = time.monotonic() + seconds
        for thread in self._threads:
            thread.join(max(0.0, deadline - time.monotonic()))
        return not any(thread.is_alive() for thread in self._threads)

    def _reporter(self, job: Job) -> Callable[[str, float | None], None]:
        last_stage, last_time = "", 0.0

        def report(stage: str, fraction: float | None) -> None:
            nonlocal last_stage, last_time
            if stage != last_stage or time.monotonic() - last_time > _SECONDS_BETWEEN_REPORTS:
                last_stage, last_time = stage, time.monotonic()
                self._reported.emit(job, stage, fraction)

        return report

    def _run(self, job: Job, function: Callable[[Progress], object], access: Access) -> None:
        def end(result: object, error: Exception | None) -> None:
            if not job.progress.cancel_flag[0]:
                self._ended.emit(job, _Box(result), error)

        # The error is not kept in this frame: that cycle would hold on to all of a cancelled job's arrays.
        try:
            with limited_to(access):
                result = function(job.progress)
        except Exception as error:
            end(None, BacaError(NO_MEMORY) if lacks_memory(error) else error)
        else:
            end(result, None)

    def _show(self, job: Job, stage: str, fraction: float | None) -> None:
        if self._jobs.get(job.lane) is job:
            job.stage, job.fraction = stage, fraction
            self.changed.emit()

    def _end(self, job: Job, result: "_Box", error: Exception | None) -> None:
        if self._jobs.get(job.lane) is not job:
            return
        if isinstance(error, Cancelled):
            self.cancel(job.lane)
            return
        del self._jobs[job.lane]
        if job.stage:
            # A callback may open a dialog, behind which the job would seem to be running still.
            QTimer.singleShot(0, self, self.changed.emit)
        try:
            if error is None:
                job.done(result.value)
            elif not isinstance(error, BacaError):
                if job.cancelled:
                    job.cancelled()
                raise error
            elif job.failed:
                job.failed(error)
            else:
                self.failed.emit(str(error))
        finally:
            self.changed.emit()


@dataclass(frozen=True)
class _Box:
    """Carries a value through a signal untouched: Qt would convert a tuple, a dict or a large number."""

    value: Any
