"""What screening remembers beside the labels."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import NamedTuple

from baca_gui.errors import BacaError
from baca_gui.evaluation.stopping import CONFIDENCE, RECALL

MIN_PERCENT, MAX_PERCENT = 50, 99


class Target(NamedTuple):
    """What the stopping test must show, in whole percents."""

    recall: int = round(100 * RECALL)
    confidence: int = round(100 * CONFIDENCE)

    @property
    def valid(self) -> bool:
        return all(isinstance(each, int) and MIN_PERCENT <= each <= MAX_PERCENT for each in self)

    def __str__(self) -> str:
        return f"{self.recall}% recall at {self.confidence}% confidence"


@dataclass(frozen=True)
class ScreeningLog:
    positive: str = ""
    """The class that all this is about."""
    words: str = ""
    """What the user typed to start from."""
    order: tuple[int, ...] = ()
    """The rows that were judged as the ranking offered them. Only these show how much is left to find."""
    since: int = 0
    """How many of those were judged before documents were last added."""
    documents: int = 0
    """The size of the corpus at the last judgement."""
    reason_names: tuple[str, ...] = ()
    """The reasons for exclusion, in the order of their keys."""
    reasons: Mapping[int, str] = field(default_factory=dict)
    """By row."""
    target: Target = field(default_factory=Target)
    earlier_targets: tuple[tuple[Target, int], ...] = ()
    """Each that documents were read under, and how many had been read when it was given up."""

    def with_target(self, target: Target) -> "ScreeningLog":
        """A target that is chosen with the result in view proves less, so such a change is kept on record."""
        if not target.valid:
            raise BacaError(f"Recall and confidence are whole percents from {MIN_PERCENT} to {MAX_PERCENT}.")
        earlier, read = self.earlier_targets, len(self.order)
        if earlier and earlier[-1][1] == read:
            # Nothing was read under the present one.
            earlier = earlier[:-1] if earlier[-1][0] == target else earlier
        elif read and target != self.target:
            earlier = (*earlier, (self.target, read))
        return replace(self, target=target, earlier_targets=earlier)
