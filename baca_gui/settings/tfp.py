"""Settings of the TFP-tree method, and of learning from a few positives."""

from dataclasses import dataclass

from baca_gui.settings.table import setting


@dataclass(frozen=True, kw_only=True)
class TfpSettings:
    positive: str = setting(
        "",
        "Class to find",
        "Find more documents of this class among the unlabelled ones. Leave it empty to learn every class.",
        methods=("tfp", "weighted"),
    )
    features: str = setting(
        "class-words",
        "Words that rules may use",
        "BACA's class words, or only those that are also in the TFP-tree dictionary.",
        choices=("class-words", "tfp"),
        methods=("weighted", "paper"),
    )
