"""Rules without syntax: built row by row, completed, or made of a search."""

from baca_gui.project.editing.rule_commands import parsed
from baca_gui.rules.search import Search
from tests.project.projects import tickets
from tests.ui.browsing import search
from tests.ui.driving import button, choose, click, go_to, wait_until_idle
from tests.ui.pages.rules.gestures import Key, press, type_text


def open_editor(window):
    window.session.open(tickets())
    page = go_to(window, "Rules")
    click(button(page, "Add rule"))
    return page.editor


def test_gold_tier_and_an_amount_and_a_fraud_word_always_go_to_escalations(window):
    editor = open_editor(window)
    click(button(editor, "Build it row by row"))
    rows = editor.builder.rows
    choose(rows[0].column, "tier")
    choose(rows[0].value, "gold")
    for test, value in (("holds", "an amount of money"), ("has a word of the list", "fraud")):
        click(button(editor, "Add a row"))
        choose(rows[-1].test, test)
        choose(rows[-1].value, value)
    assert editor.field.toPlainText() == "tier = gold AND <MONEY> AND LIST(fraud)"
    editor.picker.setEditText("Escalations")
    click(editor.always)
    click(editor.save_button)
    wait_until_idle(window)
    state = window.session.state
    labels = state.model.label_names(state.model.classify(state.dataset.index))
    assert [row for row, each in enumerate(labels) if each == ("Escalations",)] == [0]


def test_rows_and_typed_text_follow_each_other(window):
    editor = open_editor(window)
    editor.field.set_text("created > 2026-02-01 OR (late NEAR/3 parcel) OR NOT (lost OR stolen)")
    click(button(editor, "Build it row by row"))
    rows = editor.builder.rows
    assert [(each.test.currentText(), each.value.currentText()) for each in rows] == [
        ("is after", "2026-02-01"),
        ("meets the rule", "late NEAR/3 parcel"),
        ("has none of the words", "lost, stolen"),
    ]
    choose(editor.builder.joined, "All")
    click(button(rows[1], "Remove this row"))
    assert editor.field.toPlainText() == "created > 2026-02-01 AND NOT (lost OR stolen)"
    rows[0].value.setEditText("soon")
    assert not editor.save_button.isEnabled() and editor.message.text()


def test_tab_completes_a_column_and_then_its_value(window):
    editor = open_editor(window)
    type_text("tie")
    press(Key.Key_Tab)
    type_text("g")
    press(Key.Key_Tab)
    assert editor.field.toPlainText() == "tier = gold"


def test_a_search_finds_what_the_rule_would_and_becomes_it_at_one_click(window):
    window.session.open(state := tickets())
    tab, text = go_to(window, "Corpus").documents, "tier = gold AND (art OR parcel)"
    search(window, tab.search, "late W/3 parcel")
    assert "NEAR/3" in tab.search.fault.text() and not len(tab.table.shown_rows())
    search(window, tab.search, text)
    rows = tab.table.shown_rows().tolist()
    assert rows == Search(parsed(state, text), state.dataset.index).rows().tolist() != []
    assert all("parcel" in state.corpus.texts[row].lower() and not row % 3 for row in rows)
    click(tab.search.make_rule)
    wait_until_idle(window)
    editor = window.go_to("Rules").editor
    assert (editor.field.toPlainText(), editor.picker.currentText()) == (text, "Delivery")
