"""Tab follows what is on the screen. Qt's own order is that of construction, and pages are built late."""

from collections.abc import Iterator

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QWidget


def move_focus(window: QWidget, forward: bool) -> bool:
    """False if the focus is on none of the window's stops."""
    stops, focused = list(tab_stops(window)), window.focusWidget()
    if focused not in stops:
        return False
    reason = Qt.FocusReason.TabFocusReason if forward else Qt.FocusReason.BacktabFocusReason
    stops[(stops.index(focused) + (1 if forward else -1)) % len(stops)].setFocus(reason)
    return True


def tab_stops(parent: QWidget) -> Iterator[QWidget]:
    children = [
        each
        for each in parent.children()
        if isinstance(each, QWidget) and each.isVisible() and each.isEnabled() and not each.isWindow()
    ]
    for child in _in_reading_order(children):
        if child.focusPolicy() & Qt.FocusPolicy.TabFocus and child.focusProxy() is None:
            yield child
        yield from tab_stops(child)


def _in_reading_order(siblings: list[QWidget]) -> list[QWidget]:
    """Cuts them into rows, or else into columns, and each of those again."""
    for as_rows in (True, False):
        if len(bands := _bands(siblings, as_rows)) > 1:
            return [each for band in bands for each in _in_reading_order(band)]
    return siblings


def _bands(siblings: list[QWidget], as_rows: bool) -> list[list[QWidget]]:
    start, size = (QWidget.y, QWidget.height) if as_rows else (QWidget.x, QWidget.width)
    bands: list[list[QWidget]] = []
    end = 0
    for each in sorted(siblings, key=start):
        if not bands or start(each) >= end:
            bands.append([])
        bands[-1].append(each)
        end = max(end, start(each) + size(each))
    return bands
