"""Reading the dictionary files of LIWC, quanteda and WordStat."""

import re
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack
from pathlib import Path
from typing import Any, NamedTuple

from baca_gui.corpus.reading.formats import explained
from baca_gui.corpus.reading.streams import TextFile
from baca_gui.corpus.report import Place
from baca_gui.errors import BacaError
from baca_gui.progress import Progress

MAX_LINES = 500_000
_LIWC_CATEGORY = re.compile(r"(\s*)(\d+)\s+(.+?)(?:\s+\(.*\))?\s*")
# A word may hold spaces, so it ends at a tab, or else before the numbers that end its line.
_LIWC_WORD = re.compile(r"([^\t]+)\t(.*)|(.+?) +([\d ,]+)")
_WORDSTAT_WORD = re.compile(r"(.+?)\s*\((-?\d+(?:[.,]\d+)?)\)")


class Entry(NamedTuple):
    """One word of one category, or a line that could not be read."""

    place: Place
    word: str
    category: tuple[str, ...] = ()
    """From the top level down."""
    weight: float | None = None
    error: str = ""


def read_entries(path: Path, progress: Progress) -> list[Entry]:
    """For a file whose suffix is in `READERS`."""
    with explained(path), ExitStack() as closing:
        lines: list[str] = []
        for line in TextFile(path, None, False, progress, closing).lines():
            lines.append(line.rstrip("\r\n"))
            if len(lines) > MAX_LINES:
                raise BacaError(f"{path.name} has over {MAX_LINES:,} lines: split the dictionary.")
    return list(READERS[path.suffix.lower()](lines, path.name))


def _liwc(lines: Sequence[str], name: str) -> Iterator[Entry]:
    """Numbered categories between two lines of %, then each word with its categories' numbers."""
    fences = [number for number, line in enumerate(lines) if line.strip() == "%"]
    if len(fences) < 2:
        raise BacaError(f"{name} is no LIWC dictionary: its categories must stand between two lines of %.")
    categories: dict[int, tuple[str, ...]] = {}
    above: list[tuple[int, str]] = []
    for line in lines[fences[0] + 1 : fences[1]]:
        if found := _LIWC_CATEGORY.fullmatch(line):
            categories[int(found[2])] = _nested(above, len(found[1]), found[3])
    for place, line in enumerate(lines[fences[1] + 1 :], fences[1] + 2):
        if not (line := line.strip()):
            continue
        found = _LIWC_WORD.fullmatch(line)
        if found is None:
            yield Entry(place, line, error="It has no category: put a tab and a category's number after it.")
            continue
        word, numbers = found[1] or found[3], (found[2] or found[4]).replace(",", " ").split()
        if not all(map(str.isdecimal, numbers)):
            yield Entry(place, word, error="Its category depends on the words beside it: write it as a rule.")
            continue
        for number in map(int, numbers):
            error = "" if number in categories else f"There is no category {number} between the lines of %."
            yield Entry(place, word, categories.get(number, ()), error=error)


def _wordstat(lines: Sequence[str], name: str) -> Iterator[Entry]:
    """Categories nested by tabs, and below them words in capitals, each with its weight in brackets."""
    filled = [(place, line.expandtabs(8)) for place, line in enumerate(lines, 1) if line.strip()]
    depths = [len(line) - len(line.lstrip()) for _, line in filled]
    weighed = any(_WORDSTAT_WORD.fullmatch(line.strip()) for _, line in filled)
    above: list[tuple[int, str]] = []
    for (place, line), depth, following in zip(filled, depths, [*depths[1:], 0], strict=False):
        found = _WORDSTAT_WORD.fullmatch(line.strip())
        path = _nested(above, depth, line.strip())
        if following > depth or not (found or (depth and not weighed)):
            continue
        word, weight = (found[1], float(found[2].replace(",", "."))) if found else (line.strip(), 1)
        if word.startswith("@"):
            yield Entry(place, word, error="It is a proximity rule: write it with NEAR, AND or NOT.")
        else:
            error = "" if path[:-1] else "It stands under no category: indent it below one."
            yield Entry(place, word.lower(), path[:-1], None if weight == 1 else weight, error)


def _nested(above: list[tuple[int, str]], depth: int, name: str) -> tuple[str, ...]:
    """The path to an indented name. `above` keeps the names that are still open."""
    above[:] = [*(each for each in above if each[0] < depth), (depth, name)]
    return tuple(each for _, each in above)


def _yaml(lines: Sequence[str], name: str) -> Iterator[Entry]:
    """Nested keys with lists of words. As nodes, `no` and `007` stay words, and keep their lines."""
    import yaml

    seen: set[int] = set()

    def entries(node: Any, path: tuple[str, ...]) -> Iterator[Entry]:
        place = node.start_mark.line + 1
        if isinstance(node, yaml.ScalarNode):
            if node.value.strip():
                yield Entry(place, node.value, path, error="" if path else "It stands under no category.")
        elif id(node) in seen:
            yield Entry(place, ".".join(path), error="It repeats this part through an alias: write it out.")
        else:
            seen.add(id(node))
            for each in node.value:
                key, inner = each if isinstance(node, yaml.MappingNode) else (None, each)
                yield from entries(inner, path if key is None else (*path, str(key.value)))

    try:
        root = yaml.compose("\n".join(lines), yaml.SafeLoader)
        yield from entries(root, ()) if root else ()
    except (yaml.YAMLError, RecursionError) as error:
        mark = getattr(error, "problem_mark", None)
        raise BacaError(
            f"{name} is not valid YAML{f' in line {mark.line + 1}' if mark else ''}: check the indents, "
            "and put quotes around a word that holds ? or starts with *."
        ) from error


READERS: dict[str, Callable[[Sequence[str], str], Iterator[Entry]]] = {
    ".dic": _liwc,
    ".cat": _wordstat,
    ".yml": _yaml,
    ".yaml": _yaml,
}
