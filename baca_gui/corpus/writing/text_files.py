"""CSV, TSV, JSON and JSON Lines."""

import json
import math
from codecs import BOM_UTF8
from collections.abc import Sequence
from contextlib import ExitStack
from itertools import repeat
from pathlib import Path
from typing import Any

from baca_gui.corpus.cells import cell_text, cell_texts, escape_formula, escape_formulas

_MAX_KEPT_NUMBERS = 100_000


class _NumberFields(dict[float | None, str]):
    """Margins and confidences recur, and finding a float's shortest digits is slow."""

    def __missing__(self, value: float | None) -> str:
        if len(self) > _MAX_KEPT_NUMBERS:
            self.clear()
        field = self[value] = escape_formula(cell_text(value))
        return field


class DelimitedSink:
    def __init__(self, path: Path, columns: list[str], closing: ExitStack, separator: str) -> None:
        self._file = closing.enter_context(path.open("wb"))
        # Without the byte-order mark, Excel takes the file for a legacy encoding.
        self._file.write(BOM_UTF8)
        self._separator, self._numbers = separator, _NumberFields()
        self.write([columns])

    def write(self, rows: list[list[Any]]) -> None:
        self.write_columns(list(zip(*rows, strict=True)))

    def write_columns(self, columns: Sequence[Sequence[Any]]) -> None:
        fields = [_fields(column, self._numbers) for column in columns]
        lines = list(map(self._separator.join, zip(*fields, strict=True)))
        if len(columns) == 1:  # An empty line would be no row at all.
            lines = [line or '""' for line in lines]
        # Line by line, since a line of plain ASCII is then only copied.
        self._file.write(b"\r\n".join([*map(str.encode, lines, repeat("utf-8"), repeat("replace")), b""]))

    def finish(self) -> list[str]:
        return []


def _fields(values: Sequence[Any], numbers: _NumberFields) -> Sequence[str]:
    """A column at a time, since what one cell of a column needs, the others mostly do too."""
    types = set(map(type, values))
    if types <= {float, type(None)}:
        return list(map(numbers.__getitem__, values))
    texts = escape_formulas(values if types == {str} else cell_texts(values))
    if not _needs_quotes("".join(texts)):
        return texts
    return ['"' + text.replace('"', '""') + '"' if _needs_quotes(text) else text for text in texts]


def _needs_quotes(text: str) -> bool:
    """For every usual separator: a spreadsheet set to another one would start a cell there."""
    return (
        "," in text
        or ";" in text
        or '"' in text
        or "\n" in text
        or "\r" in text
        or "\t" in text
        or "|" in text
    )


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
