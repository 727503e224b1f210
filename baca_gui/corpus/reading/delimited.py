"""CSV, TSV and text files with a document on each line."""

import csv
import re
from collections import Counter, deque
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import replace
from itertools import islice

from baca_gui.corpus.cells import unescape_formula
from baca_gui.corpus.reading import limits
from baca_gui.corpus.reading.grid import GridRow, table_from_grid
from baca_gui.corpus.reading.names import is_usual_name
from baca_gui.corpus.reading.streams import TextFile
from baca_gui.corpus.reading.table import SAMPLE_CHARACTERS, Request, SourceTable
from baca_gui.errors import BacaError

# Among equals the first wins, being the least likely to stand in a text.
SEPARATORS = ("\t", ";", "|", ",")
# For a table of one column: a code point that is never a character.
_NO_SEPARATOR = "\uffff"
_EXCEL_HINT = re.compile(r'"?sep=(.)"?\s*')
# A quote counts only where a cell may begin, and not as in 5".
_QUOTED = re.compile(r'"(?<![^,;|\s]")(?:[^"]++|"")*+"')
# As R writes a table by default.
_QUOTED_AND_SPACED = re.compile(r'"[^"]{1,40}"( "[^"]{1,40}")+\s*')
# Around a table that was copied from a chat or a web page.
_FENCE = re.compile(r"```\w*\s*")
_HEAD_CHARACTERS = 100_000

csv.field_size_limit(max(csv.field_size_limit(), 2 * limits.LINE_CHARACTERS))


def open_delimited(request: Request, file: TextFile, declared: bool) -> SourceTable:
    """`declared`: the file's suffix says that it is a table, which a .txt need not be."""
    head = _head(file)
    hint = _EXCEL_HINT.fullmatch(head[0]) if head else None
    separator = request.options.separator
    if separator is None:
        separator = hint[1] if hint else _detect_separator(head, declared)
    if len(separator) > 1 or separator in ('"', "\r", "\n"):
        raise BacaError(f'"{separator}" cannot separate cells: give one character, or "tab" (--separator).')
    options = replace(request.options, separator=separator)

    notes = []
    if separator or declared:
        grid = _rows(file.name, file.lines(), separator or _NO_SEPARATOR, _is_spaced(head, separator))
        if hint:
            grid = ((number - 1, cells) for number, cells in islice(grid, 1, None))
    else:
        grid = ((number, _as_one_cell(line)) for number, line in enumerate(file.lines(), 1))
        notes.append("Found no columns, so each line is a document (--separator).")
        if options.header_row is None and not (request.plain or (head and is_usual_name(head[0]))):
            options = replace(options, header_row=0)
    table = table_from_grid(request, grid, options, lambda _: file.fraction())
    table.notes += notes
    table.adjustable = ("header_row", "header_rows", "separator")
    return table


def _as_one_cell(line: str) -> list[str]:
    return [] if line.isspace() or _FENCE.fullmatch(line) else [line.rstrip("\r\n")]


def _head(file: TextFile) -> list[str]:
    head = []
    characters = quotes = 0
    for line in file.lines():
        if _FENCE.fullmatch(line):
            continue
        head.append(line)
        characters += len(line)
        quotes += line.count('"')
        # Not inside a quoted cell, whose lines would pass for rows.
        if characters > (SAMPLE_CHARACTERS if quotes % 2 else _HEAD_CHARACTERS):
            break
    return head


def _detect_separator(head: list[str], declared: bool) -> str:
    # Without the quoted parts, a line is a row and every separator is a real one.
    rows = [row for row in re.split("[\r\n]+", _QUOTED.sub(_outline, "".join(head))) if row.strip()][:200]
    if not rows:
        return ""
    if _QUOTED_AND_SPACED.fullmatch(head[0]):
        return " "
    scores = {}
    for separator in SEPARATORS:
        counts = Counter(row.count(separator) for row in rows if separator in row)
        if not counts:
            continue
        regular = max(counts.values()) / len(rows)
        named = any(_is_header(row.split(separator)) for row in rows[:10])
        # In prose a space follows the mark.
        bare = re.compile(re.escape(separator) + ("" if separator == "\t" else "(?! )"))
        tight = sum(bool(bare.search(row)) for row in rows) / len(rows)
        if not named and is_usual_name(rows[0]) and regular < (len(rows) - 1) / len(rows):
            continue
        if (
            named
            or (tight >= 0.5 and (declared or regular >= 0.8))
            or (declared and regular == 1 < len(rows))
        ):
            scores[separator] = (named, regular, tight)
    return max(scores, key=scores.__getitem__, default="")


def _outline(quoted: re.Match[str]) -> str:
    return quoted[0][1:-1] if is_usual_name(quoted[0][1:-1]) else "_"


def _is_header(cells: list[str]) -> bool:
    names = sum(map(is_usual_name, cells))
    tight = not any(cell.startswith(" ") for cell in cells)
    return len(cells) > 1 and (names > 1 or (names == 1 and tight and max(map(len, cells)) <= 40))


def _is_spaced(head: list[str], separator: str) -> bool:
    """Whether a space follows every separator, as in a file typed by hand."""
    bare = _QUOTED.sub('"', "".join(head))
    tight = re.search(re.escape(separator) + r'[^\s"]', bare)
    return bool(separator.strip()) and separator + " " in bare and not tight


def _rows(name: str, source: Iterator[str], separator: str, spaced: bool) -> Iterator[GridRow]:
    taken: list[str] = []
    put_back: deque[str] = deque()

    def next_line() -> str:
        return put_back.popleft() if put_back else next(source, "")

    def feed() -> Iterator[str]:
        """The line that was taken, then as many more as its quotes need."""
        yield taken[0]
        characters = 0
        while characters <= limits.DOCUMENT_CHARACTERS and (line := next_line()):
            characters += len(line)
            taken.append(line)
            yield line

    dialect = csv.reader((), delimiter=separator, skipinitialspace=spaced, strict=True).dialect
    alone: list[str] = []
    line_reader = csv.reader(iter(alone.pop, None), dialect)
    number = line_number = width = 0
    while line := next_line():
        number += 1
        line_number += 1
        if len(line) > limits.DOCUMENT_CHARACTERS:
            raise limits.too_long(f"Line {line_number:,} of {name}")
        cells = None
        if quoted := '"' in line:
            # Most rows end with their line, and making a reader for each would take as long as reading it.
            alone.append(line)
            try:
                cells = next(line_reader)
            except (csv.Error, IndexError):
                cells = None
        if quoted and cells is None:
            taken[:] = [line]
            try:
                cells = next(csv.reader(feed(), dialect))
            except csv.Error:
                cells = None
                # R and MySQL put a backslash before a quote, instead of doubling it.
                if '\\"' in "".join(taken):
                    put_back.extendleft(reversed(taken[1:]))
                    taken[:] = [line]
                    with suppress(csv.Error):
                        cells = next(csv.reader((each.replace('\\"', '""') for each in feed()), dialect))
            if cells is None or len(taken) > 1:
                if _quotes_are_text(taken, separator, width, cells is not None):
                    put_back.extendleft(reversed(taken[1:]))
                    cells = None
                elif cells is None:
                    raise BacaError(
                        f"A quote on line {line_number:,} of {name} is never closed, or text follows it: "
                        "close it, and double every quote inside the cell."
                    )
                else:
                    line_number += len(taken) - 1
        if cells is None:
            cells = [] if line[0] == "`" and _FENCE.fullmatch(line) else _split(line, separator, spaced)
        for cell in cells if "'" in line or len(taken) > 1 else ():
            if cell[:1] == "'":
                cells = list(map(unescape_formula, cells))
                break
        width = len(cells) or width
        yield number, cells


def _split(line: str, separator: str, spaced: bool) -> list[str]:
    line = line.rstrip("\r\n")
    cells = line.split(separator) if line else []
    return [cell.lstrip(" ") for cell in cells] if spaced else cells


def _quotes_are_text(lines: list[str], separator: str, width: int, parsed: bool) -> bool:
    """Many programs write tab-separated text without quoting, so a cell may just begin with a quote."""

    def are_rows(some: Iterable[str]) -> bool:
        return all(line.count(separator) + 1 == (width or lines[0].count(separator) + 1) for line in some)

    if parsed:
        same_ends = lines[0].endswith("\r\n") == lines[-1].endswith("\r\n")
        return separator == "\t" and width > 1 and same_ends and are_rows(lines)
    if separator == "\t":
        return are_rows(lines[:1])
    return are_rows(lines[:1]) and all(cell.count('"') % 2 == 0 for cell in lines[0].split(separator))
