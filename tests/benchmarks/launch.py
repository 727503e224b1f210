"""Launch to a painted window, beside a bare PySide6 + pyqtgraph window."""

import os
import subprocess
import sys
import tempfile
import time
from functools import partial

from tests.benchmarks.measuring import print_header, print_row, side_by_side

RUNS = 9
_END = "\napplication.processEvents()\nwindow.repaint()\nimport os\nos._exit(0)"
PROGRAMS = {
    "Bare PySide6 + pyqtgraph": """
from PySide6.QtWidgets import QApplication, QMainWindow
import pyqtgraph
application = QApplication([])
window = QMainWindow()
window.setCentralWidget(pyqtgraph.PlotWidget())
window.show()""",
    "BACA": """
from baca_gui.ui import app
application = app._application()
from baca_gui.ui.shell.launch import open_window
window = open_window(application)""",
}
FIRST_RUN = """
import os, time
from PySide6.QtCore import QTimer
from baca_gui.corpus.samples import SAMPLES
from baca_gui.ui import app
from baca_gui.ui.shell import launch
application, ticks, timer = app._application(), [], QTimer(interval=5)
def tick():
    window = next(each for each in application.topLevelWidgets() if each.inherits("QMainWindow"))
    ticks.append(time.perf_counter())
    if len(ticks) == 1:
        window.opener.finished.connect(window.train)
        window.opener.open_sample(SAMPLES[0])
    elif window.session.trained:
        print(max(later - earlier for earlier, later in zip(ticks, ticks[1:])), flush=True)
        os._exit(0)
timer.timeout.connect(tick)
timer.start()
launch.run(application, None)"""


def main():
    with tempfile.TemporaryDirectory() as home:
        run = partial(subprocess.run, env=os.environ | {"XDG_CONFIG_HOME": home}, check=True)
        launches = [partial(run, [sys.executable, "-c", program + _END]) for program in PROGRAMS.values()]
        times = side_by_side(launches, RUNS)
        fresh = run.keywords["env"] | {"NUMBA_CACHE_DIR": home, "BACA_RECOVERY_FOLDER": home}
        start = time.perf_counter()
        stall = float(run([sys.executable, "-c", FIRST_RUN], env=fresh, stdout=subprocess.PIPE).stdout)
        first = time.perf_counter() - start
    print_header("Launch", "Seconds", "Times the bare window")
    for name, seconds in zip(PROGRAMS, times, strict=True):
        print_row(name, f"{seconds:.2f}", f"{seconds / times[0]:.2f}")
    print_header("First run after install", "Seconds", "Longest stall (ms)")
    print_row("Launch, open a sample and train it", f"{first:.1f}", f"{1000 * stall:.0f}")


if __name__ == "__main__":
    main()
