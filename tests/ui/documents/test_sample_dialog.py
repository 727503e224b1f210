import re
from dataclasses import replace

from PySide6.QtCore import Qt
from PySide6.QtTest import QTest

from baca_gui.corpus.origins import Origin
from baca_gui.project.measuring.scoring import score_corpus
from baca_gui.ui.pages.corpus.documents_tab import DocumentsTab
from baca_gui.ui.shell.score_bar import ScoreBar
from tests.evaluation.corpora import CLASSES, topics
from tests.ui.driving import (
    answer,
    button,
    click,
    go_to,
    open_corpus,
    train,
    visible_text,
    wait_until,
    wait_until_idle,
)

CORPUS = topics(600)
TRUTH = dict(zip(CORPUS.texts, CORPUS.labels, strict=True))


def naming(name):
    def reply(dialog):
        QTest.keyClicks(dialog.search, name)
        dialog.accept()

    return reply


def label_hits(window, words):
    tab = go_to(window, "Corpus").findChild(DocumentsTab)
    for word, name in words.items():
        tab.search.setText(word)
        QTest.keyClick(tab.search, Qt.Key.Key_Return)
        wait_until_idle(window)
        tab.table.selectAll()
        answer(naming(name))
        click(tab.label_button)
        wait_until_idle(window)


def pressing(times, last):
    def reply(dialog):
        QTest.keyClick(dialog, "1")
        QTest.keyClick(dialog, Qt.Key.Key_Backspace)
        for _ in range(times):
            (name,) = TRUTH[dialog.reader.text()]
            if name in visible_text(dialog):
                QTest.keyClicks(dialog, str(CLASSES.index(name) + 1))
            else:
                answer(naming(name))
                QTest.keyClick(dialog, Qt.Key.Key_Space)
        QTest.keyClick(dialog, last)

    return reply


def test_labelled_hits_show_no_accuracy_until_a_random_sample_is_labelled(window):
    open_corpus(window, replace(CORPUS, labels=[()] * len(CORPUS)), language="none")
    label_hits(window, {"alpha21": "alpha", "beta21": "beta"})
    train(window)
    board = window.findChild(ScoreBar)
    assert (window.session.state.dataset.origins == Origin.BULK).sum() > 100
    for name in ("Rules", "Evaluate"):
        page = go_to(window, name)
        assert "%" not in visible_text(board) + visible_text(page)

    answer(pressing(5, Qt.Key.Key_Escape))
    click(button(page, "Label a random sample"))
    wait_until_idle(window)
    assert board.accuracy.text() == "No accuracy yet"
    answer(pressing(50, Qt.Key.Key_Return))
    click(button(board, "Label a random sample"))
    wait_until_idle(window)

    state = window.session.state
    assert board.source.text() == "on 55 held-back documents"
    wait_until(lambda: "95% interval" in visible_text(page), 5)
    _, low, high = map(int, re.findall(r"\d+", board.accuracy.text()))
    assert low < 100 * score_corpus(state.model, "", topics(600, seed=1))[0].scores.accuracy < high
    assert all(state.corpus.labels[row] == CORPUS.labels[row] for row in state.evaluation.rows)


def test_with_several_labels_keys_tick_classes_and_enter_moves_on(window):
    corpus = topics(120, multi_label=True)
    open_corpus(window, replace(corpus, labels=corpus.labels[:9] + [()] * 111), language="none")
    train(window)

    def reply(dialog):
        QTest.keyClick(dialog, Qt.Key.Key_Return)
        QTest.keyClicks(dialog, "1232")
        QTest.keyClick(dialog, Qt.Key.Key_Return)
        QTest.keyClick(dialog, Qt.Key.Key_Escape)

    answer(reply)
    click(button(window.findChild(ScoreBar), "Label a random sample"))
    wait_until_idle(window)
    assert [each for each in window.session.state.corpus.labels[9:] if each] == [("alpha", "gamma")]


def test_two_documents_a_class_show_no_accuracy(window):
    open_corpus(window, topics(6), language="none")
    train(window)
    page = go_to(window, "Evaluate")
    assert "too few labelled documents" in visible_text(page) and "%" not in visible_text(window)
