"""The expert's quick changes to thresholds, words and labels. Each leaves any refit due."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace

import numpy as np

from baca_gui.corpus.origins import Origin
from baca_gui.errors import BacaError
from baca_gui.evaluation.target_precision import missed_share
from baca_gui.learning import training
from baca_gui.project.editing import local_support
from baca_gui.project.state import Change, Due, State
from baca_gui.rules.edits import Ban, Edits
from baca_gui.rules.model import Margins, Model
from baca_gui.settings import Settings, SupportRange, Thresholds
from baca_gui.wording import counted, listed


def set_support(state: State, label: str, support: SupportRange) -> Change:
    thresholds = state.settings.thresholds.with_class(label, support)
    return set_thresholds(state, thresholds, f"Support of {listed([label])}: {support}")


def set_thresholds(state: State, thresholds: Thresholds, label: str = "Change support") -> Change:
    """Moves or derives the rules at once, if the method can. Else rules are masked until they are mined."""
    settings, mined = state.settings.with_thresholds(thresholds), state.mined
    if state.working is None:
        return Change(label, state.edited(Due.NOTHING, settings=settings))
    if local_support.is_local(state, settings):
        moved = local_support.with_supports(state, settings)
        return Change(label, moved.edited(Due.WEIGHTS))
    at_once = settings.chosen_method.fits_at_once
    if at_once and mined and mined.serves(state.dataset.training, settings, state.edits):
        result = training.fit(mined, settings, state.edits)
        state = replace(state, due=Due.NOTHING, notices=result.notices)
        return Change(label, state.edited(Due.FIGURES, settings=settings, working=result.model))
    rules = state.model.rules
    floors = np.array([thresholds.of(name).floor for name in rules.classes])
    working = state.model.with_rules(state.edits.without_mined(rules, rules.support < floors[rules.labels]))
    return Change(label, state.edited(Due.RULES, settings=settings, working=working))


def set_rules_per_class(state: State, size: int | str, fitted: Model | None = None) -> Change:
    """`fitted` is this state's model at that size, if the size-against-accuracy curve has it."""
    settings = state.settings.changed(rules_per_class=size)
    # Only a fit knows which rules of that size a raised support sets aside.
    fitted = fitted if local_support.as_mined(settings) == settings else None
    due, working = (Due.FIGURES, fitted) if fitted else (Due.RULES, state.working)
    return Change(f"Rules per class: {size or 'all'}", state.edited(due, settings=settings, working=working))


def set_target_precision(state: State, target: float | None, label: str | None = None) -> Change:
    """For one class, or for the rest. None takes the target away."""
    scope = f" for {listed([label])}" if label else ""
    step = f"Target precision{scope}: {100 * target:g}%" if target else f"No target{scope or ' precision'}"
    return Change(step, _with_margin_settings(state, state.settings.with_target(label, target)))


def set_class_target(
    state: State, label: str, recall: float | None = None, precision: float | None = None
) -> Change:
    """One of the two, in place of any target that the class has; or neither."""
    if not recall:
        return set_target_precision(state, precision, label)
    step = f"Miss at most {missed_share(recall)} of {listed([label])}"
    return Change(step, _with_margin_settings(state, state.settings.with_class_target(label, recall)))


def decide_on_all(state: State) -> Change:
    settings = state.settings.without_margins().changed(class_recall=state.settings.class_recall)
    return Change("Decide on every document", _with_margin_settings(state, settings))


def _with_margin_settings(state: State, settings: Settings) -> State:
    working = state.working
    if working and not settings.has_target:
        working = working.with_margins(Margins(settings.min_margin))
    return state.edited(Due.FIGURES, settings=settings, working=working)


def ban_words(state: State, words: Sequence[str], label: str | None = None) -> Change:
    """No mined rule of this class, or of any, will use them. The expert's own rules are left alone."""
    for word in words:
        if len(state.analyzer.typed_words(word)) != 1:
            raise BacaError(f"“{word}” is not one word: ban words one at a time.")
    bans = tuple(dict.fromkeys([*state.edits.bans, *(Ban(word.strip(), label) for word in words)]))
    scope = f" for {listed([label])}" if label else ""
    return Change(f"Ban {listed(words)}{scope}", _with_word_limits(state, replace(state.edits, bans=bans)))


def set_stop_words(state: State, words: Iterable[str], bans: Sequence[Ban] | None = None) -> Change:
    """`words` is the whole list, kept as its difference from the language's own; `bans` replace all bans."""
    wanted, default = set(words), set(state.analyzer.stop_words)
    added, removed = tuple(sorted(wanted - default)), tuple(sorted(default - wanted))
    edits = replace(state.edits, stop_words_added=added, stop_words_removed=removed)
    if bans is None:
        return Change("Edit the stop list", _with_word_limits(state, edits))
    return Change("Change the words left out", _with_word_limits(state, replace(edits, bans=tuple(bans))))


def relabel(state: State, labels: Mapping[int, Sequence[str]], how: Origin | None = None) -> Change:
    """New labels for corpus rows; none makes a document unlabelled. Several count as given in bulk."""
    dataset = state.dataset.relabelled(labels, how or (Origin.BULK if len(labels) > 1 else Origin.PICKED))
    if len(labels) == 1:
        ((row, names),) = labels.items()
        label = f"Label document {row + 1:,} as {listed(names) or 'unknown'}"
    else:
        label = f"Relabel {counted(len(labels), 'document')}"
    # In a search, each judgement changes which unread documents the rules are learnt from.
    due = Due.RULES if dataset.positive else Due.COUNTS
    state = replace(state, checked_labels=state.checked_labels.difference(labels))
    return Change(label, state.edited(due, dataset=dataset, unsure=state.unsure.difference(labels)))


def _with_word_limits(state: State, edits: Edits) -> State:
    if state.working is None:
        return state.edited(Due.NOTHING, edits=edits)
    before, after = (each.banned_terms(state.analyzer) for each in (state.edits, edits))
    if any(terms - after.get(label, set()) for label, terms in before.items()):
        state = state.awaiting_training()
    rules = state.model.rules
    rules = edits.without_mined(rules, edits.banned_among(rules, state.analyzer))
    working = state.model.with_rules(rules).without_importance(after[None])
    return state.edited(Due.WEIGHTS, edits=edits, working=working)
