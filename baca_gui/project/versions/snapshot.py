"""What a version holds: a model, what it was made with, and which documents it has learnt from."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property
from zlib import crc32

import numpy as np
from numpy.typing import NDArray

from baca_gui.corpus.labels import Labels
from baca_gui.project.state import State
from baca_gui.project.themes.codebook import Codebook
from baca_gui.rules.diff import fingerprint
from baca_gui.rules.edits import Edits
from baca_gui.rules.model import Model
from baca_gui.settings import Settings

# By judgement: a class was renamed if this share of its documents, or of its rules, went to one other.
MIN_MOVED_SHARE = 0.9


@dataclass(frozen=True, eq=False)
class Labelling:
    """A project's documents at one time. Checksums name them, since rows differ from copy to copy."""

    checksums: NDArray[np.uint32]
    labels: Sequence[Labels]
    learnt: NDArray[np.bool_]

    @classmethod
    def of(cls, state: State) -> "Labelling":
        learnt = np.zeros(len(state.corpus), bool)
        learnt[state.dataset.training_rows] = not state.settings.mines_nothing
        return cls(checksums(state.corpus.texts), state.corpus.labels, learnt)

    def rows_of(self, wanted: NDArray[np.uint32]) -> NDArray[np.intp]:
        """The row of each of those documents, or -1. Of equal texts, the one in the same row is meant."""
        order = np.argsort(self.checksums, kind="stable")
        rows = order[np.searchsorted(self.checksums[order], wanted).clip(max=len(order) - 1)]
        size = min(len(order), len(wanted))
        same = np.flatnonzero(self.checksums[:size] == wanted[:size])
        rows[same] = same
        return np.where(self.checksums[rows] == wanted, rows, -1)

    def learnt_among(self, wanted: NDArray[np.uint32]) -> NDArray[np.bool_]:
        return np.isin(wanted, self.checksums[self.learnt])

    def label_pairs(self, later: "Labelling") -> Counter[tuple[Labels, Labels]]:
        """For the documents of both: their labels here and there."""
        pairs = zip(self.rows_of(later.checksums).tolist(), later.labels, strict=True)
        return Counter((self.labels[row], labels) for row, labels in pairs if row >= 0)


def checksums(texts: Sequence[str]) -> NDArray[np.uint32]:
    return np.fromiter(
        (crc32(each.encode("utf-8", "surrogatepass")) for each in texts), np.uint32, len(texts)
    )


@dataclass(frozen=True, eq=False)
class Snapshot:
    model: Model
    settings: Settings
    text_columns: tuple[str, ...]
    label_column: str | None
    edits: Edits | None = None
    """None for a model file, as is `labelling`."""
    labelling: Labelling | None = None
    codebook: Codebook = field(default_factory=Codebook)

    @classmethod
    def of(cls, state: State) -> "Snapshot":
        columns = state.corpus.text_columns, state.corpus.label_column
        return cls(
            state.calibrated, state.settings, *columns, state.edits, Labelling.of(state), state.codebook
        )

    @cached_property
    def fingerprint(self) -> str:
        return fingerprint(self.model)


def class_moves(old: Snapshot, labelling: Labelling | None, model: Model | None) -> dict[str, str]:
    """The classes that were since renamed or merged, told by where their documents, or else rules, are now.

    Nothing needs to have been recorded, so this holds across Undo, and between two files.
    """
    went: dict[str, Counter[str]] = defaultdict(Counter)
    sizes: Counter[str] = Counter()
    pairs = old.labelling.label_pairs(labelling) if old.labelling and labelling else Counter()
    for (then, now), number in pairs.items():
        for name in then:
            sizes[name] += number
            went[name].update({each: number for each in now if each == name or each not in then})
    moves = {}
    for name, size in sizes.items():
        for other, number in went[name].most_common(1):
            if name not in went[name] and number >= MIN_MOVED_SHARE * size:
                moves[name] = other
    if model is None:
        return moves
    rules = old.model.rules
    for name in sorted(set(rules.used_classes).difference(sizes, model.classes)):
        keys = rules.keys[rules.labels == rules.classes.index(name)]
        for other in sorted(set(model.classes).difference(rules.classes)):
            theirs = model.rules.keys[model.rules.labels == model.classes.index(other)]
            if np.isin(keys, theirs).mean() >= MIN_MOVED_SHARE:
                moves[name] = other
    return moves
