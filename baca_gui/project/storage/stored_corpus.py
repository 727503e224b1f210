"""A corpus in an archive."""

from typing import Any

import numpy as np

from baca_gui.corpus.corpus import Corpus
from baca_gui.corpus.labels import Labels
from baca_gui.corpus.origins import Origin, Origins
from baca_gui.corpus.report import ImportReport
from baca_gui.model_file.archive import Reader, Writer, checked, require, strings
from baca_gui.model_file.summary import Summary, by_field_name

# The bulk of a file, which no edit to rules or labels changes.
CONTENTS = "documents"


def same_contents(one: Corpus, other: Corpus) -> bool:
    return one.texts is other.texts and one.columns is other.columns and one.report is other.report


def write_contents(writer: Writer, corpus: Corpus) -> None:
    report = corpus.report.to_json()
    lists = [name for name, value in report.items() if isinstance(value, list)]
    for name in lists:
        writer.items(f"{CONTENTS}/report/{name}", report.pop(name))
    writer.json(
        f"{CONTENTS}/about", {"columns": list(corpus.columns), "report": report, "report_lists": lists}
    )
    writer.items(f"{CONTENTS}/texts", corpus.texts, "Saving the documents")
    for number, cells in enumerate(corpus.columns.values()):
        writer.items(f"{CONTENTS}/columns/{number}", cells)
    writer.array(f"{CONTENTS}/text_lengths", np.array([*corpus.text_lengths.values()]).ravel(), np.int32)


def write_labels(writer: Writer, corpus: Corpus) -> None:
    """Each set of labels once, and for each document the number of its set."""
    sets: dict[Labels, int] = {}
    numbers = np.fromiter((sets.setdefault(each, len(sets)) for each in corpus.labels), np.int32, len(corpus))
    writer.items("labels/sets", list(sets))
    writer.array("labels/numbers", numbers, np.int32)


def read_origins(reader: Reader, corpus: Corpus, about: dict[str, Any]) -> Origins:
    """Format 1 kept only the reviewed rows. If its file had no labels, they were all given in the window."""
    if reader.version >= 2:
        origins = reader.array("labels/origins", np.uint8)
        require(len(origins) == len(corpus) and (origins <= max(Origin)).all())
        return origins
    origins = np.full(len(corpus), Origin.FILE, np.uint8)
    if len(corpus.report.unlabelled) == len(corpus):
        origins[[bool(labels) for labels in corpus.labels]] = Origin.PICKED
    reviewed = [checked(row, int) for row in about["reviewed"]]
    require(all(0 <= row < len(corpus) for row in reviewed))
    origins[reviewed] = Origin.QUEUE
    return origins


def read_corpus(reader: Reader, name: str, summary: Summary) -> Corpus:
    about = reader.json(f"{CONTENTS}/about")
    texts = strings(reader.items(f"{CONTENTS}/texts", "Reading the documents"))
    columns = {
        column: strings(reader.items(f"{CONTENTS}/columns/{number}"))
        for number, column in enumerate(strings(about["columns"]))
    }
    sets = [tuple(strings(each)) for each in reader.items("labels/sets")]
    numbers = reader.array("labels/numbers", np.int32)
    require((numbers >= 0).all() and {len(numbers), *map(len, columns.values())} == {len(texts)})
    labels = [sets[number] for number in numbers.tolist()]
    lists = {field: reader.items(f"{CONTENTS}/report/{field}") for field in about["report_lists"]}
    report = by_field_name(ImportReport, about["report"] | lists)
    lengths = (
        reader.array(f"{CONTENTS}/text_lengths", np.int32) if reader.version > 1 else np.empty(0, np.int32)
    )
    by_column = lengths.reshape(len(summary.text_columns), len(texts)).tolist() if len(lengths) else []
    require((lengths >= 0).all())
    return Corpus(
        checked(name, str),
        texts,
        labels,
        columns,
        summary.text_columns,
        summary.label_column,
        report,
        reader.access,
        dict(zip(summary.text_columns, by_column, strict=False)),
    )
