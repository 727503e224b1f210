from dataclasses import replace

from tests.evaluation.test_confidence import muddled
from tests.ui.browsing import open_tab
from tests.ui.driving import (
    cells,
    choose,
    click_cell,
    go_to,
    open_corpus,
    train,
    visible_text,
    wait_until_idle,
)


def test_a_partly_labelled_corpus_has_corrected_shares_by_month(window):
    corpus = muddled(300)
    days = [f"2026-0{1 + row % 4}-15" for row in range(300)]
    labels = [*corpus.labels[:150], *[()] * 150]
    open_corpus(window, replace(corpus, labels=labels, columns={"day": days}))
    page = go_to(window, "Corpus")
    tab = open_tab(window, page, page.shares)
    assert "Train, and the unlabelled" in visible_text(tab)
    train(window)
    go_to(window, "Corpus")
    choose(tab.by, "Month of day")
    wait_until_idle(window)
    assert "Corrected for the errors on" in visible_text(tab) and len(tab.plot.points) == 12
    assert set(cells(tab.table, "Out of")) == {"75"} and "%" in cells(tab.table, "High")[0]
    click_cell(tab.table, 0, "Out of")
    wait_until_idle(window)
    assert page.documents.isVisible() and len(page.documents.table.shown_rows()) == 75

    card = go_to(window, "Evaluate").scores.reliability
    wait_until_idle(window)
    assert "points from the share that is right" in visible_text(card)
