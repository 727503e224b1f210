import os
import shutil
import signal
import stat
import subprocess
import sys

import pytest

from baca_gui.project.recovery.autosaving import abandoned_autosaves
from baca_gui.ui.widgets.pictures import export_picture
from tests.project.storage.test_format_1 import OLD
from tests.ui.driving import SUPPORT, answer, messages, open_corpus, train, trigger, wait_until_idle

posix = pytest.mark.skipif(os.name != "posix", reason="Needs POSIX permissions and signals")


@posix
def test_what_the_window_writes_is_as_private_as_its_documents(window, tmp_path):
    from baca_gui.ui.widgets.columns import Column
    from baca_gui.ui.widgets.table_export import export_table

    source = shutil.copy(SUPPORT.path, tmp_path / "in.csv")
    source.chmod(0o600)
    open_corpus(window, source)
    train(window)
    texts = [Column("Text", window.session.state.corpus.texts)]
    for name, replies, act in [
        ("p.baca", [], window.saver.save),
        ("m.baca", ["OK"], lambda: trigger(window, "Export model…")),
        ("rules.xlsx", ["OK"], lambda: trigger(window, "Export rules…")),
        ("table.csv", [], lambda: export_table(window, "", texts, window.session.state.dataset.final_rows)),
        ("picture.png", [], lambda: export_picture(window, "", window)),
    ]:
        answer(tmp_path / name, *replies)
        act()
        wait_until_idle(window)
        assert not stat.S_IMODE((tmp_path / name).stat().st_mode) & 0o077, name


STOPPED_WHILE_EXPORTING = """
import os, signal, sys, time
from PySide6.QtWidgets import QApplication
from baca_gui import files, read_corpus
from baca_gui.project.editing import commands
from baca_gui.project import jobs
from baca_gui.ui.shell import launch

files._unnamed_file = lambda *_: None
launch.warm_up = lambda progress: None
application, open_window = QApplication([]), launch.open_window

def export(progress):
    with files.replacing(sys.argv[2]) as scratch:
        scratch.write_text("private")
        while signal.getsignal(signal.SIGTERM) == signal.SIG_DFL:
            time.sleep(0.01)
        os.kill(os.getpid(), signal.SIGTERM)
        time.sleep(60)

def busy_window(application):
    window = open_window(application)
    window.session.open(jobs.start(read_corpus(sys.argv[1])))
    window.session.apply(commands.relabel, {0: ["Unsaved"]})
    window.saver._timer.stop()
    launch.QTimer.singleShot(0, lambda: window.session.worker.start("export it", export, print))
    return window

launch.open_window = busy_window
launch.run(application, None)
"""


@posix
def test_sigterm_keeps_the_work_and_leaves_no_part_file(desktop, tmp_path):
    command = [sys.executable, "-c", STOPPED_WHILE_EXPORTING, SUPPORT.path, tmp_path / "out.csv"]
    environment = os.environ | {"XDG_CONFIG_HOME": str(desktop), "QT_QPA_PLATFORM": "offscreen"}
    assert subprocess.run(command, env=environment, timeout=120).returncode == -signal.SIGTERM
    (work,) = abandoned_autosaves()
    assert work.recover()[0].corpus.labels[0] == ("Unsaved",) and not list(tmp_path.iterdir())


def test_the_window_says_that_stems_were_derived_again(window):
    answer("OK")
    window.opener.open_path(OLD / "pystemmer-3.0-project.baca")
    wait_until_idle(window)
    assert "derived again" in messages[0] and '"international"' in messages[0]
