"""Why a document got its label: a ledger of the very matches and points that the vote counted."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from baca_gui.corpus.column_table import ColumnTable
from baca_gui.rules.calibration import Calibration, Standing, percent
from baca_gui.rules.marks import Mark, Passage
from baca_gui.rules.model import Model
from baca_gui.rules.rule_set import Flag, RuleSet
from baca_gui.rules.strength import STRENGTH
from baca_gui.rules.vote_table import POINTS
from baca_gui.rules.votes import DecisionKind, Predictions, rule_points
from baca_gui.settings import MAX_MARGIN
from baca_gui.text.analyzer import TextWord
from baca_gui.text.ignored import ignored_spans
from baca_gui.text.kinds import DESCRIPTIONS, WordKind
from baca_gui.wording import listed


class LedgerLine(NamedTuple):
    """One line of the ledger. `score` is weight × strength × the length factor, to three decimals."""

    rule: str
    label: str
    weight: float
    occurrences: int
    strength: float
    score: float


@dataclass(frozen=True, eq=False, repr=False)
class Explanation:
    model: Model
    passage: Passage
    verdict: Predictions
    """Of this one document."""
    length_factor: float
    rules: RuleSet
    """Those that fired, "always" rules first and then the largest score first."""
    counts: NDArray[np.uint16]
    points: NDArray[np.int64]
    calibrate: Callable[[], Calibration | None] | None = None
    """For a model whose calibration is fitted only when a confidence is asked for."""

    @property
    def text(self) -> str:
        return self.passage.text

    @property
    def labels(self) -> tuple[str, ...]:
        return self.model.label_names(self.verdict)[0]

    @property
    def label(self) -> str | None:
        return next(iter(self.labels), None)

    @property
    def basis(self) -> DecisionKind:
        return DecisionKind(int(self.verdict.basis[0]))

    @property
    def margin(self) -> float:
        return float(self.verdict.margin[0])

    @property
    def _calibrated(self) -> Model:
        return self.model.with_calibration(self.calibrate()) if self.calibrate else self.model

    @cached_property
    def confidence(self) -> float | None:
        """The chance that the labels are right. None without a label, or where it is not known."""
        confidence = float(self._calibrated.confidence(self.verdict)[0])
        return None if np.isnan(confidence) else confidence

    @cached_property
    def probabilities(self) -> dict[str, float]:
        """Each class's chance. Empty where the chances are not known."""
        model = self._calibrated
        if model.calibration is None or self.basis == DecisionKind.NO_MATCH:
            return {}
        (chances,) = model.calibration.probabilities(
            Standing.of(self.verdict, model.counts_votes), model.classes
        )
        return (
            {}
            if np.isnan(chances).any()
            else dict(zip(model.classes, chances.round(3).tolist(), strict=True))
        )

    @property
    def scores(self) -> dict[str, float]:
        """Each is the class's baseline plus the scores of its lines in the ledger."""
        return dict(zip(self.model.classes, self.verdict.scores[0].tolist(), strict=True))

    @property
    def shifts(self) -> dict[str, float]:
        """The part of a class's baseline that a target recall has added."""
        return {each.label: each.amount for each in self.model.shifts if each.amount}

    @property
    def baselines(self) -> dict[str, float]:
        return dict(zip(self.model.classes, (self.model.vote_table.baselines / POINTS).tolist(), strict=True))

    @property
    def strengths(self) -> NDArray[np.float64]:
        return np.ones(len(self.counts)) if self.model.counts_votes else STRENGTH[self.counts]

    @cached_property
    def ledger(self) -> list[LedgerLine]:
        rules = self.rules
        labels = [rules.classes[label] for label in rules.labels.tolist()]
        numbers = (np.where(rules.voting, rules.weight, 0), self.counts, self.strengths, self.points / POINTS)
        return list(map(LedgerLine, rules.texts(), labels, *(column.tolist() for column in numbers)))

    @cached_property
    def marks(self) -> list[Mark]:
        """Each word that a rule used, with the class for which it did most."""
        worth = np.where(self.rules.has(Flag.ALWAYS), np.inf, self.points)
        return self.passage.marks(self.rules, worth)

    @cached_property
    def dropped(self) -> list[TextWord]:
        """The words that a TFP model's projection onto its dictionary left out."""
        factor = self.model.length_factor
        if factor is None or factor.importance is None:
            return []
        dictionary, marked = dict(factor.importance), {mark.start for mark in self.marks}
        plain = (word for word in self.passage.words if not word.kind)
        return [word for word in plain if word.term not in dictionary and word.start not in marked]

    @cached_property
    def ignored(self) -> list[tuple[str, str]]:
        """The stretches of the text that mined rules do not see, each with what it is. Tags are left out."""
        spans = ignored_spans(self.text, self.model.analyzer)
        told = ((self.text[start:end], kind) for start, end, kind in spans if kind != WordKind.MARKUP)
        return [(" ".join(text.split()), DESCRIPTIONS[kind]) for text, kind in told if not text.isspace()]

    @property
    def leaders(self) -> list[str]:
        """The classes that are level with the label given."""
        points = self.verdict.points[0]
        level = np.flatnonzero(points == points[self.verdict.label[0]])
        return [self.model.classes[label] for label in level]

    @property
    def summary(self) -> str:
        return self.summary_naming(str)

    def summary_naming(self, name: Callable[[str], str]) -> str:
        """`name` wraps the user's words, which a screen must keep apart from the sentence around them."""
        labels = listed(map(name, self.labels), most=20)
        if reason := self._special_reason(labels, name):
            return reason if self.confidence is None else f"{reason} Confidence: {percent(self.confidence)}."
        if self.confidence is None:
            return f"Labelled {labels} by a margin of {self.margin:g}."
        return f"Labelled {labels}, with {percent(self.confidence)} confidence."

    def _special_reason(self, labels: str, name: Callable[[str], str]) -> str:
        match self.basis:
            case DecisionKind.NO_MATCH if len(self.rules):
                return "Only votes against matched, so there is no label."
            case DecisionKind.NO_MATCH:
                return "No rule matched, so there is no label."
            case DecisionKind.WEAK:
                return "The rules that matched are too weak, so there is no label."
            case DecisionKind.UNSURE:
                return self._too_close(name)
            case DecisionKind.OTHERWISE if (self.points > 0).any():
                return f"Labelled {labels} by the OTHERWISE rule, as the other votes are too weak."
            case DecisionKind.OTHERWISE:
                return f"Labelled {labels} by the OTHERWISE rule, as no rule voted for a class."
            case DecisionKind.ALWAYS:
                return f"Labelled {labels} by the “always” rule {name(self.rules.text(0))}."
            case DecisionKind.TIE if len(self.labels) == 1:
                tied = listed(map(name, self.leaders))
                return f"A tie between {tied}: it goes to {labels}, whose rules are right more often."
            case DecisionKind.TIE:
                return f"A tie, so it is labelled {labels}."
        scores = self.scores
        if scores[highest := max(scores, key=scores.__getitem__)] > scores[self.labels[0]]:
            return f"Labelled {labels}: {listed([name(highest)])} scores more, but no rule votes for it."
        return ""

    def _too_close(self, name: Callable[[str], str]) -> str:
        model = self.model
        short = np.flatnonzero(model.min_margins > self.margin)
        label = short[self.verdict.points[0, short].argmax()]
        if model.min_margins[label] >= MAX_MARGIN:
            return (
                f"No label: the target precision is out of reach for {listed([name(model.classes[label])])}."
            )
        if self.probabilities and not model.multi_label:
            leader = max(self.scores, key=self.scores.__getitem__)
            chance = percent(self.probabilities[leader])
            return f"No label: too close to call. {listed([name(leader)])} leads, with {chance} confidence."
        return f"No label: a margin of {self.margin:g} is below the {model.min_margins[label]:g} needed."

    @property
    def _dropped_spellings(self) -> list[str]:
        return list(dict.fromkeys(self.text[word.start : word.end] for word in self.dropped))

    def to_json(self) -> dict[str, Any]:
        return {
            "label": self.label,
            "labels": list(self.labels),
            "basis": self.basis.name.lower(),
            "summary": self.summary,
            "margin": self.margin if np.isfinite(self.margin) else None,
            "confidence": self.confidence,
            "probabilities": self.probabilities,
            "scores": self.scores,
            "baselines": self.baselines,
            **({"baseline_shifts": self.shifts} if self.shifts else {}),
            "length_factor": self.length_factor,
            "dropped": self._dropped_spellings,
            "ignored": [{"text": text, "as": kind} for text, kind in self.ignored],
            "ledger": [
                {"class" if name == "label" else name: value for name, value in entry._asdict().items()}
                for entry in self.ledger
            ],
        }

    def __repr__(self) -> str:
        return f"<Explanation: {self.summary}>"

    def __str__(self) -> str:
        lines: dict[str, list[str]] = {name: [] for name in self.model.classes}
        for entry in self.ledger:
            lines[entry.label].append(f"  {entry.score:+9.3f}  {entry.rule}")
        scores, baselines = self.scores, self.baselines
        shifts = {name: f", with {amount:+.3f} to catch more" for name, amount in self.shifts.items()}
        for name, baseline in baselines.items():
            if lines[name] or name in self.labels:
                lines[name].append(f"  {baseline:+9.3f}  (baseline{shifts.get(name, '')})")
        blocks = [
            "\n".join([f"{name}: {scores[name]:.3f}", *lines[name]])
            for name in sorted(scores, key=lambda name: (name not in self.labels, -scores[name]))
            if lines[name]
        ]
        if self.dropped:
            blocks.append(f"Not in the dictionary: {', '.join(self._dropped_spellings)}")
        if self.ignored:
            blocks.append(f"Ignored: {', '.join(dict.fromkeys(kind for _, kind in self.ignored))}")
        return "\n\n".join([self.summary, *blocks])


def explain(model: Model, text: str, columns: ColumnTable | None = None) -> Explanation:
    """`columns` has the document's one row, and is needed if a rule reads a column."""
    passage = Passage(text, model.analyzer, columns or ColumnTable(size=1))
    vote_table, matches = model.vote_table, model.matcher(passage.index).batch(0, 1)
    factor = model.length_factors(passage.index)
    verdict = model.count(matches, factor)

    match, fired = vote_table.spread(matches)
    rows, counts, weight = vote_table.rows[fired], matches.counts[match], vote_table.weight[fired]
    points = rule_points(weight, vote_table.strength[counts], factor[0])
    order = np.lexsort((rows, -points, weight != 0))
    rows, counts, points = rows[order], counts[order], points[order]
    if verdict.basis[0] == DecisionKind.OTHERWISE:
        rows, counts, points = (
            np.insert(rows, 0, vote_table.otherwise),
            np.insert(counts, 0, 1),
            np.insert(points, 0, 0),
        )
    return Explanation(model, passage, verdict, float(factor[0]), model.rules.take(rows), counts, points)
