"""The text of one document file."""

import io
import re
import threading
import zipfile
from collections.abc import Callable
from contextlib import closing

from baca_gui.corpus.reading import limits
from baca_gui.corpus.reading.decoding import Decoder, Unreadable
from baca_gui.corpus.reading.web_pages import page_encoding, visible_text
from baca_gui.progress import Progress

# PDFium is not thread-safe, and a preview may run beside an import.
_PDFIUM = threading.Lock()
# PDFium puts one of two marks for a hyphen at the end of a line.
_BROKEN_WORD = re.compile("(?<![\\w-])[\\w-]++(?:[\x02\ufffe][\\w-]*+)+")
_LINE_HYPHEN = re.compile("[\x02\ufffe]")
_WORD_MARKS = {"p": "\n", "br": "\n", "cr": "\n", "tab": "\t", "noBreakHyphen": "-"}
# Second copies of text boxes, what tracked changes took away, and the tab stops among a paragraph's settings.
_WORD_UNSEEN = ("Fallback", "moveFrom", "del", "pPr")


def _plain(data: bytes, decoder: Decoder, _: Progress) -> str:
    return decoder.text(data)


def _html(data: bytes, decoder: Decoder, _: Progress) -> str:
    return visible_text(decoder.text(data, None if decoder.stated else page_encoding(data)))


def _email(data: bytes, decoder: Decoder, _: Progress) -> str:
    from baca_gui.corpus.reading.mail import mail_text

    return mail_text(data, decoder)


def _word(data: bytes, _decoder: Decoder, _: Progress) -> str:
    from lxml import etree

    parser = etree.XMLParser(resolve_entities=False)
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        if sum(entry.file_size for entry in archive.infolist()) > limits.DOCUMENT_FILE_BYTES:
            raise Unreadable(f"unpacks to more than the limit of {limits.DOCUMENT_FILE_BYTES // 10**6} MB")
        parts = etree.fromstring(archive.read("_rels/.rels"), parser)
        main = next(part for part in parts if part.get("Type", "").endswith("/officeDocument"))
        document = etree.fromstring(archive.read(main.get("Target", "").lstrip("/")), parser)
    etree.strip_elements(document, *("{*}" + name for name in _WORD_UNSEEN))
    # Strict and ordinary documents have the same elements in different namespaces.
    space = f"{{{etree.QName(document).namespace}}}"
    marks = {space + name: mark for name, mark in _WORD_MARKS.items()}
    return "".join(
        marks.get(each.tag) or each.text or "" for each in document.iter(space + "t", *marks)
    ).strip()


def _rejoined(text: str) -> str:
    """A hyphen at the end of a line stays if it belongs to the word, as in "out-of-pocket"."""
    if not _LINE_HYPHEN.search(text):
        return text
    words = set(re.findall(r"[\w-]+", _BROKEN_WORD.sub(" ", text).lower()))

    def mended(broken: re.Match[str]) -> str:
        parts = _LINE_HYPHEN.split(broken[0])
        closed, hyphenated = "".join(parts), "-".join(parts)
        if closed.lower() in words:
            return closed
        compound = "-" in closed or hyphenated.lower() in words or all(p.lower() in words for p in parts)
        # No word is broken after one letter, beside a digit, or before a capital.
        unbreakable = len(parts[0]) == 1 or not closed.isalpha() or parts[-1].istitle()
        return hyphenated if compound or unbreakable else closed

    return _LINE_HYPHEN.sub("", _BROKEN_WORD.sub(mended, text))


def _pdf(data: bytes, _decoder: Decoder, progress: Progress) -> str:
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
    text = _rejoined("\n\n".join(pages).replace("\r\n", "\n")).strip()
    if not text:
        raise Unreadable("a PDF without text, probably a scan that needs text recognition first")
    return text


EXTRACTORS: dict[str, Callable[[bytes, Decoder, Progress], str]] = {
    ".txt": _plain,
    ".md": _plain,
    ".html": _html,
    ".htm": _html,
    ".eml": _email,
    ".docx": _word,
    ".pdf": _pdf,
}
