"""Measurements of a project that take a while. Each reads a snapshot and changes nothing."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from baca_gui.corpus.examples import Examples
from baca_gui.errors import BacaError
from baca_gui.evaluation import comparison
from baca_gui.evaluation.comparison import Comparison, FoldPlan
from baca_gui.evaluation.cross_validation import FOLDS, cross_validate
from baca_gui.evaluation.results import Effect, Evaluation, Source
from baca_gui.evaluation.target_precision import MarginEvidence
from baca_gui.evaluation.thresholds import ThresholdSearch, search_thresholds
from baca_gui.learning import training
from baca_gui.progress import SILENT, Progress
from baca_gui.project.dataset import Dataset
from baca_gui.project.editing.commands import decide_on_all, set_thresholds
from baca_gui.project.jobs import refit, refit_for_trial
from baca_gui.project.measuring.sampling import why_unscored
from baca_gui.project.measuring.untouched import evidence
from baca_gui.project.state import State
from baca_gui.rules.model import Margins, Model

SEARCHING = (
    "Among unlabelled documents the right answers are not known: judge some on the Label page, "
    "or score a test set."
)


class ThresholdSuggestion(NamedTuple):
    search: ThresholdSearch
    dataset: Dataset
    """The search ran on their training part."""
    effect: Effect | None
    """Of the best thresholds on the held-back documents, if there are any and it is a change."""


class MarginCurve(NamedTuple):
    evaluation: Evaluation
    """The live ones, with no least margin."""
    evidence: MarginEvidence


def cross_validated(state: State, folds: int = FOLDS, progress: Progress = SILENT) -> Evaluation:
    """With the expert's edits, on all labelled documents but the test set."""
    rows, examples = _labelled(state)
    margins = (
        refit(state, progress).model.margins
        if state.settings.has_target
        else Margins(state.settings.min_margin)
    )
    edits = training.for_folds(state.edits, state.settings)

    def learn(train: Examples, inner: Progress) -> Model:
        return training.train(train, state.settings, edits, inner).model.with_margins(margins)

    predictions = cross_validate(examples, learn, folds, state.settings.seed, progress)
    rows = rows[examples.scorable]
    return Evaluation(Source.CROSS_VALIDATION, rows, state.dataset.subset(rows), predictions)


def compare_methods(state: State, protocol: FoldPlan, progress: Progress = SILENT) -> Comparison:
    rows, examples = _labelled(state)
    found = comparison.compare_methods(examples, state.settings, state.edits, protocol, progress)
    return _in_corpus(found, rows)


def compare_selections(
    state: State, protocol: FoldPlan, judge: str, max_words: int, progress: Progress = SILENT
) -> Comparison:
    rows, examples = _labelled(state)
    found = comparison.compare_selections(
        examples, state.settings, state.edits, protocol, judge, max_words, progress
    )
    return _in_corpus(found, rows)


def suggest_thresholds(state: State, progress: Progress = SILENT) -> ThresholdSuggestion:
    """The held-back documents have no say in the search, so they can judge its result."""
    _refuse_pool(state)
    state = state.measured
    search = search_thresholds(state.dataset.training, state.settings, state.edits, progress=progress)
    if search.best is search.present or not state.dataset.holds_back:
        return ThresholdSuggestion(search, state.dataset, None)
    before = refit(state, progress)
    after = refit_for_trial(
        set_thresholds(before, search.best.thresholds).state, before.model.margins, progress
    )
    return ThresholdSuggestion(search, state.dataset, after.checked.since(before.checked))


def margin_curve(state: State, progress: Progress = SILENT) -> MarginCurve:
    _refuse_pool(state)
    state = refit(state, progress)
    found = evidence(state, progress)
    if not (found.tradeoffs and state.evaluation.fair):
        raise BacaError(f"Margins cannot be judged yet. {why_unscored(state.dataset)}")
    return MarginCurve(
        refit(decide_on_all(state).state, progress).evaluation, found.shifted(state.model.shifts)
    )


def _refuse_pool(state: State) -> None:
    if state.dataset.has_pool:
        raise BacaError(SEARCHING)


def _labelled(state: State) -> tuple[NDArray[np.intp], Examples]:
    _refuse_pool(state)
    rows = state.dataset.final_rows
    return rows, state.dataset.with_unlabelled(state.dataset.subset(rows), rows)


def _in_corpus(found: Comparison, rows: NDArray[np.intp]) -> Comparison:
    return found._replace(
        entries=[replace(entry, packed=entry.packed.among(rows)) for entry in found.entries]
    )
