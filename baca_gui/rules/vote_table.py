"""A model's rules as the vote count needs them, prepared once for all documents."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from baca_gui.corpus.examples import opposite
from baca_gui.rules.matching import Matches
from baca_gui.rules.rule_set import INACTIVE, Flag, RuleSet
from baca_gui.rules.strength import STRENGTH

# Scores are counted in whole thousandths, so a ledger adds up exactly, in any order and as printed.
POINTS = 1000
NO_RULE = 2**31 - 1
_NO_STRENGTH = np.ones_like(STRENGTH)


class VoteTable(NamedTuple):
    """The rules that count, grouped by expression and then by class, so that a word is matched only once
    however many classes it votes for. Matches name a group, and `starts` bounds its rules."""

    starts: NDArray[np.intp]
    rows: NDArray[np.intp]
    labels: NDArray[np.int32]
    weight: NDArray[np.float64]
    """In points, and 0 for an "always" rule."""
    confidence: NDArray[np.int64]
    ruling: NDArray[np.intp]
    """By group: the row of its earliest "always" rule, or `NO_RULE`."""
    strength: NDArray[np.float64]
    baselines: NDArray[np.int64]
    otherwise: int
    default_label: int
    """The one class that needs no vote to lead: the OTHERWISE rule's, or the rest in a search; or -1."""

    @classmethod
    def of(cls, rules: RuleSet, baselines: NDArray[np.float64], by_strength: bool) -> "VoteTable":
        active = ~rules.has(INACTIVE)
        otherwise = active & rules.has(Flag.OTHERWISE)
        always = active & rules.has(Flag.ALWAYS) & ~otherwise
        weight = np.where(rules.voting, rules.weight * POINTS, 0)
        rows = np.flatnonzero(always | (weight != 0))
        opens = np.ones(len(rows), bool)
        # The published method gives a word set to one class only, so sorting its many rules gains nothing.
        if by_strength:
            # A written rule sees words that the same rule, mined, does not.
            written = rules.has(Flag.WRITTEN)
            rows = rows[np.lexsort((rules.labels[rows], written[rows], rules.keys[rows]))]
            opens[1:] = (rules.keys[rows[1:]] != rules.keys[rows[:-1]]) | np.diff(written[rows])
        firsts = np.flatnonzero(opens)
        searching = rules.classes[1:] == tuple(map(opposite, rules.classes[:1]))
        return cls(
            np.append(firsts, len(rows)),
            rows,
            rules.labels[rows],
            weight[rows],
            np.rint(rules.confidence[rows] * 1e9).astype(np.int64),
            np.minimum.reduceat(np.where(always[rows], rows, NO_RULE), firsts),
            STRENGTH if by_strength else _NO_STRENGTH,
            np.rint(baselines * POINTS).astype(np.int64),
            int(otherwise.argmax()) if otherwise.any() else -1,
            int(rules.labels[otherwise.argmax()]) if otherwise.any() else 1 if searching else -1,
        )

    def spread(self, matches: Matches) -> tuple[NDArray[np.intp], NDArray[np.intp]]:
        """One entry for each rule of each match: the match, and the rule's place in the vote table."""
        sizes = np.diff(self.starts)[matches.rule]
        match = np.repeat(np.arange(len(sizes)), sizes)
        return match, np.arange(len(match)) + (self.starts[matches.rule] - np.cumsum(sizes) + sizes)[match]
