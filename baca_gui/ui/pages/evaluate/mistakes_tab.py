"""Which classes are confused, and rules that may tell them apart."""

from functools import partial
from operator import attrgetter

from PySide6.QtWidgets import QCheckBox

from baca_gui.evaluation.confusion import ConfusedPair, Confusion
from baca_gui.evaluation.results import Evaluation
from baca_gui.evaluation.rule_search import RuleSearch
from baca_gui.project.editing.suggestions import SuggestedRule, add_suggested, prepare_search, suggest_rules
from baca_gui.ui.core.measurement import Measurement
from baca_gui.ui.core.page import Page
from baca_gui.ui.core.session import Session
from baca_gui.ui.pages.evaluate.controls import ResultArea, export_button, show_counted
from baca_gui.ui.pages.evaluate.matrix import Matrix
from baca_gui.ui.pages.evaluate.sources import SourceBar
from baca_gui.ui.widgets.cells import class_width
from baca_gui.ui.widgets.columns import Column, Kind
from baca_gui.ui.widgets.layout import STRETCH, Splitter, column, row
from baca_gui.ui.widgets.plain import ElidedLabel, IconButton, Label, Link, isolated, set_tip, shortened
from baca_gui.ui.widgets.table import Table

MATRIX_CLASSES = 10
_NONE_HELPS = "No further rule clearly helps in cross-validation. Read the mistakes, and write one."


class MistakesTab(Page):
    def __init__(self, session: Session, source: SourceBar) -> None:
        super().__init__(session)
        self._source = source
        self._measured: tuple[Evaluation, Confusion] | None = None
        self._pairs: list[ConfusedPair] = []
        self._label: str | None = None
        """The class that rules are suggested for, if not all."""
        self._search = Measurement[RuleSearch](session, self, "", attrgetter("working"), shows_errors=True)
        self._rules = Measurement[list[SuggestedRule]](
            session, self, "", lambda state: (state.working, self._label), shows_errors=True
        )

        self.matrix = Matrix()
        self.all_classes = QCheckBox("All classes")
        set_tip(self.all_classes, f"Or only the {MATRIX_CLASSES} classes of the commonest mistakes")
        self.pairs = Table("Commonest mistakes", "No mistakes.")
        self.suggestions = Table("Suggested rules")
        self._rules_heading = ElidedLabel(role="heading")
        self._rules_scope = ElidedLabel(role="muted")
        matrix_heading = row(
            Label("Confusion matrix", "heading"),
            STRETCH,
            self.all_classes,
            IconButton("image-outline", "Save the matrix as a picture…", self.matrix.export_picture),
            IconButton("tray-arrow-down", "Export the matrix as a table…", self.matrix.export_table),
        )
        pairs_heading = row(Label("Commonest mistakes", "heading"), STRETCH, export_button(self.pairs))
        self._for_all = Link("For all classes", self._suggest_for_all)
        rules_heading = row((self._rules_heading, 1), self._for_all, export_button(self.suggestions))
        legend = ElidedLabel(
            "Rows are true classes, columns the labels given (– is none). Click a cell.", "muted"
        )
        advice = ElidedLabel("Select one to get rules for its true class.", "muted")
        lists = Splitter(
            "mistakes and rules",
            (column(pairs_heading, advice, (self.pairs, 1), gap=2), 2),
            (column(rules_heading, self._rules_scope, (self.suggestions, 1), gap=2), 3),
            vertical=True,
        )
        matrix = column(matrix_heading, legend, (self.matrix, 1), gap=2)
        self._area = ResultArea(Splitter("matrix and mistakes", (matrix, 38), (lists, 62)))
        self.set_content((self._area, 1), margin=0)

        source.changed.connect(self.invalidate)
        self._search.changed.connect(self.invalidate)
        self._rules.changed.connect(self.invalidate)
        self.all_classes.toggled.connect(self._fill_matrix)
        self.matrix.opened.connect(self._open)
        self.pairs.selection_changed.connect(self._select)

    def reset(self) -> None:
        self._measured, self._label, self._pairs = None, None, []
        self.pairs.clearSelection()

    def refresh(self) -> None:
        evaluation = self._source.evaluation_for(self._area)
        if evaluation is None:
            return
        if not self._measured or self._measured[0] is not evaluation:
            confusion = Confusion(evaluation.examples.truth, evaluation.predictions.chosen)
            self._measured = evaluation, confusion
            self.all_classes.setVisible(int(evaluation.scores.seen.sum()) > MATRIX_CLASSES)
            self._fill_matrix()
            self._fill_pairs(evaluation, confusion)
        self._fill_rules()

    def _fill_matrix(self) -> None:
        if self._measured:
            evaluation, confusion = self._measured
            most = confusion.none if self.all_classes.isChecked() else MATRIX_CLASSES
            self.matrix.set_confusion(confusion, evaluation.examples, most)

    def _fill_pairs(self, evaluation: Evaluation, confusion: Confusion) -> None:
        names, pairs = [*evaluation.examples.classes, None], confusion.pairs()
        # Emptied meanwhile, so that a mistake which an edit has cured does not select another.
        self._pairs = []
        named = partial(Column, kind=Kind.CLASS, stretch=True)
        left_out = "left out" if evaluation.examples.multi_label else "no label"
        self.pairs.set_columns(
            [
                named("True class", [names[pair.actual] for pair in pairs], blank="extra label"),
                named("Taken for", [names[pair.given] for pair in pairs], blank=left_out),
                Column(
                    "Count",
                    [pair.documents for pair in pairs],
                    Kind.NUMBER,
                    width=56,
                    clicked=lambda place: self._open(*pairs[place][:2]),
                ),
            ],
            keys=[pair.actual * len(names) + pair.given for pair in pairs],
        )
        self._pairs = pairs

    def _open(self, actual: int, given: int) -> None:
        assert self._measured is not None
        evaluation, confusion = self._measured
        self.pairs.select_key(actual * (confusion.none + 1) + given)
        title = f"{self.matrix.describe(actual, given)}, on {evaluation.source.value}"
        show_counted(
            self.session, evaluation, f"\u200e{title}", evaluation.rows[confusion.documents(actual, given)]
        )

    def _select(self) -> None:
        place = next(iter(self.pairs.selected_rows()), None)
        if not (self._measured and self._pairs):
            return
        self._label = None
        if place is not None:
            actual, given, _ = self._pairs[place]
            self.matrix.setCurrentIndex(self.matrix.index_of(actual, given))
            self._label = [*self._measured[0].examples.classes, None][actual]
        self._fill_rules()

    def _suggest_for_all(self) -> None:
        # A mistake that was cured leaves its class chosen, and no selection to clear.
        self._label = None
        self.pairs.clearSelection()
        self._fill_rules()

    def _fill_rules(self) -> None:
        state = self.session.state
        label = self._label if self._label in state.classes else None
        self._search.keep_up(prepare_search)
        if search := self._search.fresh:
            self._rules.keep_up(lambda state, progress: suggest_rules(state, label, progress, search))
        waiting = "Looking for rules…" if self._rules.stale else _NONE_HELPS
        error = self._search.error or self._rules.error
        self.suggestions.empty = f"No rule can be suggested. {error}" if error else waiting
        self._rules_heading.setText(f"Suggested rules for {isolated(label)}" if label else "Suggested rules")
        self._for_all.setVisible(label is not None)
        self._rules_scope.setText(
            f"Chosen by cross-validation. Fixes and breaks are on {state.checked.source.value}."
        )
        self.suggestions.set_columns(self._rule_columns(self._rules.fresh or []))

    def _rule_columns(self, rules: list[SuggestedRule]) -> list[Column]:
        def effect(title: str, tip: str) -> Column:
            rows = [getattr(rule.effect, title.lower()) for rule in rules]

            def show(place: int) -> None:
                text = isolated(shortened(rules[place].text, 60))
                self.session.show_documents(f"What {text} {title.lower()}", rows[place])

            return Column(title, list(map(len, rows)), Kind.NUMBER, tip=tip, width=58, clicked=show)

        def add(place: int) -> None:
            self.session.apply(add_suggested, *rules[place][:3])

        texts, labels = [rule.text for rule in rules], [rule.label for rule in rules]
        return [
            Column(
                "Rule",
                texts,
                cell_tip=texts.__getitem__,
                tip="Click one to see its documents, and to change it before you add it",
                clicked=lambda place: self.session.propose_rule(texts[place], labels[place]),
            ),
            Column("Class", labels, Kind.CLASS, width=class_width(labels or [""], 70, 140)),
            effect("Fixes", "Documents that the rule would put right"),
            effect("Breaks", "Documents that the rule would put wrong"),
            Column("Add", ["Add"] * len(rules), width=48, clicked=add, tip="Make it one of your own rules"),
        ]
