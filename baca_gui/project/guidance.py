"""Which documents' results were in view while the rules were edited. Figures on those run high."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import NDArray

from baca_gui.evaluation.results import Source
from baca_gui.rules.edits import Edits
from baca_gui.rules.rule_set import Flag

if TYPE_CHECKING:
    from baca_gui.project.state import State


@dataclass(eq=False)
class Guidance:
    """Counts the edits made after a figure was seen. All states share one, so Undo does not lower it."""

    counts: NDArray[np.int32] = field(default_factory=lambda: np.zeros(0, np.int32))
    """By corpus row, the edits made with its result in view. Rows past its end have none."""
    shown: frozenset[Source] = frozenset()
    """Figures that were measured on request, with their mistakes."""
    relabelled: bool = False
    """Whether a held-back document has been given another label."""

    def of(self, rows: NDArray[np.intp]) -> NDArray[np.int32]:
        counts = self.counts
        return np.append(counts, np.int32(0))[np.minimum(rows, len(counts))]

    def edits_behind(self, rows: NDArray[np.intp]) -> int:
        """How many edits a figure on these rows has guided."""
        return int(self.of(rows).max(initial=0))

    def show(self, source: Source) -> None:
        self.shown |= {source}

    def record(self, before: State, after: State) -> None:
        """Counts the change between two states as an edit, if figures can have guided it."""
        dataset = before.dataset
        if before.working is None or dataset.has_pool:
            return
        relabelled = _relabelled(before, after)
        if not ((relabelled or _tuned(before, after)) and before.evaluation.fair):
            return
        counts = np.pad(self.counts, (0, max(0, len(before.corpus) - len(self.counts))))
        in_view = np.zeros(len(counts), bool)
        in_view[dataset.final_rows if Source.CROSS_VALIDATION in self.shown else dataset.checking_rows] = 1
        in_view[dataset.test_rows] = Source.TEST in self.shown
        self.counts, self.relabelled = counts + in_view, self.relabelled or relabelled


def decisions(edits: Edits) -> dict[int, tuple[int, float]]:
    """By rule id, what the expert has decided that can change a label. A pin or a note cannot."""
    rules = edits.rules
    flags = rules.flagged(remove=Flag.PINNED).flags.tolist()
    typed = np.where(rules.has(Flag.FIXED), rules.weight, 0).tolist()
    return {
        each: rest
        for each, rest in zip(rules.ids.tolist(), zip(flags, typed, strict=True), strict=True)
        if rest[0]
    }


def word_limits(edits: Edits) -> tuple[object, ...]:
    """With the entries of the lists in use: a rule keeps its id when they change."""
    entries = [{entry.key() for entry in each.parts} for each in edits.rules.lists]
    return edits.bans, edits.stop_words_added, edits.stop_words_removed, edits.ignored_lines, entries


def _tuned(before: State, after: State) -> bool:
    if before.classes != after.classes and before.corpus is not after.corpus:
        # Edits only follow a class that is renamed.
        return False
    if before.settings.without_margins() != after.settings.without_margins():
        return True
    old, new = before.edits, after.edits
    return old is not new and (
        word_limits(old) != word_limits(new) or list(decisions(old).items()) != list(decisions(new).items())
    )


def _relabelled(before: State, after: State) -> bool:
    old, new = before.corpus.labels, after.corpus.labels
    if old is new or len(new) < len(old):
        return False
    rows = before.dataset.checking_rows.tolist()
    changed = {old[row] for row in rows if old[row] != new[row]}
    # Renaming, merging or dropping a class changes labels too, whatever the rules made of them.
    return any(set(labels) <= set(after.corpus.classes) for labels in changed)
