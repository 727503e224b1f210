import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from baca_gui.errors import Cancelled
from baca_gui.learning import weighted
from baca_gui.learning.weighted import word_sets, words
from baca_gui.progress import Progress
from baca_gui.rules.edits import Edits
from baca_gui.rules.matching import with_counts
from baca_gui.rules.rule_set import Flag
from baca_gui.settings import SupportRange, Thresholds
from tests.learning.weighted.corpora import (
    TOPICS,
    described,
    examples_of,
    inputs_of,
    learn,
    predicted,
    share_right,
    topical,
)

TEXTS, LABELS = topical(400)
EXAMPLES = examples_of(TEXTS, LABELS)
UNSEEN = topical(300, seed=1)


def support(default=2, **by_class):
    exceptions = tuple((name, SupportRange(least, least)) for name, least in by_class.items())
    return Thresholds(SupportRange(default, default), exceptions)


def parity(width, size=400):
    """Each word alone says nothing: the class is whether an odd number of switches is on."""
    switches = np.random.default_rng(0).integers(2, size=(size, width))
    texts = [
        " and the ".join(f"{'on' if bit else 'off'}{place}" for place, bit in enumerate(row))
        for row in switches
    ]
    return texts, [("odd" if row.sum() % 2 else "even",) for row in switches]


def test_unseen_documents_get_their_class_from_its_own_words():
    model = learn(EXAMPLES).model
    assert share_right(model, *UNSEEN) > 0.95
    for label, topic in enumerate(TOPICS):
        assert model.rules.text(np.flatnonzero(model.rules.labels == label)[0]).startswith(topic)


def test_rules_are_ranked_and_carry_their_true_counts():
    rules = learn(EXAMPLES).model.rules
    recounted = with_counts(rules, EXAMPLES)
    assert rules.ids.tolist() == rules.ranked().ids.tolist() == rules.distinct().ids.tolist()
    assert rules.support.tolist() == rules.fires_on.tolist() == recounted.support.tolist()
    assert rules.confidence == pytest.approx(recounted.confidence)


def test_a_rule_votes_against_a_class_only_if_it_is_rare_there():
    rules = learn(EXAMPLES).model.rules
    shares = (EXAMPLES.class_sizes / len(EXAMPLES))[rules.labels]
    assert (rules.weight < 0).any()
    assert ((rules.weight < 0) == (rules.confidence < shares)).all()


def test_two_classes_need_no_votes_against():
    halves = ["land" if label[0] in ("art", "law") else "wild" for label in LABELS]
    assert (learn(examples_of(TEXTS, halves)).model.rules.weight > 0).all()


@pytest.mark.parametrize("size", [1, 2, 7, 20])
def test_the_budget_is_kept_and_every_class_has_a_rule(size):
    rules = learn(EXAMPLES, rules_per_class=size).model.rules
    assert 0.9 * size * len(TOPICS) <= len(rules) <= size * len(TOPICS)
    assert rules.take(rules.weight > 0).used_classes == list(TOPICS)


def test_each_model_of_several_sizes_is_the_fit_of_that_size():
    inputs = inputs_of(EXAMPLES)
    models = dict(weighted.fit_sizes(weighted.mine(inputs), inputs, [5, 0, 500, 17, 50]))
    assert sorted(models) == [0, 5, 17, 50, 500]
    assert len(models[0].rules) > len(models[50].rules)
    for size, model in models.items():
        assert described(model) == described(learn(EXAMPLES, rules_per_class=size).model)


def test_a_threshold_binds_its_own_class_and_needs_no_new_mining():
    candidates = weighted.mine(inputs_of(EXAMPLES))
    stricter = inputs_of(EXAMPLES, weighted_support=support(law=25))
    assert candidates.serves(stricter.settings)
    model = weighted.fit(candidates, stricter).model
    is_law = model.rules.labels == TOPICS.index("law")
    assert model.rules.support[is_law].min() >= 25 > model.rules.support[~is_law].min()
    assert described(model) == described(learn(EXAMPLES, weighted_support=support(law=25)).model)


@pytest.mark.parametrize("change", [{"weighted_support": support(law=1)}, {"max_words": 2}])
def test_other_settings_need_new_mining(change):
    assert not weighted.mine(inputs_of(EXAMPLES)).serves(inputs_of(EXAMPLES, **change).settings)


@pytest.mark.parametrize("max_labels", [1, 2])
def test_neither_row_order_nor_threads_change_a_bit(monkeypatch, max_labels):
    texts, labels = topical(2500, max_labels=max_labels)
    monkeypatch.setenv("BACA_THREADS", "1")
    first = learn(examples_of(texts, labels), rules_per_class=30).model
    monkeypatch.setenv("BACA_THREADS", "4")
    second = learn(examples_of(texts[::-1], labels[::-1]), rules_per_class=30).model
    assert described(first) == described(second)


@pytest.mark.parametrize("width", [2, 3])
def test_words_that_only_tell_together_become_one_rule(width):
    texts, labels = parity(width)
    model = learn(examples_of(texts, labels)).model
    assert share_right(model, texts, labels) == 1
    assert model.rules.lengths[model.rules.weight > 1].tolist() == [width] * 2**width


def test_no_rule_has_more_words_than_allowed():
    assert learn(examples_of(*parity(3)), max_words=2).model.rules.lengths.max(initial=0) <= 2


def test_too_many_word_sets_keep_the_shorter_rules_and_say_so(monkeypatch):
    monkeypatch.setattr(word_sets, "MAX_SETS", 40)
    result = learn(examples_of(*parity(3)))
    assert result.model.rules.lengths.max(initial=0) <= 2
    assert "limit of 40 word sets" in result.notices[0]


def test_too_many_words_keep_the_most_informative(monkeypatch):
    monkeypatch.setattr(words, "MAX_CANDIDATES", 150)
    model = learn(EXAMPLES, max_words=1).model
    assert len(model.rules) <= 150
    assert share_right(model, *UNSEEN) > 0.9


def test_identical_long_documents_with_a_support_of_one_are_no_trouble():
    long = " ".join(f"word{number}" for number in range(500))
    examples = examples_of([*TEXTS, *[long] * 8], [*LABELS, *["art"] * 4, *["law"] * 4])
    model = learn(examples, weighted_support=support(1), max_words=10).model
    assert share_right(model, *UNSEEN) > 0.95


def test_several_labels_are_each_decided_on_their_own():
    model = learn(examples_of(*topical(800, max_labels=3))).model
    assert model.multi_label
    assert share_right(model, *topical(300, seed=1, max_labels=3)) > 0.7


def test_six_documents_give_rules_and_a_warning():
    texts = ["refund please", "charged twice", "wrong invoice", "app crashes", "login fails", "blank screen"]
    labels = [("billing",)] * 3 + [("technical",)] * 3
    result = learn(examples_of(texts, labels))
    assert predicted(result.model, texts) == labels
    assert "just one of them" in result.notices[0]


def test_a_class_of_one_document_or_of_none_does_no_harm():
    model = learn(examples_of([*TEXTS, "art50 sea50 zoo50"], [*LABELS, "lone"], extra=["void"])).model
    assert "void" not in model.rules.used_classes
    assert share_right(model, *UNSEEN) > 0.95


def test_no_informative_word_is_said_in_a_notice():
    result = learn(examples_of(["same words"] * 40, ["yes", "no"] * 20))
    assert not result.model.rules.voting.any()
    assert "No word tells the classes apart" in result.notices[0]


SPAM = examples_of(
    [f"win prize{number % 5}" for number in range(30)] + [f"note{number}" for number in range(50)],
    ["spam"] * 30 + ["ham"] * 50,
)


@pytest.mark.parametrize("size", [1, 100])
def test_a_class_known_by_absence_gets_an_otherwise_rule(size):
    model = learn(SPAM, rules_per_class=size).model
    (row,) = np.flatnonzero(model.rules.has(Flag.OTHERWISE))
    assert (model.rules.label(row), model.rules.support[row], model.rules.confidence[row]) == ("ham", 50, 1)
    assert len(model.rules) <= 2 * size
    assert predicted(model, ["win", "hello"]) == [("spam",), ("ham",)]


def test_a_deleted_otherwise_rule_does_not_return():
    rules = learn(SPAM).model.rules
    edits = Edits(rules.take(rules.has(Flag.OTHERWISE)).flagged(add=Flag.DELETED))
    assert predicted(learn(SPAM, edits).model, ["hello"]) == [()]


def test_every_stage_can_be_cancelled():
    inputs, stages = inputs_of(EXAMPLES), []

    def run(last):
        progress = Progress(lambda stage, _: progress.cancel() if stage == last else stages.append(stage))
        weighted.fit(weighted.mine(inputs, progress), inputs, progress)

    run(None)
    assert len(set(stages)) >= 3
    for stage in set(stages):
        with pytest.raises(Cancelled):
            run(stage)


DOCUMENTS = st.tuples(
    st.lists(st.sampled_from(["ab", "cd", "ef", "gh", "ij", "7"]), max_size=6).map(" ".join),
    st.lists(st.sampled_from("xyz"), min_size=1, max_size=2, unique=True).map(tuple),
)


@given(st.lists(DOCUMENTS, min_size=2, max_size=30), st.booleans(), st.integers(0, 3))
def test_any_small_corpus_gives_a_sound_model_in_any_order(rows, single, size):
    rows = [(text, labels[:1] if single else labels) for text, labels in rows]
    first, second = (
        learn(examples_of(*zip(*each, strict=True), extra="xyz"), rules_per_class=size).model
        for each in (rows, sorted(rows))
    )
    assert np.isfinite([*first.rules.weight, *first.baselines]).all()
    assert not size or len(first.rules) <= 3 * size
    assert described(first) == described(second)
