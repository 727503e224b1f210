"""What every page has in common."""

from typing import NamedTuple

from PySide6.QtCore import Signal
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QStackedLayout, QWidget

from baca_gui.ui.core.session import Session
from baca_gui.ui.core.training import train
from baca_gui.ui.widgets import theme
from baca_gui.ui.widgets.layout import Item, column
from baca_gui.ui.widgets.panels import EmptyState
from baca_gui.ui.widgets.plain import Handler


class Advice(NamedTuple):
    """Why a page is empty, and what to do next."""

    title: str
    text: str
    button: str = ""
    on_click: Handler | None = None


class Page(QWidget):
    """Build the widgets in `__init__`, hand them to `set_content`, and fill them in `refresh`.

        class RulesPage(Page):
            def __init__(self, session: Session) -> None:
                super().__init__(session)
                self.table = Table("Rules")
                self.set_content(row(search, STRETCH, add), (self.table, 1))

            def refresh(self) -> None:
                self.table.set_columns(columns_of(self.session.state.model.rules))

    A tab or panel inside a page can be a `Page` too, with `margin=0`: it then refreshes only while it shows.
    """

    needs_model = True
    """If so, `refresh` is not called before training, and the page offers Train."""
    purpose = "Train, and this page will fill in."
    """The sentence under "No rules yet"."""
    said = Signal(str)
    """Emit a short confirmation, such as "Wrote 12 rows", for the status bar."""
    mode_changed = Signal()
    """Emit it when `offers_training` may have changed."""

    def __init__(self, session: Session) -> None:
        super().__init__()
        self.session = session
        self.empty = EmptyState()
        self.body = QWidget()
        """Give it the keys that act on the content, so that they do nothing while an obstacle hides it."""
        self._stale = True
        self._stack = QStackedLayout(self)
        self._stack.addWidget(self.body)
        self._stack.addWidget(self.empty)
        session.opened.connect(self.reset)
        session.changed.connect(self.invalidate)
        theme.events.changed.connect(self.invalidate)

    def set_content(self, *items: Item, margin: int = theme.MARGIN) -> None:
        """Top to bottom, as `layout.column` takes them."""
        self.body.setLayout(column(*items, margin=margin))

    def refresh(self) -> None:
        """Show `session.state`. Called after every change while the page shows, or else when it next does."""

    def reset(self) -> None:
        """Another project was opened: forget filters, selections and results. `refresh` follows."""

    def reveal(self, target: object) -> None:
        """Serve one of the session's requests, such as `ShowRules`. The page is showing and refreshed."""

    def enter(self) -> None:
        """The user came here by a click or a shortcut. A page that is worked by keys takes the focus."""

    def offers_training(self) -> bool:
        """Whether the toolbar shows Train and Finish above this page."""
        return True

    def obstacle(self) -> Advice | None:
        """What to show in place of the content. Extend it: `return super().obstacle() or ...`."""
        if self.session.history is None:
            return Advice("Nothing is open", "Open a file of labelled documents, or a sample.")
        if self.needs_model and not self.session.trained:
            return Advice("No rules yet", self.purpose, "Train", lambda: train(self.session))
        return None

    def invalidate(self) -> None:
        """Refresh now if the page shows, or else when it next does."""
        self._stale = not self.isVisible()
        if self._stale:
            return
        advice = self.obstacle()
        if advice:
            self.empty.say(*advice)
        else:
            self.refresh()
        self._stack.setCurrentWidget(self.empty if advice else self.body)

    def showEvent(self, event: QShowEvent) -> None:
        super().showEvent(event)
        try:
            if self._stale:
                self.invalidate()
        except Exception:
            # PySide 6.12 crashes on an error from C code that no handler has turned into an object.
            raise
        # Qt gives the focus back to the widget that last had it, even a hidden one with old content.
        if (last := self.focusWidget()) and not last.isVisible():
            last.clearFocus()
