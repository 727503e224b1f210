"""The Rules page: it puts the parts together, and decides which rules are listed."""

import numpy as np
from numpy.typing import NDArray
from PySide6.QtCore import QEvent, QObject
from PySide6.QtWidgets import QStackedWidget, QTabBar, QTabWidget

from baca_gui.project.editing.preview import Draft, RulePreview
from baca_gui.project.themes.grouping import RuleTheme
from baca_gui.rules.entries import entries_among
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
from baca_gui.ui.pages.rules.overview import Overview
from baca_gui.ui.pages.rules.rule_actions import RuleActions
from baca_gui.ui.pages.rules.rule_table import RULE, RuleTable
from baca_gui.ui.pages.rules.size_panel import SizePanel
from baca_gui.ui.pages.rules.support_slider import SupportSlider
from baca_gui.ui.pages.rules.words_dialog import edit_words
from baca_gui.ui.widgets.layout import STRETCH, Splitter, as_widget, column, row
from baca_gui.ui.widgets.pickers import Choice, ClassPicker, SearchBox
from baca_gui.ui.widgets.plain import Button, Label, Link, action, isolated, shortened
from baca_gui.wording import counted


class RulesPage(Page):
    purpose = "Train, and the rules will be here for you to read and correct."

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self._only: NDArray[np.uint64] | None = None
        self._method = self._only_title = ""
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
        self.overview, self.size_panel = Overview(session), SizePanel(session)
        self.support, self._support_name = SupportSlider(session), Label(role="strong")
        self._support_row = as_widget(row(self._support_name, (self.support, 1)))
        self.last_step = LastStep(session)
        self.views, self._view_stack, self.side_tabs = QTabBar(drawBase=False), QStackedWidget(), QTabWidget()
        self._lay_out()
        self._connect()
        offer_own_rules(self, self.add_rule)

    def _lay_out(self) -> None:
        self.side_tabs.addTab(self.matches, "Documents")
        self.side_tabs.addTab(self.check, "Rule check")
        self.side_tabs.addTab(self.explanation, "Explanation")
        self.side_tabs.addTab(self.size_panel, "Number of rules")
        add = Button(
            "Add rule", self.add_rule, icon="plus", primary=True, tip="Write a rule of your own (Ctrl+N)"
        )
        selected = Button("Selected rules", tip="What can be done to the selected rules")
        selected.setMenu(self.rule_actions.menu)
        words = Button(
            "Word lists…",
            lambda: edit_words(self, self.session),
            tip="Named lists, banned words, the stop list and ignored lines",
        )
        filters = (self.search, 1), self.class_filter, self.showing, self.count, self.clear_link
        listing = Splitter(
            "rules and documents",
            (column((self._table_holder, 1), self._support_row), 5),
            (self.side_tabs, 3),
        )
        self._view_stack.addWidget(self.overview)
        self._view_stack.addWidget(as_widget(column(row(selected, *filters, STRETCH), (listing, 1))))
        self.views.addTab("Classes at a glance")
        self.views.addTab("Table of rules")
        self.set_content(row(self.views, STRETCH, words, add), (self._view_stack, 1), self.last_step)

    def _connect(self) -> None:
        action(self, "Add rule", self.add_rule, shortcut="Ctrl+N; Ins")
        self._table_holder.installEventFilter(self)
        self.search.searched.connect(self._filter_changed)
        self.class_filter.picked.connect(self._class_picked)
        self.table.selection_changed.connect(self._show_matches)
        self.table.documents_requested.connect(self._turn_to_matches)
        self.rule_actions.draft_requested.connect(self.open_editor)
        self.editor.previewed.connect(self._show_preview)
        self.editor.closed.connect(self._editor_closed)
        self.matches.words_picked.connect(self._words_picked)
        self.matches.forms.rewritten.connect(self._follow_rewritten)
        self.check.rules_requested.connect(self._list_only)
        self.views.currentChanged.connect(self._view_changed)
        self.overview.classes.rules_requested.connect(self._list_whole_class)
        self.overview.themes.opened.connect(self._list_theme)
        self.overview.themes.add_action(
            "Make a list…", self._make_list, "Start a named list from its words and phrases"
        )
        self.last_step.listing_requested.connect(self._list_changes)
        self.side_tabs.currentChanged.connect(self._show_matches)

    def reset(self) -> None:
        self.editor.finish()
        self.views.setCurrentIndex(0)
        self._forget_filters()
        # So that the columns are fitted to the new classes.
        self.table.set_columns([])
        self.table.sort_by(None)
        self._method = ""

    def refresh(self) -> None:
        state = self.session.state
        self.class_filter.set_classes(state.classes)
        method = state.settings.chosen_method
        if self.side_tabs.isTabVisible(3) != (sized := method.reads("rules_per_class")):
            self.side_tabs.setTabVisible(3, sized)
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
        self.show_table()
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

    def show_table(self) -> None:
        self.views.setCurrentIndex(1)

    def _view_changed(self, place: int) -> None:
        self._view_stack.setCurrentIndex(place)
        if place and self.session.trained:
            self._show_matches()

    def add_rule(self) -> None:
        picked = (
            self.class_filter.current() if self.views.currentIndex() else self.overview.classes.picked_class
        )
        if self.session.history:
            start_writing(self, lambda: self.open_editor(Draft("", picked or "")))

    def open_editor(self, draft: Draft) -> None:
        self.show_table()
        top, row = self.table.viewport().y(), self.table.current_row()
        if draft.replacing is not None and row is not None:
            top += self.table.visualRect(self.table.index_of(row, RULE)).top() - self.editor.field.y()
        self._turn_to_matches()
        self.editor.begin(draft, top)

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
            self.overview.classes.select_key(label)

    def clear_filters(self) -> None:
        self._forget_filters()
        self._list_rules()

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() == QEvent.Type.Resize:
            self.editor.place()
        return False

    def _forget_filters(self) -> None:
        self._only, self._only_title = None, ""
        self.search.clear()
        self.class_filter.choose(None)
        self.showing.setCurrentIndex(0)

    def _filter_changed(self) -> None:
        if self.session.trained and self.isVisible():
            self._list_rules()
            if self.table.current_row() is None:
                self.table.scrollToTop()

    def _list_whole_class(self, label: str | None) -> None:
        self.show_table()
        self._forget_filters()
        self.list_class(label)
        self._start_reading()

    def _class_picked(self, label: str | None) -> None:
        if self._only_title:
            self._only, self._only_title = None, ""
        self.list_class(label)

    def _make_list(self, theme: RuleTheme) -> None:
        edit_words(self, self.session, theme.name, entries_among(theme.rules))

    def _list_theme(self, theme: RuleTheme) -> None:
        self._list_whole_class(theme.label)
        self._only, self._only_title = theme.rules.ids, f" in “{isolated(shortened(theme.name, 30))}”"
        self._filter_changed()
        self._start_reading()

    def _follow_rewritten(self, rule_id: int) -> None:
        if self._only is not None:
            self._only = np.append(self._only, np.uint64(rule_id))
            self._list_rules()
        self.select_rule(rule_id)

    def _start_reading(self) -> None:
        self.table.select_rows(self.table.shown_rows()[:1])
        self.table.setFocus()

    def _list_changes(self, show: Show) -> None:
        self.show_table()
        self._forget_filters()
        self.showing.setCurrentText(show.value)
        self._filter_changed()

    def _list_only(self, ids: NDArray[np.uint64] | None) -> None:
        if ids is not None:
            self._forget_filters()
        self._only, self._only_title = ids, ""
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
        self.count.setText(counted(int(np.count_nonzero(shown)), "rule") + self._only_title)
        self.clear_link.setVisible(filtered)
        self._support_row.setVisible(label is not None and state.settings.chosen_method.support != "none")
        if label is not None:
            self._support_name.setText(f"Support of {isolated(shortened(label, 24))}")
            self.support.show_class(label)

    def _show_matches(self) -> None:
        if (
            self.views.currentIndex()
            and self.side_tabs.currentWidget() is self.matches
            and self.session.trained
        ):
            self.matches.show_rule(self.table.current_rule())

    def _turn_to_matches(self) -> None:
        self.side_tabs.setCurrentWidget(self.matches)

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
