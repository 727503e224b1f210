"""Merging what is neither a rule nor a label: words left out, lists, the codebook, settings and marks."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Any, NamedTuple

from baca_gui.corpus.splits import SplitPlan
from baca_gui.progress import Progress
from baca_gui.project import jobs
from baca_gui.project.editing import commands, list_commands
from baca_gui.project.merging.comparison import Changed, Comparison
from baca_gui.project.merging.decisions import DEFAULTS, ROW_MARKS, SUPPORTS, Key, rule_keys
from baca_gui.project.screening_log import Target
from baca_gui.project.state import Due, State
from baca_gui.project.themes.codebook import ThemeName
from baca_gui.rules.conditions import WordList
from baca_gui.rules.edits import Ban, Edits
from baca_gui.rules.rule_set import Flag
from baca_gui.settings import SETTINGS, Settings
from baca_gui.wording import counted


class Edit(NamedTuple):
    """One thing that they decided and ours does not have yet. A side that has no decision holds None."""

    key: Key
    name: str
    theirs: Any
    ours: Any
    conflict: bool

    @property
    def sides(self) -> tuple[str, str]:
        """Theirs and ours, in words."""
        return _said(self.key, self.theirs), _said(self.key, self.ours)


# By kind: the name of the thing, and what is said if it is there or not.
_WORDING = {
    "ban": ("Word “{}”", "banned", "not banned"),
    "stop_words_added": ("Word “{}”", "on the stop list", "not on the stop list"),
    "stop_words_removed": ("Word “{}”", "off the stop list", "on the stop list"),
    "ignored_lines": ("Line “{}”", "ignored", "not ignored"),
    "list": ("", "in the list", "not there"),
    "split": ("Split", "", ""),
    "definition": ("Definition", "“{}”", "none"),
    "theme": ("Theme “{}”", "named", "not named"),
    "support": ("Support", "{}", "as by default"),
    "target": ("Target", "{0[0]} of {0[1]:.1%}", "none"),
    "stopping": ("Stopping test", "{}", str(Target())),
    "unsure": ("Document {}", "skipped or unsure", "not skipped"),
    "checked_labels": ("Document {}", "label checked", "label not checked"),
    "reason": ("Document {}", "excluded as “{}”", "no reason"),
}


def _said(key: Key, value: Any) -> str:
    if key.kind == "setting":
        value = getattr(DEFAULTS, key.name) if value is None else value
        text = ", ".join(value) if isinstance(value, tuple) else str(value)
        return {"True": "on", "False": "off", "": "none"}.get(text, text)
    if key.kind == "split":
        plan = value or SplitPlan()
        test = f"“{plan.test_file}”" if plan.test_file else f"{plan.test_share:.0%}"
        how = f"by {plan.date_column}" if plan.date_column else f"seed {plan.seed}"
        return f"{plan.held_back_share:.0%} held back, {test} to test on, {how}"
    if isinstance(value, WordList):
        return f"“{value.name}”, with {counted(len(value.parts), 'entry', 'entries')}"
    if key.kind == "theme" and value:
        return f"names {counted(len(value), 'rule')}"
    _, there, missing = _WORDING[key.kind]
    return missing if value is None else there.format(value)


def differences(sides: Comparison, ours: Edits, theirs: Edits) -> list[Edit]:
    found = list(_of_lists(sides, ours, theirs))
    for key, who in sides.differences.items():
        if Changed.THEIRS in who and key.kind not in ("rule", "order", "list", "version"):
            shown = f"{int(key.name) + 1:,}" if key.kind in ROW_MARKS else key.name
            name = SETTINGS[key.name].label if key.kind == "setting" else _WORDING[key.kind][0].format(shown)
            values = sides.theirs.decisions.get(key), sides.ours.decisions.get(key)
            found.append(Edit(key, name, *values, who == Changed.BOTH))
    return found


def _of_lists(sides: Comparison, ours: Edits, theirs: Edits) -> Iterator[Edit]:
    """Entry by entry where both have the list, and else as a whole."""
    own, other = ({each.key(): each for each in side.lists} for side in (ours, theirs))
    keys: dict[str, list[Key]] = {}
    for key in sides.differences:
        if key.kind == "list":
            keys.setdefault(key.name, []).append(key)
    for name, differing in keys.items():
        their, our = other.get(name), own.get(name)
        if their and our:
            entries = {each.key(): each for each in (*our.parts, *their.parts)}
            for key in differing:
                if Changed.THEIRS in (who := sides.differences[key]):
                    entry = entries.get(key.part)
                    what = f"List “{our.name}”" + (f": {entry.written()}" if entry else "")
                    there = key in sides.theirs.decisions
                    new, old = ((entry, None) if there else (None, entry)) if entry else (their, our)
                    yield Edit(key, what, new, old, who == Changed.BOTH)
        elif Changed.THEIRS in (who := sides.changed(differing)):
            whole = their or own[name]
            users = ours.shown.take(ours.shown.using_list(whole))
            needed = bool(our) and not users.among(_known_to(sides, ours)).all()
            yield Edit(
                Key("list", name=name), f"List “{whole.name}”", their, our, needed or who == Changed.BOTH
            )


def _known_to(sides: Comparison, ours: Edits) -> list[int]:
    """The ids of our written rules that they have seen."""
    rules = ours.shown
    saves = (sides.ours.decided_in.get(key._replace(part="written")) for key in rule_keys(rules))
    return [each for each, save in zip(rules.ids.tolist(), saves, strict=True) if save in sides.theirs.saves]


def _of_kind(chosen: Sequence[Edit], *kinds: str) -> list[Edit]:
    return [each for each in chosen if each.key.kind in kinds]


def with_lists(state: State, chosen: Sequence[Edit]) -> State:
    """But for deleting whole lists, which must wait for the rules that use them."""
    if not (edits := [each for each in _of_kind(chosen, "list") if each.key.part or each.theirs]):
        return state
    lists = {each.key(): each for each in state.edits.lists}
    entries = {name: {entry.key(): entry for entry in each.parts} for name, each in lists.items()}
    for key, _, theirs, ours, _ in edits:
        if key.part:
            entries[key.name][key.part] = theirs
        elif ours:
            state = list_commands.rename_list(state, ours.name, theirs.name).state
        else:
            lists[key.name], entries[key.name] = theirs, {entry.key(): entry for entry in theirs.parts}
    names = dict.fromkeys(each.key.name for each in edits)
    changed = [lists[name].with_parts([*filter(None, entries[name].values())]) for name in names]
    return list_commands.set_lists(state, changed).state


def applied(state: State, chosen: Sequence[Edit], progress: Progress) -> State:
    """All but `with_lists` and the split. A setting that retrains when changed by hand does so here."""
    for each in _of_kind(chosen, "list"):
        rules = state.edits.rules
        unused = not (
            each.key.part or each.theirs or (rules.using_list(each.ours) & ~rules.has(Flag.DELETED)).any()
        )
        if unused:
            state = list_commands.delete_list(state, each.ours.name).state
    edits = state.edits
    if _of_kind(chosen, "ban", "stop_words_added", "stop_words_removed"):
        bans = dict.fromkeys(edits.bans, True)
        bans |= {Ban(each.key.name, each.key.label or None): each.theirs for each in _of_kind(chosen, "ban")}
        added, removed = (_words(edits, chosen, f"stop_words_{kind}") for kind in ("added", "removed"))
        words = {*state.analyzer.stop_words, *added}.difference(removed)
        state = commands.set_stop_words(state, words, [ban for ban, stands in bans.items() if stands]).state
    state = _with_marks(_with_codebook(state, chosen), chosen)
    if _of_kind(chosen, "ignored_lines"):
        state = jobs.ignore_lines(state, _words(edits, chosen, "ignored_lines"), progress).state
    return _with_settings(state, _settings(state.settings, chosen), progress)


def _words(edits: Edits, chosen: Sequence[Edit], kind: str) -> tuple[str, ...]:
    words = dict.fromkeys(getattr(edits, kind), True)
    words |= {each.key.name: each.theirs for each in _of_kind(chosen, kind)}
    return tuple(word for word, stands in words.items() if stands)


def _with_codebook(state: State, chosen: Sequence[Edit]) -> State:
    codebook = state.codebook
    for each in _of_kind(chosen, "definition"):
        codebook = codebook.with_definition(each.key.label, each.theirs or "")
    for key, _, keys, _, _ in _of_kind(chosen, "theme"):
        codebook = codebook.with_name(ThemeName(key.label, "", ()), key.name)
        if keys is not None:
            codebook = codebook.with_name(ThemeName(key.label, key.name, keys), key.name)
    return replace(state, codebook=codebook)


def _with_marks(state: State, chosen: Sequence[Edit]) -> State:
    def marks(kind: str, own: dict[int, Any]) -> dict[int, Any]:
        own = own | {int(each.key.name): each.theirs for each in _of_kind(chosen, kind)}
        return {row: mark for row, mark in own.items() if mark and row < len(state.corpus)}

    unsure, checked = (
        frozenset(marks(kind, dict.fromkeys(getattr(state, kind), True))) for kind in ROW_MARKS[:2]
    )
    reasons = marks("reason", dict(state.screening.reasons))
    names = tuple(dict.fromkeys([*state.screening.reason_names, *reasons.values()]))
    log = replace(state.screening, reasons=reasons, reason_names=names)
    for each in _of_kind(chosen, "stopping"):
        log = log.with_target(each.theirs or Target())
    return replace(state, unsure=unsure, checked_labels=checked, screening=log)


def _settings(settings: Settings, chosen: Sequence[Edit]) -> Settings:
    # A default support goes first, since a class that has just that one makes no exception.
    for key, _, theirs, _, _ in sorted(chosen, key=lambda each: bool(each.key.label)):
        if key.kind == "setting":
            settings = settings.changed(
                **{key.name: getattr(DEFAULTS, key.name) if theirs is None else theirs}
            )
        elif key.kind == "target":
            settings = settings.with_class_target(key.label, **dict([theirs] if theirs else []))
        elif key.kind == "support":
            old = getattr(settings, key.name)
            if key.label:
                new = old.with_class(key.label, theirs or old.default)
            else:
                new = replace(old, default=theirs or getattr(DEFAULTS, key.name).default)
            settings = settings.changed(**{key.name: new})
    return settings


def _with_settings(state: State, settings: Settings, progress: Progress) -> State:
    if settings == state.settings:
        return state
    supports = {name: getattr(settings, name) for name in SUPPORTS}
    if state.settings.changed(**supports).without_margins() != settings.without_margins():
        return jobs.change_settings(state, settings, progress).state
    if settings.thresholds != state.settings.thresholds:
        state = commands.set_thresholds(state, settings.thresholds).state
    return state.edited(Due.FIGURES, settings=settings)
