"""From all the candidates down to a number of rules."""

from collections import deque
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from baca_gui.learning.method import TrainingInput
from baca_gui.learning.weighted.appeal import stability
from baca_gui.learning.weighted.candidates import WeightedCandidates
from baca_gui.learning.weighted.fitting import Fit, FitRows
from baca_gui.learning.weighted.postings import Floats, Postings
from baca_gui.progress import Progress
from baca_gui.rules.rule_set import rule_ids

STAGE = "Choosing and weighing rules"
# Rules a class. They do not depend on the size that is wanted, so one descent passes by every size.
SIZE_STEPS = (
    5000,
    2800,
    1600,
    1000,
    650,
    430,
    290,
    200,
    140,
    100,
    77,
    60,
    45,
    34,
    26,
    20,
    14,
    10,
    7,
    5,
    3,
    2,
)
FIRST_SWEEPS, RUNG_SWEEPS = 2, 1
MIN_WEIGHT = 0.02
# While rules are chosen, each pays for its weight as much as the weakest tenth are worth. Of rules that say
# the same, one then takes the weight and the others go.
WEAKEST_SHARE, PRICE = 0.1, 1.0
# A rung with more rules is worked out again if it is wanted again, to save memory.
MAX_KEPT_ROWS = 300_000


class _Rung(NamedTuple):
    size: int
    fit: Fit
    stability: Floats
    """For each of the fit's rows."""


class Descent:
    """Fits with fewer and fewer rules. The expert's take part in all, in columns after the candidates'."""

    def __init__(self, candidates: WeightedCandidates, inputs: TrainingInput, progress: Progress) -> None:
        self.candidates, self.kept = candidates, inputs.kept.with_classes(candidates.names)
        self.first_kept = len(candidates.appeal)
        progress.report(STAGE, 0)
        postings, fit_rows = candidates.postings, self._admitted(inputs.barred)
        if len(self.kept):
            kept = Postings.of_rules(self.kept, candidates.index, candidates.factor, progress)
            own, _ = FitRows.of_rules(
                self.kept, kept, np.arange(len(self.kept)), candidates.classes, progress
            )
            postings = postings.joined(kept)
            fit_rows = own._replace(columns=own.columns + self.first_kept).joined(fit_rows)
        fit = Fit.fresh(postings, fit_rows.to_fit(), candidates.classes)
        fit.improve(progress, FIRST_SWEEPS)
        self._kept_rungs = {
            0: _Rung(0, fit, stability(fit_rows, postings.supports[fit_rows.columns], fit.classes))
        }

    def _admitted(self, barred_ids: NDArray[np.uint64]) -> FitRows:
        """The candidates that the expert has not touched."""
        rules = self.candidates.fit_rows
        if not len(barred_ids):
            return rules
        ids = rule_ids(self.candidates.keys[rules.columns], self.candidates.names, rules.labels)
        barred = np.isin(ids, barred_ids)
        # Votes against the other classes must not bring a deleted rule back.
        deleted = rules.columns[barred & ~rules.against & ~np.isin(ids, self.kept.ids)]
        return rules.take(np.flatnonzero(~barred & ~(rules.against & np.isin(rules.columns, deleted))))

    def rungs(self, progress: Progress, above: int = 0) -> Iterator[tuple[int, Fit]]:
        """Roughly weighed fits, from that of all the candidates (size 0) down. They must not be changed."""
        return ((rung.size, rung.fit) for rung in self._rungs(self._kept_rungs[0], progress, above))

    def _rungs(self, rung: _Rung, progress: Progress, above: int) -> Iterator[_Rung]:
        yield rung
        classes = len(rung.fit.classes)
        for number, size in enumerate(SIZE_STEPS):
            if size <= above:
                return
            if len(rung.fit.fit_rows.labels) - len(self.kept) <= size * classes:
                continue
            if size in self._kept_rungs:
                rung = self._kept_rungs[size]
            else:
                progress.report(STAGE, (number + 2) / (len(SIZE_STEPS) + 3))
                rows = self._staying(rung, size * classes)
                rung = _Rung(size, rung.fit.keeping(rows), rung.stability[rows])
                rung.fit.improve(progress, RUNG_SWEEPS, self._prices(rung.fit.fit_rows))
                if len(rows) <= MAX_KEPT_ROWS:
                    self._kept_rungs[size] = rung
            yield rung

    def cut(self, size: int, progress: Progress, spare: int = 0) -> Fit:
        """Yet to be `settled`: at most `size` mined rules a class, less `spare` in all. 0 means no limit."""
        above = size or SIZE_STEPS[0]
        nearest = min((each for each in list(self._kept_rungs) if each > above), default=0)
        (rung,) = deque(self._rungs(self._kept_rungs[nearest], progress, above), maxlen=1)
        budget = size * len(rung.fit.classes) - spare if size else len(rung.fit.fit_rows.labels)
        return rung.fit.keeping(self._staying(rung, budget))

    def settled(self, fit: Fit, progress: Progress) -> Fit:
        """Fully weighed, and without the mined rules that end with next to no weight. It changes `fit`."""
        fit.improve(progress)
        rules = fit.fit_rows
        felt = (np.abs(rules.weight) >= MIN_WEIGHT) | (rules.columns >= self.first_kept)
        fit = fit.keeping(np.flatnonzero(felt))
        if rules.weight[~felt].any():
            fit.improve(progress)
        return fit

    def _prices(self, rules: FitRows) -> Floats:
        scale = np.where(rules.columns < self.first_kept, np.sqrt(rules.curvature), 0)
        worth = (np.abs(rules.weight) * scale)[rules.columns < self.first_kept]
        weakest = int(WEAKEST_SHARE * len(worth))
        return np.asarray(PRICE * np.partition(worth, weakest)[weakest] * scale)

    def _staying(self, rung: _Rung, budget: int) -> NDArray[np.intp]:
        """Of the rung's rows, the expert's and at most `budget` others: those whose loss would cost most."""
        fit = rung.fit
        own = fit.fit_rows.columns >= self.first_kept
        # A rule of no weight may yet gain some when others go, so it stays while there is room.
        rows = np.flatnonzero(~own)
        if len(rows) > budget:
            rules = fit.fit_rows.take(rows) if own.any() else fit.fit_rows
            worth = rules.weight**2 * rules.curvature * self.candidates.appeal[rules.columns]
            worth *= rung.stability[rows]
            favouring = np.where(rules.against, 0, worth)
            best = np.zeros(len(fit.classes))
            np.maximum.at(best, rules.labels, favouring)
            # Every class keeps its best rule, however small the class is.
            worth[(favouring == best[rules.labels]) & (favouring > 0)] += worth.max()
            rows = rows[_greatest(worth, budget)]
        own[rows] = True
        return np.flatnonzero(own)


def _greatest(values: NDArray[np.float64], count: int) -> NDArray[np.intp]:
    """The rows of the `count` greatest; of equals, the first."""
    least = np.partition(values, len(values) - count - 1)[len(values) - count - 1]
    above = np.flatnonzero(values > least)
    return np.concatenate((above, np.flatnonzero(values == least)[: count - len(above)]))
