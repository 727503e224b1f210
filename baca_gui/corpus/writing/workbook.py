"""Excel workbooks, written a row at a time."""

import datetime
import io
import traceback
from contextlib import ExitStack
from decimal import Decimal
from pathlib import Path
from typing import Any

import xlsxwriter
from xlsxwriter.exceptions import FileCreateError

from baca_gui.corpus.cells import CONTINUED, LONG_CELLS_SHEET, MAX_EXACT, cell_text
from baca_gui.errors import BacaError, Cancelled
from baca_gui.progress import SILENT, Progress
from baca_gui.scratch import scratch_folder
from baca_gui.wording import counted

SHEET_ROWS = 1_048_576
_SHEET_COLUMNS = 16_384
# In UTF-16 units, of which an emoji takes two.
_CELL_UNITS = 32_767
_PIECE = 16_000


class _CancellableFile(io.BufferedWriter):
    """The library packs the whole workbook in one call, which can only be stopped where it writes."""

    def __init__(self, path: Path, progress: Progress) -> None:
        super().__init__(io.FileIO(path, "w"))
        self._progress = progress

    def write(self, data: Any) -> int:
        try:
            self._progress.check()
        except Cancelled:
            # Only once, since the zip file writes again as it is closed.
            self._progress = SILENT
            raise
        return super().write(data)


class WorkbookSink:
    def __init__(self, path: Path, columns: list[str], closing: ExitStack, progress: Progress) -> None:
        if len(columns) > _SHEET_COLUMNS:
            raise BacaError(f"A workbook holds at most {_SHEET_COLUMNS:,} columns: save the table as CSV.")
        self._closing = closing
        # The library's scratch files would outlive a cancelled export.
        folder = closing.enter_context(scratch_folder())
        file = closing.enter_context(_CancellableFile(path, progress))
        self._book = xlsxwriter.Workbook(file, {"constant_memory": True, "tmpdir": folder, "use_zip64": True})
        self._bold = self._book.add_format({"bold": True})
        # So that Excel does not make a formula of the cell when it is edited.
        self._text = self._book.add_format({"quote_prefix": True})
        self._dates = {
            datetime.datetime: self._book.add_format({"num_format": "yyyy-mm-dd hh:mm:ss"}),
            datetime.date: self._book.add_format({"num_format": "yyyy-mm-dd"}),
            datetime.time: self._book.add_format({"num_format": "hh:mm:ss"}),
        }
        self._columns = columns
        self._sheet: Any = None
        self._sheets = self._row = self._long_cells = 0
        self._long_sheet: Any = None

    def write(self, rows: list[list[Any]]) -> None:
        for cells in rows:
            if self._sheet is None or self._row == SHEET_ROWS:
                self._start_sheet(rows)
            for column, value in enumerate(cells):
                if type(value) is str:
                    self._write_text(column, value)
                elif value is not None:
                    self._write_value(column, value)
            self._row += 1

    def _add_sheet(self, name: str) -> Any:
        sheet = self._book.add_worksheet(name)
        self._closing.callback(lambda: sheet.row_data_fh.close())
        return sheet

    def _start_sheet(self, rows: list[list[Any]]) -> None:
        self._sheets += 1
        self._sheet = self._add_sheet(f"Sheet{self._sheets}")
        self._sheet.freeze_panes(1, 0)
        self._row = 0
        for column, name in enumerate(self._columns):
            longest = max(len(text) for text in [name, *(cell_text(row[column]) for row in rows[:50])])
            self._sheet.set_column(column, column, min(max(longest + 2, 10), 60))
            self._write_text(column, name, self._bold)
        self._row = 1

    def _write_text(self, column: int, text: str, style: Any = None) -> None:
        if not text:
            return
        if not text.isascii():
            text = text.encode(errors="replace").decode()
        if len(text) > _PIECE and len(text.encode("utf-16-le")) > 2 * _CELL_UNITS:
            text = self._continued(text)
        self._sheet.write_string(
            self._row, column, text, style or (self._text if text[0] in "=+-@" else None)
        )

    def _continued(self, text: str) -> str:
        """Put all but the start of a text on the sheet for long cells, and return that start."""
        if self._long_sheet is None:
            self._long_sheet = self._add_sheet(LONG_CELLS_SHEET)
            self._long_sheet.write_row(0, 0, ["number", "the rest of the text"], self._bold)
        self._long_cells += 1
        self._long_sheet.write_number(self._long_cells, 0, self._long_cells)
        for column, start in enumerate(range(_PIECE, len(text), _PIECE), 1):
            self._long_sheet.write_string(self._long_cells, column, text[start : start + _PIECE], self._text)
        return f"{text[:_PIECE]}{CONTINUED}{self._long_cells}]"

    def _write_value(self, column: int, value: Any) -> None:
        if isinstance(value, bool):
            self._sheet.write_boolean(self._row, column, value)
        elif isinstance(value, int | float | Decimal) and value == value and -MAX_EXACT < value < MAX_EXACT:
            self._sheet.write_number(self._row, column, value)
        elif style := self._date_style(value):
            self._sheet.write_datetime(self._row, column, value, style)
        else:
            self._write_text(column, cell_text(value))

    def _date_style(self, value: Any) -> Any:
        # Excel has no time zones, and no dates before 1900.
        if getattr(value, "tzinfo", None) or getattr(value, "year", 1901) <= 1900:
            return None
        return next((style for kind, style in self._dates.items() if isinstance(value, kind)), None)

    def finish(self) -> list[str]:
        if self._sheet is None:
            self._start_sheet([])
        try:
            self._book.close()
        except Cancelled as error:
            # Lets go of the library's zip file while ours is still open.
            traceback.clear_frames(error.__traceback__)
            raise
        except FileCreateError as error:
            raise error.args[0] from None
        notices = []
        if self._sheets > 1:
            notices.append(
                f"A sheet holds {SHEET_ROWS:,} rows, so the table runs over {self._sheets} sheets."
            )
        if self._long_cells:
            notices.append(
                f"A cell holds {_CELL_UNITS:,} characters, so the rest of "
                f'{counted(self._long_cells, "longer text")} is on the sheet "{LONG_CELLS_SHEET}".'
            )
        return notices
