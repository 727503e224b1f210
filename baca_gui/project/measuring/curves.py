"""Measured curves: one class's figures against its support, and accuracy against the number of rules."""

from collections.abc import Hashable
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from baca_gui.learning import training
from baca_gui.progress import SILENT, Progress
from baca_gui.project.editing.commands import set_rules_per_class, set_support
from baca_gui.project.jobs import refit, with_mined
from baca_gui.project.state import Due, State
from baca_gui.rules.model import Model
from baca_gui.rules.rule_set import EXPERTS, INACTIVE
from baca_gui.settings import SupportRange
from baca_gui.settings.weighted import AUTO, Size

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


def support_reach(state: State) -> np.ndarray:
    """The highest support worth offering for each class: its number of training documents."""
    return np.maximum(state.dataset.training.class_sizes, MIN_REACH)


def curve_reach(state: State, label: str, points: list[SupportPoint]) -> int:
    """Once a class has no mined rule left, a higher support changes nothing."""
    rules, number = state.model.rules, state.classes.index(label)
    exempt = np.count_nonzero(rules.has(EXPERTS) & ~rules.has(INACTIVE) & (rules.labels == number))
    ends = (point.support for point in points if point.rules <= exempt)
    return next(ends, int(support_reach(state)[number]))


def supports_to_measure(state: State, label: str) -> list[int]:
    """The supports to plot: not below those already mined, since mining deeper can take long."""
    thresholds = state.settings.thresholds
    lowest = min(thresholds.default.floor, thresholds.of(label).floor)
    highest = max(support_reach(state)[state.classes.index(label)], 2 * lowest)
    points = 24 if state.settings.chosen_method.fits_at_once else 10
    return np.unique(np.geomspace(lowest, highest, points).round().astype(int)).tolist()


def support_curve_key(state: State, label: str) -> Hashable:
    """Equal for states that have the same curve, as those along one class's slider do."""
    thresholds = state.settings.thresholds
    anywhere = thresholds.with_class(label, moved_to(thresholds.of(label), 1))
    return label, state.dataset, state.edits, state.settings.with_thresholds(anywhere)


def mined_down_to(state: State, label: str, floor: int, progress: Progress = SILENT) -> State:
    """A state from which the class's higher points can be measured without mining again."""
    support = moved_to(state.settings.thresholds.of(label), floor)
    return with_mined(set_support(state, label, support).state, progress)


def support_point(state: State, label: str, floor: int, progress: Progress = SILENT) -> SupportPoint:
    """The class's figures after a refit at this support."""
    support = moved_to(state.settings.thresholds.of(label), floor)
    state = refit(set_support(state, label, support).state, progress)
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
