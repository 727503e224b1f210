"""The text of one document file."""

import io
import re
import threading
import zipfile
from collections.abc import Callable
from contextlib import closing

from baca_gui.corpus.reading import limits
from baca_gui.corpus.reading.streams import codec_named, detected_encoding, telling_lines
from baca_gui.progress import Progress

# PDFium is not thread-safe, and a preview may run beside an import.
_PDFIUM = threading.Lock()
_BLOCKS = """address article aside blockquote br dd div dt figcaption footer h1 h2 h3 h4 h5 h6
    header hr li main nav option p pre section table td th title tr"""
_WORD = "{http://schemas.openxmlformats.org/wordprocessingml/2006/main}"
_WORD_MARKS = {_WORD + "p": "\n", _WORD + "br": "\n", _WORD + "cr": "\n", _WORD + "noBreakHyphen": "-"}


class Unreadable(Exception):
    """Why a file is skipped, as the end of a sentence."""


def _decoded(data: bytes, encoding: str | None, evidence: bytes) -> str:
    encoding = encoding or detected_encoding(evidence)
    if not encoding:
        raise Unreadable("binary data, not text")
    try:
        return data.decode(codec_named(encoding))
    except UnicodeError:
        raise Unreadable(f"not {encoding} text") from None


def _plain(data: bytes, encoding: str | None, _: Progress) -> str:
    return _decoded(data, encoding, telling_lines([data]))


def _html(data: bytes, encoding: str | None, _: Progress) -> str:
    # The whole page is the evidence, since it may declare its encoding.
    return _visible_text(_decoded(data, encoding, data))


def _visible_text(markup: str) -> str:
    from lxml import etree

    parser = etree.HTMLParser(encoding="utf-8", remove_comments=True, remove_pis=True, huge_tree=True)
    page = etree.fromstring(markup.encode(errors="replace"), parser) if markup.strip() else None
    if page is None:
        return ""
    etree.strip_elements(page, "script", "style", "template", with_tail=False)
    blocks = set(_BLOCKS.split())
    parts = []
    for event, element in etree.iterwalk(page, events=("start", "end")):
        if element.tag in blocks:
            parts.append("\n")
        parts.append(re.sub(r"\s+", " ", (element.text if event == "start" else element.tail) or ""))
    return "\n".join(filter(None, map(str.strip, "".join(parts).split("\n"))))


def _email(data: bytes, encoding: str | None, progress: Progress) -> str:
    from email import message_from_bytes, policy

    message = message_from_bytes(data.removeprefix(b"\xef\xbb\xbf"), policy=policy.default)
    body = ""
    if part := message.get_body(("plain", "html")):
        payload = part.get_payload(decode=True)
        assert isinstance(payload, bytes)
        declared = part.get_content_charset() not in (None, "us-ascii", "unknown-8bit")
        body = part.get_content() if declared else _plain(payload, encoding, progress)
        if part.get_content_subtype() == "html":
            body = _visible_text(body)
    return "\n\n".join(filter(None, [str(message["subject"] or ""), body.replace("\r\n", "\n").strip()]))


def _word(data: bytes, _encoding: str | None, _: Progress) -> str:
    import docx

    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        if sum(entry.file_size for entry in archive.infolist()) > limits.DOCUMENT_FILE_BYTES:
            raise Unreadable(f"unpacks to more than the limit of {limits.DOCUMENT_FILE_BYTES // 10**6} MB")
    # `paragraphs` would miss tables, text boxes and tracked insertions.
    body = docx.Document(io.BytesIO(data)).element.body
    # A text box is stored a second time, for old versions of Word.
    for copy in list(body.iter("{*}Fallback")):
        copy.clear()
    parts = []
    for element in body.iter(_WORD + "t", _WORD + "tab", *_WORD_MARKS):
        if element.tag == _WORD + "t":
            parts.append(element.text or "")
        else:
            parts.append(_WORD_MARKS.get(element.tag, "\t"))
    return "".join(parts).strip()


def _pdf(data: bytes, _encoding: str | None, progress: Progress) -> str:
    import pypdfium2

    pages = []
    with _PDFIUM, closing(pypdfium2.PdfDocument(data)) as document:
        characters = 0
        for page in document:
            progress.check()
            with closing(page), closing(page.get_textpage()) as text_page:
                pages.append(text_page.get_text_bounded())
            characters += len(pages[-1])
            if characters > limits.DOCUMENT_CHARACTERS:
                break
    # PDFium marks a hyphen that only breaks a line.
    text = "\n\n".join(pages).replace("\r\n", "\n").replace("\x02", "").replace("\ufffe", "").strip()
    if not text:
        raise Unreadable("a PDF without text, probably a scan that needs text recognition first")
    return text


EXTRACTORS: dict[str, Callable[[bytes, str | None, Progress], str]] = {
    ".txt": _plain,
    ".md": _plain,
    ".html": _html,
    ".htm": _html,
    ".eml": _email,
    ".docx": _word,
    ".pdf": _pdf,
}
