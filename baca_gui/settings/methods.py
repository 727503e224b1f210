"""The methods, and what each can do. Other code asks about a capability, never about a method's name."""

from dataclasses import dataclass
from typing import Literal

from baca_gui.settings.paper import PaperSettings
from baca_gui.settings.table import setting_names
from baca_gui.settings.tfp import TfpSettings
from baca_gui.settings.unlabelled import UnlabelledSettings
from baca_gui.settings.weighted import WeightedSettings


@dataclass(frozen=True)
class Method:
    """A way to learn rules. Only training imports its module, so that settings stay light."""

    title: str
    module: str
    """Has the functions of `learning.method.Learner`."""
    settings: tuple[str, ...] = ()
    """Those that it reads, besides the ones that no method lists, which hold for all."""
    weights: Literal["votes", "frozen", "refitted"] = "votes"
    """One vote a rule; as they were learnt, with written rules fitted on top; or refitted after each edit."""
    support: Literal["none", "number", "range"] = "none"
    """The threshold that a user can set for each class."""
    fits_at_once: bool = False
    """Whether `fit` is quick enough to follow a slider."""
    reads_pool: bool = False
    """Whether it picks its own negatives among the unlabelled documents, given a class to find."""
    takes_guesses: bool = False
    """Whether it also learns from unlabelled documents, by the labels that a teacher guesses for them."""

    def reads(self, name: str) -> bool:
        return name in self.settings or not methods_reading(name)


TREE_STEPS = tuple(name for name in setting_names(TfpSettings) if name != "features")
DICTIONARY_SETTINGS = ("paragraph_length", "positive_support")
SEARCH_SETTINGS = ("negatives", "positive_word_rate", "negative_support", "svm_rounds")
_FINDING = ("positive", *SEARCH_SETTINGS)
_MINING = ("max_words", "features")

METHODS = {
    "weighted": Method(
        "Weighted rules",
        "baca_gui.learning.weighted",
        (*_MINING, *_FINDING, *setting_names(WeightedSettings), *setting_names(UnlabelledSettings)),
        weights="refitted",
        support="number",
        takes_guesses=True,
    ),
    "paper": Method(
        "BACA as published",
        "baca_gui.learning.paper",
        (*_MINING, *setting_names(PaperSettings)),
        support="range",
        fits_at_once=True,
    ),
    "tfp": Method("TFP-tree and SVM", "baca_gui.learning.tfp.method", TREE_STEPS, "frozen", reads_pool=True),
}

# It stands in for whichever method is chosen, so it is not among them.
OWN_RULES = Method(
    "Only my rules", "baca_gui.learning.own_rules", ("positive",), fits_at_once=True, reads_pool=True
)


def methods_reading(setting: str) -> list[str]:
    """The names of those that list it."""
    return [name for name, method in METHODS.items() if setting in method.settings]
