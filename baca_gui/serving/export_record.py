"""The `exported` column, by which a rule table itself says what it was when it was written.

A cell describes its own row, and lists the next few rows in the order of their ids, so that deleted rows
are known too. Texts are only there as checksums: what is erased from the table is gone from it.
"""

import struct
from base64 import urlsafe_b64decode, urlsafe_b64encode
from bisect import bisect_left
from collections import Counter
from collections.abc import Iterable
from typing import NamedTuple
from zlib import crc32

import numpy as np

from baca_gui.rules.merge import RuleState, RulesVersion
from baca_gui.rules.rule_set import RuleSet
from baca_gui.serving.rule_cells import plain_text

COLUMN = "exported"
# A deleted row goes unnamed only if this many before it, in an order as good as random, are deleted too.
NEIGHBOURS = 8
_HEAD = struct.Struct(">IIIQdBIIII")
_CHECK = struct.Struct(">I")
# An entry is the high bits of a rule's id, above these bits of a checksum of its state.
_STATE_BITS = 24
# Names the layout, and keeps a spreadsheet from taking the cell for a formula.
_PREFIX = "a"


class ExportRecord(NamedTuple):
    export: int
    """The same in all rows of one table."""
    size: int
    rank: int
    rule_id: int
    weight: float
    flags: int
    priority: int
    text: int
    label: int
    note: int
    entries: bytes
    """Of this rule and its neighbours."""


def checksum(text: str) -> int:
    return crc32(plain_text(text).encode()) if text else 0


def _entry(rule_id: int, rule: RuleState) -> int:
    return (rule_id >> _STATE_BITS << _STATE_BITS) | crc32(ascii(rule[1:]).encode()) % (1 << _STATE_BITS)


def record_cells(rules: RuleSet, version: RulesVersion) -> list[str]:
    states = version.rules
    ids = rules.ids.tolist()
    order = np.argsort(rules.ids)
    entries = np.array([_entry(each, states[each]) for each in ids], ">u8")[order]
    ring = np.resize(entries, len(ids) + NEIGHBOURS).astype(">u8").tobytes()
    export = crc32(rules.weight[order].astype(">f8").tobytes(), crc32(ring))
    priority = {rule_id: place for place, rule_id in enumerate(version.order, 1)}
    cells = []
    for rule_id, rank, weight, flags in zip(
        ids, np.argsort(order).tolist(), rules.weight.tolist(), rules.flags.tolist(), strict=True
    ):
        rule = states[rule_id]
        texts = map(checksum, (*rule.wording, rule.note))
        data = _HEAD.pack(export, len(ids), rank, rule_id, weight, flags, priority.get(rule_id, 0), *texts)
        data += ring[8 * rank : 8 * (rank + 1 + NEIGHBOURS)]
        cells.append(_PREFIX + urlsafe_b64encode(data + _CHECK.pack(crc32(data))).decode())
    return cells


def record_in(cell: str) -> ExportRecord | None:
    """None for a cell that is empty or was changed."""
    try:
        data = urlsafe_b64decode(cell.strip().removeprefix(_PREFIX))
    except ValueError:
        return None
    data, check = data[: -_CHECK.size], data[-_CHECK.size :]
    if len(data) != _HEAD.size + 8 * (1 + NEIGHBOURS) or check != _CHECK.pack(crc32(data)):
        return None
    return ExportRecord._make((*_HEAD.unpack_from(data), data[_HEAD.size :]))


class Manifest:
    """Which rules were exported, as far as the remaining rows tell. Rows of other exports have no say."""

    def __init__(self, records: Iterable[ExportRecord]) -> None:
        records = list(records)
        ((export, self.size), _), *_ = Counter(each[:2] for each in records).most_common(1)
        by_rank = {
            (record.rank + step) % self.size: entry
            for record in records
            if record.export == export
            for step, entry in enumerate(struct.unpack(f">{1 + NEIGHBOURS}Q", record.entries))
        }
        self._ranks = sorted(by_rank)
        self._entries = [by_rank[rank] for rank in self._ranks]

    def holds(self, rule_id: int) -> bool | None:
        """Whether the rule was exported. None if every row that could tell is gone."""
        place = self._place(rule_id)
        if self._entries[place] >> _STATE_BITS == rule_id >> _STATE_BITS:
            return True
        return False if (self._ranks[place - 1] + 1) % self.size == self._ranks[place] else None

    def holds_as(self, rule_id: int, rule: RuleState) -> bool:
        return self._entries[self._place(rule_id)] == _entry(rule_id, rule)

    def _place(self, rule_id: int) -> int:
        return bisect_left(self._entries, rule_id >> _STATE_BITS << _STATE_BITS) % len(self._entries)
