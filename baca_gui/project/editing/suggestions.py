"""Rules that may stop one class being taken for another. Only training documents have a say in them."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from baca_gui.corpus.examples import Examples
from baca_gui.evaluation.results import Effect
from baca_gui.learning import training
from baca_gui.learning.method import TrainingInput
from baca_gui.progress import SILENT, Progress
from baca_gui.project.editing.effects import effect_of
from baca_gui.project.editing.rule_commands import write_rule
from baca_gui.project.jobs import refit, refit_for_trial, with_mined
from baca_gui.project.state import State
from baca_gui.rules.rule_set import RuleSet

# All set by judgement; no measurement of them is recorded.
MAX_SUGGESTIONS = 10
_MAX_WORDS = 250
_MIN_HITS = 3
_MIN_CONFIDENCE = 0.4
# A word must be this much commoner in the class than outside it, or a pair would read as an accident.
_MIN_LIFT = 2
# The close calls: this share of the class's documents, those where it leads its rival by least.
_CLOSE_SHARE = 0.15
_MIN_CLOSE = 12


class SuggestedRule(NamedTuple):
    text: str
    rule: RuleSet
    """One rule, with its counts on the training documents."""
    effect: Effect
    """Once the weights have been fitted around it."""


def suggest_rules(
    state: State, actual: str, given: str | None, progress: Progress = SILENT
) -> list[SuggestedRule]:
    """Rules for `actual`, the most promising first. `given` is None for documents that get no label."""
    progress.report("Looking for rules")
    state = with_mined(refit(state.measured, progress.quiet()), progress.quiet())
    rules = _mined(state, state.classes.index(actual), given, progress)
    rules = training.counted_on(rules, state.dataset.training, state.settings)
    suggested = []
    for row, text in enumerate(rules.texts()):
        progress.report("Trying each rule", row / len(rules))
        after = refit_for_trial(write_rule(state, text, actual).state, state.model.margins, progress.quiet())
        suggested.append(SuggestedRule(text, rules.take([row]), effect_of(state, after)))
    return suggested


def _mined(state: State, label: int, given: str | None, progress: Progress) -> RuleSet:
    """Words and pairs that the close calls share, and that other classes seldom have."""
    examples = state.dataset.training
    examples = examples.take(np.flatnonzero(examples.labelled))
    inside = examples.truth[:, label]
    urgency = _urgency(state, examples, label, given, progress)
    inputs = TrainingInput.of(examples, state.settings, state.edits)
    allowed = inputs.allowed.copy()
    allowed[[term for term, banned_for in inputs.class_bans if banned_for == label]] = False

    present = examples.index.matrix().sign()
    hits = inside.astype(float) @ present
    promise = (urgency @ present) * np.sqrt(hits / (examples.index.document_frequency + 1))
    outside = (examples.index.document_frequency - hits + 1) * inside.sum() / max(1, (~inside).sum())
    terms = np.flatnonzero(allowed & (promise > 0) & (hits >= np.maximum(_MIN_HITS, _MIN_LIFT * outside)))
    terms = np.array(
        sorted(terms.tolist(), key=lambda term: (-promise[term], examples.index.terms[term])), np.intp
    )
    terms = terms[:_MAX_WORDS]
    present = present[:, terms].astype(float)
    progress.check()

    # The diagonal of each table is the lone word's.
    hits, support = ((part.T @ part).toarray() for part in (present[inside], present))
    confidence = hits / (support + 1)
    alone = np.maximum.outer(confidence.diagonal(), confidence.diagonal())
    worthwhile = (confidence > alone + 0.05) | np.eye(len(terms), dtype=bool)
    first, second = np.nonzero(np.triu(worthwhile & (hits >= _MIN_HITS) & (confidence >= _MIN_CONFIDENCE)))
    word_sets = np.c_[terms[first], np.where(first == second, -1, terms[second])]
    rules = RuleSet.from_word_sets(examples.index, examples.classes, label, word_sets)
    known = rules.among(np.concatenate([state.model.rules.ids, state.edits.rules.ids]))
    close = np.flatnonzero(urgency)
    worth = np.where(known, 0, confidence[first, second] ** 2)
    return rules.take(_varied(present[close], urgency[close], first, second, worth))


def _urgency(
    state: State, examples: Examples, label: int, given: str | None, progress: Progress
) -> NDArray[np.float64]:
    """Above 0 for the class's close calls, and more for its outright mistakes."""
    members = np.flatnonzero(examples.truth[:, label])
    predictions = state.model.classify(examples.index.take(members), progress.quiet())
    if given is None:
        lead, mistaken = predictions.margin, ~predictions.chosen[:, label]
    else:
        rival = state.classes.index(given)
        lead, mistaken = (
            predictions.scores[:, label] - predictions.scores[:, rival],
            predictions.chosen[:, rival],
        )
    close = np.argsort(lead, kind="stable")[: max(_MIN_CLOSE, round(_CLOSE_SHARE * len(members)))]
    urgency = np.zeros(len(examples))
    urgency[members[close]] = np.linspace(1, 0.3, len(close))
    urgency[members[mistaken]] = 2
    return urgency


def _varied(present: Any, urgency: NDArray[np.float64], first: Any, second: Any, worth: Any) -> list[int]:
    """The best pairs of columns in turn. A document counts for less each time that one covers it."""
    picked: list[int] = []
    while len(picked) < MAX_SUGGESTIONS and worth.any():
        gain = (present.T @ present.multiply(urgency[:, None])).toarray()[first, second] * worth
        best = int(gain.argmax())
        if gain[best] <= 0:
            break
        picked.append(best)
        worth[best] = 0
        urgency[present[:, [first[best], second[best]]].toarray().all(axis=1)] *= 0.5
    return picked
