import csv
import json

import pandas as pd
import pytest

from baca_gui import load_model, read_corpus
from baca_gui.corpus.samples import SAMPLES
from baca_gui.errors import Cancelled
from baca_gui.progress import Progress
from baca_gui.serving.classifying import classify_file

TEXTS = read_corpus(SAMPLES[0].path).texts
READERS = {
    ".csv": lambda path: pd.read_csv(path, dtype={"id": str}),
    ".xlsx": lambda path: pd.read_excel(path, dtype={"id": str}, engine="calamine"),
    ".jsonl": lambda path: pd.read_json(path, lines=True, dtype={"id": str}),
    ".parquet": pd.read_parquet,
}


def saved(path, rows):
    with path.open("w", newline="", encoding="utf-8") as file:
        csv.writer(file).writerows(rows)
    return path


@pytest.mark.parametrize("suffix", READERS)
def test_every_row_and_column_comes_out_with_label_margin_and_reason(baca, support_model, tmp_path, suffix):
    texts = ["The courier lost my parcel", "zzz", "", "I was charged twice"]
    notes = "a much longer column than the text, about a refund and a return and a password " * 3
    rows = [[f"00{number}", notes + str(number), text, "old"] for number, text in enumerate(texts)]
    source = saved(tmp_path / "in.csv", [["id", "notes", "TEXT", "predicted"], *rows])
    baca("predict", support_model, source, "-o", tmp_path / f"out{suffix}")
    table = READERS[suffix](tmp_path / f"out{suffix}").fillna("")
    assert list(table) == [
        "id",
        "notes",
        "TEXT",
        "predicted",
        "predicted (2)",
        "margin",
        "reason",
        "confidence",
    ]
    assert table.iloc[:, :4].to_numpy().tolist() == rows
    assert table["predicted (2)"].tolist() == ["Delivery", "", "", "Billing"]
    assert table.margin[0] == load_model(support_model).explain(texts[0]).margin
    assert "parcel" in table.reason[0] and table.reason[1] == "no rule matched"


def test_the_input_is_never_overwritten(refusal, support_model, tmp_path):
    source = saved(tmp_path / "in.csv", [["text"], ["late parcel"]])
    before = source.read_bytes()
    assert "being classified" in refusal("predict", support_model, source, "-o", tmp_path / "." / "in.csv")
    assert source.read_bytes() == before


def test_a_failed_or_cancelled_run_leaves_no_file(refusal, support_model, tmp_path):
    source = tmp_path / "in.jsonl"
    source.write_text('{"text": "late parcel"}\n' * 25_000 + "{broken\n")
    assert "25,001" in refusal("predict", support_model, source, "-o", tmp_path / "out.csv").replace(
        "25001", "25,001"
    )

    source.write_text('{"text": "late parcel"}\n' * 25_000)
    progress = Progress(lambda stage, fraction: progress.cancel())
    with pytest.raises(Cancelled):
        classify_file(load_model(support_model).model_, source, tmp_path / "out.csv", progress=progress)
    assert [path.name for path in tmp_path.iterdir()] == ["in.jsonl"]


def test_a_model_file_holds_no_document_and_predicts_the_same(baca, support_model, tmp_path):
    baca("train", SAMPLES[0].path, "-o", tmp_path / "m.baca", "--model-only")
    for model, name in ((support_model, "a.csv"), (tmp_path / "m.baca", "b.csv")):
        baca("predict", model, SAMPLES[0].path, "-o", tmp_path / name)
    assert (tmp_path / "a.csv").read_bytes() == (tmp_path / "b.csv").read_bytes()
    assert (tmp_path / "m.baca").stat().st_size < support_model.stat().st_size


@pytest.fixture
def shards(tmp_path):
    folder = tmp_path / "shards"
    (folder / "month=2").mkdir(parents=True)
    (folder / "_SUCCESS").touch()
    pd.DataFrame({"id": range(100), "text": TEXTS[:100]}).to_parquet(folder / "a.parquet")
    pd.DataFrame({"id": range(100), "text": TEXTS[100:200]}).to_parquet(folder / "month=2" / "a.parquet")
    (folder / "b.jsonl").write_text("".join(json.dumps({"text": text}) + "\n" for text in TEXTS[200:]))
    return folder


def contents(folder):
    files = (path for path in folder.rglob("*") if path.is_file())
    return {path.relative_to(folder).as_posix(): READERS[path.suffix](path).to_json() for path in files}


def test_a_cluster_gives_the_single_process_result(baca, refusal, support_model, shards, tmp_path):
    from distributed import LocalCluster

    baca("predict", support_model, shards, "-o", tmp_path / "here")
    by_id, rules = tmp_path / "by id.baca", tmp_path / "rules.csv"
    rules.write_text("rule,class\nid < 3 AND (/./ OR *ing),Low\n*zzz,High\n")
    baca("train", shards / "month=2" / "a.parquet", "--import-rules", rules, "--only-my-rules", "-o", by_id)
    address = {
        "host": "127.0.0.1",
        "dashboard_address": "127.0.0.1:0",
        "local_directory": str(tmp_path / "dask"),
    }
    with LocalCluster(n_workers=2, threads_per_worker=1, **address) as cluster:
        remote = ["--scheduler", cluster.scheduler_address]
        assert "300 documents" in baca("predict", support_model, shards, "-o", tmp_path / "there", *remote)
        assert 'no column "id"' in refusal("predict", by_id, shards, "-o", tmp_path / "never", *remote)
        baca("predict", by_id, shards / "month=2", "-o", tmp_path / "by id", *remote)
        (shards / "c.jsonl").write_text("{broken")
        assert "c.jsonl" in refusal("predict", support_model, shards, "-o", tmp_path / "never", *remote)
    assert pd.read_parquet(tmp_path / "by id").query("predicted == 'Low'").id.tolist() == [0, 1, 2]
    assert contents(tmp_path / "there") == contents(tmp_path / "here")
    assert sorted(contents(tmp_path / "here")) == ["a.parquet", "b.jsonl", "month=2/a.parquet"]
    assert not (tmp_path / "never").exists() and not list(tmp_path.glob(".baca*"))


def test_shards_are_never_written_over_other_files(refusal, support_model, shards):
    assert "new folder" in refusal("predict", support_model, shards, "-o", shards)


def test_results_are_one_data_set_whatever_shards_are_empty(baca, support_model, tmp_path):
    source = tmp_path / "in"
    source.mkdir()
    pd.DataFrame({"text": [], "note": []}, dtype=object).to_parquet(source / "part-0.parquet")
    pd.DataFrame({"text": ["zzz"], "note": [None]}).to_parquet(source / "part-1.parquet")
    pd.DataFrame({"text": ["The courier lost my parcel"], "note": ["a"]}).to_parquet(
        source / "part-2.parquet"
    )
    (source / "part-3.parquet").touch()
    baca("predict", support_model, source, "-o", tmp_path / "out")
    result = pd.read_parquet(tmp_path / "out").fillna({"predicted": "", "note": ""})
    assert result[["predicted", "note"]].to_numpy().tolist() == [["", ""], ["Delivery", "a"]]


def test_sparks_json_shards(baca, support_model, tmp_path):
    source = tmp_path / "in"
    source.mkdir()
    record = {"data": {"text": "The courier lost my parcel"}, "tags": [{"name": "a"}]}
    for name, text in {"part-0.json": "", "part-1.json": json.dumps(record), "_SUCCESS": ""}.items():
        (source / name).write_text(text)
    baca("predict", support_model, source, "-o", tmp_path / "out")
    (result,) = (json.loads(path.read_text()) for path in (tmp_path / "out").iterdir())
    assert result.items() >= (record | {"predicted": "Delivery"}).items()


def test_references_come_out_as_ris_with_their_class(baca, support_model, tmp_path):
    record = "TY  - JOUR\nT1  - The courier lost my parcel\nAU  - Reed, T.\nAU  - Wei, L.\n"
    (tmp_path / "a.ris").write_text(record + "ER  - \n")
    baca("predict", support_model, tmp_path / "a.ris", "-o", tmp_path / "b.ris")
    assert (tmp_path / "b.ris").read_text().startswith(record + "N1  - BACA predicted: Delivery\n")
