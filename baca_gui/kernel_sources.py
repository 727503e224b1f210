"""What a compiled kernel was made from. numba watches only its own file, and not its callees'."""

from copy import copy
from inspect import isfunction
from typing import Any


def _callees(function: Any, found: set[Any]) -> set[Any]:
    """Adds the functions of its package that `function` calls by name, and those that they call."""
    package = function.__module__.partition(".")[0]
    for name in function.__code__.co_names:
        value = function.__globals__.get(name)
        value = getattr(value, "py_func", value)
        if isfunction(value) and value not in found and value.__module__.partition(".")[0] == package:
            found.add(value)
            _callees(value, found)
    return found


def source_stamp(function: Any, locator: Any) -> Any:
    """The locator's own stamp, with its stamps for the other files that hold the function's callees."""
    own, other, stamps = locator.get_source_stamp(), copy(locator), []
    for path in sorted({each.__code__.co_filename for each in _callees(function, set())}):
        other._py_file = path
        stamps.append(other.get_source_stamp())
    others = [stamp for stamp in stamps if stamp != own]
    return (own, *others) if others else own
