"""Parquet files. A column's type is only known after its last value, so rows wait on disk until then."""

import datetime
import tempfile
from collections.abc import Mapping, Sequence
from contextlib import ExitStack, suppress
from pathlib import Path
from typing import Any

from baca_gui.corpus.cells import arrow, cell_text
from baca_gui.files import replacing
from baca_gui.progress import Progress
from baca_gui.wording import listed

pa = arrow()
_GROUP_BYTES = 16_000_000
_UNFIT = (pa.ArrowInvalid, pa.ArrowTypeError, pa.ArrowNotImplementedError, OverflowError, UnicodeError)


class ParquetSink:
    def __init__(
        self,
        path: Path,
        folder: Path,
        columns: list[str],
        closing: ExitStack,
        types: Mapping[str, Any],
        progress: Progress,
    ) -> None:
        self._path = path
        self._columns = columns
        self._given = [types.get(name) for name in columns]
        self._progress = progress
        # Beside the result, since the system's folder for such files may be in memory.
        self._spool = closing.enter_context(tempfile.TemporaryFile(dir=folder))  # noqa: SIM115
        self._sizes: list[int] = []
        self._types = [given or pa.null() for given in self._given]
        self._mixed: set[int] = set()

    def write(self, rows: list[list[Any]]) -> None:
        arrays = [self._array(column, values) for column, values in enumerate(zip(*rows, strict=True))]
        batch = pa.record_batch(arrays, names=self._columns)
        stream = pa.BufferOutputStream()
        with pa.ipc.new_stream(stream, batch.schema) as writer:
            writer.write_batch(batch)
        self._sizes.append(self._spool.write(stream.getvalue()))

    def _array(self, column: int, values: Sequence[Any]) -> Any:
        array = _typed(values, self._given[column])
        if array is None:
            array = _as_text(values)
            if any(value is not None and type(value) is not str for value in values):
                self._mixed.add(column)
        if array.type != self._types[column]:
            schemas = [pa.schema([("", kind)]) for kind in (self._types[column], array.type)]
            try:
                self._types[column] = pa.unify_schemas(schemas, promote_options="permissive").types[0]
            except _UNFIT:
                self._types[column] = pa.string()
                self._mixed.add(column)
        return array

    def finish(self) -> list[str]:
        schema = pa.schema(zip(self._columns, self._types, strict=True))
        self._spool.seek(0)
        with self._path.open("wb") as file, pa.parquet.ParquetWriter(file, schema) as writer:
            group = []
            size = 0
            for done, length in enumerate(self._sizes, 1):
                self._progress.check()
                batch = pa.ipc.open_stream(self._spool.read(length)).read_next_batch()
                group.append(
                    pa.record_batch(list(map(_converted, batch.columns, self._types)), schema=schema)
                )
                size += length
                if size > _GROUP_BYTES or done == len(self._sizes):
                    writer.write_table(pa.Table.from_batches(group))
                    group, size = [], 0
        mixed = [self._columns[column] for column in sorted(self._mixed)]
        return [f"No one Parquet type fits the values of {listed(mixed)}, so they are text."] if mixed else []


def give_one_schema(paths: Sequence[Path], progress: Progress) -> None:
    """So that the files can be read as one data set: a column without values has no type of its own."""
    schemas = [pa.parquet.read_schema(path) for path in paths]
    try:
        shared = pa.unify_schemas(schemas, promote_options="permissive")
    except _UNFIT:
        return  # The input was no data set either.
    for path, own in zip(paths, schemas, strict=True):
        if own.equals(shared):
            continue
        with (
            replacing(path) as scratch,
            scratch.open("wb") as file,
            pa.parquet.ParquetWriter(file, shared) as writer,
            pa.parquet.ParquetFile(path) as old,
        ):
            for batch in old.iter_batches():
                progress.check()
                arrays = [
                    _converted(batch[each.name], each.type)
                    if each.name in own.names
                    else pa.nulls(len(batch), each.type)
                    for each in shared
                ]
                writer.write_batch(pa.record_batch(arrays, schema=shared))


def _typed(values: Sequence[Any], given: Any) -> Any:
    """None if no one type holds all the values unchanged."""
    kinds = set(map(type, values)) - {type(None)}
    if kinds == {datetime.date, datetime.datetime}:
        # A workbook gives midnight as a bare date.
        midnight = datetime.time()
        values = [datetime.datetime.combine(v, midnight) if type(v) is datetime.date else v for v in values]
    elif len(kinds) > 1 and kinds != {int, float} and given is None:
        return None
    with suppress(*_UNFIT):
        array = pa.array(values, given)
        # Parquet cannot store an object without keys.
        if "struct<>" not in str(array.type):
            return array
    return None


def _as_text(values: Sequence[Any]) -> Any:
    texts = [None if value is None else cell_text(value).encode(errors="replace") for value in values]
    return pa.array(texts, pa.string())


def _converted(array: Any, kind: Any) -> Any:
    if array.type == kind:
        return array
    if kind == pa.string():
        return _as_text(array.to_pylist())
    return array.cast(kind, safe=False)
