"""Parquet files, a few rows at a time."""

from collections.abc import Iterator
from typing import Any

from baca_gui.corpus.cells import arrow, unique_names
from baca_gui.corpus.reading import limits
from baca_gui.corpus.reading.table import Request, Row, SourceTable
from baca_gui.errors import BacaError

_BATCH_BYTES = 2_000_000


def open_parquet(request: Request) -> SourceTable:
    pyarrow = arrow()
    name = request.path.name
    source = request.closing.enter_context(request.path.open("rb"))
    try:
        # Without a buffer size, a whole row group is loaded at once.
        file = pyarrow.parquet.ParquetFile(source, buffer_size=1 << 20, pre_buffer=False)
    except (pyarrow.ArrowException, OSError) as error:
        raise _damaged(name) from error
    columns = unique_names(file.schema_arrow.names)
    limits.check_columns(name, len(columns))
    total = max(file.metadata.num_rows, 1)
    types = dict(zip(columns, file.schema_arrow.types, strict=True))
    return SourceTable(
        name, columns, _rows(name, file), request.options, lambda rows: rows / total, types=types
    )


def _rows(name: str, file: Any) -> Iterator[Row]:
    number = 0
    try:
        for group in range(file.num_row_groups):
            about = file.metadata.row_group(group)
            size = max(1, min(512, _BATCH_BYTES * about.num_rows // max(about.total_byte_size, 1)))
            for batch in file.iter_batches(size, [group], use_threads=False):
                for cells in zip(*(column.to_pylist() for column in batch.columns), strict=True):
                    number += 1
                    yield number, list(cells)
    except MemoryError:
        raise
    except (arrow().ArrowException, OSError, ValueError, OverflowError) as error:
        raise _damaged(name) from error


def _damaged(name: str) -> BacaError:
    return BacaError(f"{name} is damaged or is no Parquet file: export it again.")
