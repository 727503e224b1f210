"""Moving about a tree, folding it and replaying its construction."""

import numpy as np
from PySide6.QtCore import QPoint, QPointF, Qt
from PySide6.QtGui import QWheelEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from baca_gui.ui.pages.tree.layout import BoxKind
from baca_gui.ui.pages.tree.painting import handle_centre
from tests.ui.driving import (
    button,
    cells,
    click,
    open_corpus,
    visible_text,
    wait_until,
)
from tests.ui.pages.tree.driving import (
    LEFT,
    Key,
    click_box,
    corpus_of,
    drawn,
    in_view,
    paragraphs,
    press,
    search,
    type_number,
)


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
