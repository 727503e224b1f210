"""Which rule each row of an edited table stands for, and what its cells say."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from baca_gui.corpus.labels import spelling_key
from baca_gui.corpus.reading import PlainTable
from baca_gui.corpus.report import Place
from baca_gui.errors import BacaError
from baca_gui.progress import Progress
from baca_gui.project.editing import rule_commands
from baca_gui.project.state import State
from baca_gui.rules.merge import RulesVersion, Wording
from baca_gui.rules.rule_set import Flag
from baca_gui.serving.export_record import COLUMN, ExportRecord, checksum, record_in
from baca_gui.serving.rule_cells import id_in, is_converted, is_rendering_of, number_in, switch_in


class RowError(NamedTuple):
    row: Place
    rule: str
    message: str


@dataclass(slots=True)
class SheetRow:
    place: Place
    cells: dict[str, str]
    record: ExportRecord | None
    source: int | None
    """The rule that the row was exported for, whatever it has become."""
    rule_id: int | None = None
    """The rule that it names now."""
    wording: Wording = Wording("", "")
    stated: dict[str, Any] = field(default_factory=dict)
    """Its numbers and switches by column, without the empty ones."""
    error: str = ""


def identify(rows: list[SheetRow], state: State, ours: RulesVersion, progress: Progress) -> None:
    """Fills in each row's rule and values, or its error."""
    finder = _RuleFinder(state, ours, rows)
    places: dict[int, Place] = {}
    for done, row in enumerate(rows):
        if not done % 100:
            progress.report("Comparing the rules", done / len(rows))
        try:
            row.rule_id, row.wording = finder.rule_of(row)
            if (first := places.setdefault(row.rule_id, row.place)) != row.place:
                raise BacaError(f"Row {first} has the same rule and class: remove one of them.")
            row.stated = _stated(row.cells)
        except BacaError as error:
            row.error = str(error)


def table_rows(table: PlainTable) -> Iterator[SheetRow]:
    header = list(map(spelling_key, table.header))
    for place, values in zip(table.numbers, table.rows, strict=True):
        cells = dict(zip(header, values, strict=True))
        record = record_in(cells.get(COLUMN, ""))
        yield SheetRow(place, cells, record, record.rule_id if record else id_in(cells.get("id", "")))


def _stated(cells: Mapping[str, str]) -> dict[str, Any]:
    stated: dict[str, Any] = {}
    for column in ("weight", "priority"):
        if cell := cells.get(column, "").strip():
            stated[column] = number_in(cell)
            if stated[column] is None:
                raise BacaError(
                    f'The {column} "{cell[:40]}" is not a number: write one, or leave the cell empty.'
                )
    rule_commands.check_weight(stated.get("weight", 0))
    for column in ("on", "always", "pinned", "fixed"):
        if cells.get(column, "").strip():
            stated[column] = switch_in(cells[column], column)
    return stated


class _RuleFinder:
    """Finds a row's rule by its text before parsing it, since a mined word may stem differently if typed."""

    def __init__(self, state: State, ours: RulesVersion, rows: list[SheetRow]) -> None:
        self._state = state
        deleted = RulesVersion.of(state.edits.rules.take(state.edits.rules.has(Flag.DELETED)))
        self._wordings = {each: rule.wording for each, rule in {**deleted.rules, **ours.rules}.items()}
        self._exported = {(row.record.text, row.record.label): row.record for row in rows if row.record}
        self._by_text: dict[str | float, list[int]] = {}
        self._new_classes: dict[str, str] = {}

    def rule_of(self, row: SheetRow) -> tuple[int, Wording]:
        text, label = row.cells["rule"], self._class_in(row.cells["class"])
        known = self._wordings.get(row.source or 0)
        if known and is_rendering_of(known.text, text):
            text = known.text
        wording = Wording(text, label)
        if row.source and wording == known:
            return row.source, wording
        if record := self._exported.get((checksum(text), checksum(label))):
            return record.rule_id, wording
        if row.record and not known and row.record.label == checksum(label) and is_converted(text):
            return row.record.rule_id, wording
        if (found := self._in_project(wording)) is not None:
            return found, self._wordings[found]
        label = rule_commands.class_named(self._state, label)
        label = self._new_classes.setdefault(spelling_key(label), label)
        return int(rule_commands.typed_rule(self._state, text, label).ids[0]), Wording(text.strip(), label)

    def _class_in(self, cell: str) -> str:
        classes = self._state.classes
        return (
            cell if cell in classes else next((name for name in classes if is_rendering_of(name, cell)), cell)
        )

    def _in_project(self, wording: Wording) -> int | None:
        if not self._by_text:
            for rule_id, each in self._wordings.items():
                self._by_text.setdefault(_likeness(each.text), []).append(rule_id)
        fitting = (
            rule_id
            for rule_id in self._by_text.get(_likeness(wording.text), ())
            if self._wordings[rule_id].label == wording.label
            and is_rendering_of(self._wordings[rule_id].text, wording.text)
        )
        return max(fitting, key=lambda rule_id: self._wordings[rule_id] == wording, default=None)


def _likeness(text: str) -> str | float:
    """A lookup key that survives what a spreadsheet does to a cell's text."""
    number = number_in(text)
    return text.strip().lower() if number is None else float(f"{number:.5e}")
