"""Every feature through the window, the command line and Python, on small and large inputs:
python -m tests.benchmarks.features CORPORA_DIR [CASE...]. It needs a display, such as Xvfb."""

import gc
import subprocess
import sys
from collections import defaultdict
from functools import partial
from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QDialog

from baca_gui import BacaClassifier, read_corpus
from baca_gui.corpus.writing import write_table
from baca_gui.project.editing import commands
from baca_gui.settings import SupportRange
from baca_gui.ui.files import exchange
from baca_gui.ui.shell import launch
from baca_gui.ui.shell.workspace import PAGES
from tests.benchmarks.desktop import scratch_window, time_and_stall
from tests.benchmarks.measuring import print_header, print_row, recombined, seconds, single_labels
from tests.ui import driving
from tests.ui.driving import answer, button, choose, click, click_cell

CASES = {
    "small": ("1,000 documents", {"size": 1000}),
    "large": ("100,000 documents", {"size": 100_000}),
    "classes": ("20,000 in 500 classes", {"size": 20_000, "classes": 500}),
    "long": ("120 of 1 MB", {"size": 120, "sentences": 8000}),
}


def window_steps(window, source, folder):
    """Each is a name, a gesture, and perhaps what to wait for besides the jobs that the user waits for."""
    session, project = window.session, folder / f"{source.stem}.baca"

    def answering(gesture, *replies):
        return lambda: (answer(*replies), gesture())

    def rules():
        return window.go_to("Rules")

    def evaluate(tab, text):
        page = window.go_to("Evaluate")
        page.tabs.setCurrentIndex(tab)
        page.experiment.setCurrentText(text)
        click(button(page, text))

    def type_rule():
        click(button(rules(), "Add rule"))
        rules().editor.field.setText('"the government" AND NOT price*')

    def cross_validate():
        choose(window.go_to("Evaluate").source.picker, "Cross-validation")
        evaluate(0, "Cross-validate")

    yield "Open a CSV file", partial(window.opener.open_path, source)
    yield "Train", window.train
    for name in PAGES:
        yield f"Show the {name} page", partial(window.go_to, name)
    yield "Select a rule", lambda: click_cell(rules().table, rules().table.shown_rows()[0], "Rule")
    yield "Filter the rules", lambda: QTest.keyClicks(rules().search, "e\r")
    yield "Switch a rule off", lambda: click_cell(rules().table, rules().table.shown_rows()[0], "On")
    yield "Undo", session.undo
    yield "Preview a typed rule", type_rule
    yield "Add it", lambda: QTest.keyClick(rules().editor.field, Qt.Key.Key_Return)
    yield (
        "Move a slider",
        lambda: session.apply(commands.set_support, session.state.classes[0], SupportRange(5, 5)),
    )
    yield "Relabel a document", lambda: session.apply(commands.relabel, {0: session.state.classes[:1]})
    rules().show_table()
    yield "Rule check", lambda: rules().side_tabs.setCurrentIndex(1), lambda: rules().check.current
    rules().side_tabs.setCurrentIndex(0)
    yield "Explain a document", partial(session.explain, 1)
    yield "Cross-validate", cross_validate
    yield "Suggest thresholds", partial(evaluate, 3, "Suggest thresholds")
    yield "Report", answering(partial(evaluate, 0, "Report"), QDialog.accept, folder / f"{source.stem}.html")
    yield "Finish", window.finish
    yield (
        "Export the rules",
        answering(partial(exchange.export_rules, window, session), project.with_suffix(".xlsx"), "OK"),
    )
    yield "Classify the file", lambda: window.go_to("Classify").classify(source)
    yield "Autosave", window.saver.autosave_now
    yield "Save", answering(window.saver.save, project)
    yield "Open the project", partial(window.opener.open_path, project)


def command_steps(source, folder):
    model = folder / "command.baca"
    for name, *arguments in (
        ("inspect", source),
        ("train", source, "-o", model),
        ("rules", model, "-o", folder / "rules.csv"),
        ("explain", model, "--text", "The price of oil rose"),
        ("predict", model, source, "-o", folder / "predicted.csv"),
        ("evaluate", model, source),
    ):
        command = [Path(sys.executable).with_name("baca"), name, *arguments]
        yield f"`baca {name}`", partial(subprocess.run, command, check=True, capture_output=True)


def python_steps(source, corpus):
    model = BacaClassifier()
    yield "`read_corpus`", partial(read_corpus, source)
    yield "`fit`", partial(model.fit, corpus.texts, corpus.labels)
    yield "`predict`", partial(model.predict, corpus.texts)
    yield "`explain`", lambda: model.explain(corpus.texts[0]).ledger
    yield "`rules_`", lambda: model.rules_


def at_rest(session, awaited):
    """Curves are measured in the background, and give way to everything else."""
    waited_for = [lane for lane in session.worker._jobs if not lane.startswith("background")]
    return not (waited_for or (session.history and session.state.pending)) and all(done() for done in awaited)


def main(corpora, *cases):
    cases, results = cases or list(CASES), defaultdict(list)
    stock = read_corpus(Path(corpora) / "bbc.train.jsonl.gz")
    with scratch_window() as (window, folder):
        launch.warm_up(launch.Progress())
        for case in cases:
            corpus, source = recombined(stock, **CASES[case][1]), folder / f"{case}.csv"
            write_table(source, {"text": corpus.texts, "label": single_labels(corpus)})
            for name, gesture, *awaited in window_steps(window, source, folder):
                took, stall = time_and_stall(gesture, partial(at_rest, window.session, awaited))
                results[name].append(f"{took:.2f} ({1000 * stall:.0f})")
                assert not driving.unexpected, driving.unexpected
            for name, job in (*command_steps(source, folder), *python_steps(source, corpus)):
                results[name].append(f"{seconds(job):.2f}")
            gc.collect()
    print_header("Seconds (longest stall, ms)", *(CASES[case][0] for case in cases))
    for name, cells in results.items():
        print_row(name, *cells)


if __name__ == "__main__":
    main(*sys.argv[1:])
