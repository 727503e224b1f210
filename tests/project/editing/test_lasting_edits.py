"""Edits keep their meaning when the method, the classes or the class to find change."""

import numpy as np
import pytest

from baca_gui import BacaError
from baca_gui.project import jobs
from baca_gui.project.editing import commands, rule_commands
from baca_gui.rules.rule_set import Flag
from baca_gui.settings import SupportRange
from tests.project.projects import SETTINGS, row_of, support_desk


def id_of(state, text, label):
    return int(rule_commands.typed_rule(state, text, label).ids[0])


def weight_of(model, rule_id):
    (weight,) = model.rules.weight[model.rules.among([rule_id])]
    return weight


def strongest_against(state):
    rules = state.model.rules
    return rules.take([np.argmin(rules.weight)])


def finding(state, positive):
    return jobs.change_settings(state, state.settings.changed(positive=positive)).state


@pytest.mark.parametrize("method", SETTINGS)
def test_a_pinned_vote_against_stays_one_under_any_method(method):
    state = support_desk()
    rule = strongest_against(state)
    state = rule_commands.set_note(state, rule.ids, "never this class").state
    assert weight_of(jobs.train(state, SETTINGS[method]).state.model, rule.ids[0]) < 0


@pytest.mark.parametrize("method", ["weighted", "tfp"])
def test_a_vote_against_stays_one_when_it_is_restored_or_reworded(method):
    state = support_desk(method)
    rule = strongest_against(state)
    deleted = rule_commands.delete_rules(state, rule.ids).state
    assert weight_of(jobs.refit(rule_commands.restore_rules(deleted, rule.ids).state).model, rule.ids[0]) < 0
    text = f"{rule.text(0)} AND NOT zebra"
    reworded = jobs.refit(rule_commands.rewrite_rule(state, int(rule.ids[0]), text).state)
    assert weight_of(reworded.model, id_of(state, text, rule.label(0))) < 0


@pytest.mark.parametrize("method", ["weighted", "tfp"])
def test_a_weight_that_is_handed_back_forgets_what_was_typed(method):
    state = support_desk(method)
    parcel = id_of(state, "parcel", "Delivery")
    typed = jobs.refit(rule_commands.set_weight(state, [parcel], -3).state)
    fitted = jobs.refit(rule_commands.set_weight(typed, [parcel], None).state)
    assert weight_of(fitted.model, parcel) == pytest.approx(weight_of(state.model, parcel), rel=0.1)


def test_pinning_a_rule_does_not_freeze_its_svm_weight():
    state = support_desk("tfp")
    parcel = id_of(state, "parcel", "Delivery")
    pinned = rule_commands.set_pinned(state, [parcel], True).state
    assert weight_of(jobs.finish(pinned).state.model, parcel) == weight_of(
        jobs.finish(state).state.model, parcel
    )


def test_merging_classes_keeps_a_written_rule_over_a_deleted_one_and_every_note():
    state = support_desk()
    for text, label, note in (
        ("zebra", "Returns", ""),
        ("okapi", "Returns", "a"),
        ("okapi", "Delivery", "b"),
    ):
        state = rule_commands.write_rule(state, text, label, always=label == "Delivery").state
        state = rule_commands.set_note(state, [id_of(state, text, label)], note).state
    state = rule_commands.delete_rules(state, [id_of(state, "zebra", "Returns")]).state
    state = rule_commands.write_rule(state, "zebra", "Delivery").state
    rules = jobs.map_classes(state, {"Returns": "Delivery"}).state.model.rules
    assert row_of(rules, "zebra", "Delivery") is not None
    okapi = row_of(rules, "okapi", "Delivery")
    assert rules.notes[okapi] == "b\na" and rules.has(Flag.ALWAYS)[okapi]


def test_rules_that_a_language_makes_one_keep_both_notes():
    state = support_desk()
    state = jobs.train(state, state.settings.changed(language="none")).state
    for text in ("zebra", "zebras"):
        state = rule_commands.write_rule(state, text, "Legal").state
        state = rule_commands.set_note(state, [id_of(state, text, "Legal")], text).state
    edits = jobs.train(state, state.settings.changed(language="en")).state.edits
    assert edits.rules.notes.tolist() == ["zebra\nzebras"]


@pytest.fixture(scope="module")
def searching():
    state = rule_commands.write_rule(finding(support_desk(), "Billing"), "zebra", "not Billing", True).state
    state = commands.ban_words(state, ["parcel"], "not Billing").state
    return commands.set_support(state, "not Billing", SupportRange(4, 4)).state


def test_the_other_side_of_a_search_is_no_class_afterwards(searching):
    state = finding(searching, "")
    assert state.classes == jobs.finish(state).state.model.classes == support_desk().classes
    with pytest.raises(BacaError, match="Choose the rule's class"):
        rule_commands.write_rule(state, "okapi", "not Billing")
    assert row_of(finding(state, "Billing").model.rules, "zebra", "not Billing") is not None


def test_renaming_the_class_to_find_takes_the_other_sides_edits_along(searching):
    state = jobs.map_classes(searching, {"Billing": "Money"}).state
    assert row_of(state.model.rules, "zebra", "not Money") is not None
    assert state.edits.bans == (("parcel", "not Money"),)
    assert state.settings.thresholds.of("not Money").floor == 4
