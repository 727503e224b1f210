"""Blanking markup and quoted replies. A text keeps its length, so offsets into the original stay right."""

import html
import re
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from baca_gui.kernels import kernel, unsigned
from baca_gui.text.batches import Starts, joined_offsets

# Invisible, and no end of a word: "<b>W</b>ord" stays one word.
GLUE = "\u2060"

_OPEN, _AMPERSAND, _SECOND_SIGNS = ord("<"), ord("&"), tuple(b"/!?#")
_IN_NAME = np.array([chr(code).isalnum() or chr(code) == ":" for code in range(128)])
_BLOCK = 128

_INLINE_TAGS = frozenset(["b", "i", "u", "s", "em", "strong", "span", "font", "small", "big", "mark", "wbr"])
_SPACING_TAGS = frozenset(["a", "img", "sub", "sup", "code", "td", "th"])
_OTHER_TAGS = """abbr address article aside blockquote body br button caption center cite col colgroup dd del
details div dl dt figcaption figure font footer form h1 h2 h3 h4 h5 h6 head header hr html iframe input ins
kbd label li link main meta nav noscript ol option p picture pre section select source strike summary svg
table tbody textarea tfoot thead title tr tt ul video"""
_TAG_NAMES = "|".join(sorted({*_INLINE_TAGS, *_SPACING_TAGS, *_OTHER_TAGS.split()}))
_ENTITY = re.compile(r"&(?:amp;)*(?:[A-Za-z][A-Za-z0-9]{1,30}|#[0-9]{1,7}|#[xX][0-9A-Fa-f]{1,6});")
# Only what is surely HTML: not "a<b and c>d", a ticker such as <IBM>, or a <script> that is never closed.
_TAG = re.compile(
    rf"""<(?=[!?/]|[a-z0-9:]++[\s/>])(?:
      !--(?:[^<-]++|(?!<!--|-->).)*+-->
    | (script|style)\b[^<>]*>(?:(?!<\1).)*?</\1\s*>
    | (?:!doctype\s|\?xml\s|!\[)[^<>]*>
    | /?(?P<tag>{_TAG_NAMES}|[ovw]:[a-z]+|(?<=/)[a-z][a-z0-9:-]*+)
      (?:\s++[\w:-]++\s*+=\s*+(?:"[^"]*+"|'[^']*+'|[^\s<>]++)
        (?:\s*+[\w:-]++(?:\s*+=\s*+(?:"[^"]*+"|'[^']*+'|[^\s<>]++))?)*+
      )? \s*+/?>
    )""",
    re.I | re.S | re.X,
)
_GLUED_APOSTROPHE = re.compile(f"(\\w)({GLUE}+)(['’])")
# What version 1 of the analyzer takes for markup.
_MARKUP = re.compile(
    r"""
      <!--.*?(?:-->|\Z)
    | <(script|style)\b[^<>]*>.*?(?:</\1\s*>|\Z)
    | <[!?][^<>]*>
    | </?(?P<tag>[a-z][a-z0-9:-]*+) (?:\s(?:=\s*+"[^"]{0,2000}+"|=\s*+'[^']{0,2000}+'|[^<>])*+)? /?>
    | (?P<entity>&(?:[a-z][a-z0-9]{1,30}|\#[0-9]{1,7}|\#x[0-9a-f]{1,6});)
    """,
    re.I | re.S | re.X,
)

_WROTE = (
    "wrote|writes|schrieb|a écrit|escribió|escreveu|ha scritto|schreef|skrev|napisał|написала?|نوشت|كتب|写道"
)
_ORIGINAL = (
    "original message|ursprüngliche nachricht|message d.origine|mensaje original|mensagem original"
    "|messaggio originale|oorspronkelijk bericht|исходное сообщение|پیام اصلی|原始邮件"
)
_FROM = "from|von|de|da|van|от|از|发件人"
_SENT = "sent|gesendet|envoyé|enviado|enviada em|inviato|verzonden|отправлено|ارسال شده|发送时间"
_SEPARATOR = re.compile(rf"[ \t]*-{{2,}} ?(?:{_ORIGINAL}) ?-{{2,}}", re.I)
_FROM_LINE = re.compile(rf"[ \t*]*(?:{_FROM}) ?[:：]", re.I)
_SENT_LINE = re.compile(rf"[ \t*]*(?:{_SENT}|date) ?[:：]", re.I)
_ATTRIBUTION = re.compile(rf"(?:{_WROTE})\b.{{0,100}}[:：]\s*$", re.I)
_ATTRIBUTION_START = re.compile(r"(?:On|In article|Am|Le|El|Em|Il|Op) .*\d")
_QUOTED = re.compile(r"[ \t]*(?:\|\s?)?>")
_MAX_ATTRIBUTION_LENGTH = 300


def may_hold_html(joined: str, texts: Sequence[str]) -> list[int]:
    """Which of the texts, also given joined by line breaks, are worth the much slower `without_html`."""
    if "<" not in joined and "&" not in joined:
        return []
    codes = np.frombuffer(joined.encode("ascii", "replace"), np.uint8)
    return _with_tags_or_entities(codes, joined_offsets(texts)).nonzero()[0].tolist()


@kernel
def _with_tags_or_entities(codes: NDArray[np.uint8], offsets: Starts) -> NDArray[np.bool_]:
    found, row = np.zeros(len(offsets) - 1, np.bool_), 0
    for start in range(0, len(codes), _BLOCK):
        end, signs = min(start + _BLOCK, len(codes)), np.uint8(0)
        for at in range(unsigned(start), unsigned(end)):  # With no branch, so that it is vectorised.
            signs |= np.uint8((codes[at] == _OPEN) | (codes[at] == _AMPERSAND))
        for sign in range(start, end if signs else start):
            if codes[sign] != _OPEN and codes[sign] != _AMPERSAND:
                continue
            at = name = sign + 1 + (sign + 1 < len(codes) and codes[sign + 1] in _SECOND_SIGNS)
            while at < len(codes) and _IN_NAME[codes[at]]:
                at += 1
            if at == len(codes):
                break
            if codes[sign] == _AMPERSAND:
                opens = at > name and codes[at] == ord(";")
            elif at == name:  # "<!--" or "<![".
                opens = codes[sign + 1] == ord("!") and codes[at] in (ord("-"), ord("["))
            else:
                opens = codes[at] <= ord(" ") or codes[at] in (ord("/"), ord(">"), ord("-"))
            while offsets[row + 1] <= sign:
                row += 1
            found[row] |= opens
    return found


def without_html(text: str) -> str:
    if "<" in text:
        text = _TAG.sub(_blank_tag, text)
    if "&" in text:
        text, entities = _ENTITY.subn(_decode_entity, text)
        # An apostrophe joins only letters that touch it.
        if entities and (f"{GLUE}'" in text or f"{GLUE}’" in text):
            text = _GLUED_APOSTROPHE.sub(r"\2\1\3", text)
    return text


def without_markup(text: str) -> str:
    """Anything in angle brackets, as models of version 1 expect."""
    return _MARKUP.sub(_blank_markup, text) if "<" in text or "&" in text else text


def tag_spans(text: str, version: int) -> list[tuple[int, int]]:
    pattern = _MARKUP if version == 1 else _TAG
    return [found.span() for found in pattern.finditer(text) if found[0].startswith("<")]


def _blank_markup(found: re.Match[str]) -> str:
    return _decode_entity(found) if found["entity"] else _blank_tag(found)


def _decode_entity(found: re.Match[str]) -> str:
    # "&amp;uuml;" was escaped twice.
    character = html.unescape("&" + found[0][1:-1].rpartition(";")[2] + ";")
    # A word's span must take in the whole entity, which it can only do from one side.
    follows_letter = found.string[found.start() - 1 : found.start()].isalpha()
    return character.rjust(len(found[0]), GLUE) if follows_letter else character.ljust(len(found[0]), GLUE)


def _blank_tag(found: re.Match[str]) -> str:
    tag = (found["tag"] or "").lower()
    return (GLUE if tag in _INLINE_TAGS else " " if tag in _SPACING_TAGS else "\n") * len(found[0])


def without_quotes(text: str) -> str:
    """Blanks lines that begin with ">", the line that introduces them, and an appended earlier message."""
    lines = text.splitlines(keepends=True)
    quoted = [bool(_QUOTED.match(line)) for line in lines]
    written = [number for number, line in enumerate(lines) if not line.isspace()]
    for place, number in enumerate(written):
        if quoted[number]:
            continue
        line = lines[number]
        after = written[place + 1] if place + 1 < len(written) else number
        first, last = number, len(lines)
        if len(line) <= _MAX_ATTRIBUTION_LENGTH and _ATTRIBUTION.search(line):
            if number and not _ATTRIBUTION_START.match(line) and _ATTRIBUTION_START.match(lines[number - 1]):
                first -= 1  # The mail program wrapped the line.
            if quoted[after]:
                last = number + 1
            elif not (first > written[0] and _ATTRIBUTION_START.match(lines[first])):
                continue
        elif not (place and _starts_earlier_message(line, lines[after], lines[written[place - 1]])):
            continue
        quoted[first:last] = [True] * (last - first)
    return "".join("\n" * len(line) if blank else line for line, blank in zip(lines, quoted, strict=True))


def _starts_earlier_message(line: str, after: str, before: str) -> bool:
    if _SEPARATOR.match(line):
        return True
    # After another header, "From:" is the message's own.
    return bool(_FROM_LINE.match(line) and _SENT_LINE.match(after) and not re.match(r"[\w-]+: ", before))
