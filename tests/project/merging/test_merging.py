from dataclasses import replace

import numpy as np
import pytest

from baca_gui import read_corpus
from baca_gui.corpus.samples import SAMPLES
from baca_gui.errors import BacaError
from baca_gui.project import jobs, storage
from baca_gui.project.editing import commands, list_commands, rule_commands
from baca_gui.project.merging.applying import Choices, merged, merged_into
from baca_gui.project.merging.decisions import decisions_of
from baca_gui.project.merging.plan import described, plan_merge, read_copy
from baca_gui.project.merging.provenance import Provenance
from baca_gui.project.recovery.autosaving import Autosave
from baca_gui.project.screening import judging
from baca_gui.project.screening_log import Target
from baca_gui.project.themes.commands import set_definition
from baca_gui.project.versions import naming
from baca_gui.project.versions.restoring import restore
from baca_gui.rules.conditions import WordList
from baca_gui.rules.rule_set import Flag
from baca_gui.rules.syntax import parse_entries
from baca_gui.settings import Settings, SupportRange
from tests.project.merging.copies import (
    by_default,
    id_of,
    label,
    new_project,
    planned,
    saved,
    sent,
    taking_all,
    two_copies,
    write,
)
from tests.project.storage.make_fixtures import FOLDER


def conflicts(plan):
    return [described(each) for each in plan.changes if each.conflict]


def with_list(state, name, *words):
    entries = tuple(parse_entries(words, state.analyzer))
    return list_commands.set_lists(state, [WordList(name, entries)]).state


def with_every_edit(state):
    ids = [[each] for each in state.model.rules.ids[:6]]
    state = rule_commands.delete_rules(state, ids[0]).state
    state = rule_commands.set_enabled(state, ids[1], False).state
    state = rule_commands.set_weight(state, ids[2], 2.5).state
    state = rule_commands.set_note(state, ids[3], "Checked").state
    state = rule_commands.rewrite_rule(state, ids[4][0], "sign AND again").state
    state = rule_commands.set_always(state, ids[5], True).state
    state = write(with_list(state, "fraud", "stolen", "scam*"), "LIST(fraud)")
    state = write(write(state, "lawyer", "Courts", always=True), "OTHERWISE", "Account")
    state = rule_commands.move_always(state, id_of(state, "lawyer"), -1).state
    state = commands.ban_words(state, ["order"], "Billing").state
    state = commands.set_stop_words(state, [*state.analyzer.stop_words[1:], "thanks"]).state
    state = commands.set_support(state, "Billing", SupportRange(4, 4)).state
    state = commands.set_class_target(state, "Billing", precision=0.9).state
    state = set_definition(state, "Billing", "Money in or out.").state
    return replace(
        label(state, {0: "Billing", 1: None}), unsure=frozenset({4}), checked_labels=frozenset({2})
    )


@pytest.mark.parametrize("method", ["weighted", "paper", "tfp"])
def test_every_kind_of_edit_arrives_and_so_does_its_undoing(method, tmp_path):
    ours, start = two_copies(tmp_path, new_project(method))
    theirs = with_every_edit(start)
    plan = planned(ours, theirs, tmp_path)
    assert not conflicts(plan) and all(described(each).theirs for each in plan.changes)
    result = by_default(plan)
    assert decisions_of(result) == decisions_of(theirs) and not result.pending
    assert result.corpus.labels == theirs.corpus.labels
    assert np.array_equal(result.dataset.origins, theirs.dataset.origins)
    assert result.model.label_names(result.model.classify_texts(["my lawyer"])) == [("Courts",)]
    assert planned(theirs, result, tmp_path).empty

    undone = by_default(planned(result, start, tmp_path))
    assert decisions_of(undone) == decisions_of(start) and undone.corpus.labels == start.corpus.labels
    assert undone.model.rules.among(start.model.rules.ids[:6]).sum() == 6


def test_conflicts_keep_ours_unless_chosen_and_are_asked_once(tmp_path):
    ours, theirs = two_copies(tmp_path)
    first, second = ([each] for each in ours.model.rules.ids[:2])
    ours = rule_commands.set_weight(rule_commands.set_weight(ours, first, 1).state, second, 3).state
    theirs = rule_commands.delete_rules(rule_commands.set_weight(theirs, first, 2).state, second).state
    ours, theirs = write(ours, "OTHERWISE", "Account"), write(theirs, "OTHERWISE", "Billing")
    ours, theirs = set_definition(ours, "Billing", "A").state, set_definition(theirs, "Billing", "B").state
    plan = planned(ours, theirs, tmp_path)
    assert {each.theirs for each in conflicts(plan)} == {"weight 2", "deleted", "added", "“B”"}
    kept = by_default(plan)
    assert decisions_of(kept) == decisions_of(ours) and plan_merge(kept, plan.copy).empty
    taken = taking_all(plan)
    assert decisions_of(theirs).items() <= decisions_of(taken).items()
    assert taken.model.rules.has(Flag.OTHERWISE).sum() == 1
    # The state from before the merge, to which Undo goes, has seen nothing of theirs.
    assert len(conflicts(plan_merge(ours, plan.copy))) == 4


def test_an_edit_that_only_an_autosave_held_is_no_conflict(tmp_path, monkeypatch):
    monkeypatch.setenv("BACA_RECOVERY_FOLDER", str(tmp_path / "recovery"))
    ours, theirs = two_copies(tmp_path)
    autosave = Autosave()
    autosave.save(label(ours, {1: None}))
    autosave.discard()
    (difference,) = planned(ours, label(theirs, {1: "Other"}), tmp_path).label_changes
    assert not difference.conflict


def test_edits_to_rules_that_only_their_retrained_model_has(tmp_path):
    ours, theirs = two_copies(tmp_path)
    theirs = jobs.finish(jobs.refit(commands.set_rules_per_class(theirs, 60).state)).state
    new = theirs.model.rules.ids[~theirs.model.rules.among(ours.model.rules.ids)]
    theirs = rule_commands.delete_rules(rule_commands.set_pinned(theirs, new[:1], True).state, new[1:2]).state
    plan = planned(ours, theirs, tmp_path)
    assert "mined rules that yours lacks" in plan.sentences[1]
    rules_only = [each for each in plan.changes if described(each).name != "Rules per class"]
    result = merged(plan, Choices(rules_only, {})).state
    assert set(result.model.rules.ids) == {*ours.model.rules.ids, new[0]} and not result.dataset.finished
    retrained = by_default(plan)
    assert retrained.settings.rules_per_class == 60 and retrained.model.rules.rows_of(new[1:2]) < 0

    finished = by_default(planned(theirs, write(ours, "zebra"), tmp_path))
    assert id_of(finished, "zebra") and id_of(finished.twin, "zebra")


def test_a_list_that_one_deletes_and_the_other_uses(tmp_path):
    ours, theirs = two_copies(tmp_path, with_list(new_project(), "fraud", "stolen"))
    ours, theirs = write(ours, "LIST(fraud)"), list_commands.delete_list(theirs, "fraud").state
    plan = planned(ours, theirs, tmp_path)
    assert len(conflicts(plan)) == 1 and taking_all(plan).edits.lists == ours.edits.lists
    assert by_default(planned(theirs, ours, tmp_path)).edits.lists == ours.edits.lists


def test_edits_follow_classes_that_were_renamed_or_merged(tmp_path):
    ours, theirs = two_copies(tmp_path)
    ours = write(label(ours, {0: "Billing", 4: "Account"}), "zebra", "Account")
    ours = jobs.map_classes(ours, {"Delivery": "Post"}).state
    theirs = jobs.map_classes(label(theirs, {8: "Delivery"}), {"Billing": "Money", "Account": "Money"}).state
    plan = planned(ours, theirs, tmp_path)
    assert len(plan.label_changes) == 1 and not plan.changes
    for result in (by_default(plan), by_default(planned(theirs, ours, tmp_path))):
        assert {"Money", "Post"} <= {*result.classes} and not {"Billing", "Account", "Delivery"} & {
            *result.classes
        }
        assert result.corpus.labels[:12:4] == [("Money",), ("Money",), ("Post",)] and id_of(
            result, "zebra", "Money"
        )


def test_two_classes_that_swap_names_keep_their_documents(tmp_path):
    ours, theirs = two_copies(tmp_path)
    for old, new in (("Billing", "Spare"), ("Account", "Billing"), ("Spare", "Account")):
        theirs = jobs.map_classes(theirs, {old: new}).state
    ours, theirs = label(ours, {0: "Billing"}), label(theirs, {4: "Billing"})
    result, back = (by_default(planned(*pair, tmp_path)) for pair in ((ours, theirs), (theirs, ours)))
    assert result.corpus.labels[:8:4] == [("Account",), ("Billing",)]
    assert result.corpus.labels == back.corpus.labels and planned(result, back, tmp_path).empty
    assert planned(result, theirs, tmp_path).empty and planned(back, ours, tmp_path).empty


def test_a_declined_name_keeps_their_work_in_our_class(tmp_path):
    ours, theirs = two_copies(tmp_path)
    theirs = label(jobs.map_classes(theirs, {"Billing": "Money"}).state, {0: "Money"})
    result = by_default(planned(ours, theirs, tmp_path, renamed=[]))
    assert result.classes == ours.classes and result.corpus.labels[0] == ("Billing",)
    assert planned(result, theirs, tmp_path).empty


def test_dropping_a_class_does_not_drop_the_other_sides_new_labels(tmp_path):
    ours, theirs = two_copies(tmp_path)
    theirs = jobs.map_classes(theirs, {"Billing": None}).state
    assert (
        by_default(planned(label(ours, {0: "Billing"}), theirs, tmp_path)).corpus.class_sizes["Billing"] == 1
    )


def test_documents_that_either_added_come_once_with_labels_and_marks(tmp_path):
    def added(state, *texts):
        more = replace(state.corpus.take([1] * len(texts)), texts=list(texts))
        return jobs.add_documents(state, more).state

    ours, theirs = two_copies(tmp_path)
    size = len(ours.corpus)
    ours, theirs = added(ours, "Mine", "Both"), added(theirs, "Both", "Theirs", "Unclear")
    theirs = replace(label(theirs, {size + 1: "Other", size + 2: None}), unsure=frozenset({size + 2}))
    plan = planned(ours, theirs, tmp_path)
    result = by_default(plan)
    assert result.corpus.texts[size:] == ["Mine", "Both", "Theirs", "Unclear"]
    assert result.corpus.labels[size + 2] == ("Other",) and result.unsure == {size + 3}
    back = by_default(planned(theirs, result, tmp_path))
    assert back.corpus.texts[size:] == ["Both", "Theirs", "Unclear", "Mine"]
    assert planned(result, back, tmp_path).empty

    declined = merged(plan, Choices(plan.changes[1:], {})).state
    assert len(declined.corpus) == size + 2 and not declined.unsure
    assert conflicts(planned(declined, theirs, tmp_path))[0].name == "2 documents"


def test_named_versions_of_both_are_kept_and_a_deleted_one_stays_gone(tmp_path):
    def naming_it(state, name):
        return replace(state, versions=naming.named(state, name))

    ours, theirs = two_copies(tmp_path, naming_it(new_project(), "Old"))
    ours = naming_it(jobs.refit(write(replace(ours, versions=()), "violin")), "Draft")
    theirs = naming_it(jobs.refit(write(theirs, "zebra")), "Draft")
    plan = planned(ours, theirs, tmp_path)
    result = sent(by_default(plan), tmp_path).state
    assert "1 named version" in plan.sentences[0] and plan_merge(result, plan.copy).empty
    assert [each.name for each in result.versions] == ["Draft", "Draft (2)"]
    restored = restore(result, "Draft (2)").state
    assert id_of(restored, "zebra") and not id_of(restored, "violin")


def test_their_name_and_note_on_a_shared_version_join_our_note(tmp_path):
    def noted(state, **words):
        return replace(state, versions=(replace(state.versions[0], **words),))

    start = new_project()
    ours, theirs = two_copies(tmp_path, replace(start, versions=naming.named(start, "Old")))
    plan = planned(noted(ours, note="Checked"), noted(theirs, name="Live", note="Signed"), tmp_path)
    result = sent(by_default(plan), tmp_path).state
    assert [(each.name, each.note) for each in result.versions] == [
        ("Old", "Checked\nSigned\nAlso named Live")
    ]
    assert plan_merge(result, plan.copy).empty


def test_an_untrained_project_takes_rules_and_labels(tmp_path):
    ours, theirs = two_copies(tmp_path, jobs.start(new_project().corpus))
    theirs = jobs.train(label(theirs, {0: "Billing"}), Settings()).state
    theirs = rule_commands.set_weight(write(theirs, "zebra"), theirs.model.rules.ids[:1], 2).state
    result = by_default(planned(ours, theirs, tmp_path))
    assert len(result.model.rules) == 2 and result.corpus.labels[0] == ("Billing",)
    assert decisions_of(jobs.train(result, result.settings).state) == decisions_of(theirs)


def test_screening_keeps_their_reasons_and_restarts_the_stopping_test(tmp_path):
    ours, theirs = two_copies(tmp_path, judging.start(new_project(), "Billing").state)
    ours = judging.judge(ours, 0, judging.Judgement.RELEVANT).state
    theirs = judging.judge(theirs, 4, judging.Judgement.NOT_RELEVANT, "Too old").state
    result = by_default(planned(ours, theirs, tmp_path))
    assert (
        judging.reason_of(result, 4) == "Too old"
        and result.screening.since == len(result.screening.order) == 1
    )


def test_copies_of_a_format_1_file(tmp_path):
    path = FOLDER / "version-1-project.baca"
    ours, theirs = storage.load_project(path), storage.load_project(path)
    theirs = commands.set_stop_words(theirs, theirs.edits.stop_words(theirs.analyzer), []).state
    plan = planned(ours, theirs, tmp_path)
    assert ours.edits.bans and not conflicts(plan) and not by_default(plan).edits.bans

    # With no known ancestor nothing is removed unasked, and no label is taken for anybody's own.
    apart = replace(label(theirs, {5: "Other"}), provenance=Provenance())
    plan = plan_merge(apart, read_copy(path))
    assert plan.agreement is None and [each.conflict for each in plan.label_changes] == [True]
    assert "did not record who changed what" in plan.sentences[1]
    assert by_default(plan).edits.bans == ours.edits.bans
    assert by_default(planned(ours, apart, tmp_path)).edits.bans == ours.edits.bans


def test_choices_stand_if_the_project_changes_meanwhile(tmp_path):
    ours, theirs = two_copies(tmp_path)
    plan = planned(label(ours, {0: "Account"}), write(label(theirs, {0: "Billing"}), "zebra"), tmp_path)
    result = merged_into(write(plan.compared, "violin"), plan, Choices([], {0: ("Billing",)})).state
    assert id_of(result, "violin") and not id_of(result, "zebra") and result.corpus.labels[0] == ("Billing",)


def test_what_cannot_be_merged_is_refused_with_the_reason(tmp_path):
    ours, theirs = two_copies(tmp_path)
    with pytest.raises(BacaError, match="is another project: 0 of its"):
        planned(ours, jobs.start(read_corpus(SAMPLES[1].path)), tmp_path)
    with pytest.raises(BacaError, match="Give both one language"):
        planned(ours, jobs.change_settings(theirs, theirs.settings.changed(language="none")).state, tmp_path)
    storage.save_model(theirs, tmp_path / "model.baca")
    with pytest.raises(BacaError, match="is a model without its documents"):
        read_copy(tmp_path / "model.baca")
    assert plan_merge(ours, read_copy(saved(ours, tmp_path))).empty


def reword(state, old, new, to=None):
    return rule_commands.rewrite_rule(state, id_of(state, old), new, to).state


@pytest.mark.parametrize("mined", [False, True])
def test_a_rule_that_both_reworded_is_a_conflict_and_one_wording_stays(tmp_path, mined):
    start = new_project()
    old = start.model.rules.texts()[0] if mined else "invoice AND twice"
    ours, theirs = two_copies(tmp_path, start if mined else write(start, old))
    mine, other = f"({old}) AND NOT parcel", "overcharged" if mined else "invoice AND (twice OR double)"
    ours = write(reword(ours, old, mine), "voucher")
    mine = next(text for text in ours.edits.shown.texts() if "parcel" in text)
    theirs = write(reword(theirs, old, other), "coupon")
    theirs = rule_commands.set_note(theirs, [id_of(theirs, other)], "Seen in March").state
    plan = planned(ours, theirs, tmp_path)
    (conflict,) = (described(each) for each in plan.changes if each.conflict)
    assert conflict.name == f"Rule “{old}”" and conflict[2:] == (
        f"changed to “{other}”",
        f"changed to “{mine}”",
    )

    for result, kept in ((by_default(plan), mine), (taking_all(plan), other)):
        assert set(result.edits.shown.texts()) == {kept, "voucher", "coupon"}
        assert ("Seen in March" in result.edits.shown.notes) == (kept == other)
        assert planned(result, theirs, tmp_path).empty
        back = planned(theirs, result, tmp_path)
        assert not any(each.conflict for each in back.changes)
        assert set(by_default(back).edits.shown.texts()) == {kept, "voucher", "coupon"}


def test_moving_a_rule_conflicts_with_rewording_it_and_the_same_rewording_does_not(tmp_path):
    old, new = "invoice AND twice", "invoice AND double"
    ours = write(write(new_project(), old), "voucher")
    theirs, same, deleting = (sent(ours, tmp_path).state for _ in range(3))
    ours = write(reword(ours, old, new), "invoice AND late")
    (moved,) = planned(ours, reword(theirs, old, old, "Legal"), tmp_path).changes
    assert moved.conflict and described(moved).theirs == "moved to Legal"
    for other in (reword(same, old, new), rule_commands.delete_rules(deleting, [id_of(deleting, old)]).state):
        (added,) = planned(ours, write(other, "coupon"), tmp_path).changes
        assert not added.conflict


def test_the_stopping_target_is_merged(tmp_path):
    ours, theirs = two_copies(tmp_path, judging.start(new_project(), "Legal").state)
    theirs = judging.set_target(theirs, Target(99, 90)).state
    assert by_default(planned(ours, theirs, tmp_path)).screening.target == (99, 90)
    (conflict,) = planned(judging.set_target(ours, Target(80, 95)).state, theirs, tmp_path).changes
    assert conflict.conflict and described(conflict).theirs == "99% recall at 90% confidence"
