"""The Explain page: a document or a typed text, its prediction, and the rules behind it."""

import numpy as np
from PySide6.QtWidgets import QStackedWidget, QTabWidget

from baca_gui.corpus.splits import Part
from baca_gui.project.editing import commands
from baca_gui.project.editing.preview import rule_from_selection
from baca_gui.project.state import State
from baca_gui.rules.explanation import Explanation
from baca_gui.rules.marks import Mark
from baca_gui.rules.votes import DecisionKind
from baca_gui.ui.core.page import Page
from baca_gui.ui.core.session import ExplainDocument, Session
from baca_gui.ui.documents.explaining import CHARACTERS_AT_ONCE, READING, explain_to, highlights_of
from baca_gui.ui.documents.label_dialog import LabelDialog
from baca_gui.ui.documents.ledger import ClassScores, Ledger
from baca_gui.ui.pages.explain.queue import Queue
from baca_gui.ui.pages.explain.why_not import WhyNotPanel
from baca_gui.ui.widgets import dialogs
from baca_gui.ui.widgets.layout import STRETCH, Splitter, as_widget, column, row
from baca_gui.ui.widgets.marked_text import MarkedText
from baca_gui.ui.widgets.marks import Highlight
from baca_gui.ui.widgets.pickers import class_icon
from baca_gui.ui.widgets.plain import Button, ElidedLabel, Label, action, isolated, set_role, shortened
from baca_gui.wording import counted, listed

_LANE = "marks"


class ExplainPage(Page):
    purpose = "Train, and this page will show why any document gets its label."

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.document: int | None = None
        self.explanation: Explanation | None = None
        self.queue = Queue()
        self.reader, self.editor = (
            MarkedText(analyzer=session.analyzer),
            MarkedText("Your own text", editable=True, analyzer=session.analyzer),
        )
        self.editor.setPlaceholderText("Type or paste any text. Its label appears as you type.")
        self._texts = QStackedWidget()
        self.verdict, self.remark = Label(role="heading", wrap=True), Label(role="muted", wrap=True)
        self.dropped = Label(role="muted", wrap=True)
        self._place = ElidedLabel(role="muted")
        self.own_label = Button(
            on_click=self._relabel, tip="Its label in the corpus. Click to correct it (F2)."
        )
        self.own_label.setAccessibleName("Correct the label")
        self._own_label_row = as_widget(row(Label("Your label"), self.own_label))
        self.typing = Button("Try your own text", self._switch, icon="keyboard-outline")
        self.typing.setCheckable(True)
        self._make_rule = Button(
            "Make a rule", self._propose, icon="plus", tip="Select words in the text to make a rule of them"
        )
        self.scores, self.ledger, self.why_not = ClassScores(), Ledger(session), WhyNotPanel(session)
        self.tabs = QTabWidget()
        self.tabs.addTab(self.ledger, "Rules that fired")
        self.tabs.addTab(self.why_not, "Why not another class?")
        self._lay_out()
        self._connect()

    def _lay_out(self) -> None:
        for text in (self.reader, self.editor):
            self._texts.addWidget(text)
        middle = column(
            row((self._place, 1), self.typing),
            self.verdict,
            self.remark,
            (self._texts, 1),
            self.dropped,
            row(self._own_label_row, STRETCH, self._make_rule),
        )
        right = Splitter("explain scores", (self.scores, 1), (self.tabs, 2), vertical=True)
        self.set_content((Splitter("explain", (self.queue, 20), (middle, 40), (right, 41)), 1))

    def _connect(self) -> None:
        self.queue.picked.connect(self._go_to)
        self.editor.edited.connect(self._explain)
        for text in (self.reader, self.editor):
            text.mark_clicked.connect(self._select_rule)
            text.selectionChanged.connect(self._offer_rule)
        self.scores.selection_changed.connect(self._select_class)
        self.ledger.selection_changed.connect(lambda: self._mark(scroll=not self.text.hasFocus()))
        action(self.body, "Correct the label", self._relabel, shortcut="F2")
        action(self.body, "Next document", lambda: self.queue.step(1), shortcut="F3")
        action(self.body, "Previous document", lambda: self.queue.step(-1), shortcut="Shift+F3")

    @property
    def text(self) -> MarkedText:
        return self.editor if self.typing.isChecked() else self.reader

    def reset(self) -> None:
        self.document = self.explanation = None
        self.typing.setChecked(False)
        self.queue.choice.setCurrentIndex(0)

    def refresh(self) -> None:
        state = self.session.state
        if self.document is None or self.document >= len(state.corpus):
            self.queue.show_state(state, None)
            self.document = self.queue.first()
        self.queue.show_state(state, self.document)
        self._explain()

    def reveal(self, target: object) -> None:
        assert isinstance(target, ExplainDocument)
        self.typing.setChecked(isinstance(target.document, str))
        if isinstance(target.document, str):
            self.editor.show_text(target.document)
        else:
            self.document = target.document
        self.scores.clearSelection()
        self.invalidate()

    def _go_to(self, document: int) -> None:
        self.document = document
        self.typing.setChecked(False)
        self.scores.clearSelection()
        self._explain()

    def _switch(self) -> None:
        self.session.open_columns = None
        self._explain()
        self.text.setFocus()

    def _deciding(self) -> State:
        """A held-back document is explained by the model whose prediction the figures count."""
        state = self.session.state
        held_back = not self.typing.isChecked() and self.document in state.dataset.held_back_rows
        return state.measured if held_back else state

    def _explain(self) -> None:
        state, typing = self.session.state, self.typing.isChecked()
        assert self.document is not None
        self._texts.setCurrentWidget(self.text)
        self._own_label_row.setVisible(not typing)
        self._place.setText(self._describe_place(self.document))
        if not typing:
            self.reader.show_text(state.corpus.texts[self.document])
            labels = state.corpus.labels[self.document]
            self.own_label.setText(shortened(", ".join(labels) or "unlabelled", 28))
            self.own_label.setIcon(class_icon(next(iter(labels), None)))
        self._offer_rule()
        text = self.text.text()
        self.session.open_document = text if typing else self.document
        columns = self.session.open_columns if typing else state.dataset.columns_of(self.document)
        if not explain_to(self._show, self._deciding(), text, self.session.worker, columns):
            self.explanation = None
            self.verdict.setText(READING)

    def _describe_place(self, document: int) -> str:
        state = self.session.state
        if self.typing.isChecked():
            known = self.session.open_columns
            cells = (
                f"{name}: {shortened(known.cells(name)[0], 30) if known else 'empty'}"
                for name in state.model.rules.columns
            )
            return " · ".join(["Your own text", *map(isolated, cells)])
        dataset = state.dataset
        if not dataset.examples.labelled[document]:
            part = "unlabelled"
        elif dataset.split.parts[document] == Part.TEST:
            part = "in the test set"
        elif self._deciding() is not state:
            part = "held back, so explained by the twin"
        else:
            part = "held back from training" if document in dataset.held_back_rows else "used in training"
        return f"Document {document + 1:,}, {part}"

    def _own_labels(self) -> tuple[str, ...]:
        """As the model knows them: with a class to find, every other class is its opposite."""
        examples = self.session.state.dataset.examples
        if self.typing.isChecked():
            return ()
        return tuple(examples.classes[label] for label in np.flatnonzero(examples.truth[self.document]))

    def _show(self, explanation: Explanation) -> None:
        self.explanation, own = explanation, self._own_labels()
        left = not explanation.labels and self.session.state.settings.abstains
        wrong = bool(own) and set(own) != set(explanation.labels) and not left
        undecided = explanation.basis in (
            DecisionKind.TIE,
            DecisionKind.NO_MATCH,
            DecisionKind.UNSURE,
            DecisionKind.WEAK,
        )
        self.verdict.setText(
            explanation.summary_naming(isolated) if explanation.text else "Nothing to read yet."
        )
        set_role(self.verdict, "warning" if undecided and explanation.text else "heading")
        self.remark.setText(" ".join(self._remarks(explanation, own, wrong)))
        set_role(self.remark, "bad" if wrong else "muted")
        self.remark.setVisible(bool(self.remark.text()))
        dropped = len(explanation.dropped)
        self.dropped.setText(f"Greyed: {counted(dropped, 'word')} outside the dictionary, with no vote.")
        self.dropped.setVisible(dropped > 0)
        self.scores.show_explanation(explanation)
        self.ledger.show_explanation(explanation)
        self.why_not.show_explanation(explanation, own)
        if len(self.scores.selected_keys()):
            self.ledger.show_class(self.scores.selected_keys()[0])
        self._mark()

    def _remarks(self, explanation: Explanation, own: tuple[str, ...], wrong: bool) -> list[str]:
        state = self.session.state
        remarks = []
        if own:
            yours = f"your label is {listed(map(isolated, own))}."
            otherwise = "That is right." if explanation.labels else f"Left for a person; {yours}"
            remarks.append(f"Wrong: {yours}" if wrong else otherwise)
        evaluation = state.evaluation
        if own and state.validated is not None and self.document in evaluation.rows:
            (given,) = state.model.label_names(evaluation.predictions.take(evaluation.rows == self.document))
            if set(given) != set(explanation.labels):
                names = listed(map(isolated, given)) or "no label"
                remarks.append(f"In cross-validation, rules learnt without it gave {names}.")
        return remarks

    def _mark(self, scroll: bool = False) -> None:
        """The words of the ledger's selected rules stand out."""
        explanation, text = self.explanation, self.text
        self.session.worker.cancel(_LANE)
        if explanation is None or explanation.text != text.text():
            return
        lines, marks = self.ledger.table.selected_rows(), highlights_of(explanation)
        rules = explanation.rules.take(lines)

        def show(chosen: list[Mark]) -> None:
            if explanation.text == text.text():
                if chosen and scroll:
                    text.scroll_to(min(mark.start for mark in chosen))
                strong = (Highlight(*mark[:3], int(lines[mark.rule]), strong=True) for mark in chosen)
                text.set_marks([*marks, *strong])

        if len(lines) and len(explanation.text) > CHARACTERS_AT_ONCE:
            self.session.worker.start(_LANE, lambda _: explanation.passage.marks(rules), show)
        else:
            show(explanation.passage.marks(rules) if len(lines) else [])

    def _select_rule(self, mark: Highlight) -> None:
        if mark.key is not None and self.explanation:
            self.tabs.setCurrentWidget(self.ledger)
            self.ledger.show_class(self.explanation.rules.label(mark.key))
            self.ledger.table.select_rows([mark.key])

    def _select_class(self) -> None:
        label = next(iter(self.scores.selected_keys()), None)
        self.ledger.show_class(label or (self.explanation.label if self.explanation else None))
        if label is not None:
            self.why_not.show_class(label)

    def _offer_rule(self) -> None:
        self._make_rule.setEnabled(self.text.textCursor().hasSelection())

    def _propose(self) -> None:
        text = rule_from_selection(self.session.state, self.text.selected_text())
        given = self.explanation.labels if self.explanation else ()
        self.session.propose_rule(text, next(iter(self._own_labels() or given), None))

    def _relabel(self) -> None:
        state, document = self.session.state, self.document
        if document is None or self.typing.isChecked():
            return
        present, classes = [state.corpus.labels[document]], sorted({*state.corpus.classes, *state.classes})
        dialog = LabelDialog(self, present, classes, state.model.multi_label, new=True)
        if dialogs.run(dialog) and dialog.labels() != present:
            self.session.apply(commands.relabel, {document: dialog.labels()[0]})
