"""Rules that have learnt a signature, a header or another repeated line rather than a topic."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from baca_gui.corpus.index import TextIndex
from baca_gui.progress import Progress
from baca_gui.rules.conditions import Term
from baca_gui.rules.matching import Matcher, Matches
from baca_gui.rules.rule_set import RuleSet
from baca_gui.text.batches import chunk_bounds, joined_offsets
from baca_gui.text.kinds import WordKind

# By judgement: the share of a rule's matches, and their number, that must lie in repeated lines.
NEARLY_ALL = 0.8
MIN_DOCUMENTS = 3


class Leak(NamedTuple):
    rows: NDArray[np.intp]
    """The rules whose matches nearly all lie in the first line."""
    lines: list[str]
    """That line, then the others in which the same documents repeat the rules' words."""
    documents: int


class _RepeatedWords:
    """The words that a document holds only within repeated lines: one entry a document, term and line."""

    def __init__(self, texts: list[str], index: TextIndex, progress: Progress) -> None:
        self._texts, self._analyzer, self._width = texts, index.analyzer, len(index.terms) + 1
        self._repeated = index.analyzer.repeated_lines(texts, progress)
        parts = []
        for start, stop in chunk_bounds(joined_offsets(texts)):
            progress.report("Looking for rules that rest on repeated lines", start / len(texts))
            parts.append(self._entries(index, start, stop))
        keys, digests, self._spans = map(np.concatenate, zip(*parts, strict=True))
        self.documents, self.terms = np.divmod(keys, self._width)
        _, self._examples, self.lines = np.unique(digests, return_index=True, return_inverse=True)
        # A word that stands in several lines of a document is put down to the commonest of them.
        holders = np.unique(self.lines * len(texts) + self.documents) // len(texts)
        self.line_sizes = np.bincount(holders)
        order = np.lexsort((self.lines, -self.line_sizes[self.lines], keys))
        self._keys, firsts = np.unique(keys[order], return_index=True)
        self._line_of_key = self.lines[order[firsts]]
        self.frequency = np.bincount(self._keys % self._width, minlength=self._width)

    def _entries(self, index: TextIndex, start: int, stop: int) -> tuple[np.ndarray, ...]:
        texts = self._texts[start:stop]
        offsets = joined_offsets(texts)
        reading = self._analyzer.read(texts)
        reading = reading.only(reading.kinds == WordKind.PLAIN)
        words, ends, passages = reading.words, reading.ends, reading.passages()
        firsts, outside = passages.first_words(self._repeated), passages.outside(self._repeated)
        documents = np.repeat(np.arange(start, stop), np.diff(ends, prepend=0))
        tokens = slice(index.token_starts[start], index.token_starts[stop])
        terms = index.form_terms[index.tokens[tokens][index.kinds[tokens] == WordKind.PLAIN]]
        keys = documents * self._width + terms
        inside = np.flatnonzero(~outside)
        inside = inside[~np.isin(keys[inside], keys[outside])]
        first = firsts[np.searchsorted(firsts, inside, "right") - 1]
        offsets = offsets[documents[inside] - start]
        spans = np.stack([words.starts[inside] - offsets, words.ends[inside] - offsets], axis=1)
        return keys[inside], passages.digests[first], spans

    def line_of(self, documents: np.ndarray, terms: np.ndarray) -> NDArray[np.intp]:
        """-1 where the document also holds the term outside repeated lines."""
        keys = documents * np.int64(self._width) + terms
        places = np.searchsorted(self._keys, keys).clip(max=len(self._keys) - 1)
        return np.where(self._keys[places] == keys, self._line_of_key[places], -1)

    def companions(self, line: int, terms: np.ndarray) -> list[int]:
        """This line, then those that repeat its part of `terms` in most of the same documents."""
        here = (self.lines == line) & np.isin(self.terms, terms)
        same = np.isin(self.documents, self.documents[here]) & np.isin(self.terms, self.terms[here])
        pairs = np.unique(self.lines[same] * len(self._texts) + self.documents[same])
        others = np.flatnonzero(2 * np.bincount(pairs // len(self._texts)) > self.line_sizes[line])
        return [line, *others[others != line].tolist()]

    def text(self, line: int) -> str | None:
        entry = self._examples[line]
        start, end = self._spans[entry].tolist()
        return self._analyzer.repeated_line_at(self._texts[self.documents[entry]], start, end, self._repeated)


def find_leaks(rules: RuleSet, texts: list[str], index: TextIndex, progress: Progress) -> list[Leak]:
    """`rules.fires_on` must count the matches in `texts`, which `index` holds."""
    words = _RepeatedWords(texts, index, progress)
    terms = _term_ids(rules, index)
    needed = np.maximum(NEARLY_ALL * rules.fires_on, MIN_DOCUMENTS)
    suspects = np.flatnonzero(words.frequency[terms].sum(axis=1) >= needed)
    if not len(suspects):
        return []
    line_count = len(words.line_sizes)

    def rules_and_lines(start: int, _stop: int, matches: Matches) -> NDArray[np.int64]:
        rows, documents = suspects[matches.rule], matches.document + start
        found: list[np.ndarray] = []
        for column in terms.T:
            lines = words.line_of(documents, column[rows])
            for earlier in found:
                lines[lines == earlier] = -1
            found.append(lines)
        return np.concatenate([(rows * line_count + lines)[lines >= 0] for lines in found])

    batches = Matcher(rules.take(suspects), index).map_batches(rules_and_lines, progress)
    pairs, counts = np.unique(np.concatenate(batches), return_counts=True)
    rows, lines = np.divmod(pairs[counts >= needed[pairs // line_count]], line_count)
    rows, firsts = np.unique(rows, return_index=True)
    lines = lines[firsts]
    leaks = []
    for line in np.unique(lines).tolist():
        progress.check()
        leaking = rows[lines == line]
        if shown := list(filter(None, map(words.text, words.companions(line, terms[leaking])))):
            leaks.append(Leak(leaking, shown, int(words.line_sizes[line])))
    return leaks


def _term_ids(rules: RuleSet, index: TextIndex) -> NDArray[np.intp]:
    """Each rule's words in the index's numbering, padded with a number that no term has."""
    terms = np.append(index.term_ids_of(rules.terms), -1)[rules.words]
    for row in np.flatnonzero(rules.lengths == 0):
        own = [index.term_id(leaf.term) for leaf in rules.expressions[row].words() if isinstance(leaf, Term)]
        rarest = sorted(set(own) - {-1}, key=index.document_frequency.__getitem__)[: terms.shape[1]]
        terms[row, : len(rarest)] = rarest
    return np.where(terms < 0, len(index.terms), terms)
