"""The one vote count: from matches to scores, and from scores to labels."""

from dataclasses import dataclass, fields
from enum import IntEnum
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from baca_gui.kernels import kernel, unsigned
from baca_gui.rules.matching import Matches
from baca_gui.rules.vote_table import NO_RULE, POINTS, VoteTable

REASONS = 3
_LOWEST = -(2**62)


class DecisionKind(IntEnum):
    """How a document came by its label, or by none."""

    VOTE = 0
    TIE = 1
    ALWAYS = 2
    OTHERWISE = 3
    NO_MATCH = 4
    UNSURE = 5
    WEAK = 6
    """In a search, rules voted for the class to find, but too weakly to put it ahead."""


@dataclass(frozen=True, eq=False)
class Predictions:
    points: NDArray[np.int64]
    """Documents by classes."""
    chosen: NDArray[np.bool_]
    """Documents by classes: the labels given."""
    label: NDArray[np.int32]
    """The first label given, or -1."""
    margin: NDArray[np.float64]
    """The best class's lead, or the least distance from 0 where each class is decided on its own.
    Infinite under an "always" rule; 0 where no rule voted, or where a class without a vote scores more."""
    basis: NDArray[np.uint8]
    reasons: NDArray[np.int32]
    """The rows of the rules that did most for the labels given, padded with -1."""

    def __len__(self) -> int:
        return len(self.label)

    @cached_property
    def scores(self) -> NDArray[np.float64]:
        return self.points / POINTS

    def take(self, rows: Any) -> "Predictions":
        return Predictions(*(getattr(self, each.name)[rows] for each in fields(self)))

    @classmethod
    def joined(cls, parts: list["Predictions"]) -> "Predictions":
        if len(parts) == 1:
            return parts[0]
        return cls(*(np.concatenate([getattr(part, each.name) for part in parts]) for each in fields(cls)))


def rule_points(weight: Any, strength: Any, factor: Any) -> Any:
    """The points of one match, or of arrays of them."""
    return np.int64(np.rint(weight * (strength * factor)))


_rule_points = kernel(rule_points)


@kernel
def _tally(matches: Any, factor: Any, vote_table: Any, points: Any, voted: Any, ruling: Any) -> None:
    starts, labels, weight = vote_table.starts, vote_table.labels, vote_table.weight
    for entry in range(len(matches.rule)):
        document, group = unsigned(matches.document[entry]), unsigned(matches.rule[entry])
        strength, length_factor = vote_table.strength[matches.counts[entry]], factor[document]
        ruling[document] = min(ruling[document], vote_table.ruling[group])
        for rule in range(unsigned(starts[group]), unsigned(starts[group + unsigned(1)])):
            label = unsigned(labels[rule])
            points[document, label] += _rule_points(weight[rule], strength, length_factor)
            voted[document, label] |= weight[rule] > 0


@kernel
def _best(points: Any, voted: Any, default_label: int, label: Any, lead: Any, tied: Any) -> None:
    """Each document's best class of those that may win, and its lead over all others. -1 if no rule voted."""
    for document in range(len(points)):
        best, top, second, first, any_vote = -1, _LOWEST, _LOWEST, _LOWEST, False
        for each in range(points.shape[1]):
            value = points[document, each]
            second, first = max(second, min(first, value)), max(first, value)
            if voted[document, each] or each == default_label:
                any_vote |= voted[document, each]
                if value >= top:
                    tied[document] = value == top
                    best, top = each, value
        label[document] = best if any_vote else -1
        lead[document] = top - second if any_vote and top == first else 0
        tied[document] &= any_vote


@kernel
def _strongest(
    matches: Any, factor: Any, vote_table: Any, chosen: Any, first_chosen: Any, several: bool, reasons: Any
) -> None:
    worth = np.full(reasons.shape, -1, np.int64)
    starts, labels = vote_table.starts, vote_table.labels
    for entry in range(len(matches.rule)):
        document, group = unsigned(matches.document[entry]), unsigned(matches.rule[entry])
        rule, end, wanted = starts[group], starts[group + unsigned(1)], first_chosen[document]
        left = end - rule
        while left > 1:
            half = left >> 1
            rule += half if labels[rule + half] <= wanted else 0
            left -= half
        for each in range(rule, end if several else rule + 1):
            if not (chosen[document, labels[each]] and vote_table.weight[each] > 0):
                continue
            value = _rule_points(
                vote_table.weight[each], vote_table.strength[matches.counts[entry]], factor[document]
            )
            row = vote_table.rows[each]
            for place in range(REASONS):
                if value > worth[document, place] or (
                    value == worth[document, place] and row < reasons[document, place]
                ):
                    value, worth[document, place] = worth[document, place], value
                    row, reasons[document, place] = reasons[document, place], row


def _among(matches: Matches, mask: NDArray[np.bool_]) -> Matches:
    entries = np.flatnonzero(mask)
    return Matches(matches.document[entries], matches.rule[entries], matches.counts[entries])


def _tie_winners(
    matches: Matches, vote_table: VoteTable, tied: NDArray[np.bool_], level: NDArray[np.bool_]
) -> NDArray[np.intp]:
    """Of each tied document's `level` classes, the one with the larger summed confidence."""
    theirs = _among(matches, tied.take(matches.document))
    match, rule = vote_table.spread(theirs)
    trust = np.where(level, 0, _LOWEST)
    cells = (np.cumsum(tied) - 1)[theirs.document[match]] * level.shape[1] + vote_table.labels[rule]
    np.add.at(trust.reshape(-1), cells, np.where(vote_table.weight[rule], vote_table.confidence[rule], 0))
    return trust.argmax(axis=1)


def count_votes(
    matches: Matches,
    factor: NDArray[np.float64],
    vote_table: VoteTable,
    several: str,
    min_margins: NDArray[np.float64],
    with_reasons: bool,
) -> Predictions:
    """A class wins only with a rule that votes for it, never on its baseline alone.

    `several` says when a document gets more than one label: "never", "tied" or "above zero".
    """
    size = len(factor)
    points = np.tile(vote_table.baselines, (size, 1))
    voted, ruling = np.zeros(points.shape, bool), np.full(size, NO_RULE)
    _tally(matches, factor, vote_table, points, voted, ruling)
    label, lead, tied = np.empty(size, np.int32), np.empty(size, np.int64), np.zeros(size, bool)
    _best(points, voted, vote_table.default_label, label, lead, tied)

    chosen = np.zeros(points.shape, bool)
    if tied.any():
        level = voted[tied] & (points[tied] == points[tied, label[tied], None])
        label[tied] = _tie_winners(matches, vote_table, tied, level)
        if several == "tied":
            chosen[tied] = level
    basis = np.where(tied, np.uint8(DecisionKind.TIE), np.uint8(DecisionKind.VOTE))
    if several == "above zero":
        chosen, lead = voted & (points > 0), np.where(label < 0, 0, np.abs(points).min(axis=1))
        basis[:] = DecisionKind.VOTE
    margin = lead / POINTS

    unvoted = (label < 0) | ~voted[np.arange(size), label]
    if vote_table.otherwise < 0:
        basis[unvoted] = np.where(label[unvoted] < 0, DecisionKind.NO_MATCH, DecisionKind.WEAK)
        label[unvoted], margin[unvoted] = -1, 0
    else:
        basis[unvoted], label[unvoted] = DecisionKind.OTHERWISE, vote_table.default_label
    unsure = (label >= 0) & (margin < min_margins[label])
    if several != "never":
        unsure |= ~unvoted & (chosen & (margin[:, None] < min_margins)).any(axis=1)
    basis[unsure], label[unsure] = DecisionKind.UNSURE, -1
    chosen[unvoted | unsure] = False

    ruled = np.flatnonzero(ruling < NO_RULE)
    if len(ruled):
        theirs = _among(matches, vote_table.ruling[matches.rule] < NO_RULE)
        match, rule = vote_table.spread(theirs)
        documents, labels = theirs.document[match], vote_table.labels[rule]
        decides = vote_table.rows[rule] == ruling[documents]
        basis[ruled], margin[ruled], label[documents[decides]] = DecisionKind.ALWAYS, np.inf, labels[decides]
        if several != "never":
            # With several labels, "always" rules do not compete: each adds its class.
            forced = vote_table.weight[rule] == 0
            chosen[documents[forced], labels[forced]] = True
    given = np.flatnonzero(label >= 0)
    chosen[given, label[given]] = True

    reasons = np.full((size, REASONS), -1, np.int32)
    if with_reasons:
        first_chosen = label if several == "never" else chosen.argmax(axis=1).astype(np.int32)
        _strongest(matches, factor, vote_table, chosen, first_chosen, several != "never", reasons)
    reasons[basis == DecisionKind.OTHERWISE, 0] = vote_table.otherwise
    reasons[ruled] = -1
    reasons[ruled, 0] = ruling[ruled]
    return Predictions(points, chosen, label, margin, basis, reasons)
