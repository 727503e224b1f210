"""The constants of the BACA paper."""

from dataclasses import dataclass

from baca_gui.settings.support import SupportRange, Thresholds
from baca_gui.settings.table import setting


@dataclass(frozen=True, kw_only=True)
class PaperSettings:
    paper_support: Thresholds = Thresholds(SupportRange(6, 5))
    word_repetition: int = setting(
        2,
        "Repetition in a document",
        "In training, a word counts for a document if it occurs there this often. Use 1 for short texts.",
        low=1,
        high=100,
    )
    document_repetition: int = setting(
        2,
        "Documents per class word",
        "A word belongs to a class if it counts for at least this many of the class's documents.",
        low=1,
        high=1_000_000,
    )
    stop_word_share: float = setting(
        0.75,
        "Stop-word share",
        "A word that belongs to more than this share of the classes is dropped.",
        low=0,
        high=1,
    )
    min_confidence: float = setting(
        0.0,
        "Minimum confidence",
        "At least this share of the documents that support a rule must be of its class.",
        low=0,
        high=1,
    )
    most_word_sets: int = setting(
        1_000_000,
        "Word-set budget",
        "The most word sets to mine, over all classes. If a length would pass it, rules stay shorter. "
        "More takes more time and memory.",
        low=1,
        high=5_000_000,
    )
