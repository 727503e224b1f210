import csv
import gzip
import json
import sys
from pathlib import Path

import pandas as pd
import pytest
import xlsxwriter

from baca_gui.corpus.reading import AmbiguousInput, read_corpus
from baca_gui.errors import BacaError
from tests.corpus.saved_files import LABELS, NAMES, ROWS, TEXTS, save_csv, save_ods, save_xlsx, save_zip

INPUTS = Path(__file__).parents[1] / "inputs"
FRAME = pd.DataFrame({"text": TEXTS, "label": NAMES})
RECORDS = FRAME.to_dict("records")


def assert_is_the_sample(path, **options):
    corpus = read_corpus(path, **options)
    assert (corpus.texts, corpus.labels) == (TEXTS, LABELS)
    return corpus


def saved(path, text):
    path.write_bytes(text.encode())
    return path


def test_an_unclosed_quote_is_refused_with_its_line():
    with pytest.raises(BacaError, match="line 3"):
        read_corpus(INPUTS / "unclosed-quote.csv")


@pytest.mark.parametrize("separator", ",;\t|")
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "cp1252"])
@pytest.mark.parametrize("ending", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize("name, first_row", [("a.csv", 0), ("a.txt", 0), ("a.CSV", 1)])
def test_separators_encodings_and_line_ends(tmp_path, separator, encoding, ending, name, first_row):
    path = save_csv(tmp_path / name, ROWS[first_row:], encoding, delimiter=separator, lineterminator=ending)
    assert_is_the_sample(path)


@pytest.mark.parametrize(
    "rows",
    [
        [["Export"], ["Queue", "all"], ["Date", "2024-05-01"], [], *ROWS],
        [*ROWS[:3], [], ["", ""], *ROWS[3:]],
        [*ROWS[:4], ["\ufefftext", "label"], *ROWS[4:]],
        [[*row, ""] for row in ROWS],
        [["Tickets of May"], *[row[::-1] for row in ROWS[1:]]],
        [["No", *ROWS[0]], *[[n, *row] for n, row in enumerate(ROWS[1:])], ["Total", "", ""]],
    ],
)
def test_rows_that_are_no_documents(tmp_path, rows):
    assert_is_the_sample(save_csv(tmp_path / "a.csv", rows))
    assert_is_the_sample(save_csv(tmp_path / "b.csv", rows, quoting=csv.QUOTE_ALL))


def test_a_separator_hint_and_typed_spaces(tmp_path):
    text = save_csv(tmp_path / "a.csv", delimiter="^").read_text(encoding="utf-8")
    assert_is_the_sample(saved(tmp_path / "a.csv", "sep=^\n" + text))
    corpus = read_corpus(saved(tmp_path / "b.csv", 'label, text\na, "one, two"\nb, three\n'))
    assert corpus.texts == ["one, two", "three"]


def test_quotes_in_unquoted_tsv_swallow_nothing(tmp_path):
    texts = ['"Free" entry now', '"I will be late', 'see you there"', '"never closed', "fine"]
    path = saved(tmp_path / "a.tsv", "label\ttext\n" + "".join(f"ham\t{text}\n" for text in texts))
    assert read_corpus(path).texts == texts


def test_an_unquoted_separator_is_refused_with_its_row(tmp_path):
    with pytest.raises(BacaError, match=r"Row 3 .* 3 cells"):
        read_corpus(saved(tmp_path / "a.csv", "text,label\nfine,a\nlate, again,b\n"))


@pytest.mark.parametrize(
    "name, header", [("a.txt", ""), ("a.txt", "Text\n"), ("a.csv", "text\n"), ("a.csv", "")]
)
def test_lines_of_prose_are_unlabelled_documents(tmp_path, name, header):
    corpus = read_corpus(saved(tmp_path / name, header + "\n".join(TEXTS)))
    assert (corpus.texts, corpus.classes, corpus.label_column) == (TEXTS, (), None)


@pytest.mark.parametrize(
    "encoding, late", [("cp1252", "Un café très cher"), ("utf-8", "é"), ("cp1251", "Посылка")]
)
def test_a_long_cell_and_a_first_accent_after_a_megabyte(tmp_path, encoding, late):
    texts = ["word, " * 35_000] * 6 + [late]
    path = save_csv(tmp_path / "a.csv", [ROWS[0], *([text, "a"] for text in texts)], encoding)
    assert read_corpus(path).texts == texts


@pytest.mark.parametrize("separator", ",|")
def test_long_cells_of_many_lines_do_not_hide_the_separator(tmp_path, separator):
    rows = [["Dear all; a line\nand another\n" * 3000, name] for name in NAMES]
    assert read_corpus(save_csv(tmp_path / "a.txt", rows, delimiter=separator)).labels == LABELS


def test_control_characters_do_not_make_a_file_binary(tmp_path):
    assert read_corpus(saved(tmp_path / "a.csv", "text,label\na\x01\x1b\x00b,x\n")).texts == [
        "a\x01\x1b\x00b"
    ]


@pytest.mark.parametrize(
    "text",
    [
        *(
            FRAME.to_json(orient=orient)
            for orient in ("records", "columns", "index", "split", "values", "table")
        ),
        FRAME.to_json(orient="records", lines=True),
        json.dumps(FRAME.to_dict("list")),
        json.dumps({"count": 6, "tickets": RECORDS, "users": [{"age": 3}]}, indent=2),
        "\n".join(json.dumps(record, indent=1) for record in RECORDS),
    ],
)
def test_shapes_of_json(tmp_path, text):
    assert_is_the_sample(saved(tmp_path / "a.json", text))


def test_json_with_late_keys_and_half_an_emoji(tmp_path):
    lines = '{"text": "cut \\ud83d", "label": 1.0}\n{"label": true, "n": [1], "text": "\\ud83d\\ude00"}\n'
    corpus = read_corpus(saved(tmp_path / "a.jsonl", lines))
    assert (corpus.texts, corpus.labels) == (["cut \ufffd", "😀"], [("1",), ("true",)])
    assert corpus.columns == {"n": ["", "[1]"]}


def test_packed_tables(tmp_path):
    for name, text in {
        "a.csv": FRAME.to_csv(),
        "a.jsonl": FRAME.to_json(orient="records", lines=True),
    }.items():
        (tmp_path / f"{name}.gz").write_bytes(gzip.compress(text.encode()))
        assert assert_is_the_sample(tmp_path / f"{name}.gz").name == "a"
        assert_is_the_sample(save_zip(tmp_path / "a.zip", {f"export/{name}": text}))


def test_ods_and_parquet(tmp_path, monkeypatch):
    assert_is_the_sample(save_ods(tmp_path / "a.ods"))
    FRAME.to_parquet(tmp_path / "a.parquet")
    assert_is_the_sample(tmp_path / "a.parquet")
    monkeypatch.setitem(sys.modules, "pyarrow", None)
    with pytest.raises(BacaError, match=r"pip install .*\[parquet\]"):
        read_corpus(tmp_path / "a.parquet")


def test_the_sheet_with_the_corpus_is_found(tmp_path):
    summary = [["Queue", "Tickets"], ["billing", 3], ["delivery", 3]]
    legend = [["Category", "Description"], ["billing", TEXTS[0]], ["delivery", TEXTS[1]]]
    path = save_xlsx(tmp_path / "a.xlsx", Empty=[], Summary=summary, Legend=legend, Data=[[], [], *ROWS])
    assert 'Read the sheet "Data"' in " ".join(assert_is_the_sample(path).report.notes)
    assert_is_the_sample(path, header_row=3)


def test_two_sheets_with_a_corpus_are_named(tmp_path):
    path = save_xlsx(tmp_path / "a.xlsx", May=ROWS[:5], June=ROWS)
    with pytest.raises(AmbiguousInput, match=r'"May" and "June".*--sheet'):
        read_corpus(path)
    assert_is_the_sample(path, sheet="june")


def test_a_label_merged_over_rows_belongs_to_each(tmp_path):
    with xlsxwriter.Workbook(tmp_path / "a.xlsx") as book:
        sheet = book.add_worksheet()
        sheet.write_column(1, 1, ["text", *TEXTS[:4]])
        sheet.write(1, 2, "label")
        sheet.merge_range(2, 2, 4, 2, "billing")
    corpus = read_corpus(tmp_path / "a.xlsx")
    assert corpus.labels == [("billing",)] * 3 + [()]
    assert corpus.report.unlabelled == [6]
