"""Reading a whole file: as a corpus, or as a plain table."""

import os
from collections import Counter
from contextlib import ExitStack
from dataclasses import replace
from pathlib import Path
from typing import Any, NamedTuple

from baca_gui.access import Access
from baca_gui.corpus.cells import cell_text, cell_texts
from baca_gui.corpus.corpus import Corpus
from baca_gui.corpus.labels import Labels, class_spellings, mapped, spelling_key
from baca_gui.corpus.reading import limits
from baca_gui.corpus.reading.columns import Columns, joined_texts, text_lengths
from baca_gui.corpus.reading.formats import corpus_name, explained, no_documents, open_table
from baca_gui.corpus.reading.label_cells import (
    FORMULA_ERROR,
    detect_label_separator,
    labels_in,
    listed_labels,
    unsplit_note,
)
from baca_gui.corpus.reading.label_columns import LabelSource
from baca_gui.corpus.reading.names import Role, is_unnamed, role_of
from baca_gui.corpus.reading.nested import has_objects
from baca_gui.corpus.reading.nested import parsed as parsed_json
from baca_gui.corpus.reading.options import AmbiguousInput, ReadOptions
from baca_gui.corpus.reading.table import SAMPLE_CHARACTERS, Request, SourceTable
from baca_gui.corpus.report import ImportReport, Place, named_places
from baca_gui.errors import BacaError
from baca_gui.progress import SILENT, Progress
from baca_gui.wording import listed

_CHUNK = 20_000
# So few that their lists are gone before the garbage collector, which stalls the window, would start.
_ROWS_AT_ONCE = 128
# Fewer documents than this may really be one example of each class.
_SURELY_IDS = 20  # By judgement.
# Far more ways of combining labels than any corpus has.
_MAX_LABEL_CELLS = 200_000


class PlainTable(NamedTuple):
    header: list[str]
    rows: list[list[str]]
    # Each row's number, as a spreadsheet shows it.
    numbers: list[Place]


def read_table(path: str | os.PathLike[str], progress: Progress = SILENT) -> PlainTable:
    """Any table that has a header, with every cell as text. Blank rows are left out."""
    with ExitStack() as closing:
        table = open_table(Request(Path(path), ReadOptions(), progress, closing, plain=True))
        places, cells = _read_all(table, progress, "Reading the table")
    columns = [cell_texts(column) for column in cells.values()]
    return PlainTable(list(cells), [list(row) for row in zip(*columns, strict=True)], places)


def read_corpus(
    path: str | os.PathLike[str],
    options: ReadOptions | None = None,
    progress: Progress = SILENT,
    *,
    expected: ReadOptions | None = None,
    **choices: Any,
) -> Corpus:
    """Read a file or a folder. `choices` are fields of `ReadOptions`; whatever is not given is detected.

    `expected` names the text and label columns of an earlier file, to be preferred if this one has them too.
    """
    path = Path(path)
    options = replace(options or ReadOptions(), **choices)
    with explained(path):
        with ExitStack() as closing:
            request = Request(path, options, progress, closing, expected or ReadOptions())
            table = open_table(request)
            if table.ambiguity:
                raise table.ambiguity
            places, cells = _read_all(table, progress, "Reading documents")
        if not places:
            raise no_documents(table)
        corpus = _corpus(request, table, places, cells, follows_another=expected is not None)
        return replace(corpus, access=Access.of(path))


def _read_all(table: SourceTable, progress: Progress, stage: str) -> tuple[list[Place], dict[str, list[Any]]]:
    places: list[Place] = []
    cells: dict[str, list[Any]] = {}
    while rows := table.take(_ROWS_AT_ONCE, SAMPLE_CHARACTERS, progress):
        if table.unit != "file":
            progress.report(stage, table.share_read())
        if table.rows_read > limits.DOCUMENTS or table.characters_read > limits.CORPUS_CHARACTERS:
            raise BacaError(
                f"{table.name} exceeds the limit of {limits.DOCUMENTS:,} documents or "
                f"{limits.CORPUS_CHARACTERS // 10**9} GB of text: train on a part of it."
            )
        for name, values in table.by_column(rows).items():
            if name not in cells:
                cells[name] = [None] * len(places)
            cells[name] += values
        places += [place for place, _ in rows]
    # A trailing separator makes a column that has neither a name nor a value.
    kept = [
        name for name in table.columns if not is_unnamed(name) or any(map(cell_text, cells.get(name, [])))
    ]
    return places, {name: cells.get(name, []) for name in kept or table.columns}


def _corpus(
    request: Request,
    table: SourceTable,
    places: list[Place],
    cells: dict[str, list[Any]],
    follows_another: bool,
) -> Corpus:
    progress = request.progress
    progress.report("Finding the text and the labels")
    columns = Columns(table.name, cells)
    text_columns = columns.text(table.options, request.expected)
    label_column = columns.label(table.options, request.expected, text_columns, table.guess_label)
    texts = joined_texts(columns.cells, text_columns)
    lengths = text_lengths(columns.cells, text_columns)
    progress.check()
    if not any(map(str.strip, texts)):
        raise BacaError(
            f"{table.name} has no words in {listed(text_columns)}: choose another column (--text-column)."
        )
    used, values, label_notes = set(text_columns), [], []
    if label_column:
        source = LabelSource(table.name, columns.cells, label_column, table.options, text_columns)
        used.update(source.parts)
        values, label_notes = source.values, source.notes(places, table.unit)
    if label_column and (strays := _stray_rows(texts, values)):
        left_out = named_places([places[row] for row in sorted(strays)], table.unit)
        table.notes.append(f"Left out what has neither a text nor the label of any document: {left_out}.")
        texts, places, values = (_without(each, strays) for each in (texts, places, values))
        cells = {name: _without(column, strays) for name, column in cells.items()}
        lengths = {name: _without(column, strays) for name, column in lengths.items()}
    carried = {}
    for name in cells:
        if name not in used:
            carried[name] = _as_texts(cells[name], progress)

    notes = table.all_notes() + columns.notes + label_notes
    if carried and table.unit != "file":
        label_source = (
            f'the label in "{label_column}"' if label_column else "no label was found (--label-column)"
        )
        notes.insert(0, f"The text is in {listed(text_columns)}, and {label_source}.")
    labels: list[Labels] = [()] * len(texts)
    merged: dict[str, str] = {}
    if label_column:
        label_cells = _as_texts(values, progress)
        counts: Counter[str] = Counter()
        for start in range(0, len(texts), _CHUNK):
            progress.check()
            counts.update(label_cells[start : start + _CHUNK])
            if len(counts) > _MAX_LABEL_CELLS:
                break
        notes += _check_for_ids(table, label_column, counts, follows_another)
        by_cell, merged = _labels_by_cell(table, label_column, counts, notes)
        labels = [by_cell[cell] for cell in label_cells]
        if errors := [cell for cell in counts if FORMULA_ERROR.fullmatch(cell.strip())]:
            notes.append(f"What a failed formula left is no label: {listed(errors)}.")
    report = ImportReport.of(
        texts, labels, places, progress, merged=merged, skipped=table.skipped, notes=notes, unit=table.unit
    )
    return Corpus(
        corpus_name(request.path),
        texts,
        labels,
        carried,
        text_columns,
        label_column or None,
        report,
        text_lengths=lengths,
    )


def _as_texts(values: list[Any], progress: Progress) -> list[str]:
    texts = []
    for start in range(0, len(values), _CHUNK):
        progress.check()
        texts += cell_texts(values[start : start + _CHUNK])
    return texts


def _stray_rows(texts: list[str], label_cells: list[Any]) -> set[int]:
    """Titles, units and totals, which would otherwise become documents or even classes."""
    empty = {row for row, text in enumerate(texts) if not text or text.isspace()}
    if not empty:
        return empty
    labels = cell_texts(label_cells)
    in_use = set(map(spelling_key, set(_without(labels, empty)))) - {""}
    return {row for row in empty if in_use and spelling_key(labels[row]) not in in_use}


def _without(values: list[Any], rows: set[int]) -> list[Any]:
    return [value for row, value in enumerate(values) if row not in rows]


def _check_for_ids(table: SourceTable, column: str, counts: Counter[str], follows_another: bool) -> list[str]:
    values = [count for cell, count in counts.items() if cell]
    if len(values) < max(3, 0.95 * sum(values)) or table.unit == "file" or follows_another:
        return []
    # Different combinations of a few labels are no ids.
    separator = table.options.label_separator or detect_label_separator(table.name, list(counts)[:200])
    if any(len(labels_in(cell, separator)) > 1 for cell in list(counts)[:200]):
        return []
    rows = "every row" if max(values) == 1 else "almost every row"
    message = (
        f'The column "{column}" of {table.name} has a different value on {rows}, so it is probably an id: '
        "choose another label column (--label-column)."
    )
    if len(values) >= _SURELY_IDS or role_of(column) is Role.BOOKKEEPING:
        raise AmbiguousInput(message, "label_column", [name for name in table.columns if name != column])
    return [message]


def _labels_by_cell(
    table: SourceTable, column: str, counts: Counter[str], notes: list[str]
) -> tuple[dict[str, Labels], dict[str, str]]:
    """Each distinct cell's labels, and the spellings that were merged."""
    too_many = AmbiguousInput(
        f'The column "{column}" of {table.name} has more than the limit of {limits.CLASSES:,} classes, '
        "so it may be an id: choose another label column (--label-column), or merge rare classes.",
        "label_column",
        [name for name in table.columns if name != column],
    )
    if len(counts) > _MAX_LABEL_CELLS:
        raise too_many
    if any(has_objects(parsed_json(cell)) and listed_labels(cell.strip()) is None for cell in counts):
        raise AmbiguousInput(
            f'The column "{column}" of {table.name} holds objects with several values: '
            f'choose the one that is the label by its path, as in "{column}.name" (--label-column).',
            "label_column",
        )
    separator = table.options.label_separator
    if separator is None:
        separator = detect_label_separator(table.name, counts)
    parsed = [labels_in(cell, separator) for cell in counts]
    uses: Counter[str] = Counter()
    for labels, count in zip(parsed, counts.values(), strict=True):
        for label in labels:
            uses[label] += count
    merged = class_spellings(uses)
    if len(uses) - len(merged) > limits.CLASSES:
        raise too_many
    if table.options.label_separator is None:
        notes += [f'Labels are separated by "{separator}".'] if separator else unsplit_note(sorted(uses))
    return dict(zip(counts, mapped(parsed, merged), strict=True)), merged
