"""From nodes, words and patterns to documents and rules."""

import numpy as np
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from baca_gui.ui.core.session import ProposeRule, ShowDocuments
from tests.ui.driving import (
    button,
    cells,
    click,
    click_cell,
    visible_text,
    wait_until_idle,
)
from tests.ui.pages.tree.driving import LEFT, Key, click_box, drawn, header_point, in_view, press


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
    press(support, Key.Key_Home, Key.Key_Down, Key.Key_Right, Key.Key_Left)
    words = support.selection.words
    press(support, Key.Key_R)
    assert words and [each.text for each in requests] == [" AND ".join(words)]
