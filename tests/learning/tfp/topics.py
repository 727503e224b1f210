"""Small seeded corpora whose classes each have words of their own."""

import numpy as np

from baca_gui.corpus.examples import Examples
from baca_gui.corpus.index import TextIndex
from baca_gui.text.analyzer import Analyzer

TOPICS = ("sport", "money", "food", "travel")


def indexed(texts):
    return TextIndex.build(texts, Analyzer("none"))


def documents(size=400, seed=0, own_share=0.25):
    """Texts of 110 words, and the topic of each."""
    random = np.random.default_rng(seed)
    topics = [TOPICS[row % len(TOPICS)] for row in range(size)]
    texts = [
        " ".join(
            f"{topic if own else 'any'}{number}"
            for own, number in zip(random.random(110) < own_share, random.geometric(0.03, 110), strict=True)
        )
        for topic in topics
    ]
    return texts, topics


def search(texts, topics, known=30):
    """The first so many sport documents are labelled, and nothing else."""
    rows = [row for row, topic in enumerate(topics) if topic == "sport"][:known]
    labels = [("sport",) if row in rows else () for row in range(len(texts))]
    return Examples.of(indexed(texts), labels, "sport")
