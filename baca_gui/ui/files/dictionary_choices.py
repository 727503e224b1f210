"""The import dialog's choices of how to read a dictionary."""

from dataclasses import replace

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QCheckBox, QWidget

from baca_gui.project.dictionaries.reading import DictionaryFile
from baca_gui.project.dictionaries.sheets import EVERY_COLUMN, TICKED_COLUMNS, SheetLayout
from baca_gui.ui.widgets.layout import STRETCH, column, row
from baca_gui.ui.widgets.pickers import Choice
from baca_gui.ui.widgets.plain import Label, set_tip, shortened


class DictionaryChoices(QWidget):
    changed = Signal(object)
    """Gives a function, slow enough for the worker, that returns the dictionary as it is now chosen."""

    def __init__(self, dictionary: DictionaryFile) -> None:
        super().__init__()
        self._dictionary = dictionary
        names = {name: shortened(name, 30) for name in (dictionary.table.header if dictionary.table else ())}
        self.words = Choice("Words", names | {EVERY_COLUMN: "A column for each class"}, on_pick=self._tell)
        classes = names | {TICKED_COLUMNS: "The ticked columns", "": "The file's name"}
        self.category = Choice("Class", classes, on_pick=self._tell)
        self.weight = Choice("Weight", {"": "None"} | names, on_pick=self._tell)
        self.header = self._box(
            "The first row is a header", bool(dictionary.layout and dictionary.layout.header)
        )
        self.inflected = self._box("Match inflections too", not dictionary.exact)
        set_tip(
            self.inflected, "Whether “account” also finds “accounts” and “accounting”, as a typed word does."
        )
        self.top_level = self._box("Merge subcategories into their top category", dictionary.top_level)
        layout = column(row(self.inflected, *([self.top_level] if dictionary.nested else []), STRETCH))
        if chosen := dictionary.layout:
            pickers = row()
            for picker, name in zip((self.words, self.category, self.weight), chosen, strict=False):
                picker.choose(name)
                pickers.addLayout(row(Label(picker.accessibleName()), (picker, 1)), 1)
            pickers.addWidget(self.header)
            layout.insertLayout(0, pickers)
        self.setLayout(layout)
        self._enable()

    def _box(self, text: str, ticked: bool) -> QCheckBox:
        box = QCheckBox(text)
        box.setChecked(ticked)
        box.clicked.connect(self._tell)
        return box

    def _enable(self) -> None:
        by_row = self.words.currentData() != EVERY_COLUMN
        self.category.setEnabled(by_row)
        self.weight.setEnabled(by_row)
        self.header.setEnabled(by_row and self.category.currentData() != TICKED_COLUMNS)

    def _tell(self) -> None:
        self._enable()
        chosen = replace(
            self._dictionary, exact=not self.inflected.isChecked(), top_level=self.top_level.isChecked()
        )
        header = self.header.isChecked() or not self.header.isEnabled()
        layout = SheetLayout(
            self.words.currentData(), self.category.currentData(), self.weight.currentData(), header
        )
        self.changed.emit(lambda: chosen.laid_out(layout) if chosen.layout else chosen)
