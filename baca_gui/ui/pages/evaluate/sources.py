"""Choosing which documents the scores and the mistakes are of."""

from functools import partial
from typing import Any

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QWidget

from baca_gui.evaluation.results import Evaluation, Source
from baca_gui.project.measuring.experiments import cross_validated
from baca_gui.project.measuring.sampling import OFFER, advice, candidates, why_unscored
from baca_gui.project.measuring.score_lines import caveats, guided_edits
from baca_gui.project.measuring.splitting import score_test_set
from baca_gui.project.measuring.untouched import untouched
from baca_gui.ui.core.measurement import Measurement
from baca_gui.ui.core.session import Session
from baca_gui.ui.pages.evaluate.controls import ResultArea, RunButton, folds_box
from baca_gui.ui.widgets.layout import row
from baca_gui.ui.widgets.pickers import Choice
from baca_gui.ui.widgets.plain import Handler, Label

_LIVE, _VALIDATED, _TEST = range(3)
_LIVE_NAMES = {
    Source.HELD_BACK: "Held-back documents",
    Source.TWIN: "Held-back documents, by the twin",
    Source.CROSS_VALIDATION: "Live cross-validation",
    Source.TRAINING: "A random sample",
}


class SourceBar(QWidget):
    changed = Signal()

    def __init__(self, session: Session, change_split: Handler) -> None:
        super().__init__()
        self._session, self._change_split = session, change_split
        self.validated = Measurement[Any](session, self, "Cross-validating", shows_errors=True)
        self.tested = Measurement[Any](session, self, "Scoring the test set", shows_errors=True)
        self.untouched = Measurement[Any](session, self, "Cross-validating", shows_errors=True)
        self.picker = Choice("Measured on", [_LIVE_NAMES[Source.HELD_BACK], "Cross-validation", "Test set"])
        self.picker.setSizeAdjustPolicy(self.picker.SizeAdjustPolicy.AdjustToContents)
        self.folds = folds_box()
        self._validate = RunButton(session, self.validated, "Cross-validate", self._cross_validate)
        self._test = RunButton(
            session, self.tested, "Score the test set", lambda: self.tested.run(score_test_set)
        )
        self.setLayout(row(Label("Measured on"), self.picker, self.folds, self._validate, self._test))
        for signal in (
            self.picker.currentIndexChanged,
            self.validated.changed,
            self.tested.changed,
            self.untouched.changed,
        ):
            signal.connect(self.changed)
        session.opened.connect(self._reset)

    def evaluation_for(self, area: ResultArea) -> Evaluation | None:
        """The chosen figures. If there are none, the area says what to do."""
        state, chosen = self._session.state, self.picker.currentIndex()
        has_test_set = bool(len(state.dataset.test_rows))
        self.picker.setItemText(_LIVE, _LIVE_NAMES[state.evaluation.source])
        self.folds.setVisible(chosen == _VALIDATED)
        self._validate.setVisible(chosen == _VALIDATED)
        self._test.setVisible(chosen == _TEST and has_test_set)
        if chosen == _LIVE and not state.evaluation.fair:
            if state.pending:
                area.show_advice("Updating…", "The figures come when the refit ends.")
            else:
                offer = OFFER if len(candidates(state.dataset)) else ""
                ask = self._session.label_checks
                area.show_advice("No accuracy yet", why_unscored(state.dataset), offer, ask)
            return None
        if chosen == _LIVE:
            area.show_content(" ".join(caveats(state, state.evaluation.source)))
            if more := advice(state.dataset, state.evaluation.scores):
                warning = " ".join([*caveats(state, state.evaluation.source), more])
                area.banner.say(warning, OFFER, self._session.label_checks)
            self._offer_untouched(area, state.evaluation.source)
            return state.evaluation
        if chosen == _VALIDATED:
            purpose = (
                "Every document drawn at random, outside the test set, is judged by rules learnt without it. "
                "That is steadier than one held-back part. Press Cross-validate."
            )
            warning = " ".join(caveats(state, Source.CROSS_VALIDATION))
            area.present(self.validated, "Not cross-validated yet", purpose, warning)
            self._note_shown(area, self.validated, Source.CROSS_VALIDATION)
            return self.validated.value
        if not has_test_set:
            purpose = "A test set is kept from all training and editing, so that its score can be defended."
            area.show_advice("There is no test set", purpose, "Set one aside…", self._change_split)
            return None
        purpose = (
            "Score it when the rules are finished. Once you have seen its mistakes, further edits count as "
            "guided by it."
        )
        area.present(
            self.tested, "The test set is not scored yet", purpose, " ".join(caveats(state, Source.TEST))
        )
        self._note_shown(area, self.tested, Source.TEST)
        return self.tested.value

    def _note_shown(self, area: ResultArea, measurement: Measurement[Any], source: Source) -> None:
        if measurement.fresh:
            self._session.state.guidance.show(source)
            self._offer_untouched(area, source)

    def _offer_untouched(self, area: ResultArea, source: Source) -> None:
        if not guided_edits(self._session.state, source):
            return
        said = area.banner.label.text()
        if answer := self.untouched.fresh or self.untouched.error:
            area.banner.say(f"{said} {answer}", warning=True)
        else:
            area.banner.say(
                said, "Get an untouched figure", partial(self.untouched.run, untouched), warning=True
            )

    def _cross_validate(self) -> None:
        folds = self.folds.value()
        self.validated.run(lambda state, progress: cross_validated(state, folds, progress))

    def _reset(self) -> None:
        self.picker.setCurrentIndex(_LIVE)
