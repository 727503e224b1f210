"""Finding a class from a few known positives, beside the peers; and the time to train and to build a tree.

python -m tests.benchmarks.positive_unlabelled CORPORA_DIR [--corpora bbc r8] [--only quality|speed]
"""

import argparse
from collections import Counter, defaultdict
from functools import partial
from itertools import product
from pathlib import Path

import numpy as np
from pulearn import BaggingPuClassifier
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.metrics import average_precision_score, f1_score
from sklearn.model_selection import GridSearchCV, StratifiedKFold
from sklearn.svm import LinearSVC

from baca_gui.corpus.examples import Examples
from baca_gui.corpus.index import TextIndex
from baca_gui.learning import training
from baca_gui.learning.tfp.patterns import strongest_patterns
from baca_gui.learning.tfp.tree import Tree
from baca_gui.settings import Settings
from baca_gui.text.analyzer import Analyzer
from tests.benchmarks.measuring import corpus_pair, print_header, print_row, side_by_side, svm_pipeline

LABELLED = {"30%": lambda size: round(0.3 * size), "50": lambda size: min(50, size)}
OURS = {
    "TFP, spies (default)": Settings(method="tfp"),
    "TFP, 1-DNFC": Settings(method="tfp", negatives="1-dnfc"),
    "Weighted rules": Settings(),
}


def indexed(texts):
    return TextIndex.build(texts, Analyzer.for_texts(texts, Settings()))


def known_positives(truth, amount):
    rows = np.random.default_rng(0).permutation(np.flatnonzero(truth))
    return np.isin(np.arange(len(truth)), rows[: amount(len(rows))])


def examples_of(index, known):
    return Examples.of(index, [("wanted",) * each for each in known.tolist()], "wanted")


def lee_liu(svm, vectors, known):
    """Recall squared over the share flagged, which follows F1 and needs no negatives."""
    flagged = svm.predict(vectors) == 1
    return flagged[known == 1].mean() ** 2 / max(flagged.mean(), 1e-9)


def biased_svm(vectors, known):
    balance = (known == 0).sum() / known.sum()
    grid = {"C": [0.001, 0.003, 0.01, 0.03, 0.1], "class_weight": [{1: balance}, {1: 3 * balance}]}
    folds = StratifiedKFold(3, shuffle=True, random_state=0)
    return GridSearchCV(LinearSVC(dual=False), grid, scoring=lee_liu, cv=folds).fit(vectors, known)


def peers(vectors, known, truth):
    known = known.astype(int)
    bagging = BaggingPuClassifier(
        LinearSVC(), n_estimators=50, max_samples=int(known.sum()), oob_score=False, random_state=0
    )
    yield "Unlabelled as negative", LinearSVC(class_weight="balanced", random_state=0).fit(vectors, known)
    yield "Biased SVM, tuned", biased_svm(vectors, known)
    yield "`pulearn` bagging", bagging.fit(vectors, known)
    yield "All labels known", LinearSVC(class_weight="balanced", random_state=0).fit(vectors, truth)


def quality(train, test):
    """By method and amount labelled: each class's F1 and average precision. Then the dictionary shares."""
    index = indexed(train.texts)
    new_index = TextIndex.build(test.texts, index.analyzer)
    vectorizer = TfidfVectorizer(sublinear_tf=True)
    vectors, new_vectors = vectorizer.fit_transform(train.texts), vectorizer.transform(test.texts)
    largest = Counter(name for labels in train.labels for name in labels).most_common(5)
    evaluation, shares = defaultdict(list), []
    for (name, _), (amount, size) in product(largest, LABELLED.items()):
        truth, new_truth = (np.array([name in labels for labels in part.labels]) for part in (train, test))
        known, results = known_positives(truth, size), {}
        for method, base in OURS.items():
            settings = base.changed(positive="wanted")
            mined = training.mine(examples_of(index, known), settings, training.NO_EDITS)
            predictions = training.fit(mined, settings, training.NO_EDITS).model.classify(new_index)
            results[method] = predictions.label == 0, predictions.scores @ [1, -1]
            if base == Settings(method="tfp"):
                shares.append(len(mined.candidates.dictionary) / mined.candidates.vocabulary_size)
        for method, peer in peers(vectors, known, truth):
            scores = peer.decision_function(new_vectors)
            results[method] = scores > 0, scores
        for method, (flagged, scores) in results.items():
            pair = f1_score(new_truth, flagged), average_precision_score(new_truth, scores)
            evaluation[method, amount].append(pair)
    return evaluation, shares


def print_table(header, rows):
    print_header(*header)
    for row in rows:
        print_row(*row)


def print_quality(corpora):
    measured = [quality(*pair) for pair in corpora.values()]
    methods = dict.fromkeys(method for method, _ in measured[0][0])
    for place, title in enumerate(["F1", "Average precision"]):

        def cell(evaluation, method, place=place):
            return " / ".join(
                f"{np.mean(evaluation[method, amount], axis=0)[place]:.3f}" for amount in LABELLED
            )

        rows = [[method, *(cell(evaluation, method) for evaluation, _ in measured)] for method in methods]
        print_table([f"{title}, {' / '.join(LABELLED)} labelled", *corpora], rows)
    shares = [f"{min(each):.1%} to {max(each):.1%}" for _, each in measured]
    print_table(["", *corpora], [["Dictionary, of the vocabulary", *shares]])


def train_tfp(texts, labels, positive):
    training.train(Examples.of(indexed(texts), labels, positive), Settings(method="tfp", positive=positive))


def print_speed(corpora):
    rows, pipeline = [], svm_pipeline()
    for name, (train, _) in corpora.items():
        texts, labels = train.texts, np.array([each[0] for each in train.labels])
        known = known_positives(labels == Counter(labels).most_common(1)[0][0], LABELLED["30%"])
        jobs = [
            partial(train_tfp, texts, [("wanted",) * each for each in known.tolist()], "wanted"),
            partial(pipeline.fit, texts, known),
            partial(train_tfp, texts, train.labels, ""),
            partial(pipeline.fit, texts, labels),
        ]
        index = indexed(texts)
        # Nearly every entry of the first documents becomes a node.
        paragraph = np.arange(min(len(index), np.searchsorted(index.starts, 110_000)))
        tree = Tree.build(index, paragraph, 1)
        jobs += [
            lambda i=index, p=paragraph: Tree.build(i, p, 1).child_table,
            partial(strongest_patterns, tree),
        ]
        rows.append([name, *(f"{each:.3f}" for each in side_by_side(jobs)), f"{len(tree):,}"])
    header = ["One class: TFP", "SVM pipeline", "All classes: TFP", "SVM pipeline", "Tree", "200 patterns"]
    print_table(["Seconds", *header, "Nodes"], rows)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--corpora", nargs="+", default=["bbc", "r8", "isna", "20ng"])
    parser.add_argument("--only", choices=["quality", "speed"])
    options = parser.parse_args()
    corpora = {name: corpus_pair(options.folder, name) for name in options.corpora}
    if options.only != "speed":
        print_quality(corpora)
    if options.only != "quality":
        print_speed(corpora)


if __name__ == "__main__":
    main()
