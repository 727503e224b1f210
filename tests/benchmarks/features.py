"""Every feature through the window, the command line and Python, on small and large inputs:
python -m tests.benchmarks.features CORPORA_DIR [CASE...]. It needs a display, such as Xvfb."""

import argparse
import gc
import random
import subprocess
import sys
from collections import defaultdict
from functools import partial
from itertools import chain
from pathlib import Path

from baca_gui import BacaClassifier, TfpClassifier, next_to_label, read_corpus, suspect_labels
from baca_gui.corpus.writing import write_table
from baca_gui.learning.unlabelled import pool
from baca_gui.project import jobs
from baca_gui.ui.shell import launch
from tests.benchmarks.desktop import scratch_window, time_and_stall
from tests.benchmarks.dictionary import write_dictionary
from tests.benchmarks.measuring import print_header, print_row, recombined, seconds, single_labels
from tests.benchmarks.window_steps import HARD_RULE, at_rest, trained_steps, unlabelled_steps
from tests.ui import driving

CASES = {
    "small": ("1,000 documents", {"size": 1000}),
    "large": ("10,000", {"size": 10_000}),
    "tenfold": ("100,000", {"size": 100_000}),
    "classes": ("20,000 in 500 classes", {"size": 20_000, "classes": 500}),
    "long": ("120 of 1 MB", {"size": 120, "sentences": 8000}),
}
INTERFACES = ("window", "commands", "python")
MONEY = {"money": ["profit", "market"]}
SEEDS = MONEY | {"state": ["minister", "government"], "sport": ["game", "team"]}


class Files:
    """A corpus with made-up columns: with all its labels, a few and none. And a dictionary of its words."""

    def __init__(self, corpus, folder):
        folder.mkdir()
        self.folder, self.texts, self.labels = folder, list(corpus.texts), single_labels(corpus)
        few = min(len(corpus) // 3, max(50, 2 * len(corpus.classes)))
        self.few_labels = self.labels[:few] + [None] * (len(corpus) - few)
        chance = random.Random(0)
        columns = {
            "text": self.texts,
            "tier": chance.choices(["gold", "silver", "standard"], k=len(corpus)),
            "amount": [str(chance.randrange(1000)) for _ in self.texts],
            "created": [f"2026-{chance.randint(1, 12):02}-{chance.randint(1, 28):02}" for _ in self.texts],
        }
        self.labelled, self.few, self.unlabelled = (folder / f"{name}.csv" for name in ("all", "few", "none"))
        write_table(self.labelled, columns | {"label": self.labels})
        write_table(self.few, columns | {"label": [label or "" for label in self.few_labels]})
        write_table(self.unlabelled, columns | {"label": [""] * len(corpus)})
        self.dictionary = folder / "words.dic"
        write_dictionary(jobs.start(corpus), self.dictionary)


def command_steps(files):
    source, out = files.labelled, files.folder / "out.csv"
    model, other = files.folder / "command.baca", files.folder / "other.baca"
    for name, *arguments in (
        ("inspect", source),
        ("search", source, HARD_RULE),
        ("train", source, "-o", model),
        ("train, few labels", files.few, "-o", other),
        (
            "train --import-rules",
            files.unlabelled,
            "-o",
            other,
            "--import-rules",
            files.dictionary,
            "--force",
        ),
        ("train --target-precision", source, "-o", other, "--target-precision", "0.95", "--force"),
        ("rules", model, "-o", out),
        ("explain", model, "--text", "The price of oil rose"),
        ("predict", model, files.unlabelled, "-o", out),
        ("evaluate", model),
        ("next", files.few, "-o", out),
        ("suspects", source, "-o", out),
        ("drift", model, files.unlabelled),
        ("diff", model, other),
    ):
        out.unlink(missing_ok=True)
        command = [Path(sys.executable).with_name("baca"), name.split()[0].strip(","), *arguments]
        yield f"baca {name}", partial(subprocess.run, command, check=True, capture_output=True)


def python_steps(files):
    model, texts, none = BacaClassifier(), files.texts, [None] * len(files.texts)
    sought = [row for row, label in enumerate(files.labels) if label == files.labels[0]]
    found = set(sought[: max(5, len(sought) // 2)])
    known = [int(row in found) for row in range(len(texts))]
    yield "read_corpus", partial(read_corpus, files.labelled)
    yield "fit", partial(model.fit, texts, files.labels)
    yield "predict", partial(model.predict, texts)
    yield "predict_proba", partial(model.predict_proba, texts)
    yield "explain", lambda: model.explain(texts[0]).ledger
    yield "rules_", lambda: model.rules_
    yield "fit, few labels", partial(BacaClassifier().fit, texts, files.few_labels)
    yield "fit, seeds", partial(BacaClassifier(seeds=SEEDS).fit, texts, none)
    yield "fit, positives", partial(TfpClassifier().fit, texts, known)
    yield "next_to_label", partial(next_to_label, texts, files.few_labels, 50)
    yield "next_to_label, screening", partial(next_to_label, texts, none, 50, positive="money", seeds=MONEY)
    yield "suspect_labels", partial(suspect_labels, texts, files.labels)


def measured(window, files, interfaces):
    """Each step's name, and its time as a cell of the table."""
    if "window" in interfaces:
        for name, gesture, *awaited in chain(trained_steps(window, files), unlabelled_steps(window, files)):
            took, stall = time_and_stall(gesture, partial(at_rest, window.session, awaited))
            assert not driving.unexpected, driving.unexpected
            yield name, f"{took:.2f} ({1000 * stall:.0f})"
    for interface, steps in ("commands", command_steps), ("python", python_steps):
        if interface in interfaces:
            for name, job in steps(files):
                pool._last.clear()  # Or a step would profit from the one before.
                yield f"`{name}`", f"{seconds(job):.2f}"


def main(options):
    cases, results = options.cases or list(CASES), defaultdict(list)
    stock = read_corpus(options.corpora / f"{options.sentences}.train.jsonl.gz")
    with scratch_window() as (window, folder):
        launch.warm_up(launch.Progress())
        for case in cases:
            files = Files(recombined(stock, **CASES[case][1]), folder / case)
            for name, cell in measured(window, files, options.only or INTERFACES):
                print(case, name, cell, sep="\t", file=sys.stderr)
                results[name].append(cell)
            gc.collect()
    print_header("Seconds (longest stall, ms)", *(CASES[case][0] for case in cases))
    for name, cells in results.items():
        print_row(name, *cells)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpora", type=Path)
    parser.add_argument("cases", nargs="*", metavar="CASE", help=", ".join(CASES))
    parser.add_argument("--only", action="append", choices=INTERFACES)
    parser.add_argument("--sentences", default="20ng", help="the corpus whose sentences are recombined")
    main(parser.parse_args())
