"""The page's frame: the parts of the corpus, and the tabs."""

from functools import cached_property, partial
from typing import TypeVar

from PySide6.QtWidgets import QStackedWidget, QTabBar

from baca_gui.project.measuring.splitting import describe_split
from baca_gui.ui.core.page import Advice, Page
from baca_gui.ui.core.session import Session, WriteReport
from baca_gui.ui.pages.evaluate.comparison_tabs import MethodsTab, WordChoiceTab
from baca_gui.ui.pages.evaluate.margin_tab import MarginTab
from baca_gui.ui.pages.evaluate.mistakes_tab import MistakesTab
from baca_gui.ui.pages.evaluate.reporting import export_report
from baca_gui.ui.pages.evaluate.scores_tab import ScoresTab
from baca_gui.ui.pages.evaluate.sources import SourceBar
from baca_gui.ui.pages.evaluate.split_dialog import change_split
from baca_gui.ui.pages.evaluate.thresholds_tab import ThresholdsTab
from baca_gui.ui.widgets.layout import STRETCH, row
from baca_gui.ui.widgets.pickers import Choice
from baca_gui.ui.widgets.plain import Button, ElidedLabel, Link

Tab = TypeVar("Tab", bound=Page)
# The bar's last tab shows one of the last three.
_TABS = "scores", "mistakes", "sure", "methods", "words", "thresholds"
_REPORT_TIP = "The scores and a codebook of the rules, as one web page to send or print"


class EvaluatePage(Page):
    purpose = "Train, and this page will show how well the rules do on documents that they have not seen."

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        split = partial(change_split, self, session)
        self.source = SourceBar(session, split)
        self.tabs = QTabBar(expanding=False)
        self.tabs.setAccessibleName("Evaluation")
        for title in ("Scores", "Mistakes", "Decide only when sure", "Experiments"):
            self.tabs.addTab(title)
        self.experiment = Choice("Experiment", ["Compare methods", "Compare words", "Suggest thresholds"])
        self._tab_pages = QStackedWidget()
        self.scores = self._added(ScoresTab(session, self.source))
        self.tabs.currentChanged.connect(self._show_tab)
        self.experiment.currentIndexChanged.connect(self._show_tab)
        self.source.tested.changed.connect(self.invalidate)
        self._parts = [Link() for _ in range(3)]
        self._how = ElidedLabel(role="muted")
        header = row(
            *self._parts,
            (self._how, 1),
            Button("Change split…", split, icon="call-split"),
            Button("Report…", self._report, icon="file-document-outline", tip=_REPORT_TIP),
        )
        self.set_content(header, row(self.tabs, self.experiment, STRETCH, self.source), (self._tab_pages, 1))
        self.experiment.hide()

    # Built when first wanted, since building all at once stalls the window.
    @cached_property
    def mistakes(self) -> MistakesTab:
        return self._added(MistakesTab(self.session, self.source))

    @cached_property
    def sure(self) -> MarginTab:
        return self._added(MarginTab(self.session))

    @cached_property
    def methods(self) -> MethodsTab:
        return self._added(MethodsTab(self.session))

    @cached_property
    def words(self) -> WordChoiceTab:
        return self._added(WordChoiceTab(self.session))

    @cached_property
    def thresholds(self) -> ThresholdsTab:
        return self._added(ThresholdsTab(self.session))

    def _added(self, tab: Tab) -> Tab:
        self._tab_pages.addWidget(tab)
        return tab

    def reveal(self, target: object) -> None:
        assert isinstance(target, WriteReport)
        self._report()

    def obstacle(self) -> Advice | None:
        advice = super().obstacle()
        if advice is None and self.session.state.dataset.has_pool:
            why = "Most documents have no label to score against. Screening shows how much has been found."
            return Advice("A search is measured on the Label page", why)
        return advice

    def refresh(self) -> None:
        dataset = self.session.state.measured.dataset
        parts = (
            ("for training", "Training documents", dataset.training_rows),
            ("held back", "Held-back documents", dataset.held_back_rows),
            ("in the test set", "Test documents", dataset.test_rows),
        )
        for link, (words, title, rows) in zip(self._parts, parts, strict=True):
            link.setText(f"{len(rows):,} {words}")
            link.on_click = partial(self.session.show_documents, title, rows)
            # The list of documents shows the rules' predictions, and the test set is scored only on request.
            link.setEnabled(
                len(rows) > 0 and (rows is not dataset.test_rows or bool(self.source.tested.value))
            )
        self._how.setText(describe_split(self.session.state))

    def _show_tab(self) -> None:
        number = self.tabs.currentIndex()
        last = number == self.tabs.count() - 1
        name = _TABS[number + last * self.experiment.currentIndex()]
        self._tab_pages.setCurrentWidget(getattr(self, name))
        self.experiment.setVisible(last)
        self.source.setVisible(name in ("scores", "mistakes"))

    def _report(self) -> None:
        measured = [found for each in (self.source.validated, self.source.tested) if (found := each.fresh)]
        # A tab that was never built has measured nothing.
        methods, words, thresholds = (vars(self).get(name) for name in _TABS[-3:])
        compared = {tab.title: found for tab in (methods, words) if tab and (found := tab.measurement.fresh)}
        export_report(self, measured, compared, thresholds and thresholds.measurement.fresh)
