"""What a user can say about a file, and the error that asks for it."""

from collections.abc import Sequence
from dataclasses import dataclass

from baca_gui.corpus.labels import spelling_key
from baca_gui.errors import BacaError
from baca_gui.wording import listed

DELIMITED = (".csv", ".tsv", ".tab")
JSON_LINES = (".jsonl", ".ndjson")
WORKBOOKS = (".xlsx", ".xlsm", ".xlsb", ".xls", ".ods")
REFERENCES = (".ris", ".nbib")
# For a file dialog's filter.
READABLE_SUFFIXES: tuple[str, ...] = (*DELIMITED, ".txt", *WORKBOOKS, ".json", *JSON_LINES, ".parquet")
READABLE_SUFFIXES += (*REFERENCES, ".mbox", ".gz", ".zip")


@dataclass(frozen=True)
class ReadOptions:
    """How to read a file. None means "detect"; "", or 0 for the header row, means "there is none"."""

    sheet: str | None = None
    # Counted from 1, as a spreadsheet does.
    header_row: int | None = None
    separator: str | None = None
    encoding: str | None = None
    text_columns: tuple[str, ...] | None = None
    label_column: str | None = None
    label_separator: str | None = None
    # How many rows the header takes. The first of them names the columns.
    header_rows: int | None = None
    # The column that says whether each label was accepted or rejected.
    verdict_column: str | None = None

    def __post_init__(self) -> None:
        names = self.text_columns
        object.__setattr__(
            self, "text_columns", (names,) if isinstance(names, str) else tuple(names or ()) or None
        )
        # A tab is hard to type in a shell or a text box.
        if self.separator and self.separator.lower() in ("tab", "\\t"):
            object.__setattr__(self, "separator", "\t")
        if self.header_row is not None and self.header_row < 0:
            raise BacaError(
                "The header row cannot be negative: count from 1, or give 0 for none (--header-row)."
            )
        if self.header_rows is not None and self.header_rows < 1:
            raise BacaError(
                "A header takes at least one row (--header-rows): for none, give row 0 (--header-row)."
            )


class AmbiguousInput(BacaError):
    """The file can be read in several ways. `option` is the field of `ReadOptions` that would settle it."""

    def __init__(self, message: str, option: str = "", candidates: Sequence[str] = ()) -> None:
        super().__init__(message)
        self.option = option
        self.candidates = tuple(candidates)


def matching_name(wanted: str, names: Sequence[str]) -> str | None:
    """The name as given, or else in another letter case or spacing."""
    if wanted in names:
        return wanted
    return next((name for name in names if spelling_key(name) == spelling_key(wanted)), None)


def find_name(wanted: str, names: Sequence[str], file_name: str, option: str) -> str:
    """A sheet or a column, given by its name or by its number."""
    found = matching_name(wanted, names)
    if found is None and wanted.isdecimal() and 0 < int(wanted) <= len(names):
        found = names[int(wanted) - 1]
    if found is None:
        kind = "sheet" if option == "sheet" else "column"
        flag = "--" + option.replace("_", "-").removesuffix("s")
        message = f'{file_name} has no {kind} "{wanted}": choose among {listed(names, 20)} ({flag}).'
        raise AmbiguousInput(message, option, names)
    return found
