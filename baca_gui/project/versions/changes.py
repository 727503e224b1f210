"""What differs between two snapshots, in words: first what people decided, then what was learnt."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from enum import Enum
from typing import NamedTuple

import numpy as np
from markupsafe import Markup

from baca_gui.evaluation.target_precision import out_of_reach
from baca_gui.project.measuring.score_lines import margin_facts
from baca_gui.project.report.sections import setting_rows
from baca_gui.project.versions.snapshot import Snapshot, class_moves
from baca_gui.rules.diff import RuleDiff, compare, standings
from baca_gui.rules.edits import Edits
from baca_gui.rules.rule_set import Flag, RuleSet
from baca_gui.wording import counted

IGNORED_LINES = "Ignored lines"


class Topic(Enum):
    CLASS = "Class"
    RULE = "Rule"
    LIST = "List"
    WORDS = "Words left out"
    SETTING = "Setting"
    DEFINITION = "Definition"
    DOCUMENTS = "Documents"


class Line(NamedTuple):
    """One difference. `before` or `after` is empty where the thing was not there."""

    topic: Topic
    subject: str
    before: str
    after: str
    label: str = ""


@dataclass(frozen=True, eq=False)
class Changes:
    lines: list[Line]
    decided: RuleSet
    """The rules that the lines are about."""
    learnt: RuleDiff
    """Of the other rules, each kind with the most influential first."""
    small_moves: int
    """Weights that moved too little to be listed."""
    moves: Mapping[str, str]
    """Classes that were renamed or merged. The earlier rules are compared under their new names."""


def changes(before: Snapshot, after: Snapshot) -> Changes:
    moves = class_moves(before, after.labelling, after.model)
    classes = tuple(dict.fromkeys(moves.get(name, name) for name in before.model.classes))
    old = before.model.with_classes_mapped(moves, classes).rules if moves else before.model.rules
    new = after.model.rules
    # A model file has no record of what was deleted or banned, so the other side's would all seem new.
    both = before.edits and after.edits and (before.edits.with_classes_mapped(moves), after.edits)
    old_edits, new_edits = both or (Edits(), Edits())
    decided, rule_lines = _decided(_with_deleted(old, old_edits), _with_deleted(new, new_edits))
    lines = [
        *_classes(before, after, moves),
        *rule_lines,
        *_lists(before, after, bool(both)),
        *_words(old_edits, new_edits),
        *_differing(Topic.SETTING, _settings(before), _settings(after)),
    ]
    if both:
        definitions = before.codebook.with_classes_mapped(moves).definitions
        lines += _differing(Topic.DEFINITION, definitions, after.codebook.definitions)
        lines += _documents(before, after, moves)
    old, new = (each.take(~each.among(decided.ids)) for each in (old, new))
    learnt = compare(old, new)
    rows = old.rows_of(new.ids)
    moved = np.count_nonzero(new.weight[rows >= 0] != old.weight[rows[rows >= 0]])
    return Changes(lines, decided, _by_influence(learnt), int(moved) - len(learnt.changed), moves)


def differs(one: Snapshot, other: Snapshot) -> bool:
    """In anything that restoring would replace."""
    if (one.fingerprint, one.settings, one.codebook) != (other.fingerprint, other.settings, other.codebook):
        return True
    return any(each.topic not in (Topic.DOCUMENTS, Topic.CLASS) for each in changes(one, other).lines)


def _by_influence(diff: RuleDiff) -> RuleDiff:
    """A large move of a rule that matches two documents matters less than a small one of a common rule."""
    added, removed = (each.take(np.argsort(-abs(each.influence), kind="stable")) for each in diff[:2])
    effect = abs(diff.changed.weight - diff.earlier.weight) * np.sqrt(diff.changed.support)
    order = np.argsort(-effect, kind="stable")
    return RuleDiff(added, removed, diff.changed.take(order), diff.earlier.take(order))


def _with_deleted(rules: RuleSet, edits: Edits) -> RuleSet:
    return rules.joined(edits.rules.take(edits.rules.has(Flag.DELETED) & ~edits.rules.among(rules.ids)))


def _decided(old: RuleSet, new: RuleSet) -> tuple[RuleSet, list[Line]]:
    then, now = standings(old), standings(new)
    ids = [each for each in now | then if then.get(each) != now.get(each)]
    rules = new.take(new.among(ids)).joined(old.take(old.among(ids) & ~old.among(new.ids)))

    def said(side: RuleSet, known: dict[int, str]) -> list[str]:
        rows, voting = side.rows_of(rules.ids).tolist(), side.voting & ~side.has(Flag.FIXED)
        return [
            known.get(each, "mined" if row >= 0 else "")
            + (f"; weighs {side.weight[row]:.2f}" if row >= 0 and voting[row] else "")
            for each, row in zip(rules.ids.tolist(), rows, strict=True)
        ]

    lines = [
        Line(Topic.RULE, text, was, stands, rules.label(row))
        for row, (text, was, stands) in enumerate(
            zip(rules.texts(), said(old, then), said(new, now), strict=True)
        )
        # One that was written and deleted in between is in neither model.
        if {was, stands} != {"", "deleted"}
    ]
    return rules, lines


def _classes(before: Snapshot, after: Snapshot, moves: Mapping[str, str]) -> Iterator[Line]:
    old, new = before.model.rules, after.model.rules
    arrivals = [moves.get(name, name) for name in old.classes]

    def size(rules: RuleSet, name: str) -> str:
        return counted(int(np.count_nonzero(rules.labels == rules.classes.index(name))), "rule")

    for name, other in zip(old.classes, arrivals, strict=True):
        if other != name:
            how = "merged into" if arrivals.count(other) > 1 else "renamed to"
            yield Line(Topic.CLASS, name, size(old, name), f"{how} {other}")
        elif name not in new.classes:
            yield Line(Topic.CLASS, name, size(old, name), "")
    for name in new.classes:
        if name not in arrivals:
            yield Line(Topic.CLASS, name, "", f"new, with {size(new, name)}")
        elif (name in new.used_classes) != any(moves.get(each, each) == name for each in old.used_classes):
            yield Line(Topic.CLASS, name, size(old, name) if name in old.classes else "", size(new, name))


def _lists(before: Snapshot, after: Snapshot, unused_too: bool) -> Iterator[Line]:
    old, new = (
        {
            each.name: [entry.written() for entry in each.parts]
            for each in (side.edits.lists if unused_too and side.edits else side.model.rules.lists)
        }
        for side in (before, after)
    )
    for name in old | new:
        gone, come = _only_in(old.get(name, ()), new.get(name, ()))
        if gone or come or (name in old) != (name in new):
            was = f"with {', '.join(gone)}" if gone else counted(len(old.get(name, ())), "entry", "entries")
            now = f"with {', '.join(come)}" if come else counted(len(new.get(name, ())), "entry", "entries")
            yield Line(Topic.LIST, name, was if name in old else "", now if name in new else "")


def _words(old: Edits, new: Edits) -> Iterator[Line]:
    def kinds(edits: Edits) -> dict[str, Iterable[str]]:
        return {
            "Banned words": [f"{word} (from {label})" if label else word for word, label in edits.bans],
            "Added to the stop list": edits.stop_words_added,
            "Taken off the stop list": edits.stop_words_removed,
            IGNORED_LINES: [" ".join(each.split()) for each in edits.ignored_lines],
        }

    for (name, then), now in zip(kinds(old).items(), kinds(new).values(), strict=True):
        gone, come = _only_in(then, now)
        if gone or come:
            yield Line(Topic.WORDS, name, "\n".join(gone), "\n".join(come))


def _only_in(old: Iterable[str], new: Iterable[str]) -> tuple[list[str], list[str]]:
    return sorted(set(old).difference(new)), sorted(set(new).difference(old))


def _settings(snapshot: Snapshot) -> dict[str, str]:
    def plain(text: str) -> str:
        return text.striptags() if isinstance(text, Markup) else text

    settings, model = snapshot.settings, snapshot.model
    rows = {plain(name): plain(value) for name, value in setting_rows(settings, model)}
    margins = [*out_of_reach(settings, model), *margin_facts(settings, model)] if settings.has_target else []
    return rows | {"Margins": " ".join(margins), "Columns of text": ", ".join(snapshot.text_columns)}


def _differing(topic: Topic, old: Mapping[str, str], new: Mapping[str, str]) -> list[Line]:
    lines = (Line(topic, name, old.get(name, ""), new.get(name, "")) for name in {**old, **new})
    return [each for each in lines if each.before != each.after]


def _documents(before: Snapshot, after: Snapshot, moves: Mapping[str, str]) -> Iterator[Line]:
    old, new = before.labelling, after.labelling
    assert old and new
    counts = (
        {"In the project": f"{len(each.labels):,}", "Learnt from": f"{each.learnt.sum():,}"}
        for each in (old, new)
    )
    yield from _differing(Topic.DOCUMENTS, *counts)
    pairs = old.label_pairs(new).items()
    if relabelled := sum(
        n for (then, now), n in pairs if {moves.get(each, each) for each in then} != set(now)
    ):
        yield Line(Topic.DOCUMENTS, "Labelled otherwise", "", f"{relabelled:,}")
