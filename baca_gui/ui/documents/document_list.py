"""A list of any of the project's documents."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from baca_gui.evaluation.metrics import rightly_labelled
from baca_gui.evaluation.packed_predictions import PackedPredictions
from baca_gui.progress import Progress
from baca_gui.project.state import State
from baca_gui.rules.marks import Passage
from baca_gui.rules.votes import Predictions
from baca_gui.ui.core.measurement import Measurement
from baca_gui.ui.core.session import Session
from baca_gui.ui.widgets.cells import class_width
from baca_gui.ui.widgets.columns import Column, Kind
from baca_gui.ui.widgets.marks import Marks
from baca_gui.ui.widgets.plain import action
from baca_gui.ui.widgets.table import Table

# Marks are found while painting, so only a long document's opening is searched.
_SEARCHED_CHARACTERS = 20_000


class _Predicted(NamedTuple):
    state: State
    labels: list[tuple[str, ...]]
    wrong: NDArray[np.bool_]
    reasons: NDArray[np.int32]


class DocumentList(Table):
    """Number, words in context, class and predicted class. Enter or a double click explains a document.

    Call `show_rows` on every refresh. The table's keys are corpus rows, so use `selected_keys`, `select_key`
    and `current_document`; its own "rows", as in `set_filter` or an extra column, are places in `rows`.
    """

    def __init__(self, session: Session, name: str = "Documents", empty: str = "No documents.") -> None:
        super().__init__(name, empty)
        self._session = session
        self._rows: NDArray[np.intp] = np.empty(0, np.intp)
        self._packed: PackedPredictions | None = None
        self._predicted = Measurement[_Predicted](session, self, key=lambda state: state)
        self._predicted.changed.connect(
            lambda: self.set_columns(self._columns(), self._rows, shown=self._shown)
        )
        self.row_activated.connect(self._explain)
        action(self, "Explain this document", self._explain)
        session.opened.connect(lambda: self.set_columns([]))

    def show_rows(
        self,
        rows: ArrayLike,
        marks: Callable[[int], Marks] | None = None,
        *,
        extra: Sequence[Column] = (),
        shown: NDArray[np.bool_] | None = None,
        predicted: bool = True,
        packed: PackedPredictions | None = None,
    ) -> None:
        """`marks(corpus_row)` is called for rows in view; by default the prediction's reasons are marked.

        Predictions come from the worker, and agree with the live figures, or else with `packed`.
        """
        self._state, wanted = self._session.state, np.asarray(rows, np.intp)
        self._predicts = predicted and self._session.trained
        if not (self._predicts and np.array_equal(self._rows, wanted) and self._packed is packed):
            self._predicted.forget()
        self._rows, self._marks, self._extra, self._packed = wanted, marks, extra, packed
        if self._predicts:
            self._predicted.keep_up(partial(_predict, wanted, packed), before_refit=True)
        self.set_columns(self._columns(), wanted, shown=shown)

    def current_document(self) -> int | None:
        place = self.current_row()
        return None if place is None else int(self._rows[place])

    def _explain(self) -> None:
        if (row := self.current_document()) is not None:
            self._session.explain(row)

    def _columns(self) -> list[Column]:
        corpus, rows, known, marks = self._state.corpus, self._rows, self._predicted.value, self._marks

        def marks_at(place: int) -> Marks:
            if marks:
                return marks(int(rows[place]))
            if known is None or not len(reasons := known.reasons[place][known.reasons[place] >= 0]):
                return ()
            passage = Passage(
                corpus.texts[rows[place]][:_SEARCHED_CHARACTERS],
                known.state.analyzer,
                known.state.dataset.columns_of(rows[place]),
            )
            return passage.marks(known.state.model.rules.take(reasons))

        columns = [
            Column(
                "No.", rows + 1, Kind.NUMBER, tip="The document's place in the corpus", tone=lambda _: "muted"
            ),
            Column("Document", lambda place: corpus.texts[rows[place]], Kind.SNIPPET, marks=marks_at),
            Column(
                "Class",
                lambda place: corpus.labels[rows[place]],
                Kind.CLASS,
                width=class_width(corpus.classes),
                blank="unlabelled",
            ),
        ]
        if self._predicts:
            columns.append(
                Column(
                    "Given in that run" if known and self._packed else "Predicted",
                    known.labels if known else lambda _: (),
                    Kind.CLASS,
                    width=class_width(self._state.classes, icon=True),
                    tip="The class that the rules give. A cross marks a mistake.",
                    blank="no label" if known else "…",
                    icon=lambda place: "close" if known and known.wrong[place] else "",
                    tone=lambda place: "bad" if known and known.wrong[place] else "",
                )
            )
        return [*columns, *self._extra]


def _predict(
    rows: NDArray[np.intp], packed: PackedPredictions | None, state: State, progress: Progress
) -> _Predicted:
    if packed:
        labels, right = packed.answers(rows)
        return _Predicted(state, labels, ~right, np.empty((len(rows), 0), np.int32))
    examples, model, evaluation = state.dataset.examples, state.model, state.evaluation
    # The live figures may be cross-validated, and the list must agree with them.
    others = np.setdiff1d(rows, evaluation.rows)
    parts = [evaluation.predictions]
    if len(others):
        parts.append(model.classify(state.dataset.subset(others).index, progress))
    place = np.empty(len(state.corpus), np.intp)
    place[np.concatenate([evaluation.rows, others])] = np.arange(len(evaluation.rows) + len(others))
    predictions = Predictions.joined(parts).take(place[rows])
    wrong = examples.labelled[rows] & ~rightly_labelled(examples.truth[rows], predictions.chosen)
    if state.validated is not None or state.twin is not None:
        # Their reasons are rules of the folds' models, or of the twin.
        predictions.reasons[place[rows] < len(evaluation.rows)] = -1
    return _Predicted(state, model.label_names(predictions), wrong, predictions.reasons)
