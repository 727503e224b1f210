import os
import subprocess
import sys
from dataclasses import replace

import pytest

from baca_gui import BacaError
from baca_gui.errors import Cancelled
from baca_gui.progress import Progress
from baca_gui.project import storage
from baca_gui.project.recovery.autosaving import Autosave, abandoned_autosaves
from tests.project.projects import support_desk

WINDOW = """
import sys
from dataclasses import replace
from baca_gui.project.recovery import autosaving
from baca_gui.project import storage
state, stamp = storage.open_project(sys.argv[1])
autosave = autosaving.Autosave()
for notice in ("earlier", "unsaved"):
    autosave.save(replace(state, notices=(notice,)), stamp)
print(flush=True)
sys.stdin.read()
"""


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.setenv("BACA_RECOVERY_FOLDER", str(tmp_path / "recovery"))
    return tmp_path / "recovery"


@pytest.fixture
def original(tmp_path):
    """A project whose window was killed with work unsaved."""
    path = tmp_path / "desk.baca"
    storage.save_project(support_desk(), path)
    command = [sys.executable, "-c", WINDOW, path]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as window:
        assert window.stdout.readline()
        assert abandoned_autosaves() == []
        window.kill()
    return path


def test_work_is_recovered_after_a_kill(original, folder):
    (found,) = abandoned_autosaves()
    assert (found.name, found.original) == ("desk", original.resolve())
    state, stamp = found.recover()
    assert state.notices == ("unsaved",) and abandoned_autosaves() == [found]

    autosave = Autosave()
    autosave.adopt(found)
    (kept,) = folder.glob("*/*.baca")
    assert abandoned_autosaves() == [] and storage.load_project(kept).notices == ("unsaved",)
    storage.save_project(state, original, stamp=stamp)
    with pytest.raises(storage.FileChanged):
        storage.save_project(state, original, stamp=stamp)
    autosave.discard()
    assert not list(folder.iterdir())


def test_work_is_offered_even_without_its_description_and_can_be_discarded(original, folder):
    next(folder.glob("*/about.json")).write_text("{")
    (found,) = abandoned_autosaves()
    assert found.original is None and found.recover()[0].notices == ("unsaved",)
    found.discard()
    assert not list(folder.iterdir()) and original.exists()


def test_each_window_has_one_private_autosave(folder):
    windows = Autosave(), Autosave()
    assert not folder.exists() and abandoned_autosaves() == []
    for window in windows * 2:
        window.save(support_desk())
    assert len(list(folder.glob("*/*.baca"))) == 2 and abandoned_autosaves() == []
    assert os.name != "posix" or not any(each.stat().st_mode & 0o077 for each in (folder, *folder.iterdir()))
    windows[0].discard()
    windows[0].save(replace(support_desk(), notices=("again",)))
    notices = {storage.load_project(path).notices for path in folder.glob("*/*.baca")}
    assert notices == {("again",), support_desk().notices}
    for window in windows:
        window.discard()
    assert not list(folder.iterdir())


def test_a_cancelled_save_that_starts_late_leaves_nothing(folder):
    progress = Progress()
    progress.cancel()
    with pytest.raises(Cancelled):
        Autosave().save(support_desk(), None, progress)
    assert not folder.exists()


def test_a_folder_that_cannot_be_made_is_reported(folder):
    folder.write_text("in the way")
    with pytest.raises(BacaError, match="Cannot autosave"):
        Autosave().save(support_desk())
    assert abandoned_autosaves() == []
