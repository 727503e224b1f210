"""From out-of-fold scores to each label's chance of being wrong, by Bayes' rule.

Both judges take scores as models by documents by classes, and fit how far to trust each model, and how often
labels are wrong, to the `taught` documents. They doubt only the `checked` classes, and give the chances and
the suggested labels.
"""

from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy.optimize import minimize
from scipy.special import expit, softmax

Floats = NDArray[np.floating[Any]]
Mask = NDArray[np.bool_]

# These were chosen along with the constants of suspects.py.
MAX_CALIBRATED_CELLS = 500_000
# Of a small class's labels, at most this share is taken to have strayed in from other classes.
MAX_STRAYED = 0.7
# Of the share of labels that are wrong.
FIRST_GUESS, MAX_WRONG = 0.05, 0.4
# How many times the usual share of a class's labels may be wrong.
MAX_SLIP_RATIO = 2
# As if so many wrong labels had been seen already.
PRIOR_WRONG = 2
# The share of documents whose class the words say nothing of.
UNEXPLAINED = 0.003
# Unevenness of the slips that the models' own confusions account for.
USUAL_EXCESS = 0.5
# Among few labels, the models may just not know a class: it is doubted only if they accept some of its own.
FEW_LABELS, MIN_ACCEPTED = 100, 3
# A label is listed from this chance on, even if no other is likelier.
MIN_CHANCE = 0.03


def judge_one_label(scores: Floats, truth: Mask, taught: Mask, checked: Mask) -> tuple[Floats, Mask]:
    scores = _standardised(scores - scores.mean(axis=2, keepdims=True))
    label, sample = truth.argmax(axis=1), _sample(taught, truth)
    slips = _slips(scores.sum(axis=0)[taught], label[taught])
    # By given label and true class: how the chance of that label grows with the share of wrong labels.
    growth = (slips - np.diag(slips.sum(axis=1))).T
    some, own, own_growth = scores[:, sample], truth[sample], growth[label[sample]]

    def loss(trust: Floats, rates: Floats) -> tuple[Floats, Floats, Floats]:
        chances = softmax(np.tensordot(trust, some, 1), axis=1)
        joint = chances * (own + rates[0] * own_growth)
        likelihood = joint.sum(axis=1)
        slopes = (some * (joint - likelihood[:, None] * chances)).sum(axis=2)
        return likelihood, slopes, (chances * own_growth).sum(axis=1)[None]

    trust, (wrong,) = _fitted(loss, [1.5, 1.5], [FIRST_GUESS])
    chances, shares = softmax(np.tensordot(trust, scores, 1), axis=1), truth[taught].mean(axis=0)
    chances += UNEXPLAINED * (chances[taught].mean(axis=0) - chances)
    damping = np.minimum(1, MAX_STRAYED * shares / (wrong * shares @ slips + 1e-12))
    strayed = (chances * slips.T[label]).sum(axis=1) * wrong * damping[label]
    chance = checked[label] * strayed / (strayed + chances[truth] * (1 + wrong * growth[label, label]))
    accepted = truth[taught & (chance < 0.5)].sum(axis=0)
    known = (checked & ((accepted >= MIN_ACCEPTED) | (taught.sum() >= FEW_LABELS)))[label]
    chance, rivals = chance * known, np.where(checked & ~truth, chances, 0)
    doubted = known & ((rivals.max(axis=1) > chances[truth]) | (chance >= MIN_CHANCE))
    best = np.where(doubted, rivals.argmax(axis=1), label)
    return chance, np.eye(len(slips), dtype=bool)[best]


def _slips(scores: Floats, label: NDArray[np.intp]) -> Floats:
    """By true class and given label: the share of its wrong labels that go there, if it has the usual number.

    They are counted in the clearer half of each class, and taken to be even unless the counts are more
    uneven than chance would make them.
    """
    size, best = scores.shape[1], scores.argmax(axis=1)
    lead, counts = np.ptp(np.sort(scores, axis=1)[:, -2:], axis=1), np.zeros((size, size))
    for each in np.unique(best):
        own = best == each
        counts[each] = np.bincount(label[own][lead[own] >= np.median(lead[own])], minlength=size)
    others = 1 - np.eye(size)
    expected = (
        others * counts.sum(axis=1, keepdims=True) * (counts * others).sum() / counts.sum() / (size - 1)
    )
    excess = (others * ((counts - expected) ** 2 - expected)).sum() / ((expected**2).sum() + 1e-12)
    prior = 1 / max(excess - USUAL_EXCESS, 1e-3)
    slips = others * (counts + prior) / (expected + prior) / (size - 1)
    return np.asarray(slips / np.maximum(1, slips.sum(axis=1, keepdims=True) / MAX_SLIP_RATIO))


def judge_several_labels(scores: Floats, truth: Mask, taught: Mask, checked: Mask) -> tuple[Floats, Mask]:
    """Each class is a yes or a no of its own, which may be missing or be there wrongly."""
    commonness = np.broadcast_to(np.log(truth[taught].sum(axis=0) + 1.0), truth.shape)
    leads = scores - scores.max(axis=2, keepdims=True)
    inputs = np.stack([*_standardised(np.stack([*scores, *leads, commonness])), np.ones(truth.shape)])
    sample = _sample(taught, truth)
    some, own = inputs[:, sample].reshape(len(inputs), -1), truth[sample].ravel()
    sign = np.where(own, 1.0, -1.0)

    def loss(trust: Floats, rates: Floats) -> tuple[Floats, Floats, Floats]:
        chances, (missing, spurious) = expit(trust @ some), rates
        given = (1 - missing) * chances + spurious * (1 - chances)
        slopes = some * (sign * chances * (1 - chances) * (1 - missing - spurious))
        return np.where(own, given, 1 - given), slopes, sign * np.stack([-chances, 1 - chances])

    share = float(own.mean())
    trust, (missing, spurious) = _fitted(
        loss, [1, 0, 0, 0, 0, np.log(share)], [FIRST_GUESS, FIRST_GUESS * share]
    )
    chances = expit(np.tensordot(trust, inputs, 1))
    spurious = np.minimum(spurious, MAX_STRAYED * truth[taught].mean(axis=0))
    wrong = np.where(truth, spurious * (1 - chances), missing * chances)
    right = np.where(truth, (1 - missing) * chances, (1 - spurious) * (1 - chances))
    cells = checked * wrong / (wrong + right + 1e-300)
    suggested = np.where(checked, np.where(truth, chances > 0.1, chances > 0.5), truth)
    bare = np.flatnonzero(~suggested.any(axis=1))
    suggested[bare, chances[bare].argmax(axis=1)] = True
    return 1 - (1 - cells).prod(axis=1), suggested


def _standardised(scores: Floats) -> Floats:
    centred = scores - scores.mean(axis=(1, 2), keepdims=True)
    return np.asarray(centred / (centred.std(axis=(1, 2), keepdims=True) + 1e-9))


def _sample(taught: Mask, truth: Mask) -> NDArray[np.intp]:
    rows = np.flatnonzero(taught)
    return np.random.default_rng(0).permutation(rows)[: max(500, MAX_CALIBRATED_CELLS // truth.shape[1])]


def _fitted(
    loss: Callable[[Floats, Floats], tuple[Floats, Floats, Floats]], trust: list[float], rates: list[float]
) -> tuple[Floats, Floats]:
    """The likeliest weights and error rates. `loss` gives each label's likelihood, and its slopes in both."""
    # Rates are fitted as multiples of their start: in log-odds, one that nears 0 has no slope to return by.
    start, split, unit = np.array([*trust, *[1.0] * len(rates)]), len(trust), np.array(rates)

    def objective(values: Floats) -> tuple[float, Floats]:
        likelihood, by_trust, by_rates = loss(values[:split], values[split:] * unit)
        slopes = np.r_[by_trust @ (1 / likelihood), by_rates @ (1 / likelihood) * unit]
        # Weak priors, so that a few dozen documents give no certainties, and a lone wrong label still shows.
        pull, multiples = 0.1 * (values - start), values[split:]
        slopes[split:] += PRIOR_WRONG / multiples
        fit = np.log(likelihood).sum() + PRIOR_WRONG * np.log(multiples).sum()
        return pull @ (values - start) / 2 - fit, pull - slopes

    bounds = [(None, None)] * split + [(0.02, MAX_WRONG / FIRST_GUESS)] * len(rates)
    values = minimize(objective, start, jac=True, bounds=bounds, options={"ftol": 1e-6}).x
    return values[:split], values[split:] * unit
