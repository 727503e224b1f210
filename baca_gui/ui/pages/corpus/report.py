"""The import report."""

from PySide6.QtCore import Qt, Signal

from baca_gui.corpus.corpus import Corpus
from baca_gui.project.browsing.problem_documents import Finding, findings
from baca_gui.ui.core.page import Page
from baca_gui.ui.core.session import Session
from baca_gui.ui.widgets.columns import Column
from baca_gui.ui.widgets.layout import STRETCH, Card, clear, column, row, scrolling
from baca_gui.ui.widgets.plain import Label, Link
from baca_gui.ui.widgets.table import Table
from baca_gui.wording import counted, without_flags


class ReportTab(Page):
    needs_model = False
    opened = Signal(Finding)

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self._corpus: Corpus | None = None
        self._findings = column(gap=2)
        self.sentences = Label(wrap=True)
        self.sentences.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        self.skipped = Table("Skipped files")
        self.skipped.setMinimumHeight(180)
        cards = Card("Documents to look at", self._findings), Card("On import", self.sentences, self.skipped)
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
        if corpus is self._corpus:
            self.session.worker.cancel("findings")
            return
        self._corpus = None
        clear(self._findings)
        self._findings.addWidget(Label("Checking the documents…", "muted"))
        self.session.worker.start(
            "findings", lambda progress: findings(corpus, progress), lambda found: self._show(corpus, found)
        )

    def _show(self, corpus: Corpus, found: list[Finding]) -> None:
        self._corpus = corpus
        clear(self._findings)
        for finding in found:
            self._add(finding)

    def _add(self, finding: Finding) -> None:
        text = counted(finding.documents, "document") if finding.documents else "none"
        link = Link(text, lambda: self.opened.emit(finding))
        link.setAccessibleName(f"{finding.what}: {text}")
        link.setEnabled(bool(finding.documents))
        name = Label(finding.what)
        name.setMinimumWidth(260)
        self._findings.addLayout(row(name, link, STRETCH))
