"""Guessing the class of every document in a pool from a few known examples."""

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_matrix
from scipy.special import softmax

from baca_gui.learning.unlabelled.clusters import k_means
from baca_gui.learning.unlabelled.graph import smoothed
from baca_gui.learning.unlabelled.known import MAX_EXACT, Known, evenly
from baca_gui.learning.unlabelled.pool import Pool
from baca_gui.learning.unlabelled.ridge import KernelRidge, PoolRidge
from baca_gui.learning.unlabelled.vectors import Vectors, unit
from baca_gui.progress import Progress

ROUNDS = 3
SHARPNESS = 10
# The share of its scores that a document takes from its neighbours, of whom an encoder finds better ones.
SPREAD, SPREAD_WITH_ENCODER = 0.6, 0.85
SPREAD_STEPS = 6
# In self-training, a sure guess counts as this much of a label.
GUESS_WEIGHT = 0.1
# The power to which a large class's guesses are weighed down. At 1, all classes would weigh the same.
BALANCE = 0.3
# The power to which the examples of a class that has few are weighed up.
RARITY = 0.35
# Clusters that agree with the seeds about this share of the documents are taken to be the classes.
MIN_AGREEMENT = 0.9
CENTRE_MOVES = 3
# The teacher's mistakes alone spread the logarithms of the classes' sizes by this much, and they flatten a
# real difference by this factor. No corpus is taken to be more even than the least spread.
SIZE_NOISE, SIZE_FLATTENING, MIN_SIZE_SPREAD = 0.28, 1.3, 0.12
# To correct a class's size, the logarithm of its shares moves by this much at most.
MAX_SHIFT = 0.4
# With fewer labels a class, one class may draw in every vague document. Up to this share of each class's mean
# score is then taken off, and uneven sizes are believed less.
ENOUGH_LABELS, MAX_CENTRING = 6, 0.5


def class_shares(
    pool: Pool, known: Known, usable: NDArray[np.bool_], multi_label: bool, progress: Progress
) -> Vectors:
    """Members by classes, each row summing to 1. They rank the classes, and are not calibrated.

    Only the `usable` members' guesses are learnt from. Every class has a known example.
    """
    shares = _self_trained(pool, known, usable, multi_label, progress)
    if multi_label or known.is_seed.mean() <= 0.5:
        return shares
    # A seed word also matches documents of other classes. Where classes are clusters, those can be left out.
    centres = unit(known.truth.T.astype(np.float32) @ (known.links @ pool.vectors))
    cluster, _ = k_means(pool.vectors, centres, CENTRE_MOVES, progress)
    if np.mean((cluster == shares.argmax(axis=1))[usable]) < MIN_AGREEMENT:
        return shares
    seeds = known.take(np.flatnonzero(known.is_seed))
    row, member = seeds.links.tocoo().coords
    kept = seeds.links.data * np.where(seeds.truth[row, cluster[member]], 1, 0.01)
    seeds = Known.of_means(pool, csr_matrix((kept, (row, member)), seeds.links.shape), seeds.truth)
    known = known.take(np.flatnonzero(~known.is_seed)).joined(seeds)
    return _self_trained(pool, known, usable, multi_label, progress)


def _self_trained(
    pool: Pool, known: Known, usable: NDArray[np.bool_], multi_label: bool, progress: Progress
) -> Vectors:
    classes = known.truth.shape[1]
    truth = known.truth.astype(np.float32)
    trust = np.minimum(1, truth[~known.is_seed].sum(axis=0) / ENOUGH_LABELS).mean()
    # Only labels that are about even flatten the sizes. Any others already tell the teacher of them.
    evenness = max(0, 1 - np.log(truth.sum(axis=0)).std() / SIZE_NOISE)
    max_power = 1 + trust * evenness * (SIZE_FLATTENING - 1)
    share = SPREAD_WITH_ENCODER if pool.encoding else SPREAD
    # A seed's documents lean to its class: the best match most, and all less if the seed is broad.
    strongest = known.links.max(axis=1).toarray().ravel().clip(min=1e-9)
    lean = (1 - np.diff(known.links.indptr) / len(pool)) ** 2 / strongest
    anchors = known.links.T @ (truth * np.where(known.is_seed, lean, 1).astype(np.float32)[:, None])
    held = np.minimum(anchors.sum(axis=1, keepdims=True), 1)
    anchors *= held / np.maximum(anchors.sum(axis=1, keepdims=True), 1e-9)

    def spread(scores: Vectors) -> Vectors:
        if not multi_label:
            scores = scores - np.float32(MAX_CENTRING * (1 - trust)) * scores.mean(axis=0)
        shares = _shares(scores.clip(min=0) ** 2) if multi_label else softmax(SHARPNESS * scores, axis=1)
        shares = _shares(smoothed((1 - held) * shares + anchors, pool.graph, share, SPREAD_STEPS, progress))
        return shares if multi_label else _resized(shares, usable, max_power)

    rows = evenly(known.truth, MAX_EXACT)
    level = np.float32(0 if multi_label else 1 / classes)
    links, targets = known.links[rows], truth[rows] - level
    if not multi_label:
        targets *= _rarity(truth[rows])[:, None]
    dense = [(unit(links @ block), block, length**2) for block, length in pool.dense_blocks]
    exact = KernelRidge([(known.features[rows], pool.features, 1.0), *dense])
    shares = spread(exact.scores(targets))

    ridge = PoolRidge(pool.self_training_features, classes)
    for number in range(ROUNDS):
        progress.report("Learning from the unlabelled documents", number / ROUNDS)
        guesses = (1 - held) * (shares if multi_label else _shares(shares**3)) + anchors
        best, sureness = guesses.argmax(axis=1), guesses.max(axis=1)
        importance = np.where(usable, GUESS_WEIGHT * sureness**2, 0)
        sizes = np.bincount(best, importance, classes) + 1e-9
        importance = np.maximum(importance * (sizes.mean() / sizes[best]) ** BALANCE, held[:, 0])
        if multi_label:
            guesses /= sureness[:, None]
        learnt = 0.5 * ridge.left_out_scores(guesses - level, importance, progress)
        # The known examples correct what self-training has got wrong about them.
        shares = spread(learnt + exact.scores(0.75 * targets - 0.5 * (links @ learnt)))
    return shares


def _rarity(truth: Vectors) -> Vectors:
    """By example: above 1 if its class has few, or a class with one label would get no document."""
    sizes = truth.sum(axis=0)
    return np.asarray(truth @ (sizes.mean() / sizes) ** RARITY, np.float32)


def _resized(shares: Vectors, usable: NDArray[np.bool_], max_power: float) -> Vectors:
    """With close calls moved so that nearly even classes get more even, and uneven ones less."""
    sample = np.log(shares[np.flatnonzero(usable)[:4000]])

    def log_sizes(shift: Vectors) -> NDArray[np.float64]:
        return np.log1p(np.bincount((sample + shift).argmax(axis=1), minlength=len(shift)))

    shift = np.zeros(shares.shape[1], np.float32)
    sizes = log_sizes(shift)
    spread = max(sizes.std(), MIN_SIZE_SPREAD)
    power = max(SIZE_FLATTENING * (1 - (SIZE_NOISE / spread) ** 2), MIN_SIZE_SPREAD / spread)
    wanted = np.log1p(len(sample) * softmax(min(power, max_power) * sizes))
    for _ in range(15):
        shift = (shift + 0.3 * (wanted - log_sizes(shift))).clip(-MAX_SHIFT, MAX_SHIFT).astype(np.float32)
    return _shares(shares * np.exp(shift))


def _shares(values: Vectors) -> Vectors:
    values = values + np.float32(1e-20)
    return np.asarray(values / values.sum(axis=1, keepdims=True))
