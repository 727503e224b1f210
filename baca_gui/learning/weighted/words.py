"""The candidates of one word: those that speak for a class, and those that speak against it."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from baca_gui.corpus.bit_table import BitTable
from baca_gui.corpus.index import TextIndex
from baca_gui.learning.method import TrainingInput
from baca_gui.learning.weighted.evidence import MIN_EVIDENCE, Classes
from baca_gui.progress import Progress

# However many classes there are, a sweep over the candidates reads the corpus at most this often.
MAX_READINGS = 12
MAX_CANDIDATES = 2_000_000
# A word of weak evidence must be commoner in its class by this many standard deviations.
WEAK_EVIDENCE, MIN_EXCESS = 0.1, 1.0
# A word votes against a class only if it is rarer there by this many standard deviations.
MIN_SHORTFALL = 1.5


class WordCounts(NamedTuple):
    """Words are columns, numbered commonest first. The rows are sorted by class, then by column."""

    labels: NDArray[np.int32]
    columns: NDArray[np.int32]
    hits: NDArray[np.int32]

    def take(self, rows: NDArray[np.intp] | NDArray[np.bool_] | slice) -> "WordCounts":
        return WordCounts._make(column[rows] for column in self)


def in_fixed_order(
    terms: NDArray[np.intp], index: TextIndex, supports: NDArray[np.int32]
) -> NDArray[np.intp]:
    """Commonest first, then by a hash of their text, because term ids depend on the documents' order."""
    return terms[np.lexsort((index.hashes_of(terms), -supports[terms]))]


def class_word_counts(
    inputs: TrainingInput, table: BitTable, terms: NDArray[np.intp], classes: Classes, progress: Progress
) -> WordCounts:
    """Each class's counts of the `terms` that it has, or that it would have if it were like the rest."""
    column_of = np.full(len(table.document_frequency), -1)
    column_of[terms] = np.arange(len(terms))
    rarity = -table.document_frequency[terms].astype(float)
    counts = table.class_counts(1, progress)
    cuts = np.searchsorted(counts.labels, np.arange(len(classes) + 1, dtype=np.int32))
    bans = np.array(inputs.class_bans, np.int64).reshape(-1, 2)
    parts = []
    for label, own in enumerate(map(slice, cuts[:-1], cuts[1:])):
        progress.check()
        # The spare last place takes the words that are no column.
        hits = np.zeros(len(terms) + 1, np.int32)
        hits[column_of[counts.terms[own]]] = counts.documents[own]
        wanted = hits > 0
        if classes.shares[label]:
            wanted[: np.searchsorted(rarity, -(MIN_SHORTFALL**2) / classes.shares[label], "right")] = True
        wanted[column_of[bans[bans[:, 1] == label, 0]]] = False
        columns = np.flatnonzero(wanted[:-1])
        parts.append((np.full(len(columns), label, np.int32), columns.astype(np.int32), hits[columns]))
    return WordCounts._make(map(np.concatenate, zip(*parts, strict=True)))


def informative_words(
    counts: WordCounts,
    supports: NDArray[np.int32],
    banned: NDArray[np.bool_],
    classes: Classes,
    progress: Progress,
) -> WordCounts:
    """`banned` marks the columns that some class may not use."""
    evidence = classes.evidence(counts.labels, counts.hits, supports[counts.columns])
    expected = supports[counts.columns] * classes.shares[counts.labels]
    chance = np.sqrt(expected * (1 - classes.shares[counts.labels]))
    leaning = (evidence > WEAK_EVIDENCE) & (counts.hits > expected + MIN_EXCESS * chance)
    chosen = leaning | ((evidence > MIN_EVIDENCE) & (counts.hits > expected))
    if not classes.two_rivals:
        clearly_rare = expected - counts.hits > MIN_SHORTFALL * np.sqrt(expected)
        # Votes against all the other classes must not bring a banned word back.
        chosen |= (evidence < -MIN_EVIDENCE) & clearly_rare & ~banned[counts.columns]
    counts, expected = counts.take(chosen), expected[chosen]
    progress.check()

    cost = supports[counts.columns]
    max_cost = MAX_READINGS * supports.sum() + 3 * MAX_CANDIDATES
    if cost.sum() <= max_cost and len(cost) <= MAX_CANDIDATES:
        return counts
    surprise = (counts.hits - expected) ** 2 / (expected + 1)
    # Each also takes its share of the memory, so one ranking keeps within both limits.
    price = np.maximum(cost, max_cost / MAX_CANDIDATES)
    progress.check()
    # In 16 bits, which NumPy sorts in one quick pass.
    order = np.argsort((-1000 * np.log(surprise / price + 1e-9)).astype(np.int16), kind="stable")
    progress.check()
    return counts.take(np.sort(order[np.cumsum(price[order]) <= max_cost]))
