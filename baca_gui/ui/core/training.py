"""Training and changing settings, from wherever in the window they are asked for."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

from baca_gui.ui.core.session import Session
from baca_gui.ui.widgets import dialogs
from baca_gui.ui.widgets.plain import Handler

if TYPE_CHECKING:
    from PySide6.QtWidgets import QWidget

    from baca_gui.learning.unlabelled.encoder_files import Download
    from baca_gui.progress import Progress
    from baca_gui.project.state import Change, State


def train(session: Session, then: Handler | None = None, **settings: Any) -> None:
    """With the project's settings, apart from those given. One class among unlabelled documents is sought."""

    def job(state: State, progress: Progress) -> Change:
        from baca_gui.project import jobs

        corpus, wanted = state.corpus, state.settings.changed(**settings)
        if len(corpus.classes) == 1 and not state.dataset.rule_classes and () in corpus.labels:
            wanted = wanted.changed(positive=corpus.classes[0])
        return jobs.train(state, wanted, progress)

    session.transform(job, then=then)


def choose_settings(parent: QWidget, session: Session, **settings: Any) -> None:
    """As `change_settings`, but asks first if an encoder must be downloaded."""
    if not (encoder := settings.get("encoder")):
        change_settings(session, **settings)
        return
    from baca_gui.learning.unlabelled.encoder_files import fetch, needed_download

    def ask(download: Download | None) -> None:
        if download is None:
            change_settings(session, **settings)
        elif dialogs.confirm(parent, "Download the encoder?", download.sentence, "Download"):
            session.worker.start(
                "encoder", lambda progress: fetch(download, progress), lambda _: ask(None), "Downloading"
            )
        elif others := {name: value for name, value in settings.items() if name != "encoder"}:
            change_settings(session, **others)

    session.worker.start("encoder", lambda _: needed_download(encoder), ask, "Looking for the encoder")


def change_settings(session: Session, **settings: Any) -> None:
    """One undo step, which trains again if there is a model."""

    def job(state: State, progress: Progress) -> Change:
        from baca_gui.project import jobs

        return jobs.change_settings(state, state.settings.changed(**settings), progress)

    session.transform(job, stage="Applying the settings")
