"""What is nested in a cell, as columns named by their path, such as `data.text`."""

import ast
import json
import re
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from typing import Any, overload

from baca_gui.corpus.reading.names import Role, role_of

_SAMPLE_CELLS = 300
_MAX_PATHS = 2_000
_MAX_LITERAL = 1_000_000
_OBJECT_START = re.compile(r"""\[?\s*\{\s*(["'])""")
_WRAPPERS = ("name", "value", "values", "display_name", "displayname")
_CHOICES = ("choice", "choices", "taxonomy", "cats")
_ANSWERS = ("annotations", "completions", "responses")
# What a model suggested, what the annotator could choose from, and marks on parts of a text.
_NOT_THE_ANSWER = ("drafts", "suggestions", "options", "spans", "entities", "tokens", "relations")
_LABEL_ROLES = (Role.LABEL, Role.CATEGORY, Role.GROUPING)
_WITHDRAWN = ("was_cancelled", "cancelled", "rejected", "skipped", "discarded")
REJECTIONS = frozenset({"reject", "rejected", "ignore", "ignored", "skip", "skipped", "discard", "discarded"})


class Several(list[Any]):
    """The values that the objects of a list have at one path."""


def parsed(cell: Any) -> Any:
    """A cell that holds JSON objects as text, as those objects."""
    if type(cell) is str and cell.startswith(("{", "[")) and (found := _OBJECT_START.match(cell)):
        with suppress(ValueError, SyntaxError, TypeError, RecursionError, MemoryError):
            # pandas prints objects as Python does.
            return json.loads(cell) if found[1] == '"' else ast.literal_eval(cell[:_MAX_LITERAL])
    return cell


def has_objects(value: Any) -> bool:
    return isinstance(value, dict) or (isinstance(value, list) and bool(value) and isinstance(value[0], dict))


def is_rejected(record: dict[str, Any]) -> bool:
    said = (record.get(key) for key in ("answer", "verdict", "status"))
    return (
        any(record.get(key) is True for key in _WITHDRAWN)
        or record.get("accepted") is False
        or any(isinstance(word, str) and word.lower() in REJECTIONS for word in said)
    )


def flattened(cell: Any, name: str) -> dict[str, Any]:
    found: dict[str, list[Any]] = {}
    # A stack, since JSON in a cell may be nested to any depth.
    waiting = [(name, parsed(cell))]
    while waiting:
        path, value = waiting.pop()
        if isinstance(value, dict) and (path == name or not path.endswith(".cats")):
            waiting += [(f"{path}.{key}", inner) for key, inner in reversed(value.items())]
        elif isinstance(value, list) and has_objects(value):
            for item in reversed(value):
                if isinstance(item, dict) and not is_rejected(item):
                    # Fields that come as a list, each with its name and value, are told apart by that name.
                    keys = (item.get(key) for key in ("from_name", "name", "key", "id") if "value" in item)
                    key = next((each for each in keys if each is not None), None)
                    waiting.append((path, item) if key is None else (f"{path}.{key}", item["value"]))
        elif path != name and value is not None and value != []:
            found.setdefault(path, []).append(value)
    return {path: values[0] if len(values) == 1 else Several(values) for path, values in found.items()}


class PathColumn(Sequence[Any]):
    """The values at one path of nested cells, extracted on demand: a record may have hundreds of paths."""

    def __init__(self, path: str, source: str, cells: Sequence[Any], seen: dict[int, dict[str, Any]]) -> None:
        self.source = source
        self._path, self._cells, self._seen = path, cells, seen

    def __len__(self) -> int:
        return len(self._cells)

    def __iter__(self) -> Iterator[Any]:
        return (flattened(cell, self.source).get(self._path) for cell in self._cells)

    @overload
    def __getitem__(self, row: int) -> Any: ...
    @overload
    def __getitem__(self, row: slice) -> Sequence[Any]: ...
    def __getitem__(self, row: int | slice) -> Any:
        if isinstance(row, slice):
            return list(PathColumn(self._path, self.source, self._cells[row], {}))
        if row not in self._seen:
            self._seen[row] = flattened(self._cells[row], self.source)
        return self._seen[row].get(self._path)


def path_columns(cells: Mapping[str, Sequence[Any]]) -> dict[str, PathColumn]:
    columns: dict[str, PathColumn] = {}
    for name, values in cells.items():
        # The first filled cells, since a few of many documents may be annotated.
        first = [parsed(value) for _, value in zip(range(_SAMPLE_CELLS), filter(None, values), strict=False)]
        if 2 * sum(map(has_objects, first)) > len(first):
            some = [*first, *values[:: len(values) // _SAMPLE_CELLS + 1]]
            paths = list(dict.fromkeys(path for value in some for path in flattened(value, name)))
            seen: dict[int, dict[str, Any]] = {}
            columns |= {p: PathColumn(p, name, values, seen) for p in paths[:_MAX_PATHS] if p not in cells}
    return columns


def path_name(path: str) -> str:
    """The step that says what a path holds: "labels" in `labels.name`."""
    steps = path.split(".")
    return steps[-2] if len(steps) > 1 and steps[-1].lower() in _WRAPPERS else steps[-1]


def path_role(path: str) -> Role | None:
    name = path_name(path)
    above = path.split(".")[: -1 if path.endswith(name) else -2]
    if any(step in _NOT_THE_ANSWER or role_of(step) is Role.PREDICTION for step in above):
        return Role.PREDICTION
    role = Role.LABEL if name in _CHOICES else role_of(name)
    if role not in _LABEL_ROLES and any(step in _ANSWERS for step in above):
        # What an annotator wrote is never the document.
        return Role.PREDICTION
    owner = role_of(above[-1]) if above else None
    # The description of an author or of a label is not the document's.
    if name.lower() == "description" and owner in (*_LABEL_ROLES, Role.CONTEXT):
        return Role.CONTEXT
    return role
