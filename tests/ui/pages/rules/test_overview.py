from dataclasses import replace

from tests.project.projects import support_desk
from tests.ui.browsing import typing
from tests.ui.driving import (
    cells,
    click_cell,
    go_to,
    open_corpus,
    press_button,
    train,
    wait_until,
    wait_until_idle,
)
from tests.ui.pages.rules.gestures import go_to_class, open_rules, steps, type_text, write_rule


def billing(window):
    window.session.open(support_desk())
    return go_to_class(window, "Billing")


def test_the_page_opens_on_the_overview_and_a_theme_opens_into_a_tall_table(window):
    window.session.open(support_desk())
    page = go_to(window, "Rules")
    themes = page.overview.themes
    assert themes.isVisible() and not page.table.isVisible() and page.overview.name.text() == "Account"
    assert cells(themes, "A typical document")[0] in window.session.state.corpus.texts
    theme = themes.themes[1]
    click_cell(themes, 1, "Rules")
    wait_until_idle(window)
    assert sorted(cells(page.table, "Rule")) == sorted(theme.rules.texts()) and len(
        page.matches.list.shown_rows()
    )
    press_button(window, page, "Show all")
    assert page.table.viewport().height() // page.table.rowHeight(0) >= 16


def test_a_definition_is_kept_as_it_is_typed_and_is_one_step(window):
    overview, session = billing(window), window.session
    overview.definition.setFocus()
    type_text("Invoices")
    wait_until(lambda: session.state.codebook.definitions)
    type_text(" and fees")
    go_to_class(window, "Account")
    assert (
        session.state.codebook.definitions == {"Billing": "Invoices and fees"} and len(steps(overview)) == 1
    )
    assert not overview.definition.toPlainText()
    assert go_to_class(window, "Billing").definition.toPlainText() == "Invoices and fees"
    session.undo()
    assert not overview.definition.toPlainText()


def test_a_theme_is_renamed_switched_off_and_split_off(window):
    overview, session = billing(window), window.session
    themes, before = overview.themes, int(cells(overview.classes, "Rules")[1])
    press_button(window, overview, "Rename…", typing("Fees"))
    theme = themes.themes[0]
    click_cell(themes, 0, "On")
    wait_until_idle(window)
    assert (cells(themes, "Theme")[0], cells(themes, "On")[0]) == ("Fees", "no")
    assert int(cells(overview.classes, "Rules")[1]) == before - len(theme.rules)
    session.undo()
    wait_until_idle(window)
    press_button(window, overview, "Split off…", typing("Fees"))
    assert "Fees" in cells(overview.classes, "Class") and session.state.corpus.class_sizes["Fees"] == len(
        theme.rows
    )
    session.undo()
    assert "Fees" not in session.state.classes


def test_one_click_leaves_a_form_out_and_another_takes_it_in(window):
    page = open_rules(window)
    write_rule(page, "charge", "Billing")
    forms, matched = page.matches.forms, len(page.matches.list.shown_rows())
    words = cells(forms, "Form of its words")
    assert forms.isVisible() and {"charge", "charged"} <= {word.lower() for word in words}
    click_cell(forms, 0, "On")
    wait_until_idle(window)
    assert page.table.current_rule().text(0) == f"charge EXCEPT({words[0]})" and cells(forms, "On")[0] == "no"
    assert 0 < len(page.matches.list.shown_rows()) < matched and cells(forms, "Form of its words") == words
    click_cell(forms, 0, "On")
    wait_until_idle(window)
    assert page.table.current_rule().text(0) == "charge" and len(page.matches.list.shown_rows()) == matched


def test_a_rule_on_a_column_has_a_theme_too(window):
    corpus = support_desk().corpus
    open_corpus(window, replace(corpus, columns={"desk": [labels[0] for labels in corpus.labels]}))
    train(window)
    write_rule(go_to(window, "Rules"), "desk = Billing", "Billing")
    themes = go_to_class(window, "Billing").themes
    themes.grab()
    assert any("desk = Billing" in theme.rules.texts()[:12] for theme in themes.themes)


def test_a_new_rule_takes_the_selected_class_only_if_the_user_picked_it(window):
    window.session.open(support_desk())
    page = go_to(window, "Rules")
    for expected in ("Delivery", "Account"):
        press_button(window, page, "Add rule")
        type_text("parcel")
        wait_until_idle(window)
        assert page.editor.picker.currentText() == expected
        page.editor.finish()
        go_to_class(window, "Account")
