"""Saying what the differences of a merge are, and making them through the window's own commands."""

from collections.abc import Sequence
from typing import Any

from baca_gui.progress import SILENT, Progress
from baca_gui.project.editing import rule_commands
from baca_gui.project.state import State
from baca_gui.rules.merge import Aspect, Difference, RuleState
from baca_gui.rules.rule_set import Flag, RuleSet

_SWITCHES = {
    Aspect.ON: ("switched off", "switched on"),
    Aspect.ALWAYS: ("votes", "always decides"),
    Aspect.PINNED: ("not pinned", "pinned"),
    Aspect.WRITTEN: ("mined", "written"),
}
_DECISIONS = (Aspect.WEIGHT, Aspect.ON, Aspect.ALWAYS, Aspect.PINNED, Aspect.NOTE)


def their_side(difference: Difference) -> str:
    if difference.aspect is Aspect.ADDED:
        added = [] if difference.conflict and not difference.ours else ["added"]
        return ", ".join([*added, *_decisions(difference.rule)]) or "kept"
    if difference.aspect is Aspect.ORDER:
        return "decides first, in a new order of the “always” rules"
    if difference.aspect is Aspect.WORDING:
        (text, label), was = difference.theirs, difference.rule.wording
        parts = {f"changed to “{text}”": text != was.text, f"moved to {label}": label != was.label}
        return ", ".join(part for part, differs in parts.items() if differs)
    return "deleted" if difference.aspect is Aspect.DELETED else _said(difference.aspect, difference.theirs)


def our_side(difference: Difference) -> str:
    if difference.aspect is Aspect.ADDED and difference.ours:
        return f"this rule gives {difference.ours.wording.label}"
    if difference.aspect is Aspect.ADDED:
        return "no longer there" if difference.conflict else ""
    if difference.aspect is Aspect.DELETED:
        return ", ".join([_said(Aspect.WRITTEN, difference.rule.written), *_decisions(difference.rule)])
    if difference.aspect is Aspect.ORDER:
        return "another order"
    return "" if difference.aspect is Aspect.WORDING else _said(difference.aspect, difference.ours)


def _said(aspect: Aspect, value: Any) -> str:
    if aspect is Aspect.WEIGHT:
        return "weight fitted" if value is None else f"weight {value:g}"
    if aspect is Aspect.NOTE:
        return f"note “{' '.join(value.split())}”" if value else "no note"
    return _SWITCHES[aspect][value]


def _decisions(rule: RuleState) -> list[str]:
    return [_said(aspect, value) for aspect, value in _beyond_default(rule).items()]


def _beyond_default(rule: RuleState) -> dict[Aspect, Any]:
    values = {aspect: getattr(rule, aspect.value) for aspect in _DECISIONS}
    return {each: value for each, value in values.items() if value != RuleState._field_defaults[each.value]}


def applied(
    state: State,
    differences: Sequence[Difference],
    progress: Progress = SILENT,
    source: RuleSet | None = None,
) -> State:
    """Each kind of change is one command for all its rules, and the one refit is left due.

    Rules that are added come from `source`, if there is one, and are otherwise parsed from their wording.
    """
    progress.report("Changing the rules")
    wanted: dict[Aspect, dict[int, Any]] = {aspect: {} for aspect in Aspect}
    for difference in differences:
        wanted[difference.aspect][difference.rule_id] = difference.theirs
    for rule_id, rule in wanted[Aspect.ADDED].items():
        for aspect, value in _beyond_default(rule).items():
            wanted[aspect][rule_id] = value

    new_ids: dict[int, int] = {}
    if adopted := [each for each, written in wanted[Aspect.WRITTEN].items() if written]:
        rules = state.model.rules
        state = rule_commands.with_written(state, rules.take(rules.among(adopted)))
    if wanted[Aspect.DELETED]:
        state = rule_commands.delete_rules(state, list(wanted[Aspect.DELETED])).state
    if reworded := wanted[Aspect.WORDING]:
        rules = rule_commands.typed_rules(state, list(reworded.values()))
        new_ids.update(zip(reworded, rules.ids.tolist(), strict=True))
        state = rule_commands.with_rewritten(state, list(reworded), rules)
    if (added := wanted[Aspect.ADDED]) and source is not None:
        state = rule_commands.with_written(state, source.take(source.among(list(added))))
    elif added:
        rules = rule_commands.typed_rules(state, [rule.wording for rule in added.values()])
        new_ids.update(zip(added, rules.ids.tolist(), strict=True))
        state = rule_commands.with_written(state, rules.distinct())
    progress.check()
    wanted = {aspect: {new_ids.get(k, k): v for k, v in each.items()} for aspect, each in wanted.items()}
    state = _with_decisions(state, wanted)
    if disowned := [each for each, written in wanted[Aspect.WRITTEN].items() if not written]:
        rules = state.model.rules
        state = rule_commands.recorded(state, rules.take(rules.among(disowned)).flagged(remove=Flag.WRITTEN))
    for order in wanted[Aspect.ORDER].values():
        state = _in_order(state, [new_ids.get(each, each) for each in order])
    return state


def _with_decisions(state: State, wanted: dict[Aspect, dict[int, Any]]) -> State:
    for aspect, command in ((Aspect.WEIGHT, rule_commands.set_weight), (Aspect.NOTE, rule_commands.set_note)):
        if values := {each: value for each, value in wanted[aspect].items() if value is not None}:
            state = command(state, list(values), list(values.values())).state
    if released := [each for each, weight in wanted[Aspect.WEIGHT].items() if weight is None]:
        state = rule_commands.set_weight(state, released, None).state
    # A note keeps its rule pinned, whichever side wrote it.
    rules = state.edits.shown
    noted = set(rules.ids[rules.notes != ""].tolist())
    wanted[Aspect.PINNED] = {
        each: on for each, on in wanted[Aspect.PINNED].items() if on or each not in noted
    }
    for aspect, switch in (
        (Aspect.ON, rule_commands.set_enabled),
        (Aspect.ALWAYS, rule_commands.set_always),
        (Aspect.PINNED, rule_commands.set_pinned),
    ):
        for value in (True, False):
            if ids := [each for each, on in wanted[aspect].items() if on == value]:
                state = switch(state, ids, value).state
    return state


def _in_order(state: State, order: list[int]) -> State:
    """The listed "always" rules take one another's places, and any other keeps its own."""
    rules = state.edits.shown
    now: list[int] = rules.ids[rules.has(Flag.ALWAYS)].tolist()
    listed = set(order).intersection(now)
    turns = (each for each in order if each in listed)
    for place, rule_id in enumerate([next(turns) if each in listed else each for each in now]):
        if steps := place - now.index(rule_id):
            state = rule_commands.move_always(state, rule_id, steps).state
            now.insert(place, now.pop(place - steps))
    return state
