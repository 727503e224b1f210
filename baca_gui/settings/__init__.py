"""Everything that a user can set about training. Importing this loads no heavy library."""

from dataclasses import dataclass, fields, replace
from typing import Any

from baca_gui.errors import BacaError
from baca_gui.settings.paper import PaperSettings
from baca_gui.settings.support import SupportRange, Thresholds
from baca_gui.settings.table import Setting, setting
from baca_gui.settings.text import TextSettings
from baca_gui.settings.tfp import TfpSettings
from baca_gui.settings.weighted import WeightedSettings

__all__ = ["METHODS", "MOST_WORDS", "SETTINGS", "Setting", "Settings", "SupportRange", "Thresholds"]

METHODS = {"weighted": "Weighted rules", "paper": "BACA as published", "tfp": "TFP-tree and SVM"}
MOST_WORDS = 10


@dataclass(frozen=True, kw_only=True)
class Settings(TfpSettings, PaperSettings, WeightedSettings, TextSettings):
    method: str = setting(
        "weighted",
        "Method",
        "Weighted rules suit real work. The published method gives each rule one vote. "
        "TFP-tree finds more documents like a few known ones.",
        choices=tuple(METHODS),
    )
    max_words: int = setting(
        4,
        "Words per rule",
        "The most words that a mined rule may have.",
        low=1,
        high=MOST_WORDS,
        methods=("weighted", "paper"),
    )
    min_margin: float = setting(
        0.0,
        "Least margin to decide",
        "A document whose best class leads by less than this gets no label, and goes to a person.",
        low=0,
        high=1_000_000,
    )
    seed: int = setting(
        0, "Seed", "Fixes every random choice, so that a run can be repeated.", high=2**31 - 1
    )

    def __post_init__(self) -> None:
        for name, limits in SETTINGS.items():
            object.__setattr__(self, name, limits.checked(name, getattr(self, name)))

    @property
    def thresholds(self) -> Thresholds:
        """The support thresholds of the chosen method; each method remembers its own."""
        return self.paper_support if self.method == "paper" else self.weighted_support

    def with_thresholds(self, thresholds: Thresholds) -> "Settings":
        if self.method == "paper":
            return replace(self, paper_support=thresholds)
        for support in (thresholds.default, *dict(thresholds.by_class).values()):
            if support.start != support.floor:
                raise BacaError(f"Only the paper method takes a range: give one number, not {support}.")
        return replace(self, weighted_support=thresholds)

    def uses(self, name: str) -> bool:
        """Whether that setting can affect the chosen method, which may borrow the TFP-tree's steps."""
        methods = SETTINGS[name].methods
        borrowed = "tfp" in methods and (bool(self.positive) or self.features == "tfp")
        return not methods or self.method in methods or borrowed

    def changed(self, **values: Any) -> "Settings":
        return replace(self, **values)


SETTINGS: dict[str, Setting] = {
    each.name: each.metadata["setting"] for each in fields(Settings) if "setting" in each.metadata
}
