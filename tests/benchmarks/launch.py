"""Launch to a painted window, beside a bare PySide6 + pyqtgraph window."""

import os
import subprocess
import sys
import tempfile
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
from baca_gui.ui.launch import open_window
window = open_window(application)""",
}


def main():
    with tempfile.TemporaryDirectory() as home:
        run = partial(subprocess.run, env=os.environ | {"XDG_CONFIG_HOME": home}, check=True)
        launches = [partial(run, [sys.executable, "-c", program + _END]) for program in PROGRAMS.values()]
        times = side_by_side(launches, RUNS)
    print_header("Launch", "Seconds", "Times the bare window")
    for name, seconds in zip(PROGRAMS, times, strict=True):
        print_row(name, f"{seconds:.2f}", f"{seconds / times[0]:.2f}")


if __name__ == "__main__":
    main()
