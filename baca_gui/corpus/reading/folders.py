"""Folders and zips of documents, with a subfolder for each class."""

import os
import zipfile
from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import IO, NamedTuple

from baca_gui.corpus.reading import limits
from baca_gui.corpus.reading.documents import EXTRACTORS, Unreadable
from baca_gui.corpus.reading.streams import codec_named
from baca_gui.corpus.reading.table import Request, Row, Table
from baca_gui.errors import BacaError, Cancelled
from baca_gui.progress import Progress

_SYSTEM_FILES = {"__macosx", "thumbs.db", "desktop.ini"}
_HIDDEN = "a hidden or system file"
_SPLITS = {"train", "training", "test", "testing", "dev", "val", "valid", "validation"}


class Entry(NamedTuple):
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
        return f".{suffix.lower()}" if dot and not suffix.isdigit() else ".txt"


class Listing(NamedTuple):
    entries: list[Entry]
    skipped: dict[str, str]


def file_entry(parts: tuple[str, ...], path: Path) -> Entry:
    return Entry(parts, path.stat().st_size, lambda: path.open("rb"))


def _is_hidden(name: str) -> bool:
    return name.startswith((".", "~$")) or name.lower() in _SYSTEM_FILES


def list_folder(root: Path, progress: Progress) -> Listing:
    listing = Listing([], {})
    waiting: list[tuple[tuple[str, ...], Path, frozenset[Path]]] = [((), root, frozenset([root.resolve()]))]
    while waiting:
        above, folder, ancestors = waiting.pop()
        progress.report("Listing the files")
        try:
            children = list(os.scandir(folder))
        except OSError as error:
            if not above:
                raise
            listing.skipped["/".join(above)] = _cannot_open(error)
            continue
        for child in children:
            progress.check()
            # A name in another encoding than the system's could not be shown or saved.
            parts = (*above, child.name.encode(errors="replace").decode())
            path = folder / child.name
            if _is_hidden(child.name):
                listing.skipped["/".join(parts)] = _HIDDEN
            elif os.path.isfile(child):  # noqa: PTH113 (never raises, unlike the others)
                listing.entries.append(file_entry(parts, path))
            elif os.path.isdir(child) and path.resolve() not in ancestors:  # noqa: PTH112
                waiting.append((parts, path, ancestors | {path.resolve()}))
            else:
                listing.skipped["/".join(parts)] = "a broken or circular link, or no ordinary file"
    return listing


def _open_archive(request: Request) -> zipfile.ZipFile:
    try:
        # macOS writes names in UTF-8 without saying so.
        archive = zipfile.ZipFile(request.path, metadata_encoding="utf-8")
    except UnicodeError:
        archive = zipfile.ZipFile(request.path)
    request.closing.enter_context(archive)
    name = request.path.name
    limits.check_archive(
        name, request.path.stat().st_size, sum(info.file_size for info in archive.infolist())
    )
    if any(info.flag_bits & 1 for info in archive.infolist()):
        raise BacaError(f"{name} is protected by a password: unpack it, and open the folder.")
    return archive


def list_zip(request: Request) -> Listing:
    archive = _open_archive(request)
    listing = Listing([], {})
    for info in archive.infolist():
        name = info.filename.replace("\\", "/")
        parts = tuple(part for part in name.split("/") if part not in ("", "."))
        if not parts or name.endswith("/"):
            continue
        if any(map(_is_hidden, parts)):
            listing.skipped[name] = _HIDDEN
        else:
            listing.entries.append(Entry(parts, info.file_size, partial(archive.open, info)))
    # Zipping a folder puts its name before every file.
    return Listing(_unwrapped(listing.entries, 2), listing.skipped)


def _unwrapped(entries: list[Entry], least_depth: int) -> list[Entry]:
    """Without the folders that hold everything."""
    while (
        len({entry.parts[0] for entry in entries}) == 1 and min(len(e.parts) for e in entries) >= least_depth
    ):
        entries = [entry._replace(parts=entry.parts[1:]) for entry in entries]
    return entries


def open_documents(request: Request, listing: Listing) -> Table:
    name = request.path.name or request.path.resolve().name
    if request.options.encoding:
        codec_named(request.options.encoding)
    skipped = dict(sorted(listing.skipped.items()))
    entries = []
    for entry in sorted(listing.entries, key=lambda entry: entry.parts):
        if entry.suffix in EXTRACTORS:
            entries.append(entry)
        else:
            skipped[entry.name] = "not a .txt, .md, .html, .eml, .docx or .pdf file"
    entries = _unwrapped(entries, 3)
    nested = [entry.parts for entry in entries if len(entry.parts) > 1]
    if not request.streaming and nested and all(len(p) > 2 and p[0].lower() in _SPLITS for p in nested):
        raise BacaError(
            f'The subfolders of {name} are parts of a data set, not classes: open "{nested[0][0]}".'
        )
    options = replace(
        request.options,
        text_columns=request.options.text_columns or ("text",),
        label_separator=request.options.label_separator or "",
    )
    if options.label_column is None:
        options = replace(options, label_column="label" if nested else "")
    columns = ["file", "text", "label"] if nested else ["file", "text"]
    total = max(len(entries), 1)
    rows = _rows(request, entries, bool(nested), skipped)
    return Table(
        name, columns, rows, options, lambda done: done / total, ("encoding",), "file", skipped=skipped
    )


def _rows(request: Request, entries: list[Entry], labelled: bool, skipped: dict[str, str]) -> Iterator[Row]:
    for done, entry in enumerate(entries):
        request.progress.check()
        if not request.streaming and not done % 8:
            request.progress.report("Reading documents", done / len(entries))
        try:
            text = _text(request, entry)
        except Unreadable as reason:
            skipped[entry.name] = str(reason)
            continue
        label = [entry.parts[0] if len(entry.parts) > 1 else ""] if labelled else []
        yield entry.name, [entry.name, text, *label]


def _text(request: Request, entry: Entry) -> str:
    if entry.size > limits.DOCUMENT_FILE_BYTES:
        raise Unreadable(f"larger than the limit of {limits.DOCUMENT_FILE_BYTES // 10**6} MB a file")
    try:
        with entry.open() as file:
            # Bounded, in case the size that an archive states is false.
            data = file.read(entry.size + 1)
        text = EXTRACTORS[entry.suffix](data, request.options.encoding, request.progress)
    except (Unreadable, Cancelled, MemoryError, ImportError):
        raise
    except OSError as error:
        raise Unreadable(_cannot_open(error)) from error
    except Exception as error:
        # Each parser has its own errors, and one bad file must not stop the rest.
        raise Unreadable("damaged, or protected by a password") from error
    if len(text) + 2 * len(entry.name) > limits.DOCUMENT_CHARACTERS:
        raise Unreadable(f"longer than the limit of {limits.DOCUMENT_CHARACTERS:,} characters")
    return text


def _cannot_open(error: OSError) -> str:
    return f"cannot be opened ({error.strerror or error})"
