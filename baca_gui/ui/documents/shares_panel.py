"""Class shares in all, by period or by any column: for a classified file, and for the corpus."""

from collections.abc import Callable, Mapping, Sequence
from typing import NamedTuple

import numpy as np
from PySide6.QtCore import Signal

from baca_gui.corpus.cells import unique_names
from baca_gui.corpus.dates import ORDERS, AmbiguousDates, looks_like_dates
from baca_gui.progress import Progress
from baca_gui.project.measuring.sampling import OFFER
from baca_gui.project.measuring.shares import Documents, Shares, shares
from baca_gui.project.state import State
from baca_gui.serving import class_counts
from baca_gui.ui.core.measurement import Measurement, model_key
from baca_gui.ui.core.page import Page
from baca_gui.ui.core.session import Session
from baca_gui.ui.documents.share_plot import NO_LABEL, SharePlot
from baca_gui.ui.widgets.columns import Column, Kind
from baca_gui.ui.widgets.layout import STRETCH, Splitter, row
from baca_gui.ui.widgets.panels import Banner
from baca_gui.ui.widgets.pickers import Choice, ClassPicker
from baca_gui.ui.widgets.plain import Button, ElidedLabel, Label, isolated, shortened
from baca_gui.ui.widgets.table import Table

Cells = Mapping[str, Sequence[str]]
Source = Callable[[State, Progress], Documents]
_INTERVAL_TIP = "Of the 95% interval, which includes the uncertainty in the error rates"


class Way(NamedTuple):
    """A column to group by, and the period if it is read as dates."""

    column: str = ""
    period: str = ""

    @property
    def title(self) -> str:
        return self.period or self.column


class SharesPanel(Page):
    """A subclass calls `show_shares` in its `refresh`."""

    needs_model = False
    opened = Signal(str, object)
    """What a clicked count stands for, and its rows."""

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self._cells: Cells | None = None
        self._ways = [Way()]
        self._asked: object = None
        self._shown: tuple[Shares, Way] | None = None
        self.measurement = Measurement[tuple[Shares, Way] | AmbiguousDates](
            session, self, "Working out the shares", self._key, shows_errors=True
        )
        self.by = Choice("Shares by", on_pick=self._group_anew)
        self.by.setSizeAdjustPolicy(Choice.SizeAdjustPolicy.AdjustToContents)
        self.order = Choice("Order of day and month", {"": "Choose the order…"} | ORDERS, "", self.invalidate)
        self.picker = ClassPicker("All classes", "Class to show")
        self.note = ElidedLabel(role="muted")
        self.notice = Banner(closable=False)
        self.plot = SharePlot()
        self.table = Table("Class shares", "")
        self._exports = (
            Button("Save picture…", self.plot.export, icon="image-outline"),
            Button("Export shares…", self.table.export, icon="tray-arrow-down"),
        )
        self.set_content(
            row(Label("By"), self.by, self.order, self.picker, STRETCH, *self._exports),
            self.notice,
            (Splitter("shares", (self.plot, 1), (self.table, 1), vertical=True), 1),
            self.note,
            margin=0,
        )
        self.plot.share_clicked.connect(self._open)
        self.picker.picked.connect(self.invalidate)
        self.measurement.changed.connect(self.invalidate)

    def _key(self, state: State) -> object:
        return model_key(state), state.working, self._asked

    def show_shares(self, cells: Cells, source: Source, version: object = None) -> None:
        """`version` is another whenever `source` would give other documents for the same project."""
        if cells is not self._cells:
            self._offer(cells)
        way, order = self._ways[self.by.currentIndex()], self.order.currentData()
        self._asked = way, order, version

        def measure(state: State, progress: Progress) -> tuple[Shares, Way] | AmbiguousDates:
            documents = source(state, progress)
            labels = documents.labels
            if way.period:
                try:
                    counts = class_counts.by_period(labels, cells[way.column], *way, order, progress)
                except AmbiguousDates as question:
                    return question
            elif way.column:
                counts = class_counts.by_value(labels, cells[way.column], progress)
            else:
                counts = class_counts.in_all(labels)
            return shares(documents, counts, state.classes, bool(way.period), progress), way

        self.measurement.keep_up(measure)
        found = self.measurement.fresh
        self._show(found if isinstance(found, tuple) else None)
        if isinstance(found, AmbiguousDates) or self.measurement.error:
            self.notice.say(str(found or self.measurement.error), warning=True)
            self.order.setVisible(found is not None or bool(order))

    def _offer(self, cells: Cells) -> None:
        before, self._cells = self._ways[self.by.currentIndex()], cells
        dated = [name for name in cells if looks_like_dates(cells[name])]
        self._ways = [Way(), *(Way(name, each) for name in dated for each in class_counts.PERIODS)]
        self._ways += map(Way, cells)
        self.by.clear()
        self.by.addItem("Class only")
        self.by.addItems([shortened(" of ".join(filter(None, way[::-1])), 40) for way in self._ways[1:]])
        self.by.setCurrentIndex(self._ways.index(before) if before in self._ways else 0)
        self._forget_order()

    def _forget_order(self) -> None:
        self.order.setCurrentIndex(0)
        self.order.hide()

    def _group_anew(self) -> None:
        self._forget_order()
        self.table.sort_by(None)
        self.invalidate()

    def _show(self, shown: tuple[Shares, Way] | None) -> None:
        self._shown = shown
        for button in self._exports:
            button.setEnabled(shown is not None)
        if shown is None:
            self.notice.say("")
            self.note.setText("Working out the shares…" if self.measurement.stale else "")
            self.plot.draw(None)
            self.table.set_columns([])
            return
        found, way = shown
        self.picker.set_classes(sorted(filter(None, found.classes)))
        self._explain(found)
        self.plot.draw(found, way.title, bool(way.period), self.picker.current())
        self.table.set_columns(self._columns(found, way.title))

    def _explain(self, found: Shares) -> None:
        documents = found.documents
        offer = OFFER if documents.to_sample else "", self.session.label_checks
        notes = ["Click a count for its documents."]
        if found.estimate is None and not found.exact:
            self.notice.say(
                f"These shares are not corrected for errors. {documents.note}", *offer, warning=True
            )
        elif documents.to_sample:
            self.notice.say(f"{documents.note} {found.outlook}".strip(), *offer)
        else:
            self.notice.say("")
            notes.insert(0, documents.note)
        if found.estimate and (left := int(np.isnan(found.estimate.best).all(axis=1).sum())):
            notes.insert(0, f"There are too many groups to correct: {left:,} are only counted.")
        if found.counted.sum() > len(documents.labels):
            notes.append("A document with several labels counts under each.")
        self.note.setText(" ".join(notes))

    def _columns(self, found: Shares, title: str) -> list[Column]:
        """A row for each class in each group, as plotting and statistics programs take them."""
        counts, estimate, only = found.counts, found.estimate, self.picker.current()
        listed = (found.counted > 0) | (estimate is not None and ~np.isnan(estimate.best))
        listed &= (counts.sizes[:, None] > 0) & [only in (None, name) for name in found.classes]
        groups, labels = cells = np.nonzero(listed)
        names = np.array([name or None for name in found.classes], object)[labels]

        def share(name: str, numbers: np.ndarray, tip: str) -> Column:
            return Column(
                name, found.of(numbers)[cells].round(5), Kind.NUMBER, format=".1%", tip=tip, width=96
            )

        def open_class(line: int) -> None:
            self._open(int(groups[line]), found.classes[labels[line]])

        columns = [Column("Class", names, Kind.CLASS, blank=NO_LABEL, stretch=True)]
        if estimate:
            columns += [
                share("Share", estimate.best, "Corrected for the errors that the rules are known to make"),
                share("Low", estimate.low, _INTERVAL_TIP),
                share("High", estimate.high, _INTERVAL_TIP),
            ]
        columns += [
            share("Share" if found.exact else "Raw share", found.counted, "By the labels as they stand"),
            Column("Counted", found.counted[cells], Kind.NUMBER, clicked=open_class),
            Column(
                "Out of", counts.sizes[groups], Kind.NUMBER, clicked=lambda line: self._open(groups[line])
            ),
        ]
        if title:
            name = unique_names([*(each.title for each in columns), title])[-1]
            columns.insert(0, Column(name, np.array(counts.groups, object)[groups], width=140))
        return columns

    def _open(self, group: int, label: str | None = None) -> None:
        assert self._shown is not None
        counts, title = self._shown[0].counts, self._shown[1].title
        parts = [f"{isolated(title)}: {isolated(counts.groups[group])}"] if title else []
        if label is not None:
            parts.append(f"Class: {isolated(label)}" if label else "No label")
        rows = counts.rows(group, None if label is None else [label])
        self.opened.emit(shortened(" · ".join(parts) or counts.groups[group], 200), rows)
