"""What a report says of each class: the few rules that do most of the work, and then all of them."""

from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from baca_gui.project.themes.grouping import RuleTheme
from baca_gui.rules.model import Model
from baca_gui.rules.rule_set import INACTIVE, Flag, RuleSet
from baca_gui.rules.votes import Predictions

# As many as someone reads of each class. By judgement.
MAIN_RULES = 10
_STANDING = {Flag.WRITTEN: "written", Flag.FIXED: "weight typed"}
_Lines = Iterator[tuple[object, ...]]


class Entry(NamedTuple):
    name: str
    size: int
    """How many of the class's rules count."""
    given: int
    """How many documents get the class."""
    main: _Lines
    shares: list[float]
    """For each main rule, the share of those documents for which it is the strongest reason."""
    parts: list[tuple[RuleTheme | None, _Lines]]
    """Every rule: theme by theme, if the class has themes."""


def codebook(model: Model, themes: Mapping[str, Sequence[RuleTheme]], at_work: Predictions) -> list[Entry]:
    active = model.rules.take(~model.rules.has(INACTIVE))
    turns = {rule_id: turn for turn, rule_id in enumerate(active.ids[active.has(Flag.ALWAYS)].tolist(), 1)}
    ranked = active.ranked()

    def entry(label: int, name: str) -> Entry:
        own, given = ranked.take(ranked.labels == label), at_work.chosen[:, label]
        rows, counts = _main_rules(model.rules, label, at_work.reasons[given])
        groups: list[tuple[RuleTheme | None, RuleSet]] = [
            (theme, own.take(np.isin(own.keys, theme.rules.keys))) for theme in themes.get(name, ())
        ]
        parts = [(theme, _lines(each, turns)) for theme, each in groups or [(None, own)] if len(each)]
        main, documents = _lines(model.rules.take(rows), turns), int(given.sum())
        return Entry(name, len(own), documents, main, (counts / max(1, documents)).tolist(), parts)

    return [entry(label, name) for label, name in enumerate(ranked.classes)]


def _main_rules(
    rules: RuleSet, label: int, reasons: NDArray[np.int32]
) -> tuple[NDArray[np.intp], NDArray[np.intp]]:
    """The rows of the class's rules that are most often its strongest reason, and how often each is."""
    # Several labels share a document's few reasons, so one may have none. The spare item is for the padding.
    own = np.append(rules.labels == label, False)[reasons]
    rows, counts = np.unique(reasons[own & (own.cumsum(axis=1) == 1)], return_counts=True)
    order = np.lexsort((rules.keys[rows], -counts))[:MAIN_RULES]
    return rows[order].astype(np.intp), counts[order]


def _lines(rules: RuleSet, turns: dict[int, int]) -> _Lines:
    rules = rules.compacted()
    weights = np.where(rules.voting, rules.weight, np.array(None))
    confidences = np.where((rules.unlabelled > 0) & ~rules.has_confidence, np.array(None), rules.confidence)
    columns = weights, rules.support, rules.fires_on, confidences, rules.notes, rules.flags
    for row, (text, *cells, flags) in enumerate(
        zip(rules.texts(), *(each.tolist() for each in columns), strict=True)
    ):
        standing = []
        if flags:
            turn = turns.get(int(rules.ids[row]))
            standing = [f"always decides, turn {turn}"] if turn else []
            standing += [said for flag, said in _STANDING.items() if flags & flag]
        yield text.split(" ") if not text.isascii() and rules.lengths[row] else [text], *cells, standing
