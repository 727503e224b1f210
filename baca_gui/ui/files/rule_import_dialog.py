"""What importing a rule table or a dictionary would change, for the user to accept, trim or cancel."""

from itertools import compress

from PySide6.QtWidgets import QCheckBox, QDialog, QDialogButtonBox, QWidget

from baca_gui.project.rule_import.importing import ImportPlan
from baca_gui.project.rule_import.rule_changes import our_side, their_side
from baca_gui.rules.merge import Difference
from baca_gui.ui.files.change_list import CONFLICT, ChangeList
from baca_gui.ui.files.dictionary_choices import DictionaryChoices
from baca_gui.ui.widgets import dialogs
from baca_gui.ui.widgets.columns import Column, Kind
from baca_gui.ui.widgets.layout import STRETCH, column, row
from baca_gui.ui.widgets.plain import Label
from baca_gui.ui.widgets.table import Table
from baca_gui.ui.widgets.theme import MARGIN
from baca_gui.wording import counted

_MAX_ERROR_LINES = 4
_MISSING = "row missing"


class RuleImportDialog(QDialog):
    """The changes to tick. Conflicts and doubtful deletions start unticked, so that Enter loses nothing."""

    def __init__(self, parent: QWidget, plan: ImportPlan) -> None:
        super().__init__(parent)
        self.setWindowTitle("Import rules")
        self.setMinimumWidth(520)
        self.summary = Label(wrap=True)
        self.choices = DictionaryChoices(plan.dictionary) if plan.dictionary else None
        above = [self.choices] if self.choices else []
        layout = column(Label(plan.name, "heading", wrap=True), *above, self.summary, margin=MARGIN)
        self.setLayout(layout)
        listing = bool(plan.conflicts or plan.changes or plan.missing or plan.dictionary)
        self.changes = ChangeList("Changes", "Nothing to add.")
        self.changes.ticks_changed.connect(self._show_count)
        self.delete_missing = QCheckBox(
            f"Delete the {counted(len(plan.missing), 'rule')} that the table lacks"
        )
        self.delete_missing.clicked.connect(lambda on: self.changes.tick(self.changes.checks == _MISSING, on))
        if listing:
            layout.addWidget(self.changes, 2)
        if plan.conflicts:
            hint = "Tick a conflict to take the table's side. For all:"
            layout.addLayout(self.changes.conflict_buttons(hint, "Keep the project's", "Take the table's"))
        if plan.missing:
            layout.addWidget(self.delete_missing)
        self.errors = Table("Rows with errors")
        layout.addWidget(self.errors)
        if listing or plan.errors:
            self.resize(960, 600 if listing else 420)
        box = dialogs.buttons(self, "Apply")
        self._apply = next(
            each for each in box.buttons() if box.buttonRole(each) == QDialogButtonBox.ButtonRole.AcceptRole
        )
        self.status = Label("", "muted")
        layout.addLayout(row(self.status, STRETCH, box) if listing else row(dialogs.close_button(self)))
        self.show_plan(plan)

    def await_plan(self) -> None:
        """Another plan is on its way, so the one in view must not be applied."""
        self.changes.setEnabled(False)
        self._apply.setEnabled(False)
        self.status.setText("Reading…")

    def show_plan(self, plan: ImportPlan) -> None:
        self.plan = plan
        self._differences = (*plan.conflicts, *plan.changes, *plan.missing)
        self.summary.setText("\n".join(plan.sentences()))
        self.changes.setEnabled(True)
        self.errors.setVisible(bool(plan.errors))
        if plan.errors:
            places, rules, messages = zip(*plan.errors, strict=True)
            self.errors.set_columns(
                [
                    Column("Line" if plan.dictionary else "Row", places, Kind.NUMBER),
                    Column("Entry" if plan.dictionary else "Rule", rules, width=200),
                    Column("What is wrong", messages, stretch=True),
                ]
            )
            if self._differences or plan.dictionary:
                lines = min(len(places), _MAX_ERROR_LINES) + 1.5
                self.errors.setFixedHeight(int(lines * self.errors.verticalHeader().defaultSectionSize()))
        checks = [CONFLICT] * len(plan.conflicts) + [""] * len(plan.changes) + [_MISSING] * len(plan.missing)
        self.changes.show_changes(self._columns(), checks)

    def chosen(self) -> list[Difference]:
        return list(compress(self._differences, self.changes.ticked))

    def _columns(self) -> list[Column]:
        differences = self._differences
        columns = [
            Column("Rule", lambda place: differences[place].rule.wording.text, width=190),
            Column("Class", lambda place: differences[place].rule.wording.label, Kind.CLASS),
            Column("In the table", lambda place: their_side(differences[place]), stretch=True),
            Column("In the project", lambda place: our_side(differences[place]), width=200),
        ]
        if self.plan.dictionary:
            weights = [each.rule.weight for each in differences]
            columns[0].stretch, columns[1].width = True, 280
            columns[2:] = [Column("Weight", weights, Kind.NUMBER)] if any(weights) else []
        return columns

    def _show_count(self) -> None:
        ticked = self.changes.ticked
        self.delete_missing.setChecked(bool(ticked[self.changes.checks == _MISSING].all()))
        count = int(ticked.sum())
        self._apply.setEnabled(count > 0)
        self.status.setText(
            f"{count:,} of {counted(len(ticked), 'change')} ticked. One Undo takes them all back."
        )
