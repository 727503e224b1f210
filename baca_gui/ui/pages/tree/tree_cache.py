"""The drawings that the page has asked for, built on the worker and kept until their inputs change."""

from typing import NamedTuple

from PySide6.QtCore import QObject

from baca_gui.progress import Progress
from baca_gui.project.state import State
from baca_gui.ui.core.measurement import Measurement
from baca_gui.ui.core.session import Session
from baca_gui.ui.pages.tree.building import STAGE, BuiltTree, ParagraphChoice, build_tree
from baca_gui.ui.pages.tree.drawing import TreeDrawing
from baca_gui.ui.pages.tree.results import Outcomes
from baca_gui.ui.pages.tree.sides import Mode, Side, find_sides, inputs_of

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


class _Built(NamedTuple):
    """Trees that share their sides and their paragraph."""

    source: object
    choice: ParagraphChoice
    sides: tuple[Side, Side]
    trees: dict[_Place, BuiltTree]


class TreeCache(Measurement[_Built]):
    def __init__(self, session: Session, owner: QObject) -> None:
        super().__init__(
            session, owner, STAGE, lambda state: (inputs_of(state), self._request), True, "It was cancelled."
        )
        self._request: TreeRequest | None = None
        self._drawings: dict[_Place, TreeDrawing] = {}

    def forget(self) -> None:
        super().forget()
        self._drawings = {}

    def drawings(self, request: TreeRequest) -> list[TreeDrawing] | None:
        """One for each side that is requested; or None, and then `changed` will follow."""
        self._request, last = request, self.value
        source = inputs_of(self._session.state), request.name, request.against, request.mode, request.results
        sides = last.sides if last and last.source == source else None
        known = last.trees if last and sides and last.choice == request.choice else {}
        if known.keys() >= set(request.places):
            self.cancel()
            self._drawings = {place: drawing for place, drawing in self._drawings.items() if place in known}
            return [self._drawing(place, known[place]) for place in request.places]

        def job(state: State, progress: Progress) -> _Built:
            found = sides or find_sides(
                state, request.name, request.against, request.mode, request.results, progress
            )
            # Only the trees that Back leads to are worth their memory.
            trees = {
                place: tree for place, tree in known.items() if request.given[: len(place[1])] == place[1]
            }
            for side, given in set(request.places) - set(trees):
                trees[side, given] = build_tree(
                    state, found[side], request.mode, request.choice, given, progress
                )
            return _Built(source, request.choice, found, trees)

        self.keep_up(job, before_refit=True)
        return None

    def _drawing(self, place: _Place, built: BuiltTree) -> TreeDrawing:
        """An edit that left the tree as it was leaves it as the user arranged it, too."""
        drawing = self._drawings.get(place)
        if drawing and (drawing.built is built or drawing.built.draws_like(built)):
            drawing.built = built
        else:
            drawing = self._drawings[place] = TreeDrawing(built)
        return drawing
