"""A table of changes to tick, for an import or a merge."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray
from PySide6.QtCore import Signal
from PySide6.QtWidgets import QHBoxLayout

from baca_gui.ui.widgets.columns import Column, Kind
from baca_gui.ui.widgets.layout import STRETCH, row
from baca_gui.ui.widgets.plain import Button, Label
from baca_gui.ui.widgets.table import Table

CONFLICT = "conflict"


class ChangeList(Table):
    """A change that needs a check, as a conflict does, starts unticked, so that Enter loses nothing."""

    ticks_changed = Signal()

    def __init__(self, name: str, empty: str) -> None:
        super().__init__(name, empty)
        self.checks: NDArray[np.object_] = np.empty(0, object)
        self.ticked: NDArray[np.bool_] = np.empty(0, bool)
        self._columns: Sequence[Column] = ()

    def show_changes(self, columns: Sequence[Column], checks: Sequence[str]) -> None:
        """`checks` says for each change why it needs one, or is empty."""
        self.checks = np.array(checks, object)
        warning = Column("Check", self.checks, width=100, tone=lambda _: "warning")
        self._columns = [*columns, warning] if any(checks) else columns
        self._show(self.checks == "")

    def tick(self, places: int | NDArray[np.bool_], on: bool) -> None:
        ticked = self.ticked.copy()
        ticked[places] = on
        self._show(ticked)

    def conflict_buttons(self, hint: str, keep: str, take: str) -> QHBoxLayout:
        return row(
            Label(hint),
            Button(keep, lambda: self.tick(self.checks == CONFLICT, False)),
            Button(take, lambda: self.tick(self.checks == CONFLICT, True)),
            STRETCH,
        )

    def _show(self, ticked: NDArray[np.bool_]) -> None:
        self.ticked = ticked
        self.set_columns([Column("Apply", ticked, Kind.CHECK, edit=self.tick), *self._columns])
        self.ticks_changed.emit()
