import shutil

import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest

from baca_gui.corpus.reading import read_table
from baca_gui.project.editing.rule_commands import write_rule
from baca_gui.project.themes.commands import set_definition
from tests.evaluation.drift.batches import KNOWN, desk, documents, with_loans
from tests.ui.browsing import write_csv
from tests.ui.driving import (
    answer,
    button,
    cells,
    click,
    go_to,
    messages,
    press_button,
    visible_text,
    wait_until_idle,
)


@pytest.fixture
def page(window):
    page = classify_page(window)
    yield page
    page.results.replace(None)


def classify_page(window):
    window.session.open(desk())
    return go_to(window, "Classify")


def classify(window, page, folder, texts):
    press_button(window, page, "Choose a file…", write_csv(folder / "new.csv", [["text"], *zip(texts)]))


def test_a_new_topic_is_announced_and_one_click_makes_it_a_class(window, page, tmp_path):
    classify(window, page, tmp_path, with_loans()[0])
    assert "10% of these documents are on a new topic: loan" in visible_text(page)
    page.tabs.setCurrentWidget(page.counts)
    wait_until_idle(window)
    assert "count them under the old classes" in page.drift.label.text()
    press_button(window, page, "See what changed")
    assert cells(page.changes.topics, "Words")[0].startswith("loan") and "loan" in page.changes.reader.text()
    press_button(window, page, "List ")
    assert page.documents.table.shown_rows()[:3].tolist() == [0, 10, 20]

    press_button(window, page, "See what changed")
    name = page.changes.name.text()
    press_button(window, page, "Make a class")
    assert name.startswith("loan") and page.results.labels[::10].count((name,)) >= 38
    assert not page.drift.isVisible() and not page.stale.isVisible()

    window.session.undo()
    wait_until_idle(window)
    assert window.session.state.classes == desk().classes
    press_button(window, page, "Classify again")
    assert "new topic" in page.drift.label.text()


def test_an_unchanged_batch_has_no_warning(window, page, tmp_path):
    classify(window, page, tmp_path, documents(KNOWN, 300, 5)[0])
    assert page.changes.report.fresh and not page.drift.isVisible()
    page.tabs.setCurrentWidget(page.changes)
    assert "got no label, against" in visible_text(page)


def test_classifying_straight_to_a_file_warns_too(window, page, tmp_path):
    source = write_csv(tmp_path / "new.csv", [["text"], *zip(with_loans()[0])])
    press_button(window, page, "Classify straight", source, tmp_path / "out.csv", "OK")
    assert "Wrote 400 documents" in messages[-1] and "on a new topic: loan" in messages[-1]


def test_a_sample_is_checked_by_keys(window, page, tmp_path):
    classify(window, page, tmp_path, with_loans()[0])
    page.tabs.setCurrentWidget(page.check)
    wait_until_idle(window)

    def press(*keys):
        for key in keys:
            QTest.keyClick(window.focusWidget(), key)

    def correct(dialog):
        dialog.search.setText("Loans")
        dialog.accept()

    answer(correct)
    press(Qt.Key.Key_Y, Qt.Key.Key_C)
    assert list(page.results.corrections.values()) == [("Loans",)] and page.check.precision[:2] == (1, 2)
    press(Qt.Key.Key_Backspace)
    assert not page.results.corrections and page.check.precision[:2] == (1, 1)
    press(*[Qt.Key.Key_N] * 10, *[Qt.Key.Key_Y] * 95)
    assert "Precision 90.0% (95% interval: 82.6% to 94.5%): 90 right of 100" in visible_text(page)
    click(button(page, "Check 100 more"))
    press(Qt.Key.Key_Y)
    assert page.check.precision[:2] == (91, 101)

    # Other labels are judged on a fresh sample.
    window.session.apply(write_rule, "loanbax", "Loans", True)
    wait_until_idle(window)
    press_button(window, page, "Classify again")
    assert (page.check.precision or (0, 0))[1] < 20


def test_answers_are_not_lost_without_a_word(window, page, tmp_path):
    classify(window, page, tmp_path, with_loans()[0])
    page.tabs.setCurrentWidget(page.check)
    wait_until_idle(window)
    first = page.check.reader.text()
    for name in desk().classes:
        window.session.apply(set_definition, name, f"All about\n{name}")
    wait_until_idle(window)
    assert (
        f"All about {page.results.labels[page.results.classified.texts.index(first)][0]}"
        in page.check.definition.text()
    )
    QTest.keyClicks(window.focusWidget(), "yny")
    answer("Cancel")
    assert not window.close() and "You checked 3 labels" in messages[-1]

    answer("Export…", tmp_path / "checked.csv")
    page.classify(tmp_path / "new.csv")
    wait_until_idle(window)
    table = read_table(tmp_path / "checked.csv")
    assert table.header == ["text", "document", "predicted", "answer", "corrected_to", "sample"]
    assert table.rows[0][0] == first and [row[3] for row in table.rows] == ["right", "wrong", "right"]
    assert page.check.precision is None


def test_answers_outlive_a_crash_and_the_check_goes_on(window, new_window, page, desktop, tmp_path):
    classify(window, page, tmp_path, with_loans()[0])
    page.tabs.setCurrentWidget(page.check)
    wait_until_idle(window)
    QTest.keyClicks(window.focusWidget(), "y" * 98 + "nn")
    click(button(page, "Check 100 more"))
    QTest.keyClicks(window.focusWidget(), "nyy")
    QTest.keyClick(window.focusWidget(), Qt.Key.Key_Backspace)
    wait_until_idle(window)
    following = page.check.reader.text()
    # What a kill leaves: the file, and nobody holding its lock.
    (kept,) = (desktop / "recovery").glob("corrections-*.json")
    shutil.copy(kept, kept.with_stem("corrections-killed"))
    answer(tmp_path / "before.csv")
    press_button(window, page, "Export the answers…")
    assert not kept.exists()

    later = new_window()
    again = classify_page(later)
    assert "stopped with 102 checked labels" in visible_text(again)
    press_button(later, again, "Recover")
    assert not again.corrections_banner.isVisible() and again.check.isVisible()
    assert again.check.precision[:2] == (99, 102) and again.check.reader.text() == following
    answer("Export…", tmp_path / "after.csv")
    later.close()
    wait_until_idle(later)
    assert read_table(tmp_path / "after.csv").rows == read_table(tmp_path / "before.csv").rows
    assert not list((desktop / "recovery").glob("corrections-*"))
