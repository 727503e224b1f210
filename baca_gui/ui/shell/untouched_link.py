"""Beside a figure that has guided edits: how many, and at one click a figure that has guided none."""

from __future__ import annotations

from typing import TYPE_CHECKING

from baca_gui.ui.core.measurement import Measurement, key_without_margin
from baca_gui.ui.core.session import Session
from baca_gui.ui.widgets.plain import Link, set_tip
from baca_gui.wording import counted

if TYPE_CHECKING:
    from baca_gui.project.measuring.untouched import Untouched


class UntouchedLink(Link):
    def __init__(self, session: Session) -> None:
        super().__init__(on_click=self._measure)
        self._session = session
        self._found: Measurement[Untouched] = Measurement(
            session,
            self,
            "Cross-validating",
            lambda state: (key_without_margin(state), id(state.guidance.counts)),
        )
        self._found.changed.connect(self._refresh)
        session.changed.connect(self._refresh)
        self._refresh()

    def _measure(self) -> None:
        from baca_gui.project.measuring.untouched import untouched

        self._found.run(untouched)

    def _refresh(self) -> None:
        self.hide()
        if not (self._session.trained and self._session.scored_state.working):
            return
        from baca_gui.project.measuring.score_lines import guided_caveat, guided_edits

        state = self._session.scored_state
        source = state.evaluation.source
        if not (state.evaluation.fair and (edits := guided_edits(state, source))):
            return
        found = self._found.fresh
        guided = f"after {counted(edits, 'edit')}"
        self.setText(f"{guided}; untouched {found.accuracy:.1%}" if found else f"may be high {guided}")
        set_tip(self, f"{guided_caveat(state, source)} {found or 'Click for a figure that has guided none.'}")
        self.show()
