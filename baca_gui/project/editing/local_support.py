"""A class's support as a local edit: its rarer rules are set aside, and come back when it is lowered."""

from dataclasses import replace

import numpy as np

from baca_gui.learning import training
from baca_gui.progress import Progress
from baca_gui.project.state import State
from baca_gui.rules.rule_set import RuleSet
from baca_gui.settings import Settings, SupportRange, Thresholds

MINED_SUPPORT = 2
"""Weighted rules are chosen at this support. Only a lower one changes what is mined."""


def as_mined(settings: Settings) -> Settings:
    """With no support above the one at which rules are chosen."""
    if settings.chosen_method.support != "number":
        return settings

    def capped(support: SupportRange) -> SupportRange:
        return support if support.floor <= MINED_SUPPORT else SupportRange(MINED_SUPPORT, MINED_SUPPORT)

    thresholds = Thresholds(capped(settings.thresholds.default))
    for name, support in settings.thresholds.by_class:
        thresholds = thresholds.with_class(name, capped(support))
    return settings.with_thresholds(thresholds)


def left_out_of_fit(state: State, progress: Progress) -> RuleSet:
    """For a state that was just fitted: the rules that its classes' supports have kept out."""
    settings = as_mined(state.settings)
    if settings == state.settings or state.mined is None:
        return RuleSet.empty()
    rules = training.fit(state.mined, settings, state.edits, progress).model.rules
    return rules.take(rules.voting & ~rules.among(state.model.rules.ids)).compacted()


def is_local(state: State, settings: Settings) -> bool:
    """Whether these supports need no mining. A file of format 1 has kept no rules aside."""
    mined = as_mined(state.settings)
    known = state.below_support is not None or mined == state.settings
    same = settings.chosen_method.support == "number" and as_mined(settings) == mined
    return known and same and (state.twin is None or is_local(state.twin, settings))


def with_supports(state: State, settings: Settings) -> State:
    """With rules moved in and out of the classes whose support changes. The weights are left to refit."""
    rules, edits, classes = state.model.rules, state.edits, state.model.classes
    old, new = (
        np.array([each.thresholds.of(name).floor for name in classes]) for each in (state.settings, settings)
    )
    # At the support of mining every rule stays, also one that a small corpus allowed a single document.
    least = np.where(new > MINED_SUPPORT, new, 0)
    kept = edits.without_mined(rules, (new > old)[rules.labels] & (rules.support < least[rules.labels]))
    aside = (state.below_support or RuleSet.empty()).with_classes(classes)
    aside = aside.take(~(aside.among(edits.rules.ids) | aside.among(rules.ids)))
    back = (new < old)[aside.labels] & (aside.support >= least[aside.labels])
    if back.any():
        back &= ~edits.banned_among(aside, state.analyzer)
    return replace(
        state,
        settings=settings,
        working=state.model.with_rules(kept.joined(aside.take(back))),
        below_support=aside.take(~back).joined(rules.take(~rules.among(kept.ids)).compacted()),
        twin=state.twin and with_supports(state.twin, settings),
    )
