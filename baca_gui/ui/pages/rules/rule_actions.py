"""What can be done to the selected rules: the same actions serve the menus and the keyboard."""

from collections.abc import Callable
from functools import partial
from typing import Any

from PySide6.QtCore import QObject, Qt, Signal
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QDialog, QMenu

from baca_gui.project.editing import commands, rule_commands
from baca_gui.project.editing.preview import Draft
from baca_gui.rules.conditions import Term
from baca_gui.rules.rule_set import Flag, RuleSet
from baca_gui.ui.core.session import Session
from baca_gui.ui.pages.rules.rule_table import RuleTable
from baca_gui.ui.widgets import dialogs, theme
from baca_gui.ui.widgets.cells import typed_number
from baca_gui.ui.widgets.layout import column
from baca_gui.ui.widgets.pickers import ClassPicker
from baca_gui.ui.widgets.plain import Handler, Label, action, as_caption, isolated
from baca_gui.wording import counted

_MAX_WORDS_OFFERED = 8


def add_ban_actions(menu: QMenu, session: Session, word: str, label: str | None) -> None:
    scopes: list[tuple[str, str | None]] = [(isolated(label), label)] if label else []
    for name, scope in [*scopes, ("all classes", None)]:
        ban = partial(session.apply, commands.ban_words, [word], scope)
        action(menu, f"Ban “{isolated(word)}” for {name}", ban)


class RuleActions(QObject):
    draft_requested = Signal(object)

    def __init__(self, session: Session, table: RuleTable) -> None:
        super().__init__(table)
        self._session, self._table = session, table
        self._conditions: dict[QAction, Callable[[RuleSet], Any]] = {}
        self._toggles: dict[QAction, tuple[Flag, str, str]] = {}
        self.menu = QMenu(table)
        self._add("Edit", self.edit, "", lambda rules: len(rules) == 1 and table.editable)
        self._add("Duplicate…", self._duplicate, "Ctrl+D", lambda rules: table.editable or len(rules) == 1)
        self._add("Move to class…", self._move, "Ctrl+Shift+M")
        self._add("Set weight…", self._ask_weight, "Ctrl+K")
        self._add(
            "Fit the weight again",
            partial(self._apply, rule_commands.set_weight, None),
            "",
            lambda rules: table.editable and rules.has(Flag.FIXED).any(),
        )
        self._add("Write a note…", self._ask_note, "Ctrl+J")
        self._separate()
        self._add_toggle(Flag.OFF, "Switch off", "Switch on", "Space", self._switch_off)
        self._add_toggle(
            Flag.PINNED, "Pin", "Unpin", "Ctrl+P", partial(self._apply, rule_commands.set_pinned)
        )
        always = partial(self._apply, rule_commands.set_always)
        self._add_toggle(Flag.ALWAYS, "Always decide", "Only vote", "Ctrl+L", always)
        for text, keys, steps in (("Decide earlier", "Alt+Up", -1), ("Decide later", "Alt+Down", 1)):
            self._add(text, partial(self._reorder, steps), keys, self._has_an_order)
        self._separate()
        self._add("Ban a word…", self._offer_bans, "Ctrl+B", lambda rules: len(rules) == 1 and _words(rules))
        self._add("Delete", self._delete, "Del; Backspace")
        self._add("Restore", self._restore, "Ctrl+R", lambda rules: rules.has(Flag.DELETED).all())
        table.row_activated.connect(self.edit)
        table.selection_changed.connect(self.update)

    def update(self) -> None:
        rules = self._table.selected_rules()
        for each, condition in self._conditions.items():
            each.setEnabled(bool(len(rules) and condition(rules)))
        for each, (flag, setting, clearing) in self._toggles.items():
            each.setText(as_caption(clearing if len(rules) and rules.has(flag).all() else setting))

    def edit(self) -> None:
        if self._table.editable and (rule := self._table.current_rule()):
            self.draft_requested.emit(_draft(rule)._replace(replacing=int(rule.ids[0])))

    def _add(
        self, text: str, handler: Handler, keys: str, condition: Callable[[RuleSet], Any] | None = None
    ) -> QAction:
        made = action(self._table, text, handler, shortcut=keys or None)
        # Not while a cell's editor has the keys.
        made.setShortcutContext(Qt.ShortcutContext.WidgetShortcut)
        made.setShortcutVisibleInContextMenu(True)
        self.menu.addAction(made)
        self._conditions[made] = condition or (lambda _: self._table.editable)
        return made

    def _add_toggle(
        self, flag: Flag, setting: str, clearing: str, keys: str, use: Callable[[bool], Any]
    ) -> None:
        made = self._add(setting, lambda: use(not self._table.selected_rules().has(flag).all()), keys)
        self._toggles[made] = flag, setting, clearing

    def _separate(self) -> None:
        self._table.addAction(self.menu.addSeparator())

    def _apply(self, command: Callable[..., Any], *arguments: Any) -> bool:
        return self._session.apply(command, self._table.selected_keys(), *arguments)

    def _switch_off(self, off: bool) -> None:
        self._apply(rule_commands.set_enabled, not off)

    def _has_an_order(self, rules: RuleSet) -> bool:
        return self._table.editable and len(rules) == 1 and bool(rules.has(Flag.ALWAYS)[0])

    def _reorder(self, steps: int) -> None:
        self._session.apply(rule_commands.move_always, int(self._table.selected_keys()[0]), steps)

    def _delete(self) -> None:
        self._take_away(rule_commands.delete_rules)

    def _restore(self) -> None:
        self._take_away(rule_commands.restore_rules)

    def _take_away(self, command: Callable[..., Any]) -> None:
        """The rule that moves up is selected, so that the keyboard can go on down the list."""
        line = min(span.top() for span in self._table.selectionModel().selection())  # type: ignore[attr-defined]
        if self._apply(command) and len(rows := self._table.shown_rows()):
            self._table.select_rows([rows[min(line, len(rows) - 1)]])

    def _duplicate(self) -> None:
        rules = self._table.selected_rules()
        if len(rules) == 1:
            self.draft_requested.emit(_draft(rules))
        else:
            self._send_to_class(rules, "Copy")

    def _move(self) -> None:
        self._send_to_class(self._table.selected_rules(), "Move")

    def _send_to_class(self, rules: RuleSet, verb: str) -> None:
        dialog, picker = QDialog(self._table), ClassPicker()
        dialog.setWindowTitle(f"{verb} rules")
        dialog.setMinimumWidth(360)
        picker.set_classes(self._session.state.classes)
        picker.choose(rules.label(0))
        prompt = Label(f"{verb} {counted(len(rules), 'rule')} to this class:")
        dialog.setLayout(column(prompt, picker, dialogs.buttons(dialog, verb), margin=theme.MARGIN))
        if dialogs.run(dialog) and (label := picker.current()):
            self._table.move_to_class(rules, label, copy=verb == "Copy")

    def _ask_weight(self) -> None:
        rules = self._table.selected_rules()
        prompt = f"The weight of {counted(len(rules), 'rule')}. It stays fixed through every refit."
        typed = dialogs.ask_text(self._table, "Set weight", prompt, f"{rules.weight[0]:.2f}")
        if typed is None:
            return
        self._session.apply(rule_commands.set_weight, rules.ids, typed_number(typed))

    def _ask_note(self) -> None:
        rules = self._table.selected_rules()
        prompt = f"A note on {counted(len(rules), 'rule')}. A rule with a note outlives retraining."
        if (note := dialogs.ask_text(self._table, "Note", prompt, rules.notes[0])) is not None:
            self._session.apply(rule_commands.set_note, rules.ids, note)

    def _offer_bans(self) -> None:
        table, rule = self._table, self._table.selected_rules()
        menu = QMenu(table)
        menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        for word in _words(rule):
            add_ban_actions(menu, self._session, word, rule.label(0))
            menu.addSeparator()
        menu.popup(table.viewport().mapToGlobal(table.visualRect(table.currentIndex()).bottomLeft()))


def _draft(rule: RuleSet) -> Draft:
    return Draft(rule.text(0), rule.label(0), bool(rule.has(Flag.ALWAYS)[0]))


def _words(rule: RuleSet) -> list[str]:
    words = (leaf.spelling for leaf in rule.expression(0).words() if isinstance(leaf, Term))
    return list(dict.fromkeys(words))[:_MAX_WORDS_OFFERED]
