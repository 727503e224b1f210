"""Opening any file or folder as a table."""

import gzip
import re
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path

from baca_gui.corpus.reading.delimited import open_delimited
from baca_gui.corpus.reading.documents import EXTRACTORS
from baca_gui.corpus.reading.folders import Listing, file_entry, list_folder, list_zip, open_documents
from baca_gui.corpus.reading.json_files import open_json
from baca_gui.corpus.reading.options import DELIMITED, JSON_LINES, WORKBOOKS
from baca_gui.corpus.reading.parquet import open_parquet
from baca_gui.corpus.reading.table import Request, Row, Table
from baca_gui.errors import BacaError
from baca_gui.scratch import scratch_folder

_TABLES = (*DELIMITED, *JSON_LINES, *WORKBOOKS, ".json", ".parquet")
_DAMAGE = (
    gzip.BadGzipFile,
    zipfile.BadZipFile,
    zlib.error,
    EOFError,
    NotImplementedError,
    UnicodeDecodeError,
)
_JSON_START = re.compile(r'\s*(\[\s*)?\{\s*"')


def open_table(request: Request) -> Table:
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


def _open(request: Request) -> Table:
    path = request.path
    if path.is_dir():
        return open_documents(request, list_folder(path, request.progress))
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
    if suffix in EXTRACTORS and suffix != ".txt":
        return open_documents(request, Listing([file_entry((path.name,), path)], {}))
    file = request.text_file()
    if suffix in (*JSON_LINES, ".json") or _JSON_START.match(next(file.chunks(), "")):
        return open_json(request, file, lines_declared=suffix in JSON_LINES)
    return open_delimited(request, file, declared=suffix in DELIMITED)


def _open_zip(request: Request) -> Table:
    listing = list_zip(request)
    if len(listing.entries) != 1 or _suffix(listing.entries[0].name) not in _TABLES:
        return open_documents(request, listing)
    # One zipped table, as exports often come.
    (entry,) = listing.entries
    folder = request.closing.enter_context(scratch_folder())
    copy = Path(folder, re.sub(r"[^\w .-]", "_", entry.parts[-1]))
    with entry.open() as packed, copy.open("wb") as unpacked:
        while block := packed.read(1 << 20):
            request.progress.report("Unpacking", unpacked.tell() / entry.size)
            unpacked.write(block)
    return _open(replace(request, path=copy))


def no_documents(table: Table) -> BacaError:
    if table.skipped:
        file, reason = list(table.skipped.items())[-1]
        return BacaError(
            f'{table.name} holds no readable document ("{file}": {reason}): choose a table file, '
            "or a folder of .txt, .md, .html, .eml, .docx or .pdf files."
        )
    what = "has a header but no rows" if table.options.header_row else "is empty"
    return BacaError(f"{table.name} {what}: choose one that holds documents.")
