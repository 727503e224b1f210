"""How one set of rules differs from an earlier one."""

import json
from hashlib import sha256
from typing import NamedTuple

import numpy as np

from baca_gui.rules.model import Model
from baca_gui.rules.rule_set import INACTIVE, Flag, RuleSet

# Every refit stirs all the weights a little: a change must pass both of these to be worth reading.
MIN_SHIFT = 0.05
MIN_SHARE = 0.1


class RuleDiff(NamedTuple):
    added: RuleSet
    removed: RuleSet
    changed: RuleSet
    """Rules of both sets whose weight moved, as they now stand; the largest move first."""
    earlier: RuleSet
    """The changed rules as they stood, row for row."""


def compare(before: RuleSet, after: RuleSet) -> RuleDiff:
    _, then, now = np.intersect1d(before.ids, after.ids, assume_unique=True, return_indices=True)
    shift = np.abs(after.weight[now] - before.weight[then])
    moved = np.flatnonzero(shift >= np.maximum(MIN_SHIFT, MIN_SHARE * np.abs(before.weight[then])))
    moved = moved[np.argsort(-shift[moved], kind="stable")]
    added, removed = np.delete(np.arange(len(after)), now), np.delete(np.arange(len(before)), then)
    return RuleDiff(after.take(added), before.take(removed), after.take(now[moved]), before.take(then[moved]))


def standings(rules: RuleSet) -> dict[int, str]:
    """By id, what the expert has decided about a rule, in words. Rules that are just mined are left out."""
    own = rules.take((rules.flagged(remove=Flag.OTHERWISE).flags != 0) | (rules.notes != ""))
    turns = np.cumsum(own.has(Flag.ALWAYS) & ~own.has(Flag.DELETED))

    def standing(row: int) -> str:
        flags = int(own.flags[row])
        if flags & Flag.DELETED:
            return "deleted"
        parts = {
            "written" if flags & Flag.WRITTEN else "mined": True,
            "switched off": flags & Flag.OFF,
            f"always decides, turn {turns[row]}": flags & Flag.ALWAYS,
            f"weight typed as {own.weight[row]:g}": flags & Flag.FIXED,
            "pinned": flags & Flag.PINNED and not flags & (Flag.WRITTEN | Flag.ALWAYS),
            f"note: {own.notes[row]}": own.notes[row],
        }
        return "; ".join(text for text, holds in parts.items() if holds)

    return {each: standing(row) for row, each in enumerate(own.ids.tolist())}


def fingerprint(model: Model) -> str:
    """Of what decides a label, so it is the same in a project, its version and its exported model.

    Notes, pins, the order of voting rules and classes without a rule are no part of it.
    """
    rules, factor = model.rules.take(~model.rules.has(INACTIVE)), model.length_factor
    order = np.argsort(rules.ids)
    flags = rules.flags & np.uint8(Flag.WRITTEN | Flag.ALWAYS | Flag.OTHERWISE)
    per_class = zip(model.classes, model.shifted_baselines.tolist(), model.min_margins.tolist(), strict=True)
    used = set(rules.used_classes)
    about = [
        sorted(each for each in per_class if each[0] in used),
        rules.ids[rules.has(Flag.ALWAYS)].tolist(),
        [(each.key(), sorted(entry.key() for entry in each.parts)) for each in rules.lists],
        factor and [float(factor.scale), float(factor.floor), factor.importance],
        model.multi_label,
        model.analyzer.to_json(),
    ]
    digest = sha256(json.dumps(about, sort_keys=True, default=np.generic.item).encode())
    for column, kind in ((rules.ids, "<u8"), (rules.weight, "<f8"), (rules.confidence, "<f8"), (flags, "u1")):
        digest.update(column[order].astype(kind).tobytes())
    return "-".join(digest.hexdigest()[start : start + 4] for start in range(0, 16, 4))
