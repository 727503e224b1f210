"""Saying what an edit does: the documents that it fixes and breaks, and the rules that came and went."""

from functools import partial

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QWidget

from baca_gui.project.editing.effects import effect_of
from baca_gui.rules.diff import RuleDiff, compare
from baca_gui.rules.model import Model
from baca_gui.ui.core.measurement import Measurement
from baca_gui.ui.core.session import Session
from baca_gui.ui.documents.effect_links import EffectLinks
from baca_gui.ui.pages.rules.background import after_a_pause
from baca_gui.ui.pages.rules.listing import Show
from baca_gui.ui.pages.rules.sentences import on_screen
from baca_gui.ui.widgets import theme
from baca_gui.ui.widgets.layout import STRETCH, row
from baca_gui.ui.widgets.plain import ElidedLabel, Label, Link
from baca_gui.wording import counted


class LastStep(QWidget):
    """What the current step of the history did."""

    listing_requested = Signal(object)

    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self._compared = Measurement[RuleDiff](session, self, key=lambda _: self._models())
        self._compared.changed.connect(self._show_changes)
        self._heading = Label("This edit:", "strong")
        self.step = ElidedLabel(role="muted")
        self.effect = EffectLinks(session, "this edit")
        self.pending = Label("Refitting…", "warning", tip="The figures are provisional until the refit ends.")
        self.resume = Link(
            "Refit now", self._resume, tip="The refit was stopped, so the figures are provisional."
        )
        self.changes = {
            show: Link(on_click=partial(self.listing_requested.emit, show), tip="List these rules")
            for show in (Show.ADDED, Show.REMOVED, Show.CHANGED)
        }
        links = row(*self.changes.values(), gap=2)
        self.setLayout(
            row(self._heading, self.effect, links, (self.step, 100), STRETCH, self.pending, self.resume)
        )
        session.worker.changed.connect(self._show_pending)
        self.setFixedHeight(theme.link_height(self.resume))

    def comparison(self) -> RuleDiff:
        if self._compared.stale:
            self._compared.put(compare(*(model.rules for model in self._models())))
        assert self._compared.value is not None
        return self._compared.value

    def _models(self) -> tuple[Model, Model]:
        """Before and after the step."""
        after = self._session.state.model
        previous = self._session.history and self._session.history.previous
        return (previous and previous.working) or after, after

    def refresh(self) -> None:
        history, state = self._session.history, self._session.state
        assert history is not None
        previous = history.previous if history.previous and history.previous.working else None
        self._show_pending()
        self._show_changes()
        for part in (self._heading, self.effect):
            part.setVisible(previous is not None)
        if previous is None:
            self.step.setText(
                "Edit a rule or move a slider to see here which documents that fixes and breaks."
            )
            return
        self.step.setText(on_screen(history.step.label))
        self.effect.show_effect(effect_of(previous, state))
        before, after = self._models()
        self._compared.keep_up(after_a_pause(lambda _: compare(before.rules, after.rules)), before_refit=True)

    def _show_pending(self) -> None:
        session = self._session
        pending = session.trained and session.state.pending
        self.pending.setVisible(pending and not session.idle)
        self.resume.setVisible(pending and session.idle)

    def _resume(self) -> None:
        if history := self._session.history:
            self._session.go_to(history.position)

    def _show_changes(self) -> None:
        counts = [len(rules) for rules in self._compared.fresh or ((), (), ())]
        for link, verb, count in zip(
            self.changes.values(), ("added", "removed", "changed"), counts, strict=False
        ):
            link.setText(f"{counted(count, 'rule')} {verb}")
            link.setVisible(count > 0)
