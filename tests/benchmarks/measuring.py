"""What the benchmarks share: corpora, clocks and tables."""

import gc
import random
import re
import time
from collections import defaultdict
from statistics import median

from baca_gui import read_corpus
from baca_gui.corpus.corpus import Corpus

SIX = ("bbc", "r8", "isna", "cfpb", "banking77", "20ng")
NINE = (*SIX, "sst2", "clinc", "issues")


def corpus_pair(folder, name):
    return tuple(read_corpus(folder / f"{name}.{part}.jsonl.gz") for part in ("train", "test"))


def single_labels(corpus):
    return [labels[0] for labels in corpus.labels]


def svm_pipeline(ngrams=1):
    from sklearn.feature_extraction.text import TfidfVectorizer
    from sklearn.pipeline import make_pipeline
    from sklearn.svm import LinearSVC

    return make_pipeline(TfidfVectorizer(sublinear_tf=True, ngram_range=(1, ngrams)), LinearSVC())


def seconds(job):
    start = time.perf_counter()
    job()
    return time.perf_counter() - start


def side_by_side(jobs, runs=5):
    """Each job's median time. They take turns, so that a busy moment is shared among them."""
    return [
        median(times) for times in zip(*([seconds(job) for job in jobs] for _ in range(runs)), strict=True)
    ]


def megabytes():
    import psutil

    gc.collect()
    return psutil.Process().memory_info().rss / 1e6


def print_row(*cells):
    print("|", " | ".join(map(str, cells)), "|", flush=True)


def print_header(*titles):
    print()
    print_row(*titles)
    print("|---" * len(titles) + "|")


def recombined(corpus, size, sentences=3, classes=None):
    """New documents from real sentences of one class each. Every other one gets a made-up rare word, so
    that the vocabulary keeps growing. With `classes`, each class's sentences are dealt among several."""
    chance, stock = random.Random(0), defaultdict(list)
    for number, (text, labels) in enumerate(zip(corpus.texts, corpus.labels, strict=True)):
        label = labels[0] if classes is None else f"{labels[0]} {number % (classes // len(corpus.classes))}"
        stock[label] += [each for each in re.split(r"(?<=[.?!])\s+", text) if 40 < len(each) < 400]
    names = chance.choices(sorted(stock), k=size)

    def document(name):
        parts = chance.choices(stock[name], k=sentences)
        if chance.random() < 0.5:
            parts.append("".join(chance.choices("abcdefghijklmnopqrstuvwxyz", k=chance.randint(4, 8))))
        return " ".join(parts)

    return Corpus("recombined", list(map(document, names)), [(name,) for name in names])
