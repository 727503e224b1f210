"""The BACA paper's comparisons on isna: python -m tests.benchmarks.paper_experiments CORPORA_DIR

At the paper's size and in full, each under the paper's protocol and under the usual one.
"""

import argparse
from pathlib import Path

import numpy as np

from baca_gui import read_corpus
from baca_gui.corpus.splits import sample
from baca_gui.evaluation.comparison import JUDGES, PUBLISHED, FoldPlan, compare_methods, compare_selections
from baca_gui.evaluation.thresholds import search_thresholds
from baca_gui.learning.training import NO_EDITS
from baca_gui.project import jobs
from baca_gui.settings import Settings, SupportRange, Thresholds

PAPER_SIZE = 565
# A small sample is drawn this often, and its figures are averaged.
DRAWS = 5
TABLE_8 = [SupportRange.parse(text) for text in ("6:4", "6:5", "6", "7:6", "8:6")]
PROTOCOLS = {"paper's": FoldPlan(as_published=True), "usual": FoldPlan()}
LOWER = Thresholds(SupportRange(3, 2))


def print_row(*cells):
    print(
        "|", " | ".join(f"{100 * cell:.1f}" if isinstance(cell, float) else str(cell) for cell in cells), "|"
    )


def print_head(title, *columns):
    print(f"\n### {title}\n")
    print_row(*columns)
    print("|---" * len(columns) + "|")


def comparison_table(title, kind, samples, compare):
    print_head(title, "Protocol", kind, "Size", "Accuracy", "Macro P", "Macro R", "Micro P", "Micro R")
    for protocol_name, protocol in PROTOCOLS.items():
        runs = [compare(examples, settings, protocol) for examples, settings in samples]
        for name in runs[0]:
            entries = [run[name] for run in runs]
            evaluation = [[e.scores.accuracy, *e.scores.macro[:2], *e.scores.micro[:2]] for e in entries]
            size = f"{np.mean([entry.size for entry in entries]):,.0f} {entries[0].unit}s"
            print_row(protocol_name, name, size, *np.mean(evaluation, axis=0).tolist())


def methods(examples, settings, protocol):
    published, *others = compare_methods(examples, settings, NO_EDITS, protocol).entries
    lower = compare_methods(examples, settings.with_thresholds(LOWER), NO_EDITS, protocol).entries[0]
    return {f"{PUBLISHED}, 6:5": published, f"{PUBLISHED}, 3:2": lower} | {e.name: e for e in others}


def words_for(judge):
    def compare(examples, settings, protocol):
        entries = compare_selections(examples, settings, NO_EDITS, protocol, judge).entries
        return {entry.name: entry for entry in entries}

    return compare


def table_8(title, samples):
    print_head(title, "Support", *samples[0][0].classes, "Accuracy")
    searches = [search_thresholds(examples, settings, NO_EDITS, TABLE_8) for examples, settings in samples]
    rows = {str(support): [each.single[row] for each in searches] for row, support in enumerate(TABLE_8)}
    for name, trials in (rows | {"Combination": [each.best for each in searches]}).items():
        print_row(name, *np.mean([[*t.scores.recall, t.scores.accuracy] for t in trials], axis=0).tolist())


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpora", type=Path)
    folder = parser.parse_args().corpora
    training_file, test_file = (read_corpus(folder / f"isna.{part}.jsonl.gz") for part in ("train", "test"))
    everything = jobs.start(training_file.extended(test_file)).dataset.examples
    small = [
        (everything.take(sample(everything, PAPER_SIZE, seed)), Settings(method="paper", seed=seed))
        for seed in range(DRAWS)
    ]
    for samples in (small, [(everything, Settings(method="paper"))]):
        size = f"{len(samples[0][0]):,} documents"
        comparison_table(f"Methods, {size}", "Method", samples, methods)
        for judge in (PUBLISHED, JUDGES[0]):
            comparison_table(f"Words for {judge}, {size}", "Words", samples, words_for(judge))
        table_8(f"Recall by support, {size}", samples)


if __name__ == "__main__":
    main()
