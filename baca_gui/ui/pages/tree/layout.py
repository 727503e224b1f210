"""Where everything stands in the drawing of a partly folded tree.

Each word has a row, so that its nodes line up with its entry in the header table and its node links run
straight. Subtrees are pushed together until their outlines touch, and a parent is centred over its children.
"""

from collections.abc import Callable
from dataclasses import dataclass
from enum import IntEnum
from typing import Any

import numpy as np
from numpy.typing import NDArray

from baca_gui.kernels import kernel
from baca_gui.learning.tfp.paragraphs import Numbers, starts_of
from baca_gui.learning.tfp.tree import ROOT, Tree

Mask = NDArray[np.bool_]
Floats = NDArray[np.float64]
Measure = Callable[[Numbers, Numbers], Floats]
"""The widths of boxes, from their words (-1 for the root, `FOLD` for a fold) and their numbers."""

FOLD = -2
GAP = 10.0
EDGE_ROOM = 10.0
# A parent this near to a child stands right over it, since a small jog in an edge looks like a fault.
_STRAIGHTENED = 40.0


class BoxKind(IntEnum):
    NODE = 0
    CHAIN = 1
    """The folded stretch between a node and one far below it."""
    REST = 2
    """All the folded branches of a node."""


@dataclass(frozen=True, eq=False)
class Layout:
    """Arrays by *box*: a node that shows, or a fold. Box 0 is the root, and parents come before children."""

    box_of: Numbers
    """By node: its own box, or the fold that hides it."""
    node: Numbers
    """For a fold, the first node in it."""
    kind: Numbers
    parent: Numbers
    word: Numbers
    row: Numbers
    x: Floats
    """Of the middle. The drawing's left edge is 0."""
    width: Floats
    row_words: Numbers
    """By row: its word, or -1."""

    @classmethod
    def of(cls, tree: Tree, wanted: Mask, measure: Measure) -> "Layout":
        """Shows the wanted nodes, the root, and the nodes at which the ways to them part."""
        box_of, node, kind, parent = np.empty((4, len(tree)), np.int64)
        size = _fold(tree.parent, wanted.copy(), box_of, node, kind, parent)
        node, kind, parent = node[:size].copy(), kind[:size].copy(), parent[:size].copy()
        word = np.where(kind == BoxKind.NODE, tree.word[node], FOLD)
        width = measure(word, np.where(kind == BoxKind.NODE, tree.count[node], np.bincount(box_of)))
        row, row_words = _rows(kind, parent, word)
        x, starts = np.zeros(size), starts_of(parent[1:], size)
        count = np.where(kind == BoxKind.REST, 0, tree.count[node])
        _place(_balanced(parent, count, tree.depth[node], starts), starts, parent, row, width, count, x)
        return cls(box_of.copy(), node, kind, parent, word, row, x - (x - width / 2).min(), width, row_words)

    def __len__(self) -> int:
        return len(self.node)

    @property
    def breadth(self) -> float:
        return float((self.x + self.width / 2).max())

    def children(self, box: int) -> Numbers:
        """From left to right."""
        found = np.flatnonzero(self.parent == box)
        return found[np.argsort(self.x[found])]


def below(tree: Tree, node: int) -> Mask:
    """By node: all that descend from this one."""
    mask = np.zeros(len(tree), bool)
    mask[node] = True
    _inherit(tree.parent, mask)
    mask[node] = False
    return mask


def _balanced(parent: Numbers, count: Numbers, depth: Numbers, starts: Numbers) -> Numbers:
    """All children, by parent and from left to right. The heaviest is in the middle and the others go to
    either side in turn, or the trunk would run off into a corner."""
    children = np.lexsort((-count[1:], parent[1:])) + 1
    above = parent[children]
    rank = np.arange(len(children)) - starts[above]
    return children[np.lexsort((np.where((rank + depth[above]) % 2, rank, -rank), above))]


def _rows(kind: Numbers, parent: Numbers, word: Numbers) -> tuple[Numbers, Numbers]:
    nodes, chain_ends = (
        np.flatnonzero(kind == BoxKind.NODE),
        np.flatnonzero(kind[parent[1:]] == BoxKind.CHAIN) + 1,
    )
    words, places = np.unique(word[nodes], return_inverse=True)
    row = np.zeros(len(kind), np.int64)
    row[nodes] = places
    # A folded chain stands just above the node that ends it, so it may need a row without a word.
    cramped = chain_ends[row[chain_ends] - row[parent[parent[chain_ends]]] == 1]
    heights = np.ones(len(words), np.int64)
    heights[row[cramped]] = 2
    word_rows = np.cumsum(heights) - 1
    row[nodes] = word_rows[places]
    row[parent[chain_ends]] = row[chain_ends] - 1
    row[kind == BoxKind.REST] = row[parent[kind == BoxKind.REST]] + 1
    row_words = np.full(row.max() + 1, -1)
    row_words[word_rows] = words
    return row, row_words


@kernel
def _inherit(parent: Any, mask: Any) -> None:
    for node in range(1, len(parent)):
        mask[node] |= mask[parent[node]]


@kernel
def _fold(parent: Any, shown: Any, box_of: Any, first: Any, kinds: Any, box_parent: Any) -> int:
    ways = np.zeros(len(parent), np.int32)
    rest = np.zeros(len(parent), np.int32)
    for node in range(len(parent) - 1, ROOT, -1):
        shown[node] |= ways[node] > 1
        if shown[node] or ways[node]:
            ways[parent[node]] += 1
    shown[ROOT], box_of[ROOT], first[0], kinds[0], box_parent[0] = True, 0, ROOT, BoxKind.NODE.value, -1
    size = 1
    for node in range(1, len(parent)):
        above = parent[node]
        if shown[node]:
            kinds[size] = BoxKind.NODE.value
        elif shown[above] and ways[node]:
            kinds[size] = BoxKind.CHAIN.value
        elif shown[above] and not rest[above]:
            kinds[size], rest[above] = BoxKind.REST.value, size
        else:
            box_of[node] = rest[above] if shown[above] else box_of[above]
            continue
        box_of[node], first[size], box_parent[size] = size, node, box_of[above]
        size += 1
    return size


@kernel
def _place(children: Any, starts: Any, parent: Any, row: Any, width: Any, count: Any, x: Any) -> None:
    """Reingold and Tilford's tidy tree, for edges that span many rows.

    A subtree's left and right outlines are linked lists of *pieces*: 2 * box is the edge that comes down to
    a box, and 2 * box + 1 the box itself. `step` is how far right of a piece the next one lies.
    """
    size = len(parent)
    after, step = np.zeros((2, 2 * size), np.int64), np.zeros((2, 2 * size))
    tail, tail_x = np.zeros((2, size), np.int64), np.zeros((2, size))
    for box in range(size - 1, -1, -1):
        for side in range(2):
            after[side, 2 * box] = tail[side, box] = 2 * box + 1
        if starts[box] == starts[box + 1]:
            continue
        first = last = children[starts[box]]
        for side in range(2):
            tail[side, box], tail_x[side, box] = tail[side, first], tail_x[side, first]
        for place in range(starts[box] + 1, starts[box + 1]):
            child = children[place]
            left, left_x, right, right_x, shift = 2 * last, x[last], 2 * child, 0.0, 0.0
            while left and right:
                room = (width[left // 2] if left % 2 else EDGE_ROOM) / 2 + GAP
                room += (width[right // 2] if right % 2 else EDGE_ROOM) / 2
                shift = max(shift, left_x + room - right_x)
                lead = row[left // 2] + left % 2 - row[right // 2] - right % 2
                if lead <= 0:
                    left, left_x = after[1, left], left_x + step[1, left]
                if lead >= 0:
                    right, right_x = after[0, right], right_x + step[0, right]
            x[child], last = shift, child
            # Below the shorter of the two, its outline carries on along the longer one's.
            if right:
                after[0, tail[0, box]], step[0, tail[0, box]] = right, shift + right_x - tail_x[0, box]
                tail[0, box], tail_x[0, box] = tail[0, child], shift + tail_x[0, child]
            if left:
                after[1, tail[1, child]], step[1, tail[1, child]] = left, left_x - shift - tail_x[1, child]
            else:
                tail[1, box], tail_x[1, box] = tail[1, child], shift + tail_x[1, child]
        middle, heaviest = x[last] / 2, -1
        for place in range(starts[box], starts[box + 1]):
            child = children[place]
            if abs(x[child] - x[last] / 2) < _STRAIGHTENED and count[child] > heaviest:
                middle, heaviest = x[child], count[child]
        for place in range(starts[box], starts[box + 1]):
            x[children[place]] -= middle
        after[0, 2 * box + 1], step[0, 2 * box + 1] = 2 * first, x[first]
        after[1, 2 * box + 1], step[1, 2 * box + 1] = 2 * last, x[last]
        for side in range(2):
            tail_x[side, box] -= middle
    for box in range(1, size):
        x[box] += x[parent[box]]
