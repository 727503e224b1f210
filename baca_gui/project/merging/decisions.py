"""All that people have decided in a project, but for its labels, as one flat table.

What nobody has touched has no entry. Mined rules and fitted weights are no decisions.
"""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING, Any, NamedTuple

from baca_gui.corpus.splits import SplitPlan
from baca_gui.project.screening_log import Target
from baca_gui.rules.edits import Edits
from baca_gui.rules.merge import RuleState, Wording
from baca_gui.rules.rule_set import Flag, RuleSet
from baca_gui.settings import SETTINGS, Settings

if TYPE_CHECKING:
    from baca_gui.project.state import State
    from baca_gui.project.versions.version import Version


class Key(NamedTuple):
    """One thing that can be decided. Project files store keys, so their spelling must not change."""

    kind: str
    label: str = ""
    name: str = ""
    part: str = ""


Decisions = dict[Key, Any]

RULE_PARTS = RuleState._fields[1:]
ORDER, SPLIT, STOPPING = Key("order"), Key("split"), Key("stopping")
WORD_LISTS = ("stop_words_added", "stop_words_removed", "ignored_lines")
SUPPORTS = ("weighted_support", "paper_support")
ROW_MARKS = ("unsure", "checked_labels", "reason")
"""Kinds whose name is a corpus row."""
DEFAULTS = Settings()
_UNTOUCHED = RuleState(Wording("", ""))


def decisions_of(state: State) -> Decisions:
    return dict([*_of_rules(state.edits.rules), *_of_words(state.edits), *_of_rest(state)])


def version_key(version: Version) -> Key:
    return Key("version", name=version.fingerprint, part=str(version.named_at.timestamp()))


def rule_keys(rules: RuleSet) -> list[Key]:
    labels = map(rules.classes.__getitem__, rules.labels.tolist())
    return [Key("rule", label, f"{key:x}") for label, key in zip(labels, rules.keys.tolist(), strict=True)]


def _of_rules(rules: RuleSet) -> Iterator[tuple[Key, Any]]:
    deleted = rules.has(Flag.DELETED)
    columns = deleted.tolist(), rules.weight.tolist(), rules.flags.tolist(), rules.notes
    for key, gone, *values in zip(rule_keys(rules), *columns, strict=True):
        if gone:
            yield key._replace(part="deleted"), True
            continue
        rule = RuleState.of(_UNTOUCHED.wording, *values)
        for part, value, default in zip(RuleState._fields, rule, _UNTOUCHED, strict=True):
            if value != default:
                yield key._replace(part=part), value
    if order := rules.keys[rules.has(Flag.ALWAYS) & ~deleted].tolist():
        yield ORDER, tuple(order)


def _of_words(edits: Edits) -> Iterator[tuple[Key, Any]]:
    yield from ((Key("ban", label or "", word), True) for word, label in edits.bans)
    yield from ((Key(kind, name=word), True) for kind in WORD_LISTS for word in getattr(edits, kind))
    for each in edits.lists:
        key = Key("list", name=each.key())
        yield key, each.name
        yield from ((key._replace(part=entry.key()), True) for entry in each.parts)


def _of_rest(state: State) -> Iterator[tuple[Key, Any]]:
    settings, codebook = state.settings, state.codebook
    for name in SETTINGS:
        # Copies are merged only if their languages are the same, whether chosen or detected.
        if name != "language" and getattr(settings, name) != getattr(DEFAULTS, name):
            yield Key("setting", name=name), getattr(settings, name)
    if state.dataset.split.plan != SplitPlan():
        yield SPLIT, state.dataset.split.plan
    if state.screening.target != Target():
        yield STOPPING, state.screening.target
    for name in SUPPORTS:
        thresholds = getattr(settings, name)
        if thresholds.default != getattr(DEFAULTS, name).default:
            yield Key("support", name=name), thresholds.default
        yield from ((Key("support", label, name), support) for label, support in thresholds.by_class)
    for kind in ("precision", "recall"):
        yield from (
            (Key("target", label), (kind, each)) for label, each in getattr(settings, f"class_{kind}")
        )
    yield from ((Key("definition", label), text) for label, text in codebook.definitions.items())
    yield from ((Key("theme", each.label, each.name), each.keys) for each in codebook.names)
    yield from ((version_key(each), f"{each.name}\n{each.note}") for each in state.versions)
    for kind in ("unsure", "checked_labels"):
        yield from ((Key(kind, name=str(row)), True) for row in getattr(state, kind))
    yield from ((Key("reason", name=str(row)), reason) for row, reason in state.screening.reasons.items())
