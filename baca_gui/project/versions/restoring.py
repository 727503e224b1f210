"""Making a version the project's model again. The documents and their labels stay as they are now."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from baca_gui.corpus.column_table import check_columns
from baca_gui.corpus.examples import Examples, opposite
from baca_gui.corpus.index import TextIndex
from baca_gui.corpus.labels import mapped
from baca_gui.corpus.near_duplicates import with_near_duplicates
from baca_gui.corpus.splits import Part
from baca_gui.errors import BacaError
from baca_gui.learning import training
from baca_gui.progress import SILENT, Progress
from baca_gui.project import jobs
from baca_gui.project.dataset import Dataset
from baca_gui.project.state import NOT_VALIDATED, Change, Due, State
from baca_gui.project.versions.naming import MAX_NAME_LENGTH, named, version_like
from baca_gui.project.versions.packing import unpack
from baca_gui.project.versions.snapshot import Labelling, Snapshot, class_moves
from baca_gui.project.versions.twins import twin_of
from baca_gui.project.versions.version import Version, find, free_name
from baca_gui.rules.model import Margins, Model
from baca_gui.rules.rule_set import Flag
from baca_gui.wording import counted, listed

# How far below the other baselines a class lies that must not narrow any margin.
_OUT_OF_THE_WAY = 20.0


def restore(state: State, name: str, progress: Progress = SILENT) -> Change:
    """What it replaces is kept as a version first, unless it is one."""
    version = find(state.versions, name)
    state = jobs.refit(state, progress)
    progress.report("Restoring the version")
    now, then = Labelling.of(state), unpack(version, progress)
    then = _renamed(then, class_moves(then, now, state.working))
    check_columns(then.model.rules.columns, state.corpus.cells, state.corpus.name)
    then, notices = _keeping_classes(then, state)
    assert then.edits and then.labelling

    dataset = _dataset_for(then, state.dataset, progress)
    learnt = then.labelling.learnt_among(now.checksums)
    seen = with_near_duplicates(dataset.index, learnt)
    if tested := int(seen[dataset.test_rows].sum()):
        dataset = _without_in_test_set(dataset, seen)
        notices.append(
            f"This version has learnt from {counted(tested, 'test document')}, which left the test set."
        )
    restored = replace(
        state,
        dataset=dataset,
        settings=then.settings,
        edits=then.edits,
        working=_with_classes(replace(then.model, analyzer=dataset.index.analyzer), dataset.classes),
        codebook=then.codebook,
        versions=_with_present_kept(state, version, progress),
        earlier_order=state.class_order,
        twin=None,
        due=Due.NOTHING,
        saw_held_back=False,
        validated=None,
        mined=None,
        below_support=None,
    )
    if seen[dataset.held_back_rows].any():
        model = _with_classes(twin_of(then, dataset, now.checksums, dataset.index, progress), dataset.classes)
        edits = training.without_fitted_weights(then.edits, then.settings)
        twin = replace(restored, edits=edits, working=model, notices=())
        restored = replace(restored, dataset=dataset.as_finished(True), twin=twin)
    relabelled = any(old != new for old, new in then.labelling.label_pairs(now))
    outdated = relabelled or not learnt[restored.dataset.training_rows].all()
    if outdated and not (dataset.holds_back or dataset.has_pool or then.settings.mines_nothing):
        notices.append(NOT_VALIDATED)
    restored = replace(restored, notices=tuple(notices))
    restored = restored.awaiting_training() if outdated else restored
    return Change(f"Restore “{version.name}”", jobs.refit_for_trial(restored, then.model.margins, progress))


def _with_present_kept(state: State, restored: Version, progress: Progress) -> tuple[Version, ...]:
    """Undo lasts only until the project is closed."""
    if state.working is None or version_like(Snapshot.of(state), state.versions, progress):
        return state.versions
    name = free_name(f"Before restoring {restored.name}"[: MAX_NAME_LENGTH - 10].strip(), state.versions)
    return named(state, name, "", progress)


def _renamed(then: Snapshot, moves: Mapping[str, str]) -> Snapshot:
    """With today's names for its classes. Merging is not followed, since that would change its answers."""
    assert then.edits and then.labelling
    model = then.model
    arrivals = Counter(moves.get(name, name) for name in model.classes)
    names = {old: new for old, new in moves.items() if arrivals[new] <= 1}
    if not names:
        return then
    names |= {opposite(old): opposite(new) for old, new in names.items() if old == then.settings.positive}
    classes = [names.get(name, name) for name in model.classes]
    margins = Margins(
        model.min_margin,
        tuple((names.get(name, name), margin) for name, margin in model.class_margins),
        tuple(each._replace(label=names.get(each.label, each.label)) for each in model.shifts),
    )
    model = model.with_classes_mapped(names, tuple(classes if then.settings.positive else sorted(classes)))
    return replace(
        then,
        model=model.with_margins(margins),
        settings=jobs.settings_following(then.settings, names),
        edits=then.edits.with_classes_mapped(names),
        labelling=replace(then.labelling, labels=mapped(then.labelling.labels, names)),
        codebook=then.codebook.with_classes_mapped(names),
    )


def _keeping_classes(then: Snapshot, state: State) -> tuple[Snapshot, list[str]]:
    """A class that has lost its documents stays in a project only by a rule of the expert's."""
    assert then.edits
    if positive := then.settings.positive:
        if positive not in state.corpus.classes:
            raise BacaError(
                f'This version finds "{positive}", which no document is labelled: label some first.'
            )
        return then, []
    rules = then.model.rules
    gone = sorted(set(rules.used_classes).difference(state.corpus.classes, then.edits.shown.used_classes))
    if not gone:
        return then, []
    rows = [
        int(np.where(rules.labels == rules.classes.index(name), rules.influence, -np.inf).argmax())
        for name in gone
    ]
    rules = rules.changed(rows, flags=rules.flags[rows] | np.uint8(Flag.PINNED))
    notice = (
        f"This version gives {listed(gone)}, which no document is labelled any more. "
        "To keep such a class, its strongest rule was pinned."
    )
    return replace(then, model=then.model.with_rules(rules), edits=then.edits.recording(rules.take(rows))), [
        notice
    ]


def _dataset_for(then: Snapshot, dataset: Dataset, progress: Progress) -> Dataset:
    assert then.edits
    corpus, index, split = dataset.corpus, dataset.index, dataset.split
    if index.analyzer != then.model.analyzer:
        index = TextIndex.build(corpus.texts, then.model.analyzer, progress, corpus.cells)
        split = split.covering(corpus, Examples.of(index, corpus.labels))
    dataset = replace(dataset, index=index, split=split, positive=then.settings.positive, finished=False)
    return dataset.with_rule_classes(then.edits.shown.used_classes)


def _without_in_test_set(dataset: Dataset, seen: NDArray[np.bool_]) -> Dataset:
    """What was learnt from cannot be unseen."""
    parts = dataset.split.parts
    parts = np.where(seen & (parts == Part.TEST), np.uint8(Part.TRAINING), parts)
    return replace(dataset, split=replace(dataset.split, parts=parts))


def _with_classes(model: Model, classes: tuple[str, ...]) -> Model:
    """A newer class has no rule, so it never wins. Where margins decide, it must not come second either."""
    widened = model.with_classes(classes)
    if widened is model or not model.min_margins.any():
        return widened
    new = [name not in model.classes for name in classes]
    return replace(widened, baselines=np.where(new, widened.baselines - _OUT_OF_THE_WAY, widened.baselines))
