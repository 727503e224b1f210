"""Keeping corrections and checks through a crash, and offering those that a killed window left."""

from collections.abc import Callable, Mapping
from pathlib import Path

from PySide6.QtCore import Signal

from baca_gui.corpus.labels import Labels
from baca_gui.evaluation.drift.checking import Verdicts
from baca_gui.project.recovery.kept_corrections import (
    AbandonedCorrections,
    KeptCorrections,
    abandoned_corrections,
)
from baca_gui.ui.core.page import Page
from baca_gui.ui.pages.classify.files import ask_for_source
from baca_gui.ui.pages.classify.results import Results
from baca_gui.ui.widgets import dialogs
from baca_gui.ui.widgets.panels import Banner
from baca_gui.ui.widgets.plain import Button, Handler, isolated
from baca_gui.wording import counted

_LANE = "keep corrections"


class CorrectionsBanner(Banner):
    """`classify(source, then)` puts a file's documents into the results."""

    checks_recovered = Signal()

    def __init__(self, page: Page, results: Results, classify: Callable[[Path, Handler], object]) -> None:
        super().__init__(closable=False)
        self._page, self._session, self._results, self._classify = page, page.session, results, classify
        self._kept = KeptCorrections()
        self._written: tuple[Mapping[int, Labels], Verdicts] | None = None
        self._waiting = abandoned_corrections()
        self.add_button(Button("Discard", self._discard))
        results.changed.connect(self._keep)
        results.judged.connect(self._keep)
        page.session.changed.connect(self._keep)

    def give_up(self) -> None:
        self._session.worker.cancel(_LANE)
        self._kept.discard()
        self._written = None

    def offer(self) -> None:
        if not self._waiting:
            self.say("")
            return
        work = self._waiting[0]
        said = f'BACA was stopped with {_amount(work)} in "{isolated(work.source.name)}".'
        self.say(said, "Recover", self._recover, warning=True)

    def _keep(self, then: Handler | None = None) -> None:
        classified, corrections = self._results.classified, self._results.corrections
        verdicts = self._results.verdicts

        def done(_: None) -> None:
            self._written = corrections, verdicts
            if then:
                then()

        if classified is None or not (
            self._results.verdicts_at_risk or self._results.at_risk(self._session.state)
        ):
            self.give_up()
            if then:
                then()
        elif then or (corrections, verdicts) != self._written:
            self._session.worker.start(
                _LANE,
                lambda progress: self._kept.save(classified, corrections, verdicts, progress),
                done,
                failed=lambda error: self._page.said.emit(str(error)),
            )

    def _recover(self) -> None:
        work = self._waiting[0]
        if source := work.source if work.source.exists() else ask_for_source(self._page):
            self._classify(source, lambda: self._place(work))

    def _place(self, work: AbandonedCorrections) -> None:
        assert self._results.classified is not None
        texts = self._results.classified.texts

        def done(placed: tuple[dict[int, Labels], Verdicts]) -> None:
            if self._results.classified is None or self._results.classified.texts is not texts:
                return
            corrections, verdicts = placed
            self._results.correct(corrections)
            self._results.judge(verdicts)
            if verdicts:
                self.checks_recovered.emit()
            if missing := len(work.corrections) + len(work.checks) - len(corrections) - len(verdicts):
                gone = counted(
                    missing, "correction or check is of a document", "corrections or checks are of documents"
                )
                dialogs.tell(self, f"{gone} no longer in the file. BACA keeps them until you press Discard.")
            else:
                # Only once this window's own copy is on the disk.
                self._keep(lambda: self._forget(work))

        self._session.worker.start("recover corrections", lambda _: work.placed(texts), done)

    def _discard(self) -> None:
        work = self._waiting[0]
        if dialogs.confirm(
            self, "Discard", f'Delete {_amount(work)} in "{work.source.name}" for good?', "Delete"
        ):
            self._forget(work)

    def _forget(self, work: AbandonedCorrections) -> None:
        work.discard()
        self._waiting = [each for each in self._waiting if each is not work]
        self.offer()


def _amount(work: AbandonedCorrections) -> str:
    kinds = {"corrected label": len(work.corrections), "checked label": len(work.checks)}
    return " and ".join(counted(each, name) for name, each in kinds.items() if each)
