"""From the cells of a label column to each document's labels."""

import ast
import json
from collections import Counter
from collections.abc import Collection, Iterable

from baca_gui.corpus.cells import cell_text
from baca_gui.corpus.labels import Labels, spelling_key
from baca_gui.corpus.reading.options import AmbiguousInput

_SEPARATORS = ("|", ";", "؛", "\n", ",", "،", "、")
_COMMAS = (",", "،", "、")
_LONGEST_LIST = 100_000


def _as_list(cell: str) -> list[str] | None:
    """A list from JSON or Parquet, or one that pandas has printed into a cell."""
    if not (cell.startswith("[") and cell.endswith("]")) or len(cell) > _LONGEST_LIST:
        return None
    # Python would join the strings of NumPy's ['a' 'b'].
    for parse, text in ((json.loads, cell), (ast.literal_eval, cell.replace("' '", "', '"))):
        try:
            items = parse(text)
        except (ValueError, SyntaxError, TypeError, RecursionError, MemoryError):
            continue
        if isinstance(items, list):
            return [cell_text(item.get("name", item) if isinstance(item, dict) else item) for item in items]
    return None


def labels_in(cell: str, separator: str) -> Labels:
    cell = cell.strip()
    parts = _as_list(cell)
    if parts is None:
        parts = cell.split(separator) if separator else [cell]
    return tuple(dict.fromkeys(filter(None, map(str.strip, parts))))


def detect_label_separator(file_name: str, cells: Collection[str]) -> str:
    """A mark separates labels if the parts turn up in other company; "Loans, cards and fees" is one class."""
    plain = [cell for cell in cells if _as_list(cell.strip()) is None]
    for separator in _SEPARATORS:
        if not any(separator in cell for cell in plain):
            continue
        values = {tuple(map(spelling_key, labels_in(cell, separator))): cell for cell in plain}
        compound = [parts for parts in values if len(parts) > 1]
        uses = Counter(part for parts in values for part in set(parts))
        recombined = [parts for parts in compound if all(uses[part] > 1 for part in parts)]
        stands_alone = any((part,) in values for parts in compound for part in parts)
        if separator not in _COMMAS and (stands_alone or recombined):
            return separator
        if recombined and 2 * len(recombined) >= len(compound):
            return separator
        if recombined:
            raise AmbiguousInput(
                f'"{values[recombined[0]]}" in {file_name} could be one label or several: give "{separator}" '
                'as the label separator, or "" for none (--label-separator).',
                "label_separator",
                (separator, ""),
            )
    return ""


def unsplit_note(classes: Iterable[str]) -> list[str]:
    for name in classes:
        if any(separator in name for separator in _SEPARATORS):
            return [
                f'"{name}" is read as one label: if it is several, give the separator (--label-separator).'
            ]
    return []
