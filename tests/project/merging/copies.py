"""Copies of one project, passed between people through files."""

from dataclasses import replace
from functools import cache
from itertools import count

from baca_gui import read_corpus
from baca_gui.corpus.samples import SAMPLES
from baca_gui.project import jobs, storage
from baca_gui.project.editing import commands, rule_commands
from baca_gui.project.merging.applying import Choices, merged
from baca_gui.project.merging.plan import plan_merge, read_copy
from baca_gui.project.merging.provenance import Provenance
from tests.project.projects import SETTINGS, row_of

UNLABELLED = range(0, 240, 4)
_numbers = count()


@cache
def _trained(method):
    corpus = read_corpus(SAMPLES[0].path).relabelled(dict.fromkeys(UNLABELLED, ()))
    return jobs.train(jobs.start(corpus), SETTINGS[method].changed(rules_per_class=20)).state


def new_project(method="weighted"):
    """The support messages, some of them unlabelled. It was never saved."""
    return replace(_trained(method), provenance=Provenance())


def saved(state, folder):
    path = folder / f"copy {next(_numbers)}.baca"
    storage.save_project(state, path)
    return path


def sent(state, folder):
    return read_copy(saved(state, folder))


def two_copies(folder, state=None):
    """One person's project, and the copy that another has opened."""
    state = state or new_project()
    return state, sent(state, folder).state


def planned(ours, theirs, folder, renamed=None):
    return plan_merge(ours, sent(theirs, folder), renamed)


def by_default(plan):
    return merged(plan, Choices.without_conflicts(plan)).state


def taking_all(plan):
    return merged(plan, Choices(plan.changes, {each.row: each.theirs for each in plan.label_changes})).state


def write(state, text, label="Billing", always=False):
    return rule_commands.write_rule(state, text, label, always).state


def label(state, labels, how=None):
    for row, name in labels.items():
        state = commands.relabel(state, {row: [name] if name else []}, how).state
    return state


def id_of(state, text, label=None):
    rules = state.model.rules
    row = row_of(rules, text, label)
    return None if row is None else int(rules.ids[row])
