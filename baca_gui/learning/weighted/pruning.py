"""From all the candidates down to the rule budget."""

from collections.abc import Iterable, Iterator
from math import inf

import numpy as np
from numpy.typing import NDArray

from baca_gui.learning.method import TrainingInput, TrainingResult
from baca_gui.learning.weighted.candidates import (
    FEW_DOCUMENTS,
    LENGTH_FACTOR,
    WeightedCandidates,
    min_supports,
    unspelled,
)
from baca_gui.learning.weighted.fitting import Fit, FitRows
from baca_gui.learning.weighted.postings import Postings
from baca_gui.progress import SILENT, Progress
from baca_gui.rules.conditions import Otherwise
from baca_gui.rules.model import Model
from baca_gui.rules.rule_set import RuleSet

STAGE = "Choosing and weighing rules"
# Rules a class. They do not depend on the budget, so one descent passes by every size.
SIZE_STEPS = (
    400,
    280,
    200,
    160,
    130,
    112,
    100,
    80,
    66,
    56,
    50,
    40,
    32,
    26,
    22,
    20,
    16,
    13,
    10,
    8,
    6,
    5,
    4,
    3,
    2,
)
FIRST_SWEEPS, RUNG_SWEEPS = 4, 2
# While rules are being chosen, a stiffer ridge keeps those that fit a few documents from looking best.
CHOOSING_STIFFNESS = 2.0
MIN_WEIGHT = 0.02
# People read a vote against a class, a number or a lone letter less easily, so these must be worth more.
AGAINST_DISCOUNT, ODD_WORD_DISCOUNT = 0.7, 0.7
# An "otherwise" rule needs this share of the documents, and two at least, to match nothing.
MANY_UNMATCHED = 0.01


def fit(candidates: WeightedCandidates, inputs: TrainingInput, progress: Progress = SILENT) -> TrainingResult:
    ((_, model),) = fit_sizes(candidates, inputs, [inputs.settings.rules_per_class], progress)
    notices = candidates.notices
    mined = model.rules.take(model.rules.voting & ~model.rules.among(inputs.kept.ids))
    asked = np.array([inputs.settings.weighted_support.of(name).floor for name in model.classes])
    if (mined.support < asked[mined.labels]).any():
        notices += (
            f"With fewer than {FEW_DOCUMENTS} training documents, a rule may rest on just one of them: "
            "label more documents for rules that can be trusted.",
        )
    if not model.rules.voting.any():
        notices += ("No word tells the classes apart: lower the minimum support, or label more documents.",)
    return TrainingResult(model, notices)


def fit_sizes(
    candidates: WeightedCandidates, inputs: TrainingInput, sizes: Iterable[int], progress: Progress = SILENT
) -> Iterator[tuple[int, Model]]:
    """The model that `fit` gives for each number of rules a class, the largest first."""
    progress.report(STAGE, 0)
    pruner = _Pruner(candidates, inputs, progress)
    current = pruner.start()
    wanted = set(sizes)
    smallest = min((size or inf for size in wanted), default=inf)
    steps = sorted(
        wanted.union(step for step in SIZE_STEPS if step > smallest), key=lambda size: -(size or inf)
    )
    for number, size in enumerate(steps):
        progress.report(STAGE, (number + 2) / (len(steps) + 3))
        budget = size * len(candidates.names) or None
        if size in wanted:
            yield size, pruner.finished(current, budget)
        if (
            size in SIZE_STEPS
            and size > smallest
            and len(current.fit_rows.labels) > size * len(candidates.names)
        ):
            current = pruner.pruned(current, budget)
            current.improve(progress, RUNG_SWEEPS, CHOOSING_STIFFNESS)


class _Pruner:
    """The expert's rules take part in every fit, in columns after those of the candidates."""

    def __init__(self, candidates: WeightedCandidates, inputs: TrainingInput, progress: Progress) -> None:
        self._candidates, self._inputs, self._progress = candidates, inputs, progress
        self._kept = inputs.kept.with_classes(candidates.names)
        self._first_kept = len(candidates.words)

    def start(self) -> Fit:
        candidates, progress = self._candidates, self._progress
        postings, fit_rows = candidates.postings, self._admitted()
        if len(self._kept):
            kept = Postings.of_rules(self._kept, self._inputs.examples.index, candidates.factor, progress)
            own, _ = FitRows.of_rules(
                self._kept, kept, np.arange(len(self._kept)), candidates.classes, progress
            )
            postings = postings.joined(kept)
            fit_rows = own._replace(columns=own.columns + self._first_kept).joined(fit_rows)
        fit = Fit.fresh(postings, fit_rows, candidates.classes)
        fit.improve(progress, FIRST_SWEEPS, CHOOSING_STIFFNESS)
        return fit

    def _admitted(self) -> FitRows:
        """The candidates that reach their class's threshold and that the expert has not touched."""
        candidates, inputs = self._candidates, self._inputs
        rules, names = candidates.fit_rows, candidates.names
        least = min_supports(inputs.settings, names, len(inputs.examples))
        admitted = candidates.postings.supports[rules.columns] >= least[rules.labels]
        if len(inputs.barred):
            named = unspelled(inputs.examples.index, names, rules.labels, candidates.words[rules.columns])
            barred = named.among(inputs.barred)
            # Votes against the other classes must not bring a deleted rule back.
            deleted = rules.columns[barred & ~rules.against & ~named.among(self._kept.ids)]
            admitted &= ~barred & ~(rules.against & np.isin(rules.columns, deleted))
        return rules.take(np.flatnonzero(admitted))

    def pruned(self, fit: Fit, budget: int | None) -> Fit:
        """With the expert's rules and at most `budget` others: those whose loss would cost most."""
        rules = fit.fit_rows
        own = rules.columns >= self._first_kept
        # A rule of no weight may yet gain some when others go, so it stays while there is room.
        rows = np.flatnonzero(~own)
        if budget is not None and len(rows) > budget:
            worth = rules.weight[rows] ** 2 * rules.curvature[rows]
            worth *= np.where(rules.against[rows], AGAINST_DISCOUNT, 1)
            worth *= np.where(self._candidates.odd[rules.columns[rows]], ODD_WORD_DISCOUNT, 1)
            favouring = worth * ~rules.against[rows]
            best = np.zeros(len(fit.classes))
            np.maximum.at(best, rules.labels[rows], favouring)
            # Every class keeps its best rule, however small the class is.
            worth[(favouring == best[rules.labels[rows]]) & (favouring > 0)] += worth.max()
            rows = rows[_greatest(worth, budget)]
        return fit.keeping(np.sort(np.concatenate((np.flatnonzero(own), rows))))

    def finished(self, fit: Fit, budget: int | None) -> Model:
        fit = self._converged(fit, budget)
        otherwise = self._otherwise(fit)
        if len(otherwise) and budget and len(fit.fit_rows.labels) - len(self._kept) == budget:
            fit = self._converged(fit, budget - 1)
            otherwise = self._otherwise(fit)

        examples = self._inputs.examples
        is_own = fit.fit_rows.columns >= self._first_kept
        own, rest = fit.keeping(np.flatnonzero(is_own)), fit.keeping(np.flatnonzero(~is_own))
        mined = rest.fit_rows
        support = fit.postings.supports[mined.columns]
        found = RuleSet.from_word_sets(
            examples.index,
            examples.classes,
            mined.labels,
            self._candidates.words[mined.columns],
            weight=rest.weights,
            support=support,
            fires_on=support,
            confidence=mined.hits / support,
        )
        kept = own.weighed(self._kept, own.fit_rows.columns - self._first_kept)
        rules = found.joined(kept).joined(otherwise).ranked()
        margin = self._inputs.settings.min_margin
        return Model(
            rules, examples.index.analyzer, fit.baselines, LENGTH_FACTOR, examples.multi_label, margin
        )

    def _converged(self, fit: Fit, budget: int | None) -> Fit:
        fit = self.pruned(fit, budget)
        fit.improve(self._progress)
        rules = fit.fit_rows
        felt = (np.abs(rules.weight) >= MIN_WEIGHT) | (rules.columns >= self._first_kept)
        fit = fit.keeping(np.flatnonzero(felt))
        if rules.weight[~felt].any():
            fit.improve(self._progress)
        return fit

    def _otherwise(self, fit: Fit) -> RuleSet:
        """A rule for the class of most of the documents that match nothing, if there are many."""
        names, classes = self._candidates.names, fit.classes
        unmatched = fit.postings.without(fit.fit_rows.columns[fit.fit_rows.weight > 0], classes.documents)
        support = np.count_nonzero(unmatched)
        hits = np.diff(np.concatenate(([0], np.cumsum(unmatched[classes.members])))[classes.member_starts])
        if support < max(2, MANY_UNMATCHED * classes.documents) or 2 * hits.max() <= support:
            return RuleSet.empty(names)
        counts = {"support": support, "fires_on": support, "confidence": hits / support}
        choices = RuleSet.from_expressions(
            names, range(len(names)), [Otherwise()] * len(names), weight=0, **counts
        )
        # If the expert has written or deleted one, for whichever class, the matter is theirs.
        return choices.take([] if choices.among(self._inputs.barred).any() else [int(hits.argmax())])


def _greatest(values: NDArray[np.float64], count: int) -> NDArray[np.intp]:
    """The rows of the `count` greatest; of equals, the first."""
    least = np.partition(values, len(values) - count - 1)[len(values) - count - 1]
    above = np.flatnonzero(values > least)
    return np.concatenate((above, np.flatnonzero(values == least)[: count - len(above)]))
