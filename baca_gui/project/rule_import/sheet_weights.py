"""Telling the weights that somebody typed from those that a spreadsheet rounded or calculated."""

import math
from collections.abc import Callable, Mapping
from statistics import median
from typing import NamedTuple

import numpy as np

from baca_gui.project.rule_import.rule_rows import SheetRow
from baca_gui.project.state import State
from baca_gui.rules.rule_set import Flag
from baca_gui.serving.export_record import ExportRecord
from baca_gui.serving.rule_cells import number_in
from baca_gui.wording import counted

# All set by judgement.
# Nobody types a weight with more decimals.
MAX_TYPED_DECIMALS = 4
# Nobody retypes this many weights so that they still follow the fitted ones.
MAX_TYPED_WEIGHTS = 50
_MIN_ROUNDED = 5
# Cells that follow the fitted weights this closely were made from them.
_DERIVED, _RESCALED = 0.8, 0.999
# A table without a record is of the present model if this share of its rows agree with it.
_MIN_AGREEING = 0.9
# In a rounded table, a smaller difference may come from a refit.
_MIN_TYPED_SHIFT = 0.25


class WeightPair(NamedTuple):
    """A weight as the table has it, and as it was before the table was edited."""

    cell: float
    reference: float
    """The weight as it was exported or, if that is not known, as it is now."""


class SheetWeights:
    """Finds the typed weights. `rows` and `records` go by rule id; `added` are rows that no export wrote."""

    def __init__(
        self, rows: Mapping[int, SheetRow], records: Mapping[int, ExportRecord], added: set[int], state: State
    ) -> None:
        self.notices: list[str] = []
        self._state, rules = state, state.model.rules
        self.present: dict[int, float] = dict(zip(rules.ids.tolist(), rules.weight.tolist(), strict=True))
        self._fixed = set(rules.ids[rules.has(Flag.FIXED)].tolist())
        cells = {key: row.stated["weight"] for key, row in rows.items() if "weight" in row.stated}
        # A copy of a row has the weight of its original.
        copied = {
            key: self.present[row.source]
            for key, row in rows.items()
            if row.source and row.source in self.present
        }
        references = self.present | copied | {key: record.weight for key, record in records.items()}
        self._pairs = {
            key: WeightPair(cell, references[key]) for key, cell in cells.items() if key in references
        }
        self._edited = edited(self._pairs)
        self._decimals = median(map(decimals, [*cells.values()][:500] or [0]))
        self._is_precise = self._decimals > MAX_TYPED_DECIMALS
        self.is_current = self._agrees_with_model(rows)
        """For a table without a record: whether it was exported from the model as it is."""

        is_typed = {
            key: key in self._edited if key in records else self._is_typed(key, rows[key], key in added)
            for key in cells
        }
        if unclear := sum(each is None for each in is_typed.values()):
            self.notices.append(
                f"Not taken: {counted(unclear, 'weight')} that may only be older than the project's. To set "
                'one, put TRUE beside it under "fixed".'
            )
        self._fixed.update(key for key, record in records.items() if record.flags & Flag.FIXED.value)
        self.typed = self._without_derived({key: cells[key] for key, typed in is_typed.items() if typed})

    def _agrees_with_model(self, rows: Mapping[int, SheetRow]) -> bool:
        """The published method's weights never move, so the supports must agree too."""
        rules = self._state.model.rules
        if not self._state.model.counts_votes and self._decimals < 2:
            return False
        agreeing = sum(
            key in self._pairs
            and key not in self._edited
            and ("support" not in rows[key].cells or number_in(rows[key].cells["support"]) == support)
            for key, support in zip(rules.ids.tolist(), rules.support.tolist(), strict=True)
        )
        return agreeing > 0 and agreeing >= _MIN_AGREEING * len(self._pairs)

    def _is_typed(self, key: int, row: SheetRow, is_added: bool) -> bool | None:
        """For a row without a record. None if it cannot be told."""
        cell, pair = row.stated["weight"], self._pairs.get(key)
        is_same = pair is not None and key not in self._edited
        if (is_added and not row.source) or row.stated.get("fixed"):
            return not (is_same and key in self._fixed)
        if is_same or decimals(cell) > MAX_TYPED_DECIMALS:
            return False
        if self._state.model.counts_votes:
            return bool(cell != 1)
        is_far = pair is None or abs(cell - pair.reference) >= _MIN_TYPED_SHIFT
        return self._is_precise or (self.is_current and is_far) or None

    def _without_derived(self, typed: dict[int, float]) -> dict[int, float]:
        """Fixed weights reach the figures, so none may be made from what the held-back documents taught."""
        fitted = {key: self._pairs[key] for key in typed if key in self._pairs and key not in self._fixed}
        if not self._state.dataset.holds_back or following(fitted) < _DERIVED:
            return typed
        present = {key: WeightPair(pair.cell, self.present.get(key, 0)) for key, pair in fitted.items()}
        if self._state.twin is None and following(present) > _RESCALED:
            return typed
        self.notices.append(
            f"Not taken: {len(fitted):,} weights that look calculated or pasted from fitted ones. Those may "
            "have been learnt from the held-back documents, and would make the figures too high."
        )
        return {key: cell for key, cell in typed.items() if key in self._fixed}


def decimals(number: float) -> int:
    return next((places for places in range(12) if abs(round(number, places) - number) < 1e-13), 12)


def _significant(digits: int) -> Callable[[float], int]:
    return lambda weight: digits - 1 - math.floor(math.log10(abs(weight) or 1))


def _is_cut(pair: WeightPair, places: int, reach: float = 0.999) -> bool:
    """Rounded, up or down. A workbook keeps 15 digits, and Excel saves only ten of them to CSV."""
    near = abs(pair.cell - pair.reference) < max(reach * 10.0**-places, 1e-9 * max(1, abs(pair.cell)))
    return near and decimals(pair.cell) <= max(places, 0)


def edited(pairs: Mapping[int, WeightPair]) -> set[int]:
    """Rounding to two decimals or more is never an edit. Coarser rounding is none where it is the rule."""
    left = {
        row: pair
        for row, pair in pairs.items()
        if pair.cell != pair.reference and not _is_cut(pair, max(2, decimals(pair.cell)))
    }
    # Cutting a weight that has two decimals already can take a hundredth off it, as 9.79 * 100 is under 979.
    left = {row: pair for row, pair in left.items() if pair.cell != math.trunc(pair.reference * 100) / 100}
    inexact = sum(decimals(pair.reference) > 0 for pair in pairs.values()) if left else 0
    # Many weights set to 0, or to 1, look like rounding to a whole number: that must show in most rows.
    styles: list[tuple[Callable[[float], int], float]] = [
        (_significant(3), 0),
        (_significant(2), 0),
        (lambda _: 1, 0),
        (_significant(1), inexact / 2),
        (lambda _: 0, inexact / 2),
    ]
    best: set[int] = set()
    for places, least in styles:
        cut = {row for row, pair in left.items() if _is_cut(pair, places(pair.reference))}
        if len(cut) > max(least, len(left) / 2, len(best)) and len(cut) >= min(_MIN_ROUNDED, max(2, inexact)):
            # Unless the table was rounded up or down, a weight at the farther value was typed.
            nearest = {row for row in cut if _is_cut(left[row], places(left[row].reference), 0.501)}
            best = nearest if len(nearest) > 0.9 * len(cut) else cut
    return left.keys() - best


def following(pairs: Mapping[int, WeightPair]) -> float:
    """How closely many cells follow their references, from 0 to 1: 0 if they are few, or few kinds."""
    if len(pairs) <= MAX_TYPED_WEIGHTS:
        return 0.0
    cells, references = np.transpose(list(pairs.values()))
    if len(set(cells)) < 4 or not references.std():
        return 0.0
    return abs(float(np.corrcoef(cells, references)[0, 1]))
