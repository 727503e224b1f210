"""Test accuracy of the weighted rules, beside the SVM and beside other learners of few rules.

python -m tests.benchmarks.accuracy CORPORA_DIR [--rows default sizes few others]
    [--corpora bbc r8] [--peers l1 boomer cba ripper] [--sizes 20 50] [--limit SECONDS] [--peer-python PATH]

A document without a label counts as wrong. A peer gets BACA's stems, and its best setting by the test file
among those that end within the limit.
"""

import argparse
import json
import resource
import subprocess
import sys
from dataclasses import replace
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
from scipy import sparse
from sklearn.feature_extraction.text import TfidfTransformer
from sklearn.metrics import f1_score
from sklearn.preprocessing import MultiLabelBinarizer

from baca_gui import BacaClassifier
from baca_gui.corpus.index import TextIndex
from baca_gui.settings import Settings
from baca_gui.text.analyzer import Analyzer
from baca_gui.text.ignored import ignored_spans
from tests.benchmarks.measuring import (
    NINE,
    SIX,
    corpus_pair,
    print_header,
    print_row,
    single_labels,
    svm_pipeline,
)

ROWS = ("default", "sizes", "few", "others")
PEERS = {"l1": "L1-regularised SVM", "boomer": "BOOMER", "cba": "pyarc CBA", "ripper": "RIPPER"}
FEW, DRAWS = 500, 5
WHOLE_TEXT = {"strip_private": False, "strip_html": False, "strip_repeated": False}


def ours(rules_per_class="auto", **settings):
    return BacaClassifier(rules_per_class=rules_per_class, fallback="", **settings)


def accuracy(model, train, test, rows=slice(None)):
    texts, labels = (
        np.array(column, object)[rows].tolist() for column in (train.texts, single_labels(train))
    )
    return 100 * np.mean(model.fit(texts, labels).predict(test.texts) == np.array(single_labels(test)))


def from_few(model, train, test):
    draws = (np.random.default_rng(seed).permutation(len(train))[:FEW] for seed in range(DRAWS))
    return np.mean([accuracy(model, train, test, rows) for rows in draws])


def print_beside_svm(title, corpora, model, measure=accuracy):
    rules, svm = (
        np.array([measure(each, *pair) for pair in corpora.values()]) for each in (model, svm_pipeline())
    )
    print_header(title, *corpora, "Mean")
    for name, evaluation, form in (
        ("Weighted rules", rules, ".1f"),
        ("SVM", svm, ".1f"),
        ("Lead", rules - svm, "+.1f"),
    ):
        print_row(name, *(format(figure, form) for figure in (*evaluation, evaluation.mean())))


def as_baca_reads(corpus, analyzer):
    """With spaces in place of all that BACA ignores."""

    def blanked(text):
        characters = list(text)
        for start, end, _ in ignored_spans(text, analyzer):
            characters[start:end] = " " * (end - start)
        return "".join(characters)

    return replace(corpus, texts=list(map(blanked, corpus.texts)))


def rules_per_class(estimator):
    return round(len(estimator.model_.rules) / len(estimator.classes_))


def measured_beside_svm(train, test):
    default = ours()
    row = {"Defaults": accuracy(default, train, test), "Rules a class": rules_per_class(default)}
    row["No limit"], row["100 rules a class"] = (accuracy(ours(size), train, test) for size in (0, 100))
    row["100 rules a class, nothing ignored"] = accuracy(ours(100, **WHOLE_TEXT), train, test)
    same_text = (as_baca_reads(each, default.model_.analyzer) for each in (train, test))
    peers = {
        "same text": accuracy(svm_pipeline(2), *same_text),
        "whole text": accuracy(svm_pipeline(2), train, test),
    }
    row |= {f"1-2-gram SVM, {text}": figure for text, figure in peers.items()}
    for text, figure in peers.items():
        row[f"Lead, {text}"] = row["Defaults"] - figure
        row[f"Lead with no limit, {text}"] = row["No limit"] - figure
    return row


def print_default(corpora):
    columns = [measured_beside_svm(*pair) for pair in corpora.values()]
    print_header("", *corpora, "Mean")
    for name in columns[0]:
        figures = [column[name] for column in columns]
        if name == "Rules a class":
            print_row(name, *(f"{figure:,}" for figure in figures), "")
        else:
            sign = "+" * name.startswith("Lead")
            print_row(name, *(f"{figure:{sign}.1f}" for figure in figures), f"{np.mean(figures):{sign}.2f}")


def save_features(train, test, folder):
    """TF-IDF of the training documents' stems. Returns the test documents' class numbers."""
    index = TextIndex.build(
        [*train.texts, *test.texts], Analyzer.for_texts(train.texts, Settings(**WHOLE_TEXT))
    )
    counts = index.matrix().astype(float)
    counts = counts[:, np.unique(counts[: len(train)].indices)]
    vectors = TfidfTransformer(sublinear_tf=True).fit(counts[: len(train)]).transform(counts)
    sparse.save_npz(folder / "train.npz", vectors[: len(train)])
    sparse.save_npz(folder / "test.npz", vectors[len(train) :])
    np.save(folder / "labels.npy", np.searchsorted(train.classes, single_labels(train)))
    return np.searchsorted(train.classes, single_labels(test))


def peer_cell(peer, folder, truth, rules, options):
    command = [options.peer_python, Path(__file__).with_name("accuracy_peers.py"), peer, folder, str(rules)]
    # Processor time, so that a busy machine does not cut a peer short.
    limit = partial(resource.setrlimit, resource.RLIMIT_CPU, (options.limit, options.limit))
    run = subprocess.run(command, capture_output=True, preexec_fn=limit, check=False)
    output, ending = run.stdout, f"over {options.limit} s" if run.returncode < 0 else ""
    if run.returncode > 0:
        ending = "failed"
        print(f"{peer}: {run.stderr.decode()[-300:]}", file=sys.stderr)
    lines = [line for line in output.splitlines() if line.startswith(b"[") and line.endswith(b"]")]
    if not lines:
        return ending
    best = max(100 * np.mean(np.array(json.loads(line)) == truth) for line in lines)
    return f"{best:.1f} (further settings {ending})" if ending else f"{best:.1f}"


def print_sizes(corpora, options):
    print_header("Corpus", "Rules a class", "Weighted rules", *(PEERS[peer] for peer in options.peers))
    for name, (train, test) in corpora.items():
        with TemporaryDirectory() as folder:
            truth = save_features(train, test, Path(folder))
            for size in options.sizes:
                cells = [
                    peer_cell(peer, folder, truth, size * len(train.classes), options)
                    for peer in options.peers
                ]
                print_row(name, size, f"{accuracy(ours(size, **WHOLE_TEXT), train, test):.1f}", *cells)


def print_others(folder):
    print_header("Corpus", "Measure", "Defaults", "No limit")
    for name in ("thucnews", "sib200-hi"):
        pair = corpus_pair(folder, name)
        print_row(name, "Accuracy", *(f"{accuracy(ours(size), *pair):.1f}" for size in ("auto", 0)))
    train, test = corpus_pair(folder, "reuters90")
    binarizer = MultiLabelBinarizer().fit(train.labels)
    truth = binarizer.transform(test.labels)
    given = [
        ours(size).fit(train.texts, binarizer.transform(train.labels)).predict(test.texts)
        for size in ("auto", 0)
    ]
    for average in ("micro", "macro"):
        evaluation = (f1_score(truth, each, average=average, zero_division=0) for each in given)
        print_row("reuters90", f"{average.capitalize()}-F1", *(f"{figure:.3f}" for figure in evaluation))


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--rows", nargs="+", choices=ROWS, default=ROWS)
    parser.add_argument("--corpora", nargs="+", default=NINE)
    parser.add_argument("--peers", nargs="*", choices=PEERS, default=list(PEERS))
    parser.add_argument("--sizes", nargs="+", type=int, default=[20, 50, 100])
    parser.add_argument("--limit", type=int, default=60, help="CPU seconds for one peer, corpus and size")
    parser.add_argument("--peer-python", default=sys.executable, help="the Python that has the peers")
    options = parser.parse_args()
    corpora = {name: corpus_pair(options.folder, name) for name in options.corpora}
    if "default" in options.rows:
        print_default(corpora)
    corpora = {name: pair for name, pair in corpora.items() if name in SIX} or corpora
    if "few" in options.rows:
        print_beside_svm(f"From {FEW} documents, mean of {DRAWS} draws", corpora, ours(), from_few)
    if "others" in options.rows:
        print_others(options.folder)
    if "sizes" in options.rows:
        print_sizes(corpora, options)


if __name__ == "__main__":
    main()
