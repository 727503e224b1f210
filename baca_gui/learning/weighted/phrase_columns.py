"""Mined phrases, shapes and negated words: their documents, and the rules that they become."""

from dataclasses import dataclass
from functools import cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from baca_gui.corpus.index import TextIndex
from baca_gui.learning.weighted.postings import Floats, Postings
from baca_gui.progress import Progress
from baca_gui.rules.conditions import Condition, Negated, Phrase, Shape, Term
from baca_gui.rules.matching import Matches, map_batches, phrase_matches
from baca_gui.rules.phrases import FIRST_WORD, NEGATION, PADDING, Trie
from baca_gui.text.tags import INSIDE, SHAPES


def word_numbers(index: TextIndex, terms: NDArray[np.intp]) -> NDArray[np.int32]:
    """By term id: its place in `terms`, or their number."""
    numbers = np.full(len(index.terms), len(terms), np.int32)
    numbers[terms] = np.arange(len(terms))
    return numbers


class PhrasePositions(NamedTuple):
    """For each column and document that meet: the token at which the first match starts."""

    columns: NDArray[np.int32]
    tokens: NDArray[np.int64]


@dataclass(frozen=True, eq=False)
class PhraseColumns:
    terms: NDArray[np.intp]
    """The term id of each word number."""
    symbols: NDArray[np.int32]
    """Two for each column."""

    def __len__(self) -> int:
        return len(self.symbols)

    def postings(
        self, index: TextIndex, factor: Floats, progress: Progress
    ) -> tuple[Postings, PhrasePositions]:
        trie, word_of = Trie.of(self.symbols, len(self.terms)), word_numbers(index, self.terms)

        def matched(start: int, stop: int) -> tuple[int, Matches, NDArray[np.int64]]:
            return start, *phrase_matches(trie, index, word_of, start, stop)

        starts, matches, tokens = zip(*map_batches(matched, len(index), progress), strict=True)
        positions = PhrasePositions(np.concatenate([each.rule for each in matches]), np.concatenate(tokens))
        return Postings.of_matches(
            list(zip(starts, matches, strict=True)), len(self), factor, progress
        ), positions

    def expressions(
        self, columns: NDArray[np.integer], index: TextIndex, positions: PhrasePositions | None = None
    ) -> list[Condition]:
        """With `positions`, each is spelled as it most often stands: "not received", not "not receive"."""
        symbols = self.symbols[columns]
        term_ids = np.append(np.full(FIRST_WORD, -1), self.terms)[symbols].tolist()
        spellings = self._spellings(columns, index, positions) if positions else {}
        terms, found, word = index.terms, list[Condition](), cache(Term)
        for column, (first, second), (one, other) in zip(
            columns.tolist(), symbols.tolist(), term_ids, strict=True
        ):
            if second == PADDING:
                found.append(Shape(SHAPES[first - 1]))
            elif first == NEGATION:
                found.append(Negated(Term(terms[other], index.spelling(other) if positions else "")))
            else:
                left, right = spellings.get(column, ("", ""))
                parts = (
                    word(terms[one], left) if one >= 0 else Shape(SHAPES[first - 1]),
                    word(terms[other], right) if other >= 0 else Shape(SHAPES[second - 1]),
                )
                found.append(Phrase(parts, f"{left} {right}"))
        return found

    def _spellings(
        self, columns: NDArray[np.integer], index: TextIndex, positions: PhrasePositions
    ) -> dict[int, tuple[str, str]]:
        wanted = np.zeros(len(self), bool)
        wanted[columns] = True
        wanted &= (self.symbols[:, 0] != NEGATION) & (self.symbols[:, 1] != PADDING)
        rows = np.flatnonzero(wanted.take(positions.columns))
        owners, first = positions.columns[rows].astype(np.int64), positions.tokens[rows]
        symbols, second = self.symbols[owners], first + 1
        inside = np.flatnonzero(symbols[:, 0] < FIRST_WORD)
        while len(inside := inside[index.tags[second[inside]] & INSIDE > 0]):
            second[inside] += 1
        # A shape keeps its symbol, and a word takes its form's.
        forms = np.where(
            symbols < FIRST_WORD, symbols, FIRST_WORD + index.tokens[np.stack((first, second), axis=1)]
        )
        size = FIRST_WORD + len(index.form_terms)
        keys, firsts, counts = np.unique(forms[:, 0].astype(np.int64) * size + forms[:, 1], True, False, True)
        owners, most = owners[firsts], np.zeros(len(self), np.int64)
        np.maximum.at(most, owners, counts)
        commonest = counts == most[owners]
        left, right = (each.tolist() for each in np.divmod(keys[commonest], size))
        used = np.array([each for each in {*left, *right} if each >= FIRST_WORD], np.intp) - FIRST_WORD
        spellings = index.vocabulary.spellings(index.form_terms[used], used)
        shown = dict(zip((FIRST_WORD + used).tolist(), spellings, strict=True))
        shown |= {symbol: f"<{name}>" for symbol, name in enumerate(SHAPES, 1)}
        # Of equally common spellings the same one stays, whatever the order of the documents.
        spelt = zip(map(shown.__getitem__, left), map(shown.__getitem__, right), strict=True)
        return dict(sorted(zip(owners[commonest].tolist(), spelt, strict=True), reverse=True))
