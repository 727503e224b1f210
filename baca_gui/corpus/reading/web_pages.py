"""The text of an HTML page."""

import re

from baca_gui.corpus.reading.encodings import declared_encoding

_BLOCKS = """address article aside blockquote br dd div dt figcaption footer h1 h2 h3 h4 h5 h6
    header hr li main nav option p pre section table td th title tr"""
_DECLARATION = re.compile(
    rb"""<(?:meta\s[^>]*?charset|\?xml\s[^>]*?encoding)\s*=\s*["']?\s*([\w:.-]+)""", re.IGNORECASE
)


def page_encoding(data: bytes) -> str | None:
    found = _DECLARATION.search(re.sub(rb"(?s)<!--.*?-->", b"", data[:16_000]))
    encoding = declared_encoding(found[1].decode()) if found else None
    # A declaration that can be read as ASCII is not in UTF-16, whatever it says.
    return None if encoding and encoding.startswith("utf-16") else encoding


def visible_text(markup: str) -> str:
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
