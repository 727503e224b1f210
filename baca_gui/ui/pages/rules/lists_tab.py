"""Named lists: their entries with counts, and words of the corpus that might join them."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np
from PySide6.QtWidgets import QLineEdit, QWidget

from baca_gui.errors import BacaError
from baca_gui.progress import Progress
from baca_gui.project.dictionaries.reading import DictionaryFile, as_lists
from baca_gui.project.editing import list_commands
from baca_gui.project.editing.list_suggestions import Suggestion, entry_counts, suggest_entries
from baca_gui.project.state import Change, State
from baca_gui.rules.conditions import Condition, WordList
from baca_gui.rules.entries import as_list_name, split_entries, typed_entries
from baca_gui.rules.rule_set import Flag
from baca_gui.serving.dictionary_files import FORMATS, write_conditions
from baca_gui.ui.core.measurement import Measurement
from baca_gui.ui.core.session import Session
from baca_gui.ui.files.exchange import DICTIONARY_SUFFIXES
from baca_gui.ui.widgets import dialogs
from baca_gui.ui.widgets.columns import Column, Kind
from baca_gui.ui.widgets.layout import STRETCH, column, row
from baca_gui.ui.widgets.plain import Button, IconButton, Label, Link
from baca_gui.ui.widgets.table import Table
from baca_gui.wording import counted, listed

Step = tuple[Callable[..., Change], tuple[Any, ...]]
_IMPORT = "import lists"


def replayed(steps: Sequence[Step], state: State) -> Change:
    change = Change("", state)
    for command, arguments in steps:
        change = command(change.state, *arguments)
    return change if len(steps) == 1 else Change("Edit the named lists", change.state)


class ListsTab(QWidget):
    """Edits a copy of the lists. `replayed` makes the same edits to the project."""

    def __init__(self, session: Session, fault: Label) -> None:
        super().__init__()
        self._session, self._fault = session, fault
        self._draft = replace(session.state, working=None, twin=None)
        self.steps: list[Step] = []
        self._counts: Measurement[tuple[list[int], int]] = Measurement(session, self, key=self._key)
        self._suggested: Measurement[list[Suggestion]] = Measurement(session, self, key=self._key)
        self.names = Table("Lists", "No list yet.")
        self.entries = Table("Entries", "Type or paste words above.")
        self.suggestions = Table("Suggestions")
        self.field = QLineEdit(
            placeholderText="Words or phrases to add, with commas between", maxLength=10**6
        )
        self.field.setAccessibleName("Entries to add")
        self.total = Label(role="muted")
        remove = Link("Remove selected", lambda: self._remove(self.entries.selected_rows().tolist()))
        take = Link("Add selected", lambda: self._take(self.suggestions.selected_rows().tolist()))
        for link, table in ((remove, self.entries), (take, self.suggestions)):
            link.setEnabled(False)
            table.selection_changed.connect(partial(_enable_with_selection, link, table))
        self._for_a_list = [
            IconButton("pencil-outline", "Rename the list", self._rename),
            IconButton("delete-outline", "Delete the list", self._delete),
            Button("Add", self.add_typed),
            Link("Export…", self._export, tip="Write all the lists as a dictionary"),
        ]
        rename, delete, add, export = self._for_a_list
        load = Link("Import…", self._import, tip="Add a list for each category of a dictionary or a sheet")
        self.new = Button("New list…", self.new_list)
        left = column(
            row(self.new, STRETCH, rename, delete),
            (self.names, 1),
            row(load, export, STRETCH),
        )
        middle = column((self.entries, 1), row(self.total, STRETCH, remove))
        tables = row((middle, 4), (column((self.suggestions, 1), row(STRETCH, take)), 5))
        self.setLayout(row((left, 2), (column(row((self.field, 1), add), (tables, 1)), 7)))
        self.names.selection_changed.connect(self._show_list)
        self._counts.changed.connect(self._show_entries)
        self._suggested.changed.connect(self._show_suggestions)
        self._show_names()

    def stop(self) -> None:
        self._counts.cancel()
        self._suggested.cancel()
        self._session.worker.cancel(_IMPORT)

    def new_list(self, name: str = "", entries: Sequence[Condition] = ()) -> None:
        name = name or dialogs.ask_text(self, "New list", "A rule will call it by this name:") or ""
        if name.strip():
            self._extend([WordList(as_list_name(name), tuple(entries))])
            self.field.setFocus()

    def add_typed(self) -> bool:
        """What cannot be read stays in the field."""
        texts, current = split_entries(self.field.text()), self._current
        if not (texts and current):
            return True
        parsed = typed_entries(texts, self._draft.analyzer)
        self._extend([current.with_parts([each for each in parsed if isinstance(each, Condition)])])
        faults = {text: each for text, each in zip(texts, parsed, strict=True) if isinstance(each, BacaError)}
        self.field.setText(", ".join(faults))
        self._fault.setText(next((f"{listed([text])}: {error}" for text, error in faults.items()), ""))
        return not faults

    @property
    def _current(self) -> WordList | None:
        place, lists = self.names.current_row(), self._draft.edits.lists
        return lists[place] if place is not None and place < len(lists) else None

    def _key(self, _: State) -> object:
        return self._current

    def _do(self, command: Callable[..., Change], *arguments: Any, then_show: str = "") -> None:
        try:
            self._draft = command(self._draft, *arguments).state
        except BacaError as error:
            self._fault.setText(str(error))
            return
        if command is list_commands.set_lists and self.steps and self.steps[-1][0] is command:
            # As one, so that the rules are brought up to date only once.
            lists = {each.key(): each for each in (*self.steps.pop()[1][0], *arguments[0])}
            arguments = (list(lists.values()),)
        self.steps.append((command, arguments))
        self._fault.clear()
        self._show_names(then_show)

    def _extend(self, lists: Sequence[WordList]) -> None:
        """New entries go first, where they are seen."""
        known = {each.key(): each.parts for each in self._draft.edits.lists}
        longer = [each.with_parts(each.parts + known.get(each.key(), ())) for each in lists]
        self._do(list_commands.set_lists, longer, then_show=lists[0].name)

    def _remove(self, places: Sequence[int]) -> None:
        if (current := self._current) and (gone := set(places)):
            kept = [each for place, each in enumerate(current.parts) if place not in gone]
            self.entries.clearSelection()
            self._do(list_commands.set_lists, [current.with_parts(kept)], then_show=current.name)

    def _take(self, places: Sequence[int]) -> None:
        if (current := self._current) and places:
            parsed = typed_entries([self._offered[place].word for place in places], self._draft.analyzer)
            self._extend([current.with_parts([each for each in parsed if isinstance(each, Condition)])])

    def _rename(self) -> None:
        prompt = "The rules that use it will follow. Its new name:"
        if (current := self._current) and (name := dialogs.ask_text(self, "Rename", prompt, current.name)):
            self._do(list_commands.rename_list, current.name, name, then_show=name.strip())

    def _delete(self) -> None:
        if current := self._current:
            self._do(list_commands.delete_list, current.name)

    def _import(self) -> None:
        path = dialogs.open_path(
            self, "Import lists", {"Dictionaries": (*dialogs.TABLE_FORMATS, *DICTIONARY_SUFFIXES)}
        )
        analyzer = self._draft.analyzer

        def read(progress: Progress) -> tuple[list[WordList], list[str]]:
            assert path is not None
            return as_lists(DictionaryFile.read(path, progress), analyzer, progress)

        def add(result: tuple[list[WordList], list[str]]) -> None:
            lists, problems = result
            self._extend([replace(each, name=as_list_name(each.name)) for each in lists])
            if problems:
                lost = f"Left out {counted(len(problems), 'entry', 'entries')} that a list cannot hold."
                dialogs.tell(self, lost, "Import lists", "\n".join(problems))

        if path:
            self._session.worker.start(_IMPORT, read, add, "Reading the dictionary")

    def _export(self) -> None:
        if path := dialogs.save_path(self, "Export lists", f"{self._draft.corpus.name} lists", FORMATS):
            entries = [(each.name, part, 1.0) for each in self._draft.edits.lists for part in each.parts]
            self._session.worker.start(
                f"export {path}",
                lambda _: write_conditions(entries, path, []),
                lambda notices: dialogs.tell(None, "\n\n".join([f'Wrote "{path.name}".', *notices])),
            )

    def _show_names(self, chosen: str = "") -> None:
        lists, rules = self._draft.edits.lists, self._draft.edits.rules
        uses = [int((rules.using_list(each) & ~rules.has(Flag.DELETED)).sum()) for each in lists]
        columns = [
            Column("List", [each.name for each in lists]),
            Column("Rules", uses, Kind.NUMBER, width=56, tip="The rules that use it"),
        ]
        self.names.set_columns(columns, np.arange(len(lists)))
        wanted = [place for place, each in enumerate(lists) if each.key() == WordList(chosen).key()]
        self.names.select_rows((wanted or list(range(len(lists))))[:1])
        self._show_list()

    def _show_list(self) -> None:
        current = self._current
        for widget in (*self._for_a_list, self.field, self.entries, self.suggestions):
            widget.setEnabled(current is not None)
        self.entries.empty = "Type or paste words above." if current else "Make a list first."
        if current:
            for measurement, job in ((self._counts, entry_counts), (self._suggested, suggest_entries)):
                measurement.keep_up(partial(_of_entries, job, current.parts), before_refit=True)
        self._show_entries()
        self._show_suggestions()

    def _show_entries(self) -> None:
        parts = self._current.parts if self._current else ()
        found = self._counts.fresh
        counts: Sequence[int | None] = found[0] if found else [None] * len(parts)
        self.entries.set_columns(
            [
                Column("Entry", [each.written() for each in parts]),
                Column(
                    "Documents",
                    counts,
                    Kind.NUMBER,
                    width=96,
                    tone=lambda at: "" if counts[at] else "warning",
                ),
                Column("", lambda _: "Remove", width=70, clicked=lambda place: self._remove([place])),
            ]
        )
        matches = f", in {counted(found[1], 'document')}" if found else ""
        self.total.setText(f"{counted(len(parts), 'entry', 'entries')}{matches}" if self._current else "")

    def _show_suggestions(self) -> None:
        offered = self._offered = self._suggested.fresh or []
        waiting = bool(self._current and self._current.parts and self._suggested.stale)
        self.suggestions.empty = "Looking…" if waiting else "Words like the entries will be suggested here."
        self.suggestions.clearSelection()
        self.suggestions.set_columns(
            [
                Column("Suggested", [each.word for each in offered]),
                Column("Why", [each.why for each in offered], width=96, tone=lambda _: "muted"),
                Column("Documents", [each.documents for each in offered], Kind.NUMBER, width=96),
                Column("", lambda _: "Add", width=48, clicked=lambda place: self._take([place])),
            ]
        )


def _enable_with_selection(link: Link, table: Table) -> None:
    link.setEnabled(len(table.selected_rows()) > 0)


def _of_entries(
    job: Callable[..., Any], entries: Sequence[Condition], state: State, progress: Progress
) -> Any:
    return job(state, entries, progress)
