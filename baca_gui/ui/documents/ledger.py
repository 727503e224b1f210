"""Each class's score, and the ledger of the rules that add up to it."""

from dataclasses import replace

import numpy as np
from PySide6.QtCore import Signal
from PySide6.QtWidgets import QWidget

from baca_gui.rules.calibration import percent
from baca_gui.rules.explanation import Explanation
from baca_gui.rules.rule_set import Flag, RuleSet
from baca_gui.rules.vote_table import POINTS
from baca_gui.ui.core.session import Session
from baca_gui.ui.widgets.cells import class_width
from baca_gui.ui.widgets.columns import Column, Kind
from baca_gui.ui.widgets.layout import column, row
from baca_gui.ui.widgets.pickers import ClassPicker
from baca_gui.ui.widgets.plain import ElidedLabel
from baca_gui.ui.widgets.table import Table
from baca_gui.wording import counted


def score_format(explanation: Explanation) -> str:
    """Whole votes need no decimals."""
    whole = explanation.model.counts_votes and not (explanation.shifts or (explanation.points % POINTS).any())
    return ",.0f" if whole else ",.3f"


def rule_column(session: Session, rules: RuleSet) -> Column:
    always = rules.has(Flag.ALWAYS)
    return Column(
        "Rule",
        rules.text,
        tip="Click a rule to see it among the rules",
        clicked=lambda line: session.show_rules(int(rules.ids[line])),
        icon=lambda line: "lightning-bolt" if always[line] else "",
        sort_keys=rules.texts,
    )


def class_column(rules: RuleSet) -> Column:
    return Column(
        "Class", rules.label, Kind.CLASS, width=class_width(rules.classes, 100, 170), sort_keys=rules.labels
    )


class ClassScores(Table):
    def __init__(self, brief: bool = False) -> None:
        super().__init__("Scores")
        self._brief = brief
        self.setSelectionMode(Table.SelectionMode.SingleSelection)
        self.sort_by("Score", descending=True)

    def show_explanation(self, explanation: Explanation) -> None:
        classes, scores = explanation.model.classes, explanation.verdict.scores[0]
        baselines = explanation.model.vote_table.baselines / POINTS
        shifts = explanation.model.class_shifts
        chosen, shape = explanation.verdict.chosen[0], score_format(explanation)
        columns = [
            Column(
                "Class",
                classes,
                Kind.CLASS,
                width=class_width(classes, most=220, icon=True),
                icon=lambda label: "check" if chosen[label] else "",
            ),
            Column(
                "Baseline",
                baselines - shifts,
                Kind.NUMBER,
                format=shape,
                width=72,
                tip="The score before any rule fires",
            ),
            Column("Rules", scores - baselines, Kind.NUMBER, format=shape, tip="Its lines in the ledger"),
            Column("Score", scores, Kind.NUMBER, format=shape),
            Column(
                "Standing",
                # From the lowest score, so that the longest bar wins even where scores are negative.
                scores - min(0, scores.min()),
                Kind.BAR,
                format=lambda _: "",
                stretch=True,
                bar_class=classes.__getitem__,
            ),
        ]
        if chances := list(explanation.probabilities.values()):
            tip = "The chance that the document has this class"
            columns[-1] = replace(
                columns[-1], title="Chance", values=chances, format=percent, bar_limit=1, tip=tip
            )
        if self._brief:
            last = replace(columns[-1], kind=Kind.NUMBER, stretch=False, width=76)
            columns = [replace(columns[0], stretch=True), columns[3], *([last] if chances else [])]
        elif shifts.any():
            tip = "Added so that the class misses no more than its target allows"
            columns.insert(2, Column("Catch more", shifts, Kind.NUMBER, format=shape, width=88, tip=tip))
            # There is no room left for the bars.
            last = replace(columns.pop(), kind=Kind.NUMBER, stretch=False, width=64)
            columns += [last] if chances else []
        elif explanation.model.counts_votes:
            del columns[1:3]
        self.set_columns(columns, np.array(classes, object))


class Ledger(QWidget):
    selection_changed = Signal()

    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self._explanation: Explanation | None = None
        self.table = Table("Ledger", "No rule fired.")
        self.picker = ClassPicker("All classes", "Class in the ledger")
        self.total = ElidedLabel(role="muted")
        self.setLayout(column((self.table, 1), row(self.picker, (self.total, 1))))
        self.picker.picked.connect(self._filter)
        self.table.selection_changed.connect(self.selection_changed)

    def show_class(self, label: str | None) -> None:
        self.picker.choose(label)
        self._filter()

    def show_explanation(self, explanation: Explanation) -> None:
        """Another text opens on the class that won."""
        before, self._explanation, rules = self._explanation, explanation, explanation.rules
        columns = [rule_column(self._session, rules), class_column(rules)]
        if not explanation.model.counts_votes:
            factor, counts = explanation.length_factor, explanation.counts
            columns += [
                Column("Weight", np.where(rules.voting, rules.weight, np.nan), Kind.NUMBER),
                Column(
                    "Boost",
                    np.where(rules.voting, explanation.strengths * factor, np.nan),
                    Kind.NUMBER,
                    tip="Larger for words that are repeated, smaller in a long document",
                    cell_tip=lambda line: (
                        f"Strength {explanation.strengths[line]:.3f} for "
                        f"{counted(counts[line], 'occurrence')} × length factor {factor:.3f}"
                    ),
                ),
            ]
        else:
            columns.append(
                Column("Confidence", rules.confidence, Kind.NUMBER, format=".0%", tip="Breaks a tie")
            )
        adds = np.where(rules.voting, explanation.points / POINTS, np.nan)
        shape = f"+{score_format(explanation)}"
        columns.append(Column("Adds", adds, Kind.NUMBER, format=shape, tip="To the score of its class"))
        self.picker.set_classes(rules.classes)
        if before is None or before.text != explanation.text:
            self.picker.choose(explanation.label if len(rules) else None)
        self.table.set_columns(columns, rules.ids)
        self._filter()

    def _filter(self) -> None:
        explanation, label = self._explanation, self.picker.current()
        if explanation is None:
            return
        rules, shape = explanation.rules, score_format(explanation)
        self.table.set_filter(None if label is None else rules.labels == rules.classes.index(label))
        lines = self.table.shown_rows()
        if label is None:
            self.total.setText(f"{counted(len(lines), 'rule')} fired")
            return
        added = f"{explanation.points[lines].sum() / POINTS:{shape}} from {counted(len(lines), 'rule')}"
        shift = explanation.shifts.get(label, 0)
        baseline, score = explanation.baselines[label] - shift, explanation.scores[label]
        added += f" + {shift:{shape}} to catch more" if shift else ""
        self.total.setText(
            f"{added} {'−' if baseline < 0 else '+'} {abs(baseline):{shape}} baseline = {score:{shape}}"
        )
