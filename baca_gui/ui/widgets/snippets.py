"""Words in context: one line of a document, cut around its marks."""

import re
from collections.abc import Sequence

from PySide6.QtCore import QPointF, QRect, Qt
from PySide6.QtGui import QPainter, QTextLayout, QTextOption

from baca_gui.ui.widgets.marks import (
    Highlight,
    Offsets,
    displayable,
    first_visible,
    is_right_to_left,
    mark_format,
)

_SPACES = re.compile(r"[\s\x00-\x1f]+")


def snippet(text: str, marks: Sequence[Highlight], length: int) -> tuple[str, list[Highlight]]:
    """A line of at least `length` characters, if the text has them, and the marks moved onto it.

    The first place of each different marked word comes into view, with the words between cut out.
    """
    marks, opening = sorted(marks, key=lambda mark: mark.start), first_visible(text)
    firsts: dict[str, Highlight] = {}
    for mark in marks[:50]:
        firsts.setdefault(text[mark.start : mark.end].casefold(), mark)
    shown = list(firsts.values())[: max(1, length // 30)]
    context = max(6, (length // max(1, len(shown)) - 14) // 2)
    windows: list[list[int]] = []
    for mark in shown:
        start = max(opening, mark.start - context)
        if start > opening:
            start = text.find(" ", start - 1, mark.start) + 1 or start
        end = max(text.rfind(" ", mark.end, mark.end + context + 1), mark.end)
        if windows and start <= windows[-1][1] + 4:
            windows[-1][1] = max(end, windows[-1][1])
        else:
            windows.append([start, end])
    if not windows or shown[-1].end <= opening + length:
        windows = [[opening, opening]]
    elif shown[-1].end - windows[0][0] <= length:
        del windows[1:]
    windows[-1][1] += 2 * length

    line, moved = "", []
    for start, end in windows:
        line += (" … " if line else "… ") if start > opening else ""
        for mark in marks:
            if start <= mark.start < end:
                line += _SPACES.sub(" ", text[start : mark.start])
                word = _SPACES.sub(" ", text[mark.start : mark.end])
                moved.append(mark._replace(start=len(line), end=len(line) + len(word)))
                line, start = line + word, mark.end
        line += _SPACES.sub(" ", text[start:end])
    return line, moved


def paint_snippet(painter: QPainter, area: QRect, text: str, marks: Sequence[Highlight]) -> None:
    """In the painter's font and pen; a right-to-left text starts at the right."""
    metrics = painter.fontMetrics()
    line, moved = snippet(text, marks, max(20, area.width() // max(1, metrics.horizontalAdvance("n"))))
    line = metrics.elidedText(displayable(line), Qt.TextElideMode.ElideRight, area.width())
    option = QTextOption()
    option.setWrapMode(QTextOption.WrapMode.NoWrap)
    right_to_left = is_right_to_left(line)
    option.setTextDirection(
        Qt.LayoutDirection.RightToLeft if right_to_left else Qt.LayoutDirection.LeftToRight
    )
    option.setAlignment(Qt.AlignmentFlag.AlignRight if right_to_left else Qt.AlignmentFlag.AlignLeft)
    layout = QTextLayout(line, painter.font())
    layout.setTextOption(option)
    if moved:
        position, ranges = Offsets(line).position, []
        for mark in moved:
            span = QTextLayout.FormatRange()
            span.start, span.format = position(mark.start), mark_format(mark)
            span.length = position(mark.end) - span.start
            ranges.append(span)
        layout.setFormats(ranges)
    layout.beginLayout()
    laid = layout.createLine()
    laid.setLineWidth(area.width())
    layout.endLayout()
    layout.draw(painter, QPointF(area.left(), area.top() + (area.height() - laid.height()) / 2))
