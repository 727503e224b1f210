"""The given labels that are most likely wrong.

Ridge regression and naive Bayes judge each document without having seen it or a near-duplicate. How far to
trust each, and how often labels are wrong, is fitted to the given labels. Bayes' rule then gives each label's
chance of being wrong. A second round, without the labels that the first doubted, adds its scores.
"""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy.optimize import minimize
from scipy.sparse import csr_matrix, hstack
from scipy.special import expit, softmax

from baca_gui.corpus.examples import Examples
from baca_gui.corpus.near_duplicates import groups
from baca_gui.corpus.splits import folds
from baca_gui.errors import BacaError
from baca_gui.learning.ngrams import MAX_TOKENS, Block, Grams, hashed, scaled, squared_lengths
from baca_gui.progress import SILENT, Progress
from baca_gui.threads import map_threads

Floats = NDArray[np.floating[Any]]
Mask = NDArray[np.bool_]

# A small corpus misses each fold more, and is quick to learn from, so it gets twice as many.
FOLDS, MAX_ENTRIES_OF_SMALL = 5, 1_000_000
MIN_DOCUMENTS = 10
# Of documents times classes.
MAX_CELLS = 20_000_000
# A smaller class cannot vouch for its own documents, so its labels are never doubted.
MIN_CLASS_SIZE = 3
WORDS, PAIRS = 0.8, 0.15
MAX_PAIRS = 300
RIDGE_PENALTY, RIDGE_STEPS, SMOOTHING = 1.0, 8, 0.007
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
# A label is listed from this chance on, even if no other is likelier.
MIN_CHANCE = 0.03
EVIDENCE_WORDS = 5
_STAGE = "Checking the labels"


@dataclass(frozen=True, eq=False)
class Suspects:
    """The documents whose labels are in doubt, the likeliest to be wrong first."""

    rows: NDArray[np.intp]
    scores: Floats
    """The estimated chance that the label is wrong."""
    suggested: list[tuple[str, ...]]
    evidence: list[tuple[str, ...]]
    """The document's words that speak most for the change."""

    def __len__(self) -> int:
        return len(self.rows)

    def take(self, wanted: Mask) -> "Suspects":
        places = np.flatnonzero(wanted).tolist()
        suggested, evidence = ([each[place] for place in places] for each in (self.suggested, self.evidence))
        return Suspects(self.rows[places], self.scores[places], suggested, evidence)


def find_suspects(
    examples: Examples, seed: int = 0, progress: Progress = SILENT, unseen: Mask | None = None
) -> Suspects:
    """`unseen` documents are judged, but their labels have no bearing on any other's."""
    rows = np.flatnonzero(examples.labelled)
    if len(rows) * len(examples.classes) > MAX_CELLS:
        raise BacaError(
            f"With {len(examples.classes):,} classes, at most {MAX_CELLS // len(examples.classes):,} "
            "labelled documents can be checked at once: check them in parts."
        )
    taught = np.ones(len(rows), bool) if unseen is None else ~unseen[rows]
    examples = replace(examples.take(rows), picked=None)
    # Copies are no further evidence of how often labels are wrong.
    truth, distinct = examples.truth, np.zeros(len(rows), bool)
    distinct[np.unique(groups(examples.index), return_index=True)[1]] = True
    distinct &= taught
    sizes = truth[distinct].sum(axis=0)
    if distinct.sum() < MIN_DOCUMENTS or np.count_nonzero(sizes >= MIN_CLASS_SIZE) < 2:
        raise BacaError(
            f"Labels are checked against each other, which takes {MIN_DOCUMENTS} different labelled "
            f"documents, and two classes of {MIN_CLASS_SIZE} or more: label some more first."
        )
    progress.report(_STAGE, 0)
    features, words = _features(examples)
    judge = _several_labels if examples.multi_label else _one_label
    chance: Floats = np.zeros(len(rows))
    scores = np.zeros((2, *truth.shape), np.float32)
    count = FOLDS * (1 + (features.nnz <= MAX_ENTRIES_OF_SMALL))
    for number in range(2):
        fold = folds(replace(examples, truth=truth & taught[:, None]), count, seed + number) % count
        scores += _out_of_fold(features, truth, fold, taught & (chance < 0.5), number, progress)
        chance, suggested = judge(scores, truth, distinct, sizes >= MIN_CLASS_SIZE)
    found = np.flatnonzero((suggested != truth).any(axis=1) & (features.getnnz(axis=1) > 0))
    found = found[np.argsort(-chance[found], kind="stable")]
    trusted = taught.copy()
    trusted[found] = False
    changes = suggested[found].astype(np.float32) - truth[found]
    names = [tuple(examples.classes[each] for each in np.flatnonzero(row)) for row in suggested[found]]
    evidence = _evidence(examples, words, trusted, found, changes, progress)
    return Suspects(rows[found], chance[found], names, evidence)


def _features(examples: Examples) -> tuple[csr_matrix, Block]:
    index = examples.index
    tokens, starts = index.plain_tokens()
    stems = Grams(hashed(index.terms)[index.form_terms][tokens], starts).first(MAX_TOKENS)
    words, pairs = Block.of(stems), Block.of(stems.first(MAX_PAIRS).pairs())
    if not len(words.keys):
        raise BacaError("The labelled documents have no word in common: check which column holds the text.")
    parts = [
        scaled(each.rows, squared_lengths(each.rows), share)
        for each, share in ((words, WORDS), (pairs, PAIRS))
    ]
    return hstack(parts, "csr"), words


def _out_of_fold(
    features: csr_matrix, truth: Mask, fold: NDArray[np.intp], taught: Mask, number: int, progress: Progress
) -> Floats:
    """Models by documents by classes."""
    scores, count = np.zeros((2, *truth.shape), np.float32), int(fold.max()) + 1

    def judge(left_out: int) -> None:
        progress.report(_STAGE, (number + left_out / count) / 2)
        inside, outside = fold == left_out, (fold != left_out) & taught
        if inside.any() and outside.any():
            rows, targets = features[outside], truth[outside].astype(np.float32)
            mean = targets.mean(axis=0)
            scores[0, inside] = features[inside] @ _ridge(rows, targets - mean, progress) + mean
            scores[1, inside] = features[inside] @ _log_ratios(rows, targets)

    map_threads(judge, range(count))
    return scores


def _ridge(rows: csr_matrix, residuals: Floats, progress: Progress) -> Floats:
    """Conjugate gradients on the dual, for all classes at once: scikit-learn solves one at a time."""
    solution, direction = np.zeros_like(residuals), residuals.copy()
    error = (residuals**2).sum(axis=0)
    for _ in range(RIDGE_STEPS):
        progress.check()
        image = rows @ (rows.T @ direction) + RIDGE_PENALTY * direction
        step = error / ((direction * image).sum(axis=0) + 1e-20)
        solution += step * direction
        residuals = residuals - step * image
        before, error = error, (residuals**2).sum(axis=0)
        direction = residuals + error / (before + 1e-20) * direction
    return np.asarray(rows.T @ solution)


def _log_ratios(rows: csr_matrix, targets: Floats) -> Floats:
    """Naive Bayes: how much commoner each feature is in each class than in all of them."""
    totals = rows.T @ targets + SMOOTHING
    overall = totals.sum(axis=1, keepdims=True)
    return np.asarray(np.log(totals / totals.sum(axis=0)) - np.log(overall / overall.sum()))


def _one_label(scores: Floats, truth: Mask, taught: Mask, checked: Mask) -> tuple[Floats, Mask]:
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
    rivals = np.where(checked & ~truth, chances, 0)
    doubted = checked[label] & ((rivals.max(axis=1) > chances[truth]) | (chance >= MIN_CHANCE))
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


def _several_labels(scores: Floats, truth: Mask, taught: Mask, checked: Mask) -> tuple[Floats, Mask]:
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


def _evidence(
    examples: Examples,
    words: Block,
    trusted: Mask,
    found: NDArray[np.intp],
    changes: Floats,
    progress: Progress,
) -> list[tuple[str, ...]]:
    """From documents that are not suspect, so that none speaks for itself."""
    index, rows = examples.index, scaled(words.rows, words.squares, 1)
    targets = examples.truth[trusted].astype(np.float32)
    weights = _ridge(rows[trusted], targets - targets.mean(axis=0), progress)
    columns = words.columns(hashed(index.terms))
    terms = np.zeros(len(words.keys), np.intp)
    terms[columns[columns >= 0]] = np.flatnonzero(columns >= 0)
    evidence = []
    for row, change in zip(found.tolist(), changes, strict=True):
        entries = slice(rows.indptr[row], rows.indptr[row + 1])
        gains = rows.data[entries] * (weights[rows.indices[entries]] @ change)
        best = np.argsort(-gains, kind="stable")[:EVIDENCE_WORDS]
        best = best[gains[best] > 0.15 * gains.max(initial=0)]
        evidence.append(tuple(map(index.spelling, terms[rows.indices[entries][best]].tolist())))
    return evidence
