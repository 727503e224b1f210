"""Saving a plot, any other widget or a whole scene as PNG or SVG."""

import math
from pathlib import Path

from PySide6.QtCore import QBuffer, QPoint, QRect, QRectF, QSize
from PySide6.QtGui import QImage, QPaintDevice, QPainter
from PySide6.QtSvg import QSvgGenerator
from PySide6.QtWidgets import QApplication, QGraphicsScene, QGraphicsView, QWidget

from baca_gui.access import limited_to
from baca_gui.files import replacing
from baca_gui.ui.widgets import dialogs, host, theme

Drawable = QWidget | QGraphicsScene
_FORMATS = {".png": "PNG picture", ".svg": "SVG drawing"}
# At four bytes a pixel, 160 MB; and QPainter's coordinates end at 32,767.
_MAX_PIXELS = 40_000_000
_MAX_SIDE_LENGTH = 32_000


def export_picture(parent: QWidget, name: str, source: Drawable) -> None:
    """Ask where, and save. A view gives what it shows; a scene gives all its items."""
    if path := dialogs.save_path(parent, "Save as picture", name, _FORMATS):
        with limited_to(host.access()):
            save_picture(source, path)


def save_picture(source: Drawable, path: Path) -> None:
    size = _extent(source).size().toSize()
    buffer = QBuffer()
    if path.suffix.lower() == ".svg":
        drawing = QSvgGenerator()
        drawing.setOutputDevice(buffer)
        drawing.setSize(size)
        drawing.setViewBox(QRect(QPoint(), size))
        # Or the text comes out in another size than on the screen.
        drawing.setResolution(round(QApplication.primaryScreen().logicalDotsPerInchX()))
        _draw(source, drawing, size, 1)
    else:
        width, height = max(1, size.width()), max(1, size.height())
        scale = min(2, math.sqrt(_MAX_PIXELS / (width * height)), _MAX_SIDE_LENGTH / max(width, height))
        image = QImage(size * scale, QImage.Format.Format_RGB32)
        _draw(source, image, size, scale)
        image.save(buffer, "PNG")  # type: ignore[call-overload]
    with replacing(path) as scratch:
        scratch.write_bytes(buffer.data().data())


def _extent(source: Drawable) -> QRectF:
    if isinstance(source, QGraphicsScene):
        return source.itemsBoundingRect().adjusted(-theme.MARGIN, -theme.MARGIN, theme.MARGIN, theme.MARGIN)
    return QRectF((source.viewport() if isinstance(source, QGraphicsView) else source).rect())


def _draw(source: Drawable, device: QPaintDevice, size: QSize, scale: float) -> None:
    area = QRect(QPoint(), size)
    with QPainter(device) as painter:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.scale(scale, scale)
        painter.fillRect(area.adjusted(0, 0, 1, 1), theme.colours().surface)
        if isinstance(source, QGraphicsScene):
            source.render(painter, area, _extent(source))
        elif isinstance(source, QGraphicsView):
            source.render(painter, QRectF(area), area)
        else:
            source.render(painter, QPoint(), renderFlags=QWidget.RenderFlag.DrawChildren)
