"""Rules that another rule of their class makes needless."""

from collections import defaultdict
from collections.abc import Iterator
from itertools import combinations

import numpy as np
from numpy.typing import NDArray

from baca_gui.progress import Progress
from baca_gui.rules.conditions import And, Condition, Near, Or, Phrase, Term
from baca_gui.rules.rule_set import EXPERTS, Flag, RuleSet
from baca_gui.settings.methods import Method

# Rare words share a few documents by chance.
MIN_DOCUMENTS = 5  # By judgement.
OWN = Flag.WRITTEN | Flag.FIXED | Flag.ALWAYS
Rows = NDArray[np.intp]


def twins(rules: RuleSet, fingerprints: np.ndarray, method: Method) -> Rows:
    """For each rule, a better one of its class with the very same documents, or -1."""
    signature = fingerprints + rules.labels.astype(np.uint64)
    order = np.lexsort(
        (-rules.weight, rules.lengths, ~rules.has(EXPERTS), ~rules.has(Flag.ALWAYS), signature)
    )
    _, firsts, group = np.unique(signature[order], return_index=True, return_inverse=True)
    twin = np.empty(len(rules), np.intp)
    twin[order] = order[firsts[group]]
    telling = (rules.fires_on >= MIN_DOCUMENTS) | rules.has(OWN)
    if method.weights == "frozen":
        # The learner has shared a weight among such words, and would not make up for a deleted one.
        telling &= rules.has(OWN)
    return np.where(telling & (twin != np.arange(len(rules))), twin, -1)


def wider_rules(rules: RuleSet, method: Method, progress: Progress) -> Rows:
    """For each rule, one of its class that its words imply and that makes it needless, or -1."""
    wider = np.full(len(rules), -1)
    always, own = rules.has(Flag.ALWAYS), rules.has(OWN)

    def offer(narrow: Rows, wide: Rows) -> None:
        needless = ~always[narrow] & (rules.confidence[narrow] <= rules.confidence[wide])
        if method.weights != "votes":
            # A fitted weight shows that a mined rule adds something to its own words.
            needless &= own[narrow] & ((rules.weight[wide] > 0) | own[wide])
        needless = (
            (needless | always[wide]) & (wider[narrow] < 0) & (wider[wide] != narrow) & (narrow != wide)
        )
        wider[narrow[needless]] = wide[needless]

    for narrow, wide in _word_subsets(rules):
        progress.check()
        offer(narrow, wide)
    trees = np.flatnonzero(rules.lengths == 0).tolist()
    needs = {row: _needed(rules.expressions[row]) for row in trees}
    term_numbers = {Term(term, term).key(): at for at, term in enumerate(rules.terms)} if trees else {}
    # Looked up by what they need, since a dictionary can bring thousands.
    needing: dict[tuple[int, str], list[int]] = defaultdict(list)
    for row in trees:
        for key in needs[row]:
            needing[rules.labels[row], key].append(row)
    word_sets = {
        label: np.flatnonzero((rules.labels == label) & (rules.lengths > 0))
        for label in set(rules.labels[trees])
    }
    # One of a needless pair is the expert's, so of thousands of mined phrases few need a look.
    their_terms = {
        leaf.term
        for row in np.flatnonzero(own).tolist()
        for leaf in rules.expression(row).words()
        if isinstance(leaf, Term)
    }
    apart = ~own & rules.phrases.symbols.any(axis=1) & ~rules.phrases_holding(their_terms)
    for row in trees:
        progress.check()
        if method.weights != "votes" and apart[row]:
            continue
        tree, peers = rules.expression(row), word_sets[rules.labels[row]]
        needed = np.zeros(len(rules.terms) + 1, bool)
        needed[[-1, *(term_numbers[key] for key in needs[row] if key in term_numbers)]] = True
        parts = {part.key() for part in tree.conjuncts()}
        implying = peers[_implying(rules, tree)[peers]].tolist()
        implying += [each for each in needing[rules.labels[row], min(parts)] if parts <= needs[each]]
        offer(np.array(implying, np.intp), np.full(len(implying), row))
        wide = peers[needed[rules.words[peers]].all(axis=1)]
        offer(np.full(len(wide), row), wide)
    return wider


def _word_subsets(rules: RuleSet) -> Iterator[tuple[Rows, Rows]]:
    """Word sets, and rules of their class that have only some of their words; the shortest first."""
    tickets = np.random.default_rng(0).integers(0, 2**64, len(rules.terms) + 1, np.uint64)
    tickets[-1] = 0
    words, labels = tickets[rules.words], rules.labels.astype(np.uint64)
    signatures = words.sum(axis=1) + labels
    order = np.argsort(signatures)
    known = signatures[order]
    for length in np.unique(rules.lengths).tolist():
        rows = np.flatnonzero(rules.lengths == length)
        for size in range(1, length):
            for places in combinations(range(length), size):
                wanted = words[np.ix_(rows, np.array(places))].sum(axis=1) + labels[rows]
                found = order.take(np.searchsorted(known, wanted), mode="clip")
                present = signatures[found] == wanted
                yield rows[present], found[present]


def _needed(node: Condition) -> set[str]:
    """The expressions that must hold wherever this one does."""
    parts = node.parts if isinstance(node, And | Phrase | Near) else ()
    return {node.key()}.union(*map(_needed, parts))


def _implying(rules: RuleSet, node: Condition) -> NDArray[np.bool_]:
    """The word sets that make this expression hold."""
    match node:
        case Term(term):
            return rules.holding([term])
        case And(parts):
            return np.logical_and.reduce([_implying(rules, part) for part in parts])
        case Or(parts):
            return np.logical_or.reduce([_implying(rules, part) for part in parts])
    return np.zeros(len(rules), bool)
