import pytest
from hypothesis import HealthCheck, example, given, settings
from hypothesis import strategies as st
from PySide6.QtCore import QPoint, Qt
from PySide6.QtTest import QTest

from baca_gui.ui.widgets.marked_text import MarkedText
from baca_gui.ui.widgets.marks import Highlight
from baca_gui.ui.widgets.snippets import snippet
from tests.ui.driving import wait_until

AWKWARD = st.lists(
    st.sampled_from(["😀", "\r\n", "\r", "\n", "İ", "\ufeff", "\0", " ", "<b>", "می‌رود", "\u2028"])
)


@pytest.fixture
def view(desktop, qtbot):
    view = MarkedText()
    qtbot.addWidget(view)
    view.resize(500, 400)
    view.show()
    return view


def marked(view):
    return [selection.cursor.selectedText() for selection in view.extraSelections()]


@settings(suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(AWKWARD, AWKWARD)
@example(["\ufeff", "😀", "\r\n"], ["\r\n"])
def test_marks_and_selections_land_on_their_characters(view, before, after):
    start = len("".join(before))
    view.show_text("".join([*before, "word", *after]), [Highlight(start, start + 4)])
    assert marked(view) == ["word"]
    view.setTextCursor(view.cursor_over(start, start + 4))
    assert view.selected_span() == (start, start + 4)


def test_a_click_finds_its_mark(view, qtbot):
    view.show_text("😀\r\nmy refund", [Highlight(3, 5, key=1), Highlight(6, 12, "Billing", key=2)])
    point = view.cursorRect(view.cursor_over(8, 8)).center() + QPoint(2, 0)
    with qtbot.waitSignal(view.mark_clicked) as clicked:
        QTest.mouseClick(view.viewport(), Qt.MouseButton.LeftButton, pos=point)
    assert clicked.args[0].key == 2


def test_a_long_text_is_marked_to_its_end(view):
    text = "one 😀 two " * 8000 + "last"
    view.show_text(text, [Highlight(len(text) - 4, len(text))])
    view.scroll_to(len(text) - 4)
    wait_until(lambda: marked(view) == ["last"], 20)
    assert view.toPlainText().split() == text.split()


def test_persian_starts_at_the_right_even_after_a_latin_name(view):
    view.show_text("ISNA گزارش داد که تیم ملی برد")
    assert view.cursorRect(view.cursor_over(5, 5)).left() > view.width() / 2
    view.show_text("The team won")
    assert view.cursorRect(view.cursor_over(4, 4)).left() < view.width() / 2


def test_typing_is_reported_and_marks_leave_undo_alone(desktop, qtbot):
    view = MarkedText(editable=True)
    qtbot.addWidget(view)
    view.edited.connect(lambda: view.set_marks([Highlight(0, 3)]))
    QTest.keyClicks(view, "red car")
    assert (view.text(), marked(view)) == ("red car", ["red"])
    view.undo()
    assert view.text() == ""


def test_a_snippet_shows_words_that_lie_far_apart():
    text = "filler\n" * 100 + "bank " + "filler " * 100 + "rates rose"
    spans = [Highlight(text.index(word), text.index(word) + len(word)) for word in ("rates", "bank")]
    line, moved = snippet(text, spans, 80)
    assert [line[mark.start : mark.end] for mark in moved] == ["bank", "rates"]
    assert moved[-1].end <= 80 and "\n" not in line


def test_a_preview_skips_leading_blank_space():
    text = "\r\n \u200f" * 200 + "my refund is late"
    start = text.index("refund")
    assert snippet(text, [], 40)[0] == "my refund is late"
    line, (mark,) = snippet(text, [Highlight(start, start + 6)], 40)
    assert (line, line[mark.start : mark.end]) == ("my refund is late", "refund")
