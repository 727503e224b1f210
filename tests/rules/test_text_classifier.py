"""One text, a batch and an index give the same predictions, whatever was classified before."""

import pickle
import random
from concurrent.futures import ThreadPoolExecutor
from dataclasses import fields, replace

import numpy as np
import pytest

from baca_gui import BacaClassifier
from baca_gui.corpus.index import TextIndex
from baca_gui.rules import text_classifier
from baca_gui.rules.rule_set import Flag
from baca_gui.rules.votes import Predictions
from baca_gui.text import spelling_table
from tests.rules.building import rule_set

TOPICS = {
    "late": "parcel parcels Courier delayed not arrived tracking 北京大学 👎",
    "money": "refund refunded charged $20 invoice never paid C++ قیمت‌ها",
    "login": "password reset locked account ann@example.org no code ORD-781098",
}
FILLING = "the my and it was 3 March Ann Lee , . ! - -- 😀 &amp; <b> </b> <br> Über"
LINES = "\n", "\n\n", "\n- ", "Dear Ann,\n", "\nRegards,\nAnn Lee", "\n> quoted refund\n", "From: Ann Lee\n"
OTHERS = [*FILLING.split(), *LINES]
FOOTER = "\nThis message was sent from the help desk of our parcel company"


def texts_and_labels(seed, size):
    chance = random.Random(seed)
    labels = chance.choices(list(TOPICS), k=size)

    def text(label):
        rare = ["".join(chance.choices("abc", k=4)) + ending for ending in ("", "s", "ing")]
        words = [*TOPICS[label].split(), *chance.choice(list(TOPICS.values())).split()[:4], *OTHERS, *rare]
        return " ".join(chance.choices(words, k=chance.randrange(25))) + FOOTER * (chance.random() < 0.5)

    return list(map(text, labels)), labels


def assert_same(one, other):
    for each in fields(one):
        np.testing.assert_array_equal(getattr(one, each.name), getattr(other, each.name), each.name)


@pytest.fixture(scope="module", params=["weighted", "paper", "tfp"])
def model(request):
    estimator = BacaClassifier(request.param, language="en", strip_quotes=request.param == "paper")
    model = estimator.fit(*texts_and_labels(0, 300)).model_
    typed = [("Ann", "late"), ("Lee AND refund", "money"), ("org", "login")]
    written = rule_set(typed, model.analyzer, flags=[Flag.WRITTEN, Flag.WRITTEN, Flag.WRITTEN | Flag.ALWAYS])
    phrases = rule_set([('"parcel <MONEY>"', "late"), ("NEGATED(paid)", "money")], model.analyzer)
    return model.with_rules(model.rules.joined(written).joined(phrases))


@pytest.mark.parametrize("seed", range(1, 4))
@pytest.mark.parametrize("max_learnt", [7, 10_000])
def test_one_text_a_batch_and_an_index_agree_whatever_came_before(model, monkeypatch, seed, max_learnt):
    monkeypatch.setattr(spelling_table, "MAX_LEARNT", max_learnt)
    monkeypatch.setattr(text_classifier, "CHUNK_CHARACTERS", 2000)
    texts, _ = texts_and_labels(seed, 250)
    model = replace(model, multi_label=seed == 2, min_margin=0.3 * (seed == 3))
    expected = model.classify(TextIndex.build(texts, model.analyzer))
    assert model._text_classifier is not None

    order = random.Random(seed).sample(range(len(texts)), len(texts))
    assert_same(
        Predictions.joined([model.classify_texts([texts[row]]) for row in order]), expected.take(order)
    )
    assert_same(model.classify_texts(texts), expected)
    assert_same(
        pickle.loads(pickle.dumps(model)).classify_texts(texts[::-1]), expected.take(slice(None, None, -1))
    )
    assert model.first_labels(texts).tolist() == expected.label.tolist()
    assert_same(model.classify_texts([]), expected.take(slice(0)))


def test_a_list_item_at_the_start_reads_the_same_alone_and_in_a_batch(model):
    text = "- my parcel was not tracking\n- Courier Delayed"
    assert_same(model.classify_texts([text]), model.classify_texts(["x", text]).take([1]))


def test_threads_may_share_a_model(model, monkeypatch):
    monkeypatch.setattr(spelling_table, "MAX_LEARNT", 50)
    texts, _ = texts_and_labels(4, 1000)
    shared = replace(model)
    with ThreadPoolExecutor(6) as pool:
        parts = list(pool.map(lambda text: shared.classify_texts([text]), texts))
    assert_same(Predictions.joined(parts), model.classify(TextIndex.build(texts, model.analyzer)))


def test_what_was_classified_is_neither_pickled_nor_kept_without_bound(model, monkeypatch):
    monkeypatch.setattr(spelling_table, "MAX_LEARNT", 100)
    model = replace(model)
    model.classify_texts([""])
    pickled = pickle.dumps(model)
    counts = []
    for number in range(1000):
        model.classify_texts([f"w{number}"])
        entries = model._text_classifier._spellings._entries
        counts.append(entries.spelling_numbers.size if entries else 0)
    assert max(counts) < counts[0] + 100
    assert pickle.dumps(model) == pickled


def test_an_interruption_leaves_no_half_learnt_word(model, monkeypatch):
    model, texts = replace(model), ["Refunding passwords and Invoices"]

    def interrupted(*_):
        raise KeyboardInterrupt

    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(spelling_table, "stems", interrupted)
        model.classify_texts(texts)
    assert_same(model.classify_texts(texts), model.classify(TextIndex.build(texts, model.analyzer)))
