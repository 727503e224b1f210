"""What a file of an earlier format means today.

`Reader.json` passes each member through `upgraded`, so that the other readers know only the current format.
A new field gets its value here: the one that makes an old file behave as it did. It need not be the default.
An array or list that old files lack is handled where it is read, by `Reader.version`.
"""

import re
from collections.abc import Callable
from typing import Any

from baca_gui.rules.conditions import Condition, Phrase
from baca_gui.rules.conditions.words import FOREIGN_KEYWORD, written_word

Stored = dict[str, Any]


def upgraded(name: str, stored: Any, version: int) -> Any:
    """The JSON member `name` of a file of that version, as the current format would hold it."""
    for step in range(version, len(_STEPS) + 1):
        if name in _STEPS[step]:
            stored = _STEPS[step][name](stored)
    return stored


# Fields that format 2 added, with what format 1 means.
_SETTINGS_1: Stored = {
    "encoder": "",
    "strip_private": False,
    "target_precision": 0.0,
    "class_precision": [],
    "class_recall": [],
    "only_my_rules": False,
    "untrained": False,
    "learn_columns": [],
}
_ANALYZER_1: Stored = {"strip_private": False, "version": 1}
# It kept no order of reading, so the stopping test starts afresh.
_SCREENING_1: Stored = {"positive": "", "words": "", "since": 0, "documents": 0}
_PROJECT_1: Stored = {
    "shown": [],
    "relabelled": False,
    "reproducible": False,
    "codebook": {"definitions": {}, "themes": []},
    "below_support": [],
    "screening": _SCREENING_1 | {"order": [], "reason_names": [], "reasons": []},
    "checked_labels": [],
    "class_order": [],
}
_MODEL_1: Stored = {"class_margins": [], "shifts": [], "calibration": None}


def _header_1(stored: Stored) -> Stored:
    """It does not say how private its sources were, so the file's own permissions stand for that."""
    return stored | {"versions": {"baca": "", "stemmer": "", "icu": ""}, "readable_by": "all"}


def _summary_1(stored: Stored) -> Stored:
    return stored | {"settings": _SETTINGS_1 | stored["settings"]}


def _project_1(stored: Stored) -> Stored:
    return _PROJECT_1 | stored | {"analyzer": _ANALYZER_1 | stored["analyzer"], "twin_due": stored["due"]}


def _model_1(stored: Stored) -> Stored:
    return _MODEL_1 | stored | {"analyzer": _ANALYZER_1 | stored["analyzer"]}


def rule_text_1(text: str) -> str:
    """Text that means today what this did: in a phrase, some signs that were punctuation are now syntax."""

    def respelled(found: re.Match[str]) -> str:
        return f'"{_spelling_1(found[1])}"' if found[1] else written_word(found[0]) if found[2] else found[0]

    return re.sub(rf'"([^"]*)"|(?<![^\s(])({FOREIGN_KEYWORD.pattern})(?![^\s)])', respelled, text)


def condition_1(node: Condition) -> Condition:
    if isinstance(node, Phrase):
        return Phrase(node.parts, _spelling_1(node.spelling))
    return node.with_parts(list(map(condition_1, node.parts))) if node.parts else node


def _spelling_1(spelling: str) -> str:
    return " ".join(re.sub(r"[?~<>‟＂〝〞]|(?<=EXACT)\(", " ", spelling).split())


# For each earlier format, the step to the next one, by member.
_STEPS: dict[int, dict[str, Callable[[Stored], Stored]]] = {
    1: {
        "baca.json": _header_1,
        "summary": _summary_1,
        "project": _project_1,
        "working/about": _model_1,
        "final/about": _model_1,
    },
}
