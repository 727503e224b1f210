"""BACA as published: every frequent set of a class's words is a rule, and every rule has one vote.

`mine` finds each class's word sets down to the floor of its support range. `fit` picks the rules among
them, quickly enough to follow a slider.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from baca_gui.corpus.bit_table import BitTable
from baca_gui.errors import BacaError
from baca_gui.learning.method import TrainingInput, TrainingResult
from baca_gui.learning.mining.class_words import class_words
from baca_gui.learning.mining.frequent_sets import SetSearch, WordSets, mine_within_budget, some_supports
from baca_gui.progress import SILENT, Progress
from baca_gui.rules.model import Model
from baca_gui.rules.rule_set import Flag, RuleSet
from baca_gui.settings import SETTINGS, Settings
from baca_gui.wording import counted

# Besides the floors, what decides which sets are mined.
MINING_SETTINGS = (
    "word_repetition",
    "document_repetition",
    "stop_word_share",
    "min_confidence",
    "max_words",
    "most_word_sets",
)
# How many budgets' worth of sets are counted, so that a slider can move far before mining is needed again.
SURPLUS = 4  # By judgement.


@dataclass(frozen=True, eq=False)
class Overflow:
    """Proof that the next length does not fit the budget: each class has at least `sets` of this support."""

    labels: NDArray[np.int64]
    supports: NDArray[np.int64]
    sets: NDArray[np.int64]

    def min_sets(self, floors: NDArray[np.int64]) -> int:
        return int(self.sets[self.supports >= floors[self.labels]].sum())


@dataclass(frozen=True, eq=False)
class PaperCandidates:
    settings: Settings
    rules: RuleSet
    """Each class's word sets that reach its floor, in ranked order."""
    longest: int
    by_support: NDArray[np.intp]
    """The rows of the confident candidates: by class, then by length, then the best supported first."""
    places: NDArray[np.int64]
    """Their `_place`, ascending, so that a threshold is a search and not a pass over all of them."""
    set_numbers: NDArray[np.intp]
    """Equal for candidates with the same words."""
    by_id: NDArray[np.intp]
    overflow: Overflow | None
    notices: tuple[str, ...]

    def serves(self, settings: Settings) -> bool:
        if any(getattr(settings, name) != getattr(self.settings, name) for name in MINING_SETTINGS):
            return False
        floors, mined = (_ranges(each, self.rules.classes)[1] for each in (settings, self.settings))
        if (floors < mined).any():
            return False
        # Higher floors can leave room in the budget for a length that was given up.
        return self.overflow is None or self.overflow.min_sets(floors) > settings.most_word_sets

    def rows_among(self, ids: NDArray[np.uint64]) -> NDArray[np.intp]:
        """The rows that have these ids, found without a pass over all the candidates."""
        places = np.searchsorted(self.rules.ids, ids, sorter=self.by_id)
        inside = places < len(self.by_id)
        rows = self.by_id[places[inside]]
        return rows[self.rules.ids[rows] == ids[inside]]


def mine(inputs: TrainingInput, progress: Progress = SILENT) -> PaperCandidates:
    examples, settings = inputs.examples, inputs.settings
    words = class_words(examples, settings, inputs.allowed, progress, inputs.class_bans)
    columns = words.table.columns(words.frequent, progress)
    searches = [
        SetSearch(columns, int(floor), words.of_class(label)[0], words.table.positions_of(label))
        for label, floor in enumerate(_ranges(settings, examples.classes)[1])
    ]
    found = mine_within_budget(searches, settings.max_words, settings.most_word_sets, progress)
    longest, cut = found[0].max_length, found[0].cut
    overflow = _overflow(searches, found, settings.most_word_sets, progress) if cut else None
    rules = _counted_rules(inputs, found, progress)
    set_numbers = np.unique(rules.keys, return_inverse=True)[1]
    progress.check()
    has_words = np.zeros(len(examples), bool)
    has_words[columns.indices] = True
    notices = _emptiness_notices(settings, has_words) + ((_budget_notice(settings, longest),) if cut else ())
    places = _place(rules.labels * np.int64(longest) + rules.lengths - 1, rules.support)
    confident = np.flatnonzero(rules.confidence >= settings.min_confidence)
    by_support = confident[np.argsort(places[confident])]
    by_id = np.argsort(rules.ids)
    return PaperCandidates(
        settings, rules, longest, by_support, places[by_support], set_numbers, by_id, overflow, notices
    )


def fit(candidates: PaperCandidates, inputs: TrainingInput, progress: Progress = SILENT) -> TrainingResult:
    progress.check()
    examples, settings = inputs.examples, inputs.settings
    if not candidates.serves(settings):
        raise BacaError("These settings need word sets that were not mined: train again.")
    chosen = _chosen(candidates, settings)
    # A vote against, pinned under another method, stays one.
    untyped = ~inputs.kept.has(Flag.FIXED)
    kept = inputs.kept.changed(untyped, weight=np.where(inputs.kept.weight[untyped] < 0, -1.0, 1.0))
    chosen[candidates.rows_among(np.concatenate([inputs.barred, kept.ids]))] = False
    rules = candidates.rules.take(chosen).joined(kept)
    baselines = np.zeros(len(examples.classes))
    model = Model(rules, examples.index.analyzer, baselines, None, examples.multi_label, settings.min_margin)
    return TrainingResult(model, candidates.notices + (() if len(rules) else (_no_rules_notice(),)))


def _ranges(settings: Settings, classes: Sequence[str]) -> NDArray[np.int64]:
    """Each class's start, then each class's floor."""
    ranges = [settings.paper_support.of(name) for name in classes]
    return np.array([[each.start for each in ranges], [each.floor for each in ranges]], np.int64)


def _place(cell: NDArray[np.integer], support: NDArray[np.integer] | int) -> NDArray[np.int64]:
    """`cell` is a position in a table of classes by lengths."""
    return (cell.astype(np.int64) << 32) - support


def _chosen(candidates: PaperCandidates, settings: Settings) -> NDArray[np.bool_]:
    rules, places = candidates.rules, candidates.places
    starts, floors = _ranges(settings, rules.classes)[:, :, None]
    cells = np.arange(len(rules.classes) * candidates.longest)
    firsts, ends = places.searchsorted(_place(cells - 1, 0)), places.searchsorted(_place(cells, 0))
    best = np.zeros(len(cells), np.int64)
    best[firsts < ends] = rules.support[candidates.by_support[firsts[firsts < ends]]]
    # A class's threshold drops until a length has a rule, never below the floor, and never rises again.
    thresholds = np.minimum.accumulate(best.reshape(len(floors), -1).clip(floors, starts), axis=1)
    lasts = places.searchsorted(_place(cells, thresholds.ravel()), "right")
    rows = np.concatenate(
        [candidates.by_support[first:last] for first, last in zip(firsts, lasts, strict=True)]
    )
    # Only now are the sets that several classes claim deleted: they have already set the thresholds.
    claimed = candidates.set_numbers[rows]
    chosen = np.zeros(len(rules), bool)
    chosen[rows] = np.bincount(claimed)[claimed] == 1
    return chosen


def _counted_rules(inputs: TrainingInput, found: Sequence[WordSets], progress: Progress) -> RuleSet:
    progress.report("Counting each rule's documents")
    examples = inputs.examples
    labels = np.repeat(np.arange(len(found)), [len(each) for each in found])
    word_sets = np.full((len(labels), max(each.words.shape[1] for each in found)), -1, np.int32)
    for each, first in zip(found, np.searchsorted(labels, np.arange(len(found))), strict=True):
        word_sets[first : first + len(each), : each.words.shape[1]] = each.words
    support = np.concatenate([each.supports for each in found])
    confidence = np.concatenate([each.inside_supports for each in found]) / support
    rules = RuleSet.from_word_sets(
        examples.index, examples.classes, labels, word_sets, support=support, confidence=confidence
    )
    progress.check()
    order = np.argsort(rules.keys)
    rules = rules.take(order)
    _, distinct, set_numbers = np.unique(rules.keys, return_index=True, return_inverse=True)
    # In a new document a word counts at its first occurrence, so a rule fires more often than its support.
    fires_on = BitTable.of(examples, 1, progress).count_sets(word_sets[order[distinct]], progress)
    # Already in order of keys, the rules are ranked soon enough for Cancel.
    rules = rules.changed(fires_on=fires_on[set_numbers]).ranked()
    progress.check()
    return rules


def _overflow(
    searches: Sequence[SetSearch], found: Sequence[WordSets], budget: int, progress: Progress
) -> Overflow:
    tallies, surplus = [], 0
    for label, (search, sets) in enumerate(zip(searches, found, strict=True)):
        progress.report("Counting the longer word sets")
        supports = sets.supports
        if surplus <= SURPLUS * budget:
            longer = some_supports(search, sets.max_length + 1, budget + 1, progress)
            supports, surplus = np.concatenate([supports, longer]), surplus + len(longer)
        values, counts = np.unique(supports, return_counts=True)
        tallies.append(np.stack([np.full(len(values), label), values, counts]))
    return Overflow(*np.concatenate(tallies, axis=1))


def _named(setting: str) -> str:
    return f'"{SETTINGS[setting].label}" ({setting})'


def _emptiness_notices(settings: Settings, has_words: NDArray[np.bool_]) -> tuple[str, ...]:
    empty = int(np.count_nonzero(~has_words))
    if settings.word_repetition == 1 or 2 * empty <= len(has_words):
        return ()
    return (
        f"In {empty:,} of {counted(len(has_words), 'document')} no word that rules may use occurs "
        f"{settings.word_repetition} times, so they add nothing: for short texts, "
        f"set {_named('word_repetition')} to 1.",
    )


def _budget_notice(settings: Settings, longest: int) -> str:
    return (
        f"Rules of {longest + 1} words would pass the limit of "
        f"{counted(settings.most_word_sets, 'word set')}, so the model has all rules of up to "
        f"{counted(longest, 'word')} and no longer ones: for longer rules, raise the support or "
        f"{_named('most_word_sets')}, or remove duplicate documents and repeated lines."
    )


def _no_rules_notice() -> str:
    return (
        "No word set is frequent enough and belongs to one class alone, so there are no rules: "
        f"lower the support or {_named('min_confidence')}, or add documents."
    )
