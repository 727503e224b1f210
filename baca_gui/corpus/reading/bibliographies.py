"""RIS and PubMed's .nbib: records of lines that each begin with a tag."""

import re
from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from baca_gui.corpus import ris
from baca_gui.corpus.reading import limits
from baca_gui.corpus.reading.json_files import table_of_records
from baca_gui.corpus.reading.streams import TextFile
from baca_gui.corpus.reading.table import Request, SourceTable
from baca_gui.errors import BacaError

Fields = list[tuple[str, str]]
_RIS_LINE = re.compile(r"([A-Z][A-Z0-9])\s{1,3}[-–](?:\s|$|(?<=  -))(.*)")
_PUBMED_LINE = re.compile(r"(?=.{4}-)([A-Z]{2,4}) *- ?(.*)")
_PUBMED_TAGS = {"PMID": "AN", "TI": "TI", "BTI": "BT", "AB": "AB", "OAB": "N2", "FAU": "AU", "AD": "AD"}
_PUBMED_TAGS |= {"JT": "JF", "TA": "J2", "VI": "VL", "IP": "IS", "PG": "SP", "IS": "SN", "LA": "LA"}
_PUBMED_TAGS |= {"MH": "KW", "OT": "KW", "PT": "M3", "PL": "CY", "PB": "PB", "DP": "DA"}
_NAMED_TAGS = {tag for tags in ris.FIELDS.values() for tag in tags}
_JUDGED = {f"{ris.NOTE}judged: {label}": label for label in ("relevant", "not relevant")}


def open_bibliography(request: Request, file: TextFile) -> SourceTable:
    pubmed = bool(re.search(r"^PMID- ", file.start(), re.MULTILINE)) and "\nER  -" not in file.start()

    def records() -> Iterator[tuple[int, dict[str, Any]]]:
        number = 0
        for number, fields in enumerate(_records(file, pubmed), 1):
            yield number, _columns(_as_ris(fields) if pubmed else fields)
        if not number:
            raise BacaError(
                f'{file.name} has no line that begins "TY  - " or "PMID- ": export it again as RIS.'
            )

    return with_reference_options(table_of_records(request, file, records, "record"))


def with_reference_options(table: SourceTable) -> SourceTable:
    table.options = replace(table.options, text_columns=table.options.text_columns or ("title", "abstract"))
    table.guess_label = False
    return table


def _records(file: TextFile, pubmed: bool) -> Iterator[Fields]:
    tagged, first = (_PUBMED_LINE, "PMID") if pubmed else (_RIS_LINE, "TY")
    fields: Fields = []
    size = 0
    for number, line in enumerate(file.lines(), 1):
        # Files that were joined end to end repeat their byte-order mark.
        line = line.lstrip("\ufeff").rstrip()
        found = tagged.match(line)
        tag, value = (found[1], found[2].strip()) if found else ("", line.strip())
        # A missing "ER" loses nothing, since the next record ends this one too.
        if tag == "ER" or (tag == first and any(own == first for own, _ in fields)):
            if fields:
                yield fields
            fields, size = [], 0
        if (size := size + len(line)) > limits.DOCUMENT_CHARACTERS:
            raise limits.too_long(f"The record at line {number:,} of {file.name}")
        if tag and tag != "ER":
            fields.append((tag, value))
        elif fields and value and fields[-1][0] == "KW":
            fields.append(("KW", value))
        elif fields and value:
            fields[-1] = fields[-1][0], f"{fields[-1][1]} {value}".lstrip()
    if fields:
        yield fields


def _as_ris(fields: Fields) -> Fields:
    """What RIS has no tag for becomes a note."""
    converted = [("TY", "JOUR")]
    has_full_names = any(tag == "FAU" for tag, _ in fields)
    for tag, value in fields:
        if tag == "DP":
            converted.append(("PY", value[:4]))
        if tag in ("LID", "AID") and value.endswith(" [doi]"):
            if (doi := ("DO", value.removesuffix(" [doi]"))) not in converted:
                converted.append(doi)
        elif tag == "AU":
            converted += [] if has_full_names else [(tag, value)]
        else:
            converted.append((_PUBMED_TAGS[tag], value) if tag in _PUBMED_TAGS else ("N1", f"{tag}: {value}"))
    return converted


def _columns(fields: Fields) -> dict[str, Any]:
    values: dict[str, list[str]] = {}
    for tag, value in fields:
        if value:
            values.setdefault(tag, []).append(value)
    record = {
        name: (" " if name in ("title", "abstract") else "; ").join(
            next(filter(None, map(values.get, tags)), ())
        )
        for name, tags in ris.FIELDS.items()
    }
    record |= {tag: "; ".join(each) for tag, each in values.items() if tag not in _NAMED_TAGS}
    if judged := [_JUDGED[note] for note in values.get("N1", ()) if note in _JUDGED]:
        record["label"] = judged[-1]
    return record | {ris.RECORD_COLUMN: ris.record_text(fields)}
