"""The subject and body of a mail, and the mails of a mailbox."""

import io
import re
from collections.abc import Iterator
from email import message_from_bytes
from email.errors import HeaderParseError
from email.header import decode_header
from email.message import Message
from typing import IO

from baca_gui.corpus.reading import limits
from baca_gui.corpus.reading.decoding import Decoder
from baca_gui.corpus.reading.encodings import declared_encoding
from baca_gui.corpus.reading.web_pages import page_encoding, visible_text

# Stricter than the standard library's, which splits a body at a line such as "From now on".
MAILBOX_START = re.compile(rb"(\xef\xbb\xbf)?From \S* .*\d\d?:\d\d.*\d{4}")
_QUOTED_FROM = re.compile(rb">+From ")
_HEADERS = re.compile(rb"([!-9;-~]+:.*\n([ \t].*\n)*)+")
_ONLY_IN_MAIL = re.compile(rb"^(message-id|received|return-path|mime-version):", re.IGNORECASE | re.MULTILINE)


def is_mail(start: bytes) -> bool:
    headers = _HEADERS.match(start)
    return bool(headers and _ONLY_IN_MAIL.search(headers[0]))


def _lines(file: IO[bytes]) -> Iterator[bytes]:
    """Old Mac programs end theirs with a carriage return. Latin-1 carries any bytes unchanged."""
    with io.TextIOWrapper(file, "latin-1") as text:
        while line := text.readline(1 << 20):
            yield line.encode("latin-1")


def mailbox_messages(file: IO[bytes]) -> Iterator[bytes]:
    """One that is beyond the size limit is cut just after it."""
    lines: list[bytes] = []
    size = 0
    for line in _lines(file):
        if line.startswith((b"From ", b"\xef")) and MAILBOX_START.match(line):
            if any(map(bytes.strip, lines)):
                yield b"".join(lines)
            lines, size = [], 0
        elif size <= limits.DOCUMENT_FILE_BYTES:
            lines.append(line[1:] if _QUOTED_FROM.match(line) else line)
            size += len(lines[-1])
    if any(map(bytes.strip, lines)):
        yield b"".join(lines)


def mail_text(data: bytes, decoder: Decoder) -> str:
    message = message_from_bytes(data.removeprefix(b"\xef\xbb\xbf"))
    return _joined([_subject(message, decoder), _body(message, decoder)])


def _joined(parts: list[str]) -> str:
    return "\n\n".join(filter(None, parts))


def _encoding(charset: str | None) -> str | None:
    # Programs that declare ASCII send other letters all the same.
    return declared_encoding(charset) if charset and charset not in ("us-ascii", "ascii") else None


def _subject(message: Message, decoder: Decoder) -> str:
    raw = next((value for name, value in message.raw_items() if name.lower() == "subject"), "")
    unfolded = re.sub(r"[\r\n]+", "", raw).encode("ascii", "surrogateescape")
    of_body = _encoding(next(filter(None, message.get_charsets()), None))
    # Latin-1 carries any bytes through `decode_header` unchanged.
    try:
        words = decode_header(unfolded.decode("latin-1"))
    except HeaderParseError:
        words = [(unfolded, None)]
    return "".join(
        decoder.text(
            word.encode("latin-1") if isinstance(word, str) else word,
            _encoding(charset.partition("*")[0]) if charset else None if word.isascii() else of_body,
        )
        for word, charset in words
    ).strip()


def _body(part: Message, decoder: Decoder) -> str:
    kind = part.get_content_type()
    if part.is_multipart():
        inner = [each for each in part.get_payload() if isinstance(each, Message) and _is_shown(each)]
        if kind == "multipart/alternative":
            inner.sort(key=lambda each: each.get_content_type() != "text/plain")
            return next(filter(None, (_body(each, decoder) for each in inner)), "")
        return _joined([_body(each, decoder) for each in inner])
    # A multipart mail whose boundary is missing is one text.
    if kind not in ("text/plain", "text/html") and part.get_content_maintype() != "multipart":
        return ""
    data = part.get_payload(decode=True)
    assert isinstance(data, bytes)
    encoding = _encoding(part.get_content_charset())
    if kind == "text/html":
        return visible_text(decoder.text(data, encoding or page_encoding(data)))
    return decoder.text(data, encoding).replace("\r\n", "\n").strip()


def _is_shown(part: Message) -> bool:
    return part.get_content_disposition() != "attachment" and not part.get_filename()
