"""New topics and false alarms: python -m tests.benchmarks.drift CORPORA_DIR [CORPUS...] [--tuning]

Each class is left out of training in turn, and then makes up a tenth of a batch from the test file. With
--tuning, a quarter of the training file stands in for that. False alarms are always counted on such quarters,
since a test file may be from a later time.
"""

import argparse
import time
from pathlib import Path

import numpy as np

from baca_gui import read_corpus
from baca_gui.corpus.column_table import ColumnTable
from baca_gui.corpus.corpus import Corpus
from baca_gui.evaluation.drift.report import compare
from baca_gui.evaluation.drift.sampling import Sample
from baca_gui.project import jobs
from baca_gui.project.drift import shareable_profile
from baca_gui.settings import Settings
from tests.benchmarks.measuring import print_header, print_row, single_labels

BATCH_SIZES = (100, 300, 1000, 5000)


def trained(texts, labels, **settings):
    """What an exported model file holds."""
    state = jobs.start(Corpus("corpus", list(texts), [(each,) for each in labels]), Settings(**settings))
    state = jobs.finish(state).state
    return state.model, shareable_profile(state)


def report_on(model, profile, texts):
    return compare(model, profile, Sample.of(list(texts), ColumnTable(None, len(texts))))


def documents_of(path):
    corpus = read_corpus(path)
    return np.array(corpus.texts, object), np.array(single_labels(corpus), object)


def quartered(texts, labels, seed):
    aside = np.random.default_rng(seed).random(len(texts)) < 0.25
    return (texts[~aside], labels[~aside]), (texts[aside], labels[aside])


def left_out(train, test, name, chance):
    """The batch, and which of its documents are of the class."""
    old, new = (chance.permutation(np.flatnonzero(side)) for side in (test[1] != name, test[1] == name))
    size = min(len(old) // 9, len(new))
    rows = chance.permutation(np.r_[old[: 9 * size], new[:size]])
    kept = train[1] != name
    return trained(train[0][kept], train[1][kept]), test[0][rows], test[1][rows] == name


def found(report, wanted):
    """The precision and recall of the largest topic that is mostly the class, or None."""
    for topic in report.topics:
        if (right := wanted[topic.rows]).mean() > 0.5:
            return right.mean(), right.sum() / wanted.sum()
    return None


def unchanged_batches(texts, labels, splits):
    for seed in range(100, 100 + splits):
        train, (later, _) = quartered(texts, labels, seed)
        # Every other model withholds labels, so that this alarm has its chance too.
        stored = trained(*train, min_margin=0.5 * (seed % 2))
        order = np.random.default_rng(seed).permutation(len(later))
        for size in sorted({min(size, len(later)) for size in BATCH_SIZES}):
            yield stored, later[np.roll(order, size)[:size]]


def tickets(folder):
    print_header("Batch", "Warnings")
    state = jobs.finish(jobs.start(read_corpus(folder / "tickets.train.csv.gz"))).state
    profile = shareable_profile(state)
    for name in ("tickets.later", "tickets.test"):
        report = report_on(state.model, profile, read_corpus(folder / f"{name}.csv.gz").texts)
        print_row(name, " ".join(report.warnings) or "none")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpora", type=Path)
    parser.add_argument("names", nargs="*", default=("bbc", "isna", "20ng"))
    parser.add_argument("--tuning", action="store_true")
    parser.add_argument("--splits", type=int, default=10)
    parser.add_argument("--classes", type=int, default=20, help="the most to leave out in turn")
    options = parser.parse_args()
    titles = "Classes found", "Topic's precision", "Topic's recall", "False alarms", "CPU seconds a batch"
    print_header("Corpus", *titles)
    for name in options.names:
        whole, chance = documents_of(options.corpora / f"{name}.train.jsonl.gz"), np.random.default_rng(0)
        if options.tuning:
            train, test = quartered(*whole, 0)
        else:
            train, test = whole, documents_of(options.corpora / f"{name}.test.jsonl.gz")
        results, seconds = [], []
        classes = sorted(set(train[1]))
        for label in classes[: options.classes] if len(classes) > 2 else ():
            stored, batch, wanted = left_out(train, test, label, chance)
            start = time.process_time()
            results.append(found(report_on(*stored, batch), wanted))
            seconds.append(time.process_time() - start)
        hits = [each for each in results if each]
        batches = unchanged_batches(*whole, options.splits)
        alarms = [bool(report_on(*stored, batch).warnings) for stored, batch in batches]
        print_row(
            name,
            f"{len(hits)} of {len(results)}",
            *(f"{each:.2f}" for each in np.mean(hits or [(0, 0)], axis=0)),
            f"{sum(alarms)} of {len(alarms)}",
            f"{np.median(seconds or [0]):.1f}",
        )
    if not options.tuning:
        tickets(options.corpora)


if __name__ == "__main__":
    main()
