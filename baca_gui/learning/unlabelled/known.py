"""What the user has said about the classes, by labels and by seeds, in the terms of a pool."""

from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_matrix, diags, identity, vstack

from baca_gui.corpus.examples import Examples
from baca_gui.learning.unlabelled.pool import Pool, summing_to_one
from baca_gui.progress import Progress
from baca_gui.rules.matching import match
from baca_gui.rules.rule_set import Flag, RuleSet

# The teacher's exact fit is cubic in its examples. The rest still count in self-training.
MAX_EXACT = 2000
# A long dictionary must not outweigh the labels, so a class's seeds are joined into this many at most.
MAX_SEEDS = 16


@dataclass(frozen=True, eq=False)
class Known:
    """Each row is a labelled document, or the mean of the documents that a seed matches."""

    links: csr_matrix
    """Rows by the pool's members. Each sums to 1: over the document itself, or those that stand for it."""
    features: csr_matrix
    truth: NDArray[np.bool_]
    is_seed: NDArray[np.bool_]

    @classmethod
    def of(cls, pool: Pool, examples: Examples, seeds: RuleSet, progress: Progress) -> "Known":
        assert examples.unlabelled is not None
        corpus, truth = examples.unlabelled, examples.truth
        members = pool.member_of[corpus.example_rows]
        inside = np.flatnonzero(members >= 0)
        inside = inside[np.argsort(members[inside], kind="stable")]
        links = identity(len(pool), np.float32, "csr")[members[inside]]
        known = cls(links, pool.features[members[inside]], truth[inside], np.zeros(len(inside), bool))
        if len(outside := np.flatnonzero(members < 0)):
            outside = outside[evenly(truth[outside], MAX_EXACT)]
            texts = [corpus.texts[row] for row in corpus.example_rows[outside].tolist()]
            placed = pool.placed(examples.index.take(outside), texts, progress)
            known = known.joined(cls(*placed, truth[outside], np.zeros(len(outside), bool)))
        if len(seeds):
            known = known.joined(cls.of_means(pool, *_seed_matches(pool, examples, seeds, progress)))
        return known

    @classmethod
    def of_means(cls, pool: Pool, weights: csr_matrix, truth: NDArray[np.bool_]) -> "Known":
        links = summing_to_one(weights)
        features = links @ pool.features
        # As long as a document's, whose words and pairs have a length of 1 each.
        squares = np.asarray(features.multiply(features).sum(axis=1)).ravel()
        features = csr_matrix(diags(np.sqrt(2 / squares.clip(min=1e-12))) @ features, dtype=np.float32)
        return cls(links, features, truth, np.ones(len(truth), bool))

    @property
    def classes(self) -> NDArray[np.intp]:
        """Those that have an example."""
        return np.flatnonzero(self.truth.any(axis=0))

    def take(self, rows: NDArray[np.intp]) -> "Known":
        return Known(self.links[rows], self.features[rows], self.truth[rows], self.is_seed[rows])

    def among_own_classes(self) -> "Known":
        return replace(self, truth=self.truth[:, self.classes])

    def joined(self, other: "Known") -> "Known":
        return Known(
            vstack([self.links, other.links], "csr"),
            vstack([self.features, other.features], "csr"),
            np.r_[self.truth, other.truth],
            np.r_[self.is_seed, other.is_seed],
        )


def usable_members(pool: Pool, examples: Examples) -> NDArray[np.bool_]:
    """Those that may be learnt from: not the held-back documents, nor a fold that is left out."""
    assert examples.unlabelled is not None
    return pool.members(np.r_[examples.unlabelled.rows, examples.unlabelled.example_rows])


def evenly(truth: NDArray[np.bool_], most: int) -> NDArray[np.intp]:
    """At most that many rows, taken from the classes in turn."""
    if len(truth) <= most:
        return np.arange(len(truth))
    turn = np.where(truth, truth.cumsum(axis=0, dtype=np.int32), len(truth)).min(axis=1)
    return np.sort(np.argsort(turn, kind="stable")[:most])


def _seed_matches(
    pool: Pool, examples: Examples, seeds: RuleSet, progress: Progress
) -> tuple[csr_matrix, NDArray[np.bool_]]:
    """Seeds by members, and by classes. A seed that matches nothing is left out."""
    assert examples.unlabelled is not None
    classes, usable = len(examples.classes), usable_members(pool, examples)
    seeds = seeds.with_classes(examples.classes)
    rest = seeds.labels[seeds.has(Flag.OTHERWISE)]
    seeds = seeds.take(~seeds.has(Flag.OTHERWISE))
    seeds = seeds.take(np.lexsort((seeds.keys, seeds.labels))).compacted()
    found = match(seeds, examples.unlabelled.index.take(pool.rows), progress)
    member, rule, counts = (column[usable[found.document]] for column in found)
    label, strength = seeds.labels[rule], np.log1p(counts, dtype=np.float32)

    # A document counts for more the more of the class's seeds it has, and the fewer of other classes'.
    votes = np.zeros((len(pool), classes), np.float32)
    np.add.at(votes, (member, label), strength)
    total = votes.sum(axis=1)
    strength *= votes[member, label] ** 3 / total[member] ** 2
    place = (rule - np.searchsorted(seeds.labels, label)) % MAX_SEEDS
    group = label * MAX_SEEDS + place
    # A class that only has OTHERWISE starts from the documents that no seed matches.
    for own in np.setdiff1d(rest, np.r_[label, np.flatnonzero(examples.class_sizes)]).tolist():
        unmatched = np.flatnonzero(usable & (total == 0))
        member, strength = np.r_[member, unmatched], np.r_[strength, np.ones(len(unmatched))]
        group = np.r_[group, np.full(len(unmatched), own * MAX_SEEDS)]
    groups, row = np.unique(group, return_inverse=True)
    weights = csr_matrix((strength, (row, member)), (len(groups), len(pool)))
    return weights, np.eye(classes, dtype=bool)[groups // MAX_SEEDS]
