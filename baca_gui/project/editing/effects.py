"""What an edit fixes and breaks itself, apart from what the refit after it moves."""

import numpy as np
from numpy.typing import NDArray

from baca_gui.evaluation.metrics import rightly_labelled
from baca_gui.evaluation.results import Effect
from baca_gui.project.guidance import decisions, word_limits
from baca_gui.project.state import Due, State
from baca_gui.rules.rule_set import Flag


def effect_of(before: State, after: State) -> Effect:
    """A change counts as the edit's if taking the edited rules back, and nothing else, would undo it."""
    whole = after.checked.since(before.checked)
    changed = np.concatenate([whole.fixes, whole.breaks])
    refitted = after.measured.due < Due.WEIGHTS
    edited = _edited_rules(before, after) if refitted and len(changed) else None
    if edited is None:
        return whole
    model = after.measured.model
    old = before.measured.model.rules.with_classes(model.classes)
    reverted = model.with_rules(
        old.take(old.among(edited)).joined(model.rules.take(~model.rules.among(edited)))
    )
    examples = after.dataset.examples.take(changed)
    right = rightly_labelled(examples.truth, reverted.classify(examples.index, reasons=False).chosen)
    fixed = np.arange(len(changed)) < len(whole.fixes)
    own = right != fixed
    return Effect(changed[own & fixed], changed[own & ~fixed], whole.source, np.sort(changed[~own]))


def _edited_rules(before: State, after: State) -> NDArray[np.int64] | None:
    """The ids of the rules that were edited, came or went. None if the step was no edit of rules or words."""
    if (
        before.edits is after.edits
        or before.corpus is not after.corpus
        or before.dataset.index is not after.dataset.index
        or before.settings != after.settings
    ):
        return None
    old, new = before.measured.model.rules, after.measured.model.rules
    ids = {each for each, _ in decisions(before.edits).items() ^ decisions(after.edits).items()}
    ids |= set(np.setxor1d(before.edits.rules.ids, after.edits.rules.ids).tolist())
    if word_limits(before.edits) != word_limits(after.edits):
        ids |= set(np.setxor1d(old.ids, new.ids).tolist())
    for each in set(new.lists).difference(old.lists):
        ids |= set(new.ids[new.using_list(each)].tolist())
    # They are put back together, since their order decides.
    ids |= set(old.ids[old.has(Flag.ALWAYS)].tolist())
    return np.array(sorted(ids), old.ids.dtype)
