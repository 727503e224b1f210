"""Screening for one class: python -m tests.benchmarks.screening CORPORA_DIR [--encoder NAME] [--runs N]

CORPORA_DIR/screening holds a NAME.csv.gz for each review, with `title`, `abstract` and `label` (1 or 0).
"""

import argparse
from pathlib import Path

import numpy as np
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.svm import LinearSVC

from baca_gui import read_corpus
from baca_gui.corpus.index import TextIndex
from baca_gui.corpus.reading import ReadOptions
from baca_gui.evaluation.stopping import CONFIDENCE, RECALL, confidence
from baca_gui.learning.screening import Ranker
from baca_gui.settings import Settings
from baca_gui.text.analyzer import Analyzer
from tests.benchmarks.measuring import print_header, print_row

TUNED_ON = ("adhd", "depression", "nsaids", "software")


def asreview_default(texts):
    rows = TfidfVectorizer(ngram_range=(1, 2), sublinear_tf=True, max_df=0.95).fit_transform(texts)

    def scores(relevant, irrelevant):
        known = relevant | irrelevant
        weights = np.where(relevant, 9.8 / relevant.sum(), 1 / irrelevant.sum())[known]
        used = np.flatnonzero(rows[known].getnnz(axis=0))
        svm = LinearSVC(C=0.11, random_state=0).fit(
            rows[known][:, used], relevant[known], weights / weights.mean()
        )
        all_weights = np.zeros(rows.shape[1])
        all_weights[used] = svm.coef_[0]
        return rows @ all_weights

    return scores


def baca(texts, encoder=""):
    ranker = Ranker.of(TextIndex.build(texts, Analyzer.for_texts(texts, Settings())), texts, encoder)
    return lambda relevant, irrelevant: ranker.fit(relevant, irrelevant).scores


def reading_order(scores, truth, seed):
    """Whether each document was relevant, after one known of each kind. It learns again every tenth more."""
    chance, read, order = np.random.default_rng(seed), np.zeros(len(truth), bool), []
    read[[chance.choice(np.flatnonzero(truth)), chance.choice(np.flatnonzero(~truth))]] = True
    while (truth & ~read).any():
        unread = np.flatnonzero(~read)
        best = unread[np.argsort(-scores(truth & read, ~truth & read)[unread])[: 1 + read.sum() // 10]]
        read[best] = True
        order += best.tolist()
    return np.r_[truth[order], truth[~read]]


def loss(relevant):
    """The area between the recall curve and the best one, as a share of that between best and worst."""
    return np.cumsum(~relevant)[relevant].mean() / (~relevant).sum()


def stop(relevant):
    """The recall at the first stop that the test allows, and the share left unread."""
    found, read = np.flatnonzero(relevant), len(relevant)

    def passes(read):
        return confidence(relevant[:read], len(relevant) - read) >= CONFIDENCE

    # Between two finds the confidence only grows, so it is enough to look just before each.
    for low, high in zip([0, *found + 1], [*found, len(relevant)], strict=True):
        if passes(high):
            read = next(each for each in range(low, high + 1) if passes(each))
            break
    return relevant[:read].sum() / len(found), 1 - read / len(relevant)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpora", type=Path)
    parser.add_argument("--encoder", default="")
    parser.add_argument("--runs", type=int, default=10)
    options = parser.parse_args()
    methods = {"ASReview's default": asreview_default, "BACA": baca}
    if options.encoder:
        methods["With the encoder"] = lambda texts: baca(texts, options.encoder)
    print_header("Review", "Relevant", *methods, "Unread at the stop", "Lowest recall", "Wrong stops")
    losses, all_stops = {}, []

    def show(title, size, own, stops):
        recall, saved = np.transpose(stops)
        wrong = f"{np.count_nonzero(recall < RECALL)} of {len(recall)}"
        print_row(
            title, size, *(f"{each:.4f}" for each in own), f"{saved.mean():.0%}", f"{recall.min():.1%}", wrong
        )

    for path in sorted((options.corpora / "screening").glob("*.csv.gz")):
        name = path.name.partition(".")[0]
        corpus = read_corpus(path, ReadOptions(text_columns=("title", "abstract"), label_column="label"))
        truth = np.array([labels == ("1",) for labels in corpus.labels])
        runs = [
            [reading_order(scores, truth, seed) for seed in range(options.runs)]
            for scores in (method(corpus.texts) for method in methods.values())
        ]
        losses[name] = [np.mean(list(map(loss, each))) for each in runs]
        stops = [stop(order) for each in runs[1:] for order in each]
        all_stops += stops
        show(name + "*" * (name in TUNED_ON), f"{truth.sum()} of {len(truth):,}", losses[name], stops)
    show("Mean", "", np.mean(list(losses.values()), axis=0), all_stops)
    others = np.mean([each for name, each in losses.items() if name not in TUNED_ON], axis=0)
    print_row("Mean without *", "", *(f"{each:.4f}" for each in others), "", "", "")


if __name__ == "__main__":
    main()
