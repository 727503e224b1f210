"""After any actions in the window, the table, the exports, the saved file and the predictions agree."""

import csv

from hypothesis import settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, initialize, rule, run_state_machine_as_test

from baca_gui import load_model, read_corpus
from baca_gui.cli import main
from baca_gui.project import jobs
from baca_gui.project.editing import commands, rule_commands
from baca_gui.settings import SupportRange
from tests.ui.driving import SUPPORT, answer, answers, cells, go_to, open_trained, trigger, wait_until_idle

labels = st.sampled_from(["Billing", "Delivery", "Legal"])
places = st.lists(st.integers(0, 40), min_size=1, max_size=3)


def read(path, *columns):
    with path.open(encoding="utf-8-sig", newline="") as file:
        return [tuple(row[name] for name in columns) for row in csv.DictReader(file)]


def test_table_exports_saved_file_and_predictions_agree(window, tmp_path_factory):
    session, texts = window.session, read_corpus(SUPPORT.path).texts

    def export(command, path):
        answer(path, "OK", "OK")
        trigger(window, command)
        wait_until_idle(window)
        answers.clear()

    class Actions(RuleBasedStateMachine):
        @initialize(method=st.sampled_from(["weighted", "weighted", "paper", "tfp"]))
        def open(self, method):
            open_trained(window, method=method, word_repetition=1, rules_per_class=20)

        def ids(self, rows):
            return session.state.model.rules.ids.take(rows, mode="wrap")

        @rule(text=st.sampled_from(["refund", '"my account"', "OTHERWISE"]), label=labels | st.just("Press"))
        def write(self, text, label):
            session.apply(rule_commands.write_rule, text, label)

        @rule(rows=places)
        def delete(self, rows):
            session.apply(rule_commands.delete_rules, self.ids(rows))

        @rule(rows=places)
        def switch_off(self, rows):
            session.apply(rule_commands.set_enabled, self.ids(rows), False)

        @rule(rows=places, weight=st.sampled_from([None, 3.25]))
        def weigh(self, rows, weight):
            session.apply(rule_commands.set_weight, self.ids(rows), weight)

        @rule(label=labels, support=st.integers(5, 9))
        def slide(self, label, support):
            session.apply(commands.set_support, label, SupportRange(support, support))

        @rule(word=st.sampled_from(["refund", "parcel"]))
        def ban(self, word):
            session.apply(commands.ban_words, [word])

        @rule(row=st.integers(0, 299), label=labels)
        def relabel(self, row, label):
            session.apply(commands.relabel, {row: [label]})

        @rule()
        def merge(self):
            session.transform(jobs.map_classes, {"Technical": "Account"})

        @rule(step=st.sampled_from(["train", "finish", "finish"]))
        def learn(self, step):
            getattr(window, step)()

        @rule(step=st.sampled_from(["undo", "redo"]))
        def undo_or_redo(self, step):
            getattr(session, step)()

        @rule()
        def wait(self):
            wait_until_idle(window)

        def teardown(self):
            folder = tmp_path_factory.mktemp("actions")
            # At once, so that a refit or a training may still be under way.
            export("Export rules…", folder / "rules.csv")
            export("Export model…", folder / "model.baca")
            export("Save as…", folder / "project.baca")
            page = go_to(window, "Rules")
            page.clear_filters()
            shown = sorted(zip(cells(page.table, "Rule"), cells(page.table, "Class"), strict=True))
            assert sorted(read(folder / "rules.csv", "rule", "class")) == shown

            page = go_to(window, "Classify")
            page.classify(SUPPORT.path)
            wait_until_idle(window)
            given = [next(iter(each.labels), None) for each in page.results.classified.answers]
            weights = [float(weight) for (weight,) in read(folder / "rules.csv", "weight")]
            for path in (folder / "model.baca", folder / "project.baca"):
                model = load_model(path)
                assert sorted(zip(model.rules_["rule"], model.rules_["class"], strict=True)) == shown
                assert model.rules_["weight"].tolist() == weights
                assert model.predict(texts).tolist() == given
                assert main(["predict", str(path), str(SUPPORT.path), "-o", str(folder / "out.csv")]) == 0
                assert [label or None for (label,) in read(folder / "out.csv", "predicted")] == given

    run_state_machine_as_test(Actions, settings=settings(max_examples=12, stateful_step_count=10))
