"""What changed in the classified batch: new topics, rules that fire differently, and withheld labels."""

from collections.abc import Sequence

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QLineEdit

from baca_gui.evaluation.drift.report import DriftReport, Topic, compare
from baca_gui.evaluation.drift.sampling import Sample
from baca_gui.progress import Progress
from baca_gui.project.drift import make_class, profile_of
from baca_gui.project.labelling.overview import as_rules, marks_of
from baca_gui.project.state import State
from baca_gui.ui.core.measurement import Measurement
from baca_gui.ui.core.page import Advice, Page
from baca_gui.ui.core.session import Session
from baca_gui.ui.pages.classify.results import Results
from baca_gui.ui.widgets.cells import class_width
from baca_gui.ui.widgets.columns import Column, Kind
from baca_gui.ui.widgets.layout import STRETCH, Splitter, as_widget, column, row
from baca_gui.ui.widgets.marked_text import MarkedText
from baca_gui.ui.widgets.marks import Highlight
from baca_gui.ui.widgets.plain import Button, Label, Link, isolated, set_role, shortened
from baca_gui.ui.widgets.table import Table
from baca_gui.ui.widgets.theme import GAP, MARGIN
from baca_gui.wording import counted

_EXCERPT = 330
_MAKE_TIP = (
    "Adds the topic's documents under this name, and trains, as one undo step. They are never scored on. "
    "Those that you have corrected to another label are left out."
)


class ChangesTab(Page):
    needs_model = False
    opened = Signal(str, list)
    """A title, and the rows to list."""
    class_made = Signal()

    def __init__(self, session: Session, results: Results) -> None:
        super().__init__(session)
        self._results = results
        self._topics: Sequence[Topic] = ()
        self.report: Measurement[DriftReport] = Measurement(
            session,
            self,
            "Looking for changes",
            key=lambda _: results.classified,
            shows_errors=True,
            if_cancelled="You stopped the search for changes.",
        )
        self.withheld, self.notices = Label(), Label(role="muted", wrap=True)
        self.topics = Table("New topics", "No new topic.")
        self.rules = Table("Changed rules", "No rule fires much more or less often than before.")
        self.name = QLineEdit()
        self.name.setAccessibleName("Class of the selected topic")
        self.make = Button("Make a class", self._make_class, primary=True, tip=_MAKE_TIP)
        self.all = Link(on_click=lambda: self._list_topic(self.topics.current_row() or 0))
        self.reader = MarkedText("Typical documents")
        naming = row(Label("Class name"), (self.name, 1), self.make)
        self._naming = as_widget(naming)
        heading = row(Label("Typical documents", "heading"), STRETCH, self.all)
        self._examples = as_widget(column(heading, (self.reader, 1), self._naming))
        tables = column(
            Label("New topics", "heading"),
            (self.topics, 2),
            Label("Rules that fire much more or less often", "heading"),
            (self.rules, 3),
        )
        parts = Splitter("changes", (tables, 5), (self._examples, 4))
        self.set_content(GAP, row(self.withheld, (self.notices, 1), gap=MARGIN), (parts, 1), margin=0)
        self.report.changed.connect(self.invalidate)
        results.changed.connect(self.invalidate)
        self.topics.selection_changed.connect(self._read)
        self.name.returnPressed.connect(self._make_class)

    @property
    def _is_current(self) -> bool:
        classified = self._results.classified
        return classified is not None and classified.model.decides_like(self.session.state.working)

    def look(self) -> None:
        """The page calls this whichever tab shows, so that it can warn."""
        classified = self._results.classified
        if classified is None or not self._is_current:
            return

        def compared(state: State, progress: Progress) -> DriftReport:
            profile = profile_of(state, progress, classified.model)
            return compare(
                classified.model, profile, Sample.of(classified.texts, classified.columns), progress
            )

        self.report.keep_up(compared)

    def _look_again(self) -> None:
        self.report.forget()
        self.look()
        self.invalidate()

    def obstacle(self) -> Advice | None:
        if self.session.history is None or self.report.fresh:
            return super().obstacle()
        if not self._is_current:
            return Advice("The model has changed", "Classify again to compare these documents with its own.")
        if self.report.error:
            return Advice("Not compared", self.report.error, "Look again", self._look_again)
        return Advice("Looking for changes…", "These documents are being compared with the training ones.")

    def refresh(self) -> None:
        report = self.report.fresh
        assert report is not None
        topics, rules, before = report.topics, report.rules, self._topics
        self._topics = topics
        self.withheld.setText(report.withheld_sentence)
        set_role(self.withheld, "warning" if report.withheld.rose else "")
        cut = [f"The {len(rules)} rules that changed most are listed."] * (report.changed_rules > len(rules))
        self.notices.setText(" ".join([*report.notices, *cut]))
        self.topics.empty = "Not compared." if report.obstacle else "No new topic."
        self.rules.empty = "Not compared." if report.obstacle else "None."
        self.topics.set_columns(
            [
                Column("Words", [", ".join(each.words) for each in topics], stretch=True),
                Column("Share", [each.share for each in topics], Kind.NUMBER, format=".1%"),
                Column(
                    "Labelled now",
                    [each.labelled_as for each in topics],
                    width=220,
                    cell_tip=lambda place: topics[place].labelled_as,
                ),
            ]
        )
        tip = "The share of the {} documents that it fires on, with copies counted once"
        self.rules.set_columns(
            [
                Column(
                    "Rule",
                    [each.text for each in rules],
                    stretch=True,
                    clicked=lambda place: self.session.show_rules(rules[place].rule_id),
                ),
                Column(
                    "Class",
                    [each.label for each in rules],
                    Kind.CLASS,
                    width=class_width(self.session.state.classes),
                ),
                Column(
                    "Before",
                    [each.before for each in rules],
                    Kind.NUMBER,
                    format=".1%",
                    tip=tip.format("earlier"),
                ),
                Column(
                    "Now",
                    [each.now for each in rules],
                    Kind.NUMBER,
                    format=".1%",
                    tip=tip.format("new"),
                    clicked=lambda place: self.opened.emit(
                        f"The rule {isolated(rules[place].text)}", rules[place].rows.tolist()
                    ),
                ),
            ]
        )
        self._examples.setVisible(bool(topics))
        self._naming.setVisible(not self.session.state.dataset.positive)
        if topics is not before:
            self.topics.select_rows([0][: len(topics)])
            self._read()

    def _selected(self) -> Topic | None:
        place = self.topics.current_row()
        return self._topics[place] if place is not None and place < len(self._topics) else None

    def _read(self) -> None:
        topic, state = self._selected(), self.session.state
        for each in (self.make, self.all, self.name):
            each.setEnabled(topic is not None)
        if topic is None:
            self.reader.show_text("")
            return
        text = "\n\n".join(
            shortened(" ".join(each[: 4 * _EXCERPT].split()), _EXCERPT) for each in topic.examples
        )
        marks = marks_of(state, as_rules(topic.words, state), text)
        self.reader.show_text(text, [Highlight(mark.start, mark.end) for mark in marks])
        self.all.setText(f"List {counted(len(topic.rows), 'document')}")
        self.name.setText(topic.class_name(state.classes))

    def _list_topic(self, place: int) -> None:
        topic = self._topics[place]
        self.opened.emit(f"The new topic {isolated(topic.name)}", topic.rows.tolist())

    def _make_class(self) -> None:
        topic, results = self._selected(), self._results
        if self.session.transforming:
            self.said.emit("Wait until the training has ended, then make the class.")
        elif topic is not None:
            arguments = results.classified, topic.rows, self.name.text(), results.corrections
            self.session.transform(make_class, *arguments, then=self.class_made.emit)
