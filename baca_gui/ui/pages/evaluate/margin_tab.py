"""Deciding only when sure: a target precision, and how many documents it leaves for a person."""

from functools import partial

import numpy as np
import pyqtgraph as pg
from numpy.typing import NDArray
from PySide6.QtCore import QSignalBlocker, Qt
from PySide6.QtWidgets import QDoubleSpinBox

from baca_gui.evaluation import label_noise
from baca_gui.evaluation.abstention import MIN_DECIDED, MarginCut, Tradeoff
from baca_gui.evaluation.metrics import interval
from baca_gui.evaluation.results import Evaluation
from baca_gui.evaluation.target_precision import out_of_reach
from baca_gui.project.editing.commands import decide_on_all, set_target_precision
from baca_gui.project.labelling.queue import wants_checks
from baca_gui.project.measuring.experiments import MarginCurve, margin_curve
from baca_gui.project.measuring.sampling import candidates
from baca_gui.project.measuring.score_lines import margin_facts, span
from baca_gui.settings import MAX_MARGIN
from baca_gui.ui.core.checks import CHECK_LABELS, check_labels
from baca_gui.ui.core.measurement import Measurement, key_without_margin
from baca_gui.ui.core.page import Page
from baca_gui.ui.core.session import Session
from baca_gui.ui.pages.evaluate.controls import ResultArea, fitting_plot, show_counted
from baca_gui.ui.widgets import theme
from baca_gui.ui.widgets.layout import STRETCH, Card, column, row
from baca_gui.ui.widgets.panels import Banner
from baca_gui.ui.widgets.plain import Button, IconButton, Label, Link, set_tip
from baca_gui.wording import counted


class MarginTab(Page):
    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.measurement = Measurement[MarginCurve](session, self, "", key_without_margin, shows_errors=True)
        self.target = QDoubleSpinBox(decimals=1, minimum=50, maximum=99.9, value=95, suffix="%")
        self.target.setAccessibleName("Target precision")
        set_tip(self.target, "How many of the documents that are routed automatically should be right")
        self.headline = Label(role="title", wrap=True)
        self.links = [Link() for _ in range(3)]
        self._expect = Label(wrap=True)
        self._why = Label(role="muted", wrap=True)
        self._now = Label(role="muted", wrap=True)
        self._apply = Button("Apply", primary=True, tip="Classify and baca predict will obey it")
        self._lift = Button("Decide on every document", lambda: session.apply(decide_on_all))
        self._wrong_share = Measurement[float](session, self, key=lambda state: state.dataset)
        self._checking = Banner(closable=False)
        self._examples = Label(role="muted")
        self._targets: object = None
        self.plot = fitting_plot("Precision by share routed", "Routed automatically (%)", "Precision (%)")
        card = Card(
            "",
            row(Label("Target precision"), self.target, Label("for all classes"), STRETCH),
            self.headline,
            self._expect,
            self._why,
            column(self._examples, *self.links, gap=0),
            row(self._apply, self._lift, STRETCH),
            self._now,
            STRETCH,
        )
        caption = Label("The surest documents first. The band is the 95% interval.", "muted")
        save = IconButton("image-outline", "Save the plot as a picture…", self.plot.export)
        self._area = ResultArea(row((card, 2), (Card("", row(caption, STRETCH, save), (self.plot, 1)), 3)))
        self.set_content(self._checking, (self._area, 1), margin=0)
        self.target.valueChanged.connect(self.invalidate)
        self.measurement.changed.connect(self.invalidate)
        self._wrong_share.changed.connect(self.invalidate)

    def reset(self) -> None:
        self._targets = None

    def refresh(self) -> None:
        state = self.session.state
        self._follow_targets()
        self.measurement.keep_up(margin_curve)
        self._lift.setVisible(state.settings.abstains)
        self._checking.hide()
        if not self._area.present(self.measurement, "Measuring…", "How sure the rules are of each document."):
            if self.measurement.error and state.settings.abstains:
                self._area.show_advice(
                    "This cannot be measured", self.measurement.error, self._lift.text(), self._lift.on_click
                )
            return
        self._area.show_content(" ".join(() if state.pending else out_of_reach(state.settings, state.model)))
        found = self.measurement.value
        assert found is not None
        target = round(self.target.value() / 100, 3)
        wanted = state.settings.with_target(None, target)
        scope = None, [name for name, _ in (*wanted.class_precision, *wanted.class_recall)]
        evidence = found.evidence.given(*scope)
        tradeoff, margin = evidence.tradeoffs[0], evidence.margin_for(target, wanted.min_margin)
        cut = tradeoff.at(margin) if margin < MAX_MARGIN else None
        self._describe(tradeoff, cut)
        self._offer_checks(target, cut)
        self._link(found.evaluation, found.evidence.classes_meant(*scope), cut)
        self._draw(tradeoff, cut)
        applied = wanted == state.settings
        self._apply.setText("Applied" if applied else "Apply")
        self._apply.setEnabled(cut is not None and not applied and not self.measurement.stale)
        self._apply.on_click = partial(self.session.apply, set_target_precision, target)
        facts = [] if state.pending else margin_facts(state.settings, state.model)
        again = ["Margins are chosen again after every edit."] if state.settings.has_target else []
        self._now.setText(
            " ".join([*facts, *again, "A class can have a target of its own: see the Rules page."])
        )

    def _follow_targets(self) -> None:
        """Shows the project's target whenever it is another."""
        kept = self.session.state.settings.target_precision
        if kept != self._targets and kept:
            with QSignalBlocker(self.target):
                self.target.setValue(100 * kept)
        self._targets = kept

    def _describe(self, tradeoff: Tradeoff, cut: MarginCut | None) -> None:
        self._why.setVisible(cut is not None)
        if cut is None:
            self.headline.setText(f"{self.target.value():g}% is out of reach")
            self._expect.setText(
                "No margin is shown to give it. Lower the target, improve the rules, or label more documents."
            )
            return
        self.headline.setText(f"Routes {cut.share:.0%} automatically at {cut.precision:.1%}")
        self._expect.setText(f"On new documents, expect {span(*tradeoff.to_expect(cut.margin))}.")
        why = f"Cross-validated on {counted(cut.documents, 'document')}."
        unfamiliar = tradeoff.unfamiliar_at(cut.margin)
        if unfamiliar.decided >= MIN_DECIDED and unfamiliar.precision < cut.precision:
            why += (
                f" The third that are least like any other reach {unfamiliar.precision:.1%}."
                " Later documents tend to be of that kind."
            )
        self._why.setText(why)

    def _offer_checks(self, target: float, cut: MarginCut | None) -> None:
        """Where the labels that score the rules hold the target back: they are wrong, or few."""
        dataset, text = self.session.state.dataset, ""
        if dataset.checked_afresh:
            if len(candidates(dataset)) and (cut is None or wants_checks(dataset)):
                checks = counted(len(dataset.held_back_rows), "random check")
                gain = "route more" if cut else "bring it within reach"
                text = f"The target rests on your {checks}. More of them may {gain}."
        elif cut is None and dataset.holds_back:
            self._wrong_share.keep_up(
                lambda state, progress: label_noise.wrong_share(
                    state.dataset.examples, state.settings.seed, progress
                )
            )
            text = label_noise.as_cause(self._wrong_share.fresh or 0, target)
            text = text and f"{text} Labels that you have checked give the true precision."
        if not any(each.startswith(label_noise.OPENING) for each in self.session.state.notices):
            self._checking.say(text, CHECK_LABELS, lambda: check_labels(self, self.session))

    def _link(self, evaluation: Evaluation, classes: NDArray[np.bool_], cut: MarginCut | None) -> None:
        for part in (*self.links, self._examples):
            part.setVisible(cut is not None)
        if cut is None:
            return
        self._examples.setText(f"On {evaluation.source.value}:")
        tradeoff = Tradeoff.of(evaluation.examples.truth, evaluation.predictions)
        meant = classes.all() or evaluation.predictions.chosen[:, classes].any(axis=1)
        decided = tradeoff.decided(cut.margin) & meant
        wrong, left = decided & ~tradeoff.right, ~decided & meant
        groups = (
            (f"{counted(decided.sum(), 'document')} routed automatically", "routed automatically", decided),
            (f"{wrong.sum():,} of them wrongly", "routed wrongly", wrong),
            (f"{left.sum():,} left for a person", "left for a person", left),
        )
        for link, (text, words, chosen) in zip(self.links, groups, strict=True):
            link.setText(text)
            link.setEnabled(bool(chosen.any()))
            title = f"Documents {words}"
            link.on_click = partial(show_counted, self.session, evaluation, title, evaluation.rows[chosen])

    def _draw(self, tradeoff: Tradeoff, cut: MarginCut | None) -> None:
        colours, target = theme.colours(), self.target.value()
        decided, right = tradeoff.points()
        self.plot.clear()
        if not len(decided):
            return
        share, precision = 100 * decided / len(tradeoff.right), 100 * right / decided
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
