"""The class shares of the corpus itself."""

from baca_gui.project.measuring.shares import of_corpus
from baca_gui.ui.documents.shares_panel import SharesPanel


class SharesTab(SharesPanel):
    def refresh(self) -> None:
        self.show_shares(self.session.state.corpus.columns, of_corpus)
