"""The positive and the negative tree, of which one or both show, and what is done to both at once."""

from functools import partial

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QWidget

from baca_gui.learning.tfp.tree import ROOT
from baca_gui.ui.pages.tree.canvas import Canvas
from baca_gui.ui.pages.tree.drawing import TreeDrawing
from baca_gui.ui.pages.tree.pane import Pane
from baca_gui.ui.pages.tree.sides import POSITIVE
from baca_gui.ui.widgets.layout import row
from baca_gui.ui.widgets.plain import Handler


class Panes(QWidget):
    activated = Signal()

    def __init__(self, go_back: Handler) -> None:
        super().__init__()
        self.both = Pane("Positive tree", go_back), Pane("Negative tree", go_back)
        self.sides: tuple[int, ...] = (POSITIVE,)
        self._active = POSITIVE
        self.setLayout(row(*((pane, 1) for pane in self.both)))
        for side, pane in enumerate(self.both):
            pane.canvas.entered.connect(partial(self._activate, side))

    @property
    def active(self) -> Pane:
        """The one that the lists and the breadcrumb are about."""
        return self.both[self._active]

    @property
    def drawings(self) -> list[TreeDrawing]:
        """The drawings of the panes that show one."""
        return [canvas.drawing for canvas in self._canvases() if canvas.drawing]

    def arrange(self, sides: tuple[int, ...]) -> None:
        self.sides = sides
        self._active = self._active if self._active in sides else sides[0]
        for side, pane in enumerate(self.both):
            pane.setVisible(side in sides)
            if side not in sides:
                pane.show_drawing(None)

    def show_drawings(self, drawings: list[TreeDrawing]) -> int | None:
        """One for each side that shows. Returns the step of the construction, which they then share."""
        step = max((each.step for each in drawings if each.step is not None), default=None)
        for side, drawing in zip(self.sides, drawings, strict=True):
            if drawing.step is None and step is not None:
                drawing.go_to_step(step)
            self.both[side].show_drawing(drawing)
        self._activate(self._active)
        return step

    def clear(self) -> None:
        for pane in self.both:
            pane.show_drawing(None)

    def pick(self, terms: tuple[int, ...]) -> None:
        for canvas in self._canvases():
            canvas.pick(terms)

    def go_to_step(self, step: int | None) -> None:
        for drawing in self.drawings:
            drawing.go_to_step(step)
            drawing.untouched = False
        self.update()

    def zoom_by(self, factor: float) -> None:
        for canvas in self._canvases():
            canvas.zoom_by(factor)

    def fit(self) -> None:
        for canvas in self._canvases():
            canvas.fit()

    def start_over(self) -> None:
        for canvas in self._canvases():
            canvas.start_over()

    def open_everything(self) -> None:
        for canvas in self._canvases():
            canvas.select(ROOT)
            canvas.unfold_all()
            canvas.frame()

    def _canvases(self) -> list[Canvas]:
        return [self.both[side].canvas for side in self.sides]

    def _activate(self, side: int) -> None:
        self._active = side
        for pane in self.both:
            pane.set_active(pane is self.active)
        self.activated.emit()
