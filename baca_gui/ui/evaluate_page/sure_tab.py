"""Deciding only when sure: a target precision, and how many documents it leaves for a person."""

from functools import partial

import pyqtgraph as pg
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QDoubleSpinBox

from baca_gui.evaluation.abstention import FEWEST_DECIDED, Cut
from baca_gui.evaluation.metrics import interval
from baca_gui.project.commands import set_min_margin
from baca_gui.project.experiments import Sureness, sureness
from baca_gui.project.headlines import span
from baca_gui.ui import theme
from baca_gui.ui.evaluate_page.controls import ResultArea, fitting_plot
from baca_gui.ui.evaluate_page.results import Measurement, key_without_margin, show_counted
from baca_gui.ui.page import Page
from baca_gui.ui.session import Session
from baca_gui.ui.widgets.layout import STRETCH, Card, column, row
from baca_gui.ui.widgets.plain import Button, IconButton, Label, Link, set_tip
from baca_gui.wording import counted


class SureTab(Page):
    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.measurement = Measurement(session, self, "", key_without_margin)
        self.target = QDoubleSpinBox(decimals=1, minimum=50, maximum=100, value=95, suffix="%")
        self.target.setAccessibleName("Target precision")
        set_tip(self.target, "How many of the documents that are routed automatically should be right")
        self.headline = Label(role="title", wrap=True)
        self.links = [Link() for _ in range(3)]
        self._expect = Label(wrap=True)
        self._why = Label(role="muted", wrap=True)
        self._now = Label(role="muted", wrap=True)
        self._apply = Button("Apply", primary=True, tip="Classify and baca predict will obey it")
        self._lift = Button("Decide on every document", lambda: session.apply(set_min_margin, 0.0))
        self.plot = fitting_plot("Precision by share routed", "Routed automatically (%)", "Precision (%)")
        card = Card(
            "",
            row(Label("Target precision"), self.target, STRETCH),
            self.headline,
            column(*self.links, gap=0),
            self._expect,
            self._why,
            row(self._apply, self._lift, STRETCH),
            self._now,
            STRETCH,
        )
        caption = Label("The surest documents first. The band is the 95% interval.", "muted")
        save = IconButton("image-outline", "Save the plot as a picture…", self.plot.export)
        self._area = ResultArea(row((card, 2), (Card("", row(caption, STRETCH, save), (self.plot, 1)), 3)))
        self.set_content((self._area, 1), margin=0)
        self.target.valueChanged.connect(self.invalidate)
        self.measurement.changed.connect(self.invalidate)

    def refresh(self) -> None:
        self.measurement.keep_up(sureness)
        if not self._area.present(self.measurement, "Measuring…", "How sure the rules are of each document."):
            return
        self._area.show_content()
        found: Sureness = self.measurement.value
        cut, margin = (
            found.tradeoff.reaching(self.target.value() / 100),
            self.session.state.settings.min_margin,
        )
        self._describe(found, cut)
        self._draw(found, cut)
        self._apply.setText("Applied" if cut and margin and cut.margin == margin else "Apply")
        self._apply.setEnabled(cut is not None and cut.margin != margin and not self.measurement.stale)
        self._apply.on_click = cut and partial(self.session.apply, set_min_margin, cut.margin)
        self._lift.setVisible(bool(margin))
        now = found.tradeoff.at(margin)
        applied = f"a least margin of {margin:g}" if margin else "no least margin"
        cost = " Accuracy is lower meanwhile, because it counts the rest as wrong." if margin else ""
        self._now.setText(f"Now, with {applied}, {now.share:.0%} are routed at {now.precision:.1%}.{cost}")

    def _describe(self, found: Sureness, cut: Cut | None) -> None:
        figures, tradeoff = found
        for part in (*self.links, self._why):
            part.setVisible(cut is not None)
        if cut is None:
            self.headline.setText(f"{self.target.value():g}% is out of reach")
            self._expect.setText(
                f"No margin gives it on at least {FEWEST_DECIDED} of the {figures.source.value}. "
                "Lower the target, improve the rules, or label more documents."
            )
            return
        self.headline.setText(f"Routes {cut.share:.0%} automatically at {cut.precision:.1%}")
        decided = tradeoff.decided(cut.margin)
        wrong, left = decided & ~tradeoff.right, ~decided
        groups = (
            (f"{counted(cut.decided, 'document')} routed automatically", "routed automatically", decided),
            (f"{wrong.sum():,} of them wrongly", "routed wrongly", wrong),
            (f"{left.sum():,} left for a person", "left for a person", left),
        )
        for link, (text, words, chosen) in zip(self.links, groups, strict=True):
            link.setText(text)
            link.setEnabled(bool(chosen.any()))
            title = f"Documents {words}"
            link.on_click = partial(show_counted, self.session, figures, title, figures.rows[chosen])
        self._expect.setText(f"On new documents, expect {span(*tradeoff.to_expect(cut.margin))}.")
        why = f"Measured on {figures.source.value}, the 95% interval is {span(*cut.interval)}."
        unfamiliar = tradeoff.unfamiliar_at(cut.margin)
        if unfamiliar.decided >= FEWEST_DECIDED and unfamiliar.precision < cut.precision:
            why += (
                f" The quarter that are least like any training document reach {unfamiliar.precision:.1%}."
                " As topics change, more documents are of that kind."
            )
        self._why.setText(why)

    def _draw(self, found: Sureness, cut: Cut | None) -> None:
        colours, target = theme.colours(), self.target.value()
        decided, right = found.tradeoff.points()
        self.plot.clear()
        if not len(decided):
            return
        share, precision = 100 * decided / len(found.tradeoff.right), 100 * right / decided
        low, high = (pg.PlotDataItem(share, 100 * bound) for bound in interval(right, decided))
        self.plot.addItem(pg.FillBetweenItem(low, high, theme.tint(colours.accent, 0.15)))
        self.plot.plot(share, precision, pen=pg.mkPen(colours.accent, width=2))
        self.plot.addLine(y=target, pen=pg.mkPen(colours.muted, style=Qt.PenStyle.DashLine))
        if cut:
            point = [100 * cut.share], [100 * cut.precision]
            self.plot.plot(
                *point, symbol="o", symbolSize=11, symbolBrush=colours.text, symbolPen=colours.surface
            )
        self.plot.setRange(
            xRange=(0, 100), yRange=(max(0, min(precision.min(), target) - 3), 100), padding=0.03
        )
