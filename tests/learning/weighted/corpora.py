"""Small seeded corpora, and short ways to learn from them."""

import numpy as np

from baca_gui.corpus.examples import Examples
from baca_gui.corpus.index import TextIndex
from baca_gui.learning import weighted
from baca_gui.learning.method import TrainingInput
from baca_gui.rules.rule_set import Flag, RuleSet
from baca_gui.rules.syntax import parse
from baca_gui.settings import Settings
from baca_gui.text.analyzer import Analyzer

ANALYZER = Analyzer("none")
TOPICS = ("art", "law", "sea", "zoo")


def topical(size, seed=0, max_labels=1):
    """Documents of common words, words of their topics (art0, art1...) and a few of other topics."""
    random = np.random.default_rng(seed)
    texts, labels = [], []
    for _ in range(size):
        own = random.choice(TOPICS, random.integers(max_labels) + 1, replace=False).tolist()
        sources = ["any"] * 10 + own * 6 + random.choice(TOPICS, 2).tolist()
        texts.append(" ".join(f"{source}{int(60 ** random.random()) - 1}" for source in sources))
        labels.append(tuple(own))
    return texts, labels


def examples_of(texts, labels, extra=()):
    labels = [(each,) if isinstance(each, str) else each for each in labels]
    return Examples.of(TextIndex.build(texts, ANALYZER), labels, extra=extra)


def inputs_of(examples, edits=None, **settings):
    return TrainingInput.of(examples, Settings(**settings), edits)


def learn(examples, edits=None, **settings):
    inputs = inputs_of(examples, edits, **settings)
    return weighted.fit(weighted.mine(inputs), inputs)


def written(examples, label, text, flags=Flag.WRITTEN, **columns):
    number = examples.classes.index(label)
    return RuleSet.from_expressions(
        examples.classes, [number], [parse(text, ANALYZER)], flags=flags, **columns
    )


def predicted(model, texts):
    return model.label_names(model.classify_texts(texts))


def share_right(model, texts, labels):
    return np.mean(
        [set(given) == set(true) for given, true in zip(predicted(model, texts), labels, strict=True)]
    )


def described(model):
    """Everything about a model, to the last bit."""
    rules = model.rules
    columns = rules.ids, rules.weight, rules.support, rules.confidence, model.baselines
    return rules.texts(), *(column.tolist() for column in columns)
