from itertools import combinations

import numpy as np
from hypothesis import given, settings
from hypothesis import strategies as st

from baca_gui.corpus.index import TextIndex
from baca_gui.learning.tfp.tree import ROOT, Tree
from baca_gui.text.analyzer import Analyzer
from baca_gui.ui.pages.tree.layout import EDGE_ROOM, GAP, BoxKind, Layout, below


@st.composite
def drawings(draw):
    chance = np.random.default_rng(draw(st.integers(0, 2**32)))
    vocabulary, length = draw(st.integers(1, 25)), draw(st.integers(1, 12))
    texts = [
        " ".join(f"w{word}" for word in chance.integers(0, vocabulary, chance.integers(1, length + 1)))
        for _ in range(draw(st.integers(1, 18)))
    ]
    tree = Tree.build(TextIndex.build(texts, Analyzer()), np.arange(len(texts)), 1)
    wanted = chance.random(len(tree)) < draw(st.sampled_from([0, 0.1, 0.3, 0.7, 1]))
    return tree, wanted, Layout.of(tree, wanted, lambda words, _: chance.uniform(20, 160, len(words)))


def occupants(layout, row):
    """The stretches of a row that boxes, and edges on their way down, take."""
    passing = (layout.row > row) & (layout.row[layout.parent] < row) & (layout.parent >= 0)
    widths = np.where(passing, EDGE_ROOM, layout.width)
    boxes = np.flatnonzero(passing | (layout.row == row))
    return sorted(zip((layout.x - widths / 2)[boxes], (layout.x + widths / 2)[boxes], strict=True))


@settings(max_examples=150)
@given(drawings())
def test_nothing_overlaps_and_no_edges_cross(drawing):
    layout = drawing[2]
    for row in range(len(layout.row_words)):
        taken = occupants(layout, row)
        assert all(right[0] - left[1] >= GAP - 1e-6 for left, right in combinations(taken, 2))
        # Under a row, each of its boxes spreads its edges sideways; other edges run straight on.
        fans = [layout.x[layout.children(box)] for box in np.flatnonzero(layout.row == row)]
        passing = layout.x[(layout.row > row) & (layout.row[layout.parent] < row)]
        spans = sorted([(fan[0], fan[-1]) for fan in fans if len(fan)] + [(x, x) for x in passing])
        assert all(left[1] < right[0] for left, right in combinations(spans, 2))


@given(drawings())
def test_parents_stand_over_their_children_and_each_word_has_one_row(drawing):
    tree, _, layout = drawing
    assert abs((layout.x - layout.width / 2).min()) < 1e-6
    assert (layout.row[1:] > layout.row[layout.parent[1:]]).all()
    for box in np.unique(layout.parent[1:]):
        x = layout.x[layout.children(box)]
        assert x[0] - 1e-6 <= layout.x[box] <= x[-1] + 1e-6
    nodes = layout.kind == BoxKind.NODE
    assert (layout.row_words[layout.row[nodes]] == tree.word[layout.node[nodes]]).all()
    assert (np.diff(layout.row_words[layout.row_words >= 0]) > 0).all()


@given(drawings())
def test_every_node_shows_or_is_in_one_fold_on_its_own_path(drawing):
    tree, wanted, layout = drawing
    shown = layout.kind[layout.box_of] == BoxKind.NODE
    assert shown[ROOT] and shown[wanted].all()
    assert (layout.node[layout.box_of[shown]] == np.flatnonzero(shown)).all()
    for node in range(1, len(tree)):
        boxes = list(dict.fromkeys(layout.box_of[[ROOT, *tree.path(node)]].tolist()))
        assert layout.parent[boxes[1:]].tolist() == boxes[:-1]
    for box in np.flatnonzero(layout.kind != BoxKind.NODE):
        assert len(layout.children(box)) == (layout.kind[box] == BoxKind.CHAIN)


@given(drawings())
def test_below_is_all_that_descends_from_a_node(drawing):
    tree = drawing[0]
    top = len(tree) // 3
    assert below(tree, top).tolist() == [top in [ROOT, *tree.path(node)][:-1] for node in range(len(tree))]
