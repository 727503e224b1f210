"""Making corrected documents part of what the rules are learnt from."""

from collections.abc import Mapping
from dataclasses import replace

import numpy as np

from baca_gui.corpus.corpus import Corpus
from baca_gui.corpus.index import TextIndex
from baca_gui.corpus.labels import Labels
from baca_gui.corpus.near_duplicates import groups
from baca_gui.corpus.splits import Part
from baca_gui.progress import SILENT, Progress
from baca_gui.project import jobs
from baca_gui.project.classified import Classified
from baca_gui.project.state import Change, Due, State
from baca_gui.wording import counted


def teachable(classified: Classified, corrections: Mapping[int, Labels]) -> dict[str, int]:
    """For each text that can be learnt from, the row with its latest correction."""
    latest = {classified.texts[row]: row for row in corrections}
    return {text: row for text, row in latest.items() if corrections[row] and text.strip()}


def untaught(state: State, classified: Classified, corrections: Mapping[int, Labels]) -> dict[str, int]:
    """Those of them that the project does not yet have with these labels. So Undo brings them back."""
    wanted = teachable(classified, corrections)
    corpus, parts = state.corpus, state.documents.split.parts
    taught = {
        text
        for row, text in enumerate(corpus.texts if wanted else ())
        if text in wanted
        and parts[row] != Part.HELD_BACK
        and _agree(corpus.labels[row], corrections[wanted[text]], state.documents.positive)
    }
    return {text: row for text, row in wanted.items() if text not in taught}


def teach(
    state: State, classified: Classified, corrections: Mapping[int, Labels], progress: Progress = SILENT
) -> Change:
    """A document that the project already has is relabelled, not added again.

    None is held back, but the test set keeps its documents and gets their copies, so that it stays unseen.
    """
    wanted, documents, corpus = untaught(state, classified, corrections), state.documents, state.corpus
    known = {row: corrections[wanted[text]] for row, text in enumerate(corpus.texts) if text in wanted}
    new = sorted({*wanted.values()} - {wanted[corpus.texts[row]] for row in known})
    relabelled = {
        row: to for row, to in known.items() if not _agree(corpus.labels[row], to, documents.positive)
    }
    added = [classified.texts[row] for row in new]
    index = TextIndex.build([*corpus.texts, *added], state.analyzer, progress) if added else documents.index
    group = groups(index)
    parts = np.pad(documents.split.parts, (0, len(added)), constant_values=Part.TRAINING)
    row_of = {corpus.texts[row]: row for row in known}
    corrected = group[[*row_of.values(), *range(len(corpus), len(parts))]]
    tested = np.intersect1d(corrected, group[parts == Part.TEST])
    # Their copies come along, or the rules would be measured on what they were taught.
    parts[np.isin(group, corrected)] = Part.TRAINING
    parts[np.isin(group, tested)] = Part.TEST
    documents = replace(
        documents,
        corpus=corpus.relabelled(relabelled),
        split=replace(documents.split, parts=parts),
        rule_classes=(),
    )
    state = replace(state, unsure=state.unsure.difference(known))
    if new:
        more = Corpus(
            classified.source.name,
            added,
            [corrections[row] for row in new],
            {
                name: [cells[row] for row in new]
                for name, cells in classified.carried.items()
                if name != corpus.label_column
            },
            access=classified.access,
        )
        state = jobs.add_documents(
            replace(state.edited(Due.RULES), documents=documents), more, progress
        ).state
    else:
        state = jobs.settle(state.edited(Due.RULES, documents=documents), progress)
    untrained = int(np.isin(corrected, tested).sum())
    label = f"Learn from {counted(len(wanted) - untrained, 'corrected document')}"
    return Change(f"{label}, and correct {untrained:,} in the test set" if untrained else label, state)


def _agree(one: Labels, other: Labels, positive: str) -> bool:
    if positive:
        return bool(one) == bool(other) and (positive in one) == (positive in other)
    return set(one) == set(other)
