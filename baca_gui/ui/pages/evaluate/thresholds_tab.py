"""Each class's score across support ranges, and the best combination that a search finds."""

from functools import partial

import numpy as np

from baca_gui.evaluation.thresholds import Trial
from baca_gui.project.editing.commands import set_thresholds
from baca_gui.project.measuring.experiments import ThresholdSuggestion, suggest_thresholds
from baca_gui.project.state import State
from baca_gui.settings import Settings
from baca_gui.ui.core.measurement import Measurement
from baca_gui.ui.core.page import Advice, Page
from baca_gui.ui.core.session import Session
from baca_gui.ui.documents.effect_links import EffectLinks
from baca_gui.ui.pages.evaluate.controls import PERCENT, ResultArea, RunButton, export_button
from baca_gui.ui.widgets.columns import Column, Kind
from baca_gui.ui.widgets.layout import STRETCH, column, row
from baca_gui.ui.widgets.pickers import Choice
from baca_gui.ui.widgets.plain import Button, Label, isolated
from baca_gui.ui.widgets.table import Table

_MEASURES = {"F1": "f1", "Recall": "recall", "Precision": "precision"}
_PURPOSE = (
    "Press Suggest thresholds to score each class at each support, as in the BACA paper's Table 8, and to "
    "search for the best combination. The search stays inside the training documents."
)


class ThresholdsTab(Page):
    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.measurement = Measurement[ThresholdSuggestion](
            session, self, "Trying thresholds", _key, shows_errors=True
        )
        run = RunButton(
            session, self.measurement, "Suggest thresholds", lambda: self.measurement.run(suggest_thresholds)
        )
        self.measure = Choice("Score", list(_MEASURES), "Which of each class's scores the table shows")
        self.finding = Label(role="heading", wrap=True)
        self._apply = Button("Apply", self._apply_best, tip="One step, which Undo takes back")
        self._effect = EffectLinks(session, "the suggestion")
        self.table = Table("Scores by support")
        self.table.setMinimumHeight(130)
        how = "A numbered column is that support for all classes, cross-validated on training documents."
        caption = row(Label(how, "muted"), STRETCH, self.measure, export_button(self.table))
        self._area = ResultArea(
            column(self.finding, row(self._apply, self._effect, STRETCH), caption, (self.table, 1))
        )
        self.set_content(row(run, STRETCH), (self._area, 1), margin=0)
        self.measurement.changed.connect(self.invalidate)
        self.measure.currentIndexChanged.connect(self.invalidate)

    def obstacle(self) -> Advice | None:
        advice = super().obstacle()
        if advice is None and self.session.state.settings.chosen_method.support == "none":
            return Advice(
                "This method has no support per class", "Train weighted rules or BACA as published."
            )
        return advice

    def refresh(self) -> None:
        if not self._area.present(self.measurement, "Which support suits each class?", _PURPOSE):
            return
        found = self.measurement.value
        assert found is not None
        best, present = found.search.best, found.search.present
        applied = self.session.state.settings.thresholds == best.thresholds
        if best is present:
            self.finding.setText("Nothing that was tried is clearly better than the thresholds you had.")
        else:
            self.finding.setText(
                f"The suggested thresholds score {best.scores.accuracy:.1%} in the search, against "
                f"{present.scores.accuracy:.1%} for yours and {found.search.best_single.scores.accuracy:.1%} "
                "for the best single support."
            )
        self._apply.setVisible(best is not present)
        self._apply.setText("Applied" if applied else "Apply")
        self._apply.setEnabled(not (applied or self.measurement.stale))
        self._effect.setVisible(found.effect is not None)
        if found.effect:
            self._effect.show_effect(found.effect)
        self.table.set_columns(self._columns(found))

    def _apply_best(self) -> None:
        if found := self.measurement.value:
            self.session.apply(set_thresholds, found.search.best.thresholds, "Apply suggested thresholds")

    def _columns(self, found: ThresholdSuggestion) -> list[Column]:
        """The first row is the accuracy over all classes."""
        search, measure = found.search, _MEASURES[self.measure.currentText()]
        classes, trials = search.best.scores.classes, search.by_title
        values = np.array(
            [[each.scores.accuracy, *getattr(each.scores, measure)] for each in trials.values()]
        )
        winners = values[: len(search.single)].argmax(axis=0)

        def show_mistakes(title: str, trial: Trial, place: int) -> None:
            packed = trial.packed.among(found.dataset.training_rows)
            rows, whose = packed.wrong_rows, "Documents"
            if place:
                rows = rows[found.dataset.examples.truth[rows, place - 1]]
                whose = f"Documents of {isolated(classes[place - 1])}"
            self.session.show_documents(
                f"{whose} labelled wrongly in the search ({title})", rows, packed=packed
            )

        def tone(number: int, place: int) -> str:
            return "good" if winners[place] == number else "" if number >= len(search.single) else "muted"

        scores = [
            Column(
                title,
                values[number],
                Kind.NUMBER,
                format=PERCENT,
                width=0 if title == "Suggested" else 62,
                tone=partial(tone, number),
                tip=f"Support: {title}. A row's best single support is green.",
                clicked=partial(show_mistakes, title, trial),
            )
            for number, (title, trial) in enumerate(trials.items())
        ]
        supports = ["", *(str(search.best.thresholds.of(name)) for name in classes)]
        return [
            Column("Class", [None, *classes], Kind.CLASS, blank="Accuracy, all classes", stretch=True),
            *scores,
            Column("Its support", supports, width=90, tip="The suggested support of the class"),
        ]


def _key(state: State) -> object:
    """The search does not depend on the thresholds in force, so applying its result leaves it valid."""
    usual = Settings(method=state.settings.method).thresholds
    return state.dataset, state.edits, state.settings.with_thresholds(usual).without_margins()
