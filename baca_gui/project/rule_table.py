"""A model's rules as a table, for people and spreadsheets."""

import os
from typing import Any

import numpy as np

from baca_gui.progress import SILENT, Progress
from baca_gui.rules.model import Model
from baca_gui.rules.rule_set import Flag, RuleSet

_CHUNK_ROWS = 20_000


def rule_columns(model: Model) -> dict[str, list[Any]]:
    """Every rule, in the model's order. `priority` is the order in which "always" rules decide."""
    rules = model.rules
    always = rules.has(Flag.ALWAYS)
    priority = np.full(len(rules), None, object)
    priority[always] = range(1, int(always.sum()) + 1)
    # Only the published method counts support in a way of its own.
    fires_on = {"fires_on": rules.fires_on.tolist()} if model.length_factor is None else {}
    return {
        "rule": _texts(rules),
        "class": np.array(rules.classes, object)[rules.labels].tolist(),
        "weight": rules.weight.tolist(),
        "support": rules.support.tolist(),
        "confidence": rules.confidence.tolist(),
        **fires_on,
        "on": (~rules.has(Flag.OFF)).tolist(),
        "always": always.tolist(),
        "priority": priority.tolist(),
        "pinned": rules.has(Flag.PINNED).tolist(),
        "fixed": rules.has(Flag.FIXED).tolist(),
        "origin": np.array(["mined", "written"], object)[rules.has(Flag.WRITTEN).astype(int)].tolist(),
        "note": rules.notes.tolist(),
        # The letter keeps a spreadsheet from taking it for a number.
        "id": [f"r{rule_id:016x}" for rule_id in rules.ids.tolist()],
    }


def _texts(rules: RuleSet) -> list[str]:
    """In chunks, so that a million rules do not stall the window."""
    chunks = (rules.take(slice(start, start + _CHUNK_ROWS)) for start in range(0, len(rules), _CHUNK_ROWS))
    return [text for chunk in chunks for text in chunk.compacted().texts()]


def write_rules(model: Model, path: str | os.PathLike[str], progress: Progress = SILENT) -> list[str]:
    """In the format that the suffix names. Returns any notices for the user."""
    from baca_gui.corpus.writing import write_table

    progress.report("Writing the rules")
    return write_table(path, rule_columns(model), progress)
