"""Telling a format by how it begins, so that none is read as lines of text by mistake."""

import re
from pathlib import Path

from baca_gui.corpus.reading.mail import MAILBOX_START, is_mail
from baca_gui.errors import BacaError

_AS_TABLE = "convert it to CSV or JSON"
_AS_RIS = "export the references as RIS"
# Each format's name, suffixes, the way through, and how its text begins.
_UNREAD = (
    ("Weka's ARFF", ".arff", "save it from Weka as CSV", r"(?i)(%.*\n|\s)*+@relation\s"),
    ("BibTeX", ".bib .bibtex", _AS_RIS, r"(?:.*\n){0,8}?\s*@[A-Za-z]+\s*\{[^\n,]*,\s*\w+\s*="),
    ("EndNote's tagged format", ".enw", _AS_RIS, r"%0 .*\n%\w "),
    ("Web of Science's tagged format", ".ciw", _AS_RIS, r"FN .*\nVR \d|PT [A-Z]\r?\n[A-Z]{2} "),
    ("RefWorks' tagged format", "", _AS_RIS, r"RT [A-Z].*\n(SR|ID|A1|T1) "),
    ("HTML", "", "save its table as CSV, or end its name in .html", r"(?i)<(!doctype html|html|table)[\s>]"),
    (
        "XML",
        ".xml .rss .atom .sgm .sgml .xmi .tei",
        _AS_TABLE,
        r"<\?xml|<!DOCTYPE|<[\w:]+( [^<>]*)?>\s*\n\s*<\w",
    ),
    (
        "YAML",
        ".yaml .yml",
        _AS_TABLE,
        r"%YAML|(#.*\n|---\s*\n)*+([\w-]+:.*\n\s*){0,5}?- [\w-]+:( .*)?\r?\n +[\w-]+:\s",
    ),
    ("TOML or INI", ".toml .ini", _AS_TABLE, r"\[\[?[\w.]+\]\]?\s*\n\w+ ?= ?"),
    ("SQL", ".sql", _AS_TABLE, r"(--.*\n|/\*.*\n|\s)*+(CREATE TABLE|INSERT INTO|BEGIN TRANSACTION)\b"),
    ("RTF", ".rtf", "save it as .docx or plain text", r"\{\\rtf"),
    ("CoNLL", ".conll .conllu", "put each document in a row", r"-DOCSTART-|# (sent_id|newdoc)\b"),
    ("a subtitle format", ".srt .vtt", "save it as plain text", r"WEBVTT|1\s+[\d:,]{12} --> "),
    ("iCalendar or vCard", ".ics .vcf", _AS_TABLE, r"BEGIN:(VCALENDAR|VCARD)"),
    ("LIBSVM's format of numbers", ".libsvm .svm", "use the texts themselves", r"[-+\d,]+( \d+:[-\d.e]+){2}"),
    ("Outlook's own format", ".msg .pst .ost .olm", "export the mail as .mbox, .eml or CSV", ""),
    ("an office format", ".doc .odt .pages .ppt .pptx", "save it as .docx or PDF", ""),
    ("a statistics program's format", ".sav .dta .sas7bdat .rds .rda .rdata", "export it as CSV", ""),
    ("a database or data format", ".db .sqlite .mdb .accdb .avro .orc .feather .arrow .pkl", _AS_TABLE, ""),
    ("an archive format", ".tar .tgz .7z .rar .bz2 .xz .zst", "unpack it first", ""),
)
_FIRST_REFERENCE = re.compile(
    r"^(TY {1,2}- ?[A-Za-z]+|PMID- \d+) *\r?\n\s*[A-Z][A-Z0-9]{1,3} *-", re.MULTILINE
)


def _refusal(name: str, kind: str, remedy: str) -> BacaError:
    return BacaError(f"{name} is in {kind}, which BACA does not read: {remedy}.")


def refuse_by_suffix(name: str, suffix: str) -> None:
    for kind, suffixes, remedy, _ in _UNREAD:
        if suffix in suffixes.split():
            raise _refusal(name, kind, remedy)


def refuse_by_content(name: str, start: str, declared: bool) -> None:
    """`declared`: the suffix says that it is a table, whose cells may well hold such text."""
    start = start.lstrip()
    if declared and re.match(r"[^\n<%@]*[,;\t|]", start):
        return
    for kind, _, remedy, pattern in _UNREAD:
        if pattern and re.match(pattern, start):
            raise _refusal(name, kind, remedy)


def is_bibliography(start: str, declared: bool) -> bool:
    # Some publishers put a few lines about themselves first.
    found = _FIRST_REFERENCE.search(start.lstrip())
    return found is not None and found.start() <= (0 if declared else 1000)


def is_mailbox(path: Path) -> bool:
    """Or one mail, under whatever name it was saved."""
    with path.open("rb") as file:
        start = file.read(8000)
    second = start.partition(b"\n")[2]
    return is_mail(start) or bool(MAILBOX_START.match(start) and re.match(rb"[!-9;-~]+:", second))
