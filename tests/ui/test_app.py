import os
import subprocess
import sys
from pathlib import Path

import pytest
from PySide6.QtWidgets import QApplication

from baca_gui.ui.shell.crashes import CrashReporter
from baca_gui.ui.shell.error_log import log_path
from tests.ui.driving import TABLE_1, answer, messages

# Reports what was imported when the window showed, and closes it once the file has opened.
LAUNCH = """
import sys
from PySide6.QtCore import QSettings
from baca_gui.ui import app
from baca_gui.ui.shell import launch

QSettings.setDefaultFormat(QSettings.Format.IniFormat)
QSettings.setPath(QSettings.Format.IniFormat, QSettings.Scope.UserScope, sys.argv[2])
real = launch.open_window

def watched(application):
    window = real(application)
    print([name for name in ("numba", "pandas", "sklearn", "scipy", "pyqtgraph") if name in sys.modules])
    window.opener.finished.connect(lambda: (print(window.windowTitle(), flush=True), window.close()))
    return window

launch.open_window = watched
sys.exit(app.main(sys.argv[1:2]))
"""

# A kernel's first call takes numba's lock, whether it is compiled then or read from the cache.
FIRST_CALLS = """
import os, sys, threading, traceback
from numba.core import event
from PySide6.QtCore import QSettings
from PySide6.QtWidgets import QApplication
from baca_gui.project.editing import rule_commands
from baca_gui.ui.shell import launch
from tests.ui.driving import *

class Listener(event.Listener):
    def on_start(self, _):
        on_ui_thread.append(threading.current_thread() is threading.main_thread())
        if on_ui_thread[-1]:
            traceback.print_stack()

    def on_end(self, _):
        pass

QSettings.setDefaultFormat(QSettings.Format.IniFormat)
QSettings.setPath(QSettings.Format.IniFormat, QSettings.Scope.UserScope, sys.argv[1])
on_ui_thread, window = [], launch.open_window(QApplication([]))
event.register("numba:compiler_lock", Listener())
window.session.worker.start("warm-up", launch.warm_up, lambda _: None)
wait_until_idle(window)
window.opener.open_sample(SUPPORT)
wait_until_idle(window)
for settings in ({}, {"method": "paper"}, {"method": "tfp"}):
    train(window, **settings)
    window.session.apply(rule_commands.write_rule, '"my parcel" AND NOT card*', "Billing")
    for name in launch.PAGES:
        go_to(window, name)
print(sorted(set(on_ui_thread)), flush=True)
os._exit(0)
"""


# As pythonw.exe starts it. The message box is written to a file.
NO_CONSOLE = """
import ctypes, os, sys
from pathlib import Path
from types import SimpleNamespace
from baca_gui.ui import app

def box(_window, text, _title, _icon):
    Path(os.environ["BACA_RECOVERY_FOLDER"], "box").write_text(text)

sys.stdout = sys.stderr = sys.__stderr__ = None
app.sys = SimpleNamespace(platform="win32", stdout=None, stderr=None, __stderr__=None)
ctypes.windll = SimpleNamespace(user32=SimpleNamespace(MessageBoxW=box))
exec(sys.argv[1])
sys.exit(app.main(sys.argv[2:]))
"""


def python(*arguments, **variables):
    environment = {name: value for name, value in (os.environ | variables).items() if value}
    command = [sys.executable, "-X", "utf8", *map(str, arguments)]
    return subprocess.run(command, env=environment, capture_output=True, encoding="utf-8", timeout=180)


def test_the_window_shows_before_any_heavy_import_and_opens_its_file(desktop):
    ended = python("-c", LAUNCH, TABLE_1.path, desktop)
    assert ended.returncode == 0, ended.stderr
    assert ended.stdout.splitlines() == ["[]", "paper-table-1[*] – BACA"]


def test_no_kernel_is_compiled_on_the_ui_thread(desktop):
    ended = python("-c", FIRST_CALLS, desktop, PYTHONPATH=str(Path(__file__).parents[2]))
    assert ended.stdout.strip() == "[False]", ended.stderr


@pytest.mark.skipif(sys.platform != "linux", reason="Other systems always have a display")
def test_no_display_gives_one_line_and_no_abort(tmp_path):
    ended = python(
        "-m", "baca_gui", QT_QPA_PLATFORM="", DISPLAY="", WAYLAND_DISPLAY="", XDG_RUNTIME_DIR=str(tmp_path)
    )
    assert ended.returncode == 2
    assert ended.stderr.splitlines()[-1].startswith("BACA cannot open its window")


@pytest.mark.parametrize(
    ("library", "installer"),
    [("libEGL.so.1", "apt" if sys.platform == "linux" else "pip"), ("libQt6Gui.so.6", "pip")],
)
def test_a_missing_library_is_named_with_the_line_that_installs_it(tmp_path, library, installer):
    (tmp_path / "PySide6.py").write_text(f"raise ImportError('{library}: cannot open shared object file')")
    ended = python("-m", "baca_gui", PYTHONPATH=str(tmp_path))
    (line,) = ended.stderr.splitlines()
    assert ended.returncode == 2 and library in line and f"{installer} install " in line


@pytest.mark.parametrize(
    ("fault", "arguments", "said"),
    [
        ("sys.modules['PySide6'] = None", [], "pip install"),
        ("sys.modules['PySide6'] = None; sys.frozen = True", [], "unpack"),
        ("sys.modules['baca_gui.ui.shell.launch'] = None", [], "errors.log"),
        ("os.environ['QT_QPA_PLATFORM'] = 'nothing'", [], "unset QT_QPA_PLATFORM"),
        ("pass", ["one.csv", "two.csv"], "two.csv"),
    ],
)
def test_without_a_console_a_failed_start_is_shown_in_a_box(tmp_path, fault, arguments, said):
    ended = python("-c", NO_CONSOLE, fault, *arguments, BACA_RECOVERY_FOLDER=str(tmp_path))
    assert ended.returncode == 2 and said in (tmp_path / "box").read_text()


@pytest.mark.skipif(sys.platform == "win32", reason="Windows would show its own dialog")
def test_without_a_console_a_fatal_error_is_logged(tmp_path):
    fault = "import resource; resource.setrlimit(resource.RLIMIT_CORE, (0, 0)); app._application = os.abort"
    python("-c", NO_CONSOLE, fault, BACA_RECOVERY_FOLDER=str(tmp_path))
    assert "app.py" in (tmp_path / "fatal.log").read_text()


def test_an_unexpected_error_is_shown_once_and_logged_without_its_text(window):
    reporter, document = CrashReporter(window), "my card number"
    answer("OK")
    for _ in range(2):
        try:
            try:
                {}[document]
            except KeyError as missing:
                raise RuntimeError(document) from missing
        except RuntimeError:
            reporter.report(*sys.exc_info())
        QApplication.processEvents()
    log = log_path().read_text(encoding="utf-8")
    assert "KeyError" in log and "RuntimeError" in log and "test_app.py" in log
    assert len(messages) == 1 and document not in log + messages[0]
