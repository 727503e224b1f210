"""Rows, columns, cards and splitters with the window's spacing.

`column(row(search, STRETCH, add_button), (table, 1))`: an item is a widget, a layout, `STRETCH`, a number of
pixels to leave empty, or `(item, stretch factor)`.
"""

from collections.abc import Sequence
from typing import TypeVar

from PySide6.QtCore import QByteArray, QSettings, Qt
from PySide6.QtWidgets import (
    QBoxLayout,
    QFrame,
    QHBoxLayout,
    QLayout,
    QScrollArea,
    QSplitter,
    QVBoxLayout,
    QWidget,
)

from baca_gui.ui.widgets.plain import Label
from baca_gui.ui.widgets.theme import GAP, MARGIN

STRETCH = None
Child = QWidget | QLayout
Item = Child | tuple[Child, int] | int | None
Box = TypeVar("Box", bound=QBoxLayout)


def row(*items: Item, margin: int = 0, gap: int = GAP) -> QHBoxLayout:
    return _filled(QHBoxLayout(), items, margin, gap)


def column(*items: Item, margin: int = 0, gap: int = GAP) -> QVBoxLayout:
    return _filled(QVBoxLayout(), items, margin, gap)


def _filled(box: Box, items: Sequence[Item], margin: int, gap: int) -> Box:
    box.setContentsMargins(margin, margin, margin, margin)
    box.setSpacing(gap)
    for item in items:
        part, stretch = item if isinstance(item, tuple) else (item, 0)
        if part is None:
            box.addStretch(1)
        elif isinstance(part, int):
            box.addSpacing(part)
        elif isinstance(part, QLayout):
            box.addLayout(part, stretch)
        else:
            box.addWidget(part, stretch)
    return box


def as_widget(part: Child) -> QWidget:
    if isinstance(part, QWidget):
        return part
    holder = QWidget()
    holder.setLayout(part)
    return holder


def scrolling(part: Child) -> QScrollArea:
    area = QScrollArea()
    area.setWidgetResizable(True)
    area.setFocusPolicy(Qt.FocusPolicy.NoFocus)
    area.setWidget(as_widget(part))
    return area


def clear(layout: QLayout) -> None:
    """Delete all that a layout holds, so that it can be filled again."""
    while item := layout.takeAt(0):
        if widget := item.widget():
            widget.hide()
            widget.deleteLater()
        elif inner := item.layout():
            clear(inner)


class Card(QFrame):
    """A bordered panel with an optional heading: `Card("Support per class", (sliders, 1), plot)`."""

    def __init__(self, title: str, *items: Item) -> None:
        super().__init__()
        self.setProperty("role", "card")
        self.setAccessibleName(title)
        self.heading = Label(title, "heading")
        self.box = column(self.heading, *items, margin=MARGIN)
        self.setLayout(self.box)
        if not title:
            self.heading.hide()


class Splitter(QSplitter):
    """`Splitter("rules", (table, 2), (side, 1))` starts at 2:1, and is remembered under its name."""

    def __init__(self, name: str, *parts: tuple[Child, int], vertical: bool = False) -> None:
        super().__init__(Qt.Orientation.Vertical if vertical else Qt.Orientation.Horizontal)
        self._key = f"splitters/{name}"
        self.setChildrenCollapsible(False)
        self.setHandleWidth(MARGIN)
        for part, _ in parts:
            self.addWidget(as_widget(part))
        self.setSizes([share * 10_000 for _, share in parts])
        if isinstance(saved := QSettings().value(self._key), QByteArray):
            self.restoreState(saved)
        self.splitterMoved.connect(self._remember)

    def show_part(self, place: int, shown: bool) -> None:
        if part := self.widget(place):
            part.setVisible(shown)

    def _remember(self) -> None:
        QSettings().setValue(self._key, self.saveState())
