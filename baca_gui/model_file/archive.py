"""The container: a zip that holds a header, then gzipped JSON and arrays.

Members are compressed here and not by the zip, so that threads can share the work,
and so that a later save can copy a member without unpacking it.
"""

import json
import os
import time
import zipfile
import zlib
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import asdict
from hashlib import blake2b
from pathlib import Path
from typing import Any, Literal, TypeVar

import numpy as np
from numpy.typing import NDArray

from baca_gui.access import OPEN, PRIVATE, Access, limited_to
from baca_gui.errors import BacaError
from baca_gui.files import replacing
from baca_gui.model_file.migrations import upgraded
from baca_gui.model_file.stems import StoredStems
from baca_gui.model_file.versions import Versions
from baca_gui.progress import Progress
from baca_gui.threads import map_threads, thread_count

SUFFIX = ".baca"
VERSION = 2
MAX_UNPACKED_BYTES = 8 * 2**30

FilePath = str | os.PathLike[str]
FileKind = Literal["project", "model"]
Value = TypeVar("Value")

_HEADER = "baca.json"
_MAX_HEADER_LENGTH = 4096
_NAME_OFFSET = 30  # Of the first member's name, in any zip.
_GZIP = 31
# A block is encoded in one call that holds the interpreter's lock, so it must be small.
_BLOCK_CHARACTERS = 1_000_000
_BLOCK_ITEMS = 5_000
# A project's scratch file grows all the while; an export's may lie untouched until its last moment.
_PROJECT_IDLE_SECONDS = 60
_EXPORT_IDLE_SECONDS = 24 * 3600
# What reading raises when the bytes are not what was written.
DAMAGE = (
    zipfile.BadZipFile,
    zlib.error,
    ArithmeticError,
    AttributeError,
    EOFError,
    LookupError,
    OSError,
    RuntimeError,
    TypeError,
    ValueError,
)


def require(condition: object) -> None:
    """Inside `reading`, a failure is reported as a damaged file."""
    if not condition:
        raise ValueError


def checked(value: Any, kind: type[Value]) -> Value:
    require(isinstance(value, kind))
    return value


def strings(values: Any) -> list[str]:
    require(set(map(type, checked(values, list))) <= {str})
    return values


def _encoded(value: Any) -> bytes:
    # Escapes would fuse two lone surrogates into one character.
    text = json.dumps(value, ensure_ascii=False, separators=(",", ":"), default=np.generic.item)
    return text.encode("utf-8", "surrogatepass")


def _packed(data: bytes) -> tuple[bytes, int]:
    return zlib.compress(data, 1, _GZIP), len(data)


def _blocks(items: Sequence[Any]) -> Iterator[slice]:
    start = size = 0
    for stop, item in enumerate(items, 1):
        if type(item) is str:
            size += len(item)
        if size >= _BLOCK_CHARACTERS or stop - start == _BLOCK_ITEMS or stop == len(items):
            yield slice(start, stop)
            start, size = stop, 0


def _digest(archive: zipfile.ZipFile) -> str:
    members = [(each.filename, each.CRC, each.file_size) for each in archive.infolist()]
    return blake2b(_encoded(members), digest_size=16).hexdigest()


class Reader:
    """Reads the members of an archive."""

    def __init__(self, archive: zipfile.ZipFile, header: dict[str, Any], progress: Progress) -> None:
        self._archive = archive
        self._progress = progress
        self.kind: str = header["kind"]
        self.version: int = header["version"]
        header = upgraded(_HEADER, header, self.version)
        self.saved_with = Versions(**{name: checked(each, str) for name, each in header["versions"].items()})
        self.stems = StoredStems(self.saved_with)
        self._readable_by = ("owner", "group", "all").index(header["readable_by"])
        self.digest = _digest(archive)

    @property
    def access(self) -> Access:
        """The narrower of the file's own and that of its sources, whose group the file must still have."""
        own = Access.of(self._archive.filename or "")
        return (PRIVATE, PRIVATE if own.others else own, own)[self._readable_by]

    def json(self, name: str) -> Any:
        return upgraded(name, json.loads(self._unpacked(f"{name}.json.gz")), self.version)

    def array(self, name: str, dtype: Any) -> NDArray[Any]:
        return np.frombuffer(self._unpacked(f"{name}.bin.gz"), np.dtype(dtype).newbyteorder("<")).astype(
            dtype
        )

    def items(self, name: str, stage: str = "") -> list[Any]:
        count = checked(self.json(f"{name}/blocks"), int)
        items: list[Any] = []
        for block in range(count):
            if stage:
                self._progress.report(stage, block / count)
            items += checked(self.json(f"{name}/{block}"), list)
        return items

    def names_under(self, folder: str) -> list[str]:
        return [name for name in self._archive.namelist() if name.startswith(f"{folder}/")]

    def packed(self, name: str) -> tuple[bytes, int]:
        """A member as it is stored, and its size once unpacked."""
        self._progress.check()
        member = self._archive.getinfo(name)
        require(member.compress_type == zipfile.ZIP_STORED)
        return self._archive.read(member), int(member.comment)

    def _unpacked(self, name: str) -> bytes:
        packed, size = self.packed(name)
        require(size >= 0)
        unpacker = zlib.decompressobj(_GZIP)
        data = unpacker.decompress(packed, size + 1)
        require(unpacker.eof and len(data) == size)
        return data


class Writer:
    """Writes the members of an archive."""

    def __init__(self, archive: zipfile.ZipFile, progress: Progress) -> None:
        self._archive = archive
        self._progress = progress
        self._unpacked_bytes = 0
        self._names: set[str] = set()

    @property
    def digest(self) -> str:
        """Equal for two files with the same contents."""
        return _digest(self._archive)

    def json(self, name: str, value: Any) -> None:
        self.packed(f"{name}.json.gz", *_packed(_encoded(value)))

    def array(self, name: str, array: NDArray[Any], dtype: Any) -> None:
        data = array.astype(np.dtype(dtype).newbyteorder("<"), copy=False).tobytes()
        self.packed(f"{name}.bin.gz", *_packed(data))

    def items(self, name: str, items: Sequence[Any], stage: str = "") -> None:
        """A list of any length."""
        blocks = list(_blocks(items))
        self.json(f"{name}/blocks", len(blocks))
        at_once = 2 * thread_count()
        for first in range(0, len(blocks), at_once):
            if stage:
                self._progress.report(stage, first / len(blocks))
            done = map_threads(lambda block: _packed(_encoded(items[block])), blocks[first : first + at_once])
            for number, member in enumerate(done, first):
                self.packed(f"{name}/{number}.json.gz", *member)

    def packed(self, name: str, data: bytes, size: int) -> None:
        """A member that is there already, from a copy that broke off, is not written twice."""
        self._progress.check()
        if name in self._names:
            return
        self._unpacked_bytes += size
        if self._unpacked_bytes > MAX_UNPACKED_BYTES:
            raise BacaError(f"A project holds at most {_limit()}: train on a sample of the documents.")
        member = zipfile.ZipInfo(name)
        member.comment = str(size).encode()
        self._archive.writestr(member, data)
        self._names.add(name)


def _limit() -> str:
    return f"{MAX_UNPACKED_BYTES / 2**30:g} GB"


@contextmanager
def writing(
    path: FilePath,
    kind: FileKind,
    progress: Progress,
    last_check: Callable[[], None] = lambda: None,
    access: Access = OPEN,
    same_readers: bool = False,
) -> Iterator[Writer]:
    """The file appears whole when the block, and then `last_check`, end without error.

    `access` is that of its sources. With `same_readers`, it is only recorded: the file keeps its permissions.
    """
    readable_by = "all" if access.others else "group" if access.group else "owner"
    versions = asdict(Versions.installed())
    header = {"version": VERSION, "kind": kind, "versions": versions, "readable_by": readable_by}
    limit = limited_to(OPEN, instead=True) if same_readers else limited_to(access)
    _sweep(Path(path).resolve().parent)
    with limit, replacing(path) as scratch, scratch.open("wb") as file:
        with zipfile.ZipFile(file, "w") as archive:
            archive.writestr(zipfile.ZipInfo(_HEADER), _encoded(header))
            file.flush()
            yield Writer(archive, progress)
        # The wait for the disk comes first, so that the check is as late as it can be.
        file.flush()
        os.fsync(file.fileno())
        last_check()


def _sweep(folder: Path) -> None:
    """Removes the scratch files of saves that were killed."""
    with suppress(OSError):
        for scratch in folder.glob(".baca-*.part"):
            with suppress(OSError):
                patience = _PROJECT_IDLE_SECONDS if _starts_as_ours(scratch) else _EXPORT_IDLE_SECONDS
                if time.time() - scratch.stat().st_mtime > patience:
                    scratch.unlink()


def _starts_as_ours(path: FilePath) -> bool:
    with Path(path).open("rb") as file:
        start = file.read(_NAME_OFFSET + len(_HEADER))
    return start.startswith(b"PK") and start[_NAME_OFFSET:] == _HEADER.encode()


@contextmanager
def reading(path: FilePath, progress: Progress) -> Iterator[Reader]:
    """Whatever goes wrong in the block is put down to the file, so do nothing else in it."""
    with _opened(path) as archive:
        try:
            with archive.open(_HEADER) as member:
                header = json.loads(member.read(_MAX_HEADER_LENGTH))
            version = checked(header["version"], int)
            if version <= VERSION:
                require(version >= 1 and header["kind"] in ("project", "model"))
                size = sum(abs(int(each.comment or 0)) for each in archive.infolist())
                if size <= MAX_UNPACKED_BYTES:
                    yield Reader(archive, header, progress)
                    return
        except DAMAGE as error:
            raise BacaError(f"{path} is damaged: open a backup or another copy of it.") from error
        except MemoryError:
            raise BacaError(f"{path} does not fit in memory: close other programs and try again.") from None
    if version > VERSION:
        raise BacaError(
            f"{path} was saved by a newer BACA (format {version}; this one reads up to {VERSION}): "
            "update BACA to open it."
        )
    raise BacaError(
        f"{path} unpacks to more than {_limit()}, the most that a project holds: use another file."
    )


def _opened(path: FilePath) -> zipfile.ZipFile:
    try:
        ours, empty = _starts_as_ours(path), not Path(path).stat().st_size
    except OSError as error:
        raise BacaError(f"Cannot read {path} ({error.strerror}): choose a {SUFFIX} file.") from error
    if empty:
        raise BacaError(f"{path} is empty: open a backup or another copy of it.")
    if not ours:
        raise BacaError(f"{path} is not a BACA project or model: choose a {SUFFIX} file that BACA saved.")
    try:
        return zipfile.ZipFile(path)
    except DAMAGE as error:
        raise BacaError(
            f"{path} is truncated or damaged, as after an unfinished copy: copy it again, or open a backup."
        ) from error
