"""Taking names out of a model."""

from collections.abc import Sequence

import numpy as np

from baca_gui.progress import SILENT, Progress
from baca_gui.project.editing import commands, rule_commands
from baca_gui.project.rule_check.identifiers import Identifier, find_identifiers, terms_in
from baca_gui.project.state import Change, State
from baca_gui.wording import counted


def identifiers_in(state: State, progress: Progress = SILENT) -> list[Identifier]:
    return find_identifiers(state.model, state.dataset.index, state.corpus.texts, progress)


def remove_identifiers(state: State, chosen: Sequence[Identifier]) -> Change:
    """Bans the words, so that training does not bring them back, and deletes what a ban would spare."""
    terms, rules = {each.term for each in chosen}, state.model.rules
    spared = np.flatnonzero(rules.among(state.edits.rules.ids)).tolist()
    if rows := [row for row in spared if terms & terms_in(rules.expression(row))]:
        state = rule_commands.delete_rules(state, rules.ids[rows]).state
    words = [each.spelling for each in chosen if len(state.analyzer.typed_words(each.spelling)) == 1]
    return Change(f"Remove {counted(len(chosen), 'name')}", commands.ban_words(state, words).state)
