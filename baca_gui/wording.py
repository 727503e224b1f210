"""Numbers and lists as they appear in sentences for the user."""

import re
from collections.abc import Iterable


def counted(number: int, singular: str, plural: str = "") -> str:
    return f"{number:,} {singular if number == 1 else plural or singular + 's'}"


def listed(names: Iterable[object], most: int = 5) -> str:
    """`"a", "b" and 3 more`."""
    quoted = [f'"{name}"' for name in names]
    if len(quoted) > most:
        quoted[most:] = [f"{len(quoted) - most:,} more"]
    return " and ".join(filter(None, [", ".join(quoted[:-1]), *quoted[-1:]]))


def without_flags(sentence: str) -> str:
    """Some sentences name the command line's flags, which mean nothing in the window."""
    return re.sub(r" \(--[a-z-]+\)", "", sentence)
