"""Opening, saving and recovering through the window."""

import shutil

import pytest
from PySide6.QtCore import QMimeData, QPointF, Qt, QUrl
from PySide6.QtGui import QDragEnterEvent, QDropEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from baca_gui.corpus.reading import ReadOptions
from baca_gui.project.editing import commands
from baca_gui.project.recovery.locks import recovery_folder
from baca_gui.project.storage import load_project
from baca_gui.ui.files import import_dialog, saving
from tests.ui.driving import (
    TABLE_1,
    answer,
    button,
    click,
    messages,
    open_trained,
    trigger,
    visible_text,
    wait_until,
    wait_until_idle,
)


def ban(window, word):
    window.session.apply(commands.ban_words, [word])
    wait_until_idle(window)


def bans(state):
    return [each.word for each in state.edits.bans]


def save(window, *replies):
    answer(*replies)
    window.activateWindow()
    QApplication.processEvents()
    QTest.keyClick(window, Qt.Key.Key_S, Qt.KeyboardModifier.ControlModifier)
    wait_until_idle(window)


def open_file(window, *replies):
    answer(*replies)
    trigger(window, "Open…")
    wait_until_idle(window)


def autosaves():
    return list(recovery_folder().glob("*/autosave.baca"))


@pytest.fixture
def edited(window):
    open_trained(window)
    ban(window, "refund")
    return window


def test_a_saved_project_reopens_from_the_recent_files(edited, new_window, tmp_path):
    assert edited.isWindowModified()
    save(edited, tmp_path / "R&D")
    assert not edited.isWindowModified() and edited.windowTitle().startswith("R&D")
    second = new_window()
    click(button(second.welcome, "R&D.baca"))
    wait_until_idle(second)
    assert bans(second.session.state) == ["refund"] and second.workspace.current_name == "Rules"
    assert second.toolbar.score_bar.accuracy.text() == edited.toolbar.score_bar.accuracy.text()


def test_the_save_dialog_says_that_the_documents_are_included(edited):
    titles = []
    save(edited, lambda dialog: titles.append(dialog.windowTitle()))
    assert "contains your documents" in titles[0]


def test_closing_asks_and_closes_only_once_the_work_is_saved(edited, tmp_path):
    answer("Cancel")
    assert not edited.close()
    answer("Save", tmp_path / "missing" / "work.baca", "OK")
    edited.close()
    wait_until_idle(edited)
    assert edited.isVisible() and "Cannot write" in messages[-1]
    answer("Save", tmp_path / "work.baca")
    edited.close()
    wait_until_idle(edited)
    assert not edited.isVisible() and bans(load_project(tmp_path / "work.baca")) == ["refund"]


@pytest.mark.parametrize(
    ("name", "content"), [("a.csv", b""), ("b.csv", b"\x89PNG" + bytes(99)), ("c.baca", b"PK")]
)
def test_a_bad_file_is_named_and_what_was_open_stays(edited, tmp_path, name, content):
    (tmp_path / name).write_bytes(content)
    open_file(edited, tmp_path / name, "Don't save", "OK")
    assert name in messages[-1]
    assert bans(edited.session.state) == ["refund"] and edited.isWindowModified()


def test_work_done_while_another_file_loads_is_asked_about(window):
    open_trained(window)
    trigger(window, TABLE_1.title)
    answer("Cancel")
    ban(window, "refund")
    assert bans(window.session.state) == ["refund"]


def test_two_windows_do_not_overwrite_each_other(edited, new_window, tmp_path):
    path = tmp_path / "shared.baca"
    save(edited, path)
    second = new_window()
    open_file(second, path)
    ban(second, "parcel")
    save(second)
    ban(edited, "login")
    save(edited, "Cancel")
    assert bans(load_project(path)) == ["refund", "parcel"] and edited.isWindowModified()
    save(edited, "Overwrite")
    assert bans(load_project(path)) == ["refund", "login"]


def test_autosaved_work_is_offered_after_a_kill(new_window, monkeypatch, tmp_path):
    monkeypatch.setattr(saving, "AUTOSAVE_MS", 10)
    first = new_window()
    open_trained(first)
    ban(first, "refund")
    wait_until(lambda: autosaves() and first.session.idle)
    # A copy has no lock, like the folder of a killed window.
    shutil.copytree(autosaves()[0].parent, recovery_folder() / "window-killed")
    answer("Don't save")
    assert first.close() and len(autosaves()) == 1

    second = new_window()
    second.recoveries.look()
    click(button(second, "Recover"))
    wait_until_idle(second)
    assert bans(second.session.state) == ["refund"] and second.isWindowModified()
    assert "unsaved work" not in visible_text(second)
    save(second, tmp_path / "rescued.baca")
    assert not autosaves()


def test_a_dropped_file_opens(window):
    data = QMimeData()
    data.setUrls([QUrl.fromLocalFile(TABLE_1.path)])
    drag = (
        QPointF(50, 50),
        Qt.DropAction.CopyAction,
        data,
        Qt.MouseButton.LeftButton,
        Qt.KeyboardModifier.NoModifier,
    )
    QApplication.sendEvent(window, QDragEnterEvent(drag[0].toPoint(), *drag[1:]))
    QApplication.sendEvent(window, QDropEvent(*drag))
    wait_until(lambda: window.session.history)
    assert len(window.session.state.corpus) == 7


def test_an_ambiguous_file_leads_to_the_import_options(window, tmp_path, monkeypatch):
    path = tmp_path / "two.csv"
    rows = [f"message number {n} about a late parcel,{'ab'[n % 2]},{'xyz'[n % 3]}" for n in range(30)]
    path.write_text("\n".join(["text,first,second", *rows]))
    choice = import_dialog.ImportChoice(ReadOptions(label_column="second"), {"language": "none"})
    monkeypatch.setattr(import_dialog, "ask_import_options", lambda *_, **__: choice)
    open_file(window, path)
    assert window.session.state.classes == ("x", "y", "z")
    assert window.session.state.analyzer.language == "none"


def test_added_documents_are_one_step_and_keep_the_edits(edited, tmp_path):
    (tmp_path / "Billing").mkdir()
    (tmp_path / "Billing" / "new.txt").write_text("I was charged twice")
    size = len(edited.session.state.corpus)
    answer(tmp_path)
    trigger(edited, "Add a folder of documents…")
    wait_until_idle(edited)
    assert len(edited.session.state.corpus) == size + 1 and bans(edited.session.state) == ["refund"]
    trigger(edited, "Undo: Add 1 document")
    assert len(edited.session.state.corpus) == size
