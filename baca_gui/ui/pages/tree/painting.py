"""Drawing the part of a drawing that is in view, on the screen or into a picture."""

from dataclasses import dataclass

import numpy as np
from PySide6.QtCore import QLineF, QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QFont, QImage, QPainter, QPainterPath, QPen

from baca_gui.learning.tfp.paragraphs import Numbers
from baca_gui.ui.pages.tree.drawing import MARGIN, TreeDrawing
from baca_gui.ui.pages.tree.layout import EDGE_ROOM, FOLD
from baca_gui.ui.pages.tree.overview import overview
from baca_gui.ui.pages.tree.results import band_colour
from baca_gui.ui.pages.tree.text_metrics import PADDING, fold_text
from baca_gui.ui.widgets import theme

# Further out, words cannot be read and are not drawn; and more edges than _MAX_SHAPES are only sketched.
MIN_TEXT_ZOOM = 0.45
HANDLE_RADIUS = 6.0
_MAX_SHAPES = 300
_CORNER = 9.0
_ALIGN = Qt.AlignmentFlag
_LEFT, _RIGHT = (
    _ALIGN.AlignVCenter | _ALIGN.AlignAbsolute | each for each in (_ALIGN.AlignLeft, _ALIGN.AlignRight)
)


@dataclass
class Camera:
    """`left` and `top` are the point of the layout at the view's corner. The middle of row 0 is at y = 0."""

    left: float = 0.0
    top: float = 0.0
    zoom: float = 1.0

    @classmethod
    def whole(cls, drawing: TreeDrawing, zoom: float = 1.0) -> "Camera":
        return cls(-drawing.header_width - 2 * MARGIN, -drawing.metrics.height / 2 - MARGIN, zoom)

    def in_layout(self, point: QPointF) -> QPointF:
        return point / self.zoom + QPointF(self.left, self.top)

    def on_screen(self, point: QPointF) -> QPointF:
        return (point - QPointF(self.left, self.top)) * self.zoom


def box_area(drawing: TreeDrawing, box: int) -> QRectF:
    layout, metrics = drawing.layout, drawing.metrics
    width, y = layout.width[box], layout.row[box] * metrics.pitch
    return QRectF(layout.x[box] - width / 2, y - metrics.height / 2, width, metrics.height)


def header_area(drawing: TreeDrawing, camera: Camera, row: int) -> QRectF:
    """The header table stays at the left of the view, however far the tree is moved sideways."""
    pitch = drawing.metrics.pitch
    return QRectF(camera.left + MARGIN, (row - 0.5) * pitch, drawing.header_width, pitch)


def handle_centre(drawing: TreeDrawing, box: int) -> QPointF:
    area = box_area(drawing, box)
    return QPointF(area.center().x(), area.bottom() + HANDLE_RADIUS - 2)


def _mixed(colour: QColor, share: float) -> QColor:
    """Opaque, so that edges which run together do not darken."""
    ground = theme.colours().surface
    pairs = zip(
        (colour.red(), colour.green(), colour.blue()),
        (ground.red(), ground.green(), ground.blue()),
        strict=True,
    )
    return QColor(*(round(ours * share + theirs * (1 - share)) for ours, theirs in pairs))


class Painting:
    """One frame: `Painting(painter, drawing, camera, width, height).draw()`."""

    def __init__(
        self, painter: QPainter, drawing: TreeDrawing, camera: Camera, width: float, height: float
    ) -> None:
        self._painter, self._drawing, self._camera = painter, drawing, camera
        self._layout, self._metrics = drawing.layout, drawing.metrics
        self._view = QRectF(camera.left, camera.top, width / camera.zoom, height / camera.zoom)
        self._y = self._layout.row * self._metrics.pitch
        self._colours = theme.colours()
        self._colour = theme.class_colour(drawing.built.side.label)
        self._readable = camera.zoom >= MIN_TEXT_ZOOM

    def draw(self, hovered: int | None = None, hovered_word: int = -1, sketch: bool = False) -> None:
        """`sketch` allows a crowded view to be drawn as specks."""
        painter, view = self._painter, self._view
        boxes, edges = self._in_view()
        crowded = sketch and not self._readable and len(edges) > _MAX_SHAPES
        if crowded:
            self._draw_overview()
        painter.save()
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.scale(self._camera.zoom, self._camera.zoom)
        painter.translate(-view.topLeft())
        if not crowded:
            if self._readable:
                self._draw_links(hovered_word)
            # Siblings share a stretch of their edges, so the pale ones go underneath.
            solid = (self._layout.word[edges] != FOLD) & (self._drawing.numbers[edges] > 0)
            for box in edges[np.lexsort((solid, self._drawing.lit[edges]))].tolist():
                self._draw_edge(box)
            for box in boxes.tolist():
                self._draw_box(box, box == hovered)
        if self._readable:
            if hovered is not None and self._layout.word[hovered] != FOLD and self._drawing.can_fold(hovered):
                self._draw_handle(hovered)
            self._draw_header(hovered_word)
        painter.restore()

    def _in_view(self) -> tuple[Numbers, Numbers]:
        layout, y, pitch = self._layout, self._y, self._metrics.pitch
        left, right = self._view.left() - EDGE_ROOM, self._view.right() + EDGE_ROOM
        top, bottom = self._view.top() - pitch, self._view.bottom() + pitch
        near = np.flatnonzero((y >= top) & (y[layout.parent.clip(0)] <= bottom))
        x, half, above = layout.x[near], layout.width[near] / 2, layout.parent[near].clip(0)
        boxes = near[(x + half >= left) & (x - half <= right) & (y[near] <= bottom)]
        inside = (x >= left) & (x <= right)
        start = layout.x[above]
        passing = near[
            ~inside & (y[above] >= top) & (np.minimum(x, start) <= right) & (np.maximum(x, start) >= left)
        ]
        # Of the edges that leave the view along one line, only the widest can be seen.
        passing = passing[np.argsort(-self._drawing.weights[passing])]
        lines = (
            4 * layout.parent[passing]
            + np.where(layout.x[passing] > right, 2, 0)
            + self._drawing.lit[passing]
        )
        edges = np.concatenate([near[inside], passing[np.unique(lines, return_index=True)[1]]])
        return boxes, edges[edges > 0]

    def _rows_in_view(self) -> range:
        first, last = (int(y // self._metrics.pitch) for y in (self._view.top(), self._view.bottom()))
        return range(max(0, first), min(len(self._layout.row_words), last + 2))

    def _colour_of(self, box: int) -> QColor:
        accuracy = self._drawing.accuracy
        return self._colour if accuracy is None else band_colour(accuracy[box])

    def _is_unbuilt(self, box: int) -> bool:
        return box > 0 and not self._drawing.numbers[box]

    def _is_dimmed(self, box: int) -> bool:
        return box > 0 and bool(self._drawing.terms) and not self._drawing.lit[box]

    def _draw_overview(self) -> None:
        drawing, layout, view = self._drawing, self._layout, self._view
        ratio = self._painter.device().devicePixelRatioF()
        scale = self._camera.zoom * ratio
        shades = np.where(drawing.lit, 5, np.where(drawing.numbers > 0, 3, 1)).astype(np.uint8)
        x, y = (layout.x - view.left()) * scale, (self._y - view.top()) * scale
        height, width = int(view.height() * scale) + 1, int(view.width() * scale) + 1
        half_height = self._metrics.height * scale / 2
        pixels = overview(layout, x, y, layout.width * scale / 2, half_height, shades, (height, width))
        image = QImage(pixels.data, width, height, width, QImage.Format.Format_Indexed8)
        colours = self._colours
        palette = [colours.surface, colours.hover, colours.border, _mixed(self._colour, 0.3), self._colour]
        image.setColorTable([each.rgb() for each in (*palette, colours.accent, colours.accent)])
        image.setDevicePixelRatio(ratio)
        self._painter.drawImage(0, 0, image)

    def _draw_links(self, hovered_word: int) -> None:
        """From each word of the header table, a dashed arrow to its first node, and on from node to node."""
        painter, layout, drawing, rows = self._painter, self._layout, self._drawing, self._rows_in_view()
        linked = np.flatnonzero((layout.row >= rows.start) & (layout.row < rows.stop) & (layout.word >= 0))
        linked = linked[drawing.numbers[linked] > 0]
        edge, word = header_area(drawing, self._camera, 0).right(), -1
        start, colour = edge, self._colours.faint
        for box in linked[np.lexsort((layout.x[linked], layout.row[linked]))].tolist():
            if layout.word[box] != word:
                word, start = layout.word[box], edge
                strong = word == hovered_word or word in drawing.lit_words
                colour = (
                    self._colours.accent
                    if strong
                    else _mixed(self._colours.faint, 0.35 if drawing.terms else 0.75)
                )
            y, end = self._y[box], layout.x[box] - layout.width[box] / 2 - 1
            if start < min(end, self._view.right()):
                painter.setPen(QPen(colour, 1, Qt.PenStyle.DashLine, Qt.PenCapStyle.FlatCap))
                painter.drawLine(QLineF(start, y, min(end, self._view.right()), y))
                painter.setPen(Qt.PenStyle.NoPen)
                painter.setBrush(colour)
                painter.drawConvexPolygon([QPointF(end, y), QPointF(end - 6, y - 3), QPointF(end - 6, y + 3)])
            start = max(edge, end + layout.width[box] + 1)

    def _draw_edge(self, box: int) -> None:
        layout, metrics, drawing = self._layout, self._metrics, self._drawing
        above, reach = layout.parent[box], self._view.adjusted(-40, -40, 40, 40)
        x0, x1 = (min(max(layout.x[each], reach.left()), reach.right()) for each in (above, box))
        y0, y1 = max(self._y[above], reach.top() - metrics.pitch), min(self._y[box], reach.bottom())
        path = QPainterPath(QPointF(x0, y0))
        if abs(x1 - x0) > 0.5:
            level, turn = y0 + metrics.pitch / 2, np.sign(x1 - x0) * min(_CORNER, abs(x1 - x0) / 2)
            path.lineTo(x0, level - _CORNER)
            path.quadTo(x0, level, x0 + turn, level)
            path.lineTo(x1 - turn, level)
            path.quadTo(x1, level, x1, level + _CORNER)
        path.lineTo(x1, y1)
        if self._is_unbuilt(box):
            colour = self._colours.hover
        elif drawing.lit[box]:
            colour = self._colours.accent
        elif layout.word[box] == FOLD:
            colour = _mixed(self._colour_of(box), 0.14 if self._is_dimmed(box) else 0.3)
        else:
            colour = _mixed(self._colour_of(box), 0.2 if self._is_dimmed(box) else 0.75)
        width = 1.2 + 6.3 * drawing.weights[box] ** 0.75
        self._painter.strokePath(path, QPen(colour, width, c=Qt.PenCapStyle.FlatCap))

    def _draw_box(self, box: int, hovered: bool) -> None:
        painter, drawing, colours, metrics = self._painter, self._drawing, self._colours, self._metrics
        area, word, number = box_area(drawing, box), self._layout.word[box], int(drawing.numbers[box])
        line, ink = self._colour_of(box), colours.text
        ground = _mixed(line, 0.1 + 0.32 * drawing.weights[box] ** 0.5)
        if drawing.marked[box]:
            ground, line, ink = colours.solid, colours.solid, QColor("white")
        elif self._is_unbuilt(box):
            ground, line, ink = colours.surface, colours.border, colours.outline
        elif drawing.lit[box]:
            ground, line = colours.selection, colours.accent
        elif word == FOLD:
            ground, line, ink = (
                colours.hover,
                colours.hover if drawing.accuracy is None else _mixed(line, 0.6),
                colours.faint if self._is_dimmed(box) else colours.muted,
            )
        elif self._is_dimmed(box):
            ground, line, ink = colours.surface, _mixed(line, 0.35), colours.faint
        elif box == 0:
            ground, line, ink = colours.text, colours.text, colours.surface
        if word == FOLD:
            area.adjust(0, 2, 0, -2)
        painter.setPen(QPen(colours.accent, 1.6) if hovered else QPen(line, 1))
        painter.setBrush(ground)
        radius = 6 if word >= 0 else area.height() / 2
        painter.drawRoundedRect(area, radius, radius)
        if not self._readable:
            return
        if word == FOLD:
            self._write(area, fold_text(number) if number else "…", metrics.fold_font, ink)
        elif box == 0:
            self._write(area, metrics.text(word), metrics.word_font, ink)
        else:
            self._write_entry(area, metrics.text(word), f"{number:,}" if number else "", ink)

    def _draw_handle(self, box: int) -> None:
        centre, arm = handle_centre(self._drawing, box), QPointF(HANDLE_RADIUS / 2, 0)
        self._painter.setPen(QPen(self._colours.accent, 1.3))
        self._painter.setBrush(self._colours.surface)
        self._painter.drawEllipse(centre, HANDLE_RADIUS, HANDLE_RADIUS)
        self._painter.drawLine(centre - arm, centre + arm)

    def _draw_header(self, hovered_word: int) -> None:
        painter, drawing, colours, view = self._painter, self._drawing, self._colours, self._view
        words = self._layout.row_words
        last = int(np.flatnonzero(words >= 0).max(initial=0))
        top = header_area(drawing, self._camera, 0).adjusted(0, 4, 0, 0)
        table = top.united(header_area(drawing, self._camera, last))
        painter.fillRect(
            QRectF(view.left(), view.top(), table.right() - view.left(), view.height()), colours.surface
        )
        painter.setPen(QPen(colours.outline, 1))
        painter.setBrush(colours.window)
        painter.drawRoundedRect(table.intersected(view.adjusted(-20, -20, 20, 20)), 6, 6)
        for text, alignment in (("Word", _LEFT), ("Count", _RIGHT)):
            self._write(
                top.adjusted(PADDING, 0, -PADDING, 0),
                text,
                self._metrics.fold_font,
                colours.muted,
                alignment,
            )
        for row in self._rows_in_view():
            area, word = header_area(drawing, self._camera, row), int(words[row])
            if not 0 < row <= last:
                continue
            painter.setPen(QPen(colours.border, 1))
            painter.drawLine(area.topLeft() + QPointF(1, 0), area.topRight() - QPointF(1, 0))
            if word < 0:
                continue
            lit = word in drawing.lit_words
            if lit or word == hovered_word:
                painter.setPen(Qt.PenStyle.NoPen)
                painter.setBrush(colours.solid if lit else colours.selection)
                painter.drawRoundedRect(area.adjusted(3, 3, -3, -3), 4, 4)
            ink = QColor("white") if lit else colours.text
            self._write_entry(
                area.adjusted(2, 0, -2, 0), self._metrics.text(word), f"{drawing.header_counts[word]:,}", ink
            )

    def _write_entry(self, area: QRectF, word: str, count: str, ink: QColor) -> None:
        """Apart, so that a right-to-left word cannot swap places with its count."""
        inner = area.adjusted(PADDING, 0, -PADDING, 0)
        self._write(inner, word, self._metrics.word_font, ink, _LEFT)
        self._write(inner, count, self._metrics.count_font, ink, _RIGHT)

    def _write(
        self,
        area: QRectF,
        text: str,
        font: QFont,
        ink: QColor,
        alignment: Qt.AlignmentFlag = _ALIGN.AlignCenter,
    ) -> None:
        self._painter.setFont(font)
        self._painter.setPen(ink)
        self._painter.drawText(area, int(alignment) | int(Qt.TextFlag.TextDontClip), text)
