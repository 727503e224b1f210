"""Near-duplicates: python -m tests.benchmarks.near_duplicates CORPORA_DIR"""

import argparse
import random
import time
from pathlib import Path

import numpy as np

from baca_gui.corpus.corpus import Corpus
from baca_gui.corpus.index import TextIndex
from baca_gui.corpus.near_duplicates import groups
from baca_gui.project import jobs
from baca_gui.project.measuring.scoring import score_corpus
from baca_gui.text.analyzer import Analyzer
from tests.benchmarks.measuring import corpus_pair, print_header, print_row, recombined

REPLIES = ("Any news on this?", "See below, thanks.", "Please have a look")
NAMES = ("Ann", "Bob", "Carla", "Dev", "Eli", "Fay")


def sent_three_times(corpus, words):
    chance, texts = random.Random(0), []
    for text in corpus.texts:
        text = " ".join(text.split()[:words])
        reply = f"{chance.choice(REPLIES)}\n\nOn {chance.randint(1, 28)} May, {chance.choice(NAMES)} wrote:"
        texts += [f"Ticket #{chance.randrange(10**5, 10**6)}: {text}", f"Re: {text}", f"{reply}\n> {text}"]
    return Corpus(corpus.name, texts, [labels for labels in corpus.labels for _ in range(3)])


def shown_and_real(title, train, test):
    state = jobs.start(train)
    state = jobs.train(state, state.settings).state
    sizes, shown = np.unique(groups(state.dataset.index), return_counts=True)[1], state.evaluation.scores
    print_row(
        title,
        f"{sizes[sizes > 1].sum() / len(train):.0%}",
        sizes.max(),
        "{:.1%} ({:.1%} to {:.1%})".format(shown.accuracy, *shown.accuracy_interval),
        f"{score_corpus(state.model, '', test)[0].scores.accuracy:.1%}",
    )


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpora", type=Path)
    folder = parser.parse_args().corpora
    print_header("Corpus", "In a group", "Largest group", "Held back", "Test file")
    news = corpus_pair(folder, "bbc")
    for words in (10, 25):
        title = f"bbc, first {words} words, sent three times"
        shown_and_real(title, *(sent_three_times(each, words) for each in news))
    for name in ("banking77", "clinc", "r8", "20ng"):
        shown_and_real(name, *corpus_pair(folder, name))
    print_header("Documents", "Words", "Indexing, CPU seconds", "Grouping, CPU seconds")
    for size in (100_000, 1_000_000):
        texts, times = recombined(news[0], size).texts, [time.process_time()]
        index = TextIndex.build(texts, Analyzer("en"))
        times.append(time.process_time())
        groups(index)
        times.append(time.process_time())
        print_row(f"{size:,}", f"{len(index.tokens):,}", *np.diff(times).round(1))


if __name__ == "__main__":
    main()
