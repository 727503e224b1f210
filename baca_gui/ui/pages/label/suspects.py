"""The labels that are most likely wrong, to keep or correct by one key, singly or many at once."""

import numpy as np
from PySide6.QtGui import QShowEvent

from baca_gui.corpus.labels import Labels
from baca_gui.corpus.writing import write_table
from baca_gui.errors import BacaError
from baca_gui.evaluation.suspects import Suspects
from baca_gui.project.editing import suspect_labels
from baca_gui.project.editing.suspect_labels import ProjectSuspects
from baca_gui.project.original_columns import id_column
from baca_gui.ui.core.checks import check_labels
from baca_gui.ui.core.measurement import Measurement
from baca_gui.ui.core.page import Advice, Page
from baca_gui.ui.core.session import Session
from baca_gui.ui.documents.label_dialog import LabelDialog
from baca_gui.ui.pages.label.reading_pane import key_button, scroll_by_space, word_marks
from baca_gui.ui.widgets import dialogs
from baca_gui.ui.widgets.columns import Column, Kind
from baca_gui.ui.widgets.layout import STRETCH, Splitter, column, row
from baca_gui.ui.widgets.marked_text import MarkedText
from baca_gui.ui.widgets.panels import Banner
from baca_gui.ui.widgets.plain import Button, ElidedLabel, Label, isolated
from baca_gui.ui.widgets.table import Table
from baca_gui.wording import counted, listed


class SuspectsMode(Page):
    needs_model = False

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        # Not by the labels: while the user works down the list, it keeps its order.
        self._found: Measurement[ProjectSuspects] = Measurement(
            session,
            self,
            "Checking the labels",
            key=lambda state: (state.dataset.index, state.dataset.split),
            shows_errors=True,
            if_cancelled="The check was cancelled.",
        )
        self._found.changed.connect(self._arrived)
        self._shown: Suspects | None = None
        self._checked: frozenset[int] = frozenset()
        self._id_column: str | None = None
        self.table = Table("Suspect labels", "No label is left that looks wrong.")
        self.reader, self.banner = MarkedText(), Banner(closable=False)
        self.tally, self.question = ElidedLabel(role="muted"), Label(role="strong", wrap=True)
        self.evidence = Label(role="muted", wrap=True)
        self._buttons = [
            key_button(self.body, "Keep", "K", self._keep, "check"),
            key_button(self.body, "Correct", "C", self._take_suggestion, "swap-horizontal"),
            key_button(self.body, "Another class", "A", self._ask),
        ]
        again = Button("Look again", self._look_again, tip="With the labels as they are now")
        several = ElidedLabel("To decide on many at once, click the first and Shift+click the last.", "muted")
        left = column(row((self.tally, 1), again, Button("Export…", self._export)), (self.table, 1), several)
        right = column(row(*self._buttons, STRETCH), self.question, (self.reader, 1), self.evidence)
        self.set_content(self.banner, (Splitter("suspects", (left, 3), (right, 2)), 1), margin=0)
        self.table.selection_changed.connect(self._read)
        scroll_by_space(self.reader, self.table, self.reader)

    @property
    def document(self) -> int | None:
        """The one that is being read."""
        place = self.table.current_row()
        return None if place is None else int(self.table.source.keys[place])

    def reset(self) -> None:
        self._checked = frozenset()

    def enter(self) -> None:
        self.table.setFocus()

    def showEvent(self, event: QShowEvent) -> None:
        checked = self._found.dataset
        if not event.spontaneous() and checked and checked.corpus is not self.session.state.corpus:
            self._found.forget()
            self._stale = True
        super().showEvent(event)

    def obstacle(self) -> Advice | None:
        if advice := super().obstacle():
            return advice
        checked, corpus = self._found.dataset, self.session.state.corpus
        if checked and not set(checked.corpus.classes) <= set(corpus.classes):
            self._found.forget()
        self._found.keep_up(suspect_labels.suspects_of, before_refit=True)
        if problem := self._found.error:
            return Advice("The labels are not checked", problem, "Check the labels", self._look_again)
        if self._found.fresh is None:
            return Advice("Checking the labels…", "Each is compared with what all the others suggest.")
        return None

    def refresh(self) -> None:
        state, result, checked = self.session.state, self._found.value, self._found.dataset
        assert result and checked
        found, labels, before = result.listed, state.corpus.labels, checked.corpus.labels
        unchanged = np.array([labels[each] == before[each] for each in found.rows.tolist()], bool)
        shown = self._shown = suspect_labels.unchecked(state, found.take(unchanged))
        self.table.set_columns(self._columns(shown), shown.rows)
        self.tally.setText(
            f"{counted(len(shown), 'label')} to check, of which about {shown.scores.sum():,.0f} look wrong. "
            f"{len(state.checked_labels):,} checked."
        )
        worth_it = round(result.wrong_among_scoring) and state.dataset.holds_back
        offer = "Check those at random…" if worth_it else ""
        self.banner.say(result.scoring_notice, offer, lambda: check_labels(self, self.session))
        undone, self._checked = self._checked - state.checked_labels, state.checked_labels
        back = np.flatnonzero(np.isin(shown.rows, list(undone)))
        if not (len(back) and self.table.select_rows(back)) and self.document is None:
            self.table.select_rows(self.table.shown_rows()[:1])
        self._read()

    def _arrived(self) -> None:
        self._id_column = id_column(self.session.state.corpus)
        self.invalidate()
        if self.table.isVisible():
            self.enter()

    def _look_again(self) -> None:
        self._found.forget()
        self.invalidate()

    def _columns(self, shown: Suspects) -> list[Column]:
        corpus, rows, name = self.session.state.corpus, shown.rows, self._id_column
        own = Column(name, lambda place: corpus.columns[name][rows[place]], width=90) if name else None
        tip = "An estimate, from models that never saw this document or a near-duplicate of it."
        return [
            Column("Likely wrong", shown.scores, Kind.BAR, format=".0%", bar_limit=1, tip=tip, width=100),
            own or Column("No.", rows + 1, Kind.NUMBER),
            Column("Label", lambda place: corpus.labels[rows[place]], Kind.CLASS, width=120),
            Column("Suggested", shown.suggested, Kind.CLASS, width=120),
            Column("Evidence", lambda place: ", ".join(shown.evidence[place]), stretch=True),
        ]

    def _current(self) -> tuple[int, Labels, tuple[str, ...]] | None:
        """The document, the suggested labels and the evidence."""
        place, shown = self.table.current_row(), self._shown
        if place is None or shown is None:
            return None
        return int(shown.rows[place]), shown.suggested[place], shown.evidence[place]

    def _read(self) -> None:
        current, state = self._current(), self.session.state
        for button in self._buttons:
            button.setEnabled(current is not None)
        if current is None:
            for label in (self.question, self.evidence):
                label.setText("")
            self.reader.show_text("")
            return
        document, suggested, words = current
        text, given = state.corpus.texts[document], state.corpus.labels[document]
        added = next((name for name in suggested if name not in given), suggested[0])
        self.reader.show_text(text, word_marks(text, words, added, state.analyzer))
        self.question.setText(self._question(given, suggested))
        reasons = f" · For the change: {isolated(', '.join(words))}" if words else ""
        self.evidence.setText(f"Document {document + 1:,}{reasons}")

    def _question(self, given: Labels, suggested: Labels) -> str:
        places, change = self.table.selected_rows(), isolated(listed(suggested))
        if len(places) == 1:
            return f"Labelled {isolated(listed(given))}. Correct it to {change}?"
        assert self._shown is not None
        return (
            f"{len(places):,} labels are selected, of which about {self._shown.scores[places].sum():,.0f} "
            "look wrong. Correct each to its suggestion?"
        )

    def _selected_labels(self) -> dict[int, Labels]:
        labels = self.session.state.corpus.labels
        return {document: labels[document] for document in self.table.selected_keys().tolist()}

    def _keep(self) -> None:
        self._decide(self._selected_labels())

    def _take_suggestion(self) -> None:
        if shown := self._shown:
            places = self.table.selected_rows().tolist()
            self._decide({int(shown.rows[place]): shown.suggested[place] for place in places})

    def _ask(self) -> None:
        if given := self._selected_labels():
            corpus, several = self.session.state.corpus, self.session.state.dataset.examples.multi_label
            dialog = LabelDialog(self, list(given.values()), corpus.classes, several, True)
            if dialogs.run(dialog):
                self._decide(dict(zip(given, dialog.labels(), strict=True)))

    def _decide(self, labels: dict[int, Labels]) -> None:
        if not labels:
            return
        keys = self.table.source.keys[self.table.shown_rows()]
        decided = np.isin(keys, list(labels))
        following = keys[np.logical_or.accumulate(decided) & ~decided][:1]
        if len(following):
            self.table.select_key(following[0])
            self.reader.viewport().repaint()
        self.session.apply(suspect_labels.decide, labels)
        # The rows above it have gone.
        self.table.scrollTo(self.table.currentIndex())
        self.enter()

    def _export(self) -> None:
        corpus, shown = self.session.state.corpus, self._shown
        if not shown:
            raise BacaError("No label is left that looks wrong.")
        name = f"{corpus.name} suspect labels"
        if path := dialogs.save_path(self, "Export the suspect labels", name, dialogs.TABLE_FORMATS):
            wrote = f"Wrote {counted(len(shown), 'suspect label')} to {path.name}."
            self.session.worker.start(
                f"export {path}",
                lambda progress: write_table(path, suspect_labels.suspect_table(corpus, shown), progress),
                lambda notices: self.said.emit(" ".join([wrote, *notices])),
                "Exporting",
            )
