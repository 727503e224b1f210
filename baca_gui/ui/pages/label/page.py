"""The Label page: one tab for each way of giving or checking labels."""

from PySide6.QtWidgets import QTabWidget

from baca_gui.project.screening.judging import is_screening
from baca_gui.project.screening.references import are_references
from baca_gui.project.state import State
from baca_gui.ui.core.page import Page
from baca_gui.ui.core.session import OpenLabelPage, Session
from baca_gui.ui.pages.label.labelling import LabellingMode
from baca_gui.ui.pages.label.screening.mode import ScreeningMode
from baca_gui.ui.pages.label.suspects import SuspectsMode
from baca_gui.ui.pages.label.themes import ThemesMode


class LabelPage(Page):
    needs_model = False

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.themes, self.labelling = ThemesMode(session), LabellingMode(session)
        self.suspects, self.screening = SuspectsMode(session), ScreeningMode(session)
        self.tabs = QTabWidget()
        self._was_screening: bool | None = None
        for mode, title in (
            (self.themes, "Themes"),
            (self.labelling, "Label documents"),
            (self.suspects, "Suspect labels"),
            (self.screening, "Screening"),
        ):
            self.tabs.addTab(mode, title)
            mode.said.connect(self.said)
        self.tabs.tabBarClicked.connect(self._enter_mode)
        self.tabs.currentChanged.connect(self.mode_changed)
        self.themes.finished.connect(lambda: self.show_mode(self.labelling))
        self.set_content((self.tabs, 1))
        if session.history:
            self.reset()

    def reset(self) -> None:
        state = self.session.state
        self._was_screening = is_screening(state)
        self.tabs.setCurrentWidget(self._first_mode(state))

    def refresh(self) -> None:
        before, self._was_screening = self._was_screening, is_screening(self.session.state)
        if self._was_screening and not before:
            self.tabs.setCurrentWidget(self.screening)

    def offers_training(self) -> bool:
        return self.tabs.currentWidget() is not self.screening

    def _first_mode(self, state: State) -> Page:
        if is_screening(state) or len(state.classes) == len(state.corpus.classes) == 1:
            return self.screening
        if are_references(state.corpus) and () in state.corpus.labels and not state.dataset.rule_classes:
            return self.screening
        if not state.corpus.classes:
            return self.themes
        return self.labelling if () in state.corpus.labels else self.suspects

    def reveal(self, target: object) -> None:
        assert isinstance(target, OpenLabelPage)
        self.show_mode(
            {"themes": self.themes, "checks": self.labelling, "screening": self.screening}[target.mode]
        )
        if target.mode == "checks":
            self.labelling.check_only()

    def enter(self) -> None:
        self._enter_mode(self.tabs.currentIndex())

    def show_mode(self, mode: Page) -> None:
        self._enter_mode(self.tabs.indexOf(mode))

    def _enter_mode(self, place: int) -> None:
        self.tabs.setCurrentIndex(place)
        if isinstance(mode := self.tabs.currentWidget(), Page) and mode.body.isVisible():
            mode.enter()
