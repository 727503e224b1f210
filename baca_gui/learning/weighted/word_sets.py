"""The candidates of several words: sets that point to a class clearly better than any of their parts."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from baca_gui.corpus.bit_table import BitTable
from baca_gui.learning.method import TrainingInput
from baca_gui.learning.mining.frequent_sets import SetSearch, mine_within_budget
from baca_gui.learning.weighted.evidence import Classes
from baca_gui.learning.weighted.postings import Floats, Postings
from baca_gui.learning.weighted.words import WordCounts
from baca_gui.progress import Progress
from baca_gui.text.numbering import Numbering
from baca_gui.text.scanner import MULTIPLIER
from baca_gui.wording import counted

WORDS_PER_CLASS = 16
SETS_PER_CLASS = 30
MAX_SETS = 1_500_000
MIN_HITS = 2
MIN_SHARE_OF_CLASS = 0.03
MIN_GAIN = 0.5
# A set such as "my AND refund" is mostly chance, so one with a word of less evidence must gain the rest too.
INFORMATIVE_WORD = 1.5
# A word that is this often right needs no partner.
SURE = 0.9


class ClassSets(NamedTuple):
    """Grouped by class."""

    labels: NDArray[np.int64]
    terms: NDArray[np.int32]
    """Term ids, padded with -1."""
    notices: tuple[str, ...] = ()


def informative_sets(
    counts: WordCounts,
    terms: NDArray[np.intp],
    inputs: TrainingInput,
    table: BitTable,
    classes: Classes,
    progress: Progress,
) -> ClassSets:
    """`terms` is the term id of each column of `counts`."""
    supports, max_words = table.document_frequency[terms], inputs.settings.max_words
    items = _ambiguous_words(counts, supports, classes)
    if max_words < 2 or not len(items.labels):
        return ClassSets(np.empty(0, np.int64), np.empty((0, 1), np.int32))
    used, columns = np.unique(items.columns, return_inverse=True)
    index = inputs.examples.index
    postings = Postings.of_words(index, terms[used], supports[used], np.ones(len(index)), progress)
    search = SetSearch(
        _inside_own_class(items._replace(columns=columns.astype(np.int32)), postings, classes, progress),
        MIN_HITS,
    )
    (found,) = mine_within_budget([search], max_words, MAX_SETS, progress)
    notices: tuple[str, ...] = ()
    if found.cut:
        notices = (
            f"Rules of {found.max_length + 1} words would pass the limit of {MAX_SETS:,} word sets, "
            f"so no mined rule has more than {counted(found.max_length, 'word')}: lower the words per rule.",
        )

    labels = items.labels[found.words[:, 0]].astype(np.int64)
    rows = np.flatnonzero(found.supports >= MIN_SHARE_OF_CLASS * classes.sizes[labels])
    labels, hits, members = labels[rows], found.supports[rows], found.words[rows]
    # A set's key is its class, then one bit for each of the class's words.
    places = np.arange(len(items.labels)) - np.searchsorted(items.labels, items.labels)
    bits = np.append(1 << places, 0)[members]
    keys = (labels << WORDS_PER_CLASS) + bits.sum(axis=1)
    word_sets = np.append(terms[items.columns], -1).astype(np.int32)[members]
    evidence = classes.evidence(labels, hits, table.count_sets(word_sets, progress))
    gain = evidence - _best_of_parts(keys, bits, evidence)
    alone = classes.evidence(items.labels, items.hits, supports[items.columns])
    lacking = np.append((INFORMATIVE_WORD - alone).clip(0, 1), 0)[members].max(axis=1)

    rows = np.flatnonzero((gain > MIN_GAIN + lacking) & (bits > 0)[:, 1:].any(axis=1))
    rows = rows[np.argsort(keys[rows])]
    rows = rows[_best_of_each_class(labels[rows], (hits * gain)[rows], SETS_PER_CLASS)]
    return ClassSets(labels[rows], word_sets[rows], notices)


def _ambiguous_words(counts: WordCounts, supports: NDArray[np.int32], classes: Classes) -> WordCounts:
    """The words that mark each class most while other classes have them too."""
    least = np.maximum(MIN_HITS, MIN_SHARE_OF_CLASS * classes.sizes)
    counts = counts.take(np.flatnonzero(counts.hits >= least[counts.labels]))
    counts = counts.take(counts.hits < SURE * supports[counts.columns])
    marking = counts.hits * np.log(classes.documents / supports[counts.columns])
    return counts.take(_best_of_each_class(counts.labels, marking, WORDS_PER_CLASS))


def _best_of_each_class(labels: NDArray[Any], worth: NDArray[Any], most: int) -> NDArray[np.intp]:
    """`labels` is sorted, and so are the rows returned."""
    places = np.arange(len(labels)) - np.searchsorted(labels, labels)
    return np.sort(np.lexsort((-worth, labels))[places < most])


def _inside_own_class(items: WordCounts, postings: Postings, classes: Classes, progress: Progress) -> Any:
    """Documents by items, where a class's word counts only in that class, so one search serves them all."""
    from scipy.sparse import csc_array

    rows, starts = [], np.concatenate(([0], np.cumsum(items.hits)))
    # A document of several classes has a row in each, so that no set mixes two classes' words.
    row_of = np.empty(classes.documents, np.int32)
    for label in np.unique(items.labels).tolist():
        progress.check()
        first, last = classes.member_starts[label : label + 2]
        row_of[:] = -1
        row_of[classes.members[first:last]] = np.arange(first, last)
        found = row_of[postings.documents_of(items.columns[items.labels == label])]
        rows.append(found[found >= 0])
    entries = np.ones(starts[-1], bool), np.concatenate(rows), starts
    return csc_array(entries, (len(classes.members), len(items.labels)))


def _best_of_parts(keys: NDArray[np.int64], bits: NDArray[np.int64], evidence: Floats) -> Floats:
    """For each set, the greatest evidence among its subsets, which are all there too; at least 0."""
    rows_of, lengths, best = Numbering(), np.count_nonzero(bits, axis=1), np.zeros(len(keys))
    rows_of.add(keys.view(np.uint64) * MULTIPLIER)
    for length in range(2, bits.shape[1] + 1):
        rows = np.flatnonzero(lengths == length)
        parts = (keys[rows] - bits[rows, :length].T).view(np.uint64) * MULTIPLIER
        found, _ = rows_of.add(parts.ravel())
        best[rows] = np.maximum(best, evidence).take(found).reshape(parts.shape).max(axis=0)
    return best
