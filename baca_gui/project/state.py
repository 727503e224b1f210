"""Everything about a project at one moment. It is immutable, so it is also a snapshot and an undo step."""

from dataclasses import dataclass, field, replace
from enum import IntEnum
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from baca_gui.corpus.corpus import Corpus
from baca_gui.errors import BacaError
from baca_gui.evaluation import label_noise
from baca_gui.evaluation.calibration import Sample, fit_calibration
from baca_gui.evaluation.results import Evaluation, Source
from baca_gui.learning import training
from baca_gui.learning.training import Mined
from baca_gui.project.dataset import Dataset
from baca_gui.project.guidance import Guidance
from baca_gui.project.merging.provenance import Provenance
from baca_gui.project.screening_log import ScreeningLog
from baca_gui.project.themes.codebook import Codebook
from baca_gui.project.versions.version import Version
from baca_gui.rules.edits import Edits
from baca_gui.rules.model import Model
from baca_gui.rules.rule_set import RuleSet
from baca_gui.rules.votes import Predictions
from baca_gui.settings import Settings
from baca_gui.text.analyzer import Analyzer

NOT_MINED = "The documents, labels or allowed words have changed. No new rule is mined until you train."
NOT_VALIDATED = (
    "This version was made with other labels. Cross-validation would score new rules in its place, so there "
    "are no figures until you train."
)


class Due(IntEnum):
    """The slow work that an edit left for the worker. Each includes those before it."""

    NOTHING = 0
    FIGURES = 1
    WEIGHTS = 2
    COUNTS = 3
    """The documents have changed, so each rule's support and confidence have."""
    RULES = 4
    """Only Train, Finish, the size control and a class's support ask for this: it mines rules."""


@dataclass(frozen=True, eq=False)
class State:
    dataset: Dataset
    settings: Settings
    edits: Edits = field(default_factory=Edits)
    working: Model | None = None
    """The one model: the table shows it, and Classify, the exports and the saved file use it."""
    twin: "State | None" = None
    """Once finished: this project with the same edits, but trained without the held-back documents."""
    notices: tuple[str, ...] = ()
    due: Due = Due.NOTHING
    unsure: frozenset[int] = frozenset()
    """Rows that a reviewer has read and could not judge."""
    proposed: frozenset[int] = frozenset()
    """Reviewed rows that the model took for positives before they were judged: they give its precision."""
    screening: ScreeningLog = field(default_factory=ScreeningLog)
    checked_labels: frozenset[int] = frozenset()
    """Rows whose label was suspect, and that the user has kept or corrected."""
    saw_held_back: bool = False
    """The model has learnt from documents that were held back since. It gives no figure until the refit."""
    validated: Predictions | None = None
    """By cross-validation, where nothing is held back. Derived, as is `mined`: neither is stored."""
    mined: Mined | None = None
    guidance: Guidance = field(default_factory=Guidance)
    provenance: Provenance = field(default_factory=Provenance)
    codebook: Codebook = field(default_factory=Codebook)
    below_support: RuleSet | None = None
    """The mined rules that their class's support keeps out of the model. None if they are not known."""
    earlier_order: tuple[str, ...] = ()
    """`class_order` before the last change."""
    versions: tuple[Version, ...] = ()
    """Oldest first. They stand outside Undo: `History` gives all its steps the same."""

    @property
    def corpus(self) -> Corpus:
        return self.dataset.corpus

    @property
    def classes(self) -> tuple[str, ...]:
        return self.dataset.classes

    @cached_property
    def class_order(self) -> tuple[str, ...]:
        """The classes in lasting places, which give their colours. One that goes leaves a gap, ""."""
        opposite = self.classes[1:] if self.dataset.positive else ()
        present = dict.fromkeys(
            [*(each for each in self.corpus.classes if each not in opposite), *self.classes]
        )
        placed = set(self.earlier_order)
        new = (name for name in present if name not in placed)
        return (*[name if name in present else next(new, "") for name in self.earlier_order], *new)

    @property
    def analyzer(self) -> Analyzer:
        return self.dataset.index.analyzer

    @property
    def model(self) -> Model:
        if self.working is None:
            raise BacaError("There are no rules yet: press Train first.")
        return self.working

    @property
    def pending(self) -> bool:
        return self.due > Due.NOTHING or (self.twin is not None and self.twin.pending)

    @property
    def measured(self) -> "State":
        """The project whose model gives the figures."""
        return self.twin or self

    @cached_property
    def checked(self) -> Evaluation:
        """The model, or its twin, on the documents that edits are tried on."""
        if self.twin is not None:
            return replace(self.twin.checked, source=Source.TWIN)
        dataset = self.dataset
        source = Source.HELD_BACK if dataset.holds_back and not self.saw_held_back else Source.TRAINING
        predictions = self.model.classify(dataset.checking.index)
        return Evaluation(source, dataset.checking_rows, dataset.checking, predictions)

    @cached_property
    def evaluation(self) -> Evaluation:
        """The live figures: `checked`, unless the corpus is so small that they are cross-validated."""
        if self.validated is None:
            return self.checked
        dataset = self.dataset
        return Evaluation(Source.CROSS_VALIDATION, dataset.checking_rows, dataset.checking, self.validated)

    @cached_property
    def calibrated(self) -> Model:
        """The model with its confidence fitted to the live figures: the one to save, explain and export."""
        model = self.model
        if self.measured.due == Due.RULES or (self.pending and not self.evaluation.fair):
            return model
        if not self.evaluation.fair:
            return model.with_calibration(None)
        sample = Sample.of(self.evaluation, model)
        correction = model.calibration.correction if model.calibration and self.twin else ()
        return model.with_calibration(fit_calibration(sample, model, correction))

    def edited(self, due: Due, **changes: Any) -> "State":
        """With these fields changed, the rest made to agree with them, and at least `due` left to do."""
        state = replace(self, earlier_order=self.class_order, **changes)
        if self.settings.has_target and not state.settings.has_target:
            state = replace(state, notices=label_noise.without_notice(state.notices))
        dataset = state.dataset.with_rule_classes(state.edits.shown.used_classes)
        if state.working is None:
            return replace(state, dataset=dataset)
        if not dataset.classes:
            # The last rule of a project without labels is gone.
            return replace(state, dataset=dataset, working=None, notices=(), due=Due.NOTHING, mined=None)
        if dataset is not self.dataset:
            due, state = max(due, Due.COUNTS), replace(state, validated=None, mined=None)
        if state.dataset is not self.dataset and max(due, self.due) < Due.RULES:
            state, learnt_from = state.awaiting_training(), self.dataset.training_rows
            if _overlap(dataset.test_rows, learnt_from):
                due = Due.RULES
            elif _overlap(dataset.held_back_rows, learnt_from):
                # As when a small corpus grows large enough to hold some back: only a twin can be fair now.
                dataset = dataset.as_finished(True)
        if due == Due.WEIGHTS and state.settings.chosen_method.weights == "votes":
            due = Due.FIGURES
        if due == Due.FIGURES and dataset.holds_back and not state.settings.has_target:
            due = Due.NOTHING
        working = state.model.with_classes(dataset.classes)
        if working.analyzer is not dataset.index.analyzer:
            working = replace(working, analyzer=dataset.index.analyzer)
        state = replace(state, dataset=dataset, working=working, due=max(due, self.due))
        return replace(state, twin=_twin_of(state, self, due))

    @property
    def unlearnt(self) -> bool:
        """Whether Train has yet to see the documents and labels as they are."""
        return self.working is None or self.settings.untrained or NOT_MINED in self.notices

    def awaiting_training(self) -> "State":
        """This state, with a notice that Train would now mine other rules."""
        if NOT_MINED in self.notices or self.settings.mines_nothing:
            return self
        return replace(self, notices=(*self.notices, NOT_MINED))

    def ready_for_rules(self) -> "State":
        """Before any training, this state with a model of just the expert's rules, which may be none."""
        if self.working is not None:
            return self
        settings = self.settings.changed(untrained=True)
        result = training.train(self.dataset.training, settings, self.edits)
        return replace(self, settings=settings, working=result.model, notices=result.notices)

    def without_due_work(self) -> "State":
        return replace(self, due=Due.NOTHING)

    def forget_evaluation(self) -> None:
        for name in ("checked", "evaluation", "calibrated"):
            vars(self).pop(name, None)
        if self.twin is not None:
            self.twin.forget_evaluation()


def _twin_of(state: State, before: State, due: Due) -> State | None:
    """The twin, after the change that made `state` of `before`."""
    if not (state.dataset.finished and state.dataset.holds_back):
        return None
    settings, twin = state.settings, state.twin
    edits = training.without_fitted_weights(state.edits, settings)
    if twin is None:
        dataset = state.dataset.as_finished(False)
        return State(dataset, settings, edits, state.model, due=Due.RULES, guidance=state.guidance)
    dataset = twin.dataset if state.dataset is before.dataset else state.dataset.as_finished(False)
    model = twin.model.with_margins(state.model.margins)
    if twin.settings.without_margins() != settings.without_margins():
        due = Due.RULES
    if state.edits is not before.edits:
        examples = dataset.with_rule_classes(edits.shown.used_classes).training
        model = training.following_edits(model, twin.edits, edits, examples, settings)
        due = max(due, Due.WEIGHTS if _votes_differ(twin.model, model) else Due.NOTHING)
    if dataset is not twin.dataset and _overlap(dataset.held_back_rows, twin.dataset.training_rows):
        due = Due.RULES
    return twin.edited(due, dataset=dataset, settings=settings, edits=edits, working=model)


def _overlap(rows: NDArray[np.intp], others: NDArray[np.intp]) -> bool:
    return bool(np.isin(rows, others, kind="table").any())


def _votes_differ(one: Model, other: Model) -> bool:
    first, second = (np.sort(each.rules.ids[each.rules.voting]) for each in (one, other))
    return not np.array_equal(first, second)


class Change(NamedTuple):
    """What a command returns: a step of the history."""

    label: str
    state: State
