"""A project's suspect labels: listing, keeping and correcting them without flattering any figure."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np

from baca_gui.corpus.cells import unique_names
from baca_gui.corpus.corpus import Corpus
from baca_gui.corpus.examples import Examples
from baca_gui.corpus.near_duplicates import with_near_duplicates
from baca_gui.corpus.origins import Origin, drawn
from baca_gui.corpus.splits import Part
from baca_gui.errors import BacaError
from baca_gui.evaluation.suspects import Suspects, find_suspects
from baca_gui.progress import SILENT, Progress
from baca_gui.project.editing import commands
from baca_gui.project.original_columns import original_columns
from baca_gui.project.state import Change, Due, State
from baca_gui.wording import counted


class ProjectSuspects(NamedTuple):
    listed: Suspects
    """With those that have been checked already."""
    scoring: int
    """How many documents score the rules. They are never listed: mending only the labels that a model
    disagrees with would flatter it."""
    wrong_among_scoring: float
    """An estimate."""

    @property
    def scoring_notice(self) -> str:
        if not self.scoring:
            return ""
        notice = (
            f"The {counted(self.scoring, 'document')} that score the rules are not listed, since correcting "
            "only those that a model disagrees with would flatter the accuracy."
        )
        if wrong := round(self.wrong_among_scoring):
            notice += f" About {wrong:,} of their labels look wrong too, and count against the rules."
        return notice


def suspects_of(state: State, progress: Progress = SILENT) -> ProjectSuspects:
    dataset = state.dataset
    scoring = np.r_[dataset.held_back_rows, dataset.test_rows]
    unseen = with_near_duplicates(dataset.index, scoring)
    found = find_suspects(
        Examples.of(dataset.index, state.corpus.labels), state.settings.seed, progress, unseen
    )
    doubted = np.isin(found.rows, scoring) & (dataset.origins[found.rows] != Origin.SAMPLE)
    return ProjectSuspects(found.take(~unseen[found.rows]), len(scoring), float(found.scores[doubted].sum()))


def unchecked(state: State, suspects: Suspects) -> Suspects:
    return suspects.take(~np.isin(suspects.rows, list(state.checked_labels)))


def decide(state: State, labels: Mapping[int, Sequence[str]]) -> Change:
    """Marks these rows as checked, and corrects those whose labels differ.

    A model chose the documents, so a new label is never scored on, as after a bulk change.
    """
    changed = {row: names for row, names in labels.items() if set(names) != set(state.corpus.labels[row])}
    if changed:
        label, state = commands.relabel(state, changed, Origin.BULK)
    elif len(labels) == 1:
        label = f"Keep the label of document {min(labels) + 1:,}"
    else:
        label = f"Keep the labels of {counted(len(labels), 'document')}"
    return Change(label, replace(state, checked_labels=state.checked_labels.union(labels)))


def recheck_scoring_labels(state: State) -> Change:
    """Sets the held-back labels aside. They count again as they are labelled afresh, in random order."""
    dataset = state.dataset
    origins = dataset.origins.copy()
    rows = drawn(origins, dataset.examples.labelled) & (dataset.split.parts == Part.HELD_BACK)
    rows &= origins != Origin.SAMPLE
    if dataset.checked_afresh or not dataset.holds_back:
        raise BacaError("No held-back label is waiting to be checked.")
    origins[rows] = Origin.OVERWRITTEN
    return Change(
        "Check the held-back labels", state.edited(Due.COUNTS, dataset=replace(dataset, origins=origins))
    )


def suspect_table(corpus: Corpus, suspects: Suspects) -> dict[str, list[Any]]:
    rows = suspects.rows.tolist()
    columns: list[tuple[str, list[Any]]] = [
        ("document", [row + 1 for row in rows]),
        ("label", ["; ".join(corpus.labels[row]) for row in rows]),
        ("suggested", list(map("; ".join, suspects.suggested))),
        ("score", suspects.scores.round(4).tolist()),
        ("evidence", list(map(", ".join, suspects.evidence))),
        *original_columns(corpus, rows),
    ]
    return dict(zip(unique_names(name for name, _ in columns), (cells for _, cells in columns), strict=True))
