"""What screening remembers beside the labels."""

from collections.abc import Mapping
from dataclasses import dataclass, field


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
