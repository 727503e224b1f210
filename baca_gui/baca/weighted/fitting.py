"""Rules' weights and classes' baselines while they are being fitted."""

from copy import copy
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from baca_gui.baca.weighted.descent import sweep, tally
from baca_gui.baca.weighted.postings import Floats, Postings
from baca_gui.corpus.examples import Examples
from baca_gui.progress import Progress
from baca_gui.rules.rule_set import Flag, RuleSet

RIDGE = 1.5
LEAST_EVIDENCE = 0.1
# The fit has settled when a sweep lowers the loss by less than this for each document.
SETTLED = 2e-4
MOST_SWEEPS = 30


def evidence(hits: Any, supports: Any, class_sizes: Any, documents: int) -> Floats:
    """The log-ratio of a rule's rate inside its class to its rate outside, smoothed."""
    inside = (hits + 1) / (class_sizes + 2)
    outside = (supports - hits + 1) / (documents - class_sizes + 2)
    return np.log(inside / outside)


class Entrants(NamedTuple):
    """One row for each rule in a fit."""

    labels: NDArray[np.int64]
    columns: NDArray[np.int64]
    hits: NDArray[np.int64]
    weight: Floats
    pull: Floats
    """The sum of the rule's values over its class's documents."""
    reach: Floats
    ridge: Floats
    centre: Floats
    lowest: Floats
    highest: Floats
    curvature: Floats

    @classmethod
    def of(
        cls, postings: Postings, columns: Any, labels: Any, examples: Examples, progress: Progress
    ) -> "Entrants":
        columns, labels = columns.astype(np.int64), labels.astype(np.int64)
        hits, pull, reach = np.zeros(len(labels), np.int64), np.zeros(len(labels)), np.zeros(len(labels))
        cuts = np.flatnonzero(np.diff(labels, prepend=-1, append=-1))
        for own in map(slice, cuts[:-1], cuts[1:]):
            progress.check()
            inside = examples.truth[:, labels[own.start]].astype(np.uint8)
            tally(tuple(postings), columns[own], inside, hits[own], pull[own], reach[own])
        ratio = evidence(hits, postings.supports[columns], examples.class_sizes[labels], len(examples))
        ridge = RIDGE / np.maximum(ratio, LEAST_EVIDENCE)
        weight, centre, lowest, curvature = np.zeros((4, len(labels)))
        highest = np.full(len(labels), np.inf)
        return cls(labels, columns, hits, weight, pull, reach, ridge, centre, lowest, highest, curvature)

    @classmethod
    def of_rules(
        cls, rules: RuleSet, postings: Postings, examples: Examples, progress: Progress
    ) -> "Entrants":
        """Grouped by class. A rule's column is its row in `rules`, and it starts at its present weight."""
        rows = np.lexsort((rules.keys, -postings.supports, rules.labels))
        entrants = cls.of(postings, rows, rules.labels[rows], examples, progress)
        weight, fixed = rules.weight[rows], rules.has(Flag.FIXED)[rows]
        return entrants._replace(
            weight=weight,
            lowest=np.where(fixed, weight, entrants.lowest),
            highest=np.where(fixed, weight, entrants.highest),
        )

    def take(self, rows: Any) -> "Entrants":
        return Entrants(*(column[rows] for column in self))

    def joined(self, other: "Entrants") -> "Entrants":
        """Grouped by class, with these before the other's."""
        both = Entrants(*map(np.concatenate, zip(self, other, strict=True)))
        return both.take(np.argsort(both.labels, kind="stable"))


class Fit:
    def __init__(
        self, postings: Postings, entrants: Entrants, examples: Examples, baselines: Floats | None = None
    ) -> None:
        self.postings, self.entrants = postings, entrants
        self._sizes = examples.class_sizes.astype(float)
        self._rivals = not examples.multi_label
        if baselines is None:
            baselines = np.log(self._sizes + 0.5)
            baselines -= baselines.mean() if self._rivals else np.log(len(examples) - self._sizes + 0.5)
        self.baselines = baselines.astype(float)
        self._documents = len(examples)

    def keeping(self, rows: NDArray[np.intp]) -> "Fit":
        fit = copy(self)
        fit.entrants, fit.baselines = self.entrants.take(rows), self.baselines.copy()
        return fit

    def improve(self, progress: Progress, sweeps: int = MOST_SWEEPS) -> None:
        """Sweep this often, or until the fit has settled."""
        rules = self.entrants
        class_starts = np.searchsorted(rules.labels, np.arange(len(self._sizes) + 1))
        problem = tuple(self.postings), (rules.columns, *rules[3:]), class_starts, self._sizes
        room = np.zeros((2, self._documents)), np.zeros((2, self._documents), np.float32)
        for passes in [0] * self._rivals + [1] * sweeps:
            gain = sweep(*problem, self.baselines, self._rivals, passes, 0.0, *room, progress.cancel_flag)
            progress.check()
            if passes and gain < SETTLED * self._documents:
                break
