"""Documents with their labels, as they were read."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import chain
from typing import Any

from baca_gui.access import OPEN, Access
from baca_gui.corpus.column_table import TextPart
from baca_gui.corpus.labels import Labels, class_spellings, mapped, spelling_key
from baca_gui.corpus.report import ImportReport
from baca_gui.wording import counted


@dataclass(frozen=True, repr=False)
class Corpus:
    """Texts, labels and other columns. A changed copy shares the other lists, so never edit one in place."""

    name: str
    texts: list[str]
    # Empty for an unlabelled document.
    labels: list[Labels]
    # The file's other columns, untouched.
    columns: dict[str, list[str]] = field(default_factory=dict)
    text_columns: tuple[str, ...] = ("text",)
    label_column: str | None = "label"
    report: ImportReport = field(default_factory=ImportReport, compare=False)
    # That of its most private source.
    access: Access = field(default=OPEN, compare=False)
    # Where several columns were joined into the texts: the characters that each gave to each text.
    text_lengths: dict[str, list[int]] = field(default_factory=dict, compare=False)

    def __len__(self) -> int:
        return len(self.texts)

    def __repr__(self) -> str:
        classes = counted(len(self.classes), "class", "classes")
        return f"<Corpus {self.name!r}: {counted(len(self), 'document')}, {classes}>"

    @cached_property
    def classes(self) -> tuple[str, ...]:
        return tuple(self.class_sizes)

    @cached_property
    def class_sizes(self) -> dict[str, int]:
        return dict(sorted(Counter(chain.from_iterable(self.labels)).items()))

    @property
    def cells(self) -> dict[str, Sequence[str]]:
        """The columns that rules can read: the text's and the others, but never the label's."""
        lengths = list(self.text_lengths.values())
        parts = {name: TextPart(self.texts, lengths[:end]) for end, name in enumerate(self.text_lengths, 1)}
        whole = dict.fromkeys(self.text_columns if len(self.text_columns) == 1 else (), self.texts)
        return {**self.columns, **whole, **parts}

    def take(self, rows: Sequence[int]) -> "Corpus":
        """With the report of the whole."""

        def taken(cells: list[Any]) -> list[Any]:
            return list(map(cells.__getitem__, rows))

        return replace(
            self,
            texts=taken(self.texts),
            labels=taken(self.labels),
            columns={name: taken(cells) for name, cells in self.columns.items()},
            text_lengths={name: taken(cells) for name, cells in self.text_lengths.items()},
        )

    def relabelled(self, changes: Mapping[int, Iterable[str]]) -> "Corpus":
        labels = list(self.labels)
        for row, new in changes.items():
            labels[row] = tuple(dict.fromkeys(new))
        return replace(self, labels=labels)

    def with_classes_mapped(self, names: Mapping[str, str | None]) -> "Corpus":
        """Rename or merge classes. One mapped to None is dropped; its documents stay, without that label."""
        return replace(self, labels=mapped(self.labels, names))

    def respelled(self, classes: Iterable[str]) -> "Corpus":
        """With labels in the spelling of known classes, such as a model's. Labels of other classes stay."""
        merged = class_spellings(self.class_sizes, classes)
        report = replace(self.report, merged=self.report.merged | merged)
        return replace(self, labels=mapped(self.labels, merged), report=report)

    def extended(self, other: "Corpus") -> "Corpus":
        """Append `other`, in this corpus's spelling of classes and columns. The report covers the whole."""
        merged = class_spellings(other.class_sizes, self.classes)
        texts = self.texts + other.texts
        labels = self.labels + mapped(other.labels, merged)

        own_names = {spelling_key(name): name for name in self.columns if name not in other.columns}
        added = {
            name if name in self.columns else own_names.pop(spelling_key(name), name): cells
            for name, cells in other.columns.items()
        }
        columns = {
            name: self.columns.get(name, [""] * len(self)) + added.get(name, [""] * len(other))
            for name in self.columns | added
        }
        # Texts that were joined from other columns have nothing in these.
        same = list(map(spelling_key, other.text_lengths)) == list(map(spelling_key, self.text_lengths))
        more = other.text_lengths.values() if same else [[0] * len(other)] * len(self.text_lengths)
        lengths = {name: own + new for (name, own), new in zip(self.text_lengths.items(), more, strict=True)}
        report = ImportReport.of(
            texts,
            labels,
            range(1, len(texts) + 1),
            unit="document",
            merged=self.report.merged | other.report.merged | merged,
            skipped=self.report.skipped | other.report.skipped,
            notes=[
                *self.report.notes,
                f'Added {counted(len(other), "document")} from "{other.name}".',
                *other.report.notes,
            ],
        )
        return replace(
            self,
            texts=texts,
            labels=labels,
            columns=columns,
            text_lengths=lengths,
            report=report,
            access=self.access & other.access,
        )
