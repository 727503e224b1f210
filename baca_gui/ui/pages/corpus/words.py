"""The class words, and the steps that lead to them from the vocabulary."""

import numpy as np
from PySide6.QtCore import QSignalBlocker
from PySide6.QtWidgets import QButtonGroup, QMenu

from baca_gui.project.browsing.word_marks import word_marks
from baca_gui.project.browsing.word_steps import EVERY_CLASS, CorpusWords, WordSteps, word_steps
from baca_gui.project.editing import commands
from baca_gui.project.state import State
from baca_gui.rules.conditions.words import written_word
from baca_gui.rules.marks import Mark
from baca_gui.settings import SETTINGS
from baca_gui.ui.core.measurement import Measurement
from baca_gui.ui.core.page import Page
from baca_gui.ui.core.session import Session
from baca_gui.ui.core.training import change_settings, train
from baca_gui.ui.documents.filters import TextSearch, passing
from baca_gui.ui.widgets.columns import Column, Kind
from baca_gui.ui.widgets.layout import STRETCH, row
from baca_gui.ui.widgets.panels import Banner
from baca_gui.ui.widgets.pickers import ClassPicker, spin_box
from baca_gui.ui.widgets.plain import Button, Label, action, isolated, set_role
from baca_gui.ui.widgets.table import Table
from baca_gui.wording import counted, listed

_STEPS = {
    "vocabulary": "Vocabulary",
    "frequent": "Frequent",
    "class_words": "Class words",
    "stop_words": "Stop words dropped",
}

_NEED_LABELS = ("class_words", "stop_words")


class WordsTab(Page):
    needs_model = False

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self._steps: WordSteps | None = None
        self._counted = Measurement[WordSteps](session, self, key=self._key)
        self._counted.changed.connect(self._take)
        self._step = "class_words"
        self._own_repetition: int | None = None
        self.step_buttons = {name: self._step_button(name) for name in _STEPS}
        group = QButtonGroup(self)
        for button in self.step_buttons.values():
            group.addButton(button)
        limits = SETTINGS["word_repetition"]
        self.repetition = spin_box(limits.label, limits.help, int(limits.low), int(limits.high), 1)
        self.repetition.setKeyboardTracking(False)
        self.repetition.valueChanged.connect(self._set_repetition)
        self.meaning = Label(role="muted", wrap=True)
        self.notice = Banner(closable=False)
        self.search = TextSearch(session, "Find a word…")
        self.search.changed.connect(self.invalidate)
        self.class_filter = ClassPicker("All classes")
        self.class_filter.picked.connect(self.invalidate)
        self.table = Table("Words")
        self.table.selection_changed.connect(self._enable)
        self.table.row_activated.connect(self._show_documents)
        self.table.menu_opening.connect(self._extend_menu)
        self.rule_button = Button(
            "Make a rule…", self._make_rule, icon="plus", tip="Write a rule from these words"
        )
        self.ban_button = Button(
            "Ban", self._ban, icon="cancel", tip="No learnt rule will use the selected words"
        )
        steps = self.step_buttons.values()
        self.set_content(
            row(*steps, STRETCH, gap=4),
            row((self.meaning, 1), Label("Repetition"), self.repetition),
            self.notice,
            row((self.search, 3), self.class_filter, STRETCH, self.rule_button, self.ban_button),
            (self.table, 1),
            margin=0,
        )

    def reset(self) -> None:
        self._steps = self._own_repetition = None
        self._step = "class_words"
        self.search.clear()
        self.class_filter.choose(None)
        self.table.set_columns([])

    def refresh(self) -> None:
        labelled = bool(self.session.state.corpus.classes)
        for name in _NEED_LABELS:
            self.step_buttons[name].setVisible(labelled)
        self.class_filter.setVisible(labelled)
        if not labelled and self._step in _NEED_LABELS:
            self._step = "frequent"
        repetition = self._repetition()
        with QSignalBlocker(self.repetition):
            self.repetition.setValue(repetition)
        self._counted.keep_up(
            lambda state, progress: word_steps(state, repetition, progress), before_refit=True
        )
        self._show_steps()

    def _repetition(self) -> int:
        settings = self.session.state.settings
        return (self._only_looking and self._own_repetition) or settings.word_repetition

    def _key(self, state: State) -> object:
        settings, edits = state.settings, state.edits
        limits = self._repetition(), settings.document_repetition, settings.stop_word_share
        return state.dataset, limits, edits.bans, edits.stop_words_added, edits.stop_words_removed

    def _take(self) -> None:
        if (steps := self._counted.value) is None:
            return
        if steps.too_short and self._own_repetition is None and self._only_looking:
            self._set_repetition(1)
            return
        if self._steps and steps.spellings != self._steps.spellings:
            # The same keys would stand for other words.
            self.table.clearSelection()
        self._steps = steps
        self._show_steps()

    def _step_button(self, name: str) -> Button:
        def choose() -> None:
            self._step = name
            self.table.clearSelection()
            self._show_steps()
            self.table.scrollToTop()

        button = Button(_STEPS[name], choose)
        button.setCheckable(True)
        return button

    @property
    def _only_looking(self) -> bool:
        """Whether the method ignores the repetition, so that changing it trains nothing again."""
        return not self.session.state.settings.uses("word_repetition")

    def _set_repetition(self, repetition: int) -> None:
        if not self._only_looking:
            change_settings(self.session, word_repetition=repetition)
        else:
            self._own_repetition = repetition
            self.invalidate()

    @property
    def _words(self) -> CorpusWords:
        return getattr(self._steps, self._step)

    def _show_steps(self) -> None:
        steps = self._steps
        for name, button in self.step_buttons.items():
            button.setText(f"{_STEPS[name]}: {getattr(steps, name).size:,}" if steps else _STEPS[name])
            button.setChecked(name == self._step)
            set_role(button, "primary" if name == self._step else "")
        self.meaning.setText(self._meaning())
        self.class_filter.setEnabled(self._step == "class_words")
        self.table.empty = "No word here." if steps else "Counting the words…"
        self.notice.say(
            "Most of these documents repeat no word, so few words count."
            if steps and steps.too_short
            else "",
            "Count single occurrences",
            lambda: self.repetition.setValue(1),
        )
        if steps:
            words, classes = self._words, steps.examples.classes
            self.class_filter.set_classes(classes)
            label = self.class_filter.current() if self.class_filter.isEnabled() else None
            found = self.search.rows_in(steps.spellings)
            shown = passing(
                len(words.terms),
                None if found is None else found[words.terms],
                words.labels == classes.index(label) if label else None,
            )
            keys = words.terms.astype(np.int64) * (len(classes) + 1) + words.labels
            self.table.set_columns(self._columns(steps, words), keys, shown=shown)
        self._enable()

    def _meaning(self) -> str:
        settings = self.session.state.settings
        often = f" at least {self.repetition.value()} times" if self.repetition.value() > 1 else ""
        documents = counted(settings.document_repetition, "document")
        sentence = {
            "vocabulary": "Every word of the training documents. “Refund” and “refunds” are one word.",
            "frequent": f"Words that some document uses{often}, without the stop list and banned words.",
            "class_words": f"Words used{often} in each of {documents} or more of a class.",
            "stop_words": f"Class words of more than {settings.stop_word_share:.0%} of the classes, "
            "which tell none apart, and the words on the stop list.",
        }[self._step]
        if self._only_looking and self._step != "vocabulary":
            sentence += " Only “BACA as published” keeps to these steps."
        return sentence

    def _columns(self, steps: WordSteps, words: CorpusWords) -> list[Column]:
        classes, terms = steps.examples.classes, words.terms
        word = Column("Word", lambda place: steps.spellings[terms[place]])
        documents = Column(
            "Documents",
            words.documents,
            Kind.BAR,
            width=170,
            tip="The training documents that the word counts for. Click to read them.",
            clicked=self._show_documents,
        )
        if self._step == "stop_words":
            shared = steps.classes_of[terms]

            def why(place: int) -> str:
                return (
                    f"in {shared[place]} of {len(classes)} classes" if shared[place] else "on the stop list"
                )

            return [word, Column("Dropped because", why, width=200, sort_keys=shared), documents]
        if self._step != "class_words":
            return [word, documents]

        def label(place: int) -> str:
            return classes[words.labels[place]]

        documents.bar_class = label
        share = Column(
            "In this class",
            words.documents / steps.counted_for[terms],
            Kind.NUMBER,
            format=".0%",
            tip="Of all the documents that the word counts for, the share that are of this class",
        )
        return [word, Column("Class", label, Kind.CLASS, width=260, sort_keys=words.labels), documents, share]

    def _selection(self) -> tuple[list[str], str | None]:
        """The words, and their class if they have the same."""
        steps, places = self._steps, self.table.selected_rows()
        if steps is None or not len(places):
            return [], None
        first, *others = np.unique(self._words.labels[places]).tolist()
        words = dict.fromkeys(steps.spellings[term] for term in self._words.terms[places].tolist())
        return list(words), None if others or first == EVERY_CLASS else steps.examples.classes[first]

    def _enable(self) -> None:
        for button in (self.rule_button, self.ban_button):
            button.setEnabled(self.table.selectionModel().hasSelection())

    def _extend_menu(self, menu: QMenu) -> None:
        words, label = self._selection()
        if words:
            action(menu, "Make a rule…", self._make_rule)
            action(menu, "Ban from every class", self._ban)
        if label:
            action(menu, f"Ban from {isolated(label)} only", lambda: self._ban(label))

    def _ban(self, label: str | None = None) -> None:
        words, _ = self._selection()
        if self.session.apply(commands.ban_words, words, label):
            self.said.emit(f"Banned {listed(words)}. Undo takes it back.")

    def _make_rule(self) -> None:
        words, label = self._selection()
        text = " OR ".join(map(written_word, words))
        if self.session.trained:
            self.session.propose_rule(text, label)
        else:
            train(self.session, then=lambda: self.session.propose_rule(text, label))

    def _show_documents(self, place: int) -> None:
        steps, words = self._steps, self._words
        assert steps is not None
        index, texts = steps.examples.index, self.session.state.corpus.texts
        term, number = index.terms[words.terms[place]], words.labels[place]
        label = "" if number == EVERY_CLASS else steps.examples.classes[number]

        def marks(document: int) -> list[Mark]:
            return word_marks(texts[document], index.analyzer, {term}, label) if document < len(texts) else []

        title = f"Training documents{f' of {isolated(label)}' if label else ''} with "
        title += f"“{isolated(steps.spellings[words.terms[place]])}”"
        title += f" at least {words.repetition} times" if words.repetition > 1 else ""
        self.session.show_documents(title, steps.documents_of(words, place), marks)
