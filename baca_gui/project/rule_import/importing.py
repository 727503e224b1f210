"""Bringing a rule table back: only what was changed in it since its export, merged with the project."""

import os
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from baca_gui.corpus.labels import spelling_key
from baca_gui.corpus.reading import PlainTable, read_table
from baca_gui.corpus.reading.options import WORKBOOKS
from baca_gui.corpus.writing.workbook import SHEET_ROWS
from baca_gui.errors import BacaError
from baca_gui.progress import SILENT, Progress
from baca_gui.project.rule_import.renamed_classes import follow_renames
from baca_gui.project.rule_import.rule_changes import applied
from baca_gui.project.rule_import.rule_rows import RowError, identify, table_rows
from baca_gui.project.rule_import.rule_sheet import Sheet
from baca_gui.project.state import Change, State
from baca_gui.rules.merge import Aspect, Difference, RulesVersion, merge
from baca_gui.wording import counted, listed


@dataclass(frozen=True)
class ImportPlan:
    """What a table would change. Nothing has changed yet."""

    name: str
    rows: int
    changes: tuple[Difference, ...]
    conflicts: tuple[Difference, ...]
    missing: tuple[Difference, ...]
    """Deletions that nobody may have meant, as of the rules that a filtered copy lacks."""
    errors: tuple[RowError, ...]
    notices: tuple[str, ...]

    def sentences(self) -> list[str]:
        none = "no other change" if self.conflicts or self.missing else "no rule changed"
        said = [f"Read {counted(self.rows, 'row')}: {summary(self.changes) or none}."]
        if self.conflicts:
            conflicts = counted(len(self.conflicts), "change conflicts", "changes conflict")
            said.append(f"{conflicts} with what was done in the project.")
        if self.missing:
            said.append(
                f"The table lacks {counted(len(self.missing), 'rule')} that may not have been deleted: it "
                "may be a filtered copy, or older than they are."
            )
        if self.errors:
            said.append(
                f"Left out {counted(len(self.errors), 'row')} with an error; such a row deletes no rule."
            )
        return [*said, *self.notices]


def summary(differences: Sequence[Difference]) -> str:
    """Such as "2 added, 1 changed, 0 deleted"; empty if there is none."""
    added, deleted = (sum(each.aspect is it for each in differences) for it in (Aspect.ADDED, Aspect.DELETED))
    changed = {each.rule_id for each in differences if each.aspect not in (Aspect.ADDED, Aspect.DELETED)}
    return f"{added:,} added, {len(changed):,} changed, {deleted:,} deleted" if differences else ""


def plan_import(
    state: State, path: str | os.PathLike[str], progress: Progress = SILENT, carry_edits: bool = False
) -> ImportPlan:
    """`carry_edits` is for a new project, which is to get the edits that the table was exported with too."""
    ours = RulesVersion.of(state.model.rules)
    rows = list(table_rows(_rule_table(Path(path), progress)))
    id_shifts = follow_renames(rows, state.model.rules)
    identify(rows, state, ours, progress)
    sheet = Sheet(rows, state, ours, id_shifts, carry_edits)
    changes: list[Difference] = []
    conflicts: list[Difference] = []
    missing: list[Difference] = []
    for each in merge(sheet.base, sheet.theirs, ours):
        (missing if each.rule_id in sheet.maybe_deleted else conflicts if each.conflict else changes).append(
            each
        )
    errors = tuple(RowError(row.place, row.cells["rule"], row.error) for row in rows if row.error)
    notices = (*sheet.notices, *_new_classes(state, changes))
    return ImportPlan(
        Path(path).name, len(rows), tuple(changes), tuple(conflicts), tuple(missing), errors, notices
    )


def apply_import(
    state: State, plan: ImportPlan, chosen: Sequence[Difference], progress: Progress = SILENT
) -> Change:
    """`chosen` are differences of a plan that was made for this state."""
    return Change(f"Import rules from {plan.name}", applied(state, chosen, progress))


def _rule_table(path: Path, progress: Progress) -> PlainTable:
    table = read_table(path, progress)
    names = set(map(spelling_key, table.header))
    if lacking := [name for name in ("rule", "class") if name not in names]:
        raise BacaError(
            f'{path.name} has no column {listed(lacking)}: a rule table needs "rule" and "class".'
        )
    if not table.rows:
        raise BacaError(f"{path.name} has no rules in it: write one a row, with its class.")
    if path.suffix.lower() in WORKBOOKS and len(table.rows) >= SHEET_ROWS - 1:
        raise BacaError(f"The rules in {path.name} run over several sheets: export and edit them as CSV.")
    return table


def _new_classes(state: State, changes: list[Difference]) -> list[str]:
    labels = {each.rule.wording.label for each in changes}
    labels.update(each.theirs.label for each in changes if each.aspect is Aspect.WORDING)
    if new := sorted(labels.difference(state.classes)):
        return [f"Adds {counted(len(new), 'class', 'classes')} with no document: {listed(new)}."]
    return []
