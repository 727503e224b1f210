"""Panels that speak to the user: what to do next, and what they should know."""

from collections.abc import Sequence

from PySide6.QtCore import QSize, Qt, Signal
from PySide6.QtWidgets import QFrame, QToolButton, QWidget

from baca_gui.ui.widgets import theme
from baca_gui.ui.widgets.layout import STRETCH, clear, column, row
from baca_gui.ui.widgets.plain import Button, Handler, IconButton, Label, set_role


class Glyph(QToolButton):
    """An icon as a picture. Unlike a label's pixmap, it follows the theme and the screen's scale."""

    def __init__(self, size: int) -> None:
        super().__init__()
        self.setIconSize(QSize(size, size))
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.setAttribute(Qt.WidgetAttribute.WA_TransparentForMouseEvents)


class EmptyState(QWidget):
    """Where there is nothing to show: `say("No rules yet", "Train to…", "Train", session.train)`."""

    def __init__(self, icon: str = "text-box-search-outline") -> None:
        super().__init__()
        glyph = Glyph(52)
        glyph.setIcon(theme.icon(icon, "faint"))
        self.title = Label(role="title", wrap=True)
        self.advice = Label(role="muted", wrap=True)
        self.button = Button(primary=True)
        self.alternatives = row()
        for label in (self.title, self.advice):
            label.setAlignment(Qt.AlignmentFlag.AlignCenter)
        middle = column(
            STRETCH,
            row(STRETCH, glyph, STRETCH),
            self.title,
            self.advice,
            theme.GAP,
            row(STRETCH, self.button, STRETCH),
            row(STRETCH, self.alternatives, STRETCH),
            STRETCH,
        )
        self.setLayout(row(STRETCH, (middle, 2), STRETCH))
        self.button.hide()

    def say(self, title: str, advice: str = "", button: str = "", on_click: Handler | None = None) -> None:
        self.title.setText(title)
        self.advice.setText(advice)
        self.button.setText(button)
        self.button.on_click = on_click
        self.button.setVisible(bool(button))


class Banner(QFrame):
    """A notice across a page, hidden until `say` gives it a text. It may offer one button."""

    dismissed = Signal()

    def __init__(self, closable: bool = True) -> None:
        super().__init__()
        self._glyph = Glyph(18)
        self.label = Label(wrap=True)
        self.label.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        self.button = Button()
        self._buttons = row(self.button)
        box = row(self._glyph, (self.label, 1), self._buttons, margin=theme.GAP // 2)
        if closable:
            box.addWidget(IconButton("close", "Dismiss", self._dismiss))
        self.setLayout(box)
        self.hide()

    def say(
        self, text: str, button: str = "", on_click: Handler | None = None, *, warning: bool = False
    ) -> None:
        """An empty text hides the banner."""
        self.label.setText(text)
        self.button.setText(button)
        self.button.on_click = on_click
        self.button.setVisible(bool(button))
        look = ("alert-outline", "warning") if warning else ("information-outline", "accent")
        self._glyph.setIcon(theme.icon(*look))
        set_role(self, "notice-warning" if warning else "notice")
        self.setVisible(bool(text))

    def add_button(self, button: Button) -> None:
        self._buttons.addWidget(button)

    def _dismiss(self) -> None:
        self.hide()
        self.dismissed.emit()


class BannerStrip(QWidget):
    """Holds banners, and takes no room while it is empty."""

    def __init__(self) -> None:
        super().__init__()
        self._box = column(gap=theme.GAP // 2)
        self._box.setContentsMargins(theme.MARGIN, theme.GAP, theme.MARGIN, 0)
        self.setLayout(self._box)
        self.hide()

    def fill(self, banners: Sequence[Banner]) -> None:
        clear(self._box)
        for banner in banners:
            self._box.addWidget(banner)
        self.setVisible(bool(banners))
        # Or the holder learns of it a paint later, and the banners are first squeezed into the old height.
        self.updateGeometry()
