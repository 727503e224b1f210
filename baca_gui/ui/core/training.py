"""Training and changing settings, from wherever in the window they are asked for."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

from baca_gui.ui.core.session import Session
from baca_gui.ui.widgets.plain import Handler

if TYPE_CHECKING:
    from baca_gui.progress import Progress
    from baca_gui.project.state import Change, State


def train(session: Session, then: Handler | None = None, **settings: Any) -> None:
    """With the project's settings, apart from those given. One class among unlabelled documents is sought."""

    def job(state: State, progress: Progress) -> Change:
        from baca_gui.project import jobs

        corpus, wanted = state.corpus, state.settings.changed(**settings)
        if len(corpus.classes) == 1 and () in corpus.labels:
            wanted = wanted.changed(positive=corpus.classes[0])
        return jobs.train(state, wanted, progress)

    session.transform(job, then=then)


def change_settings(session: Session, **settings: Any) -> None:
    """One undo step, which trains again if there is a model."""

    def job(state: State, progress: Progress) -> Change:
        from baca_gui.project import jobs

        return jobs.change_settings(state, state.settings.changed(**settings), progress)

    session.transform(job, stage="Applying the settings")
