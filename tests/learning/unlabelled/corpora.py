"""Made-up documents whose classes have many words, so that a few labels show only some of them."""

import random

import numpy as np

from baca_gui.corpus.corpus import Corpus

WORDS = {
    "food": "bread cheese soup salad pasta butter lemon pepper garlic honey rice bean onion cake cream",
    "sport": "goal match coach league referee striker pitch tennis rugby medal sprint racket umpire trophy",
    "travel": "flight hotel beach luggage passport ferry cruise visa hostel airport journey tourist island",
}
WORDS = {name: words.split() for name, words in WORDS.items()}
COMMON = ["today", "people", "week", "city", "report", "story", "morning", "friend", "plan", "news", "group"]
SEEDS = {name: words[:2] for name, words in WORDS.items()}


def documents(size=240, seed=0, own=4):
    """Texts and their classes, which take turns."""
    chance = random.Random(seed)
    labels = [sorted(WORDS)[row % len(WORDS)] for row in range(size)]
    words = [chance.sample(WORDS[name], own) + chance.sample(COMMON, 3) for name in labels]
    return [" ".join(chance.sample(each, len(each))) for each in words], labels


def first(labels, count):
    return [label if row < count else None for row, label in enumerate(labels)]


def corpus(labelled, size=240):
    texts, labels = documents(size)
    return Corpus("made up", texts, [(each,) if each else () for each in first(labels, labelled)])


def accuracy(model, own=2):
    """On new documents, of an estimator or a project's model."""
    texts, labels = documents(150, seed=1, own=own)
    if hasattr(model, "predict"):
        return np.mean(model.predict(texts) == np.array(labels))
    found = model.label_names(model.classify_texts(texts))
    return np.mean([names == (label,) for names, label in zip(found, labels, strict=True)])
