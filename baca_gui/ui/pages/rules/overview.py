"""A class at a glance: its definition, its figures, and tabs for its themes, its support and its target."""

from PySide6.QtCore import QSignalBlocker, QTimer
from PySide6.QtGui import QFocusEvent
from PySide6.QtWidgets import QPlainTextEdit, QTabWidget

from baca_gui.project.themes.commands import set_definition
from baca_gui.ui.core.page import Page
from baca_gui.ui.core.session import Session
from baca_gui.ui.pages.rules.balance_panel import BalancePanel
from baca_gui.ui.pages.rules.class_table import ClassTable
from baca_gui.ui.pages.rules.support_panel import SupportPanel
from baca_gui.ui.pages.rules.theme_table import ThemeTable
from baca_gui.ui.widgets.layout import STRETCH, Splitter, as_widget, column, row
from baca_gui.ui.widgets.pickers import SearchBox
from baca_gui.ui.widgets.plain import ElidedLabel, Label
from baca_gui.wording import counted

# Fewer classes are found by eye.
_MIN_CLASSES_TO_SEARCH = 13
_TYPING_PAUSE_MS = 300


class DefinitionField(QPlainTextEdit):
    """What is typed goes into the project at the first pause, as one step of Undo."""

    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session, self._label = session, ""
        self._gesture = object()
        self.setAccessibleName("Definition of the class")
        self.setPlaceholderText(
            "Write here what belongs in this class, and what does not. It goes into the codebook."
        )
        self.setTabChangesFocus(True)
        self.setFixedHeight(2 * self.fontMetrics().lineSpacing() + 18)
        self._pause = QTimer(self, singleShot=True, interval=_TYPING_PAUSE_MS)
        self._pause.timeout.connect(self._keep)
        self.textChanged.connect(self._pause.start)
        session.opened.connect(self._pause.stop)

    def show_class(self, label: str) -> None:
        if self._pause.isActive() and label == self._label:
            return
        text = self._session.state.codebook.definitions.get(label, "")
        if label != self._label or text != self.toPlainText().strip():
            self._label, self._gesture = label, object()
            self._pause.stop()
            with QSignalBlocker(self):
                self.setPlainText(text)

    def focusOutEvent(self, event: QFocusEvent) -> None:
        super().focusOutEvent(event)
        if self._pause.isActive():
            self._keep()
        self._gesture = object()

    def _keep(self) -> None:
        self._pause.stop()
        text = self.toPlainText()
        if text.strip() != self._session.state.codebook.definitions.get(self._label, ""):
            self._session.apply(set_definition, self._label, text, gesture=self._gesture)


class Overview(Page):
    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.search, self.classes = SearchBox("Find a class…"), ClassTable(session)
        self.source = ElidedLabel(role="muted")
        self.name, self.figures = ElidedLabel(role="title"), ElidedLabel(role="muted")
        self.definition, self.themes = DefinitionField(session), ThemeTable(session)
        self.support, self.balance = SupportPanel(session), BalancePanel(session)
        heading = row(Label("The class's rules, by subject.", "muted"), STRETCH, self.themes.links)
        self.tabs = QTabWidget()
        self.tabs.addTab(as_widget(column(heading, (self.themes, 1), gap=4)), "Themes")
        self.tabs.addTab(self.support, "Drop rare rules")
        self.tabs.addTab(self.balance, "Catch more, or be surer")
        chosen = column(row(self.name, (self.figures, 1)), self.definition, (self.tabs, 1), gap=4)
        listing = column(self.search, (self.classes, 1), self.source, gap=4)
        self.set_content(Splitter("classes and class", (listing, 3), (chosen, 7)), margin=0)
        self.search.searched.connect(self.invalidate)
        self.classes.selection_changed.connect(self._show_class)
        self.tabs.currentChanged.connect(self._show_class)

    def reset(self) -> None:
        self.search.clear()
        self.tabs.setCurrentIndex(0)
        self.classes.set_columns([])

    def refresh(self) -> None:
        state = self.session.state
        self.search.setVisible(len(state.classes) >= _MIN_CLASSES_TO_SEARCH or bool(self.search.text()))
        place, wanted = self.tabs.indexOf(self.support), state.settings.chosen_method.support != "none"
        if self.tabs.isTabVisible(place) != wanted:
            self.tabs.setTabVisible(place, wanted)
        self.classes.refresh(self.search.text().strip())
        source = f"Figures on {state.evaluation.source.value}" + (", provisional" if state.pending else "")
        missing = "No figures yet: see " + ("Label" if state.dataset.has_pool else "Evaluate")
        self.source.setText(source if state.evaluation.fair else missing)
        self._show_class()

    def _show_class(self) -> None:
        label = self.classes.current_class
        if not (self.session.trained and self.isVisible()):
            return
        state = self.session.state
        known = label is not None and label in state.classes
        for part in (self.definition, self.themes, self.support, self.balance):
            part.setEnabled(known)
        if label is None or not known:
            return
        number, scores = state.classes.index(label), state.evaluation.scores
        facts = [counted(int(state.dataset.examples.class_sizes[number]), "document")]
        if state.evaluation.fair and scores.actual[number]:
            right = round(scores.recall[number] * scores.actual[number])
            facts.append(f"catches {right:,} of {scores.actual[number]:,} checked")
            facts.append(f"wrongly takes {counted(int(scores.predicted[number] - right), 'other')}")
            facts.append(f"F1 {scores.f1[number]:.0%}")
        elif state.evaluation.fair:
            facts.append("not measured: none of them was drawn at random")
        self.name.setText(label)
        self.figures.setText("  ·  ".join(facts))
        self.definition.show_class(label)
        if self.support.isVisible():
            self.support.show_class(label)
        elif self.balance.isVisible():
            self.balance.show_class(label)
        else:
            self.themes.show_class(label)
