import datetime
import json

import pytest

from baca_gui.corpus.reading import open_batches
from baca_gui.errors import BacaError
from tests.corpus.saved_files import TEXTS, rows_of, save_csv, save_folder, save_xlsx


def read(path, trained_on=()):
    with open_batches(path, trained_on=trained_on) as source:
        batches = list(source)
    return (
        source,
        [row for batch in batches for row in batch.rows],
        [t for batch in batches for t in batch.texts],
    )


def test_rows_come_in_order_and_before_the_end_is_read(tmp_path):
    rows = [["id", "message"], *([str(number), f"text {number}"] for number in range(30_000))]
    path = save_csv(tmp_path / "a.csv", rows)
    assert read(path)[1] == rows[1:]
    with path.open("a") as file:
        file.write('1,"never closed')
    with open_batches(path) as source:
        batches = iter(source)
        assert 0 < next(batches).fraction < 1
        with pytest.raises(BacaError, match="line 30,002"):
            list(batches)


def test_text_columns_go_by_the_names_of_training_and_labels_do_not_matter(tmp_path):
    columns = {
        "text": TEXTS,
        "AA": list("abcdef"),
        "Bb": list("uvwxyz"),
        "topic": range(6),
        "queue": range(6),
    }
    path = save_csv(tmp_path / "a.csv", rows_of(columns))
    source, _, texts = read(path, ["bb", "aa"])
    assert (source.columns, texts[0], source.notices()) == (tuple(columns), "u\n\na", [])
    source, _, texts = read(path, ["body"])
    assert texts == TEXTS
    assert source.notices() == ['Training read its text from "body"; here it is "text".']


def test_json_keeps_its_types_and_a_late_key(tmp_path):
    records = [{"text": "a b", "n": 1.5}] * 1500 + [{"text": None, "late": {"x": [True]}}]
    (tmp_path / "a.jsonl").write_text("\n".join(map(json.dumps, records)))
    source, rows, texts = read(tmp_path / "a.jsonl")
    assert source.columns == ("text", "n", "late")
    assert (rows[0], rows[-1], texts[-1]) == (["a b", 1.5, None], [None, None, {"x": [True]}], "")


def test_a_workbook_keeps_its_types(tmp_path):
    row = [TEXTS[0], 7, 1.5, True, datetime.date(2024, 3, 1), "007", None]
    assert read(save_xlsx(tmp_path / "a.xlsx", Data=[["text", *"abcdef"], row]))[1] == [row]


def test_empty_texts_keep_their_rows(tmp_path):
    assert read(save_csv(tmp_path / "a.csv", [["text"], ["one"], [""], ["two"]]))[2] == ["one", "", "two"]
    source, rows, _ = read(save_csv(tmp_path / "b.csv", [["id", "text"]]))
    assert (source.columns, rows) == (("id", "text"), [])


def test_a_folder_names_its_files_and_what_was_skipped(tmp_path):
    source, rows, _ = read(save_folder(tmp_path, {"a.txt": "one", "b.png": b"x"}), ["Body"])
    assert (source.columns, rows) == (("file", "text"), [["a.txt", "one"]])
    assert "b.png" in source.notices()[0]
