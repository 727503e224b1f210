"""The forms that the selected rule covers. One click leaves a form out."""

from PySide6.QtCore import Signal

from baca_gui.project.editing.forms import Form, forms_of, set_form, text_with_form
from baca_gui.project.editing.rule_commands import typed_rule
from baca_gui.project.state import State
from baca_gui.rules.rule_set import RuleSet
from baca_gui.ui.core.measurement import Measurement
from baca_gui.ui.core.session import Session
from baca_gui.ui.pages.rules.background import after_a_pause
from baca_gui.ui.widgets.columns import Column, Kind
from baca_gui.ui.widgets.table import Table

_MAX_ROWS_IN_VIEW = 5


class FormTable(Table):
    """Hidden while there is nothing to choose from."""

    rewritten = Signal(object)
    """The id of the rule that has taken the old one's place."""

    def __init__(self, session: Session) -> None:
        super().__init__("Forms that the rule covers")
        self._session = session
        self._rule: RuleSet | None = None
        self._found = Measurement[list[Form]](session, self, key=self._key)
        self._found.changed.connect(self._fill)
        self.hide()

    def show_rule(self, rule: RuleSet | None) -> None:
        self._rule = rule
        if rule is None:
            self._found.cancel()
        else:
            self._found.keep_up(after_a_pause(lambda state: forms_of(state, rule)), before_refit=True)
        self._fill()

    def _key(self, state: State) -> object:
        return self._rule and (int(self._rule.ids[0]), state.dataset)

    def _fill(self) -> None:
        forms = (self._found.value or []) if self._rule else []
        # The last rule's stay until this one's come, so that the documents below do not jump.
        self.setEnabled(not self._found.stale if forms else True)
        self.setVisible(bool(forms))
        covered = [not form.left_out for form in forms]
        columns = [
            Column(
                "On",
                covered,
                Kind.CHECK,
                tip="Untick a form to leave it out of this rule",
                edit=lambda row, on: self._switch(forms[row], on),
            ),
            Column("Form of its words", [form.word.spelling for form in forms], stretch=True),
            Column("Documents", [form.documents for form in forms], Kind.NUMBER, width=92),
            Column(
                "In class",
                [form.share for form in forms],
                Kind.NUMBER,
                format=".0%",
                width=72,
                tip="The share of those documents that are of the rule's class",
            ),
        ]
        self.set_columns(columns, [form.word.text for form in forms])
        rows = min(len(forms), _MAX_ROWS_IN_VIEW) * self.verticalHeader().defaultSectionSize()
        self.setFixedHeight(self.horizontalHeader().sizeHint().height() + rows + 2 * self.frameWidth())

    def _switch(self, form: Form, on: bool) -> None:
        session, rule = self._session, self._rule
        if rule is not None and session.apply(set_form, rule, form.word, on):
            text = text_with_form(session.state, rule, form.word, on)
            self.rewritten.emit(int(typed_rule(session.state, text, rule.label(0)).ids[0]))
