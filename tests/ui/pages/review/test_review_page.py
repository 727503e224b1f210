import csv

import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest

from baca_gui import read_corpus
from baca_gui.corpus.corpus import Corpus
from baca_gui.project import storage
from baca_gui.ui.widgets.table import Table
from tests.ui.driving import (
    SUPPORT,
    answer,
    button,
    cells,
    choose,
    click,
    go_to,
    messages,
    open_corpus,
    trigger,
    wait_until_idle,
)

WHOLE = read_corpus(SUPPORT.path)
DELIVERY = [row for row, labels in enumerate(WHOLE.labels) if labels == ("Delivery",)]
KNOWN = DELIVERY[::2]


def partly_labelled(known):
    return Corpus("partly", WHOLE.texts, [("Delivery",) if row in known else () for row in range(len(WHOLE))])


def start(window, method="TFP-tree and SVM"):
    page = go_to(window, "Review")
    choose(page.setup.method, method)
    click(page.setup.start)
    wait_until_idle(window)
    return page


@pytest.mark.parametrize("method", ["TFP-tree and SVM", "Weighted rules"])
def test_the_pool_is_ranked_with_each_step_shown(window, method):
    open_corpus(window, partly_labelled(KNOWN))
    page = start(window, method)
    ranked = page.table.source.keys.tolist()
    assert len(ranked) == len(WHOLE) - len(KNOWN) and sum(row in DELIVERY for row in ranked[:15]) >= 8
    assert all(cells(page.table, "Reasons")[:15]) and page.reader.marks
    assert page.steps.recall.number.text().endswith("%") and page.steps.precision.number.text() == "–"

    click(button(page, "reliable negatives"))
    negatives = page.table.source.keys.tolist()
    assert page.steps.negatives.number.text() == str(len(negatives))
    assert sum(row in DELIVERY for row in negatives) < 0.1 * len(negatives)
    words = []
    answer(lambda dialog: words.extend(cells(dialog.findChild(Table), "Word")))
    click(button(page, "dictionary words"))
    assert "parcel" in words and page.steps.dictionary.number.text() == str(len(words))


def test_judging_by_key_holds_the_order_until_retraining(window, tmp_path):
    open_corpus(window, partly_labelled(KNOWN))
    page = start(window)
    before = page.table.source.keys.tolist()
    for key in (Qt.Key.Key_R, Qt.Key.Key_R, Qt.Key.Key_N, Qt.Key.Key_U):
        QTest.keyClick(page.table, key)
    wait_until_idle(window)
    assert page.table.source.keys.tolist() == before and page.document == before[4]
    assert cells(page.table, "Judged")[:5] == ["relevant", "relevant", "not relevant", "unsure", ""]
    assert page.steps.precision.number.text() == "2 of 3"

    click(button(page, "Retrain and rank again"))
    wait_until_idle(window)
    assert not set(before[:4]) & set(page.table.source.keys.tolist())
    assert page.steps.known.number.text() == str(len(KNOWN) + 2)

    answer(tmp_path / "ranked.ris")
    click(button(page, "Export…"))
    wait_until_idle(window)
    lines = (tmp_path / "ranked.ris").read_text(encoding="utf-8").splitlines()
    assert (lines.count("ER  - "), lines.count("N1  - BACA judged: relevant")) == (len(before), 2)

    answer(tmp_path / "ranked.csv")
    click(button(page, "Export…"))
    wait_until_idle(window)
    with (tmp_path / "ranked.csv").open(encoding="utf-8-sig", newline="") as file:
        rows = list(csv.DictReader(file))
    assert len(rows) == len(before) and {int(row["document"]) - 1 for row in rows if row["judged"]} == set(
        before[:4]
    )
    assert [float(row["score"]) for row in rows] == sorted(
        (float(row["score"]) for row in rows), reverse=True
    )

    storage.save_project(window.session.state, tmp_path / "p.baca")
    window.session.open(storage.load_project(tmp_path / "p.baca"))
    page = go_to(window, "Review")
    choose(page.choice, "Unsure")
    assert page.table.source.keys.tolist() == [before[3]] and page.steps.precision.number.text() == "2 of 3"


def test_the_pool_may_be_a_second_file(window, tmp_path):
    open_corpus(window, Corpus("known", [WHOLE.texts[row] for row in KNOWN], [()] * len(KNOWN)))
    page = go_to(window, "Review")
    assert not page.setup.start.isEnabled()
    answer(SUPPORT.path)
    click(button(page, "Add unread from a file…"))
    start(window)
    assert window.session.state.settings.positive == "relevant" and len(page.table.source.keys) == len(WHOLE)


def test_too_few_positives_are_refused_with_what_to_change(window):
    open_corpus(window, partly_labelled(KNOWN[:2]))
    answer("OK")
    page = start(window)
    assert "label at least" in messages[0] and page.setup.isVisible()


def test_undo_returns_to_the_document_and_the_toolbar_ranks_again(window):
    open_corpus(window, partly_labelled(KNOWN))
    page = start(window)
    first, second = page.table.source.keys[:2]
    QTest.keyClicks(page.table, "rn")
    window.session.undo()
    assert page.document == second
    trigger(window, "Train")
    wait_until_idle(window)
    assert first not in page.table.source.keys and second in page.table.source.keys


def test_space_scrolls_a_long_document(window):
    corpus = partly_labelled(KNOWN)
    open_corpus(window, Corpus("long", [text + "\n" * 200 + "." for text in corpus.texts], corpus.labels))
    page = start(window)
    document, bar = page.document, page.reader.verticalScrollBar()
    QTest.keyClick(page.table, Qt.Key.Key_Space)
    assert bar.value() > 0 and page.document == document
    QTest.keyClick(page.table, Qt.Key.Key_Space, Qt.KeyboardModifier.ShiftModifier)
    assert bar.value() == 0
