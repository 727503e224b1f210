"""Writing a table whole or not at all, in the format that its suffix names."""

import os
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager
from itertools import islice
from pathlib import Path
from typing import Any, Protocol

from baca_gui.corpus.cells import unique_names
from baca_gui.corpus.writing.bibliography import RisSink
from baca_gui.corpus.writing.text_files import DelimitedSink, JsonSink
from baca_gui.errors import BacaError
from baca_gui.files import replacing
from baca_gui.progress import SILENT, Progress

WRITABLE_SUFFIXES = (".csv", ".tsv", ".xlsx", ".json", ".jsonl", ".parquet", ".ris")
_CHUNK_ROWS = 500
_NATIVE = frozenset({str, int, float, bool, list, dict, type(None)})


class _Sink(Protocol):
    """The writer of one file format."""

    def write(self, rows: list[list[Any]]) -> None: ...

    def finish(self) -> list[str]:
        """Complete the file, and return what the user should know about it."""


class TableWriter:
    def __init__(self, sink: _Sink, columns: list[str], progress: Progress) -> None:
        self._sink = sink
        self._progress = progress
        # As written: a repeated name has become "name (2)".
        self.columns = columns
        # Sentences for the user, filled in when the file is complete.
        self.notices: list[str] = []

    def write(self, rows: Iterable[Sequence[Any]]) -> None:
        """Each row has one value a column. None is an empty cell."""
        rows = iter(rows)
        while chunk := list(islice(rows, _CHUNK_ROWS)):
            self._progress.check()
            if set(map(len, chunk)) != {len(self.columns)}:
                raise ValueError(f"Every row must have {len(self.columns)} values.")
            self._sink.write([[v if type(v) in _NATIVE else _native(v) for v in row] for row in chunk])

    def write_columns(self, columns: Sequence[Sequence[Any]]) -> None:
        """Further rows, given as columns of Python's own types. CSV is written several times faster so."""
        if isinstance(self._sink, DelimitedSink) and len(columns) == len(self.columns):
            for start in range(0, len(columns[0]), _CHUNK_ROWS):
                self._progress.check()
                self._sink.write_columns([column[start : start + _CHUNK_ROWS] for column in columns])
        else:
            self.write(zip(*columns, strict=True))


def _native(value: Any) -> Any:
    """NumPy's scalars and arrays as Python's."""
    return value.tolist() if hasattr(value, "tolist") else value


@contextmanager
def table_writer(
    path: str | os.PathLike[str],
    columns: Iterable[str],
    progress: Progress = SILENT,
    types: Mapping[str, Any] | None = None,
) -> Iterator[TableWriter]:
    """The file appears when the block ends without error. `types` are Arrow types for Parquet columns."""
    suffix = Path(path).suffix.lower()
    if suffix not in WRITABLE_SUFFIXES:
        raise BacaError(f"Cannot tell the format of {path}: end its name in {', '.join(WRITABLE_SUFFIXES)}.")
    names = unique_names(columns)
    with replacing(path) as scratch, ExitStack() as closing:
        sink: _Sink
        if suffix == ".xlsx":
            from baca_gui.corpus.writing.workbook import WorkbookSink

            sink = WorkbookSink(scratch, names, closing, progress)
        elif suffix == ".parquet":
            from baca_gui.corpus.writing.parquet import ParquetSink

            sink = ParquetSink(scratch, Path(path).resolve().parent, names, closing, types or {}, progress)
        elif suffix == ".ris":
            sink = RisSink(scratch, names, closing)
        elif suffix in (".json", ".jsonl"):
            sink = JsonSink(scratch, names, closing, lines=suffix == ".jsonl")
        else:
            sink = DelimitedSink(scratch, names, closing, "\t" if suffix == ".tsv" else ",")
        writer = TableWriter(sink, names, progress)
        yield writer
        writer.notices = sink.finish()
        progress.check()


def write_table(
    path: str | os.PathLike[str], columns: Mapping[str, Iterable[Any]], progress: Progress = SILENT
) -> list[str]:
    """Write columns of equal length, and return any notices for the user."""
    with table_writer(path, columns, progress) as writer:
        writer.write(zip(*(columns[name] for name in columns), strict=True))
    return writer.notices
