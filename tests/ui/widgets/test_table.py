import csv

import numpy as np
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QLineEdit

from baca_gui.ui.widgets import cells as painting
from baca_gui.ui.widgets.columns import Column, Kind
from baca_gui.ui.widgets.table import Table
from tests.ui.driving import answer, cells, click_cell, wait_until, wait_until_idle

WORDS = ["pear", "Apple", "=1+1", "fig"]
WEIGHTS = np.array([2.0, np.nan, 10.0, -1.0])
KEYS = np.array([2**63 + 1, 2**63 + 2, 7, 8], np.uint64)


@pytest.fixture
def table(window):
    table = Table("Fruit")
    table.setParent(window)
    table.resize(600, 400)
    table.show()
    table.setFocus()
    table.edits = []
    fill(table, [0, 1, 2, 3])
    return table


def fill(table, rows):
    def record(row, value):
        table.edits.append((WORDS[rows[row]], value))

    columns = [
        Column("On", [True] * len(rows), Kind.CHECK, edit=record),
        Column("Word", [WORDS[row] for row in rows], edit=record),
        Column("Weight", WEIGHTS[rows], Kind.BAR, edit=record),
        Column("Class", lambda row: ("a", "b")[: rows[row]], Kind.CLASS),
    ]
    table.set_columns(columns, KEYS[rows])


def click_header(table, section):
    header = table.horizontalHeader()
    point = header.rect().center()
    point.setX(header.sectionViewportPosition(section) + 20)
    QTest.mouseClick(header.viewport(), Qt.MouseButton.LeftButton, pos=point)


def test_a_header_sorts_words_without_case_and_numbers_largest_first(table):
    click_header(table, 1)
    assert cells(table, "Word") == ["=1+1", "Apple", "fig", "pear"]
    click_header(table, 2)
    assert cells(table, "Weight") == ["10.00", "2.00", "-1.00", "–"]
    click_header(table, 2)
    assert cells(table, "Weight") == ["-1.00", "2.00", "10.00", "–"]
    assert not len(table.selected_rows())


@settings(suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(st.sets(st.integers(0, 3)), st.lists(st.integers(0, 3), unique=True), st.booleans())
def test_the_selection_follows_its_keys(table, selected, rows, descending):
    fill(table, [0, 1, 2, 3])
    table.select_rows(sorted(selected))
    told = []
    connection = table.selection_changed.connect(lambda: told.append(1))
    table.sort_by("Word", descending)
    fill(table, rows)
    table.disconnect(connection)
    assert set(table.selected_keys().tolist()) == {int(KEYS[row]) for row in selected & set(rows)}
    assert bool(told) == bool(selected - set(rows))
    assert table.current_row() in (table.selected_rows().tolist() or [None])


def test_select_all_takes_only_the_rows_that_pass_the_filter(table):
    size = 100_000
    table.set_columns([Column("Number", np.arange(size), Kind.NUMBER)], shown=np.arange(size) % 3 == 0)
    table.sort_by("Number", descending=True)
    QTest.keyClick(table, Qt.Key.Key_A, Qt.KeyboardModifier.ControlModifier)
    assert table.selected_rows().tolist() == list(range(99_999, -1, -3))


def test_typing_survives_a_refresh_and_reaches_the_same_row(table):
    click_cell(table, 3, "Word", double=True)
    editor = table.findChild(QLineEdit)
    QTest.keyClicks(editor, "da")
    fill(table, [3, 2])
    QApplication.processEvents()
    QTest.keyClicks(editor, "te\r")
    QApplication.processEvents()
    assert table.edits == [("fig", "date")]


def test_a_bad_number_keeps_the_editor_open(table):
    click_cell(table, 0, "Weight", double=True)
    editor = table.findChild(QLineEdit)
    QTest.keyClicks(editor, "heavy\r")
    QApplication.processEvents()
    assert editor.isVisible() and "is not a number" in editor.accessibleDescription()
    editor.selectAll()
    QTest.keyClicks(editor, "1,5\r")
    QApplication.processEvents()
    assert table.edits == [("pear", 1.5)]


def test_check_boxes_answer_to_mouse_and_space(table):
    click_cell(table, 1, "On")
    click_cell(table, 3, "Class")
    QTest.keyClick(table, Qt.Key.Key_Space)
    assert table.edits == [("Apple", False), ("fig", False)]


def test_copy_gives_no_formula(table):
    table.select_rows([2])
    QTest.keyClick(table, Qt.Key.Key_C, Qt.KeyboardModifier.ControlModifier)
    assert QApplication.clipboard().text() == "true\t'=1+1\t10\ta; b\n"


def test_export_writes_the_rows_as_shown_and_asks_before_replacing(window, table, tmp_path):
    table.sort_by("Word")
    table.set_filter(np.array([True, True, False, True]))
    target = tmp_path / "fruit.csv"
    target.write_text("old")
    answer(target, "Cancel", None)
    table.export()
    assert target.read_text() == "old"
    answer(target, "Replace")
    table.export()
    wait_until_idle(window)
    with target.open(encoding="utf-8-sig") as written:
        assert [row["Word"] for row in csv.DictReader(written)] == ["Apple", "fig", "pear"]


def test_an_error_in_painting_a_cell_is_reported_and_survived(table, qtbot):
    with qtbot.captureExceptions() as caught:
        table.set_columns([Column("Word", WORDS, tone=lambda row: np.unique([row], unknown=True))], KEYS)
        table.grab()
        fill(table, [0])
    assert {kind for kind, _, _ in caught} == {TypeError}


def test_marks_that_are_slow_to_find_come_over_several_paints(table, monkeypatch):
    monkeypatch.setattr(painting, "_MAX_SECONDS_MARKING", 0)
    asked = []
    table.set_columns([Column("Text", WORDS, Kind.SNIPPET, marks=lambda row: asked.append(row) or [(0, 2)])])
    table.viewport().repaint()
    assert asked == [0]
    wait_until(lambda: asked == [0, 1, 2, 3], seconds=10)


def test_a_longer_number_does_not_shorten_its_bar(table):
    table.set_columns(
        [Column("F1", [1.0, 0.95], Kind.BAR, format=".1%", width=110), Column("Word", WORDS[:2])]
    )
    picture = table.viewport().grab().toImage()

    def length(row):
        area = table.visualRect(table.index_of(row, "F1"))
        line = [picture.pixel(x, area.center().y()) for x in range(area.left(), area.right())]
        return line.count(line[20])

    assert length(0) > length(1)
