"""Listing the files of a folder or a zip."""

import os
import re
import zipfile
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import IO, NamedTuple

from baca_gui.corpus.reading import limits
from baca_gui.corpus.reading.decoding import Decoder
from baca_gui.corpus.reading.encodings import encoding_note
from baca_gui.corpus.reading.table import Request
from baca_gui.errors import BacaError
from baca_gui.wording import listed

_SYSTEM_FILES = {"__macosx", "thumbs.db", "desktop.ini"}
_HIDDEN = "a hidden or system file"
_UTF8_NAME = 0x800
# What stands in a name for a byte that is not UTF-8.
_UNDECODED = re.compile("[\udc80-\udcff]")
_START_BYTES = 50_000


class FileEntry(NamedTuple):
    parts: tuple[str, ...]
    size: int
    open: Callable[[], IO[bytes]]

    @property
    def name(self) -> str:
        return "/".join(self.parts)

    @property
    def suffix(self) -> str:
        """Mail folders and news collections number their files instead of giving them a suffix."""
        _, dot, suffix = self.parts[-1].rpartition(".")
        return f".{suffix.lower()}" if dot and suffix and not suffix.isdigit() else ".txt"

    def start(self) -> str:
        """Enough to tell the format by."""
        with self.open() as file:
            return file.read(20_000).decode("utf-8-sig", "replace")


class FileListing(NamedTuple):
    entries: list[FileEntry]
    skipped: dict[str, str]
    notes: list[str]


def file_entry(parts: tuple[str, ...], path: Path) -> FileEntry:
    return FileEntry(parts, path.stat().st_size, lambda: path.open("rb"))


def _is_hidden(name: str) -> bool:
    return name.startswith((".", "~$")) or name.lower() in _SYSTEM_FILES


def decoder_for(request: Request, entries: list[FileEntry]) -> Decoder:
    def contents() -> Iterator[bytes]:
        for entry in entries:
            request.progress.check()
            if entry.suffix in (".txt", ".md", ".html", ".htm", ".eml"):
                # A file that cannot be opened is reported when its turn comes.
                with suppress(Exception), entry.open() as file:
                    yield file.read(_START_BYTES)

    return Decoder(request.options.encoding, contents)


def _with_names_decoded(request: Request, listing: FileListing) -> FileListing:
    def raw(name: str) -> bytes:
        return name.encode(errors="surrogateescape")

    legacy = list(filter(_UNDECODED.search, [*(entry.name for entry in listing.entries), *listing.skipped]))
    if not legacy:
        return listing
    encoding = decoder_for(request, listing.entries).names_encoding(list(map(raw, legacy)))

    def decoded(name: str) -> str:
        # Escapes keep names apart that differ only in bytes which the encoding lacks.
        return raw(name).decode(encoding, "backslashreplace") if _UNDECODED.search(name) else name

    parts = dict.fromkeys(part for name in legacy for part in name.split("/") if _UNDECODED.search(part))
    return FileListing(
        [entry._replace(parts=tuple(map(decoded, entry.parts))) for entry in listing.entries],
        {"/".join(map(decoded, name.split("/"))): reason for name, reason in listing.skipped.items()},
        [encoding_note(encoding, f"the names {listed(map(decoded, parts), 3)}")],
    )


def list_folder(request: Request) -> FileListing:
    root, progress = request.path, request.progress
    listing = FileListing([], {}, [])
    waiting: list[tuple[tuple[str, ...], Path, frozenset[Path]]] = [((), root, frozenset([root.resolve()]))]
    while waiting:
        above, folder, ancestors = waiting.pop()
        progress.report("Listing the files")
        try:
            children = list(os.scandir(folder))
        except OSError as error:
            if not above:
                raise
            listing.skipped["/".join(above)] = cannot_open(error)
            continue
        for child in children:
            progress.check()
            parts = (*above, child.name)
            path = folder / child.name
            # A Maildir's folders begin with a dot.
            if _is_hidden(child.name) and not os.path.isdir(path / "cur"):  # noqa: PTH112
                listing.skipped["/".join(parts)] = _HIDDEN
            elif os.path.isfile(child):  # noqa: PTH113 (never raises, unlike the others)
                listing.entries.append(file_entry(parts, path))
            elif os.path.isdir(child) and path.resolve() not in ancestors:  # noqa: PTH112
                waiting.append((parts, path, ancestors | {path.resolve()}))
            else:
                listing.skipped["/".join(parts)] = "a broken or circular link, or no ordinary file"
    return _with_names_decoded(request, listing)


def _open_archive(request: Request) -> zipfile.ZipFile:
    archive = request.closing.enter_context(zipfile.ZipFile(request.path))
    name = request.path.name
    limits.check_archive(
        name, request.path.stat().st_size, sum(info.file_size for info in archive.infolist())
    )
    if any(info.flag_bits & 1 for info in archive.infolist()):
        raise BacaError(f"{name} is protected by a password: unpack it, and open the folder.")
    return archive


def _stored_name(info: zipfile.ZipInfo) -> str:
    name = info.filename
    if not info.flag_bits & _UTF8_NAME:
        # macOS writes names in UTF-8 without saying so.
        name = info.orig_filename.encode("cp437").decode(errors="surrogateescape")
    # In East Asian encodings, a backslash can be the second half of a letter.
    return name if "/" in name and _UNDECODED.search(name) else name.replace("\\", "/")


def list_zip(request: Request) -> FileListing:
    archive = _open_archive(request)
    listing = FileListing([], {}, [])
    for info in archive.infolist():
        name = _stored_name(info)
        parts = tuple(part for part in name.split("/") if part not in ("", "."))
        if not parts or name.endswith("/"):
            continue
        in_maildir = parts[-2:-1] in (("cur",), ("new",)) and not _is_hidden(parts[-1])
        if any(map(_is_hidden, parts[:-3] if in_maildir else parts)):
            listing.skipped[name] = _HIDDEN
        else:
            listing.entries.append(FileEntry(parts, info.file_size, partial(archive.open, info)))
    # Zipping a folder puts its name before every file.
    return _with_names_decoded(request, listing._replace(entries=unwrapped(listing.entries, 2)))


def unwrapped(entries: list[FileEntry], min_depth: int) -> list[FileEntry]:
    """Without the folders that hold everything."""
    while len({entry.parts[0] for entry in entries}) == 1 and min(len(e.parts) for e in entries) >= min_depth:
        entries = [entry._replace(parts=entry.parts[1:]) for entry in entries]
    return entries


def cannot_open(error: OSError) -> str:
    return f"cannot be opened ({error.strerror or error})"
