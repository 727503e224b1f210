"""Everything about a project at one moment. It is immutable, so it is also a snapshot and an undo step."""

from dataclasses import dataclass, field, replace
from enum import IntEnum
from functools import cached_property
from typing import Any, NamedTuple

from baca_gui.corpus.corpus import Corpus
from baca_gui.errors import BacaError
from baca_gui.project.documents import Documents
from baca_gui.project.figures import Figures, Source
from baca_gui.rules.edits import Edits
from baca_gui.rules.model import Model
from baca_gui.rules.votes import Verdicts
from baca_gui.settings import Settings
from baca_gui.text.analyzer import Analyzer
from baca_gui.training import Mined


class Due(IntEnum):
    """The slow work that an edit left for the worker. Each includes those before it."""

    NOTHING = 0
    FIGURES = 1
    WEIGHTS = 2
    RULES = 3


@dataclass(frozen=True, eq=False)
class State:
    documents: Documents
    settings: Settings
    edits: Edits = field(default_factory=Edits)
    working: Model | None = None
    """Trained without the held-back documents: the model that is edited and measured."""
    final: Model | None = None
    """Trained on all but the test set, for classifying and exports. None once it is stale."""
    notices: tuple[str, ...] = ()
    due: Due = Due.NOTHING
    unsure: frozenset[int] = frozenset()
    """Rows that a reviewer has read and could not judge."""
    proposed: frozenset[int] = frozenset()
    """Reviewed rows that the model took for positives before they were judged: they give its precision."""
    validated: Verdicts | None = None
    """By cross-validation, where nothing is held back. Derived, as is `mined`: neither is stored."""
    mined: Mined | None = None

    @property
    def corpus(self) -> Corpus:
        return self.documents.corpus

    @property
    def classes(self) -> tuple[str, ...]:
        return self.documents.classes

    @property
    def analyzer(self) -> Analyzer:
        return self.documents.index.analyzer

    @property
    def model(self) -> Model:
        if self.working is None:
            raise BacaError("There are no rules yet: press Train first.")
        return self.working

    @property
    def pending(self) -> bool:
        return self.due > Due.NOTHING

    @cached_property
    def checked(self) -> Figures:
        """The working model on the documents that edits are tried on."""
        return self.measure(self.model)

    @cached_property
    def figures(self) -> Figures:
        """The live figures: `checked`, unless the corpus is so small that they are cross-validated."""
        if self.validated is None:
            return self.checked
        documents = self.documents
        return Figures(Source.CROSS_VALIDATION, documents.checking_rows, documents.checking, self.validated)

    def measure(self, model: Model) -> Figures:
        documents = self.documents
        source = Source.HELD_BACK if documents.holds_back else Source.TRAINING
        verdicts = model.classify(documents.checking.index)
        return Figures(source, documents.checking_rows, documents.checking, verdicts)

    def edited(self, due: Due, **changes: Any) -> "State":
        """With these fields changed, the rest made to agree with them, and at least `due` left to do."""
        changes.setdefault("final", None)
        state = replace(self, **changes)
        documents = state.documents.with_rule_classes(state.edits.shown.used_classes)
        if state.working is None:
            return replace(state, documents=documents)
        if documents is not self.documents:
            due, state = Due.RULES, replace(state, validated=None, mined=None)
        if due == Due.WEIGHTS and state.settings.method == "paper":
            due = Due.FIGURES
        if due == Due.FIGURES and documents.holds_back:
            due = Due.NOTHING
        working = state.model.with_classes(documents.classes)
        return replace(state, documents=documents, working=working, due=max(due, self.due))

    def forget_figures(self) -> None:
        for name in ("checked", "figures"):
            vars(self).pop(name, None)


class Change(NamedTuple):
    """What a command returns: a step of the history."""

    label: str
    state: State
