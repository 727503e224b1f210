import json
from pathlib import Path

import pytest

from baca_gui.corpus.reading import read_table
from baca_gui.corpus.samples import SAMPLES
from baca_gui.corpus.writing import write_table
from baca_gui.project import jobs
from baca_gui.project.editing.rule_commands import write_rule
from baca_gui.project.storage import save_model, save_project
from tests.evaluation.drift.batches import KNOWN, desk, documents, with_loans
from tests.ui.browsing import write_csv

FIXTURES = Path(__file__).parents[1] / "project" / "storage" / "fixtures"


@pytest.fixture
def model(tmp_path):
    save_model(desk(), tmp_path / "m.baca")
    return tmp_path / "m.baca"


@pytest.fixture
def later(tmp_path):
    return write_csv(tmp_path / "later.csv", [["text"], *zip(with_loans()[0])])


def test_a_model_file_and_its_project_report_the_same(baca, tmp_path, later):
    # With a refit still due.
    state = write_rule(desk(), "loanbax", "fee").state
    save_project(state, tmp_path / "p.baca")
    save_model(state, tmp_path / "m.baca")
    one, other = (
        json.loads(baca("drift", tmp_path / name, later, "--json")) for name in ("m.baca", "p.baca")
    )
    assert one == other
    (topic,) = one["new_topics"]
    assert topic["words"][0].startswith("loan") and topic["documents"][:3] == [1, 11, 21]
    assert [each["rule"] for each in one["rules"]] == ["loanbax"]
    printed = baca("drift", tmp_path / "m.baca", later)
    assert "on a new topic: loan" in printed and "1 rule fires much more" in printed


def test_an_unchanged_batch_names_nothing(baca, model, tmp_path):
    batch = write_csv(tmp_path / "same.csv", [["text"], *zip(documents(KNOWN, 400, 5)[0])])
    assert baca("drift", model, batch).startswith("No new topic")
    assert json.loads(baca("drift", model, batch, "--json"))["new_topics"] == []


def test_a_format_1_model_says_what_it_lacks_and_its_project_serves(baca, refusal):
    line = refusal("drift", FIXTURES / "version-1-model.baca", SAMPLES[0].path)
    assert "lacks the word and rule counts" in line and "export it again" in line
    assert "new_topics" in json.loads(
        baca("drift", FIXTURES / "version-1-project.baca", SAMPLES[0].path, "--json")
    )


def test_an_untrained_project_and_an_empty_batch_are_refused(refusal, model, later, tmp_path):
    save_project(jobs.start(desk().corpus), tmp_path / "new.baca")
    assert "no rules yet" in refusal("drift", tmp_path / "new.baca", later)
    assert "empty.csv" in refusal("drift", model, write_csv(tmp_path / "empty.csv", [["text"]]))


@pytest.mark.parametrize("name", ["check.csv", "check.xlsx"])
def test_a_sample_is_checked_in_a_table(baca, refusal, model, later, tmp_path, name):
    sheet = tmp_path / name
    baca("drift", model, later, "-o", sheet, "-n", 50)
    assert "Nothing is checked" in refusal("drift", model, later, "--checked", sheet)
    table = read_table(sheet)
    columns = dict(zip(table.header, zip(*table.rows, strict=True), strict=True))
    assert columns["text"] == tuple(with_loans()[0][int(number) - 1] for number in columns["document"])

    write_table(sheet, columns | {"right": ["Yes"] * 36 + [""] + ["no"] * 4 + [""] * 9})
    said = json.loads(baca("drift", model, later, "--checked", sheet, "--json"))
    assert said["checked"]["precision"] == 0.9
    assert said["checked"]["interval"] == pytest.approx([0.769, 0.960], abs=0.001)
    assert len(said["notices"]) == 1 and "1 row was skipped" in said["notices"][0]
    assert "would be lost" in refusal("drift", model, later, "-o", sheet)
    assert "being read" in refusal("drift", model, later, "-o", later, "--force")
