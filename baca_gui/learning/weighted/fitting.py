"""Rules' weights and classes' baselines while they are being fitted."""

from dataclasses import dataclass, replace
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from baca_gui.learning.weighted.descent import LANES, sweep, tally
from baca_gui.learning.weighted.evidence import NEGATED_RIDGE, Classes, boost, prior
from baca_gui.learning.weighted.postings import Floats, Postings
from baca_gui.progress import Progress
from baca_gui.rules.phrases import FIRST_WORD, NEGATION
from baca_gui.rules.rule_set import Flag, RuleSet

# A training document's own class is marked down by this much, so that it must win clearly. Otherwise the
# fit would learn from the few hard documents alone.
MARGIN = 4.5
# Where each class is decided on its own, the line is drawn this far into the margin.
LINE = 1.25
# The fit has settled when a sweep lowers the loss by less than this for each document.
CONVERGED = 5e-4
# The expert watches the weights of written rules, so those must also have stopped moving.
STILL = 0.01
MAX_SWEEPS = 40
# Up to this many scores, classes times documents, are kept between sweeps rather than added up again.
MAX_KEPT_SCORES = 4_000_000
# A negated word tends to say a little of the opposite, so more than its own vote is taken back.
REVERSAL = 1.4
# An "otherwise" rule needs this share of the documents, and two at least, to match nothing.
MANY_UNMATCHED = 0.01


def rounded(weights: Floats) -> Floats:
    """To the hundredths that the table shows, which take far less room to store. None loses its sign."""
    return np.asarray(np.sign(weights) * np.maximum(np.rint(np.abs(weights, dtype=float) * 100), 1) / 100)


class Unmatched(NamedTuple):
    """The documents that no rule votes on, and the class of most of them; -1 if they are few or mixed."""

    label: int
    support: int
    hits: int


class FitRows(NamedTuple):
    """One row for each rule in a fit, grouped by class. The kernel reads the fields from `columns` on."""

    labels: NDArray[np.int32]
    hits: NDArray[np.int32]
    """The documents of its class that the rule matches."""
    evidence: Floats
    written: NDArray[np.bool_]
    negated: NDArray[np.int32]
    """For a mined `NEGATED(word)`, the column of the word, whose vote it takes back; else -1."""
    columns: NDArray[np.int32]
    weight: Floats
    pull: Floats
    """The sum of the rule's values over those documents."""
    reach: Floats
    ridge: Floats
    centre: Floats
    lowest: Floats
    highest: Floats
    curvature: Floats

    @classmethod
    def of(
        cls,
        postings: Postings,
        columns: NDArray[Any],
        labels: NDArray[Any],
        lengths: Any,
        negated: NDArray[Any],
        classes: Classes,
        progress: Progress,
        written: Any = False,
    ) -> "FitRows":
        """With no weight yet. Each may vote only the way that its evidence points."""
        columns, labels, negated = (each.astype(np.int32, copy=False) for each in (columns, labels, negated))
        hits = np.zeros(len(labels), np.int32)
        weight, pull, reach, curvature = np.zeros((4, len(labels)))
        cuts = np.flatnonzero(np.diff(labels, prepend=-1, append=-1))
        for own in map(slice, cuts[:-1], cuts[1:]):
            inside = classes.inside(labels[own.start])
            tally(
                tuple(postings), columns[own], inside, hits[own], pull[own], reach[own], progress.cancel_flag
            )
            progress.check()
        evidence, ridge, centre = prior(classes, labels, hits, postings.supports[columns], lengths, written)
        ridge[negated >= 0] = NEGATED_RIDGE
        written = np.full(len(labels), written)
        lowest, highest = _bounds(np.where(negated < 0, evidence < 0, not classes.two_rivals) & ~written)
        return cls(
            labels,
            hits,
            evidence,
            written,
            negated,
            columns,
            weight,
            pull,
            reach,
            ridge,
            centre,
            lowest,
            highest,
            curvature,
        )

    @classmethod
    def of_rules(
        cls,
        rules: RuleSet,
        postings: Postings,
        columns: NDArray[np.intp],
        classes: Classes,
        progress: Progress,
    ) -> tuple["FitRows", NDArray[np.intp]]:
        """With their rows in `rules`. Each starts at its present weight and keeps that sign."""
        supports = postings.supports[columns]
        rows = np.lexsort((rules.keys, -supports, rules.labels))
        weight, fixed = (rules.weight / boost(supports))[rows], rules.has(Flag.FIXED)[rows]
        written = rules.has(Flag.WRITTEN)[rows] & (weight >= 0)
        lengths, negated = rules.lengths[rows], _negated_columns(rules, columns)[rows]
        fit_rows = cls.of(
            postings, columns[rows], rules.labels[rows], lengths, negated, classes, progress, written
        )
        bounds = _bounds(np.where(weight == 0, fit_rows.against, weight < 0))
        lowest, highest = (np.where(fixed, weight, bound) for bound in bounds)
        return fit_rows._replace(weight=weight, lowest=lowest, highest=highest), rows

    @property
    def against(self) -> NDArray[np.bool_]:
        return self.lowest < 0

    def starts(self, classes: int) -> NDArray[np.intp]:
        """Each class's first row, and the end."""
        return self.labels.searchsorted(np.arange(classes + 1, dtype=np.int32))

    def take(self, rows: NDArray[np.intp]) -> "FitRows":
        return FitRows._make(column.take(rows) for column in self)

    def to_fit(self) -> "FitRows":
        """With its own copy of what fitting changes."""
        return self._replace(
            weight=self.weight.copy(), centre=self.centre.copy(), curvature=self.curvature.copy()
        )

    def joined(self, other: "FitRows") -> "FitRows":
        """In each class, these come before the other's."""
        if not len(self.labels):
            return other
        both = FitRows._make(np.r_[ours, theirs] for ours, theirs in zip(self, other, strict=True))
        return both.take(np.argsort(both.labels, kind="stable"))


def _negated_columns(rules: RuleSet, columns: NDArray[np.intp]) -> NDArray[np.int64]:
    terms, symbols = rules.phrases
    mined = (symbols[:, 0] == NEGATION) & (np.count_nonzero(symbols, axis=1) == 2) & ~rules.has(Flag.WRITTEN)
    if not mined.any():
        return np.full(len(rules), -1)
    column_of, lone = np.full(FIRST_WORD + len(terms), -1), rules.lengths == 1
    by_term = dict(
        zip(map(rules.terms.__getitem__, rules.words[lone, 0].tolist()), columns[lone], strict=True)
    )
    column_of[FIRST_WORD:] = [by_term.get(term, -1) for term in terms]
    return np.where(mined, column_of[symbols[:, :2][:, -1]], -1)


def _bounds(against: Any) -> tuple[Floats, Floats]:
    return np.where(against, -np.inf, 0.0), np.where(against, 0.0, np.inf)


@dataclass(frozen=True, eq=False)
class Fit:
    """`improve` changes the weights, curvatures and baselines in place."""

    postings: Postings
    fit_rows: FitRows
    classes: Classes
    baselines: Floats

    @classmethod
    def fresh(cls, postings: Postings, fit_rows: FitRows, classes: Classes) -> "Fit":
        baselines = np.log(classes.sizes + 0.5)
        baselines -= baselines.mean() if classes.rivals else np.log(classes.documents - classes.sizes + 0.5)
        return cls(postings, fit_rows, classes, baselines - line(classes))

    @property
    def weights(self) -> Floats:
        """As they stand in a model."""
        return self.fit_rows.weight * boost(self.postings.supports[self.fit_rows.columns])

    def weighed(self, rules: RuleSet, rows: NDArray[np.integer]) -> RuleSet:
        """With the fitted rules' weights in these rows, except where the expert typed one."""
        return rules.changed(
            rows, weight=np.where(rules.has(Flag.FIXED)[rows], rules.weight[rows], rounded(self.weights))
        )

    def keeping(self, rows: NDArray[np.intp]) -> "Fit":
        return replace(self, fit_rows=self.fit_rows.take(rows), baselines=self.baselines.copy())

    def improve(self, progress: Progress, sweeps: int = MAX_SWEEPS, prices: Floats | None = None) -> None:
        """Sweep this often, or until the fit has settled. Each unit of weight costs its `prices`."""
        classes, baselines = self.classes, self.baselines + line(self.classes)
        rule_starts = self.fit_rows.starts(len(classes))
        by_class = rule_starts, classes.member_starts, classes.members, baselines
        rules = self.fit_rows
        if prices is not None:
            rules = rules._replace(pull=rules.pull - np.where(rules.against, -prices, prices))
        problem = (
            tuple(self.postings),
            rules[rules._fields.index("columns") :],
            by_class,
            classes.rivals,
            MARGIN,
        )
        size = classes.documents
        room = (
            np.zeros((2, size)),
            np.zeros((3, size + LANES), np.float32),
            np.empty((len(classes) if len(classes) * size <= MAX_KEPT_SCORES else 0, size), np.float32),
        )
        weight, written, negated = (
            rules.weight,
            np.flatnonzero(rules.written),
            np.flatnonzero(rules.negated >= 0),
        )
        # With nothing to see to between sweeps, the kernel makes them all, and other threads have the GIL.
        at_once, min_gain = 1 if len(written) or len(negated) else sweeps, CONVERGED * size
        for done in range(0, sweeps, at_once):
            before = weight[written]
            self._tie_negated_words(negated)
            gain = sweep(*problem, done > 0, at_once, min_gain, *room, progress.cancel_flag)
            progress.check()
            if gain < min_gain and (np.abs(weight[written] - before) < STILL).all():
                break
        # Among rivals only the differences count, and sweeps would take long to find the best common level.
        self.baselines[:] = baselines - (baselines.mean() if classes.rivals else line(classes))

    def _tie_negated_words(self, rows: NDArray[np.intp]) -> None:
        """Draws the weight of each `NEGATED(word)` towards the reverse of the word's own."""
        rules = self.fit_rows
        if len(rows):
            heaviest = np.zeros(len(self.postings.starts))
            np.maximum.at(heaviest, rules.columns, self.weights)
            wanted = (
                REVERSAL * heaviest[rules.negated[rows]] / boost(self.postings.supports[rules.columns[rows]])
            )
            rules.centre[rows] = np.where(rules.against[rows], -wanted, wanted)

    def otherwise(self) -> Unmatched:
        classes, voting = self.classes, self.fit_rows.columns[self.fit_rows.weight > 0]
        least = max(2, MANY_UNMATCHED * classes.documents)
        unmatched = self.postings.without(voting, classes.documents, least)
        support = int(np.count_nonzero(unmatched))
        hits = np.diff(np.concatenate(([0], np.cumsum(unmatched[classes.members])))[classes.member_starts])
        wanted = support >= least and 2 * hits.max() > support
        return Unmatched(int(hits.argmax()) if wanted else -1, support, int(hits.max()))


def line(classes: Classes) -> float:
    """The score, as fitted, that a model calls 0."""
    return 0.0 if classes.rivals else LINE
