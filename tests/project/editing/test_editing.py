import numpy as np
import pytest

from baca_gui import BacaError, read_corpus
from baca_gui.corpus.corpus import Corpus
from baca_gui.corpus.samples import SAMPLES
from baca_gui.evaluation.results import Source
from baca_gui.project import jobs
from baca_gui.project.editing import commands, rule_commands
from baca_gui.rules.explanation import explain
from baca_gui.rules.rule_set import Flag
from baca_gui.settings import Settings, SupportRange

SETTINGS = {
    "weighted": Settings(),
    "paper": Settings(method="paper", word_repetition=1),
    "tfp": Settings(method="tfp"),
}


def trained(settings, corpus=None):
    return jobs.train(jobs.start(corpus or read_corpus(SAMPLES[0].path), settings), settings).state


@pytest.fixture(scope="module", params=SETTINGS)
def state(request):
    return trained(SETTINGS[request.param])


@pytest.fixture(scope="module")
def weighted():
    return trained(Settings())


def row_of(state, text, label):
    return int(state.model.rules.rows_of(rule_commands.typed_rule(state, text, label).ids)[0])


def id_of(state, text, label):
    return int(rule_commands.typed_rule(state, text, label).ids[0])


def table(model):
    rules = model.rules
    return sorted(zip(rules.ids.tolist(), rules.weight.tolist(), rules.support.tolist(), strict=True))


def test_a_fifth_of_each_class_is_held_back_and_the_final_model_learns_from_all(state):
    dataset = state.dataset
    assert state.evaluation.source == Source.HELD_BACK
    assert np.abs(dataset.checking.class_sizes - dataset.examples.class_sizes / 5).max() <= 1
    assert not set(dataset.training_rows) & set(dataset.checking_rows)
    final = jobs.finish(state).state.model
    assert final.rules.support.max() > state.model.rules.support.max()


def test_a_small_corpus_is_cross_validated_instead():
    whole = read_corpus(SAMPLES[0].path)
    small = trained(Settings(), Corpus("small", whole.texts[:80], whole.labels[:80]))
    assert len(small.dataset.training_rows) == 80
    assert (small.evaluation.source, small.checked.source) == (Source.CROSS_VALIDATION, Source.TRAINING)
    assert small.evaluation.scores.accuracy < small.checked.scores.accuracy


def test_edits_outlive_retraining_new_settings_added_documents_and_finishing(state):
    rules = state.model.rules
    deleted, off, pinned = rules.ids[np.argsort(-rules.support)[:3]].tolist()
    state = rule_commands.delete_rules(state, [deleted]).state
    state = rule_commands.set_enabled(state, [off], False).state
    state = rule_commands.set_note(state, [pinned], "checked").state
    state = rule_commands.write_rule(state, '"tracking number" AND NOT refund', "delivery").state
    written = id_of(state, '"tracking number" AND NOT refund', "Delivery")
    state = rule_commands.set_weight(state, [written], 2.5).state
    state = commands.ban_words(state, ["passwords"]).state

    state = jobs.change_settings(state, state.settings.changed(max_words=2, seed=3)).state
    state = jobs.add_documents(state, Corpus("more", ["My password is lost"], [("account",)])).state
    for model in (state.model, jobs.finish(state).state.model):
        rules = model.rules
        rows = rules.rows_of([deleted, off, pinned, written])
        assert rows[0] == -1 and (rows[1:] >= 0).all()
        assert rules.has(Flag.OFF)[rows[1]] and rules.notes[rows[2]] == "checked"
        assert rules.weight[rows[3]] == 2.5 and rules.support[rows[3]] > 0
        assert not (rules.holding(["password"]) & ~rules.among(state.edits.rules.ids)).any()
        assert len(set(rules.ids.tolist())) == len(rules)


def test_an_always_rule_can_name_a_class_that_no_document_has(state):
    state = rule_commands.write_rule(state, "journalist*", "Press", always=True).state
    for each in (state, jobs.refit(state)):
        assert (
            explain(each.model, "A journalist asks about the late parcel and its delivery").label == "Press"
        )
    gone = rule_commands.delete_rules(state, [id_of(state, "journalist*", "Press")]).state
    assert "Press" not in gone.classes


def test_always_rules_can_be_put_in_order(weighted):
    state = rule_commands.write_rule(weighted, "alpha", "Legal", always=True).state
    state = rule_commands.write_rule(state, "beta", "Billing", always=True).state
    assert explain(state.model, "alpha beta").label == "Legal"
    state = jobs.refit(rule_commands.move_always(state, id_of(state, "beta", "Billing"), -1).state)
    assert explain(jobs.finish(state).state.model, "alpha beta").label == "Billing"


def test_a_new_rule_starts_with_a_fitted_weight_and_others_yield_to_a_typed_one(weighted):
    state = rule_commands.write_rule(weighted, "courier OR driver OR van", "Delivery").state
    assert state.model.rules.weight[row_of(state, "courier OR driver OR van", "Delivery")] > 0
    state = rule_commands.set_weight(state, [id_of(state, "courier OR driver OR van", "Delivery")], 9).state
    settled = jobs.refit(state)
    before, after = (
        each.model.rules.weight[row_of(each, "courier", "Delivery")] for each in (weighted, settled)
    )
    assert after < before / 2


def test_a_language_change_parses_typed_text_again(weighted):
    state = rule_commands.write_rule(weighted, "refunds", "Legal", always=True).state
    assert explain(state.model, "refund").label == "Legal"
    state = jobs.change_settings(state, state.settings.changed(language="none")).state
    assert explain(state.model, "refunds").label == "Legal"
    assert explain(state.model, "refund").label != "Legal"


@pytest.mark.parametrize(("method", "support"), [("paper", "9:7"), ("paper", "4:3")])
def test_a_refitted_threshold_equals_training_afresh(method, support):
    start, wanted = trained(SETTINGS[method]), SupportRange.parse(support)
    moved = commands.set_support(start, "Billing", wanted).state
    rules = moved.model.rules
    assert rules.support[rules.labels == rules.classes.index("Billing")].min() >= wanted.floor
    assert table(jobs.refit(moved).model) == table(trained(moved.settings).model) != table(start.model)


def test_the_effect_of_an_edit_lists_the_documents_that_it_fixes_and_breaks(weighted):
    state = rule_commands.write_rule(weighted, "the", "Legal", always=True).state
    effect = state.checked.since(weighted.checked)
    assert len(effect.breaks) > 0
    for row in effect.breaks:
        text, labels = state.corpus.texts[row], state.corpus.labels[row]
        assert explain(weighted.model, text).labels == labels != explain(state.model, text).labels
    assert state.evaluation.scores.right - weighted.evaluation.scores.right == len(effect.fixes) - len(
        effect.breaks
    )


def test_renaming_a_class_takes_its_rules_bans_and_threshold_along(weighted):
    state = rule_commands.write_rule(weighted, "zebra", "Legal", always=True).state
    state = commands.set_support(
        commands.ban_words(state, ["data"], "Legal").state, "Legal", SupportRange(3, 3)
    ).state
    state = jobs.map_classes(state, {"Legal": "Law"}).state
    assert "Legal" not in state.classes and explain(state.model, "zebra").label == "Law"
    assert state.settings.thresholds.of("Law").floor == 3 and row_of(state, "data", "Law") == -1


@pytest.mark.parametrize(
    ("texts", "labels", "cause"),
    [
        (["a b", "c d"], [("x",), ("x",)], "second class"),
        (["a b", "c d"], [(), ()], "No document has a label"),
        (["!!", "?"], [("x",), ("y",)], "no words"),
    ],
)
def test_what_cannot_be_learnt_from_is_refused_with_the_cause(texts, labels, cause):
    with pytest.raises(BacaError, match=cause):
        trained(Settings(), Corpus("bad", texts, labels))
