import pytest

from baca_gui.corpus.samples import SAMPLES
from baca_gui.project import jobs, storage
from baca_gui.project.editing import rule_commands
from baca_gui.project.saved_model import load_model_file
from tests.project.rule_import.sheets import by_name, ids, rows_of, saved


def rules_in(path):
    return by_name(rows_of(load_model_file(path).model))


def name(row):
    return row["rule"], row["class"]


@pytest.mark.parametrize("from_corpus", [False, True])
def test_the_tables_changes_are_printed_and_applied(baca, support_model, tmp_path, from_corpus):
    rows = [row | {"weight": round(row["weight"], 2)} for row in rules_in(support_model).values()]
    gone = rows.pop(1)
    rows[0]["weight"] = 9
    table = saved([*rows, {"rule": "zebra", "class": "Legal"}], tmp_path / "rules.xlsx")
    source = SAMPLES[0].path if from_corpus else support_model
    printed = baca("train", source, "-o", tmp_path / "p.baca", "--import-rules", table)
    assert "1 added, 1 changed, 1 deleted" in printed and "“zebra” for Legal: added" in printed
    now = rules_in(tmp_path / "p.baca")
    assert ("zebra", "Legal") in now and name(gone) not in now
    assert [(name(row), row["weight"]) for row in now.values() if row["fixed"]] == [(name(rows[0]), 9)]
    again = baca("train", tmp_path / "p.baca", "-o", tmp_path / "q.baca", "--import-rules", table)
    assert "no rule changed" in again


def test_conflicts_and_errors_are_refused_with_a_way_through(baca, refusal, support_model, tmp_path):
    state = storage.load_project(support_model)
    rows = rows_of(state.model)
    state = jobs.refit(rule_commands.set_weight(state, ids(rows[0]), 4).state)
    storage.save_project(state, tmp_path / "p.baca")
    rows[0]["weight"] = 9
    command = "train", tmp_path / "p.baca", "--import-rules", saved(rows, tmp_path / "rules.csv"), "-o"
    said = refusal(*command, tmp_path / "q.baca")
    assert (
        "table: weight 9; project: weight 4" in said and rows[0]["rule"] in said and "--on-conflict" in said
    )
    assert not (tmp_path / "q.baca").exists()
    for side, weight in (("table", 9), ("project", 4)):
        baca(*command, tmp_path / f"{side}.baca", "--on-conflict", side)
        assert rules_in(tmp_path / f"{side}.baca")[name(rows[0])]["weight"] == weight
    saved([*rows, {"rule": "a AND (", "class": "Legal"}], tmp_path / "rules.csv")
    assert f"row {len(rows) + 2}" in refusal(*command, tmp_path / "q.baca")


def test_a_filtered_copy_deletes_only_with_a_flag(baca, support_model, tmp_path):
    rows = list(rules_in(support_model).values())
    command = "train", support_model, "--import-rules", saved(rows[:20], tmp_path / "rules.csv"), "-o"
    assert "--delete-missing" in baca(*command, tmp_path / "kept.baca")
    assert len(rules_in(tmp_path / "kept.baca")) == len(rows)
    baca(*command, tmp_path / "cut.baca", "--delete-missing")
    assert not rules_in(tmp_path / "cut.baca").keys() & by_name(rows[20:]).keys()
