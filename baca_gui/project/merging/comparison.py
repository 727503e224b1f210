"""Two revisions side by side: who changed each decision, and the record of saves after their merge."""

from collections.abc import Iterable
from dataclasses import dataclass
from enum import Flag
from functools import cached_property

from baca_gui.project.merging.decisions import Decisions, Key
from baca_gui.project.merging.provenance import NEVER, Revision, SaveKind


class Changed(Flag):
    """Who has changed something in a save that the other has not seen."""

    NEITHER = 0
    OURS = 1
    THEIRS = 2
    BOTH = 3


@dataclass(frozen=True, eq=False)
class Comparison:
    """Both revisions name classes and number documents as the merged project will."""

    ours: Revision
    theirs: Revision

    @cached_property
    def related(self) -> bool:
        """Whether they have a save in common."""
        return len(self.ours.saves.keys() & self.theirs.saves.keys()) > 1

    @cached_property
    def untracked(self) -> bool:
        """Whether their copy goes back to a file without provenance that ours does not."""
        saves = self.theirs.saves.items()
        return any(kind == SaveKind.UNTRACKED and save not in self.ours.saves for save, kind in saves)

    @cached_property
    def differences(self) -> dict[Key, Changed]:
        """For each decision in which the two differ."""
        ours, theirs = self.ours.decisions, self.theirs.decisions
        return {key: self._who(key) for key in theirs | ours if ours.get(key) != theirs.get(key)}

    def changed(self, keys: Iterable[Key]) -> Changed:
        """Who has changed any of these, so that they differ."""
        result = Changed.NEITHER
        for key in keys:
            result |= self.differences.get(key, Changed.NEITHER)
        return result

    def decided_in(self, merged: Decisions, save: int) -> dict[Key, int]:
        """Whatever the merge itself has settled, declined or combined is decided in `save`."""
        ours, theirs = self.ours, self.theirs

        def of(key: Key) -> int:
            # Where both hold the same, the later save stands, if one is later.
            who = self.differences[key] if key in self.differences else self.unseen(key)
            side = theirs if who == Changed.THEIRS else ours
            stands = who != Changed.BOTH and merged.get(key) == side.decisions.get(key)
            return side.decided_in.get(key, NEVER) if stands else save

        found = {key: of(key) for key in {**ours.decided_in, **theirs.decided_in, **merged}}
        return {key: each for key, each in found.items() if each != NEVER}

    def _saves(self, key: Key) -> tuple[int, int]:
        return self.ours.decided_in.get(key, NEVER), self.theirs.decided_in.get(key, NEVER)

    def unseen(self, key: Key) -> Changed:
        """Who last changed it in a save that the other has not seen, even if both now hold the same."""
        ours, theirs = self._saves(key)
        return Changed((ours not in self.theirs.saves) + 2 * (theirs not in self.ours.saves))

    def _who(self, key: Key) -> Changed:
        (ours, theirs), who = self._saves(key), self.unseen(key)
        if who == Changed.NEITHER and ours != theirs and NEVER not in (ours, theirs):
            return Changed.BOTH
        if self.untracked and theirs == NEVER and self.ours.saves.get(ours) == SaveKind.UNTRACKED:
            # They may have had it, and removed it before any record was kept.
            return Changed.BOTH
        return who
