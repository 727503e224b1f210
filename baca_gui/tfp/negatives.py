"""The first step: picking, from the unlabelled pool, documents that are surely not of the class to find."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from baca_gui.corpus.examples import Examples
from baca_gui.corpus.index import TextIndex
from baca_gui.errors import BacaError
from baca_gui.progress import Progress
from baca_gui.settings import Settings
from baca_gui.tfp.paragraphs import Numbers, in_hash_order
from baca_gui.tfp.spies import unseen_scores
from baca_gui.tfp.svm import Contest, Floats, Projection
from baca_gui.wording import counted

LEAST_POSITIVES = 5
FEW_POSITIVES = 20
SPY_COST = 0.01
SPY_SHARE = 0.1
"""The share of the known positives that may score as low as a reliable negative."""
ENOUGH_OF_POOL = 0.25
JUDGED = 0.5
RATE_STEP = 0.05
_STAGE = "Finding reliable negatives"


class PositiveWord(NamedTuple):
    term: int
    positive_rate: float
    """The share of the known positives that hold it."""
    other_rate: float


@dataclass(frozen=True, eq=False)
class Sides:
    """The rows of a search for one class, each list in hash order."""

    positives: Numbers
    judged: Numbers
    """Labelled as something else: always negatives."""
    pool: Numbers

    @classmethod
    def of(cls, examples: Examples) -> "Sides":
        masks = examples.truth[:, 0], examples.truth[:, 1], ~examples.labelled
        sides = cls(*(in_hash_order(examples.index, mask) for mask in masks))
        name = examples.classes[0]
        if not len(sides.positives):
            raise BacaError(
                f'No document is labelled "{name}": label some that are, or choose another class to find.'
            )
        if not len(sides.pool) and not len(sides.judged):
            raise BacaError(
                f'Every document is labelled "{name}", so there is no pool to search: '
                "add unlabelled documents."
            )
        if len(sides.pool) and len(sides.positives) < LEAST_POSITIVES:
            raise BacaError(
                f'{counted(len(sides.positives), "document")} labelled "{name}" cannot show what to look '
                f"for: label at least {LEAST_POSITIVES}, and better {FEW_POSITIVES} or more."
            )
        return sides

    def contest(self, presumed: Numbers, cost: float) -> Contest:
        """The positives against the judged negatives, and then those of the pool that are presumed to be."""
        contest = Contest.balanced(self.positives, np.concatenate([self.judged, presumed]), cost)
        if len(self.judged) and len(presumed):
            # A reviewer's few "no"s are the near misses, and would drown among thousands of easy negatives.
            costs = contest.negative_costs[: len(self.judged)]
            weight = JUDGED * contest.positive_costs.sum() / max(len(self.positives), len(self.judged))
            np.maximum(costs, weight, out=costs)
        return contest


@dataclass(frozen=True, eq=False)
class Negatives:
    sides: Sides
    reliable: Numbers
    """Rows of the pool, in hash order."""
    positive_words: tuple[PositiveWord, ...]
    """The most telling first. 1-DNFC picks by them; under spies they only describe the positives."""
    word_rate: float
    """The lambda that was really used."""
    notices: tuple[str, ...]

    @property
    def rows(self) -> Numbers:
        """The judged negatives, then the reliable ones."""
        return np.concatenate([self.sides.judged, self.reliable])


def find_negatives(
    examples: Examples, settings: Settings, allowed: NDArray[np.bool_], progress: Progress
) -> Negatives:
    progress.report(_STAGE)
    index, sides, name = examples.index, Sides.of(examples), examples.classes[0]
    inside = index.take(sides.positives).document_frequency
    rates = inside / len(sides.positives)
    other_rates = (index.document_frequency - inside) / (len(index) - len(sides.positives))
    rates[~allowed | (rates <= other_rates)] = 0

    word_rate, notices, reliable = settings.positive_word_rate, [], sides.pool
    if len(sides.pool):
        if settings.negatives == "spies":
            reliable = _below_spies(index, sides, allowed, settings.seed, progress)
        else:
            reliable, word_rate = _without_positive_words(index, sides, rates, word_rate, progress)
        if not len(reliable) and not len(sides.judged):
            raise BacaError(
                f'No unlabelled document is clearly unlike those labelled "{name}", so there are no '
                "reliable negatives: add more varied documents, or label some as another class."
            )
        if word_rate != settings.positive_word_rate:
            notices.append(
                f"1-DNFC found too few reliable negatives at a positive-word rate (lambda) of "
                f"{settings.positive_word_rate:g}, so it was raised to {word_rate:g}."
            )
        if len(sides.positives) < FEW_POSITIVES:
            notices.append(
                f'Only {len(sides.positives)} documents are labelled "{name}", so many like them may be '
                f"missed: label {FEW_POSITIVES} or more."
            )
    terms = np.flatnonzero(rates > word_rate)
    words = map(PositiveWord, terms.tolist(), rates[terms].tolist(), other_rates[terms].tolist())
    ranked = sorted(words, key=lambda word: (word.other_rate - word.positive_rate, index.terms[word.term]))
    return Negatives(sides, reliable, tuple(ranked), word_rate, tuple(notices))


def _below_spies(
    index: TextIndex, sides: Sides, allowed: NDArray[np.bool_], seed: int, progress: Progress
) -> Numbers:
    terms = np.flatnonzero(allowed & (index.document_frequency > 1))
    if not len(terms):
        return sides.pool[:0]
    contest = sides.contest(sides.pool, SPY_COST)
    spies, scores = unseen_scores(Projection(index, terms), contest, sides.pool, seed, _STAGE, progress)
    return sides.pool[scores < np.quantile(spies, SPY_SHARE)]


def _without_positive_words(
    index: TextIndex, sides: Sides, rates: Floats, word_rate: float, progress: Progress
) -> tuple[Numbers, float]:
    """1-DNFC, and the lambda at which it left enough documents."""
    projection = Projection(index, np.flatnonzero(rates > word_rate))
    if not len(projection.terms):
        return sides.pool, word_rate
    parts = []
    for batch in projection.batches(sides.pool):
        progress.check()
        vectors = projection.vectors(batch)
        vectors.data = rates[projection.terms][vectors.indices]
        parts.append(vectors.max(axis=1).toarray().ravel() if len(batch) else np.empty(0))
    highest = np.concatenate(parts)
    # Without any positive word the whole pool would pass, which says nothing about it.
    while (highest <= word_rate).mean() < ENOUGH_OF_POOL and word_rate + RATE_STEP < rates.max():
        word_rate = round(word_rate + RATE_STEP, 6)
    return sides.pool[highest <= word_rate], word_rate
