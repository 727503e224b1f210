"""Classifying beside fastText and TF-IDF + LinearSVC: python -m tests.benchmarks.classifying CORPORA_DIR

Every timed run starts from a model that has classified nothing but the letter "x", which loads its kernels
and tables. It has either just been trained, and so knows its training documents' spellings, or been loaded.
"""

import argparse
import csv
import pickle
import random
import re
import subprocess
import sys
import tempfile
import time
from copy import copy
from functools import partial
from pathlib import Path
from statistics import geometric_mean, median

from baca_gui import BacaClassifier
from baca_gui.text.segmenting import CUT, divided
from tests.benchmarks.measuring import (
    NINE,
    corpus_pair,
    print_header,
    print_row,
    side_by_side,
    single_labels,
    svm_pipeline,
)

SINGLE_TEXTS = 300
SMALL_BATCH = "500 of banking77"  # Left out of the mean, which counts each corpus once.
FILE_ROWS = 300_000
SCRIPT = """import pickle, sys
import pandas as pd
pipeline, table = pickle.load(open(sys.argv[1], "rb")), pd.read_csv(sys.argv[2])
table["predicted"] = pipeline.predict(table["text"])
table.to_csv(sys.argv[3], index=False)
"""


def cut_into_words(texts, chinese):
    """As fastText needs them. This is not timed."""
    words = [re.findall(r"\w+", text.lower()) for text in texts]
    if chinese:
        words = [divided("\n".join(each)).replace(CUT, " ").split() for each in words]
    return list(map(" ".join, words))


def fasttext_model(lines, labels):
    import fasttext

    with tempfile.NamedTemporaryFile("w", encoding="utf-8") as file:
        for line, label in zip(lines, labels, strict=True):
            print(f"__label__{'_'.join(label.split())} {line}", file=file)
        file.flush()
        # With under ten threads, its training leaves part of a matrix uninitialised, and may end in NaN.
        return fasttext.train_supervised(file.name, thread=12, verbose=0)


def unused(estimator):
    """A copy that has seen no text since it was trained or loaded."""
    fresh = copy(estimator)
    fresh.model_ = copy(estimator.model_)
    fresh.predict(["x"])
    return fresh


def medians(clock, makers, runs=7):
    """Each maker gives a job, and only that is timed. They take turns."""

    def timed(job):
        start = clock()
        job()
        return clock() - start

    return [
        median(each) for each in zip(*([timed(make()) for make in makers] for _ in range(runs)), strict=True)
    ]


def one_by_one(model, texts):
    for text in texts:
        model.predict([text])


def compare(folder, name, clock):
    """Rows for the table of batches, and one for that of single texts. Each has its peer's time first."""
    train, test = corpus_pair(folder, name)
    texts, labels, chinese = list(test.texts), single_labels(train), name == "thucnews"
    trained, svm = BacaClassifier().fit(train.texts, labels), svm_pipeline().fit(train.texts, labels)
    ours = trained, pickle.loads(pickle.dumps(trained))  # A pickle, like a model file, holds no spellings.
    peer = fasttext_model(cut_into_words(train.texts, chinese), labels)

    def batch(texts):
        job = partial(peer.predict, cut_into_words(texts, chinese))
        return medians(clock, [lambda: job, *(lambda m=m: partial(unused(m).predict, texts) for m in ours)])

    batches = {name: batch(texts)}
    if name == "banking77":
        batches[SMALL_BATCH] = batch(random.Random(0).sample(texts, 500))
    few = random.Random(0).sample(texts, SINGLE_TEXTS)
    makers = [
        lambda: partial(one_by_one, svm, few),
        *(lambda model=model: partial(one_by_one, unused(model), few) for model in ours),
        lambda: partial(one_by_one, trained, few),
    ]
    return batches, [each / len(few) for each in medians(clock, makers, runs=5)]


def print_leads(rows, scale, decimals):
    leads = {name: [peer / each for each in ours] for name, (peer, *ours) in rows.items()}
    for name, (peer, *ours) in rows.items():
        cells = (f"{scale * each:.{decimals}f} ({peer / each:.1f}×)" for each in ours)
        print_row(name, f"{scale * peer:.{decimals}f}", *cells)
    whole = [each for name, each in leads.items() if name != SMALL_BATCH]
    means = (f"**{geometric_mean(each):.1f}×**" for each in zip(*whole, strict=True))
    print_row("Geometric mean", "", *means)


def print_in_memory(folder, names, clock):
    batches, singles = {}, {}
    for name in names:
        rows, singles[name] = compare(folder, name, clock)
        batches |= rows
    print_header("A batch (ms)", "fastText", "Just trained", "Loaded")
    print_leads(batches, 1e3, 1)
    print_header("One text (µs)", "SVM", "Just trained", "Loaded", "Seen before")
    print_leads(singles, 1e6, 0)


def write_news(path, corpus, rows):
    """Short news items, each a run of 25 to 50 words from a real story. Some end in a made-up word, so that
    the vocabulary keeps growing."""
    chance, stories = random.Random(0), [text.split() for text in corpus.texts]
    with path.open("w", encoding="utf-8", newline="") as file:
        table = csv.writer(file)
        table.writerow(["id", "text"])
        for number in range(rows):
            story, size = chance.choice(stories), chance.randint(25, 50)
            start = chance.randrange(max(1, len(story) - size))
            rare = ["".join(chance.choices("abcdefghijklmnopqrstuvwxyz", k=7))] * (chance.random() < 0.2)
            table.writerow([number, " ".join(story[start : start + size] + rare)])


def print_whole_file(folder, scratch):
    train, test = corpus_pair(folder, "bbc")
    news, model, pipeline, out = (scratch / name for name in ("news.csv", "m.baca", "svm.pickle", "out.csv"))
    write_news(news, test, FILE_ROWS)
    pipeline.write_bytes(pickle.dumps(svm_pipeline().fit(train.texts, single_labels(train))))
    baca, run = (
        Path(sys.executable).with_name("baca"),
        partial(subprocess.run, check=True, capture_output=True),
    )
    run([baca, "train", folder / "bbc.train.jsonl.gz", "-o", model])

    def afresh(*command):
        out.unlink(missing_ok=True)
        run([*command, out])

    jobs = (
        partial(afresh, sys.executable, "-c", SCRIPT, pipeline, news),
        partial(afresh, baca, "predict", model, news, "-o"),
    )
    script, ours = side_by_side(jobs, runs=3)
    print_header("CSV to CSV, whole process", "pandas + SVM (s)", "`baca predict` (s)", "Faster")
    print_row(f"{FILE_ROWS:,} news items", f"{script:.2f}", f"{ours:.2f}", f"{script / ours:.1f}×")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpora", type=Path)
    parser.add_argument("names", nargs="*", metavar="NAME", help="only these corpora, and no file")
    parser.add_argument("--cpu", action="store_true", help="time in memory by the CPU time of all threads")
    options = parser.parse_args()
    clock = time.process_time if options.cpu else time.perf_counter
    print_in_memory(options.corpora, options.names or (*NINE, "thucnews"), clock)
    if not options.names:
        with tempfile.TemporaryDirectory() as scratch:
            print_whole_file(options.corpora, Path(scratch))
