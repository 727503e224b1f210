"""What the reader and the writer of RIS agree on."""

from collections.abc import Iterable

# The column that holds a whole record as RIS, so that it can be written back with nothing lost.
RECORD_COLUMN = "RIS record"
# How the notes begin that BACA adds to a record.
NOTE = "BACA "
# Each column, with the tags that fill it. Of several, the first that a record has is used.
FIELDS = {
    "title": ("TI", "T1", "CT", "BT"),
    "abstract": ("AB", "N2"),
    "authors": ("AU", "A1"),
    "year": ("PY", "Y1"),
    "journal": ("JO", "JF", "T2", "JA", "J2"),
    "doi": ("DO",),
    "keywords": ("KW",),
    "url": ("UR",),
}


def record_text(fields: Iterable[tuple[str, str]]) -> str:
    """Without the line that ends a record. A value takes one line, so that none can pass for a tag."""
    return "\n".join(f"{tag}  - {' '.join(value.split())}" for tag, value in fields)
