from functools import partial

import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest

from baca_gui.corpus.corpus import Corpus
from baca_gui.project.editing import rule_commands
from baca_gui.ui.core.session import ProposeRule, ShowRules
from baca_gui.ui.documents import explaining
from baca_gui.ui.widgets.table import Table
from tests.ui.driving import (
    PERSIAN,
    TABLE_1,
    answer,
    button,
    cells,
    choose,
    click,
    click_cell,
    go_to,
    open_corpus,
    open_sample,
    open_trained,
    train,
    wait_until,
    wait_until_idle,
)


@pytest.fixture
def page(window):
    open_trained(window)
    return go_to(window, "Explain")


def type_in(page, text):
    click(button(page, "Try your own text"))
    QTest.keyClicks(page.editor, text)


def marked(page):
    return {page.text.text()[mark.start : mark.end]: mark.label for mark in page.text.marks if not mark.faint}


def test_typed_text_is_marked_and_each_class_ledger_adds_up_to_its_score(page):
    type_in(page, "The courier lost my parcel, and I was charged twice")
    assert marked(page)["parcel"] == "Delivery" and marked(page)["charged"] == "Billing"
    shown = zip(*(cells(page.scores, title) for title in ("Class", "Baseline", "Score")), strict=True)
    for name, baseline, score in list(shown):
        click_cell(page.scores, page.session.state.classes.index(name), "Class")
        assert round(sum(map(float, [baseline, *cells(page.ledger.table, "Adds")])), 3) == float(score)
        assert page.ledger.total.text().endswith(f"= {score}")


def test_no_match_and_a_tie_are_shown_as_such(window):
    open_trained(window, TABLE_1)
    page = go_to(window, "Explain")
    type_in(page, "W2")
    assert page.verdict.text().startswith("No rule matched")
    QTest.keyClicks(page.editor, " W3 W4 W5")
    QTest.keyClick(page.editor, Qt.Key.Key_A, Qt.KeyboardModifier.ControlModifier)
    QTest.keyClicks(page.editor, "W1 W4 W5")
    assert page.verdict.text().startswith("A tie between")


def test_keys_step_through_the_mistakes_and_a_label_is_corrected_in_place(window, page):
    evaluation = page.session.state.evaluation
    mistakes = evaluation.rows[~evaluation.right].tolist()
    page.queue.table.setFocus()
    assert page.document == mistakes[0] and "Wrong" in page.remark.text()
    QTest.keyClick(page.queue.table, Qt.Key.Key_F3)
    QTest.keyClick(page.queue.table, Qt.Key.Key_Down)
    QTest.keyClick(page.queue.table, Qt.Key.Key_F3, Qt.KeyboardModifier.ShiftModifier)
    assert page.document == mistakes[1]

    given = page.explanation.label
    answer(lambda dialog: (QTest.keyClicks(dialog.search, given), click(button(dialog, "Set label"))))
    QTest.keyClick(page.queue.table, Qt.Key.Key_F2)
    wait_until_idle(window)
    assert page.session.state.corpus.labels[mistakes[1]] == (given,)
    assert page.remark.text() == "That is right."
    click(button(page, "Next document"))
    assert page.document == mistakes[2]


def test_the_least_sure_come_first(page):
    choose(page.queue.choice, "Least sure")
    chances = []
    for _ in range(4):
        chances.append(page.explanation.confidence)
        assert f"{chances[-1]:.0%}" in page.verdict.text() and "margin" not in page.verdict.text()
        click(button(page, "Next document"))
    assert chances == sorted(chances) and chances[0] < chances[-1]


def test_why_not_names_the_rules_whose_removal_flips_the_label(page):
    type_in(page, "The courier lost my parcel after delivery, what a fee")
    page.tabs.setCurrentWidget(page.why_not)
    choose(page.why_not.picker, "Billing")
    page.session.apply(rule_commands.write_rule, "fee AND overdraft", "Billing")
    lacking = cells(page.why_not.misses, "Lacks")
    assert "short" in page.why_not.answer.text() and "overdraft" in lacking and "charged" not in lacking
    page.session.apply(rule_commands.set_enabled, page.why_not.obstacles.source.keys, False)
    assert page.explanation.label == "Billing"


def test_a_ledger_row_leads_to_its_rule_and_selected_words_to_a_new_one(page):
    requests = []
    page.session.navigated.disconnect()
    page.session.navigated.connect(requests.append)
    type_in(page, "my lost parcel")
    click_cell(page.ledger.table, 0, "Rule")
    page.editor.setTextCursor(page.editor.cursor_over(3, 14))
    click(button(page, "Make a rule"))
    assert requests == [
        ShowRules(int(page.explanation.rules.ids[0])),
        ProposeRule('"lost parcel"', "Delivery"),
    ]


def test_persian_reads_right_to_left_and_tfp_shows_the_dropped_words(window):
    open_trained(window, PERSIAN, method="tfp")
    page = go_to(window, "Explain")
    assert page.reader.document().defaultTextOption().textDirection() == Qt.LayoutDirection.RightToLeft
    dropped = [mark for mark in page.reader.marks if mark.faint]
    assert dropped and marked(page) and f"{len(dropped)} words outside" in page.dropped.text()


def test_a_long_document_is_explained_on_the_worker(window):
    texts = ["late parcel " * 20_000, "lost parcel", "wrong invoice", "new invoice"]
    open_corpus(window, Corpus("long", texts, [("<img>",), ("<img>",), ("a&b",), ("a&b",)]))
    train(window)
    page = go_to(window, "Explain")
    window.session.explain(0)
    wait_until_idle(window)
    assert page.explanation.label == "<img>" and len(page.reader.marks) >= 20_000


def test_a_confidence_that_is_slow_to_fit_is_fitted_on_the_worker(window, page, monkeypatch):
    monkeypatch.setattr(explaining, "_SCORES_AT_ONCE", 0)
    before = page.verdict.text()
    window.session.state.forget_evaluation()
    page.invalidate()
    assert page.verdict.text() == explaining.READING
    wait_until_idle(window)
    assert page.verdict.text() == before


def test_the_ledger_opens_on_the_winning_class(page):
    for _ in range(3):
        assert page.ledger.picker.current() == page.explanation.label
        assert set(cells(page.ledger.table, "Class")) <= {page.explanation.label}
        choose(page.ledger.picker, "All classes")
        click(button(page, "Next document"))


@pytest.mark.parametrize("lines", [300, 4_000])
def test_the_reader_skips_blank_space_and_a_ledger_row_scrolls_to_its_words(window, lines):
    long = "\r\n \u200f\n" * 40 + "lost 😀\n" + "the and of it\n" * lines + "parcel\n" + "the\n" * 90
    texts = [long, "lost parcel", "wrong invoice", "new invoice"]
    open_corpus(window, Corpus("long", texts, [("a",), ("a",), ("b",), ("b",)]), strip_repeated=False)
    train(window)
    window.session.apply(rule_commands.write_rule, "parcel", "a")
    page = go_to(window, "Explain")
    window.session.explain(0)
    wait_until_idle(window)
    assert page.reader.toPlainText().startswith("lost")
    for word in ("parcel", "lost"):
        table, start = page.ledger.table, long.index(word)
        click_cell(table, table.shown_rows()[cells(table, "Rule").index(word)], "Adds")
        cursor = partial(page.reader.cursor_over, start, start + len(word))
        wait_until(lambda at=cursor: page.reader.viewport().rect().contains(page.reader.cursorRect(at())), 20)
        wait_until_idle(window)
        assert cursor().selectedText() == word
        assert [mark.start for mark in page.reader.marks if mark.strong] == [start]


def test_the_arrow_keys_choose_a_label_from_the_search_box(window, page):
    classes, (before,) = page.session.state.classes, page.session.state.corpus.labels[page.document]
    step, key = (1, Qt.Key.Key_Down) if before != classes[-1] else (-1, Qt.Key.Key_Up)
    answer(lambda dialog: (QTest.keyClick(dialog.search, key), click(button(dialog, "Set label"))))
    click(page.own_label)
    assert page.session.state.corpus.labels[page.document] == (classes[classes.index(before) + step],)


def test_a_document_left_for_a_person_is_no_mistake(window):
    open_trained(window, min_margin=2.0)
    page, evaluation = go_to(window, "Explain"), window.session.state.evaluation
    left = evaluation.rows[evaluation.predictions.label < 0].tolist()
    assert set(page.queue.table.source.keys.tolist()) == set(evaluation.rows[~evaluation.right]) - set(left)
    window.session.explain(left[0])
    assert page.remark.text().startswith("Left for a person")


def test_keys_do_not_reach_the_documents_of_the_project_before(window, page):
    choose(page.queue.choice, "All documents")
    click_cell(page.queue.table, 50, "Document")
    go_to(window, "Corpus")
    window.workspace.page("Corpus").findChild(Table).setFocus()
    open_sample(window, TABLE_1)
    go_to(window, "Explain")
    for key in (Qt.Key.Key_Down, Qt.Key.Key_F3, Qt.Key.Key_F2):
        QTest.keyClick(window.focusWidget() or window, key)
    assert page.empty.isVisible() and page.document is None
