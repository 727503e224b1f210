"""Whether "miss at most" holds on test files: python -m tests.benchmarks.target_recall CORPORA [NAME ...]."""

import sys
from pathlib import Path

import numpy as np

from baca_gui import read_corpus
from baca_gui.corpus.index import TextIndex
from baca_gui.project import jobs
from baca_gui.project.measuring.untouched import evidence

NAMES = ("bbc", "cfpb", "r8", "banking77")
TARGETS = (0.9, 0.95, 0.98)


def measure(folder, name):
    """Each class's target is set alone. Only those that take a shift and are within reach are counted."""
    state = jobs.finish(jobs.start(read_corpus(folder / f"{name}.train.jsonl.gz"))).state
    test, found = read_corpus(folder / f"{name}.test.jsonl.gz"), evidence(state)
    index = TextIndex.build(test.texts, state.analyzer)
    for target in TARGETS:
        figures = []
        for number, label in enumerate(state.classes):
            margins = found.margins(state.settings.with_class_target(label, target))
            if margins.shifts[0].reached and margins.shifts[0].amount:
                actual = np.array([label in each for each in test.labels])
                models = state.model, state.model.with_margins(margins)
                given = [model.classify(index, reasons=False).chosen[:, number] for model in models]
                figures.append([[each[actual].mean(), actual[each].mean()] for each in given])
        if figures:
            (recall, precision), (raised, lowered) = np.mean(figures, axis=0)
            met = sum(after[0] >= target for _, after in figures)
            change = f"{recall:.1%} to {raised:.1%} | {precision:.1%} to {lowered:.1%}"
            print(f"| {name} | {1 - target:.0%} | {met} of {len(figures)} | {change} |", flush=True)


if __name__ == "__main__":
    for each in sys.argv[2:] or NAMES:
        measure(Path(sys.argv[1]), each)
