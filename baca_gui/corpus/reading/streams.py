"""Bytes as text, from a file that may be gzipped."""

import codecs
import gzip
import io
import os
from collections.abc import Iterable, Iterator
from contextlib import ExitStack
from pathlib import Path
from typing import IO, cast

from baca_gui.corpus.reading import limits
from baca_gui.errors import BacaError
from baca_gui.progress import Progress

_BLOCK = 1 << 20
_ENOUGH_EVIDENCE = 200_000
_GLANCE_BLOCKS = 8
# Every encoding's multi-byte characters consist of these bytes only.
_CHARACTER_PARTS = bytes(range(0x30, 0x100))
# What office programs save. With every known encoding allowed, a lone "£" is taken for a Greek letter.
_ENCODINGS = """ascii utf-8 utf-8-sig utf-16 utf-16-be utf-16-le utf-32 utf-32-be utf-32-le
    cp1250 cp1251 cp1252 cp1253 cp1254 cp1255 cp1256 cp1257 cp1258 cp850 cp874 cp932 cp949
    gb18030 big5hkscs euc_jis_2004 koi8-r iso8859-2 mac-roman"""


def detected_encoding(evidence: bytes) -> str | None:
    """None for bytes that are no text."""
    import chardet

    return chardet.detect(
        evidence,
        max_bytes=max(len(evidence), 1),
        include_encodings=_ENCODINGS.split(),
        prefer_superset=True,
        compat_names=False,
    )["encoding"]


def telling_lines(blocks: Iterable[bytes]) -> bytes:
    """The first lines that are not plain ASCII, however late they come: the others tell no encoding apart."""
    evidence = rest = b""
    for block in blocks:
        if not evidence and block.count(0) > len(block) // 10:
            return block  # UTF-16 or no text, so it has no lines to pick
        block = rest + block
        whole = block.rstrip(_CHARACTER_PARTS) or block
        rest = block[len(whole) :]
        if not whole.isascii():
            evidence += b"".join(line for line in whole.splitlines(True) if not line.isascii())
        if len(evidence) > _ENOUGH_EVIDENCE:
            return evidence
    return evidence if rest.isascii() else evidence + rest


def codec_named(encoding: str) -> str:
    """Python's name for an encoding, one that drops a byte-order mark."""
    try:
        "".encode(encoding)
        name = codecs.lookup(encoding).name
    except (LookupError, ValueError):
        raise BacaError(
            f'There is no encoding called "{encoding}": give one such as utf-8 or windows-1252 (--encoding).'
        ) from None
    return "utf-8-sig" if name == "utf-8" else name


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
        self._text = closing.enter_context(
            io.TextIOWrapper(self._bytes, codec_named(self.encoding or "utf-8"), newline="")
        )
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
        try:
            while chunk := self._text.read(_BLOCK):
                yield chunk
        except UnicodeError as error:
            raise self._undecodable() from error

    def lines(self) -> Iterator[str]:
        self._text.seek(0)
        readline = self._text.readline
        number = 0
        try:
            while line := readline(_BLOCK):
                number += 1
                if len(line) == _BLOCK and line[-1] not in "\r\n":
                    line = self._long_line(line, number)
                if not number % 4096:
                    self._progress.check()
                yield line
        except UnicodeError as error:
            raise self._undecodable(number) from error

    def _long_line(self, start: str, number: int) -> str:
        parts = [start]
        while parts[-1] and parts[-1][-1] not in "\r\n":
            self._progress.check()
            if len(parts) * _BLOCK > limits.LINE_CHARACTERS:
                raise limits.too_long(f"Line {number:,} of {self.name}")
            parts.append(self._text.readline(_BLOCK))
        return "".join(parts)

    def _undecodable(self, good_lines: int = 0) -> BacaError:
        where = f" after line {good_lines:,}" if good_lines else ""
        return BacaError(
            f"{self.name} holds bytes{where} that are not {self.encoding or 'utf-8'} text: "
            "choose its encoding (--encoding), or save it again as UTF-8."
        )

    def notes(self) -> list[str]:
        if codec_named(self.encoding or "utf-8").startswith("utf"):
            return []
        return [f"Read as {self.encoding}: if letters look wrong, choose another encoding (--encoding)."]
