import gc
import sys
import threading

import pytest
from PySide6.QtCore import QEvent, QSettings
from PySide6.QtWidgets import QApplication

from baca_gui.errors import BacaError
from baca_gui.ui.shell.window import MainWindow
from baca_gui.ui.widgets import dialogs, theme
from tests.ui import driving


@pytest.fixture
def desktop(qtbot, tmp_path_factory, monkeypatch):
    """A themed application with its own settings and data folders, whose dialogs `driving.answer` answers."""
    home = tmp_path_factory.mktemp("home")
    monkeypatch.setenv("BACA_RECOVERY_FOLDER", str(home / "recovery"))
    QApplication.setOrganizationName("BACA tests")
    QSettings.setDefaultFormat(QSettings.Format.IniFormat)
    QSettings.setPath(QSettings.Format.IniFormat, QSettings.Scope.UserScope, str(home))
    theme.apply("light")
    monkeypatch.setattr(dialogs, "present", driving.present)
    for record in (driving.answers, driving.messages, driving.unexpected):
        record.clear()

    # As in the application, bad input becomes a message. pytest-qt's hook fails the test on anything else.
    fail = sys.excepthook

    def show_or_fail(kind, error, trace):
        if isinstance(error, BacaError):
            dialogs.tell(None, str(error))
        else:
            fail(kind, error, trace)

    sys.excepthook = show_or_fail
    yield home
    QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)
    gc.collect(0)
    sys.excepthook = fail
    assert not driving.unexpected, "Dialogs that the test did not answer"
    assert not driving.answers, "Answers that no dialog asked for"


@pytest.fixture
def new_window(desktop):
    """Makes main windows of 1366x740. Afterwards it closes them, and checks that their threads have ended."""
    before, made = set(threading.enumerate()), []

    def make():
        window = MainWindow()
        made.append(window)
        window.resize(1366, 740)
        window.show()
        window.activateWindow()
        QApplication.processEvents()
        return window

    yield make
    for window in made:
        window.session.stop()
        if history := window.session.history:
            history.mark_saved(history.step)
        assert window.close()
        assert window.session.worker.join(60), "A job ignored Cancel"
        window.deleteLater()
    assert not [each.name for each in set(threading.enumerate()) - before if each.name.startswith("baca")]


@pytest.fixture
def window(new_window):
    return new_window()


@pytest.fixture
def requests(window):
    """Every request to show documents, rules or an explanation so far."""
    made = []
    window.session.navigated.connect(made.append)
    return made
