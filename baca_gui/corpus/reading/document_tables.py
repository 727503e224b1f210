"""Document files and mailboxes as a table, with a subfolder for each class."""

import re
from collections.abc import Iterator
from dataclasses import replace

from baca_gui.corpus.reading import limits, signatures
from baca_gui.corpus.reading.decoding import Unreadable
from baca_gui.corpus.reading.document_files import EXTRACTORS
from baca_gui.corpus.reading.encodings import encoding_note
from baca_gui.corpus.reading.folders import FileEntry, FileListing, cannot_open, decoder_for, unwrapped
from baca_gui.corpus.reading.mail import MAILBOX_START, is_mail, mailbox_messages
from baca_gui.corpus.reading.names import SPLITS
from baca_gui.corpus.reading.table import Request, Row, SourceTable
from baca_gui.errors import BacaError, Cancelled
from baca_gui.wording import listed

_MAILDIR_FOLDERS = ("cur", "new", "tmp")
_MAILDIR_NAME = re.compile(r"\d{9,}\.[^.]+\.")


def open_documents(request: Request, listing: FileListing) -> SourceTable:
    name = request.path.name or request.path.resolve().name
    skipped = dict(sorted(listing.skipped.items()))
    entries = []
    for entry in sorted(_with_maildirs(listing.entries, skipped), key=lambda entry: entry.parts):
        if entry.suffix in (*EXTRACTORS, ".mbox"):
            entries.append(entry)
        else:
            skipped[entry.name] = "not a .txt, .md, .html, .eml, .mbox, .docx or .pdf file"
    entries = unwrapped(entries, 3)
    nested = [entry.parts for entry in entries if len(entry.parts) > 1]
    if not request.streaming and nested and all(len(p) > 2 and p[0].lower() in SPLITS for p in nested):
        raise BacaError(
            f'The subfolders of {name} are parts of a data set, not classes: open "{nested[0][0]}".'
        )
    # Mail programs export each of their folders as one mailbox.
    labelled = bool(nested) or sum(entry.suffix == ".mbox" for entry in entries) > 1
    options = replace(
        request.options,
        text_columns=request.options.text_columns or ("text",),
        label_separator=request.options.label_separator or "",
    )
    if options.label_column is None:
        options = replace(options, label_column="label" if labelled else "")
    columns = ["file", "text", "label"] if labelled else ["file", "text"]
    reader = _Reader(request, entries, skipped, listing.notes)
    table = SourceTable(
        name, columns, reader.rows(labelled), options, lambda _: reader.share, ("encoding",), "file"
    )
    table.skipped, table.notes, table.suspect = skipped, listing.notes, lambda: True
    return table


def _with_maildirs(entries: list[FileEntry], skipped: dict[str, str]) -> Iterator[FileEntry]:
    """A Maildir's mails as .eml files, without the folders that only say whether a mail has been seen."""
    roots = {
        entry.parts[:-2]
        for entry in entries
        if entry.parts[-2:-1] in (("cur",), ("new",)) and _MAILDIR_NAME.match(entry.parts[-1])
    }
    # A zip of one Maildir whose mails are all read has lost "cur" as the folder around everything.
    bare = all(_MAILDIR_NAME.match(entry.parts[-1]) and entry.suffix not in EXTRACTORS for entry in entries)
    for entry in entries:
        *above, name = entry.parts
        if above and above[-1] in _MAILDIR_FOLDERS and tuple(above[:-1]) in roots:
            if above[-1] == "tmp":
                skipped[entry.name] = "a mail that was still being delivered"
            else:
                folders = (folder.removeprefix(".").removeprefix("INBOX.") for folder in above[:-1])
                yield entry._replace(parts=(*folders, name + ".eml"))
        elif tuple(above) in roots:
            skipped[entry.name] = "a mail program's own file"
        else:
            yield entry._replace(parts=(*above, name + ".eml")) if bare else entry


class _Reader:
    def __init__(
        self, request: Request, entries: list[FileEntry], skipped: dict[str, str], notes: list[str]
    ) -> None:
        self._request, self._entries, self._skipped, self._notes = request, entries, skipped, notes
        self._decoder = decoder_for(request, entries)
        self._by_encoding: dict[str, list[str]] = {}
        self.share = 0.0

    def rows(self, labelled: bool) -> Iterator[Row]:
        for done, entry in enumerate(self._entries):
            in_class = len(entry.parts) > 1 or entry.suffix == ".mbox"
            label = [entry.parts[0].removesuffix(".mbox") if in_class else ""] if labelled else []
            try:
                for name, data, suffix, share in _documents(entry):
                    self.share = (done + share) / len(self._entries)
                    if (text := self._text(name, data, suffix)) is not None:
                        yield name, [name, text, *label]
            except (Cancelled, MemoryError, ImportError, BacaError):
                raise
            except Exception as error:
                self._skipped[entry.name] = _reason(error)
        self._notes += [encoding_note(each, listed(names, 3)) for each, names in self._by_encoding.items()]

    def _text(self, name: str, data: bytes, suffix: str) -> str | None:
        progress = self._request.progress
        if self._request.streaming:
            progress.check()
        else:
            progress.report("Reading documents", self.share)
        self._decoder.used.clear()
        try:
            _check_size(len(data))
            text = EXTRACTORS[suffix](data, self._decoder, progress)
            if len(text) + 2 * len(name) > limits.DOCUMENT_CHARACTERS:
                raise Unreadable(f"longer than the limit of {limits.DOCUMENT_CHARACTERS:,} characters")
            if suffix == ".txt" and signatures.is_bibliography(text[:20_000], False):
                raise Unreadable("a list of references, which must be opened apart from documents")
        except (Cancelled, MemoryError, ImportError):
            raise
        except Exception as error:
            # Each parser has its own errors, and one bad file must not stop the rest.
            self._skipped[name] = _reason(error)
            return None
        for encoding in self._decoder.used:
            self._by_encoding.setdefault(encoding, []).append(name)
        return text


def _documents(entry: FileEntry) -> Iterator[tuple[str, bytes, str, float]]:
    """Each with its name, the suffix of its format, and the share of the file that came before it."""
    with entry.open() as file:
        start = file.read(4000)
        file.seek(0)
        # Mail programs give their files no suffix.
        unnamed = entry.suffix == ".txt" and not entry.name.lower().endswith(".txt")
        if entry.suffix == ".mbox" or (unnamed and MAILBOX_START.match(start)):
            done = 0
            for number, data in enumerate(mailbox_messages(file), 1):
                yield f"{entry.name}, mail {number}", data, ".eml", min(done / max(entry.size, 1), 1)
                done += len(data)
        else:
            _check_size(entry.size)
            # Bounded, in case the size that an archive states is false.
            yield (
                entry.name,
                file.read(entry.size + 1),
                ".eml" if unnamed and is_mail(start) else entry.suffix,
                0,
            )


def _check_size(size: int) -> None:
    if size > limits.DOCUMENT_FILE_BYTES:
        raise Unreadable(f"larger than the limit of {limits.DOCUMENT_FILE_BYTES // 10**6} MB a file")


def _reason(error: Exception) -> str:
    if isinstance(error, Unreadable):
        return str(error)
    return cannot_open(error) if isinstance(error, OSError) else "damaged, or protected by a password"
