"""What became of every row and file of an import."""

from collections.abc import Sequence
from dataclasses import dataclass, field, fields
from typing import Any

from baca_gui.corpus.labels import Labels
from baca_gui.progress import SILENT, Progress
from baca_gui.wording import counted, listed

# A row number as the user's spreadsheet shows it, or a file's name within its folder.
Place = int | str
_MAX_NAMED = 5


@dataclass(frozen=True)
class ImportReport:
    """What reading found. Unlabelled, empty and duplicated documents are kept; `skipped` rows are not."""

    read: int = 0
    unlabelled: list[Place] = field(default_factory=list)
    empty: list[Place] = field(default_factory=list)
    # Later copies of a text, and those among them whose labels differ from the first labelled copy's.
    duplicated: list[Place] = field(default_factory=list)
    conflicting: list[Place] = field(default_factory=list)
    # Spelling -> class.
    merged: dict[str, str] = field(default_factory=dict)
    # File -> reason.
    skipped: dict[str, str] = field(default_factory=dict)
    # Sentences on anything else: rows above the header, blank rows, sheets that were not read.
    notes: list[str] = field(default_factory=list)
    # What a numbered place is called.
    unit: str = "row"

    @classmethod
    def of(
        cls,
        texts: Sequence[str],
        labels: Sequence[Labels],
        places: Sequence[Place],
        progress: Progress = SILENT,
        **rest: Any,
    ) -> "ImportReport":
        report = cls(len(texts), **rest)
        first_labels: dict[str, Labels] = {}
        for row, (text, own, place) in enumerate(zip(texts, labels, places, strict=True)):
            if not row % 2048:
                progress.report("Looking for duplicates", row / len(texts))
            if not own:
                report.unlabelled.append(place)
            text = text.strip()
            if not text:
                report.empty.append(place)
                continue
            first = first_labels.get(text)
            if not first:
                first_labels[text] = own
            if first is not None:
                report.duplicated.append(place)
                if first and own and set(first) != set(own):
                    report.conflicting.append(place)
        return report

    def sentences(self) -> list[str]:
        said = [f"Read {counted(self.read, 'document')}."]
        if self.read and len(self.unlabelled) == self.read:
            said.append("No document has a label.")
        elif self.unlabelled:
            said.append(self._sentence(self.unlabelled, "no label"))
        for places, what in (
            (self.empty, "no text"),
            (self.duplicated, "the same text as an earlier one"),
            (self.conflicting, "the same text as an earlier one but another label"),
        ):
            if places:
                said.append(self._sentence(places, what))
        for name, spellings in _by_value(self.merged).items():
            said.append(f'Merged {listed(spellings)} into the class "{name}".')
        for reason, files in _by_value(self.skipped).items():
            said.append(f"Skipped {listed(files)}: {reason}.")
        return said + self.notes

    def _sentence(self, places: list[Place], what: str) -> str:
        verb = "has" if len(places) == 1 else "have"
        return f"{counted(len(places), 'document')} {verb} {what}: {named_places(places, self.unit)}."

    def to_json(self) -> dict[str, Any]:
        return {column.name: getattr(self, column.name) for column in fields(self)}


def named_places(places: Sequence[Place], unit: str) -> str:
    """`rows 3, 7 and 9`, or the names of files."""
    names = listed(places, _MAX_NAMED)
    if isinstance(places[0], str):
        return names
    return f"{unit if len(places) == 1 else unit + 's'} " + names.replace('"', "")


def _by_value(mapping: dict[str, str]) -> dict[str, list[str]]:
    groups: dict[str, list[str]] = {}
    for key, value in mapping.items():
        groups.setdefault(value, []).append(key)
    return groups
