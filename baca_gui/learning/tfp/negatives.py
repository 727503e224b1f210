"""The first step: picking, from the unlabelled pool, documents that are surely not of the class to find."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from baca_gui.corpus.examples import Examples
from baca_gui.corpus.index import TextIndex
from baca_gui.errors import BacaError
from baca_gui.learning.svm import Floats, Projection
from baca_gui.learning.tfp.paragraphs import Numbers
from baca_gui.learning.tfp.sides import FEW_POSITIVES, Sides
from baca_gui.learning.tfp.spies import unseen_scores
from baca_gui.progress import Progress
from baca_gui.settings import Settings
from baca_gui.wording import counted

# A low C regularises strongly.
SPY_COST = 0.01
SPY_SHARE = 0.1
"""The share of the known positives that may score as low as a reliable negative."""
# 1-DNFC raises lambda in steps until this share of the pool is left as negatives.
ENOUGH_OF_POOL = 0.25
RATE_STEP = 0.05
_STAGE = "Finding reliable negatives"


class PositiveWord(NamedTuple):
    term: int
    positive_rate: float
    """The share of the known positives that hold it."""
    other_rate: float


@dataclass(frozen=True, eq=False)
class Negatives:
    """The reliable negatives of a search, and how they were picked."""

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

    word_rate, reliable = settings.positive_word_rate, sides.pool
    if len(sides.pool) and settings.negatives == "spies":
        reliable = _below_spies(index, sides, allowed, settings.seed, progress)
    elif len(sides.pool):
        reliable, word_rate = _without_positive_words(index, sides, rates, word_rate, progress)
    if not len(reliable) and not len(sides.judged):
        raise no_reliable_negatives(name)
    terms = np.flatnonzero(rates > word_rate)
    words = map(PositiveWord, terms.tolist(), rates[terms].tolist(), other_rates[terms].tolist())
    ranked = sorted(words, key=lambda word: (word.other_rate - word.positive_rate, index.terms[word.term]))
    notices = (
        _notices(name, sides, len(reliable), len(ranked), word_rate, settings) if len(sides.pool) else ()
    )
    return Negatives(sides, reliable, tuple(ranked), word_rate, tuple(notices))


def no_reliable_negatives(name: str) -> BacaError:
    return BacaError(
        f'No unlabelled document is clearly unlike those labelled "{name}", so there are no reliable '
        "negatives: add more varied documents, or label some as another class."
    )


def _notices(
    name: str, sides: Sides, reliable: int, positive_words: int, word_rate: float, settings: Settings
) -> Iterator[str]:
    if word_rate != settings.positive_word_rate:
        yield (
            "1-DNFC found too few reliable negatives at a positive-word rate (lambda) of "
            f"{settings.positive_word_rate:g}, so it was raised to {word_rate:g}."
        )
    if settings.negatives != "spies" and not positive_words:
        yield (
            f"1-DNFC found no positive word at a rate (lambda) of {word_rate:g}, so the whole pool counts as "
            "negative: spies will pick better negatives."
        )
    if len(sides.positives) < FEW_POSITIVES:
        yield (
            f'Only {len(sides.positives)} documents are labelled "{name}", so many like them may be missed: '
            f"label {FEW_POSITIVES} or more."
        )
    if reliable < ENOUGH_OF_POOL * len(sides.pool):
        yield (
            f"Only {reliable:,} of {counted(len(sides.pool), 'unlabelled document')} differ clearly from "
            f'those labelled "{name}": check the labels, or label some documents as another class.'
        )


def _below_spies(
    index: TextIndex, sides: Sides, allowed: NDArray[np.bool_], seed: int, progress: Progress
) -> Numbers:
    terms = np.flatnonzero(allowed & (index.document_frequency > 1))
    if not len(terms):
        return sides.pool[:0]
    problem = sides.problem(sides.pool, SPY_COST)
    spies, scores = unseen_scores(Projection(index, terms), problem, sides.pool, seed, _STAGE, progress)
    return sides.pool[scores < np.quantile(spies[sides.typical], SPY_SHARE)]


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
        parts.append(vectors.max(axis=1).toarray().ravel())
    highest = np.concatenate(parts)
    while (highest <= word_rate).mean() < ENOUGH_OF_POOL:
        word_rate = min(1.0, round(word_rate + RATE_STEP, 6))
    return sides.pool[highest <= word_rate], word_rate
