"""Training beside TF-IDF + LinearSVC: python -m tests.benchmarks.speed CORPORA_DIR"""

import os
import subprocess
import sys
import tempfile
from functools import partial
from pathlib import Path
from statistics import geometric_mean

from baca_gui import BacaClassifier
from baca_gui.corpus.samples import SAMPLES
from tests.benchmarks.measuring import (
    SIX,
    corpus_pair,
    print_header,
    print_row,
    seconds,
    side_by_side,
    single_labels,
    svm_pipeline,
)


def print_warm(folder, names):
    print_header("Corpus", "Train (s)", "SVM (s)", "Faster", "Than the 1-2-gram SVM")
    leads = []
    for name in names:
        train, _ = corpus_pair(folder, name)
        models = BacaClassifier(), svm_pipeline()
        fits = side_by_side([partial(model.fit, train.texts, single_labels(train)) for model in models])
        longer = seconds(partial(svm_pipeline(2).fit, train.texts, single_labels(train)))
        leads.append((fits[1] / fits[0], longer / fits[0]))
        print_row(name, *(f"{each:.3f}" for each in fits), *(f"{lead:.1f}×" for lead in leads[-1]))
    print_row(
        "Geometric mean", "", "", *(f"**{geometric_mean(each):.1f}×**" for each in zip(*leads, strict=True))
    )


def print_first_runs():
    print_header("Whole process", "First run after install (s)", "Later runs (s)")
    with tempfile.TemporaryDirectory() as scratch:
        model, environment = f"{scratch}/p.baca", os.environ | {"NUMBA_CACHE_DIR": scratch}
        for title, *arguments in (
            ("`baca --help`", "--help"),
            ("`baca train`, 300 messages", "train", SAMPLES[0].path, "-o", model),
            ("`baca explain`", "explain", model, "--text", "My parcel is late"),
            ("`baca predict`, 300 messages", "predict", model, SAMPLES[0].path, "-o", f"{scratch}/out.csv"),
        ):
            command = [Path(sys.executable).with_name("baca"), *arguments]
            run = partial(subprocess.run, command, env=environment, check=True, capture_output=True)
            print_row(title, f"{seconds(run):.2f}", f"{side_by_side([run])[0]:.2f}")


if __name__ == "__main__":
    print_warm(Path(sys.argv[1]), sys.argv[2:] or SIX)
    if not sys.argv[2:]:
        print_first_runs()
