from PySide6.QtTest import QTest

from baca_gui.ui.widgets.pickers import WordOrNumber


def test_a_word_or_a_number_can_be_typed(qtbot):
    box = WordOrNumber("auto", 0, 500)
    qtbot.addWidget(box)
    for typed, value in ("25", 25), ("auto", "auto"), ("0", 0), ("Au", "auto"):
        box.selectAll()
        QTest.keyClicks(box, typed)
        assert box.chosen() == value
