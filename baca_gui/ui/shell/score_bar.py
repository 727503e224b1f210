"""The live figures at the end of the toolbar. Each number leads to its documents."""

from __future__ import annotations

from typing import TYPE_CHECKING

import numpy as np
from PySide6.QtWidgets import QWidget

from baca_gui.ui.core.session import Session
from baca_gui.ui.shell.untouched_link import UntouchedLink
from baca_gui.ui.widgets import theme
from baca_gui.ui.widgets.layout import STRETCH, column, row
from baca_gui.ui.widgets.plain import Label, Link, set_tip
from baca_gui.wording import counted

if TYPE_CHECKING:
    from numpy.typing import NDArray

    from baca_gui.evaluation.results import Evaluation

# On a sample smaller than this, the interval stands beside the figure.
_FEW_SCORED = 200


class ScoreBar(QWidget):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self.pending = Label(
            "Updating…", "warning", tip="These figures are provisional until the refit ends."
        )
        self.accuracy = Link(on_click=self._show_mistakes)
        self.change = Link(on_click=self._show_changed)
        self.source = Link(on_click=self._show_measured)
        self.rules = Link(on_click=session.show_rules, tip="The rules that are switched on")
        for link in (self.accuracy, self.rules):
            link.setFont(theme.font(1.08, bold=True))
        self.guided = UntouchedLink(session)
        for small in (self.source, self.guided, self.pending):
            small.setFont(theme.font(0.85))
        evaluation = column(
            row(STRETCH, self.accuracy, self.change, gap=0),
            row(STRETCH, self.source, self.guided, gap=0),
            gap=0,
        )
        self._links = (self.accuracy, self.source, self.rules)
        self.setLayout(row(STRETCH, self.pending, evaluation, theme.GAP, self.rules))
        # Or the toolbar would grow with the first training.
        self.setMinimumHeight(theme.link_height(self.accuracy) + theme.link_height(self.source))
        session.changed.connect(self._refresh)
        session.worker.changed.connect(self._show_pending)
        self._refresh()

    def _show_pending(self) -> None:
        session = self._session
        self.pending.setVisible(session.trained and (session.state.pending or session.transforming))

    def _refresh(self) -> None:
        self._show_pending()
        scored = self._session.trained and self._session.scored_state.working is not None
        for link in self._links:
            link.setVisible(scored)
        if not scored:
            self.change.hide()
            return
        from baca_gui.evaluation.results import TWIN_CAVEAT, Source
        from baca_gui.evaluation.target_precision import out_of_reach
        from baca_gui.rules.rule_set import INACTIVE

        state = self._session.scored_state
        evaluation = state.evaluation
        scores, source = evaluation.scores, evaluation.source
        # With a least margin, documents go to a person by design, and plain accuracy would look like damage.
        routing = state.settings.abstains
        routes = f"Routes {1 - scores.no_label_share:.0%} at {scores.decided_accuracy:.1%}"
        if routing and out_of_reach(state.settings, state.model) and not state.pending:
            routes = f"{routes}, a target missed" if scores.decided else "Target out of reach"
        self.accuracy.setText(routes if routing else f"Accuracy {scores.accuracy:.1%}")
        set_tip(
            self.accuracy,
            f"{scores.right:,} of {scores.documents:,} are labelled exactly right, and {scores.no_label:,} "
            f"get no label. Micro-F1 {scores.micro.f1:.3f}, macro-F1 {scores.macro.f1:.3f}. "
            "Click to see the mistakes.",
        )
        self.source.setText(f"on {scores.documents:,} {source.value}")
        if not routing and scores.documents < _FEW_SCORED and state.dataset.examples.picked is not None:
            low, high = scores.accuracy_interval
            self.accuracy.setText(f"Accuracy {scores.accuracy:.0%} ({low:.0%} to {high:.0%})")
        fair = "Each document was classified by rules that had not learnt from it."
        set_tip(self.source, TWIN_CAVEAT if source is Source.TWIN else fair)
        self.rules.setText(counted(int(np.count_nonzero(~state.model.rules.has(INACTIVE))), "rule"))
        self._show_change(evaluation)
        if routing:
            self.change.hide()
        if state.dataset.has_pool:
            # Accuracy on the few judged documents says nothing of a search; Screening has its figures.
            for link in (self.accuracy, self.source, self.change):
                link.hide()
        elif not evaluation.fair:
            self._show_no_figure()

    def _show_no_figure(self) -> None:
        from baca_gui.project.measuring.sampling import OFFER, candidates, why_unscored

        state = self._session.scored_state
        self.change.hide()
        self.accuracy.setText("No accuracy yet")
        self.source.setText(OFFER if len(candidates(state.dataset)) else "too few documents")
        self.source.setVisible(not state.pending)
        for link in (self.accuracy, self.source):
            set_tip(link, "" if state.pending else why_unscored(state.dataset))

    def _show_or_sample(self, title: str, rows: np.ndarray) -> None:
        if self._session.scored_state.evaluation.fair:
            self._session.show_documents(title, rows)
        elif not self._session.state.pending:
            self._session.label_checks()

    def _before(self) -> Evaluation | None:
        """The figures before the last step, if they were measured on the same documents."""
        previous = self._session.history and self._session.history.previous
        if not previous or previous.working is None or self._session.scored_state is not self._session.state:
            return None
        now, then = self._session.state.evaluation, previous.evaluation
        return then if then.source is now.source and np.array_equal(then.rows, now.rows) else None

    def _show_change(self, evaluation: Evaluation) -> None:
        before = self._before()
        changed = before is not None and bool((before.right != evaluation.right).any())
        self.change.setVisible(changed)
        if before and changed:
            points = 100 * (evaluation.scores.accuracy - before.scores.accuracy)
            digits = 2 if 0 < abs(points) < 0.1 else 1
            self.change.setText(f"({points:+.{digits}f})".replace("-", "−") if points else "(±0)")
            set_tip(
                self.change,
                f"{self._last_step()[0]}. Click to see them.",
            )

    def _show_mistakes(self) -> None:
        evaluation = self._session.scored_state.evaluation
        self._show_or_sample(f"Mistakes on {evaluation.source.value}", evaluation.rows[~evaluation.right])

    def _show_measured(self) -> None:
        evaluation = self._session.scored_state.evaluation
        self._show_or_sample(f"Measured on {evaluation.source.value}", evaluation.rows)

    def _show_changed(self) -> None:
        if self._before():
            self._session.show_documents(*self._last_step())

    def _last_step(self) -> tuple[str, NDArray[np.intp]]:
        """A sentence on what the last step did, and the rows that it affected."""
        from baca_gui.project.editing.effects import effect_of

        state, history = self._session.state, self._session.history
        assert history is not None and history.previous is not None
        previous = history.previous
        if state.evaluation is not state.checked:
            # Each fold has been mined again, so no single document can be put down to the edit.
            fixes, breaks, _, _ = state.evaluation.since(previous.evaluation)
            title = f"Since the last step, {len(breaks):,} more are wrong and {len(fixes):,} more are right"
            return title, np.concatenate([breaks, fixes])
        fixes, breaks, _, refitted = effect_of(previous, state)
        title = f"The last step broke {len(breaks):,} and fixed {len(fixes):,}"
        title += f", and its refit moved {len(refitted):,}" if len(refitted) else ""
        return title, np.concatenate([breaks, fixes, refitted])
