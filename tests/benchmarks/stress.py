"""A long random walk through the window (Linux): python -m tests.benchmarks.stress [ACTIONS [SEED]]"""

import faulthandler
import gc
import os
import sys
import tempfile
import traceback
from pathlib import Path

from PySide6.QtCore import QSettings
from PySide6.QtWidgets import QApplication

from baca_gui.errors import BacaError
from baca_gui.ui import theme
from baca_gui.ui.widgets import dialogs
from tests.benchmarks.measuring import print_header, print_row
from tests.ui.walking import Walk

SECONDS_TO_CALL_IT_A_HANG = 180


def megabytes():
    gc.collect()
    return round(int(Path("/proc/self/statm").read_text().split()[1]) * os.sysconf("SC_PAGE_SIZE") / 1e6)


def main(folder, actions=5000, seed=1):
    os.environ["BACA_RECOVERY_FOLDER"] = str(folder / "recovery")
    QApplication(["stress", "-platform", "offscreen"]).setOrganizationName("BACA stress")
    QSettings.setDefaultFormat(QSettings.Format.IniFormat)
    QSettings.setPath(QSettings.Format.IniFormat, QSettings.Scope.UserScope, str(folder))
    theme.apply("light")
    gc.disable()
    faulthandler.enable()
    walk, faults = Walk(seed, folder), []

    def record(kind, error, trace):
        if not isinstance(error, BacaError):
            faults.append(traceback.extract_tb(trace)[-1][:2])
            if faults.count(faults[-1]) == 1:
                print("After", walk.log[-6:], *traceback.format_exception(error), sep="\n", file=sys.stderr)

    dialogs.present, sys.excepthook = walk.present, record
    print_header("Actions", "Exceptions", "Memory (MB)")
    for done in range(1, actions + 1):
        faulthandler.dump_traceback_later(SECONDS_TO_CALL_IT_A_HANG, exit=True)
        try:
            walk.step()
        except Exception:
            record(*sys.exc_info())
        if done % (actions // 5) == 0:
            print_row(f"{done:,}", len(faults), megabytes())
    walk.end()
    return bool(faults)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        sys.exit(main(Path(scratch), *map(int, sys.argv[1:])))
