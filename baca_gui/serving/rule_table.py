"""A model's rules as a table, for people and spreadsheets."""

import json
import os
from collections.abc import Sequence
from typing import Any

import numpy as np

from baca_gui.progress import SILENT, Progress
from baca_gui.rules.merge import RulesVersion
from baca_gui.rules.model import Model
from baca_gui.rules.rule_set import Flag, RuleSet
from baca_gui.serving import export_record
from baca_gui.serving.dictionary_files import is_dictionary, write_dictionary

LISTS = "lists"
MAX_ENTRIES_IN_CELL = 50  # While there are rows enough.


def rule_columns(model: Model) -> dict[str, list[Any]]:
    """Every rule, in the model's order. `priority` is the order in which "always" rules decide."""
    rules = model.rules
    version = RulesVersion.of(rules)
    always = rules.has(Flag.ALWAYS)
    priority = np.full(len(rules), None, object)
    priority[always] = range(1, int(always.sum()) + 1)
    # Only the published method counts support in a way of its own.
    fires_on = {"fires_on": rules.fires_on.tolist()} if model.counts_votes else {}
    confidence = rules.confidence.astype(object)
    confidence[(rules.unlabelled > 0) & ~rules.has_confidence] = None
    return {
        "rule": [version.rules[rule_id].wording.text for rule_id in rules.ids.tolist()],
        "class": np.array(rules.classes, object)[rules.labels].tolist(),
        "weight": rules.weight.tolist(),
        "support": rules.support.tolist(),
        "confidence": confidence.tolist(),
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
        **({"labelled": rules.fires_on.tolist()} if rules.unlabelled.any() else {}),
        **_scoring_columns(model),
        **({LISTS: _list_cells(rules)} if rules.lists else {}),
        export_record.COLUMN: export_record.record_cells(rules, version),
    }


def _scoring_columns(model: Model) -> dict[str, list[Any]]:
    """What a score needs besides the rules. The published method, which counts votes, needs nothing."""
    rules, factor = model.rules, model.length_factor
    columns: dict[str, list[Any]] = {"baseline": model.shifted_baselines[rules.labels].tolist()}
    if model.class_shifts.any():
        columns["baseline_shift"] = model.class_shifts[rules.labels].tolist()
    if factor is None:
        return columns
    columns |= {"length_scale": [factor.scale] * len(rules), "length_floor": [factor.floor] * len(rules)}
    used = set(rules.used_classes)
    baselines = zip(model.classes, model.shifted_baselines.tolist(), strict=True)
    if others := [(name, baseline) for name, baseline in baselines if name not in used]:
        columns["other_baselines"] = _dealt(others, len(rules))
    if factor.importance is not None:
        columns["importance"] = _dealt(factor.importance, len(rules))
    return columns


def _dealt(pairs: Sequence[tuple[str, float]], rows: int) -> list[str]:
    """A list that belongs to no rule, as JSON objects down a column, so that the table keeps a row a rule."""
    step = max(1, -(-len(pairs) // max(1, rows)))
    parts = (pairs[row * step : (row + 1) * step] for row in range(rows))
    return [json.dumps(dict(part), ensure_ascii=False) if part else "" for part in parts]


def _list_cells(rules: RuleSet) -> list[str]:
    """The entries by list, dealt likewise."""
    pairs = [(each.name, entry.written()) for each in rules.lists for entry in each.parts]
    step = max(MAX_ENTRIES_IN_CELL, -(-len(pairs) // len(rules)))
    cells = []
    for row in range(len(rules)):
        part = {each.name: list[str]() for each in rules.lists if not (row or each.parts)}
        for name, entry in pairs[row * step : (row + 1) * step]:
            part.setdefault(name, []).append(entry)
        cells.append(json.dumps(part, ensure_ascii=False) if part else "")
    return cells


def write_rules(model: Model, path: str | os.PathLike[str], progress: Progress = SILENT) -> list[str]:
    """In the format that the suffix names. Returns any notices for the user."""
    from baca_gui.corpus.writing import write_table

    progress.report("Writing the rules")
    if is_dictionary(path):
        return write_dictionary(model, path)
    return write_table(path, rule_columns(model), progress)
