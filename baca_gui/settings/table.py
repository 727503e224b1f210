"""A setting's limits and words, stated once for validation, flags, spin boxes and tooltips."""

from collections.abc import Collection
from dataclasses import dataclass, field, fields
from numbers import Integral, Real
from typing import Any, TypeVar

from baca_gui.errors import BacaError
from baca_gui.wording import listed

Value = TypeVar("Value")


@dataclass(frozen=True)
class Setting:
    default: Any
    label: str
    help: str
    low: float = 0
    high: float = 0
    choices: Collection[str] = ()
    or_number: bool = False
    """Whether a whole number may take the place of the default, which is a word."""

    def checked(self, name: str, value: Any) -> Any:
        """NumPy's scalars, as a grid search passes them, become Python's."""
        if getattr(value, "shape", None) == ():
            value = value.item()
        kind = type(self.default)
        if kind is tuple:
            names = [value] if isinstance(value, str) else list(() if value is None else value)
            return tuple(dict.fromkeys(filter(None, map(str, names))))
        if self.or_number:
            valid = value == self.default or (
                isinstance(value, Integral) and self.low <= int(value) <= self.high
            )
            wanted = f'"{self.default}" or a whole number from {self.low:,} to {self.high:,}'
        elif self.choices:
            valid, wanted = value in [*self.choices], f"one of {listed(self.choices, len(self.choices))}"
        elif kind is int:
            valid = isinstance(value, Integral) and self.low <= int(value) <= self.high
            wanted = f"a whole number from {self.low:,} to {self.high:,}"
        elif kind is float:
            valid = isinstance(value, Real) and self.low <= float(value) <= self.high
            wanted = f"a number from {self.low:,} to {self.high:,}"
        else:
            valid, wanted = isinstance(value, kind), "true or false" if kind is bool else "text"
        if not valid:
            raise BacaError(f"{self.label} ({name}) must be {wanted}, not {value!r}.")
        return value


def setting(default: Value, label: str, help: str, **limits: Any) -> Value:
    return field(default=default, metadata={"setting": Setting(default, label, help, **limits)})


def setting_names(group: type) -> tuple[str, ...]:
    return tuple(each.name for each in fields(group) if "setting" in each.metadata)
