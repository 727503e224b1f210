"""Naming, storing and restoring versions."""

import json
import random
import zipfile
from dataclasses import replace

import numpy as np
import pytest

from baca_gui import read_corpus
from baca_gui.corpus.samples import SAMPLES
from baca_gui.corpus.splits import SplitPlan
from baca_gui.errors import BacaError
from baca_gui.evaluation.results import Source
from baca_gui.project import jobs, storage
from baca_gui.project.editing import commands, list_commands, rule_commands
from baca_gui.project.history import History
from baca_gui.project.measuring.splitting import replan
from baca_gui.project.recovery.autosaving import Autosave
from baca_gui.project.saved_model import load_model_file
from baca_gui.project.state import NOT_VALIDATED, Change
from baca_gui.project.versions import naming
from baca_gui.project.versions.packing import unpack
from baca_gui.project.versions.restoring import restore
from baca_gui.project.versions.sides import versions_in
from baca_gui.project.versions.version import find, joined
from baca_gui.rules.conditions import WordList
from baca_gui.rules.diff import fingerprint
from baca_gui.rules.syntax import parse_entries
from baca_gui.settings import Settings
from tests.project.projects import SETTINGS, support_desk
from tests.project.storage.make_fixtures import FOLDER, behaviour
from tests.project.versions.stories import answers, messages, named, with_class_added, without_class


def reopened(state, folder):
    storage.save_project(state, folder / "p.baca")
    return jobs.refit(storage.load_project(folder / "p.baca"))


def values(rules):
    columns = (rules.weight, rules.support, rules.confidence, rules.fires_on, rules.flags, rules.notes)
    return dict(zip(rules.ids.tolist(), zip(rules.texts(), *columns, strict=True), strict=True))


def any_step(state, chance):
    rules, label = state.model.rules, chance.choice(state.classes)
    rule = [chance.choice(rules.ids[rules.voting].tolist())]
    word = chance.choice(["parcel", "refund", "password", "late", "invoice"])
    entries = WordList("mine", tuple(parse_entries([word, "broken*"], state.analyzer)))
    steps = [
        lambda: rule_commands.write_rule(state, f"{word} OR help*", label, chance.random() < 0.3),
        lambda: rule_commands.write_rule(
            list_commands.set_lists(state, [entries]).state, "LIST(mine)", label
        ),
        lambda: rule_commands.delete_rules(state, rule),
        lambda: rule_commands.set_weight(state, rule, chance.uniform(0, 3)),
        lambda: rule_commands.set_note(state, rule, word),
        lambda: rule_commands.set_enabled(state, rule, False),
        lambda: commands.ban_words(state, [word]),
        lambda: commands.relabel(state, {chance.randrange(len(state.corpus)): [label]}),
        lambda: jobs.train(state, state.settings),
        lambda: jobs.finish(state),
        lambda: jobs.change_settings(state, state.settings.changed(language=chance.choice(["en", "none"]))),
        lambda: jobs.change_settings(state, state.settings.changed(min_margin=chance.choice([0, 1]))),
        lambda: replan(state, SplitPlan(seed=chance.randrange(9))),
    ]
    return jobs.refit(chance.choice(steps)().state)


@pytest.mark.parametrize(("method", "seed"), [*((method, 0) for method in SETTINGS), ("weighted", 1)])
def test_after_any_work_every_version_comes_back_bit_for_bit(method, seed, tmp_path):
    chance, state, kept = random.Random(seed), support_desk(method), {}
    for number in range(10):
        state = named(any_step(state, chance), f"v{number}")
        kept[f"v{number}"] = state
    for name in ("v0", "v4"):
        state = replace(state, versions=naming.without(state.versions, name))
        del kept[name]
    state = reopened(state, tmp_path)
    for name, then in kept.items():
        restored = restore(state, name).state
        assert values(restored.model.rules) == values(then.model.rules)
        assert values(restored.edits.rules) == values(then.edits.rules)
        assert (restored.settings, restored.edits.bans) == (then.settings, then.edits.bans)
        assert answers(restored) == answers(then) and not restored.pending
        assert restored.corpus is state.corpus and fingerprint(restored.model) == fingerprint(then.model)
        assert not np.isin(restored.evaluation.rows, then.dataset.training_rows).any() or restored.twin
    assert answers(reopened(restored, tmp_path)) == answers(then)


@pytest.mark.parametrize("finished", [False, True])
def test_a_version_from_before_a_new_class_gets_no_credit_for_it(finished, tmp_path):
    first = without_class("Billing", min_margin=0.5)
    first = named(jobs.finish(first).state if finished else first, "first")
    later = with_class_added(first, "Billing")
    restored = reopened(restore(later, "first").state, tmp_path)
    assert answers(restored) == answers(first) and len(restored.corpus) == len(later.corpus)
    scores, billing = restored.evaluation.scores, restored.classes.index("Billing")
    assert restored.evaluation.source is (Source.TWIN if finished else Source.HELD_BACK)
    assert scores.actual[billing] > 5 and scores.hits[billing] == 0 < later.evaluation.scores.hits[billing]
    edited = jobs.refit(rule_commands.write_rule(restored, "invoice OR charged", "Billing").state)
    assert edited.evaluation.scores.hits[billing] > 0


def test_a_version_with_a_class_that_it_was_never_trained_on_gets_no_credit_for_it():
    first = jobs.finish(without_class("Billing")).state
    added = named(jobs.add_documents(first, messages("Billing")).state, "added")
    restored = restore(jobs.train(added, added.settings).state, "added").state
    assert restored.twin and restored.evaluation.scores.hits[restored.classes.index("Billing")] == 0


def test_after_another_split_the_figures_come_from_documents_that_were_not_learnt():
    first = named(support_desk(), "first")
    restored = restore(replan(first, SplitPlan(seed=5, test_share=0.2)).state, "first").state
    assert answers(restored) == answers(first)
    assert not np.isin(restored.dataset.test_rows, first.dataset.training_rows).any()
    assert "left the test set" in restored.notices[0] and restored.evaluation.source is Source.TWIN
    twin, learnt = (
        restored.twin.model.rules,
        np.setdiff1d(first.dataset.training_rows, restored.evaluation.rows),
    )
    alone = jobs.training.counted_on(twin, restored.dataset.subset(learnt), restored.settings)
    assert (twin.fires_on <= alone.fires_on)[twin.voting].all()


def test_a_small_corpus_is_not_cross_validated_with_labels_that_the_version_never_had(tmp_path):
    corpus = read_corpus(SAMPLES[0].path)
    first = named(jobs.train(jobs.start(corpus.take(range(0, 300, 5))), Settings()).state, "first")
    assert restore(first, "first").state.evaluation.source is Source.CROSS_VALIDATION
    later = jobs.add_documents(first, corpus.take(range(1, 100, 5))).state
    restored = reopened(restore(later, "first").state, tmp_path)
    assert NOT_VALIDATED in restored.notices and not restored.evaluation.fair
    assert jobs.train(restored, Settings()).state.evaluation.fair


def test_a_small_corpus_keeps_its_margins_when_it_is_reopened(tmp_path):
    corpus = read_corpus(SAMPLES[0].path)
    first = named(jobs.train(jobs.start(corpus.take(range(90))), Settings(target_precision=0.8)).state, "A")
    later = jobs.train(jobs.add_documents(first, corpus.take(range(90, 99))).state, first.settings).state
    restored = jobs.refit(reopened(restore(later, "A").state, tmp_path))
    assert restored.model.margins == first.model.margins != later.model.margins


def test_restoring_follows_a_renamed_class_and_keeps_a_merged_one():
    first = commands.set_class_target(support_desk(), "Billing", precision=0.8).state
    first = named(jobs.refit(first), "first")
    restored = restore(jobs.map_classes(first, {"Billing": "Payments"}).state, "first").state
    assert answers(restored) == [tuple(x.replace("Billing", "Payments") for x in xs) for xs in answers(first)]
    assert restored.settings.class_precision == (("Payments", 0.8),)
    other = next(name for name in first.classes if name != "Billing")
    restored = restore(jobs.map_classes(first, {"Billing": other}).state, "first").state
    assert answers(restored) == answers(first) and "Billing" in restored.notices[0]
    assert "Billing" in jobs.refit(rule_commands.write_rule(restored, "parcel", other).state).classes


def test_restoring_keeps_what_it_replaces_once():
    first = named(support_desk(), "first")
    noted = rule_commands.set_note(first, first.model.rules.ids[:1], "Only a note").state
    restored = restore(noted, "first").state
    assert [each.name for each in restored.versions] == ["first", "Before restoring first"]
    back = restore(restored, "before restoring FIRST").state
    assert "Only a note" in back.model.rules.notes and len(back.versions) == 2


def test_undo_and_working_on_from_an_earlier_step_lose_no_version():
    history = History(Change("Open", support_desk()))
    history.push(rule_commands.write_rule(history.state, "parcel*", "Billing"))
    history.set_versions(naming.named(history.state, "written"))
    history.push(commands.ban_words(history.state, ["refund"]))
    history.push(restore(history.state, "written"))
    history.go_to(0)
    assert history.unsaved
    history.push(commands.ban_words(history.state, ["late"]))
    assert [each.name for each in history.state.versions] == ["written", "Before restoring written"]


def test_versions_are_autosaved_count_as_work_and_stay_out_of_an_exported_model(tmp_path, monkeypatch):
    monkeypatch.setenv("BACA_RECOVERY_FOLDER", str(tmp_path / "recovery"))
    state, autosave = named(support_desk(), "first", "A note"), Autosave()
    autosave.save(state)
    (recovered,) = storage.load_project(next(tmp_path.glob("recovery/*/autosave.baca"))).versions
    autosave.discard()
    assert (recovered.name, recovered.note, recovered.when) == ("first", "A note", state.versions[0].when)
    storage.save_project(state, tmp_path / "p.baca", reproducible=True)
    assert storage.holds_work(tmp_path / "p.baca")
    storage.save_model(state, tmp_path / "m.baca")
    assert not [name for name in zipfile.ZipFile(tmp_path / "m.baca").namelist() if "version" in name]
    assert fingerprint(load_model_file(tmp_path / "m.baca").model) == recovered.fingerprint


def test_the_versions_of_two_copies_are_joined(tmp_path):
    shared = named(support_desk(), "shared")
    ours, theirs = (
        named(jobs.refit(commands.ban_words(copy, [word]).state), "next")
        for copy, word in ((shared, "refund"), (reopened(shared, tmp_path), "parcel"))
    )
    both = reopened(replace(ours, versions=joined(ours.versions, theirs.versions)), tmp_path)
    assert [each.name for each in both.versions] == ["shared", "next", "next (2)"]
    assert answers(restore(both, "next (2)").state) == answers(theirs)
    assert len([name for name in zipfile.ZipFile(tmp_path / "p.baca").namelist() if name.endswith("xz")]) == 3


def test_the_versions_in_a_stored_file_classify_as_they_did():
    final = unpack(find(versions_in(FOLDER / "version-2-project.baca"), "Final")).model
    expected = json.loads((FOLDER / "version-2.json").read_text("utf-8"))["final"]
    assert all(behaviour(final)[name] == expected[name] for name in ("labels", "points", "reasons"))


def test_bad_names_and_damage_are_refused():
    state = named(support_desk(), "First  one")
    for name, why in ((" ", "needs a name"), ("first ONE", "already")):
        with pytest.raises(BacaError, match=why):
            named(state, name)
    with pytest.raises(BacaError, match='choose one of "First one"'):
        restore(state, "other")
    version = state.versions[0]
    with pytest.raises(BacaError, match="damaged"):
        unpack(replace(version, packed=replace(version.packed, data=version.packed.data[:200])))
