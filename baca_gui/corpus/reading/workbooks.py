"""Excel and OpenDocument workbooks."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import chain
from typing import Any

from python_calamine import (
    CalamineError,
    CalamineSheet,
    CalamineWorkbook,
    CellError,
    PasswordError,
    SheetTypeEnum,
    SheetVisibleEnum,
)

from baca_gui.corpus.cells import CONTINUED, LONG_CELLS_SHEET, MAX_EXACT, cell_text
from baca_gui.corpus.reading.columns import Columns
from baca_gui.corpus.reading.grid import GridRow, table_from_grid
from baca_gui.corpus.reading.options import AmbiguousInput, find_name
from baca_gui.corpus.reading.table import Request, SourceTable
from baca_gui.corpus.reading.workbook_size import check_workbook, too_many_cells
from baca_gui.errors import BacaError
from baca_gui.wording import listed


def open_workbook(request: Request) -> SourceTable:
    path = request.path
    request.progress.report("Opening the workbook")
    check_workbook(path, request.progress)
    try:
        # Given a file rather than a name, the library goes by the content and not by the suffix.
        with path.open("rb") as file, CalamineWorkbook.from_filelike(file) as book:
            return _chosen_table(request, book)
    except PasswordError:
        raise BacaError(f"{path.name} is protected by a password: save a copy without one.") from None
    except CalamineError as error:
        if "limit" in str(error):
            raise too_many_cells(path.name) from error
        raise BacaError(
            f"{path.name} is damaged or is no workbook: save it again as .xlsx or CSV."
        ) from error


def _chosen_table(request: Request, book: CalamineWorkbook) -> SourceTable:
    name = request.path.name
    worksheets = [sheet for sheet in book.sheets_metadata if sheet.typ == SheetTypeEnum.WorkSheet]
    sheets = [sheet.name for sheet in worksheets]
    endings = _long_cell_endings(book) if LONG_CELLS_SHEET in sheets[1:] else {}
    if endings:
        sheets.remove(LONG_CELLS_SHEET)
    if not sheets:
        raise BacaError(f"{name} has no sheet of cells: choose another file.")
    if request.options.sheet:
        candidates = [find_name(request.options.sheet, sheets, name, "sheet")]
    else:
        visible = [sheet.name for sheet in worksheets if sheet.visible == SheetVisibleEnum.Visible]
        candidates = [sheet for sheet in sheets if sheet in visible] or sheets

    # Only the best sheet so far is held in memory.
    best: SourceTable | None = None
    fitness = {}
    for sheet in candidates:
        request.progress.report("Opening the workbook")
        try:
            table = _sheet_table(request, book, sheet, endings)
        except BacaError:
            # The header row that the user gave may be missing from a cover sheet.
            if best or sheet != candidates[-1]:
                continue
            raise
        fitness[sheet] = _fitness(request, table) if len(candidates) > 1 else (True,)
        if best is None or fitness[sheet] > fitness[str(best.options.sheet)]:
            best = table
    assert best is not None
    top = max(fitness.values())
    tied = [sheet for sheet in fitness if fitness[sheet] == top]
    if len(tied) > 1 and any(top) and not request.plain:
        message = f"{name} has a table on the sheets {listed(tied)}: choose one (--sheet)."
        best.ambiguity = AmbiguousInput(message, "sheet", tied)
    if others := [sheet for sheet in sheets if sheet != best.options.sheet]:
        best.notes.append(f'Read the sheet "{best.options.sheet}", and not {listed(others)} (--sheet).')
    best.sheets = tuple(sheets)
    best.adjustable = ("sheet", "header_row", "header_rows")
    return best


def _fitness(request: Request, table: SourceTable) -> tuple[bool, ...]:
    """How much a sheet looks like the one that is wanted, rather than like a cover page or a summary."""
    sample = table.sample(request.progress)
    table.rows, table.rows_read, table.characters_read = chain(sample, table.rows), 0, 0
    if request.plain:
        return bool(sample), len(table.columns) > 1
    return Columns(table.name, table.by_column(sample)).fitness(not request.streaming)


def _sheet_table(request: Request, book: CalamineWorkbook, name: str, endings: dict[str, str]) -> SourceTable:
    with_merges = request.path.suffix.lower() != ".ods"
    sheet = book.get_sheet_by_name(name, load_merged_cells=with_merges)
    merges = sheet.merged_cell_ranges if with_merges else []
    height = max(sheet.height, 1)
    options = replace(request.options, sheet=name)
    return table_from_grid(
        request, _grid(sheet, merges, endings), options, lambda rows: min(rows / height, 1)
    )


def _grid(sheet: CalamineSheet, merges: list[Any], endings: dict[str, str]) -> Iterator[GridRow]:
    # A label that is merged down over several rows belongs to each of them.
    margin = sheet.start[1] if sheet.start else 0
    merged_down: dict[int, list[tuple[int, int]]] = {}
    for (top, left), (bottom, right) in merges:
        if left == right and 0 <= left - margin < sheet.width:
            merged_down.setdefault(top, []).append((left - margin, bottom))
    running: dict[int, tuple[int, Any]] = {}
    for row, raw in enumerate(sheet.iter_rows(preserve_errors=True, empty_as_none=True)):
        cells = [cell if cell is None or type(cell) is str else _value(cell) for cell in raw]
        if endings:
            cells = [_whole(cell, endings) if type(cell) is str else cell for cell in cells]
        if running and any(cells):
            for column, (bottom, value) in running.items():
                if row <= bottom:
                    cells[column] = value
        for column, bottom in merged_down.get(row, ()):
            running[column] = bottom, cells[column]
        yield row + 1, cells


def _value(cell: Any) -> Any:
    # A workbook stores every number as a float.
    if isinstance(cell, float) and cell.is_integer() and abs(cell) < MAX_EXACT:
        return int(cell)
    return cell.value if isinstance(cell, CellError) else cell


def _long_cell_endings(book: CalamineWorkbook) -> dict[str, str]:
    parts: dict[str, list[str]] = {}
    for number, *texts in book.get_sheet_by_name(LONG_CELLS_SHEET, load_merged_cells=False).iter_rows():
        if isinstance(number, float):
            parts.setdefault(f"{cell_text(number)}]", []).extend(map(cell_text, texts))
    return {number: "".join(texts) for number, texts in parts.items()}


def _whole(text: str, endings: dict[str, str]) -> str:
    start, mark, number = text.rpartition(CONTINUED)
    return start + endings[number] if mark and number in endings else text
