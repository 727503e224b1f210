"""The drawings that the page has asked for, built on the worker and kept until their inputs change."""

from typing import NamedTuple

from PySide6.QtCore import QObject, Signal

from baca_gui.errors import BacaError
from baca_gui.progress import Progress
from baca_gui.ui.core.session import Session
from baca_gui.ui.pages.tree.building import STAGE, BuiltTree, ParagraphChoice, build_tree
from baca_gui.ui.pages.tree.drawing import TreeDrawing
from baca_gui.ui.pages.tree.results import Outcomes
from baca_gui.ui.pages.tree.sides import Mode, Side, find_sides, inputs_of

_LANE = "tree"
_Place = tuple[int, tuple[int, ...]]
"""A side, and the given terms."""


class TreeRequest(NamedTuple):
    name: str
    against: str | None
    mode: Mode
    results: Outcomes | None
    """For a tree of mistakes."""
    choice: ParagraphChoice
    sides: tuple[int, ...]
    given: tuple[int, ...]

    @property
    def places(self) -> list[_Place]:
        return [(side, self.given) for side in self.sides]


class TreeCache(QObject):
    built = Signal()
    stopped = Signal(str)
    """By Cancel, or with a sentence about what went wrong."""

    def __init__(self, session: Session, parent: QObject) -> None:
        super().__init__(parent)
        self._session = session
        self.forget()

    def forget(self) -> None:
        self._source: object = None
        self._choice: ParagraphChoice | None = None
        self._sides: tuple[Side, Side] | None = None
        self._drawings: dict[_Place, TreeDrawing] = {}
        self._true: set[_Place] = set()
        self._building: object = None

    def drawings(self, request: TreeRequest) -> list[TreeDrawing] | None:
        """One for each side that is requested; or None, and then `built` or `stopped` will follow."""
        state = self._session.state
        source = inputs_of(state), request.name, request.against, request.mode, request.results
        if self._building == (source, request):
            return None
        self.cancel()
        true = self._true if (source, request.choice) == (self._source, self._choice) else set()
        if not (missing := [place for place in request.places if place not in true]):
            return [self._drawings[place] for place in request.places]
        known = self._sides if source == self._source else None

        def job(progress: Progress) -> tuple[tuple[Side, Side], list[BuiltTree]]:
            sides = known or find_sides(
                state, request.name, request.against, request.mode, request.results, progress
            )
            return sides, [
                build_tree(state, sides[side], request.mode, request.choice, given, progress)
                for side, given in missing
            ]

        def done(result: tuple[tuple[Side, Side], list[BuiltTree]]) -> None:
            self._source, self._choice, self._sides, self._building = source, request.choice, result[0], None
            for place, built in zip(missing, result[1], strict=True):
                self._keep(place, built)
            # Only the trees that Back leads to are worth their memory.
            self._drawings = {
                place: drawing
                for place, drawing in self._drawings.items()
                if request.given[: len(place[1])] == place[1]
            }
            self._true = (true | set(missing)) & set(self._drawings)
            self.built.emit()

        self._session.worker.start(_LANE, job, done, STAGE, self._stop, self._stop)
        self._building = source, request
        return None

    def cancel(self) -> None:
        self._building = None
        self._session.worker.cancel(_LANE)

    def _keep(self, place: _Place, built: BuiltTree) -> None:
        """An edit that left the tree as it was leaves it as the user arranged it, too."""
        if place in self._drawings and self._drawings[place].built.draws_like(built):
            self._drawings[place].built = built
        else:
            self._drawings[place] = TreeDrawing(built)

    def _stop(self, error: BacaError | None = None) -> None:
        if self._building:
            self._building = None
            self.stopped.emit(str(error or ""))
