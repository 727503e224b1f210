"""Everything that a user can set about training. Importing this loads no heavy library."""

from dataclasses import dataclass, fields, replace
from typing import Any

from baca_gui.errors import BacaError
from baca_gui.settings.methods import (
    DICTIONARY_SETTINGS,
    METHODS,
    OWN_RULES,
    SEARCH_SETTINGS,
    TREE_STEPS,
    Method,
)
from baca_gui.settings.paper import PaperSettings
from baca_gui.settings.support import SupportRange, Thresholds
from baca_gui.settings.table import Setting, setting
from baca_gui.settings.text import TextSettings
from baca_gui.settings.tfp import TfpSettings
from baca_gui.settings.unlabelled import UnlabelledSettings
from baca_gui.settings.weighted import WeightedSettings

__all__ = ["METHODS", "SETTINGS", "Setting", "Settings", "SupportRange", "Thresholds"]

MAX_WORDS = 10
MAX_MARGIN = 1_000_000


@dataclass(frozen=True, kw_only=True)
class Settings(UnlabelledSettings, TfpSettings, PaperSettings, WeightedSettings, TextSettings):
    method: str = setting(
        "weighted",
        "Method",
        "Weighted rules suit real work. The published method gives each rule one vote. "
        "TFP-tree finds more documents like a few known ones.",
        choices=METHODS.keys(),
    )
    only_my_rules: bool = setting(
        False,
        "Only my rules",
        "Mine nothing and fit nothing: the model is the rules that you wrote, imported or pinned, each with "
        "one vote unless you type a weight.",
    )
    untrained: bool = False
    """Rules were written before any training. They alone are the model until Train."""
    max_words: int = setting(
        4,
        "Words per rule",
        "The most words that a mined rule may have.",
        low=1,
        high=MAX_WORDS,
    )
    min_margin: float = setting(
        0.0,
        "Least margin to decide",
        "A document whose best class leads by less than this gets no label, and goes to a person.",
        low=0,
        high=MAX_MARGIN,
    )
    target_precision: float = setting(
        0.0,
        "Target precision",
        "The share of the labels given that must be right, such as 0.95, or 0 for no target. The least "
        "margin is then chosen for you, and again after every edit.",
        high=0.999,
    )
    class_precision: tuple[tuple[str, float], ...] = ()
    """The classes that have a target of their own."""
    class_recall: tuple[tuple[str, float], ...] = ()
    """The classes of which this share must be caught. A class has one kind of target at most."""
    seed: int = setting(
        0, "Seed", "Fixes every random choice, so that a run can be repeated.", high=2**31 - 1
    )

    def __post_init__(self) -> None:
        for name, limits in SETTINGS.items():
            object.__setattr__(self, name, limits.checked(name, getattr(self, name)))
        checked = SETTINGS["target_precision"].checked
        for kind in ("precision", "recall"):
            own = getattr(self, f"class_{kind}")
            targets = tuple((name, checked(f"target_{kind}", each)) for name, each in own)
            object.__setattr__(self, f"class_{kind}", targets)

    @property
    def chosen_method(self) -> Method:
        return OWN_RULES if self.mines_nothing else METHODS[self.method]

    @property
    def mines_nothing(self) -> bool:
        return self.only_my_rules or self.untrained

    @property
    def has_target(self) -> bool:
        return bool(self.target_precision or self.class_precision or self.class_recall)

    @property
    def abstains(self) -> bool:
        """Whether close calls go to a person."""
        return bool(self.min_margin or self.target_precision or self.class_precision)

    def with_target(self, label: str | None, target: float | None) -> "Settings":
        """For one class, or for the rest. None takes it away."""
        if label is None:
            return replace(self, target_precision=target or 0.0)
        return self.with_class_target(label, precision=target)

    def with_class_target(
        self, label: str, recall: float | None = None, precision: float | None = None
    ) -> "Settings":
        """In place of any that the class has. With neither, it shares the target of the rest."""

        def put(
            targets: tuple[tuple[str, float], ...], target: float | None
        ) -> tuple[tuple[str, float], ...]:
            own = dict(targets) | {label: target}
            return tuple((name, each) for name, each in sorted(own.items()) if each is not None)

        return replace(
            self,
            class_recall=put(self.class_recall, recall),
            class_precision=put(self.class_precision, precision),
        )

    def without_margins(self) -> "Settings":
        return replace(self, min_margin=0.0, target_precision=0.0, class_precision=(), class_recall=())

    @property
    def thresholds(self) -> Thresholds:
        """The support thresholds of the chosen method; each method remembers its own."""
        return self.paper_support if self.chosen_method.support == "range" else self.weighted_support

    def with_thresholds(self, thresholds: Thresholds) -> "Settings":
        if self.chosen_method.support == "range":
            return replace(self, paper_support=thresholds)
        for support in (thresholds.default, *dict(thresholds.by_class).values()):
            if support.start != support.floor:
                raise BacaError(f"Only the paper method takes a range: give one number, not {support}.")
        return replace(self, weighted_support=thresholds)

    def uses(self, name: str) -> bool:
        """Whether that setting has an effect, given the others. A method may borrow the TFP-tree's steps."""
        method = self.chosen_method
        if name == "positive" or name not in TREE_STEPS or self.mines_nothing:
            return method.reads(name)
        if self.positive and method.reads("positive"):
            return name != "positive_word_rate" or self.negatives != "spies"
        borrowed = name in DICTIONARY_SETTINGS and self.features == "tfp" and method.reads("features")
        return borrowed or (method.reads(name) and name not in SEARCH_SETTINGS)

    def with_method(self, method: str) -> "Settings":
        return replace(self, method=method, only_my_rules=False, untrained=False)

    def changed(self, **values: Any) -> "Settings":
        return replace(self, **values)


SETTINGS: dict[str, Setting] = {
    each.name: each.metadata["setting"] for each in fields(Settings) if "setting" in each.metadata
}
