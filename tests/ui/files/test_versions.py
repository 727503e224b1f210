"""Versions in the window."""

from baca_gui.project import jobs, storage
from baca_gui.project.editing import rule_commands
from baca_gui.rules.diff import fingerprint
from tests.project.versions.stories import answers, messages, named, without_class
from tests.ui.driving import (
    SUPPORT,
    ForNames,
    answer,
    button,
    cells,
    click,
    click_cell,
    open_trained,
    press_button,
    train,
    trigger,
    use,
    visible_text,
    wait_until_idle,
)


def naming(name, note=""):
    def fill(dialog):
        dialog.name.setText(name)
        dialog.note.setPlainText(note)
        click(button(dialog, "Keep"))

    return fill


def names(window):
    return [each.name for each in window.session.state.versions]


def test_a_new_class_is_compared_and_signed_off(window, tmp_path):
    window.session.open(without_class("Billing"))
    use(window, "Name this version…", naming("Launch", "No billing yet"))
    assert window.isWindowModified()
    window.session.transform(jobs.add_documents, messages("Billing"))
    train(window)
    window.session.apply(rule_commands.write_rule, "Kowalczyk", "Billing")

    def compare(dialog):
        wait_until_idle(window)
        tabs = dialog.tabs
        assert cells(tabs.changes, "What")[:2] == ["Billing", "Kowalczyk"]
        assert cells(tabs.classes, "Recall before")[0] == "0.0%" and "held-back" in visible_text(dialog)
        tabs.tabs.setCurrentIndex(2)
        click_cell(tabs.documents, 1, "Document")
        assert tabs.text.text() == window.session.state.corpus.texts[int(cells(tabs.documents, "No.")[1]) - 1]
        assert "After: Billing" in tabs.reasons.text()
        hide = ForNames(lambda names: click(button(names, "Hide")))
        press_button(window, dialog, "Export a page", hide, tmp_path / "page")
        assert "Wrote page.html" in visible_text(dialog)

    use(window, "Compare versions…", compare)
    page = (tmp_path / "page.html").read_text("utf-8")
    assert "No billing yet" in page and fingerprint(window.session.state.model) in page
    assert "Kowalczyk" not in page and "Kowalczyk" in window.session.state.model.rules.texts()


def test_a_version_is_restored_renamed_and_deleted_in_the_history_pane(window):
    open_trained(window)
    first, pane = window.session.state, window.workspace.history
    trigger(window, "History")
    press_button(window, pane, "Name this one…", naming("Launch"))
    window.session.apply(rule_commands.write_rule, "the OR my", "Billing", True)
    press_button(window, pane, "Restore")
    assert answers(window.session.state) == answers(first)
    window.session.undo()
    assert answers(window.session.state) != answers(first)
    assert names(window) == ["Launch", "Before restoring Launch"]

    def taken_then_free(dialog):
        naming("launch")(dialog)
        assert "already" in visible_text(dialog)
        naming("Greedy")(dialog)

    press_button(window, pane, "Rename the version", taken_then_free)
    window.session.undo()
    assert names(window) == ["Launch", "Greedy"]
    use(window, "Delete the version…", "Delete")
    assert names(window) == ["Launch"] and pane.versions.list.count() == 1


def test_another_file_and_its_versions_are_compared_on_other_documents(window, tmp_path):
    storage.save_project(named(without_class("Billing"), "Theirs"), tmp_path / "theirs.baca")
    open_trained(window)

    def pick(picker, text, *replies):
        answer(*replies)
        picker.setCurrentText(text)
        picker.activated.emit(picker.currentIndex())
        wait_until_idle(window)

    def compare(dialog):
        assert "no version yet" in visible_text(dialog) and not dialog.export.isEnabled()
        press_button(window, dialog, "Choose a file…", tmp_path / "theirs.baca")
        assert cells(dialog.tabs.changes, "What")[0] == "Billing"
        pick(dialog.after, "Theirs, in theirs.baca")
        assert "same fingerprint" in visible_text(dialog)
        pick(dialog.after, "A file…", None)
        assert dialog.after.currentText() == "Theirs, in theirs.baca"
        pick(dialog.after, "The project as it stands")
        pick(dialog.documents, "A file…", SUPPORT.path)
        assert f"documents in {SUPPORT.path.stem}" in visible_text(dialog)

    use(window, "Compare versions…", compare)
