"""The rule check: what is worth a second look, and a fix for each."""

from collections import Counter
from collections.abc import Sequence

import numpy as np
from PySide6.QtCore import Signal

from baca_gui.project.rule_check import checks
from baca_gui.project.rule_check.checks import Finding
from baca_gui.ui.core.page import Page
from baca_gui.ui.core.session import Session
from baca_gui.ui.pages.rules.background import IdleMeasurement
from baca_gui.ui.pages.rules.sentences import on_screen
from baca_gui.ui.widgets.columns import Column
from baca_gui.ui.widgets.layout import row
from baca_gui.ui.widgets.pickers import Choice
from baca_gui.ui.widgets.plain import Button, ElidedLabel, Label, action, shortened
from baca_gui.ui.widgets.table import Table


class CheckPanel(Page):
    rules_requested = Signal(object)
    """The ids of a finding's rules, or None to list all again."""

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self._check = IdleMeasurement(session, self, checks.check_rules, lambda state: state.model)
        self._check.changed.connect(self._take)
        self.kind = Choice("Kind of finding", on_pick=self.refresh)
        self.kind.setSizeAdjustPolicy(Choice.SizeAdjustPolicy.AdjustToContents)
        self.status = ElidedLabel(role="muted")
        self.fix_all = Button("Fix all listed", self._fix_listed, tip="One step, which Undo takes back.")
        self.table = Table("Findings")
        self.reason = Label(wrap=True)
        action(self.table, "Fix", lambda: self._fix(self.table.selected_rows().tolist()))
        self.set_content(
            row(self.kind, (self.status, 1), self.fix_all), (self.table, 1), self.reason, margin=0
        )
        self.reason.hide()
        self.table.selection_changed.connect(self._selected)
        self._count_kinds()

    @property
    def current(self) -> bool:
        return self._check.fresh is not None and not self.session.transforming

    @property
    def findings(self) -> list[Finding]:
        return self._check.value or []

    def reset(self) -> None:
        self._count_kinds()

    def refresh(self) -> None:
        findings, current, kind = self.findings, self.current, self.kind.currentData()
        columns = [
            Column("Finding", lambda place: findings[place].kind.value, width=116),
            Column(
                "Why",
                lambda place: on_screen(findings[place].reason),
                stretch=True,
                cell_tip=lambda place: "\n".join(
                    [on_screen(findings[place].reason), *findings[place].lines[1:]]
                ),
            ),
            Column(
                "Fix",
                lambda place: findings[place].remedy,
                width=130,
                clicked=lambda place: self._fix([place]),
            ),
        ]
        shown = np.array([kind in (None, finding.kind.name) for finding in findings], bool)
        self.table.empty = "Nothing to mend: no rule looks wrong." if current else "Checking the rules…"
        self.table.set_columns(columns, np.arange(len(findings)), shown=shown, dimmed=shown & (not current))
        advice = "Select one to list its rules" if current else "Checking again…"
        self.status.setText(self._check.error or (advice if findings else ""))
        self.fix_all.setEnabled(current and bool(shown.any()))

    def _take(self) -> None:
        self.table.clearSelection()
        self._count_kinds()
        self.refresh()

    def _count_kinds(self) -> None:
        chosen = self.kind.currentData()
        self.kind.clear()
        self.kind.addItem(f"All findings: {len(self.findings):,}")
        for kind, count in Counter(finding.kind for finding in self.findings).items():
            self.kind.addItem(f"{kind.value}: {count:,}", kind.name)
        self.kind.choose(chosen)

    def _selected(self) -> None:
        findings = [self.findings[place] for place in self.table.selected_rows().tolist()]
        self.reason.setText(shortened(on_screen(findings[0].reason), 300) if len(findings) == 1 else "")
        self.reason.setVisible(len(findings) == 1)
        kept = np.array([finding.kept for finding in findings if finding.kept is not None], np.uint64)
        self.rules_requested.emit(
            np.concatenate([kept, *(each.ids for each in findings)]) if findings else None
        )

    def _fix_listed(self) -> None:
        self._fix(self.table.shown_rows().tolist())

    def _fix(self, places: Sequence[int]) -> None:
        # A finding about an earlier model may no longer hold.
        if not self.current:
            return
        findings = [self.findings[place] for place in places]
        self.table.clearSelection()
        if any(finding.lines for finding in findings):
            self.session.transform(checks.fix_leaks, findings, stage="Reading the documents again")
            self.refresh()
        elif findings:
            self.session.apply(checks.fix, findings)
