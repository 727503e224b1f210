"""Mined phrases, shapes and negated words: their documents, and the rules that they become."""

from dataclasses import dataclass
from functools import cache
from threading import Lock

import numpy as np
from numpy.typing import NDArray

from baca_gui.corpus.index import TextIndex
from baca_gui.learning.weighted.postings import Counted
from baca_gui.progress import SILENT, Progress
from baca_gui.rules.conditions import Condition, Negated, Phrase, Shape, Term
from baca_gui.rules.matching import Matches, map_batches, phrase_matches
from baca_gui.rules.phrases import FIRST_WORD, NEGATION, PADDING, Trie
from baca_gui.text.numbering import Numbering
from baca_gui.text.scanner import MULTIPLIER
from baca_gui.text.tags import INSIDE, SHAPES


def word_numbers(index: TextIndex, terms: NDArray[np.intp]) -> NDArray[np.int32]:
    """By term id: its place in `terms`, or their number."""
    numbers = np.full(len(index.terms), len(terms), np.int32)
    numbers[terms] = np.arange(len(terms))
    return numbers


@dataclass(frozen=True, eq=False)
class PhraseColumns:
    terms: NDArray[np.intp]
    """The term id of each word number."""
    symbols: NDArray[np.int32]
    """Two for each column."""

    def __len__(self) -> int:
        return len(self.symbols)

    def counted(self, index: TextIndex, progress: Progress) -> Counted:
        trie, word_of = Trie.of(self.symbols, len(self.terms)), word_numbers(index, self.terms)

        def match(start: int, stop: int) -> Matches:
            return phrase_matches(trie, index, word_of, start, stop)[0]

        return Counted(match, len(self), len(index), progress)

    def expressions(
        self, columns: NDArray[np.integer], index: TextIndex, spelt: bool, progress: Progress = SILENT
    ) -> list[Condition]:
        """If `spelt`, each is as it most often stands: "not received", not "not receive"."""
        distinct, places = np.unique(columns, return_inverse=True)
        symbols = self.symbols[distinct]
        term_ids = np.append(np.full(FIRST_WORD, -1), self.terms)[symbols]
        spellings = _spellings(self.terms, symbols, index, progress) if spelt else {}
        terms, found, word = index.terms, list[Condition](), cache(Term)
        rows = zip(*symbols.T.tolist(), *term_ids.T.tolist(), strict=True)
        for row, (first, second, one, other) in enumerate(rows):
            if second == PADDING:
                found.append(Shape(SHAPES[first - 1]))
            elif first == NEGATION:
                found.append(Negated(Term(terms[other], index.spelling(other) if spelt else "")))
            else:
                left, right = spellings.pop(row, ("", ""))
                parts = (
                    word(terms[one], left) if one >= 0 else Shape(SHAPES[first - 1]),
                    word(terms[other], right) if other >= 0 else Shape(SHAPES[second - 1]),
                )
                found.append(Phrase(parts, f"{left} {right}"))
        return list(map(found.__getitem__, places.tolist()))


def _spellings(
    terms: NDArray[np.intp], symbols: NDArray[np.int32], index: TextIndex, progress: Progress
) -> dict[int, tuple[str, str]]:
    """By row, for the phrases among `symbols`: the forms with which most documents first have it."""
    rows = np.flatnonzero((symbols[:, 0] != NEGATION) & (symbols[:, 1] != PADDING))
    if not len(rows):
        return {}
    size = FIRST_WORD + len(index.form_terms)
    keys, owners, counts = _form_pairs(terms, symbols[rows], index, size, progress)
    most = np.zeros(len(rows), np.int64)
    np.maximum.at(most, owners, counts)
    commonest = counts == most[owners]
    left, right = (each.tolist() for each in np.divmod(keys[commonest], size))
    used = np.array([each for each in {*left, *right} if each >= FIRST_WORD], np.intp) - FIRST_WORD
    spellings = index.vocabulary.spellings(index.form_terms[used], used)
    shown = dict(zip((FIRST_WORD + used).tolist(), spellings, strict=True))
    shown |= {symbol: f"<{name}>" for symbol, name in enumerate(SHAPES, 1)}
    # Of equally common spellings the same one stays, whatever the order of the documents.
    spelt = zip(map(shown.__getitem__, left), map(shown.__getitem__, right), strict=True)
    found: dict[int, tuple[str, str]] = {}
    for row, pair in zip(rows[owners[commonest]].tolist(), spelt, strict=True):
        if found.setdefault(row, pair) > pair:
            found[row] = pair
    return found


def _form_pairs(
    terms: NDArray[np.intp], symbols: NDArray[np.int32], index: TextIndex, size: int, progress: Progress
) -> tuple[NDArray[np.int64], ...]:
    """Each pair of forms that is matched, as `first * size + second`; its phrase; and its documents."""
    trie, word_of = Trie.of(symbols, len(terms)), word_numbers(index, terms)
    numbering, lock = Numbering(), Lock()
    found = np.zeros((3, 0), np.int64)

    def count(start: int, stop: int) -> None:
        nonlocal found
        matches, first = phrase_matches(trie, index, word_of, start, stop)
        left, right = symbols[:, 0].take(matches.rule), symbols[:, 1].take(matches.rule)
        second, inside = first + 1, np.flatnonzero(left < FIRST_WORD)
        while len(inside := inside[index.tags[second[inside]] & INSIDE > 0]):
            second[inside] += 1
        # A shape keeps its symbol, and a word takes its form's.
        left = np.where(left < FIRST_WORD, left, FIRST_WORD + index.tokens.take(first))
        right = np.where(right < FIRST_WORD, right, FIRST_WORD + index.tokens.take(second))
        keys = left.astype(np.int64) * size + right
        with lock:
            numbers, new = numbering.add(keys.view(np.uint64) * MULTIPLIER)
            found = np.hstack((found, [keys[new], matches.rule[new], np.zeros_like(new)]))
            found[2] += np.bincount(numbers, minlength=numbering.size)

    map_batches(count, len(index), progress)
    return tuple(found)
