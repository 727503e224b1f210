"""What two models make of the same documents."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from baca_gui.corpus.column_table import check_columns
from baca_gui.corpus.corpus import Corpus
from baca_gui.corpus.index import TextIndex
from baca_gui.corpus.labels import Labels, mapped
from baca_gui.corpus.near_duplicates import near_duplicates, with_near_duplicates
from baca_gui.progress import Progress
from baca_gui.project.state import State
from baca_gui.project.versions.sides import Side
from baca_gui.project.versions.snapshot import checksums
from baca_gui.rules.model import Model


@dataclass(frozen=True, eq=False)
class Answers:
    """One side's, on a corpus. `moves` gives its classes the names that they have now."""

    side: Side
    corpus: Corpus
    index: TextIndex
    moves: Mapping[str, str]

    @classmethod
    def of(
        cls, side: Side, corpus: Corpus, known: list[TextIndex], moves: Mapping[str, str], progress: Progress
    ) -> "Answers":
        """`known` holds indexes of the corpus, and gains any that must be built."""
        model = side.snapshot.model
        check_columns(model.rules.columns, corpus.cells, corpus.name)
        if not any(each.analyzer == model.analyzer for each in known):
            known.append(TextIndex.build(corpus.texts, model.analyzer, progress, corpus.cells))
        return cls(side, corpus, next(each for each in known if each.analyzer == model.analyzer), moves)

    @cached_property
    def checksums(self) -> NDArray[np.uint32]:
        return checksums(self.corpus.texts)

    def labels(self, rows: NDArray[np.intp], progress: Progress, model: Model | None = None) -> list[Labels]:
        """`model` may stand in for the side's own."""
        model = model or self.side.snapshot.model
        index = self.index if len(rows) == len(self.corpus) else self.index.take(rows)
        return mapped(model.label_names(model.classify(index, progress, reasons=False)), self.moves)

    def reasons(self, rows: NDArray[np.intp], progress: Progress) -> list[str]:
        model = self.side.snapshot.model
        return model.reason_texts(model.classify(self.index.take(rows), progress)) if len(rows) else []

    def seen(self, progress: Progress) -> NDArray[np.bool_] | None:
        """The documents that it has learnt from, and their near-duplicates. None if that is not known."""
        labelling, project = self.side.snapshot.labelling, self.side.project
        if labelling is None or project is None:
            return None
        seen = with_near_duplicates(self.index, labelling.learnt_among(self.checksums))
        if project.corpus.texts is self.corpus.texts:
            return seen
        own = checksums(project.corpus.texts)
        elsewhere = np.flatnonzero(labelling.learnt_among(own) & ~np.isin(own, self.checksums))
        if not len(elsewhere):
            return seen
        texts = [project.corpus.texts[row] for row in elsewhere]
        return seen | near_duplicates(self.corpus.texts, texts, self.index.analyzer, progress)


class Move(NamedTuple):
    before: Labels
    after: Labels
    documents: int


@dataclass(frozen=True, eq=False)
class ChangedLabels:
    """The documents whose label changes, those of the commonest move first."""

    corpus: Corpus
    compared: int
    in_project: bool
    rows: NDArray[np.intp]
    before: list[Labels]
    after: list[Labels]
    reasons_before: list[str]
    reasons_after: list[str]

    @cached_property
    def moves(self) -> list[Move]:
        return [
            Move(*pair, size) for pair, size in Counter(zip(self.before, self.after, strict=True)).items()
        ]

    @property
    def sentence(self) -> str:
        where = "in the project" if self.in_project else f"in {self.corpus.name}"
        where += ", outside the test set" * (self.compared < len(self.corpus))
        share = len(self.rows) / max(1, self.compared)
        some = f"{len(self.rows):,} of the {self.compared:,} documents"
        return f"The label changes for {some} {where} ({share:.1%})."


def changed_labels(before: Answers, after: Answers, host: State | None, progress: Progress) -> ChangedLabels:
    """A project's test set is left out, since reading its results would spoil it."""
    rows = np.arange(len(after.corpus))
    rows = np.delete(rows, host.dataset.test_rows) if host else rows
    pairs = list(zip(before.labels(rows, progress), after.labels(rows, progress), strict=True))
    places = [place for place, (old, new) in enumerate(pairs) if set(old) != set(new)]
    sizes = Counter(pairs[place] for place in places)
    places.sort(key=lambda place: (-sizes[pairs[place]], pairs[place]))
    changed = rows[places]
    return ChangedLabels(
        after.corpus,
        len(rows),
        host is not None,
        changed,
        [pairs[place][0] for place in places],
        [pairs[place][1] for place in places],
        before.reasons(changed, progress),
        after.reasons(changed, progress),
    )
