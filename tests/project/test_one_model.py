"""The model on screen is the one that ships, and its figures come from documents that it has not seen."""

import json
from dataclasses import replace

import numpy as np
import pytest

from baca_gui import load_model
from baca_gui.cli import main
from baca_gui.corpus.corpus import Corpus
from baca_gui.evaluation.results import Source
from baca_gui.project import jobs, storage
from baca_gui.project.editing import commands, rule_commands
from baca_gui.project.report import project_report
from baca_gui.project.state import NOT_MINED
from baca_gui.rules.explanation import explain
from baca_gui.serving.rule_table import rule_columns
from baca_gui.settings import Settings
from tests.project.projects import SETTINGS, row_of, support_desk


def ids(model):
    return set(model.rules.ids.tolist())


@pytest.mark.parametrize("method", SETTINGS)
def test_deleted_rules_are_not_replaced_in_the_export(tmp_path, method):
    state = support_desk(method)
    gone = state.model.rules.ids[:15]
    storage.save_model(rule_commands.delete_rules(state, gone).state, tmp_path / "m.baca")
    assert ids(load_model(tmp_path / "m.baca").model_) == ids(state.model) - set(gone.tolist())


@pytest.mark.parametrize("method", SETTINGS)
def test_a_rule_for_a_new_class_adds_only_itself(method):
    state = support_desk(method)
    after = jobs.refit(rule_commands.write_rule(state, "journalist", "Press").state)
    assert ids(after.model) > ids(state.model) and len(after.model.rules) == len(state.model.rules) + 1
    assert explain(after.model, "journalist").label == "Press"


def test_new_labels_change_weights_and_counts_until_train_is_pressed():
    state = support_desk()
    rows = [row for row in state.dataset.training_rows.tolist() if "parcel" in state.corpus.texts[row]]
    after = jobs.refit(commands.relabel(state, dict.fromkeys(rows, ("Billing",))).state)
    rules, row = after.model.rules, row_of(after.model.rules, "parcel", "Delivery")
    assert ids(after.model) == ids(state.model) and NOT_MINED in after.notices
    assert rules.confidence[row] < 0.3 and rules.weight[row] < state.model.rules.weight[row]
    trained = jobs.train(after, after.settings).state
    assert row_of(trained.model.rules, "parcel", "Billing") is not None and NOT_MINED not in trained.notices


@pytest.mark.parametrize("method", SETTINGS)
def test_a_renamed_class_keeps_its_rules(method):
    state = jobs.finish(support_desk(method)).state
    after = jobs.map_classes(state, {"Billing": "Money"}).state
    for one, other in ((state, after), (state.twin, after.twin)):
        assert sorted(one.model.rules.texts()) == sorted(other.model.rules.texts())
    assert after.evaluation.scores.right == pytest.approx(state.evaluation.scores.right, abs=1)


def test_finish_keeps_the_figures_and_train_takes_it_back():
    state = support_desk()
    finished = jobs.finish(state).state
    assert len(finished.dataset.training_rows) == len(state.corpus) and ids(finished.model) != ids(
        state.model
    )
    assert finished.evaluation.source is Source.TWIN
    assert np.array_equal(finished.evaluation.predictions.points, state.evaluation.predictions.points)
    report = project_report(finished)
    assert report.model is finished.calibrated and any("twin" in notice for notice in report.notices)
    again = jobs.train(finished, finished.settings).state
    assert again.twin is None and rule_columns(again.model) == rule_columns(state.model)


@pytest.mark.parametrize("method", SETTINGS)
def test_nothing_learnt_from_held_back_labels_reaches_the_twin(method):
    state = support_desk(method)
    held_back = state.dataset.held_back_rows.tolist()
    corpus = state.corpus.relabelled(dict.fromkeys(held_back, ("Legal",)))
    other = replace(state, dataset=replace(state.dataset, corpus=corpus), mined=None)
    twins = []
    for project in (state, other):
        project = jobs.finish(project).state
        for text, label in (("order AND NOT late", "Legal"), ('"my account"', "Account")):
            project = rule_commands.write_rule(project, text, label).state
        written = project.model.rules.ids[[row_of(project.model.rules, '"my account"')]]
        project = rule_commands.set_note(jobs.refit(project), written, "Agreed").state
        project = commands.set_rules_per_class(project, 10).state
        twins.append(rule_columns(jobs.refit(project).twin.model))
    assert twins[0] == twins[1]


def test_a_corpus_that_grows_is_not_scored_on_what_was_learnt():
    corpus = support_desk().corpus
    small = Corpus("small", corpus.texts[:90], corpus.labels[:90])
    # More documents would make a signature boilerplate, and take its rule away.
    settings = Settings(strip_repeated=False)
    state = jobs.train(jobs.start(small, settings), settings).state
    grown = jobs.add_documents(state, Corpus("more", corpus.texts[90:], corpus.labels[90:])).state
    assert ids(grown.model) == ids(state.model) and grown.evaluation.source is Source.TWIN


def test_evaluate_without_a_corpus_gives_the_windows_figures(tmp_path, capsys):
    state = jobs.finish(support_desk()).state
    storage.save_project(state, tmp_path / "p.baca")
    storage.save_model(state, tmp_path / "m.baca")
    assert main(["evaluate", str(tmp_path / "p.baca"), "--json"]) == 0
    printed = capsys.readouterr()
    assert json.loads(printed.out)["accuracy"] == state.evaluation.scores.accuracy and "twin" in printed.err
    assert main(["evaluate", str(tmp_path / "m.baca")]) == 2 and "name a labelled" in capsys.readouterr().err
