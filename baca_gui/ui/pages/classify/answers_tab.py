"""The new documents with their labels, confidences and reasons."""

from collections.abc import Sequence

import numpy as np
from PySide6.QtWidgets import QCheckBox

from baca_gui.corpus.index import TextIndex
from baca_gui.corpus.labels import Labels
from baca_gui.errors import Cancelled
from baca_gui.progress import Progress
from baca_gui.project.state import State
from baca_gui.rules.calibration import percent
from baca_gui.serving.classified import CORRECTED
from baca_gui.ui.core.session import Session
from baca_gui.ui.documents.browser import DocumentBrowser
from baca_gui.ui.pages.classify.results import Results
from baca_gui.ui.widgets.columns import Column, Kind
from baca_gui.ui.widgets.plain import Button, isolated

_MARGIN_TIP = "How clearly the label won. Sort by it to check the closest calls first."
_CONFIDENCE_TIP = "The chance that the label is right. Sort by it to check the least sure first."


def _sureness(results: Results, calibrated: bool) -> Column:
    """The confidence or, for a model that has none, the margin."""
    corrections, values = results.corrections, results.confidences if calibrated else results.margins
    title, tip = ("Confidence", _CONFIDENCE_TIP) if calibrated else ("Margin", _MARGIN_TIP)
    return Column(
        title,
        lambda row: None if row in corrections else values[row],
        Kind.NUMBER,
        format=percent if calibrated else "",
        tip=tip,
        width=100,
        # By the rules' values, so that a row stays where it is when it is corrected. No label is least sure.
        sort_keys=np.where(np.isnan(values), results.margins.clip(None, 0), values) if calibrated else values,
    )


class AnswersTab(DocumentBrowser):
    def __init__(self, session: Session, results: Results) -> None:
        super().__init__(session, "Classified documents", "Predicted", "no label")
        self._results = results
        self._indexed: tuple[Sequence[str], TextIndex] | None = None
        self.only_corrected = QCheckBox("Corrected only")
        self.only_corrected.clicked.connect(self.invalidate)
        self.take_back = Button("Take back", self._take_back, icon="undo", tip="Return to the rules' label")
        self.lay_out([self.only_corrected], [self.take_back])
        results.changed.connect(self.invalidate)

    def refresh(self) -> None:
        results, state = self._results, self.session.state
        classified, corrections = results.classified, results.corrections
        if classified is None:
            return
        self.texts, self.labels = classified.texts, results.labels
        self.classes = sorted({*state.classes, *(name for own in set(self.labels) for name in own)})
        self.several = classified.model.multi_label
        self.allows_new_class = not state.dataset.positive

        def reason(row: int) -> str:
            return CORRECTED if row in corrections else classified.answers[row].reason

        own = [_sureness(results, classified.model.calibration is not None)]
        own.append(Column("Reason", reason, width=220, tip="The rules that counted most"))
        self.show_documents(
            own,
            classified.carried,
            np.isin(np.arange(len(self.texts)), list(corrections))
            if self.only_corrected.isChecked()
            else None,
            corrections,
        )

    def reset(self) -> None:
        super().reset()
        self.only_corrected.setChecked(False)
        self._indexed = None

    def indexed(self, state: State, progress: Progress) -> TextIndex:
        classified, known = self._results.classified, self._indexed
        if classified is None:
            raise Cancelled
        if known is None or known[0] is not classified.texts or known[1].analyzer != state.analyzer:
            index = TextIndex.build(classified.texts, state.analyzer, progress, classified.columns)
            known = self._indexed = classified.texts, index
        return known[1]

    def describe(self, document: int) -> str:
        assert self._results.classified is not None
        answer = self._results.classified.answers[document]
        if document not in self._results.corrections:
            return f"{super().describe(document)} · reason: {isolated(answer.reason)}"
        said = ", ".join(map(isolated, answer.labels)) or "no label"
        return f"{super().describe(document)} · {CORRECTED}; the rules give {said}"

    def show_selection(self) -> None:
        super().show_selection()
        self.take_back.setVisible(
            bool(np.isin(self.table.selected_rows(), list(self._results.corrections)).any())
        )

    def relabel(self, labels: dict[int, Labels]) -> None:
        self._results.correct(labels)

    def explain(self, document: int) -> None:
        classified = self._results.classified
        self.session.explain(
            self.texts[document], classified.columns.take([document]).or_blank() if classified else None
        )

    def _take_back(self) -> None:
        self._results.correct(dict.fromkeys(self.table.selected_rows().tolist()))
