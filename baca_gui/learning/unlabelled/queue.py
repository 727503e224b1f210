"""The documents most worth labelling: typical of many others that the teacher is unsure of."""

from itertools import chain

import numpy as np
from numpy.typing import NDArray

from baca_gui.corpus.examples import Examples
from baca_gui.corpus.fingerprints import fingerprints, scrambled
from baca_gui.corpus.near_duplicates import groups
from baca_gui.learning.unlabelled.clusters import covering, likeness
from baca_gui.learning.unlabelled.known import MAX_EXACT, Known, evenly, usable_members
from baca_gui.learning.unlabelled.pool import Pool, pool_of
from baca_gui.learning.unlabelled.teacher import class_shares
from baca_gui.learning.unlabelled.vectors import Vectors, unit
from baca_gui.progress import SILENT, Progress
from baca_gui.rules.rule_set import RuleSet

# Each candidate is compared with every other.
MIN_CANDIDATES, MAX_CANDIDATES = 4000, 8000
MAX_DOUBT_POWER = 4
NO_ROWS = np.empty(0, np.intp)


def worth_labelling(
    examples: Examples,
    seeds: RuleSet,
    count: int,
    encoder: str = "",
    skipped: NDArray[np.intp] = NO_ROWS,
    progress: Progress = SILENT,
) -> NDArray[np.intp]:
    """Unlabelled rows, the best first. Of near-duplicates one is offered, or none if one is labelled."""
    corpus = examples.unlabelled
    if corpus is None:
        return NO_ROWS
    group = groups(corpus.index)
    done = group[np.r_[corpus.example_rows, skipped]]
    rows = corpus.rows[~np.isin(group[corpus.rows], done) & (np.diff(corpus.index.starts)[corpus.rows] > 0)]
    if not (count and len(rows)):
        return NO_ROWS
    pool = pool_of(corpus, encoder, progress)
    rows = rows[np.argsort(scrambled(fingerprints(corpus.index)[rows]), kind="stable")]
    members, first = np.unique(pool.member_of[rows], return_index=True)
    members, candidates = members[members >= 0], rows[first[members >= 0]]

    known = Known.of(pool, examples, seeds, progress)
    doubt = _doubt(pool, known, examples, progress)[members]
    progress.report("Choosing documents")
    # Members are in random order, so this is a sample in which the doubtful are likelier.
    size = np.clip(4 * count, MIN_CANDIDATES, MAX_CANDIDATES)
    sample = np.argsort((1 + np.arange(len(members))) / np.sqrt(doubt), kind="stable")[:size]
    vectors = pool.vectors[members[sample]]
    labelled = np.flatnonzero(~known.is_seed)
    labelled = labelled[evenly(known.truth[labelled], MAX_EXACT)]
    covered = likeness(vectors, unit(known.links[labelled] @ pool.vectors)).max(axis=1, initial=0)
    weights = np.sqrt(doubt[sample]) if len(sample) < len(members) else doubt[sample]
    best = (int(candidates[sample[place]]) for place in covering(vectors, weights, covered, progress))

    chosen: dict[int, int] = {}
    for row in chain(best, map(int, rows)):
        if len(chosen) >= count:
            break
        chosen.setdefault(int(group[row]), row)
    return np.array(list(chosen.values()), np.intp)


def _doubt(pool: Pool, known: Known, examples: Examples, progress: Progress) -> Vectors:
    """By member. With few labels a class the teacher is wrongly sure, and whole classes may be missing."""
    classes = len(known.classes)
    power = min(MAX_DOUBT_POWER, len(known.truth) / max(classes, 1) - 1)
    if classes < 2 or power <= 0:
        return np.ones(len(pool), np.float32)
    usable = usable_members(pool, examples)
    shares = class_shares(pool, known.among_own_classes(), usable, examples.multi_label, progress)
    second, best = np.partition(shares, -2, axis=1)[:, -2:].T
    return np.asarray((1 - best + second).clip(min=0.01) ** power, np.float32)
