"""The class shares of the classified documents."""

from baca_gui.project.measuring.shares import of_classified
from baca_gui.ui.core.session import Session
from baca_gui.ui.documents.shares_panel import SharesPanel
from baca_gui.ui.pages.classify.results import Results


class CountsTab(SharesPanel):
    def __init__(self, session: Session, results: Results) -> None:
        super().__init__(session)
        self._results = results
        results.changed.connect(self.invalidate)

    def refresh(self) -> None:
        classified, corrections = self._results.classified, self._results.corrections
        if classified is not None:
            self.show_shares(
                classified.carried,
                lambda state, progress: of_classified(state, classified, corrections, progress),
                (classified, corrections),
            )
