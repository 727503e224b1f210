from collections import Counter
from dataclasses import replace
from itertools import combinations
from math import comb

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from baca_gui.errors import BacaError, Cancelled
from baca_gui.learning import paper
from baca_gui.learning.method import TrainingInput
from baca_gui.progress import Progress
from baca_gui.rules.edits import Ban, Edits
from baca_gui.rules.rule_set import Flag, RuleSet
from baca_gui.rules.syntax import parse
from baca_gui.settings import Settings, SupportRange, Thresholds
from tests.learning.word_tables import TABLE_1, TABLE_1_LABELS, examples_of, labelled_counts

EXAMPLES = examples_of(TABLE_1, TABLE_1_LABELS)
TEN_RULES = {
    *("C1 w4 w5", "C1 w4 w6", "C2 w1 w4", "C3 w3", "C3 w1 w3", "C3 w1 w5", "C3 w1 w6"),
    *("C3 w3 w5", "C3 w3 w6", "C3 w3 w5 w6"),
}


def settings_with(start, floor, **values):
    return Settings(method="paper", paper_support=Thresholds(SupportRange(start, floor)), **values)


def train(examples, settings, edits=None):
    inputs = TrainingInput.of(examples, settings, edits)
    return paper.fit(paper.mine(inputs), inputs)


def described(result):
    """In the model's order: "class word word" -> (support, confidence, fires on)."""
    rules = result.model.rules
    names = (f"{rules.label(row)} {text.replace(' AND', '')}" for row, text in enumerate(rules.texts()))
    found = dict(zip(names, zip(rules.support, rules.confidence, rules.fires_on, strict=True), strict=True))
    assert len(found) == len(rules)
    return found


def brute_force(counts, examples, settings):
    table = counts >= settings.word_repetition
    belongs = examples.truth.T.astype(int) @ table >= settings.document_repetition
    belongs &= belongs.mean(axis=0) <= settings.stop_word_share
    rules = {}
    for name, words, inside in zip(examples.classes, belongs, examples.truth.T, strict=True):
        threshold, floor = settings.paper_support.of(name).start, settings.paper_support.of(name).floor
        for length in range(1, settings.max_words + 1):
            sets = {}
            for subset in combinations(np.flatnonzero(words), length):
                held = table[:, subset].all(axis=1)
                if inside[held].any() and inside[held].mean() >= settings.min_confidence:
                    sets[subset] = (held.sum(), inside[held].mean(), counts[:, subset].all(axis=1).sum())
            while threshold > floor and not any(each[0] >= threshold for each in sets.values()):
                threshold -= 1
            rules |= {(name, subset): each for subset, each in sets.items() if each[0] >= threshold}
    claims = Counter(subset for _, subset in rules)
    return {
        " ".join([name, *(f"w{word + 1}" for word in subset)]): each
        for (name, subset), each in rules.items()
        if claims[subset] == 1
    }


ranges = st.builds(
    lambda floor, more: SupportRange(floor + more, floor), st.integers(1, 6), st.integers(0, 12)
)
thresholds = st.builds(
    lambda default, by_class: Thresholds(default, tuple(by_class.items())),
    ranges,
    st.dictionaries(st.sampled_from(["C1", "C2", "C3"]), ranges),
)
paper_settings = st.builds(
    Settings,
    paper_support=thresholds,
    word_repetition=st.integers(1, 3),
    document_repetition=st.integers(1, 3),
    stop_word_share=st.sampled_from([0.75, 1.0, 0.5]),
    min_confidence=st.sampled_from([0.0, 0.3, 0.8]),
    max_words=st.sampled_from([4, 8, 2, 1]),
)


def test_table_1_gives_ten_rules_at_3_3_and_twelve_at_3_2():
    assert set(described(train(EXAMPLES, settings_with(3, 3)))) == TEN_RULES
    assert set(described(train(EXAMPLES, settings_with(3, 2)))) == TEN_RULES | {
        "C1 w4 w5 w6",
        "C3 w1 w3 w5 w6",
    }


def test_one_occurrence_counts_in_a_new_document_and_each_rule_has_one_vote():
    model = train(EXAMPLES, settings_with(3, 3)).model
    predictions = model.classify_texts(["w4 w5", "w4 w4 w4 w5 w5 w5 w3", "w2"])
    assert model.label_names(predictions) == [("C1",), ("C3",), ()]


@given(labelled_counts(90), paper_settings)
def test_the_method_equals_brute_force(corpus, settings):
    examples = examples_of(*corpus)
    result = train(examples, settings)
    assert described(result) == brute_force(corpus[0], examples, settings)
    assert result.model.multi_label == examples.multi_label


@given(labelled_counts(60), paper_settings, st.lists(thresholds, min_size=3, max_size=3), st.integers(5, 150))
def test_moving_a_slider_equals_training_afresh_within_any_budget(corpus, settings, moves, budget):
    examples = examples_of(*corpus)
    settings = settings.changed(paper_support=Thresholds(SupportRange(2, 2)), most_word_sets=budget)
    candidates = paper.mine(TrainingInput.of(examples, settings))
    assert candidates.serves(settings)
    for support in moves:
        moved = settings.changed(paper_support=support, min_confidence=0.2)
        if candidates.serves(moved):
            quick, afresh = paper.fit(candidates, TrainingInput.of(examples, moved)), train(examples, moved)
            assert list(described(quick).items()) == list(described(afresh).items())
            assert quick.notices == afresh.notices


@given(labelled_counts(60), paper_settings, st.integers(1, 60))
def test_neither_row_order_nor_word_ids_change_the_rules(corpus, settings, budget):
    counts, labels = corpus
    settings = settings.changed(most_word_sets=budget)
    forward = train(examples_of(counts, labels), settings)
    backward = train(examples_of(counts[::-1], labels[::-1]), settings)
    assert list(described(forward).items()) == list(described(backward).items())


def test_raising_one_class_gives_another_the_sets_that_both_claimed():
    settings = settings_with(3, 3)
    candidates = paper.mine(TrainingInput.of(EXAMPLES, settings))
    raised = settings.changed(paper_support=settings.paper_support.with_class("C3", SupportRange(7, 7)))
    rules = set(described(paper.fit(candidates, TrainingInput.of(EXAMPLES, raised))))
    assert rules - TEN_RULES == {"C1 w5", "C1 w6", "C1 w5 w6", "C2 w1"}


@pytest.mark.parametrize("other", [settings_with(3, 2), settings_with(3, 3, word_repetition=1)])
def test_candidates_refuse_settings_that_they_were_not_mined_for(other):
    candidates = paper.mine(TrainingInput.of(EXAMPLES, settings_with(3, 3)))
    assert not candidates.serves(other)
    with pytest.raises(BacaError, match="train again"):
        paper.fit(candidates, TrainingInput.of(EXAMPLES, other))


def test_bans_keep_a_word_out_of_one_class_or_all():
    rules = described(train(EXAMPLES, settings_with(3, 3), Edits(bans=(Ban("w3"), Ban("w4", "C1")))))
    assert set(rules) == {"C2 w4", "C2 w1 w4", "C3 w1 w5", "C3 w1 w6"}


def test_the_experts_rules_stand_beside_the_mined_ones():
    inputs = TrainingInput.of(EXAMPLES, settings_with(3, 3))
    typed = [parse(text, EXAMPLES.index.analyzer) for text in ("w4 AND w5", "w2", "w3")]
    flags = [Flag.PINNED, Flag.WRITTEN | Flag.FIXED, Flag.DELETED]
    own = RuleSet.from_expressions(EXAMPLES.classes, [0, 1, 2], typed, flags=flags, weight=[0.3, 5, 1])
    candidates = paper.mine(inputs)
    result = paper.fit(candidates, replace(inputs, kept=own.take([0, 1]), barred=own.ids))
    rules = described(result)
    assert set(rules) == TEN_RULES - {"C3 w3"} | {"C2 w2"}
    assert result.model.rules.weight.tolist() == [5 if name == "C2 w2" else 1 for name in rules]


def test_short_texts_get_a_notice_that_offers_a_repetition_of_one():
    examples = examples_of([[1, 0], [1, 0], [0, 1], [0, 2]], [("a",), ("a",), ("b",), ("b",)])
    emptiness, no_rules = train(examples, settings_with(2, 2)).notices
    assert "In 3 of 4 documents" in emptiness and "(word_repetition) to 1" in emptiness
    assert "no rules" in no_rules
    result = train(examples, settings_with(2, 2, word_repetition=1))
    assert (set(described(result)), result.notices) == ({"a w1", "b w2"}, ())


def twins(words):
    counts = np.zeros((4, words + 1), int)
    counts[:2, :words] = counts[2:, words] = 2
    return examples_of(counts, [("a",), ("a",), ("b",), ("b",)])


@pytest.mark.parametrize("support", [1, 2])
def test_identical_long_documents_keep_complete_pairs_and_say_so(support):
    result = train(twins(500), settings_with(support, support))
    assert np.bincount(result.model.rules.lengths).tolist() == [0, 501, comb(500, 2)]
    (notice,) = result.notices
    assert "Rules of 3 words would pass the limit of 1,000,000" in notice and "most_word_sets" in notice


def test_a_footer_on_most_classes_tickets_is_bounded():
    own_words = np.repeat(np.eye(4, dtype=int), 10, axis=0)
    footer = np.repeat(1 - own_words[:, 3:], 40, axis=1)
    examples = examples_of(np.hstack([own_words, footer]), [(f"q{row // 10}",) for row in range(40)])
    result = train(examples, settings_with(6, 5, word_repetition=1, max_words=10, most_word_sets=100_000))
    assert np.bincount(result.model.rules.lengths).tolist() == [0, 4, 3 * 40, 3 * comb(40, 2)]
    assert "all rules of up to 3 words" in result.notices[0]


def test_over_the_budget_a_slider_needs_mining_only_when_it_makes_room():
    settings = settings_with(2, 2, most_word_sets=1000)
    candidates = paper.mine(TrainingInput.of(twins(30), settings))
    for label, served in (("a", False), ("b", True)):
        raised = settings.paper_support.with_class(label, SupportRange(3, 3))
        assert candidates.serves(settings.changed(paper_support=raised)) == served


@pytest.mark.parametrize("stage", ["Finding", "Mining", "Counting the longer", "Counting each"])
def test_every_stage_can_be_cancelled(stage):
    progress = Progress(lambda name, _fraction: progress.cancel() if name.startswith(stage) else None)
    with pytest.raises(Cancelled):
        paper.mine(TrainingInput.of(twins(30), settings_with(2, 2, most_word_sets=1000)), progress)
