"""A three-way merge of what people decided about rules: a common base, their version and ours.

Fitted weights and counts are no part of it, since nobody decided them.
"""

from collections.abc import Iterator, Mapping
from enum import Enum
from typing import Any, NamedTuple

from baca_gui.rules.rule_set import Flag, RuleSet

# As plain numbers, because arithmetic on flags is slow and there may be a million rules.
_OFF, _PINNED, _WRITTEN, _FIXED, _ALWAYS = map(
    int, (Flag.OFF, Flag.PINNED, Flag.WRITTEN, Flag.FIXED, Flag.ALWAYS)
)
_CHUNK_ROWS = 20_000
UNKNOWN: Any = object()
"""A value of the base that is lost. It equals no other, so two sides that differ there are in conflict."""


class Wording(NamedTuple):
    """A rule's condition as it is written, and its class."""

    text: str
    label: str


class RuleState(NamedTuple):
    """The defaults are those of a mined rule that nobody has touched."""

    wording: Wording
    weight: float | None = None
    """None unless it was typed."""
    on: bool = True
    always: bool = False
    pinned: bool = False
    note: str = ""
    written: bool = False

    @classmethod
    def of(cls, wording: Wording, weight: float, flags: int, note: str) -> "RuleState":
        switches = not flags & _OFF, bool(flags & _ALWAYS), bool(flags & _PINNED)
        return cls(wording, weight if flags & _FIXED else None, *switches, note, bool(flags & _WRITTEN))

    @property
    def touched(self) -> bool:
        return self != RuleState(self.wording)


class RulesVersion(NamedTuple):
    rules: Mapping[int, RuleState]
    """By id. A rule that was reworded stands under the id that it had in the base."""
    order: tuple[int, ...] = ()
    """The "always" rules, in the order in which they decide."""

    @classmethod
    def of(cls, rules: RuleSet) -> "RulesVersion":
        wordings = map(Wording, _texts(rules), map(rules.classes.__getitem__, rules.labels.tolist()))
        states = map(RuleState.of, wordings, rules.weight.tolist(), rules.flags.tolist(), rules.notes)
        order = rules.ids[rules.has(Flag.ALWAYS)].tolist()
        return cls(dict(zip(rules.ids.tolist(), states, strict=True)), tuple(order))


def _texts(rules: RuleSet) -> list[str]:
    """In chunks, so that a million rules do not stall the window."""
    chunks = (rules.take(slice(start, start + _CHUNK_ROWS)) for start in range(0, len(rules), _CHUNK_ROWS))
    return [text for chunk in chunks for text in chunk.compacted().texts()]


class Aspect(Enum):
    """The values are the fields of `RuleState`, where there is one."""

    ADDED = "added"
    DELETED = "deleted"
    WORDING = "wording"
    WEIGHT = "weight"
    ON = "on"
    ALWAYS = "always"
    PINNED = "pinned"
    NOTE = "note"
    WRITTEN = "written"
    ORDER = "order"


_FIELDS = tuple(map(Aspect, RuleState._fields))


class Difference(NamedTuple):
    """One thing that they changed, and that ours does not have yet."""

    aspect: Aspect
    rule_id: int
    rule: RuleState
    """Ours, or theirs if we lack it."""
    theirs: Any
    ours: Any
    conflict: bool
    """Whether we changed the same thing in another way."""


def merge(base: RulesVersion, theirs: RulesVersion, ours: RulesVersion) -> list[Difference]:
    """What they changed since `base`. Whatever only we changed, added or deleted stays as we have it."""
    differences = [
        difference
        for rule_id in {**theirs.rules, **base.rules}
        for difference in _of_rule(rule_id, *(each.rules.get(rule_id) for each in (base, theirs, ours)))
    ]
    return [*differences, *_of_order(base, theirs, ours)]


def _of_rule(
    rule_id: int, base: RuleState | None, theirs: RuleState | None, ours: RuleState | None
) -> Iterator[Difference]:
    if theirs == base:
        return
    if theirs is None:
        if base and ours:
            # Its spelling follows the documents, so only the rest is our doing.
            yield Difference(Aspect.DELETED, rule_id, ours, None, ours, ours[1:] != base[1:])
    elif ours is None:
        yield Difference(Aspect.ADDED, rule_id, theirs, theirs, None, base is not None)
    else:
        base = base or RuleState(theirs.wording)
        for aspect, was, their, our in zip(_FIELDS, base, theirs, ours, strict=True):
            if their not in (was, our):
                conflict = our != was and aspect is not Aspect.WORDING
                yield Difference(aspect, rule_id, ours, their, our, conflict)


def _of_order(base: RulesVersion, theirs: RulesVersion, ours: RulesVersion) -> Iterator[Difference]:
    def order(version: RulesVersion, among: set[int]) -> list[int]:
        """A rule that becomes an "always" rule goes last."""
        return [each for each in dict.fromkeys([*version.order, *theirs.order]) if each in among]

    standing = {each for each in theirs.order if each in ours.order or each not in base.order}
    was, their, our = (order(version, standing) for version in (base, theirs, ours))
    if their not in (was, our):
        common = standing.intersection(base.order)
        conflict = order(ours, common) not in (order(base, common), order(theirs, common))
        yield Difference(Aspect.ORDER, their[0], theirs.rules[their[0]], tuple(their), tuple(our), conflict)
