"""Bringing an exported rule table back, after it was edited in a spreadsheet."""

import os
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from baca_gui import training
from baca_gui.corpus.labels import spelling_key
from baca_gui.corpus.reading import PlainTable, read_table
from baca_gui.corpus.reading.options import WORKBOOKS
from baca_gui.corpus.writing.workbook import SHEET_ROWS
from baca_gui.errors import BacaError
from baca_gui.progress import SILENT, Progress
from baca_gui.project import jobs
from baca_gui.project.rule_commands import recorded, with_written
from baca_gui.project.rule_rows import NewRule, RowError, Values, Wanted, wanted_by
from baca_gui.project.state import Change, Due, State
from baca_gui.rules.model import Model
from baca_gui.rules.rule_set import Flag, RuleSet
from baca_gui.wording import counted, listed

# More changed weights than this, and most of the table's, are hardly typed by hand.
_MOST_TYPED_WEIGHTS = 20


@dataclass(frozen=True)
class RuleReport:
    """A rule whose words or class were edited counts as one deleted and one added."""

    rows: int
    added: int
    changed: int
    deleted: int
    errors: tuple[RowError, ...]
    notices: tuple[str, ...]

    @property
    def has_changes(self) -> bool:
        return bool(self.added or self.changed or self.deleted)

    def sentences(self) -> list[str]:
        counts = f"{self.added:,} added, {self.changed:,} changed, {self.deleted:,} deleted"
        said = [f"Read {counted(self.rows, 'row')}: {counts if self.has_changes else 'no rule changed'}."]
        if self.errors:
            said.append(
                f"Left out {counted(len(self.errors), 'row')} with an error; such a row deletes no rule."
            )
        return [*said, *self.notices]


class Imported(NamedTuple):
    change: Change
    report: RuleReport


def import_rules(state: State, path: str | os.PathLike[str], progress: Progress = SILENT) -> Imported:
    """The final model becomes the table, and its differences from that model become the expert's edits."""
    table = _rule_table(Path(path), progress)
    state = jobs.settle(state, progress)
    if state.working is None:
        raise BacaError("There are no rules to compare the table with: press Train first.")
    final = state.model
    rules = final.rules
    if len(rules) and not table.rows:
        raise BacaError(f"{Path(path).name} has no rules in it: choose a table that Export rules wrote.")
    wanted = wanted_by(table, state, final, progress)

    missing = np.ones(len(rules), bool)
    missing[list(wanted.kept)] = False
    gone = missing & (not wanted.untraced)
    rows = list(wanted.changed)
    edited = rules.changed(rows, **_columns(list(wanted.changed.values()))) if rows else rules
    released = rules.has(Flag.FIXED) & ~edited.has(Flag.FIXED)
    edited = edited.changed(released, weight=float(final.length_factor is None))
    new = _new_rules(wanted.new)
    after, final = state, final.with_rules(edited.take(~gone))
    if len(new):
        final = _with_new_rules(state, final, new, progress)
        after = with_written(after, final.rules.take(final.rules.rows_of(new.ids)))
    touched = edited.take(rows).joined(rules.take(gone).flagged(add=Flag.DELETED))
    if len(touched):
        unpinned = (rules.has(Flag.PINNED) & ~edited.has(Flag.PINNED)).any()
        after = recorded(after, _counted_for_working(after, touched), Due.RULES if unpinned else Due.WEIGHTS)
    after, moved = _in_priority_order(after, wanted.priorities)

    report = RuleReport(
        rows=len(table.rows),
        added=len(new),
        changed=len(moved.difference(new.ids.tolist()).union(rules.ids[rows].tolist())),
        deleted=int(gone.sum()),
        errors=tuple(wanted.errors),
        notices=_notices(wanted, rules, new, int((missing & ~gone).sum())),
    )
    if report.has_changes:
        state = after
    return Imported(Change(f"Import rules from {Path(path).name}", state), report)


def _rule_table(path: Path, progress: Progress) -> PlainTable:
    table = read_table(path, progress)
    names = set(map(spelling_key, table.header))
    if lacking := [name for name in ("rule", "class") if name not in names]:
        raise BacaError(
            f"{path.name} has no column {listed(lacking)}: start from a table that Export rules wrote."
        )
    if path.suffix.lower() in WORKBOOKS and len(table.rows) >= SHEET_ROWS - 1:
        raise BacaError(f"The rules in {path.name} run over several sheets: export and edit them as CSV.")
    return table


def _columns(values: list[Values]) -> dict[str, Any]:
    columns = {name: [getattr(each, name) for each in values] for name in Values._fields}
    return columns | {"notes": np.array(columns["notes"], object)}


def _new_rules(rules: list[NewRule]) -> RuleSet:
    classes = {name: number for number, name in enumerate(sorted({rule.label for rule in rules}))}
    labels, expressions = [classes[rule.label] for rule in rules], [rule.expression for rule in rules]
    columns = _columns([rule.values for rule in rules])
    return RuleSet.from_expressions(list(classes), labels, expressions, **columns)


def _with_new_rules(state: State, final: Model, new: RuleSet, progress: Progress) -> Model:
    """They are counted, and weighed where the table gives no weight."""
    documents = state.documents.with_rule_classes(sorted({*final.classes, *new.classes}))
    examples = documents.subset(documents.final_rows)
    new = training.counted_on(new.with_classes(documents.classes), examples, state.settings)
    unweighed = np.flatnonzero(np.isnan(new.weight))
    final, first = final.with_classes(documents.classes), len(final.rules)
    final = final.with_rules(final.rules.joined(new.changed(unweighed, weight=0)))
    for done, row in enumerate(unweighed.tolist()):
        progress.report("Fitting the new rules' weights", done / len(unweighed))
        weight = training.first_weight(final, new.take([row]), examples)
        final = final.with_rules(final.rules.changed([first + row], weight=weight))
    return final


def _counted_for_working(state: State, rules: RuleSet) -> RuleSet:
    """The table's counts include the held-back documents."""
    rules = rules.with_classes(state.classes)
    return training.counted_on(rules, state.documents.training, state.settings)


def _in_priority_order(state: State, priorities: dict[int, float]) -> tuple[State, set[int]]:
    """And the ids of the "always" rules that moved. Those with no stated priority come last."""
    rules = state.edits.rules
    rows = np.flatnonzero(rules.has(Flag.ALWAYS) & ~rules.has(Flag.DELETED))
    stated = [priorities.get(rule_id, np.inf) for rule_id in rules.ids[rows].tolist()]
    order = np.arange(len(rules))
    order[rows] = rows[np.argsort(stated, kind="stable")]
    moved = set(rules.ids[order != np.arange(len(rules))].tolist())
    if not moved:
        return state, moved
    edits = replace(state.edits, rules=rules.take(order))
    working = state.model.with_rules(edits.applied_to(state.model.rules))
    return state.edited(Due.FIGURES, edits=edits, working=working), moved


def _notices(wanted: Wanted, rules: RuleSet, new: RuleSet, spared: int) -> tuple[str, ...]:
    notices = []
    if spared:
        notices.append(
            f"Kept {counted(spared, 'rule')} that the table lacks, because a row with an error may stand "
            "for any of them: mend the errors and import again."
        )
    if classes := [name for name in new.classes if name not in rules.classes]:
        notices.append(
            f"Added {counted(len(classes), 'class', 'classes')} with no document: {listed(classes)}."
        )
    weights = sum(values.weight != rules.weight[row] for row, values in wanted.changed.items())
    if weights > max(_MOST_TYPED_WEIGHTS, len(wanted.kept) / 2):
        notices.append(
            f"{weights:,} weights differ from the model's, and are now fixed. If the table was rounded, or "
            "exported before later changes, undo this and export again."
        )
    return tuple(notices)
