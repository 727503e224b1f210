"""Proposing one more rule for a class, from what each document would gain by a vote for it."""

from collections import Counter
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from baca_gui.arrays import distinct
from baca_gui.corpus.index import TextIndex
from baca_gui.errors import BacaError
from baca_gui.learning.method import TrainingInput
from baca_gui.learning.ngrams import places_in, unique_inverse
from baca_gui.learning.svm import Floats
from baca_gui.learning.weighted.usable import Usable
from baca_gui.rules.conditions.words import written_word
from baca_gui.rules.syntax import parse
from baca_gui.text.tags import INSIDE, SHAPE

Mask = NDArray[np.bool_]

# Set by judgement, except where tuning is mentioned.
MIN_HITS = 3
# A word must be this much commoner in the class than outside it, or it would read as an accident.
MIN_LIFT = 2.0
# Longer lists gain a little more, and can no longer be read at a glance.
MAX_ALTERNATIVES = 12
# Of the first one's worth, or chance words would fill up the list behind a strong one.
MIN_SHARE = 0.1
# Standard errors taken off a gain, since among thousands of words some look good by chance. More are taken
# off an exception and off a phrase with a function word, which read worse.
# Tuned on the training files of tests/benchmarks/suggestions.py.
DOUBT = 1.0
DOUBT_OF_EXCEPTION = 2.5
DOUBT_OF_GRAMMAR = 1.5
_SHORTLIST, _SEEDS = 200, 3


class Proposal(NamedTuple):
    """`(a OR b OR …) AND NOT c`, as columns of a `PhraseMatrix`."""

    any_of: tuple[int, ...]
    unless: tuple[int, ...]
    worth: float


class PhraseMatrix:
    """Documents by the words and two-word phrases that a rule may use. No label has a say in which."""

    def __init__(self, inputs: TrainingInput) -> None:
        from scipy.sparse import csr_matrix

        self.index: TextIndex = inputs.examples.index
        index, (alone, in_phrases) = self.index, Usable.of(inputs)
        terms, size = index.form_terms[index.tokens].astype(np.int64), len(index.terms)
        documents = np.repeat(np.arange(len(index)), np.diff(index.token_starts))
        plain = (index.kinds == 0) & (index.tags & (SHAPE | INSIDE) == 0)
        telling, usable = plain & alone[terms], plain & (alone | in_phrases)[terms]
        paired = usable[:-1] & usable[1:] & (telling[:-1] | telling[1:]) & (documents[:-1] == documents[1:])
        words, pairs = np.flatnonzero(telling), np.flatnonzero(paired)
        keys = np.r_[terms[words], (terms[pairs + 1] + 1) * size + terms[pairs]]
        distinct, columns = unique_inverse(keys.view(np.uint64))
        keys = distinct.view(np.int64)
        tokens = np.r_[words, pairs]
        counts = csr_matrix((np.ones(len(tokens)), (documents[tokens], columns)), (len(index), len(keys)))
        kept = np.flatnonzero(counts.getnnz(axis=0) >= MIN_HITS)
        self._counts = counts[:, kept].T.tocsr()
        self.by_column = self._counts.sign()
        self.by_document = self.by_column.T.tocsr()
        self._keys = keys[kept]
        self.terms = np.c_[self._keys % size, self._keys // size - 1]
        """Two term ids for each column; a lone word's second is -1."""
        with_grammar = (self.terms[:, 1] >= 0) & ~alone[self.terms].all(axis=1)
        self.doubt = DOUBT + np.where(with_grammar, DOUBT_OF_GRAMMAR, 0)

    def columns(self, first: NDArray[np.intp], second: NDArray[np.intp]) -> NDArray[np.intp]:
        """Of words and phrases, given as in `terms`. -1 for one that has no column."""
        return places_in(self._keys, np.where(first < 0, -1, (second + 1) * len(self.index.terms) + first))

    def counts(self, proposal: Proposal) -> NDArray[np.intp]:
        """How often it matches each document."""
        counts = self._counts[list(proposal.any_of)].toarray().max(axis=0).astype(np.intp)
        counts[self._counts[list(proposal.unless)].indices] = 0
        return np.asarray(counts)

    def written(self, proposal: Proposal) -> str:
        text = " OR ".join(map(self.text, proposal.any_of))
        if proposal.unless and len(proposal.any_of) > 1:
            text = f"({text})"
        return " AND NOT ".join([text, *map(self.text, proposal.unless)])

    def text(self, column: int) -> str:
        """As it is most often spelled. Empty if typing that would give other words, as an affix may."""
        index, (first, second) = self.index, self.terms[column].tolist()
        if second < 0:
            return written_word(index.spelling(first))
        tokens = index.take(self.by_column[column].indices[:20]).tokens
        terms = index.form_terms[tokens]
        places = np.flatnonzero((terms[:-1] == first) & (terms[1:] == second))
        spelt = Counter(" ".join(map(index.form_spelling, tokens[place : place + 2])) for place in places)
        text = f'"{max(sorted(spelt), key=spelt.__getitem__)}"'
        try:
            typed = [index.term_id(word.text) for word in parse(text, index.analyzer).words()]
        except BacaError:
            return ""
        return text if typed == [first, second] else ""


class Proposer:
    """The search for one class."""

    def __init__(self, matrix: PhraseMatrix, inside: Mask) -> None:
        self._matrix, self._inside = matrix, inside
        hits = np.ravel(matrix.by_document[inside].sum(axis=0))
        # A loose first sieve, so that the labels of a fold that is left out hardly decide what is tried.
        likely = _is_typical(hits, np.diff(matrix.by_column.indptr), inside, np.sqrt(MIN_LIFT))
        self._columns = np.flatnonzero(likely)

    def best(self, gains: Floats, rows: Mask, taken: Mask) -> Proposal | None:
        """The rule whose documents gain most, judging by these rows alone. It asks for no `taken` column."""
        gains = np.where(rows, gains, 0)
        holders = self._matrix.by_column[self._columns]
        typical = _is_typical(holders @ (self._inside & rows), holders @ rows, self._inside[rows], MIN_LIFT)
        typical &= ~taken[self._columns]
        if not typical.any():
            return None
        columns, holders = self._columns[typical], holders[typical]
        # A word that does good and harm alike may be worth having with an exception.
        seeds = columns[_greatest(holders @ gains.clip(min=0), _SEEDS)].tolist()
        shortlist = _greatest(_surely(holders, gains, self._matrix.doubt[columns]), _SHORTLIST)
        lists = [self._alternatives(columns[shortlist], gains), *([each] for each in seeds)]
        found = [self._with_exception(each, gains) for each in lists if each and self._matrix.text(each[0])]
        return max((each for each in found if each.worth > 0), key=lambda each: each.worth, default=None)

    def _alternatives(self, columns: NDArray[np.intp], gains: Floats) -> list[int]:
        """The best columns in turn. A document that is matched already gains no more."""
        holders, gains, chosen = self._matrix.by_column[columns], gains.copy(), list[int]()
        untried, least = np.ones(len(columns), bool), 0.0
        while len(chosen) < MAX_ALTERNATIVES:
            worth = np.where(untried, _surely(holders, gains, self._matrix.doubt[columns]), 0)
            if worth[best := int(worth.argmax())] <= least:
                break
            untried[best] = False
            if self._matrix.text(int(columns[best])):
                chosen.append(int(columns[best]))
                least = least or MIN_SHARE * worth[best]
                gains[holders[best].indices] = 0
        return chosen

    def _with_exception(self, any_of: list[int], gains: Floats) -> Proposal:
        matrix = self._matrix
        matched = distinct(matrix.by_column[any_of].indices)
        spared = _surely(matrix.by_document[matched].T, -gains[matched], matrix.doubt + DOUBT_OF_EXCEPTION)
        spared[any_of] = 0
        best = int(spared.argmax())
        unless = [best] if spared[best] > 0 and matrix.text(best) else []
        left = gains[np.setdiff1d(matched, matrix.by_column[unless].indices)]
        return Proposal(tuple(any_of), tuple(unless), float(left.sum() - DOUBT * np.linalg.norm(left)))


def _is_typical(hits: Any, supports: Any, inside: Mask, lift: float) -> Mask:
    elsewhere = (supports - hits + 1) * inside.sum() / max(1, (~inside).sum())
    return np.asarray(hits >= np.maximum(MIN_HITS, lift * elsewhere))


def _surely(holders: Any, gains: Floats, doubt: Floats) -> Floats:
    """For each row of `holders`, its documents' total gain, less `doubt` standard errors."""
    return np.asarray(holders @ gains - doubt * np.sqrt(holders @ gains**2))


def _greatest(values: Floats, count: int) -> NDArray[np.intp]:
    return np.argsort(-values, kind="stable")[:count]
