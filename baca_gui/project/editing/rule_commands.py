"""The expert's edits to rules. Each is quick, changes the model at once, and leaves any refit due."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
from numpy.typing import ArrayLike

from baca_gui.corpus.labels import spelling_key
from baca_gui.errors import BacaError
from baca_gui.learning import training
from baca_gui.learning.own_rules import with_one_vote
from baca_gui.project.state import Change, Due, State
from baca_gui.rules.conditions import Condition
from baca_gui.rules.edits import joined_notes
from baca_gui.rules.rule_set import EXPERTS, INACTIVE, Flag, RuleSet
from baca_gui.rules.syntax import parse
from baca_gui.wording import counted, listed

MAX_WEIGHT = 1000.0


def write_rule(state: State, text: str, label: str, always: bool = False) -> Change:
    """Writing a rule that is already there, or was deleted, makes it the expert's own."""
    rule = typed_rule(state, text, label).flagged(add=Flag.ALWAYS if always else 0)
    return Change(f"Add {_named(rule)}", with_written(state, rule))


def rewrite_rule(state: State, rule_id: int, text: str, label: str | None = None) -> Change:
    """The old rule is deleted; its note, its switch, its sign and a typed weight pass to the new one."""
    old = _chosen(state, [rule_id])
    new = typed_rule(state, text, label or old.label(0))
    return Change(f"Change {_named(old)} to {_named(new)}", with_rewritten(state, [rule_id], new))


def with_rewritten(state: State, ids: ArrayLike, new: RuleSet) -> State:
    """With each of the new rules in the place of the rule that has that id."""
    old = _chosen(state, ids)
    old = old.take(old.rows_of(ids))
    flags = new.flags | old.flagged(remove=Flag.OTHERWISE).flags
    return with_written(state, new.changed(notes=old.notes, weight=old.weight, flags=flags), replacing=old)


def set_class(state: State, ids: ArrayLike, label: str, copy: bool = False) -> Change:
    old = _chosen(state, ids)
    label = class_named(state, label)
    new = replace(old, classes=(label,), labels=np.zeros_like(old.labels)).distinct()
    # A vote against one class says nothing about another.
    new = new.changed(~new.has(Flag.FIXED) & (new.weight < 0), weight=1)
    state = with_written(state, new, replacing=None if copy else old)
    return Change(f"{'Copy' if copy else 'Move'} {_named(old)} to {listed([label])}", state)


def set_weight(state: State, ids: ArrayLike, weight: float | Sequence[float] | None) -> Change:
    """A typed weight, or one for each id, is fixed. None hands it back to be fitted."""
    rules = _chosen(state, ids)
    if weight is None:
        # A fit keeps a weight's sign, so it must not start from the typed one.
        rules = rules.changed(rules.has(Flag.FIXED), weight=state.model.unfitted_weight)
        rules = rules.flagged(add=Flag.PINNED, remove=Flag.FIXED)
        return Change(f"Fit the weight of {_named(rules)}", recorded(state, rules))
    for each in np.ravel(weight):
        check_weight(each)
    rules = rules.changed(rules.rows_of(ids) if np.ndim(weight) else slice(None), weight=weight)
    label = f"Set the weight of {_named(rules)}" + ("" if np.ndim(weight) else f" to {weight:g}")
    return Change(label, recorded(state, rules.flagged(add=Flag.FIXED)))


def check_weight(weight: float) -> None:
    if not -MAX_WEIGHT <= weight <= MAX_WEIGHT:
        raise BacaError(f"A weight is a number from {-MAX_WEIGHT:g} to {MAX_WEIGHT:g}.")


def delete_rules(state: State, ids: ArrayLike) -> Change:
    rules = _chosen(state, ids)
    return Change(f"Delete {_named(rules)}", recorded(state, rules.flagged(add=Flag.DELETED)))


def restore_rules(state: State, ids: ArrayLike) -> Change:
    """Brings deleted rules back."""
    rules = state.edits.rules.take(state.edits.rules.among(ids)).flagged(remove=Flag.DELETED)
    return Change(f"Restore {_named(rules)}", with_written(state, rules))


def set_enabled(state: State, ids: ArrayLike, enabled: bool) -> Change:
    rules = _switched(_chosen(state, ids), Flag.OFF, not enabled)
    return Change(f"Switch {'on' if enabled else 'off'} {_named(rules)}", recorded(state, rules))


def set_pinned(state: State, ids: ArrayLike, pinned: bool) -> Change:
    """A pinned rule stays through every retraining, whatever its support."""
    rules = _switched(_chosen(state, ids), Flag.PINNED, pinned)
    if not pinned and (rules.notes[~rules.has(EXPERTS)] != "").any():
        raise BacaError(
            "A rule with a note stays pinned, so that the note is not lost: clear the note first."
        )
    state = recorded(state, rules, Due.NOTHING)
    return Change(f"{'Pin' if pinned else 'Unpin'} {_named(rules)}", state)


def set_always(state: State, ids: ArrayLike, always: bool) -> Change:
    rules = _switched(_chosen(state, ids), Flag.ALWAYS, always).flagged(add=Flag.PINNED)
    label = f"Make {_named(rules)} always decide" if always else f"Make {_named(rules)} vote"
    return Change(label, recorded(state, rules))


def move_always(state: State, rule_id: int, steps: int) -> Change:
    """Moves an "always" rule earlier (negative) or later. The earliest that matches decides."""
    rules = state.edits.rules
    rows = np.flatnonzero(rules.has(Flag.ALWAYS) & ~rules.has(Flag.DELETED)).tolist()
    row = int(rules.rows_of([rule_id])[0])
    if row not in rows:
        raise BacaError("Only “always” rules have an order.")
    moved = [each for each in rows if each != row]
    moved.insert(max(0, rows.index(row) + steps), row)
    order = np.arange(len(rules))
    order[rows] = moved
    edits = replace(state.edits, rules=rules.take(order))
    working = state.model.with_rules(edits.applied_to(state.model.rules))
    label = f"Move {_named(rules.take([row]))} {'earlier' if steps < 0 else 'later'}"
    return Change(label, state.edited(Due.FIGURES, edits=edits, working=working))


def set_note(state: State, ids: ArrayLike, note: str | Sequence[str]) -> Change:
    """One note, or one for each id. A note pins its rule: otherwise retraining could take both away."""
    rules = _chosen(state, ids)
    rules = rules.changed(slice(None) if isinstance(note, str) else rules.rows_of(ids), notes=note)
    noted = rules.notes != ""
    rules = rules.changed(noted, flags=rules.flagged(add=Flag.PINNED).flags[noted])
    return Change(f"Note on {_named(rules)}", recorded(state, rules, Due.NOTHING))


def parsed(state: State, text: str) -> Condition:
    """With the project's columns and lists."""
    return parse(text, state.analyzer, state.dataset.index.columns, state.edits.lists)


def typed_rule(state: State, text: str, label: str) -> RuleSet:
    return typed_rules(state, [(text, label)])


def typed_rules(state: State, rules: Sequence[tuple[str, str]]) -> RuleSet:
    """Parses pairs of a rule's text and its class."""
    names = {label: class_named(state, label) for label in {label for _, label in rules}}
    classes = sorted(set(names.values()))
    labels = [classes.index(names[label]) for _, label in rules]
    expressions = [parsed(state, text) for text, _ in rules]
    return RuleSet.from_expressions(classes, labels, expressions).flagged(add=Flag.WRITTEN)


def with_written(state: State, rules: RuleSet, replacing: RuleSet | None = None) -> State:
    """The state with these as the expert's own rules, counted and weighed."""
    if replacing is not None:
        # Recorded first, so that a rule that replaces itself stays.
        state = recorded(state, replacing.flagged(add=Flag.DELETED))
    state = state.ready_for_rules()
    if rules.has(Flag.OTHERWISE).any():
        earlier = state.model.rules.take(state.model.rules.has(Flag.OTHERWISE))
        state = recorded(state, earlier.take(~earlier.among(rules.ids)).flagged(add=Flag.DELETED))
    state = state.ready_for_rules()
    present = state.model.rules
    rules = _keeping_work_on(rules, present).flagged(add=Flag.WRITTEN)
    state = state.edited(Due.WEIGHTS, edits=state.edits.recording(rules))

    examples = state.mined.inputs.examples if state.mined else state.dataset.training
    return recorded(state, training.with_first_weights(state.model, rules, examples, state.settings))


def _keeping_work_on(rules: RuleSet, present: RuleSet) -> RuleSet:
    """A rule that is written again keeps the note, weight and standing that it has."""
    twins = present.rows_of(rules.ids)
    rows = np.flatnonzero(twins >= 0)
    new, old = rules.take(rows), present.take(twins[rows])
    notes = list(map(joined_notes, zip(old.notes, new.notes, strict=True)))
    weight = np.where(new.has(Flag.FIXED), new.weight, old.weight)
    return rules.changed(
        rows, notes=notes, weight=weight, flags=new.flags | old.flagged(remove=INACTIVE).flags
    )


def recorded(state: State, touched: RuleSet, due: Due = Due.WEIGHTS) -> State:
    """Stores these changed rules in both the edits and the model."""
    touched = with_one_vote(touched) if state.settings.mines_nothing else touched
    edits = state.edits.recording(touched)
    rules = state.model.rules
    rows = rules.rows_of(touched.ids)
    found = rows >= 0
    columns = {name: getattr(touched, name)[found] for name in ("flags", "weight", "notes", "typed")}
    rules = rules.changed(rows[found], **columns).joined(touched.take(~found))
    # Only the order of "always" rules matters, and keeping any other saves copying a large model.
    rules = (
        edits.applied_to(rules) if touched.has(Flag.ALWAYS).any() else rules.take(~rules.has(Flag.DELETED))
    )
    return state.edited(due, edits=edits, working=state.model.with_rules(rules))


def _chosen(state: State, ids: ArrayLike) -> RuleSet:
    rules = state.model.rules.take(state.model.rules.among(ids))
    if not len(rules):
        raise BacaError("That rule is no longer in the model: select another.")
    return rules


def _switched(rules: RuleSet, flag: Flag, on: bool) -> RuleSet:
    return rules.flagged(add=flag) if on else rules.flagged(remove=flag)


def class_named(state: State, label: str) -> str:
    """A known class however it is spelled, or else a new one."""
    label = " ".join(label.split())
    if label in state.classes:
        return label
    known = {spelling_key(name): name for name in state.classes}.get(spelling_key(label))
    if known is None and (not label or not state.dataset.admits(label)):
        raise BacaError(f"Choose the rule's class: {listed(state.classes)}.")
    return known or label


def _named(rules: RuleSet) -> str:
    return f"“{rules.text(0)}”" if len(rules) == 1 else counted(len(rules), "rule")
