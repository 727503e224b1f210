"""Which documents and words a tree is made of."""

from dataclasses import replace

import numpy as np
import pytest
from PySide6.QtTest import QTest

from baca_gui.corpus.reading import read_corpus
from baca_gui.rules.edits import Ban
from baca_gui.ui.widgets import theme
from tests.ui.driving import (
    SUPPORT,
    TABLE_1,
    button,
    cells,
    choose,
    click,
    go_to,
    open_corpus,
    open_sample,
    train,
    visible_text,
    wait_until_idle,
)
from tests.ui.pages.tree.driving import Key, corpus_of, drawn, edit, paragraphs, press, type_number


def test_table_1_is_drawn_whole_before_any_training(table_1):
    counts = [("W6", 15), ("W2", 13), ("W5", 13), ("W4", 12), ("W3", 6), ("W1", 5), ("W3", 1), ("W1", 1)]
    assert sorted(drawn(table_1)) == sorted(counts)
    assert cells(table_1.lists.words, "Count") == ["15", "13", "13", "12", "7", "6"]
    weights = table_1.pane.drawing.weights
    assert weights[drawn(table_1)["W3", 6]] == pytest.approx(6 * weights[drawn(table_1)["W3", 1]])
    press(table_1, Key.Key_Home, Key.Key_Down, Key.Key_R)
    assert not button(table_1, "Make a rule…").isEnabled()


def test_sides_are_training_documents_of_the_chosen_classes(support):
    state, controls = support.session.state, support.controls
    click(button(support, "Side by side"))
    choose(controls.name, state.classes[2])
    type_number(support, controls.length, 1000)

    def rows(side):
        return sorted(support.panes.both[side].drawing.tree.rows)

    def training(test):
        return [row for row in state.dataset.training_rows if test(state.corpus.labels[row][0])]

    assert state.dataset.holds_back and all(pane.isVisible() for pane in support.panes.both)
    assert rows(0) == training(lambda label: label == state.classes[2])
    assert rows(1) == training(lambda label: label != state.classes[2])
    choose(controls.against, state.classes[4])
    wait_until_idle(support)
    assert rows(1) == training(lambda label: label == state.classes[4])

    type_number(support, controls.length, 20)
    first = rows(0)
    type_number(support, controls.paragraph, 2)
    assert len(first) == 20 and rows(0) and not set(first) & set(rows(0))
    type_number(support, controls.support, 3)
    assert support.pane.drawing.tree.header_counts.min() == 3
    type_number(support, controls.support, 900)
    assert "lower the support" in visible_text(support)


def test_stop_words_banned_words_and_uninformative_words_stay_out(window):
    documents = [("the goal match said", "sport"), ("the bank said", "money")] * 12
    open_corpus(window, corpus_of(*documents), language="en")
    page = go_to(window, "Tree")
    choose(page.controls.name, "sport")
    wait_until_idle(window)
    assert page.pane.drawing.built.words == ["goal", "match"]
    click(button(page, "Options"))
    page.controls.telling.setFocus()
    QTest.keyClick(page.controls.telling, Key.Key_Space)
    wait_until_idle(window)
    assert page.pane.drawing.built.words == ["goal", "match", "said"]
    edit(window, bans=(Ban("goal", "sport"), Ban("match", "money"), Ban("said", None)))
    assert page.pane.drawing.built.words == ["match"]


def test_unrelated_edits_keep_what_is_open(window):
    open_sample(window)
    page = go_to(window, "Tree")
    press(page, Key.Key_Home, Key.Key_Asterisk, Key.Key_Down, Key.Key_Plus)
    drawing, camera, selected = (
        page.pane.drawing,
        replace(page.pane.canvas.camera),
        page.pane.drawing.selected,
    )
    train(window)
    go_to(window, "Corpus")
    edit(window, bans=(Ban("aardvark", None),))
    theme.apply("dark")
    go_to(window, "Tree")
    assert page.pane.drawing is drawing and len(drawing.layout) == len(drawing.tree)
    assert (page.pane.canvas.camera.zoom, drawing.selected) == (camera.zoom, selected)
    open_sample(window, TABLE_1)
    paragraphs(window)
    assert len(drawn(page)) == 8


@pytest.mark.parametrize("trained", [False, True])
def test_with_a_class_to_find_the_sides_are_p_and_rn(window, trained):
    corpus = read_corpus(SUPPORT.path)
    name = corpus.classes[0]
    known = [row for row, labels in enumerate(corpus.labels) if name in labels][:30]
    pool = corpus.relabelled({row: () for row in range(len(corpus)) if row not in known})
    open_corpus(window, pool, positive=name, method="tfp")
    if trained:
        train(window)
    page = go_to(window, "Tree")
    assert sorted(page.pane.drawing.tree.rows) == known
    click(button(page, "The others"))
    wait_until_idle(window)
    rows = page.pane.drawing.built.side.rows
    assert "Reliable negatives (RN)" in visible_text(page) and not set(rows) & set(known)
    assert np.mean([name in corpus.labels[row] for row in rows]) < 0.05
    if trained:
        assert rows.tolist() == window.session.state.mined.candidates.negatives.rows.tolist()


def test_what_is_missing_is_said(window):
    open_corpus(window, corpus_of(("goal match", ""), ("goal match bank", ""), ("rates", "")))
    page = go_to(window, "Tree")
    assert "All documents" in visible_text(page) and "Label some documents" in visible_text(page)
    assert set(page.pane.drawing.built.words) == {"goal", "match"}
    open_corpus(window, corpus_of(("goal match", "sport"), ("bank", ""), ("rates", "")), positive="sport")
    paragraphs(window)
    click(button(page, "Side by side"))
    wait_until_idle(window)
    assert len(drawn(page)) == 2 and "label at least 5" in visible_text(page)


def test_a_cancelled_tree_can_be_built_again(table_1):
    choose(table_1.controls.name, "C2")
    table_1.session.worker.cancel_all()
    click(button(table_1, "Try again"))
    wait_until_idle(table_1)
    assert ("W1", 17) in drawn(table_1)


def test_options_are_folded_away_until_they_are_needed(window):
    open_sample(window)
    page = go_to(window, "Tree")
    assert not page.controls.support.isVisible() and "Paragraphs" not in visible_text(page)
    paragraphs(window)
    click(button(page, "Options"))
    wait_until_idle(window)
    assert button(page, "Whole class").isChecked() and "paragraph" not in visible_text(page).lower()
    open_corpus(window, corpus_of(("goal", ""), ("bank", "")))
    go_to(window, "Tree")
    assert "lower the support" in visible_text(page) and page.controls.support.isVisible()
    assert "Mistakes" not in visible_text(page) and "Side by side" not in visible_text(page)
