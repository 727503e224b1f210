import pytest
from PySide6.QtCore import QRect, Qt
from PySide6.QtGui import QImage, QPainter

from baca_gui.ui.widgets.cells import paint_text


def drawn(paint):
    image = QImage(300, 30, QImage.Format.Format_RGB32)
    image.fill(Qt.GlobalColor.white)
    with QPainter(image) as painter:
        paint(painter, QRect(0, 0, 300, 30))
    return image


@pytest.mark.parametrize(
    ("text", "mirrored"), [("پژوهش University دانشگاه تهران", True), ("فوتبال AND NOT والیبال", False)]
)
def test_right_to_left_text_keeps_its_order_and_a_rule_runs_from_the_left(window, text, mirrored):
    def from_the_left(painter, area):
        painter.setLayoutDirection(Qt.LayoutDirection.LeftToRight)
        painter.drawText(area, Qt.AlignmentFlag.AlignVCenter | Qt.AlignmentFlag.AlignLeft, text)

    def in_a_cell(painter, area):
        painter.setLayoutDirection(Qt.LayoutDirection.LeftToRight)
        paint_text(painter, area, text)

    assert (drawn(in_a_cell) != drawn(from_the_left)) == mirrored
