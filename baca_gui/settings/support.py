"""Support thresholds: one for all classes, and exceptions for some."""

import re
from dataclasses import dataclass, replace

from baca_gui.errors import BacaError

MAX_SUPPORT = 10**9


@dataclass(frozen=True)
class SupportRange:
    """A support threshold. `paper` lowers it from `start` to `floor`; for `weighted` the two are equal."""

    start: int
    floor: int

    def __post_init__(self) -> None:
        if not 1 <= self.floor <= self.start <= MAX_SUPPORT:
            raise BacaError(
                f"Support {self} is no range: write START:FLOOR with START ≥ FLOOR ≥ 1, as in 6:5."
            )

    def __str__(self) -> str:
        return str(self.start) if self.start == self.floor else f"{self.start}:{self.floor}"

    @classmethod
    def parse(cls, text: str) -> "SupportRange":
        found = re.fullmatch(r"\s*(\d+)\s*(?::\s*(\d+)\s*)?", text)
        if not found:
            raise BacaError(
                f'Support "{text}" is not a number of documents: write 6, or a range such as 6:5.'
            )
        return cls(int(found[1]), int(found[2] or found[1]))


@dataclass(frozen=True)
class Thresholds:
    default: SupportRange
    by_class: tuple[tuple[str, SupportRange], ...] = ()

    def of(self, label: str) -> SupportRange:
        return next((support for name, support in self.by_class if name == label), self.default)

    def with_class(self, label: str, support: SupportRange) -> "Thresholds":
        chosen = dict(self.by_class) | {label: support}
        exceptions = tuple((name, chosen[name]) for name in sorted(chosen) if chosen[name] != self.default)
        return replace(self, by_class=exceptions)
