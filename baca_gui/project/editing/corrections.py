"""Making corrected documents part of what the rules are learnt from."""

from collections.abc import Mapping
from dataclasses import replace

import numpy as np

from baca_gui.corpus.corpus import Corpus
from baca_gui.corpus.examples import Examples
from baca_gui.corpus.index import TextIndex
from baca_gui.corpus.labels import Labels
from baca_gui.corpus.near_duplicates import groups
from baca_gui.corpus.origins import Origin
from baca_gui.corpus.splits import Part
from baca_gui.progress import SILENT, Progress
from baca_gui.project import jobs
from baca_gui.project.dataset import Dataset
from baca_gui.project.state import Change, Due, State
from baca_gui.serving.classified import Classified
from baca_gui.wording import counted


def learnable(classified: Classified, corrections: Mapping[int, Labels]) -> dict[str, int]:
    """For each text that can be learnt from, the row with its latest correction."""
    latest = {classified.texts[row]: row for row in corrections}
    return {text: row for text, row in latest.items() if corrections[row] and text.strip()}


def not_yet_learnt(state: State, classified: Classified, corrections: Mapping[int, Labels]) -> dict[str, int]:
    """Those of them that the project does not yet have with these labels. So Undo brings them back."""
    wanted = learnable(classified, corrections)
    corpus = state.corpus
    learnt = {
        text
        for row, text in enumerate(corpus.texts if wanted else ())
        if text in wanted and _agree(corpus.labels[row], corrections[wanted[text]], state.dataset.positive)
    }
    return {text: row for text, row in wanted.items() if text not in learnt}


def learn_from_corrections(
    state: State,
    classified: Classified,
    corrections: Mapping[int, Labels],
    progress: Progress = SILENT,
    origin: Origin = Origin.CLASSIFIED,
) -> Change:
    """A document that the project already has is relabelled, not added again.

    It keeps its part: the held-back documents would flatter the rules if their mistakes left. A new document
    is learnt from and never scored on, unless it copies one of the test set, which must stay unseen.
    """
    wanted, dataset, corpus = not_yet_learnt(state, classified, corrections), state.dataset, state.corpus
    known = {row: corrections[wanted[text]] for row, text in enumerate(corpus.texts) if text in wanted}
    new = sorted({*wanted.values()} - {wanted[corpus.texts[row]] for row in known})
    relabelled = {
        row: to for row, to in known.items() if not _agree(corpus.labels[row], to, dataset.positive)
    }
    different = len({corpus.texts[row] for row in relabelled})
    dataset = dataset.relabelled(
        relabelled, Origin.BULK if different > 1 or origin == Origin.BULK else Origin.PICKED
    )
    if new:
        more = Corpus(
            classified.source.name,
            [classified.texts[row] for row in new],
            [corrections[row] for row in new],
            {
                name: [cells[row] for row in new]
                for name, cells in classified.carried.items()
                if name != corpus.label_column
            },
            access=classified.access,
            text_lengths={name: [each[row] for row in new] for name, each in classified.text_lengths.items()},
        )
        dataset = _with_corrections(dataset, more, origin, progress)
    state = state.edited(Due.RULES, dataset=dataset, unsure=state.unsure.difference(known))
    rows = np.array([*known, *range(len(corpus), len(state.corpus))], np.intp)
    unlearnt = len({state.corpus.texts[row] for row in np.setdiff1d(rows, state.dataset.training_rows)})
    label = f"Learn from {counted(len(wanted) - unlearnt, 'corrected document')}"
    if unlearnt:
        label += f", and correct {unlearnt:,} kept for scoring"
    return Change(label, jobs.refit(state, progress))


def _with_corrections(dataset: Dataset, more: Corpus, origin: Origin, progress: Progress) -> Dataset:
    corpus, old = dataset.corpus.extended(more), len(dataset.corpus)
    index = TextIndex.build(corpus.texts, dataset.index.analyzer, progress, corpus.cells)
    group = groups(index)
    parts = np.pad(dataset.split.parts, (0, len(more)), constant_values=Part.TRAINING)
    parts[old:][np.isin(group[old:], group[parts == Part.TEST])] = Part.TEST
    # Their held-back copies come along, or the rules would be measured on what they were taught.
    split = replace(dataset.split, parts=parts).covering(corpus, Examples.of(index, corpus.labels))
    origins = np.pad(dataset.origins, (0, len(more)), constant_values=origin)
    return replace(dataset, corpus=corpus, index=index, split=split, origins=origins)


def _agree(one: Labels, other: Labels, positive: str) -> bool:
    if positive:
        return bool(one) == bool(other) and (positive in one) == (positive in other)
    return set(one) == set(other)
