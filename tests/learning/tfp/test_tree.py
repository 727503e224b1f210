from collections import Counter
from itertools import combinations

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from baca_gui.errors import Cancelled
from baca_gui.learning.tfp.paragraphs import paragraphs
from baca_gui.learning.tfp.pattern_words import Dictionary
from baca_gui.learning.tfp.patterns import strongest_patterns
from baca_gui.learning.tfp.tree import ROOT, Tree
from baca_gui.progress import SILENT, Progress
from tests.learning.tfp.topics import indexed

bags = st.lists(st.dictionaries(st.sampled_from("gfedcba"), st.integers(1, 4)), min_size=1, max_size=9)
supports = st.integers(1, 7)


def index_of(documents):
    return indexed([" ".join(Counter(bag).elements()) for bag in documents])


def tree_of(documents, support=1):
    index = index_of(documents)
    return index, Tree.build(index, range(len(documents)), support)


def order_of(documents, support):
    totals = sum(map(Counter, documents), Counter())
    return sorted((word for word in totals if totals[word] >= support), key=lambda w: (-totals[w], w))


def every_pattern(documents, support, longest=7):
    found = {
        words: sum(bag[words[-1]] for bag in documents if set(words) <= set(bag))
        for length in range(2, longest + 1)
        for words in combinations(order_of(documents, 1), length)
    }
    return {words: count for words, count in found.items() if count >= support}


def every_node(documents, support):
    order, nodes = order_of(documents, support), Counter()
    for bag in documents:
        path = [word for word in order if word in bag]
        nodes.update({tuple(path[: end + 1]): bag[word] for end, word in enumerate(path)})
    return nodes


def drawn(tree, counts):
    return {tuple(map(tree.label, tree.path(node))): counts[node] for node in np.flatnonzero(counts)}


def test_nodes_grow_by_occurrences_as_in_the_paper():
    _, tree = tree_of([{"x1": 2, "x3": 3, "x4": 1}, {"x1": 1, "x2": 2, "x3": 1}, {"x1": 4, "x3": 2}])
    leaves = {("x1", "x3", "x4"): 1, ("x1", "x3", "x2"): 2}
    assert drawn(tree, tree.counts_after(0)) == {}
    assert drawn(tree, tree.counts_after(1)) == {("x1",): 2, ("x1", "x3"): 3, ("x1", "x3", "x4"): 1}
    assert drawn(tree, tree.counts_after(2)) == {("x1",): 3, ("x1", "x3"): 4, **leaves}
    assert drawn(tree, tree.count) == {("x1",): 7, ("x1", "x3"): 6, **leaves}


@given(bags, supports)
def test_the_tree_equals_inserting_each_path(documents, support):
    index, tree = tree_of(documents, support)
    order = order_of(documents, support)
    assert drawn(tree, tree.count) == every_node(documents, support)
    assert len(tree) == len(every_node(documents, support)) + 1
    assert [index.terms[term] for term in tree.header_terms] == order
    for term, count in zip(tree.header_terms, tree.header_counts, strict=True):
        assert tree.links(term).tolist() == np.flatnonzero(tree.term == term).tolist()
        assert tree.count[tree.links(term)].sum() == count
    paths = [tree.document_path(number).tolist() for number in range(len(documents))]
    assert [list(map(tree.label, path)) for path in paths] == [
        [w for w in order if w in bag] for bag in documents
    ]
    for node in range(len(tree)):
        children = tree.children(node)
        assert sorted(children) == np.flatnonzero(tree.parent == node).tolist()
        assert (np.diff(tree.count[children]) <= 0).all()
        assert tree.depth[node] == len(tree.path(node))
        assert tree.node_rows(node).tolist() == [r for r, path in enumerate(paths) if node in [ROOT, *path]]


@given(bags, supports, st.integers(1, 200))
def test_patterns_equal_brute_force(documents, support, most):
    index, tree = tree_of(documents, support)
    expected = every_pattern(documents, support, 4)
    patterns = strongest_patterns(tree, most)
    assert len({pattern.terms for pattern in patterns}) == len(patterns)
    ranking = sorted((-count, len(words)) for words, count in expected.items())
    assert [(-pattern.support, len(pattern.terms)) for pattern in patterns] == ranking[:most]
    for pattern in patterns:
        words = tuple(index.terms[term] for term in pattern.terms)
        rows = [row for row, bag in enumerate(documents) if set(words) <= set(bag)]
        ends = tree.pattern_ends(pattern.terms)
        assert pattern.support == expected[words] == tree.count[ends].sum()
        assert tree.pattern_rows(pattern.terms).tolist() == rows
        assert pattern.documents == len(rows)
        assert set(tree.pattern_paths(pattern.terms)) == {node for end in ends for node in tree.path(end)}


@given(bags, supports)
def test_a_conditional_tree_holds_the_paths_and_patterns_that_end_in_its_word(documents, support):
    index, tree = tree_of(documents, support)
    order, patterns = order_of(documents, support), every_pattern(documents, support, 4)
    for place, word in enumerate(order):
        base = [{w: bag[word] for w in order[:place] if w in bag} for bag in documents if word in bag]
        conditional = tree.conditional(index.term_id(word))
        assert drawn(conditional, conditional.count) == every_node(base, support)
        listed = strongest_patterns(conditional, 1000)
        assert {frozenset(index.terms[t] for t in each.terms): each.support for each in listed} == {
            frozenset(words): count for words, count in patterns.items() if words[-1] == word
        }


@given(bags, supports, supports, st.integers(1, 5), st.sets(st.sampled_from("abc")))
def test_the_dictionary_is_the_words_of_all_patterns_of_any_length(documents, first, second, length, banned):
    index = index_of(documents)
    allowed = np.array([term not in banned for term in index.terms], bool)
    usable = [{word: count for word, count in bag.items() if word not in banned} for bag in documents]
    sides = [(np.arange(0, len(index), 2), first), (np.arange(1, len(index), 2), second)]
    expected = {
        word
        for rows, support in sides
        for part in paragraphs(index, rows, length)
        for words in every_pattern([usable[row] for row in part], support)
        for word in words
    }
    found = Dictionary.of(index, sides, length, allowed, SILENT)
    assert sorted(index.terms[term] for term in found.terms) == sorted(expected)


@given(bags, st.integers(1, 4), st.randoms())
def test_row_order_does_not_change_the_paragraphs(documents, length, random):
    def cut(documents):
        parts = paragraphs(index_of(documents), np.ones(len(documents), bool), length)
        return [[documents[row] for row in part] for part in parts]

    assert cut(documents) == cut(random.sample(documents, len(documents)))
    assert sum(map(len, cut(documents))) == len(documents)


def test_a_document_with_countless_patterns_lists_only_those_asked_for():
    _, tree = tree_of([{f"w{number}": 5 for number in range(500)}], 5)
    assert [pattern.support for pattern in strongest_patterns(tree, 50)] == [5] * 50
    progress = Progress()
    progress.cancel()
    with pytest.raises(Cancelled):
        strongest_patterns(tree, progress=progress)


def test_no_documents_and_absent_words_give_nothing():
    index, tree = tree_of([{"a": 3, "b": 3, "c": 1}], 2)
    rare = index.term_id("c")
    assert len(Tree.build(index, [], 1)) == len(tree.conditional(rare)) == 1
    assert not strongest_patterns(tree.conditional(rare))
    assert not len(tree.links(rare))
    assert not len(tree.pattern_paths([index.term_id("a"), rare]))
