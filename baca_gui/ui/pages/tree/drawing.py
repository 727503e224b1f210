"""One tree as the user has arranged it: what is open, what is lit, and how far it has been built."""

from heapq import heappop, heappush

import numpy as np

from baca_gui.learning.tfp.paragraphs import Numbers
from baca_gui.learning.tfp.tree import ROOT, Tree
from baca_gui.ui.pages.tree.building import BuiltTree
from baca_gui.ui.pages.tree.layout import BoxKind, Floats, Layout, Mask, below
from baca_gui.ui.pages.tree.results import Outcomes
from baca_gui.ui.pages.tree.text_metrics import PADDING, TextMetrics

BRANCHES_AT_ONCE = 4
CHAIN_AT_ONCE = 6
MARGIN = 14.0
_MIN_HEADER_WIDTH = 104.0
# Each try lays the tree out again, so these bound the time taken to open it.
_MAX_TRIES = 160
_MAX_REFUSALS = 40


class TreeDrawing:
    def __init__(self, built: BuiltTree) -> None:
        self.built = built
        self.metrics = TextMetrics(built.words)
        self.untouched = True
        """Until the user does something here, the drawing follows every change in the room that it has."""
        self.room: tuple[float, float] | None = (0, 0)
        """What the heaviest branches were opened to fill. None once the user has opened or folded any."""
        self.terms: tuple[int, ...] = ()
        """The word or pattern that is lit."""
        self.selected: int | None = None
        """A node. If it is folded away, its fold is selected."""
        self.step: int | None = None
        """How many documents are in, while stepping through the construction."""
        self.results: Outcomes | None = None
        self._right_and_judged: list[Floats] = []
        self._opened = np.zeros(len(built.tree), bool)
        # What is picked comes out, and may push other branches aside, only until the next pick.
        self._revealed, self._set_aside = self._opened.copy(), self._opened.copy()
        self._lay_out()

    @property
    def tree(self) -> Tree:
        return self.built.tree

    @property
    def size(self) -> tuple[float, float]:
        """With the header table and the margins."""
        height = (len(self.layout.row_words) - 1) * self.metrics.pitch + self.metrics.height
        return self.header_width + self.layout.breadth + 3 * MARGIN, height + 2 * MARGIN

    @property
    def selected_box(self) -> int | None:
        return None if self.selected is None else int(self.layout.box_of[self.selected])

    def colour_by(self, results: Outcomes | None) -> None:
        if results is not self.results:
            self.results = results
            self._right_and_judged = (
                list(map(self.tree.totals, (results.right, results.judged))) if results else []
            )
            self._count()

    def shows(self, node: int) -> bool:
        return bool(self.layout.kind[self.layout.box_of[node]] == BoxKind.NODE)

    def can_fold(self, box: int) -> bool:
        return bool((self.layout.kind[self.layout.children(box)] != BoxKind.REST).any())

    def open_heaviest(self, width: float, height: float) -> None:
        """Opens node after node, the heaviest first, for as long as the drawing fits into this room."""
        tree, metrics, self.room = self.tree, self.metrics, (width, height)
        rows = max(4, int((height - 2 * MARGIN - metrics.height) // metrics.pitch) + 1)
        width = max(width - _MIN_HEADER_WIDTH - 4 * MARGIN, 240)
        self._opened[:] = self._revealed[:] = self._set_aside[:] = False
        waiting: list[tuple[int, int]] = []
        words: set[int] = set()
        tries = refusals = 0

        def offer(node: int) -> None:
            for child in tree.children(node)[:_MAX_REFUSALS].tolist():
                heappush(waiting, (-int(tree.count[child]), child))

        offer(ROOT)
        while waiting and tries < _MAX_TRIES and refusals < _MAX_REFUSALS:
            node = heappop(waiting)[1]
            # The root has a row, and so have the folds under the last word.
            if len(words | {int(tree.word[node])}) > rows - 2:
                continue
            tries += 1
            self._opened[node] = True
            if Layout.of(tree, self._opened, metrics.measure).breadth > width:
                self._opened[node] = False
                refusals += 1
            else:
                words.add(int(tree.word[node]))
                offer(node)
        # A fold takes more room than the one node in it.
        layout = Layout.of(tree, self._opened, metrics.measure)
        lone = layout.node[np.bincount(layout.box_of) == 1]
        self._opened[lone[np.isin(tree.word[lone], list(words))]] = True
        self._lay_out()

    def unfold(self, box: int) -> None:
        """Opens part of a fold: its heaviest branches, or the next few words of a chain."""
        tree, layout = self.tree, self.layout
        if layout.kind[box] == BoxKind.CHAIN:
            path = np.array(tree.path(layout.node[layout.children(box)[0]]))
            self._open(path[layout.box_of[path] == box][:CHAIN_AT_ONCE])
        else:
            children = tree.children(tree.parent[layout.node[box]])
            branches = children[layout.box_of[children] == box][:BRANCHES_AT_ONCE].tolist()
            for node in branches:
                for _ in range(CHAIN_AT_ONCE // len(branches)):
                    self._open(node)
                    node = next(iter(tree.children(node)), node)
        self._lay_out()

    def unfold_all(self, node: int) -> None:
        self._open(below(self.tree, node))
        self._lay_out()

    def fold(self, node: int) -> None:
        hidden = below(self.tree, node)
        self._opened[hidden] = self._revealed[hidden] = False
        self._open(node)
        if self.selected is not None and hidden[self.selected]:
            self.selected = node
        self._lay_out()

    def select(self, node: int, reveal: bool = True) -> None:
        self.selected, self.terms = node, ()
        if reveal and not self.shows(node):
            self._revealed[node] = True
            self._lay_out()
        else:
            self._light()

    def pick(self, terms: tuple[int, ...], width: float = np.inf) -> None:
        """Lights a word's nodes or a pattern's paths, and folds the other branches if it needs their room."""
        tree = self.tree
        self.selected, self.terms = None, terms
        on_paths = np.zeros(len(tree), bool)
        on_paths[tree.pattern_paths(terms)] = True
        self._revealed, self._set_aside[:] = on_paths & np.isin(tree.term, terms), False
        self._lay_out()
        if on_paths.any():
            lone = (self.layout.kind == BoxKind.CHAIN) & (np.bincount(self.layout.box_of) == 1)
            self._revealed[self.layout.node[lone]] = True
            if self.size[0] > width:
                self._set_aside = ~on_paths
            self._lay_out()

    def go_to_step(self, documents: int | None) -> None:
        """The layout stays that of the whole tree, so that nothing moves."""
        self.step = None if documents is None else min(documents, len(self.tree.rows))
        self.selected, self.terms = None, ()
        self._count()
        self._light()

    def rows_so_far(self, rows: Numbers) -> Numbers:
        return rows[np.isin(rows, self.tree.rows[: self.step])]

    def _open(self, nodes: int | Numbers | Mask) -> None:
        self._opened[nodes], self._set_aside[nodes], self.room = True, False, None

    def _lay_out(self) -> None:
        tree = self.tree
        self.layout = Layout.of(tree, self._opened & ~self._set_aside | self._revealed, self.metrics.measure)
        words = self.layout.row_words[self.layout.row_words >= 0]
        widest = self.metrics.measure(words, tree.header_counts[words]).max(initial=0)
        self.header_width = max(_MIN_HEADER_WIDTH, float(widest) + 2 * PADDING)
        self._count()
        self._light()

    def _count(self) -> None:
        tree, layout = self.tree, self.layout
        counts = tree.count if self.step is None else tree.counts_after(self.step)
        is_node = layout.kind == BoxKind.NODE
        folded = np.bincount(layout.box_of, counts > 0).astype(np.int64)
        self.numbers = np.where(is_node, counts[layout.node], folded)
        """By box: a node's count, or how many nodes a fold hides."""
        self.header_counts = np.bincount(tree.word[1:], counts[1:], len(tree.header_terms)).astype(np.int64)
        enters = layout.box_of != layout.box_of[tree.parent]
        enters[ROOT] = True

        def entering(values: Floats | Numbers) -> Floats:
            return np.asarray(np.bincount(layout.box_of, np.where(enters, values, 0)), float)

        self.accuracy: Floats | None = None
        """By box, if there are `results`: the share of its documents that are labelled right."""
        if self._right_and_judged:
            right, judged = map(entering, self._right_and_judged)
            self.accuracy = right / np.where(judged, judged, np.nan)
        self.weights = np.minimum(1, entering(counts) / max(1, tree.count.max()))
        """By box: the count at the end of its edge, as a share of the heaviest node's."""

    def _light(self) -> None:
        tree, layout = self.tree, self.layout
        nodes: Numbers | list[int] = []
        if self.terms:
            nodes = tree.pattern_paths(self.terms)
        elif self.selected is not None:
            nodes = tree.path(self.selected)
        elif self.step:
            nodes = tree.document_path(self.step - 1)
        self.lit = np.zeros(len(layout), bool)
        self.lit[layout.box_of[nodes]] = True
        self.lit_words = np.flatnonzero(np.isin(tree.header_terms, self.terms))
        self.marked = self.lit & np.isin(layout.word, self.lit_words)
        if self.selected is not None:
            self.marked[layout.box_of[self.selected]] = True
