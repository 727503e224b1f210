"""Sizes beyond real use, at which reading stops with a message before the memory is full."""

from baca_gui.errors import BacaError

DOCUMENT_CHARACTERS = 20_000_000
# A line of a file holds several cells, and JSON spends up to six characters on one.
LINE_CHARACTERS = 130_000_000
DOCUMENT_FILE_BYTES = 100_000_000
DOCUMENTS = 5_000_000
CORPUS_CHARACTERS = 4_000_000_000
CLASSES = 1_000
COLUMNS = 16_384
# The first is the workbook library's own.
SHEET_CELLS = 100_000_000
SPARSE_SHEET_CELLS = 10_000_000
JSON_DEPTH = 100
JSON_CHARACTERS = 500_000_000
ARCHIVE_BYTES = 2_000_000_000
# Text packs to a third or a tenth of its size, and only padding to far less.
PACKING_RATIO = 200
PACKING_RATIO_FROM_BYTES = 100_000_000


def check_packing(name: str, packed: int, unpacked: int) -> None:
    if unpacked > max(PACKING_RATIO_FROM_BYTES, PACKING_RATIO * packed):
        raise BacaError(
            f"{name} unpacks to more than {PACKING_RATIO} times its size, which is the limit: "
            "if you trust it, unpack it or save it as CSV first."
        )


def check_archive(name: str, packed: int, unpacked: int) -> None:
    if unpacked > ARCHIVE_BYTES:
        raise BacaError(
            f"{name} unpacks to more than the limit of {ARCHIVE_BYTES // 10**9} GB: "
            "unpack it, or save it as CSV."
        )
    check_packing(name, packed, unpacked)


def check_columns(name: str, count: int) -> None:
    if count > COLUMNS:
        raise BacaError(f"{name} has more than the limit of {COLUMNS:,} columns: put each document in a row.")


def too_long(where: str) -> BacaError:
    return BacaError(
        f"{where} is longer than the limit of {DOCUMENT_CHARACTERS:,} characters a document: "
        "shorten it or split it."
    )
