"""The classes and their seed words."""

from collections.abc import Sequence

import numpy as np
from PySide6.QtWidgets import QDialog, QLineEdit, QWidget

from baca_gui.errors import BacaError
from baca_gui.learning.unlabelled.use import seeds_among
from baca_gui.project import jobs, unlabelled
from baca_gui.project.editing.rule_commands import class_named
from baca_gui.project.labelling import classes
from baca_gui.ui.core.measurement import Measurement
from baca_gui.ui.core.page import Page
from baca_gui.ui.core.session import Session
from baca_gui.ui.files import exchange
from baca_gui.ui.pages.label.common_words import show_matches
from baca_gui.ui.widgets import dialogs
from baca_gui.ui.widgets.columns import Column, Kind
from baca_gui.ui.widgets.layout import STRETCH, column, row
from baca_gui.ui.widgets.plain import Button, Label
from baca_gui.ui.widgets.table import Table
from baca_gui.ui.widgets.theme import MARGIN
from baca_gui.wording import counted, listed

_MAX_SHOWN = 100


def _written(seeds: Sequence[str]) -> str:
    shown, more = ", ".join(seeds[:_MAX_SHOWN]), len(seeds) - _MAX_SHOWN
    return f"{shown} and {more:,} more" if more > 0 else shown


class SeedsDialog(QDialog):
    def __init__(self, parent: QWidget, name: str = "", words: Sequence[str] = ()) -> None:
        super().__init__(parent)
        self.setWindowTitle("Class and seed words")
        self.setMinimumWidth(520)
        self.name, self.words = QLineEdit(name), QLineEdit(", ".join(words))
        self.name.setAccessibleName("Class")
        self.words.setAccessibleName("Seed words")
        self.words.setPlaceholderText("goal, match, world cup")
        hint = Label(
            "Three or more words or phrases that are typical of it, with commas between them", wrap=True
        )
        self.setLayout(
            column(Label("Class"), self.name, hint, self.words, MARGIN, dialogs.buttons(self), margin=MARGIN)
        )


def ask_for_seeds(parent: QWidget, session: Session, name: str = "", words: Sequence[str] = ()) -> None:
    """Until they are accepted or the user gives up, so that a slip loses nothing that was typed."""
    while True:
        dialog = SeedsDialog(parent, name, words)
        if not dialogs.run(dialog):
            return
        name, words = dialog.name.text(), classes.typed_seeds(dialog.words.text())
        if session.apply(classes.add_seeds, name, words):
            return


class SeedsPanel(Page):
    needs_model = False

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.matches: Measurement[dict[str, int]] = Measurement(session, self, key=lambda state: state.edits)
        self.table = Table(
            "Classes and seed words", "Name a theme above, or add a class with a few words of your own."
        )
        self.remove = Button("Remove", self._remove, tip="Remove the selected classes")
        add = Button("Add a class…", lambda: ask_for_seeds(self, session), icon="plus")
        dictionary = Button(
            "Import a dictionary…",
            lambda: exchange.import_rules(self, session),
            tip="A table or word list that gives each class its words",
        )
        heading = row(Label("Your classes", "heading"), STRETCH, add, dictionary, self.remove)
        self.set_content(heading, (self.table, 1), margin=0)
        self.matches.changed.connect(self.invalidate)
        self.table.selection_changed.connect(self._enable)

    def refresh(self) -> None:
        state = self.session.state
        names, seeds = list(state.classes), unlabelled.seeds_of(state)
        self.matches.keep_up(classes.seed_matches, before_refit=True)
        counts = self.matches.value or {}
        found = [counts.get(name) if name in seeds else None for name in names]

        written = [_written(seeds.get(name, [])) for name in names]

        def set_seeds(place: int, text: str) -> None:
            if text == written[place]:
                return
            if len(seeds.get(names[place], ())) > _MAX_SHOWN:
                raise BacaError("This class has too many words for one line: change them on the Rules page.")
            # Not in the session, so that a mistake leaves the editor open.
            change = unlabelled.set_seeds(self.session.state, {names[place]: classes.typed_seeds(text)})
            self.session.apply(lambda _: change)

        def show(place: int) -> None:
            rules = seeds_among(state.edits).with_classes(names)
            rules = rules.take(rules.labels == place).compacted()
            show_matches(self.session, f"With a seed word of {listed([names[place]])}", rules)

        self.table.set_columns(
            [
                Column(
                    "Class",
                    names,
                    Kind.CLASS,
                    width=150,
                    edit=lambda place, name: self._rename(names[place], name),
                    tip="Double-click to rename. The name of another class merges the two.",
                ),
                Column(
                    "Seed words",
                    written,
                    stretch=True,
                    edit=set_seeds,
                    tip="Double-click to change. Each is a rule of yours, from which BACA learns more.",
                ),
                Column(
                    "Found in",
                    found,
                    Kind.NUMBER,
                    width=76,
                    clicked=show,
                    tip="The documents that hold any of these words",
                ),
            ],
            np.array(names, object),
        )
        self._enable()

    def _enable(self) -> None:
        self.remove.setEnabled(bool(len(self.table.selected_rows())))

    def _rename(self, old: str, typed: str) -> None:
        if not typed.strip():
            raise BacaError("A class needs a name: type one, or use Remove.")
        name = class_named(self.session.state, typed)
        name = " ".join(typed.split()) if name == old else name
        if name != old:
            self.session.transform(jobs.map_classes, {old: name}, stage="Changing the classes")

    def _remove(self) -> None:
        names, sizes = self.table.selected_keys().tolist(), self.session.state.corpus.class_sizes
        labels = counted(sum(sizes.get(name, 0) for name in names), "label")
        question = (
            f"Remove {listed(names)}, with {labels}? The documents stay, and Undo brings everything back."
        )
        if sizes.keys().isdisjoint(names) or dialogs.confirm(self, "Remove classes", question, "Remove"):
            self.session.transform(jobs.map_classes, dict.fromkeys(names), stage="Changing the classes")
