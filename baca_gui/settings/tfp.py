"""Settings of the TFP-tree method, and of learning from a few positives."""

from dataclasses import dataclass

from baca_gui.settings.table import setting

MAX_PARAGRAPH_LENGTH = 10_000


@dataclass(frozen=True, kw_only=True)
class TfpSettings:
    positive: str = setting(
        "",
        "Class to find",
        "Find more documents of this class among the unlabelled ones. Leave it empty to learn every class.",
    )
    features: str = setting(
        "class-words",
        "Words that rules may use",
        "BACA's class words, or only those that are also in the TFP-tree dictionary.",
        choices=("class-words", "tfp"),
    )
    negatives: str = setting(
        "spies",
        "Reliable negatives",
        "How to pick unlabelled documents that are surely not of the class to find. Spies: those that score "
        "below nearly all known ones. 1-DNFC, as published: those with no positive word.",
        choices=("spies", "1-dnfc"),
    )
    positive_word_rate: float = setting(
        0.2,
        "Positive-word rate (lambda)",
        "A positive word is in more than this share of the known documents, and is rarer in the others. "
        "1-DNFC raises it if too few negatives are left.",
        low=0,
        high=1,
    )
    paragraph_length: int = setting(
        50,
        "Documents per paragraph",
        "Documents are cut into groups of this many, and each group gets a tree of its own.",
        low=1,
        high=MAX_PARAGRAPH_LENGTH,
    )
    positive_support: int = setting(
        0,
        "Support of positive patterns",
        "How often a pattern must occur in a paragraph of a class. Lower gives a larger dictionary. "
        "0 chooses it: 4, or less for short texts.",
        low=0,
        high=1_000_000,
    )
    negative_support: int = setting(
        0,
        "Support of negative patterns",
        "How often a pattern must occur in a paragraph of reliable negatives. "
        "0 chooses it: 15, or less for short texts.",
        low=0,
        high=1_000_000,
    )
    svm_cost: float = setting(
        0.3,
        "SVM cost (C)",
        "Higher fits the training documents more closely; lower gives smoother weights.",
        low=0.001,
        high=100,
    )
    svm_rounds: int = setting(
        3,
        "Most SVM rounds",
        "After each round, the unlabelled documents that the SVM clearly rejects join the negatives.",
        low=1,
        high=50,
    )
