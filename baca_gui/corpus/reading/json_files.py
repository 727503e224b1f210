"""JSON Lines, and the usual shapes of a table in one JSON value."""

import json
import re
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from functools import partial
from typing import Any

from baca_gui.corpus.cells import cell_texts
from baca_gui.corpus.reading import limits
from baca_gui.corpus.reading.grid import table_from_grid
from baca_gui.corpus.reading.names import Role, is_usual_name, role_of
from baca_gui.corpus.reading.options import AmbiguousInput, find_name
from baca_gui.corpus.reading.streams import TextFile
from baca_gui.corpus.reading.table import Request, Row, SourceTable
from baca_gui.errors import BacaError
from baca_gui.wording import listed

_OBJECTS_ON_LINES = re.compile(r"\s*\{[^\r\n]*\}[ \t]*[\r\n]\s*\{")
_SPREAD_OVER_LINES = re.compile(r"\s*(\[|\{\s*[\r\n])")
_SURROGATE_ESCAPE = re.compile(r"\\u[dD][89a-fA-F]")
# Group 1 is half an emoji, as left by a program that cut a text short. No file could hold it.
_ESCAPES = re.compile(r"\\\\|\\ud[89ab]\w\w\\ud[c-f]\w\w|(\\ud[89a-f]\w\w)", re.IGNORECASE)
_SPACE = re.compile(r"\s*")


def open_json(request: Request, file: TextFile, lines_declared: bool) -> SourceTable:
    start = next(file.chunks(), "")
    if _OBJECTS_ON_LINES.match(start) or (lines_declared and not _SPREAD_OVER_LINES.match(start)):
        return _open_lines(request, file)
    return _open_whole(request, file)


def _open_lines(request: Request, file: TextFile) -> SourceTable:
    return table_of_records(request, file, partial(_line_values, file), "line")


def table_of_records(
    request: Request, file: TextFile, records: Callable[[], Iterable[tuple[int, Any]]], unit: str
) -> SourceTable:
    """`records` reads the file from its start, and numbers each object."""
    table = SourceTable(file.name, [], iter(()), request.options, lambda _: file.fraction(), unit=unit)
    if request.streaming:
        # A key may first appear on the last line, and a header cannot be widened once it is written.
        for count, _ in enumerate(_rows(table, records())):
            if not count % 256:
                request.progress.report("Finding the columns", file.fraction())
    table.rows = _rows(table, records())
    return table


def _line_values(file: TextFile) -> Iterator[tuple[int, Any]]:
    decode = json.JSONDecoder(strict=False).raw_decode
    for number, line in enumerate(file.lines(), 1):
        if line := line.strip(" \t\r\n\ufeff"):
            try:
                line = _mended(line)
                value, end = decode(line)
                if end < len(line):
                    raise json.JSONDecodeError("Extra data", line, end)
            except (ValueError, RecursionError) as error:
                raise _refusal(file.name, error, number) from None
            yield number, value


def _mended(text: str) -> str:
    if "\\" in text and _SURROGATE_ESCAPE.search(text):
        return _ESCAPES.sub(lambda escape: "\ufffd" if escape[1] else escape[0], text)
    return text


def _refusal(name: str, error: Exception, line: int | None = None) -> BacaError:
    if isinstance(error, RecursionError):
        return _too_deep(name)
    line = line or getattr(error, "lineno", 1)
    cause = getattr(error, "msg", "a number is too long").removesuffix(" at").removesuffix(" starting")
    return BacaError(f"Line {line:,} of {name} is not valid JSON ({cause}): correct it, or export it again.")


def _too_deep(name: str) -> BacaError:
    return BacaError(
        f"{name} is nested deeper than the limit of {limits.JSON_DEPTH} levels: "
        "give each document as one flat object."
    )


def _check_depth(name: str, values: Iterable[Any]) -> None:
    for _ in range(limits.JSON_DEPTH):
        nested = [value for value in values if type(value) in (list, dict)]
        if not nested:
            return
        values = [inner for value in nested for inner in (value.values() if type(value) is dict else value)]
    raise _too_deep(name)


def _rows(table: SourceTable, values: Iterable[tuple[int, Any]]) -> Iterator[Row]:
    columns = table.columns
    for number, record in values:
        if type(record) is str:
            record = {"text": record}
        elif type(record) is not dict:
            _check_depth(table.name, [record])
            raise BacaError(
                f"{table.unit.capitalize()} {number:,} of {table.name} is no JSON object: "
                'write each document as {"text": ..., "label": ...}.'
            )
        if list(record) == columns:
            cells = list(record.values())
        else:
            known = set(columns)
            columns += [key for key in record if key not in known]
            limits.check_columns(table.name, len(columns))
            cells = list(map(record.get, columns))
        for cell in cells:
            if type(cell) is list or type(cell) is dict:
                _check_depth(table.name, cells)
                break
        yield number, cells


def _open_whole(request: Request, file: TextFile) -> SourceTable:
    values = _whole_values(request, file)
    value = values[0] if len(values) == 1 else values
    lists = _record_lists(value) if isinstance(value, dict) else {}
    chosen = ambiguity = None
    if lists:
        with_text = [
            key for key, found in lists.items() if set(map(role_of, found[0])) & {Role.TEXT, Role.BODY}
        ]
        named = with_text or list(lists)
        wanted = request.options.sheet
        chosen = find_name(wanted, list(lists), file.name, "sheet") if wanted else named[0]
        if len(named) > 1 and not wanted:
            message = f"{file.name} holds the lists {listed(named)}: choose one (--sheet)."
            ambiguity = AmbiguousInput(message, "sheet", named)
        value = lists[chosen]
    records = _records(value) if isinstance(value, dict) else value if isinstance(value, list) else [value]

    def fraction(rows: int) -> float:
        return rows / max(len(records), 1)

    if records and all(type(record) is list for record in records):
        _check_depth(file.name, records)
        table = table_from_grid(request, enumerate(records, 1), request.options, fraction)
        table.adjustable = ("header_row",)
    else:
        table = SourceTable(file.name, [], iter(()), request.options, fraction)
        if request.streaming:
            deque(_rows(table, enumerate(records, 1)), 0)
        table.rows = _rows(table, enumerate(records, 1))
    table.unit = "record"
    if len(lists) > 1:
        table.sheets, table.ambiguity, table.adjustable = tuple(lists), ambiguity, ("sheet",)
        table.options = replace(table.options, sheet=chosen)
        table.notes.append(f'Read the list "{chosen}", and not {listed(k for k in lists if k != chosen)}.')
    return table


def _whole_values(request: Request, file: TextFile) -> list[Any]:
    chunks = []
    characters = 0
    for chunk in file.chunks():
        request.progress.report("Opening the file", file.fraction())
        chunks.append(chunk)
        characters += len(chunk)
        if characters > limits.JSON_CHARACTERS:
            raise BacaError(
                f"{file.name} is larger than the limit of {limits.JSON_CHARACTERS // 10**6} MB for JSON: "
                "save it as JSON Lines or CSV."
            )
    text = _mended("".join(chunks))
    chunks.clear()

    def checked(record: dict[str, Any]) -> dict[str, Any]:
        # Coming back to Python for each object also lets other threads run.
        request.progress.check()
        return record

    decode = json.JSONDecoder(strict=False, object_hook=checked).raw_decode
    values = []
    end = 0
    try:
        while (space := _SPACE.match(text, end)) and space.end() < len(text):
            value, end = decode(text, space.end())
            values.append(value)
    except (ValueError, RecursionError) as error:
        raise _refusal(file.name, error) from None
    return values


def _record_lists(value: dict[str, Any]) -> dict[str, list[Any]]:
    """The lists of objects in a wrapper such as {"tickets": [...], "next_page": null}."""
    own = [value, *(inner for inner in value.values() if isinstance(inner, dict))]
    if any(isinstance(each.get("text"), str) for each in own):
        return {}  # One document, with its annotations or comments.
    lists = {}
    for key, inner in value.items():
        for name, member in inner.items() if isinstance(inner, dict) else [("", inner)]:
            if isinstance(member, list) and member and isinstance(member[0], dict):
                lists[f"{key}.{name}" if name else key] = member
    return lists


def _records(value: dict[str, Any]) -> list[Any]:
    """The ways in which pandas and others put a table into one object."""
    members = list(value.values())
    if isinstance(value.get("columns"), list) and isinstance(value.get("data"), list):
        names = cell_texts(value["columns"])
        return [dict(zip(names, row, strict=False)) if type(row) is list else row for row in value["data"]]
    if members and all(type(member) is list for member in members):
        keys_are_columns = len(members) == 1 or any(role_of(key) in (Role.TEXT, Role.LABEL) for key in value)
        keys_are_columns |= any(len(set(cell_texts(member))) < len(member) for member in members)
        if keys_are_columns and len(set(map(len, members))) == 1:
            return [dict(zip(value, row, strict=True)) for row in zip(*members, strict=True)]
        return [{"text": text, "label": label} for label, texts in value.items() for text in texts]
    if members and all(type(member) is dict for member in members):
        if any(map(is_usual_name, members[0])) or all(map(str.isdigit, value)):
            return [{"key": key} | member for key, member in value.items()]
        rows = dict.fromkeys(row for member in members for row in member)
        return [{name: cells.get(row) for name, cells in value.items()} for row in rows]
    return [value] if value else []
