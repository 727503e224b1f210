"""What each row of an edited rule table asks for, compared with the model that was exported."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import NamedTuple

from baca_gui.corpus.labels import spelling_key
from baca_gui.corpus.reading import PlainTable
from baca_gui.corpus.report import Place
from baca_gui.errors import BacaError
from baca_gui.progress import Progress
from baca_gui.project.rule_cells import is_rendering_of, number_in, same_weight, switch_in
from baca_gui.project.rule_commands import HEAVIEST, typed_rule
from baca_gui.project.rule_table import rule_columns
from baca_gui.project.state import State
from baca_gui.rules.expression import Expression
from baca_gui.rules.model import Model
from baca_gui.rules.rule_set import Flag

# As plain numbers, because arithmetic on flags is slow and there may be a million rows.
_OFF, _PINNED, _WRITTEN, _FIXED, _ALWAYS, _OTHERWISE = map(
    int, (Flag.OFF, Flag.PINNED, Flag.WRITTEN, Flag.FIXED, Flag.ALWAYS, Flag.OTHERWISE)
)
Cells = Mapping[str, str]


class RowError(NamedTuple):
    row: Place
    rule: str
    message: str


class Values(NamedTuple):
    weight: float
    """NaN for a new rule whose weight is to be fitted."""
    flags: int
    notes: str


class NewRule(NamedTuple):
    label: str
    expression: Expression
    values: Values


@dataclass
class Wanted:
    """Rules of the exported model go by their row in it."""

    kept: set[int] = field(default_factory=set)
    changed: dict[int, Values] = field(default_factory=dict)
    new: list[NewRule] = field(default_factory=list)
    priorities: dict[int, float] = field(default_factory=dict)
    """By id, for the "always" rules that state one."""
    errors: list[RowError] = field(default_factory=list)
    untraced: bool = False
    """Whether a row with an error could be any rule's, so that no rule is known to be deleted."""


def wanted_by(table: PlainTable, state: State, model: Model, progress: Progress) -> Wanted:
    comparison = _Comparison(state, model)
    header = list(map(spelling_key, table.header))
    for done, (place, row) in enumerate(zip(table.numbers, table.rows, strict=True)):
        if not done % 100:
            progress.report("Comparing the rules", done / len(table.rows))
        comparison.add(place, dict(zip(header, row, strict=True)))
    return comparison.finished()


class _Comparison:
    def __init__(self, state: State, model: Model) -> None:
        self._state = state
        columns = rule_columns(model)
        self._texts, self._labels = columns["rule"], columns["class"]
        self._ids: list[int] = model.rules.ids.tolist()
        self._values = list(map(Values, columns["weight"], model.rules.flags.tolist(), columns["note"]))
        self._by_id = {rule_id: row for row, rule_id in enumerate(self._ids)}
        self._by_id_cell = {cell: row for row, cell in enumerate(columns["id"])}
        self._by_text: dict[str | float, list[int]] = {}
        for row, text in enumerate(self._texts):
            self._by_text.setdefault(_likeness(text), []).append(row)
        self._places: dict[int, Place] = {}
        self._otherwise_rows: list[tuple[Place, Cells, NewRule]] = []
        self._wanted = Wanted()

    def add(self, place: Place, cells: Cells) -> None:
        try:
            self._read(place, cells)
        except BacaError as error:
            self._refuse(place, cells, str(error))

    def finished(self) -> Wanted:
        """A model has one OTHERWISE rule, and which that is depends on all the rows."""
        taken = any(self._values[row].flags & _OTHERWISE for row in self._wanted.kept)
        for place, cells, rule in self._otherwise_rows:
            if taken:
                self._refuse(place, cells, "There can be one OTHERWISE rule: remove this row or the other.")
            else:
                self._wanted.new.append(rule)
            taken = True
        self._wanted.errors.sort()
        return self._wanted

    def _refuse(self, place: Place, cells: Cells, message: str) -> None:
        source = self._source(cells)
        rows = {source, self._exported_row(cells, source)}
        self._wanted.kept.update(row for row in rows if row is not None)
        is_added = "id" in cells and not cells["id"].strip()
        self._wanted.untraced |= rows == {None} and not is_added
        self._wanted.errors.append(RowError(place, cells["rule"], message))

    def _source(self, cells: Cells) -> int | None:
        """The rule that this row was exported for, whatever it has become."""
        return self._by_id_cell.get(cells.get("id", "").strip().lower())

    def _exported_row(self, cells: Cells, source: int | None) -> int | None:
        """Found by its text: a mined word that is stemmed again need not give the same stem."""
        text, label = cells["rule"], cells["class"]

        def fits(row: int) -> bool:
            return is_rendering_of(self._texts[row], text) and is_rendering_of(self._labels[row], label)

        if source is not None and fits(source):
            return source
        rows = list(filter(fits, self._by_text.get(_likeness(text), ())))
        return max(rows, key=lambda row: (self._texts[row] == text, self._labels[row] == label), default=None)

    def _read(self, place: Place, cells: Cells) -> None:
        source = self._source(cells)
        row = self._exported_row(cells, source)
        if row is None:
            rule = typed_rule(self._state, *self._as_typed(cells, source))
            rule_id = int(rule.ids[0])
            row = self._by_id.get(rule_id)
        else:
            rule_id = self._ids[row]
        if row is not None:
            self._wanted.kept.add(row)
        if rule_id in self._places:
            raise BacaError(f"Row {self._places[rule_id]} has the same rule and class: remove one of them.")
        priority = _number(cells, "priority")
        if row is not None:
            if (values := _values(cells, self._values[row])) != self._values[row]:
                self._wanted.changed[row] = values
        else:
            # As in the window, a rewritten rule inherits from the one that it replaces.
            base = Values(math.nan, 0, "") if source is None else self._values[source]
            base = base._replace(flags=base.flags & ~_OTHERWISE | int(rule.flags[0]) | _WRITTEN)
            if not cells.get("weight", "x").strip():
                base = base._replace(weight=math.nan)
            new = NewRule(rule.label(0), rule.expression(0), _values(cells, base))
            if base.flags & _OTHERWISE:
                self._otherwise_rows.append((place, cells, new))
            else:
                self._wanted.new.append(new)
        self._places[rule_id] = place
        if priority is not None:
            self._wanted.priorities[rule_id] = priority

    def _as_typed(self, cells: Cells, source: int | None) -> tuple[str, str]:
        """The rule and its class, with whichever was not edited as it was exported."""
        text, label = cells["rule"], cells["class"]
        if source is not None and is_rendering_of(self._texts[source], text):
            text = self._texts[source]
        known = self._state.classes
        if label not in known:
            label = next((name for name in known if is_rendering_of(name, label)), label)
        return text, label


def _likeness(text: str) -> str | float:
    """Shared by a text and what a spreadsheet makes of it, and by few others."""
    number = number_in(text)
    return text.strip().lower() if number is None else float(f"{number:.5e}")


def _number(cells: Cells, column: str) -> float | None:
    cell = cells.get(column, "").strip()
    number = number_in(cell) if cell else None
    if cell and number is None:
        raise BacaError(f'The {column} "{cell[:40]}" is not a number: write one, or leave the cell empty.')
    return number


def _values(cells: Cells, base: Values) -> Values:
    """A column that is missing changes nothing."""
    weight, flags, note = base
    for column, flag in (("on", _OFF), ("pinned", _PINNED), ("always", _ALWAYS)):
        if column in cells:
            inverted = flag == _OFF
            is_set = switch_in(cells[column], column, blank=inverted) != inverted
            flags = flags | flag if is_set else flags & ~flag

    # FALSE releases no weight: it still stands beside a typed one when a table is imported a second time.
    if switch_in(cells.get("fixed", ""), "fixed", blank=False):
        flags |= _FIXED
    typed = _number(cells, "weight")
    if typed is None:
        if "weight" in cells or math.isnan(weight):
            flags &= ~_FIXED
    elif not same_weight(weight, typed):
        if abs(typed) > HEAVIEST:
            raise BacaError(f"A weight is a number from {-HEAVIEST:g} to {HEAVIEST:g}.")
        weight, flags = typed, flags | _FIXED

    if "note" in cells and not is_rendering_of(note, cells["note"]):
        note = cells["note"]
    # Otherwise retraining could take the rule away, and its note with it.
    if note and not flags & (_WRITTEN | _FIXED | _ALWAYS):
        flags |= _PINNED
    return Values(weight, flags, note)
