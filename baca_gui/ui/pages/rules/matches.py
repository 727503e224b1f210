"""The documents that one rule matches, with its words marked, and a reader in which words can be picked."""

import numpy as np
from numpy.typing import NDArray
from PySide6.QtCore import QPoint, Qt, Signal
from PySide6.QtWidgets import QWidget

from baca_gui.project.editing.preview import matching_rows, rule_from_selection
from baca_gui.project.state import State
from baca_gui.rules.marks import Mark, Passage
from baca_gui.rules.rule_set import Flag, RuleSet
from baca_gui.ui.core.measurement import Measurement
from baca_gui.ui.core.session import Session
from baca_gui.ui.documents.document_list import DocumentList
from baca_gui.ui.pages.rules.background import after_a_pause
from baca_gui.ui.pages.rules.form_table import FormTable
from baca_gui.ui.pages.rules.rule_actions import add_ban_actions
from baca_gui.ui.pages.rules.sentences import on_screen
from baca_gui.ui.widgets.layout import STRETCH, as_widget, column, row
from baca_gui.ui.widgets.marked_text import MarkedText
from baca_gui.ui.widgets.plain import Button, ElidedLabel, IconButton, Link, action
from baca_gui.wording import counted

_NONE: NDArray[np.intp] = np.empty(0, np.intp)
# Marks are found on the UI thread, so only so much of a long document is searched.
_SEARCHED_CHARACTERS = 50_000
# The panel is narrow, and these would leave the words no room.
_HIDDEN = ("No.", "Predicted")


class MatchesPanel(QWidget):
    words_picked = Signal(str, object)
    """As a rule's text, with the class of their document."""

    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self._rule: RuleSet | None = None
        self._rows = _NONE
        self._wanted: RuleSet | None = None
        self._found = Measurement[tuple[RuleSet | None, NDArray[np.intp]]](session, self, key=self._key)
        self._found.changed.connect(self._take)
        self._marks: dict[int, list[Mark]] = {}
        self.summary = ElidedLabel(role="muted")
        self.forms = FormTable(session)
        self.list = DocumentList(session, "Documents that the rule matches")
        self.text = MarkedText(analyzer=session.analyzer)
        self.text.setContextMenuPolicy(Qt.ContextMenuPolicy.CustomContextMenu)
        tip = "Select words in the document to make a rule of them (Ctrl+Enter)"
        self.make_rule = Button("Make a rule", self._pick, icon="plus", tip=tip)
        action(self.text, "Make a rule", self._pick, shortcut="Ctrl+Return")
        explain = Link("Explain", self._explain, tip="Why this document got its label")
        tools = row(self.make_rule, explain, STRETCH, IconButton("close", "Close", self.list.clearSelection))
        self.reader = as_widget(column((self.text, 1), tools, gap=4))
        self.reader.hide()
        self.setLayout(column(self.forms, self.summary, (self.list, 1), (self.reader, 1), gap=4))
        self.list.selection_changed.connect(self._read)
        self.text.selectionChanged.connect(self._selection_changed)
        self.text.customContextMenuRequested.connect(self._show_menu)

    def show_rule(self, rule: RuleSet | None, rows: NDArray[np.intp] | None = None) -> None:
        """Call it after every change. Without `rows`, the matches are looked up on the worker."""
        self._wanted = rule
        # A draft, or a rule that is no longer in the model, cannot lose a form.
        editable = rule and rows is None and self._session.state.model.rules.among(rule.ids).any()
        self.forms.show_rule(rule if editable else None)
        if rule is None or rows is not None:
            self._found.put((rule, _NONE if rows is None else rows))
            return
        if self._found.value is None:
            self._take()
        elif not (self._found.stale or self._session.state.pending):
            self._list()
        self._found.keep_up(
            after_a_pause(lambda state: (rule, matching_rows(state, rule))), before_refit=True
        )

    def _key(self, state: State) -> object:
        # What OTHERWISE matches depends on all the other rules.
        rule = self._wanted
        return rule and (
            int(rule.ids[0]),
            state.dataset,
            state.model if rule.flags[0] & Flag.OTHERWISE else None,
        )

    def _take(self) -> None:
        rule, self._rows = self._found.value or (None, _NONE)
        self._rule, self._marks = rule and rule.compacted(), {}
        self.list.empty = (
            "It matches no document." if rule else "Select a rule to see the documents it matches."
        )
        self.summary.setText(self._summary(rule) if rule else "")
        self._list()
        self._read()

    def _summary(self, rule: RuleSet) -> str:
        examples, label = self._session.state.dataset.examples, rule.label(0)
        inside = (
            examples.truth[self._rows, examples.classes.index(label)].sum()
            if label in examples.classes
            else 0
        )
        training = np.isin(self._rows, self._session.state.dataset.training_rows).sum()
        total = f"{counted(len(self._rows), 'document')} ({training:,} in training)"
        return on_screen(f"{total}, {inside:,} of them “{label}”")

    def _list(self) -> None:
        self.list.show_rows(self._rows, self._marks_in)
        for section, each in enumerate(self.list.source.columns):
            self.list.setColumnHidden(section, each.title in _HIDDEN)

    def _marks_in(self, document: int) -> list[Mark]:
        if self._rule and not self._rule.flags[0] & Flag.OTHERWISE and document not in self._marks:
            state = self._session.state
            passage = Passage(
                state.corpus.texts[document][:_SEARCHED_CHARACTERS],
                state.analyzer,
                state.dataset.columns_of(document),
            )
            self._marks[document] = passage.marks(self._rule)
        return self._marks.get(document, [])

    def _read(self) -> None:
        document = self.list.current_document()
        self.reader.setVisible(document is not None)
        if document is not None:
            self._session.open_document = document
            marks = self._marks_in(document)
            self.text.show_text(self._session.state.corpus.texts[document], marks)
            if marks:
                self.text.scroll_to(marks[0].start)
        self._selection_changed()

    def _selection_changed(self) -> None:
        self.make_rule.setEnabled(self.text.textCursor().hasSelection())

    def _selected_words(self) -> str:
        """A word that is selected in part counts in full."""
        (start, end), text = self.text.selected_span(), self.text.text()
        if start == end:
            return ""
        opening = max(0, start - 50)
        words = self._session.state.analyzer.typed_words(text[opening : min(end, start + 2000) + 50])
        words = [word for word in words if word.end + opening > start and word.start + opening < end]
        return text[words[0].start + opening : words[-1].end + opening] if words else ""

    def _label(self) -> str | None:
        document, state = self.list.current_document(), self._session.state
        labels = _NONE if document is None else np.flatnonzero(state.dataset.examples.truth[document])
        return state.classes[labels[0]] if len(labels) else None

    def _pick(self) -> None:
        if words := rule_from_selection(self._session.state, self._selected_words()):
            self.words_picked.emit(words, self._label())

    def _explain(self) -> None:
        if (document := self.list.current_document()) is not None:
            self._session.explain(document)

    def _show_menu(self, point: QPoint) -> None:
        menu, words = self.text.createStandardContextMenu(), self._selected_words()
        menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        menu.addSeparator()
        action(menu, "Make a rule of the selected words", self._pick).setEnabled(bool(words))
        if len(self._session.state.analyzer.typed_words(words)) == 1:
            add_ban_actions(menu, self._session, words, self._label())
        menu.popup(self.text.viewport().mapToGlobal(point))
