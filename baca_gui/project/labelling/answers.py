"""What the user says about a document that the Label page offers."""

from collections.abc import Sequence
from dataclasses import replace
from functools import cache
from operator import eq
from typing import NamedTuple

import numpy as np

from baca_gui.corpus.labels import spelling_key
from baca_gui.corpus.near_duplicates import groups
from baca_gui.corpus.origins import Origin, drawn
from baca_gui.learning.training import within_reach
from baca_gui.project.dataset import Dataset
from baca_gui.project.measuring import sampling
from baca_gui.project.state import Change, Due, State
from baca_gui.wording import listed

MAX_COMPARED_COPIES = 5000
_HEAD_CHARACTERS = 200


class Offer(NamedTuple):
    """A document that the user is asked to label."""

    row: int
    check: bool = False
    """Drawn at random: its guess is hidden, and its label scores the rules."""


def can_learn(state: State) -> bool:
    return len(state.classes) > 1


def copies(dataset: Dataset, row: int) -> list[int]:
    """It, and the others with the same text. A mere near-duplicate may be of another class."""
    texts, group = dataset.corpus.texts, groups(dataset.index)
    alike = np.flatnonzero(group == group[row])[:MAX_COMPARED_COPIES].tolist()
    head, key = _head(texts[row]), cache(lambda each: spelling_key(texts[each]))

    def is_copy(other: int) -> bool:
        if texts[other] == texts[row]:
            return True
        # A long text is slow to normalise, and most differ early on.
        return all(map(eq, head, _head(texts[other]))) and key(other) == key(row)

    return [row, *(each for each in alike if each != row and is_copy(each))]


def _head(text: str) -> str:
    """How its `spelling_key` begins. The cut may have changed the last word."""
    return spelling_key(text[:_HEAD_CHARACTERS]).rpartition(" ")[0]


def label(state: State, offer: Offer, names: Sequence[str]) -> Change:
    """Its copies get the labels too, unless they have their own. The rules are then learnt again."""
    dataset = state.dataset
    row, *others = copies(dataset, offer.row)
    if offer.check:
        # They were drawn along with it, whatever they had been labelled by choice.
        labelled = np.array([bool(state.corpus.labels[each]) for each in others], bool)
        own = drawn(dataset.origins[others], labelled) & (dataset.origins[others] != Origin.OVERWRITTEN)
    else:
        own = np.array([bool(state.corpus.labels[each]) for each in others], bool)
    labels = dict.fromkeys([row, *(each for each, kept in zip(others, own, strict=True) if not kept)], names)
    if offer.check:
        state = sampling.label_sample(state, labels).state
    else:
        state = state.edited(Due.RULES, dataset=dataset.relabelled(labels, Origin.QUEUE))
        if state.settings.untrained:
            # A check only measures the rules that were written, but this label is given to be learnt from.
            wanted = state.settings.changed(untrained=False)
            state = replace(state, settings=within_reach(state.dataset.training, wanted, state.edits))
    if state.working is None and can_learn(state):
        state = replace(state, due=Due.RULES)
    return Change(f"Label document {row + 1:,} as {listed(names)}", state)


def skip(state: State, offer: Offer) -> Change:
    """It stays unlabelled, and is offered again only if it is drawn for the check."""
    return Change(f"Skip document {offer.row + 1:,}", replace(state, unsure=state.unsure | {offer.row}))


def offer_skipped_again(state: State) -> Change:
    return Change("Offer the skipped documents again", replace(state, unsure=frozenset()))


def with_model_of(state: State, earlier: State) -> State:
    """With the model that was learnt before the last few labels came. A refit stays due."""
    if earlier.working is None or state.twin or not set(earlier.classes) <= set(state.classes):
        return state
    return replace(state, working=earlier.model.with_classes(state.classes), notices=earlier.notices)
