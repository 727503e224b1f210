"""A dictionary file of any format as rules, each for the class that its category names."""

import os
import warnings
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from baca_gui.corpus.labels import spelling_key
from baca_gui.corpus.reading import PlainTable, read_table
from baca_gui.corpus.reading.formats import corpus_name
from baca_gui.errors import BacaError, BacaWarning
from baca_gui.progress import SILENT, Progress
from baca_gui.project.dictionaries.formats import READERS, Entry, read_entries
from baca_gui.project.dictionaries.sheets import SheetLayout, detected_layout, sheet_entries
from baca_gui.rules.conditions import Condition
from baca_gui.rules.entries import parse_entry
from baca_gui.text.analyzer import Analyzer


@dataclass(frozen=True, eq=False)
class Dictionary:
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
    def read(cls, path: Path, progress: Progress, table: PlainTable | None = None) -> "Dictionary":
        """`table` is the file's, if it has been read already."""
        if path.suffix.lower() in READERS:
            # That is what a word means in the programs that keep these files.
            return cls(path, read_entries(path, progress), exact=True)
        table = table or read_table(path, progress)
        sheet = cls(path, (), False, table=table).laid_out(detected_layout(table))
        # Whoever writes wildcards has said which words may vary.
        return replace(sheet, exact=any("*" in entry.word for entry in sheet.entries))

    def laid_out(self, layout: SheetLayout) -> "Dictionary":
        assert self.table is not None
        entries = list(sheet_entries(self.table, layout, corpus_name(self.path)))
        if {entry.weight for entry in entries} <= {1, None}:
            # A column of ones and zeros only says which words belong.
            entries = [entry._replace(weight=None) for entry in entries]
        return replace(self, entries=entries, layout=layout)

    @property
    def nested(self) -> bool:
        return any(len(entry.category) > 1 for entry in self.entries)

    def suited_to(self, classes: Sequence[str]) -> "Dictionary":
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

    def parsed(self, analyzer: Analyzer, progress: Progress) -> Iterator[tuple[Entry, Condition | None]]:
        """An entry without a condition has an error."""
        known: dict[str, Condition] = {}
        for done, entry in enumerate(self.entries):
            if not done % 200:
                progress.report("Reading the dictionary", done / len(self.entries))
            if not (entry.error or entry.word in known):
                try:
                    known[entry.word] = parse_entry(entry.word, analyzer, self.exact)
                except BacaError as error:
                    entry = entry._replace(error=str(error))
            yield entry, None if entry.error else known[entry.word]


def read_dictionary(path: str | os.PathLike[str]) -> dict[str, list[str]]:
    """Each category's entries, written as rules. One that cannot be is left out, with a warning."""
    categories, problems = by_category(Dictionary.read(Path(path), SILENT), Analyzer(), SILENT)
    for problem in problems:
        warnings.warn(problem, BacaWarning, stacklevel=2)
    return categories


def by_category(
    dictionary: Dictionary, analyzer: Analyzer, progress: Progress
) -> tuple[dict[str, list[str]], list[str]]:
    """Each category's entries as rules, and a sentence on each one that is left out."""
    names, problems = dictionary.names(), []
    found: dict[str, dict[str, None]] = {}
    for entry, condition in dictionary.parsed(analyzer, progress):
        if condition is None:
            problems.append(f"Left out “{entry.word}” in line {entry.place}. {entry.error}")
        else:
            found.setdefault(names[entry.category], {})[condition.written()] = None
    if not found:
        raise BacaError(" ".join([f"{dictionary.path.name} has no entry that can be read.", *problems[:1]]))
    return {name: list(texts) for name, texts in found.items()}, list(dict.fromkeys(problems))
