"""The TFP-tree of one paragraph, as arrays."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from baca_gui.corpus.index import TextIndex
from baca_gui.kernels import kernel
from baca_gui.learning.tfp.paragraphs import Numbers, Paragraph, starts_of

ROOT = 0


@kernel
def _grow(
    order: Any, documents: Any, words: Any, tips: Any, nodes: Any, parent: Any, word: Any, depth: Any
) -> int:
    """Lengthens all paths together, a word at a time. A node's child for the current word can then only
    be its newest child, so nothing has to be searched for."""
    newest = np.zeros(len(parent), np.int64)
    size = 1
    for entry in order:
        tip = tips[documents[entry]]
        if word[newest[tip]] != words[entry]:
            parent[size], word[size], depth[size] = tip, words[entry], depth[tip] + 1
            newest[tip] = size
            size += 1
        nodes[entry] = tips[documents[entry]] = newest[tip]
    return size


@dataclass(frozen=True, eq=False)
class Tree:
    """Node 0 is the root, and a parent's number is below its children's.

    A node grows by its word's occurrences, so a child can outweigh its parent.
    """

    paragraph: Paragraph
    given: tuple[int, ...]
    """The terms that a conditional tree is conditional on, the latest first."""
    parent: Numbers
    """By node, like `word` and `depth`. The root has -1."""
    word: Numbers
    """The node's row in the header table. The root has -1."""
    depth: Numbers
    _entry_nodes: Numbers

    @classmethod
    def build(
        cls, index: TextIndex, rows: ArrayLike, min_support: int, allowed: NDArray[np.bool_] | None = None
    ) -> "Tree":
        """`rows` is one of `paragraphs(...)`. Words that occur under `min_support` times are left out."""
        return cls._of(Paragraph.of(index, rows, min_support, allowed), ())

    @classmethod
    def _of(cls, paragraph: Paragraph, given: tuple[int, ...]) -> "Tree":
        most = len(paragraph.words) + 1
        parent, word, depth = np.full(most, -1), np.full(most, -1), np.zeros(most, np.int64)
        tips, nodes = np.full(len(paragraph.rows), ROOT), np.empty(most - 1, np.int64)
        order = paragraph.by_word[0]
        size = _grow(order, paragraph.documents, paragraph.words, tips, nodes, parent, word, depth)
        return cls(paragraph, given, parent[:size], word[:size], depth[:size], nodes)

    def __len__(self) -> int:
        return len(self.parent)

    @property
    def rows(self) -> Numbers:
        """The index's rows, in the order in which they enter the tree. A *document* is a place in this."""
        return self.paragraph.rows

    @property
    def header_terms(self) -> Numbers:
        """The header table's term ids, in tree order."""
        return self.paragraph.terms

    @property
    def header_counts(self) -> Numbers:
        return self.paragraph.occurrences

    @cached_property
    def term(self) -> Numbers:
        """By node. The root has -1."""
        return np.append(self.header_terms, -1)[self.word]

    @cached_property
    def count(self) -> Numbers:
        """By node. The root has 0."""
        return self.counts_after(len(self.rows))

    def counts_after(self, documents: int) -> Numbers:
        """`count` once the first so many documents are in. A node that does not exist yet has 0."""
        end = self.paragraph.starts[documents]
        return np.bincount(self._entry_nodes[:end], self.paragraph.counts[:end], len(self)).astype(np.int64)

    def totals(self, values: NDArray[Any]) -> NDArray[Any]:
        """By node: the sum of these values, given by row of the index, over the documents that pass it."""
        own = values[self.rows]
        return np.bincount(
            np.append(self._entry_nodes, ROOT), np.append(own[self.paragraph.documents], own.sum())
        )

    def label(self, node: int) -> str:
        return self.paragraph.index.spelling(self.term[node]) if node != ROOT else ""

    @cached_property
    def child_table(self) -> tuple[Numbers, Numbers]:
        """All children, by parent and then heaviest first, and where each node's start."""
        return np.lexsort((-self.count[1:], self.parent[1:])) + 1, starts_of(self.parent[1:], len(self))

    def children(self, node: int) -> Numbers:
        order, starts = self.child_table
        return order[starts[node] : starts[node + 1]]

    def links(self, term: int) -> Numbers:
        """The term's nodes, in the order in which they were made."""
        return np.unique(self._entry_nodes[self.paragraph.entries_of(self.paragraph.word_of(term))])

    def path(self, node: int) -> list[int]:
        """The nodes from below the root down to this one."""
        nodes = []
        while node != ROOT:
            nodes.append(int(node))
            node = self.parent[node]
        return nodes[::-1]

    def document_path(self, document: int) -> Numbers:
        """The nodes that one document passes, from below the root."""
        starts = self.paragraph.starts
        return np.sort(self._entry_nodes[starts[document] : starts[document + 1]])

    def node_rows(self, node: int) -> Numbers:
        """The index's rows of the documents that pass through a node."""
        if node == ROOT:
            return self.rows
        entries = self.paragraph.entries_of(self.word[node])
        return self.rows[self.paragraph.documents[entries[self._entry_nodes[entries] == node]]]

    def conditional(self, term: int) -> "Tree":
        """The tree of the paths that lead to a term, each weighing what the term weighs at its end."""
        return self._of(self.paragraph.conditional(self.paragraph.word_of(term)), (int(term), *self.given))

    def pattern_ends(self, terms: Iterable[int]) -> Numbers:
        """The nodes at which a path has passed all these terms. Their counts add up to the support."""
        return np.unique(self._entry_nodes[self._last_entries(terms)])

    def pattern_paths(self, terms: Iterable[int]) -> Numbers:
        """Every node on the way to `pattern_ends`, without the root."""
        last = self._last_entries(terms)
        ends = np.zeros(len(self.rows), np.int64)
        ends[self.paragraph.documents[last]] = self._entry_nodes[last]
        return np.unique(self._entry_nodes[self._entry_nodes <= ends[self.paragraph.documents]])

    def pattern_rows(self, terms: Iterable[int]) -> Numbers:
        """The index's rows of the paragraph's documents that hold all these terms."""
        return self.rows[self.paragraph.documents[self._last_entries(terms)]]

    def _last_entries(self, terms: Iterable[int]) -> Numbers:
        paragraph = self.paragraph
        *others, last = sorted(paragraph.word_of(term) for term in terms if term not in self.given) or [-1]
        entries = paragraph.entries_of(last)
        for word in others:
            entries = paragraph.also_holding(entries, word)
        return entries
