"""Ticking the columns to learn from."""

from collections.abc import Sequence

from PySide6.QtWidgets import QMenu

from baca_gui.ui.widgets.plain import Button, action, shortened


class ColumnTicks(Button):
    """A button that names the ticked columns, and whose menu ticks them."""

    def __init__(self, names: Sequence[str]) -> None:
        super().__init__()
        menu = QMenu(self)
        self.ticks = {name: action(menu, shortened(name, 50), self._name_ticked) for name in names}
        for each in self.ticks.values():
            each.setCheckable(True)
        self.setMenu(menu)
        self.setEnabled(bool(names))

    def value(self) -> tuple[str, ...]:
        return tuple(name for name, each in self.ticks.items() if each.isChecked())

    def setValue(self, names: Sequence[str]) -> None:
        wanted = set(map(str.casefold, names))
        for name, each in self.ticks.items():
            each.setChecked(name.casefold() in wanted)
        self._name_ticked()

    def _name_ticked(self) -> None:
        self.setText(shortened(", ".join(self.value()), 30) or "None")
