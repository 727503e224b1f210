"""Comparing versions and files, and the page to sign off."""

from dataclasses import replace
from functools import cache

import numpy as np
import pytest

from baca_gui.corpus.splits import SplitPlan
from baca_gui.evaluation.results import Source
from baca_gui.project import jobs, storage
from baca_gui.project.editing import commands, list_commands, rule_commands
from baca_gui.project.measuring.splitting import replan
from baca_gui.project.versions.changes import Topic
from baca_gui.project.versions.comparing import compare_sides
from baca_gui.project.versions.restoring import restore
from baca_gui.project.versions.sides import Side, SideFiles
from baca_gui.project.versions.sign_off import names_on_page, write_sign_off
from baca_gui.rules.conditions import WordList
from baca_gui.rules.diff import fingerprint
from baca_gui.rules.syntax import parse_entries
from tests.project.projects import support_desk
from tests.project.versions.stories import messages, named, with_class_added, without_class


def since(state, name="first", documents=None):
    state = jobs.refit(state)
    return compare_sides(Side.of_version(state, name), Side.current(state, "now"), documents)


def with_list(state, *entries):
    return list_commands.set_lists(
        state, [WordList("mine", tuple(parse_entries(entries, state.analyzer)))]
    ).state


@cache
def with_billing(finished):
    def ended(state):
        return jobs.finish(state).state if finished else state

    first = named(ended(without_class("Billing")), "first", "Before <Billing>")
    return first, ended(with_class_added(first, "Billing"))


def test_decisions_are_listed_in_full_and_apart_from_what_the_refit_moved():
    state = named(jobs.refit(with_list(support_desk(), "late", "lost")), "first")
    rules = state.model.rules.ranked()
    state = rule_commands.write_rule(with_list(state, "late", "stolen"), "LIST(mine)", "Billing", True).state
    state = rule_commands.delete_rules(state, rules.ids[:1]).state
    state = rule_commands.set_weight(state, rules.ids[1:2], 0.123).state
    state = rule_commands.set_note(state, rules.ids[2:3], "Agreed").state
    state = commands.set_target_precision(commands.ban_words(state, ["please"]).state, 0.8).state
    changes = since(state).changes
    lines = {each.subject: each for each in changes.lines}
    assert lines["LIST(mine)"][2:] == ("", "written; always decides, turn 1", "Billing")
    assert lines[rules.text(0)][2:4] == (f"mined; weighs {rules.weight[0]:.2f}", "deleted")
    assert "typed as 0.123" in lines[rules.text(1)].after and "note: Agreed" in lines[rules.text(2)].after
    assert lines["mine"][2:4] == ("with lost", "with stolen") and lines["Banned words"].after == "please"
    assert lines["Target precision"].after == "0.8"
    assert sum(each.topic is Topic.RULE for each in changes.lines) == 4
    assert not any(part.among(rules.ids[:3]).any() for part in changes.learnt) and changes.small_moves


@pytest.mark.parametrize("finished", [False, True])
def test_a_new_class_is_shown_with_its_documents_and_fair_figures(finished):
    first, later = with_billing(finished)
    diff = since(later)
    assert diff.changes.lines[0][:3] == (Topic.CLASS, "Billing", "")
    texts = later.corpus.texts
    old, new = (each.model.label_names(each.model.classify_texts(texts)) for each in (first, later))
    assert sorted(diff.documents.rows) == [row for row in range(len(texts)) if old[row] != new[row]]
    assert diff.documents.after == [new[row] for row in diff.documents.rows]
    figures = diff.figures
    assert figures.source is (Source.TWIN if finished else Source.HELD_BACK)
    assert figures.after.accuracy == later.evaluation.scores.accuracy
    assert figures.fixes - figures.breaks == figures.after.right - figures.before.right > 0
    billing = figures.by_class[0]
    assert (billing.label, billing.precision_before, billing.recall_before) == ("Billing", None, 0)
    # The finished version itself would have all the other classes right.
    assert figures.before.right == first.evaluation.scores.right


def test_where_one_side_is_finished_only_that_one_has_a_twin():
    state = jobs.finish(named(support_desk(), "first")).state
    sides = Side.of_version(state, "first"), Side.current(state, "now")
    for pair in (sides, sides[::-1]):
        figures = compare_sides(*pair).figures
        assert figures.caveats[0].startswith('"now" has learnt') and figures.fixes == figures.breaks == 0


def test_a_restored_model_is_not_said_to_have_learnt_from_newer_documents():
    diff = since(restore(with_billing(True)[1], "first").state)
    assert "Learnt from" not in [each.subject for each in diff.changes.lines]
    assert diff.after.title == "first" and diff.figures.fixes == diff.figures.breaks == 0


def test_documents_of_a_file_that_either_has_learnt_from_are_not_scored():
    _, later = with_billing(False)
    diff = since(later, documents=messages())
    assert diff.figures.after.documents == len(later.dataset.held_back_rows)
    assert "Left out" in diff.figures.caveats[0] and diff.documents.compared == len(messages())
    assert since(with_billing(True)[1], documents=messages()).figures is None
    unlabelled = since(later, documents=replace(messages(), labels=[()] * len(messages())))
    assert unlabelled.figures is None and len(unlabelled.documents.rows) == len(diff.documents.rows)


def test_a_model_file_gives_figures_on_a_project_only_if_it_came_from_it(tmp_path):
    first, later = with_billing(True)
    for name, state in (("own", first), ("other", support_desk())):
        storage.save_model(state, tmp_path / f"{name}.baca")
    own, other = (SideFiles().side(tmp_path / f"{name}.baca", None) for name in ("own", "other"))
    now = Side.current(later, "now")
    assert compare_sides(own, now).figures.before.right == since(later).figures.before.right
    assert "does not record" in compare_sides(other, now).why_no_figures
    assert "fair only if" in compare_sides(other, own, messages()).figures.caveats[0]
    assert compare_sides(other, own).documents is None


def test_a_renamed_class_is_one_change():
    first = named(support_desk(), "first")
    diff = since(jobs.map_classes(first, {"Billing": "Payments"}).state)
    assert [each[1::2] for each in diff.changes.lines] == [("Billing", "renamed to Payments")]
    assert not len(diff.changes.learnt.added) and len(diff.documents.rows) < 3


def test_the_test_set_is_not_listed():
    state = named(replan(support_desk(), SplitPlan(test_share=0.3)).state, "first")
    state = rule_commands.write_rule(state, "the OR my OR I", "Billing", True).state
    rows = since(state).documents.rows
    assert len(rows) > 50 and not np.isin(rows, state.dataset.test_rows).any()


def test_the_fingerprint_changes_with_what_decides_and_with_nothing_else():
    state = rule_commands.write_rule(with_list(support_desk(), "late"), "LIST(mine)", "Billing").state
    rule = state.model.rules.ids[3:4]
    assert fingerprint(rule_commands.set_note(state, rule, "Note").state.model) == fingerprint(state.model)
    others = [
        state,
        with_list(state, "late", "lost"),
        rule_commands.set_weight(state, rule, 7).state,
        rule_commands.set_enabled(state, rule, False).state,
        rule_commands.set_always(state, rule, True).state,
    ]
    models = [*(each.model for each in others), replace(state.model, min_margin=1)]
    assert len(set(map(fingerprint, models))) == len(models)


def test_the_page_names_both_models_escapes_text_and_holds_nothing_private(tmp_path):
    first, later = with_billing(False)
    later = rule_commands.write_rule(with_list(later, "Wojciechowski"), "Kowalczyk", "<i>VIP</i>").state
    later = jobs.ignore_lines(commands.ban_words(later, ["zorgphone"]).state, ("Call Ann at home",)).state
    diff, path = since(later), tmp_path / "page.html"
    found = names_on_page(diff)
    assert {"Kowalczyk", "Wojciechowski", "zorgphone"} <= {each.spelling for each in found}
    write_sign_off(diff, path, found, quote=False)
    page = path.read_text("utf-8")
    assert fingerprint(first.model) in page and fingerprint(later.model) in page and "Signature" in page
    assert "&lt;i&gt;VIP" in page and "&lt;Billing&gt;" in page and "<i>VIP" not in page
    for private in ("Kowalczyk", "Wojciechowski", "zorgphone", "Call Ann", "src=", "href="):
        assert private not in page
    assert not any(text[:30] in page for text in later.corpus.texts if len(text) > 30)
    write_sign_off(diff, path, [], quote=True)
    page = path.read_text("utf-8")
    assert "Kowalczyk" in page and any(text[:30] in page for text in later.corpus.texts if len(text) > 30)


def test_an_exported_model_does_not_differ_from_its_project_by_the_encoder(tmp_path):
    state = support_desk()
    state = replace(state, settings=state.settings.changed(encoder="some/encoder"))
    storage.save_model(state, tmp_path / "m.baca")
    exported = SideFiles().side(tmp_path / "m.baca", None)
    assert not compare_sides(exported, Side.current(state, "now")).changes.lines


def test_the_headline_tells_a_withheld_label_from_a_wrong_one(tmp_path):
    loose = named(support_desk(), "first")
    tight = jobs.refit(commands.set_target_precision(loose, 0.95).state)
    old, new = (each.evaluation for each in (loose, tight))
    lost = old.scores.right - new.scores.right
    withheld = int(old.predictions.chosen.sum() - new.predictions.chosen.sum())
    assert 0 < lost < withheld
    write_sign_off(since(tight), tmp_path / "page.html", [], False)
    assert (
        f"fixes 0 and gives 0 a wrong label. It leaves {withheld} more without a label, for a person to "
        f"decide: {lost} had the right one, and {withheld - lost} a wrong one."
    ) in (tmp_path / "page.html").read_text("utf-8")
    back = compare_sides(Side.current(tight, "now"), Side.of_version(tight, "first")).figures.sentence
    assert f"fixes {lost} and gives {withheld - lost} a wrong label." in back and "without" not in back
