"""People edit at random and merge in any order. A plain record of who knew what says what must result."""

import os
import random
from dataclasses import replace

import pytest

from baca_gui.corpus.origins import Origin
from baca_gui.project import jobs
from baca_gui.project.editing import commands, list_commands, rule_commands
from baca_gui.project.merging.applying import Choices, merged
from baca_gui.project.merging.plan import plan_merge
from baca_gui.project.themes.commands import set_definition
from baca_gui.rules.conditions import WordList
from baca_gui.rules.edits import Ban
from baca_gui.rules.rule_set import Flag
from baca_gui.rules.syntax import parse_entries
from tests.project.merging.copies import UNLABELLED, id_of, label, new_project, sent, write

CLASSES = 3
WORDS = ["zebra", "quartz", "violin", "harbour"]


def class_name(state, number):
    """A class is known by its first letter, which renaming keeps."""
    return sorted(state.corpus.classes)[number]


def class_number(state, name):
    return sorted(state.corpus.classes).index(name)


def mined(state, place):
    """The row of one of the first model's rules in the edits, and its id under today's class name."""
    first = new_project()
    rule = first.model.rules.take([7 * place])
    rule = replace(rule, classes=tuple(class_name(state, class_number(first, each)) for each in rule.classes))
    return int(state.edits.rules.rows_of(rule.ids)[0]), int(rule.ids[0])


def get(state, thing):
    kind, which = thing
    rules = state.edits.rules
    if kind == "label":
        return tuple(class_number(state, name) for name in state.corpus.labels[which])
    if kind == "written":
        return id_of(state, which, class_name(state, 0)) is not None
    if kind == "ban":
        return Ban(which, class_name(state, 1)) in state.edits.bans
    if kind == "entry":
        return which in [each.written() for each in state.edits.lists[0].parts]
    if kind == "definition":
        return state.codebook.definitions.get(class_name(state, which), "")
    if kind == "document":
        return which in state.corpus.texts
    row, _ = mined(state, which)
    flags = rules.flags[row] if row >= 0 else 0
    if kind == "weight":
        return rules.weight[row] if flags & Flag.FIXED else None
    if kind == "note":
        return rules.notes[row] if row >= 0 else ""
    return bool(flags & {"off": Flag.OFF, "deleted": Flag.DELETED}[kind])


def put(state, thing, value):
    kind, which = thing
    if kind == "label":
        return label(state, {which: class_name(state, value[0]) if value else None}, Origin.PICKED)
    if kind == "written":
        name = class_name(state, 0)
        if value:
            return write(state, which, name)
        return rule_commands.delete_rules(state, [id_of(state, which, name)]).state
    if kind == "ban":
        bans = {*state.edits.bans} ^ {Ban(which, class_name(state, 1))}
        return commands.set_stop_words(state, state.analyzer.stop_words, sorted(bans)).state
    if kind == "entry":
        words = {each.written() for each in state.edits.lists[0].parts} ^ {which}
        return with_list(state, sorted(words))
    if kind == "definition":
        return set_definition(state, class_name(state, which), value).state
    if kind == "document":
        more = replace(state.corpus.take([1]), texts=[which])
        return jobs.add_documents(state, more).state
    ids = [mined(state, which)[1]]
    if kind == "deleted":
        return (rule_commands.delete_rules if value else rule_commands.restore_rules)(state, ids).state
    if kind == "off":
        return rule_commands.set_enabled(state, ids, not value).state
    return {"weight": rule_commands.set_weight, "note": rule_commands.set_note}[kind](state, ids, value).state


def with_list(state, words):
    return list_commands.set_lists(
        state, [WordList("odd", tuple(parse_entries(words, state.analyzer)))]
    ).state


VALUES = {
    **{("label", row): [(), (0,), (1,), (2,)] for row in [*UNLABELLED[:3], 1, 2]},
    **{(kind, word): [False, True] for kind in ("written", "ban", "entry") for word in WORDS[:2]},
    **{("definition", number): ["", "One.", "Two."] for number in range(2)},
    **{("weight", place): [None, 1.5, -2.0] for place in (0, 1)},
    **{("note", place): ["", "Why?", "Because."] for place in (0, 1)},
    **{("off", place): [False, True] for place in (1, 2)},
    **{("deleted", place): [False, True] for place in (3, 4)},
    **{("document", f"A message about the {word}"): [True] for word in WORDS},
}


class Person:
    def __init__(self, state):
        self.state = state
        self.values = {thing: get(state, thing) for thing in VALUES}
        # For each thing, every edit of it that this person has made or merged.
        self.known = {thing: frozenset() for thing in VALUES}

    def work(self, chance):
        for thing in chance.sample(list(VALUES), 6):
            if others := [each for each in VALUES[thing] if each != self.values[thing]]:
                value = chance.choice(others)
                self.state = put(self.state, thing, value)
                self.values[thing] = value
                self.known[thing] |= {object()}
        if chance.random() < 0.25:
            old = class_name(self.state, chance.randrange(CLASSES))
            self.state = jobs.map_classes(self.state, {old: f"{old[0]}{chance.randrange(10**6)}"}).state

    def merge(self, other, folder, chance):
        sent(self.state, folder)
        take = chance.random() < 0.5
        plan = plan_merge(self.state, sent(other.state, folder))
        if take and any(each.conflict for each in plan.classes.changes):
            plan = plan_merge(self.state, plan.copy, [each.label for each in plan.classes.changes])
        changes = [each for each in plan.changes if take or not each.conflict]
        labels = {e.row: e.theirs if take or not e.conflict else e.ours for e in plan.label_changes}
        self.state = merged(plan, Choices(changes, labels)).state
        assert len(self.state.corpus.classes) == len(other.state.corpus.classes)
        for thing, ours in self.values.items():
            theirs, own, their = other.values[thing], self.known[thing], other.known[thing]
            now = get(self.state, thing)
            if thing[0] == "document":
                assert now == (ours or theirs), thing
            elif ours == theirs or their <= own:
                assert now == ours, thing
            elif own <= their:
                assert now == theirs, thing
            else:
                # Both have changed it, so it goes as the user has chosen.
                assert now == (theirs if take else ours), thing
            if not (own <= their or their <= own):
                # Settling it is an edit too.
                own |= {object()}
            self.values[thing], self.known[thing] = now, own | their
        assert plan_merge(self.state, plan.copy).empty


@pytest.mark.parametrize("seed", range(int(os.environ.get("BACA_MERGE_SEEDS", 2))))
def test_merging_loses_no_edit_of_either_side(seed, tmp_path):
    chance = random.Random(seed)
    start = with_list(new_project(), WORDS[1:])
    people = [Person(sent(start, tmp_path).state) for _ in range(2 + seed % 2)]
    for _ in range(5):
        for person in people:
            person.work(chance)
            sent(person.state, tmp_path)
        one, other = chance.sample(people, 2)
        one.merge(other, tmp_path, chance)
        if chance.random() < 0.5:
            other.merge(one, tmp_path, chance)
