"""Saying how a file is to be read, with a live preview."""

from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any, NamedTuple

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QCheckBox, QDialog, QFormLayout, QListWidget, QListWidgetItem, QSpinBox, QWidget

from baca_gui.corpus.reading import AmbiguousInput, Preview, ReadOptions, preview
from baca_gui.corpus.reading.label_columns import JOIN
from baca_gui.errors import BacaError
from baca_gui.progress import Progress
from baca_gui.settings import SETTINGS, Settings
from baca_gui.text.languages import detect_language
from baca_gui.ui.core.session import Session
from baca_gui.ui.documents.browser import with_room_for_text
from baca_gui.ui.files.import_fields import (
    CLEANING,
    ENCODINGS,
    FIELDS,
    LABEL_SEPARATORS,
    LAYOUT,
    MAIN_FIELDS,
    SEPARATORS,
)
from baca_gui.ui.widgets import dialogs
from baca_gui.ui.widgets.columns import Column, Kind
from baca_gui.ui.widgets.language import LanguageChoice
from baca_gui.ui.widgets.layout import STRETCH, column, row
from baca_gui.ui.widgets.panels import Banner
from baca_gui.ui.widgets.pickers import Choice
from baca_gui.ui.widgets.plain import Button, ElidedLabel, Label, set_role, set_tip
from baca_gui.ui.widgets.table import Table
from baca_gui.ui.widgets.theme import GAP, MARGIN
from baca_gui.wording import counted, without_flags

_LANE = "import preview"
_OTHER = "Other…"


class ImportChoice(NamedTuple):
    options: ReadOptions
    settings: dict[str, Any]
    """Those that the user changed."""


def ask_import_options(
    parent: QWidget,
    session: Session,
    path: Path,
    settings: Settings | None = None,
    *,
    labelled: bool = True,
    options: ReadOptions | None = None,
    problem: AmbiguousInput | None = None,
) -> ImportChoice | None:
    """With `settings`, it offers language and cleaning too. `problem` is what stopped an earlier try."""
    dialog = ImportDialog(parent, session, path, settings, labelled, options or ReadOptions(), problem)
    try:
        return dialog.choice() if dialogs.run(dialog) else None
    finally:
        session.worker.cancel(_LANE)


class ImportDialog(QDialog):
    def __init__(
        self,
        parent: QWidget,
        session: Session,
        path: Path,
        settings: Settings | None,
        labelled: bool,
        options: ReadOptions,
        problem: AmbiguousInput | None,
    ) -> None:
        super().__init__(parent)
        self.setWindowTitle("Import documents")
        self._worker, self._path, self._settings, self._labelled = session.worker, path, settings, labelled
        # Only what the user has set: the rest is detected anew after each change.
        self._chosen = options if labelled else replace(options, label_column="")
        self._problem = problem
        self._preview: Preview | None = None
        self.header_row = QSpinBox(maximum=1_000_000)
        self.header_row.setSpecialValueText("None")
        self.header_row.setKeyboardTracking(False)
        self.header_row.valueChanged.connect(lambda number: self._set(header_row=number))
        self.header_rows = QSpinBox(minimum=1, maximum=100)
        self.header_rows.setKeyboardTracking(False)
        self.header_rows.valueChanged.connect(lambda number: self._set(header_rows=number))
        self.text_columns = QListWidget()
        self.text_columns.setMinimumHeight(66)
        self.text_columns.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.text_columns.itemChanged.connect(self._ticked)
        self._fields: dict[str, QWidget] = {"header_row": self.header_row, "text_columns": self.text_columns}
        self._fields["header_rows"] = self.header_rows
        self.choices = {name: self._choice(name) for name in FIELDS if name not in self._fields}
        self._fields |= self.choices
        self.language = LanguageChoice()
        self.cleaning = {name: QCheckBox(SETTINGS[name].label) for name in CLEANING}
        self.notice = Banner(closable=False)
        self.caption = Label("Reading…", "muted")
        self.table = Table("Preview", "")
        buttons = dialogs.buttons(self, "Import")
        self.import_button = next(each for each in buttons.buttons() if each.text() == "Import")
        self._offered: tuple[str, ...] = ()
        self.more = Button("More options", lambda: self._show_fields(self._offered))
        self.more.setCheckable(True)
        self._form = self._make_form()
        side = QWidget()
        side.setLayout(self._form)
        side.setFixedWidth(20 * self.fontMetrics().height())
        shown = column(self.notice, self.caption, (self.table, 1))
        title = ElidedLabel(path.name, "heading")
        self.setLayout(
            column(title, (row(side, GAP, (shown, 1)), 1), row(self.more, STRETCH, buttons), margin=MARGIN)
        )
        self.resize(1100, 590)
        self._show_fields(())
        self._look()

    def choice(self) -> ImportChoice:
        assert self._preview is not None
        values = {name: box.isChecked() for name, box in self.cleaning.items()}
        values["language"] = self.language.currentData()
        old = self._settings
        changed = {name: value for name, value in values.items() if old and value != getattr(old, name)}
        return ImportChoice(self._preview.options, changed)

    def accept(self) -> None:
        if self.import_button.isEnabled():
            super().accept()

    def _make_form(self) -> QFormLayout:
        form = QFormLayout()
        form.setContentsMargins(0, 0, 0, 0)
        form.setFieldGrowthPolicy(QFormLayout.FieldGrowthPolicy.AllNonFixedFieldsGrow)
        for name, (title, tip) in FIELDS.items():
            self._fields[name].setAccessibleName(title)
            set_tip(self._fields[name], tip)
            form.addRow(Label(title, tip=tip), self._fields[name])
        if self._settings:
            self.language.choose(self._settings.language)
            form.addRow(Label("Language"), self.language)
            for name, box in self.cleaning.items():
                box.setChecked(getattr(self._settings, name))
                set_tip(box, SETTINGS[name].help + " Documents are still shown as they were written.")
                form.addRow("", box)
        return form

    def _choice(self, name: str) -> Choice:
        choice = Choice(name)
        choice.setSizeAdjustPolicy(Choice.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
        choice.activated.connect(lambda: self._picked(name))
        return choice

    def _picked(self, name: str) -> None:
        value = self.choices[name].currentData()
        if value is None and self.choices[name].currentText() == _OTHER:
            value = dialogs.ask_text(self, "Import documents", f"{FIELDS[name][0]}:") or None
        changes = {name: value}
        if name == "label_column" and self._chosen.text_columns:
            changes["text_columns"] = tuple(each for each in self._chosen.text_columns if each != value)
        self._set(**changes)

    def _ticked(self) -> None:
        items = (self.text_columns.item(line) for line in range(self.text_columns.count()))
        ticked = tuple(item.text() for item in items if item.checkState() == Qt.CheckState.Checked)
        if not ticked:
            self._worker.cancel(_LANE)
            self._refuse(BacaError("Tick at least one column that holds text."))
        elif self._chosen.label_column in ticked:
            self._set(text_columns=ticked, label_column=None)
        else:
            self._set(text_columns=ticked)

    def _set(self, **changes: Any) -> None:
        if "sheet" in changes:
            changes["header_row"] = None
        if "header_row" in changes:
            changes["header_rows"] = None
        if not changes.keys().isdisjoint(LAYOUT):
            # The columns may have other names now.
            changes |= {"text_columns": None, "label_column": None if self._labelled else ""}
        if "label_column" in changes:
            changes |= {"label_separator": None, "verdict_column": None}
        if self._problem and self._problem.option in changes:
            self._problem = None
        self._chosen = replace(self._chosen, **changes)
        self._look()

    def _look(self) -> None:
        path, options = self._path, self._chosen

        def look(progress: Progress) -> tuple[Preview, str]:
            seen = preview(path, options, progress)
            return seen, detect_language(seen.texts)

        self.import_button.setEnabled(False)
        self._worker.start(_LANE, look, lambda result: self._show(*result), failed=self._refuse)

    def _refuse(self, error: BacaError) -> None:
        self.import_button.setEnabled(False)
        self.notice.say(without_flags(str(error)), warning=True)
        self.caption.setText("")
        self.table.set_columns([])
        if self._preview is None:
            self.more.setChecked(True)
            self._show_fields(("header_row", "separator", "encoding"))
            self._show_layout(self._chosen)

    def _show(self, seen: Preview, language: str) -> None:
        self._preview, options = seen, seen.options
        doubts = [*seen.ambiguities] or [*filter(None, [self._problem])]
        if any(doubt.option not in MAIN_FIELDS for doubt in doubts):
            self.more.setChecked(True)
        wanted = {name: name != "header_rows" or options.header_row for name in seen.adjustable} | {
            "text_columns": True,
            "verdict_column": seen.verdicts or options.verdict_column,
            "label_column": self._labelled,
            "label_separator": options.label_column,
        }
        self._show_fields(tuple(name for name in wanted if wanted[name]))
        self._show_layout(options)
        self._offer("sheet", {name: name for name in seen.sheets}, options.sheet)
        for option, names in (
            ("label_column", (*seen.label_groups, *seen.columns, *seen.paths)),
            ("verdict_column", seen.verdicts),
        ):
            self._offer(option, {"": "None"} | {name: name for name in names}, getattr(options, option) or "")
        in_lists = (
            {"": "As the file lists them"}
            if not options.label_separator and any(own[1:] for own in seen.labels)
            else {}
        )
        self._offer("label_separator", LABEL_SEPARATORS | in_lists, options.label_separator, other=True)
        self._show_text_columns(seen.columns + seen.paths, options.text_columns or ())
        self.language.show_detected(language)
        self.notice.say(without_flags("\n".join(map(str, doubts or seen.notes))), warning=bool(doubts))
        for name, field in self._fields.items():
            if isinstance(title := self._form.labelForField(field), Label):
                set_role(title, "warning" if any(doubt.option == name for doubt in doubts) else "")
        self.caption.setText(f"The first {counted(len(seen.texts), 'document')}, as they will be read")
        self.table.set_columns(_preview_columns(seen, self._labelled))
        self.import_button.setEnabled(True)

    def _show_fields(self, names: tuple[str, ...]) -> None:
        self._offered, more = names, self.more.isChecked()
        for name, field in self._fields.items():
            self._form.setRowVisible(field, name in names and (more or name in MAIN_FIELDS))
        for field in (self.language, *self.cleaning.values()) if self._settings else ():
            self._form.setRowVisible(field, more)

    def _show_layout(self, options: ReadOptions) -> None:
        for box, number in (self.header_row, options.header_row), (self.header_rows, options.header_rows):
            box.blockSignals(True)
            box.setValue(1 if number is None else number)
            box.blockSignals(False)
        self._offer("separator", {None: "Detect"} | SEPARATORS, options.separator, other=True)
        encoding = options.encoding and options.encoding.lower().replace("ascii", "utf-8").replace(
            "windows-", "cp"
        )
        self._offer("encoding", ENCODINGS, encoding, other=True)

    def _offer(self, name: str, entries: Mapping[Any, str], value: str | None, other: bool = False) -> None:
        choice, offered = self.choices[name], dict(entries)
        offered.setdefault(value, value or "")
        choice.clear()
        for each, text in offered.items():
            choice.addItem(text, each)
        if other:
            choice.addItem(_OTHER)
        choice.setCurrentIndex(list(offered).index(value))

    def _show_text_columns(self, names: tuple[str, ...], ticked: tuple[str, ...]) -> None:
        listing = self.text_columns
        listing.blockSignals(True)
        fresh = names != tuple(listing.item(line).text() for line in range(listing.count()))
        if fresh:
            listing.clear()
        for line, name in enumerate(names):
            item = QListWidgetItem(name, listing) if fresh else listing.item(line)
            item.setCheckState(Qt.CheckState.Checked if name in ticked else Qt.CheckState.Unchecked)
        if fresh:
            listing.scrollToItem(listing.item(names.index(ticked[0])))
        listing.blockSignals(False)


def _preview_columns(seen: Preview, labelled: bool) -> list[Column]:
    used = {*(seen.options.text_columns or ()), *(seen.options.label_column or "").split(JOIN)}
    columns = [Column("Text", seen.texts, Kind.SNIPPET, width=380)]
    if labelled:
        columns.append(Column("Label", seen.labels, Kind.CLASS, width=170, blank="unlabelled"))
    columns += [
        Column(name, [cells[place] for cells in seen.rows], width=110, tone=lambda _: "muted")
        for place, name in enumerate(seen.columns)
        if name not in used
    ]
    return with_room_for_text(columns, len(columns) > 3)
