"""The labels that a merge would change, to settle while reading each document."""

from collections.abc import Sequence

import numpy as np
from PySide6.QtCore import Signal
from PySide6.QtWidgets import QWidget

from baca_gui.corpus.labels import Labels
from baca_gui.project.merging.applying import Choices
from baca_gui.project.merging.labels import LabelDifference
from baca_gui.project.merging.plan import MergePlan
from baca_gui.ui.widgets.columns import Column, Kind
from baca_gui.ui.widgets.layout import STRETCH, Splitter, column, row
from baca_gui.ui.widgets.marked_text import MarkedText
from baca_gui.ui.widgets.plain import Button, Label, action
from baca_gui.ui.widgets.table import Table
from baca_gui.ui.widgets.theme import GAP

_NO_LABEL = "no label"


class LabelDisputes(QWidget):
    changed = Signal()

    def __init__(self) -> None:
        super().__init__()
        self.settled: dict[int, Labels] = {}
        """By corpus row."""
        self._differences: Sequence[LabelDifference] = ()
        self.table = Table("Labels", "No label differs.")
        self.text = MarkedText()
        self.table.selection_changed.connect(self._show_text)
        keep = action(self.table, "Keep yours", lambda: self._choose(theirs=False), shortcut="1")
        take = action(self.table, "Take theirs", lambda: self._choose(theirs=True), shortcut="2")
        buttons = row(
            Button("Keep yours (1)", keep.trigger),
            Button("Take theirs (2)", take.trigger),
            Label("For the selected rows. For a third class, double-click the result.", "muted"),
            STRETCH,
        )
        self.setLayout(column((Splitter("merge", (self.table, 2), (self.text, 1)), 1), buttons, margin=GAP))

    @property
    def unsettled(self) -> int:
        return len(self._differences) - len(self.settled)

    def show_plan(self, plan: MergePlan) -> None:
        self._differences, self._texts = plan.label_changes, plan.ours.corpus.texts
        self._classes = sorted(
            {*plan.ours.corpus.classes}.union(*(each.theirs for each in self._differences))
        )
        self.settled = dict(Choices.without_conflicts(plan).labels)
        self._show()
        self.table.select_rows([0])

    def _choose(self, theirs: bool) -> None:
        places, shown = self.table.selected_rows(), self.table.shown_rows()
        if not len(places):
            return
        for each in map(self._differences.__getitem__, places.tolist()):
            self.settled[each.row] = each.theirs if theirs else each.ours
        following = shown[np.flatnonzero(shown == places[-1])[0] + 1 :][:1]
        self._show()
        if len(following):
            self.table.select_rows(following)
        self.table.setFocus()

    def _give(self, place: int, name: str) -> None:
        self.settled[self._differences[place].row] = (name,)
        self._show()

    def _show(self) -> None:
        differences, settled, texts = self._differences, dict(self.settled), self._texts

        def result(place: int) -> Labels:
            return settled.get(differences[place].row, differences[place].ours)

        def check(place: int) -> str:
            return (
                ""
                if not differences[place].conflict
                else "settled"
                if differences[place].row in settled
                else "disputed"
            )

        columns = [
            Column("Document", lambda place: texts[differences[place].row], Kind.SNIPPET, stretch=True),
            Column("Yours", lambda place: differences[place].ours, Kind.CLASS, blank=_NO_LABEL, width=125),
            Column("Theirs", lambda place: differences[place].theirs, Kind.CLASS, blank=_NO_LABEL, width=125),
            Column(
                "Result",
                result,
                Kind.CLASS,
                blank=_NO_LABEL,
                width=125,
                edit=self._give,
                choices=self._classes,
            ),
            Column(
                "Check",
                check,
                width=80,
                tone=lambda place: "good" if check(place) == "settled" else "warning",
            ),
        ]
        self.table.set_columns(columns, np.arange(len(differences)))
        self.changed.emit()

    def _show_text(self) -> None:
        place = self.table.current_row()
        self.text.show_text("" if place is None else self._texts[self._differences[place].row])
