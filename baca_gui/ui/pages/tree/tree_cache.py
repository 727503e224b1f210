"""The figures that the page has asked for, grown on the worker and kept for as long as they are true."""

from typing import NamedTuple

from PySide6.QtCore import QObject, Signal

from baca_gui.errors import BacaError
from baca_gui.progress import Progress
from baca_gui.ui.core.session import Session
from baca_gui.ui.pages.tree.building import STAGE, Cut, Grown, Side, find_sides, grow, inputs_of
from baca_gui.ui.pages.tree.drawing import Figure

_LANE = "tree"
_Place = tuple[int, tuple[int, ...]]
"""A side, and the given terms."""


class Wish(NamedTuple):
    name: str
    against: str | None
    cut: Cut
    sides: tuple[int, ...]
    given: tuple[int, ...]

    @property
    def places(self) -> list[_Place]:
        return [(side, self.given) for side in self.sides]


class Grove(QObject):
    grown = Signal()
    stopped = Signal(str)
    """By Cancel, or with a sentence about what went wrong."""

    def __init__(self, session: Session, parent: QObject) -> None:
        super().__init__(parent)
        self._session = session
        self.forget()

    def forget(self) -> None:
        self._source: object = None
        self._cut: Cut | None = None
        self._sides: tuple[Side, Side] | None = None
        self._figures: dict[_Place, Figure] = {}
        self._true: set[_Place] = set()
        self._growing: object = None

    def figures(self, wish: Wish) -> list[Figure] | None:
        """One for each side that is wished for; or None, and then `grown` or `stopped` will follow."""
        state = self._session.state
        source = inputs_of(state), wish.name, wish.against
        if self._growing == (source, wish):
            return None
        self._growing = None
        self._session.worker.cancel(_LANE)
        true = self._true if (source, wish.cut) == (self._source, self._cut) else set()
        if not (missing := [place for place in wish.places if place not in true]):
            return [self._figures[place] for place in wish.places]
        known = self._sides if source == self._source else None

        def job(progress: Progress) -> tuple[tuple[Side, Side], list[Grown]]:
            sides = known or find_sides(state, wish.name, wish.against, progress)
            return sides, [grow(state, sides, side, wish.cut, given, progress) for side, given in missing]

        def done(result: tuple[tuple[Side, Side], list[Grown]]) -> None:
            self._source, self._cut, self._sides, self._growing = source, wish.cut, result[0], None
            for place, grown in zip(missing, result[1], strict=True):
                self._keep(place, grown)
            # Only the trees that Back leads to are worth their memory.
            self._figures = {
                place: figure
                for place, figure in self._figures.items()
                if wish.given[: len(place[1])] == place[1]
            }
            self._true = (true | set(missing)) & set(self._figures)
            self.grown.emit()

        self._session.worker.start(_LANE, job, done, STAGE, self._stop, self._stop)
        self._growing = source, wish
        return None

    def _keep(self, place: _Place, grown: Grown) -> None:
        """An edit that left the tree as it was leaves it as the user arranged it, too."""
        if place in self._figures and self._figures[place].grown.draws_like(grown):
            self._figures[place].grown = grown
        else:
            self._figures[place] = Figure(grown)

    def _stop(self, error: BacaError | None = None) -> None:
        if self._growing:
            self._growing = None
            self.stopped.emit(str(error or ""))
