"""From the cells of a sheet or a delimited file to a table: finding the header and the rows below it."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from itertools import chain, dropwhile
from statistics import median_high
from typing import Any

from baca_gui.corpus.cells import cell_text, cell_texts, unique_names
from baca_gui.corpus.labels import spelling_key
from baca_gui.corpus.reading import limits
from baca_gui.corpus.reading.headers import lacks_corner, last_header_row
from baca_gui.corpus.reading.names import is_usual_name, role_of, unnamed
from baca_gui.corpus.reading.options import ReadOptions
from baca_gui.corpus.reading.profiles import Profile, is_code, text_length
from baca_gui.corpus.reading.table import SAMPLE_CHARACTERS, Request, SourceTable
from baca_gui.corpus.report import named_places
from baca_gui.errors import BacaError
from baca_gui.wording import counted

GridRow = tuple[int, list[Any]]
# All set by judgement.
_HEAD_ROWS = 200
# A header may follow a few lines such as "Exported,2024-05-01".
_HEADER_CANDIDATES = 8


def table_from_grid(
    request: Request, grid: Iterator[GridRow], options: ReadOptions, fraction: Callable[[int], float | None]
) -> SourceTable:
    name = request.path.name
    head = _head(name, grid, options.header_row or 0)
    texts = {number: [text.strip() for text in cell_texts(cells)] for number, cells in head}
    filled = {number: cells for number, cells in texts.items() if any(cells)}
    if lacks_corner(filled, options):
        first = options.header_row or min(filled)
        texts[first].insert(0, "")
        options = replace(options, header_row=first)
    header_row = _header_row(request, filled) if options.header_row is None else options.header_row
    if header_row and header_row not in filled:
        raise BacaError(f"Row {header_row} of {name} is empty: choose another header row (--header-row).")

    header = texts[header_row] if header_row else [""] * _usual_width(filled)
    columns = unique_names(text or unnamed(position) for position, text in enumerate(header))
    table = SourceTable(name, columns, iter(()), replace(options, header_row=header_row), fraction)
    if above := [number for number in filled if number < header_row]:
        table.notes.append(f"Left out what stands above the header: {named_places(above, 'row')}.")
    if not header_row and options.header_row is None:
        table.notes.append("Found no header, so the first row is a document (--header-row).")
    elif options.header_row is None and not request.plain and not any(map(role_of, header)):
        table.notes.append(f"Took row {header_row} for the header, not for a document (--header-row).")
    last = header_row
    if header_row and options.header_rows:
        last += options.header_rows - 1
    elif header_row and not request.plain:
        last = last_header_row(filled, header_row)
    if last > header_row:
        table.options = replace(table.options, header_rows=last - header_row + 1)
        table.notes.append(f"Took rows {header_row} to {last} for the header (--header-rows).")
    body = chain((row for row in head if row[0] > last), dropwhile(lambda row: row[0] <= last, grid))
    # A plain table may well hold a row that reads like its header.
    table.rows = _body(table, body, header if header_row and not request.plain else [])
    return table


def _head(name: str, grid: Iterator[GridRow], header_row: int) -> list[GridRow]:
    head: list[GridRow] = []
    characters = 0
    for number, cells in grid:
        if number < header_row - _HEAD_ROWS or not (head or any(cell_texts(cells))):
            continue
        limits.check_columns(name, len(cells))
        head.append((number, cells))
        characters += sum(map(len, cell_texts(cells)))
        if number > header_row and (len(head) >= _HEAD_ROWS or characters > SAMPLE_CHARACTERS):
            break
    return head


def _usual_width(rows: dict[int, list[str]]) -> int:
    return median_high(map(len, rows.values())) if rows else 0


def _header_row(request: Request, rows: dict[int, list[str]]) -> int:
    if not rows:
        return 0
    spans = {number: sum(map(bool, cells)) for number, cells in rows.items()}
    usual = median_high(spans.values())
    # A title fills one cell of a wider table.
    wide = [number for number, span in spans.items() if span > usual / 2][:_HEADER_CANDIDATES]
    expected = {spelling_key(name) for name in request.expected.text_columns or ()}

    def known_names(number: int) -> float:
        cells = rows[number]
        if number != wide[0] and any(len(cell) > 40 or is_code(cell) for cell in cells):
            return 0
        others = [other for other in rows.values() if other[1:] != cells[1:] or len(cells) == 1]
        score = 0.0
        for column, cell in enumerate(cells):
            if is_usual_name(cell) or spelling_key(cell[:200]) in expected:
                # A class may be called "news" or "question" too, but then it recurs.
                score += sum(other[column : column + 1] == [cell] for other in others) <= (len(cells) == 1)
            elif role_of(cell):
                score += 0.4
        return score

    # The words of a dictionary are often names of columns too, such as "team" and "product".
    if request.plain and spans[wide[0]] == max(spans.values()) and not any(map(is_code, rows[wide[0]])):
        return wide[0]
    # A survey's second header row may hold more known names than its first.
    best = max(wide, key=known_names)
    if best != wide[0] and spans[wide[0]] >= spans[best] and last_header_row(rows, wide[0]) > best:
        return wide[0]
    score = known_names(best)
    if score >= 1 and (best == wide[0] or score > 1 or _contrast(rows, best) > 0):
        return best
    unlike_the_rest = _contrast(rows, wide[0]) + score > 0.5 or last_header_row(rows, wide[0]) > wide[0]
    return wide[0] if request.plain or unlike_the_rest else 0


def _contrast(rows: dict[int, list[str]], number: int) -> int:
    """Above zero if this row is unlike the rows below it."""
    below = [cells for other, cells in rows.items() if other > number]
    votes = 0
    for column, cell in enumerate(rows[number]):
        profile = Profile([cells[column] for cells in below if column < len(cells)])
        if not cell or not profile.filled:
            continue
        if profile.objects:
            votes += -2 if cell[0] in "{[" else 3
        elif profile.codes:
            votes += -2 if is_code(cell) else 3
        elif profile.prose:
            votes += 1 if text_length(cell) < min(profile.mean_length / 2, 30) and cell.count(" ") < 2 else -1
        elif cell.casefold() in profile.counts:
            votes -= 3
        elif profile.repeats:
            # A sorted file, or one with many classes, may well begin with a class that is rare in the sample.
            votes += 1 if 1 in profile.counts.values() else 2
    return votes


def _body(table: SourceTable, rows: Iterator[GridRow], header: list[str]) -> Iterator[GridRow]:
    width = len(table.columns)
    blank = blank_so_far = 0
    short, repeats = [], []
    first_name = header[0] if len(header) > 1 else None
    for number, cells in rows:
        first = cells[0] if cells else None
        if not (type(first) is str and first.strip()) and _is_blank(cells, width):
            blank_so_far += 1
            continue
        blank = blank_so_far
        if len(cells) > width:
            if not _is_blank(cells[width:], 0):
                raise BacaError(
                    f"Row {number:,} of {table.name} has {len(cells)} cells, but the table has "
                    f"{counted(width, 'column')}: put quotes around text that holds the separator, "
                    "or choose the separator (--separator) or the header row (--header-row)."
                )
            del cells[width:]
        elif len(cells) < width and (not header or any(header[len(cells) :])):
            short.append(number)
        # Files that were joined end to end repeat their header, with its byte-order mark.
        if (
            type(first) is str
            and first.lstrip("\ufeff") == first_name
            and cell_texts(cells[1:]) == header[1:]
        ):
            repeats.append(number)
            continue
        yield number, cells
    if blank:
        table.notes.append(f"Left out {counted(blank, 'blank row')}.")
    if repeats:
        table.notes.append(f"Left out repeats of the header: {named_places(repeats, 'row')}.")
    if short:
        table.notes.append(
            f"Cells are missing at the end of {named_places(short, 'row')}, and count as empty."
        )


def _is_blank(cells: list[Any], width: int) -> bool:
    # In a table of one column, a cell that is there but empty is a document without text.
    if width == 1 and cells == [""]:
        return False
    return not any(cell_text(cell).strip() for cell in cells)
