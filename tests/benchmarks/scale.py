"""Time and memory of `baca train` and `baca predict` as corpora grow (Linux or macOS):
python -m tests.benchmarks.scale CORPORA_DIR"""

import os
import subprocess
import sys
import tempfile
import time
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from pathlib import Path

from baca_gui import read_corpus
from baca_gui.corpus.writing import write_table
from tests.benchmarks.measuring import print_header, print_row, recombined, single_labels

CASES = (
    ("100,000 documents", {"size": 100_000}),
    ("1,000,000 documents", {"size": 1_000_000}),
    ("100,000 documents in 500 classes", {"size": 100_000, "classes": 500}),
    ("100,000 documents in 1,000 classes", {"size": 100_000, "classes": 1000}),
    ("200 documents of 1 MB", {"size": 200, "sentences": 8000}),
)


def write_corpus(source, path, shape):
    corpus = recombined(read_corpus(source), **shape)
    write_table(path, {"text": corpus.texts, "label": single_labels(corpus)})
    return sum(len(text.encode()) for text in corpus.texts) / 1e6


def time_and_megabytes(*arguments):
    start = time.perf_counter()
    process = subprocess.Popen(
        [Path(sys.executable).with_name("baca"), *arguments],
        stdout=subprocess.DEVNULL,
        stderr=subprocess.DEVNULL,
    )
    _, status, usage = os.wait4(process.pid, 0)
    assert status == 0, arguments
    return (
        f"{time.perf_counter() - start:.1f}",
        f"{usage.ru_maxrss / (1e6 if sys.platform == 'darwin' else 1e3):,.0f}",
    )


def main(folder):
    print_header("Corpus", "Text (MB)", "Train (s)", "Peak (MB)", "Allowed (MB)", "Predict (s)", "Peak (MB)")
    with tempfile.TemporaryDirectory() as scratch:
        corpus, model, result = (Path(scratch) / name for name in ("corpus.jsonl", "p.baca", "result.jsonl"))
        for title, shape in CASES:
            # In another process, because a child's peak memory starts from its parent's.
            with ProcessPoolExecutor(1, get_context("spawn")) as other:
                size = other.submit(write_corpus, folder / "20ng.train.jsonl.gz", corpus, shape).result()
            training = time_and_megabytes("train", corpus, "-o", model)
            predicting = time_and_megabytes("predict", model, corpus, "-o", result)
            print_row(title, f"{size:,.0f}", *training, f"{5 * size + 500:,.0f}", *predicting)


if __name__ == "__main__":
    main(Path(sys.argv[1]))
