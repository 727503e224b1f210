"""What merging a colleague's copy of the project would change. Nothing changes until `applying.merged`."""

from collections.abc import Collection, Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

import numpy as np

from baca_gui.errors import BacaError
from baca_gui.model_file.archive import FilePath
from baca_gui.progress import SILENT, Progress
from baca_gui.project import jobs, storage
from baca_gui.project.merging import other_edits
from baca_gui.project.merging.agreement import Agreement, agreement
from baca_gui.project.merging.classes import ClassNames, class_names
from baca_gui.project.merging.comparison import Changed, Comparison
from baca_gui.project.merging.decisions import ROW_MARKS, Key, version_key
from baca_gui.project.merging.documents import Rows, our_rows
from baca_gui.project.merging.labels import LabelComparison, LabelDifference
from baca_gui.project.merging.other_edits import Edit
from baca_gui.project.merging.provenance import Revision
from baca_gui.project.merging.rule_edits import RuleComparison
from baca_gui.project.rule_import.rule_changes import our_side, their_side
from baca_gui.project.state import State
from baca_gui.project.versions.version import Version
from baca_gui.rules.merge import Aspect, Difference
from baca_gui.rules.rule_set import RuleSet
from baca_gui.wording import counted, listed

# By judgement: files with no save in common are one project if they share this much of the smaller.
MIN_SHARED_DOCUMENTS = 0.5


class Copy(NamedTuple):
    """A colleague's project, as it was read."""

    state: State
    stamp: storage.Stamp

    @property
    def name(self) -> str:
        return self.stamp.path.name


class NewDocuments(NamedTuple):
    rows: tuple[int, ...]
    """Theirs."""
    conflict: bool
    """Whether we had them, or have declined them before."""


Item = Difference | Edit | NewDocuments


class Description(NamedTuple):
    name: str
    label: str
    theirs: str
    ours: str


def described(item: Item) -> Description:
    if isinstance(item, Difference):
        text, label = item.rule.wording
        ours = (
            their_side(item._replace(theirs=item.ours)) if item.aspect is Aspect.WORDING else our_side(item)
        )
        return Description(f"Rule “{text}”", label, their_side(item), ours)
    if isinstance(item, Edit):
        return Description(item.name, item.key.label, *item.sides)
    ours = "taken out, or declined before" if item.conflict else ""
    return Description(counted(len(item.rows), "document"), "", "added, with any labels", ours)


@dataclass(frozen=True, eq=False)
class MergePlan:
    compared: State
    """Our project, as it was when the plan was made."""
    copy: Copy
    classes: ClassNames
    ours: State
    """With the accepted changes to classes, whose names all that follows uses."""
    rows: Rows
    """For each of their documents, its row once all the new ones are appended to ours."""
    rules: RuleComparison
    labels: LabelComparison
    changes: tuple[Item, ...]
    """The conflicts first."""
    label_changes: tuple[LabelDifference, ...]
    agreement: Agreement | None

    @cached_property
    def confirmed(self) -> int:
        return int(self.labels.confirmed.sum())

    @cached_property
    def versions(self) -> list[Version]:
        """The named versions that they have added, renamed or annotated."""
        changed = self.labels.sides.changed
        return [each for each in self.copy.state.versions if Changed.THEIRS in changed([version_key(each)])]

    @property
    def empty(self) -> bool:
        return not any(
            [self.classes.changes, self.changes, self.label_changes, self.confirmed, self.versions]
        )

    @cached_property
    def sentences(self) -> list[str]:
        conflicts = sum(each.conflict for each in (*self.classes.changes, *self.changes))
        disputed = sum(each.conflict for each in self.label_changes)
        edits = [each for each in self.changes if not each.conflict]
        counts = {
            "new document": sum(len(each.rows) for each in edits if isinstance(each, NewDocuments)),
            "label": len(self.label_changes) - disputed + self.confirmed,
            "rule": len({each.rule_id for each in edits if isinstance(each, Difference)}),
            "named version": len(self.versions),
            "other change": sum(isinstance(each, Edit) for each in edits),
        }
        brought, open_ = (
            ", ".join(counted(number, name) for name, number in each.items() if number)
            for each in (counts, {"conflict": conflicts, "disputed label": disputed})
        )
        said = [f"It brings {brought}." if brought else "", f"To settle: {open_}." if open_ else ""]
        first = " ".join(filter(None, said)) or ("It has no edit that yours lacks." if self.empty else "")
        return [*filter(None, [first]), *self._notices()]

    def _notices(self) -> Iterator[str]:
        ours, sides = self.ours, self.labels.sides
        if sides.untracked:
            yield (
                "Their copy goes back to a file that did not record who changed what. So whatever you both "
                "have in different ways, or only you have, is shown as a conflict."
            )
        elif not sides.related:
            yield "The two projects were started separately, so whatever differs between them is a conflict."
        own, other = self.rules.our_model, self.rules.their_model
        if lacking := int((~other.among(own.ids) & ~other.among(self.rules.touched.ids)).sum()):
            yield (
                f"Their model has {counted(lacking, 'mined rule')} that yours lacks. Only edits are merged: "
                "press Train afterwards to mine from the work of both."
            )
        if new := sorted(self._labels_given().difference(ours.classes, ours.corpus.classes)):
            yield f"It has {counted(len(new), 'class', 'classes')} that yours lacks: {listed(new)}."

    def _labels_given(self) -> set[str]:
        names = {name for each in self.label_changes for name in each.theirs}
        names.update(each.rule.wording.label for each in self.changes if isinstance(each, Difference))
        return names.union(*self.labels.sides.theirs.labels[len(self.ours.corpus) :])


def read_copy(path: FilePath, progress: Progress = SILENT) -> Copy:
    if storage.is_model_file(path):
        raise BacaError(
            f'"{Path(path).name}" is a model without its documents and labels: ask for the project that it '
            "came from, or for a rule table to import."
        )
    return Copy(*storage.open_project(path, progress))


def plan_merge(
    state: State, copy: Copy, renamed: Collection[str] | None = None, progress: Progress = SILENT
) -> MergePlan:
    """`renamed` are our classes that are to follow their new names; by default, all but the conflicts."""
    progress.report("Comparing the two copies")
    compared, other = state, copy.state
    related = Comparison(state.provenance.saved, other.provenance.saved).related
    rows = our_rows(state.corpus, other.corpus, related)
    _check_same_project(state, copy, related, int((rows >= 0).sum()))
    new = np.flatnonzero(rows < 0)
    rows[new] = len(state.corpus) + np.arange(len(new))

    classes = class_names(state, other, renamed)
    if classes.for_ours:
        state = jobs.map_classes(state, classes.for_ours, progress).state
    ours = state.provenance.record(state)
    theirs = _in_our_rows(other.provenance.saved.with_classes_renamed(classes.for_theirs), ours, rows)
    sides = Comparison(ours, theirs)
    edits = other.edits.with_classes_mapped(classes.for_theirs)
    own, model = (each.working.rules if each.working else RuleSet.empty() for each in (state, other))
    model = replace(model, classes=tuple(classes.for_theirs.get(name, name) for name in model.classes))
    rules, labels = RuleComparison(sides, state.edits, edits, own, model), LabelComparison.of(sides)
    seen = ours.has_seen(theirs.added_in[rows[new]])
    documents = [NewDocuments(tuple(new[seen == had].tolist()), had) for had in (False, True)]
    progress.check()
    changes: list[Item] = [each for each in documents if each.rows]
    changes += [*rules.differences(), *other_edits.differences(sides, state.edits, edits)]
    changes.sort(key=lambda each: not each.conflict)
    found = tuple(changes), tuple(labels.differences()), agreement(labels)
    plan = MergePlan(compared, copy, classes, state, rows, rules, labels, *found)
    # Worked out here, so that the window need not.
    _ = plan.sentences
    return plan


def _check_same_project(state: State, copy: Copy, related: bool, shared: int) -> None:
    other = copy.state
    if not related and shared < MIN_SHARED_DOCUMENTS * min(len(state.corpus), len(other.corpus)):
        raise BacaError(
            f'"{copy.name}" is another project: {shared:,} of its {counted(len(other.corpus), "document")} '
            "are in this one. To use its rules here, export them there and choose Import rules."
        )
    if (theirs := other.analyzer.language) != (ours := state.analyzer.language):
        raise BacaError(
            f'"{copy.name}" reads its documents as "{theirs}", and this project as "{ours}", so the same '
            "rule would mean other words. Give both one language in Settings, and merge again."
        )


def with_rows_moved(revision: Revision, rows: Rows) -> Revision:
    """With the decisions about each document under its new row, or dropped where that is -1."""

    def moved(key: Key) -> Key | None:
        if key.kind not in ROW_MARKS:
            return key
        row = int(key.name)
        return key._replace(name=str(rows[row])) if row < len(rows) and rows[row] >= 0 else None

    decisions = {new: each for key, each in revision.decisions.items() if (new := moved(key))}
    decided_in = {new: each for key, each in revision.decided_in.items() if (new := moved(key))}
    return replace(revision, decisions=decisions, decided_in=decided_in)


def _in_our_rows(theirs: Revision, ours: Revision, rows: Rows) -> Revision:
    """Their revision, with our documents first. For one that they lack, it repeats ours."""
    source = np.arange(len(rows), len(rows) + max(len(ours.labels), rows.max(initial=-1) + 1))
    source[rows] = np.arange(len(rows))
    labels = [*theirs.labels, *ours.labels]
    columns = {
        name: np.r_[getattr(theirs, name), getattr(ours, name)][source]
        for name in ("origins", "labelled_in", "added_in")
    }
    moved = with_rows_moved(theirs, rows)
    return replace(moved, texts=(), labels=list(map(labels.__getitem__, source.tolist())), **columns)
