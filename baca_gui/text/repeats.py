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
_IS_DIGIT = np.isin(np.arange(0x700), encode("0123456789۰۱۲۳۴۵۶۷۸۹٠١٢٣٤٥٦٧٨٩"))
# What a word starts. The whole is a document of one line.
_LINE, _CLOSING_SENTENCE, _CLOSING_PHRASE, _WHOLE = 1, 2, 4, 8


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
        self._words, self._forms, self._document_ends = words, forms, document_ends
        text = words.codes, words.starts, words.ends, character_kinds()
        self.digests, self.ends, self.documents, self._marks = _passages(*text, document_ends, forms)
        self._possible = np.flatnonzero(self._marks > 0)

    def _marked(self, wanted: int, unwanted: int = 0) -> NDArray[np.intp]:
        marks = self._marks[self._possible]
        return self._possible[(marks & wanted > 0) & (marks & unwanted == 0)]

    def tally(self) -> DigestCounts:
        def once_a_document(chosen: NDArray[np.intp]) -> Hashes:
            digests = self.digests[chosen]
            _, firsts = Numbering().add(digests + self.documents[chosen].astype(np.uint64))
            return digests[firsts]

        lines, phrases = self._marked(_LINE, _WHOLE), self._marked(_CLOSING_PHRASE, _WHOLE)
        return DigestCounts(
            once_a_document(lines[self.ends[lines] - lines > 1]),
            once_a_document(self._marked(_LINE | _CLOSING_SENTENCE, _WHOLE)),
            self.digests[phrases],
            np.where(self._marks[phrases] & _LINE, 0, self.digests[phrases - 1]),
            self.digests[self._marked(_WHOLE)],
        )

    def surroundings(self, digests: frozenset[str]) -> tuple[Hashes, Hashes, Mask]:
        """For each passage with one of these digests: which, a hash of the rest of its document (0 unless it
        stands apart from three words or more), and whether it is a whole line."""
        firsts, bounds = self.first_words(digests), np.append(0, self._document_ends)
        own, ends, marks = self.documents[firsts], self.ends[firsts], self._marks[firsts]
        # A template stays the same message whatever number is put into it.
        counted = ~_IS_DIGIT.take(self._words.codes.take(self._words.starts), mode="clip")

        def outside(values: NDArray[Any]) -> NDArray[np.uint64]:
            sums = np.zeros(len(values) + 1, np.uint64)
            np.cumsum(values, out=sums[1:])
            by_document = np.diff(sums[bounds])
            np.subtract.at(by_document, own, sums[ends] - sums[firsts])
            return by_document[own]

        inner_words = np.where(ends == bounds[own + 1], 0, MIN_BOILERPLATE_WORDS)
        least_words = np.where(firsts == bounds[own], MIN_OPENING_BOILERPLATE_WORDS, inner_words)
        stands_apart = (marks & (_LINE | _CLOSING_SENTENCE) > 0) & (ends - firsts >= least_words)
        beside = np.where(
            stands_apart & (outside(counted) >= 3), outside(np.where(counted, self._forms, 0)), 0
        )
        return self.digests[firsts], beside, marks & _LINE > 0

    def line_digests(self) -> frozenset[str]:
        return as_text(self.digests[self._marked(_LINE)])

    def first_words(self, digests: frozenset[str]) -> NDArray[np.intp]:
        """Where the passages with these digests start; in a line that has several, the longest."""
        known, possible = as_numbers(digests), self.digests[self._possible]
        found = self._possible[known.searchsorted(possible, "right") > known.searchsorted(possible)]
        return found[np.diff(self.ends[found], prepend=-1) > 0]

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
def _passages(codes: Any, starts: Any, ends: Any, characters: Any, document_ends: Any, forms: Hashes) -> Any:
    """For each word: its passage's digest and end, its document, and what it starts."""
    digests, marks = np.empty(len(starts), np.uint64), np.empty(len(starts), np.uint8)
    line_ends, documents = np.empty(len(starts), np.int32), np.empty(len(starts), np.int32)
    opening, one = 0, unsigned(1)
    for document in range(len(document_ends)):
        end, digest = document_ends[document], one
        for place in range(end - 1, opening - 1, -1):
            word, mark = unsigned(place), _LINE if place == opening else 0
            for at in range(unsigned(ends[word - one] if place else starts[0]), unsigned(starts[word])):
                mark |= _LINE if characters[codes[at]] == LINE_BREAK else 0
            if end == document_ends[document]:
                mark |= _CLOSING_PHRASE if 1 < end - place <= MAX_PHRASE_LENGTH else 0
                mark |= _WHOLE if place == opening else 0
                for at in range(unsigned(starts[word - one] if place else 0), unsigned(starts[word])):
                    # The dot of "3.5" or "example.com" ends no sentence.
                    if characters[codes[at]] == SENTENCE_END and characters[codes[at + one]] != LETTER:
                        mark |= _CLOSING_SENTENCE
            digest = mixed(digest, forms[word])
            digests[word], line_ends[word], documents[word], marks[word] = digest, end, document, mark
            if mark & _LINE:
                end, digest = place, one
        opening = document_ends[document]
    return digests, line_ends, documents, marks
