import re
from dataclasses import replace

from PySide6.QtCore import Qt
from PySide6.QtTest import QTest

from baca_gui.corpus.origins import Origin
from baca_gui.project.measuring.scoring import score_corpus
from baca_gui.ui.pages.corpus.documents_tab import DocumentsTab
from baca_gui.ui.shell.score_bar import ScoreBar
from tests.evaluation.corpora import topics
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
from tests.ui.labelling import label_by

CORPUS = topics(600)
TRUTH = [name for (name,) in CORPUS.labels]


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


def test_labelled_hits_show_no_accuracy_until_a_random_sample_is_labelled(window):
    open_corpus(window, replace(CORPUS, labels=[()] * len(CORPUS)), language="none")
    label_hits(window, {"alpha21": "alpha", "beta21": "beta"})
    train(window)
    board = window.findChild(ScoreBar)
    assert (window.session.state.dataset.origins == Origin.BULK).sum() > 100
    for name in ("Rules", "Evaluate"):
        page = go_to(window, name)
        assert "%" not in visible_text(board) + visible_text(page)

    click(button(page, "Label a random sample"))
    mode = window.workspace.page("Label").labelling
    offers = label_by(window, mode, TRUTH, 5)
    wait_until_idle(window)
    assert board.accuracy.text() == "No accuracy yet" and "25 more random checks" in visible_text(mode)
    for _ in range(25):
        offers += label_by(window, mode, TRUTH, 1)
        # Until the refit ends, the rules have learnt from the very documents that would score them.
        assert "%" not in visible_text(window) and not window.session.state.evaluation.fair
    offers += label_by(window, mode, TRUTH, 25)
    assert all(offer.check for offer in offers)
    go_to(window, "Evaluate")

    state = window.session.state
    assert board.source.text() == "on 55 held-back documents"
    wait_until(lambda: "95% interval" in visible_text(page), 5)
    _, low, high = map(int, re.findall(r"\d+", board.accuracy.text()))
    assert low < 100 * score_corpus(state.model, "", topics(600, seed=1))[0].scores.accuracy < high
    assert all(state.corpus.labels[row] == CORPUS.labels[row] for row in state.evaluation.rows)


def test_two_documents_a_class_show_no_accuracy(window):
    open_corpus(window, topics(6), language="none")
    train(window)
    page = go_to(window, "Evaluate")
    assert "too few labelled documents" in visible_text(page) and "%" not in visible_text(window)
