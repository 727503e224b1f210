"""Reading a file of any size piece by piece, to classify it."""

import os
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import Any, NamedTuple

from baca_gui.corpus.reading.columns import Columns, joined_texts
from baca_gui.corpus.reading.formats import no_documents, open_table
from baca_gui.corpus.reading.nested import PathColumn
from baca_gui.corpus.reading.options import ReadOptions
from baca_gui.corpus.reading.table import Request, SourceTable
from baca_gui.corpus.report import ImportReport
from baca_gui.progress import SILENT, Progress

_BATCH_ROWS = 10_000
_BATCH_CHARACTERS = 8_000_000


class FileBatch(NamedTuple):
    # One list of values a row, in the order of `Batches.columns` and with the types that the file gave them.
    rows: list[list[Any]]
    texts: list[str]
    # The share of the file that has been read, if known.
    fraction: float | None
    # The columns that the texts were joined from.
    text_parts: dict[str, list[Any]]


class Batches:
    """A file's rows, a batch at a time. It can be iterated only once."""

    def __init__(self, request: Request, table: SourceTable) -> None:
        if table.ambiguity:
            raise table.ambiguity
        self._table, self.name = table, table.name
        self._progress = request.progress
        self._waiting = table.sample(request.progress)
        if not self._waiting and (not table.columns or table.unit == "file"):
            raise no_documents(table)
        columns = Columns(table.name, table.by_column(self._waiting))
        self.columns = tuple(table.columns)
        # A shard without rows may have nothing to tell its text by.
        typed_but_empty = table.types and not self._waiting
        self.text_columns = () if typed_but_empty else columns.text(table.options, request.expected)
        self._sources = {name: column.source for name, column in columns.paths.items()}
        # For `table_writer`, so that Parquet columns come out as they came in.
        self.types = table.types
        table.notes += columns.notes

    def __iter__(self) -> Iterator[FileBatch]:
        table = self._table
        positions = {name: self.columns.index(self._sources.get(name, name)) for name in self.text_columns}
        while rows := self._waiting + table.take(_BATCH_ROWS, _BATCH_CHARACTERS, self._progress):
            self._waiting = []
            values = [cells for _, cells in rows]
            parts = {name: [cells[position] for cells in values] for name, position in positions.items()}
            for name in parts.keys() & self._sources.keys():
                parts[name] = list(PathColumn(name, self._sources[name], parts[name], {}))
            yield FileBatch(values, joined_texts(parts, self.text_columns), table.share_read(), parts)

    def notices(self) -> list[str]:
        """Sentences on whatever was left out or guessed. Complete after the last batch."""
        return ImportReport(skipped=self._table.skipped, notes=self._table.all_notes()).sentences()[1:]


@contextmanager
def open_batches(
    path: str | os.PathLike[str],
    options: ReadOptions | None = None,
    trained_on: Sequence[str] = (),
    progress: Progress = SILENT,
) -> Iterator[Batches]:
    """`trained_on` names the text columns used in training. Label columns are carried like any other."""
    with ExitStack() as closing:
        expected = ReadOptions(text_columns=tuple(trained_on))
        request = Request(Path(path), options or ReadOptions(), progress, closing, expected, streaming=True)
        yield Batches(request, open_table(request))
