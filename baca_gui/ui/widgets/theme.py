"""The look of the window: colours, spacing, type and icons, in light and dark.

Read `colours()` and `class_colour()` when you paint, not once at start: both change with the theme. Whatever
holds on to a colour, such as a plot's pen, redraws on `events.changed`. A page is refreshed then anyway.
"""

import zlib
from collections.abc import Iterable
from dataclasses import dataclass, fields
from functools import cache
from string import Template
from typing import cast

from PySide6.QtCore import QObject, QSettings, Qt, Signal
from PySide6.QtGui import QColor, QFont, QIcon, QPalette
from PySide6.QtWidgets import QApplication, QWidget

from baca_gui.files import bundled

GAP = 8
"""Between neighbouring controls."""
MARGIN = 12
"""Around a page or a card."""
MODES = {"system": "Follow the system", "light": "Light", "dark": "Dark"}


@dataclass(frozen=True)
class Colours:
    window: QColor
    surface: QColor
    hover: QColor
    selection: QColor
    border: QColor
    outline: QColor
    text: QColor
    muted: QColor
    faint: QColor
    accent: QColor
    solid: QColor
    """An accent that carries white text."""
    solid_hover: QColor
    good: QColor
    bad: QColor
    warning: QColor
    warning_ground: QColor


_LIGHT_AND_DARK = {
    "window": ("#f4f5f8", "#17191e"),
    "surface": ("#ffffff", "#20232a"),
    "hover": ("#edf0f5", "#2b2f38"),
    "selection": ("#e0eafc", "#283a5c"),
    "border": ("#e0e3e9", "#31353f"),
    "outline": ("#c6cbd5", "#474d5a"),
    "text": ("#1b2230", "#e6e9ef"),
    "muted": ("#5c6677", "#a2aab8"),
    "faint": ("#939bab", "#6e7685"),
    "accent": ("#2458c5", "#82adff"),
    "solid": ("#2a62d4", "#376bd6"),
    "solid_hover": ("#2154bb", "#4579e2"),
    "good": ("#0b7654", "#54d1a3"),
    "bad": ("#bf3510", "#ff9070"),
    "warning": ("#8f5b00", "#f0bd58"),
    "warning_ground": ("#fdf1d6", "#40351c"),
}
# Three of Okabe and Ito's colour-blind-safe hues, then those that differ most from them and from the grey of
# "no label", in lightness as well as in hue.
_CLASS_COLOURS = (
    ("#0072b2", "#3f9be0"),
    ("#e69f00", "#e6a82a"),
    ("#009e73", "#22b88e"),
    ("#d0202c", "#f04848"),
    ("#8e3fd6", "#a25cf5"),
    ("#f58fc9", "#ffa8da"),
    ("#6b3e12", "#94603a"),
    ("#3fd6ee", "#8cf3f7"),
    ("#a9d624", "#c4f04a"),
    ("#1a1450", "#fbf6e4"),
)
_GOLDEN_TURN = 0.381966  # The golden angle, which keeps successive hues far apart.
_AROUND_LINK = 4  # Its padding and border in style.qss.
_THEMED = "themed"


class _Events(QObject):
    changed = Signal()


events = _Events()
# Changed in place, so that the icons which hold these colours follow the theme.
_colours = Colours(**{name: QColor(light) for name, (light, _) in _LIGHT_AND_DARK.items()})
_class_numbers: dict[str, int] = {}


def colours() -> Colours:
    """Shared objects: copy one, or use `tint`, before changing it."""
    return _colours


def is_dark() -> bool:
    return _colours.window.lightness() < 128


def tint(colour: QColor, opacity: float) -> QColor:
    """A see-through copy, as a ground for ordinary text."""
    return QColor(colour.red(), colour.green(), colour.blue(), round(255 * opacity))


def set_classes(classes: Iterable[str]) -> None:
    """The window calls this with the project's classes, in the order of their colours."""
    _class_numbers.clear()
    _class_numbers.update((name, number) for number, name in enumerate(classes))


def class_colour(name: str | None) -> QColor:
    """The one colour of a class, grey for none. Always show the name too."""
    if not name:
        return QColor(_colours.faint)
    number = _class_numbers.get(name)
    if number is None:
        number = len(_CLASS_COLOURS) + zlib.crc32(name.encode(errors="replace")) % 1000
    if number < len(_CLASS_COLOURS):
        return QColor(_CLASS_COLOURS[number][is_dark()])
    # Neighbours in the list differ in lightness as well as in hue.
    lightness = (0.36, 0.48, 0.6)[number % 3] + (0.1 if is_dark() else 0)
    return QColor.fromHslF(number * _GOLDEN_TURN % 1, 0.6, lightness)


@cache
def icon(name: str, colour: str = "muted") -> QIcon:
    """A Material Design icon, such as "plus", in a field of `Colours` or "white". It follows the theme."""
    import qtawesome

    shade = getattr(_colours, colour, colour)
    return qtawesome.icon(f"mdi6.{name}", color=shade, color_disabled=_colours.outline)


def font(scale: float = 1.0, bold: bool = False) -> QFont:
    chosen = QApplication.font()
    chosen.setPointSizeF(chosen.pointSizeF() * scale)
    if bold:
        chosen.setWeight(QFont.Weight.DemiBold)
    return chosen


def chosen() -> str:
    return str(QSettings().value("theme", "system"))


def choose(mode: str) -> None:
    QSettings().setValue("theme", mode)
    restore()


def restore() -> None:
    """Follow the user's choice. Qt is told too, for the title bar and the system's own dialogs."""
    scheme = {"light": Qt.ColorScheme.Light, "dark": Qt.ColorScheme.Dark}.get(
        chosen(), Qt.ColorScheme.Unknown
    )
    QApplication.styleHints().setColorScheme(scheme)
    apply(chosen())


def apply(mode: str) -> None:
    """Give the application one of `MODES`."""
    application = cast(QApplication, QApplication.instance())
    system_is_dark = application.styleHints().colorScheme() == Qt.ColorScheme.Dark
    dark = mode == "dark" or (mode != "light" and system_is_dark)
    if not application.property(_THEMED):
        application.setProperty(_THEMED, True)
        application.setStyle("Fusion")
    elif dark == is_dark():
        return
    for name, shades in _LIGHT_AND_DARK.items():
        getattr(_colours, name).setRgb(QColor(shades[dark]).rgb())
    application.setPalette(_palette())
    for window in application.topLevelWidgets():
        if window.property(_THEMED):
            apply_to(window)
    events.changed.emit()


def apply_to(window: QWidget) -> None:
    """Styles a widget that has no parent, and so all that comes to lie in it.

    With the application's own style sheet, Qt would style each widget again for every holder that it is
    put in, which doubles the time to build a page.
    """
    resources = bundled("resources")
    names = {each.name: getattr(_colours, each.name).name() for each in fields(Colours)}
    sheet = Template((resources / "style.qss").read_text(encoding="utf-8"))
    window.setProperty(_THEMED, True)
    window.setStyleSheet(sheet.substitute(names, resources=resources.as_posix()))


def link_height(link: QWidget) -> int:
    """Known before the link lies in a window, which its size hint is not."""
    return link.fontMetrics().height() + _AROUND_LINK


def _palette() -> QPalette:
    role = QPalette.ColorRole
    palette = QPalette(_colours.surface, _colours.window)
    for part, colour in (
        (role.Base, _colours.surface),
        (role.AlternateBase, _colours.window),
        (role.Highlight, _colours.solid),
        (role.Accent, _colours.solid),
        (role.HighlightedText, QColor("white")),
        (role.Link, _colours.accent),
        (role.LinkVisited, _colours.accent),
        (role.PlaceholderText, _colours.faint),
        (role.Mid, _colours.outline),
    ):
        palette.setColor(part, colour)
    for part in (role.WindowText, role.Text, role.ButtonText):
        palette.setColor(part, _colours.text)
        palette.setColor(QPalette.ColorGroup.Disabled, part, _colours.faint)
    return palette
