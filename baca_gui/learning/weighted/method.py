"""The weighted method's two steps: mining, and fitting a model of some size."""

from collections.abc import Hashable, Iterable, Iterator
from functools import partial
from math import inf
from typing import NamedTuple

import numpy as np

from baca_gui.learning.method import TrainingInput, TrainingResult
from baca_gui.learning.weighted.candidates import (
    FEW_DOCUMENTS,
    LENGTH_FACTOR,
    WeightedCandidates,
    floors,
    min_supports,
)
from baca_gui.learning.weighted.fitting import Fit, FitRows, rounded
from baca_gui.learning.weighted.pruning import STAGE, Descent
from baca_gui.learning.weighted.size import READABLE_SIZE, Trial, trial
from baca_gui.progress import SILENT, Progress
from baca_gui.rules.conditions import Otherwise
from baca_gui.rules.model import Model
from baca_gui.rules.rule_set import RuleSet
from baca_gui.settings import Settings
from baca_gui.settings.weighted import AUTO, Size
from baca_gui.threads import side_by_side


class Selection(NamedTuple):
    """The rules of one size, before the classes' supports are applied."""

    size: int
    fit: Fit
    mined: RuleSet
    """In the order of the fit's fitted rules that are not the expert's."""
    otherwise: RuleSet


class Pruner:
    """The candidates, with what was last worked out from them, so that a new support needs only a refit."""

    def __init__(self, candidates: WeightedCandidates, inputs: TrainingInput) -> None:
        self.candidates, self._limits = candidates, self._limits_of(inputs.settings, candidates)
        self.trial: Trial | None = None
        self._descent: tuple[Hashable, Descent] | None = None
        self._selection: tuple[Descent, Selection] | None = None

    @staticmethod
    def _limits_of(settings: Settings, candidates: WeightedCandidates) -> Hashable:
        return (
            floors(settings, candidates.names, candidates.classes.documents),
            settings.max_words,
            settings.learn_columns,
        )

    def serves(self, settings: Settings) -> bool:
        return self._limits_of(settings, self.candidates) == self._limits

    def descent(self, inputs: TrainingInput, progress: Progress) -> Descent:
        kept, last = inputs.kept, self._descent
        key = tuple(column.tobytes() for column in (kept.ids, kept.weight, kept.flags, inputs.barred))
        if last is None or last[0] != key:
            last = self._descent = key, Descent(self.candidates, inputs, progress)
        return last[1]

    def resolved(self, size: Size, inputs: TrainingInput, progress: Progress) -> int:
        if size != AUTO:
            return int(size)
        if self.trial is None:
            progress.report("Choosing the number of rules")
            self.trial = trial(inputs, progress.quiet())
        return self.trial.size

    def selection(self, size: int, inputs: TrainingInput, progress: Progress) -> Selection:
        descent, last = self.descent(inputs, progress), self._selection
        progress.report(STAGE)
        if last is None or last[0] is not descent or last[1].size != size:
            last = self._selection = descent, _selected(descent, size, inputs, progress)
        return last[1]

    def model(self, size: int, inputs: TrainingInput, progress: Progress) -> Model:
        return _supported(
            self.selection(size, inputs, progress), len(self.candidates.appeal), inputs, progress
        )


def mine(inputs: TrainingInput, progress: Progress = SILENT) -> Pruner:
    if inputs.settings.rules_per_class != AUTO:
        return Pruner(WeightedCandidates.of(inputs, progress), inputs)

    chosen: list[Trial] = []

    def prepared() -> Pruner:
        pruner = Pruner(WeightedCandidates.of(inputs, progress), inputs)
        for size, _ in pruner.descent(inputs, progress).rungs(progress, READABLE_SIZE):
            if chosen and 0 < size <= chosen[0].size:
                return pruner
        # The likeliest size, made ready while the trial is still running.
        if not chosen or chosen[0].size == READABLE_SIZE:
            pruner.selection(READABLE_SIZE, inputs, progress)
        return pruner

    # The trial that chooses the size can be as much work as the training, so they run side by side.
    _, pruner = side_by_side(lambda: chosen.append(trial(inputs, progress.quiet())), prepared)
    (pruner.trial,) = chosen
    return pruner


def fit(pruner: Pruner, inputs: TrainingInput, progress: Progress = SILENT) -> TrainingResult:
    ((_, model),) = fit_sizes(pruner, inputs, [inputs.settings.rules_per_class], progress)
    notices = pruner.candidates.notices
    mined = model.rules.take(model.rules.voting & ~model.rules.among(inputs.kept.ids))
    asked = np.array([inputs.settings.weighted_support.of(name).floor for name in model.classes])
    if (mined.support < asked[mined.labels]).any():
        notices += (
            f"With fewer than {FEW_DOCUMENTS} training documents, a rule may rest on just one of them: "
            "label more documents for rules that can be trusted.",
        )
    if not model.rules.voting.any():
        notices += ("No word tells the classes apart: lower the minimum support, or label more documents.",)
    tried = pruner.trial if inputs.settings.rules_per_class == AUTO else None
    if tried and tried.capped and len(pruner.candidates.fit_rows.labels) > tried.size * len(model.classes):
        notices += (
            f"The automatic size stops at {tried.size:,} rules a class, and more may be more accurate: "
            "for no limit, set the rules per class to 0.",
        )
    return TrainingResult(model, notices)


def fit_sizes(
    pruner: Pruner, inputs: TrainingInput, sizes: Iterable[Size], progress: Progress = SILENT
) -> Iterator[tuple[Size, Model]]:
    """The model that `fit` gives for each setting of the rules a class, the largest first."""
    numbers = {size: pruner.resolved(size, inputs, progress) for size in sizes}
    for size in sorted(numbers, key=lambda size: -(numbers[size] or inf)):
        yield size, pruner.model(numbers[size], inputs, progress)


def _selected(descent: Descent, size: int, inputs: TrainingInput, progress: Progress) -> Selection:
    def mined_in(fit: Fit) -> FitRows:
        return fit.fit_rows.take(np.flatnonzero(fit.fit_rows.columns < descent.first_kept))

    def weighed() -> tuple[Fit, RuleSet]:
        fit = descent.settled(cut, progress)
        otherwise, full = _otherwise(fit, inputs), size * len(fit.classes) + len(descent.kept)
        if len(otherwise) and size and len(fit.fit_rows.labels) == full:
            fit = descent.settled(descent.cut(size, progress, spare=1), progress)
            otherwise = _otherwise(fit, inputs)
        return fit, otherwise

    cut = descent.cut(size, progress)
    offered = mined_in(cut)
    # Weighing drops few rules, so they are all spelt out meanwhile.
    result, rules = side_by_side(
        weighed, partial(descent.candidates.rules, offered.labels, offered.columns, progress)
    )
    fit, otherwise = result
    mined = mined_in(fit)
    if len(mined.labels) < len(rules):
        before, after = (each.labels.astype(np.int64) << 32 | each.columns for each in (offered, mined))
        rules = rules.take(np.isin(before, after, assume_unique=True)).compacted()
    support = fit.postings.supports[mined.columns]
    rules = rules.changed(support=support, fires_on=support, confidence=mined.hits / support)
    return Selection(size, fit, rules, otherwise)


def _supported(selection: Selection, first_kept: int, inputs: TrainingInput, progress: Progress) -> Model:
    """Without the mined rules below their class's support. Nothing takes their place."""
    fit, mined, examples = selection.fit, selection.mined, inputs.examples
    stays = mined.support >= min_supports(inputs.settings, examples.classes, len(examples))[mined.labels]
    if not stays.all():
        wanted = fit.fit_rows.columns >= first_kept
        wanted[~wanted] = stays
        fit, mined = fit.keeping(np.flatnonzero(wanted)), mined.take(stays)
        fit.improve(progress)
    is_own = fit.fit_rows.columns >= first_kept
    own = fit.keeping(np.flatnonzero(is_own))
    kept = own.weighed(inputs.kept.with_classes(examples.classes), own.fit_rows.columns - first_kept)
    rules = mined.changed(weight=rounded(fit.weights[~is_own]))
    rules = rules.joined(kept).joined(selection.otherwise).ranked()
    margin = inputs.settings.min_margin
    return Model(
        rules, examples.index.analyzer, fit.baselines.copy(), LENGTH_FACTOR, examples.multi_label, margin
    )


def _otherwise(fit: Fit, inputs: TrainingInput) -> RuleSet:
    names, (label, support, hits) = inputs.examples.classes, fit.otherwise()
    if label < 0:
        return RuleSet.empty(names)
    counts = {"support": support, "fires_on": support, "confidence": hits / support}
    choices = RuleSet.from_expressions(
        names, range(len(names)), [Otherwise()] * len(names), weight=0, **counts
    )
    # If the expert has written or deleted one, for whichever class, the matter is theirs.
    return choices.take([] if choices.among(inputs.barred).any() else [label])
