"""The given labels that are most likely wrong.

Ridge regression and naive Bayes judge each document without having seen it or a near-duplicate. How far to
trust each, and how often labels are wrong, is fitted to the given labels. Bayes' rule then gives each label's
chance of being wrong. A second round, without the labels that the first doubted, adds its scores.
"""

from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_matrix, hstack

from baca_gui.corpus.examples import Examples
from baca_gui.corpus.fingerprints import term_hashes
from baca_gui.corpus.near_duplicates import groups
from baca_gui.corpus.splits import folds
from baca_gui.errors import BacaError
from baca_gui.evaluation.label_chances import Floats, Mask, judge_one_label, judge_several_labels
from baca_gui.evaluation.ridges import LANES, fit_ridges, gram_product
from baca_gui.learning.ngrams import MAX_TOKENS, Block, Grams, scaled, squared_lengths
from baca_gui.progress import SILENT, Progress
from baca_gui.threads import map_threads

# The limits are judgements. The rest were chosen on the training files of tests/benchmarks/suspects.py, with
# other draws of wrong labels than it scores.
# A small corpus misses each fold more, and is quick to learn from, so it gets more. A large one, fewer.
FOLDS, SMALL_AND_MEDIUM_ENTRIES = (10, 5, 3), (1_000_000, 4_000_000)
MIN_DOCUMENTS = 10
# Of documents times classes.
MAX_CELLS = 20_000_000
# A smaller class cannot vouch for its own documents, so its labels are never doubted.
MIN_CLASS_SIZE = 3
WORDS, PAIRS = 0.8, 0.15
MAX_PAIRS = 300
SMOOTHING = 0.007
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
    examples = replace(examples if len(rows) == len(examples) else examples.take(rows), picked=None)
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
    judge = judge_several_labels if examples.multi_label else judge_one_label
    chance: Floats = np.zeros(len(rows))
    scores = np.zeros((2, *truth.shape), np.float32)
    count = FOLDS[np.searchsorted(SMALL_AND_MEDIUM_ENTRIES, features.nnz)]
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
    stems = Grams(term_hashes(index)[index.form_terms][tokens], starts).first(MAX_TOKENS)
    words, pairs = map_threads(Block.of, [stems, stems.first(MAX_PAIRS).pairs()])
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
    scores, classes = np.zeros((2, *truth.shape), np.float32), truth.shape[1]
    inside = fold == np.unique(fold)[:, None]
    learnt, by_feature = ~inside & taught, features.tocsc()
    problems = [(place, label) for place in range(len(learnt)) for label in range(classes)]

    def ridge(start: int) -> None:
        progress.report(_STAGE, (number + start / len(problems)) / 2)
        places, labels = np.array(problems[start : start + LANES]).T
        means, duals = fit_ridges(by_feature, truth[:, labels], learnt[places].T, progress)
        rows, lanes = np.nonzero(inside[places].T)
        scores[0, rows, labels[lanes]] = (gram_product(by_feature, duals) + means)[rows, lanes]

    def naive_bayes(place: int) -> None:
        progress.check()
        rows = inside[place]
        scores[1, rows] = _log_ratios(features[rows], features, truth & learnt[place, :, None])

    map_threads(ridge, range(0, len(problems), LANES))
    map_threads(naive_bayes, range(len(learnt)))
    return scores


def _log_ratios(judged: csr_matrix, rows: csr_matrix, truth: Mask) -> Floats:
    """Naive Bayes: how much commoner a document's features are in each class than in all of them.

    Most features are in few classes, so only what a class has beyond the smoothing is tabled."""
    totals = (csr_matrix(truth.T, dtype=np.float32) @ rows).T.tocsr()
    sizes = np.ravel(totals.sum(axis=0)) + SMOOTHING * totals.shape[0]
    overall = np.ravel(totals.sum(axis=1)) + SMOOTHING * totals.shape[1]
    absent = np.ravel(judged.sum(axis=1))[:, None] * np.log(SMOOTHING / sizes)
    present = (judged @ (totals / SMOOTHING).log1p()).toarray()
    return np.asarray(present + absent - (judged @ np.log(overall / overall.sum()))[:, None])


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
    by_feature, truth = rows.tocsc(), examples.truth

    def weights_of(start: int) -> Floats:
        own = truth[:, start : start + LANES]
        return np.asarray(rows.T @ fit_ridges(by_feature, own, trusted[:, None], progress)[1])

    weights = np.hstack(map_threads(weights_of, range(0, truth.shape[1], LANES)))
    columns = words.columns(term_hashes(index))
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
