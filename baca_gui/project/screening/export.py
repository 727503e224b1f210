"""Every record with what screening made of it, and beside it the counts for a PRISMA diagram."""

import os
from itertools import chain, count
from pathlib import Path
from typing import Any

import numpy as np

from baca_gui.corpus.writing import table_writer, write_table
from baca_gui.learning.screening import Ranker
from baca_gui.progress import SILENT, Progress
from baca_gui.project.original_columns import original_columns
from baca_gui.project.screening import judging
from baca_gui.project.screening.progress import prisma_counts, stopping_record
from baca_gui.project.state import State


def write_screening(
    state: State, path: str | os.PathLike[str], ranker: Ranker | None = None, progress: Progress = SILENT
) -> list[str]:
    """The relevant records, the unsure, the unread by rank, the excluded, the duplicates. Gives notices."""
    ranking = judging.rank(state, ranker, progress)
    source, unread = judging.standing_for(state), judging.unread(state)
    relevant, irrelevant = state.dataset.examples.truth.T
    duplicate = ~judging.records(state)
    group = np.select([duplicate, relevant, irrelevant, unread], [4, 0, 3, 2], 1)
    rows = np.lexsort((-ranking.scores * unread, group)).tolist()
    ranks = {row: rank for rank, row in enumerate(ranking.order(unread).tolist(), 1)}
    read = {row: place for place, row in enumerate(judging.log_of(state).order, 1)}
    # A copy that was never shown has the judgement of the one that was.
    judged = [judging.judgement_of(state, source[row]) for row in rows]
    columns: list[tuple[str, list[Any]]] = [
        *original_columns(state.corpus, rows),
        ("document", [row + 1 for row in rows]),
        ("judged", [each and each.value for each in judged]),
        ("excluded because", [judging.reason_of(state, source[row]) or None for row in rows]),
        ("duplicate of", [source[row] + 1 if duplicate[row] else None for row in rows]),
        ("read as number", [read.get(row) for row in rows]),
        ("rank", [ranks.get(row) for row in rows]),
        ("score", [round(float(ranking.scores[row]), 4) if unread[row] else None for row in rows]),
    ]
    counts_path = _counts_path(Path(path))
    with table_writer(path, (name for name, _ in columns), progress) as writer:
        writer.write(zip(*(cells for _, cells in columns), strict=True))
    counts = prisma_counts(state) | stopping_record(state)
    write_table(counts_path, {"stage": list(counts), "count": list(counts.values())}, progress)
    return [*writer.notices, f"The PRISMA counts are in {counts_path.name}."]


def _counts_path(path: Path) -> Path:
    """It replaces an earlier one only along with the export that it belongs to."""
    names = (f"{path.stem} PRISMA{number}.csv" for number in chain([""], map(" {}".format, count(2))))
    return next(each for each in map(path.with_name, names) if path.exists() or not each.exists())
