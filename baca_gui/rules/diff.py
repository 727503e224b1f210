"""How one set of rules differs from an earlier one."""

from typing import NamedTuple

import numpy as np

from baca_gui.rules.rule_set import RuleSet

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
