"""A random sample to label, for a project that has too few labels to be scored on."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from baca_gui.corpus.near_duplicates import with_near_duplicates
from baca_gui.corpus.origins import MAX_OVERWRITTEN_SHARE, MIN_SAMPLE, Origin, drawing_order, drawn
from baca_gui.corpus.splits import Part
from baca_gui.evaluation.cross_validation import obstacle
from baca_gui.evaluation.metrics import Scores
from baca_gui.learning.training import without_fitted_weights
from baca_gui.learning.unlabelled.use import seeds_among
from baca_gui.project.dataset import Dataset
from baca_gui.project.state import Change, Due, State
from baca_gui.wording import counted

SAMPLE_SIZE = 50  # By judgement.
OFFER = "Label a random sample"
_NEXT_SAMPLE = 100
# Below this, whole points would hide the gain.
_FINE_REACH = 0.02


def draw(dataset: Dataset, size: int = SAMPLE_SIZE) -> NDArray[np.intp]:
    """The rows to label next."""
    rows = candidates(dataset)
    return rows[np.argsort(drawing_order(dataset.index)[rows], kind="stable")[:size]]


def candidates(dataset: Dataset) -> NDArray[np.intp]:
    """Documents labelled in bulk or by choice are among them: the rest alone would be no fair sample."""
    if len(rows := _to_check(dataset)):
        return rows
    origins = dataset.origins
    wanted = ~drawn(origins, dataset.examples.labelled) & (origins != Origin.CLASSIFIED)
    wanted &= np.diff(dataset.index.token_starts) > 0
    if dataset.split.plan.date_column:
        wanted &= dataset.split.parts != Part.TRAINING
    return np.flatnonzero(wanted)


def _to_check(dataset: Dataset) -> NDArray[np.intp]:
    """Drawn documents whose labels were changed in bulk, in the parts that count only as far as checked."""
    origins, parts, examples = dataset.origins, dataset.split.parts, dataset.examples
    overwritten = origins == Origin.OVERWRITTEN
    if dataset.large:
        overwritten &= parts != Part.TRAINING
    for part in np.unique(parts[overwritten]):
        inside = parts == part
        rest = inside & examples.labelled & drawn(origins, examples.labelled) & ~overwritten
        if np.count_nonzero(inside & overwritten) <= MAX_OVERWRITTEN_SHARE * np.count_nonzero(rest):
            overwritten &= ~inside
    return np.flatnonzero(overwritten)


def still_needed(dataset: Dataset) -> int:
    """How many more of `draw` must be labelled before there is a figure."""
    needed = max(1, MIN_SAMPLE - int(np.count_nonzero(dataset.origins == Origin.SAMPLE)))
    return min(len(_to_check(dataset)) or needed, needed)


def label_sample(state: State, labels: Mapping[int, Sequence[str]]) -> Change:
    """For rows that `draw` gave. They are held back if that leaves seeds or most labels to learn from.

    The rules are mined again, since they may have been learnt from some of these documents.
    """
    dataset, rows = state.dataset, np.fromiter(labels, np.intp, len(labels))
    parts = dataset.split.parts.copy()
    sampled = with_near_duplicates(dataset.index, rows[dataset.origins[rows] != Origin.OVERWRITTEN])
    others = dataset.examples.labelled & (dataset.origins != Origin.SAMPLE)
    to_learn_from = np.count_nonzero(others & ~sampled) + len(seeds_among(state.edits))
    if to_learn_from > np.count_nonzero(others & sampled):
        parts[sampled & (parts == Part.TRAINING)] = Part.HELD_BACK
    dataset = replace(dataset.relabelled(labels, Origin.SAMPLE), split=replace(dataset.split, parts=parts))
    edits = without_fitted_weights(state.edits, state.settings)
    if state.working and np.isin(dataset.held_back_rows, state.dataset.training_rows, kind="table").any():
        state = replace(state, saw_held_back=not dataset.finished)
    state = state.edited(Due.RULES, dataset=dataset, edits=edits, unsure=state.unsure.difference(labels))
    return Change(f"Label a random sample of {counted(len(labels), 'document')}", state)


def why_unscored(dataset: Dataset) -> str:
    """The reason to show when the live figures are not `fair`."""
    if dataset.has_pool:
        return "Among unlabelled documents the right answers are not known."
    too_alike = "The documents are too few, or too alike, to leave any out."
    return _checking_advice(dataset) or obstacle(dataset.training) or too_alike


def advice(dataset: Dataset, scores: Scores) -> str:
    """Why it would be worth labelling a sample although there are figures, if it would."""
    sampled = bool((dataset.origins == Origin.SAMPLE).any())
    return _checking_advice(dataset) or (accuracy_outlook(dataset, scores) if sampled else "")


def next_sample(dataset: Dataset) -> int:
    """How many more random labels to speak of."""
    return 0 if dataset.has_pool else min(_NEXT_SAMPLE, len(candidates(dataset)))


def accuracy_outlook(dataset: Dataset, scores: Scores) -> str:
    """What more random labels would give, if the rules erred on them as on those so far."""
    if not (scores.documents and (more := next_sample(dataset))):
        return ""
    later = replace(scores, independent_share=scores.independent_share * (1 + more / scores.documents))
    now, then = (high - low for low, high in (scores.accuracy_interval, later.accuracy_interval))
    # Not "±": near 100% it lies nearly all below the figure.
    return outlook("The accuracy's interval is {} points wide", now, then, more)


def outlook(opening: str, now: float, then: float, more: int) -> str:
    """An interval's size as a share: `now`, which fills in the `opening`, and after `more` random labels."""
    before, after = (f"{100 * each:.{int(then < _FINE_REACH)}f}" for each in (now, then))
    narrows = float(after) < float(before)
    gain = f"would narrow that to about {after}" if narrows else "would hardly narrow that"
    return f"{opening.format(before)}; {counted(more, 'more random label')} {gain}."


def _checking_advice(dataset: Dataset) -> str:
    if not (waiting := len(_to_check(dataset))) or (dataset.checked_afresh and dataset.holds_back):
        return ""
    return (
        f"Labels were changed in bulk, or doubted, for {counted(waiting, 'document')} kept for scoring. "
        "The others alone could flatter the rules, so they count again once you have labelled those "
        "one by one."
    )
