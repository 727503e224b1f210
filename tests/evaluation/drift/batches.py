"""Seeded documents on topics that each have words of their own, and a project trained on three of them."""

from functools import cache

import numpy as np

from baca_gui.corpus.column_table import ColumnTable
from baca_gui.corpus.corpus import Corpus
from baca_gui.evaluation.drift.report import compare
from baca_gui.evaluation.drift.sampling import Sample
from baca_gui.project import jobs
from baca_gui.project.drift import profile_of
from baca_gui.settings import Settings

KNOWN = ("card", "fee", "app")
_ENDINGS = [first + second for first in "bdkmprt" for second in ("ax", "ik", "om", "ub")]


def documents(topics, size, seed=0, length=1):
    """The texts, and the topic of each. A topic's words start with its name."""
    random = np.random.default_rng(seed)
    chances = 1 / np.arange(2, len(_ENDINGS) + 2)
    labels = [topics[row % len(topics)] for row in range(size)]

    def text(topic):
        sources = [*[topic] * 5, *random.choice(KNOWN, 2), *["misc", "other"] * 3] * length
        endings = random.choice(_ENDINGS, len(sources), p=chances / chances.sum())
        return "Please " + " ".join(random.permutation(list(map(str.__add__, sources, map(str, endings)))))

    return list(map(text, labels)), labels


def with_loans(size=400, seed=1):
    """Every tenth document, from the first, is on loans."""
    return documents(("loan", *KNOWN * 3), size, seed)


def trained_on(texts, labels, **settings):
    state = jobs.start(
        Corpus("desk", texts, [(each,) for each in labels]), Settings(language="en", **settings)
    )
    return jobs.train(state, state.settings).state


@cache
def desk(**settings):
    return trained_on(*documents(KNOWN, 900), **settings)


def report_on(texts, state=None):
    state = state or desk()
    return compare(state.model, profile_of(state), Sample.of(texts, ColumnTable(None, len(texts))))
