"""Whatever the edits: the figures are right, undo restores the start, and saving loses nothing."""

import tempfile
from functools import cache
from pathlib import Path

import numpy as np
from hypothesis import settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, initialize, invariant, rule

from baca_gui import BacaError, read_corpus
from baca_gui.corpus.corpus import Corpus
from baca_gui.corpus.samples import SAMPLES
from baca_gui.project import jobs, storage
from baca_gui.project.editing import commands, list_commands, rule_commands
from baca_gui.project.history import History
from baca_gui.project.state import Due
from baca_gui.rules.conditions import WordList
from baca_gui.rules.rule_set import Flag
from baca_gui.rules.syntax import parse_entries
from baca_gui.serving.rule_table import rule_columns
from baca_gui.settings import Settings, SupportRange

labels = st.sampled_from(["Billing", "Delivery", "Legal"])
any_labels = labels | st.just("Press")
places = st.lists(st.integers(0, 40), min_size=1, max_size=3)
texts = st.sampled_from(
    ["refund", "parcel AND NOT late", '"my account"', "charg* NEAR/4 card", "OTHERWISE", "zzz"]
)


@cache
def start(method):
    chosen = Settings(method=method, word_repetition=1, rules_per_class=20)
    return jobs.train(jobs.start(read_corpus(SAMPLES[0].path), chosen), chosen)


def described(state):
    edits = state.edits
    return {
        "rules": rule_columns(state.model),
        "scores": state.checked.predictions.points.tolist(),
        "edits": (edits.rules.ids.tolist(), edits.rules.flags.tolist(), edits.bans, edits.stop_words_added),
        "documents": (state.corpus, state.dataset.split.parts.tolist()),
        "rest": (state.settings, state.due),
    }


def mined_words(state):
    rules = state.model.rules
    return rules.keys[~rules.among(state.edits.rules.ids)].tolist()


class Editing(RuleBasedStateMachine):
    @initialize(method=st.sampled_from(["weighted", "paper", "tfp"]))
    def train(self, method):
        self.history = History(start(method))
        self.first = described(self.history.state)

    def apply(self, command, *arguments, mines=False):
        before = self.history.state
        try:
            self.history.push(command(before, *arguments))
        except BacaError as error:
            assert "stays pinned" in str(error) or "have an order" in str(error)
            return
        if not (mines or before.due == Due.RULES):
            after = self.history.state
            assert after.due < Due.RULES
            assert set(mined_words(after)) <= {*before.model.rules.keys.tolist()}

    def ids(self, rows):
        return self.history.state.model.rules.ids.take(rows, mode="wrap").tolist()

    @rule(text=texts, label=any_labels, always=st.booleans())
    def write(self, text, label, always):
        self.apply(rule_commands.write_rule, text, label, always)

    @rule(entries=st.lists(st.sampled_from(["refund", "my parcel", "charg*"]), max_size=2), label=any_labels)
    def edit_a_list(self, entries, label):
        parsed = parse_entries(entries, self.history.state.analyzer)
        self.apply(list_commands.set_lists, [WordList("mine", tuple(parsed))])
        self.apply(rule_commands.write_rule, "LIST(mine)", label)
        state = self.history.state
        assert state.model.rules.lists == state.measured.model.rules.lists == state.edits.lists

    @rule(rows=places, text=texts)
    def rewrite(self, rows, text):
        self.apply(rule_commands.rewrite_rule, self.ids(rows)[0], text)

    @rule(rows=places, label=any_labels, copy=st.booleans())
    def move(self, rows, label, copy):
        self.apply(rule_commands.set_class, self.ids(rows), label, copy)

    @rule(rows=places, weight=st.sampled_from([None, 0.0, 3.25, -1.0]))
    def weigh(self, rows, weight):
        self.apply(rule_commands.set_weight, self.ids(rows), weight)

    @rule(rows=places)
    def delete(self, rows):
        self.apply(rule_commands.delete_rules, self.ids(rows))

    @rule(rows=places, name=st.sampled_from(["set_enabled", "set_pinned", "set_always"]), on=st.booleans())
    def switch(self, rows, name, on):
        self.apply(getattr(rule_commands, name), self.ids(rows), on)

    @rule(rows=places, note=st.sampled_from(["", "=why?"]))
    def note(self, rows, note):
        self.apply(rule_commands.set_note, self.ids(rows), note)

    @rule(label=labels, support=st.integers(3, 9))
    def slide(self, label, support):
        self.apply(commands.set_support, label, SupportRange(support, support), mines=True)

    @rule(word=st.sampled_from(["refund", "parcel"]), label=st.none() | labels)
    def ban(self, word, label):
        self.apply(commands.ban_words, [word], label)

    @rule(row=st.integers(0, 299), label=any_labels)
    def relabel(self, row, label):
        self.apply(commands.relabel, {row: [label]})

    @rule(size=st.sampled_from([5, 30]))
    def resize(self, size):
        self.apply(commands.set_rules_per_class, size, mines=True)

    @rule(names=st.sampled_from([{"Returns": "Refunds"}, {"Technical": "Account"}]))
    def rename_or_merge(self, names):
        self.apply(jobs.map_classes, names)

    @rule(label=any_labels, count=st.integers(1, 6))
    def add_documents(self, label, count):
        texts = [f"okapi {word} herd" for word in ["tall", "shy", "wild", "rare", "calm", "lost"][:count]]
        self.apply(jobs.add_documents, Corpus("more", texts, [(label,)] * count))

    @rule()
    def train_again(self):
        self.apply(jobs.train, self.history.state.settings, mines=True)

    @rule()
    def finish(self):
        self.apply(jobs.finish, mines=True)

    @rule()
    def settle(self):
        before = self.history.state
        self.history.amend(jobs.refit(before))
        if before.due < Due.RULES:
            assert set(mined_words(self.history.state)) <= set(mined_words(before))

    @rule(steps=st.sampled_from([-2, -1, 1]))
    def undo_or_redo(self, steps):
        self.history.go_to(self.history.position + steps)

    @invariant()
    def figures_equal_a_recount_from_the_texts(self):
        state = self.history.state
        rows, model = state.evaluation.rows.tolist(), state.measured.model
        assert not {*rows} & {*state.measured.dataset.training_rows.tolist()}
        given = model.label_names(model.classify_texts([state.corpus.texts[row] for row in rows]))
        truth = [state.corpus.labels[row] for row in rows]
        scores = state.evaluation.scores
        assert scores.right == sum(a == b for a, b in zip(given, truth, strict=True))
        assert scores.predicted.tolist() == [given.count((name,)) for name in state.classes]

    @invariant()
    def the_model_obeys_the_edits(self):
        for project in (self.history.state, self.history.state.measured):
            self.check_edits(project.model.rules, self.history.state.edits)

    def check_edits(self, rules, edits):
        assert len(set(rules.ids.tolist())) == len(rules)
        assert not rules.among(edits.rules.ids[edits.rules.has(Flag.DELETED)]).any()
        own = edits.shown
        rows = rules.rows_of(own.ids)
        assert (rows >= 0).all() and np.array_equal(rules.flags[rows], own.flags)
        assert np.array_equal(rules.weight[rows][own.has(Flag.FIXED)], own.weight[own.has(Flag.FIXED)])

    def teardown(self):
        if not hasattr(self, "history"):
            return
        with tempfile.TemporaryDirectory() as folder:
            storage.save_project(self.history.state, Path(folder) / "p.baca")
            assert described(storage.load_project(Path(folder) / "p.baca")) == described(self.history.state)
        self.history.go_to(0)
        assert described(self.history.state) == self.first


TestEditing = Editing.TestCase
TestEditing.settings = settings(max_examples=30, stateful_step_count=20)
