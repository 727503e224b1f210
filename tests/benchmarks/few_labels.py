"""Learning from few labels and many unlabelled documents.

python -m tests.benchmarks.few_labels CORPORA_DIR [--rows random encoder queue seeds several time]
    [--corpora bbc r8] [--draws 5] [--inner] [--encoder NAME_OR_FOLDER]

Accuracy is on the test file, or with --inner on a sixth of the training file that is set aside.
"""

import argparse
import resource
import time
from pathlib import Path

import numpy as np

from baca_gui import BacaClassifier, next_to_label
from baca_gui.corpus.corpus import Corpus
from baca_gui.corpus.origins import Origin
from baca_gui.project import jobs, unlabelled
from baca_gui.project.editing.commands import relabel
from baca_gui.settings.unlabelled import SUGGESTED_ENCODER
from tests.benchmarks.measuring import corpus_pair, print_header, print_row, recombined, single_labels

SEVEN = ("bbc", "cfpb", "r8", "banking77", "20ng", "isna", "clinc")
SEEDS = {
    "business": ("company market profit", "economy shares bank", "business firm sales"),
    "entertainment": ("film music star", "actor album award", "entertainment movie show"),
    "politics": ("government election minister", "party labour mp", "politics vote tory"),
    "sport": ("team game match", "player cup win", "sport football coach"),
    "tech": ("computer software internet", "technology phone digital", "tech users online"),
}


def parts(options, name):
    train, test = corpus_pair(options.folder, name)
    if not options.inner:
        return train, test
    rows = np.split(np.random.default_rng(0).permutation(len(train)), [len(train) // 6])
    return [Corpus(name, [train.texts[i] for i in own], [train.labels[i] for i in own]) for own in rows[::-1]]


def only(train, rows):
    rows = set(rows)
    return [labels if row in rows else None for row, labels in enumerate(train.labels)]


def drawn(train, each, seed):
    chance, labels = np.random.default_rng(seed), np.array(single_labels(train))
    return [
        row for name in train.classes for row in chance.permutation(np.flatnonzero(labels == name))[:each]
    ]


def accuracy(train, test, rows, alone=False, **settings):
    given = ([train.texts[row] for row in rows], [train.labels[row] for row in rows])
    model = BacaClassifier(**settings).fit(*(given if alone else (train.texts, only(train, rows))))
    return 100 * model.score(test.texts, test.labels)


def print_table(options, names, measures):
    """Each measure takes the training and test documents and the number of a draw."""
    names, figures = options.corpora or names, {title: [] for title in measures}
    for name in names:
        train, test = parts(options, name)
        for title, measure in measures.items():
            figures[title].append(np.mean([measure(train, test, draw) for draw in range(options.draws)]))
    print_header("", *names, "Mean")
    for title, row in figures.items():
        print_row(title, *(f"{each:.1f}" for each in (*row, np.mean(row))))


def at_random(each=8, **settings):
    return lambda train, test, draw: accuracy(train, test, drawn(train, each, draw), **settings)


def from_queue(rounds):
    """The queue has no random choice, so each draw leaves another twentieth of the documents out."""

    def measure(whole, test, draw):
        kept = np.random.default_rng(draw).permutation(len(whole))[len(whole) // 20 :]
        train, rows = Corpus("", [whole.texts[i] for i in kept], [whole.labels[i] for i in kept]), []
        for _ in range(rounds):
            rows += next_to_label(train.texts, only(train, rows), 10 * len(whole.classes) // rounds)
        return accuracy(train, test, rows)

    return measure


def random_rows(options):
    print_table(options, SEVEN, {"8 a class, alone": at_random(alone=True), "With the pool": at_random()})


def encoder_rows(options):
    print_table(options, SEVEN[:5], {"With the pool and the encoder": at_random(encoder=options.encoder)})


def queue_rows(options):
    print_table(
        options, SEVEN[:6], {"10 a class, chosen at once": from_queue(1), "In five rounds": from_queue(5)}
    )


def seeds_rows(options):
    train, test = parts(options, "bbc")
    print_header("Seeds of sport", "bbc")
    for number, words in enumerate(SEEDS["sport"]):
        seeds = {name: sets[number].split() for name, sets in SEEDS.items()}
        print_row(words, f"{accuracy(train, test, [], seeds=seeds):.1f}")


def several_rows(options):
    def micro_f1(alone):
        def measure(train, test, draw):
            rows = np.random.default_rng(draw).permutation(len(train))[:200].tolist()
            texts = [train.texts[row] for row in rows] if alone else train.texts
            labels = [train.labels[row] for row in rows] if alone else only(train, rows)
            pairs = list(
                zip(BacaClassifier().fit(texts, labels).predict(test.texts), test.labels, strict=True)
            )
            return 200 * sum(len({*a} & {*b}) for a, b in pairs) / sum(len(a) + len(b) for a, b in pairs)

        return measure

    print_table(
        options,
        ["reuters90"],
        {"200 labels alone, micro-F1": micro_f1(True), "With the pool": micro_f1(False)},
    )


def time_rows(options):
    def timed(title, job):
        wall, processor = time.perf_counter(), time.process_time()
        result = job()
        peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1e3
        print_row(
            title,
            f"{time.perf_counter() - wall:.1f}",
            f"{time.process_time() - processor:.1f}",
            f"{peak:,.0f}",
        )
        return result

    def labelled(state, corpus, rows):
        for row in rows:
            state = relabel(state, {row: corpus.labels[row]}, Origin.QUEUE).state
        return state

    def run(name, corpus, timed=timed):
        def ready():
            state = jobs.start(Corpus(name, corpus.texts, [()] * len(corpus)))
            return state, unlabelled.themes(state), unlabelled.next_rows(state, 160).tolist()

        state, _, rows = timed(f"{name}: from the texts to themes and a queue", ready)
        state = labelled(state, corpus, rows[:-1])
        state = labelled(jobs.train(state, state.settings).state, corpus, rows[-1:])
        state = timed(f"{name}: a new model after a label", lambda: jobs.train(state, state.settings).state)
        timed(f"{name}: a new queue", lambda: unlabelled.next_rows(state, 20))

    run("compiling", corpus_pair(options.folder, "cfpb")[0], lambda _, job: job())
    print_header("", "Seconds", "Processor seconds", "Peak MB so far")
    news = corpus_pair(options.folder, "20ng")[0]
    run("20ng", news)
    for size in (50_000, 100_000, 200_000):
        run(f"{size:,} documents", recombined(news, size))


ROWS = {
    "random": random_rows,
    "encoder": encoder_rows,
    "queue": queue_rows,
    "seeds": seeds_rows,
    "several": several_rows,
    "time": time_rows,
}

if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--rows", nargs="+", choices=ROWS, default=[row for row in ROWS if row != "encoder"])
    parser.add_argument("--corpora", nargs="+")
    parser.add_argument("--draws", type=int, default=5)
    parser.add_argument("--inner", action="store_true")
    parser.add_argument("--encoder", default=SUGGESTED_ENCODER, help="downloaded for the row of that name")
    chosen = parser.parse_args()
    for row in chosen.rows:
        ROWS[row](chosen)
