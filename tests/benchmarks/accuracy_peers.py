"""One peer's predictions at a given number of rules. `accuracy` runs this file as a script.

It imports nothing of BACA, so it also runs in an environment that holds other versions of the libraries.
Each peer prints a line of predictions for each setting that it tries, the quickest first.
"""

import json
import sys
from itertools import product

import numpy as np
from scipy import sparse
from sklearn.feature_selection import chi2
from sklearn.svm import LinearSVC


def best_words(train, test, labels, count):
    columns = np.sort(np.argsort(-np.nan_to_num(chi2(train, labels)[0]))[:count])
    return train[:, columns], test[:, columns]


def l1_svm(train, test, labels, rules):
    """Closes in on the least penalty that leaves no more weights than rules."""
    low, high = 0.01, 100.0
    for _ in range(10):
        cost = (low * high) ** 0.5
        svm = LinearSVC(penalty="l1", dual=False, C=cost, tol=1e-3, random_state=0).fit(train, labels)
        if np.count_nonzero(svm.coef_) <= rules:
            low = cost
            yield svm.predict(test)
        else:
            high = cost


def boomer(train, test, labels, rules):
    from mlrl.boosting import BoomerClassifier

    train, test = best_words(train, test, labels, 5000)
    truth = np.eye(labels.max() + 1, dtype=np.uint8)[labels]
    for settings in (
        {},
        {"feature_sampling": "without-replacement{sample_size=0.1}"},
        {"feature_sampling": "none", "shrinkage": 0.5},
    ):
        model = BoomerClassifier(max_rules=rules, head_type="single", random_state=1, **settings)
        yield model.fit(train, truth).predict(test, predict_scores=True).argmax(axis=1)


def cba(train, test, labels, rules):
    import pandas as pd
    from pyarc import TransactionDB
    from pyarc.algorithms import M1Algorithm, generateCARs

    def transactions(matrix, classes):
        frame = pd.DataFrame(np.where(matrix.toarray() > 0, "1", None)).rename(columns=str)
        return TransactionDB.from_DataFrame(frame.assign(label=classes.astype(str)))

    train, test = best_words(train, test, labels, 1000)
    known, new = transactions(train, labels), transactions(test, np.zeros(test.shape[0], int))
    # Lengths include the class, and supports are shares of a class of average size.
    for length, share in product((2, 3), (0.2, 0.1, 0.05, 0.02)):
        support = max(2, round(share * len(labels) / (labels.max() + 1)))
        classifier = M1Algorithm(generateCARs(known, -support, 50, length), known).build()
        if len(classifier.rules) > rules:
            classifier = M1Algorithm(classifier.rules[:rules], known).build()
        yield np.array(classifier.predict_all(new), int)


def ripper(train, test, labels, rules):
    """One rule list a class; the class whose rule is surest wins."""
    import pandas as pd
    from wittgenstein import RIPPER

    train, test = (
        pd.DataFrame(part.toarray() > 0).rename(columns=str) for part in best_words(train, test, labels, 500)
    )
    margin_curve = []
    for label in range(labels.max() + 1):
        model = RIPPER(max_rules=rules // (labels.max() + 1), random_state=0)
        model.fit(train, labels == label, pos_class=True)
        margin_curve.append(model.predict_proba(test)[:, 1])
    yield np.argmax(margin_curve, axis=0)


PEERS = {"l1": l1_svm, "boomer": boomer, "cba": cba, "ripper": ripper}

if __name__ == "__main__":
    peer, folder, rules = sys.argv[1:]
    train, test = (sparse.load_npz(f"{folder}/{part}.npz") for part in ("train", "test"))
    for predictions in PEERS[peer](train, test, np.load(f"{folder}/labels.npy"), int(rules)):
        print(json.dumps(predictions.tolist()), flush=True)
