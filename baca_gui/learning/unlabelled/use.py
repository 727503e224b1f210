"""When training learns from unlabelled documents, and how rules are counted then. A light import."""

from collections.abc import Hashable

import numpy as np
from numpy.typing import NDArray

from baca_gui.corpus.examples import Examples
from baca_gui.rules.edits import Edits
from baca_gui.rules.matching import Matcher, Matches, with_counts
from baca_gui.rules.model import Model
from baca_gui.rules.rule_set import INACTIVE, Flag, RuleSet
from baca_gui.rules.votes import DecisionKind
from baca_gui.settings import Settings

# A few blank cells in a labelled file have nothing to teach, and would make training several times slower.
MIN_UNLABELLED_SHARE = 0.1


def learns_from_pool(examples: Examples, settings: Settings) -> bool:
    if examples.unlabelled is None or not settings.chosen_method.takes_guesses or settings.positive:
        return False
    return len(examples.unlabelled.rows) > MIN_UNLABELLED_SHARE * len(examples)


def seeds_among(edits: Edits) -> RuleSet:
    """The rules that the expert wrote for a class. A seed word is such a rule."""
    rules = edits.rules
    against = (rules.weight < 0) | (rules.has(Flag.FIXED) & (rules.weight == 0))
    return rules.take(rules.has(Flag.WRITTEN) & ~rules.has(INACTIVE) & (rules.has(Flag.ALWAYS) | ~against))


def guesses_depend_on(examples: Examples, settings: Settings, edits: Edits) -> Hashable:
    """Apart from the documents and their labels."""
    if not learns_from_pool(examples, settings):
        return None
    return settings.encoder, np.sort(seeds_among(edits).ids).tobytes()


def with_pool_counts(rules: RuleSet, examples: Examples) -> RuleSet:
    """The unlabelled documents add to a rule's support. No guess counts towards its confidence."""
    corpus = examples.unlabelled
    assert corpus is not None
    if not len(rules):
        return rules
    in_pool = np.zeros(len(corpus.index), bool)
    in_pool[corpus.rows] = True

    def count(start: int, _stop: int, matches: Matches) -> NDArray[np.intp]:
        return np.bincount(matches.rule[in_pool[matches.document + start]], minlength=len(rules))

    unlabelled = np.sum(Matcher(rules, corpus.index).map_batches(count), axis=0)
    rules = with_counts(rules, examples)
    return rules.changed(support=rules.support + unlabelled)


def counted_without_guesses(model: Model, examples: Examples) -> Model:
    """For a model whose counts took the guessed labels for true."""
    before, rules = model.rules, with_pool_counts(model.rules, examples)
    for row in np.flatnonzero(before.has(Flag.OTHERWISE)).tolist():
        left = model.classify(examples.index).basis == DecisionKind.OTHERWISE
        right = examples.truth[left, rules.labels[row]]
        support = max(before.support[row], len(right))
        confidence = right.sum() / max(1, len(right))
        rules = rules.changed([row], support=support, fires_on=len(right), confidence=confidence)
    return model.with_rules(rules)
