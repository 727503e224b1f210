import xml.etree.ElementTree as ElementTree
from dataclasses import replace

import numpy as np
import pytest
from PySide6.QtCore import QPoint, QPointF, Qt
from PySide6.QtGui import QImage, QWheelEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from baca_gui.corpus.corpus import Corpus
from baca_gui.corpus.reading import read_corpus
from baca_gui.project.state import Change, Due
from baca_gui.rules.edits import Ban
from baca_gui.ui.core.session import ProposeRule, ShowDocuments
from baca_gui.ui.pages.tree.layout import BoxKind
from baca_gui.ui.pages.tree.painting import handle_centre, header_area
from baca_gui.ui.widgets import theme
from tests.ui.driving import (
    PERSIAN,
    SUPPORT,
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
    train,
    visible_text,
    wait_until,
    wait_until_idle,
)

Key, LEFT = Qt.Key, Qt.MouseButton.LeftButton


@pytest.fixture
def table_1(window):
    """Class C1: W6 15, W2 13, W5 13, and then W4 12, W3 6, W1 5 or else W3 1, W1 1."""
    open_sample(window, TABLE_1)
    return paragraphs(window)


@pytest.fixture
def support(window):
    open_trained(window)
    return paragraphs(window)


def paragraphs(window):
    page = go_to(window, "Tree")
    click(button(page, "Paragraphs"))
    wait_until_idle(window)
    return page


def drawn(page):
    """The nodes that show, as (word, count), and the box of each."""
    drawing = page.pane.drawing
    boxes = np.flatnonzero(drawing.layout.word >= 0).tolist()
    return {(drawing.built.words[drawing.layout.word[box]], drawing.numbers[box]): box for box in boxes}


def click_box(page, box):
    QTest.mouseClick(page.pane.canvas, LEFT, pos=page.pane.canvas.place_of(box).toPoint())


def header_point(page, word):
    canvas, drawing = page.pane.canvas, page.pane.drawing
    row = drawing.layout.row_words.tolist().index(drawing.built.words.index(word))
    return canvas.camera.on_screen(header_area(drawing, canvas.camera, row).center()).toPoint()


def press(page, *keys, modifier=Qt.KeyboardModifier.NoModifier):
    page.pane.canvas.setFocus()
    for key in keys:
        QTest.keyClick(page.pane.canvas, key, modifier)
        wait_until_idle(page)


def type_number(page, box, number):
    box.setFocus()
    box.selectAll()
    QTest.keyClicks(box, str(number))
    QTest.keyClick(box, Key.Key_Return)
    wait_until_idle(page)


def search(page, text):
    page.search.setText(text)
    QTest.keyClick(page.search, Key.Key_Return)


def in_view(canvas, boxes):
    return all(canvas.rect().contains(canvas.place_of(box).toPoint()) for box in boxes)


def edit(window, **changes):
    def command(state):
        return Change("Edit", state.edited(Due.NOTHING, edits=replace(state.edits, **changes)))

    window.session.apply(command)
    wait_until_idle(window)


def corpus_of(*documents):
    return Corpus(
        "test", [text for text, _ in documents], [(label,) if label else () for _, label in documents]
    )


def test_table_1_is_drawn_whole_before_any_training(table_1):
    counts = [("W6", 15), ("W2", 13), ("W5", 13), ("W4", 12), ("W3", 6), ("W1", 5), ("W3", 1), ("W1", 1)]
    assert sorted(drawn(table_1)) == sorted(counts)
    assert cells(table_1.lists.words, "Count") == ["15", "13", "13", "12", "7", "6"]
    weights = table_1.pane.drawing.weights
    assert weights[drawn(table_1)["W3", 6]] == pytest.approx(6 * weights[drawn(table_1)["W3", 1]])
    press(table_1, Key.Key_Home, Key.Key_Down, Key.Key_R)
    assert not button(table_1, "Make a rule…").isEnabled()


def test_a_click_on_a_node_shows_its_documents_and_its_path(table_1, requests):
    click_box(table_1, drawn(table_1)["W4", 12])
    (request,) = requests
    assert isinstance(request, ShowDocuments) and sorted(request.rows) == [3, 6]
    text = table_1.session.state.corpus.texts[3]
    assert {text[mark.start : mark.end] for mark in request.marks(3)} == {"W6", "W2", "W5", "W4"}
    wait_until_idle(table_1)
    assert table_1.pane.canvas.hasFocus() and in_view(table_1.pane.canvas, [drawn(table_1)["W4", 12]])
    click(button(table_1.breadcrumb, "W2"))
    assert table_1.selection.words == ("W6", "W2")


def test_a_word_gives_its_node_links_and_its_conditional_tree(table_1):
    whole = table_1.pane.drawing
    QTest.mouseClick(table_1.pane.canvas, LEFT, pos=header_point(table_1, "W3"))
    assert sorted(whole.numbers[whole.marked]) == [1, 6]
    assert "7 occurrences in 2 linked nodes" in visible_text(table_1)
    click(button(table_1, "Conditional tree"))
    wait_until_idle(table_1)
    assert sorted(drawn(table_1)) == [("W2", 7), ("W4", 6), ("W5", 7), ("W6", 7)]
    assert all(pattern.endswith("W3") for pattern in cells(table_1.lists.patterns, "Pattern"))
    press(table_1, Key.Key_Backspace)
    assert table_1.pane.drawing is whole

    QTest.mouseClick(table_1.pane.canvas, LEFT, pos=header_point(table_1, "W6"))
    QTest.mouseDClick(table_1.pane.canvas, LEFT, pos=header_point(table_1, "W6"))
    wait_until_idle(table_1)
    assert "The conditional tree is empty" in visible_text(table_1)
    QTest.keyClick(QApplication.focusWidget(), Key.Key_Backspace)
    assert table_1.pane.drawing is whole and table_1.pane.canvas.hasFocus()


def test_the_keyboard_walks_folds_and_follows_links(table_1, requests):
    press(table_1, Key.Key_Home, *[Key.Key_Down] * 4)
    assert table_1.selection.words == ("W6", "W2", "W5", "W4")
    press(table_1, Key.Key_Left)
    assert table_1.selection.words == ("W6", "W2", "W5", "W3")
    press(table_1, Key.Key_Right)
    assert table_1.selection.words[-1] == "W4"
    press(table_1, Key.Key_Up, Key.Key_Space)
    assert len(drawn(table_1)) == 3 and table_1.pane.drawing.numbers[-1] == 5
    press(table_1, Key.Key_Down, Key.Key_Return)
    assert len(drawn(table_1)) == 8 and not requests
    press(table_1, Key.Key_Home, Key.Key_Down, Key.Key_L)
    assert "15 occurrences in 1 linked node" in visible_text(table_1)
    seen = set()
    search(table_1, "w1")
    for _ in range(2):
        press(table_1, Key.Key_N)
        seen.update(table_1.selection.rows)
    assert seen == {0, 3}
    press(table_1, Key.Key_Return, Key.Key_Escape)
    assert len(requests) == 1 and not table_1.pane.drawing.lit.any() and not table_1.search.text()


def test_the_heaviest_branches_open_in_view_and_folds_open_by_click(support):
    drawing, canvas = support.pane.drawing, support.pane.canvas
    layout = drawing.layout
    assert canvas.camera.zoom > 0.9 and in_view(canvas, range(len(layout)))
    assert drawing.shows(int(drawing.tree.count.argmax()))
    folds = np.flatnonzero(layout.kind != BoxKind.NODE)
    assert drawing.numbers[folds].sum() + len(layout) - len(folds) == len(drawing.tree)

    fold = int(folds[drawing.numbers[folds].argmax()])
    click_box(support, fold)
    assert (drawing.layout.kind == BoxKind.NODE).sum() > (layout.kind == BoxKind.NODE).sum()

    canvas.fit()
    QTest.mouseMove(canvas, canvas.place_of(0).toPoint())
    QTest.mouseClick(canvas, LEFT, pos=canvas.camera.on_screen(handle_centre(drawing, 0)).toPoint())
    assert drawing.numbers.tolist() == [0, len(drawing.tree) - 1]
    click(button(support, "Open everything"))
    click(button(support, "Fit"))
    assert len(drawing.layout) == len(drawing.tree) and in_view(canvas, range(len(drawing.tree)))
    press(support, Key.Key_H)
    assert drawing.layout.node.tolist() == layout.node.tolist()


def test_zooming_panning_and_fitting(support, requests):
    canvas = support.pane.canvas
    start, zoom = canvas.place_of(1), canvas.camera.zoom
    still = Qt.MouseButton.NoButton, Qt.KeyboardModifier.NoModifier, Qt.ScrollPhase.NoScrollPhase, False
    QApplication.sendEvent(canvas, QWheelEvent(start, start, QPoint(), QPoint(0, 120), *still))
    assert canvas.camera.zoom > zoom and (canvas.place_of(1) - start).manhattanLength() < 0.01
    QTest.mousePress(canvas, LEFT, pos=start.toPoint())
    QTest.mouseMove(canvas, start.toPoint() + QPoint(40, 30))
    QTest.mouseRelease(canvas, LEFT, pos=start.toPoint() + QPoint(40, 30))
    assert (canvas.place_of(1) - start - QPointF(40, 30)).manhattanLength() < 0.01 and not requests
    press(support, Key.Key_Right, modifier=Qt.KeyboardModifier.ShiftModifier)
    assert canvas.place_of(1).x() < start.x()
    press(support, Key.Key_Minus, Key.Key_Minus)
    assert canvas.camera.zoom < zoom
    press(support, Key.Key_0)
    assert (canvas.place_of(1), canvas.camera.zoom) == (start, zoom)


def test_a_pattern_lights_its_paths_and_becomes_a_rule(support, requests):
    drawing = support.pane.drawing
    click_cell(support.lists.patterns, 5, "Pattern")
    pattern = drawing.built.patterns[5]
    ends = drawing.marked & (drawing.tree.term[drawing.layout.node] == pattern.terms[-1])
    assert drawing.numbers[ends].sum() == pattern.support
    assert in_view(support.pane.canvas, np.flatnonzero(ends))
    assert len(support.selection.rows) == pattern.documents
    rule = cells(support.lists.patterns, "Pattern")[5].replace(" + ", " AND ")
    click(button(support, "Make a rule…"))
    assert requests == [ProposeRule(rule, support.controls.name.current())]


def test_a_path_becomes_a_rule_by_keyboard(support, requests):
    press(support, Key.Key_Home, Key.Key_Down, Key.Key_Right)
    words = support.selection.words
    press(support, Key.Key_R)
    assert words and [each.text for each in requests] == [" AND ".join(words)]


def test_searching_brings_a_deep_word_out_with_its_chain_folded(window):
    chain = " ".join(f"a{number:02}" for number in range(60))
    open_corpus(
        window, corpus_of((f"{chain} zebra", "x"), (f"{chain} yak", "x"), ("other", "y")), language="none"
    )
    page = paragraphs(window)
    type_number(page, page.controls.support, 1)
    assert ("zebra", 1) not in drawn(page)
    search(page, "Zeb")
    drawing = page.pane.drawing
    assert in_view(page.pane.canvas, [drawn(page)["zebra", 1]]) and len(drawing.layout) < 20
    assert cells(page.lists.words, "Word") == ["zebra"]
    before = len(drawn(page))
    click_box(page, int(np.flatnonzero(drawing.layout.kind == BoxKind.CHAIN)[0]))
    assert len(drawn(page)) == before + 6
    press(page, Key.Key_N)
    assert "55 more" in visible_text(page.breadcrumb) and len(page.selection.words) == 61
    search(page, "other")
    assert "is not in this tree" in visible_text(page)


def test_stepping_counts_up_and_moves_nothing(table_1):
    drawing, texts = table_1.pane.drawing, table_1.session.state.corpus.texts
    places = [table_1.pane.canvas.place_of(box) for box in range(len(drawing.layout))]
    for step in (1, 2, 3):
        press(table_1, Key.Key_BracketRight)
        words = " ".join(texts[row] for row in drawing.tree.rows[:step]).split()
        assert drawing.header_counts.tolist() == [words.count(word) for word in drawing.built.words]
        lit = {drawing.built.words[word] for word in drawing.layout.word[drawing.lit]}
        assert lit == set(texts[table_1.selection.rows[0]].split())
        assert places == [table_1.pane.canvas.place_of(box) for box in range(len(drawing.layout))]
    click(button(table_1, "Previous document"))
    assert "Document 2 of 3" in visible_text(table_1)
    click(button(table_1, "Play"))
    wait_until(lambda: drawing.step is None)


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
    click(button(page, "Negative"))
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


def test_pictures_hold_the_whole_of_both_trees_with_persian_words(window, tmp_path):
    open_sample(window, PERSIAN)
    page = go_to(window, "Tree")
    click(button(page, "Side by side"))
    wait_until_idle(window)
    press(page, *[Key.Key_Plus] * 5)
    answer(tmp_path / "tree.svg", tmp_path / "tree.png")
    click(button(page, "Save as picture"))
    click(button(page, "Save as picture"))
    written = {
        "".join(each.itertext()).strip()
        for each in ElementTree.parse(tmp_path / "tree.svg").findall(".//{*}text")
    }
    for drawing in (pane.drawing for pane in page.panes.both):
        assert {drawing.built.words[word] for word in drawing.layout.word if word >= 0} <= written
    image = QImage(str(tmp_path / "tree.png"))
    assert image.width() >= sum(pane.drawing.size[0] for pane in page.panes.both)
    assert len({image.pixel(x, image.height() // 3) for x in range(image.width())}) > 10


def test_a_huge_open_tree_is_sketched_and_refused_as_a_picture(window):
    chance = np.random.default_rng(0)
    texts = [" ".join(f"w{word}" for word in chance.integers(0, 300, 120)) for _ in range(50)]
    open_corpus(window, corpus_of(*((text, "x") for text in texts)), language="none")
    page = paragraphs(window)
    click(button(page, "Open everything"))
    click(button(page, "Fit"))
    canvas = page.pane.canvas
    image, place = canvas.grab().toImage(), canvas.place_of(len(canvas.drawing.layout) - 1)
    assert image.pixelColor(int(place.x()), int(place.y())) == theme.class_colour("x")
    answer("OK")
    click(button(page, "Save as picture"))
    assert "fold some branches" in messages[0]
