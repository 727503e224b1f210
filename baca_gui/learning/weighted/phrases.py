"""The candidates that need word order: phrases that beat their parts, shapes, and negated words."""

from itertools import chain
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from baca_gui.corpus.index import TextIndex
from baca_gui.learning.method import TrainingInput
from baca_gui.learning.weighted.evidence import MIN_EVIDENCE, Classes
from baca_gui.learning.weighted.pair_counts import MIN_HITS, PairCounts, pair_counts
from baca_gui.learning.weighted.phrase_columns import PhraseColumns, word_numbers
from baca_gui.learning.weighted.words import WordCounts
from baca_gui.progress import Progress
from baca_gui.rules.phrases import FIRST_WORD, NEGATION, PADDING
from baca_gui.text.characters import encode, is_han
from baca_gui.text.languages import PERSIAN_PREFIXES, PERSIAN_SUFFIXES

# The log-likelihood by which a phrase must beat its better part.
MIN_GAIN = 0.5
MIN_PHRASE_EVIDENCE = 0.4
# Only the best are weighed: this many, and more for each document, up to a limit.
BASE_PHRASES, PHRASES_PER_DOCUMENT, MAX_PHRASES = 4_000, 2, 150_000
# Negation matters where negated words keep less than this share of what they tell, over enough documents.
MAX_KEPT_SHARE, MIN_NEGATED_DOCUMENTS = 0.15, 15


class ClassPhrases(NamedTuple):
    """One row for each class that a column is put forward for."""

    phrases: PhraseColumns
    labels: NDArray[np.int32]
    columns: NDArray[np.intp]


def informative_phrases(
    inputs: TrainingInput,
    terms: NDArray[np.intp],
    counts: WordCounts,
    supports: NDArray[np.int32],
    classes: Classes,
    progress: Progress,
) -> ClassPhrases:
    """`terms` starts with the words that may stand alone, which `counts` and `supports` describe."""
    index = inputs.examples.index
    ranges = pair_counts(index, word_numbers(index, terms), len(terms), classes, progress)
    pairs = next(ranges)
    shapes, negated = (
        pairs.take(np.flatnonzero(each)) for each in (pairs.second == PADDING, pairs.first == NEGATION)
    )
    evidence = classes.evidence(shapes.labels, shapes.hits, shapes.supports)
    chosen = [shapes.take((evidence > MIN_EVIDENCE) & (shapes.hits >= MIN_HITS))]
    if inputs.settings.max_words > 1:
        most = min(MAX_PHRASES, BASE_PHRASES + PHRASES_PER_DOCUMENT * classes.documents)
        best, gains = pairs.take(slice(0)), np.empty(0, np.float32)
        for pairs in chain([pairs], ranges):  # noqa: B020
            rows, gain = _beating_parts(pairs, shapes, counts, supports, len(terms), classes)
            best, gains = PairCounts.joined([best, pairs.take(rows)]), np.append(gains, gain)
            if len(gains) > most + 1:
                # With the first that is left out, and its equals: they set the bar at the end.
                rows = np.flatnonzero(gains >= np.partition(gains, -most - 1)[-most - 1])
                best, gains = best.take(rows), gains[rows]
        best = best.take(gains > gains.min()) if len(gains) > most else best
        chosen += _typeable(best, index, terms), _reversed_words(negated, counts, supports, classes)
    found = PairCounts.joined(chosen)
    term_of = np.append(np.full(FIRST_WORD, -1), terms)
    if inputs.class_bans:
        bans = [term * len(classes) + label for term, label in inputs.class_bans]
        held = term_of[np.stack((found.first, found.second))] * len(classes) + found.labels
        found = found.take(~np.isin(held, bans).any(axis=0))
    keys, columns = np.unique(found.first.astype(np.int64) * len(term_of) + found.second, return_inverse=True)
    symbols = np.stack(np.divmod(keys, len(term_of)), axis=1).astype(np.int32)
    order = np.argsort(columns, kind="stable")
    return ClassPhrases(PhraseColumns(terms, symbols), found.labels[order], columns[order])


def _beating_parts(
    pairs: PairCounts, shapes: PairCounts, counts: WordCounts, supports: Any, words: int, classes: Classes
) -> tuple[NDArray[np.intp], NDArray[np.float32]]:
    """The rows and gains of the phrases whose documents are more often of their class than those of either
    part, beyond chance."""
    part_supports = np.zeros(FIRST_WORD + words, np.float32)
    part_supports[FIRST_WORD : FIRST_WORD + len(supports)], part_supports[shapes.first] = (
        supports,
        shapes.supports,
    )
    bounds = np.arange(len(classes) + 1, dtype=np.int32)
    cuts, word_cuts = np.searchsorted(pairs.labels, bounds), np.searchsorted(counts.labels, bounds)
    bar, part_hits = np.empty(len(pairs.labels), np.float32), np.zeros_like(part_supports)
    for label, share in enumerate(classes.shares.tolist()):
        own, own_words = slice(*cuts[label : label + 2]), slice(*word_cuts[label : label + 2])
        own_shapes = shapes.labels == label
        symbols = FIRST_WORD + counts.columns[own_words].astype(np.intp)
        part_hits[:FIRST_WORD], part_hits[symbols] = 0, counts.hits[own_words]
        part_hits[shapes.first[own_shapes]] = shapes.hits[own_shapes]
        # A function word has no counts, so it is taken to be like any text.
        first, second = (
            (part_hits.take(part) + share / 2) / (part_supports.take(part) + 0.5)
            for part in (pairs.first[own], pairs.second[own])
        )
        np.maximum(np.maximum(first, second), share, out=bar[own])
        part_hits[symbols] = 0
    hits, misses = pairs.hits.astype(np.float32), (pairs.supports - pairs.hits).astype(np.float32)
    rate, bar = hits / (hits + misses), bar.clip(1e-6, 1 - 1e-6)
    gain = hits * np.log(rate / bar) + misses * np.log((1 - rate).clip(min=1e-6) / (1 - bar))
    rows = np.flatnonzero(
        (rate > bar) & (gain > MIN_GAIN) & (pairs.first != NEGATION) & (pairs.second != PADDING)
    )
    rows = rows[
        classes.evidence(pairs.labels[rows], pairs.hits[rows], pairs.supports[rows]) > MIN_PHRASE_EVIDENCE
    ]
    return rows, gain[rows]


def _typeable(pairs: PairCounts, index: TextIndex, terms: NDArray[np.intp]) -> PairCounts:
    """Without those that would be another rule if they were typed, or that only spell out a word."""
    used = np.unique(np.concatenate((pairs.first, pairs.second)))
    used = used[used >= FIRST_WORD]
    texts = dict(
        zip(used.tolist(), map(index.terms.__getitem__, terms[used - FIRST_WORD].tolist()), strict=True)
    )
    foreign = {symbol: text for symbol, text in texts.items() if not text.isascii()}
    if not foreign:
        return pairs
    # A Persian affix joins its neighbour, and a Han word is followed by its own characters.
    affixes = {*PERSIAN_PREFIXES.split(), *PERSIAN_SUFFIXES.split()}
    initials = is_han(encode("".join(text[-1] for text in foreign.values()))).tolist()
    han = {symbol for symbol, wanted in zip(foreign, initials, strict=True) if wanted}
    never = [symbol for symbol, text in foreign.items() if text in affixes]
    not_first = [
        symbol for symbol, text in foreign.items() if len(text) > 1 and (symbol in han or _has_han(text))
    ]
    pairs = pairs.take(~np.isin(pairs.first, never + not_first) & ~np.isin(pairs.second, never))
    if not han:
        return pairs
    both = zip(pairs.first.tolist(), pairs.second.tolist(), strict=True)
    spelt = [a in han and b in han and index.term_id(texts[a] + texts[b]) >= 0 for a, b in both]
    return pairs.take(~np.array(spelt, bool))


def _has_han(text: str) -> bool:
    return max(text) >= "\u3400" and bool(is_han(encode(text)).any())


def _reversed_words(negated: PairCounts, counts: WordCounts, supports: Any, classes: Classes) -> PairCounts:
    """Rules that take back the votes of negated words, where the documents show that negation does so.

    "Not good" is too rare to be learnt from its own documents, so all negated words are asked together.
    """
    negated = negated.take(negated.second < FIRST_WORD + len(supports))
    negated_supports = np.zeros(len(supports), np.int32)
    negated_supports[negated.second - FIRST_WORD] = negated.supports
    words = counts.take(np.flatnonzero((negated_supports > 0)[counts.columns] & (counts.hits > 0)))
    keys = words.labels.astype(np.int64) * len(supports) + words.columns
    own_keys = negated.labels.astype(np.int64) * len(supports) + negated.second - FIRST_WORD
    _, rows, own_rows = np.intersect1d(keys, own_keys, assume_unique=True, return_indices=True)
    hits, support = np.zeros_like(words.hits), negated_supports[words.columns]
    hits[rows] = negated.hits[own_rows]

    plain_hits, plain_support = words.hits - hits, supports[words.columns] - support
    evidence = classes.evidence(words.labels, plain_hits, plain_support)
    shares = classes.shares[words.labels]
    excess = (plain_hits + shares) / (plain_support + 1) - shares
    clear = (evidence > 1) & (plain_hits >= 5) & (excess > 0)
    expected, found = (support * excess)[clear].sum(), (hits - support * shares)[clear].sum()
    matters = expected >= MIN_NEGATED_DOCUMENTS and found < MAX_KEPT_SHARE * expected

    rows = np.flatnonzero(matters & (evidence > MIN_PHRASE_EVIDENCE) & (excess > 0))
    labels = words.labels[rows]
    if classes.two_rivals:
        labels = (np.flatnonzero(classes.sizes).sum() - labels).astype(np.int32)
    return PairCounts(
        labels, np.full_like(labels, NEGATION), FIRST_WORD + words.columns[rows], hits[rows], support[rows]
    )
