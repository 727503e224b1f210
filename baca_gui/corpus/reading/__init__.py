"""Reading a corpus from a file or a folder."""

import csv
import gzip
import json
import os
from pathlib import Path
from typing import Any

from baca_gui.corpus.corpus import Corpus
from baca_gui.corpus.reading.options import AmbiguousInput, ReadOptions
from baca_gui.corpus.report import ImportReport
from baca_gui.progress import SILENT, Progress

__all__ = ["AmbiguousInput", "ReadOptions", "read_corpus"]


def read_corpus(
    path: str | os.PathLike[str],
    options: ReadOptions | None = None,
    progress: Progress = SILENT,
    **choices: Any,
) -> Corpus:
    path = Path(path)
    opener: Any = gzip.open if path.suffix == ".gz" else open
    with opener(path, "rt", encoding="utf-8-sig", newline="") as lines:
        rows = (
            [json.loads(x) for x in lines if x.strip()]
            if ".jsonl" in path.name
            else list(csv.DictReader(lines))
        )
    texts = [row["text"] for row in rows]
    cells = [row.get("label") or row.get("labels") or [] for row in rows]
    labels = [(cell,) if isinstance(cell, str) else tuple(cell) for cell in cells]
    report = ImportReport.of(texts, labels, range(1, len(texts) + 1))
    return Corpus(path.name.split(".")[0], texts, labels, report=report)
