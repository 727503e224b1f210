"""CSV, TSV, JSON and JSON Lines."""

import json
import math
from contextlib import ExitStack
from pathlib import Path
from typing import Any

from baca_gui.corpus.cells import cell_text, escape_formula


class DelimitedSink:
    def __init__(self, path: Path, columns: list[str], closing: ExitStack, separator: str) -> None:
        # Without the byte-order mark, Excel takes the file for a legacy encoding.
        self._file = closing.enter_context(path.open("w", encoding="utf-8-sig", errors="replace", newline=""))
        self._separator = separator
        self.write([columns])

    def write(self, rows: list[list[Any]]) -> None:
        # An empty line would be no row at all.
        lines = [self._separator.join(map(_field, row)) or '""' for row in rows]
        self._file.write("\r\n".join(lines) + "\r\n")

    def finish(self) -> list[str]:
        return []


def _field(value: Any) -> str:
    text = escape_formula(value) if type(value) is str else escape_formula(cell_text(value))
    # Quoted for every usual separator: a spreadsheet set to another one would start a cell there.
    if (
        "," in text
        or '"' in text
        or "\n" in text
        or "\r" in text
        or ";" in text
        or "\t" in text
        or "|" in text
    ):
        return '"' + text.replace('"', '""') + '"'
    return text


class JsonSink:
    def __init__(self, path: Path, columns: list[str], closing: ExitStack, lines: bool) -> None:
        self._file = closing.enter_context(path.open("w", encoding="utf-8", errors="replace", newline=""))
        self._columns = columns
        self._lines = lines
        self._started = False
        self._encode = json.JSONEncoder(ensure_ascii=False, allow_nan=False, default=cell_text).encode

    def write(self, rows: list[list[Any]]) -> None:
        records = list(map(self._record, rows))
        if self._lines:
            text = "\n".join(records) + "\n"
        else:
            text = (",\n" if self._started else "[\n") + ",\n".join(records)
        # Some programs take these three for the end of a line.
        self._file.write(
            text.replace("\x85", "\\u0085").replace("\u2028", "\\u2028").replace("\u2029", "\\u2029")
        )
        self._started = True

    def _record(self, row: list[Any]) -> str:
        record = dict(zip(self._columns, row, strict=True))
        try:
            return self._encode(record)
        except ValueError:
            return self._encode(_finite(record))

    def finish(self) -> list[str]:
        if not self._lines:
            self._file.write("\n]\n" if self._started else "[]\n")
        return []


def _finite(value: Any) -> Any:
    """JSON has no NaN, which becomes null, and no infinity, which becomes text."""
    if isinstance(value, dict):
        return {key: _finite(inner) for key, inner in value.items()}
    if isinstance(value, list | tuple):
        return [_finite(inner) for inner in value]
    if isinstance(value, float) and not math.isfinite(value):
        return cell_text(value) or None
    return value
