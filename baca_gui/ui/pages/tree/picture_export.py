"""What an exported picture shows: each tree whole, under its title."""

from collections.abc import Sequence

from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QFontMetricsF, QPainter, QPaintEvent
from PySide6.QtWidgets import QWidget

from baca_gui.errors import BacaError
from baca_gui.ui.pages.tree.drawing import MARGIN, TreeDrawing
from baca_gui.ui.pages.tree.painting import Camera, Painting
from baca_gui.ui.pages.tree.pane import facts_of, title_of
from baca_gui.ui.widgets import theme

MAX_BOXES = 3000


class TreePicture(QWidget):
    def __init__(self, drawings: Sequence[TreeDrawing]) -> None:
        super().__init__()
        if (boxes := sum(len(each.layout) for each in drawings)) > MAX_BOXES:
            raise BacaError(
                f"A picture can hold {MAX_BOXES:,} nodes, and {boxes:,} are open: "
                "fold some branches, or raise the support."
            )
        self._drawings = drawings
        self._fonts = theme.font(1.2, bold=True), theme.font()
        self._line = QFontMetricsF(self._fonts[0]).height()
        self._top = MARGIN + 2 * self._line
        height = self._top + max(each.size[1] for each in drawings)
        self.resize(round(sum(map(self._width_of, drawings))), round(height))

    def _width_of(self, drawing: TreeDrawing) -> float:
        lines = zip(self._fonts, (title_of(drawing.built), facts_of(drawing.built)), strict=True)
        return max(
            drawing.size[0],
            *(QFontMetricsF(font).horizontalAdvance(text) + 2 * MARGIN for font, text in lines),
        )

    def paintEvent(self, event: QPaintEvent) -> None:
        inks = theme.colours().text, theme.colours().muted
        with QPainter(self) as painter:
            for drawing in self._drawings:
                width = self._width_of(drawing)
                for number, text in enumerate((title_of(drawing.built), facts_of(drawing.built))):
                    painter.setFont(self._fonts[number])
                    painter.setPen(inks[number])
                    area = QRectF(MARGIN, MARGIN + number * self._line, width, self._line)
                    painter.drawText(area, Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignAbsolute, text)
                painter.translate(0, self._top)
                Painting(painter, drawing, Camera.whole(drawing), *drawing.size).draw()
                painter.translate(width, -self._top)
