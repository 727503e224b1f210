"""Bytes as text, from a file that may be gzipped."""

import gzip
import io
import os
from collections.abc import Iterator
from contextlib import ExitStack
from pathlib import Path
from typing import IO, cast

from baca_gui.corpus.reading import limits
from baca_gui.corpus.reading.encodings import (
    REPLACEMENT,
    codec_named,
    detected_encoding,
    encoding_note,
    is_unicode,
    telling_lines,
)
from baca_gui.errors import BacaError
from baca_gui.progress import Progress

_BLOCK = 1 << 20
_GLANCE_BLOCKS = 8


class TextFile:
    """An open text file, which can be read from its start any number of times."""

    def __init__(
        self, path: Path, encoding: str | None, glance: bool, progress: Progress, closing: ExitStack
    ) -> None:
        """With `glance`, only the start is looked at, and `encoding` stays None if that is plain ASCII."""
        self.name = path.name
        self._progress = progress
        self._packed = closing.enter_context(path.open("rb"))
        self._size = os.fstat(self._packed.fileno()).st_size
        self._bytes: IO[bytes] = self._packed
        if self._packed.peek(2).startswith(b"\x1f\x8b"):
            self._bytes = cast(IO[bytes], closing.enter_context(gzip.GzipFile(fileobj=self._packed)))
        self.encoding = encoding or self._detect(glance)
        # Whether a letter that could not be decoded has been read.
        self.damaged = False
        self._bytes.seek(0)
        codec = codec_named(self.encoding or "utf-8", self._bytes.read(4))
        self._text = closing.enter_context(io.TextIOWrapper(self._bytes, codec, "replace", newline=""))
        # Many small reads would hand the interpreter's lock back too briefly for the window to get it.
        self._text._CHUNK_SIZE = 1 << 16  # type: ignore[attr-defined]

    def _detect(self, glance: bool) -> str | None:
        evidence = telling_lines(self._blocks(_GLANCE_BLOCKS if glance else None))
        if not evidence and self._bytes.read(1):
            return None
        encoding = detected_encoding(evidence)
        if not encoding:
            raise BacaError(
                f"{self.name} is a binary file, not text: choose a CSV, Excel or JSON file, "
                "or a folder of documents."
            )
        return encoding.removesuffix("-sig")

    def _blocks(self, most: int | None) -> Iterator[bytes]:
        while (most is None or self._bytes.tell() < most * _BLOCK) and (block := self._bytes.read(_BLOCK)):
            self._progress.report("Checking the encoding", self.fraction())
            yield block

    def fraction(self) -> float:
        limits.check_packing(self.name, self._size, self._bytes.tell())
        return min(self._packed.tell() / max(self._size, 1), 1.0)

    def chunks(self) -> Iterator[str]:
        self._text.seek(0)
        while chunk := self._text.read(_BLOCK):
            self.damaged |= REPLACEMENT in chunk
            yield chunk

    def start(self) -> str:
        """Enough to tell the format by."""
        self._text.seek(0)
        return self._text.read(20_000)

    def lines(self) -> Iterator[str]:
        self._text.seek(0)
        readline = self._text.readline
        number = 0
        while line := readline(_BLOCK):
            number += 1
            if len(line) == _BLOCK and line[-1] not in "\r\n":
                line = self._long_line(line, number)
            if not number % 4096:
                self._progress.check()
            if REPLACEMENT in line:
                self.damaged = True
            yield line

    def _long_line(self, start: str, number: int) -> str:
        parts = [start]
        while parts[-1] and parts[-1][-1] not in "\r\n":
            self._progress.check()
            if len(parts) * _BLOCK > limits.LINE_CHARACTERS:
                raise limits.too_long(f"Line {number:,} of {self.name}")
            parts.append(self._text.readline(_BLOCK))
        return "".join(parts)

    def notes(self) -> list[str]:
        return [encoding_note(self.encoding)] if self.encoding and not is_unicode(self.encoding) else []
