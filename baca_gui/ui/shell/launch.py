"""From a bare application to a running window, and back."""

import ctypes
import os
import signal
import sys
from functools import partial
from importlib import import_module
from pathlib import Path

from PySide6.QtCore import QTimer
from PySide6.QtGui import QIcon
from PySide6.QtWidgets import QApplication

from baca_gui import __version__
from baca_gui.corpus.samples import SAMPLES
from baca_gui.files import bundled
from baca_gui.progress import Progress
from baca_gui.scratch import remove_all
from baca_gui.ui.files.opening import WARM_UP
from baca_gui.ui.shell.crashes import CrashReporter
from baca_gui.ui.shell.garbage_collection import GarbageCollector
from baca_gui.ui.shell.signals import stopping_on_signals
from baca_gui.ui.shell.window import MainWindow
from baca_gui.ui.shell.workspace import PAGES, page_module
from baca_gui.ui.widgets import theme

# Painting calls into Python hundreds of times, and each call waits this long for a busy worker's lock.
_SWITCH_SECONDS = 0.0001
# How long quitting waits for jobs: compiling a kernel cannot be interrupted.
_SECONDS_TO_STOP = 2.0
_USUAL_WARM_UP_MS = 4000
_MS_BETWEEN_PAGES = 30
_STILL_COMPILING = "Getting ready: BACA is slower the first time after installing."
_RULE_OF_EVERY_KIND = '("my order" OR refund* NEAR/5 card) AND NOT password OR *ment'


def open_window(application: QApplication) -> MainWindow:
    application.setOrganizationName("BACA")
    application.setApplicationName("BACA")
    application.setApplicationVersion(__version__)
    application.setWindowIcon(QIcon(str(bundled("resources") / "icon.svg")))
    theme.restore()
    application.styleHints().colorSchemeChanged.connect(lambda: theme.restore())
    window = MainWindow()
    window.show()
    return window


def switch_threads_often() -> None:
    if sys.platform == "win32":
        # Python waits there in whole milliseconds, so less would be no wait, and threads would spin.
        sys.setswitchinterval(0.001)
        # Otherwise a wait lasts until the system's next tick, up to 16 ms.
        ctypes.windll.winmm.timeBeginPeriod(1)
    else:
        sys.setswitchinterval(_SWITCH_SECONDS)


def run(application: QApplication, path: Path | None) -> int:
    switch_threads_often()
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    collector = GarbageCollector(application)
    window = open_window(application)
    reporter = CrashReporter(window)
    reporter.crashed.connect(window.saver.autosave_now)
    reporter.install()
    worker, exempt = window.session.worker, collector.exempt_survivors

    def excuse() -> None:
        if worker.busy(WARM_UP):
            window.status.note.setText(_STILL_COMPILING)

    def warmed(_: None) -> None:
        window.status.note.clear()
        exempt()

    def build(names: list[str]) -> None:
        """Building a page is a short stall: better now than at the end of training, or beside compiling."""
        if names:
            window.workspace.page(names[0])
            QTimer.singleShot(_MS_BETWEEN_PAGES, window, partial(build, names[1:]))
        else:
            worker.start(WARM_UP, warm_up, warmed, cancelled=exempt)

    def begin() -> None:
        window.recoveries.look()
        if path:
            window.opener.open_path(path)
        worker.start(WARM_UP, _import_pages, lambda _: build(["Corpus", "Rules"]), cancelled=exempt)
        QTimer.singleShot(_USUAL_WARM_UP_MS, window, excuse)

    application.processEvents()
    QTimer.singleShot(0, begin)
    with stopping_on_signals(window.saver.autosave_before_exit):
        status = application.exec()
    window.session.stop()
    if not worker.join(_SECONDS_TO_STOP):
        # Compiling a kernel cannot be interrupted, and Python would wait for it or crash under it.
        remove_all()
        os._exit(status)
    return status


def _import_pages(progress: Progress) -> None:
    for name in PAGES:
        progress.check()
        import_module(page_module(name))


def warm_up(progress: Progress) -> None:
    """Imports the pages and compiles the kernels while the user is still choosing a file."""
    from baca_gui.corpus.reading import read_corpus
    from baca_gui.project import jobs
    from baca_gui.project.editing import rule_commands
    from baca_gui.rules.marks import Passage

    # Dialogs look for columns of dates on the UI thread.
    import_module("pandas")
    # For a class's themes, which the Rules page shows straight after training.
    import_module("sklearn.decomposition")
    _import_pages(progress)
    state = jobs.start(read_corpus(SAMPLES[0].path), progress=progress)
    state = jobs.train(state, state.settings, progress).state
    trained = state.model
    # An edit runs kernels on the UI thread, where compiling them would freeze the window.
    state = rule_commands.write_rule(state, _RULE_OF_EVERY_KIND, state.classes[0]).state
    state = jobs.refit(state, progress)
    Passage(state.corpus.texts[0], state.analyzer).marks(state.model.rules)
    progress.check()
    # Chinese has a kernel of its own.
    trained.classify_texts(["分类"])
