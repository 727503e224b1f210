import gzip
import random
import subprocess
import sys

import pytest
import xlsxwriter

from baca_gui.corpus.reading import limits, open_batches, preview, read_corpus
from baca_gui.errors import BacaError, Cancelled
from baca_gui.progress import Progress
from tests.corpus.saved_files import ROWS, save_csv, save_folder, save_xlsx, save_zip

NOISE = random.Random(0).randbytes(3000)
SUFFIXES = [
    ".csv",
    ".txt",
    ".json",
    ".jsonl",
    ".xlsx",
    ".ods",
    ".xls",
    ".parquet",
    ".zip",
    ".csv.gz",
    ".pdf",
    "",
]


def first_batch(path):
    with open_batches(path) as batches:
        return next(iter(batches))


@pytest.mark.parametrize("suffix", SUFFIXES)
@pytest.mark.parametrize("read", [read_corpus, preview, first_batch])
def test_missing_empty_and_binary_files(tmp_path, suffix, read):
    path = tmp_path / f"a{suffix}"
    with pytest.raises(BacaError, match="no file or folder"):
        read(path)
    path.touch()
    with pytest.raises(BacaError, match="is empty"):
        read(path)
    path.write_bytes(NOISE)
    with pytest.raises(BacaError, match=r"binary|damaged"):
        read(path)


@pytest.mark.parametrize(
    "name, content, options, message",
    [
        ("a.csv", b"text,label\n", {}, "header but no rows"),
        ("a.csv", b"\xef\xbb\xbf \n\n", {}, "is empty"),
        ("a.csv", b"text,label\n,a\n,b\n", {}, "no words"),
        ("a.csv", b"id,label\n1,a\n2,b\n", {}, "No column .* text"),
        ("a.csv", b"text\na\n", {"encoding": "rot13"}, "no encoding called"),
        ("a.csv", b"text\na\n", {"separator": "::"}, "one character"),
        ("a.csv", b"text\na\n", {"header_row": 9}, "Row 9 .* empty"),
        ("a.csv.gz", gzip.compress(b"text\n" + b"some words\n" * 99)[:-12], {}, "incomplete"),
        ("a.json", b"[]", {}, "is empty"),
        ("a.json", b'[{"text": "a"},\n{"text": ]', {}, "Line 2 .* not valid JSON"),
        ("a.jsonl", b'{"text": "a"}\n\n{"text": "b', {}, "Line 3 .* not valid JSON"),
        ("a.jsonl", b'{"text": "a"}\n7\n', {}, "Line 2 .* no JSON object"),
        ("a.jsonl", b'{"text": "a", "b": ' + b"[" * 200 + b"]" * 200 + b"}", {}, "100 levels"),
        ("a.json", b"[" * 100_000, {}, "100 levels"),
        (
            "a.csv",
            b"text,label\n" + b"".join(b"a,c%d\n" % (n // 2) for n in range(2002)),
            {},
            "1,000 classes",
        ),
        ("a.csv", b"a," * 20_000, {}, "16,384 columns"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_bad_input_is_named(tmp_path, name, content, options, message):
    (tmp_path / name).write_bytes(content)
    with pytest.raises(BacaError, match=message):
        read_corpus(tmp_path / name, **options)


def test_too_many_documents(tmp_path, monkeypatch):
    monkeypatch.setattr(limits, "DOCUMENTS", 5)
    with pytest.raises(BacaError, match="limit of 5 documents"):
        read_corpus(save_csv(tmp_path / "a.csv"))


def test_reading_reports_its_progress_and_can_be_cancelled(tmp_path):
    paths = [
        save_csv(tmp_path / "a.csv", ROWS + ROWS[1:] * 400),
        save_xlsx(tmp_path / "a.xlsx", Data=ROWS + ROWS[1:] * 400),
        save_folder(tmp_path / "a", {f"{number}.txt": "words" for number in range(30)}),
    ]
    for path in paths:

        def cancel_midway(stage, fraction):
            if stage == "Reading documents" and 0 < fraction < 1:
                progress.cancel()  # noqa: B023

        progress = Progress(cancel_midway)
        with pytest.raises(Cancelled):
            read_corpus(path, progress=progress)


UNDER_A_CAP = """
import resource, sys
from baca_gui.corpus.reading import read_corpus
from baca_gui.errors import BacaError
resource.setrlimit(resource.RLIMIT_DATA, (600_000_000, 600_000_000))
for path in sys.argv[1:]:
    try:
        print(read_corpus(path))
    except BacaError as error:
        print(error)
"""


@pytest.mark.skipif(sys.platform == "win32", reason="needs setrlimit")
def test_oversized_files_are_refused_under_a_memory_cap(tmp_path):
    padding = b"a" * 10_000_000
    # A gzip file may be many packed parts end to end: 3 GB here.
    (tmp_path / "padded.csv.gz").write_bytes(gzip.compress(b"text,label\n") + gzip.compress(padding) * 300)
    (tmp_path / "cell.csv").write_bytes(b"text,label\n" + padding * 3 + b",a\n")
    (tmp_path / "cell.jsonl").write_bytes(b'{"text": "' + padding * 3 + b'"}\n')
    (tmp_path / "quote.csv").write_bytes(b'text,label\n"a,b\n' + (b"a" * 997 + b",b\n") * 30_000)
    save_zip(tmp_path / "padded.zip", {f"a/{number}.txt": padding for number in range(11)})
    (tmp_path / "padded.xlsx").write_bytes((tmp_path / "padded.zip").read_bytes())
    for name, column in ("corner.xlsx", 16_383), ("sparse.xlsx", 80):
        with xlsxwriter.Workbook(tmp_path / name) as book:
            sheet = book.add_worksheet()
            sheet.write_row(0, 0, ROWS[0])
            sheet.write(1_048_575, column, "stray")
    expected = {
        "padded.csv.gz": "200 times its size",
        "cell.csv": "20,000,000 characters",
        "cell.jsonl": "20,000,000 characters",
        "quote.csv": "quote on line 2",
        "padded.zip": "200 times its size",
        "padded.xlsx": "200 times its size",
        "corner.xlsx": "million cells",
        "sparse.xlsx": "million cells",
    }
    run = subprocess.run(
        [sys.executable, "-c", UNDER_A_CAP, *expected], cwd=tmp_path, capture_output=True, text=True
    )
    assert run.returncode == 0, run.stderr
    for said, wanted in zip(run.stdout.splitlines(), expected.values(), strict=True):
        assert wanted in said
