"""The Rules page: it puts the parts together, and decides which rules are listed."""

import numpy as np
from numpy.typing import NDArray
from PySide6.QtCore import QEvent, QObject, Qt
from PySide6.QtWidgets import QTabWidget

from baca_gui.project.editing.preview import Draft, RulePreview
from baca_gui.rules.rule_set import Flag, RuleSet
from baca_gui.ui.core.page import Page
from baca_gui.ui.core.session import ProposeRule, Session, ShowRules
from baca_gui.ui.pages.rules.check_panel import CheckPanel
from baca_gui.ui.pages.rules.editor import RuleEditor
from baca_gui.ui.pages.rules.explanation_panel import ExplanationPanel
from baca_gui.ui.pages.rules.first_rule import offer_own_rules, start_writing
from baca_gui.ui.pages.rules.last_step import LastStep
from baca_gui.ui.pages.rules.listing import SHOWN_FLAGS, Show, holding_text
from baca_gui.ui.pages.rules.matches import MatchesPanel
from baca_gui.ui.pages.rules.rule_actions import RuleActions
from baca_gui.ui.pages.rules.rule_table import RULE, RuleTable
from baca_gui.ui.pages.rules.size_panel import SizePanel
from baca_gui.ui.pages.rules.support_panel import SupportPanel
from baca_gui.ui.pages.rules.words_dialog import WordsDialog
from baca_gui.ui.widgets import dialogs
from baca_gui.ui.widgets.layout import STRETCH, Splitter, as_widget, column, row
from baca_gui.ui.widgets.pickers import Choice, ClassPicker, SearchBox
from baca_gui.ui.widgets.plain import Button, Label, Link, action
from baca_gui.wording import counted


class RulesPage(Page):
    purpose = "Train, and the rules will be here for you to read and correct."

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self._only: NDArray[np.uint64] | None = None
        self._method = ""
        self.search = SearchBox("Filter by word or note…")
        self.class_filter = ClassPicker("All classes", "Class filter")
        tip = "“Just added”, “removed” and “changed” compare with the step before this one."
        self.showing = Choice("Rules to list", [show.value for show in Show], tip, self._filter_changed)
        self.count = Label(role="muted")
        self.clear_link = Link("Show all", self.clear_filters)
        self.table = RuleTable(session)
        self.rule_actions = RuleActions(session, self.table)
        self._table_holder = as_widget(column(self.table))
        self.editor = RuleEditor(session, self._table_holder)
        self.matches, self.check = MatchesPanel(session), CheckPanel(session)
        self.explanation = ExplanationPanel(session)
        self.support, self.size_panel = SupportPanel(session), SizePanel(session)
        self.last_step = LastStep(session)
        self.lower_tabs, self.side_tabs = QTabWidget(), QTabWidget()
        self._lay_out()
        self._connect()
        offer_own_rules(self, self.add_rule)

    def _lay_out(self) -> None:
        self.lower_tabs.addTab(self.matches, "Documents")
        self.lower_tabs.addTab(self.check, "Rule check")
        self.lower_tabs.addTab(self.explanation, "Explanation")
        self.lower_tabs.setCornerWidget(self.matches.summary, Qt.Corner.TopRightCorner)
        self.side_tabs.addTab(self.support, "Support per class")
        self.side_tabs.addTab(self.size_panel, "Number of rules")
        add = Button(
            "Add rule", self.add_rule, icon="plus", primary=True, tip="Write a rule of your own (Insert)"
        )
        selected = Button("Selected rules", tip="What can be done to the selected rules")
        selected.setMenu(self.rule_actions.menu)
        words = Button(
            "Words to leave out…", self.edit_words, tip="Banned words, the stop list and ignored lines"
        )
        filters = (self.search, 1), self.class_filter, self.showing, self.count, self.clear_link
        left = Splitter("rules and documents", (self._table_holder, 4), (self.lower_tabs, 3), vertical=True)
        middle = Splitter("rules and classes", (left, 3), (self.side_tabs, 2))
        self.set_content(row(add, selected, *filters, STRETCH, words), (middle, 1), self.last_step)

    def _connect(self) -> None:
        action(self, "Add rule", self.add_rule, shortcut="Ins")
        self._table_holder.installEventFilter(self)
        self.search.searched.connect(self._filter_changed)
        self.class_filter.picked.connect(self.list_class)
        self.table.selection_changed.connect(self._show_matches)
        self.table.documents_requested.connect(self._turn_to_matches)
        self.rule_actions.draft_requested.connect(self.open_editor)
        self.editor.previewed.connect(self._show_preview)
        self.editor.closed.connect(self._editor_closed)
        self.matches.words_picked.connect(self._words_picked)
        self.check.rules_requested.connect(self._list_only)
        self.support.table.rules_requested.connect(self._list_whole_class)
        self.last_step.listing_requested.connect(self._list_changes)
        self.lower_tabs.currentChanged.connect(self._show_matches)

    def reset(self) -> None:
        self.editor.finish()
        self._forget_filters()
        # So that the columns are fitted to the new classes.
        self.table.set_columns([])
        self.table.sort_by(None)
        self._method = ""

    def refresh(self) -> None:
        state = self.session.state
        self.class_filter.set_classes(state.classes)
        method = state.settings.chosen_method
        self.side_tabs.setTabText(0, "Classes" if method.support == "none" else "Support per class")
        if self.side_tabs.isTabVisible(1) != (sized := method.reads("rules_per_class")):
            self.side_tabs.setTabVisible(1, sized)
        self._list_rules()
        if state.settings.method != self._method:
            # Other rules altogether: start at the top, with something to read below.
            self._method = state.settings.method
            self.table.select_rows(self.table.shown_rows()[:1])
        self.last_step.refresh()
        self.editor.refresh()
        if not self.editor.active:
            self._show_matches()

    def reveal(self, target: object) -> None:
        if isinstance(target, ProposeRule):
            start_writing(self, lambda: self.open_editor(Draft(target.text, target.label or "")), target.text)
        elif not self.session.trained:
            return
        elif isinstance(target, ShowRules) and target.rule_id is not None:
            self.select_rule(target.rule_id)
            self._turn_to_matches()
        elif isinstance(target, ShowRules) and target.added:
            self._list_changes(Show.ADDED)
        elif isinstance(target, ShowRules):
            self._list_whole_class(target.label)

    def add_rule(self) -> None:
        if self.session.history:
            start_writing(self, lambda: self.open_editor(Draft("", self.class_filter.current() or "")))

    def open_editor(self, draft: Draft) -> None:
        top, row = self.table.viewport().y(), self.table.current_row()
        if draft.replacing is not None and row is not None:
            top += self.table.visualRect(self.table.index_of(row, RULE)).top() - self.editor.field.y()
        self._turn_to_matches()
        self.editor.begin(draft, top)

    def edit_words(self) -> None:
        dialog = WordsDialog(self.session, self)
        if dialogs.run(dialog):
            dialog.apply()

    def select_rule(self, rule_id: int) -> None:
        """Lifts the filters if they hide it."""
        if not self.table.select_key(np.uint64(rule_id)):
            self.clear_filters()
            if not self.table.select_key(np.uint64(rule_id)):
                self.said.emit("That rule is no longer in the model.")
        if (row := self.table.current_row()) is not None:
            self.table.setCurrentIndex(self.table.index_of(row, RULE))
        self.table.setFocus()

    def list_class(self, label: str | None) -> None:
        self.class_filter.choose(label)
        self._filter_changed()
        if label is not None:
            self.support.table.select_key(label)

    def clear_filters(self) -> None:
        self._forget_filters()
        self._list_rules()

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() == QEvent.Type.Resize:
            self.editor.place()
        return False

    def _forget_filters(self) -> None:
        self._only = None
        self.search.clear()
        self.class_filter.choose(None)
        self.showing.setCurrentIndex(0)

    def _filter_changed(self) -> None:
        if self.session.trained and self.isVisible():
            self._list_rules()
            if self.table.current_row() is None:
                self.table.scrollToTop()

    def _list_whole_class(self, label: str | None) -> None:
        self._forget_filters()
        self.list_class(label)

    def _list_changes(self, show: Show) -> None:
        self._forget_filters()
        self.showing.setCurrentText(show.value)
        self._filter_changed()

    def _list_only(self, ids: NDArray[np.uint64] | None) -> None:
        if ids is not None:
            self._forget_filters()
        self._only = ids
        self._filter_changed()

    def _source(self, show: Show) -> tuple[RuleSet, RuleSet | None]:
        state = self.session.state
        match show:
            case Show.DELETED:
                return state.edits.rules.take(state.edits.rules.has(Flag.DELETED)), None
            case Show.ADDED:
                return self.last_step.comparison().added, None
            case Show.REMOVED:
                return self.last_step.comparison().removed, None
            case Show.CHANGED:
                return self.last_step.comparison()[2:]
        return state.model.rules, None

    def _list_rules(self) -> None:
        state, show = self.session.state, Show(self.showing.currentText())
        (rules, earlier), label = self._source(show), self.class_filter.current()
        shown = holding_text(rules, self.search.text(), state.analyzer)
        if show in SHOWN_FLAGS:
            shown &= rules.has(SHOWN_FLAGS[show])
        if label is not None:
            shown &= rules.labels == (rules.classes.index(label) if label in rules.classes else -1)
        if self._only is not None:
            shown &= rules.among(self._only)
        filtered = bool(show != Show.ALL or label or self._only is not None or self.search.text().strip())
        self.table.empty = (
            "No rule passes the filters." if filtered else "No rules: lower the support, or add one."
        )
        self.table.show_rules(rules, shown, show not in (Show.DELETED, Show.REMOVED), earlier)
        self.rule_actions.update()
        self.count.setText(counted(int(np.count_nonzero(shown)), "rule"))
        self.clear_link.setVisible(filtered)

    def _show_matches(self) -> None:
        showing = self.lower_tabs.currentWidget() is self.matches
        if showing and self.session.trained:
            self.matches.show_rule(self.table.current_rule())
        self.matches.summary.setVisible(showing)

    def _turn_to_matches(self) -> None:
        self.lower_tabs.setCurrentWidget(self.matches)

    def _show_preview(self, shown: RulePreview) -> None:
        self.matches.show_rule(shown.rule, shown.matches)

    def _editor_closed(self, saved: int | None) -> None:
        if saved is not None:
            self.select_rule(saved)
        self.table.setFocus()
        self._show_matches()

    def _words_picked(self, words: str, label: str | None) -> None:
        if self.editor.active:
            self.editor.add_words(words)
        else:
            self.open_editor(Draft(words, label or ""))
