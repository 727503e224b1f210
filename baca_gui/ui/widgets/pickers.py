"""Choosing a class, and searching."""

from collections.abc import Iterable, Mapping, Sequence
from functools import cache

from PySide6.QtCore import QRectF, Qt, QTimer, Signal
from PySide6.QtGui import QColor, QIcon, QPainter, QPixmap, QValidator
from PySide6.QtWidgets import QComboBox, QLineEdit, QSpinBox, QStyledItemDelegate

from baca_gui.ui.widgets import theme
from baca_gui.ui.widgets.plain import Handler, set_tip

_TYPING_PAUSE_MS = 120


def class_icon(name: str | None) -> QIcon:
    """A dot in the class's colour, for menus, lists and buttons."""
    return dot_icon(theme.class_colour(name))


def dot_icon(colour: QColor) -> QIcon:
    return _dot(colour.rgba())


@cache
def _dot(rgba: int) -> QIcon:
    picture = QPixmap(48, 48)
    picture.fill(Qt.GlobalColor.transparent)
    with QPainter(picture) as painter:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.setPen(Qt.PenStyle.NoPen)
        painter.setBrush(QColor.fromRgba(rgba))
        painter.drawEllipse(QRectF(9, 9, 30, 30))
    return QIcon(picture)


def spin_box(name: str, tip: str, low: int, high: int, value: int, suffix: str = "") -> QSpinBox:
    box = QSpinBox(minimum=low, maximum=high, value=value, suffix=suffix)
    box.setAccessibleName(name)
    set_tip(box, tip)
    return box


class Choice(QComboBox):
    """A drop-down list in the window's style. `name` is what a screen reader says.

    `entries` are texts, or texts by their data. `on_pick` is called for the user's choices only.
    """

    def __init__(
        self, name: str, entries: Iterable[str] = (), tip: str = "", on_pick: Handler | None = None
    ) -> None:
        super().__init__()
        self.setAccessibleName(name)
        set_tip(self, tip)
        for entry in entries:
            self.addItem(entries[entry] if isinstance(entries, Mapping) else entry, entry)
        if on_pick:
            self.activated.connect(lambda: on_pick())
        self.setMaxVisibleItems(20)
        # The stock delegate ignores the style sheet.
        self.setItemDelegate(QStyledItemDelegate(self))

    def choose(self, value: object) -> None:
        """Show the item whose data is `value`, or else the first."""
        self.setCurrentIndex(max(0, self.findData(value)))

    def showPopup(self) -> None:
        self.view().setMinimumWidth(min(self.view().sizeHintForColumn(0) + 24, 600))
        super().showPopup()


class ClassPicker(Choice):
    """The classes with their colours. `none` is a first entry that stands for None, such as "All classes".

    Call `set_classes` on every refresh; it keeps the choice. `picked` tells of the user's choices only.
    """

    picked = Signal(object)

    def __init__(self, none: str = "", name: str = "Class") -> None:
        super().__init__(name)
        self._none = none
        self._classes: tuple[str, ...] = ()
        self.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
        self.setMinimumContentsLength(12)
        self._fill()
        self.activated.connect(self._tell)
        theme.events.changed.connect(self._fill)

    def set_classes(self, classes: Sequence[str]) -> None:
        if tuple(classes) != self._classes:
            self._classes = tuple(classes)
            self._fill()

    def current(self) -> str | None:
        return self.currentData()

    def _fill(self) -> None:
        chosen = self.current()
        self.clear()
        if self._none:
            self.addItem(self._none)
        for name in self._classes:
            self.addItem(class_icon(name), name, name)
        self.choose(chosen)

    def _tell(self) -> None:
        self.picked.emit(self.current())


class SearchBox(QLineEdit):
    """`searched` comes after a pause in typing, or on Enter. Ctrl+F goes to a page's first search box."""

    searched = Signal(str)

    def __init__(self, placeholder: str) -> None:
        super().__init__()
        self.setPlaceholderText(placeholder)
        self.setAccessibleName(placeholder.rstrip("…"))
        self.setClearButtonEnabled(True)
        self.addAction(theme.icon("magnify"), QLineEdit.ActionPosition.LeadingPosition)
        self._pause = QTimer(self, singleShot=True, interval=_TYPING_PAUSE_MS)
        self._pause.timeout.connect(self._tell)
        self.textChanged.connect(self._wait)
        self.returnPressed.connect(self._tell)

    def _wait(self) -> None:
        self._pause.start()

    def _tell(self) -> None:
        self._pause.stop()
        self.searched.emit(self.text())


class WordOrNumber(QSpinBox):
    """A whole number, or a word such as "auto", which stands one step below the lowest."""

    def __init__(self, word: str, low: int, high: int) -> None:
        super().__init__()
        self.setRange(low - 1, high)
        self.setSpecialValueText(word)
        self.setKeyboardTracking(False)

    def choose(self, value: int | str) -> None:
        self.setValue(self.minimum() if isinstance(value, str) else value)

    def chosen(self) -> int | str:
        self.interpretText()
        return self.specialValueText() if self.value() == self.minimum() else self.value()

    def validate(self, text: str, position: int) -> tuple[QValidator.State, str, int]:
        # Qt lets only digits be typed.
        if text and self.specialValueText().startswith(text.lower()):
            return QValidator.State.Acceptable, text, position
        return super().validate(text, position)

    def valueFromText(self, text: str) -> int:
        return self.minimum() if text[:1].isalpha() else super().valueFromText(text)
