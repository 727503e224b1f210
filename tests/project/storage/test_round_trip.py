import gzip
import json
import subprocess
import sys
import zipfile
from dataclasses import fields, replace

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from baca_gui import BacaError, read_corpus
from baca_gui.corpus.corpus import Corpus
from baca_gui.corpus.samples import SAMPLES
from baca_gui.corpus.splits import Split, SplitPlan
from baca_gui.project import jobs, storage
from baca_gui.project.editing import rule_commands
from baca_gui.project.guidance import Guidance
from baca_gui.project.merging.provenance import Provenance, Revision, SaveKind
from baca_gui.project.saved_model import load_model_file
from baca_gui.rules.conditions import Term
from baca_gui.rules.edits import Edits
from baca_gui.rules.model import Model
from baca_gui.rules.rule_set import Flag, RuleSet
from baca_gui.serving.rule_table import rule_columns
from baca_gui.settings import Settings
from tests.project.projects import SETTINGS, SIGNATURE, support_desk
from tests.project.storage.make_fixtures import FOLDER, behaviour, extras, worked_on

ANY_TEXT = st.text(st.sampled_from('a \n\r\0"\\\ud83d\ude00😀ی中'), max_size=8)


def reopened(state, folder):
    storage.save_project(state, folder / "p.baca")
    return storage.load_project(folder / "p.baca")


def described(value):
    """Goes by the fields, so that one which is added but not stored fails here."""
    if isinstance(value, RuleSet):
        skipped = ("terms", "spellings", "words")
        columns = {f.name: list(getattr(value, f.name)) for f in fields(value) if f.name not in skipped}
        return columns, [value.expression(row) for row in range(len(value))]
    if isinstance(value, Model | Edits | Split | Guidance | Provenance | Revision):
        return {each.name: described(getattr(value, each.name)) for each in fields(value)}
    return value.tolist() if isinstance(value, np.ndarray) else value


def assert_same(one, other):
    one = replace(one, working=one.working and one.calibrated)
    for name in {each.name for each in fields(one)} - {
        "dataset",
        "validated",
        "mined",
        "twin",
        "earlier_order",
    }:
        assert described(getattr(one, name)) == described(getattr(other, name)), name
    for name in {each.name for each in fields(one.dataset)} - {"index", "_copies"}:
        assert described(getattr(one.dataset, name)) == described(getattr(other.dataset, name)), name
    assert one.class_order == other.class_order
    assert one.corpus.report == other.corpus.report and one.analyzer == other.analyzer
    assert (one.twin is None) == (other.twin is None)
    if one.twin:
        assert described(one.twin.model) == described(other.twin.model) and one.twin.due == other.twin.due


def test_every_kind_of_edit_comes_back(tmp_path):
    state = worked_on()
    again = reopened(state, tmp_path)
    assert_same(state, again)
    assert np.array_equal(again.evaluation.predictions.points, state.evaluation.predictions.points)
    retrained = [rule_columns(jobs.train(each, state.settings).state.model) for each in (state, again)]
    assert retrained[0] == retrained[1]


@pytest.mark.parametrize("method", SETTINGS)
def test_each_method_comes_back_from_both_kinds_of_file(tmp_path, method):
    state = jobs.finish(support_desk(method)).state
    assert_same(state, reopened(state, tmp_path))
    storage.save_model(state, tmp_path / "m.baca")
    for name in ("m.baca", "p.baca"):
        stored = load_model_file(tmp_path / name)
        assert described(stored.model) == described(state.calibrated)
        assert stored[1:] == (state.settings, state.corpus.text_columns, state.corpus.label_column)


def test_a_test_set_and_work_that_is_due_come_back(tmp_path):
    state = jobs.change_split(support_desk(), Split(SplitPlan(0.3, 0.1, 7))).state
    state = rule_commands.write_rule(state, "parcel late", "Billing").state
    assert state.pending
    assert_same(state, reopened(state, tmp_path))


@settings(max_examples=25)
@given(texts=st.lists(ANY_TEXT, min_size=1, max_size=4), name=ANY_TEXT)
def test_any_string_survives(tmp_path_factory, texts, name):
    labels = [(text + "x", name + "y") for text in texts]
    state = jobs.start(
        Corpus(name, texts, labels, {name: texts[::-1]}, (name,), None), Settings(language="none")
    )
    dead = RuleSet.from_expressions([name + "y"], 0, [Term(name, f"({name}")], flags=Flag.WRITTEN)
    edits = Edits(dead.changed(notes=np.array([name], object)), ignored_lines=tuple(texts))
    state = replace(state, edits=edits, notices=tuple(texts))
    assert_same(state, reopened(state, tmp_path_factory.mktemp("any")))


def test_lists_longer_than_a_block_keep_their_order(tmp_path):
    texts = ["word " * 250_000, *map(str, range(12_000))]
    state = jobs.start(Corpus("long", texts, [()] * len(texts), {"n": texts[::-1]}))
    assert reopened(state, tmp_path).corpus == state.corpus


def test_a_tiny_corpus_gets_its_cross_validation_back(tmp_path):
    corpus = read_corpus(SAMPLES[2].path)
    state = jobs.finish(jobs.train(jobs.start(corpus), Settings(**SAMPLES[2].settings)).state).state
    again = jobs.refit(reopened(state, tmp_path))
    assert again.evaluation.source == state.evaluation.source and again.twin is None
    assert np.array_equal(again.evaluation.predictions.chosen, state.evaluation.predictions.chosen)


def test_a_refit_that_was_due_on_saving_is_done_on_loading(tmp_path):
    state = rule_commands.write_rule(support_desk(), "parcel late", "Billing").state
    storage.save_project(state, tmp_path / "p.baca")
    columns = rule_columns(load_model_file(tmp_path / "p.baca").model)
    assert columns == rule_columns(jobs.refit(state).model) != rule_columns(state.working)


def test_an_untrained_project_is_no_model_and_a_model_is_no_project(tmp_path):
    assert not reopened(jobs.start(support_desk().corpus), tmp_path).pending
    with pytest.raises(BacaError, match="no rules yet"):
        load_model_file(tmp_path / "p.baca")
    with pytest.raises(BacaError, match="model without its documents"):
        storage.load_project(FOLDER / "version-1-model.baca")


def test_a_model_file_holds_no_document_and_no_unused_word(tmp_path):
    state = worked_on()
    storage.save_model(state, tmp_path / "m.baca")
    with zipfile.ZipFile(tmp_path / "m.baca") as archive:
        members = {name: gzip.decompress(archive.read(name)) for name in archive.namelist()[1:]}
    content = b"".join(members.values()).lower()
    assert b"lawyer" in content and SIGNATURE.split()[-1].lower().encode() not in content
    assert not any(text[:25].lower().encode() in content for text in state.corpus.texts if len(text) > 25)
    rules = state.model.rules
    used = {rules.terms[word] for word in rules.words.ravel() if word >= 0}
    assert set(json.loads(members["final/rules/terms/0.json.gz"])) == used


def test_only_files_that_training_can_bring_back_hold_no_work(tmp_path):
    trained = jobs.finish(jobs.start(support_desk().corpus)).state
    cases = [(trained, False), (support_desk(), True), (worked_on(), True)]
    for state, expected in cases:
        storage.save_project(state, tmp_path / "p.baca", reproducible=state is not support_desk())
        assert storage.holds_work(tmp_path / "p.baca") is expected
    assert not storage.holds_work(FOLDER / "version-1-model.baca") and not storage.holds_work(tmp_path / "no")


def test_a_new_process_reads_the_model_without_heavy_libraries(tmp_path):
    storage.save_project(worked_on(), tmp_path / "p.baca")
    script = (
        "import sys; from baca_gui.project.saved_model import load_model_file;"
        "model = load_model_file(sys.argv[1]).model;"
        "print(model.rules.ids.tolist(), set(sys.argv[2:]) & set(sys.modules))"
    )
    heavy = "pandas", "sklearn", "PySide6", "baca_gui.project.state", "baca_gui.learning"
    printed = subprocess.check_output([sys.executable, "-c", script, tmp_path / "p.baca", *heavy], text=True)
    assert printed.strip() == f"{worked_on().model.rules.ids.tolist()} set()"


@pytest.mark.parametrize("version", sorted(path.stem.split("-")[1] for path in FOLDER.glob("*.json")))
def test_files_of_every_version_predict_as_they_did(version):
    expected = json.loads((FOLDER / f"version-{version}.json").read_text("utf-8"))
    state = storage.load_project(FOLDER / f"version-{version}-project.baca")
    assert behaviour(state.twin.model) == expected["working"]
    assert behaviour(state.model) == expected["final"]
    assert behaviour(load_model_file(FOLDER / f"version-{version}-model.baca").model) == expected["final"]
    assert expected["final"]["labels"][1] == ["Courts"]
    assert state.edits.ignored_lines == (SIGNATURE,) and len(state.edits.bans) == 2 and state.unsure == {1}
    assert all(state.edits.rules.has(flag).any() for flag in Flag)


def test_the_files_of_version_2_keep_their_confidence_profile_versions_and_provenance():
    expected = json.loads((FOLDER / "version-2.json").read_text("utf-8"))
    project, model = (FOLDER / f"version-2-{kind}.baca" for kind in ("project", "model"))
    assert extras(project, model) == expected["extras"] and all(expected["extras"].values())
    assert [name for name, *_ in expected["extras"]["versions"]] == ["Earlier", "Final"]
    assert SaveKind.UNTRACKED not in storage.load_project(project).provenance.saved.saves.values()


def test_a_finished_projects_training_documents_are_known_without_indexing_them(tmp_path):
    state = jobs.start(read_corpus(SAMPLES[0].path))
    state = jobs.train(state, state.settings).state
    for each in (state, jobs.finish(state).state):
        storage.save_project(each, tmp_path / "p.baca")
        dataset = storage.load_dataset(tmp_path / "p.baca")
        assert np.array_equal(dataset.training_rows, each.dataset.training_rows)
        assert dataset.index.released == each.dataset.finished
    assert dataset.finished and len(dataset.index) == len(state.corpus)
