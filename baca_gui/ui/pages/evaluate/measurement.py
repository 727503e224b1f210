"""What the page has measured on the worker, and whether the project has changed since."""

from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray
from PySide6.QtCore import QObject, Signal

from baca_gui.errors import BacaError
from baca_gui.evaluation.packed_predictions import PackedPredictions
from baca_gui.evaluation.results import Evaluation
from baca_gui.progress import Progress
from baca_gui.project.state import State
from baca_gui.ui.core.session import Session

Measure = Callable[[State, Progress], Any]
Key = Callable[[State], object]


def model_key(state: State) -> object:
    return state.dataset, state.settings, state.edits


def key_without_margin(state: State) -> object:
    return state.dataset, state.settings.without_margins(), state.edits


def show_counted(session: Session, evaluation: Evaluation, title: str, rows: NDArray[np.intp]) -> None:
    """Lists documents with the labels that these figures counted."""
    packed, examples = None, evaluation.examples
    if evaluation is not session.state.evaluation:
        packed = PackedPredictions.of(
            evaluation.rows, examples.classes, examples.truth, evaluation.predictions.chosen
        )
    session.show_documents(title, rows, packed=packed)


class _Outcome(NamedTuple):
    texts: list[str]
    key: object
    value: Any = None
    error: str = ""


class Measurement(QObject):
    """One kind of result. `key` gives what it depends on."""

    changed = Signal()

    def __init__(self, session: Session, owner: QObject, stage: str, key: Key = model_key) -> None:
        super().__init__(owner)
        self._session, self._stage, self._key = session, stage, key
        self._lane = f"evaluate {id(self)}"
        self._outcome: _Outcome | None = None
        self._running_key: object = None
        session.opened.connect(self.forget)

    @property
    def running(self) -> bool:
        return self._session.worker.busy(self._lane)

    @property
    def _usable(self) -> _Outcome | None:
        """Rows mean nothing once documents have come or gone."""
        outcome = self._outcome
        return outcome if outcome and outcome.texts is self._session.state.corpus.texts else None

    @property
    def value(self) -> Any:
        return self._usable.value if self._usable else None

    @property
    def error(self) -> str:
        return self._usable.error if self._usable and not self.stale else ""

    @property
    def stale(self) -> bool:
        return self._usable is None or self._usable.key != self._key(self._session.state)

    @property
    def fresh(self) -> Any:
        return None if self.stale else self.value

    def run(self, job: Measure) -> None:
        state = self._session.state
        begun = _Outcome(state.corpus.texts, self._key(state))
        self._running_key = begun.key

        def end(outcome: _Outcome) -> None:
            self._outcome = outcome
            self.changed.emit()

        def failed(error: BacaError) -> None:
            end(begun._replace(error=str(error)))

        self._session.worker.start(
            self._lane,
            lambda progress: job(state, progress),
            lambda value: end(begun._replace(value=value)),
            self._stage,
            failed,
        )

    def keep_up(self, job: Measure) -> None:
        """Runs the job unless its result is there or on its way, or a refit is."""
        state = self._session.state
        if self.stale and not state.pending and not (self.running and self._running_key == self._key(state)):
            self.run(job)

    def cancel(self) -> None:
        self._session.worker.cancel(self._lane)

    def forget(self) -> None:
        self._outcome = self._running_key = None
