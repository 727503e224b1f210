"""The classified documents, and what a person has changed and checked."""

from collections.abc import Mapping

import numpy as np
from PySide6.QtCore import QObject, Signal

from baca_gui.corpus.labels import Labels
from baca_gui.evaluation.drift.checking import Verdicts
from baca_gui.project.editing.corrections import learnable, not_yet_learnt
from baca_gui.project.state import State
from baca_gui.serving.classified import Classified


class Results(QObject):
    """What the Classify page's tabs share."""

    changed = Signal()
    judged = Signal()
    """The verdicts, or their export, have changed. No label has."""

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self.replace(None)

    def replace(self, classified: Classified | None) -> None:
        """Takes other documents, and drops the corrections and verdicts."""
        self.corrections: dict[int, Labels] = {}
        """The latest comes last. Never changed in place, so that a worker can hold it."""
        self._exported: Mapping[int, Labels] = {}
        self.verdicts: Verdicts = {}
        """They outlast a model: the same label on the same document is not asked about again."""
        self._exported_verdicts: Verdicts = {}
        self.update(classified)

    def update(self, classified: Classified | None) -> None:
        """Takes new predictions for the same documents."""
        self.classified = classified
        answers = classified.answers if classified else []
        self._predicted = [answer.labels for answer in answers]
        self.margins = np.array([answer.margin for answer in answers], float)
        self.confidences = np.array([answer.confidence for answer in answers], float)
        self._combine()

    def correct(self, labels: Mapping[int, Labels | None]) -> None:
        """None takes a correction back."""
        kept = {row: own for row, own in self.corrections.items() if row not in labels}
        self.corrections = kept | {row: own for row, own in labels.items() if own is not None}
        self._combine()

    def mark_exported(self, classified: Classified, corrections: Mapping[int, Labels]) -> None:
        if self.classified and self.classified.texts is classified.texts:
            self._exported = corrections
            self.changed.emit()

    def judge(self, verdicts: Mapping[tuple[int, Labels], bool | None]) -> None:
        """None takes a verdict back."""
        self.verdicts = {item: own for item, own in {**self.verdicts, **verdicts}.items() if own is not None}
        self.judged.emit()

    def mark_verdicts_exported(self, classified: Classified, verdicts: Verdicts) -> None:
        if self.classified and self.classified.texts is classified.texts:
            self._exported_verdicts = verdicts
            self.judged.emit()

    @property
    def verdicts_at_risk(self) -> int:
        """Those that are in no exported file."""
        return len(self.verdicts.items() - self._exported_verdicts.items())

    def at_risk(self, state: State) -> int:
        """The corrections that are neither in an exported file nor in the project."""
        if self.classified is None:
            return 0
        texts, corrections = self.classified.texts, self.corrections
        latest, waiting = (
            learnable(self.classified, corrections),
            not_yet_learnt(state, self.classified, corrections),
        )
        learnt = {text: corrections[row] for text, row in latest.items() if text not in waiting}
        return sum(
            own not in (self._exported.get(row), learnt.get(texts[row])) for row, own in corrections.items()
        )

    def _combine(self) -> None:
        self.labels = list(self._predicted)
        for row, own in self.corrections.items():
            self.labels[row] = own
        self.changed.emit()
