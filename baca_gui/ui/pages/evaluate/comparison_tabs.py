"""The rules beside the usual classifiers, and BACA's words beside other choices of words."""

from functools import partial
from typing import Any

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import Qt

from baca_gui.evaluation.comparison import JUDGES, Comparison, FoldPlan, MethodResult
from baca_gui.project.measuring import experiments
from baca_gui.project.measuring.score_lines import span
from baca_gui.ui.core.measurement import Measure, Measurement, key_without_margin
from baca_gui.ui.core.page import Page
from baca_gui.ui.core.session import Session
from baca_gui.ui.pages.evaluate.controls import (
    PERCENT,
    ResultArea,
    RunButton,
    export_button,
    fitting_plot,
    folds_box,
)
from baca_gui.ui.widgets import theme
from baca_gui.ui.widgets.columns import Column, Kind
from baca_gui.ui.widgets.layout import STRETCH, Item, column, row
from baca_gui.ui.widgets.pickers import Choice, spin_box
from baca_gui.ui.widgets.plain import ElidedLabel, IconButton, Label, as_html, shortened
from baca_gui.ui.widgets.table import Table
from baca_gui.wording import counted

_PLOTTED_CLASSES = 8
_AVERAGES = ("Macro precision", "Macro recall", "Macro F1", "Micro precision", "Micro recall", "Micro F1")
_VIEWS = {"Averages": "", "F1 by class": "f1", "Recall by class": "recall", "Precision by class": "precision"}
# Patterns, because in this window a colour stands for a class.
_PATTERNS = (
    Qt.BrushStyle.SolidPattern,
    Qt.BrushStyle.Dense4Pattern,
    Qt.BrushStyle.SolidPattern,
    Qt.BrushStyle.BDiagPattern,
    Qt.BrushStyle.Dense6Pattern,
    Qt.BrushStyle.DiagCrossPattern,
)


class _ComparisonTab(Page):
    title: str
    approach: str
    question: str
    purpose: str

    def __init__(self, session: Session, *controls: Item) -> None:
        super().__init__(session)
        self.measurement = Measurement[Comparison](
            session, self, "Comparing", key_without_margin, shows_errors=True
        )
        self.protocol = Choice(
            "Protocol",
            ["Usual protocol", "The BACA paper's protocol"],
            "The usual one trains on all folds but one, and gives the baselines every word. "
            "The paper's trains on one fold, and gives them only BACA's words.",
        )
        self.folds = folds_box()
        run = RunButton(session, self.measurement, "Compare", lambda: self.measurement.run(self.job()))
        self.finding = Label(role="heading", wrap=True)
        self._description = ElidedLabel(role="muted")
        self.table = Table(self.title)
        self.view = Choice("Plot", list(_VIEWS), f"By class, the plot shows the {_PLOTTED_CLASSES} largest.")
        self.plot = fitting_plot(self.title, "", "Score (%)")
        legend = self.plot.add_legend(colCount=len(_PATTERNS))
        legend.anchor((0.5, 0), (0.5, 0), (0, -8))
        save = IconButton("image-outline", "Save the plot as a picture…", self.plot.export)
        footer = row((self._description, 1), self.view, save)
        heading = row((self.finding, 1), export_button(self.table))
        self._area = ResultArea(column(heading, self.table, footer, (self.plot, 1), gap=4))
        self.set_content(row(self.protocol, self.folds, *controls, run, STRETCH), (self._area, 1), margin=0)
        self.measurement.changed.connect(self.invalidate)
        self.view.currentIndexChanged.connect(self.invalidate)

    def job(self) -> Measure[Any]:
        raise NotImplementedError

    def chosen_protocol(self) -> FoldPlan:
        return FoldPlan(self.folds.value(), as_published=self.protocol.currentIndex() == 1)

    def refresh(self) -> None:
        if not self._area.present(self.measurement, self.question, self.purpose):
            return
        comparison = self.measurement.value
        assert comparison is not None
        self.finding.setText(comparison.finding)
        self._description.setText(comparison.description)
        self.table.set_columns(self._columns(comparison.entries))
        lines = len(comparison.entries) * self.table.verticalHeader().defaultSectionSize()
        self.table.setFixedHeight(self.table.horizontalHeader().sizeHint().height() + lines + 4)
        self._draw(comparison.entries)

    def _columns(self, entries: list[MethodResult]) -> list[Column]:
        def show_mistakes(place: int) -> None:
            name, packed = entries[place].name, entries[place].packed
            self.session.show_documents(
                f"Labelled wrongly in the comparison: {name}", packed.wrong_rows, packed=packed
            )

        share = partial(Column, kind=Kind.NUMBER, format=PERCENT, clicked=show_mistakes)
        averages = np.transpose([_averages(entry) for entry in entries])
        return [
            Column(self.approach, [entry.name for entry in entries]),
            Column("Size", [counted(entry.size, entry.unit) for entry in entries], width=110),
            share("Accuracy", [entry.scores.accuracy for entry in entries]),
            Column("95% interval", [span(*entry.accuracy_interval) for entry in entries], width=125),
            *(share(title, values) for title, values in zip(_AVERAGES, averages, strict=True)),
        ]

    def _draw(self, entries: list[MethodResult]) -> None:
        measure, scores = _VIEWS[self.view.currentText()], entries[0].scores
        largest = np.sort(np.argsort(-scores.actual, kind="stable")[:_PLOTTED_CLASSES])
        groups = [shortened(scores.classes[label], 18) for label in largest] if measure else _AVERAGES
        places, width, colours = np.arange(len(groups)), 0.8 / len(entries), theme.colours()
        self.plot.clear()
        for number, entry in enumerate(entries):
            values = getattr(entry.scores, measure)[largest] if measure else np.array(_averages(entry))
            colour = colours.accent if number < 2 else colours.muted
            brush = pg.mkBrush(colour)
            brush.setStyle(_PATTERNS[number])
            bars = pg.BarGraphItem(
                x0=places - 0.4 + number * width,
                width=0.85 * width,
                height=100 * values,
                brush=brush,
                pen=colour,
                name=as_html(entry.name),
            )
            self.plot.addItem(bars)
        self.plot.getAxis("bottom").setTicks([list(enumerate(groups))])
        self.plot.getAxis("left").setTicks([[(step, str(step)) for step in range(0, 101, 25)]])
        # The room above 100 is the legend's.
        self.plot.setRange(xRange=(-0.5, len(groups) - 0.5), yRange=(0, 128), padding=0)


def _averages(entry: MethodResult) -> list[float]:
    return [*entry.scores.macro, *entry.scores.micro]


class MethodsTab(_ComparisonTab):
    title = "Methods compared"
    approach = "Method"
    question = "What does it cost that the rules can be read?"
    purpose = (
        "Press Compare to set the rules beside a linear SVM, naive Bayes and 20 nearest neighbours, "
        "on the same folds. These are the BACA paper's Figures 7 and 8."
    )

    def job(self) -> Measure[Any]:
        protocol = self.chosen_protocol()
        return lambda state, progress: experiments.compare_methods(state, protocol, progress)


class WordChoiceTab(_ComparisonTab):
    title = "Choices of words compared"
    approach = "Words"
    question = "Which way of choosing words is best?"
    purpose = (
        "Press Compare to give one classifier equally many words, chosen by BACA, by TF-IDF, by entropy and "
        "by the TFP dictionary. These are the BACA paper's Figures 5 and 6."
    )

    def __init__(self, session: Session) -> None:
        judge = Choice("Classifier", JUDGES, "The classifier that is given each choice of words")
        most = spin_box("Words", "The most words that each way may choose", 0, 1_000_000, 0, " words")
        most.setSpecialValueText("As many words as BACA's")
        most.setSingleStep(100)
        super().__init__(session, judge, most)
        self.judge, self.max_words = judge, most

    def job(self) -> Measure[Any]:
        choices = self.chosen_protocol(), self.judge.currentText(), self.max_words.value()
        return lambda state, progress: experiments.compare_selections(state, *choices, progress)
