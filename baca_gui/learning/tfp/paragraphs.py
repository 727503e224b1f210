"""Paragraphs: the groups of documents that get one tree each, and the order of their words."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from baca_gui.corpus.fingerprints import fingerprints
from baca_gui.corpus.index import TextIndex

Numbers = NDArray[np.int64]


def in_hash_order(index: TextIndex, rows: ArrayLike) -> Numbers:
    """The rows (numbers or a mask) in an order that depends only on their words."""
    rows = np.asarray(rows)
    rows = np.flatnonzero(rows) if rows.dtype == bool else rows.astype(np.int64)
    return rows[np.argsort(fingerprints(index)[rows], kind="stable")]


def paragraphs(index: TextIndex, rows: ArrayLike, length: int) -> list[Numbers]:
    """The rows of each paragraph. The last may be shorter."""
    ordered = in_hash_order(index, rows)
    return [ordered[start : start + length] for start in range(0, len(ordered), length)]


def starts_of(keys: Numbers, size: int) -> Numbers:
    """Where each key's run starts once `keys` is sorted, and where the last one ends."""
    return np.concatenate(([0], np.cumsum(np.bincount(keys, minlength=size))))


def spans(starts: Numbers, chosen: Numbers) -> tuple[Numbers, Numbers]:
    """Every position in the chosen runs, and for each the place of its run in `chosen`."""
    sizes = starts[chosen + 1] - starts[chosen]
    owners = np.repeat(np.arange(len(chosen)), sizes)
    return np.arange(len(owners)) + (starts[chosen] - (np.cumsum(sizes) - sizes))[owners], owners


@dataclass(frozen=True, eq=False)
class Paragraph:
    """A paragraph's frequent words, in tree order, and which document holds which how often.

    A *document* is a place in `rows`, a *word* a place in `terms`, and an *entry* one word of one document.
    """

    index: TextIndex
    rows: Numbers
    min_support: int
    terms: Numbers
    """Term ids: most occurrences first, and ties alphabetically."""
    occurrences: Numbers
    documents: Numbers
    """By entry, ascending; `words` and `counts` are by entry too."""
    words: Numbers
    counts: Numbers

    @classmethod
    def of(
        cls, index: TextIndex, rows: ArrayLike, min_support: int, allowed: NDArray[np.bool_] | None = None
    ) -> "Paragraph":
        rows = np.asarray(rows, np.int64)
        entries, documents = spans(index.starts, rows)
        if allowed is not None:
            usable = allowed[index.term_ids[entries]]
            entries, documents = entries[usable], documents[usable]
        return cls._ordered(
            index, rows, min_support, documents, index.term_ids[entries], index.counts[entries]
        )

    @classmethod
    def _ordered(
        cls, index: TextIndex, rows: Numbers, min_support: int, documents: Numbers, terms: Any, counts: Any
    ) -> "Paragraph":
        distinct, places = np.unique(terms, return_inverse=True)
        totals = np.bincount(places, counts).astype(np.int64)
        frequent = np.flatnonzero(totals >= min_support)
        texts = list(map(index.terms.__getitem__, distinct[frequent].tolist()))
        frequent = frequent[sorted(range(len(texts)), key=texts.__getitem__)]
        frequent = frequent[np.argsort(-totals[frequent], kind="stable")]
        ranks = np.full(len(distinct), -1)
        ranks[frequent] = np.arange(len(frequent))
        words = ranks[places]
        kept = np.flatnonzero(words >= 0)
        header = distinct[frequent].astype(np.int64), totals[frequent]
        return cls(
            index, rows, min_support, *header, documents[kept], words[kept], counts[kept].astype(np.int64)
        )

    @cached_property
    def starts(self) -> Numbers:
        """Of each document's entries."""
        return starts_of(self.documents, len(self.rows))

    @cached_property
    def by_word(self) -> tuple[Numbers, Numbers]:
        """The entries sorted by word and then by document, and where each word's start."""
        # NumPy sorts 16-bit keys by radix, several times faster.
        keys = self.words.astype(np.min_scalar_type(len(self.terms)))
        return np.argsort(keys, kind="stable"), starts_of(self.words, len(self.terms))

    def word_of(self, term: int) -> int:
        """-1 if the term is not frequent here."""
        found = np.flatnonzero(self.terms == term)
        return int(found[0]) if len(found) else -1

    def entries_of(self, word: int) -> Numbers:
        order, starts = self.by_word
        return order[starts[word] : starts[word + 1]] if word >= 0 else order[:0]

    def also_holding(self, entries: Numbers, word: int) -> Numbers:
        """Those of the entries whose documents hold `word` too."""
        holds = np.zeros(len(self.rows), bool)
        holds[self.documents[self.entries_of(word)]] = True
        return entries[holds[self.documents[entries]]]

    def earlier(self, word: int, holders: Numbers) -> tuple[Numbers, Numbers]:
        """The entries that come before `word` in the documents of the entries `holders`, and for each the
        place of its holder: FP-growth's conditional pattern base."""
        entries, owners = spans(self.starts, self.documents[holders])
        before = self.words[entries] < word
        return entries[before], owners[before]

    def conditional(self, word: int) -> "Paragraph":
        """The documents that hold `word`, cut off before it. All that is left counts as often as it did."""
        holders = self.entries_of(word)
        entries, owners = self.earlier(word, holders)
        rows, terms = self.rows[self.documents[holders]], self.terms[self.words[entries]]
        return self._ordered(self.index, rows, self.min_support, owners, terms, self.counts[holders][owners])
