"""No command writes over somebody's work unasked."""

import shutil

import pandas as pd
import pytest

from baca_gui.corpus.samples import SAMPLES
from baca_gui.project import jobs, storage
from baca_gui.project.editing import rule_commands
from baca_gui.project.saved_model import load_model_file
from baca_gui.serving.classified import Classified

CORPUS = SAMPLES[0].path


def with_a_written_rule(path):
    state = rule_commands.write_rule(storage.load_project(path), "zebra", "Legal").state
    storage.save_project(jobs.refit(state), path)


@pytest.fixture
def project(support_model, tmp_path):
    return shutil.copy(support_model, tmp_path / "p.baca")


@pytest.mark.parametrize("flags", [[], ["--model-only"]])
@pytest.mark.parametrize("source", ["itself", "corpus"])
def test_what_is_saved_during_training_is_kept(refusal, project, monkeypatch, source, flags):
    finish = jobs.finish

    def while_a_window_saves(*arguments, **options):
        with_a_written_rule(project)
        return finish(*arguments, **options)

    monkeypatch.setattr(jobs, "finish", while_a_window_saves)
    said = refusal("train", project if source == "itself" else CORPUS, "-o", project, *flags)
    if flags and source == "itself":
        assert "lose its documents" in said
    else:
        assert "during training" in said and "zebra" in storage.load_project(project).model.rules.texts()


def test_a_model_with_written_rules_is_replaced_only_by_one_that_has_them(baca, refusal, project, tmp_path):
    model = tmp_path / "m.baca"
    with_a_written_rule(project)
    for _ in range(2):
        baca("train", project, "-o", model, "--model-only")
    for flags in ([], ["--model-only"]):
        assert "1 written or edited rule" in refusal("train", CORPUS, "-o", model, *flags)
    assert "zebra" in baca("rules", model)
    baca("train", CORPUS, "-o", model, "--model-only", "--force")
    baca("train", CORPUS, "-o", model, "--model-only")
    assert "zebra" not in baca("rules", model)


@pytest.mark.parametrize("suffix", [".csv", ".xlsx"])
def test_results_replace_results_but_not_corrections_or_labels(baca, refusal, project, tmp_path, suffix):
    out, labelled = tmp_path / f"out{suffix}", shutil.copy(CORPUS, tmp_path / "labelled.csv")
    for _ in range(2):
        baca("predict", project, CORPUS, "-o", out)
    Classified.of(load_model_file(project).model, CORPUS).write(out, {250: ("Legal",)})
    assert "corrections" in refusal("predict", project, CORPUS, "-o", out)
    assert "labelled documents" in refusal("predict", project, CORPUS, "-o", labelled)
    assert "labelled documents" in refusal("rules", project, "-o", labelled)
    baca("predict", project, CORPUS, "-o", out, "--force")


@pytest.mark.parametrize("suffix", [".csv", ".xlsx", ".json"])
def test_an_untouched_rule_table_is_replaced(baca, project, tmp_path, suffix):
    with_a_written_rule(project)
    for _ in range(2):
        baca("rules", project, "-o", tmp_path / f"rules{suffix}")


@pytest.mark.parametrize("change", [{"note": "mine"}, {"weight": 77}, {"on": False}, {"rule": "other"}, None])
def test_an_edited_rule_table_is_not(baca, refusal, project, tmp_path, change):
    path = tmp_path / "rules.csv"
    baca("rules", project, "-o", path)
    table = pd.read_csv(path, keep_default_na=False)
    for name, value in (change or {}).items():
        table.loc[3, name] = value
    (table if change else table.drop(3)).to_csv(path, index=False)
    assert "edited rules" in refusal("rules", project, "-o", path)
