"""What importing a rule table would change, for the user to accept, trim or cancel."""

import numpy as np
from PySide6.QtWidgets import QCheckBox, QDialog, QDialogButtonBox, QWidget

from baca_gui.project.rule_import.importing import ImportPlan
from baca_gui.project.rule_import.rule_changes import our_side, their_side
from baca_gui.rules.merge import Difference
from baca_gui.ui.widgets import dialogs
from baca_gui.ui.widgets.columns import Column, Kind
from baca_gui.ui.widgets.layout import STRETCH, column, row
from baca_gui.ui.widgets.plain import Button, Label
from baca_gui.ui.widgets.table import Table
from baca_gui.ui.widgets.theme import MARGIN
from baca_gui.wording import counted

_MAX_ERROR_LINES = 4


class RuleImportDialog(QDialog):
    """The changes to tick. Conflicts and doubtful deletions start unticked, so that Enter loses nothing."""

    def __init__(self, parent: QWidget, plan: ImportPlan) -> None:
        super().__init__(parent)
        self.setWindowTitle("Import rules")
        self.setMinimumWidth(520)
        self._differences = (*plan.conflicts, *plan.changes, *plan.missing)
        sizes = len(plan.conflicts), len(plan.changes), len(plan.missing)
        self._kinds = np.repeat(np.array(["conflict", "", "row missing"], object), sizes)
        self._ticked = self._kinds == ""
        self.summary = Label("\n".join(plan.sentences()), wrap=True)
        layout = column(Label(plan.name, "heading", wrap=True), self.summary, margin=MARGIN)
        self.setLayout(layout)
        self.changes = Table("Changes")
        self.delete_missing = QCheckBox(
            f"Delete the {counted(len(plan.missing), 'rule')} that the table lacks"
        )
        self.delete_missing.clicked.connect(lambda on: self._tick(self._kinds == "row missing", on))
        if self._differences:
            layout.addWidget(self.changes, 2)
        if plan.conflicts:
            conflicts = self._kinds == "conflict"
            keep = Button("Keep the project's", lambda: self._tick(conflicts, False))
            take = Button("Take the table's", lambda: self._tick(conflicts, True))
            layout.addLayout(
                row(Label("Tick a conflict to take the table's side. For all:"), keep, take, STRETCH)
            )
        if plan.missing:
            layout.addWidget(self.delete_missing)
        if plan.errors:
            places, rules, messages = zip(*plan.errors, strict=True)
            self.errors = Table("Rows with errors")
            self.errors.set_columns(
                [
                    Column("Row", places, Kind.NUMBER),
                    Column("Rule", rules, width=200),
                    Column("What is wrong", messages, stretch=True),
                ]
            )
            if self._differences:
                lines = min(len(places), _MAX_ERROR_LINES) + 1.5
                self.errors.setFixedHeight(int(lines * self.errors.verticalHeader().defaultSectionSize()))
            layout.addWidget(self.errors)
        if self._differences or plan.errors:
            self.resize(960, 600 if self._differences else 420)
        if not self._differences:
            layout.addWidget(dialogs.close_button(self))
            return
        box = dialogs.buttons(self, "Apply")
        self._apply = next(
            each for each in box.buttons() if box.buttonRole(each) == QDialogButtonBox.ButtonRole.AcceptRole
        )
        self.status = Label("", "muted")
        layout.addLayout(row(self.status, STRETCH, box))
        self._show()

    def chosen(self) -> list[Difference]:
        return [self._differences[place] for place in np.flatnonzero(self._ticked)]

    def _tick(self, places: int | np.ndarray, on: bool) -> None:
        self._ticked = self._ticked.copy()
        self._ticked[places] = on
        self._show()

    def _show(self) -> None:
        differences, kinds = self._differences, self._kinds
        self.changes.set_columns(
            [
                Column("Apply", self._ticked, Kind.CHECK, edit=self._tick),
                Column("Rule", lambda place: differences[place].rule.wording.text, width=190),
                Column("Class", lambda place: differences[place].rule.wording.label, Kind.CLASS),
                Column("In the table", lambda place: their_side(differences[place]), stretch=True),
                Column("In the project", lambda place: our_side(differences[place]), width=200),
                Column("Check", kinds, width=100, tone=lambda _: "warning"),
            ]
        )
        self.delete_missing.setChecked(bool(self._ticked[kinds == "row missing"].all()))
        count = int(self._ticked.sum())
        self._apply.setEnabled(count > 0)
        self.status.setText(
            f"{count:,} of {counted(len(differences), 'change')} ticked. One Undo takes them all back."
        )
