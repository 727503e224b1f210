import pytest
from PySide6.QtWidgets import QComboBox

from baca_gui.corpus.corpus import Corpus
from baca_gui.ui.core.session import ProposeRule, ShowDocuments
from tests.ui.browsing import (
    MARKUP,
    open_tab,
    renders_no_markup,
    search,
    select,
    set_label,
    typing,
    write_csv,
)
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
    messages,
    open_corpus,
    open_sample,
    open_trained,
    trigger,
    visible_text,
    wait_until_idle,
)


@pytest.fixture
def page(window):
    open_sample(window)
    return go_to(window, "Corpus")


def labelled(window, *labels):
    open_corpus(window, Corpus("Notes", [f"note number {n}" for n in range(len(labels))], list(labels)))
    return go_to(window, "Corpus")


def select_classes(page, *names):
    table = page.classes.table
    select(table, [table.source.keys.tolist().index(name) for name in names], "Class")


def test_the_next_step_is_to_train_and_it_leads_to_the_rules(window, page):
    assert "Next step" in visible_text(page)
    click(button(page, "Train"))
    wait_until_idle(window)
    assert window.workspace.current_name == "Rules"
    assert "Next step" not in visible_text(go_to(window, "Corpus"))


def test_one_class_among_unlabelled_documents_becomes_the_class_to_find(window, page):
    corpus = window.session.state.corpus
    open_corpus(window, corpus.with_classes_mapped(dict.fromkeys({*corpus.classes} - {"Billing"})))
    click(button(page, "Screen"))
    wait_until_idle(window)
    click(button(window, "Start screening"))
    wait_until_idle(window)
    assert window.session.state.classes == ("Billing", "not Billing")


def test_search_class_and_part_narrow_the_list_together(window, page):
    tab, dataset = page.documents, window.session.state.dataset
    texts, labels = dataset.corpus.texts, dataset.corpus.labels
    search(window, tab.search, "CHARGE* my")
    choose(tab.class_filter, "Billing")
    choose(tab.part_filter, "Training")
    expected = [
        row
        for row in dataset.training_rows
        if labels[row] == ("Billing",)
        and "charge" in texts[row].lower()
        and "my" in texts[row].lower().split()
    ]
    assert expected and tab.table.shown_rows().tolist() == expected
    click_cell(tab.table, expected[-1], "Document")
    assert tab.reader.text() == texts[expected[-1]]
    assert {tab.reader.text()[mark.start : mark.end].lower()[:6] for mark in tab.reader.marks} == {
        "charge",
        "my",
    }


def test_a_class_size_leads_to_just_its_documents(window, page):
    search(window, page.documents.search, "refund")
    open_tab(window, page, page.report)
    click_cell(page.classes.table, window.session.state.classes.index("Billing"), "Size")
    wait_until_idle(window)
    assert page.documents.isVisible()
    assert (
        cells(page.documents.table, "Class")
        == ["Billing"] * window.session.state.corpus.class_sizes["Billing"]
    )


def test_a_carried_column_is_shown_on_request_and_a_search_leads_to_it(window, page):
    tab = page.documents
    tab.columns_button.menu().aboutToShow.emit()
    trigger(tab.columns_button.menu(), "id")
    search(window, tab.search, "1002")
    click(tab.search.instead)
    search(window, tab.search, tab.search.text())
    assert tab.search.text() == "id = 1002"
    assert cells(tab.table, "id") == ["1002"]


def test_relabelling_many_is_one_step_and_may_name_a_new_class(window, page):
    before = window.session.state.corpus.labels
    set_label(window, page.documents, [0, 2], "Press")
    assert [row for row, own in enumerate(window.session.state.corpus.labels) if own != before[row]] == [0, 2]
    assert "Press" in cells(page.classes.table, "Class")
    set_label(window, page.documents, [1], "PRESS ")
    assert window.session.state.corpus.class_sizes["Press"] == 3
    window.session.undo()
    window.session.undo()
    assert window.session.state.corpus.labels == before


def test_a_label_is_changed_in_its_cell_and_the_next_document_takes_its_place(window, page):
    tab = page.documents
    choose(tab.class_filter, "Billing")
    row, following = tab.table.shown_rows()[3:5].tolist()
    click_cell(tab.table, row, "Class", double=True)
    choose(tab.table.findChild(QComboBox), "Technical")
    wait_until_idle(window)
    assert window.session.state.corpus.labels[row] == ("Technical",)
    assert tab.table.current_row() == following


def test_with_several_labels_those_not_touched_stay(window):
    page = labelled(window, ("a", "b"), ("a", "c"), ("d",))
    set_label(window, page.documents, [0, 1], ticks=["a", "d"])
    assert window.session.state.corpus.labels == [("b", "d"), ("c", "d"), ("d",)]
    answer(lambda dialog: search(window, dialog.search, "e"))
    click(button(page, "Set label…"))
    assert window.session.state.corpus.labels == [("b", "d", "e"), ("c", "d", "e"), ("d",)]


def test_rename_merge_and_drop(window):
    page = labelled(window, ("a",), ("b",), ("c",), ("d",), ("e",))
    select_classes(page, "a")
    answer(typing(MARKUP))
    click(button(page, "Rename…"))
    wait_until_idle(window)
    select_classes(page, "b", "c")
    answer(typing("bc"))
    click(button(page, "Merge…"))
    wait_until_idle(window)
    select_classes(page, "d")
    answer(typing("BC"), "Merge")
    click(button(page, "Rename…"))
    wait_until_idle(window)
    select_classes(page, "e")
    answer("Drop")
    click(button(page, "Drop…"))
    wait_until_idle(window)
    assert window.session.state.corpus.labels == [(MARKUP,), ("bc",), ("bc",), ("bc",), ()]
    assert cells(page.classes.table, "Class") == ["bc", MARKUP, "unlabelled"]


def test_a_blank_name_drops_no_class(window):
    page = labelled(window, ("a",), ("b",))
    select_classes(page, "a")
    answer(typing("  "), "OK")
    click(button(page, "Rename…"))
    assert "needs a name" in messages[-1] and window.session.state.classes == ("a", "b")


def test_the_language_is_shown_and_can_be_overridden(window):
    open_sample(window, PERSIAN)
    page = go_to(window, "Corpus")
    assert page.language.currentText() == "Persian (detected)"
    search(window, page.documents.search, "كتابخانه")
    assert 0 in page.documents.table.shown_rows()
    choose(page.language, "Arabic")
    wait_until_idle(window)
    assert (window.session.state.analyzer.language, page.language.currentText()) == ("ar", "Arabic")


def test_the_report_leads_to_its_documents_and_markup_stays_text(window, tmp_path):
    rows = [
        ["Export"],
        ["text", "label", MARKUP],
        [MARKUP, MARKUP, "x"],
        ["late parcel", "", "y"],
        [MARKUP, "b", "z"],
    ]
    open_corpus(window, write_csv(tmp_path / "R&D.csv", rows))
    page = go_to(window, "Corpus")
    report = open_tab(window, page, page.report)
    assert "no label: row 4" in visible_text(report) and "(--" not in visible_text(report)
    click(button(report, "Same text, but another label"))
    assert cells(page.documents.table, "Class") == [MARKUP, "b"]
    assert page.documents.reader.toPlainText() == MARKUP and renders_no_markup(page)
    assert page.title.text() == "R&D"
    click(button(page, "Show all"))
    page.documents.columns_button.menu().aboutToShow.emit()
    trigger(page.documents.columns_button.menu(), MARKUP)
    assert sorted(cells(page.documents.table, MARKUP)) == ["x", "y", "z"]
    set_label(window, page.documents, [1], "b")
    assert not button(open_tab(window, page, report), "No label").isEnabled()


def test_the_steps_are_those_of_the_paper(window):
    open_sample(window, TABLE_1)
    page = go_to(window, "Corpus")
    words = open_tab(window, page, page.words)
    choose(words.class_filter, "C1")
    assert sorted(cells(words.table, "Word")) == ["W4", "W5", "W6"]
    click(button(words, "Stop words dropped: 1"))
    assert (cells(words.table, "Word"), cells(words.table, "Dropped because")) == (
        ["W2"],
        ["in 3 of 3 classes"],
    )
    click(button(words, "Vocabulary: 6"))
    assert len(cells(words.table, "Word")) == 6


def test_the_published_method_is_offered_a_repetition_that_suits_short_texts(window):
    open_sample(window, method="paper")
    page = go_to(window, "Corpus")
    click(button(open_tab(window, page, page.words), "Count single occurrences"))
    wait_until_idle(window)
    assert window.session.state.settings.word_repetition == 1 and not page.words.notice.isVisible()


def test_a_word_leads_to_its_documents_a_rule_and_a_ban(window, requests):
    open_trained(window)
    page, made, state = go_to(window, "Corpus"), requests, window.session.state
    words = open_tab(window, page, page.words)
    assert words.repetition.value() == 1 and window.session.state is state
    search(window, words.search, "password")
    word, label, count = (cells(words.table, title)[0] for title in ("Word", "Class", "Documents"))
    top = words.table.shown_rows()[0]
    click_cell(words.table, top, "Documents")
    (shown,) = made
    assert isinstance(shown, ShowDocuments) and len(shown.rows) == int(count)
    for row in shown.rows:
        mark = shown.marks(row)[0]
        assert state.corpus.texts[row][mark.start : mark.end].lower().startswith(word)
        assert row in state.dataset.training_rows and state.corpus.labels[row] == (label,)

    click(button(words, "Make a rule…"))
    assert made[-1] == ProposeRule(word, label)
    go_to(window, "Corpus")
    assert word in window.session.state.model.rules.texts()
    click(button(words, "Ban"))
    wait_until_idle(window)
    assert word not in cells(words.table, "Word") + window.session.state.model.rules.texts()
