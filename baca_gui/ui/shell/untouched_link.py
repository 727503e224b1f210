"""Beside a figure that has guided edits: how many, and at one click a figure that has guided none."""

from __future__ import annotations

from typing import TYPE_CHECKING

from baca_gui.ui.core.session import Session
from baca_gui.ui.widgets.plain import Link, set_tip
from baca_gui.wording import counted

if TYPE_CHECKING:
    from baca_gui.project.measuring.untouched import Untouched

_LANE = "untouched figure"


class UntouchedLink(Link):
    def __init__(self, session: Session) -> None:
        super().__init__(on_click=self._measure)
        self._session = session
        self._found: tuple[object, Untouched] | None = None
        session.changed.connect(self._refresh)
        self._refresh()

    def _key(self) -> object:
        state = self._session.state
        return state.dataset, state.settings.without_margins(), state.edits, id(state.guidance.counts)

    def _measure(self) -> None:
        from baca_gui.project.measuring.untouched import untouched

        state, key = self._session.state, self._key()

        def done(found: Untouched) -> None:
            self._found = key, found
            self._refresh()

        self._session.worker.start(
            _LANE, lambda progress: untouched(state, progress), done, "Cross-validating"
        )

    def _refresh(self) -> None:
        self.hide()
        if not self._session.trained:
            return
        from baca_gui.project.measuring.score_lines import guided_caveat, guided_edits

        state = self._session.state
        source = state.evaluation.source
        if not (state.evaluation.fair and (edits := guided_edits(state, source))):
            return
        found = self._found[1] if self._found and self._found[0] == self._key() else None
        guided = f"guided {counted(edits, 'edit')}"
        self.setText(f"{guided}; untouched {found.accuracy:.1%}" if found else f"{guided}: check")
        set_tip(self, f"{guided_caveat(state, source)} {found or 'Click for a figure that has guided none.'}")
        self.show()
