"""A long random walk through the window: python -m tests.benchmarks.stress [ACTIONS [SEED]]"""

import faulthandler
import sys
import traceback

from baca_gui.errors import BacaError
from baca_gui.ui.widgets import dialogs, theme
from tests.benchmarks.desktop import scratch_application
from tests.benchmarks.measuring import megabytes, print_header, print_row
from tests.ui.walking import Walk

SECONDS_TO_CALL_IT_A_HANG = 180


def main(folder, actions=5000, seed=1):
    theme.apply("light")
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
            print_row(f"{done:,}", len(faults), f"{megabytes():.0f}")
    walk.end()
    return bool(faults)


if __name__ == "__main__":
    with scratch_application("-platform", "offscreen") as scratch:
        sys.exit(main(scratch, *map(int, sys.argv[1:])))
