"""Each class's support, as a slider and a number, beside its figures: a table, for there may be 500."""

import math
from collections.abc import Callable
from typing import Any

import numpy as np
from PySide6.QtCore import QPointF, QRect, QRectF, Qt, Signal
from PySide6.QtGui import QKeyEvent, QMouseEvent, QPainter, QPen
from PySide6.QtWidgets import QLineEdit

from baca_gui.project.editing import commands
from baca_gui.project.measuring import curves
from baca_gui.settings import SupportRange
from baca_gui.ui.core.session import Session
from baca_gui.ui.widgets import theme
from baca_gui.ui.widgets.cells import PADDING, CellDelegate
from baca_gui.ui.widgets.columns import Column, Kind
from baca_gui.ui.widgets.table import Table
from baca_gui.ui.widgets.table_model import Index

SUPPORT = "Support"
_NUMBER_WIDTH = 32
_HANDLE = 6
_STEPS = {Qt.Key.Key_Left: -1, Qt.Key.Key_Right: 1}
_SUPPORT_TIP = (
    "A mined rule must match at least this many training documents; your own and pinned rules are exempt. "
    "Drag the slider, press Left or Right, or double-click the number."
)
_RANGE_TIP = " In START:FLOOR, the threshold drops from START as far as FLOOR to find longer rules."


def track_of(cell: QRect) -> QRect:
    return cell.adjusted(PADDING + 2, 0, -2 * PADDING - _NUMBER_WIDTH, 0)


class _SliderDelegate(CellDelegate):
    def __init__(self, table: "ClassTable") -> None:
        super().__init__(table)
        self._classes = table

    def paint(self, painter: QPainter, option: Any, index: Index) -> None:
        super().paint(painter, option, index)
        column, row = self._classes.source.cell(index)
        if column.title != SUPPORT:
            return
        track, colours = track_of(option.rect), theme.colours()
        middle, filled = track.top() + track.height() / 2, track.width() * self._classes.share(row)
        painter.save()
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.setPen(Qt.PenStyle.NoPen)
        for width, colour in ((track.width(), colours.outline), (filled, colours.accent)):
            painter.setBrush(colour)
            painter.drawRoundedRect(QRectF(track.left(), middle - 2, width, 4), 2, 2)
        painter.setPen(QPen(colours.accent, 2))
        painter.setBrush(colours.surface)
        painter.drawEllipse(QPointF(track.left() + filled, middle), _HANDLE, _HANDLE)
        painter.restore()


class ClassTable(Table):
    rules_requested = Signal(str)

    def __init__(self, session: Session) -> None:
        super().__init__("Support per class", "No class has that in its name.")
        self._session = session
        self._classes: tuple[str, ...] = ()
        self._reach = np.empty(0, int)
        self._drag: tuple[str, object] | None = None
        self.setSelectionMode(self.SelectionMode.SingleSelection)
        self._delegate = _SliderDelegate(self)
        self.setItemDelegate(self._delegate)

    @property
    def current_class(self) -> str | None:
        row = self.current_row()
        return None if row is None else self._classes[row]

    def support_of(self, label: str) -> SupportRange:
        return self._session.state.settings.thresholds.of(label)

    def share(self, row: int) -> float:
        """How far along a class's slider stands. The scale is logarithmic, since low values matter most."""
        return min(1.0, math.log(self.support_of(self._classes[row]).floor, self._reach[row]))

    def slide(self, label: str, floor: int, gesture: object) -> None:
        present = self.support_of(label)
        if floor >= 1 and floor != present.floor:
            self._session.apply(commands.set_support, label, curves.moved_to(present, floor), gesture=gesture)

    def refresh(self, search: str) -> None:
        state = self._session.state
        classes, scores, method = state.classes, state.evaluation.scores, state.settings.chosen_method
        self._classes, self._reach = classes, curves.support_reach(state)
        thresholds = state.settings.thresholds
        on = f" Measured on {state.evaluation.source.value}." if state.evaluation.fair else ""

        def figure(title: str, values: np.ndarray, known: np.ndarray, width: int, tip: str) -> Column:
            values, show = (
                np.where((known > 0) & state.evaluation.fair, values, np.nan),
                self._mistakes(title),
            )
            return Column(title, values, Kind.NUMBER, format=".0%", width=width, tip=tip + on, clicked=show)

        support = Column(
            SUPPORT,
            lambda row: str(thresholds.of(classes[row])),
            Kind.NUMBER,
            width=120,
            tip=_SUPPORT_TIP + (_RANGE_TIP if method.support == "range" else ""),
            sort_keys=lambda: np.array([thresholds.of(name).floor for name in classes]),
            edit=self._type_support,
            editor=lambda _: QLineEdit(),
        )
        columns = [
            Column("Class", classes, Kind.CLASS, stretch=True),
            *([] if method.support == "none" else [support]),
            Column(
                "Rules",
                curves.rule_counts(state.model),
                Kind.NUMBER,
                width=54,
                tip="The class's rules that are switched on. Click to list them.",
                clicked=lambda row: self.rules_requested.emit(classes[row]),
            ),
            figure(
                "Prec.", scores.precision, scores.predicted, 50, "Precision: how often this label is right."
            ),
            figure(
                "Recall",
                scores.recall,
                scores.actual,
                54,
                "Recall: how many of the class's documents get it.",
            ),
            figure("F1", scores.f1, scores.actual + scores.predicted, 50, "F1: precision and recall in one."),
        ]
        shown = np.array([search.casefold() in name.casefold() for name in classes], bool)
        self.set_columns(columns, np.array(classes), shown=shown)
        if self.current_row() is None:
            self.select_rows(self.shown_rows()[:1])

    def _type_support(self, row: int, typed: str) -> None:
        self._session.apply(commands.set_support, self._classes[row], SupportRange.parse(typed))

    def _mistakes(self, figure: str) -> Callable[[int], None]:
        def show(row: int) -> None:
            evaluation, name = self._session.state.evaluation, self._classes[row]
            actual, given = evaluation.examples.truth[:, row], evaluation.predictions.chosen[:, row]
            title, documents = {
                "Prec.": (f"Labelled “{name}” by the rules", given),
                "Recall": (f"Documents of “{name}”", actual),
                "F1": (f"Mistakes about “{name}”", actual != given),
            }[figure]
            rows = np.flatnonzero(documents)
            mistakes_first = np.argsort((actual == given)[rows], kind="stable")
            self._session.show_documents(title, evaluation.rows[rows[mistakes_first]])

        return show

    def _on_slider(self, event: QMouseEvent) -> int | None:
        point = event.position().toPoint()
        index = self.indexAt(point)
        if not index.isValid() or event.button() != Qt.MouseButton.LeftButton:
            return None
        column, row = self.source.cell(index)
        on_track = point.x() <= track_of(self.visualRect(index)).right() + _HANDLE
        return row if column.title == SUPPORT and on_track else None

    def _track(self, row: int) -> QRect:
        return track_of(self.visualRect(self.index_of(row, SUPPORT)))

    def _follow(self, event: QMouseEvent) -> None:
        if self._drag and self._drag[0] in self._classes:
            label, gesture = self._drag
            row = self._classes.index(label)
            track = self._track(row)
            share = min(1.0, max(0.0, (event.position().x() - track.left()) / track.width()))
            self.slide(label, round(float(self._reach[row]) ** share), gesture)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        super().mousePressEvent(event)
        if (row := self._on_slider(event)) is not None:
            self._drag, track = (self._classes[row], object()), self._track(row)
            # Taking hold of the handle moves nothing yet.
            if abs(event.position().x() - track.left() - track.width() * self.share(row)) > _HANDLE:
                self._follow(event)

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        if self._on_slider(event) is None:
            super().mouseDoubleClickEvent(event)
        else:
            self.mousePressEvent(event)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if self._drag and event.buttons() & Qt.MouseButton.LeftButton:
            self._follow(event)
        else:
            super().mouseMoveEvent(event)

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        self._drag = None
        super().mouseReleaseEvent(event)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        index, label = self.currentIndex(), self.current_class
        on_slider = index.isValid() and self.source.columns[index.column()].title == SUPPORT
        if (
            label
            and on_slider
            and event.key() in _STEPS
            and not event.modifiers() & Qt.KeyboardModifier.ControlModifier
        ):
            floor = self.support_of(label).floor + _STEPS[Qt.Key(event.key())]
            self.slide(label, floor, ("arrow keys", label))
        else:
            super().keyPressEvent(event)
