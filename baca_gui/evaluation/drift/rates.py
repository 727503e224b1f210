"""How often rules fire and labels are withheld, now and before."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.special import betainc

from baca_gui.corpus.index import TextIndex
from baca_gui.model_file.profile import Counts, Profile
from baca_gui.progress import Progress
from baca_gui.rules.model import Model

# All set by judgement. `MAX_P` holds for all rules together, by Bonferroni's correction.
MAX_P = 0.01
MIN_RULE_RATIO, MIN_RULE_DIFFERENCE = 2.0, 0.01
# The test must rule out a ratio this small, not just no change at all.
_HARMLESS_RATIO = 1.5
MIN_WITHHELD_RATIO, MIN_WITHHELD_DIFFERENCE = 1.25, 0.02


class RuleChange(NamedTuple):
    rule_id: int
    text: str
    label: str
    before: float
    now: float
    rows: NDArray[np.intp]
    """The documents that it fires on."""


class Withheld(NamedTuple):
    """The shares of documents that got no label."""

    before: float | None
    """None if the model was measured on no unseen document."""
    now: float
    rose: bool


def fire_counts(model: Model, index: TextIndex, progress: Progress) -> Counts:
    """By row of the rules: the documents that it fires on. 0 for a rule that has no say."""
    table = model.vote_table
    sizes = np.diff(table.starts)
    parts = model.matcher(index, False).map_batches(
        lambda _start, _stop, matches: np.bincount(matches.rule, minlength=len(sizes)), progress
    )
    counts = np.zeros(len(model.rules), np.int32)
    counts[table.rows] = np.sum(parts, axis=0).repeat(sizes)
    return counts


def p_of_more(count: NDArray[Any], other: NDArray[Any], odds: float) -> NDArray[np.float64]:
    """The chance of `count` or more of the two counts' sum, if each falls on its side with these odds."""
    return np.where(count > 0, betainc(np.maximum(count, 1e-9), other + 1, odds / (1 + odds)), 1)


def changed_rules(model: Model, profile: Profile, now: Counts, size: int) -> NDArray[np.intp]:
    """The rows of the rules that changed, the largest change first; one for each condition."""
    table, before = model.vote_table, profile.fires.astype(float)
    if len(before) != len(now):
        return np.empty(0, np.intp)
    # Of a condition's rules, the one that weighs most.
    condition = np.repeat(np.arange(len(table.starts) - 1), np.diff(table.starts))
    rows = table.rows[np.lexsort((-table.weight, condition))[table.starts[:-1]]]
    before, after, odds = before[rows], now[rows].astype(float), size / profile.documents
    # A rule was chosen for what it did in these very documents, so its count there is on the lucky side.
    allowance = np.sqrt(before)
    more = p_of_more(after, before + allowance, odds * _HARMLESS_RATIO)
    more[np.isin(rows, profile.understated)] = 1
    fewer = p_of_more(before - allowance, after, _HARMLESS_RATIO / odds)
    low, high = np.sort([before / profile.documents, after / size], axis=0)
    large = (high >= MIN_RULE_RATIO * low) & (high - low >= MIN_RULE_DIFFERENCE)
    found = np.flatnonzero(large & (2 * len(rows) * np.minimum(more, fewer) <= MAX_P))
    return rows[found[np.argsort((low - high)[found], kind="stable")]]


def withheld(profile: Profile, now: float, independent: int) -> Withheld:
    """`now` is the share in a batch that holds this many different documents."""
    if not profile.unseen:
        return Withheld(None, now, False)
    before = profile.withheld / profile.unseen
    p = p_of_more(np.array(now * independent), np.array(profile.withheld), independent / profile.unseen)
    large = now >= max(MIN_WITHHELD_RATIO * before, before + MIN_WITHHELD_DIFFERENCE)
    return Withheld(before, now, bool(large and p <= MAX_P))
