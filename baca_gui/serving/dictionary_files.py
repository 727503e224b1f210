"""Writing words by category for LIWC, quanteda and WordStat."""

import os
import re
from collections.abc import Callable, Iterator, Mapping
from pathlib import Path

from baca_gui.errors import BacaError
from baca_gui.files import replacing
from baca_gui.rules.conditions import Condition, Exact, Or, Phrase, Prefix, Term, Wildcard, WordList
from baca_gui.rules.model import Model
from baca_gui.rules.rule_set import INACTIVE, Flag
from baca_gui.wording import counted, listed

FORMATS = {".dic": "LIWC dictionary", ".yml": "quanteda dictionary", ".cat": "WordStat dictionary"}
Categories = Mapping[str, Mapping[str, float]]
"""Each category's entries, with their weights."""


def is_dictionary(path: str | os.PathLike[str]) -> bool:
    return Path(path).suffix.lower() in _WRITERS


def write_dictionary(model: Model, path: str | os.PathLike[str]) -> list[str]:
    """The rules that are words or phrases and count for their class. Gives notices of what is lost."""
    rules = model.rules.take(~model.rules.has(INACTIVE))
    wanted = ((rules.weight > 0) | rules.has(Flag.ALWAYS)).tolist()
    conditions = [(rules.label(row), rules.expression(row), rules.weight[row]) for row in range(len(rules))]
    return write_conditions(
        [each for each, counts in zip(conditions, wanted, strict=True) if counts],
        path,
        [f"Left out {counted(wanted.count(False), 'vote')} against a class."] if not all(wanted) else [],
    )


def write_conditions(
    conditions: list[tuple[str, Condition, float]], path: str | os.PathLike[str], notices: list[str]
) -> list[str]:
    """Each has its category before it, and its weight after."""
    categories: dict[str, dict[str, float]] = {}
    lost, stemmed = [], False
    for name, condition, weight in conditions:
        if entries := entries_of(condition):
            categories.setdefault(" ".join(name.split()), {}).update(dict.fromkeys(entries, weight))
            stemmed |= any(isinstance(word, Term) for word in condition.words())
        else:
            lost.append(condition.written())
    if not categories:
        raise BacaError("There is no plain word or phrase to put in a dictionary: export a table instead.")
    suffix = Path(path).suffix.lower()
    with replacing(path) as scratch:
        scratch.write_text("\n".join(_WRITERS[suffix](categories)) + "\n", "utf-8", "replace")
    if lost:
        notices.append(f"Left out {counted(len(lost), 'rule')} that a dictionary cannot say: {listed(lost)}.")
    if stemmed:
        notices.append("Other programs match a word only as it is written, without its inflections.")
    if suffix != ".cat" and any(weight != 1 for _, _, weight in conditions):
        notices.append("This format keeps no weights.")
    return notices


def entries_of(condition: Condition) -> list[str]:
    """Empty if a dictionary cannot say it."""
    if isinstance(condition, Or | WordList):
        parts = [entries_of(part) for part in condition.parts]
        return [entry for part in parts for entry in part] if all(parts) else []
    if isinstance(condition, Phrase):
        plain = re.sub(r"EXACT\((.+?)\)", r"\1", condition.spelling)
        return [plain.lower()] if all(map(entries_of, condition.parts)) else []
    if isinstance(condition, Prefix | Wildcard):
        return [condition.written().strip('"').lower()]
    if isinstance(condition, Term | Exact):
        return [condition.spelling.lower()]
    return []


def _liwc(categories: Categories) -> Iterator[str]:
    numbers: dict[str, list[str]] = {}
    yield "%"
    for number, (name, entries) in enumerate(categories.items(), 1):
        yield f"{number}\t{name}"
        for entry in entries:
            numbers.setdefault(entry, []).append(str(number))
    yield "%"
    yield from ("\t".join([entry, *numbers[entry]]) for entry in sorted(numbers))


def _wordstat(categories: Categories) -> Iterator[str]:
    for name, entries in categories.items():
        yield name
        for entry, weight in entries.items():
            # In capitals, ß would come back as ss.
            word = entry.upper() if entry.upper().lower() == entry else entry
            yield f"\t{word.replace(' ', '_')} ({round(weight, 4):g})"


def _yaml(categories: Categories) -> Iterator[str]:
    import yaml

    lists = {name: list(entries) for name, entries in categories.items()}
    yield yaml.safe_dump(lists, allow_unicode=True, sort_keys=False).rstrip()


_WRITERS: dict[str, Callable[[Categories], Iterator[str]]] = {
    ".dic": _liwc,
    ".cat": _wordstat,
    ".yml": _yaml,
    ".yaml": _yaml,
}
