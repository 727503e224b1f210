"""Launch to a painted window, beside a bare PySide6 + pyqtgraph window."""

import os
import statistics
import subprocess
import sys
import tempfile
import time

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
    times = {name: [] for name in PROGRAMS}
    with tempfile.TemporaryDirectory() as home:
        environment = os.environ | {"XDG_CONFIG_HOME": home}
        for _ in range(RUNS):
            for name, program in PROGRAMS.items():
                start = time.perf_counter()
                subprocess.run([sys.executable, "-c", program + _END], env=environment, check=True)
                times[name].append(time.perf_counter() - start)
    bare = statistics.median(next(iter(times.values())))
    print("| Window | Median (s) | Best (s) | Times the bare window |\n|---|---|---|---|")
    for name, seconds in times.items():
        median = statistics.median(seconds)
        print(f"| {name} | {median:.2f} | {min(seconds):.2f} | {median / bare:.2f} |")


if __name__ == "__main__":
    main()
