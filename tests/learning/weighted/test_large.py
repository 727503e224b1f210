"""What saves memory on a large corpus changes no model."""

import random

import pytest

from baca_gui.learning.weighted import pair_counts, phrases, postings, pruning
from baca_gui.rules import matching
from tests.learning.weighted.corpora import described, examples_of, learn


def with_phrases(size):
    """Each class has its own orders of the same words. Some documents have two classes."""
    chance, words = random.Random(0), [f"word{letter}{other}" for letter in "abcde" for other in "kmnpqrt"]
    own = {name: [" ".join(chance.sample(words, 2)) for _ in range(25)] for name in ("art", "law", "sea")}
    labels = [tuple(sorted(chance.sample(sorted(own), chance.choice([1, 1, 2])))) for _ in range(size)]
    parts = (
        [*chance.choices(own[name], k=3), "not", *chance.choices(words, k=3), "$25"] for *_, name in labels
    )
    return [" ".join(each) for each in parts], labels


@pytest.mark.parametrize("most_phrases", [40, 4000])
@pytest.mark.parametrize(
    ("module", "limit"),
    [(pair_counts, "MAX_FILED"), (postings, "MAX_HELD_MATCHES"), (pruning, "MAX_KEPT_ROWS")],
)
def test_a_limit_on_memory_changes_no_rule(monkeypatch, module, limit, most_phrases):
    monkeypatch.setattr(matching, "BATCH", 50)
    monkeypatch.setattr(phrases, "MAX_PHRASES", most_phrases)
    examples = examples_of(*with_phrases(600))
    usual = learn(examples).model
    assert sum(text.startswith('"') for text in usual.rules.texts()) > 10
    monkeypatch.setattr(module, limit, 100)
    assert described(learn(examples).model) == described(usual)
