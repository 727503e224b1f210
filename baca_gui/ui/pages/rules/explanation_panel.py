"""The open explanation, beside the sliders, so that it can be watched while they move."""

from PySide6.QtGui import QShowEvent

from baca_gui.rules.explanation import Explanation
from baca_gui.ui.core.page import Page
from baca_gui.ui.core.session import Session
from baca_gui.ui.documents.explaining import READING, explain_to, highlights_of
from baca_gui.ui.documents.ledger import ClassScores
from baca_gui.ui.widgets.layout import column, row
from baca_gui.ui.widgets.marked_text import MarkedText
from baca_gui.ui.widgets.plain import ElidedLabel, Link, isolated


class ExplanationPanel(Page):
    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.verdict, self.text, self.scores = (
            ElidedLabel(role="strong"),
            MarkedText(analyzer=session.analyzer),
            ClassScores(brief=True),
        )
        ledger = Link(
            "Ledger",
            lambda: session.explain(self._document(), session.open_columns),
            tip="Every rule that fired",
        )
        left = column(row((self.verdict, 1), ledger), (self.text, 1), gap=4)
        self.set_content((left, 3), (self.scores, 2), margin=0)

    def _document(self) -> int | str:
        """The one that was last read here or explained, or else the first mistake."""
        state, document = self.session.state, self.session.open_document
        if isinstance(document, str) or (document is not None and document < len(state.corpus)):
            return document
        evaluation = state.evaluation
        if not len(evaluation.rows):
            return 0 if len(state.corpus) else ""
        self.session.open_document = int(evaluation.rows[evaluation.right.argmin()])
        return self.session.open_document

    def showEvent(self, event: QShowEvent) -> None:
        # Another document may have been opened meanwhile.
        self._stale = True
        super().showEvent(event)

    def refresh(self) -> None:
        state, document = self.session.state, self._document()
        text = document if isinstance(document, str) else state.corpus.texts[document]
        columns = (
            self.session.open_columns if isinstance(document, str) else state.dataset.columns_of(document)
        )
        if not explain_to(self._show, state, text, self.session.worker, columns):
            self.verdict.setText(READING)

    def _show(self, explanation: Explanation) -> None:
        self.verdict.setText(explanation.summary_naming(isolated))
        self.text.show_text(explanation.text, highlights_of(explanation))
        self.scores.show_explanation(explanation)
