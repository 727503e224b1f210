"""The documents to step through: the mistakes, the closest calls, or all."""

from collections.abc import Callable

import numpy as np
from numpy.typing import NDArray
from PySide6.QtCore import Signal
from PySide6.QtWidgets import QWidget

from baca_gui.project.state import State
from baca_gui.rules.votes import DecisionKind
from baca_gui.ui.widgets.columns import Column, Kind
from baca_gui.ui.widgets.layout import column, row
from baca_gui.ui.widgets.pickers import Choice
from baca_gui.ui.widgets.plain import ElidedLabel, IconButton
from baca_gui.ui.widgets.table import Table

Rows = NDArray[np.intp]
_EVERYTHING = "All documents"


def _mistaken(state: State) -> NDArray[np.bool_]:
    """Where the rules decide only when sure, a document that is left for a person is no mistake."""
    evaluation = state.evaluation
    return np.asarray(
        ~evaluation.right & ((evaluation.predictions.label >= 0) | (not state.settings.abstains))
    )


def _least_sure(state: State) -> Rows:
    evaluation = state.evaluation
    voted = np.flatnonzero(
        np.isin(evaluation.predictions.basis, (DecisionKind.VOTE, DecisionKind.TIE, DecisionKind.UNSURE))
    )
    predictions = evaluation.predictions.take(voted)
    # By margin where there is no confidence, as for a withheld document.
    confidence = np.nan_to_num(state.measured.calibrated.confidence(predictions))
    return evaluation.rows[voted[np.lexsort((predictions.margin, confidence))]]


_LISTS: dict[str, Callable[[State], Rows]] = {
    "Mistakes": lambda state: state.evaluation.rows[_mistaken(state)],
    "Least sure": _least_sure,
    "Given no label": lambda state: state.evaluation.rows[state.evaluation.predictions.label < 0],
    "Right and wrong": lambda state: state.evaluation.rows,
    _EVERYTHING: lambda state: np.arange(len(state.corpus)),
}


class Queue(QWidget):
    picked = Signal(int)
    """A corpus row that the user went to."""

    def __init__(self) -> None:
        super().__init__()
        self.choice = Choice("Documents to step through", list(_LISTS), "Which documents to step through")
        self.table = Table("Documents to explain", "There are none.")
        self.table.setSelectionMode(Table.SelectionMode.SingleSelection)
        self._count = ElidedLabel(role="muted")
        self._state: State | None = None
        self._place = 0
        self._following = False
        previous = IconButton("chevron-up", "Previous document (Shift+F3)", lambda: self.step(-1))
        following = IconButton("chevron-down", "Next document (F3)", lambda: self.step(1))
        self.setLayout(
            column(row((self.choice, 1), previous, following, gap=2), (self.table, 1), self._count)
        )
        self.choice.activated.connect(self._start_again)
        self.table.selection_changed.connect(self._tell)

    def show_state(self, state: State, current: int | None) -> None:
        self._state = state
        name, evaluation, texts = self.choice.currentText(), state.evaluation, state.corpus.texts
        rows = _LISTS[name](state)
        wrong = np.zeros(len(texts), bool)
        wrong[evaluation.rows] = _mistaken(state)
        number = Column(
            "No.",
            rows + 1,
            Kind.NUMBER,
            tone=lambda place: "bad" if wrong[rows[place]] else "muted",
            width=52,
        )
        self._following = True
        self.table.set_columns(
            [number, Column("Document", lambda place: texts[rows[place]], Kind.SNIPPET)], rows
        )
        if self.table.selected_keys().tolist() != [current]:
            self.table.select_rows(np.flatnonzero(rows == current))
        self._following = False
        self._remember_place()
        among = "in the corpus" if name == _EVERYTHING else f"among {evaluation.source.value}"
        self._count.setText(f"{len(rows):,} {among}")

    def first(self) -> int:
        """Where to begin: a mistake if there is one."""
        assert self._state is not None
        if not len(self.table.source.keys):
            self.choice.setCurrentText(_EVERYTHING)
            self.show_state(self._state, None)
        return int(self.table.source.keys[self.table.shown_rows()[0]])

    def step(self, steps: int) -> None:
        shown = self.table.shown_rows()
        if len(shown):
            # A document that was put right has left the list, and the next one has taken its place.
            gone = self.table.current_row() is None and steps > 0
            self.table.select_rows([shown[np.clip(self._place + steps - gone, 0, len(shown) - 1)]])

    def _remember_place(self) -> None:
        if self.table.current_row() is not None:
            self._place = int(np.flatnonzero(self.table.shown_rows() == self.table.current_row())[0])

    def _start_again(self) -> None:
        if self._state is not None:
            self.show_state(self._state, None)
            self._place = 0
            self.step(1)
            self.table.setFocus()

    def _tell(self) -> None:
        if not self._following and len(keys := self.table.selected_keys()):
            self._remember_place()
            self.picked.emit(int(keys[0]))
