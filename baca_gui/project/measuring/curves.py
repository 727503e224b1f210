"""Measured curves: one class's figures against its support, and accuracy against the number of rules."""

from collections.abc import Hashable
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from baca_gui.learning import training
from baca_gui.progress import SILENT, Progress
from baca_gui.project.editing.commands import set_rules_per_class, set_support
from baca_gui.project.editing.local_support import MINED_SUPPORT
from baca_gui.project.jobs import refit, refit_for_trial, with_mined
from baca_gui.project.state import Due, State
from baca_gui.rules.model import Model
from baca_gui.rules.rule_set import EXPERTS, INACTIVE, RuleSet
from baca_gui.settings import SupportRange
from baca_gui.settings.weighted import AUTO, Size

# By the kind of support. A point of a range needs no fit, and its rules die out early along the scale.
SUPPORT_POINTS = {"number": 12, "range": 24}
# All set by judgement.
MIN_REACH = 10
SIZES = (2, 5, 10, 15, 25, 40, 60, 100, 150, 240, 400)


class SupportPoint(NamedTuple):
    support: int
    rules: int
    precision: float
    recall: float
    f1: float


class SizePoint(NamedTuple):
    size: Size
    """The setting of the rules per class; 0 means all."""
    rules: int
    accuracy: float
    model: Model


def rule_counts(model: Model) -> np.ndarray:
    """Each class's rules that are switched on."""
    rules = model.rules
    return np.bincount(rules.labels[~rules.has(INACTIVE)], minlength=len(rules.classes))


def moved_to(support: SupportRange, floor: int) -> SupportRange:
    """A slider sets the floor, and the start keeps its distance."""
    return SupportRange(floor + support.start - support.floor, floor)


def support_span(state: State, label: str) -> tuple[int, int]:
    """The lowest and the highest support worth offering. At the highest, no mined rule is left."""
    number, floor = state.classes.index(label), state.settings.thresholds.of(label).floor
    lowest, highest = 1, int(state.dataset.examples.truth[state.dataset.training_rows, number].sum())
    if state.settings.chosen_method.support == "number":
        both = state.model.rules, (state.below_support or RuleSet.empty()).with_classes(state.classes)
        supports = [each.support[(each.labels == number) & each.voting & ~each.has(EXPERTS)] for each in both]
        lowest, highest = MINED_SUPPORT, int(np.concatenate(supports).max(initial=0)) + 1
    return min(lowest, floor), max(highest, floor, MIN_REACH)


def supports_between(lowest: int, highest: int, count: int) -> list[int]:
    """Evenly on a logarithmic scale, since low values matter most."""
    return np.unique(np.geomspace(lowest, highest, count).round().astype(int)).tolist()


def supports_to_measure(state: State, label: str) -> list[int]:
    """Over the whole span. Those below the present support come last, since mining deeper can take long."""
    supports = supports_between(
        *support_span(state, label), SUPPORT_POINTS[state.settings.chosen_method.support]
    )
    floor = state.settings.thresholds.of(label).floor
    supports = sorted({*supports, floor})
    return [each for each in supports if each >= floor] + [
        each for each in reversed(supports) if each < floor
    ]


def support_curve_key(state: State, label: str) -> Hashable:
    """Equal for states that have the same curve, as those along one class's slider do."""
    thresholds = state.settings.thresholds
    anywhere = thresholds.with_class(label, moved_to(thresholds.of(label), 1))
    return label, state.dataset, state.edits, state.settings.with_thresholds(anywhere)


def ready_to_measure(state: State, progress: Progress = SILENT) -> State:
    """A state from which a class's higher supports can be measured without mining again."""
    return with_mined(state, progress) if state.settings.chosen_method.fits_at_once else state


def support_point(state: State, label: str, floor: int, progress: Progress = SILENT) -> SupportPoint:
    """The class's figures after a refit at this support."""
    support = moved_to(state.settings.thresholds.of(label), floor)
    state = refit_for_trial(set_support(state, label, support).state, state.model.margins, progress)
    number, scores = state.classes.index(label), state.evaluation.scores
    columns = scores.precision, scores.recall, scores.f1
    evaluation = (float(column[number]) if state.evaluation.fair else np.nan for column in columns)
    return SupportPoint(floor, int(rule_counts(state.model)[number]), *evaluation)


def size_curve_key(state: State) -> Hashable:
    return state.dataset, state.edits, state.settings.changed(rules_per_class=0)


def size_curve(state: State, progress: Progress = SILENT) -> list[SizePoint]:
    """The weighted model at each size, the smallest first, measured as the live figures are."""
    if not state.settings.uses("rules_per_class"):
        return []
    sizes = list({*SIZES, AUTO, state.settings.rules_per_class})

    def fit_sizes(project: State) -> dict[Size, Model]:
        mined = with_mined(project, progress).mined
        assert mined is not None
        return dict(training.fit_sizes(mined, project.settings, project.edits, sizes, progress))

    models, measured = fit_sizes(state), replace(state.measured, due=Due.NOTHING)
    points = []
    for size, model in (fit_sizes(measured) if state.twin else models).items():
        evaluation = refit(set_rules_per_class(measured, size, model).state, progress).evaluation
        accuracy = evaluation.scores.accuracy if evaluation.fair else np.nan
        points.append(SizePoint(size, int(rule_counts(models[size]).sum()), accuracy, models[size]))
    return sorted(points, key=lambda point: (point.rules, np.inf if point.size in (0, AUTO) else point.size))
