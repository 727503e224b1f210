"""A bounded random sample of a batch, the same whether the batch is in memory or streams past."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from baca_gui.corpus.column_table import ColumnTable
from baca_gui.corpus.fingerprints import scrambled
from baca_gui.corpus.reading import ReadOptions, open_batches
from baca_gui.progress import SILENT, Progress
from baca_gui.rules.model import Model
from baca_gui.serving.classifying import needed_cells

MAX_DOCUMENTS = 5_000
MAX_CHARACTERS = 30_000_000


@dataclass(frozen=True, eq=False)
class Sample:
    documents: int
    """In the whole batch."""
    rows: NDArray[np.intp]
    """They ascend."""
    texts: list[str]
    columns: ColumnTable

    @classmethod
    def of(cls, texts: Sequence[str], columns: ColumnTable) -> "Sample":
        rows, _ = _drawn(np.arange(len(texts)), texts)
        return cls(len(texts), rows, [texts[row] for row in rows.tolist()], columns.take(rows))

    @classmethod
    def read(
        cls,
        model: Model,
        source: Path,
        options: ReadOptions | None = None,
        trained_on: Sequence[str] = (),
        progress: Progress = SILENT,
    ) -> tuple["Sample", list[str]]:
        """And the reader's notices. It keeps only the columns that the rules read."""
        rows, documents, cut = np.empty(0, np.intp), 0, None
        texts: list[str] = []
        cells: dict[str, list[Any]] = {}
        with open_batches(source, options, trained_on, progress.quiet()) as batches:
            for batch in batches:
                progress.report(f"Reading {source.name}", batch.fraction)
                rows = np.append(rows, np.arange(documents, documents := documents + len(batch.texts)))
                texts += batch.texts
                for name, more in needed_cells(model, batches, batch).items():
                    cells.setdefault(name, []).extend(more)
                places, cut = _drawn(rows, texts, cut)
                rows, texts = rows[places], [texts[place] for place in places.tolist()]
                cells = {name: [own[place] for place in places.tolist()] for name, own in cells.items()}
            return cls(documents, rows, texts, ColumnTable(cells, len(texts))), batches.notices()


def _drawn(
    rows: NDArray[np.intp], texts: Sequence[str], cut: np.uint64 | None = None
) -> tuple[NDArray[np.intp], np.uint64 | None]:
    """The places of the rows with the lowest random keys below `cut`, and the first key left out."""
    keys = scrambled(rows.astype(np.uint64))
    order = np.argsort(keys)
    order = order if cut is None else order[keys[order] < cut]
    lengths = np.cumsum([len(texts[place]) for place in order[:MAX_DOCUMENTS].tolist()])
    count = max(1, int(np.searchsorted(lengths, MAX_CHARACTERS, "right")))
    return np.sort(order[:count]), keys[order[count]] if count < len(order) else cut
