"""Choosing the number of rules, by learning from part of the training documents and testing on the rest."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np
from numpy.typing import NDArray

from baca_gui.corpus.fingerprints import scrambled
from baca_gui.corpus.near_duplicates import groups
from baca_gui.kernels import kernel
from baca_gui.learning.method import TrainingInput
from baca_gui.learning.weighted.candidates import WeightedCandidates
from baca_gui.learning.weighted.descent import vote
from baca_gui.learning.weighted.fitting import Fit
from baca_gui.learning.weighted.postings import Postings
from baca_gui.learning.weighted.pruning import Descent
from baca_gui.progress import Progress
from baca_gui.rules.rule_set import RuleSet
from baca_gui.threads import map_threads, side_by_side, thread_count

TOLERANCE = 0.005
# Rules a class that a person can still read. More are taken only if they are better beyond chance.
READABLE_SIZE, STANDARD_ERRORS = 60, 2.0
# Fewer would save a reader nothing, and could leave a class to the OTHERWISE rule.
MIN_SIZE = 10
PARTS = 5
# Further parts are tested while the readable size may be losing this much, and nothing is clear yet.
MAX_UNNOTICED_LOSS = 0.02
# Where the same few texts recur, no size does well on new ones. It must still know its own.
MAX_FORGOTTEN, MAX_FORGOTTEN_WHEN_SMALL = 0.1, 0.02
# With fewer documents, chance would choose.
MIN_DOCUMENTS = 100
# A trial on guessed labels would measure how well the teacher's mistakes are copied. More gain nothing.
SIZE_FOR_GUESSES = 250

Curve = dict[int, NDArray[np.bool_]]
"""For each size, the largest first: which of the tested documents it got right."""


def chosen_size(inputs: TrainingInput, progress: Progress) -> int:
    """The smallest size within `TOLERANCE` of the most accurate. 0 means no limit."""
    if inputs.examples.given is not None:
        return SIZE_FOR_GUESSES
    if len(inputs.examples) < MIN_DOCUMENTS:
        return READABLE_SIZE
    # By their words, so that near-duplicates stay together and the order of the rows does not matter.
    parts = scrambled(groups(inputs.examples.index), inputs.settings.seed) % np.uint64(PARTS)
    curves: list[Curve] = []
    for curve in _curves(inputs, parts, progress):
        curves.append(curve)
        losses = _losses(curves)
        close = [size for size, (loss, _) in losses.items() if loss <= TOLERANCE][-1]
        # All the documents hold more to learn than the trial's did, so the size grows with them.
        size = close * PARTS // (PARTS - 1)
        if READABLE_SIZE not in losses:
            # Either all candidates are fewer than that, or the trial ended above it.
            return size if min(losses.keys() - {0}, default=0) > READABLE_SIZE else READABLE_SIZE
        loss, error = losses[READABLE_SIZE]
        if loss > TOLERANCE + STANDARD_ERRORS * error:
            return size
        if loss + error <= MAX_UNNOTICED_LOSS:
            surely_close = [
                size for size, each in losses.items() if size >= MIN_SIZE and sum(each) <= TOLERANCE
            ]
            return min([READABLE_SIZE, *surely_close])
    return READABLE_SIZE


def _losses(curves: list[Curve]) -> dict[int, tuple[float, float]]:
    """For each size, the largest first: how far it is behind the best, and the standard error of that."""
    smallest = max(next(reversed(curve)) for curve in curves)
    sizes = [
        0,
        *sorted({size for curve in curves for size in curve if size >= max(smallest, 1)}, reverse=True),
    ]
    # A part that had too few candidates for a size had them all.
    right = np.hstack([[curve.get(size, curve[0]) for size in sizes] for curve in curves])
    # Each size with its neighbours, so that a lucky one is not taken for the best.
    padded = np.pad(right, ((1, 1), (0, 0)), "edge") / 4
    smooth = padded[:-2] + 2 * padded[1:-1] + padded[2:]
    behind = smooth[smooth.mean(axis=1).argmax()] - smooth
    errors = behind.std(axis=1) / np.sqrt(right.shape[1])
    return dict(zip(sizes, zip(behind.mean(axis=1).tolist(), errors.tolist(), strict=True), strict=True))


def _curves(inputs: TrainingInput, parts: NDArray[np.uint64], progress: Progress) -> Iterator[Curve]:
    """The first part is usually enough. Further ones are tried two at a time: more would cost memory."""
    waiting, at_once = [parts == part for part in range(PARTS) if 0 < np.mean(parts == part) < 0.5], 1
    while waiting:
        yield from map_threads(lambda tested: dict(_curve(inputs, tested, progress)), waiting[:at_once])
        waiting, at_once = waiting[at_once:], min(2, thread_count())


def _curve(
    inputs: TrainingInput, tested: NDArray[np.bool_], progress: Progress
) -> Iterator[tuple[int, NDArray[np.bool_]]]:
    """It ends once the sizes have fallen clearly behind."""
    examples, test = (inputs.examples.take(np.flatnonzero(mask)) for mask in (~tested, tested))
    # The expert's rules play no part, so that an edit never changes the size.
    inputs = replace(inputs, examples=examples, kept=RuleSet.empty(), barred=inputs.barred[:0])
    candidates = WeightedCandidates.of(inputs, progress)
    descent, postings = side_by_side(
        partial(Descent, candidates, inputs, progress), partial(candidates.postings_in, test.index, progress)
    )
    truth, own_truth = np.ascontiguousarray(test.truth.T), np.ascontiguousarray(examples.truth.T)

    def scored(fit: Fit) -> tuple[NDArray[np.bool_], float]:
        otherwise = fit.otherwise().label
        return _right(fit, otherwise, postings, truth), _right(fit, otherwise, fit.postings, own_truth).mean()

    best, most_known, rungs = 0.0, 0.0, descent.rungs(progress)
    rung = next(rungs, None)
    while rung:
        size, fit = rung
        rung, scores = side_by_side(lambda: next(rungs, None), partial(scored, fit))
        right, known = scores
        most_known = max(most_known, known)
        if size < READABLE_SIZE and known < most_known - MAX_FORGOTTEN_WHEN_SMALL:
            return
        right &= known >= most_known - MAX_FORGOTTEN
        yield size, right
        best = max(best, right.mean())
        if right.mean() < best - TOLERANCE - 1 / np.sqrt(len(right)):
            return


def _right(fit: Fit, otherwise: int, postings: Postings, truth: NDArray[np.bool_]) -> NDArray[np.bool_]:
    rules, classes = fit.fit_rows, fit.classes
    starts = np.searchsorted(rules.labels, np.arange(len(classes) + 1))
    model = starts, rules.columns, fit.weights.astype(np.float32), fit.baselines.astype(np.float32)
    return np.asarray(_decide(tuple(postings), model, otherwise, classes.rivals, truth))


@kernel
def _decide(postings: Any, model: Any, otherwise: int, rivals: bool, truth: Any) -> Any:
    """As the vote count does, but one class at a time: only a class with a vote, or `otherwise`, can win."""
    starts, columns, weights, baselines = model
    size = truth.shape[1]
    votes, against = np.empty(size, np.float32), np.empty(size, np.float32)
    best = np.full(size, -np.inf, np.float32)
    winner_right, wrong = np.zeros(size, np.bool_), np.zeros(size, np.int32)
    winner_missed = np.zeros(size, np.bool_)
    for label in range(len(baselines)):
        votes[:], against[:] = 0, 0
        for rule in range(starts[label], starts[label + 1]):
            if weights[rule] != 0:
                vote(postings, columns[rule], weights[rule], votes if weights[rule] > 0 else against)
        for document in range(size):
            may_win, true = (votes[document] > 0) | (label == otherwise), truth[label, document]
            score = baselines[label] + votes[document] + against[document]
            given = may_win & (score > 0)
            wrong[document] += 1 if given != true else 0
            # Without a branch, so that it is vectorised.
            wins = may_win & (score > best[document])
            best[document] = score if wins else best[document]
            winner_right[document] = (wins & true) | (~wins & winner_right[document])
            winner_missed[document] = (wins & ~given) | (~wins & winner_missed[document])
    # With several labels, the best class is given even below 0.
    return winner_right if rivals else winner_right & (wrong == winner_missed)
