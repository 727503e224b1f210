"""Rules that would put mistakes right. Only training documents have a say in them."""

from typing import NamedTuple

from baca_gui.evaluation.results import Effect
from baca_gui.evaluation.rule_search import RuleSearch
from baca_gui.progress import SILENT, Progress
from baca_gui.project.editing.effects import effect_of
from baca_gui.project.editing.rule_commands import set_weight, typed_rule, write_rule
from baca_gui.project.jobs import refit, refit_for_trial
from baca_gui.project.state import Change, State

MAX_SUGGESTIONS = 10


class SuggestedRule(NamedTuple):
    text: str
    label: str
    weight: float | None
    effect: Effect
    """Of adding this rule alone, once the weights have been fitted around it."""


def add_suggested(state: State, text: str, label: str, weight: float | None) -> Change:
    step, state = write_rule(state, text, label)
    if weight is not None:
        state = set_weight(state, typed_rule(state, text, label).ids, weight).state
    return Change(step, state)


def prepare_search(state: State, progress: Progress = SILENT) -> RuleSearch:
    state = refit(state.measured, progress.quiet())
    return RuleSearch(state.model, state.dataset.training, state.settings, state.edits, progress)


def suggest_rules(
    state: State, label: str | None = None, progress: Progress = SILENT, search: RuleSearch | None = None
) -> list[SuggestedRule]:
    """For one class or for all, the most helpful first. `search` saves preparing it for this state again."""
    state = refit(state.measured, progress.quiet())
    search = search or prepare_search(state, progress)
    found = search.rules(label, MAX_SUGGESTIONS, progress)
    suggested = []
    for number, rule in enumerate(found):
        progress.report("Trying each rule", number / len(found))
        added = add_suggested(state, *rule, search.weight).state
        after = refit_for_trial(added, state.model.margins, progress.quiet())
        suggested.append(SuggestedRule(*rule, search.weight, effect_of(state, after)))
    return suggested
