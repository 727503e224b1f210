"""Refusing a workbook before it is loaded: a failed allocation in the library would end the whole program."""

import re
import zipfile
from pathlib import Path
from typing import IO

from baca_gui.corpus.reading import limits
from baca_gui.errors import BacaError
from baca_gui.progress import Progress

_STATED_END = re.compile(rb'dimension ref="(?:\w+:)?([A-Z]{1,3})(\d{1,7})"')
_FILLED_CELL = re.compile(rb'c r="([A-Z]{1,3})(\d{1,7})"[^>]{0,200}(?<!/)>')


def too_many_cells(name: str) -> BacaError:
    return BacaError(
        f"A sheet of {name} spans more than the limit of {limits.SHEET_CELLS // 10**6} million cells, or "
        f"{limits.SPARSE_SHEET_CELLS // 10**6} million mostly empty ones: "
        "delete stray cells far from the table, or save it as CSV."
    )


def check_workbook(path: Path, progress: Progress) -> None:
    if not zipfile.is_zipfile(path):
        return
    with zipfile.ZipFile(path) as archive:
        entries = archive.infolist()
        limits.check_archive(path.name, path.stat().st_size, sum(entry.file_size for entry in entries))
        for entry in entries:
            if re.fullmatch(r"xl/worksheets/[^/]+\.xml", entry.filename) and not entry.flag_bits & 1:
                with archive.open(entry) as sheet:
                    if _is_sparse(sheet, progress):
                        raise too_many_cells(path.name)


def _is_sparse(sheet: IO[bytes], progress: Progress) -> bool:
    """The library holds every cell up to the last one in use, filled or not."""
    block = sheet.read(1 << 18)
    stated = _STATED_END.search(block)
    if stated and _column_number(stated[1]) * int(stated[2]) <= limits.SPARSE_SHEET_CELLS:
        return False
    # The stated end also counts cells that are only coloured.
    width = height = filled = 0
    while block:
        progress.check()
        if cells := _FILLED_CELL.findall(block):
            filled += len(cells)
            width = max(width, *map(_column_number, {letters for letters, _ in cells}))
            height = max(height, int(cells[-1][1]))
        block = sheet.read(1 << 18)
    return width * height > max(limits.SPARSE_SHEET_CELLS, 20 * filled)


def _column_number(letters: bytes) -> int:
    return sum((letter - ord("A") + 1) * 26**place for place, letter in enumerate(reversed(letters)))
