"""The import report."""

from PySide6.QtCore import Qt, Signal

from baca_gui.project.browsing.problem_documents import DocumentProblem, find_problems
from baca_gui.ui.core.measurement import Measurement
from baca_gui.ui.core.page import Page
from baca_gui.ui.core.session import Session
from baca_gui.ui.widgets.columns import Column
from baca_gui.ui.widgets.layout import STRETCH, Card, clear, column, row, scrolling
from baca_gui.ui.widgets.plain import Label, Link
from baca_gui.ui.widgets.table import Table
from baca_gui.wording import counted, without_flags


class ReportTab(Page):
    needs_model = False
    opened = Signal(DocumentProblem)

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self._found = Measurement[list[DocumentProblem]](session, self, key=lambda state: state.dataset)
        self._found.changed.connect(self.invalidate)
        self._problems = column(gap=2)
        self.sentences = Label(wrap=True)
        self.sentences.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        self.skipped = Table("Skipped files")
        self.skipped.setMinimumHeight(180)
        cards = Card("Documents to look at", self._problems), Card("On import", self.sentences, self.skipped)
        self.set_content(scrolling(column(*cards, STRETCH)), margin=0)

    def refresh(self) -> None:
        corpus = self.session.state.corpus
        report = corpus.report
        self.sentences.setText("\n".join(map(without_flags, report.sentences())))
        self.skipped.setVisible(bool(report.skipped))
        self.skipped.set_columns(
            [
                Column("Skipped file", list(report.skipped)),
                Column("Reason", list(report.skipped.values()), width=420),
            ]
        )
        self._found.keep_up(lambda _, progress: find_problems(corpus, progress), before_refit=True)
        clear(self._problems)
        if self._found.stale:
            self._problems.addWidget(Label("Checking the documents…", "muted"))
        for problem in self._found.fresh or ():
            self._add(problem)

    def _add(self, problem: DocumentProblem) -> None:
        text = counted(problem.documents, "document") if problem.documents else "none"
        link = Link(text, lambda: self.opened.emit(problem))
        link.setAccessibleName(f"{problem.what}: {text}")
        link.setEnabled(bool(problem.documents))
        name = Label(problem.what)
        name.setMinimumWidth(260)
        self._problems.addLayout(row(name, link, STRETCH))
