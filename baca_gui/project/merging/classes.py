"""Bringing two copies to one set of class names, after either has renamed or merged some."""

from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass
from typing import NamedTuple

from baca_gui.corpus.labels import class_spellings
from baca_gui.project.merging.provenance import Renaming, new_id
from baca_gui.project.state import State


class ClassChange(NamedTuple):
    """They have renamed one of our classes, or merged it into another."""

    label: str
    new: str
    conflict: bool
    """Whether we renamed it too."""


@dataclass(frozen=True)
class ClassNames:
    changes: tuple[ClassChange, ...]
    accepted: frozenset[str]
    """Our names of the classes whose change is made."""
    for_ours: Mapping[str, str]
    for_theirs: Mapping[str, str]
    renamings: tuple[Renaming, ...]
    """Those of the merged project."""


def class_names(ours: State, theirs: State, accepted: Collection[str] | None = None) -> ClassNames:
    """By default, their changes are accepted unless they conflict."""
    our_log, their_log = (each.provenance.saved.renamings for each in (ours, theirs))
    their_new = _unknown(their_log, our_log)
    by_us, by_them = _composed(_unknown(our_log, their_log)), _composed(their_new)
    our_classes, their_classes = (_classes(each) for each in (ours, theirs))
    changes: dict[str, ClassChange] = {}
    for old, new in by_them.items():
        label = by_us.get(old, old)
        # They may have merged it into a class that we have renamed since.
        target = new if new in by_them or new in our_classes else by_us.get(new, new)
        if label != target and label in our_classes and new in their_classes:
            changes.setdefault(label, ClassChange(label, target, old in by_us))
    if accepted is None:
        accepted = [each.label for each in changes.values() if not each.conflict]
    for_ours = {label: each.new for label, each in changes.items() if label in accepted}
    merged = {for_ours.get(name, name) for name in our_classes}

    def named(theirs: str) -> str:
        sources = [by_us.get(old, old) for old, new in by_them.items() if new == theirs]
        names = {for_ours.get(name, name) for name in sources if name in our_classes}
        if len(names) == 1 and (theirs not in merged or theirs in by_them):
            return names.pop()
        name = by_us.get(theirs, theirs)
        return theirs if theirs in names else for_ours.get(name, name) if theirs not in by_them else theirs

    for_theirs = {name: named(name) for name in sorted(their_classes)}
    spelled = class_spellings(dict.fromkeys(for_theirs.values(), 1), merged)
    for_theirs = {
        old: spelled.get(new, new) for old, new in for_theirs.items() if spelled.get(new, new) != old
    }
    # What their log does not say: what was declined, and what happened to the names that we had given.
    settled = {old: new for old, new in for_theirs.items() if old in by_them.values()}
    settled |= {old: new for old, new in for_ours.items() if old in by_us.values()}
    renamings = (*our_log, *their_new, *([Renaming(new_id(), settled)] if settled else []))
    return ClassNames(tuple(changes.values()), frozenset(for_ours), for_ours, for_theirs, renamings)


def _classes(state: State) -> set[str]:
    return {*state.corpus.classes, *state.classes, *state.edits.rules.used_classes}


def _unknown(log: Iterable[Renaming], known: Iterable[Renaming]) -> list[Renaming]:
    ids = {each.id for each in known}
    return [each for each in log if each.id not in ids]


def _composed(log: Iterable[Renaming]) -> dict[str, str]:
    """Each name before the first of them, with what it is after the last."""
    names: dict[str, str] = {}
    for step in log:
        names = {**step.names, **{old: step.names.get(new, new) for old, new in names.items()}}
    return {old: new for old, new in names.items() if old != new}
