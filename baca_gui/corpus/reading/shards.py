"""A folder as one table: the shards that Spark and the like write, or references from several databases."""

import gzip
import re
from collections.abc import Callable, Generator, Iterable, Iterator
from contextlib import ExitStack, closing, suppress
from dataclasses import replace
from pathlib import Path
from urllib.parse import unquote

from baca_gui.corpus.reading.bibliographies import with_reference_options
from baca_gui.corpus.reading.document_files import EXTRACTORS
from baca_gui.corpus.reading.folders import FileEntry, FileListing
from baca_gui.corpus.reading.names import SPLITS
from baca_gui.corpus.reading.options import JSON_LINES, REFERENCES
from baca_gui.corpus.reading.signatures import is_bibliography
from baca_gui.corpus.reading.table import Request, Row, SourceTable
from baca_gui.errors import BacaError
from baca_gui.wording import listed

_NO_PARTITION = "__HIVE_DEFAULT_PARTITION__"
# A larger folder is one of documents, and is not searched for references that are named .txt.
_MAX_REFERENCE_FILES = 500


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


def _document_count(entries: Iterable[FileEntry]) -> int:
    return sum(
        entry.suffix in EXTRACTORS and not entry.parts[-1].lower().startswith(("_", "readme", "licen"))
        for entry in entries
    )


def shards_among(listing: FileListing) -> list[Path]:
    """None where documents outnumber them, as beside a list of their sources."""
    shards = shard_names(Path(*entry.parts) for entry in listing.entries)
    return sorted(shards) if len(shards) > _document_count(listing.entries) else []


def references_among(listing: FileListing) -> list[Path]:
    """None where documents outnumber them, as the papers themselves may."""

    def holds_references(entry: FileEntry) -> bool:
        if entry.suffix == ".txt" and len(listing.entries) <= _MAX_REFERENCE_FILES:
            with suppress(OSError):
                return is_bibliography(entry.start(), False)
        return entry.suffix in REFERENCES

    found = {entry.parts for entry in listing.entries if holds_references(entry)}
    others = _document_count(entry for entry in listing.entries if entry.parts not in found)
    return sorted(Path(*parts) for parts in found) if len(found) >= others else []


def open_shards(
    request: Request,
    shards: list[Path],
    listing: FileListing,
    open_table: Callable[[Request], SourceTable],
    references: bool = False,
) -> SourceTable:
    name = request.path.resolve().name
    splits = sorted({word for shard in shards for word in re.split(r"[\W_]+", str(shard).lower())} & SPLITS)
    if len(splits) > 1 and not (request.streaming or references):
        raise BacaError(f"{name} holds the parts {listed(splits)} of a data set: open the files of one part.")
    share = 0.0
    table = SourceTable(name, [], iter(()), request.options, lambda _: share, suspect=lambda: True)
    known = {shard.as_posix() for shard in shards}
    others = [each.name for each in listing.entries if each.name not in known and each.name[0] != "_"]
    kind = "list of references" if references else "Parquet or JSON Lines shard"
    table.skipped = dict.fromkeys(others, f"not a {kind}")

    def from_name(shard: Path) -> dict[str, str | None]:
        return {"file": shard.as_posix()} if references else _partition(shard)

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
            new for new in dict.fromkeys([*part.columns, *from_name(shard)]) if new not in table.columns
        ]
        table.types |= {column: kind for column, kind in part.types.items() if str(kind) != "null"}

    def rows() -> Generator[Row, None, None]:
        nonlocal share
        for done, (shard, part) in enumerate(opened()):
            add_columns(shard, part)
            partition, start = from_name(shard), f"{shard.as_posix()}, {part.unit} "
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
    return with_reference_options(table) if references else table


def _partition(shard: Path) -> dict[str, str | None]:
    """The columns that a path such as label=billing/part-0.parquet stands for."""
    pairs = (unquote(folder).partition("=") for folder in shard.parts[:-1])
    return {key: None if value == _NO_PARTITION else value for key, mark, value in pairs if mark}
