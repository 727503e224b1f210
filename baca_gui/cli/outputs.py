"""Refusing to write a table over somebody's work. An earlier result that nobody touched is replaced."""

import mmap
from argparse import Namespace
from contextlib import suppress
from pathlib import Path

from baca_gui.corpus.labels import spelling_key
from baca_gui.corpus.reading import preview, read_table
from baca_gui.errors import BacaError
from baca_gui.files import same_file
from baca_gui.model_file.archive import reading
from baca_gui.model_file.loading import ModelFile
from baca_gui.progress import SILENT
from baca_gui.rules.rule_set import Flag
from baca_gui.serving.classified import CORRECTED
from baca_gui.serving.classifying import ADDED_COLUMNS
from baca_gui.serving.dictionary_files import is_dictionary
from baca_gui.serving.export_record import COLUMN, ExportRecord, checksum, record_in
from baca_gui.serving.rule_cells import number_in, switch_in


def check_table_output(options: Namespace, stored: ModelFile) -> None:
    output: Path = options.output
    # Classifying refuses its own input, with or without --force.
    if options.force or not output.is_file() or same_file(output, getattr(options, "corpus", "")):
        return
    work = ""
    # What cannot be read as a table holds none of these.
    with suppress(BacaError, OSError):
        work = work_in(output, stored.label_column)
    if work:
        raise BacaError(f"{output} holds {work} that would be lost: choose another name, or add --force.")


def work_in(path: Path, label_column: str | None) -> str:
    with suppress(BacaError), reading(path, SILENT):
        return "a project or a model"
    if is_dictionary(path):
        return "a dictionary"
    columns = set(map(spelling_key, preview(path).columns))
    # Earlier versions wrote no confidence.
    if columns >= set(ADDED_COLUMNS) - {"confidence"}:
        return "corrections" if _is_corrected(path) else ""
    if columns >= {"rule", "class"}:
        return "edited rules" if _is_edited(path) else ""
    return "labelled documents" if label_column and spelling_key(label_column) in columns else ""


def _is_corrected(path: Path) -> bool:
    if path.suffix.lower() == ".xlsx":
        return any(CORRECTED in row for row in read_table(path).rows)
    with path.open("rb") as file, mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ) as content:
        return content.find(CORRECTED.encode()) >= 0


def _is_edited(path: Path) -> bool:
    # Here, so that `baca predict` imports none of training.
    from baca_gui.project.rule_import.sheet_weights import WeightPair, edited

    table = read_table(path)
    rows = [dict(zip(map(spelling_key, table.header), row, strict=True)) for row in table.rows]
    # A table from before the `exported` column shows only the rows that were added.
    if not any(row.get(COLUMN) for row in rows):
        return not all(row.get("id") for row in rows)
    records = [record_in(row[COLUMN]) for row in rows]
    weights = {}
    for place, (row, record) in enumerate(zip(rows, records, strict=True)):
        weight = number_in(row.get("weight", ""))
        if record is None or record.size != len(rows) or weight is None or _differs(row, record):
            return True
        weights[place] = WeightPair(weight, record.weight)
    return bool(edited(weights))


def _differs(row: dict[str, str], record: ExportRecord) -> bool:
    texts = tuple(checksum(row.get(name, "")) for name in ("rule", "class", "note"))
    flags = Flag(record.flags ^ Flag.OFF)
    switches = {"on": Flag.OFF, "always": Flag.ALWAYS, "pinned": Flag.PINNED, "fixed": Flag.FIXED}
    try:
        switched = any(switch_in(row[name], name) != (flag in flags) for name, flag in switches.items())
    except (BacaError, KeyError):
        return True
    priority = number_in(row.get("priority", "")) or 0
    return switched or texts != (record.text, record.label, record.note) or priority != record.priority
