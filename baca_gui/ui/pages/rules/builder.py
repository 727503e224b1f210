"""Building a rule row by row. It writes the same text that could be typed."""

from contextlib import suppress
from functools import partial

from PySide6.QtCore import QSignalBlocker, Qt, Signal
from PySide6.QtWidgets import QComboBox, QWidget

from baca_gui.errors import BacaError
from baca_gui.project.editing import rule_builder
from baca_gui.project.editing.completion import column_values
from baca_gui.project.editing.rule_builder import DATE_WORDING, SHAPE_NAMES, BuilderRow, Criterion
from baca_gui.project.editing.rule_commands import parsed
from baca_gui.project.state import State
from baca_gui.ui.core.session import Session
from baca_gui.ui.widgets import theme
from baca_gui.ui.widgets.layout import STRETCH, column, row
from baca_gui.ui.widgets.pickers import Choice
from baca_gui.ui.widgets.plain import IconButton, Label, Link, shortened

# More would not fit over the table.
MAX_ROWS = 7
_MAX_VALUES = 200
_EXAMPLES = {
    "WORDS": "Words or phrases, with commas: stolen, lost card, fraud*",
    "LIST": "Make one with Word lists…",
    "PATTERN": r"A regular expression: ORD-\d{6}",
    "RULE": "late NEAR/5 parcel",
    "date": "2026-03-01",
    "number": "500",
}


class RowEditor(QWidget):
    changed = Signal()
    removed = Signal()

    def __init__(self, state: State, shown: BuilderRow) -> None:
        super().__init__()
        self._state, self._kind, self._offered = state, "", ""
        columns = state.dataset.index.columns
        names = [name for name in columns.names if (name,) != state.corpus.text_columns]
        own = columns.find(shown.column) or ""
        entries = {name: shortened(name, 30) or "The text" for name in ("", *names, own)}
        self.column = Choice("Column", entries, on_pick=self._column_picked)
        self.test = Choice("Test", on_pick=self._test_picked)
        self.value = Choice("Value")
        self.value.setInsertPolicy(QComboBox.InsertPolicy.NoInsert)
        self.value.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
        self.column.setFixedWidth(130)
        self.test.setFixedWidth(190)
        remove = IconButton("close", "Remove this row", self.removed.emit)
        self.setLayout(row(self.column, self.test, (self.value, 1), remove))
        self.column.choose(own)
        self._list_tests(shown.test)
        self._list_values()
        if self.value.isEditable():
            self.value.setEditText(shown.value)
        else:
            self.value.choose(shown.value)
        self.value.currentTextChanged.connect(self.changed)

    @property
    def row(self) -> BuilderRow:
        value = self.value.currentText() if self.value.isEditable() else self.value.currentData()
        return BuilderRow(self.column.currentData(), Criterion[self.test.currentData()], value or "")

    def _column_picked(self) -> None:
        self._list_tests(None)
        self._test_picked()

    def _test_picked(self) -> None:
        with QSignalBlocker(self.value):
            self._list_values()
        self.value.setFocus()
        self.changed.emit()

    def _list_tests(self, chosen: Criterion | None) -> None:
        name = self.column.currentData()
        self._kind = rule_builder.column_kind(self._state.dataset.index.columns, name) if name else ""
        wording = DATE_WORDING if self._kind == "date" else {}
        self.test.clear()
        for test in dict.fromkeys([*rule_builder.tests_for(self._kind), *filter(None, [chosen])]):
            self.test.addItem(wording.get(test, test.value), test.name)
        self.test.choose(chosen and chosen.name)

    def _list_values(self) -> None:
        """What was typed stays while the kind of value does."""
        name, test = self.column.currentData(), self.test.currentData().removeprefix("NOT_")
        compares = Criterion[test] in rule_builder.SIGNS
        offered = f"of {name}" if compares else test
        if offered == self._offered:
            return
        self._offered = offered
        self.value.clear()
        self.value.setEditable(test not in ("LIST", "SHAPE"))
        entries = {"SHAPE": SHAPE_NAMES, "LIST": {each.name: each.name for each in self._state.edits.lists}}
        values = column_values(self._state, name) if compares and self._kind == "category" else []
        for data, text in entries.get(test, {value: value for value, _ in values[:_MAX_VALUES]}).items():
            self.value.addItem(text, data)
        example = _EXAMPLES.get(self._kind if compares else test, "")
        if field := self.value.lineEdit():
            field.setPlaceholderText(example)
            field.setAccessibleName("Value")
            field.clear()
            if completer := self.value.completer():
                completer.setFilterMode(Qt.MatchFlag.MatchContains)
                completer.setCompletionMode(completer.CompletionMode.PopupCompletion)
                if popup := completer.popup():
                    theme.apply_to(popup)
        else:
            self.value.setPlaceholderText(example)
            self.value.setCurrentIndex(0)


class RuleBuilder(QWidget):
    written = Signal(str)

    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self.rows: list[RowEditor] = []
        self.joined = Choice("Rows that must hold", ["All", "Any"], on_pick=self._write)
        self.add = Link("Add a row", self._add_empty)
        self._list = column(gap=4)
        self.setLayout(
            column(self._list, row(self.joined, Label("of these must hold"), self.add, STRETCH), gap=4)
        )

    def show_rule(self, text: str) -> None:
        """Text that is no rule, or has too many parts, is one row, so that nothing typed is lost."""
        try:
            rows, any_row = rule_builder.rows_of(parsed(self._session.state, text))
        except BacaError:
            rows, any_row = [], False
        if not 0 < len(rows) <= MAX_ROWS:
            rows, any_row = [BuilderRow("", Criterion.RULE, text) if text.strip() else BuilderRow()], False
        for editor in list(self.rows):
            self._drop(editor)
        for each in rows:
            self._append(each)
        self.joined.setCurrentIndex(int(any_row))

    def _append(self, shown: BuilderRow) -> RowEditor:
        editor = RowEditor(self._session.state, shown)
        editor.changed.connect(self._write)
        editor.removed.connect(partial(self._remove, editor))
        self.rows.append(editor)
        self._list.addWidget(editor)
        editor.show()
        self.add.setEnabled(len(self.rows) < MAX_ROWS)
        return editor

    def _drop(self, editor: RowEditor) -> None:
        self.rows.remove(editor)
        self._list.removeWidget(editor)
        editor.hide()
        editor.deleteLater()
        self.add.setEnabled(True)

    def _add_empty(self) -> None:
        self._append(BuilderRow()).column.setFocus()
        self._write()

    def _remove(self, editor: RowEditor) -> None:
        self._drop(editor)
        (self.rows[-1] if self.rows else self._append(BuilderRow())).value.setFocus()
        self._write()

    def _write(self) -> None:
        text = rule_builder.rule_text([each.row for each in self.rows], self.joined.currentIndex() == 1)
        # The editor says what is wrong with one that does not parse.
        with suppress(BacaError):
            text = parsed(self._session.state, text).written()
        self.written.emit(text)
