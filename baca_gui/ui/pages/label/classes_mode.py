"""What the tabs that work with every class have in common."""

from baca_gui.ui.core.page import Advice, Page
from baca_gui.wording import listed


class ClassesMode(Page):
    needs_model = False

    def obstacle(self) -> Advice | None:
        if self.session.history and (positive := self.session.state.settings.positive):
            return Advice(
                f"You are screening for {listed([positive])}", "Judge its documents under Screening."
            )
        return super().obstacle()
