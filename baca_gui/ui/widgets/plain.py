"""Labels, buttons, actions and tooltips that show text as typed. All escaping for Qt is here.

Qt renders `<img>` in labels and tooltips, and swallows `&` in buttons, tabs and menus. Use these in place of
QLabel, QPushButton, QAction and setToolTip. A `BacaError` that escapes from any slot is shown to the user as
a message, so a handler need not catch it.
"""

import html
from collections.abc import Callable

from PySide6.QtCore import QObject, QSize, Qt
from PySide6.QtGui import QAction, QKeySequence, QPainter, QPaintEvent
from PySide6.QtWidgets import QLabel, QMenu, QPushButton, QSizePolicy, QToolButton, QWidget

from baca_gui.ui.widgets import theme

Handler = Callable[[], object]
Shortcut = str | QKeySequence.StandardKey
_FONT_SCALES = {"title": 1.45, "heading": 1.08, "strong": 1.0}
_MAX_TIP_LENGTH = 1200


def as_html(text: str) -> str:
    """For whatever renders HTML, such as pyqtgraph's titles, axis labels and legends."""
    return f'<span style="white-space: pre-wrap">{html.escape(text)}</span>'


def as_tip(text: str) -> str:
    """For a tooltip that `set_tip` cannot set, such as an item's or a tab's."""
    return as_html(shortened(text, _MAX_TIP_LENGTH)) if text else ""


def as_caption(text: str) -> str:
    """For the text of a tab, a check box, a group box or a submenu."""
    return text.replace("&", "&&").replace("\t", " ")


def isolated(text: str) -> str:
    """Keeps a Persian word from reordering the English sentence around it. For the screen only."""
    return f"\u2068{text}\u2069"


def shortened(text: str, most: int) -> str:
    text = text.lstrip()
    return text if len(text) <= most else text[: most - 1] + "…"


def set_tip(target: QWidget | QAction, text: str) -> None:
    target.setToolTip(as_tip(text))
    if isinstance(target, QWidget):
        target.setAccessibleDescription(text)


def set_role(widget: QWidget, role: str) -> None:
    """Restyle a widget by one of the roles in style.qss, as "bad" does to a label or a line edit."""
    if widget.property("role") != role:
        widget.setProperty("role", role)
        widget.style().unpolish(widget)
        widget.style().polish(widget)


class Label(QLabel):
    """`role` is "title", "heading", "strong", "muted", "good", "bad" or "warning"."""

    def __init__(self, text: str = "", role: str = "", *, wrap: bool = False, tip: str = "") -> None:
        super().__init__()
        self.setTextFormat(Qt.TextFormat.PlainText)
        self.setText(text)
        self.setWordWrap(wrap)
        self.setProperty("role", role)
        set_tip(self, tip)
        if role in _FONT_SCALES:
            self.setFont(theme.font(_FONT_SCALES[role], bold=True))


class ElidedLabel(Label):
    """One line that ends in "…" rather than widen the window: for users' text of any length."""

    def minimumSizeHint(self) -> QSize:
        return QSize(0, super().minimumSizeHint().height())

    def setText(self, text: str) -> None:
        super().setText(" ".join(text.split()))
        set_tip(self, text)

    def paintEvent(self, event: QPaintEvent) -> None:
        area = self.contentsRect()
        text = self.fontMetrics().elidedText(self.text(), Qt.TextElideMode.ElideRight, area.width() + 1)
        with QPainter(self) as painter:
            painter.drawText(area, self.alignment() | Qt.AlignmentFlag.AlignAbsolute, text)


class Button(QPushButton):
    """`Button("Add rule", self.add_rule, icon="plus", primary=True)`. The handler gets no argument."""

    def __init__(
        self,
        text: str = "",
        on_click: Handler | None = None,
        *,
        icon: str = "",
        tip: str = "",
        primary: bool = False,
    ) -> None:
        super().__init__()
        self.on_click = on_click
        self.setText(text)
        self.setAutoDefault(False)
        set_tip(self, tip)
        if primary:
            self.setProperty("role", "primary")
        if icon:
            self.setIcon(theme.icon(icon, "white" if primary else "muted"))
        self.clicked.connect(self._handle)

    def setText(self, text: str) -> None:
        super().setText(as_caption(text))

    def _handle(self) -> None:
        if self.on_click:
            self.on_click()


class Link(Button):
    """A number or phrase that leads to its documents. Disable it when there are none."""

    def __init__(self, text: str = "", on_click: Handler | None = None, *, tip: str = "") -> None:
        super().__init__(text, on_click, tip=tip)
        self.setProperty("role", "link")
        self.setCursor(Qt.CursorShape.PointingHandCursor)
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.setSizePolicy(QSizePolicy.Policy.Maximum, QSizePolicy.Policy.Fixed)


class IconButton(QToolButton):
    """A small flat button. `name` is its tooltip, and what a screen reader says."""

    def __init__(self, icon: str, name: str, on_click: Handler) -> None:
        super().__init__()
        self.setIcon(theme.icon(icon))
        self.setAccessibleName(name)
        set_tip(self, name)
        self.clicked.connect(lambda: on_click())


def action(
    parent: QObject,
    text: str,
    handler: Handler,
    *,
    shortcut: Shortcut | None = None,
    icon: str = "",
    tip: str = "",
) -> QAction:
    """An action, added to `parent` if that is a menu or a widget.

    On a widget other than a window, its shortcut works only while the focus is inside that widget.
    Several shortcuts are written as "Ctrl+N; Ins".
    """
    made = QAction(as_caption(text), parent)
    made.triggered.connect(lambda: handler())
    set_tip(made, tip or text)
    if icon:
        made.setIcon(theme.icon(icon))
        made.setIconVisibleInMenu(False)
    if isinstance(shortcut, str):
        made.setShortcuts(QKeySequence.listFromString(shortcut))
    elif shortcut is not None:
        made.setShortcuts(shortcut)
    if isinstance(parent, QWidget):
        parent.addAction(made)
        if not isinstance(parent, QMenu) and not parent.inherits("QMainWindow"):
            made.setShortcutContext(Qt.ShortcutContext.WidgetWithChildrenShortcut)
    return made
