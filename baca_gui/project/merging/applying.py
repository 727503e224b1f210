"""Making the chosen changes of a merge, as one step."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from baca_gui.corpus.labels import Labels, mapped
from baca_gui.corpus.splits import Part
from baca_gui.learning import training
from baca_gui.progress import SILENT, Progress
from baca_gui.project import jobs
from baca_gui.project.guidance import Guidance
from baca_gui.project.merging import other_edits
from baca_gui.project.merging.comparison import Comparison
from baca_gui.project.merging.decisions import ROW_MARKS, SPLIT
from baca_gui.project.merging.documents import Rows, with_documents
from baca_gui.project.merging.labels import with_labels
from baca_gui.project.merging.other_edits import Edit
from baca_gui.project.merging.plan import Item, MergePlan, NewDocuments, plan_merge, with_rows_moved
from baca_gui.project.merging.provenance import Provenance, SaveKind, new_id
from baca_gui.project.state import Change, Due, State
from baca_gui.project.versions.version import joined
from baca_gui.rules.merge import Difference


class Choices(NamedTuple):
    changes: Sequence[Item]
    """Those of the plan that are to be made."""
    labels: Mapping[int, Labels]
    """By row, for the plan's label changes. A dispute that is left out keeps ours, and stays open."""

    @classmethod
    def without_conflicts(cls, plan: MergePlan) -> "Choices":
        labels = {each.row: each.theirs for each in plan.label_changes if not each.conflict}
        return cls([each for each in plan.changes if not each.conflict], labels)

    def cover(self, plan: MergePlan) -> bool:
        """Whether each of their edits is taken, and each label settled."""
        taken = self.changes, self.labels, plan.classes.accepted
        offered = plan.changes, plan.label_changes, plan.classes.changes
        return list(map(len, taken)) == list(map(len, offered))


def merged_into(state: State, plan: MergePlan, choices: Choices, progress: Progress = SILENT) -> Change:
    """If the project has changed since the plan, the choices stand wherever they still apply."""
    if state is plan.compared:
        return merged(plan, choices, progress)
    new = plan_merge(state, plan.copy, plan.classes.accepted, progress)
    offered, chosen, shown = set(plan.changes), set(choices.changes), set(plan.label_changes)
    changes = [each for each in new.changes if (each in chosen if each in offered else not each.conflict)]
    labels = dict(Choices.without_conflicts(new).labels)
    standing = shown.intersection(new.label_changes)
    labels |= {each.row: choices.labels[each.row] for each in standing if each.row in choices.labels}
    return merged(new, Choices(changes, labels), progress)


def merged(plan: MergePlan, choices: Choices, progress: Progress = SILENT) -> Change:
    progress.report("Merging")
    size, theirs = len(plan.ours.corpus), plan.copy.state
    added = np.sort([row for each in choices.changes if isinstance(each, NewDocuments) for row in each.rows])
    added = added.astype(np.intp)
    # From the plan's rows to those of the result, which lacks the documents that were declined.
    places = np.r_[np.arange(size), np.full(np.count_nonzero(plan.rows >= size), -1)]
    places[plan.rows[added]] = size + np.arange(len(added))
    rows = places[plan.rows]

    edits = [_in_rows(each, places) for each in choices.changes if isinstance(each, Edit)]
    chosen, rules = [*filter(None, edits)], [each for each in choices.changes if isinstance(each, Difference)]
    state = _with_labelled_documents(plan, choices.labels, added, progress)
    state = other_edits.with_lists(state, chosen)
    state = plan.rules.applied(state, rules, progress)
    state = other_edits.applied(state, chosen, progress)
    if any(each.key == SPLIT for each in chosen):
        state = _with_their_split(state, theirs, rows, progress)
    state = _with_records(state, theirs, rows, len(chosen) + len(rules))
    state = replace(state, versions=joined(state.versions, plan.versions))
    state = replace(state, provenance=_provenance(plan, choices, state, places))
    return Change(f"Merge {plan.copy.name}", jobs.refit(state, progress))


def _in_rows(edit: Edit, places: Rows) -> Edit | None:
    if edit.key.kind not in ROW_MARKS:
        return edit
    row = places[int(edit.key.name)]
    return edit._replace(key=edit.key._replace(name=str(row))) if row >= 0 else None


def _with_labelled_documents(
    plan: MergePlan, labels: Mapping[int, Labels], added: Rows, progress: Progress
) -> State:
    state, theirs = plan.ours, plan.copy.state.dataset
    before, size = state.dataset, len(state.corpus)
    held_back = np.isin(np.arange(size), plan.rows[theirs.split.parts == Part.HELD_BACK])
    dataset = with_labels(before, labels, plan.labels.origins(labels), held_back)
    if len(added):
        corpus = replace(theirs.corpus, labels=mapped(theirs.corpus.labels, plan.classes.for_theirs))
        dataset = with_documents(dataset, replace(theirs, corpus=corpus), added, plan.copy.name, progress)
    if dataset is before:
        return state
    # As after any new label, rules are mined only for a search, or if they were learnt from a new sample.
    sampled = bool((dataset.split.parts[:size] > before.split.parts).any())
    edits = training.without_fitted_weights(state.edits, state.settings) if sampled else state.edits
    due = Due.RULES if sampled or dataset.positive else Due.COUNTS
    # The stopping test holds for one person's reading, so it starts afresh after another's.
    log = replace(state.screening, since=len(state.screening.order))
    return state.edited(due, dataset=dataset, edits=edits, screening=log)


def _with_their_split(state: State, theirs: State, rows: Rows, progress: Progress) -> State:
    """Each document on the side where they have it. Drawing again would test on what they learnt from."""
    split = state.dataset.split.replanned(theirs.dataset.split.plan)
    split.parts[rows[rows >= 0]] = theirs.dataset.split.parts[rows >= 0]
    return jobs.change_split(state, split, progress).state


def _with_records(state: State, theirs: State, rows: Rows, edits: int) -> State:
    """What they have seen of the scoring documents now counts for this project too."""
    own, other, kept = state.guidance, theirs.guidance, rows >= 0
    counts, seen = own.of(np.arange(len(state.corpus))), other.of(np.flatnonzero(kept))
    if edits:
        counts[rows[kept]] = np.maximum(seen, counts[rows[kept]] + np.minimum(seen, edits - 1))
    guidance = Guidance(counts, own.shown | other.shown, own.relabelled or other.relabelled)
    labels = state.corpus.labels
    proposed = {int(rows[row]) for row in theirs.proposed if kept[row]}
    log = state.screening
    if log.positive != state.settings.positive == theirs.screening.positive:
        log = replace(theirs.screening, order=(), since=0, reasons=log.reasons)
    return replace(
        state,
        guidance=guidance,
        twin=state.twin and replace(state.twin, guidance=guidance),
        unsure=frozenset(row for row in state.unsure if not labels[row]),
        proposed=state.proposed | proposed
        if state.settings.positive == theirs.settings.positive
        else state.proposed,
        screening=log,
    )


def _provenance(plan: MergePlan, choices: Choices, state: State, places: Rows) -> Provenance:
    """The merged project has seen the saves of both."""
    ours, theirs = plan.labels.sides.ours, plan.labels.sides.theirs
    save, unsettled = new_id(), new_id()
    added = len(ours.labels) + np.flatnonzero(places[len(ours.labels) :] >= 0)
    now = ours.holding(state)
    revision = replace(
        now,
        saves={**theirs.saves, **ours.saves, save: SaveKind.MERGED, unsettled: SaveKind.UNSETTLED},
        renamings=plan.classes.renamings,
        decided_in=Comparison(ours, with_rows_moved(theirs, places)).decided_in(now.decisions, save),
        labelled_in=np.r_[
            plan.labels.labelled_in(choices.labels, save, unsettled), theirs.labelled_in[added]
        ],
        added_in=np.r_[ours.added_in, theirs.added_in[added]],
    )
    return Provenance(revision)
