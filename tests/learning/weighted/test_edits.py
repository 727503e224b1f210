import numpy as np
import pytest

from baca_gui.learning import weighted
from baca_gui.rules.conditions import Term, WordList
from baca_gui.rules.edits import Ban, Edits
from baca_gui.rules.rule_set import Flag, RuleSet
from baca_gui.settings import SupportRange, Thresholds
from tests.learning.weighted.corpora import (
    described,
    examples_of,
    inputs_of,
    learn,
    predicted,
    share_right,
    topical,
    written,
)

EXAMPLES = examples_of(*topical(600))
UNSEEN = topical(300, seed=1)


@pytest.fixture(scope="module")
def model():
    return learn(EXAMPLES, rules_per_class=15).model


def weight_of(model, rule):
    (row,) = model.rules.rows_of(rule.ids)
    assert row >= 0
    return model.rules.weight[row]


def test_the_experts_rules_stand_outside_the_budget_and_the_threshold():
    own = written(EXAMPLES, "sea", "sea57 OR sea58").joined(written(EXAMPLES, "art", "art30", Flag.PINNED))
    strict = Thresholds(SupportRange(40, 40))
    rules = learn(EXAMPLES, Edits(own), rules_per_class=3, weighted_support=strict).model.rules
    assert len(rules) == 3 * 4 + 2
    assert (rules.weight[rules.rows_of(own.ids)] > 0.5).all()


@pytest.mark.parametrize("typed", [0.1, -3.3, 0, 1e6, -1e6])
def test_a_typed_weight_stays_and_the_rest_still_fit(typed):
    own = written(EXAMPLES, "sea", "sea40", Flag.FIXED, weight=typed)
    fitted = learn(EXAMPLES, Edits(own)).model
    for model in fitted, weighted.reweigh(fitted, inputs_of(EXAMPLES)):
        assert weight_of(model, own) == typed
        assert share_right(model, *UNSEEN) > 0.93


def test_a_deleted_rule_returns_neither_itself_nor_as_votes_against_the_others():
    assert learn(EXAMPLES, max_words=1).model.rules.holding(["sea0"]).sum() > 1
    edits = Edits(written(EXAMPLES, "sea", "sea0", Flag.DELETED))
    assert not learn(EXAMPLES, edits, max_words=1).model.rules.holding(["sea0"]).any()


@pytest.mark.parametrize("label", [None, "sea"])
def test_a_banned_word_is_gone(label):
    assert not learn(EXAMPLES, Edits(bans=(Ban("sea0", label),))).model.rules.holding(["sea0"]).any()


def test_a_ban_for_one_class_leaves_the_word_to_its_own():
    rules = learn(EXAMPLES, Edits(bans=(Ban("sea0", "art"),))).model.rules
    assert rules.take(rules.holding(["sea0"])).used_classes == ["sea"]


@pytest.mark.parametrize("max_labels", [1, 2])
def test_reweighing_a_fresh_model_changes_next_to_nothing(max_labels):
    examples = examples_of(*topical(600, max_labels=max_labels))
    before = learn(examples, rules_per_class=40).model
    after = weighted.reweigh(before, inputs_of(examples))
    assert after.rules.ids.tolist() == before.rules.ids.tolist()
    assert after.rules.weight == pytest.approx(before.rules.weight, abs=0.1)
    assert after.baselines == pytest.approx(before.baselines, abs=0.1)


def test_a_refit_does_not_depend_on_the_refits_before_it(model):
    def listed(*words):
        entries = WordList("mine", tuple(Term(word, word) for word in words))
        return RuleSet.from_expressions(EXAMPLES.classes, [0], [entries], flags=Flag.WRITTEN)

    rules = model.rules
    own = [written(EXAMPLES, "sea", text) for text in ("sea0", '"sea0 sea1"', "sea4*")]
    versions = [rules.joined(each) for each in (listed("art1"), *own, listed("art2", "art3"))]
    for version in *versions, rules.take(slice(0, None, 2)), learn(EXAMPLES, rules_per_class=40).model.rules:
        after, afresh = (
            described(weighted.reweigh(model.with_rules(version), inputs_of(examples)))
            for examples in (EXAMPLES, examples_of(*topical(600)))
        )
        assert after == afresh


def test_reweighing_finds_the_same_weights_from_afar(model):
    spoilt = model.with_rules(model.rules.changed(weight=np.sign(model.rules.weight) * 30))
    assert weighted.reweigh(spoilt, inputs_of(EXAMPLES)).rules.weight == pytest.approx(
        model.rules.weight, abs=0.4
    )


def test_other_rules_make_up_for_those_switched_off_which_stay_as_they_are(model):
    of_sea = np.flatnonzero((model.rules.labels == EXAMPLES.classes.index("sea")) & (model.rules.weight > 0))
    off = of_sea[np.argsort(-model.rules.support[of_sea])[:3]]
    edited = model.with_rules(model.rules.changed(off, flags=Flag.OFF))
    reweighed = weighted.reweigh(edited, inputs_of(EXAMPLES))
    assert reweighed.rules.weight[off].tolist() == model.rules.weight[off].tolist()
    assert share_right(reweighed, *UNSEEN) > share_right(edited, *UNSEEN)


@pytest.mark.parametrize("text", ["sea45", "sea0 AND sea1", "sea4*", '"sea0 sea1"', "kraken"])
def test_a_sensible_rule_starts_with_a_useful_weight_near_its_last(model, text):
    rule = written(EXAMPLES, "sea", text)
    first = weighted.first_weight(model, rule, EXAMPLES)
    added = model.with_rules(model.rules.joined(rule.changed(weight=first)))
    assert first > 0.5
    assert weight_of(weighted.reweigh(added, inputs_of(EXAMPLES)), rule) == pytest.approx(first, rel=0.5)


def test_a_vague_rule_starts_with_next_to_no_weight(model):
    assert weighted.first_weight(model, written(EXAMPLES, "sea", "any*"), EXAMPLES) < 0.3


def test_a_rule_for_a_word_that_training_never_saw_decides_new_documents(model):
    rule = written(EXAMPLES, "sea", "kraken")
    rule = rule.changed(weight=weighted.first_weight(model, rule, EXAMPLES))
    assert predicted(model.with_rules(model.rules.joined(rule)), ["any1 kraken any2"]) == [("sea",)]


def test_a_rule_that_the_documents_contradict_gets_no_weight():
    halves = examples_of(["sun warm"] * 30 + ["rain cold"] * 30, ["dry"] * 30 + ["wet"] * 30)
    rule = written(halves, "wet", "sun")
    assert weighted.first_weight(learn(halves).model, rule, halves) == 0
    assert weight_of(learn(halves, Edits(rule)).model, rule) == 0
