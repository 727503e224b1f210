"""The row of main commands above the pages."""

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QAction, QResizeEvent
from PySide6.QtWidgets import QSizePolicy, QToolBar, QToolButton

from baca_gui.settings import METHODS, SETTINGS
from baca_gui.ui.core.session import Session
from baca_gui.ui.core.training import change_settings
from baca_gui.ui.shell.menus import Menus
from baca_gui.ui.shell.score_bar import ScoreBar
from baca_gui.ui.widgets import theme
from baca_gui.ui.widgets.pickers import Choice
from baca_gui.ui.widgets.plain import Button, Label, set_tip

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
        self.method = Choice("Method")
        for name, method in METHODS.items():
            self.method.addItem(method.title, name)
        self.method.addItem(SETTINGS["only_my_rules"].label, "")
        set_tip(self.method, SETTINGS["method"].help)
        self.method.activated.connect(self._change_method)
        self.train = Button("Train", menus.train.trigger, icon="play", primary=True)
        self.finish = Button("Finish", menus.finish.trigger)
        self.train.setToolTip(menus.train.toolTip())
        self.score_bar = ScoreBar(session)
        self.score_bar.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Preferred)

        self._add(menus.open, "Open")
        self._add(menus.save, "Save")
        self.addSeparator()
        self.addWidget(Label("Method", "muted"))
        self.addWidget(self.method)
        self._add(menus.settings, "Settings")
        self.addWidget(self.train)
        self.addWidget(self.finish)
        self.addSeparator()
        for each in (menus.undo, menus.redo, menus.history):
            self._add(each)
        self.addWidget(self.score_bar)
        session.changed.connect(self._refresh)
        session.worker.changed.connect(self._refresh)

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

    def _change_method(self) -> None:
        session, method = self._session, self.method.currentData()
        if method != self._in_force() or session.transforming:
            change_settings(session, only_my_rules=not method, **{"method": method} if method else {})

    def _in_force(self) -> str:
        settings = self._session.state.settings
        return "" if settings.only_my_rules else settings.method

    def _refresh(self) -> None:
        session = self._session
        if session.history is None:
            return
        # A change that fails or is cancelled puts the picker back.
        if not (session.transforming or self.method.view().isVisible()):
            self.method.choose(self._in_force())
        self.train.setEnabled(self._menus.train.isEnabled())
        self.finish.setEnabled(self._menus.finish.isEnabled())
        self.finish.setToolTip(self._menus.finish.toolTip())
        self.finish.setText("Finished" if session.state.twin else "Finish")
        self.finish.setIcon(
            theme.icon("check-circle", "good") if session.state.twin else theme.icon("flag-checkered")
        )
