"""Documents projected onto a list of words, and scikit-learn's linear SVM on them."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from baca_gui.corpus.index import TextIndex
from baca_gui.kernels import kernel
from baca_gui.progress import Progress
from baca_gui.rules.strength import STRENGTH, LengthFactor
from baca_gui.threads import map_threads, one_blas_thread

if TYPE_CHECKING:
    from scipy.sparse import csr_matrix

Numbers = NDArray[np.int64]
Floats = NDArray[np.float64]

# All set by judgement.
# A fit cannot be cancelled, and holds the GIL while it copies its input, so none gets more entries than this.
MAX_ENTRIES = 1_500_000
TOLERANCE = 0.01
# liblinear multiplies its tolerance by the smaller side's share, which makes a rare class needlessly slow.
MIN_GRADIENT = 5e-4


@kernel
def _project(
    starts: Any, term_ids: Any, counts: Any, rows: Any, columns: Any, idf: Any, strength: Any, out: Any
) -> None:
    ends, indices, values = out
    filled = 0
    for place in range(len(rows)):
        squares = 0.0
        for entry in range(starts[rows[place]], starts[rows[place] + 1]):
            column = columns[term_ids[entry]]
            if column >= 0:
                value = strength[counts[entry]] * idf[column]
                indices[filled], values[filled] = column, value
                squares += value * value
                filled += 1
        factor = 1 / np.sqrt(squares)
        for entry in range(ends[place], filled):
            values[entry] *= factor
        ends[place + 1] = filled


class LinearModel(NamedTuple):
    coefficients: Floats
    intercept: float


@dataclass(frozen=True, eq=False)
class Projection:
    """The paper's Intersection-Union: a document loses its other words, and has 0 for those that it lacks.

    Values are sublinear TF-IDF, scaled to length 1 within these words.
    """

    index: TextIndex
    terms: Numbers

    @cached_property
    def idf(self) -> Floats:
        return 1 + np.log((1 + len(self.index)) / (1 + self.index.document_frequency[self.terms]))

    @cached_property
    def columns(self) -> NDArray[np.int32]:
        """By term id; -1 for a word that is dropped."""
        columns = np.full(len(self.index.terms), -1, np.int32)
        columns[self.terms] = np.arange(len(self.terms))
        return columns

    @cached_property
    def share_kept(self) -> float:
        """Of all the index's entries."""
        return float(self.index.document_frequency[self.terms].sum() / len(self.index.term_ids))

    @property
    def length_factor(self) -> LengthFactor:
        """The length factor with which a model scales a document just as `vectors` does."""
        words = map(self.index.terms.__getitem__, self.terms.tolist())
        spellings = tuple(map(self.index.spelling, self.terms.tolist()))
        return LengthFactor(1.0, 0.0, tuple(zip(words, self.idf.tolist(), strict=True)), spellings)

    def entries(self, rows: Numbers) -> int:
        """At least as many as the rows' vectors have."""
        return int((self.index.starts[rows + 1] - self.index.starts[rows]).sum())

    def vectors(self, rows: Numbers) -> "csr_matrix":
        from scipy.sparse import csr_matrix

        index, room = self.index, self.entries(rows)
        out = ends, indices, values = (
            np.zeros(len(rows) + 1, np.int32),
            np.empty(room, np.int32),
            np.empty(room),
        )
        _project(index.starts, index.term_ids, index.counts, rows, self.columns, self.idf, STRENGTH, out)
        return csr_matrix((values[: ends[-1]], indices[: ends[-1]], ends), (len(rows), len(self.terms)))

    def batches(self, rows: Numbers) -> list[Numbers]:
        return np.array_split(rows, max(1, min(len(rows), self.entries(rows) // MAX_ENTRIES + 1)))

    def holders(self, rows: Numbers, progress: Progress) -> Numbers:
        """By column: how many of these documents hold the word."""
        holders = np.zeros(len(self.terms), np.int64)
        for batch in self.batches(rows):
            progress.check()
            holders += np.bincount(self.vectors(batch).indices, minlength=len(holders))
        return holders

    def scores(self, svm: LinearModel, rows: Numbers, progress: Progress) -> Floats:
        parts = []
        for batch in self.batches(rows):
            progress.check()
            parts.append(self.vectors(batch) @ svm.coefficients)
        return np.concatenate(parts) + svm.intercept


@dataclass(frozen=True, eq=False)
class BinaryProblem:
    """What one SVM has to tell apart. The rows are in hash order, and neither side is empty."""

    positives: Numbers
    negatives: Numbers
    weights: tuple[float, float]
    """The cost of errors, summed over the positives and over the negatives."""
    muted: NDArray[np.bool_] | None = None
    """By column: words that count towards a document's length, but get no weight."""

    @classmethod
    def of(cls, positives: Numbers, negatives: Numbers, cost: float, balance: float = 1.0) -> "BinaryProblem":
        """At a `balance` of 1 both sides weigh the same; at 0 every document weighs `cost`."""
        sizes = len(positives), len(negatives)
        first, second = (cost * size * (sum(sizes) / 2 / size) ** balance for size in sizes)
        return cls(positives, negatives, (first, second))

    def part(self, positives: Any, negatives: Any) -> "BinaryProblem":
        """Some of each side's documents, which together weigh as much as the whole side did."""
        return replace(self, positives=self.positives[positives], negatives=self.negatives[negatives])

    def shares(self, projection: Projection) -> list["BinaryProblem"]:
        """Parts that are small enough for one fit each. A side that is small stands whole in all of them."""
        sides = self.positives, self.negatives
        sizes = [round(projection.entries(rows) * projection.share_kept) for rows in sides]
        if sum(sizes) <= MAX_ENTRIES:
            return [self]
        room = MAX_ENTRIES - min(*sizes, MAX_ENTRIES // 2)
        total = -(-max(sizes) // room)
        first, second = (
            min(len(rows), total if size > MAX_ENTRIES // 2 else 1)
            for rows, size in zip(sides, sizes, strict=True)
        )
        # Each weighs as a corpus of its own size. With the whole one's weight, a fit takes far longer.
        count = max(first, second)
        lighter = replace(self, weights=(self.weights[0] / count, self.weights[1] / count))
        return [
            lighter.part(slice(share % first, None, first), slice(share % second, None, second))
            for share in range(count)
        ]


def fit_linear_models(
    projection: Projection, problems: Sequence[BinaryProblem], stage: str, progress: Progress
) -> list[LinearModel]:
    """One SVM for each problem; for a large one, the mean of its shares' SVMs."""
    from sklearn import config_context
    from sklearn.svm import LinearSVC

    def fit(share: BinaryProblem) -> Floats:
        vectors = projection.vectors(np.concatenate([share.positives, share.negatives]))
        if share.muted is not None:
            vectors.data[share.muted[vectors.indices]] = 0
        sizes = len(share.positives), len(share.negatives)
        sides, costs = np.repeat([1, 0], sizes), np.repeat(np.divide(share.weights, sizes), sizes)
        tolerance = max(TOLERANCE, MIN_GRADIENT * sum(sizes) / min(sizes))
        # The primal solver draws no random numbers. The dual one shares one generator among all threads.
        svm = LinearSVC(dual=False, tol=tolerance, random_state=0).fit(vectors, sides, costs)
        return np.append(svm.coef_, svm.intercept_)

    def fit_job(number: int) -> Floats:
        progress.report(stage, number / len(jobs))
        with config_context(assume_finite=True, skip_parameter_validation=True):
            return fit(jobs[number])

    shares = [problem.shares(projection) for problem in problems]
    jobs = [share for each in shares for share in each]
    # BLAS's own threads would fight with ours, and make a fit with many words many times slower.
    with one_blas_thread():
        fitted = iter(map_threads(fit_job, range(len(jobs))))
    means = (np.mean([next(fitted) for _ in each], axis=0) for each in shares)
    return [LinearModel(mean[:-1], float(mean[-1])) for mean in means]
