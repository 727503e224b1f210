"""Which save last changed each decision and label, and which saves a copy has seen.

Of two copies that differ in something, the one that has seen the other's save has changed it since. If
neither has, they conflict. A removal is a change like any other, so it is told from never having had a thing.
"""

from __future__ import annotations

import operator
import secrets
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from enum import IntEnum
from typing import TYPE_CHECKING, NamedTuple

import numpy as np
from numpy.typing import NDArray

from baca_gui.corpus.labels import Labels, mapped
from baca_gui.corpus.origins import Origins
from baca_gui.project.merging.decisions import Decisions, Key, decisions_of

if TYPE_CHECKING:
    from baca_gui.project.state import State

NEVER = 0
"""The save of whatever was never changed. Every copy has seen it."""
SaveIds = NDArray[np.int64]


class SaveKind(IntEnum):
    """Project files store these numbers, so they must not change."""

    EDITED = 0
    UNTRACKED = 1
    """All that a file held which kept no provenance. Nobody knows who decided it, or when."""
    MERGED = 2
    UNSETTLED = 3
    """Labels that a merge left in dispute. The next merge asks again."""


class Renaming(NamedTuple):
    """Classes that were renamed or merged in one step."""

    id: int
    names: Mapping[str, str]


def new_id() -> int:
    return 1 + secrets.randbits(62)


def common_start(one: Sequence[str], other: Sequence[str]) -> int:
    """How many texts the two begin with."""
    if one is other:
        return len(one)
    return next(
        (row for row, same in enumerate(map(operator.eq, one, other)) if not same), min(len(one), len(other))
    )


def differing(one: Sequence[Labels], other: Sequence[Labels]) -> NDArray[np.bool_]:
    """By row, as far as both go. The order of a document's labels means nothing."""
    if one is other:
        return np.zeros(len(one), bool)
    found = np.fromiter(map(operator.ne, one, other), bool)
    for row in np.flatnonzero(found).tolist():
        found[row] = set(one[row]) != set(other[row])
    return found


@dataclass(frozen=True, eq=False)
class Revision:
    """A project's decisions and labels at one moment, each with the save that last changed it."""

    saves: Mapping[int, SaveKind] = field(default_factory=lambda: {NEVER: SaveKind.MERGED})
    renamings: tuple[Renaming, ...] = ()
    decisions: Decisions = field(default_factory=dict)
    decided_in: Mapping[Key, int] = field(default_factory=dict)
    """Also for the decisions that were taken back."""
    texts: Sequence[str] = ()
    labels: Sequence[Labels] = ()
    origins: Origins = field(default_factory=lambda: np.empty(0, np.uint8))
    labelled_in: SaveIds = field(default_factory=lambda: np.empty(0, np.int64))
    added_in: SaveIds = field(default_factory=lambda: np.empty(0, np.int64))

    def holding(self, state: State) -> Revision:
        """With this state's contents, and the same record of saves."""
        corpus, origins = state.corpus, state.dataset.origins
        return replace(
            self, decisions=decisions_of(state), texts=corpus.texts, labels=corpus.labels, origins=origins
        )

    def followed_by(self, state: State, save: int, kind: SaveKind = SaveKind.EDITED) -> Revision:
        """The state's revision, in which `save` has made all that differs from this one."""
        now, known = self.holding(state), common_start(self.texts, state.corpus.texts)
        old, new = self.decisions, now.decisions
        changed = [key for key in old | new if old.get(key) != new.get(key)]
        relabelled = differing(self.labels, now.labels)[:known] | (
            self.origins[:known] != now.origins[:known]
        )
        if not (changed or relabelled.any() or known < len(now.texts) or known < len(self.texts)):
            return now
        labelled = np.fromiter(map(bool, now.labels[known:]), bool)
        labelled_in = np.where(relabelled, save, self.labelled_in[:known]), np.where(labelled, save, NEVER)
        return replace(
            now,
            saves={**self.saves, save: kind},
            decided_in={**self.decided_in, **dict.fromkeys(changed, save)},
            labelled_in=np.concatenate(labelled_in),
            added_in=np.pad(self.added_in[:known], (0, len(labelled)), constant_values=save),
        )

    def with_classes_renamed(self, names: Mapping[str, str]) -> Revision:
        """A new name is no new label, so each keeps its save."""

        def moved(key: Key) -> Key:
            return key._replace(label=names[key.label]) if key.label in names else key

        # Where classes become one, what stands goes before what was taken back.
        standing_last = sorted(self.decided_in, key=self.decisions.__contains__)
        return replace(
            self,
            decisions={moved(key): value for key, value in self.decisions.items()},
            decided_in={moved(key): self.decided_in[key] for key in standing_last},
            labels=mapped(self.labels, names),
        )

    def has_seen(self, saves: SaveIds, *kinds: SaveKind) -> NDArray[np.bool_]:
        """Only saves of these `kinds` count, if any are given."""
        return np.isin(saves, [save for save, kind in self.saves.items() if not kinds or kind in kinds])


@dataclass(eq=False)
class Provenance:
    """States share one, so that an edit which is undone after a save counts as taken back.

    A merge or a renaming starts another, so that undoing it leaves nothing behind.
    """

    saved: Revision = field(default_factory=Revision)

    def revision_of(self, state: State) -> Revision:
        return self.saved.followed_by(state, new_id())

    def record(self, state: State) -> Revision:
        """For a revision that others may get. The same edits must not reach them under two saves."""
        self.saved = revision = self.revision_of(state)
        return revision

    def with_classes_mapped(self, state: State, mapping: Mapping[str, str | None]) -> Provenance:
        """A class that is dropped is not followed: its labels and edits count as removed."""
        if not (names := {old: new for old, new in mapping.items() if new and new != old}):
            return self
        saved = self.record(state)
        renamings = (*saved.renamings, Renaming(new_id(), names))
        return Provenance(replace(saved.with_classes_renamed(names), renamings=renamings))
