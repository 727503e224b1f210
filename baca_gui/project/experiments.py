"""Measurements of a project that take a while. Each reads a snapshot and changes nothing."""

from dataclasses import replace
from typing import NamedTuple
from weakref import WeakKeyDictionary

import numpy as np
from numpy.typing import NDArray

from baca_gui import training
from baca_gui.corpus.examples import Examples
from baca_gui.errors import BacaError
from baca_gui.evaluation import comparison
from baca_gui.evaluation.abstention import Tradeoff
from baca_gui.evaluation.comparison import Comparison, Protocol
from baca_gui.evaluation.cross_validation import FOLDS, cross_validate
from baca_gui.evaluation.familiarity import least_familiar
from baca_gui.evaluation.thresholds import Search, search_thresholds
from baca_gui.progress import SILENT, Progress
from baca_gui.project.commands import set_min_margin, set_thresholds
from baca_gui.project.documents import Documents
from baca_gui.project.figures import Effect, Figures, Source
from baca_gui.project.jobs import settle
from baca_gui.project.state import State
from baca_gui.rules.model import Model

SEARCHING = (
    "Among unlabelled documents the right answers are not known: judge some on the Review page, "
    "or score a test set."
)
# Slow to find, and the same after every edit.
_unfamiliar: WeakKeyDictionary[Documents, NDArray[np.intp]] = WeakKeyDictionary()


class Suggestion(NamedTuple):
    search: Search
    documents: Documents
    """The search ran on their training part."""
    effect: Effect | None
    """Of the best thresholds on the held-back documents, if there are any and it is a change."""


class Sureness(NamedTuple):
    figures: Figures
    """With no least margin."""
    tradeoff: Tradeoff


def cross_validated(state: State, folds: int = FOLDS, progress: Progress = SILENT) -> Figures:
    """With the expert's edits, on all labelled documents but the test set."""
    rows, examples = _labelled(state)
    edits = training.for_folds(state.edits, state.settings)

    def learn(taught: Examples, inner: Progress) -> Model:
        return training.train(taught, state.settings, edits, inner).model

    verdicts = cross_validate(examples, learn, folds, state.settings.seed, progress)
    rows = rows[examples.scorable]
    return Figures(Source.CROSS_VALIDATION, rows, state.documents.subset(rows), verdicts)


def compare_methods(state: State, protocol: Protocol, progress: Progress = SILENT) -> Comparison:
    rows, examples = _labelled(state)
    found = comparison.compare_methods(examples, state.settings, state.edits, protocol, progress)
    return _in_corpus(found, rows)


def compare_selections(
    state: State, protocol: Protocol, judge: str, most_words: int, progress: Progress = SILENT
) -> Comparison:
    rows, examples = _labelled(state)
    found = comparison.compare_selections(
        examples, state.settings, state.edits, protocol, judge, most_words, progress
    )
    return _in_corpus(found, rows)


def suggest_thresholds(state: State, progress: Progress = SILENT) -> Suggestion:
    """The held-back documents have no say in the search, so they can judge its result."""
    _refuse_pool(state)
    state = state.measured
    search = search_thresholds(state.documents.training, state.settings, state.edits, progress=progress)
    if search.best is search.present or not state.documents.holds_back:
        return Suggestion(search, state.documents, None)
    before = settle(state, progress)
    after = settle(set_thresholds(before, search.best.thresholds).state, progress)
    return Suggestion(search, state.documents, after.checked.since(before.checked))


def sureness(state: State, progress: Progress = SILENT) -> Sureness:
    """On the documents of the live figures."""
    if state.settings.min_margin:
        state = set_min_margin(state, 0.0).state
    figures = settle(state, progress).figures
    if figures.source is Source.TRAINING:
        _refuse_pool(state)
        raise BacaError(
            "Margins can be judged only on documents that were not trained on: add more documents."
        )
    documents = state.measured.documents
    if documents not in _unfamiliar:
        _unfamiliar[documents] = least_familiar(documents.checking.index, documents.training.index, progress)
    return Sureness(figures, Tradeoff.of(figures.examples.truth, figures.verdicts, _unfamiliar[documents]))


def _refuse_pool(state: State) -> None:
    if state.documents.has_pool:
        raise BacaError(SEARCHING)


def _labelled(state: State) -> tuple[NDArray[np.intp], Examples]:
    _refuse_pool(state)
    rows = state.documents.final_rows
    return rows, state.documents.subset(rows)


def _in_corpus(found: Comparison, rows: NDArray[np.intp]) -> Comparison:
    return found._replace(
        entries=[replace(entry, judged=entry.judged.among(rows)) for entry in found.entries]
    )
