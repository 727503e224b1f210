"""Learning from unlabelled documents and from seed words, in Python."""

import random
from itertools import compress

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from sklearn.base import clone

from baca_gui import BacaClassifier, BacaError, next_to_label, read_corpus
from baca_gui.corpus.samples import SAMPLES
from baca_gui.learning.unlabelled import pool
from tests.learning.unlabelled.corpora import SEEDS, WORDS, accuracy, documents, first

TEXTS, LABELS = documents()
NONE = [None] * len(TEXTS)


def weights(model):
    return model.rules_.set_index(["rule", "class"]).weight.sort_index()


def test_unlabelled_documents_teach_the_words_that_the_labelled_ones_lack():
    alone = BacaClassifier().fit(TEXTS[:6], LABELS[:6])
    assert accuracy(alone) < 0.85 and accuracy(BacaClassifier().fit(TEXTS, first(LABELS, 6))) > 0.97


def test_a_rule_says_how_many_of_its_documents_were_labelled_and_no_guess_counts_as_right():
    y = first(LABELS, 9)
    rules = BacaClassifier().fit(TEXTS, y).rules_
    words = rules[rules.rule.isin([word for each in WORDS.values() for word in each])]
    assert len(words) > 20 and set(words.labelled > 0) == {True, False}
    for word, name, support, labelled, confidence in words[
        ["rule", "class", "support", "labelled", "confidence"]
    ].values:
        holding = [label for text, label in zip(TEXTS, y, strict=True) if word in text.split()]
        known = list(filter(None, holding))
        assert (support, labelled) == (len(holding), len(known))
        assert confidence == known.count(name) / len(known) if known else np.isnan(confidence)


@pytest.mark.parametrize(("method", "labelled"), [("paper", 30), ("tfp", 30), ("weighted", 230)])
def test_the_published_methods_leave_them_out_as_do_a_few_blank_labels(method, labelled):
    model = BacaClassifier(method).fit(TEXTS, first(LABELS, labelled))
    assert "labelled" not in model.rules_
    assert weights(model).equals(weights(clone(model).fit(TEXTS[:labelled], LABELS[:labelled])))


def test_the_order_of_the_documents_changes_no_prediction():
    pairs = list(zip(TEXTS, first(LABELS, 9), strict=True))
    shuffled = random.Random(0).sample(pairs, len(pairs))
    one, other = (BacaClassifier().fit(*zip(*each, strict=True)) for each in (pairs, shuffled))
    assert np.allclose(one.decision_function(TEXTS), other.decision_function(TEXTS), atol=0.02)


def test_several_labels_a_document_are_guessed():
    texts = TEXTS + [f"{TEXTS[row]} {TEXTS[row + 1]}" for row in range(90)]
    truth = [(label,) for label in LABELS] + [tuple(sorted(LABELS[row : row + 2])) for row in range(90)]
    y = [each if row < 9 or 240 <= row < 249 else None for row, each in enumerate(truth)]
    model, alone = BacaClassifier().fit(texts, y), BacaClassifier()
    alone.fit(texts[:9] + texts[240:249], truth[:9] + truth[240:249])
    assert model.score(texts[249:], truth[249:]) > max(0.6, alone.score(texts[249:], truth[249:]))
    assert model.score(TEXTS, truth[:240]) > 0.95


def test_a_corpus_beyond_the_pools_size_is_sampled_and_all_its_labels_count(monkeypatch):
    monkeypatch.setattr(pool, "MAX_POOL", 100)
    texts, labels = documents(900, seed=5)
    model = BacaClassifier().fit(texts, first(labels, 6))
    assert accuracy(model) > 0.95
    assert model.rules_.set_index("rule").support["bread"].max() == sum("bread" in text for text in texts)
    assert len(set(next_to_label(texts, first(labels, 6), 150))) == 150


def test_seed_words_alone_train_a_model_and_stand_in_it_as_written_rules():
    model = clone(BacaClassifier(seeds=SEEDS)).fit(TEXTS, NONE)
    assert accuracy(model) > 0.97 and list(model.classes_) == sorted(SEEDS)
    assert set(model.rules_.rule[model.rules_.origin == "written"]) == {w for s in SEEDS.values() for w in s}


def test_on_short_texts_no_seeded_class_draws_in_the_rest():
    corpus = read_corpus(SAMPLES[0].path)
    words = "password account|invoice charged payment|parcel courier|lawyer legal|return refund|app error"
    seeds = dict(zip(corpus.classes, map(str.split, words.split("|")), strict=True))
    model = BacaClassifier(seeds=seeds).fit(corpus.texts, [None] * len(corpus))
    assert model.score(corpus.texts, corpus.labels) > 0.6


def test_seeds_join_labels_in_their_spelling_and_may_be_phrases_or_rules():
    y = [label if label != "travel" else None for label in first(LABELS, 6)]
    model = BacaClassifier(seeds={"FOOD ": "bread and butter", "travel": ["flight OR hotel"]}).fit(TEXTS, y)
    assert list(model.classes_) == sorted(WORDS) and accuracy(model) > 0.95
    assert '"bread and butter"' in set(model.rules_.rule)
    numbered = BacaClassifier(seeds=dict(enumerate(SEEDS.values()))).fit(TEXTS, NONE)
    assert numbered.predict(["pasta soup", "rugby medal"]).tolist() == [0, 1]


def test_otherwise_seeds_a_class_with_what_no_seed_matches():
    model = BacaClassifier(seeds={"food": WORDS["food"][:8], "other": "OTHERWISE"}).fit(TEXTS, NONE)
    assert model.predict(["onion cream cake", "rugby medal", "ferry visa"]).tolist() == [
        "food",
        "other",
        "other",
    ]


def test_seeds_that_match_nothing_are_named():
    (notice,) = BacaClassifier(seeds=SEEDS | {"cars": ["gearbox"]}).fit(TEXTS, NONE).notices_
    assert '"cars"' in notice


@pytest.mark.parametrize(
    ("seeds", "message"),
    [
        (None, "seed words"),
        ({"food": ["bread"], "cars": ["gearbox"]}, 'matches .* "cars"'),
        ({"food": ["(bread"], "sport": ["goal"]}, 'of "food" cannot be read'),
        ({"food": []}, "list of words"),
        (["bread"], "mapping"),
    ],
)
def test_unusable_seeds_are_refused(seeds, message):
    with pytest.raises(BacaError, match=message):
        BacaClassifier(seeds=seeds).fit(TEXTS, NONE)


def test_the_queue_finds_every_class_first_even_a_rare_one():
    rows = [row for row, label in enumerate(LABELS) if label != "travel" or row < 45]
    texts, labels = [TEXTS[row] for row in rows], [LABELS[row] for row in rows]
    assert {labels[row] for row in next_to_label(texts, [None] * len(texts), 3)} == set(WORDS)


def test_the_queue_turns_to_what_the_labels_do_not_cover():
    y = [label if label != "travel" else None for label in first(LABELS, 18)]
    assert LABELS[next_to_label(TEXTS, y, 1)[0]] == "travel"


@settings(max_examples=40)
@given(
    st.lists(
        st.tuples(
            st.lists(st.sampled_from(["goal", "match", "bread", "soup", "the", "ferry"]), max_size=4).map(
                " ".join
            ),
            st.sampled_from([None, None, "a", "b", ("a", "c")]),
        ),
        max_size=14,
    ),
    st.integers(0, 15),
)
def test_any_tiny_corpus_gets_a_queue_without_copies_and_a_model_or_a_message(pairs, n):
    texts, y = [text for text, _ in pairs], [label for _, label in pairs]
    words = [tuple(sorted(text.split())) for text in texts]
    chosen = [words[row] for row in next_to_label(texts, y, n, language="en")]
    assert len(set(chosen)) == len(chosen) <= n and () not in chosen
    assert not set(chosen) & {each for each, label in zip(words, y, strict=True) if label}
    assert chosen or not n or any(y) or not any(texts)
    try:
        model = BacaClassifier(language="en").fit(texts, y)
    except BacaError:
        assert len({each for label in y if label for each in label}) < 2 or not any(compress(texts, y))
    else:
        assert np.isfinite(model.decision_function(texts)).all()


@pytest.mark.parametrize(("n", "more"), [(-1, {}), (2.5, {}), (3, {"colour": "red"})])
def test_the_queue_refuses_bad_arguments(n, more):
    with pytest.raises(BacaError):
        next_to_label(TEXTS, NONE, n, **more)
