"""The page that a corpus opens on."""

from PySide6.QtWidgets import QTabWidget

from baca_gui.project.browsing.problem_documents import DocumentProblem
from baca_gui.project.measuring.ignoring import ignored_sentence
from baca_gui.project.screening.judging import is_screening
from baca_gui.project.screening.references import are_references
from baca_gui.ui.core.page import Page
from baca_gui.ui.core.session import OpenLabelPage, Session, ShowShares
from baca_gui.ui.core.training import change_settings, train
from baca_gui.ui.pages.corpus.classes import ClassesPanel
from baca_gui.ui.pages.corpus.documents_tab import DocumentsTab
from baca_gui.ui.pages.corpus.lines import LinesTab
from baca_gui.ui.pages.corpus.report import ReportTab
from baca_gui.ui.pages.corpus.shares import SharesTab
from baca_gui.ui.pages.corpus.words import WordsTab
from baca_gui.ui.widgets.language import LanguageChoice
from baca_gui.ui.widgets.layout import STRETCH, Splitter, row
from baca_gui.ui.widgets.panels import Banner
from baca_gui.ui.widgets.plain import ElidedLabel, Label, Link, set_role
from baca_gui.wording import counted, listed


class CorpusPage(Page):
    needs_model = False

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.title = ElidedLabel(role="title")
        self.summary = Label(role="muted")
        self.language = LanguageChoice()
        self.language.activated.connect(self._set_language)
        self.next_step = Banner(closable=False)
        set_role(self.next_step.button, "primary")
        self.ignored = ElidedLabel(role="muted")
        self.change_ignored = Link(
            "Change", lambda: self.tabs.setCurrentWidget(self.lines), tip="What is ignored"
        )
        self.classes = ClassesPanel(session)
        self.documents = DocumentsTab(session)
        self.words = WordsTab(session)
        self.lines = LinesTab(session)
        self.report = ReportTab(session)
        self.shares = SharesTab(session)
        self.tabs = QTabWidget()
        self.tabs.addTab(self.documents, "Documents")
        self.tabs.addTab(self.words, "Class words")
        self.tabs.addTab(self.lines, "Ignored")
        self.tabs.addTab(self.report, "Import report")
        self.tabs.addTab(self.shares, "Shares")
        self.shares.opened.connect(lambda title, rows: self._show_documents(None, title, rows))
        self.words.said.connect(self.said)
        self.classes.picked.connect(self._filter_by)
        self.classes.opened.connect(self._show_documents)
        self.report.opened.connect(self._show_problem)
        self.set_content(
            row(self.title, self.summary, STRETCH, Label("Language"), self.language),
            row((self.ignored, 1), self.change_ignored),
            self.next_step,
            (Splitter("corpus", (self.classes, 28), (self.tabs, 72)), 1),
        )

    def reset(self) -> None:
        self.tabs.setCurrentIndex(0)

    def reveal(self, target: object) -> None:
        assert isinstance(target, ShowShares)
        self.tabs.setCurrentWidget(self.shares)
        self.shares.table.setFocus()

    def refresh(self) -> None:
        state = self.session.state
        corpus, report = state.corpus, state.corpus.report
        self.title.setText(corpus.name)
        classes = counted(len(corpus.classes), "class", "classes") if corpus.classes else "no labels"
        self.summary.setText(f"{counted(len(corpus), 'document')}, {classes}")
        self.language.show_language(state.settings.language, state.analyzer.language)
        kinds = (
            report.unlabelled if corpus.classes else (),
            report.empty,
            report.duplicated,
            report.conflicting,
            report.merged,
            report.skipped,
        )
        remarks = sum(map(bool, kinds))
        self.tabs.setTabText(
            self.tabs.indexOf(self.report), "Import report" + (f" ({remarks})" if remarks else "")
        )
        self.ignored.setText(ignored := ignored_sentence(state.dataset.index))
        for each in self.ignored, self.change_ignored:
            each.setVisible(bool(ignored))
        self._say_next_step()

    def _say_next_step(self) -> None:
        state = self.session.state
        classes, positive = state.corpus.classes, state.settings.positive
        unread = () in state.corpus.labels
        if self.session.trained:
            self.next_step.say("")
        elif unread and is_screening(state):
            self.next_step.say("Next step: go on reading the likeliest documents.", "Screen", self._screen)
        elif unread and are_references(state.corpus):
            self.next_step.say("Next step: find the relevant references.", "Screen", self._screen)
        elif not classes and len(state.classes) < 2:
            self.next_step.say(
                "No document has a label yet. Make classes of their themes, or use "
                "File > Import with options to choose a label column.",
                "Show the themes",
                self.session.show_themes,
            )
        elif len(state.classes) > 1 or positive:
            goal = (
                f"find more documents like {listed([positive])}" if positive else "tell these classes apart"
            )
            self.next_step.say(f"Next step: learn the rules that {goal}.", "Train", self._train)
        elif unread:
            self.next_step.say(
                f"Only {listed(classes)} is labelled. Next step: look for more of it among the rest.",
                "Screen",
                self._screen,
            )
        else:
            self.next_step.say(
                f"Every document is {listed(classes)}. Give some another label, or add documents.",
                warning=True,
            )

    def _screen(self) -> None:
        self.session.navigated.emit(OpenLabelPage("screening"))

    def _train(self) -> None:
        if not self.session.transforming:
            train(self.session, self._show_rules)

    def _show_rules(self) -> None:
        if self.isVisible():
            self.session.show_rules()

    def _set_language(self) -> None:
        language = self.language.currentData()
        # It shows the language in use until the change has gone through.
        self.refresh()
        if language != self.session.state.settings.language:
            change_settings(self.session, language=language)

    def _filter_by(self, label: str) -> None:
        for tab in (self.documents, self.words):
            tab.class_filter.choose(label)
            tab.invalidate()

    def _show_documents(self, label: str | None, title: str = "", rows: list[int] | None = None) -> None:
        self.documents.part_filter.setCurrentIndex(0)
        self.tabs.setCurrentWidget(self.documents)
        self.documents.show_only(label, title, rows)

    def _show_problem(self, problem: DocumentProblem) -> None:
        self.documents.table.sort_by("Document" if problem.are_copies else None)
        beside = ", each beside the documents that it repeats" if problem.are_copies else ""
        self._show_documents(None, f"{problem.what}{beside}.", problem.rows)
