"""The table of rules: its columns, and editing a cell in place."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import Any

import numpy as np
from numpy.typing import NDArray
from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QKeyEvent

from baca_gui.errors import BacaError
from baca_gui.project.editing import rule_commands
from baca_gui.rules.rule_set import EXPERTS, INACTIVE, Flag, RuleSet
from baca_gui.ui.core.session import Session
from baca_gui.ui.files.exchange import export_rules
from baca_gui.ui.pages.rules import listing
from baca_gui.ui.widgets.columns import Column, Kind
from baca_gui.ui.widgets.table import Table

RULE, WEIGHT = "Rule", "Weight"
# A mark's word, icon and meaning, the most telling first.
_MARKS = {
    "deleted": ("delete-outline", "Deleted: training never brings it back."),
    "always": ("gavel", "Decides whenever it matches, whatever the vote. Of two, the lower number wins."),
    "no effect": (
        "alert-outline",
        "Its fitted weight is about zero. Type a weight to force it.",
    ),
    "fixed": ("lock-outline", "You typed its weight, and the other weights are fitted around it."),
    "written": ("pencil-outline", "You wrote it. It outlives retraining."),
    "pinned": ("pin-outline", "It outlives retraining, whatever its support."),
}
_FLAGS = {
    "deleted": Flag.DELETED,
    "always": Flag.ALWAYS,
    "fixed": Flag.FIXED,
    "written": Flag.WRITTEN,
    "pinned": Flag.PINNED,
}
_LABELLED = "How many of those documents a person labelled. The classes of the others were guessed."
# An expert's rule that weighs less than this is marked as having next to no effect.
_FAINT = 0.05
_NO_VOTE = Flag.ALWAYS | Flag.OTHERWISE


def marks_of(rules: RuleSet, row: int) -> list[str]:
    flags = int(rules.flags[row])
    if not flags:
        return []
    found = {name for name, flag in _FLAGS.items() if flags & flag}
    if flags & (EXPERTS & ~Flag.PINNED):
        found.discard("pinned")
    if flags & EXPERTS and not flags & (INACTIVE | _NO_VOTE | Flag.FIXED) and abs(rules.weight[row]) < _FAINT:
        found.add("no effect")
    return [name for name in _MARKS if name in found]


class RuleTable(Table):
    documents_requested = Signal()

    def __init__(self, session: Session) -> None:
        super().__init__("Rules")
        self._session = session
        self.rules = self._sorted_as = RuleSet.empty()
        self.editable = True
        self.horizontalHeader().sectionClicked.connect(self._sort_afresh)

    def export(self) -> None:
        """The columns on screen alone could not reproduce a score."""
        export_rules(self, self._session)

    def show_rules(
        self, rules: RuleSet, shown: NDArray[np.bool_], editable: bool, earlier: RuleSet | None = None
    ) -> None:
        """`earlier` holds the same rules as they stood, to show their weights beside the present ones."""
        self.rules, self.editable = rules, editable
        # A refit stirs every weight: while the rules are the same, rows stay where the mouse expects them.
        stirred = not self._session.state.model.counts_votes
        if not (stirred and np.array_equal(np.sort(rules.ids), np.sort(self._sorted_as.ids))):
            self._sorted_as = rules
        columns = self._columns(rules)
        if earlier is not None:
            columns.insert(3, Column("Was", earlier.weight, Kind.NUMBER, tip="The weight before this step"))
        # These wait until they have something to say. The published method's long rules need all the room.
        own, votes = self._session.state.edits.rules, self._session.state.model.counts_votes
        empty = {"Status": not own.has(EXPERTS | Flag.DELETED).any(), "Note": votes and not any(own.notes)}
        columns = [column for column in columns if not empty.get(column.title)]
        if not editable:
            columns = [replace(column, edit=None) for column in columns[1:]]
        in_view = self.viewport().rect().intersects(self.visualRect(self.currentIndex()))
        self.set_columns(columns, rules.ids, shown=shown, dimmed=rules.has(INACTIVE))
        if in_view and self.currentIndex().isValid():
            self.scrollTo(self.currentIndex())

    def selected_rules(self) -> RuleSet:
        return self.rules.take(self.selected_rows())

    def current_rule(self) -> RuleSet | None:
        row = self.current_row()
        return None if row is None else self.rules.take([row])

    def move_to_class(self, rules: RuleSet, label: str, copy: bool = False) -> None:
        """The rules get new ids, so the selection is made to follow them."""
        if self._session.apply(rule_commands.set_class, rules.ids, label, copy):
            number = self.rules.classes.index(label) if label in self.rules.classes else -1
            self.select_rows(
                np.flatnonzero(np.isin(self.rules.keys, rules.keys) & (self.rules.labels == number))
            )

    def keyPressEvent(self, event: QKeyEvent) -> None:
        index, row = self.currentIndex(), self.current_row()
        if (
            event.key() == Qt.Key.Key_F2
            and row is not None
            and not index.flags() & Qt.ItemFlag.ItemIsEditable
        ):
            self.row_activated.emit(row)
        else:
            super().keyPressEvent(event)

    def _sort_afresh(self) -> None:
        if self._sorted_as is not self.rules:
            self._sorted_as = self.rules
            self.sort_by(*self.sorting)

    def _sort(self, columns: Sequence[Column], size: int) -> None:
        if self.sorting[0] is None and size:
            self._order = np.argsort(-self._standing(self._sorted_as.influence))
        else:
            super()._sort(columns, size)

    def _standing(self, values: NDArray[np.float64]) -> NDArray[np.int64]:
        """`values` are those of the rules as they were when they were last sorted."""
        rules, basis = self.rules, self._sorted_as
        return listing.standing(rules, values if basis is rules else values[basis.rows_of(rules.ids)])

    def _editing(self, command: Callable[..., Any], rules: RuleSet) -> Callable[[int, Any], object]:
        return lambda row, value: self._session.apply(command, rules.ids[[row]], value)

    def _set_weight(self, row: int, weight: float) -> None:
        if self.rules.flags[row] & _NO_VOTE:
            raise BacaError("This rule decides without a vote, so it has no weight: press Escape.")
        self._session.apply(rule_commands.set_weight, self.rules.ids[[row]], weight)

    def _columns(self, rules: RuleSet) -> list[Column]:
        state = self._session.state
        own_count = state.settings.uses("word_repetition")
        repeating = own_count and state.settings.word_repetition > 1
        pooled = rules.unlabelled.any()
        always = state.model.rules.ids[state.model.rules.has(Flag.ALWAYS)]

        def status(row: int) -> str:
            """There is room for the most telling mark; the tip explains them all."""
            name = next(iter(marks_of(rules, row)), "")
            places = np.flatnonzero(always == rules.ids[row]) if name == "always" else ()
            return name + "".join(f" {place + 1}" for place in places)

        def counts(title: str, values: np.ndarray, tip: str) -> Column:
            show = self.documents_requested.emit
            return Column(title, values, Kind.NUMBER, tip=tip, width=68, clicked=lambda _: show())

        support = "How many training documents it matches"
        repeated = f", each word occurring at least {state.settings.word_repetition} times"
        fires_on = "How many training documents it votes on: there, one occurrence of each word is enough"
        return [
            Column(
                "On",
                ~rules.has(INACTIVE),
                Kind.CHECK,
                tip="A rule that is switched off has no say",
                edit=self._editing(rule_commands.set_enabled, rules),
            ),
            Column(
                RULE,
                rules.text,
                stretch=True,
                tip="The words that a document must hold. Double-click to change them.",
                sort_keys=lambda: listing.alphabetical(rules),
            ),
            Column(
                "Class",
                rules.label,
                Kind.CLASS,
                width=min(168, 48 + max(map(self.fontMetrics().horizontalAdvance, state.classes[:100]))),
                tip="The class that it votes for. Double-click to change it.",
                sort_keys=lambda: listing.ranks(list(rules.classes))[rules.labels],
                choices=state.classes,
                edit=lambda row, label: self.move_to_class(rules.take([row]), label),
            ),
            Column(
                WEIGHT,
                np.where(rules.has(_NO_VOTE), np.nan, rules.weight),
                Kind.BAR,
                width=72 if state.model.counts_votes else 96,
                tip="How much its vote counts. Double-click to type a weight, which then stays fixed.",
                sort_keys=lambda: self._standing(self._sorted_as.weight),
                bar_class=rules.label,
                edit=self._set_weight,
            ),
            counts("Support", rules.support, support + repeated if repeating else support),
            *([Column("Labelled", rules.fires_on, Kind.NUMBER, width=68, tip=_LABELLED)] if pooled else []),
            Column(
                "Conf.",
                np.where(rules.has_confidence, rules.confidence, np.nan),
                Kind.NUMBER,
                format=".0%",
                width=52,
                tip="Confidence: the share of its labelled documents that are of its class",
            ),
            *([counts("Fires on", rules.fires_on, fires_on)] if own_count else []),
            Column(
                "Status",
                status,
                width=96,
                tip="What you have done to the rule",
                sort_keys=lambda: -(rules.flags & np.uint8(EXPERTS)).astype(int),
                icon=lambda row: next((_MARKS[name][0] for name in marks_of(rules, row)), ""),
                tone=lambda row: "warning" if "no effect" in marks_of(rules, row) else "muted",
                cell_tip=lambda row: "\n".join(_MARKS[name][1] for name in marks_of(rules, row)),
            ),
            Column(
                "Note",
                rules.notes,
                width=52,
                tip="Double-click to write a note. A note pins its rule.",
                sort_keys=lambda: listing.by_note(rules),
                cell_tip=rules.notes.__getitem__,
                edit=self._editing(rule_commands.set_note, rules),
            ),
        ]
