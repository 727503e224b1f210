import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest

from baca_gui.project import jobs
from baca_gui.project.storage import load_project, save_project
from baca_gui.project.themes.commands import set_definition
from baca_gui.ui.widgets.pickers import ClassPicker
from tests.project.merging.copies import id_of, label, new_project, saved, write
from tests.ui.driving import (
    button,
    cells,
    choose,
    click,
    click_cell,
    messages,
    use,
    wait_until,
    wait_until_idle,
)


@pytest.fixture
def path(window, tmp_path):
    """The file that the window has open."""
    path = saved(new_project(), tmp_path)
    use(window, "Open…", path)
    return path


def edit(window, change):
    window.session.apply(lambda state: set_definition(change(state), "Billing", "Mine"))
    wait_until_idle(window)


def test_a_copy_is_merged_with_conflicts_settled_in_one_step(window, path, tmp_path):
    edit(window, lambda state: label(state, {0: "Billing", 4: "Billing", 8: "Billing", 12: "Account"}))
    before = window.session.state
    theirs = label(load_project(path), {0: "Account", 4: "Account", 8: "Account", 12: "Account"})
    theirs = jobs.map_classes(write(theirs, "zebra"), {"Delivery": "Post"}).state
    copy = saved(set_definition(theirs, "Billing", "Theirs").state, tmp_path)

    def settle(dialog):
        assert "4 documents" in dialog.agreement.text() and "kappa is 0.00" in dialog.agreement.text()
        click_cell(dialog.classes, 0, "Apply")
        assert not button(dialog, "Merge").isEnabled()
        wait_until(button(dialog, "Merge").isEnabled)
        assert cells(dialog.changes, "Theirs") == ["“Theirs”", "added"]
        assert cells(dialog.changes, "Apply") == ["no", "yes"]
        click(button(dialog, "Take theirs"))
        dialog.tabs.setCurrentIndex(1)
        assert dialog.labels.text.text() == before.corpus.texts[0]
        click(button(dialog, "Keep yours (1)"))
        assert dialog.labels.text.text() == before.corpus.texts[4]
        dialog.activateWindow()
        wait_until(dialog.labels.table.hasFocus)
        QTest.keyClick(dialog.labels.table, Qt.Key.Key_2)
        assert cells(dialog.labels.table, "Check") == ["settled", "settled", "disputed"]
        assert "1 disputed label stays yours" in dialog.status.text()
        click(button(dialog, "Merge"))

    use(window, "Merge a copy…", copy, settle)
    state = window.session.state
    assert state.corpus.labels[:12:4] == [("Billing",), ("Account",), ("Billing",)]
    assert id_of(state, "zebra") and state.codebook.definitions["Billing"] == "Theirs"
    assert state.classes == before.classes and window.session.history.undo_label == f"Merge {copy.name}"
    window.session.undo()
    assert window.session.state.edits is before.edits and window.session.state.corpus is before.corpus


def test_a_dispute_is_settled_with_a_third_class(window, path, tmp_path):
    edit(window, lambda state: label(state, {0: "Billing"}))

    def settle(dialog):
        table = dialog.labels.table
        click_cell(table, 0, "Result", double=True)
        choose(table.findChild(ClassPicker), "Delivery")
        click(button(dialog, "Merge"))

    use(window, "Merge a copy…", saved(label(load_project(path), {0: "Account"}), tmp_path), settle)
    assert window.session.state.corpus.labels[0] == ("Delivery",)


def test_a_copy_with_nothing_new_says_so(window, path):
    use(window, "Merge a copy…", path, "OK")
    assert "no edit that yours lacks" in messages[-1] and not window.isWindowModified()


def test_a_save_conflict_is_merged_and_saved(window, path):
    save_project(write(load_project(path), "zebra"), path)
    edit(window, lambda state: write(state, "violin"))
    use(window, "Save", "Merge…", None)
    assert window.isWindowModified() and not id_of(load_project(path), "violin")

    use(window, "Save", "Merge…", lambda dialog: click(button(dialog, "Merge and save")))
    both = load_project(path)
    assert id_of(both, "zebra") and id_of(both, "violin") and not window.isWindowModified()
    assert list(path.parent.glob("*.baca")) == [path]


def test_saving_over_an_unsettled_conflict_keeps_their_version(window, path):
    save_project(label(load_project(path), {0: "Account"}), path)
    edit(window, lambda state: label(state, {0: "Billing"}))
    use(window, "Save", "Merge…", lambda dialog: click(button(dialog, "Merge and save")), "OK")
    kept = path.with_stem(f"{path.stem} (theirs 1)")
    assert kept.name in messages[-1]
    assert [load_project(each).corpus.labels[0] for each in (path, kept)] == [("Billing",), ("Account",)]
