"""A filtered table of documents whose labels can be corrected, above the selected one in full."""

from collections.abc import Container, Mapping, Sequence
from contextlib import suppress

import numpy as np
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QWidget

from baca_gui.corpus.cells import unique_names
from baca_gui.corpus.index import TextIndex
from baca_gui.corpus.labels import Labels
from baca_gui.progress import Progress
from baca_gui.project.state import State
from baca_gui.ui.core.page import Page
from baca_gui.ui.core.session import Session
from baca_gui.ui.documents.filters import ClassFilter, Mask, Subset, passing
from baca_gui.ui.documents.label_dialog import NO_LABEL, LabelDialog
from baca_gui.ui.documents.search_box import DocumentSearch
from baca_gui.ui.widgets import dialogs
from baca_gui.ui.widgets.cells import class_width
from baca_gui.ui.widgets.columns import Column, Kind
from baca_gui.ui.widgets.layout import Splitter, column, row
from baca_gui.ui.widgets.marked_text import MarkedText
from baca_gui.ui.widgets.marks import Marks
from baca_gui.ui.widgets.plain import Button, ElidedLabel, Label, action, isolated
from baca_gui.ui.widgets.table import Table
from baca_gui.wording import counted


class DocumentBrowser(Page):
    """A subclass calls `lay_out` once and `show_documents` on refresh, and has `relabel` and `explain`."""

    needs_model = False

    def __init__(self, session: Session, name: str, label_title: str, without_label: str) -> None:
        super().__init__(session)
        self.texts: Sequence[str] = ()
        self.labels: Sequence[Labels] = ()
        self._shown_labels: Sequence[Labels] = ()
        self.classes: Sequence[str] = ()
        self.several = False
        self.allows_new_class = True
        self._label_title, self._without_label = label_title, without_label
        self.search = DocumentSearch(session)
        self.class_filter = ClassFilter(without_label.capitalize())
        self.subset = Subset()
        self.count = Label(role="muted")
        self.table = Table(name, "No document matches the search and the filters.")
        self.heading = ElidedLabel(role="strong")
        self.reader = MarkedText("Selected document", analyzer=session.analyzer)
        self.reader.setMinimumHeight(48)
        self.reader.setPlaceholderText("Select a document to read it in full.")
        self.label_button = Button(
            "Set label…",
            self.choose_labels,
            icon="tag-outline",
            tip="Change the selected documents' label (L)",
        )
        self.explain_button = Button(
            "Explain",
            self._explain_current,
            icon="lightbulb-on-outline",
            tip="Which rules fire on it, and why",
        )
        set_label = action(self.table, "Set label…", self.choose_labels, shortcut="L")
        # Not inside a cell's list of classes, where a letter picks one.
        set_label.setShortcutContext(Qt.ShortcutContext.WidgetShortcut)
        action(self.table, "Explain this document", self._explain_current)
        for signal in (self.search.changed, self.class_filter.picked, self.subset.changed):
            signal.connect(self.invalidate)
        self.table.selection_changed.connect(self.show_selection)
        self.table.row_activated.connect(self._activate)

    def lay_out(self, filters: Sequence[QWidget], buttons: Sequence[QWidget] = ()) -> None:
        below = column(row((self.heading, 1), *buttons, self.label_button, self.explain_button), self.reader)
        self.set_content(
            row((self.search, 1), self.search.make_rule, self.class_filter, *filters, self.count),
            self.search.remark,
            self.subset,
            (Splitter(self.table.accessibleName(), (self.table, 2), (below, 1), vertical=True), 1),
            margin=0,
        )

    def relabel(self, labels: dict[int, Labels]) -> None:
        raise NotImplementedError

    def explain(self, document: int) -> None:
        raise NotImplementedError

    def indexed(self, state: State, progress: Progress) -> TextIndex:
        """The listed documents, to search. It runs on the worker."""
        return state.dataset.index

    def describe(self, document: int) -> str:
        """The line above the selected document."""
        labels = ", ".join(map(isolated, self.labels[document])) or self._without_label
        return f"Document {document + 1:,} · {labels}"

    def show_documents(
        self,
        own: Sequence[Column],
        carried: Mapping[str, Sequence[str]],
        mask: Mask | None,
        corrected: Container[int] = (),
    ) -> None:
        """`own` columns follow the label. The labels of `corrected` rows get a mark."""
        size = len(self.texts)
        self.class_filter.set_classes(self.classes)
        columns = [
            Column("No.", np.arange(1, size + 1), Kind.NUMBER, tone=lambda _: "muted"),
            Column("Document", self.texts, Kind.SNIPPET, width=380, marks=self._marks),
            self._label_column(corrected),
            *own,
            *(_carried_column(name, cells) for name, cells in carried.items()),
        ]
        shown = passing(
            size,
            self.search.rows_in(self.texts, size, self.indexed),
            self.class_filter.rows_with(self.labels),
            self.subset.rows_among(size),
            mask,
        )
        # When a new label takes a document out of the filter, the next one takes its place.
        relabelled, self._shown_labels = self.labels is not self._shown_labels, self.labels
        line = max(0, self.table.currentIndex().row()) if relabelled else 0
        self.table.set_columns(with_room_for_text(columns, len(carried) > 1), shown=shown)
        documents = counted(size, "document")
        self.count.setText(documents if shown.all() else f"{shown.sum():,} of {documents}")
        if self.table.current_row() is None:
            self.table.select_rows(self.table.shown_rows()[: line + 1][-1:])
        self.show_selection()

    def show_only(self, label: str | None = None, title: str = "", rows: Sequence[int] | None = None) -> None:
        """Lifts the other filters, so that the list is just what some count stood for."""
        self.search.clear()
        self.class_filter.choose(label)
        self.subset.limit(title, rows)
        self.table.clearSelection()
        self.invalidate()

    def reset(self) -> None:
        self.search.clear()
        self.class_filter.choose(None)
        self.subset.limit()
        self.table.set_columns([])
        self.table.sort_by(None)

    def show_selection(self) -> None:
        current, selected = self.table.current_row(), len(self.table.selected_rows())
        self.label_button.setEnabled(current is not None)
        self.explain_button.setEnabled(current is not None)
        if current is None:
            self.heading.setText("")
            self.reader.show_text("")
            return
        self.heading.setText(f"{selected:,} documents selected" if selected > 1 else self.describe(current))
        before, marks = self.reader.text(), self._marks(current)
        self.reader.show_text(self.texts[current], marks)
        if marks and self.texts[current] != before:
            self.reader.scroll_to(marks[0][0])

    def choose_labels(self) -> None:
        rows = self.table.selected_rows().tolist()
        if not rows:
            return
        present = [self.labels[each] for each in rows]
        dialog = LabelDialog(self, present, self.classes, self.several, self.allows_new_class)
        if dialogs.run(dialog):
            self.relabel(dict(zip(rows, dialog.labels(), strict=True)))

    def _label_column(self, corrected: Container[int]) -> Column:
        def edit(document: int, name: str) -> None:
            labels = () if name == NO_LABEL else (name,)
            if labels != self.labels[document]:
                self.relabel({document: labels})

        return Column(
            self._label_title,
            self.labels,
            Kind.CLASS,
            width=220 if self.several else class_width(self.classes, icon=True),
            tip="Double-click a label to change it.",
            blank=self._without_label,
            edit=edit if self.classes and not self.several else None,
            choices=[NO_LABEL, *self.classes],
            icon=lambda document: "pencil" if document in corrected else "",
        )

    def _marks(self, document: int) -> Marks:
        return self.search.spans(document)

    def _activate(self, document: int) -> None:
        if self.table.source.columns[self.table.currentIndex().column()].kind is Kind.CLASS:
            self.choose_labels()
        else:
            self.explain(document)

    def _explain_current(self) -> None:
        if (current := self.table.current_row()) is not None:
            self.explain(current)


def with_room_for_text(columns: list[Column], crowded: bool) -> list[Column]:
    """A file's columns may have any names, and be so many that the table had better scroll than squeeze."""
    for each, title in zip(columns, unique_names(each.title for each in columns), strict=True):
        each.title = title
    columns[-1].stretch = crowded
    return columns


def _carried_column(name: str, cells: Sequence[str]) -> Column:
    def sort_keys() -> object:
        with suppress(ValueError):
            return np.array([float(cell or "nan") for cell in cells])
        return cells

    return Column(name, cells, width=120, sort_keys=sort_keys)
