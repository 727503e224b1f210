"""Merging the labels of the documents that two copies share, so that the figures stay fair."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from baca_gui.corpus.labels import Labels
from baca_gui.corpus.near_duplicates import with_near_duplicates
from baca_gui.corpus.origins import Origin, Origins
from baca_gui.corpus.splits import Part
from baca_gui.project.dataset import Dataset
from baca_gui.project.merging.comparison import Comparison
from baca_gui.project.merging.documents import Rows
from baca_gui.project.merging.provenance import NEVER, SaveIds, SaveKind, differing

Mask = NDArray[np.bool_]
_IN_BULK = Origin.BULK, Origin.OVERWRITTEN


class LabelDifference(NamedTuple):
    row: int
    ours: Labels
    theirs: Labels
    conflict: bool


@dataclass(frozen=True, eq=False)
class LabelComparison:
    """By our row. Where they lack a document, their revision repeats ours."""

    sides: Comparison
    by_us: Mask
    """Labelled in a save that the other has not seen."""
    by_them: Mask
    differ: Mask
    conflict: Mask

    @classmethod
    def of(cls, sides: Comparison) -> "LabelComparison":
        ours, theirs = sides.ours, sides.theirs
        own, other = ours.labelled_in, theirs.labelled_in[: len(ours.labels)]
        apart = own != other
        by_us, by_them = apart & ~theirs.has_seen(own), apart & ~ours.has_seen(other)
        differ = differing(ours.labels, theirs.labels)
        conflict = (by_us == by_them) & apart & (own != NEVER) & (other != NEVER)
        conflict |= by_us & ours.has_seen(own, SaveKind.UNSETTLED)
        conflict |= by_them & theirs.has_seen(other, SaveKind.UNSETTLED)
        return cls(sides, by_us, by_them, differ, conflict & differ)

    def differences(self) -> list[LabelDifference]:
        """The disagreements, then the labels that only they changed."""
        ours, theirs = self.sides.ours.labels, self.sides.theirs.labels
        kinds = {True: self.conflict, False: self.differ & self.by_them & ~self.conflict}
        return [
            LabelDifference(row, ours[row], theirs[row], conflict)
            for conflict, rows in kinds.items()
            for row in np.flatnonzero(rows).tolist()
        ]

    @property
    def confirmed(self) -> Mask:
        """The same label, whose origin they have changed, as by drawing the document for a sample."""
        ours, theirs = self.sides.ours.origins, self.sides.theirs.origins
        return np.asarray(
            self.by_them & ~self.differ & (self.origins({}) != ours) & (theirs[: len(ours)] != ours)
        )

    def independent(self) -> Rows:
        """The documents that each labelled one by one, without having seen the other's label."""
        rows = self.by_us & self.by_them
        for side in (self.sides.ours, self.sides.theirs):
            own = side.has_seen(side.labelled_in, SaveKind.EDITED) & ~np.isin(
                side.origins, [Origin.FILE, *_IN_BULK]
            )
            rows &= (own & np.fromiter(map(bool, side.labels), bool))[: len(rows)]
        return np.flatnonzero(rows)

    def origins(self, settled: Mapping[int, Labels]) -> Origins:
        """A document that either drew at random stays drawn, whoever's label it keeps.

        Else the sample would lose just the documents on which people disagree, which are the hard ones.
        """
        own = self.sides.ours.origins
        other, taken = self.sides.theirs.origins[: len(own)], self._taken(settled)
        origins = np.where(taken, other, own)
        sampled = (self.by_them & (other == Origin.SAMPLE)) | (self.by_us & (own == Origin.SAMPLE))
        sampled &= self.conflict | (self.by_us & self.by_them)
        doubted = self.differ & np.isin(origins, _IN_BULK)
        origins[sampled] = np.where(doubted[sampled], Origin.OVERWRITTEN, Origin.SAMPLE)
        # A third label is given by hand, which the file's origin would deny.
        third = [row for row, labels in settled.items() if not taken[row] and self._is_new(row, labels)]
        origins[third] = np.where(origins[third] == Origin.FILE, Origin.CORRECTED, origins[third])
        return origins

    def labelled_in(self, settled: Mapping[int, Labels], merged: int, unsettled: int) -> SaveIds:
        own, taken = self.sides.ours.labelled_in, self._taken(settled)
        saves = np.where(taken, self.sides.theirs.labelled_in[: len(own)], own)
        saves[self.by_them & (self.by_us | ~taken)] = merged
        saves[self.conflict] = unsettled
        saves[[row for row in settled if self.conflict[row]]] = merged
        return saves

    def _is_new(self, row: int, labels: Labels) -> bool:
        return set(labels) != set(self.sides.ours.labels[row])

    def _taken(self, settled: Mapping[int, Labels]) -> Mask:
        """Where their label stands."""
        taken, theirs = self.by_them & ~self.by_us & ~self.differ, self.sides.theirs.labels
        taken[[row for row, labels in settled.items() if set(labels) == set(theirs[row])]] = True
        return taken


def with_labels(dataset: Dataset, labels: Mapping[int, Labels], origins: Origins, held_back: Mask) -> Dataset:
    """`held_back` are the rows that they hold back. A sample that they drew must stay unseen here too."""
    labels = {row: each for row, each in labels.items() if set(each) != set(dataset.corpus.labels[row])}
    if not labels and np.array_equal(origins, dataset.origins):
        return dataset
    parts = dataset.split.parts
    if len(
        drawn := np.flatnonzero(held_back & (origins == Origin.SAMPLE) & (dataset.origins != Origin.SAMPLE))
    ):
        moved = with_near_duplicates(dataset.index, drawn) & (parts == Part.TRAINING)
        parts = np.where(moved, np.uint8(Part.HELD_BACK), parts)
    corpus, split = dataset.corpus.relabelled(labels), replace(dataset.split, parts=parts)
    return replace(dataset, corpus=corpus, origins=origins, split=split, rule_classes=())
