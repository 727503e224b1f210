"""Spies: known positives that an SVM has not seen score just as the hidden ones in the pool do."""

import numpy as np

from baca_gui.corpus.splits import unstratified_folds
from baca_gui.learning.svm import BinaryProblem, Floats, Projection, fit_linear_models
from baca_gui.learning.tfp.paragraphs import Numbers
from baca_gui.progress import Progress

FOLDS = 3
# The width, in the spies' standard deviations, by which scores are blurred so that no one spy sets the cut.
BLUR = 0.45
# Pool documents that outscore this share of the spies are taken to be hidden positives.
SURE = 0.4
# The estimate is noisy, so the cut goes only this share of the way from zero.
SHRINK = 0.85
_STEPS = 101
_BINS = 1000


def unseen_scores(
    projection: Projection, problem: BinaryProblem, others: Numbers, seed: int, stage: str, progress: Progress
) -> tuple[Floats, Floats]:
    """The scores of the problem's positives, and of `others`, each by an SVM that did not learn from it."""
    index = projection.index
    own = unstratified_folds(index, problem.positives, FOLDS, seed)
    fold = np.empty(len(index), np.int64)
    fold[others] = unstratified_folds(index, others, FOLDS, seed)
    fold[problem.negatives] = opposed = unstratified_folds(index, problem.negatives, FOLDS, seed)
    # A lone negative cannot be spared.
    parts = [problem.part(own != each, (opposed != each) | (len(opposed) == 1)) for each in range(FOLDS)]
    spies, scores = np.empty(len(own)), np.empty(len(others))
    for each, svm in enumerate(fit_linear_models(projection, parts, stage, progress)):
        spies[own == each] = projection.scores(svm, problem.positives[own == each], progress)
        scores[fold[others] == each] = projection.scores(svm, others[fold[others] == each], progress)
    return spies, scores


def best_cut(spies: Floats, pool: Floats, judged: Floats) -> float:
    """The score above which the F1 is highest, as far as unseen scores can tell without the pool's labels.

    An SVM's own zero lies too high when it has few positives, because it fits them far better than new ones.
    """
    from scipy.special import ndtr

    blur = BLUR * spies.std()
    if blur < 1e-6:
        return 0.0
    cuts = np.linspace(spies.min() - 2 * blur, np.median(spies), _STEPS)
    levels = np.append(cuts, np.quantile(spies, SURE))

    def above(scores: Floats) -> Floats:
        counts, edges = np.histogram(scores, _BINS)
        return ndtr(((edges[1:] + edges[:-1]) / 2 - levels[:, None]) / blur) @ counts

    recall, flagged = above(spies) / len(spies), above(pool)
    hidden = min(flagged[-1] / recall[-1], len(pool))
    found = recall * len(spies) + np.minimum(recall * hidden, flagged)
    f1 = 2 * found / (len(spies) + hidden + recall * len(spies) + flagged + above(judged))
    return SHRINK * float(cuts[f1[:-1].argmax()])
