"""`baca next`, and training with unlabelled documents."""

import pandas as pd
import pytest

from baca_gui import load_model
from baca_gui.cli import main
from tests.learning.unlabelled.corpora import WORDS, accuracy, documents, first

TEXTS, LABELS = documents()


@pytest.fixture
def table(tmp_path):
    def write(labelled, name="in.csv", rows=slice(None)):
        columns = {"id": [f"T{row}" for row in range(len(TEXTS))], "text": TEXTS}
        labels = {"label": first(LABELS, labelled)} if labelled else {}
        pd.DataFrame(columns | labels)[rows].to_csv(tmp_path / name, index=False)
        return tmp_path / name

    return write


def test_from_no_labels_to_a_model_and_the_next_documents(baca, table, tmp_path):
    queue, project = tmp_path / "next.csv", tmp_path / "p.baca"
    baca("next", table(0), "-n", 6, "-o", queue)
    listed = pd.read_csv(queue)
    rows = (listed.document - 1).tolist()
    assert listed.text.tolist() == [TEXTS[row] for row in rows] and listed.id[0] == f"T{rows[0]}"
    assert listed.label.isna().all() and {LABELS[row] for row in rows} == set(WORDS)

    listed.assign(label=[LABELS[row] for row in rows]).to_csv(queue, index=False)
    assert "6 labelled and 240 unlabelled" in baca("train", queue, "--pool", table(0), "-o", project)
    assert accuracy(load_model(project)) > 0.97 and "labelled" in baca("rules", project).splitlines()[0]
    baca("next", project, "-n", 500, "-o", tmp_path / "more.csv")
    more = set(pd.read_csv(tmp_path / "more.csv").text)
    assert len(more) > 200 and not more & set(listed.text)


def test_the_labels_of_a_queue_teach_but_never_score(baca, refusal, table, tmp_path):
    queue, project = tmp_path / "next.csv", tmp_path / "p.baca"
    baca("next", table(0), "-n", 60, "-o", queue)
    listed = pd.read_csv(queue)
    listed.assign(label=[LABELS[number - 1] for number in listed.document]).to_csv(queue, index=False)
    baca("train", queue, "--pool", table(0), "-o", project)
    assert "Only a random sample" in refusal("evaluate", project)


def test_next_loses_no_work_and_refuses_what_it_cannot_do(baca, refusal, table, tmp_path):
    source, queue = table(9), tmp_path / "next.csv"
    for _ in range(2):
        baca("next", source, "-n", 3, "-o", queue)
    pd.read_csv(queue).assign(label=["food", "", ""]).to_csv(queue, index=False)
    assert "holds labels" in refusal("next", source, "-o", queue)
    assert "lose its documents" in refusal("next", source, "-o", source, "--force")
    assert "at least one" in refusal("next", source, "-n", 0, "-o", queue)
    assert "has a label already" in refusal("next", table(240, "all.csv"), "-o", tmp_path / "new.csv")
    baca("next", source, "-o", queue, "--force")


def test_the_encoder_flag_says_what_it_downloads(hub, table, tmp_path, capsys):
    assert main(["train", str(table(9)), "-o", str(tmp_path / "p.baca"), "--encoder", "some/encoder"]) == 0
    assert '"some/encoder" (12 MB) will be downloaded from' in capsys.readouterr().err and hub.downloaded
    assert main(["next", str(tmp_path / "p.baca"), "-o", str(tmp_path / "next.csv")]) == 0
    assert "download" not in capsys.readouterr().err and len(hub.asked) == 1
