import csv
import datetime
import json
import zipfile
from decimal import Decimal

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from python_calamine import CalamineWorkbook

from baca_gui.corpus.reading import open_batches, read_corpus, read_table
from baca_gui.corpus.writing import WRITABLE_SUFFIXES, table_writer, workbook, write_table
from baca_gui.errors import BacaError, Cancelled
from baca_gui.progress import Progress
from tests.corpus.saved_files import save_csv, save_xlsx

AWKWARD = st.text(st.sampled_from("=+-@'\",;|\t\r\n 1.aé😀\x00\x01\x85\u2028<>&"), max_size=8) | st.text(
    max_size=8
)
FORMULAS = ["=1+1", "+cmd|x", "-2+3", "@SUM(A1)", "\t=1", "'=1", "-1.5", "+3", "-1e-05"]


@pytest.mark.parametrize("suffix", [each for each in WRITABLE_SUFFIXES if each != ".ris"])
@settings(max_examples=40)
@given(rows=st.lists(st.tuples(AWKWARD, AWKWARD), min_size=1, max_size=6))
def test_any_text_reads_back(tmp_path_factory, suffix, rows):
    path = tmp_path_factory.mktemp("table") / f"a{suffix}"
    rows = [[f"r{number}", *row] for number, row in enumerate(rows)]
    with table_writer(path, ["id", "rule", "class"]) as writer:
        writer.write(rows)
    assert read_table(path)[:2] == (["id", "rule", "class"], rows)


def test_csv_is_made_for_excel(tmp_path):
    write_table(tmp_path / "a.csv", {"=text": FORMULAS, "n": np.full(9, -1.5)})
    assert (tmp_path / "a.csv").read_bytes().startswith(b"\xef\xbb\xbf'=text,n\r\n")
    with (tmp_path / "a.csv").open(encoding="utf-8-sig", newline="") as file:
        rows = list(csv.reader(file))[1:]
    assert rows == [["'" + text, "-1.5"] for text in FORMULAS[:6]] + [[text, "-1.5"] for text in FORMULAS[6:]]


def test_a_workbook_holds_typed_values_and_no_formula(tmp_path):
    moment = datetime.datetime(2024, 3, 1, 9, 30)
    kept = [*FORMULAS, "{=A1}", "https://example.com", np.float64(1.5), np.True_, moment, moment.date()]
    as_text = {10**18: str(10**18), float("nan"): "", moment.replace(tzinfo=datetime.UTC): f"{moment}+00:00"}
    write_table(tmp_path / "a.xlsx", {"value": [*as_text, *kept]})
    sheet = CalamineWorkbook.from_path(tmp_path / "a.xlsx").get_sheet_by_index(0, load_merged_cells=False)
    assert [row[0] for row in sheet.to_python()] == ["value", *as_text.values(), *kept]
    with zipfile.ZipFile(tmp_path / "a.xlsx") as archive:
        assert b"<f" not in archive.read("xl/worksheets/sheet1.xml")


def test_a_long_cell_goes_on_in_another_sheet(tmp_path):
    texts = ["word " * 40_000, "short", "😀" * 17_000]
    (notice,) = write_table(tmp_path / "a.xlsx", {"text": texts})
    assert "2 longer texts" in notice
    sheet = CalamineWorkbook.from_path(tmp_path / "a.xlsx").get_sheet_by_index(0, load_merged_cells=False)
    assert max(len(row[0].encode("utf-16-le")) // 2 for row in sheet.to_python()) <= 32_767
    assert read_corpus(tmp_path / "a.xlsx").texts == texts


def test_rows_beyond_a_sheet_go_on_in_the_next(tmp_path, monkeypatch):
    monkeypatch.setattr(workbook, "SHEET_ROWS", 3)
    assert "2 sheets" in write_table(tmp_path / "a.xlsx", {"text": ["a", "b", "c"]})[0]
    assert read_corpus(tmp_path / "a.xlsx", sheet="Sheet2").texts == ["c"]


def test_json_is_valid_whatever_the_numbers(tmp_path):
    write_table(tmp_path / "a.json", {"n": [float("nan"), float("inf"), np.int32(3), [float("nan")]]})
    assert json.loads((tmp_path / "a.json").read_text()) == [
        {"n": None},
        {"n": "inf"},
        {"n": 3},
        {"n": [None]},
    ]


def test_a_parquet_column_takes_a_type_that_fits_its_last_value_too(tmp_path):
    columns = {"late": [None] * 600 + [1], "wider": [1] * 600 + [1.5], "mixed": [1] * 600 + ["a"]}
    columns |= {"lists": [[]] * 600 + [["a"]], "objects": [{"a": 1}] * 600 + [{"b": "x"}]}
    (notice,) = write_table(tmp_path / "a.parquet", columns)
    assert '"mixed"' in notice
    rows = pq.read_table(tmp_path / "a.parquet").to_pylist()
    assert list(rows[0].values()) == [None, 1.0, "1", [], {"a": 1, "b": None}]
    assert list(rows[-1].values()) == [1, 1.5, "a", ["a"], {"a": None, "b": "x"}]


def test_parquet_columns_come_out_as_they_went_in(tmp_path):
    original = pa.table(
        {
            "text": ["one", "two"],
            "small": pa.array([1, None], pa.int8()),
            "when": pa.array([1_700_000_000_123_456_789, None], pa.timestamp("ns", "UTC")),
            "price": pa.array([Decimal("1.50"), None], pa.decimal128(9, 2)),
            "kind": pa.array(["a", "b"]).dictionary_encode(),
            "none": pa.array([None, None], pa.float32()),
        }
    )
    pq.write_table(original, tmp_path / "in.parquet")
    with (
        open_batches(tmp_path / "in.parquet") as source,
        table_writer(tmp_path / "out.parquet", source.columns, types=source.types) as writer,
    ):
        for batch in source:
            writer.write(batch.rows)
    assert pq.read_table(tmp_path / "out.parquet").equals(original)


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("suffix", [each for each in WRITABLE_SUFFIXES if each != ".ris"])
@pytest.mark.parametrize("later_rows", [[["two"]], []])
def test_a_cancelled_export_leaves_the_old_file_and_nothing_else(tmp_path, suffix, later_rows):
    path = tmp_path / f"a{suffix}"
    write_table(path, {"text": []})
    before = path.read_bytes()
    progress = Progress()
    with pytest.raises(Cancelled), table_writer(path, ["text"], progress) as writer:
        writer.write([["one"]])
        progress.cancel()
        writer.write(later_rows)
    assert (list(tmp_path.iterdir()), path.read_bytes()) == ([path], before)


def test_an_unknown_suffix_and_a_missing_folder_are_named(tmp_path):
    with pytest.raises(BacaError, match=r"\.xlsx"):
        write_table(tmp_path / "a.doc", {"text": []})
    with pytest.raises(BacaError, match="Cannot write"):
        write_table(tmp_path / "missing" / "a.csv", {"text": []})


def test_a_table_saved_again_by_excel_reads_as_text(tmp_path):
    rows = [["My rules"], ["rule", "class", "weight"], ["café", 10, 1.5], [], ["late", 2, None]]
    for path in (
        save_xlsx(tmp_path / "a.xlsx", Rules=rows),
        save_csv(tmp_path / "a.csv", rows, "cp1252", delimiter=";"),
    ):
        assert read_table(path) == (rows[1], [["café", "10", "1.5"], ["late", "2", ""]], [3, 5])


@settings(max_examples=40)
@given(st.lists(st.tuples(AWKWARD, st.none() | st.floats(), AWKWARD | st.integers() | st.none()), max_size=6))
def test_a_cell_of_a_csv_file_is_written_the_same_whatever_its_neighbours(tmp_path_factory, rows):
    together, apart = (tmp_path_factory.mktemp("columns") / name for name in ("together.csv", "apart.csv"))
    with table_writer(together, "abc") as writer:
        writer.write_columns([[row[place] for row in rows] for place in range(3)])
    with table_writer(apart, "abc") as writer:
        for row in rows:
            writer.write([row])
    assert together.read_bytes() == apart.read_bytes()
