"""Finding the rules that two people have both reworded.

Rewording deletes a rule and writes another, and no file links the two. So the link is inferred.
"""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from baca_gui.project.merging.comparison import Changed, Comparison
from baca_gui.project.merging.decisions import rule_keys
from baca_gui.rules.rule_set import Flag, RuleSet


class Rewording(NamedTuple):
    """Ids of rules."""

    original: int
    theirs: int
    ours: int


def rewordings(sides: Comparison, theirs: RuleSet, ours: RuleSet) -> list[Rewording]:
    """Of each side's edited rules: those that both deleted unaware of the other, and put another for."""
    gone = ours.take(ours.has(Flag.DELETED) & ours.among(theirs.ids[theirs.has(Flag.DELETED)]))
    gone = gone.take(_decided_by(sides, Changed.BOTH, gone, "deleted") & ~gone.has(Flag.OTHERWISE))
    if not len(gone):
        return []
    their, our = (
        _successors(sides, Changed.THEIRS, theirs, gone),
        _successors(sides, Changed.OURS, ours, gone),
    )
    return [Rewording(each, their[each], our[each]) for each in their if each in our]


def _decided_by(sides: Comparison, who: Changed, rules: RuleSet, part: str) -> np.ndarray:
    return np.array([who in sides.unseen(key._replace(part=part)) for key in rule_keys(rules)], bool)


def _successors(sides: Comparison, who: Changed, rules: RuleSet, gone: RuleSet) -> dict[int, int]:
    """By the id of a deleted rule, that of the new rule which is most like it. None serves twice."""
    written = rules.has(Flag.WRITTEN) & ~rules.has(Flag.DELETED | Flag.OTHERWISE)
    new = np.flatnonzero(written & _decided_by(sides, who, rules, "written")).tolist()
    found: dict[int, int] = {}
    taken = set()
    for *_, old, row in sorted(_likenesses(rules, rules.rows_of(gone.ids).tolist(), new), reverse=True):
        if int(rules.ids[old]) not in found and row not in taken:
            found[int(rules.ids[old])] = int(rules.ids[row])
            taken.add(row)
    return found


def _likenesses(rules: RuleSet, gone: list[int], new: list[int]) -> Iterator[tuple[bool, float, int, int]]:
    """For the pairs of rows that may be one rule. Edits are kept in the order in which they began."""
    words = {row: {word.key() for word in rules.expression(row).words()} for row in (*gone, *new)}
    keys, labels = rules.keys.tolist(), rules.labels.tolist()
    for old in gone:
        for row in new:
            shared, follows = len(words[old] & words[row]), row == old + 1
            if keys[old] == keys[row]:
                yield True, 1.0, old, row
            elif labels[old] == labels[row] and (shared or follows):
                yield follows and shared > 0, shared / max(1, len(words[old] | words[row])), old, row
