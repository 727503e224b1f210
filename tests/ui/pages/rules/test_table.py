import pytest
from PySide6.QtCore import QPoint
from PySide6.QtGui import QContextMenuEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from baca_gui.rules.rule_set import Flag
from baca_gui.ui.widgets.pickers import ClassPicker
from tests.project.projects import SETTINGS, row_of
from tests.ui.browsing import typing
from tests.ui.driving import (
    answer,
    button,
    cells,
    choose,
    click,
    click_cell,
    train,
    wait_until,
    wait_until_idle,
)
from tests.ui.pages.rules.gestures import (
    ALT,
    CTRL,
    LEFT,
    PLAIN,
    SHIFT,
    Key,
    cell,
    keyboard,
    open_rules,
    pick,
    press,
    steps,
    type_text,
    write_rule,
)


def click_header(table, title):
    header, section = table.horizontalHeader(), [each.title for each in table.source.columns].index(title)
    middle = header.sectionViewportPosition(section) + header.sectionSize(section) // 2
    QTest.mouseClick(header.viewport(), LEFT, PLAIN, QPoint(middle, 8))


def select_first(page, count):
    rows = page.table.shown_rows()
    click_cell(page.table, rows[0], "Rule")
    click_cell(page.table, rows[count - 1], "Rule", modifier=SHIFT)
    return page.table.selected_keys()


def click_entry(start):
    menu = QApplication.activePopupWidget()
    entry = next(each for each in menu.actions() if each.text().startswith(start))
    QTest.mouseClick(menu, LEFT, PLAIN, menu.actionGeometry(entry).center())


@pytest.mark.parametrize("method", SETTINGS)
def test_filter_sort_and_read_a_rules_documents(window, method):
    page = open_rules(window, method)
    assert len(cells(page.table, "Rule")) == len(window.session.state.model.rules)
    assert ("Fires on" in [each.title for each in page.table.source.columns]) == (method == "paper")
    click_header(page.table, "Support")
    supports = list(map(int, cells(page.table, "Support")))
    assert supports == sorted(supports, reverse=True)
    click_header(page.table, "Rule")
    firsts = [text.split()[0].strip('"').casefold() for text in cells(page.table, "Rule")]
    assert firsts == sorted(firsts)

    choose(page.class_filter, "Delivery")
    page.search.setFocus()
    type_text("Couriers")
    press(Key.Key_Return)
    assert set(cells(page.table, "Class")) == {"Delivery"}
    assert all("courier" in text for text in cells(page.table, "Rule"))
    click_cell(page.table, page.table.shown_rows()[0], "Rule")
    wait_until_idle(window)
    assert all("courier" in text.lower() for text in cells(page.matches.list, "Document"))
    click_cell(page.matches.list, 0, "Document")
    reader = page.matches.text
    assert any(reader.text()[mark.start : mark.end].lower().startswith("courier") for mark in reader.marks)


@pytest.mark.parametrize("method", SETTINGS)
def test_weight_note_and_class_are_edited_in_place_and_outlive_training(window, method):
    page = open_rules(window, method)
    write_rule(page, "invoice OR receipt", "Billing")
    answer(typing("Ask Sam"))
    press(Key.Key_J, CTRL)
    assert cell(page, "invoice OR receipt", "Note") == "Ask Sam"
    for title, typed in (("Weight", "2,5"), ("Note", "From finance")):
        pick(page, "invoice OR receipt", title, double=True)
        type_text(typed, replacing=True)
        press(Key.Key_Return)
    pick(page, "invoice OR receipt", "Class", double=True)
    choose(keyboard(), "Returns")
    assert page.table.current_rule().text(0) == "invoice OR receipt"
    train(window, max_words=2)
    shown = [cell(page, "invoice OR receipt", title) for title in ("Class", "Weight", "Note", "Status")]
    assert shown == ["Returns", "2.50", "From finance", "fixed"]


def test_a_refit_neither_moves_rows_nor_closes_a_cell_being_edited(window):
    page = open_rules(window)
    before = cells(page.table, "Rule")
    click_cell(page.table, page.table.shown_rows()[0], "On")
    assert window.session.state.pending and page.last_step.pending.isVisible()
    click_cell(page.table, page.table.shown_rows()[3], "Note", double=True)
    type_text("half")
    wait_until_idle(window)
    type_text(" done")
    press(Key.Key_Return)
    assert cells(page.table, "Rule") == before
    assert cells(page.table, "On")[0] == "no" and cells(page.table, "Note")[3] == "half done"


def test_many_rows_are_switched_off_pinned_and_weighed_in_one_step_each(window):
    page = open_rules(window)
    ids = select_first(page, 4)
    press(Key.Key_Space)
    assert cells(page.table, "On")[:5] == ["no"] * 4 + ["yes"]
    press(Key.Key_Space)
    press(Key.Key_P, CTRL)
    assert cells(page.table, "Status")[:5] == ["pinned"] * 4 + [""]
    answer(typing("0.5"))
    press(Key.Key_K, CTRL)
    wait_until_idle(window)
    rules = window.session.state.model.rules
    assert rules.weight[rules.among(ids)].tolist() == [0.5] * 4
    assert [step.split(" 4 rules")[0] for step in steps(page)] == [
        "Switch off",
        "Switch on",
        "Pin",
        "Set the weight of",
    ]


@pytest.mark.parametrize("key", [Key.Key_Delete, Key.Key_Backspace])
def test_deleted_rules_stay_away_until_restored(window, key):
    page = open_rules(window)
    ids = select_first(page, 3)
    press(key)
    assert page.table.current_row() == page.table.shown_rows()[0]
    train(window)
    assert not window.session.state.model.rules.among(ids).any()
    choose(page.showing, "Deleted")
    assert cells(page.table, "Status") == ["deleted"] * 3
    select_first(page, 3)
    press(Key.Key_R, CTRL)
    wait_until_idle(window)
    assert window.session.state.model.rules.among(ids).sum() == 3 and not cells(page.table, "Rule")


def test_the_context_menu_duplicates_one_rule_or_copies_many(window):
    page = open_rules(window)
    pick(page, "parcel")
    point = page.table.visualRect(page.table.currentIndex()).center()
    QApplication.sendEvent(
        page.table.viewport(), QContextMenuEvent(QContextMenuEvent.Reason.Mouse, point, point)
    )
    click_entry("Duplicate")
    type_text(" AND late")
    press(Key.Key_Return)
    assert {"parcel", "parcel AND late"} <= set(cells(page.table, "Rule"))

    def to_returns(dialog):
        choose(dialog.findChild(ClassPicker), "Returns")
        click(button(dialog, "Copy"))

    wait_until_idle(window)
    ids = select_first(page, 2)
    answer(to_returns)
    press(Key.Key_D, CTRL)
    assert page.table.rules.among(ids).sum() == 2
    assert page.table.selected_rules().used_classes == ["Returns"] and len(page.table.selected_rows()) == 2


def test_always_rules_overrule_the_vote_in_their_order(window):
    page = open_rules(window)
    write_rule(page, "solicitor", "Returns", always=True)
    write_rule(page, "ombudsman", "Billing")
    press(Key.Key_L, CTRL)

    def label():
        model = window.session.state.model
        return model.label_names(model.classify_texts(["parcel courier late: solicitor and ombudsman"]))[0]

    assert label() == ("Returns",) and cell(page, "ombudsman", "Status").startswith("always 2")
    press(Key.Key_Up, ALT)
    assert label() == ("Billing",) and cells(page.table, "Rule")[:2] == ["ombudsman", "solicitor"]


def test_a_banned_word_leaves_the_rules_and_returns_when_allowed(window):
    page = open_rules(window)
    pick(page, "parcel")
    press(Key.Key_B, CTRL)
    click_entry("Ban")
    wait_until_idle(window)
    assert [tuple(ban) for ban in window.session.state.edits.bans] == [("parcel", "Delivery")]
    assert row_of(page.table.rules, "parcel", "Delivery") is None

    def allow(dialog):
        dialog.tabs.setCurrentIndex(1)
        click_cell(dialog.table, 0, "")
        click(button(dialog, "Apply"))

    answer(allow)
    click(button(page, "Word lists"))
    wait_until_idle(window)
    click(button(window.notices, "Train"))
    wait_until_idle(window)
    assert row_of(page.table.rules, "parcel", "Delivery") is not None


def test_bans_stop_words_and_ignored_lines_are_one_step(window):
    page = open_rules(window, signed=True)
    unwanted = {"parcel", "courier", "Zorgphone"}
    assert unwanted <= set(cells(page.table, "Rule"))

    def fill(dialog):
        dialog.tabs.setCurrentIndex(1)
        QTest.keyClicks(dialog.word, "parcels")
        click(button(dialog, "Ban"))
        QTest.keyClicks(dialog.stop_words, "courier, ")
        QTest.keyClicks(dialog.lines, "sent from my zorgphone")
        click(button(dialog, "Apply"))

    answer(fill)
    click(button(page, "Word lists"))
    wait_until_idle(window)
    assert not unwanted & set(" ".join(cells(page.table, "Rule")).split()) and len(steps(page)) == 1


def test_retraining_shows_what_was_added_removed_and_changed(window):
    page = open_rules(window)
    before = set(cells(page.table, "Rule"))
    train(window, rules_per_class=10)
    gone = before - set(cells(page.table, "Rule"))
    _, removed, changed = page.last_step.changes.values()
    wait_until(removed.isVisible)
    click(removed)
    assert (
        gone <= set(cells(page.table, "Rule"))
        and removed.text() == f"{len(page.table.shown_rows())} rules removed"
    )
    click(changed)
    assert all(map(str.__ne__, cells(page.table, "Was"), cells(page.table, "Weight"))) and cells(
        page.table, "Was"
    )


def test_other_pages_can_ask_for_a_rule_or_a_class(window):
    page = open_rules(window)
    rules = window.session.state.model.rules
    window.session.show_rules(label="Billing")
    assert set(cells(page.table, "Class")) == {"Billing"} and page.support.isVisible()
    window.session.show_rules(int(rules.ids[row_of(rules, "parcel", "Delivery")]))
    assert page.table.current_rule().text(0) == "parcel" and not page.table.current_rule().has(Flag.OFF)[0]


def test_a_cancelled_refit_can_be_started_again(window):
    page = open_rules(window)
    click_cell(page.table, page.table.shown_rows()[0], "On")
    wait_until(lambda: window.session.worker.shown)
    window.status.cancel_job()
    wait_until_idle(window)
    click(button(page, "Refit now"))
    wait_until_idle(window)
    assert not window.session.state.pending and len(steps(page)) == 1
