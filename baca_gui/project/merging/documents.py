"""Finding a colleague's documents among ours, and adding the others."""

from collections import defaultdict, deque
from collections.abc import Hashable, Sequence
from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from baca_gui.corpus.corpus import Corpus
from baca_gui.corpus.examples import Examples
from baca_gui.corpus.index import TextIndex
from baca_gui.corpus.splits import Part
from baca_gui.progress import Progress
from baca_gui.project.dataset import Dataset
from baca_gui.project.merging.provenance import common_start

Rows = NDArray[np.intp]


def our_rows(ours: Corpus, theirs: Corpus, related: bool) -> Rows:
    """For each of their documents, its row in our corpus, or -1.

    Copies that are `related` hold a document's other columns unchanged, so these tell equal texts apart.
    """
    rows, start = np.full(len(theirs), -1), common_start(ours.texts, theirs.texts)
    rows[:start] = np.arange(start)
    shared = [name for name in ours.columns if name in theirs.columns]

    def key(corpus: Corpus, row: int, columns: Sequence[str]) -> Hashable:
        return corpus.texts[row], *(corpus.columns[name][row] for name in columns)

    for columns in [shared] if related else [shared, []]:
        waiting: dict[Hashable, deque[int]] = defaultdict(deque)
        for row in np.setdiff1d(np.arange(start, len(ours)), rows).tolist():
            waiting[key(ours, row, columns)].append(row)
        for row in np.flatnonzero(rows < 0).tolist() if waiting else ():
            if found := waiting.get(key(theirs, row, columns)):
                rows[row] = found.popleft()
    return rows


def with_documents(ours: Dataset, theirs: Dataset, rows: Rows, name: str, progress: Progress) -> Dataset:
    """With these rows of theirs appended, each with its label's origin and on its side of the split."""
    more = replace(theirs.corpus.take(rows.tolist()), name=name)
    corpus = ours.corpus.extended(replace(more, report=replace(more.report, notes=[], skipped={})))
    index = TextIndex.build(corpus.texts, ours.index.analyzer, progress, corpus.cells)
    plan, parts = ours.split.plan, theirs.split.parts[rows]
    if (parts == Part.TEST).any() and not (plan.test_share or plan.test_file):
        plan = replace(plan, test_file=theirs.split.plan.test_file)
        parts = parts if plan.test_file else np.where(parts == Part.TEST, np.uint8(Part.TRAINING), parts)
    split = replace(ours.split, plan=plan, parts=np.r_[ours.split.parts, parts])
    split = split.covering(corpus, Examples.of(index, corpus.labels))
    origins = np.r_[ours.origins, theirs.origins[rows]]
    return replace(ours, corpus=corpus, index=index, split=split, origins=origins, rule_classes=())
