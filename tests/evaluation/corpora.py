"""Small seeded corpora in which each class has words of its own."""

import numpy as np

from baca_gui.corpus.corpus import Corpus
from baca_gui.project import jobs
from baca_gui.settings import Settings

CLASSES = ("alpha", "beta", "gamma")


def topics(size=240, seed=0, shuffled=False, multi_label=False):
    """A document has a few words of its class, among shared ones and some of other classes."""
    random = np.random.default_rng(seed)
    texts, labels = [], []
    for row in range(size):
        own = [CLASSES[row % 3], CLASSES[(row + 1) % 3]][: 1 + (multi_label and row % 4 == 0)]
        sources = [*own * 4, *random.choice(CLASSES, 4), *["shared"] * 6]
        words = [f"{source}{random.integers(25)}" for source in sources]
        texts.append(" ".join(word for word in words for _ in range(random.integers(1, 4))))
        labels.append(tuple(own))
    if shuffled:
        labels = [labels[row] for row in random.permutation(size)]
    return Corpus("topics", texts, labels)


def started(corpus, **settings):
    return jobs.start(corpus, Settings(language="none", **settings))


def trained(corpus, **settings):
    state = started(corpus, **settings)
    return jobs.train(state, state.settings).state
