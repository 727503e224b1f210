"""What an exported picture shows: each tree whole, under its title."""

from collections.abc import Sequence

from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QFontMetricsF, QPainter, QPaintEvent
from PySide6.QtWidgets import QWidget

from baca_gui.errors import BacaError
from baca_gui.ui.pages.tree.drawing import MARGIN, Figure
from baca_gui.ui.pages.tree.painting import Camera, Painting
from baca_gui.ui.pages.tree.pane import facts_of, title_of
from baca_gui.ui.widgets import theme

MOST_BOXES = 3000


class Poster(QWidget):
    def __init__(self, figures: Sequence[Figure]) -> None:
        super().__init__()
        if (boxes := sum(len(each.layout) for each in figures)) > MOST_BOXES:
            raise BacaError(
                f"A picture can hold {MOST_BOXES:,} nodes, and {boxes:,} are open: "
                "fold some branches, or raise the support."
            )
        self._figures = figures
        self._fonts = theme.font(1.2, bold=True), theme.font()
        self._line = QFontMetricsF(self._fonts[0]).height()
        self._top = MARGIN + 2 * self._line
        height = self._top + max(each.size[1] for each in figures)
        self.resize(round(sum(map(self._width_of, figures))), round(height))

    def _width_of(self, figure: Figure) -> float:
        lines = zip(self._fonts, (title_of(figure.grown), facts_of(figure.grown)), strict=True)
        return max(
            figure.size[0],
            *(QFontMetricsF(font).horizontalAdvance(text) + 2 * MARGIN for font, text in lines),
        )

    def paintEvent(self, event: QPaintEvent) -> None:
        inks = theme.colours().text, theme.colours().muted
        with QPainter(self) as painter:
            for figure in self._figures:
                width = self._width_of(figure)
                for number, text in enumerate((title_of(figure.grown), facts_of(figure.grown))):
                    painter.setFont(self._fonts[number])
                    painter.setPen(inks[number])
                    area = QRectF(MARGIN, MARGIN + number * self._line, width, self._line)
                    painter.drawText(area, Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignAbsolute, text)
                painter.translate(0, self._top)
                Painting(painter, figure, Camera.whole(figure), *figure.size).draw()
                painter.translate(width, -self._top)
