"""The classes and their sizes; renaming, merging and dropping them."""

import numpy as np
from PySide6.QtCore import Signal

from baca_gui.corpus.labels import spelling_key
from baca_gui.errors import BacaError
from baca_gui.project import jobs
from baca_gui.project.browsing.searching import Query
from baca_gui.ui.core.page import Page
from baca_gui.ui.core.session import Session
from baca_gui.ui.documents.filters import WITHOUT_LABEL
from baca_gui.ui.widgets import dialogs
from baca_gui.ui.widgets.columns import Column, Kind
from baca_gui.ui.widgets.layout import row
from baca_gui.ui.widgets.pickers import SearchBox
from baca_gui.ui.widgets.plain import Button, action
from baca_gui.ui.widgets.table import Table
from baca_gui.wording import counted, listed

_MAX_LENGTH_BESIDE_BAR = 22
_MAX_WITHOUT_SEARCH = 12


class ClassesPanel(Page):
    needs_model = False
    picked = Signal(str)
    """One class was selected, or `WITHOUT_LABEL`."""
    opened = Signal(str)
    """Its size was clicked."""

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self._sizes: dict[str, int] = {}
        self.search = SearchBox("Find a class…")
        self.search.searched.connect(self.invalidate)
        self.table = Table("Classes", "No class has that name.")
        self.table.sort_by("Size", descending=True)
        self.table.selection_changed.connect(self._selected)
        self.rename = Button("Rename…", self._rename, tip="Give the selected class another name")
        self.merge = Button(
            "Merge…", self._merge, tip="Make one class of several. Select them with Ctrl or Shift."
        )
        self.drop = Button("Drop…", self._drop, tip="Remove the selected classes. Their documents stay.")
        for button in (self.rename, self.merge, self.drop):
            action(self.table, button.text(), button.click)
        self.set_content(
            self.search, (self.table, 1), row(self.rename, self.merge, self.drop, gap=4), margin=0
        )

    def refresh(self) -> None:
        corpus = self.session.state.corpus
        self._sizes = dict(corpus.class_sizes)
        if unlabelled := corpus.labels.count(()):
            self._sizes[WITHOUT_LABEL] = unlabelled
        if len(self._sizes) <= _MAX_WITHOUT_SEARCH:
            self.search.clear()
        self.search.setVisible(len(self._sizes) > _MAX_WITHOUT_SEARCH)
        for button in (self.rename, self.merge, self.drop):
            button.setVisible(bool(corpus.classes))
        names, query = list(self._sizes), Query(self.search.text())
        # Long names need the bars' room.
        bars = all(len(name) <= _MAX_LENGTH_BESIDE_BAR for name in names)
        self.table.set_columns(
            [
                Column("Class", names, Kind.CLASS, stretch=True, blank="unlabelled"),
                Column(
                    "Size",
                    list(self._sizes.values()),
                    Kind.BAR if bars else Kind.NUMBER,
                    width=112 if bars else 64,
                    tip="The number of documents. Click one to list them.",
                    bar_class=names.__getitem__,
                    clicked=lambda place: self.opened.emit(names[place]),
                ),
            ],
            np.array(names, object),
            shown=np.array([query.matches(name) for name in names], bool),
        )
        self._enable()

    def reset(self) -> None:
        self.search.clear()
        self.table.set_columns([])

    def _chosen(self) -> list[str]:
        """The selected classes, the largest first."""
        return sorted(filter(None, self.table.selected_keys()), key=lambda name: -self._sizes[name])

    def _enable(self) -> None:
        chosen = len(self._chosen())
        self.rename.setEnabled(chosen == 1)
        self.merge.setEnabled(chosen > 1)
        self.drop.setEnabled(chosen > 0)

    def _selected(self) -> None:
        self._enable()
        if len(keys := self.table.selected_keys()) == 1:
            self.picked.emit(keys[0])

    def _rename(self) -> None:
        self._name_anew("Rename class", "New name for")

    def _merge(self) -> None:
        self._name_anew("Merge classes", "Name of the one class that takes the place of")

    def _name_anew(self, title: str, prompt: str) -> None:
        chosen = self._chosen()
        typed = dialogs.ask_text(self, title, f"{prompt} {listed(chosen)}:", chosen[0])
        if typed is None:
            return
        name = " ".join(typed.split())
        if not spelling_key(name):
            raise BacaError("A class needs a name: type one, or use Drop to remove the class.")
        others = {spelling_key(each): each for each in self._sizes if each not in chosen}
        if taken := others.get(spelling_key(name)):
            question = f'There is already a class "{taken}". Merge {listed(chosen)} into it?'
            if not dialogs.confirm(self, title, question, "Merge"):
                return
            name = taken
        self._map({old: name for old in chosen if old != name})

    def _drop(self) -> None:
        chosen = self._chosen()
        dropped = set(chosen)
        losing = sum(not dropped.isdisjoint(labels) for labels in self.session.state.corpus.labels)
        question = (
            f"Drop {listed(chosen)}? {counted(losing, 'document')} will stay in the project without "
            f"{'that label' if len(chosen) == 1 else 'those labels'}, and the rules for "
            f"{'it' if len(chosen) == 1 else 'them'} will go. Undo brings everything back."
        )
        if dialogs.confirm(self, "Drop classes", question, "Drop"):
            self._map(dict.fromkeys(chosen))

    def _map(self, names: dict[str, str | None]) -> None:
        if names:
            self.session.transform(jobs.map_classes, names, stage="Changing the classes")
