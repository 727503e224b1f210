"""Why a document did not get some other class, and what would have given it that one."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from baca_gui.rules.conditions import Batch, Condition, Not, Within, Word, WordList
from baca_gui.rules.explanation import Explanation
from baca_gui.rules.rule_set import Flag, RuleSet
from baca_gui.rules.vote_table import POINTS
from baca_gui.rules.votes import DecisionKind
from baca_gui.text.languages import function_words


class NearMisses(NamedTuple):
    """The class's rules that partly match and lack one word or condition, those that would add most first."""

    rules: RuleSet
    lacking: list[str]
    gains: NDArray[np.float64]
    """What each would add if it matched once."""


def _own_words(part: Condition) -> list[Word]:
    """Without the entries of a list, and the words of another column."""
    if isinstance(part, WordList | Within):
        return []
    return [part] if isinstance(part, Word) else [word for each in part.parts for word in _own_words(each)]


def _is_begun(part: Condition, batch: Batch, stop_words: set[str]) -> bool:
    if isinstance(part, Not):
        return False
    words = (word for word in _own_words(part) if word.text not in stop_words)
    return any(each.evaluate(batch)[0][0] for each in (part, *words))


@dataclass(frozen=True, eq=False)
class WhyNot:
    explanation: Explanation
    label: str

    @property
    def _column(self) -> int:
        return self.explanation.model.classes.index(self.label)

    @property
    def _has_vote(self) -> bool:
        rules = self.explanation.rules
        return bool(((rules.labels == self._column) & rules.voting & (rules.weight > 0)).any())

    @property
    def gap(self) -> float:
        """What the class's score lacks: to reach the best, or 0 where each class is decided on its own."""
        model, points = self.explanation.model, self.explanation.verdict.points[0]
        alone = model.multi_label and not model.counts_votes
        label = self.explanation.verdict.label[0]
        best = 0 if alone else points[label] if label >= 0 else points.max()
        return float(best - points[self._column]) / POINTS

    def near_misses(self) -> NearMisses:
        model, index = self.explanation.model, self.explanation.passage.index
        rules = model.rules.take(
            (model.rules.labels == self._column) & model.rules.voting & (model.rules.weight > 0)
        ).compacted()
        # An unknown term and the padding both pick the appended place.
        terms = index.term_ids_of(rules.terms)
        to_mined, to_written = (
            np.append(np.append(each.document_frequency == 0, True)[terms], False)[rules.words]
            for each in (index, index.as_written)
        )
        absent = np.where(rules.has(Flag.WRITTEN)[:, None], to_written, to_mined)
        rows = np.flatnonzero((absent.sum(axis=1) == 1) & (rules.lengths > 1))
        words = rules.words[rows, absent[rows].argmax(axis=1)]
        lacking = dict(zip(rows.tolist(), (rules.spellings[word] for word in words.tolist()), strict=True))

        trees = np.flatnonzero(rules.lengths == 0)
        listed = (*model.analyzer.stop_words, *function_words(model.analyzer.language))
        stop_words = {word.term for word in model.analyzer.typed_words("\n".join(listed))}
        inner = [word for tree in rules.expressions[trees] for word in _own_words(tree)]
        batch = Batch([*rules.expressions[trees], *inner], index, 0, 1)
        for row in trees.tolist():
            parts = rules.expressions[row].conjuncts()
            failed = [part for part in parts if not part.evaluate(batch)[0][0]]
            # Something that it asks for must be there, as one word of a phrase may be.
            if len(failed) == 1 and any(_is_begun(part, batch, stop_words) for part in parts):
                lacking[row] = failed[0].written()
        rows = np.fromiter(lacking, np.intp)
        rows = rows[np.lexsort((-rules.support[rows], -rules.weight[rows]))]
        gains = rules.weight[rows] * self.explanation.length_factor
        return NearMisses(rules.take(rows), [lacking[row] for row in rows.tolist()], gains)

    def obstacles(self) -> NDArray[np.intp] | None:
        """The fewest lines of the ledger without which this class would win; None if no removal is enough."""
        explanation, column = self.explanation, self._column
        rules, points, scores = explanation.rules, explanation.points, explanation.verdict.points[0]
        own = rules.labels == column
        if not self._has_vote or (explanation.model.multi_label and not explanation.model.counts_votes):
            return None
        # The ledger has the largest first, so a class's best lines to remove are a run from one end.
        against = np.flatnonzero(own & (points < 0))[::-1]
        targets = scores[column] - np.r_[0, np.cumsum(points[against])]
        cost = np.arange(len(targets), dtype=float)
        runs = []
        for rival in np.flatnonzero(scores >= scores[column]):
            if rival != column:
                lines = np.flatnonzero((rules.labels == rival) & rules.voting & (rules.weight > 0))
                needed = np.searchsorted(np.r_[0, np.cumsum(points[lines])], scores[rival] - targets, "right")
                if rival != explanation.model.vote_table.default_label:
                    # A class that has lost all its votes cannot win, whatever its baseline.
                    needed = needed.clip(max=len(lines))
                cost += np.where(needed > len(lines), np.inf, needed)
                runs.append((lines, needed))
        best = int(cost.argmin())
        if np.isinf(cost[best]):
            return None
        overriding = np.flatnonzero(rules.has(Flag.ALWAYS) & ~own)
        return np.sort(np.concatenate([overriding, against[:best], *(run[: n[best]] for run, n in runs)]))

    @property
    def summary(self) -> str:
        explanation = self.explanation
        if self.label in explanation.labels:
            return "It has this label."
        if explanation.basis == DecisionKind.ALWAYS and not explanation.model.multi_label:
            return "An “always” rule for another class overrides the vote."
        if not self._has_vote:
            return "No rule that votes for it matched."
        if self.gap > 0:
            return f"Its score is {self.gap:g} short."
        if explanation.basis == DecisionKind.UNSURE:
            return "It leads, but by too little to decide."
        return "It ties, but is not ahead."
