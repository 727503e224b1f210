"""From the cells of a label column to each document's labels."""

import ast
import json
import re
from collections import Counter
from collections.abc import Collection, Iterable, Iterator
from typing import Any

from baca_gui.corpus.cells import cell_text
from baca_gui.corpus.labels import Labels, spelling_key
from baca_gui.corpus.reading.names import Role, role_of
from baca_gui.corpus.reading.nested import is_rejected
from baca_gui.corpus.reading.options import AmbiguousInput

_SEPARATORS = ("|", ";", "؛", "\n", ",", "،", "、", "#")
_COMMAS = (",", "،", "、")
_MAX_LIST_LENGTH = 100_000
_LABEL_KEYS = ("choices", "labels", "label", "name", "value", "result", "text", "title")
# Lists as Python, Java, NumPy, PostgreSQL and R print them.
_BRACKETED = re.compile(r"""\[([^\[\]]*)\]|\{([^{}:]*)\}|c\((".*")\)|\((['"].*)\)""", re.DOTALL)
_ITEM = re.compile(r"""\s*(?:"([^"]*)"|'([^']*)'|([^,;|]+))""")
# What a failed formula leaves, in any language.
FORMULA_ERROR = re.compile(r"#(N/?[AVDB]|Н/Д|YOK|[¡¿]?[^\W\da-z]{3}[^\sa-z]{0,12}[!?])|Err:5\d\d")


def _literal(cell: str) -> Any:
    # Python would join the strings of NumPy's ['a' 'b'].
    for parse, text in (
        (json.loads, cell),
        (ast.literal_eval, re.sub(r"""(?<=[^\[,\s]['"])\s+(?=['"])""", ", ", cell)),
    ):
        try:
            return parse(text)
        except (ValueError, SyntaxError, TypeError, RecursionError, MemoryError):
            continue
    return None


def _named_in(value: Any) -> Iterator[str]:
    """Raises ValueError for an object that does not say which of its values is the label."""
    if isinstance(value, list) and list(map(type, value)) == [int, int, str]:
        # A label on a part of the text, with its start and end.
        yield value[2]
    elif isinstance(value, list | tuple | set):
        for item in sorted(value, key=str) if isinstance(value, set) else value:
            yield from _named_in(item)
    elif not isinstance(value, dict):
        yield cell_text(value)
    elif len(value) != 1 or not value.keys() & {"label", "labels", "value"}:
        if all(mark is None or (isinstance(mark, int | float) and 0 <= mark <= 1) for mark in value.values()):
            yield from (str(name) for name, mark in value.items() if mark and mark >= 0.5)
        elif not is_rejected(value):
            keys = [key for key in _LABEL_KEYS if key in value] or [
                key for key in value if len(value) == 1 or role_of(str(key)) in (Role.LABEL, Role.CATEGORY)
            ]
            if not keys or (len(keys) > 1 and keys[0] not in _LABEL_KEYS):
                raise ValueError
            yield from _named_in(value[keys[0]])
    else:
        yield from _named_in(list(value.values()))


def listed_labels(cell: str, separator: str = "") -> list[str] | None:
    """None unless the cell holds a list or an object of labels, from JSON or as some program prints one."""
    if cell[-1:] not in ("]", "}", ")") or len(cell) > _MAX_LIST_LENGTH:
        return None
    if cell[0] in "[{" and isinstance(value := _literal(cell), list | dict | set):
        try:
            return list(_named_in(value))
        except (ValueError, RecursionError):
            return None
    if not (found := _BRACKETED.fullmatch(cell)):
        return None
    inside = "".join(found.groups(""))
    if separator and separator in inside:
        return inside.split(separator)
    if re.fullmatch(r"[\d\s.-]+", inside):
        return [number.rstrip(".") for number in inside.split()]
    return ["".join(item) for item in _ITEM.findall(inside)]


def labels_in(cell: str, separator: str) -> Labels:
    cell = cell.strip()
    if FORMULA_ERROR.fullmatch(cell):
        return ()
    parts = listed_labels(cell, separator)
    if parts is None and cell.startswith("__label__") and not separator:
        parts = cell.split("__label__")
    if parts is None:
        parts = cell.split(separator) if separator else [cell]
    return tuple(dict.fromkeys(filter(None, map(str.strip, parts))))


def detect_label_separator(file_name: str, cells: Collection[str]) -> str:
    """A mark separates labels if the parts turn up in other company; "Loans, cards and fees" is one class."""
    plain = [cell for cell in cells if listed_labels(cell.strip()) is None]
    for separator in _SEPARATORS:
        if not any(separator in cell for cell in plain):
            continue
        values = {tuple(map(spelling_key, labels_in(cell, separator))): cell for cell in plain}
        compound = [parts for parts in values if len(parts) > 1]
        uses = Counter(part for parts in values for part in set(parts))
        recombined = [parts for parts in compound if all(uses[part] > 1 for part in parts)]
        stands_alone = any((part,) in values for parts in compound for part in parts)
        if separator == "#":
            # Not as in "C#", "Issue #2", or "FOOD#PRICE", whose parts never come alone.
            swapped = {parts[0] for parts in compound} & {parts[-1] for parts in compound}
            if (stands_alone or swapped) and not any(
                re.search(r"\s#|#(?!\w)", cell) for cell in plain if "#" in cell[1:]
            ):
                return separator
            continue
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
    classes = list(classes)
    known = set(classes)
    for name in classes:
        parts = re.split(r"\s*[/+&]\s*|\s+", name)
        if re.search(r"[|;؛\n,،、]|\w#\w", name) or (len(parts) > 1 and known.issuperset(parts)):
            return [
                f'"{name}" is read as one label: if it is several, give the separator (--label-separator).'
            ]
    return []
