"""The rule editor. It floats over the table, on the row that it edits."""

from PySide6.QtCore import QSignalBlocker, Qt, Signal
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QCheckBox, QComboBox, QFrame, QWidget

from baca_gui.errors import BacaError
from baca_gui.progress import Progress
from baca_gui.project.editing.preview import Draft, RulePreview, likely_class, preview, save_draft
from baca_gui.project.editing.rule_commands import typed_rule
from baca_gui.project.state import Change, State
from baca_gui.rules.rule_set import Flag
from baca_gui.rules.syntax import RuleSyntaxError
from baca_gui.ui.core.measurement import Measurement
from baca_gui.ui.core.session import Session
from baca_gui.ui.documents.effect_links import EffectLinks
from baca_gui.ui.pages.rules.builder import RuleBuilder
from baca_gui.ui.pages.rules.rule_field import RuleField
from baca_gui.ui.pages.rules.sentences import on_screen
from baca_gui.ui.widgets import theme
from baca_gui.ui.widgets.layout import STRETCH, column, row
from baca_gui.ui.widgets.pickers import ClassPicker
from baca_gui.ui.widgets.plain import Button, Label, Link, set_role, set_tip
from baca_gui.wording import counted

_HINT = 'Join words with AND, OR and NOT. Also: "a phrase", cancel* and late NEAR/5 parcel.'
_CLASS_TIP = (
    "The class that the rule stands for. Until you choose one, a new rule takes that of most of its "
    "documents. Type a name to make a new class."
)
_MAX_REMARKS = 3


def _with_likely_class(state: State, draft: Draft) -> Draft:
    return draft._replace(label=likely_class(state, draft.text) or draft.label)


class RuleEditor(QFrame):
    previewed = Signal(object)
    closed = Signal(object)
    """With the id of the rule that was saved, or None."""

    def __init__(self, session: Session, parent: QWidget) -> None:
        super().__init__(parent)
        self._session = session
        self._begun = Draft("", "")
        self._top = 0
        self._preview: Measurement[tuple[Draft, RulePreview]] = Measurement(
            session, self, key=lambda state: state, shows_errors=True
        )
        self._preview.changed.connect(self._show)
        self.active = self._guessing = False
        self.setProperty("role", "drop-active")
        self.setStyleSheet("RuleEditor { border-style: solid; border-width: 1px; border-radius: 6px; }")
        self.field = RuleField(session)
        self.picker = ClassPicker(name="The rule's class")
        self.picker.setEditable(True)
        self.picker.setMinimumContentsLength(18)
        self.picker.setInsertPolicy(QComboBox.InsertPolicy.NoInsert)
        set_tip(self.picker, _CLASS_TIP)
        self.always = QCheckBox("Always")
        set_tip(self.always, "Where the rule matches, it decides, whatever the other rules vote.")
        self.save_button = Button("Save", self.save, primary=True)
        self.matches = Link(tip="All the documents that it matches")
        self.evaluation = Label(
            tip="Confidence: the share of the training documents it matches that are of its class"
        )
        self.effect = EffectLinks(session, "this rule")
        self.message = Label(wrap=True)
        self._consequences = QWidget()
        self._consequences.setLayout(row(self.matches, self.evaluation, self.effect, STRETCH))
        controls = row(
            (self.field, 1), self.picker, self.always, self.save_button, Button("Cancel", self.finish)
        )
        self.builder = RuleBuilder(session)
        self.switch = Link(on_click=lambda: self._show_builder(self.builder.isHidden()))
        below = row(column(self._consequences, self.message, gap=4), self.switch)
        below.setStretch(0, 1)
        below.setAlignment(self.switch, Qt.AlignmentFlag.AlignTop)
        self.setLayout(column(controls, self.builder, below, margin=theme.GAP, gap=4))
        self._show_builder(False)
        self.builder.written.connect(self._built)
        self.field.textChanged.connect(self._typed)
        self.field.entered.connect(self.save)
        for changed in (self.field.textChanged, self.always.toggled):
            changed.connect(self.refresh)
        for chosen in (self.picker.currentTextChanged, self.picker.activated):
            chosen.connect(self._class_chosen)
        self.hide()

    @property
    def draft(self) -> Draft:
        """A rule that a refit has taken away meanwhile is written anew."""
        replacing = self._begun.replacing
        if replacing is not None and not self._session.state.model.rules.among([replacing]).any():
            replacing = None
        return Draft(self.field.toPlainText(), self.picker.currentText(), self.always.isChecked(), replacing)

    def begin(self, draft: Draft, top: int) -> None:
        """Opens the editor. Until a class is chosen, it is guessed from the matching documents."""
        self.active, self._begun, self._top = False, draft, top
        self.picker.set_classes(self._session.state.classes)
        self._show_class(draft.label or self._session.state.classes[0])
        self.always.setChecked(draft.always)
        self.field.set_text(draft.text)
        self.active, self._guessing = True, not draft.label
        self._consequences.hide()
        self.show()
        self.raise_()
        self.refresh()
        self.field.setFocus()

    def _show_builder(self, shown: bool) -> None:
        """It stays shown for the next rule."""
        self.builder.setVisible(shown)
        self.switch.setText("Hide the rows" if shown else "Build it row by row")
        self._typed()
        if self.active:
            self.place()
            (self.builder.rows[0].column if shown else self.field).setFocus()

    def _typed(self) -> None:
        if not self.builder.isHidden():
            self.builder.show_rule(self.field.toPlainText())

    def _built(self, text: str) -> None:
        with QSignalBlocker(self.field):
            self.field.set_text(text)
        self.refresh()

    def add_words(self, words: str) -> None:
        text = self.field.toPlainText().strip()
        joined = not text or text.endswith((" AND", " OR", " NOT", "("))
        self.field.set_text(f"{text} {words}".strip() if joined else f"{text} AND {words}")
        self.field.setFocus()

    def save(self) -> None:
        draft = self.draft
        if draft.replacing is not None and draft == self._begun:
            self.finish()
        elif self._is_valid(draft):
            # Enter may come before the preview has named the class.
            if self._guessing and not self._preview.fresh:
                draft = _with_likely_class(self._session.state, draft)
            if self._session.apply(self._saved, draft):
                self.finish(int(typed_rule(self._session.state, draft.text, draft.label).ids[0]))

    def finish(self, saved: int | None = None) -> None:
        was_active, self.active = self.active, False
        self._preview.forget()
        self.field.popup.hide()
        self.hide()
        if was_active:
            self.closed.emit(saved)

    def refresh(self) -> None:
        if not self.active:
            return
        self._preview.forget()
        draft, guessing = self.draft, self._guessing

        def job(state: State, _: Progress) -> tuple[Draft, RulePreview]:
            measured = _with_likely_class(state, draft) if guessing else draft
            return measured, preview(state, measured)

        valid = self._is_valid(draft)
        self.save_button.setEnabled(valid)
        if valid:
            self._preview.run(job)

    def place(self) -> None:
        """Spans the table's width, and stays inside it."""
        parent = self.parentWidget()
        assert parent is not None
        if layout := self.layout():
            layout.invalidate()
        height = max(self.heightForWidth(parent.width()), self.minimumSizeHint().height())
        self.setGeometry(0, max(0, min(self._top, parent.height() - height)), parent.width(), height)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_Escape:
            self.finish()
        elif event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            focused = self.focusWidget()
            if isinstance(focused, Button):
                focused.click()
            else:
                self.save()
        else:
            super().keyPressEvent(event)

    def _class_chosen(self) -> None:
        self._guessing = False
        self.refresh()

    def _show_class(self, label: str) -> None:
        with QSignalBlocker(self.picker):
            self.picker.choose(label)
            self.picker.setEditText(label)
        if name := self.picker.lineEdit():
            # Beside its dot, in any script.
            name.setAlignment(
                Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignAbsolute | Qt.AlignmentFlag.AlignVCenter
            )
            name.setCursorPosition(0)
            if self.picker.hasFocus():
                # A guess can arrive just as the user starts to type over the class.
                name.selectAll()

    def _saved(self, state: State, draft: Draft) -> Change:
        """The preview has usually done the work already."""
        if (measured := self._preview.fresh) and measured[0] == draft:
            return measured[1].change
        return save_draft(state, draft)

    def _is_valid(self, draft: Draft) -> bool:
        self.field.underline()
        if not draft.text.strip():
            self._consequences.hide()
            self._say(_HINT, "muted")
            return False
        try:
            typed_rule(self._session.state, draft.text, draft.label)
        except BacaError as error:
            self._refuse(error)
            return False
        return True

    def _refuse(self, error: BacaError) -> None:
        if isinstance(error, RuleSyntaxError):
            self.field.underline(error.start, error.end)
        self._consequences.hide()
        self._say(str(error), "bad")

    def _show(self) -> None:
        if self._preview.value is None:
            self._refuse(BacaError(self._preview.error))
            return
        draft, shown = self._preview.value
        rule = shown.rule
        if self._guessing and draft.label != self.picker.currentText():
            self._show_class(draft.label)
        self.matches.setText(f"Matches {counted(len(shown.matches), 'document')}")
        self.matches.setEnabled(bool(len(shown.matches)))
        self.matches.on_click = lambda: self._session.show_documents("What this rule matches", shown.matches)
        evaluation = [f"confidence {rule.confidence[0]:.0%}"] if rule.has_confidence[0] else []
        if not rule.has(Flag.ALWAYS | Flag.OTHERWISE)[0]:
            evaluation.append(f"weight {rule.weight[0]:.2f}")
        self.evaluation.setText("   ".join(evaluation))
        self.effect.show_effect(shown.effect)
        self._consequences.show()
        self._say(" ".join(shown.remarks[:_MAX_REMARKS]), "warning")
        self.previewed.emit(shown)

    def _say(self, text: str, role: str) -> None:
        self.message.setText(on_screen(text))
        self.message.setVisible(bool(text))
        set_role(self.message, role)
        self.place()
