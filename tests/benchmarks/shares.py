"""Shares of shifted batches: python -m tests.benchmarks.shares CORPORA_DIR [CORPUS...] [--runs N]

Batches are drawn from the test file with class shares from a flat Dirichlet distribution. With --few, the
test file is the unlabelled part of a corpus that has 30 labels to learn from and 30 random ones.
"""

import argparse
from pathlib import Path

import numpy as np

from baca_gui.corpus.corpus import Corpus
from baca_gui.corpus.examples import truth_table
from baca_gui.corpus.origins import Origin
from baca_gui.corpus.splits import Split, SplitPlan
from baca_gui.evaluation.shares import corrected_counts
from baca_gui.evaluation.shares.labelled import Labelled, tally
from baca_gui.project import jobs
from baca_gui.project.editing.commands import relabel
from baca_gui.project.measuring import sampling, shares
from baca_gui.settings import METHODS, Settings
from tests.benchmarks.measuring import corpus_pair, print_header, print_row

CORPORA = ("bbc", "r8", "isna", "cfpb", "banking77", "20ng", "sst2", "clinc", "issues", "reuters90")
SIZES = (100, 300, 1000) * 4
FEW = 30


def finished(train, test, seed, method):
    state = jobs.start(train, Settings(method=method))
    state = jobs.finish(jobs.change_split(state, Split(SplitPlan(seed=seed))).state).state
    model = shares.estimating_model(state)
    predictions = model.classify_texts(test.texts, reasons=False)
    labelled = Labelled.of(model, predictions)
    return shares.error_rates(state)[0], labelled, truth_table(test.labels, model.classes)


def with_few_labels(train, test, seed, method):
    order = np.random.default_rng(seed).permutation(len(test))
    state = jobs.start(Corpus("few", test.texts, [()] * len(test)), Settings(method=method))
    state = relabel(state, {row: test.labels[row] for row in order[:FEW].tolist()}, Origin.QUEUE).state
    state = jobs.train(state, state.settings).state
    drawn = sampling.draw(state.dataset, FEW).tolist()
    state = jobs.refit(sampling.label_sample(state, {row: test.labels[row] for row in drawn}).state)
    documents = shares.of_corpus(state)
    truth = truth_table([test.labels[row] for row in documents.estimated], state.classes)
    return documents.rates, documents.labelled, truth


def measured(rates, labelled, truth, seed):
    """Coverage, and the share of documents that the raw and the corrected counts misplace."""
    chance, sizes = np.random.default_rng(seed), truth.sum(axis=0)
    rarest = (truth / np.maximum(sizes, 1)).argmax(axis=1)
    weights = chance.dirichlet(np.ones(len(sizes)), len(SIZES))[:, rarest] / np.bincount(rarest)[rarest]
    rows = np.concatenate(
        [
            chance.choice(len(truth), size, p=each / each.sum())
            for size, each in zip(SIZES, weights, strict=True)
        ]
    )
    groups = np.repeat(np.arange(len(SIZES)), SIZES), len(SIZES)
    found = corrected_counts(rates, labelled.take(rows), *groups)
    true, raw = tally(*groups, truth[rows]), tally(*groups, labelled.given[rows])
    errors = [np.mean(np.abs(each - true).sum(axis=1) / SIZES) / 2 for each in (raw, found.best)]
    return np.mean((found.low <= true) & (true <= found.high)), *errors


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpora", type=Path)
    parser.add_argument("names", nargs="*", default=CORPORA)
    parser.add_argument("--runs", type=int, default=3)
    parser.add_argument("--few", action="store_true")
    parser.add_argument("--method", choices=METHODS, default="weighted")
    options = parser.parse_args()
    print_header("Corpus", "Coverage", "Error, raw", "Error, corrected")
    for name in options.names:
        pair, made = corpus_pair(options.corpora, name), with_few_labels if options.few else finished
        results = [measured(*made(*pair, seed, options.method), seed) for seed in range(options.runs)]
        print_row(name, *(f"{each:.1%}" for each in np.mean(results, axis=0)))


if __name__ == "__main__":
    main()
