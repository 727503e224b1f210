"""Choosing the number of rules, by learning from part of the training documents and testing on the rest."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from baca_gui.corpus.examples import Examples
from baca_gui.corpus.fingerprints import fingerprints, scrambled
from baca_gui.corpus.near_duplicates import groups
from baca_gui.learning.method import TrainingInput
from baca_gui.learning.weighted.candidates import WeightedCandidates
from baca_gui.learning.weighted.fitting import Fit
from baca_gui.learning.weighted.pruning import Descent
from baca_gui.learning.weighted.scoring import Weights, rightly_decided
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

# These bound time and memory, and are judgements. More rules than this could not be reviewed or edited.
# With very many classes, each may still have the second number.
MAX_RULES, MAX_SIZE_OF_MANY = 50_000, 200
# The trial is made on a sample of at most this many different documents, or this many for each class.
MAX_DOCUMENTS, DOCUMENTS_PER_CLASS, MAX_WORDS = 25_000, 100, 8_000_000
MIN_RULES_FOR_A_THREAD = 4_000

Curve = dict[int, NDArray[np.bool_]]
"""For each size, the largest first: which of the tested documents it got right."""


class Trial(NamedTuple):
    size: int
    capped: bool = False
    """Whether the documents asked for more than the limit."""


def trial(inputs: TrainingInput, progress: Progress) -> Trial:
    """The smallest size within `TOLERANCE` of the most accurate."""
    examples = inputs.examples
    if examples.given is not None:
        return Trial(SIZE_FOR_GUESSES)
    sample, curves = _sample(examples, inputs.settings.seed), list[Curve]()
    most = max(MAX_SIZE_OF_MANY, MAX_RULES // len(examples.classes))
    for curve in _curves(replace(inputs, examples=sample), progress) if len(sample) >= MIN_DOCUMENTS else ():
        curves.append(curve)
        if (size := _clear_size(_losses(curves), len(examples) / len(sample))) is not None:
            return Trial(size) if 0 < size <= most else Trial(most, capped=True)
    return Trial(READABLE_SIZE)


def _sample(examples: Examples, seed: int) -> Examples:
    """Chosen by their words, so that the order of the rows does not matter."""
    most = max(MAX_DOCUMENTS, DOCUMENTS_PER_CLASS * len(examples.classes))
    most = min(most, MAX_WORDS * len(examples) // max(1, len(examples.index.tokens)))
    if len(examples) <= most:
        return examples
    keys = scrambled(fingerprints(examples.index), seed)
    distinct = np.unique(keys)
    return examples if len(distinct) <= most else examples.take(np.flatnonzero(keys < distinct[most]))


def _clear_size(losses: dict[int, tuple[float, float]], growth: float) -> int | None:
    """None while more must be tested, and 0 for no limit. The sample is one in `growth` of the documents."""
    close = [size for size, (loss, _) in losses.items() if loss <= TOLERANCE][-1]
    # All the documents hold more to learn than the trial's did, so the size grows with them.
    size = int(close * growth * PARTS) // (PARTS - 1)
    if READABLE_SIZE not in losses:
        # Either all candidates are fewer than that, or the trial ended above it.
        return size if min(losses.keys() - {0}, default=0) > READABLE_SIZE else READABLE_SIZE
    loss, error = losses[READABLE_SIZE]
    if loss > TOLERANCE + STANDARD_ERRORS * error:
        return size
    if loss + error > MAX_UNNOTICED_LOSS:
        return None
    surely_close = [size for size, each in losses.items() if size >= MIN_SIZE and sum(each) <= TOLERANCE]
    return min([READABLE_SIZE, *(int(size * growth) for size in surely_close)])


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


def _curves(inputs: TrainingInput, progress: Progress) -> Iterator[Curve]:
    """The first part is usually enough. Further ones are tried two at a time: more would cost memory."""
    # By their words, so that near-duplicates stay together and the order of the rows does not matter.
    parts = scrambled(groups(inputs.examples.index), inputs.settings.seed) % np.uint64(PARTS)
    waiting, at_once = [parts == part for part in range(PARTS) if 0 < np.mean(parts == part) < 0.5], 1
    while waiting:
        yield from map_threads(lambda tested: _curve(inputs, tested, progress), waiting[:at_once])
        waiting, at_once = waiting[at_once:], min(2, thread_count())


def _curve(inputs: TrainingInput, tested: NDArray[np.bool_], progress: Progress) -> Curve:
    """It ends once the sizes have fallen clearly behind."""
    examples, test = (inputs.examples.take(np.flatnonzero(mask)) for mask in (~tested, tested))
    # The expert's rules play no part, so that an edit never changes the size.
    inputs = replace(inputs, examples=examples, kept=RuleSet.empty(), barred=inputs.barred[:0])
    candidates = WeightedCandidates.of(inputs, progress)
    descent, postings = side_by_side(
        partial(Descent, candidates, inputs, progress), partial(candidates.postings_in, test.index, progress)
    )
    truth, own_truth = test.truth.T.copy(), examples.truth.T.copy()

    def scored(fit: Fit) -> tuple[NDArray[np.bool_], float]:
        model = Weights.of(fit)
        return rightly_decided(model, postings, truth), rightly_decided(model, fit.postings, own_truth).mean()

    # Below the smallest size that may be chosen, only its neighbour is needed.
    curve, best, most_known, rungs = Curve(), 0.0, 0.0, descent.rungs(progress, MIN_SIZE // 2)
    rung = next(rungs, None)
    while rung:
        size, fit = rung
        if len(fit.fit_rows.labels) >= MIN_RULES_FOR_A_THREAD:
            rung, scores = side_by_side(lambda: next(rungs, None), partial(scored, fit))
        else:
            rung, scores = next(rungs, None), scored(fit)
        right, known = scores
        most_known = max(most_known, known)
        if size < READABLE_SIZE and known < most_known - MAX_FORGOTTEN_WHEN_SMALL:
            break
        right &= known >= most_known - MAX_FORGOTTEN
        curve[size] = right
        best = max(best, right.mean())
        if right.mean() < best - TOLERANCE - 1 / np.sqrt(len(right)):
            break
    return curve
