"""Which encoding some bytes are in."""

import codecs
from collections.abc import Iterable

from baca_gui.corpus.report import Place, named_places
from baca_gui.errors import BacaError

# What stands for bytes that could not be decoded.
REPLACEMENT = "\ufffd"
ENOUGH_EVIDENCE = 200_000
_ASCII = bytes(range(0x80))
# Every encoding's multi-byte characters consist of these bytes only.
_CHARACTER_PARTS = bytes(range(0x30, 0x100))
# What office programs save. With every known encoding allowed, a lone "£" is taken for a Greek letter.
_ENCODINGS = """ascii utf-8 utf-8-sig utf-16 utf-16-be utf-16-le utf-32 utf-32-be utf-32-le
    cp1250 cp1251 cp1252 cp1253 cp1254 cp1255 cp1256 cp1257 cp1258 cp850 cp874 cp932 cp949
    gb18030 big5hkscs euc_jis_2004 koi8-r iso8859-2 mac-roman"""


def detected_encoding(evidence: bytes, among: Iterable[str] = ()) -> str | None:
    """None for bytes that are no text."""
    if not among and is_utf8(evidence):
        return "utf-8"
    import chardet

    return chardet.detect(
        evidence,
        max_bytes=max(len(evidence), 1),
        include_encodings=list(among) or _ENCODINGS.split(),
        prefer_superset=True,
        compat_names=False,
    )["encoding"]


def non_ascii_bytes(data: bytes) -> int:
    return len(data.translate(None, _ASCII))


def is_wide_or_binary(data: bytes) -> bool:
    return data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)) or data.count(0) > len(data) // 10


def is_utf8(data: bytes) -> bool:
    """Even with some damage: text in another encoding seldom forms UTF-8's sequences by chance."""
    if data.isascii() or is_wide_or_binary(data):
        return False
    text = data.decode(errors="replace")
    bad = text.count(REPLACEMENT) - data.count(REPLACEMENT.encode())
    if not bad or data.startswith(codecs.BOM_UTF8):
        return True
    good = len(text) - len(text.encode("ascii", "ignore")) - bad
    lines = [REPLACEMENT in line for line in text.splitlines() if not line.isascii()]
    cut_short = bad == 1 <= good and text.rstrip().endswith(REPLACEMENT)
    return cut_short or good > 2 * bad or (good >= bad and 2 * sum(lines) <= len(lines))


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
        if len(evidence) > ENOUGH_EVIDENCE:
            return evidence
    return evidence if rest.isascii() else evidence + rest


def _python_name(encoding: str) -> str | None:
    try:
        "".encode(encoding)
        return codecs.lookup(encoding).name
    except (LookupError, ValueError):
        return None


def declared_encoding(charset: str) -> str | None:
    """What a mail or a page means by a charset: browsers read "gb2312" and "latin1" as their wider sets."""
    import webencodings

    known = webencodings.lookup(charset.strip("\"' "))
    if known is None or known.name in ("replacement", "x-user-defined"):
        return _python_name(charset)
    name: str = known.codec_info.name
    return {"gbk": "gb18030", "iso2022_jp": "iso2022_jp_ext"}.get(name, name)


def codec_named(encoding: str, start: bytes = b"") -> str:
    """Python's name for an encoding, one that drops the byte-order mark at `start`, if there is one."""
    name = _python_name(encoding) or declared_encoding(encoding)
    if not name:
        raise BacaError(
            f'There is no encoding called "{encoding}": give one such as utf-8 or windows-1252 (--encoding).'
        )
    marked = start.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE, codecs.BOM_UTF32_BE))
    if name in ("utf-16", "utf-32") and not marked:
        return name + ("-be" if start.startswith(b"\0") else "-le")
    return "utf-8-sig" if name == "utf-8" else name


def is_unicode(encoding: str) -> bool:
    return codec_named(encoding).startswith("utf")


def encoding_note(encoding: str, what: str = "") -> str:
    subject = f"Read {what}" if what else "Read"
    return f"{subject} as {encoding}: if letters look wrong, choose another encoding (--encoding)."


def damage_note(places: list[Place], unit: str) -> str:
    return (
        f'Letters that could not be read stand as "{REPLACEMENT}" in {named_places(places, unit)}: '
        "correct them in the file or, if there are many, choose another encoding (--encoding)."
    )
