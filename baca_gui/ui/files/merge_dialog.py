"""What merging a colleague's copy would change, for the user to accept, trim and settle."""

from itertools import compress

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QDialog, QTabWidget, QWidget

from baca_gui.project.merging.applying import Choices
from baca_gui.project.merging.plan import MergePlan, described
from baca_gui.ui.files.change_list import CONFLICT, ChangeList
from baca_gui.ui.files.label_disputes import LabelDisputes
from baca_gui.ui.widgets import dialogs
from baca_gui.ui.widgets.columns import Column, Kind
from baca_gui.ui.widgets.layout import STRETCH, as_widget, column, row
from baca_gui.ui.widgets.plain import Label
from baca_gui.ui.widgets.theme import GAP, MARGIN
from baca_gui.wording import counted

_MAX_CLASS_LINES = 3


class MergeDialog(QDialog):
    classes_chosen = Signal(list)
    """Our classes that are to take their new names. All else depends on these, so answer with `show_plan`."""

    def __init__(self, parent: QWidget, plan: MergePlan, accept: str = "Merge") -> None:
        super().__init__(parent)
        self.setWindowTitle("Merge a copy")
        self.resize(1100, 660)
        self.plan = plan
        self.summary, self.agreement, self.status = (
            Label(wrap=True),
            Label("", "strong", wrap=True),
            Label("", "muted"),
        )
        self.classes = ChangeList("Renamed classes", "")
        self.changes = ChangeList("Changes", "No rule, list or setting differs.")
        self.labels = LabelDisputes()
        self._conflicts = as_widget(
            self.changes.conflict_buttons(
                "Tick a conflict to take their side. For all:", "Keep yours", "Take theirs"
            )
        )
        self.tabs = QTabWidget()
        self.tabs.addTab(as_widget(column((self.changes, 1), self._conflicts, margin=GAP)), "")
        self.tabs.addTab(self.labels, "")
        box = dialogs.buttons(self, accept)
        self._merge = box.buttons()[0]
        above = Label(plan.copy.name, "heading", wrap=True), self.summary, self.agreement, self.classes
        self.setLayout(column(*above, (self.tabs, 1), row(self.status, STRETCH, box), margin=MARGIN))
        self._show_classes()
        self.classes.ticks_changed.connect(self._choose_classes)
        self.changes.ticks_changed.connect(self._show_status)
        self.labels.changed.connect(self._show_status)
        self.show_plan(plan)
        if plan.label_changes and not any(each.conflict for each in plan.changes):
            self.tabs.setCurrentIndex(int(self.labels.unsettled > 0 or not plan.changes))

    def show_plan(self, plan: MergePlan) -> None:
        self.plan, changes = plan, plan.changes
        self.summary.setText("\n".join(plan.sentences))
        self.agreement.setText(plan.agreement.sentence() if plan.agreement else "")
        self.agreement.setVisible(plan.agreement is not None)
        self._conflicts.setVisible(any(each.conflict for each in changes))
        self.tabs.setTabText(0, f"Rules and other edits ({len(changes):,})")
        self.tabs.setTabText(1, f"Labels ({len(plan.label_changes):,})")

        def said(title: str, part: str, width: int = 0) -> Column:
            def text(place: int) -> str:
                return str(getattr(described(changes[place]), part))

            # Notes and definitions can be longer than any column.
            return Column(title, text, width=width, stretch=not width, cell_tip=text)

        label = Column("Class", lambda place: described(changes[place]).label or None, Kind.CLASS)
        columns = [said("What", "name", 250), label, said("Theirs", "theirs"), said("Yours", "ours", 250)]
        self.changes.show_changes(columns, [CONFLICT if each.conflict else "" for each in changes])
        self.labels.show_plan(plan)
        self.tabs.setEnabled(True)
        self._merge.setEnabled(True)

    def choices(self) -> Choices:
        return Choices(list(compress(self.plan.changes, self.changes.ticked)), dict(self.labels.settled))

    def _show_classes(self) -> None:
        names = self.plan.classes
        columns = [
            Column("Your class", [each.label for each in names.changes], Kind.CLASS, width=250),
            Column("They renamed it to, or merged it into", [each.new for each in names.changes]),
        ]
        checks = [CONFLICT if each.conflict else "" for each in names.changes]
        self.classes.show_changes(columns, checks)
        lines = min(len(checks), _MAX_CLASS_LINES) + 1.3
        self.classes.setFixedHeight(int(lines * self.classes.verticalHeader().defaultSectionSize()))
        self.classes.setVisible(bool(checks))

    def _choose_classes(self) -> None:
        self.tabs.setEnabled(False)
        self._merge.setEnabled(False)
        self.status.setText("Comparing…")
        self.classes_chosen.emit(
            [each.label for each in compress(self.plan.classes.changes, self.classes.ticked)]
        )

    def _show_status(self) -> None:
        said = "One Undo takes the whole merge back."
        if self.labels.unsettled:
            disputes = counted(self.labels.unsettled, "disputed label stays", "disputed labels stay")
            said = f"{disputes} yours, until the next merge asks again. {said}"
        self.status.setText(said)
