"""The one vote count: from matches to scores, and from scores to labels."""

from dataclasses import dataclass, fields
from enum import IntEnum
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from baca_gui.kernels import kernel
from baca_gui.rules.matching import Matches
from baca_gui.rules.rule_set import INACTIVE, Flag, RuleSet
from baca_gui.rules.strength import STRENGTH

# Scores are counted in whole thousandths, so a ledger adds up exactly, in any order and as printed.
POINTS = 1000
REASONS = 3
_NO_STRENGTH = np.ones_like(STRENGTH)


class Basis(IntEnum):
    """How a document came by its label, or by none."""

    VOTE = 0
    TIE = 1
    ALWAYS = 2
    OTHERWISE = 3
    NO_MATCH = 4
    UNSURE = 5


@dataclass(frozen=True, eq=False)
class Verdicts:
    points: NDArray[np.int64]
    """Documents by classes."""
    chosen: NDArray[np.bool_]
    """Documents by classes: the labels given."""
    label: NDArray[np.int32]
    """The first label given, or -1."""
    margin: NDArray[np.float64]
    """The best class's lead, or the least distance from 0 where each class is decided on its own.
    Infinite under an "always" rule, and 0 where no rule voted."""
    basis: NDArray[np.uint8]
    reasons: NDArray[np.int32]
    """The rows of the rules that did most for the labels given, padded with -1."""

    def __len__(self) -> int:
        return len(self.label)

    @cached_property
    def scores(self) -> NDArray[np.float64]:
        return self.points / POINTS

    def take(self, rows: Any) -> "Verdicts":
        return Verdicts(*(getattr(self, each.name)[rows] for each in fields(self)))

    @classmethod
    def joined(cls, parts: list["Verdicts"]) -> "Verdicts":
        if len(parts) == 1:
            return parts[0]
        return cls(*(np.concatenate([getattr(part, each.name) for part in parts]) for each in fields(cls)))


class Ballot(NamedTuple):
    """What the count needs to know of the rules, prepared once for all batches."""

    labels: NDArray[np.int32]
    weight: NDArray[np.float64]
    confidence: NDArray[np.int64]
    always: NDArray[np.bool_]
    strength: NDArray[np.float64]
    baselines: NDArray[np.int64]
    otherwise: int

    @classmethod
    def of(cls, rules: RuleSet, baselines: NDArray[np.float64], by_strength: bool) -> "Ballot":
        active = ~rules.has(INACTIVE)
        otherwise = np.flatnonzero(active & rules.has(Flag.OTHERWISE))
        return cls(
            rules.labels,
            np.where(rules.voting, rules.weight * POINTS, 0),
            np.rint(rules.confidence * 1e9).astype(np.int64),
            active & rules.has(Flag.ALWAYS),
            STRENGTH if by_strength else _NO_STRENGTH,
            np.rint(baselines * POINTS).astype(np.int64),
            int(otherwise[0]) if len(otherwise) else -1,
        )


@kernel
def _tally(
    documents: Any, rules: Any, counts: Any, factor: Any, ballot: Any, points: Any, trust: Any, ruling: Any
) -> Any:
    earned = np.zeros(len(rules), np.int64)
    for entry in range(len(rules)):
        document, rule = documents[entry], rules[entry]
        if ballot.weight[rule] != 0:
            earned[entry] = np.rint(ballot.weight[rule] * ballot.strength[counts[entry]] * factor[document])
            points[document, ballot.labels[rule]] += earned[entry]
            # The 1 records that the class had a vote, even from a rule of no confidence.
            trust[document, ballot.labels[rule]] += ballot.confidence[rule] + 1
        elif ballot.always[rule] and (ruling[document] < 0 or rule < ruling[document]):
            ruling[document] = rule
    return earned


@kernel
def _leaders(points: Any, trust: Any, best: Any, lead: Any, voted: Any) -> None:
    for document in range(len(points)):
        score, top, second = points[document], 0, -(2**62)
        voted[document] = trust[document, 0] > 0
        for label in range(1, len(score)):
            voted[document] |= trust[document, label] > 0
            if score[label] > score[top] or (
                score[label] == score[top] and trust[document, label] > trust[document, top]
            ):
                top, second = label, score[top]
            else:
                second = max(second, score[label])
        best[document] = top
        lead[document] = score[top] - (second if len(score) > 1 else 0)


@kernel
def _strongest(documents: Any, rules: Any, earned: Any, labels: Any, chosen: Any, reasons: Any) -> None:
    worth = np.zeros(reasons.shape, np.int64)
    for entry in range(len(rules)):
        document, rule, value = documents[entry], rules[entry], earned[entry]
        if value > worth[document, REASONS - 1] and chosen[document, labels[rule]]:
            for place in range(REASONS):
                if value > worth[document, place]:
                    value, worth[document, place] = worth[document, place], value
                    rule, reasons[document, place] = reasons[document, place], rule


def count_votes(
    matches: Matches, factor: NDArray[np.float64], ballot: Ballot, several: str, min_margin: float
) -> tuple[Verdicts, NDArray[np.int64]]:
    """The verdicts, and the points that each match earned.

    `several` says when a document gets more than one label: "never", "tied" or "above zero".
    """
    size = len(factor)
    points = np.tile(ballot.baselines, (size, 1))
    trust = np.zeros_like(points)
    ruling, label = np.full(size, -1, np.int32), np.empty(size, np.int32)
    lead, voted = np.empty(size, np.int64), np.empty(size, bool)
    earned = _tally(*matches, factor, ballot, points, trust, ruling)
    _leaders(points, trust, label, lead, voted)

    chosen = np.zeros(points.shape, bool)
    basis = np.where(lead == 0, np.uint8(Basis.TIE), np.uint8(Basis.VOTE))
    if several == "tied":
        chosen = points == points.max(axis=1, keepdims=True)
    elif several == "above zero":
        chosen, lead = points > 0, np.abs(points).min(axis=1)
        basis[:] = Basis.VOTE
    margin = np.where(voted, lead / POINTS, 0.0)
    basis[~voted] = Basis.NO_MATCH if ballot.otherwise < 0 else Basis.OTHERWISE
    label[~voted] = -1 if ballot.otherwise < 0 else ballot.labels[ballot.otherwise]
    unsure = (label >= 0) & (margin < min_margin)
    basis[unsure], label[unsure] = Basis.UNSURE, -1
    chosen[~voted | unsure] = False

    ruled = np.flatnonzero(ruling >= 0)
    if len(ruled):
        basis[ruled], margin[ruled], label[ruled] = Basis.ALWAYS, np.inf, ballot.labels[ruling[ruled]]
        if several != "never":
            # With several labels, "always" rules do not compete: each adds its class.
            forced = ballot.always[matches.rule]
            chosen[matches.document[forced], ballot.labels[matches.rule[forced]]] = True
    given = np.flatnonzero(label >= 0)
    chosen[given, label[given]] = True

    reasons = np.full((size, REASONS), -1, np.int32)
    _strongest(matches.document, matches.rule, earned, ballot.labels, chosen, reasons)
    reasons[basis == Basis.OTHERWISE, 0] = ballot.otherwise
    reasons[ruled] = -1
    reasons[ruled, 0] = ruling[ruled]
    return Verdicts(points, chosen, label, margin, basis, reasons), earned
