"""A quick look at a file, for an import dialog."""

import os
from collections import Counter
from contextlib import ExitStack
from dataclasses import dataclass, replace
from pathlib import Path

from baca_gui.corpus.cells import cell_texts
from baca_gui.corpus.labels import Labels, class_spellings, mapped
from baca_gui.corpus.reading.columns import Columns, joined_texts
from baca_gui.corpus.reading.formats import no_documents, open_table
from baca_gui.corpus.reading.label_cells import detect_label_separator, labels_in
from baca_gui.corpus.reading.label_columns import JOIN, LabelSource
from baca_gui.corpus.reading.options import AmbiguousInput, ReadOptions
from baca_gui.corpus.reading.table import SAMPLE_CHARACTERS, Request
from baca_gui.progress import SILENT, Progress

_SHOWN_ROWS = 50


@dataclass(frozen=True)
class Preview:
    # As resolved, and fit to be passed to `read_corpus`. What the first rows cannot settle is still None,
    # and what is ambiguous is set to its first candidate.
    options: ReadOptions
    # Those of "sheet", "header_row", "header_rows", "separator" and "encoding" that this format has.
    adjustable: tuple[str, ...]
    sheets: tuple[str, ...]
    columns: tuple[str, ...]
    rows: list[list[str]]
    # What these rows become.
    texts: list[str]
    labels: list[Labels]
    # What the user has to confirm, in the order of the options.
    ambiguities: tuple[AmbiguousInput, ...]
    # What can be chosen beside `columns`: paths into nested cells, sets of label columns, and verdicts.
    paths: tuple[str, ...] = ()
    label_groups: tuple[str, ...] = ()
    verdicts: tuple[str, ...] = ()
    # What was guessed or could not be read, as far as these rows show.
    notes: tuple[str, ...] = ()


def preview(
    path: str | os.PathLike[str], options: ReadOptions | None = None, progress: Progress = SILENT
) -> Preview:
    """Raises `BacaError` if not even the first rows can be read with these options."""
    with ExitStack() as closing:
        request = Request(Path(path), options or ReadOptions(), progress, closing, glance=True)
        table = open_table(request)
        # Documents are slow to open, and their columns need no detecting.
        rows = (
            table.take(_SHOWN_ROWS, SAMPLE_CHARACTERS, progress)
            if table.unit == "file"
            else table.sample(progress)
        )
        if not rows:
            raise table.ambiguity or no_documents(table)
        cells = table.by_column(rows)
        complete = next(table.rows, None) is None

    ambiguities = [table.ambiguity] if table.ambiguity else []
    columns = Columns(table.name, cells)
    resolved = table.options
    try:
        text = columns.text(resolved, request.expected)
    except AmbiguousInput as ambiguity:
        ambiguities.append(ambiguity)
        text = ambiguity.candidates[:1]
    try:
        label = columns.label(resolved, request.expected, text, table.guess_label)
    except AmbiguousInput as ambiguity:
        ambiguities.append(ambiguity)
        label = next((name for name in ambiguity.candidates if name not in text), "")
    label_cells, verdicts, notes = [""] * len(rows), [], table.all_notes()
    if label:
        source = LabelSource(table.name, columns.cells, label, resolved, text)
        label_cells, verdicts = cell_texts(source.values), source.verdicts
        resolved = replace(resolved, verdict_column=source.verdict)
        notes += source.notes([place for place, _ in rows], table.unit)
    offered = [
        label,
        JOIN.join(columns.flags(text)),
        *(each for doubt in ambiguities for each in doubt.candidates),
    ]
    separator = resolved.label_separator
    if separator is None:
        try:
            separator = detect_label_separator(table.name, dict.fromkeys(label_cells))
        except AmbiguousInput as ambiguity:
            ambiguities.append(ambiguity)
            separator = ambiguity.candidates[0]
    if not complete:
        resolved_label, resolved_separator = (
            label or resolved.label_column,
            separator or resolved.label_separator,
        )
    else:
        resolved_label, resolved_separator = label, separator
    labels = [labels_in(cell, separator) for cell in label_cells]
    merged = class_spellings(Counter(name for own in labels for name in own))
    return Preview(
        replace(resolved, text_columns=text, label_column=resolved_label, label_separator=resolved_separator),
        table.adjustable,
        table.sheets,
        tuple(cells),
        [cell_texts(row) for _, row in rows[:_SHOWN_ROWS]],
        joined_texts(columns.cells, text)[:_SHOWN_ROWS],
        mapped(labels[:_SHOWN_ROWS], merged),
        tuple(ambiguities),
        tuple(columns.paths),
        tuple(dict.fromkeys(name for name in offered if JOIN in name and name not in cells)),
        tuple(verdicts),
        tuple(notes),
    )
