"""Finding wrong labels: python -m tests.benchmarks.suspects CORPORA_DIR [CORPUS...] [--systematic]

The peer's columns need cleanlab, which is under the AGPL and so no dependency: install it elsewhere.
"""

import argparse
import time
from importlib.util import find_spec
from pathlib import Path

import numpy as np
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import average_precision_score, f1_score
from sklearn.model_selection import cross_val_predict

from baca_gui import read_corpus, suspect_labels
from tests.benchmarks.measuring import print_header, print_row, single_labels

FIVE = ("bbc", "r8", "cfpb", "banking77", "20ng")
WRONG = 0.1


def spoiled(labels, seed, systematic=False):
    """A wrong label is any other class or, if `systematic`, always the next one."""
    chance, classes = np.random.default_rng(seed), labels.max() + 1
    wrong = chance.permutation(len(labels)) < WRONG * len(labels)
    shifts = 1 if systematic else chance.integers(1, classes, len(labels))
    return np.where(wrong, (labels + shifts) % classes, labels), wrong


def by_baca(texts, labels):
    """A score for each label, and which are called wrong."""
    found, scores = suspect_labels(texts, labels), np.zeros(len(texts))
    scores[found["position"]] = found["score"]
    return scores, scores > 0.5


def by_cleanlab(texts, labels):
    from cleanlab.filter import find_label_issues
    from cleanlab.rank import get_label_quality_scores

    rows = TfidfVectorizer(sublinear_tf=True, min_df=2, dtype=np.float32).fit_transform(texts)
    chances = cross_val_predict(LogisticRegression(C=3, max_iter=300), rows, labels, method="predict_proba")
    return 1 - get_label_quality_scores(labels, chances), find_label_issues(labels, chances, n_jobs=1)


def measured(method, texts, labels, wrong):
    start = time.process_time()
    scores, called = method(texts, labels)
    first = wrong[np.argsort(-scores, kind="stable")[: wrong.sum()]].mean()
    return first, average_precision_score(wrong, scores), f1_score(wrong, called), time.process_time() - start


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpora", type=Path)
    parser.add_argument("names", nargs="*", default=FIVE)
    parser.add_argument("--draws", type=int, default=3)
    parser.add_argument("--systematic", action="store_true")
    options = parser.parse_args()
    methods = [by_baca, by_cleanlab] if find_spec("cleanlab") else [by_baca]
    print_header("BACA / cleanlab", "Wrong among the first", "Average precision", "F1", "CPU seconds")

    def show(title, results):
        columns = zip(np.transpose(results), (".3f", ".3f", ".3f", ".1f"), strict=True)
        print_row(title, *(" / ".join(format(each, form) for each in values) for values, form in columns))

    results = []
    for name in options.names:
        corpus = read_corpus(options.corpora / f"{name}.train.jsonl.gz")
        labels = np.unique(single_labels(corpus), return_inverse=True)[1]
        draws = [spoiled(labels, seed, options.systematic) for seed in range(1, options.draws + 1)]
        results.append(
            [np.mean([measured(m, corpus.texts, *draw) for draw in draws], axis=0) for m in methods]
        )
        show(name, results[-1])
    show("Mean", np.mean(results, axis=0))


if __name__ == "__main__":
    main()
