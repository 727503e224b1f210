"""The open project, as the pages see it. Only the UI thread changes it, and only through here."""

from __future__ import annotations

from collections.abc import Callable, Hashable
from dataclasses import dataclass
from functools import partial
from typing import TYPE_CHECKING, Any, Literal

from PySide6.QtCore import QObject, QTimer, Signal

from baca_gui.access import OPEN, Access
from baca_gui.corpus.column_table import ColumnTable
from baca_gui.errors import BacaError
from baca_gui.ui.core.worker import Worker

if TYPE_CHECKING:
    # The engine is imported on first use, so that the window shows without waiting for it.
    from numpy.typing import ArrayLike

    from baca_gui.evaluation.packed_predictions import PackedPredictions
    from baca_gui.progress import Progress
    from baca_gui.project.history import History
    from baca_gui.project.state import Change, State
    from baca_gui.rules.marks import Mark
    from baca_gui.rules.model import Model
    from baca_gui.text.analyzer import Analyzer

# Long enough that a drag or a burst of edits starts one refit, not many.
_MILLISECONDS_BEFORE_REFIT = 150
_REFIT, _TRANSFORM = "refit", "transform"
_NOT_DONE = (
    "The refit did not finish, so what was waiting for it, such as an export, was not done: ask again."
)


@dataclass(frozen=True)
class ShowDocuments:
    title: str
    rows: ArrayLike
    marks: Callable[[int], list[Mark]] | None = None
    """The words to mark in a corpus row."""
    packed: PackedPredictions | None = None
    """The labels behind the number that was clicked, unless they are the live model's."""


@dataclass(frozen=True)
class ExplainDocument:
    """A corpus row, or any text."""

    document: int | str


@dataclass(frozen=True)
class ShowRules:
    """Selects one rule, or lists one class's."""

    rule_id: int | None = None
    label: str | None = None
    added: bool = False
    """Lists the rules that the last step added."""


@dataclass(frozen=True)
class ProposeRule:
    """Opens the rule editor, filled in."""

    text: str
    label: str | None = None


@dataclass(frozen=True)
class OpenLabelPage:
    mode: Literal["themes", "checks", "screening"]


class ShowShares:
    """Of the project's own documents."""


class WriteReport:
    """Asks how and where."""


@dataclass(frozen=True)
class _Transform:
    job: Callable[[State, Progress], Change]
    stage: str
    then: Callable[[], object] | None
    failed: Callable[[BacaError], object]


class Session(QObject):
    opened = Signal()
    """Another project took this one's place. `changed` follows."""
    changed = Signal()
    failed = Signal(str)
    """A sentence for the user about bad input; nothing has changed."""
    navigated = Signal(object)
    """One of the requests above, which the shell hands to the page that serves it."""

    def __init__(self, parent: QObject | None = None) -> None:
        super().__init__(parent)
        self.history: History | None = None
        self.open_document: int | str | None = None
        """The corpus row or typed text that was last read or explained."""
        self.open_columns: ColumnTable | None = None
        """Those of an open text that is a row of a classified file."""
        self.classified_access = OPEN
        """That of the documents on the Classify page, which other pages can show too."""
        self.worker = Worker(self)
        self.worker.access = self.access
        self.worker.failed.connect(self.failed)
        self._refit_timer = QTimer(self, singleShot=True, interval=_MILLISECONDS_BEFORE_REFIT)
        self._refit_timer.timeout.connect(self._refit)
        self._transforms: list[_Transform] = []
        self._awaiting_model: list[Callable[[Model], object]] = []
        self._before_answers: State | None = None

    @property
    def state(self) -> State:
        if self.history is None:
            raise BacaError("Nothing is open: open a corpus first.")
        return self.history.state

    @property
    def scored_state(self) -> State:
        """The project whose figures to show: while labels come faster than refits, the last refitted one."""
        return self._before_answers or self.state

    def access(self) -> Access:
        """Who may read a file that is made from what the window shows."""
        return self.classified_access & (self.state.corpus.access if self.history else OPEN)

    @property
    def trained(self) -> bool:
        return self.history is not None and self.state.working is not None

    @property
    def idle(self) -> bool:
        return not (self.worker.busy() or self._refit_timer.isActive())

    def open(self, state: State, label: str = "Open", sparing: tuple[str, ...] = ()) -> None:
        """Cancels every job but those in the lanes of `sparing`."""
        from baca_gui.project.history import History
        from baca_gui.project.state import Change

        self.stop(sparing)
        self.history = History(Change(label, state))
        self.open_document, self.open_columns, self.classified_access = None, None, OPEN
        self.opened.emit()
        self._announce()

    def stop(self, sparing: tuple[str, ...] = ()) -> None:
        self._transforms.clear()
        self._awaiting_model.clear()
        self.worker.cancel_all(sparing)
        self._refit_timer.stop()

    def apply(self, command: Callable[..., Change], *arguments: Any, gesture: Hashable | None = None) -> bool:
        """Runs a quick `command(state, *arguments)` as one undo step, and says whether it was accepted.

        Calls that share a `gesture`, such as the moves of one drag, make one step together.
        """
        try:
            state = self.history.before(gesture) if self.history else self.state
            change = command(state, *arguments)
        except BacaError as error:
            self._report(error)
            return False
        self._push(change, gesture)
        return True

    def apply_answer(self, command: Callable[[State], Change]) -> None:
        """For labels that come one after another. A running refit goes on, or none might ever end."""
        assert self.history is not None
        scored, before = self.scored_state, self.state
        self.history.push(command(before))
        if self.state.saw_held_back and not before.saw_held_back:
            # It is learning from the documents that have just been set aside to score on.
            self.worker.cancel(_REFIT, tell=False)
        self._announce(None if self._awaiting_model or not self.state.pending else scored)

    def transform(
        self,
        job: Callable[..., Change],
        *arguments: Any,
        stage: str = "Training",
        then: Callable[[], object] | None = None,
        failed: Callable[[BacaError], object] | None = None,
    ) -> None:
        """Runs a slow `job(state, *arguments, progress)` on the worker, as one undo step.

        Cancelled or failed, it changes nothing. Such jobs run in turn, and an edit made meanwhile starts
        the running one again from the edited state.
        """

        def run(state: State, progress: Progress) -> Change:
            return job(state, *arguments, progress)

        self._transforms.append(_Transform(run, stage, then, failed or self._report))
        if len(self._transforms) == 1:
            self._start_transform()

    @property
    def transforming(self) -> bool:
        return bool(self._transforms)

    def with_model(self, use: Callable[[Model], object]) -> None:
        """Calls `use` with the model that the table shows, once any refit or training has ended."""
        self._awaiting_model.append(use)
        self._serve_model()

    def analyzer(self) -> Analyzer:
        return self.state.analyzer

    def undo(self) -> None:
        if self.history:
            self.go_to(self.history.position - 1)

    def redo(self) -> None:
        if self.history:
            self.go_to(self.history.position + 1)

    def go_to(self, position: int) -> None:
        history = self.history
        if history is None:
            return
        if released := history.released_at(position):
            start = history.step

            def arrive(_: object) -> None:
                if self.history is history and history.step is start:
                    self.go_to(position)

            def restore(progress: Progress) -> None:
                for index in released:
                    index.restore(progress)

            self.worker.start("history", restore, arrive, "Reading the documents again")
            return
        history.go_to(position)
        self._announce()

    def show_documents(
        self,
        title: str,
        rows: ArrayLike,
        marks: Callable[[int], list[Mark]] | None = None,
        packed: PackedPredictions | None = None,
    ) -> None:
        self.navigated.emit(ShowDocuments(title, rows, marks, packed))

    def explain(self, document: int | str, columns: ColumnTable | None = None) -> None:
        self.open_columns = columns
        self.navigated.emit(ExplainDocument(document))

    def show_rules(self, rule_id: int | None = None, label: str | None = None) -> None:
        self.navigated.emit(ShowRules(rule_id, label))

    def propose_rule(self, text: str, label: str | None = None) -> None:
        self.navigated.emit(ProposeRule(text, label))

    def label_checks(self) -> None:
        self.navigated.emit(OpenLabelPage("checks"))

    def show_shares(self) -> None:
        self.navigated.emit(ShowShares())

    def write_report(self) -> None:
        self.navigated.emit(WriteReport())

    def show_themes(self) -> None:
        self.navigated.emit(OpenLabelPage("themes"))

    def _push(self, change: Change, gesture: Hashable | None = None) -> None:
        assert self.history is not None
        self.history.push(change, gesture)
        self._announce()

    def _announce(self, before_answers: State | None = None) -> None:
        """After any change of state: restarts the jobs that used the old one, and tells the pages."""
        self._before_answers = before_answers
        if before_answers is None:
            self.worker.cancel(_REFIT, tell=False)
        self._refit_timer.stop()
        if self._transforms:
            self._start_transform()
        elif self.state.pending and not self.worker.busy(_REFIT):
            self._refit_timer.start()
        self.changed.emit()
        if self._awaiting_model:
            self._serve_model()

    def _amend(self, state: State) -> None:
        assert self.history is not None
        self.history.amend(state)
        self._announce()

    def _refit(self) -> None:
        from baca_gui.project.jobs import refit
        from baca_gui.project.labelling.answers import with_model_of

        history = self.history
        assert history is not None
        step, state = history.step, history.state

        def done(refitted: State) -> None:
            if history.step is step:
                self._amend(refitted)
            else:
                history.amend(with_model_of(history.state, refitted))
                self._announce(refitted)

        def failed(error: BacaError) -> None:
            # The first few labels may not be enough to learn from, and nobody has asked for rules yet.
            if state.working is None:
                self._amend(history.state.without_due_work())
            else:
                self._report(error)

        self.worker.start(_REFIT, lambda progress: refit(state, progress), done, "Refitting", failed)

    def _report(self, error: BacaError) -> None:
        self.failed.emit(str(error))

    def _start_instead_of_refit(
        self,
        lane: str,
        job: Callable[[Progress], Any],
        done: Callable[[Any], object],
        stage: str,
        report: Callable[[BacaError], object],
    ) -> None:
        """For a job that does the refit's work along with its own."""

        def failed(error: BacaError) -> None:
            self._abandon()
            report(error)

        self._refit_timer.stop()
        for superseded in (_REFIT, _TRANSFORM):
            self.worker.cancel(superseded, tell=False)
        self.worker.start(lane, job, done, stage, failed, self._abandon)

    def _abandon(self) -> None:
        """The running job has failed or was cancelled. Those behind it go on, from the unchanged state."""
        if not self._transforms:
            if self._awaiting_model:
                self._awaiting_model.clear()
                QTimer.singleShot(0, self, lambda: self.failed.emit(_NOT_DONE))
            return
        del self._transforms[0]
        if self._transforms:
            self._start_transform()
        elif self._awaiting_model:
            self._serve_model()
        elif self.trained and self.state.pending:
            self._refit_timer.start()

    def _start_transform(self) -> None:
        transform = self._transforms[0]

        def done(change: Change) -> None:
            del self._transforms[0]
            self._push(change)
            if transform.then:
                transform.then()

        job = partial(transform.job, self.state)
        self._start_instead_of_refit(_TRANSFORM, job, done, transform.stage, transform.failed)

    def _serve_model(self) -> None:
        from baca_gui.project.jobs import refit

        state = self.state
        if self._transforms:
            return
        if state.pending:
            self._start_instead_of_refit(
                _REFIT, partial(refit, state), self._amend, "Refitting", self._report
            )
            return
        waiting, self._awaiting_model = self._awaiting_model, []
        for use in waiting:
            try:
                use(state.calibrated)
            except BacaError as error:
                self._report(error)
