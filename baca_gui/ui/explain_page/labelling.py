"""A button that shows a document's own labels, and corrects them."""

from collections.abc import Sequence

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QMenu

from baca_gui.corpus.labels import Labels
from baca_gui.ui.widgets.pickers import class_icon
from baca_gui.ui.widgets.plain import Button, action, shortened


class LabelButton(Button):
    chosen = Signal(list)

    def __init__(self) -> None:
        super().__init__(tip="The label that this document has in the corpus. Choose another to correct it.")
        self.setAccessibleName("Correct the label")
        self._labels: Labels = ()
        self._classes: Sequence[str] = ()
        self._several = False
        self.setMenu(QMenu(self))
        self.menu().setStyleSheet("QMenu { menu-scrollable: 1; }")
        self.menu().aboutToShow.connect(self._fill)

    def show_labels(self, labels: Labels, classes: Sequence[str], several: bool) -> None:
        self._labels, self._classes, self._several = labels, classes, several
        self.setText(shortened(", ".join(labels) or "unlabelled", 28) + "  ")
        self.setIcon(class_icon(next(iter(labels), None)))

    def _fill(self) -> None:
        self.menu().clear()
        for name in self._classes:
            self._offer(name)
        self.menu().addSeparator()
        action(self.menu(), "No label", lambda: self._choose([]))

    def _offer(self, name: str) -> None:
        has = name in self._labels
        toggled = [each for each in self._labels if each != name] if has else [*self._labels, name]
        entry = action(self.menu(), name, lambda: self._choose(toggled if self._several else [name]))
        entry.setCheckable(True)
        entry.setChecked(has)

    def _choose(self, labels: list[str]) -> None:
        if tuple(labels) != self._labels:
            self.chosen.emit(labels)
