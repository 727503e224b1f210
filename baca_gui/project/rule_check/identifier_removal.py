"""Taking names out of a model."""

from collections.abc import Sequence

import numpy as np

from baca_gui.progress import SILENT, Progress
from baca_gui.project.editing import commands, list_commands, rule_commands
from baca_gui.project.rule_check.identifiers import Identifier, find_identifiers, words_in
from baca_gui.project.state import Change, State
from baca_gui.rules.conditions import Condition
from baca_gui.wording import counted


def identifiers_in(state: State, progress: Progress = SILENT) -> list[Identifier]:
    return find_identifiers(state.model, state.dataset.index, state.corpus.texts, progress)


def remove_identifiers(state: State, chosen: Sequence[Identifier]) -> Change:
    """Bans the words, so that training does not bring them back, and deletes what a ban would spare.

    A list only loses those entries, and its rules stay.
    """
    terms = {each.term for each in chosen}

    def holds(condition: Condition) -> bool:
        return not terms.isdisjoint(words_in(condition, state.analyzer))

    lists = [
        each.with_parts([entry for entry in each.parts if not holds(entry)]) for each in state.edits.lists
    ]
    if shorter := [each for each in lists if each not in state.edits.lists]:
        state = list_commands.set_lists(state, shorter).state
    rules = state.model.rules
    spared = np.flatnonzero(rules.among(state.edits.rules.ids)).tolist()
    if rows := [row for row in spared if holds(rules.expression(row))]:
        state = rule_commands.delete_rules(state, rules.ids[rows]).state
    words = [each.spelling for each in chosen if len(state.analyzer.typed_words(each.spelling)) == 1]
    return Change(f"Remove {counted(len(chosen), 'name')}", commands.ban_words(state, words).state)
