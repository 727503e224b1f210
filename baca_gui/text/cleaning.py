"""Blanking markup and quoted replies. A text keeps its length, so offsets into the original stay right."""

import html
import re

# Invisible, and no end of a word: "<b>W</b>ord" stays one word.
GLUE = "\u2060"

_INLINE_TAGS = frozenset(["b", "i", "u", "s", "em", "strong", "span", "font", "small", "big", "mark", "wbr"])
_SPACING_TAGS = frozenset(["a", "img", "sub", "sup", "code", "td", "th"])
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
_LONGEST_ATTRIBUTION = 300


def without_markup(text: str) -> str:
    return _MARKUP.sub(_blank_markup, text) if "<" in text or "&" in text else text


def _blank_markup(found: re.Match[str]) -> str:
    size = len(found[0])
    if found["entity"]:
        character = html.unescape(found[0])
        # A word's span must take in the whole entity, which it can only do from one side.
        follows_letter = found.string[found.start() - 1 : found.start()].isalpha()
        return character.rjust(size, GLUE) if follows_letter else character.ljust(size, GLUE)
    tag = (found["tag"] or "").lower()
    return (GLUE if tag in _INLINE_TAGS else " " if tag in _SPACING_TAGS else "\n") * size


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
        if len(line) <= _LONGEST_ATTRIBUTION and _ATTRIBUTION.search(line):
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
