"""Calibration error on test files: python -m tests.benchmarks.confidence CORPORA_DIR [CORPUS[:METHOD]...]"""

import argparse
import time
from pathlib import Path

import numpy as np

from baca_gui import BacaClassifier
from baca_gui.evaluation.calibration import Sample, fit_calibration
from baca_gui.evaluation.reliability import Reliability
from baca_gui.project import jobs
from baca_gui.settings import Settings
from tests.benchmarks.measuring import corpus_pair, print_header, print_row

CORPORA = ("bbc", "r8", "isna", "banking77", "clinc", "sst2", "issues", "cfpb", "20ng", "reuters90")


def measured(model, test):
    """The calibration error of the labels given, and that of a perfect calibration of as many."""
    predictions = model.classify_texts(test.texts)
    right = np.array(
        [set(a) == set(b) for a, b in zip(model.label_names(predictions), test.labels, strict=True)]
    )
    given = predictions.label >= 0
    confidence, chance = model.confidence(predictions)[given], np.random.default_rng(0)
    perfect = [
        Reliability.of(confidence, chance.random(len(confidence)) < confidence).error for _ in range(50)
    ]
    return Reliability.of(confidence, right[given]).error, np.mean(perfect)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpora", type=Path)
    parser.add_argument("names", nargs="*", default=CORPORA)
    options = parser.parse_args()
    print_header("Corpus", "After Train", "After Finish", "`predict_proba`", "Chance alone", "Refit, CPU ms")
    for choice in options.names:
        name, _, method = choice.partition(":")
        train, test = corpus_pair(options.corpora, name)
        settings = Settings(method=method or "weighted")
        trained = jobs.train(jobs.start(train, settings), settings).state
        finished = jobs.finish(trained).state
        start = time.process_time()
        fit_calibration(Sample.of(trained.evaluation, trained.model), trained.model)
        spent = time.process_time() - start
        estimator = BacaClassifier(settings.method).fit(train.texts, train.labels)
        models = (
            trained.calibrated,
            finished.calibrated,
            estimator.model_.with_calibration(estimator._calibration.get()),
        )
        errors = [measured(model, test) for model in models]
        print_row(
            choice, *(f"{each[0]:.3f}" for each in errors), f"{errors[1][1]:.3f}", f"{1000 * spent:.0f}"
        )


if __name__ == "__main__":
    main()
