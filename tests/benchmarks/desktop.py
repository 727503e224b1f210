"""A real window with throwaway settings, and a clock for its stalls."""

import gc
import os
import sys
import tempfile
import time
from contextlib import contextmanager
from pathlib import Path

import numpy as np
from PySide6.QtCore import QSettings, Qt, QTimer
from PySide6.QtWidgets import QApplication

from baca_gui.ui.shell import launch
from baca_gui.ui.widgets import dialogs
from tests.ui import driving


@contextmanager
def scratch_application(*arguments):
    """Set up as `baca-gui` does, with dialogs that `driving.answer` answers. Yields a scratch folder."""
    with tempfile.TemporaryDirectory() as home:
        os.environ["BACA_RECOVERY_FOLDER"] = f"{home}/recovery"
        QSettings.setDefaultFormat(QSettings.Format.IniFormat)
        QSettings.setPath(QSettings.Format.IniFormat, QSettings.Scope.UserScope, home)
        application = QApplication(["benchmark", *arguments])
        application.setOrganizationName("BACA")
        dialogs.present = driving.present
        gc.disable()
        sys.setswitchinterval(launch._SWITCH_SECONDS)
        yield Path(home)


@contextmanager
def scratch_window():
    with scratch_application() as home:
        window = launch.open_window(QApplication.instance())
        window.resize(1366, 740)
        yield window, home
        window.session.stop()
        window.session.worker.join(30)


def time_and_stall(gesture, done):
    """Seconds from a gesture until `done()`, and the window's longest pause meanwhile."""
    ticks = [time.perf_counter()]
    timer = QTimer(interval=1, timerType=Qt.TimerType.PreciseTimer)
    timer.timeout.connect(lambda: ticks.append(time.perf_counter()))
    timer.start()
    gesture()
    driving.wait_until(done, seconds=1200)
    QApplication.processEvents()
    ticks.append(time.perf_counter())
    return ticks[-1] - ticks[0], float(np.diff(ticks).max())
