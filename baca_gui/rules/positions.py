"""Evaluating the expressions that are more than a word set, from where their words stand."""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from baca_gui.corpus.index import TextIndex
from baca_gui.rules.expression import (
    And,
    Expression,
    Near,
    Negated,
    Not,
    Or,
    Phrase,
    Prefix,
    Shape,
    Term,
    leaves,
)
from baca_gui.text.tags import INSIDE, NEGATED, SHAPE, shape_number

Numbers = NDArray[np.int64]
_NONE: Numbers = np.empty(0, np.int64)


class Places(NamedTuple):
    """Stretches of the index's tokens, `last` included."""

    first: Numbers
    last: Numbers


def _joined(places: Iterable[Places]) -> Places:
    first, last = zip(Places(_NONE, _NONE), *places, strict=True)
    return Places(np.concatenate(first), np.concatenate(last))


class WordPositions:
    """Where the words of `expressions` stand in documents `start` to `stop` of an index."""

    def __init__(self, expressions: Iterable[Expression], index: TextIndex, start: int, stop: int) -> None:
        self._index = index
        self._bounds = index.token_starts[start : stop + 1]
        wanted_terms = np.zeros(len(index.terms) + 1, bool)
        self._prefixed: dict[str, NDArray[np.int32]] = {}
        for leaf in {leaf for expression in expressions for leaf in leaves(expression)}:
            if isinstance(leaf, Term):
                wanted_terms[index.term_id(leaf.term)] = True
            else:
                self._prefixed[leaf.form] = index.forms_with_prefix(leaf.form)
        wanted_forms = wanted_terms.take(index.form_terms)
        for forms in self._prefixed.values():
            wanted_forms[forms] = True
        tokens = index.tokens[self._bounds[0] : self._bounds[-1]]
        found = np.flatnonzero(wanted_forms.take(tokens))
        terms = index.form_terms[tokens[found]]
        by_term = np.argsort(terms, kind="stable")
        self._terms, self._forms = terms[by_term], tokens[found[by_term]]
        self._positions = found[by_term] + self._bounds[0]

    def evaluate(self, node: Expression) -> tuple[NDArray[np.bool_], Numbers]:
        """For each document: whether `node` holds, and its count, which is 0 where only a NOT holds."""
        match node:
            case Not(part):
                holds, counts = self.evaluate(part)
                return ~holds, np.zeros_like(counts)
            case And(parts):
                holds, counts = self.evaluate(parts[0])
                for part in parts[1:]:
                    also, other = self.evaluate(part)
                    holds = holds & also
                    counts = np.where((counts == 0) | ((other > 0) & (other < counts)), other, counts)
                return holds, counts * holds
            case Or(parts):
                holds, counts = self.evaluate(parts[0])
                for part in parts[1:]:
                    also, other = self.evaluate(part)
                    holds, counts = holds | also, np.maximum(counts, other)
                return holds, counts
            case Near():
                counts = np.minimum(*map(self._per_document, self._near(node)))
            case _:
                counts = self._per_document(self._places(node))
        return counts > 0, counts

    def evidence(self, node: Expression) -> Places:
        """The words that make `node` hold, in the documents where it does."""
        match node:
            case And(parts) | Or(parts):
                places = _joined(map(self.evidence, parts))
                holds = self.evaluate(node)[0][self._documents(places.first)]
                return Places(places.first[holds], places.last[holds])
            case Near():
                return _joined(self._near(node))
        return self._places(node)

    def _documents(self, positions: Numbers) -> Numbers:
        return np.searchsorted(self._bounds, positions, "right") - 1

    def _per_document(self, places: Places) -> Numbers:
        return np.bincount(self._documents(places.first), minlength=len(self._bounds) - 1)

    def _places(self, node: Expression) -> Places:
        match node:
            case Term(term):
                term_id = np.int32(self._index.term_id(term))
                found = self._positions[
                    self._terms.searchsorted(term_id) : self._terms.searchsorted(term_id, "right")
                ]
                return Places(found, found)
            case Prefix(form):
                found = self._positions[np.isin(self._forms, self._prefixed[form])]
                return Places(found, found)
            case Shape(name):
                return self._shapes(shape_number(name))
            case Negated(part):
                first, last = self._places(part)
                negated = self._index.tags[first] & NEGATED > 0
                return Places(first[negated], last[negated])
            case Phrase(parts) if any(isinstance(part, Shape) for part in parts):
                return self._chained(list(map(self._places, parts)))
            case Phrase(parts):
                # From its rarest word, so that a common one costs nothing.
                found_at = [self._places(part).first for part in parts]
                rarest = min(range(len(parts)), key=lambda place: len(found_at[place]))
                first = found_at[rarest] - rarest
                first = first[(first >= self._bounds[0]) & (first + len(parts) <= self._bounds[-1])]
                for offset, part in enumerate(parts):
                    if offset != rarest and len(first):
                        first = first[self._stands_at(part, first + offset)]
                last = first + len(parts) - 1
                inside = self._documents(first) == self._documents(last)
                return Places(first[inside], last[inside])
            case Or(parts):
                return Places(*np.unique(np.stack(_joined(map(self._places, parts))), axis=1))
        return Places(_NONE, _NONE)

    def _shapes(self, number: int) -> Places:
        tags = self._index.tags[self._bounds[0] : self._bounds[-1]]
        first = np.flatnonzero(tags & SHAPE == number)
        outside = np.append(np.flatnonzero(tags & INSIDE == 0), len(tags))
        last = outside[outside.searchsorted(first, "right")] - 1
        return Places(first + self._bounds[0], last + self._bounds[0])

    def _chained(self, parts: list[Places]) -> Places:
        """Where each part starts right after the one before it, whatever their lengths."""
        first, last = parts[0]
        for part in parts[1:]:
            _, own, theirs = np.intersect1d(last + 1, part.first, assume_unique=True, return_indices=True)
            first, last = first[own], part.last[theirs]
        inside = self._documents(first) == self._documents(last)
        return Places(first[inside], last[inside])

    def _stands_at(self, word: Expression, positions: Numbers) -> NDArray[np.bool_]:
        forms = self._index.tokens[positions]
        if isinstance(word, Prefix):
            return np.isin(forms, self._prefixed[word.form])
        assert isinstance(word, Term)
        return np.asarray(self._index.form_terms[forms] == self._index.term_id(word.term))

    def _near(self, node: Near) -> tuple[Places, Places]:
        left, right = map(self._places, node.parts)
        return self._within(left, right, node.distance), self._within(right, left, node.distance)

    def _within(self, places: Places, partners: Places, distance: int) -> Places:
        document = self._documents(places.first)
        earliest = np.maximum(places.first - distance, self._bounds[document])
        latest = np.minimum(places.last + distance, self._bounds[document + 1] - 1)
        firsts, lasts = np.sort(partners.first), np.sort(partners.last)
        after = firsts.searchsorted(latest, "right") > firsts.searchsorted(places.last, "right")
        before = lasts.searchsorted(places.first) > lasts.searchsorted(earliest)
        return Places(places.first[after | before], places.last[after | before])
