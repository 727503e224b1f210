"""Class counts in all, by month or by any carried column."""

import numpy as np
from PySide6.QtCore import Signal

from baca_gui.corpus.cells import unique_names
from baca_gui.corpus.dates import ORDERS, AmbiguousDates, looks_like_dates
from baca_gui.errors import BacaError
from baca_gui.progress import Progress
from baca_gui.serving import class_counts
from baca_gui.serving.class_counts import GroupCounts
from baca_gui.ui.core.page import Page
from baca_gui.ui.core.session import Session
from baca_gui.ui.pages.classify.bars import NO_LABEL, CountBars
from baca_gui.ui.pages.classify.results import Results
from baca_gui.ui.widgets.columns import Column, Kind
from baca_gui.ui.widgets.layout import STRETCH, Splitter, row
from baca_gui.ui.widgets.panels import Banner
from baca_gui.ui.widgets.pickers import Choice
from baca_gui.ui.widgets.plain import Button, Label, isolated, shortened
from baca_gui.ui.widgets.table import Table
from baca_gui.wording import listed

_LANE = "class counts"


class CountsTab(Page):
    needs_model = False
    opened = Signal(str, object)
    """What a clicked count stands for, and its rows."""

    def __init__(self, session: Session, results: Results) -> None:
        super().__init__(session)
        self._results = results
        self._carried: dict[str, list[str]] | None = None
        # A column's name and whether it is read as months, for each entry after the first.
        self._ways: list[tuple[str, bool]] = []
        self._tally: GroupCounts | None = None
        self._title = ""
        self.by = Choice("Count by", on_pick=self._count_anew)
        self.by.setSizeAdjustPolicy(Choice.SizeAdjustPolicy.AdjustToContents)
        self.order = Choice("Order of day and month", {"": "Choose the order…"} | ORDERS, "", self.invalidate)
        self.note = Label(role="muted")
        self.notice = Banner(closable=False)
        self.plot = CountBars()
        self.plot.bar_clicked.connect(self._open)
        self.table = Table("Class counts", "")
        self._exports = (
            Button("Save picture…", self.plot.export, icon="image-outline"),
            Button("Export counts…", self.table.export, icon="tray-arrow-down"),
        )
        self.set_content(
            row(Label("Count by"), self.by, self.order, self.note, STRETCH, *self._exports),
            self.notice,
            (Splitter("counts", (self.plot, 1), (self.table, 1)), 1),
            margin=0,
        )
        results.changed.connect(self.invalidate)

    def refresh(self) -> None:
        classified, labels = self._results.classified, self._results.labels
        if classified is None:
            return
        if classified.carried is not self._carried:
            self._offer(classified.carried)
        name, months = self._ways[self.by.currentIndex() - 1] if self.by.currentIndex() else ("", False)
        order = self.order.currentData()

        def count(progress: Progress) -> GroupCounts:
            if months:
                return class_counts.by_month(labels, classified.carried[name], name, order, progress)
            return (
                class_counts.by_value(labels, classified.carried[name], progress)
                if name
                else class_counts.in_all(labels)
            )

        several = ", and one with several labels counts under each" if classified.model.multi_label else ""
        self.note.setText(f"Click a count for its documents. Corrections are included{several}.")
        self.session.worker.start(
            _LANE,
            count,
            lambda tally: self._show(tally, "Month" if months else name, months),
            failed=self._refuse,
        )

    def _offer(self, carried: dict[str, list[str]]) -> None:
        self._carried = carried
        self._ways = [(name, True) for name, cells in carried.items() if looks_like_dates(cells)]
        self._ways += [(name, False) for name in carried]
        self.by.clear()
        self.by.addItem("Class only")
        self.by.addItems(
            [shortened(f"Month of {name}" if months else name, 40) for name, months in self._ways]
        )
        self._forget_order()
        self._show(None)

    def _forget_order(self) -> None:
        self.order.setCurrentIndex(0)
        self.order.hide()

    def _count_anew(self) -> None:
        self._forget_order()
        self.table.sort_by(None)
        self.invalidate()

    def _refuse(self, error: BacaError) -> None:
        self._show(None)
        self.notice.say(str(error), warning=True)
        if isinstance(error, AmbiguousDates):
            self.order.show()

    def _show(self, tally: GroupCounts | None, title: str = "", months: bool = False) -> None:
        self._tally, self._title = tally, title
        self.notice.say("")
        self.plot.draw(tally, title, months)
        self.table.set_columns(
            [] if tally is None else self._by_group(tally) if title else self._by_class(tally)
        )
        for button in self._exports:
            button.setEnabled(tally is not None)

    def _by_class(self, tally: GroupCounts) -> list[Column]:
        counts = tally.counts[0]
        return [
            Column(
                "Class", [name or None for name in tally.classes], Kind.CLASS, blank=NO_LABEL, stretch=True
            ),
            Column(
                "Documents", counts, Kind.NUMBER, clicked=lambda place: self._open(0, [tally.classes[place]])
            ),
            Column("Share", counts / np.maximum(1, tally.sizes), Kind.NUMBER, format=".1%"),
        ]

    def _by_group(self, tally: GroupCounts) -> list[Column]:
        first, total, *titles = unique_names(
            [self._title, "Documents", *(n or NO_LABEL for n in tally.classes)]
        )

        def counts_of(place: int) -> Column:
            counts = tally.counts[:, place]
            return Column(
                titles[place],
                counts,
                Kind.NUMBER,
                tone=lambda group: "" if counts[group] else "muted",
                clicked=lambda group: self._open(group, [tally.classes[place]]),
            )

        sizes = Column(total, tally.sizes, Kind.NUMBER, clicked=self._open)
        return [Column(first, tally.groups), sizes, *map(counts_of, range(len(titles)))]

    def _open(self, group: int, classes: list[str] | None = None) -> None:
        assert self._tally is not None
        parts = [f"{isolated(self._title)}: {isolated(self._tally.groups[group])}"] if self._title else []
        if classes:
            parts.append(f"Class: {listed(map(isolated, classes), 3)}" if all(classes) else "No label")
        self.opened.emit(shortened(" · ".join(parts), 200), self._tally.rows(group, classes))
