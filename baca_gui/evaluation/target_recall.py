"""Choosing how far to shift a class's score, so that it catches a given share of its documents."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from baca_gui.evaluation.abstention import MIN_DECIDED, ONE_SIDED, Tradeoff
from baca_gui.evaluation.metrics import interval, rightly_labelled
from baca_gui.rules.model import Shift
from baca_gui.rules.vote_table import POINTS
from baca_gui.settings import MAX_MARGIN

# Classes that take documents from each other are shifted in turn. Targets that conflict would never settle.
_MAX_ROUNDS = 10


def shifts_needed(tradeoff: Tradeoff, label: int) -> NDArray[np.float64]:
    """By document, the further shift beyond which it gets the class. Minus infinity if it has it already."""
    assert tradeoff.standings is not None and tradeoff.chosen is not None
    needed = tradeoff.standings.shifts_needed(label, tradeoff.above_zero)
    return np.where(tradeoff.chosen[:, label], -np.inf, np.maximum(needed, 0))


def shifted(tradeoff: Tradeoff, shifts: NDArray[np.float64]) -> Tradeoff:
    """With the answers that the documents get once these amounts are added to the classes' scores."""
    before = tradeoff.standings
    if before is None or tradeoff.chosen is None or not shifts.any():
        return tradeoff
    after = before._replace(scores=before.scores + shifts.astype(np.float32))
    scores, rows = after.scores, np.arange(len(after.scores))
    best = np.where(after.may_win, scores, -np.inf).argmax(axis=1)
    contending = after.voted & after.may_win
    wins = contending[rows, best] & (shifts[best] > 0)
    chosen = np.where(wins[:, None], np.arange(len(shifts)) == best[:, None], tradeoff.chosen)
    if tradeoff.above_zero:
        chosen |= after.voted & (scores > 0)
        lead = np.abs(scores).min(axis=1)
    else:
        lead = np.maximum(scores[rows, best] - np.sort(scores, axis=1)[:, -2], 0)
    # No shift can change a margin where no rule voted, or where an "always" rule decided.
    open_ = contending.any(axis=1) & chosen.any(axis=1)
    margins = np.where(open_, np.minimum(lead.astype(float).round(3), MAX_MARGIN), tradeoff.margins)
    right = rightly_labelled(after.truth, chosen)
    return replace(tradeoff, margins=margins, right=right, chosen=chosen, standings=after)


def shift_steps(needed: NDArray[np.float64]) -> NDArray[np.float64]:
    """No shift, and then one that just clears each of these needs."""
    return np.append(0.0, (np.unique(needed[np.isfinite(needed)]) + 1 / POINTS).round(3))


def count_caught(needed: NDArray[np.float64], shifts: NDArray[np.float64]) -> Any:
    return np.searchsorted(np.sort(needed), shifts)


def shift_for(
    tradeoffs: Sequence[Tradeoff], held_back: Tradeoff | None, later: bool, label: int, target: float
) -> tuple[float, bool]:
    """The least further shift whose recall is shown to reach the target; or else the one that catches most.

    Each of `tradeoffs` must reach it with its 95% bound, and `held_back` must not fall short: not at all if
    its documents are the `later` ones, and otherwise not clearly.
    """

    def own(tradeoff: Tradeoff) -> NDArray[np.float64]:
        assert tradeoff.standings is not None
        return np.asarray(shifts_needed(tradeoff, label)[tradeoff.standings.truth[:, label]])

    if not tradeoffs:
        return 0.0, False
    needs = list(map(own, tradeoffs))
    steps = shift_steps(np.concatenate(needs))
    bounds = [interval(count_caught(each, steps), len(each), ONE_SIDED)[0] for each in needs]
    good = np.min(bounds, axis=0) >= target
    if held_back is not None and len(needed := own(held_back)) >= MIN_DECIDED:
        caught = count_caught(needed, steps)
        good &= (caught / len(needed) if later else interval(caught, len(needed), ONE_SIDED)[1]) >= target
    return float(steps[good.argmax() if good.any() else -1]), bool(good.any())


def choose_shifts(
    tradeoffs: Sequence[Tradeoff],
    held_back: Tradeoff | None,
    later: bool,
    classes: tuple[str, ...],
    targets: Mapping[str, float],
) -> tuple[Shift, ...]:
    """For all the classes that have a target recall, each allowing for what the others take from it."""
    numbers = {classes.index(name): target for name, target in targets.items() if name in classes}
    shifts, reached = np.zeros(len(classes)), dict.fromkeys(numbers, True)

    def further(label: int) -> tuple[float, bool]:
        moved = [shifted(each, shifts) for each in tradeoffs]
        return shift_for(moved, held_back and shifted(held_back, shifts), later, label, numbers[label])

    for _ in range(_MAX_ROUNDS):
        before = shifts.copy()
        # One that is out of reach has caught all it can, and must not outbid the others for ever.
        for label in [label for label in numbers if reached[label]]:
            more, reached[label] = further(label)
            shifts[label] += more
        if len(numbers) < 2 or np.array_equal(before, shifts):
            break
    else:
        reached = {label: further(label) == (0, True) for label in numbers}
    return tuple(Shift(classes[label], round(float(shifts[label]), 3), reached[label]) for label in numbers)
