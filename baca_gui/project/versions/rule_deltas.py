"""Mined rules as their difference from earlier ones, without losing a bit.

A refit moves every weight by a few hundredths and changes little else, so small whole numbers are stored.
"""

from collections.abc import Callable
from dataclasses import replace
from itertools import takewhile
from operator import eq
from typing import Any

import numpy as np
from numpy.typing import NDArray

from baca_gui.model_file.archive import Reader, Writer, require
from baca_gui.model_file.models import read_rule_set, write_rule_set
from baca_gui.rules.rule_set import RuleSet

# Fitted weights are whole hundredths. Any other weight is kept too, and takes more room.
_STEPS = 100
_NO_NUMBERS: dict[str, Any] = {"weight": 0, "support": 0, "confidence": 0, "fires_on": 0}
_CASES: dict[str, Callable[[str], str]] = {"=": str, "^": str.capitalize, "!": str.upper}


def write_difference(writer: Writer, rules: RuleSet, base: RuleSet) -> None:
    """The rules' order is not kept."""
    texts = np.array(rules.texts(), object)
    rows = rules.rows_of(base.ids)
    kept = rows >= 0
    # A rule keeps its id when its words come to be spelled otherwise.
    kept[kept] = np.array(base.texts(), object)[kept] == texts[rows[kept]]
    fresh = np.delete(np.arange(len(rules)), rows[kept])
    # Rules that are alike compress better side by side.
    fresh = fresh[np.argsort(texts[fresh], kind="stable")]
    added = rules.take(fresh).compacted().changed(**_NO_NUMBERS)
    writer.array("mined/kept", np.packbits(kept), np.uint8)
    write_rule_set(writer, "mined/added", _abridged(added))
    old, new = base.take(kept).joined(added), rules.take(np.r_[rows[kept], fresh])
    steps = _whole_numbers(new) - _whole_numbers(old)
    for name, column in zip(_NO_NUMBERS, steps[:, _alike_together(old)], strict=True):
        _write_planes(writer, f"mined/{name}", (column << 1) ^ (column >> 63))
    nearly = _moved(old, steps)
    for name in ("weight", "confidence"):
        rest = getattr(new, name).view(np.int64) ^ getattr(nearly, name).view(np.int64)
        _write_planes(writer, f"mined/{name}/rest", rest)


def read_difference(reader: Reader, base: RuleSet) -> RuleSet:
    kept = np.unpackbits(reader.array("mined/kept", np.uint8), count=len(base)).astype(bool)
    old = base.take(kept).joined(_in_full(read_rule_set(reader, "mined/added")))
    folded = np.array([_read_planes(reader, f"mined/{name}", len(old)) for name in _NO_NUMBERS])
    folded = folded[:, np.argsort(_alike_together(old))]
    nearly = _moved(old, (folded >> 1) ^ -(folded & 1))
    exact = {
        name: (
            getattr(nearly, name).view(np.int64) ^ _read_planes(reader, f"mined/{name}/rest", len(old))
        ).view(np.float64)
        for name in ("weight", "confidence")
    }
    require(all(np.isfinite(each).all() for each in exact.values()))
    return nearly.changed(**exact)


def _alike_together(rules: RuleSet) -> NDArray[np.intp]:
    """Rules of one class and weight move alike, so their moves compress better in this order."""
    return np.lexsort((rules.weight, rules.labels))


def _abridged(rules: RuleSet) -> RuleSet:
    """Without the text that repeats: a spelling is mostly its term, and a phrase's text its words."""
    rows = [
        row
        for row in np.flatnonzero(rules.lengths == 0)
        if rules.typed[row] == rules.expressions[row].written()
    ]
    spellings = tuple(map(_spelling_code, rules.terms, rules.spellings))
    return replace(rules.changed(np.array(rows, np.intp), typed=""), spellings=spellings)


def _in_full(rules: RuleSet) -> RuleSet:
    rows = np.flatnonzero((rules.lengths == 0) & (rules.typed == ""))
    rules = rules.changed(rows, typed=[each.written() for each in rules.expressions[rows]])
    return replace(rules, spellings=tuple(map(_spelling, rules.terms, rules.spellings)))


def _spelling_code(term: str, spelling: str) -> str:
    """The letter case, how many letters to cut off the term, and the ending: "=1 y" for `citi`, `city`."""
    shared = {sign: sum(takewhile(bool, map(eq, case(term), spelling))) for sign, case in _CASES.items()}
    sign = max(shared, key=shared.__getitem__)
    return f"{sign}{len(_CASES[sign](term)) - shared[sign]} {spelling[shared[sign] :]}"


def _spelling(term: str, code: str) -> str:
    start, (cut, _, ending) = _CASES[code[0]](term), code[1:].partition(" ")
    return start[: len(start) - int(cut)] + ending


def _whole_numbers(rules: RuleSet) -> NDArray[np.int64]:
    """In the order of `_NO_NUMBERS`. Each count is taken from another that it mostly equals."""
    fires_on = rules.fires_on.astype(np.int64)
    right = np.rint(rules.confidence * fires_on)
    columns = np.rint(rules.weight * _STEPS), rules.support - fires_on, right, fires_on - right
    return np.array(columns, np.int64)


def _moved(old: RuleSet, steps: NDArray[np.int64]) -> RuleSet:
    weight, unlabelled, right, wrong = _whole_numbers(old) + steps
    fires_on = right + wrong
    return old.changed(
        weight=np.where(steps[0] == 0, old.weight, weight / _STEPS),
        support=fires_on + unlabelled,
        confidence=np.where(steps[2:].any(axis=0), right / np.maximum(fires_on, 1), old.confidence),
        fires_on=fires_on,
    )


def _write_planes(writer: Writer, name: str, numbers: NDArray[np.int64]) -> None:
    """All the lowest bytes, then the next, for as long as any is not zero."""
    planes = numbers.astype("<i8").view(np.uint8).reshape(-1, 8).T
    used = np.flatnonzero(planes.any(axis=1)).max(initial=-1) + 1
    writer.array(name, planes[:used].ravel(), np.uint8)


def _read_planes(reader: Reader, name: str, size: int) -> NDArray[np.int64]:
    stored, planes = reader.array(name, np.uint8), np.zeros(8 * size, np.uint8)
    planes[: len(stored)] = stored
    return planes.reshape(8, size).T.copy().view("<i8").ravel().astype(np.int64)
