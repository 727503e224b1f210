"""A random sample of a batch's labels as a table, to be checked in a spreadsheet and read back."""

from pathlib import Path

from baca_gui.corpus.labels import Labels, spelling_key
from baca_gui.corpus.reading import read_table
from baca_gui.corpus.writing import table_writer
from baca_gui.errors import BacaError
from baca_gui.evaluation.drift.checking import Precision, checking_order
from baca_gui.evaluation.drift.sampling import Sample
from baca_gui.progress import Progress
from baca_gui.rules.model import Model
from baca_gui.serving.rule_cells import switch_in
from baca_gui.wording import counted

VERDICT = "right"
COLUMNS = ("document", "predicted", VERDICT, "text")


def _labels(model: Model, sample: Sample, progress: Progress) -> list[Labels]:
    return model.label_names(model.classify_texts(sample.texts, progress.quiet(), False, sample.columns))


def write(path: Path, model: Model, sample: Sample, size: int, progress: Progress) -> int:
    """Gives the number of rows."""
    labels = _labels(model, sample, progress)
    places = checking_order(labels)[:size].tolist()
    if not places:
        raise BacaError("No document got a label, so there is none to check.")
    with table_writer(path, COLUMNS, progress) as writer:
        writer.write(
            [int(sample.rows[place]) + 1, "; ".join(labels[place]), "", sample.texts[place]]
            for place in places
        )
    return len(places)


def _rows_in(path: Path) -> list[dict[str, str]]:
    table = read_table(path)
    names = list(map(spelling_key, table.header))
    if not {"document", "predicted", VERDICT} <= set(names):
        raise BacaError(
            f'{path} is no sample to check: it needs the columns "document", "predicted" and "{VERDICT}".'
        )
    return [dict(zip(names, row, strict=True)) for row in table.rows]


def holds_verdicts(path: Path) -> bool:
    try:
        return any(row[VERDICT].strip() for row in _rows_in(path))
    except BacaError:
        return False


def read(path: Path, model: Model, sample: Sample, progress: Progress) -> tuple[Precision, list[str]]:
    """And notices."""
    rows = _rows_in(path)
    filled = [row for row in rows if row[VERDICT].strip()]
    if not filled:
        raise BacaError(f'Nothing is checked in {path}: put yes or no under "{VERDICT}".')
    right = sum(bool(switch_in(row[VERDICT], VERDICT)) for row in filled)
    labels = _labels(model, sample, progress)
    given = {
        str(row + 1): spelling_key("; ".join(own))
        for row, own in zip(sample.rows.tolist(), labels, strict=True)
    }
    notices = []
    if other := sum(given.get(row["document"].strip()) != spelling_key(row["predicted"]) for row in filled):
        notices.append(
            f"{counted(other, 'label')} in {path} did not come from this model and these documents: "
            "the precision is that of the labels in the table."
        )
    if blank := sum(not row[VERDICT].strip() for row in rows[: rows.index(filled[-1])]):
        notices.append(
            f"{counted(blank, 'row was', 'rows were')} skipped. If they were the hard ones, the precision is "
            f"too high: counted as wrong, they make it {right / (len(filled) + blank):.1%}."
        )
    whole = not other and sample.documents == len(labels) and len(filled) == sum(map(bool, labels))
    return Precision(right, len(filled), whole), notices
