"""Opening any file or folder as a table."""

import gzip
import re
import zipfile
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import IO, cast

from baca_gui.corpus.reading import signatures
from baca_gui.corpus.reading.bibliographies import open_bibliography
from baca_gui.corpus.reading.delimited import open_delimited
from baca_gui.corpus.reading.document_files import EXTRACTORS
from baca_gui.corpus.reading.document_tables import open_documents
from baca_gui.corpus.reading.fasttext import is_fasttext, open_fasttext
from baca_gui.corpus.reading.folders import FileEntry, FileListing, file_entry, list_folder, list_zip
from baca_gui.corpus.reading.json_files import open_json
from baca_gui.corpus.reading.options import DELIMITED, JSON_LINES, REFERENCES, WORKBOOKS
from baca_gui.corpus.reading.parquet import open_parquet
from baca_gui.corpus.reading.shards import open_shards, references_among, shards_among
from baca_gui.corpus.reading.streams import TextFile
from baca_gui.corpus.reading.table import Request, Row, SourceTable
from baca_gui.errors import BacaError
from baca_gui.scratch import scratch_folder

_TABLES = (*DELIMITED, *JSON_LINES, *WORKBOOKS, *REFERENCES, ".json", ".parquet")
_DAMAGE = (
    gzip.BadGzipFile,
    zipfile.BadZipFile,
    zlib.error,
    EOFError,
    NotImplementedError,
    UnicodeDecodeError,
)
_JSON_START = re.compile(r'\s*(\[\s*)?\{\s*"')


def open_table(request: Request) -> SourceTable:
    """The table stays readable until `request.closing` is closed."""
    with explained(request.path):
        table = _open(request)
    table.rows = _explained_rows(request.path, table.rows)
    return table


@contextmanager
def explained(path: Path) -> Iterator[None]:
    try:
        yield
    except FileNotFoundError:
        raise BacaError(f"There is no file or folder {path}: check the name.") from None
    except _DAMAGE as error:
        raise BacaError(f"{path.name} is damaged or incomplete: copy or export it again.") from error
    except OSError as error:
        raise BacaError(
            f"Cannot read {path} ({error.strerror or error}): check that you may open it "
            "and that no other program has it locked."
        ) from error
    except MemoryError:
        raise BacaError(f"{path.name} does not fit in this computer's memory: use a part of it.") from None


def _explained_rows(path: Path, rows: Iterator[Row]) -> Iterator[Row]:
    with explained(path):
        yield from rows


def corpus_name(path: Path) -> str:
    if path.is_dir():
        return path.resolve().name
    return (path.with_suffix("") if path.suffix.lower() == ".gz" else path).stem


def _suffix(name: str) -> str:
    return Path(name.lower().removesuffix(".gz")).suffix


def _open(request: Request) -> SourceTable:
    path = request.path
    if path.is_dir():
        listing = list_folder(request)
        if shards := shards_among(listing):
            return open_shards(request, shards, listing, open_table)
        if references := references_among(listing):
            return open_shards(request, references, listing, open_table, references=True)
        return open_documents(request, listing)
    size = path.stat().st_size
    if not path.is_file():
        raise BacaError(f"{path} is a pipe or a device: save its content as a file first.")
    if not size:
        raise BacaError(f"{path.name} is empty: choose a file that holds documents.")
    suffix = _suffix(path.name)
    if suffix in WORKBOOKS:
        from baca_gui.corpus.reading.workbooks import open_workbook

        return open_workbook(request)
    if suffix == ".parquet":
        return open_parquet(request)
    if suffix == ".zip":
        return _open_zip(request)
    if suffix == ".mbox" or (suffix != ".eml" and signatures.is_mailbox(path)):
        opener = partial(gzip.open if path.suffix.lower() == ".gz" else open, path, "rb")
        mailbox = FileEntry((corpus_name(path) + ".mbox",), size, cast(Callable[[], IO[bytes]], opener))
        return open_documents(request, FileListing([mailbox], {}, []))
    if suffix in EXTRACTORS and suffix != ".txt":
        return open_documents(request, FileListing([file_entry((path.name,), path)], {}, []))
    # With a separator, the user has said how to read it.
    if request.options.separator is None:
        signatures.refuse_by_suffix(path.name, suffix)
    file = request.text_file()
    table = _open_text(request, file, suffix)
    table.options = replace(table.options, encoding=file.encoding)
    table.adjustable += ("encoding",)
    table.notes += file.notes()
    table.suspect = lambda: file.damaged
    return table


def _open_text(request: Request, file: TextFile, suffix: str) -> SourceTable:
    start = file.start()
    if suffix in (*JSON_LINES, ".json") or _JSON_START.match(start):
        # Spark names its JSON Lines so.
        return open_json(request, file, suffix in JSON_LINES or file.name.startswith("part-"))
    declared = suffix in DELIMITED
    if request.options.separator is None:
        if suffix in REFERENCES or signatures.is_bibliography(start, declared):
            return open_bibliography(request, file)
        if is_fasttext(start, declared):
            return open_fasttext(request, file)
        signatures.refuse_by_content(file.name, start, declared)
    return open_delimited(request, file, declared)


def _is_table(entry: FileEntry) -> bool:
    if entry.suffix != ".txt":
        return _suffix(entry.name) in _TABLES
    start = entry.start()
    return signatures.is_bibliography(start, False) or is_fasttext(start, False)


def _open_zip(request: Request) -> SourceTable:
    listing = list_zip(request)
    # One zipped table, as exports often come.
    lone = len(listing.entries) == 1 and _is_table(listing.entries[0])
    if not (lone or references_among(listing)):
        return open_documents(request, listing)
    folder = Path(request.closing.enter_context(scratch_folder()), request.path.name)
    folder.mkdir()
    for entry in listing.entries:
        copy = folder / re.sub(r"[^\w .-]", "_", entry.name)
        with entry.open() as packed, copy.open("xb") as unpacked:
            while block := packed.read(1 << 20):
                request.progress.report("Unpacking", unpacked.tell() / entry.size)
                unpacked.write(block)
    return _open(replace(request, path=copy if lone else folder))


def no_documents(table: SourceTable) -> BacaError:
    if table.skipped:
        file, reason = list(table.skipped.items())[-1]
        return BacaError(
            f'{table.name} holds no readable document ("{file}": {reason}): choose a table file, '
            "or a folder of .txt, .md, .html, .eml, .docx or .pdf files."
        )
    what = "has a header but no rows" if table.options.header_row else "is empty"
    return BacaError(f"{table.name} {what}: choose one that holds documents.")
