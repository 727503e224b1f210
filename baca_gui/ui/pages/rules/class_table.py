"""The classes with their figures: a table, for there may be 500."""

from collections.abc import Callable

import numpy as np
from PySide6.QtCore import Signal

from baca_gui.evaluation.target_precision import missed_share
from baca_gui.project.measuring import curves
from baca_gui.ui.core.session import Session
from baca_gui.ui.widgets.columns import Column, Kind
from baca_gui.ui.widgets.table import Table


class ClassTable(Table):
    rules_requested = Signal(str)

    def __init__(self, session: Session) -> None:
        super().__init__("Classes", "No class has that in its name.")
        self._session = session
        self._classes: tuple[str, ...] = ()
        self._first: str | None = None
        self.setSelectionMode(self.SelectionMode.SingleSelection)
        self.pressed.connect(self._confirm)
        self.row_activated.connect(lambda row: self.rules_requested.emit(self._classes[row]))

    @property
    def current_class(self) -> str | None:
        row = self.current_row()
        return None if row is None else self._classes[row]

    @property
    def picked_class(self) -> str | None:
        """None while the selection is still the one that the table started with."""
        return None if self.current_class == self._first else self.current_class

    def _confirm(self) -> None:
        self._first = None

    def refresh(self, search: str) -> None:
        state = self._session.state
        classes = self._classes = state.classes
        scores, fair = state.evaluation.scores, state.evaluation.fair
        on = f" Measured on {state.evaluation.source.value}." if fair else ""
        tuning = self._tuning()

        def figure(title: str, values: np.ndarray, known: np.ndarray, tip: str) -> Column:
            values, show = np.where((known > 0) & fair, values, np.nan), self._mistakes(title)
            return Column(title, values, Kind.NUMBER, format=".0%", width=56, tip=tip + on, clicked=show)

        columns = [
            Column(
                "Class",
                classes,
                Kind.CLASS,
                stretch=True,
                icon=lambda row: "tune-variant" if classes[row] in tuning else "",
                cell_tip=lambda row: "\n".join([classes[row], *tuning.get(classes[row], ())]),
            ),
            Column(
                "Rules",
                curves.rule_counts(state.model),
                Kind.NUMBER,
                width=56,
                tip="The class's rules that are switched on. Click to list them.",
                clicked=lambda row: self.rules_requested.emit(classes[row]),
            ),
            figure("Prec.", scores.precision, scores.predicted, "Precision: how often this label is right."),
            figure(
                "Recall", scores.recall, scores.actual, "Recall: how many of the class's documents get it."
            ),
        ]
        shown = np.array([search.casefold() in name.casefold() for name in classes], bool)
        self.set_columns(columns, np.array(classes), shown=shown)
        if self.current_row() is None:
            self.select_rows(self.shown_rows()[:1])
            self._first = None if search else self.current_class

    def _tuning(self) -> dict[str, list[str]]:
        """What has been set for single classes."""
        settings = self._session.state.settings
        supports = settings.thresholds.by_class if settings.chosen_method.support != "none" else ()
        found: dict[str, list[str]] = {}
        for name, text in [
            *((name, f"Support {each}") for name, each in supports),
            *((name, f"Miss at most {missed_share(each)}") for name, each in settings.class_recall),
            *((name, f"Be right at least {100 * each:g}%") for name, each in settings.class_precision),
        ]:
            found.setdefault(name, []).append(text)
        return found

    def _mistakes(self, figure: str) -> Callable[[int], None]:
        def show(row: int) -> None:
            evaluation, name = self._session.state.evaluation, self._classes[row]
            actual, given = evaluation.examples.truth[:, row], evaluation.predictions.chosen[:, row]
            title, documents = {
                "Prec.": (f"Labelled “{name}” by the rules", given),
                "Recall": (f"Documents of “{name}”", actual),
            }[figure]
            rows = np.flatnonzero(documents)
            mistakes_first = np.argsort((actual == given)[rows], kind="stable")
            self._session.show_documents(title, evaluation.rows[rows[mistakes_first]])

        return show
