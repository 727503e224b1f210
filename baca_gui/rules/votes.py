"""The one vote count: from matches to scores, and from scores to labels."""

from dataclasses import dataclass, fields
from enum import IntEnum
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from baca_gui.kernels import kernel, steps, unsigned
from baca_gui.rules.matching import Matches
from baca_gui.rules.vote_table import NO_RULE, POINTS, VoteTable

REASONS = 3
# When a document gets more than one label.
NEVER, WHEN_TIED, ABOVE_ZERO = range(3)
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
    for document in range(len(points)):
        ruling[document] = NO_RULE
        for label in range(points.shape[1]):
            points[document, label] = vote_table.baselines[label]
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
        # In passes with no branch, which are vectorised.
        top, first, any_vote = _LOWEST, _LOWEST, False
        for each in range(points.shape[1]):
            value, may_win = points[document, each], voted[document, each] | (each == default_label)
            first, top = max(first, value), max(top, value if may_win else _LOWEST)
            any_vote |= voted[document, each]
        best, second, level, leading = -1, _LOWEST, 0, 0
        for each in range(points.shape[1]):
            value, may_win = points[document, each], voted[document, each] | (each == default_label)
            best, level = (
                max(best, each if may_win & (value == top) else -1),
                level + (may_win & (value == top)),
            )
            second, leading = max(second, value if value < first else _LOWEST), leading + (value == first)
        label[document] = best if any_vote else -1
        lead[document] = top - second if any_vote and top == first and leading == 1 else 0
        tied[document] = any_vote and level > 1


@kernel
def _strongest(
    matches: Any, factor: Any, vote_table: Any, chosen: Any, label: Any, several: bool, reasons: Any
) -> None:
    worth = np.full(reasons.shape, -1, np.int64)
    starts, labels = vote_table.starts, vote_table.labels
    for entry in range(len(matches.rule)):
        document, group = unsigned(matches.document[entry]), unsigned(matches.rule[entry])
        rule, end, wanted = starts[group], starts[group + unsigned(1)], label[document]
        left = 0 if several else end - rule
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


@kernel
def _break_ties(
    matches: Any, vote_table: Any, points: Any, voted: Any, tied: Any, give_all: bool, label: Any, chosen: Any
) -> None:
    """Of each tied document's level classes, the one with the larger summed confidence wins."""
    place, count = np.empty(len(tied), np.int64), 0
    for document in range(len(tied)):
        place[document] = count
        count += tied[document]
    if not count:
        return
    trust = np.zeros((count, points.shape[1]), np.int64)
    for entry in range(len(matches.rule)):
        document, group = matches.document[entry], matches.rule[entry]
        if tied[document]:
            for rule in range(vote_table.starts[group], vote_table.starts[group + 1]):
                if vote_table.weight[rule]:
                    trust[place[document], vote_table.labels[rule]] += vote_table.confidence[rule]
    for document in range(len(tied)):
        top, most = points[document, label[document]], _LOWEST
        for each in range(points.shape[1] if tied[document] else 0):
            if voted[document, each] and points[document, each] == top:
                chosen[document, each] = give_all
                if trust[place[document], each] > most:
                    label[document], most = each, trust[place[document], each]


@kernel
def _decide(
    vote_table: Any, min_margins: Any, several: int, voted: Any, lead: Any, tied: Any, out: Any
) -> None:
    """From each document's best class to its labels, as the vote alone has them."""
    points, chosen, labels, margins, basis = out
    for document in range(len(labels)):
        label, ahead = labels[document], lead[document]
        kind = DecisionKind.TIE.value if tied[document] else DecisionKind.VOTE.value
        if several == ABOVE_ZERO:
            kind, ahead = DecisionKind.VOTE.value, 0 if label < 0 else -_LOWEST
            for each in range(points.shape[1]):
                chosen[document, each] = voted[document, each] and points[document, each] > 0
                ahead = min(ahead, abs(points[document, each]))
        margin, unvoted = ahead / POINTS, label < 0 or not voted[document, label]
        if unvoted and vote_table.otherwise < 0:
            kind = DecisionKind.NO_MATCH.value if label < 0 else DecisionKind.WEAK.value
            label, margin = -1, 0.0
        elif unvoted:
            kind, label = DecisionKind.OTHERWISE.value, vote_table.default_label
        unsure = label >= 0 and margin < min_margins[label]
        for each in range(0 if several == NEVER or unvoted else points.shape[1]):
            unsure |= chosen[document, each] and margin < min_margins[each]
        if unsure:
            kind, label = DecisionKind.UNSURE.value, -1
        for each in range(points.shape[1] if unvoted or unsure else 0):
            chosen[document, each] = False
        labels[document], margins[document], basis[document] = label, margin, kind


@kernel
def _overrule(matches: Any, vote_table: Any, several: int, ruling: Any, out: Any) -> None:
    """Applies the "always" rules, then counts each document's first label among its chosen ones."""
    _, chosen, labels, margins, basis = out
    any_ruled = False
    for row in ruling:
        any_ruled |= row < NO_RULE
    for entry in range(len(matches.rule) if any_ruled else 0):
        document, group = matches.document[entry], matches.rule[entry]
        if vote_table.ruling[group] == NO_RULE:
            continue
        basis[document], margins[document] = DecisionKind.ALWAYS.value, np.inf
        for rule in range(vote_table.starts[group], vote_table.starts[group + 1]):
            if vote_table.rows[rule] == ruling[document]:
                labels[document] = vote_table.labels[rule]
            # With several labels, "always" rules do not compete: each adds its class.
            if several != NEVER and vote_table.weight[rule] == 0:
                chosen[document, vote_table.labels[rule]] = True
    for document in range(len(labels)):
        if labels[document] >= 0:
            chosen[document, labels[document]] = True


@kernel
def _name_deciding_rules(basis: Any, ruling: Any, otherwise: int, reasons: Any) -> None:
    for document in range(len(basis)):
        if basis[document] == DecisionKind.OTHERWISE.value:
            reasons[document, 0] = otherwise
        elif basis[document] == DecisionKind.ALWAYS.value:
            for place in range(REASONS):
                reasons[document, place] = -1 if place else ruling[document]


@steps
def count_votes(
    matches: Matches,
    factor: NDArray[np.float64],
    vote_table: VoteTable,
    several: int,
    min_margins: NDArray[np.float64],
    with_reasons: bool,
) -> tuple[Any, Any, Any, Any, Any, Any]:
    """The fields of `Predictions`. A class wins only with a rule that votes for it, never on its baseline."""
    size = len(factor)
    shape = size, len(vote_table.baselines)
    points, voted, chosen = np.empty(shape, np.int64), np.zeros(shape, np.bool_), np.zeros(shape, np.bool_)
    ruling, lead, tied = np.empty(size, np.int64), np.empty(size, np.int64), np.zeros(size, np.bool_)
    label, margin, basis = np.empty(size, np.int32), np.empty(size, np.float64), np.empty(size, np.uint8)
    _tally(matches, factor, vote_table, points, voted, ruling)
    _best(points, voted, vote_table.default_label, label, lead, tied)
    _break_ties(matches, vote_table, points, voted, tied, several == WHEN_TIED, label, chosen)
    out = points, chosen, label, margin, basis
    _decide(vote_table, min_margins, several, voted, lead, tied, out)
    _overrule(matches, vote_table, several, ruling, out)
    reasons = np.full((size, REASONS), -1, np.int32)
    if with_reasons:
        _strongest(matches, factor, vote_table, chosen, label, several != NEVER, reasons)
    _name_deciding_rules(basis, ruling, vote_table.otherwise, reasons)
    return points, chosen, label, margin, basis, reasons
