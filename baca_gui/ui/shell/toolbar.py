"""The row of main commands above the pages."""

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QAction, QResizeEvent
from PySide6.QtWidgets import QSizePolicy, QToolBar, QToolButton

from baca_gui.settings import METHODS, SETTINGS, Settings
from baca_gui.ui.core.session import Session
from baca_gui.ui.shell.menus import Menus
from baca_gui.ui.shell.score_bar import ScoreBar
from baca_gui.ui.widgets import theme
from baca_gui.ui.widgets.plain import Button, Link, set_role

# In characters. A narrower toolbar drops its words, so that the figures still fit.
_MIN_WIDTH_FOR_WORDS = 160


class Toolbar(QToolBar):
    def __init__(self, session: Session, menus: Menus) -> None:
        super().__init__("Commands")
        self._session, self._menus = session, menus
        self._worded: list[QToolButton] = []
        self.setMovable(False)
        self.setIconSize(QSize(18, 18))
        self.setContextMenuPolicy(Qt.ContextMenuPolicy.PreventContextMenu)
        self._training_offered = True
        self.method = Link(on_click=menus.settings.trigger, tip="Not the usual method. Settings changes it.")
        self.train = Button("Train", menus.train.trigger)
        self.finish = Button("Finish", menus.finish.trigger)
        self.train.setToolTip(menus.train.toolTip())
        self.score_bar = ScoreBar(session)
        self.score_bar.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Preferred)

        self._add(menus.open, "Open")
        self._add(menus.save, "Save")
        self.addSeparator()
        for each in (menus.undo, menus.redo, menus.history):
            self._add(each)
        self.addSeparator()
        self._add(menus.settings, "Settings")
        # These come and go, so they stand last. A toolbar hides a widget only by its action.
        self._places = {each: self.addWidget(each) for each in (self.train, self.finish, self.method)}
        self.addWidget(self.score_bar)
        session.changed.connect(self._refresh)
        session.worker.changed.connect(self._refresh)

    def offer_training(self, offered: bool) -> None:
        self._training_offered = offered
        self._refresh()

    def _add(self, command: QAction, text: str = "") -> None:
        self.addAction(command)
        button = self.widgetForAction(command)
        assert isinstance(button, QToolButton)
        button.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        button.setAccessibleName(text or command.text())
        if text:
            command.setIconText(text)
            self._worded.append(button)

    def resizeEvent(self, event: QResizeEvent) -> None:
        style, roomy = (
            Qt.ToolButtonStyle,
            self.width() >= _MIN_WIDTH_FOR_WORDS * self.fontMetrics().horizontalAdvance("n"),
        )
        for button in self._worded:
            button.setToolButtonStyle(style.ToolButtonTextBesideIcon if roomy else style.ToolButtonIconOnly)
        super().resizeEvent(event)

    def _refresh(self) -> None:
        session = self._session
        if session.history is None:
            return
        from baca_gui.project.screening.judging import is_screening

        state = session.state
        self.method.setText(_unusual_method(state.settings))
        self._places[self.method].setVisible(bool(self.method.text()))
        self._places[self.train].setVisible(self._training_offered)
        self._places[self.finish].setVisible(self._training_offered and not is_screening(state))
        # It stands out only where it is the next step. Without labels, that is on the Label page.
        due = state.unlearnt and bool(state.corpus.classes) and not is_screening(state)
        set_role(self.train, "primary" if due else "")
        self.train.setIcon(theme.icon("play", "white" if due else "muted"))
        self.train.setEnabled(self._menus.train.isEnabled())
        self.finish.setEnabled(self._menus.finish.isEnabled())
        self.finish.setToolTip(self._menus.finish.toolTip())
        self.finish.setText("Finished" if session.state.twin else "Finish")
        self.finish.setIcon(
            theme.icon("check-circle", "good") if session.state.twin else theme.icon("flag-checkered")
        )
        # Or what has just come would show only after the next event.
        if layout := self.layout():
            layout.activate()


def _unusual_method(settings: Settings) -> str:
    if settings.only_my_rules:
        return SETTINGS["only_my_rules"].label
    return "" if settings.method == SETTINGS["method"].default else METHODS[settings.method].title
