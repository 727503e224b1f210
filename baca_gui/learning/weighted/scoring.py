"""Scoring a fit straight from postings, without making rules of it."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from baca_gui.kernels import kernel
from baca_gui.learning.weighted.descent import vote
from baca_gui.learning.weighted.fitting import Fit
from baca_gui.learning.weighted.postings import Postings


class Weights(NamedTuple):
    """What scoring needs of a fit. Rules are grouped by class."""

    starts: NDArray[np.int64]
    columns: NDArray[Any]
    weights: NDArray[np.float32]
    baselines: NDArray[np.float32]
    otherwise: int
    rivals: bool

    @classmethod
    def of(cls, fit: Fit) -> "Weights":
        rules, classes = fit.fit_rows, fit.classes
        starts = rules.starts(len(classes))
        weights, baselines = fit.weights.astype(np.float32), fit.baselines.astype(np.float32)
        return cls(starts, rules.columns, weights, baselines, fit.otherwise().label, classes.rivals)


def rightly_decided(model: Weights, postings: Postings, truth: NDArray[np.bool_]) -> NDArray[np.bool_]:
    """Which documents get just their classes."""
    size = truth.shape[1]
    votes, against, best = np.full((3, size), -np.inf, np.float32)
    (winner_right, winner_missed), wrong = np.zeros((2, size), bool), np.zeros(size, np.int32)
    room = votes, against, best, winner_right, winner_missed, wrong
    _decide(tuple(postings), *model[:-1], truth, *room)
    # With several labels, the best class is given even below 0.
    return np.asarray(winner_right if model.rivals else winner_right & (wrong == winner_missed))


@kernel
def _decide(
    postings: Any,
    starts: Any,
    columns: Any,
    weights: Any,
    baselines: Any,
    otherwise: int,
    truth: Any,
    votes: Any,
    against: Any,
    best: Any,
    winner_right: Any,
    winner_missed: Any,
    wrong: Any,
) -> None:
    """As the vote count does, but one class at a time: only a class with a vote, or `otherwise`, can win."""
    size = truth.shape[1]
    for label in range(len(baselines)):
        for document in range(size):
            votes[document], against[document] = 0, 0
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
