"""What an unlabelled file opens on: its themes, to be named as classes."""

from collections.abc import Sequence

import numpy as np
from PySide6.QtCore import QEvent, QObject, QSignalBlocker, Qt, Signal
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QLineEdit

from baca_gui.project import unlabelled
from baca_gui.project.labelling import answers, classes, overview
from baca_gui.project.labelling.overview import ThemeWithSeeds
from baca_gui.ui.core.measurement import Measurement
from baca_gui.ui.core.session import Session
from baca_gui.ui.core.training import train
from baca_gui.ui.pages.label.classes_mode import ClassesMode
from baca_gui.ui.pages.label.common_words import CommonWordsPanel, marker
from baca_gui.ui.pages.label.seeds_panel import SeedsPanel, ask_for_seeds
from baca_gui.ui.widgets.columns import Column, Kind
from baca_gui.ui.widgets.layout import STRETCH, Splitter, column, row
from baca_gui.ui.widgets.marked_text import MarkedText
from baca_gui.ui.widgets.marks import Highlight
from baca_gui.ui.widgets.panels import Banner
from baca_gui.ui.widgets.pickers import spin_box
from baca_gui.ui.widgets.plain import Button, Label, Link, isolated, set_role
from baca_gui.ui.widgets.table import Table
from baca_gui.ui.widgets.theme import GAP, link_height
from baca_gui.wording import counted

MAX_THEMES = 200
_EXCERPT = 230


def _opening(text: str) -> str:
    if len(text) <= _EXCERPT:
        return text
    cut = text.rfind(" ", _EXCERPT // 2, _EXCERPT)
    return f"{text[: cut if cut > 0 else _EXCERPT]}…"


class ThemesMode(ClassesMode):
    finished = Signal()
    """The user goes on to labelling."""

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self._count = 0
        self._listed: Sequence[ThemeWithSeeds] = ()
        self._dropped: set[tuple[str, ...]] = set()
        self.themes: Measurement[list[ThemeWithSeeds]] = Measurement(
            session,
            self,
            "Finding themes",
            key=lambda state: (state.dataset.index, state.settings.encoder, self._count),
            shows_errors=True,
        )
        self.next_step = Banner(closable=False)
        self.table = Table("Themes")
        self.count = spin_box("Number of themes", "Ask for more if one mixes two classes", 0, MAX_THEMES, 0)
        self.count.setKeyboardTracking(False)
        self.count.setSpecialValueText("auto")
        self.name = QLineEdit()
        self.name.setAccessibleName("Class of the selected themes")
        self.give = Button("Name", self._name, tip="Themes with the same name are merged into one class")
        self.drop = Button("Drop", self._drop, tip="Make no class of the selected themes (Ctrl+Backspace)")
        self.reader = MarkedText("Typical documents")
        self.all = Link(on_click=self._show_all)
        self.seeds = SeedsPanel(session)
        self.common = CommonWordsPanel(session, self._use_as_seeds)
        themes = column(
            row(Label("Themes", "heading"), self.count, (self.name, 1), self.give, self.drop), (self.table, 1)
        )
        heading = row(Label("Typical documents", "heading"), STRETCH, self.all)
        heading.addStrut(link_height(self.give) + GAP)
        above = row((themes, 3), (column(heading, (self.reader, 1)), 2), gap=12)
        below = row((self.seeds, 3), (self.common, 2), gap=12)
        self.set_content(
            self.next_step, (Splitter("themes", (above, 8), (below, 5), vertical=True), 1), margin=0
        )
        self.themes.changed.connect(self.invalidate)
        session.worker.changed.connect(self._say_why_empty)
        self.table.selection_changed.connect(self._read)
        self.table.row_activated.connect(lambda _: self.name.setFocus())
        self.count.valueChanged.connect(self._set_count)
        self.name.returnPressed.connect(self._name)
        for each in (self.name, self.table):
            each.installEventFilter(self)

    def reset(self) -> None:
        self._count, self._dropped = 0, set()
        self.name.clear()

    def enter(self) -> None:
        self.name.setFocus()

    def refresh(self) -> None:
        state, count = self.session.state, self._count
        self.themes.keep_up(lambda state, progress: overview.themes_with_seeds(state, count, progress), True)
        themes, before = self.themes.value or (), self._listed
        self._listed = themes
        seeds = unlabelled.seeds_of(state)
        names = [classes.class_of(each, seeds) for each in themes]
        dropped = [not name and each.seeds in self._dropped for each, name in zip(themes, names, strict=True)]
        self._say_why_empty()
        self.common.may_count = self.themes.fresh is not None
        self.common.invalidate()
        self.table.set_columns(
            [
                Column("Words", [", ".join(each.theme.words) or "(no words of its own)" for each in themes]),
                Column(
                    "Share",
                    [each.theme.share for each in themes],
                    Kind.BAR,
                    format=".0%",
                    width=110,
                    tip="Of all the documents",
                    bar_class=names.__getitem__,
                ),
                Column("Class", names, Kind.CLASS, width=150),
            ],
            dimmed=np.array(dropped, bool),
        )
        if themes is not before:
            with QSignalBlocker(self.count):
                self.count.setValue(len(themes))
            self.table.select_rows([0])
        self._read()
        self._say_next_step(unnamed=sum(map(bool, names)) + sum(dropped) < len(themes))

    def _say_why_empty(self) -> None:
        if self.session.history and not self._listed:
            stopped = "Stopped. To look again, choose a number of themes above."
            self.table.empty = "Finding the themes…" if self.themes.running else self.themes.error or stopped
            self.table.viewport().update()

    def _say_next_step(self, unnamed: bool) -> None:
        state = self.session.state
        ready = answers.can_learn(state)
        if ready:
            advice = (
                "Name the other themes that you want, and then go on."
                if unnamed
                else "Next, label some documents."
            )
            text = f"You have {counted(len(state.classes), 'class', 'classes')}. {advice}"
        else:
            text = (
                f"These are the themes of your {counted(len(state.corpus), 'document')}. Type a class name "
                "for each that you want, and press Enter. The same name merges themes."
            )
        button = "Train and start labelling" if self._needs_training() else "Start labelling"
        self.next_step.say(text, button if ready else "Label without themes", self._go_on)
        set_role(self.next_step.button, "primary" if ready else "")

    def _needs_training(self) -> bool:
        state = self.session.state
        return answers.can_learn(state) and state.unlearnt

    def _go_on(self) -> None:
        if not self._needs_training():
            self.finished.emit()
        elif not self.session.transforming:
            train(self.session, self.finished.emit)

    def _selected(self) -> list[ThemeWithSeeds]:
        return [self._listed[place] for place in self.table.selected_rows().tolist()]

    def _read(self) -> None:
        chosen, place, state = self._selected(), self.table.current_row(), self.session.state
        for button in (self.give, self.drop):
            button.setEnabled(bool(chosen))
        these = "this theme" if len(chosen) < 2 else f"these {len(chosen)} themes"
        self.name.setPlaceholderText(f"Class name for {these}")
        self.all.setVisible(place is not None)
        if place is None:
            self.reader.show_text("")
            return
        theme = self._listed[place].theme
        excerpts = (
            " ".join(state.corpus.texts[each][: 4 * _EXCERPT].split()) for each in theme.typical.tolist()
        )
        text = "\n\n".join(_opening(each) for each in excerpts)
        marks = overview.marks_of(state, overview.as_rules(theme.words, state), text)
        self.reader.show_text(text, [Highlight(mark.start, mark.end) for mark in marks])
        self.all.setText(f"List {counted(len(theme.rows), 'document')}")

    def _show_all(self) -> None:
        if (place := self.table.current_row()) is not None:
            theme = self._listed[place].theme
            marks = marker(self.session, overview.as_rules(theme.words, self.session.state))
            self.session.show_documents(
                f"The theme {isolated(theme.name)}, the most typical first", theme.rows, marks
            )

    def _name(self) -> None:
        """With no name, it only moves on."""
        chosen, name = self._selected(), self.name.text()
        if not (chosen and name.strip()) or self.session.apply(classes.name_themes, chosen, name):
            self.name.clear()
            self._move(1)

    def _drop(self) -> None:
        chosen, seeds = self._selected(), unlabelled.seeds_of(self.session.state)
        self._dropped.update(each.seeds for each in chosen)
        if any(classes.class_of(each, seeds) for each in chosen):
            self.session.apply(classes.name_themes, chosen, "")
        self.invalidate()
        self._move(1)

    def _move(self, step: int) -> None:
        shown = self.table.shown_rows()
        lines = np.flatnonzero(np.isin(shown, self.table.selected_rows()))
        if len(lines):
            self.table.select_rows([shown[np.clip(lines[-(step > 0)] + step, 0, len(shown) - 1)]])
        self.name.setFocus()

    def _set_count(self, count: int) -> None:
        self._count = count
        self.invalidate()

    def _use_as_seeds(self, words: list[str]) -> None:
        ask_for_seeds(self, self.session, next(iter(self.seeds.table.selected_keys()), ""), words)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        """The name field and the table work as one: arrows choose a theme, and typing names it."""
        if not isinstance(event, QKeyEvent) or event.type() != QEvent.Type.KeyPress:
            return False
        key, in_field = event.key(), watched is self.name
        # A Mac laptop's delete key is Backspace, which must not go on from clearing a name to its theme.
        with_ctrl = bool(event.modifiers() & Qt.KeyboardModifier.ControlModifier) and not event.isAutoRepeat()
        deletes = key == Qt.Key.Key_Delete or (key == Qt.Key.Key_Backspace and (with_ctrl or not in_field))
        if deletes and not (in_field and self.name.text()):
            self._drop()
        elif in_field and key in (Qt.Key.Key_Up, Qt.Key.Key_Down):
            self._move(1 if key == Qt.Key.Key_Down else -1)
        elif not in_field and event.text().isalnum():
            self.name.setFocus()
            self.name.insert(event.text())
        else:
            return False
        return True
