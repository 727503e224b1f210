"""A folder of Parquet or JSON Lines shards, as Spark, Dask and the like write one table."""

import gzip
import re
from collections.abc import Callable, Generator, Iterable, Iterator
from contextlib import ExitStack, closing
from dataclasses import replace
from pathlib import Path
from urllib.parse import unquote

from baca_gui.corpus.reading.document_files import EXTRACTORS
from baca_gui.corpus.reading.folders import FileListing
from baca_gui.corpus.reading.names import SPLITS
from baca_gui.corpus.reading.options import JSON_LINES
from baca_gui.corpus.reading.table import Request, Row, SourceTable
from baca_gui.errors import BacaError
from baca_gui.wording import listed

_NO_PARTITION = "__HIVE_DEFAULT_PARTITION__"


def shard_names(names: Iterable[Path]) -> list[Path]:
    """Those among a folder's files that are shards."""
    # Spark and Hive keep their own records under such names.
    shown = [name for name in names if not any(part.startswith((".", "_")) for part in name.parts)]

    def is_shard(name: Path) -> bool:
        suffix = Path(name.name.lower().removesuffix(".gz")).suffix
        return suffix in (".parquet", *JSON_LINES) or (suffix == ".json" and name.name.startswith("part-"))

    return list(filter(is_shard, shown))


def is_blank(shard: Path) -> bool:
    with gzip.open(shard) if shard.suffix.lower() == ".gz" else shard.open("rb") as file:
        start = file.read(1000)
    return len(start) < 1000 and not start.strip()


def shards_among(listing: FileListing) -> list[Path]:
    """None where documents outnumber them, as beside a list of their sources."""
    shards = shard_names(Path(*entry.parts) for entry in listing.entries)
    documents = [
        entry
        for entry in listing.entries
        if entry.suffix in EXTRACTORS and not entry.parts[-1].lower().startswith(("_", "readme", "licen"))
    ]
    return sorted(shards) if len(shards) > len(documents) else []


def open_shards(
    request: Request, shards: list[Path], listing: FileListing, open_table: Callable[[Request], SourceTable]
) -> SourceTable:
    name = request.path.resolve().name
    splits = sorted({word for shard in shards for word in re.split(r"[\W_]+", str(shard).lower())} & SPLITS)
    if len(splits) > 1 and not request.streaming:
        raise BacaError(f"{name} holds the parts {listed(splits)} of a data set: open the files of one part.")
    share = 0.0
    table = SourceTable(name, [], iter(()), request.options, lambda _: share, suspect=lambda: True)
    known = {shard.as_posix() for shard in shards}
    others = [each.name for each in listing.entries if each.name not in known and each.name[0] != "_"]
    table.skipped = dict.fromkeys(others, "not a Parquet or JSON Lines shard")

    def opened() -> Iterator[tuple[Path, SourceTable]]:
        for shard in shards:
            request.progress.check()
            if not is_blank(request.path / shard):
                with ExitStack() as stack:
                    part = replace(request, path=request.path / shard, closing=stack)
                    # So that all its columns are known at once.
                    yield shard, open_table(replace(part, streaming=True, progress=request.progress.quiet()))

    def add_columns(shard: Path, part: SourceTable) -> None:
        table.columns += [
            new for new in dict.fromkeys([*part.columns, *_partition(shard)]) if new not in table.columns
        ]
        table.types |= {column: kind for column, kind in part.types.items() if str(kind) != "null"}

    def rows() -> Generator[Row, None, None]:
        nonlocal share
        for done, (shard, part) in enumerate(opened()):
            add_columns(shard, part)
            partition, start = _partition(shard), f"{shard.as_posix()}, {part.unit} "
            for count, (place, cells) in enumerate(part.rows):
                if not count % 256:
                    share = (done + (part.fraction(count) or 0)) / len(shards)
                record = partition | dict(zip(part.columns, cells, strict=False))
                yield f"{start}{place}", list(map(record.get, table.columns))
            table.notes += [note for note in part.notes if note not in table.notes]

    if request.streaming:
        for each in opened():
            add_columns(*each)
    table.rows = request.closing.enter_context(closing(rows()))
    return table


def _partition(shard: Path) -> dict[str, str | None]:
    """The columns that a path such as label=billing/part-0.parquet stands for."""
    pairs = (unquote(folder).partition("=") for folder in shard.parts[:-1])
    return {key: None if value == _NO_PARTITION else value for key, mark, value in pairs if mark}
