"""Lines and closing phrases that many documents share: footers, signatures and sign-offs.

Both kinds run from some word to the end of its line, and are known by a digest of their words' forms. So
letter case, punctuation and spacing make no difference, and a model holds no line of any document. Private
words are left out first, so a footer is the same whatever its ticket number.
"""

from collections.abc import Iterable, Sequence
from functools import lru_cache
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from baca_gui.kernels import kernel, unsigned
from baca_gui.text.characters import LETTER, LINE_BREAK, SENTENCE_END, character_kinds, decode, encode
from baca_gui.text.cleaning import GLUE
from baca_gui.text.numbering import Numbering
from baca_gui.text.scanner import Hashes, Scan, mixed
from baca_gui.threads import map_threads

Mask = NDArray[np.bool_]

# The share of the documents that must have a passage. The less it stands apart from the text around it, the
# likelier it is ordinary wording. These limits are judgements: no measurement is on record for them.
SENTENCE_SHARE = 0.01
PHRASE_SHARE = 0.3
MAX_PHRASE_LENGTH = 100
# What is ignored without asking must be plainer still: a frequent line, or a very frequent end of one.
BOILERPLATE_LINE_SHARE = 0.01
BOILERPLATE_ENDING_SHARE = 0.05
# Shorter lines may be subjects or the fields of a form, unless they close the document.
MIN_BOILERPLATE_WORDS = 4
MIN_OPENING_BOILERPLATE_WORDS = 8
_DIGITS = encode("0123456789۰۱۲۳۴۵۶۷۸۹٠١٢٣٤٥٦٧٨٩")


class DigestCounts(NamedTuple):
    """The digests of some documents' passages, each once for every document that has it."""

    lines: Hashes
    sentences: Hashes
    """Closing sentences, and lines of one word."""
    phrases: Hashes
    extensions: Hashes
    """For each phrase, the phrase that is one word longer, or 0 at the start of a line."""
    messages: Hashes
    """Whole documents of one line."""


class Passages:
    """For each word of some documents, the passage from there to the end of its line."""

    def __init__(self, words: Scan, document_ends: NDArray[np.int64], forms: Hashes) -> None:
        self._forms = forms
        self._words, count = words, len(words.starts)
        self._opens_line, opens_sentence = _openings(words.codes, words.starts, character_kinds())
        self._lines = np.cumsum(self._opens_line) - 1
        self.ends = np.append(np.flatnonzero(self._opens_line)[1:], count)[self._lines]
        self._sizes = self.ends - np.arange(count)
        self.documents = np.repeat(np.arange(len(document_ends)), np.diff(document_ends, prepend=0))
        closes = self.ends == document_ends[self.documents]
        self._closing_sentence = closes & opens_sentence
        self._closing_phrase = closes & (self._sizes > 1) & (self._sizes <= MAX_PHRASE_LENGTH)
        self._whole = closes & (np.diff(self.documents, prepend=-1) > 0)
        self.digests = np.empty(count, np.uint64)
        _digest_to_line_ends(forms, self.ends, self.digests)

    def tally(self) -> DigestCounts:
        def once_a_document(chosen: Mask) -> Hashes:
            digests = self.digests[chosen]
            _, firsts = Numbering().add(digests + self.documents[chosen].astype(np.uint64))
            return digests[firsts]

        phrases = np.flatnonzero(self._closing_phrase & ~self._whole)
        return DigestCounts(
            once_a_document(self._opens_line & (self._sizes > 1) & ~self._whole),
            once_a_document((self._opens_line | self._closing_sentence) & ~self._whole),
            self.digests[phrases],
            np.where(self._opens_line[phrases], 0, self.digests[phrases - 1]),
            self.digests[self._whole],
        )

    def surroundings(self, digests: frozenset[str]) -> tuple[Hashes, Hashes, Mask]:
        """For each passage with one of these digests: which, a hash of the rest of its document (0 unless it
        stands apart from three words or more), and whether it is a whole line."""
        firsts, outside = self.first_words(digests), np.flatnonzero(self.outside(digests))
        # A template stays the same message whatever number is put into it.
        outside = outside[~np.isin(self._words.codes[self._words.starts[outside]], _DIGITS)]
        own = self.documents[firsts]
        starts, ends = (self.documents.searchsorted(own, side) for side in ("left", "right"))
        low, high = outside.searchsorted(starts), outside.searchsorted(ends)
        sums = np.append(np.uint64(0), self._forms[outside].cumsum())
        closes = self.ends[firsts] == ends
        least_words = np.where(
            firsts == starts, MIN_OPENING_BOILERPLATE_WORDS, np.where(closes, 0, MIN_BOILERPLATE_WORDS)
        )
        stands_apart = (self._opens_line | self._closing_sentence)[firsts] & (
            self._sizes[firsts] >= least_words
        )
        beside = np.where(stands_apart & (high - low >= 3), sums[high] - sums[low], 0)
        return self.digests[firsts], beside, self._opens_line[firsts]

    def line_digests(self) -> frozenset[str]:
        return as_text(self.digests[self._opens_line])

    def first_words(self, digests: frozenset[str]) -> NDArray[np.intp]:
        """Where the passages with these digests start; in a line that has several, the longest."""
        possible = np.flatnonzero(self._opens_line | self._closing_sentence | self._closing_phrase)
        known = as_numbers(digests)
        places = np.searchsorted(known, self.digests[possible])
        found = possible[np.searchsorted(known, self.digests[possible], "right") > places]
        return found[np.diff(self._lines[found], prepend=-1) > 0]

    def span(self, first: int) -> tuple[int, int]:
        """Of the passage that starts at this word."""
        return int(self._words.starts[first]), int(self._words.ends[first : self.ends[first]].max())

    def text(self, first: int) -> str:
        """In a form that `Analyzer.line_digests` gives the same digest for."""
        return " ".join(decode(self._words.codes[slice(*self.span(first))]).replace(GLUE, "").split())

    def outside(self, digests: frozenset[str]) -> Mask:
        """The words that lie in none of these passages."""
        firsts = self.first_words(digests)
        reach = np.zeros(len(self.ends), np.int64)
        reach[firsts] = self.ends[firsts]
        return np.maximum.accumulate(reach) <= np.arange(len(reach))


def repeated(tallies: Iterable[DigestCounts], documents: int) -> frozenset[str]:
    lines, sentences, phrases, extensions, messages = map(np.concatenate, zip(*tallies, strict=True))
    least = _min_documents(documents)
    # Only the whole of a shared phrase counts, not each of its ends.
    distinct, counts = np.unique(extensions[extensions > 0], return_counts=True)
    phrases = phrases[~np.isin(extensions, distinct[counts >= max(least, PHRASE_SHARE * documents)])]
    messages = np.sort(messages)
    found: set[str] = set()
    for digests, share in (lines, 0), (sentences, SENTENCE_SHARE), (phrases, PHRASE_SHARE):
        distinct, counts = np.unique(digests, return_counts=True)
        # What people also send on its own is a frequent request, not a footer.
        alone = np.searchsorted(messages, distinct, "right") - np.searchsorted(messages, distinct)
        found |= as_text(distinct[(counts >= max(least, share * documents)) & (counts > 10 * alone)])
    return frozenset(found)


def boilerplate(parts: Sequence[Passages], documents: int) -> frozenset[str]:
    """The repeated passages that come with all sorts of other text, and so are not the message."""
    candidates = repeated(map_threads(Passages.tally, parts), documents)
    if not candidates:
        return candidates
    found = map_threads(lambda part: part.surroundings(candidates), parts)
    digests, beside, opens_line = map(np.concatenate, zip(*found, strict=True))
    distinct, numbers, holders = np.unique(digests, return_inverse=True, return_counts=True)
    _, unlike = np.unique(beside + digests, return_index=True)
    varied = np.bincount(numbers[unlike[beside[unlike] > 0]], minlength=len(distinct))
    is_line = np.bincount(numbers, opens_line, len(distinct)) * 2 >= holders
    share = np.where(is_line, BOILERPLATE_LINE_SHARE, BOILERPLATE_ENDING_SHARE)
    needed = np.maximum(np.maximum(share * documents, holders / 2), _min_documents(documents))
    return as_text(distinct[varied >= needed])


def _min_documents(documents: int) -> int:
    return min(max(documents // 10, 3), 5)


def as_text(digests: Hashes) -> frozenset[str]:
    return frozenset(f"{digest:016x}" for digest in digests.tolist())


@lru_cache(maxsize=8)
def as_numbers(digests: frozenset[str]) -> Hashes:
    return np.array(sorted(int(digest, 16) for digest in digests), np.uint64)


@kernel
def _openings(codes: Any, starts: Any, characters: Any) -> tuple[Mask, Mask]:
    """The words that open a line, and those that follow the end of a sentence."""
    lines, sentences = np.zeros(len(starts), np.bool_), np.zeros(len(starts), np.bool_)
    before = unsigned(0)
    for word in range(len(starts)):
        line, sentence = word == 0, False
        for at in range(before, unsigned(starts[word])):
            kind = characters[codes[at]]
            line |= kind == LINE_BREAK
            # The dot of "3.5" or "example.com" ends no sentence.
            sentence |= kind == SENTENCE_END and characters[codes[at + unsigned(1)]] != LETTER
        lines[word], sentences[word], before = line, sentence, unsigned(starts[word])
    return lines, sentences


@kernel
def _digest_to_line_ends(words: Hashes, ends: NDArray[np.int64], digests: Hashes) -> None:
    for at in range(len(words) - 1, -1, -1):
        digests[at] = mixed(digests[at + 1] if at + 1 < ends[at] else np.uint64(1), words[at])
