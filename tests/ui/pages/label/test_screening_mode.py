import csv

import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QLineEdit

from baca_gui import read_corpus
from baca_gui.corpus.corpus import Corpus
from baca_gui.corpus.writing import write_table
from baca_gui.project import storage
from baca_gui.ui.widgets.table import Table
from tests.ui.browsing import search
from tests.ui.driving import (
    SUPPORT,
    answer,
    button,
    cells,
    choose,
    click,
    click_cell,
    go_to,
    messages,
    open_corpus,
    press_button,
    train,
    visible_text,
    wait_until,
    wait_until_idle,
)

WHOLE = read_corpus(SUPPORT.path)
DELIVERY = [row for row, labels in enumerate(WHOLE.labels) if labels == ("Delivery",)]
KNOWN = DELIVERY[::2]


def partly_labelled(known):
    return Corpus("partly", WHOLE.texts, [("Delivery",) if row in known else () for row in range(len(WHOLE))])


def screening(window):
    page = go_to(window, "Label")
    page.show_mode(page.screening)
    wait_until_idle(window)
    return page.screening


def start(window):
    page = screening(window)
    click(page.setup.start)
    wait_until_idle(window)
    return page


def test_screening_starts_from_one_document(window):
    open_corpus(window, partly_labelled(KNOWN[:1]))
    page = start(window)
    assert len(page.table.source.keys) == len(WHOLE) - 1 and page.reader.marks
    assert "Read on" in page.card.verdict.text()


def test_screening_starts_from_words(window):
    open_corpus(window, partly_labelled([]))
    page = screening(window)
    assert not page.setup.start.isEnabled()
    QTest.keyClicks(page.setup.words, "xylophone")
    answer("OK")
    start(window)
    assert "No document holds" in messages[0] and page.setup.isVisible()
    page.setup.words.setText("parcel courier")
    start(window)
    assert sum(row in DELIVERY for row in page.table.source.keys[:10]) >= 8


def test_learning_again_reorders_the_list_and_leaves_the_document(window):
    open_corpus(window, partly_labelled(KNOWN[:1]))
    page = start(window)
    before = page.table.source.keys.tolist()
    QTest.keyClicks(page.table, "rrnu")
    assert page.document == before[4]
    wait_until_idle(window)
    after, scores = page.table.source.keys.tolist(), list(map(float, cells(page.table, "Score")))
    assert (
        after != before[4:] and sorted(after) == sorted(before[4:]) and scores == sorted(scores, reverse=True)
    )
    assert page.document == before[4] and page.reader.text() == WHOLE.texts[before[4]]
    QTest.keyClicks(page.table, "n")
    assert page.document == next(row for row in after if row != before[4])
    wait_until_idle(window)
    assert page.card.counts.text() == f"5 of {len(before)} read, 2 relevant"


def test_reasons_get_keys_and_are_exported_and_saved(window, tmp_path):
    open_corpus(window, partly_labelled(KNOWN[:1]))
    page = start(window)

    def typed(dialog):
        dialog.findChild(QLineEdit).setText("<b>Off topic")
        dialog.accept()

    answer(typed)
    QTest.keyClicks(page.table, "1b1")
    assert "<b>Off topic" in page.reasons.text()
    answer(tmp_path / "screened.csv")
    click(button(page, "Export…"))
    wait_until_idle(window)
    with (tmp_path / "screened.csv").open(encoding="utf-8-sig", newline="") as file:
        reasons = [row["excluded because"] for row in csv.DictReader(file)]
    assert len(reasons) == len(WHOLE) and reasons.count("<b>Off topic") == 2

    storage.save_project(window.session.state, tmp_path / "p.baca")
    window.session.open(storage.load_project(tmp_path / "p.baca"))
    page = screening(window)
    window.activateWindow()
    wait_until_idle(window)
    choose(page.choice, "Not relevant")
    assert cells(page.table, "Reason") == ["<b>Off topic"] * 2
    QTest.keyClicks(page.table, "r")
    assert cells(page.table, "Reason") == ["<b>Off topic"]


@pytest.mark.parametrize("method", ["tfp", "weighted"])
def test_each_step_of_the_rules_is_shown(window, method):
    open_corpus(window, partly_labelled(KNOWN))
    train(window, method=method)
    page, words = screening(window), []
    QTest.keyClicks(page.table, "rrn")

    def look(dialog):
        wait_until(lambda: dialog.recall.number.text().endswith("%"))
        assert button(dialog, "judged finds").text() == "2 of 3"
        answer(lambda inner: words.extend(cells(inner.findChild(Table), "Word")))
        click(button(dialog, "dictionary words"))
        click(button(dialog, "reliable negatives"))

    answer(look)
    click(button(page, "How the rules do"))
    wait_until_idle(window)
    assert "parcel" in words and "Reliable negatives" in visible_text(window.workspace.documents)


def test_the_pool_may_be_a_second_file(window):
    open_corpus(window, Corpus("known", [WHOLE.texts[row] for row in KNOWN], [()] * len(KNOWN)))
    page = screening(window)
    answer(SUPPORT.path)
    click(button(page, "Add a file…"))
    start(window)
    # The known ones stand in the pool too, and are not offered again.
    assert window.session.state.settings.positive == "relevant"
    assert len(page.table.source.keys) == len(WHOLE) - len(KNOWN)


@pytest.mark.parametrize("first", [20, 250])
def test_several_files_are_screened_together_and_none_is_taken_for_known(window, tmp_path, first):
    open_corpus(window, Corpus("first", WHOLE.texts[:first], [()] * first))
    page = screening(window)
    for name, texts in ("second.csv", WHOLE.texts[first:280]), ("third.csv", WHOLE.texts[280:]):
        write_table(tmp_path / name, {"text": texts})
        press_button(window, page, "Add a file…", tmp_path / name)
    assert page.setup.all_known.isChecked() == page.setup.start.isEnabled() == (first == 20)
    QTest.keyClicks(page.setup.words, "parcel")
    start(window)
    assert len(page.table.source.keys) == len(WHOLE) and not window.session.state.corpus.classes


def test_ticked_documents_stay_through_the_next_search(window):
    open_corpus(window, partly_labelled([]))
    known = screening(window).setup.known
    for row in KNOWN[:3]:
        search(window, known.search, WHOLE.texts[row])
        click_cell(known.table, 0, "Relevant")
    search(window, known.search, "xylophone")
    click_cell(known.table, 1, "Relevant")
    start(window)
    labels = window.session.state.corpus.labels
    assert [row for row, own in enumerate(labels) if own] == [KNOWN[0], KNOWN[2]]
    window.session.undo()
    assert not window.session.state.corpus.classes


def test_undo_returns_to_the_document(window):
    open_corpus(window, partly_labelled(KNOWN))
    page = start(window)
    first, second = page.table.source.keys[:2]
    QTest.keyClicks(page.table, "rn")
    window.session.undo()
    wait_until_idle(window)
    assert page.document == second and first not in page.table.source.keys


def test_space_scrolls_a_long_document(window):
    corpus = partly_labelled(KNOWN)
    open_corpus(window, Corpus("long", [text + "\n" * 200 + "." for text in corpus.texts], corpus.labels))
    page = start(window)
    document, bar = page.document, page.reader.verticalScrollBar()
    QTest.keyClick(page.table, Qt.Key.Key_Space)
    assert bar.value() > 0 and page.document == document
    QTest.keyClick(page.table, Qt.Key.Key_Space, Qt.KeyboardModifier.ShiftModifier)
    assert bar.value() == 0


def test_the_target_is_chosen_on_the_page_which_names_a_late_change(window):
    def aim_at(recall):
        answer(lambda dialog: (dialog.recall.setValue(recall), dialog.accept()))
        click(page.card.target)
        wait_until_idle(window)

    open_corpus(window, partly_labelled(KNOWN[:1]))
    page = start(window)
    aim_at(98)
    assert "98% recall at 95%" in page.card.target.text() and "once 49 relevant" in page.card.verdict.text()
    assert not page.card.changes.isVisible()
    for judgement in ("Relevant (R)", "Not relevant (N)"):
        press_button(window, page, judgement)
    aim_at(80)
    assert "Changed from 98% recall at 95% confidence, after 2 read." in visible_text(page)


def test_the_page_says_how_many_duplicates_it_leaves_out(window):
    corpus = partly_labelled(KNOWN[:1])
    open_corpus(window, corpus.extended(corpus.take(KNOWN[1:3])))
    assert "2 duplicates left out" in visible_text(start(window))
