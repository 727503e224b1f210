"""The Label page."""

from PySide6.QtWidgets import QTabWidget

from baca_gui.ui.core.page import Page
from baca_gui.ui.core.session import Session
from baca_gui.ui.pages.label.screening.mode import ScreeningMode
from baca_gui.ui.pages.label.suspects import SuspectsMode


class LabelPage(Page):
    needs_model = False

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.screening, self.suspects = ScreeningMode(session), SuspectsMode(session)
        self.tabs = QTabWidget()
        for mode, title in ((self.screening, "Screening"), (self.suspects, "Suspect labels")):
            self.tabs.addTab(mode, title)
            mode.said.connect(self.said)
        self.tabs.tabBarClicked.connect(self._enter_mode)
        self.set_content((self.tabs, 1))

    def reset(self) -> None:
        self.tabs.setCurrentIndex(0)

    def enter(self) -> None:
        self._enter_mode(self.tabs.currentIndex())

    def _enter_mode(self, place: int) -> None:
        self.tabs.setCurrentIndex(place)
        if isinstance(mode := self.tabs.currentWidget(), Page):
            mode.enter()
