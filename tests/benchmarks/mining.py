"""`mine_word_sets` beside pyfim and rusket: python -m tests.benchmarks.mining CORPORA_DIR

Every miner gets the same documents in its own input form, made before the clock starts. pyfim only counts,
and rusket is called at its compiled core, without building a DataFrame. Each thread count has its own
process, because rusket fixes its thread pool at first use.
"""

import argparse
import os
import sys
import time
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from math import comb
from multiprocessing import get_context
from pathlib import Path
from statistics import median

import numpy as np

from baca_gui import mine_word_sets, read_corpus
from tests.benchmarks.measuring import print_header, print_row

CASES = [("bbc", 30), ("bbc", 15), ("r8", 25), ("20ng", 150)]
LENGTHS = [3, 5]
PEERS = ["pyfim Eclat", "pyfim FP-growth", "rusket Eclat", "rusket FP-growth"]
# A miner that takes this many seconds is far behind, and is run only once.
SLOW = 5


def stem_presence(path):
    """Documents by stems, without scikit-learn's English stop words."""
    import Stemmer
    from sklearn.feature_extraction.text import CountVectorizer

    words, stemmer = CountVectorizer(stop_words="english").build_analyzer(), Stemmer.Stemmer("english")
    vectorizer = CountVectorizer(analyzer=lambda text: stemmer.stemWords(words(text)), binary=True)
    return vectorizer.fit_transform(read_corpus(path).texts).sorted_indices()


def miners(matrix, support, length):
    """Ours, then the peers; each returns how many sets it found."""
    import fim
    from rusket import _rusket

    documents = [row.tolist() for row in np.split(matrix.indices, matrix.indptr[1:-1])]
    # pyfim leaves out the sets that every document holds.
    everywhere = int((matrix.getnnz(axis=0) == matrix.shape[0]).sum())
    left_out = sum(comb(everywhere, size) for size in range(1, length + 1))

    def with_pyfim(miner):
        return int(sum(miner(documents, supp=-support, zmax=length, report="#").values())) + left_out

    def with_rusket(miner):
        return len(miner(matrix.indptr, matrix.indices, matrix.shape[1], support, length)[0])

    return [
        lambda: len(mine_word_sets(matrix, support, length)),
        *(partial(with_pyfim, miner) for miner in (fim.eclat, fim.fpgrowth)),
        *(partial(with_rusket, miner) for miner in (_rusket.eclat_from_csr, _rusket.fpgrowth_from_csr)),
    ]


def timed(miner, runs):
    seconds = []
    while len(seconds) < runs and min(seconds, default=0) < SLOW:
        start = time.perf_counter()
        count = miner()
        seconds.append(time.perf_counter() - start)
    return count, median(seconds)


def print_rows(matrices, threads, runs):
    os.environ["BACA_THREADS"] = os.environ["RAYON_NUM_THREADS"] = str(threads)
    mine_word_sets(matrices["bbc"], 500, 3)
    for name, support in CASES:
        for length in LENGTHS:
            results = [timed(miner, runs) for miner in miners(matrices[name], support, length)]
            counts, seconds = zip(*results, strict=True)
            if len(set(counts)) > 1:
                sys.exit(f"The miners disagree on {name} at support {support}: {counts}")
            lead = min(seconds[1:]) / seconds[0]
            times = [f"{each:.3f}" for each in seconds]
            cells = [name, support, length, f"{counts[0]:,}", threads, *times, f"{lead:.1f}×"]
            print_row(*cells)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpora", type=Path)
    parser.add_argument("--runs", type=int, default=3, help="the median of this many runs is shown")
    parser.add_argument("--threads", type=int, nargs="+", default=[1, 2])
    options = parser.parse_args()
    matrices = {name: stem_presence(options.corpora / f"{name}.train.jsonl.gz") for name in dict(CASES)}
    times = [f"{name} (s)" for name in ("BACA", *PEERS)]
    header = ["Corpus", "Support", "Length", "Sets", "Threads", *times, "Lead over the fastest"]
    print_header(*header)
    for threads in options.threads:
        with ProcessPoolExecutor(1, get_context("spawn")) as process:
            process.submit(print_rows, matrices, threads, options.runs).result()


if __name__ == "__main__":
    main()
