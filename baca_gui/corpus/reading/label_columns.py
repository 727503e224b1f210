"""Labels in several columns: a repeated column, a 0/1 column for each, or a verdict beside the label."""

import os
import re
from collections.abc import Iterator, Mapping, Sequence
from itertools import compress, groupby, islice
from typing import Any

from baca_gui.corpus.cells import cell_text
from baca_gui.corpus.reading.label_cells import labels_in, listed_labels
from baca_gui.corpus.reading.names import Role, is_unnamed, role_of
from baca_gui.corpus.reading.nested import REJECTIONS, Several
from baca_gui.corpus.reading.options import ReadOptions, find_name, matching_name
from baca_gui.corpus.report import Place, named_places
from baca_gui.wording import listed

Cells = Mapping[str, Sequence[Any]]
# Between the names of columns that hold the labels together.
JOIN = " + "
_YES = frozenset({"1", "1.0", "true", "yes", "y", "x"})
_FLAGS = _YES | {"", "0", "0.0", "false", "no", "n", "na", "n/a", "#n/a", "nan", "null"}
_WORDS = ("true", "false", "yes", "no", "y", "n")
_COUNT_NAME = re.compile(r"(?i)^(n|num)_|(^|[ _])(id|count|index)$")
_YES_OR_NO_VERDICT = re.compile(r"(?i)accepted|approved|rejected")
_VERDICTS = REJECTIONS | {"", "accept", "accepted", "approved"}
_VERDICT_NAME = re.compile(r"(?i)^(answer|verdict)$|label|annotat")


def _word(value: Any) -> str:
    return cell_text(value).strip().lower()


def _only(values: Sequence[Any], words: frozenset[str]) -> bool:
    return all(_word(value) in words for value in values)


def _odd_rows(values: Sequence[Any]) -> Iterator[int]:
    return (row for row, value in enumerate(values) if _word(value) not in _FLAGS)


def _says_yes_or_no(values: Sequence[Any]) -> bool:
    """But for a total or a slip."""
    allowed = (len(values) >= 10) + len(values) // 1000
    return next(islice(_odd_rows(values), allowed, None), None) is None


def label_parts(wanted: str, names: Sequence[str], file_name: str) -> list[str]:
    """The columns meant by a name, or by several with + or a comma between them."""
    for parts in ([wanted], wanted.split(JOIN), wanted.split("+"), wanted.split(",")):
        found = [matching_name(part, names) for part in parts]
        if None not in found:
            break
    else:
        found = [find_name(wanted, names, file_name, "label_column")]
    # The reader and pandas each number a repeated name in their own way.
    copies = re.compile("(" + "|".join(re.escape(name or "") for name in found) + r")( \(\d+\)|\.\d+)")
    return list(
        dict.fromkeys([*(name for name in found if name is not None), *filter(copies.fullmatch, names)])
    )


def flag_columns(cells: Cells, names: Sequence[str]) -> list[str]:
    """The longest run of columns that say only yes or no, if it has two."""

    def is_flag(name: str) -> bool:
        role = role_of(name)
        counts = _COUNT_NAME.search(name)
        return not (counts or role is Role.PREDICTION or is_unnamed(name)) and _says_yes_or_no(cells[name])

    runs = [list(run) for flags, run in groupby(names, is_flag) if flags]
    # An empty column stays in its run, since its first tick may come after the rows of a preview.
    longest = max(runs, key=lambda run: len(_in_use(cells, run)), default=[])
    ticked = any(_word(value) in _YES for name in longest for value in cells[name])
    return longest if ticked and len(_in_use(cells, longest)) > 1 else []


def _in_use(cells: Cells, names: list[str]) -> list[str]:
    return [name for name in names if any(_word(value) in _FLAGS for value in cells[name] if _word(value))]


def flags_are_labels(cells: Cells, flags: list[str]) -> bool:
    """As against facts about a document, such as whether it is a reply and whether its author is verified."""
    flags = _in_use(cells, flags)
    rows = [list(map(_word, row)) for _, *row in zip(range(5000), *(cells[n] for n in flags), strict=False)]
    ticks = [sum(word in _YES for word in row) for row in rows]
    if set(ticks) == {1}:
        return True
    if len(flags) < 3 or any(re.match(r"(?i:is|has)[_ A-Z]", name) for name in flags):
        return False
    return not any(word in _WORDS for row in rows for word in row) or ticks.count(0) <= len(ticks) / 10


def _class_names(flags: list[str], in_use: list[bool]) -> list[str]:
    """Without the "label_" or "cats." that all of them begin with."""
    shared = re.match(r".*[._:=]", os.path.commonprefix(list(compress(flags, in_use))))  # noqa: RUF071
    prefix = shared[0] if shared and (shared[0][-1] != "_" or role_of(shared[0])) else ""
    return [name.removeprefix(prefix) or name for name in flags]


def _positions_of_ones(values: Sequence[Any]) -> list[Any]:
    """Empty unless each cell is a vector such as [0, 1, 0], whose numbers are no labels themselves."""
    vectors = []
    for value in values:
        text = cell_text(value).strip()
        vectors.append(listed_labels(text) or [] if text else [])
        if text and (len(vectors[-1]) < 2 or not {"0", "1", "0.0", "1.0"}.issuperset(vectors[-1])):
            return []
    if len(set(map(len, filter(None, vectors)))) != 1:
        return []
    return [[place for place, mark in enumerate(vector) if mark in _YES] or None for vector in vectors]


def _rejections(name: str) -> frozenset[str]:
    return REJECTIONS | (_YES if "rejected" in name.lower() else {"0", "false", "no"})


def verdict_columns(cells: Cells, names: Sequence[str]) -> list[str]:
    return [
        name
        for name in names
        if _only(cells[name], _VERDICTS | _FLAGS if _YES_OR_NO_VERDICT.search(name) else _VERDICTS)
        and not _rejections(name).isdisjoint(map(_word, cells[name]))
    ]


class LabelSource:
    """One value a document, from however many columns."""

    def __init__(
        self, file_name: str, cells: Cells, label: str, options: ReadOptions, text: Sequence[str]
    ) -> None:
        self.parts = label_parts(label, list(cells), file_name)
        self._notes: list[str] = []
        self._odd: list[int] = []
        columns = [list(cells[name]) for name in self.parts]
        self.values = columns[0]
        if len(columns) > 1 and all(map(_says_yes_or_no, columns)):
            classes = _class_names(self.parts, [any(map(_word, column)) for column in columns])
            self._odd = sorted({row for column in columns for row in _odd_rows(column)})
            self.values = [
                [name for name, value in zip(classes, row, strict=True) if _word(value) in _YES] or None
                for row in zip(*columns, strict=True)
            ]
            self._notes.append(f"Each of the columns {listed(self.parts)} is a class (--label-column).")
        elif len(columns) == 1 and (positions := _positions_of_ones(self.values)):
            self.values = positions
            self._notes.append(f'Each place in the lists of "{label}" is a class, counted from 0.')
        elif len(columns) > 1:
            separator = options.label_separator or ""
            self.values = [
                [label for value in row for label in labels_in(cell_text(value), separator)] or None
                for row in zip(*columns, strict=True)
            ]
            self._notes.append(f"Took the labels of all the columns {listed(self.parts)}.")
        others = [
            name
            for name, column in cells.items()
            if type(column) is list and name not in (*self.parts, *text)
        ]
        # Those that a user may choose, and the one that is used.
        self.verdicts = verdict_columns(cells, others)
        self.verdict = options.verdict_column
        if self.verdict is None:
            self.verdict = next(filter(_VERDICT_NAME.search, self.verdicts), None)
        elif self.verdict:
            self.verdict = find_name(self.verdict, list(cells), file_name, "verdict_column")
        refusals = _rejections(self.verdict or "")
        self._rejected = [
            row for row, v in enumerate(cells[self.verdict] if self.verdict else ()) if _word(v) in refusals
        ]
        for row in self._rejected:
            self.values[row] = None

    def notes(self, places: Sequence[Place], unit: str) -> list[str]:
        notes = list(self._notes)
        if self._odd:
            where = named_places([places[row] for row in self._odd], unit)
            notes.append(f"Cells that say neither yes nor no give no label: {where}.")
        if self._rejected:
            where = named_places([places[row] for row in self._rejected], unit)
            notes.append(f'Left out the labels that "{self.verdict}" rejects (--verdict-column): {where}.')
        elif self.verdict is None and self.verdicts:
            notes.append(
                f'All labels are kept: if "{self.verdicts[0]}" rejects some, choose it (--verdict-column).'
            )
        if Several in map(type, self.values) and (
            disputed := [place for place, value in zip(places, self.values, strict=True) if _differ(value)]
        ):
            notes.append(
                f"Annotations differ, and all their labels are taken: {named_places(disputed, unit)}."
            )
        return notes


def _differ(value: Any) -> bool:
    lists = type(value) is Several and all(isinstance(each, list) for each in value)
    return lists and len({frozenset(map(cell_text, each)) for each in value}) > 1
