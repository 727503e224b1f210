"""From all the candidates down to the rule budget."""

from collections.abc import Iterable, Iterator
from math import inf

import numpy as np
from numpy.typing import NDArray

from baca_gui.learning.method import Learned, Lesson
from baca_gui.learning.weighted.candidates import (
    FEW_DOCUMENTS,
    LENGTH_FACTOR,
    Candidates,
    least_supports,
    unspelled,
)
from baca_gui.learning.weighted.fitting import Entrants, Fit
from baca_gui.learning.weighted.postings import Postings
from baca_gui.progress import SILENT, Progress
from baca_gui.rules.expression import Otherwise
from baca_gui.rules.model import Model
from baca_gui.rules.rule_set import RuleSet

STAGE = "Choosing and weighing rules"
# Rules a class. They do not depend on the budget, so one descent passes by every size.
RUNGS = (400, 280, 200, 160, 130, 112, 100, 80, 66, 56, 50, 40, 32, 26, 22, 20, 16, 13, 10, 8, 6, 5, 4, 3, 2)
FIRST_SWEEPS, RUNG_SWEEPS = 4, 2
# While rules are being chosen, a stiffer ridge keeps those that fit a few documents from looking best.
CHOOSING_STIFFNESS = 2.0
LEAST_WEIGHT = 0.02
# People read a vote against a class, a number or a lone letter less easily, so these must be worth more.
AGAINST_DISCOUNT, ODD_WORD_DISCOUNT = 0.7, 0.7
# An "otherwise" rule needs this share of the documents, and two at least, to match nothing.
MANY_UNMATCHED = 0.01


def fit(candidates: Candidates, lesson: Lesson, progress: Progress = SILENT) -> Learned:
    ((_, model),) = ladder(candidates, lesson, [lesson.settings.rules_per_class], progress)
    notices = candidates.notices
    mined = model.rules.take(model.rules.voting & ~model.rules.among(lesson.kept.ids))
    asked = np.array([lesson.settings.weighted_support.of(name).floor for name in model.classes])
    if (mined.support < asked[mined.labels]).any():
        notices += (
            f"With fewer than {FEW_DOCUMENTS} training documents, a rule may rest on just one of them: "
            "label more documents for rules that can be trusted.",
        )
    if not model.rules.voting.any():
        notices += ("No word tells the classes apart: lower the minimum support, or label more documents.",)
    return Learned(model, notices)


def ladder(
    candidates: Candidates, lesson: Lesson, sizes: Iterable[int], progress: Progress = SILENT
) -> Iterator[tuple[int, Model]]:
    """The model that `fit` gives for each number of rules a class, the largest first."""
    progress.report(STAGE, 0)
    pruner = _Pruner(candidates, lesson, progress)
    current = pruner.start()
    wanted = set(sizes)
    smallest = min((size or inf for size in wanted), default=inf)
    steps = sorted(wanted.union(rung for rung in RUNGS if rung > smallest), key=lambda size: -(size or inf))
    for number, size in enumerate(steps):
        progress.report(STAGE, (number + 2) / (len(steps) + 3))
        budget = size * len(candidates.names) or None
        if size in wanted:
            yield size, pruner.finished(current, budget)
        if size in RUNGS and size > smallest and len(current.entrants.labels) > size * len(candidates.names):
            current = pruner.pruned(current, budget)
            current.improve(progress, RUNG_SWEEPS, CHOOSING_STIFFNESS)


class _Pruner:
    """The expert's rules take part in every fit, in columns after those of the candidates."""

    def __init__(self, candidates: Candidates, lesson: Lesson, progress: Progress) -> None:
        self._candidates, self._lesson, self._progress = candidates, lesson, progress
        self._kept = lesson.kept.with_classes(candidates.names)
        self._first_kept = len(candidates.words)

    def start(self) -> Fit:
        candidates, progress = self._candidates, self._progress
        postings, entrants = candidates.postings, self._admitted()
        if len(self._kept):
            kept = Postings.of_rules(self._kept, self._lesson.examples.index, candidates.factor, progress)
            own, _ = Entrants.of_rules(
                self._kept, kept, np.arange(len(self._kept)), candidates.classes, progress
            )
            postings = postings.joined(kept)
            entrants = own._replace(columns=own.columns + self._first_kept).joined(entrants)
        fit = Fit.fresh(postings, entrants, candidates.classes)
        fit.improve(progress, FIRST_SWEEPS, CHOOSING_STIFFNESS)
        return fit

    def _admitted(self) -> Entrants:
        """The candidates that reach their class's threshold and that the expert has not touched."""
        candidates, lesson = self._candidates, self._lesson
        rules, names = candidates.entrants, candidates.names
        least = least_supports(lesson.settings, names, len(lesson.examples))
        admitted = candidates.postings.supports[rules.columns] >= least[rules.labels]
        if len(lesson.barred):
            named = unspelled(lesson.examples.index, names, rules.labels, candidates.words[rules.columns])
            barred = named.among(lesson.barred)
            # Votes against the other classes must not bring a deleted rule back.
            deleted = rules.columns[barred & ~rules.against & ~named.among(self._kept.ids)]
            admitted &= ~barred & ~(rules.against & np.isin(rules.columns, deleted))
        return rules.take(np.flatnonzero(admitted))

    def pruned(self, fit: Fit, budget: int | None) -> Fit:
        """With the expert's rules and at most `budget` others: those whose loss would cost most."""
        rules = fit.entrants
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
        fit = self._settled(fit, budget)
        otherwise = self._otherwise(fit)
        if len(otherwise) and budget and len(fit.entrants.labels) - len(self._kept) == budget:
            fit = self._settled(fit, budget - 1)
            otherwise = self._otherwise(fit)

        examples = self._lesson.examples
        is_own = fit.entrants.columns >= self._first_kept
        own, rest = fit.keeping(np.flatnonzero(is_own)), fit.keeping(np.flatnonzero(~is_own))
        mined = rest.entrants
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
        kept = own.weighed(self._kept, own.entrants.columns - self._first_kept)
        rules = found.joined(kept).joined(otherwise).ranked()
        margin = self._lesson.settings.min_margin
        return Model(
            rules, examples.index.analyzer, fit.baselines, LENGTH_FACTOR, examples.multi_label, margin
        )

    def _settled(self, fit: Fit, budget: int | None) -> Fit:
        fit = self.pruned(fit, budget)
        fit.improve(self._progress)
        rules = fit.entrants
        felt = (np.abs(rules.weight) >= LEAST_WEIGHT) | (rules.columns >= self._first_kept)
        fit = fit.keeping(np.flatnonzero(felt))
        if rules.weight[~felt].any():
            fit.improve(self._progress)
        return fit

    def _otherwise(self, fit: Fit) -> RuleSet:
        """A rule for the class of most of the documents that match nothing, if there are many."""
        names, classes = self._candidates.names, fit.classes
        unmatched = fit.postings.without(fit.entrants.columns[fit.entrants.weight > 0], classes.documents)
        support = np.count_nonzero(unmatched)
        hits = np.diff(np.concatenate(([0], np.cumsum(unmatched[classes.members])))[classes.member_starts])
        if support < max(2, MANY_UNMATCHED * classes.documents) or 2 * hits.max() <= support:
            return RuleSet.empty(names)
        counts = {"support": support, "fires_on": support, "confidence": hits / support}
        choices = RuleSet.from_expressions(
            names, range(len(names)), [Otherwise()] * len(names), weight=0, **counts
        )
        # If the expert has written or deleted one, for whichever class, the matter is theirs.
        return choices.take([] if choices.among(self._lesson.barred).any() else [int(hits.argmax())])


def _greatest(values: NDArray[np.float64], count: int) -> NDArray[np.intp]:
    """The rows of the `count` greatest; of equals, the first."""
    least = np.partition(values, len(values) - count - 1)[len(values) - count - 1]
    above = np.flatnonzero(values > least)
    return np.concatenate((above, np.flatnonzero(values == least)[: count - len(above)]))
