"""A trained model. Every method gives one of these, so all classify and explain in the same way."""

from collections.abc import Mapping, Sequence
from copy import copy
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import compress
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from baca_gui.corpus.column_table import Cells, ColumnTable
from baca_gui.corpus.index import TextIndex
from baca_gui.progress import SILENT, Progress
from baca_gui.rules.calibration import Calibration, Standing
from baca_gui.rules.matching import CompiledRules, Matcher, Matches
from baca_gui.rules.rule_set import RuleSet
from baca_gui.rules.strength import LengthFactor
from baca_gui.rules.text_classifier import TextClassifier
from baca_gui.rules.vote_table import VoteTable
from baca_gui.rules.votes import ABOVE_ZERO, NEVER, WHEN_TIED, DecisionKind, Predictions, count_votes
from baca_gui.settings import MAX_MARGIN
from baca_gui.text.analyzer import Analyzer

_PREFIXES = {
    DecisionKind.ALWAYS: "always: ",
    DecisionKind.TIE: "tie: ",
    DecisionKind.NO_MATCH: "no rule matched",
    DecisionKind.WEAK: "too little evidence",
}


class Shift(NamedTuple):
    """What is added to a class's baseline, so that it catches as much as its target recall asks."""

    label: str
    amount: float
    reached: bool = True
    """If not, no shift was shown to give the target, and this one catches most."""


def shifts_by_class(shifts: Sequence[Shift], classes: Sequence[str]) -> NDArray[np.float64]:
    amounts = {each.label: each.amount for each in shifts}
    return np.array([amounts.get(name, 0.0) for name in classes])


class Margins(NamedTuple):
    """The least margins to decide by. `MAX_MARGIN` stands for a target precision that is out of reach."""

    default: float = 0.0
    by_class: tuple[tuple[str, float], ...] = ()
    shifts: tuple[Shift, ...] = ()


@dataclass(frozen=True, eq=False)
class Model:
    """`score(class) = baseline + length factor * sum(weight * strength)` over the class's matching rules."""

    rules: RuleSet
    analyzer: Analyzer
    baselines: NDArray[np.float64]
    length_factor: LengthFactor | None
    multi_label: bool = False
    min_margin: float = 0.0
    class_margins: tuple[tuple[str, float], ...] = ()
    """For these classes, in place of `min_margin`."""
    shifts: tuple[Shift, ...] = ()
    calibration: Calibration | None = None
    """None where there was nothing fair to fit it on. A project's current one is in `State.calibrated`."""

    @property
    def classes(self) -> tuple[str, ...]:
        return self.rules.classes

    @property
    def counts_votes(self) -> bool:
        """Whether a score is a plain sum of weights, in which neither strength nor length counts."""
        return self.length_factor is None

    @property
    def unfitted_weight(self) -> float:
        """What a rule weighs until a fit, if any, says otherwise."""
        return 1.0 if self.counts_votes else 0.0

    def with_rules(self, rules: RuleSet) -> "Model":
        return replace(self, rules=rules)

    def with_calibration(self, calibration: Calibration | None) -> "Model":
        """It shares the tables that this model has prepared."""
        if calibration == self.calibration:
            return self
        model = copy(self)
        vars(model).update(vars(self), calibration=calibration)
        return model

    def decides_like(self, other: "Model | None") -> bool:
        """Whether it is that model, but for its calibration."""
        if other is None or self.margins != other.margins:
            return False
        return self.rules is other.rules and self.baselines is other.baselines

    def without_importance(self, terms: set[str]) -> "Model":
        """With no trace of these terms in its length factor, unless a rule still uses them."""
        factor = self.length_factor
        if factor is None or factor.importance is None:
            return self
        gone = terms.difference(self.rules.compacted().terms)
        kept = [term not in gone for term, _ in factor.importance]
        importance, spellings = (
            tuple(compress(factor.importance, kept)),
            tuple(compress(factor.spellings, kept)),
        )
        return replace(self, length_factor=replace(factor, importance=importance, spellings=spellings))

    @property
    def margins(self) -> Margins:
        return Margins(self.min_margin, self.class_margins, self.shifts)

    def with_margins(self, margins: Margins) -> "Model":
        if margins == self.margins:
            return self
        return replace(
            self, min_margin=margins.default, class_margins=margins.by_class, shifts=margins.shifts
        )

    def with_classes(self, classes: tuple[str, ...]) -> "Model":
        """A class that goes takes its rules along; a new one starts with the lowest baseline."""
        if classes == self.classes:
            return self
        known = dict(zip(self.classes, self.baselines.tolist(), strict=True))
        baselines = np.array([known.get(name, min(known.values(), default=0.0)) for name in classes])
        return replace(self, rules=self.rules.with_classes(classes), baselines=baselines)

    def with_classes_mapped(self, mapping: Mapping[str, str | None], classes: tuple[str, ...]) -> "Model":
        """After classes were renamed, merged or dropped. A merged class takes the higher of two weights."""
        names = tuple(mapping.get(name, name) or "" for name in self.classes)
        rules = replace(self.rules, classes=names).with_classes(classes)
        heaviest_first = np.argsort(-rules.weight, kind="stable")
        kept = np.sort(heaviest_first[np.unique(rules.ids[heaviest_first], return_index=True)[1]])
        baselines = [
            self.baselines.max(where=[old == name for old in names], initial=self.baselines.min())
            for name in classes
        ]
        return replace(self, rules=rules.take(kept), baselines=np.array(baselines))

    def classify(self, index: TextIndex, progress: Progress = SILENT, reasons: bool = True) -> Predictions:
        """Without `reasons`, the strongest rules are not looked for, which is quicker."""
        factor = self.length_factors(index)

        def count(start: int, stop: int, matches: Matches) -> Predictions:
            return self.count(matches, factor[start:stop], reasons)

        return Predictions.joined(self.matcher(index, not self.counts_votes).map_batches(count, progress))

    def classify_texts(
        self,
        texts: Sequence[str],
        progress: Progress = SILENT,
        reasons: bool = True,
        columns: Cells | ColumnTable | None = None,
    ) -> Predictions:
        if classifier := self._text_classifier:
            return classifier.predictions(texts, progress, reasons)
        return self.classify(TextIndex.build(texts, self.analyzer, progress, columns), progress, reasons)

    def first_labels(self, texts: Sequence[str], columns: Cells | None = None) -> NDArray[np.int32]:
        """The `label` of `classify_texts`, with no room taken for every text's scores."""
        if classifier := self._text_classifier:
            return classifier.first_labels(texts)
        return self.classify_texts(texts, reasons=False, columns=columns).label

    @cached_property
    def _text_classifier(self) -> TextClassifier | None:
        """None if a rule needs an index: its vocabulary, the original text or other columns."""
        rules = self._compiled
        if rules.trees or (rules.found_places[:-1] >= 0).any():
            return None
        votes = self.vote_table, self._several, self.min_margins
        return TextClassifier(self.analyzer, rules, self.length_factor, votes)

    def __getstate__(self) -> dict[str, Any]:
        # A pickled model takes no trace of documents' words along.
        return {name: value for name, value in vars(self).items() if name != "_text_classifier"}

    def length_factors(self, index: TextIndex) -> NDArray[np.float64]:
        return self.length_factor.of(index) if self.length_factor else np.ones(len(index))

    def matcher(self, index: TextIndex, counting: bool = True) -> Matcher:
        """Its matches name the groups of the vote table."""
        return Matcher(self._compiled, index, counting)

    @cached_property
    def _compiled(self) -> CompiledRules:
        return CompiledRules(self.rules, self.vote_table.rows[self.vote_table.starts[:-1]])

    def count(self, matches: Matches, factor: NDArray[np.float64], reasons: bool = True) -> Predictions:
        return Predictions(
            *count_votes(matches, factor, self.vote_table, self._several, self.min_margins, reasons)
        )

    @property
    def _several(self) -> int:
        return NEVER if not self.multi_label else WHEN_TIED if self.counts_votes else ABOVE_ZERO

    @cached_property
    def min_margins(self) -> NDArray[np.float64]:
        """The least margin by which each class is given."""
        own = dict(self.class_margins)
        return np.array([own.get(name, self.min_margin) for name in self.classes], float)

    @cached_property
    def class_shifts(self) -> NDArray[np.float64]:
        return shifts_by_class(self.shifts, self.classes)

    @property
    def shifted_baselines(self) -> NDArray[np.float64]:
        """Each class's score before any rule fires."""
        return self.baselines + self.class_shifts

    @cached_property
    def vote_table(self) -> VoteTable:
        return VoteTable.of(self.rules, self.shifted_baselines, by_strength=not self.counts_votes)

    def confidence(self, predictions: Predictions) -> NDArray[np.float64]:
        """The chance that each document's labels are right, to three decimals. NaN without a label."""
        if self.calibration is None:
            return np.full(len(predictions), np.nan)
        chances = self.calibration.of_leaders(Standing.of(predictions, self.counts_votes), self.classes)
        return np.where(predictions.label < 0, np.nan, chances.round(3))

    def label_names(self, predictions: Predictions) -> list[tuple[str, ...]]:
        """Each document's labels, the best first."""
        single = [*((name,) for name in self.classes), ()]
        names = [single[label] for label in predictions.label.tolist()]
        for row in np.flatnonzero(predictions.chosen.sum(axis=1) > 1) if self.multi_label else ():
            labels = np.flatnonzero(predictions.chosen[row])
            ranked = labels[np.argsort(-predictions.points[row, labels], kind="stable")]
            names[row] = tuple(dict.fromkeys([*names[row], *(self.classes[label] for label in ranked)]))
        return names

    def reason_texts(self, predictions: Predictions) -> list[str]:
        """For each document, one line that says why."""
        used = np.zeros(len(self.rules) + 1, bool)
        used[predictions.reasons] = True
        rows = np.flatnonzero(used[:-1])
        # The spare last item is for the padding.
        first, later = np.full((2, len(used)), "", object)
        first[rows] = self.rules.take(rows).compacted().texts()
        later[rows] = "; " + first[rows]
        prefixes = np.array([_PREFIXES.get(kind, "") for kind in DecisionKind], object)
        joined = prefixes[predictions.basis] + first[predictions.reasons[:, 0]]
        for column in predictions.reasons.T[1:]:
            joined += later[column]
        lines: list[str] = joined.tolist()
        unsure = np.flatnonzero(predictions.basis == DecisionKind.UNSURE)
        leaders = np.argsort(-predictions.points[unsure], axis=1, kind="stable")[:, :2]
        for row, labels in zip(unsure.tolist(), leaders.tolist(), strict=True):
            why = (
                "target precision out of reach"
                if self.min_margins[labels[0]] >= MAX_MARGIN
                else "too close to call"
            )
            lines[row] = f"{why}: {' or '.join(self.classes[label] for label in labels)}"
        return lines
