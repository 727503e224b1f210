"""A dictionary file of any format as rules, each for the class that its category names."""

import os
import warnings
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from baca_gui.corpus.labels import spelling_key
from baca_gui.corpus.reading import PlainTable, read_table
from baca_gui.corpus.reading.formats import corpus_name
from baca_gui.errors import BacaError, BacaWarning
from baca_gui.progress import SILENT, Progress
from baca_gui.project.dictionaries.formats import READERS, Entry, read_entries
from baca_gui.project.dictionaries.sheets import SheetLayout, detected_layout, sheet_entries
from baca_gui.rules.conditions import Condition, WordList
from baca_gui.rules.entries import is_rule, typed_entries
from baca_gui.text.analyzer import Analyzer

_CHUNK = 2_000


@dataclass(frozen=True, eq=False)
class DictionaryFile:
    """A file's entries, and the choices of how to read them."""

    path: Path
    entries: Sequence[Entry]
    exact: bool
    """Whether a word without a wildcard matches only as it is written."""
    top_level: bool = False
    """Whether nested categories count as their top one."""
    table: PlainTable | None = None
    layout: SheetLayout | None = None

    @classmethod
    def read(cls, path: Path, progress: Progress, table: PlainTable | None = None) -> "DictionaryFile":
        """`table` is the file's, if it has been read already."""
        if path.suffix.lower() in READERS:
            # That is what a word means in the programs that keep these files.
            return cls(path, read_entries(path, progress), exact=True)
        table = table or read_table(path, progress)
        sheet = cls(path, (), False, table=table).laid_out(detected_layout(table))
        # Whoever writes wildcards has said which words may vary.
        return replace(sheet, exact=any("*" in entry.word for entry in sheet.entries))

    def laid_out(self, layout: SheetLayout) -> "DictionaryFile":
        assert self.table is not None
        entries = list(sheet_entries(self.table, layout, corpus_name(self.path)))
        if {entry.weight for entry in entries} <= {1, None}:
            # A column of ones and zeros only says which words belong.
            entries = [entry._replace(weight=None) for entry in entries]
        return replace(self, entries=entries, layout=layout)

    @property
    def nested(self) -> bool:
        return any(len(entry.category) > 1 for entry in self.entries)

    def suited_to(self, classes: Sequence[str]) -> "DictionaryFile":
        """At the level whose categories name more of these classes."""
        known = set(map(spelling_key, classes))
        tops, lowest = (
            known.intersection(map(spelling_key, replace(self, top_level=top).names().values()))
            for top in (True, False)
        )
        return replace(self, top_level=len(tops) > len(lowest))

    def names(self) -> dict[tuple[str, ...], str]:
        """Each category's own name, or its whole path where two share one."""
        paths = [path for path in dict.fromkeys(entry.category for entry in self.entries) if path]
        if self.top_level:
            return {path: path[0] for path in paths}
        uses = Counter(spelling_key(path[-1]) for path in paths)
        return {path: path[-1] if uses[spelling_key(path[-1])] == 1 else ".".join(path) for path in paths}

    def parsed(
        self, analyzer: Analyzer, progress: Progress, parse_rule: Callable[[str], Condition] | None = None
    ) -> Iterator[tuple[Entry, Condition | None]]:
        """An entry without a condition has an error. `parse_rule` reads those that are whole rules."""
        words = list(dict.fromkeys(entry.word for entry in self.entries))
        known: dict[str, Condition | BacaError] = {}
        for start in range(0, len(words), _CHUNK):
            progress.report("Reading the dictionary", start / len(words))
            some = words[start : start + _CHUNK]
            known.update(zip(some, typed_entries(some, analyzer, self.exact), strict=True))
            for word in filter(is_rule, some):
                try:
                    known[word] = parse_rule(word) if parse_rule else known[word]
                except BacaError as error:
                    known[word] = error
        for entry in self.entries:
            if isinstance(found := known[entry.word], BacaError) or entry.error:
                yield entry._replace(error=entry.error or str(found)), None
            else:
                yield entry, found


def read_dictionary(path: str | os.PathLike[str]) -> dict[str, list[str]]:
    """Each category's entries, written as rules. One that cannot be is left out, with a warning."""
    lists, problems = as_lists(DictionaryFile.read(Path(path), SILENT), Analyzer(), SILENT)
    for problem in problems:
        warnings.warn(problem, BacaWarning, stacklevel=2)
    return {each.name: [entry.written() for entry in each.parts] for each in lists}


def as_lists(
    dictionary: DictionaryFile, analyzer: Analyzer, progress: Progress
) -> tuple[list[WordList], list[str]]:
    """A list for each category, and a sentence on each entry that is left out."""
    names, problems = dictionary.names(), []
    found: dict[str, dict[str, Condition]] = {}
    for entry, condition in dictionary.parsed(analyzer, progress):
        if condition is None:
            problems.append(f"Left out “{entry.word}” in line {entry.place}. {entry.error}")
        else:
            found.setdefault(names[entry.category], {})[condition.key()] = condition
    if not found:
        raise BacaError(" ".join([f"{dictionary.path.name} has no entry that can be read.", *problems[:1]]))
    return [WordList(name, tuple(entries.values())) for name, entries in found.items()], list(
        dict.fromkeys(problems)
    )
