"""Writing a rule before anything is trained."""

from PySide6.QtWidgets import QDialog, QFormLayout, QLineEdit, QWidget

from baca_gui.errors import BacaError
from baca_gui.progress import Progress
from baca_gui.project import jobs
from baca_gui.project.editing.preview import matching_rows
from baca_gui.project.editing.rule_commands import typed_rule, write_rule
from baca_gui.project.state import Change, Due, State
from baca_gui.ui.core.page import Page
from baca_gui.ui.core.session import Session
from baca_gui.ui.files.exchange import import_rules
from baca_gui.ui.pages.rules.words_dialog import edit_words
from baca_gui.ui.widgets import dialogs, theme
from baca_gui.ui.widgets.layout import column
from baca_gui.ui.widgets.plain import Handler, Label, Link, set_role
from baca_gui.wording import counted


def offer_own_rules(page: Page, add_rule: Handler) -> None:
    """Beside Train, on the page that has no rules yet."""
    page.empty.alternatives.addWidget(Link("Write a rule", add_rule))
    page.empty.alternatives.addWidget(Link("Import a dictionary…", lambda: import_rules(page, page.session)))
    page.empty.alternatives.addWidget(Link("Word lists…", lambda: edit_words(page, page.session)))


def start_writing(page: Page, open_editor: Handler, text: str = "") -> None:
    """Gives the project a model first, if it has none."""
    session = page.session

    def ready(state: State, progress: Progress) -> Change:
        state = state.ready_for_rules().edited(Due.FIGURES)
        return Change("Start with my own rules", jobs.refit(state, progress))

    if session.trained:
        open_editor()
    elif session.state.classes:
        session.transform(ready, stage="Getting ready", then=open_editor)
    elif dialogs.run(dialog := FirstRuleDialog(page, session, text)):
        # A model needs a class, and without labels only a rule can name one.
        session.apply(write_rule, dialog.rule.text(), dialog.label.text())


class FirstRuleDialog(QDialog):
    def __init__(self, parent: QWidget, session: Session, text: str) -> None:
        super().__init__(parent)
        self._state = session.state
        self.setWindowTitle("Your first rule")
        self.setMinimumWidth(520)
        self.rule = QLineEdit(text, placeholderText='refund OR "money back"')
        self.label = QLineEdit(placeholderText="A name of your choice")
        self.outcome = Label(role="muted", wrap=True)
        form = QFormLayout()
        for name, field in (("Rule", self.rule), ("Class", self.label)):
            field.setAccessibleName(name)
            form.addRow(Label(name), field)
        self.setLayout(column(form, self.outcome, dialogs.buttons(self, "Add rule"), margin=theme.MARGIN))
        self.rule.textChanged.connect(self._check)
        self._check()

    def accept(self) -> None:
        if not self._check():
            self.rule.setFocus()
        elif not self.label.text().strip():
            self.outcome.setText("Name the class that this rule votes for.")
            self.label.setFocus()
        else:
            super().accept()

    def _check(self) -> bool:
        state, text = self._state, self.rule.text()
        try:
            rule = typed_rule(state, text, "class")
            found = len(state.corpus) if text.strip() == "OTHERWISE" else len(matching_rows(state, rule))
        except BacaError as error:
            self.outcome.setText(str(error))
            set_role(self.outcome, "bad" if text.strip() else "muted")
            return False
        self.outcome.setText(f"It matches {counted(found, 'document')}.")
        set_role(self.outcome, "muted")
        return True
