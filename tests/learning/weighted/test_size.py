"""The number of rules: chosen from the training documents, and then cut by each class's support."""

import random

import pytest

from baca_gui import BacaClassifier
from baca_gui.errors import BacaError
from baca_gui.learning.weighted import size as size_trial
from baca_gui.settings import SupportRange, Thresholds
from tests.learning.weighted.corpora import TOPICS, described, examples_of, learn, share_right, topical


def scattered(size, words, seed=0):
    """Each document has one of its class's `words`, among words that say nothing."""
    chance = random.Random(seed)
    labels = [(chance.choice(["art", "law"]),) for _ in range(size)]
    noise = (" ".join(f"any{chance.randrange(900)}" for _ in range(5)) for _ in labels)
    return [
        f"{name}{chance.randrange(words)} {rest}" for (name,), rest in zip(labels, noise, strict=True)
    ], labels


@pytest.mark.parametrize(("words", "fewest", "most"), [(5, 5, 20), (200, 180, 550)])
def test_the_size_follows_what_the_documents_need(words, fewest, most):
    model = learn(examples_of(*scattered(4000, words))).model
    assert fewest <= len(model.rules) / 2 <= most
    assert share_right(model, *scattered(500, words, seed=1)) > 0.98


def test_texts_that_recur_are_not_forgotten():
    texts = [f"word{number}" for number in range(400)] * 3
    labels = [(TOPICS[number % 2],) for number in range(400)] * 3
    assert share_right(learn(examples_of(texts, labels)).model, texts, labels) > 0.9


def test_a_typed_size_is_obeyed():
    assert len(learn(examples_of(*scattered(4000, 200)), rules_per_class=30).model.rules) == 60


def test_the_chosen_size_depends_on_neither_row_order_nor_threads(monkeypatch):
    texts, labels = topical(900)
    monkeypatch.setenv("BACA_THREADS", "1")
    first = learn(examples_of(texts, labels)).model
    monkeypatch.setenv("BACA_THREADS", "4")
    assert described(learn(examples_of(texts[::-1], labels[::-1])).model) == described(first)


@pytest.mark.parametrize("size", ["auto", 20])
def test_a_support_only_takes_rules_from_its_own_class(size):
    examples = examples_of(*topical(600))
    before = learn(examples, rules_per_class=size).model.rules
    strict = Thresholds(SupportRange(2, 2)).with_class("law", SupportRange(40, 40))
    after = learn(examples, rules_per_class=size, weighted_support=strict).model.rules
    gone = (before.labels == TOPICS.index("law")) & (before.support < 40)
    assert gone.any()
    assert sorted(after.ids) == sorted(before.ids[~gone])


@pytest.mark.parametrize("size", ["many", -1, 2.5, None])
def test_any_other_size_is_refused(size):
    with pytest.raises(BacaError, match='"auto" or a whole number'):
        BacaClassifier(rules_per_class=size).fit(["a", "b"], ["x", "y"])


def test_a_large_corpus_is_tried_on_a_sample_whatever_its_order(monkeypatch):
    monkeypatch.setattr(size_trial, "MAX_DOCUMENTS", 2000)
    texts, labels = scattered(6000, 200)
    result = learn(examples_of(texts, labels))
    assert 180 <= len(result.model.rules) / 2 <= 1700
    assert share_right(result.model, *scattered(500, 200, seed=1)) > 0.98
    assert described(learn(examples_of(texts[::-1], labels[::-1])).model) == described(result.model)


def test_the_automatic_size_has_a_limit_and_says_so(monkeypatch):
    monkeypatch.setattr(size_trial, "MAX_RULES", 200)
    monkeypatch.setattr(size_trial, "MAX_SIZE_OF_MANY", 60)
    examples = examples_of(*scattered(4000, 200))
    result = learn(examples)
    assert len(result.model.rules) == 200
    assert "stops at 100 rules a class" in result.notices[0]
    assert len(learn(examples, rules_per_class=0).model.rules) > 400
