"""Importing a dictionary, or what was changed in a rule table since its export."""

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
from baca_gui.project.dictionaries.formats import READERS
from baca_gui.project.dictionaries.reading import DictionaryFile
from baca_gui.project.dictionaries.sheets import holds_documents
from baca_gui.project.editing.list_commands import set_lists
from baca_gui.project.rule_import.dictionary_rules import additions
from baca_gui.project.rule_import.renamed_classes import follow_renames
from baca_gui.project.rule_import.rule_changes import applied
from baca_gui.project.rule_import.rule_rows import RowError, identify, table_rows
from baca_gui.project.rule_import.rule_sheet import Sheet
from baca_gui.project.rule_import.sheet_lists import lists_in
from baca_gui.project.state import Change, State
from baca_gui.rules.conditions import WordList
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
    dictionary: DictionaryFile | None = None
    lists: tuple[WordList, ...] = ()
    """Those that the table carries and the project lacks."""

    def sentences(self) -> list[str]:
        if self.dictionary:
            read = (
                f"Read {counted(self.rows, 'entry', 'entries')}: {counted(len(self.changes), 'rule')} to add."
            )
            lost = f"Left out {counted(len(self.errors), 'entry', 'entries')} that cannot be expressed."
            return [read, *([lost] if self.errors else []), *self.notices]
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
    source = read_source(Path(path), progress)
    if isinstance(source, DictionaryFile):
        return plan_dictionary(state, source.suited_to(state.classes), progress)
    state = state.ready_for_rules()
    ours = RulesVersion.of(state.model.rules)
    rows = list(table_rows(source))
    lists, about_lists = lists_in(rows, state)
    state = _with_lists(state, lists)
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
    notices = (*sheet.notices, *about_lists, *_new_classes(state, changes))
    differences = tuple(changes), tuple(conflicts), tuple(missing)
    return ImportPlan(Path(path).name, len(rows), *differences, errors, notices, lists=lists)


def plan_dictionary(state: State, dictionary: DictionaryFile, progress: Progress = SILENT) -> ImportPlan:
    added, errors, notices = additions(state, dictionary, progress)
    notices += _new_classes(state, added)
    size = len(dictionary.entries)
    return ImportPlan(
        dictionary.path.name, size, tuple(added), (), (), tuple(errors), tuple(notices), dictionary
    )


def apply_import(
    state: State, plan: ImportPlan, chosen: Sequence[Difference], progress: Progress = SILENT
) -> Change:
    """`chosen` are differences of a plan that was made for this state."""
    state = _with_lists(state.ready_for_rules(), plan.lists if chosen else ())
    return Change(f"Import rules from {plan.name}", applied(state, chosen, progress))


def _with_lists(state: State, lists: Sequence[WordList]) -> State:
    return set_lists(state, lists).state if lists else state


def read_source(path: Path, progress: Progress) -> PlainTable | DictionaryFile:
    """A rule table is a table with a column called "rule". Any other file is a dictionary."""
    if path.suffix.lower() in READERS:
        return DictionaryFile.read(path, progress)
    table = read_table(path, progress)
    names = set(map(spelling_key, table.header))
    if "rule" not in names and not names >= {"class", "support", "confidence"}:
        if holds_documents(table):
            raise BacaError(
                f'{path.name} seems to hold documents, and has no column "rule" or "word": choose another '
                "file, or give the column of words that name."
            )
        return DictionaryFile.read(path, progress, table)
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
