"""What a user can say about a file, and the error that asks for it."""

from collections.abc import Sequence
from dataclasses import dataclass

from baca_gui.errors import BacaError


@dataclass(frozen=True)
class ReadOptions:
    """None means "detect". An empty string, or 0 for the header row, means "there is none"."""

    sheet: str | None = None
    # Counted from 1, as a spreadsheet does.
    header_row: int | None = None
    separator: str | None = None
    encoding: str | None = None
    text_columns: tuple[str, ...] | None = None
    label_column: str | None = None
    label_separator: str | None = None

    def __post_init__(self) -> None:
        names = self.text_columns
        object.__setattr__(
            self, "text_columns", (names,) if isinstance(names, str) else tuple(names or ()) or None
        )
        # A tab is hard to type in a shell or a text box.
        if self.separator and self.separator.lower() in ("tab", "\\t"):
            object.__setattr__(self, "separator", "\t")


class AmbiguousInput(BacaError):
    """The file can be read in several ways. `option` is the field of `ReadOptions` that would settle it."""

    def __init__(self, message: str, option: str = "", candidates: Sequence[str] = ()) -> None:
        super().__init__(message)
        self.option = option
        self.candidates = tuple(candidates)
