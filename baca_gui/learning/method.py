"""What every method is given, and what it gives back."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from importlib import import_module
from typing import Protocol, cast

import numpy as np
from numpy.typing import NDArray

from baca_gui.corpus.examples import Examples
from baca_gui.progress import Progress
from baca_gui.rules.edits import Edits, terms_of
from baca_gui.rules.model import Model
from baca_gui.rules.rule_set import RuleSet
from baca_gui.settings import Settings
from baca_gui.settings.weighted import Size


@dataclass(frozen=True, eq=False)
class TrainingInput:
    examples: Examples
    """All labelled, except for a method that `reads_pool`. A class may have no document."""
    settings: Settings
    allowed: NDArray[np.bool_]
    """By term id: the words that mined rules may use."""
    class_bans: tuple[tuple[int, int], ...] = ()
    """(term id, class number): words that one class's mined rules may not use."""
    kept: RuleSet = field(default_factory=RuleSet.empty)
    """The expert's voting rules, with their counts. They are exempt from thresholds and from the rule
    budget, and stand in the result with fitted weights, or with their own if they are flagged FIXED."""
    barred: NDArray[np.uint64] = field(default_factory=lambda: np.empty(0, np.uint64))
    """Ids that no mined rule may have: those of all the rules that the expert has touched."""
    stop_terms: tuple[int, ...] = ()
    """Term ids that only the language's stop list keeps out of `allowed`, so a phrase may hold them."""
    freed_terms: tuple[int, ...] = ()
    """Term ids that the expert took off the stop list."""
    banned: frozenset[str] = frozenset()
    """The stems that the expert left out for all classes. A column can hold one that no document does."""

    @classmethod
    def of(cls, examples: Examples, settings: Settings, edits: Edits | None = None) -> "TrainingInput":
        edits = edits or Edits()
        index = examples.index

        def ids(terms: set[str]) -> tuple[int, ...]:
            return tuple(sorted({index.term_id(term) for term in terms} - {-1}))

        terms = edits.banned_terms(index.analyzer)
        banned = {label: ids(each) for label, each in terms.items()}
        chosen = [*edits.stop_words_added, *(ban.word for ban in edits.bans if ban.label is None)]
        left_out = frozenset(terms_of(chosen, index.analyzer))
        stop_terms = ids(terms[None] - left_out)
        freed = ids(terms_of(edits.stop_words_removed, index.analyzer))
        allowed = np.ones(len(index.terms), bool)
        allowed[list(banned[None])] = False
        class_bans = tuple(
            (term, number) for number, name in enumerate(examples.classes) for term in banned.get(name, ())
        )
        own = edits.rules.with_classes(examples.classes)
        kept = own.take(own.voting)
        return cls(examples, settings, allowed, class_bans, kept, own.ids, stop_terms, freed, left_out)


@dataclass(frozen=True, eq=False)
class TrainingResult:
    model: Model
    notices: tuple[str, ...] = ()
    """Sentences for the user: a limit that was reached, and what to change."""


class Candidates(Protocol):
    """What `mine` found, for `fit` to choose from."""

    def serves(self, settings: Settings) -> bool:
        """Whether fitting these with `settings` gives just what mining afresh would."""


class Learner(Protocol):
    """The module that a `settings.methods.Method` names."""

    def mine(self, inputs: TrainingInput, progress: Progress) -> Candidates:
        """The slow part. It serves any `kept` and `barred`, so it can be cached across edits."""

    def fit(self, candidates: Candidates, inputs: TrainingInput, progress: Progress) -> TrainingResult: ...

    def reweigh(self, model: Model, inputs: TrainingInput, progress: Progress) -> Model:
        """Only where `Method.weights` is "refitted"."""

    def fit_sizes(
        self, candidates: Candidates, inputs: TrainingInput, sizes: Sequence[Size], progress: Progress
    ) -> Iterator[tuple[Size, Model]]:
        """Only where the method reads `rules_per_class`."""


def learner(settings: Settings) -> Learner:
    return cast(Learner, import_module(settings.chosen_method.module))
