"""Classifying a file of new documents, piece by piece, into a table with all its rows and columns."""

import os
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from operator import itemgetter
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from baca_gui.access import Access, limited_to
from baca_gui.corpus.cells import arrow, cell_texts, unique_names
from baca_gui.corpus.column_table import Cells, ColumnTable, check_columns
from baca_gui.corpus.labels import Labels, spelling_key
from baca_gui.corpus.reading import FileBatch, ReadOptions, open_batches
from baca_gui.corpus.reading.batches import Batches
from baca_gui.corpus.writing import table_writer
from baca_gui.errors import BacaError
from baca_gui.files import same_file
from baca_gui.progress import SILENT, Progress
from baca_gui.rules.model import Model

ADDED_COLUMNS = ("predicted", "margin", "reason", "confidence")
_FORMATS_WITH_LISTS = (".json", ".jsonl", ".parquet")
FilePath = str | os.PathLike[str]


class Answer(NamedTuple):
    """What the model says of one document."""

    labels: Labels
    margin: float | None
    """None under an "always" rule."""
    reason: str
    confidence: float | None = None
    """The chance that the labels are right. None without a label, or where it is not known."""


class Answers(NamedTuple):
    """The fields of `Answer` as columns, which for a large file is much quicker than an object a row."""

    labels: Sequence[Labels]
    margins: Sequence[float | None]
    reasons: Sequence[str]
    confidences: Sequence[float | None]

    @classmethod
    def of(
        cls, model: Model, texts: Sequence[str], progress: Progress, columns: ColumnTable | None
    ) -> "Answers":
        predictions = model.classify_texts(texts, progress, columns=columns)
        margins, chances = _finite(predictions.margin), _finite(model.confidence(predictions))
        return cls(model.label_names(predictions), margins, model.reason_texts(predictions), chances)

    def rows(self) -> list[Answer]:
        return list(map(Answer, *self))


def _finite(values: NDArray[np.float64]) -> list[float | None]:
    found: list[float | None] = values.tolist()
    for row in np.flatnonzero(~np.isfinite(values)).tolist():
        found[row] = None
    return found


@dataclass
class Outcome:
    """The totals of a run over a file."""

    documents: int = 0
    no_label: int = 0
    notices: list[str] = field(default_factory=list)

    def add(self, other: "Outcome") -> None:
        self.documents += other.documents
        self.no_label += other.no_label
        self.notices += [notice for notice in other.notices if notice not in self.notices]


def answers_for(
    model: Model, texts: Sequence[str], progress: Progress = SILENT, columns: ColumnTable | None = None
) -> list[Answer]:
    return Answers.of(model, texts, progress, columns).rows()


def answered(
    model: Model, batches: Batches, progress: Progress = SILENT
) -> Iterator[tuple[FileBatch, Answers]]:
    for batch in batches:
        progress.report("Classifying", batch.fraction)
        columns = ColumnTable(needed_cells(model, batches, batch), len(batch.texts))
        yield batch, Answers.of(model, batch.texts, progress.quiet(), columns)


def needed_cells(model: Model, batches: Batches, batch: FileBatch) -> Cells:
    names = [*batches.columns, *(name for name in batch.text_parts if name not in batches.columns)]
    check_columns(model.rules.columns, names, batches.name)
    needed = set(map(spelling_key, model.rules.columns))
    return {
        name: batch.texts
        if (name,) == batches.text_columns
        else cell_texts(batch.text_parts.get(name) or (row[place] for row in batch.rows))
        for place, name in enumerate(names)
        if spelling_key(name) in needed
    }


def classify_file(
    model: Model,
    source: FilePath,
    target: FilePath,
    options: ReadOptions | None = None,
    trained_on: Sequence[str] = (),
    progress: Progress = SILENT,
) -> Outcome:
    """`trained_on` names the text columns used in training."""
    with open_batches(source, options, trained_on, progress.quiet()) as batches:
        cells = [itemgetter(place) for place in range(len(batches.columns))]
        pieces = (
            ([list(map(cell, batch.rows)) for cell in cells], answers)
            for batch, answers in answered(model, batches, progress)
        )
        outcome = write_answers(
            source, target, batches.columns, pieces, model.multi_label, batches.types, progress
        )
        outcome.notices[:0] = batches.notices()
    return outcome


def write_answers(
    source: FilePath,
    target: FilePath,
    columns: Sequence[str],
    pieces: Iterable[tuple[Sequence[Sequence[Any]], Answers]],
    multi_label: bool,
    types: Any = None,
    progress: Progress = SILENT,
) -> Outcome:
    """Each piece is some rows of `source`, as columns, and their answers. The file is whole or absent."""
    if same_file(source, target):
        raise BacaError(f"{target} is the file being classified: choose another name for the result.")
    as_lists = multi_label and Path(target).suffix.lower() in _FORMATS_WITH_LISTS
    if Path(target).suffix.lower() == ".parquet":
        # Stated, since a file in which no document gets a label would not show them.
        pa = arrow()
        kinds = pa.list_(pa.string()) if as_lists else pa.string(), pa.float64(), pa.string(), pa.float64()
        added = unique_names([*columns, *ADDED_COLUMNS])[len(columns) :]
        types = dict(types or {}) | dict(zip(added, kinds, strict=True))
    outcome = Outcome()
    with (
        limited_to(Access.of(source)),
        table_writer(target, [*columns, *ADDED_COLUMNS], progress, types) as writer,
    ):
        for cells, answers in pieces:
            labels = answers.labels
            counts = Counter(labels)
            shown = {each: list(each) if as_lists else "; ".join(each) or None for each in counts}
            writer.write_columns([*cells, list(map(shown.__getitem__, labels)), *answers[1:]])
            outcome.add(Outcome(len(labels), counts[()]))
    renamed = zip(ADDED_COLUMNS, writer.columns[len(columns) :], strict=True)
    outcome.notices += [
        f'The input has a column "{name}", so the new one is "{new}".' for name, new in renamed if new != name
    ]
    outcome.notices += writer.notices
    return outcome
