"""What the worker is doing, with Cancel; and short confirmations."""

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QProgressBar, QStatusBar

from baca_gui.ui.core.worker import Worker
from baca_gui.ui.widgets import theme
from baca_gui.ui.widgets.layout import STRETCH, as_widget, row
from baca_gui.ui.widgets.plain import ElidedLabel, Label, Link

_MESSAGE_MS = 8000
_STEPS = 1000


class StatusBar(QStatusBar):
    def __init__(self, worker: Worker) -> None:
        super().__init__()
        self._worker = worker
        self.stage = ElidedLabel()
        self.message = ElidedLabel(role="muted")
        self.note = Label(role="muted")
        self.bar = QProgressBar(textVisible=False)
        self.bar.setAccessibleName("Progress")
        self.bar.setFixedWidth(160)
        self.cancel = Link("Cancel", self.cancel_job, tip="Stop this job. Nothing changes.")
        self._forget = QTimer(self, singleShot=True, interval=_MESSAGE_MS)
        self._forget.timeout.connect(self.message.clear)
        # Cancel comes first, so that it stays under the pointer while the stage's words change.
        line = as_widget(row(4, self.bar, self.cancel, self.stage, self.message, STRETCH, self.note, 8))
        line.setMinimumHeight(theme.link_height(self.cancel))
        self.addWidget(line, 1)
        self.setSizeGripEnabled(False)
        worker.changed.connect(self._show_job)
        self._show_job()

    def say(self, text: str) -> None:
        self.message.setText(text)
        self._forget.start()

    def cancel_job(self) -> None:
        if job := self._worker.shown:
            self._worker.cancel(job.lane)
            self.say("Cancelled.")

    def _show_job(self) -> None:
        job = self._worker.shown
        for widget in (self.stage, self.bar, self.cancel):
            widget.setVisible(job is not None)
        self.message.setVisible(job is None)
        if job:
            self.stage.setText(job.stage)
            self.bar.setMaximum(0 if job.fraction is None else _STEPS)
            self.bar.setValue(round(_STEPS * (job.fraction or 0)))
