"""Rows and columns, whichever format they come from."""

from collections.abc import Callable, Iterator
from contextlib import ExitStack
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from baca_gui.corpus.cells import cell_text
from baca_gui.corpus.reading import limits
from baca_gui.corpus.reading.encodings import REPLACEMENT, damage_note
from baca_gui.corpus.reading.options import AmbiguousInput, ReadOptions
from baca_gui.corpus.reading.streams import TextFile
from baca_gui.corpus.report import Place
from baca_gui.progress import Progress

Row = tuple[Place, list[Any]]
# What is looked at before a layout is chosen.
SAMPLE_ROWS = 1_000
SAMPLE_CHARACTERS = 2_000_000


@dataclass(frozen=True)
class Request:
    """A file to open, and what it is opened for."""

    path: Path
    options: ReadOptions
    progress: Progress
    closing: ExitStack
    # The columns of the file that a model was trained on, preferred where this file has them.
    expected: ReadOptions = ReadOptions()
    # Only the first rows will be read.
    glance: bool = False
    # Rows are passed on as they come: all columns must be known at once, and labels are of no interest.
    streaming: bool = False
    # No corpus, but a table that is known to have a header.
    plain: bool = False

    def text_file(self) -> TextFile:
        return TextFile(self.path, self.options.encoding, self.glance, self.progress, self.closing)


@dataclass
class SourceTable:
    name: str
    # JSON may add columns while it is read, so an early row can be shorter than this.
    columns: list[str]
    rows: Iterator[Row]
    # As far as the format resolves them.
    options: ReadOptions
    # The share read, given the number of rows so far.
    fraction: Callable[[int], float | None]
    # The options that this format has, beside those for choosing columns.
    adjustable: tuple[str, ...] = ()
    unit: str = "row"
    sheets: tuple[str, ...] = ()
    ambiguity: AmbiguousInput | None = None
    # These two are complete once the last row is read.
    notes: list[str] = field(default_factory=list)
    skipped: dict[str, str] = field(default_factory=dict)
    # Parquet's own type for each column.
    types: dict[str, Any] = field(default_factory=dict)
    # False for a format with many fields of its own, where only a column called "label" is one.
    guess_label: bool = True
    # Whether the rows so far may hold letters that could not be decoded, and the rows that do.
    suspect: Callable[[], bool] = bool
    damaged: list[Place] = field(default_factory=list)
    rows_read: int = 0
    characters_read: int = 0

    def take(self, max_rows: int, max_characters: int, progress: Progress) -> list[Row]:
        """The next rows, all as wide as the table. None are left when this is empty."""
        taken: list[Row] = []
        characters = checked = 0
        for row in self.rows:
            taken.append(row)
            size = 0
            for cell in row[1]:
                size += len(cell) if type(cell) is str else 8
            if size > limits.DOCUMENT_CHARACTERS:
                raise limits.too_long(f"{self.unit.capitalize()} {row[0]} of {self.name}")
            characters += size
            if len(taken) == max_rows or characters >= max_characters:
                break
            if characters > checked + 500_000:
                checked = characters
                progress.check()
        if self.suspect():
            self.damaged += [
                place
                for place, cells in taken
                for cell in cells
                if REPLACEMENT in (cell if type(cell) is str else cell_text(cell))
            ]
        self.rows_read += len(taken)
        self.characters_read += characters
        width = len(self.columns)
        for _, cells in taken:
            if len(cells) < width:
                cells += [None] * (width - len(cells))
        return taken

    def all_notes(self) -> list[str]:
        damaged = list(dict.fromkeys(self.damaged))
        return self.notes + ([damage_note(damaged, self.unit)] if damaged else [])

    def sample(self, progress: Progress) -> list[Row]:
        return self.take(SAMPLE_ROWS, SAMPLE_CHARACTERS, progress)

    def by_column(self, rows: list[Row]) -> dict[str, list[Any]]:
        columns = zip(*(cells for _, cells in rows), strict=False) if rows else [()] * len(self.columns)
        return dict(zip(self.columns, map(list, columns), strict=False))

    def share_read(self) -> float | None:
        return self.fraction(self.rows_read)
