"""Choosing the labels of one document or of many."""

from collections import Counter
from collections.abc import Sequence

from PySide6.QtCore import Qt
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QDialog, QLineEdit, QListWidget, QListWidgetItem, QWidget

from baca_gui.corpus.labels import Labels, spelling_key
from baca_gui.project.browsing.searching import Query
from baca_gui.ui.widgets import dialogs
from baca_gui.ui.widgets.layout import column
from baca_gui.ui.widgets.pickers import class_icon
from baca_gui.ui.widgets.plain import Label
from baca_gui.ui.widgets.theme import MARGIN
from baca_gui.wording import counted

NO_LABEL = "(no label)"
_NAME = Qt.ItemDataRole.UserRole
_TICK = Qt.CheckState


class LabelDialog(QDialog):
    """With `several`, a class that only some of the documents have is half ticked, and left as it is."""

    def __init__(
        self, parent: QWidget, present: Sequence[Labels], classes: Sequence[str], several: bool, new: bool
    ) -> None:
        super().__init__(parent)
        self.setWindowTitle(f"Label {counted(len(present), 'document')}")
        self._present, self._several, self._allows_new = present, several, new
        self._keys = {spelling_key(name) for name in classes}
        self.search = QLineEdit()
        self.search.setPlaceholderText("Find a class, or name a new one" if new else "Find a class")
        self.search.setAccessibleName("Find a class")
        self.list = QListWidget()
        self.list.setAccessibleName("Classes")
        holders = Counter(name for labels in present for name in labels)
        for name in sorted(classes, key=lambda name: several and name not in holders):
            held = holders[name]
            self._offer(name, name, _TICK((held > 0) + (held == len(present))))
        if not several:
            self._offer(NO_LABEL, "", _TICK.Unchecked if holders else _TICK.Checked)
            self.list.itemActivated.connect(self.accept)
        self._new = self._offer("", "", _TICK.Unchecked)
        self._new.setHidden(True)
        self.search.returnPressed.connect(self._tick_found)
        self.search.textChanged.connect(self._narrow)
        advice = Label("Tick every class that applies." if several else "Choose the class.", "muted")
        self.setLayout(
            column(advice, self.search, (self.list, 1), dialogs.buttons(self, "Set label"), margin=MARGIN)
        )
        self.resize(380, 420)

    def labels(self) -> list[Labels]:
        """The labels chosen for each document."""
        if not self._several:
            name = self.list.currentItem().data(_NAME)
            return [(name,) if name else ()] * len(self._present)
        ticks = {item.data(_NAME): item.checkState() for item in self._items() if item.data(_NAME)}
        ticked = [name for name, tick in ticks.items() if tick == _TICK.Checked]
        changed = {
            own: tuple(
                dict.fromkeys([*(name for name in own if ticks.get(name) != _TICK.Unchecked), *ticked])
            )
            for own in set(self._present)
        }
        return [changed[own] for own in self._present]

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in (Qt.Key.Key_Up, Qt.Key.Key_Down) and not self.list.hasFocus():
            self.list.keyPressEvent(event)
        else:
            super().keyPressEvent(event)

    def accept(self) -> None:
        if self._several or any(not item.isHidden() for item in self.list.selectedItems()):
            super().accept()

    def _tick_found(self) -> None:
        """A name typed and Enter pressed gives that class, as it does where there is only one label."""
        found = self.list.currentItem()
        if self._several and self.search.text().strip() and found and not found.isHidden():
            found.setCheckState(_TICK.Checked)

    def _items(self) -> list[QListWidgetItem]:
        return [self.list.item(line) for line in range(self.list.count())]

    def _offer(self, text: str, name: str, tick: Qt.CheckState) -> QListWidgetItem:
        item = QListWidgetItem(class_icon(name), text, self.list)
        item.setData(_NAME, name)
        if self._several:
            item.setCheckState(tick)
        elif tick == _TICK.Checked:
            self.list.setCurrentItem(item)
        return item

    def _narrow(self, typed: str) -> None:
        key, name, query = spelling_key(typed), " ".join(typed.split()), Query(typed)
        is_new = self._allows_new and bool(key) and key not in self._keys
        self._new.setText(f"New class: {name}")
        self._new.setData(_NAME, name if is_new else "")
        for item in self._items()[:-1]:
            item.setHidden(not query.matches(item.text()))
        self._new.setHidden(not is_new)
        if shown := [item for item in self._items() if not item.isHidden()]:
            self.list.setCurrentItem(min(shown, key=lambda item: spelling_key(item.text()) != key))
