"""Measurements that edits have not flattered: the untouched accuracy, and what margins are chosen on."""

from contextlib import suppress
from dataclasses import replace
from typing import NamedTuple
from weakref import WeakKeyDictionary

import numpy as np
from numpy.typing import NDArray

from baca_gui.errors import BacaError
from baca_gui.evaluation.abstention import MIN_DECIDED, MarginCut, Tradeoff
from baca_gui.evaluation.target_precision import MarginEvidence, out_of_fold
from baca_gui.learning import training
from baca_gui.progress import SILENT, Progress
from baca_gui.project.dataset import Dataset
from baca_gui.project.guidance import decisions, word_limits
from baca_gui.project.measuring.score_lines import span
from baca_gui.project.state import State
from baca_gui.rules.edits import Edits
from baca_gui.rules.model import Model
from baca_gui.rules.rule_set import RuleSet
from baca_gui.wording import counted

_Run = tuple[NDArray[np.intp], Tradeoff]
# The latest run with edits and without: a new target, Finish and a second look need no other.
_runs: WeakKeyDictionary[Dataset, dict[bool, tuple[object, _Run]]] = WeakKeyDictionary()
NONE_UNTOUCHED = (
    "No untouched figure is left: every labelled document's result was in view while the rules were edited. "
    "Add a test file under Change split."
)


class Untouched(NamedTuple):
    """Accuracy on the documents that guided no edit."""

    right: int
    documents: int
    tested: bool
    """On the test set, not by cross-validation."""

    @property
    def accuracy(self) -> float:
        return self.right / self.documents

    @property
    def interval(self) -> tuple[float, float]:
        return MarginCut(0, self.documents, self.documents, self.right).interval

    def __str__(self) -> str:
        where = "in the test set" if self.tested else "by cross-validation with your edits"
        return (
            f"Untouched accuracy: {self.accuracy:.1%} ({span(*self.interval)}), on "
            f"{counted(self.documents, 'document')} that guided no edit, {where}."
        )


def untouched(state: State, progress: Progress = SILENT) -> Untouched:
    """With no least margin. It names no document, so that reading it leaves them untouched."""
    dataset, guidance = state.dataset, state.guidance
    unseen = dataset.examples.scorable[dataset.final_rows] & (guidance.of(dataset.final_rows) == 0)
    if not dataset.has_pool and np.count_nonzero(unseen) >= MIN_DECIDED:
        rows, tradeoff = _cross_validated(state, state.edits, progress)
        right = tradeoff.right[guidance.of(rows) == 0]
        if len(right) >= MIN_DECIDED:
            return Untouched(int(right.sum()), len(right), False)
    rows = dataset.test_rows[guidance.of(dataset.test_rows) == 0]
    if not len(rows):
        raise BacaError(NONE_UNTOUCHED)
    right = _tradeoff(state.model, dataset, rows).right
    return Untouched(int(right.sum()), len(right), True)


def evidence(state: State, progress: Progress = SILENT) -> MarginEvidence:
    """A document that guided edits is judged without them, and the others with them."""
    dataset, guidance = state.dataset, state.guidance
    if dataset.has_pool:
        return MarginEvidence(state.classes)
    try:
        rows, edited = _cross_validated(state, state.edits, progress)
    except BacaError:
        # Too few documents for the folds.
        return MarginEvidence(state.classes)
    touched, tradeoffs = guidance.of(rows) > 0, [edited]
    if _is_edited(state.edits):
        # Also where no step was counted, as when rules come in on the command line.
        touched |= np.isin(rows, dataset.checking_rows)
        with suppress(BacaError):
            plain = replace(state.edits, rules=RuleSet.empty(), bans=())
            tradeoffs.insert(0, edited.replaced(touched, _cross_validated(state, plain, progress)[1]))
    if guidance.relabelled and not touched.all():
        # Labels that were changed with the rules' answer in view agree with the rules too often.
        tradeoffs[0] = tradeoffs[0].take(~touched)
    held_back = None
    if dataset.holds_back:
        held_back = _tradeoff(state.measured.model, dataset, dataset.held_back_rows)
    return MarginEvidence(state.classes, tuple(tradeoffs), held_back, bool(dataset.split.plan.date_column))


def _is_edited(edits: Edits) -> bool:
    return bool(decisions(edits) or edits.bans)


def _cross_validated(state: State, edits: Edits, progress: Progress) -> _Run:
    dataset, rows = state.measured.dataset, state.dataset.final_rows
    edits = training.for_folds(edits, state.settings)
    key = state.settings.without_margins(), list(decisions(edits).items()), word_limits(edits)
    runs, edited = _runs.setdefault(dataset, {}), _is_edited(edits)
    known, run = runs.get(edited, (None, None))
    if run is None or known != key:
        judged, tradeoff = out_of_fold(dataset.subset(rows), state.settings, edits, progress)
        run = rows[judged], tradeoff
        runs[edited] = key, run
    return run


def _tradeoff(model: Model, dataset: Dataset, rows: NDArray[np.intp]) -> Tradeoff:
    examples = dataset.checking if rows is dataset.checking_rows else dataset.subset(rows)
    return Tradeoff.of_model(model, examples)
