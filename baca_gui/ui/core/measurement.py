"""Computing something from the project on the worker, and keeping it until what it depends on changes."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING, Any, Generic, NamedTuple, TypeVar

from PySide6.QtCore import QObject, Signal

from baca_gui.errors import BacaError
from baca_gui.progress import Progress
from baca_gui.ui.core.session import Session

if TYPE_CHECKING:
    from baca_gui.project.dataset import Dataset
    from baca_gui.project.state import State

Value = TypeVar("Value")
Measure = Callable[["State", Progress], Value]
Key = Callable[["State"], object]


def model_key(state: State) -> object:
    return state.dataset, state.settings, state.edits


def key_without_margin(state: State) -> object:
    return state.dataset, state.settings.without_margins(), state.edits


class _Outcome(NamedTuple):
    dataset: Dataset
    key: object
    value: Any = None
    error: str = ""


class Measurement(QObject, Generic[Value]):
    """One kind of result: call `keep_up` on every refresh, and show `value` then and on `changed`.

    `key` gives what the result depends on, and `stage` names the job in the status bar. Bad input is
    reported in a message, unless the owner `shows_errors` itself. With `if_cancelled`, the user's Cancel
    becomes that `error`, so that the next refresh does not start the job again.
    """

    changed = Signal()

    def __init__(
        self,
        session: Session,
        owner: QObject,
        stage: str = "",
        key: Key = model_key,
        shows_errors: bool = False,
        if_cancelled: str = "",
    ) -> None:
        super().__init__(owner)
        self._session, self.stage, self._key = session, stage, key
        self._shows_errors, self._if_cancelled = shows_errors, if_cancelled
        self._lane = f"measure {id(self)}"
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
        same_texts = outcome and outcome.dataset.corpus.texts is self._session.state.corpus.texts
        return outcome if same_texts else None

    @property
    def dataset(self) -> Dataset | None:
        """The documents and labels that `value` was computed from."""
        return self._usable.dataset if self._usable else None

    @property
    def value(self) -> Value | None:
        """The last result, even if it is stale."""
        return self._usable.value if self._usable else None

    @property
    def error(self) -> str:
        return self._usable.error if self._usable and not self.stale else ""

    @property
    def stale(self) -> bool:
        return self._usable is None or self._usable.key != self._key(self._session.state)

    @property
    def fresh(self) -> Value | None:
        return None if self.stale else self.value

    def run(self, job: Measure[Value]) -> None:
        state = self._session.state
        begun = _Outcome(state.dataset, self._key(state))
        self._running_key = begun.key

        def end(outcome: _Outcome) -> None:
            self._outcome = outcome
            self.changed.emit()

        def failed(error: BacaError) -> None:
            end(begun._replace(error=str(error)))
            if not self._shows_errors:
                self._session.failed.emit(str(error))

        self.cancel()
        self._session.worker.start(
            self._lane,
            lambda progress: job(state, progress),
            lambda value: end(begun._replace(value=value)),
            self.stage,
            failed,
            partial(end, begun._replace(error=self._if_cancelled)) if self._if_cancelled else None,
        )

    def keep_up(self, job: Measure[Value], before_refit: bool = False) -> None:
        """Runs the job unless its result is there or on its way; by default, not while a refit is due."""
        state = self._session.state
        if not self.stale:
            self.cancel()
        elif (before_refit or not state.pending) and not (
            self.running and self._running_key == self._key(state)
        ):
            self.run(job)

    def put(self, value: Value) -> None:
        """Takes a result that was computed elsewhere."""
        self.cancel()
        self._outcome = _Outcome(self._session.state.dataset, self._key(self._session.state), value)
        self.changed.emit()

    def cancel(self) -> None:
        self._session.worker.cancel(self._lane, tell=False)

    def forget(self) -> None:
        self.cancel()
        self._outcome = self._running_key = None
