from dataclasses import replace

import pytest
from PySide6.QtTest import QTest

from tests.project.projects import SETTINGS, support_desk
from tests.ui.driving import (
    PERSIAN,
    button,
    cells,
    choose,
    click,
    click_cell,
    open_corpus,
    open_trained,
    train,
    visible_text,
    wait_until_idle,
)
from tests.ui.pages.rules.gestures import (
    CTRL,
    LEFT,
    PLAIN,
    Key,
    cell,
    go_to_table,
    open_rules,
    pick,
    press,
    steps,
    type_text,
    write_rule,
)


@pytest.mark.parametrize("method", SETTINGS)
def test_consequences_show_while_typing_and_come_true(window, method):
    page, asked = open_rules(window, method), []
    editor, before = page.editor, window.session.state
    window.session.navigated.connect(asked.append)
    click(button(page, "Add rule"))
    type_text("order OR parcel")
    press(Key.Key_Space)
    choose(editor.picker, "Billing")
    click(editor.always)
    wait_until_idle(window)
    assert window.session.state is before and "on held-back documents" in visible_text(editor)
    assert editor.matches.text() == f"Matches {len(page.matches.list.shown_rows())} documents"
    promised = editor.effect.fixes.text(), editor.effect.breaks.text()
    click(editor.effect.breaks)
    click(button(editor, "Save"))
    wait_until_idle(window)
    effect = page.last_step.effect
    assert (effect.fixes.text(), effect.breaks.text()) == promised
    click(effect.breaks)
    broken = window.session.state.checked.since(before.checked).breaks.tolist()
    assert [list(request.rows) for request in asked] == [broken, broken] and broken


@pytest.mark.parametrize("keys", [(Key.Key_Insert,), (Key.Key_N, CTRL)])
def test_a_new_rule_starts_with_the_weight_shown(window, keys):
    page = open_rules(window)
    pick(page, "parcel")
    press(*keys)
    choose(page.editor.picker, "Delivery")
    type_text("deliver*")
    wait_until_idle(window)
    shown = page.editor.evaluation.text()
    press(Key.Key_Return)
    assert shown.endswith(f"weight {cell(page, 'deliver*', 'Weight')}") and not shown.endswith("0.00")


def test_an_error_is_shown_in_place_and_nothing_is_lost(window):
    page = open_rules(window)
    pick(page, "parcel", double=True)
    type_text(" AND (late")
    press(Key.Key_Return)
    editor = page.editor
    assert "never closed" in editor.message.text() and editor.isVisible() and not steps(page)
    assert [each.cursor.selectedText() for each in editor.field.extraSelections()] == ["("]
    type_text(" OR lost)")
    press(Key.Key_Return)
    assert steps(page) == ["Change “parcel” to “parcel AND (late OR lost)”"] and not editor.isVisible()
    assert page.table.current_rule().text(0) == "parcel AND (late OR lost)"


def test_words_are_completed_by_arrow_and_enter_or_by_tab(window):
    page = open_rules(window)
    click(button(page, "Add rule"))
    type_text("passw")
    press(Key.Key_Down)
    press(Key.Key_Return)
    type_text(" AND NOT couri")
    press(Key.Key_Tab)
    assert page.editor.field.toPlainText() == "password AND NOT courier"
    type_text(" parc")
    press(Key.Key_Escape)
    assert page.editor.isVisible()
    press(Key.Key_Escape)
    assert not page.editor.isVisible() and not steps(page)


def test_dead_and_stopped_words_are_pointed_out_and_a_useless_rule_is_marked(window):
    page = open_rules(window)
    window.session.propose_rule("the AND parcel AND NOT qwxz", "Billing")
    wait_until_idle(window)
    assert "still matches" in page.editor.message.text()
    assert "No document holds “qwxz”" in page.editor.message.text()
    press(Key.Key_Return)
    wait_until_idle(window)
    assert cell(page, "the AND parcel AND NOT qwxz", "Status") == "no effect"


def test_typing_replaces_a_class_that_was_guessed_meanwhile(window):
    page = open_rules(window)
    window.session.propose_rule("parcel")
    page.editor.picker.setFocus()
    page.editor.picker.lineEdit().selectAll()
    wait_until_idle(window)
    assert page.editor.draft.label == "Delivery"
    type_text("Post")
    wait_until_idle(window)
    assert page.editor.draft.label == "Post"


def test_a_typed_class_becomes_a_new_one(window):
    page = open_rules(window)
    window.session.propose_rule("solicitor")
    page.editor.picker.setFocus()
    type_text("Courts", replacing=True)
    click(page.editor.always)
    click(button(page.editor, "Save"))
    wait_until_idle(window)
    assert cell(page, "solicitor", "Class") == "Courts" and page.class_filter.findText("Courts") > 0


def test_a_word_selected_in_a_document_makes_a_rule(window):
    page = open_rules(window)
    pick(page, "parcel")
    wait_until_idle(window)
    click_cell(page.matches.list, 0, "Document")
    reader = page.matches.text
    wait_until_idle(window)
    word = max(window.session.state.analyzer.words(reader.text()), key=lambda word: word.end - word.start)
    point = reader.cursorRect(reader.cursor_over(word.start + 2, word.start + 2)).center()
    QTest.mouseDClick(reader.viewport(), LEFT, PLAIN, point)
    click(button(page, "Make a rule"))
    label = window.session.state.corpus.labels[page.matches.list.current_document()][0]
    assert page.editor.draft[:2] == (reader.text()[word.start : word.end], label)


def test_with_nothing_held_back_the_effect_is_marked_as_on_training_documents(window):
    corpus = support_desk().corpus
    open_corpus(window, replace(corpus, texts=corpus.texts[:60], labels=corpus.labels[:60], columns={}))
    train(window)
    page = go_to_table(window)
    write_rule(page, "refund*", "Billing")
    pick(page, "refund*", double=True)
    wait_until_idle(window)
    assert page.editor.effect.source.text() == page.last_step.effect.source.text() == "on training documents"
    assert not page.last_step.effect.fixes.isVisible()


def test_a_persian_rule_is_found_however_its_letters_are_typed(window):
    open_trained(window, PERSIAN)
    page = go_to_table(window)
    window.session.propose_rule("تیم OR بازی")
    press(Key.Key_Return)
    page.search.setText("تيم")
    QTest.keyClick(page.search, Key.Key_Return)
    assert {"تیم OR بازی", "تیم"} <= set(cells(page.table, "Rule"))


def test_saving_a_rule_unchanged_is_no_edit(window):
    page = open_rules(window)
    pick(page, "parcel")
    press(Key.Key_F2)
    assert page.editor.isVisible()
    press(Key.Key_Return)
    assert not page.editor.isVisible() and not steps(page)


def test_a_new_rule_takes_the_class_of_its_documents_until_one_is_chosen(window):
    page = open_rules(window)
    editor = page.editor
    click(button(page, "Add rule"))
    type_text("parcel* ")
    wait_until_idle(window)
    assert editor.picker.currentText() == "Delivery"
    choose(editor.picker, "Account")
    type_text(" ")
    wait_until_idle(window)
    assert editor.picker.currentText() == "Account" and '"Delivery"' in editor.message.text()
    press(Key.Key_Escape)
    click(button(page, "Add rule"))
    type_text("invoice*")
    press(Key.Key_Return)
    assert cell(page, "invoice*", "Class") == "Billing"


def test_a_persian_rule_runs_from_left_to_right_in_the_editor_as_in_the_table(window):
    open_trained(window, PERSIAN)
    page = go_to_table(window)
    window.session.propose_rule("تیم AND NOT مجلس")
    field = page.editor.field
    cursor = field.textCursor()
    cursor.setPosition(1)
    first = field.cursorRect(cursor).x()
    cursor.setPosition(len(field.toPlainText()) - 1)
    assert first < field.cursorRect(cursor).x()
