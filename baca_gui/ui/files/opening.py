"""Opening corpora, samples, projects and recovered work. Until one has been read, what is open stays open."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

from PySide6.QtCore import QObject, Signal
from PySide6.QtWidgets import QWidget

from baca_gui.corpus.samples import Sample, download_newsgroups
from baca_gui.errors import BacaError
from baca_gui.progress import Progress
from baca_gui.project.recovery.autosaving import AbandonedAutosave
from baca_gui.settings import Settings
from baca_gui.ui.core.session import Session
from baca_gui.ui.files import recent
from baca_gui.ui.files.saving import SAVE, Saver
from baca_gui.ui.widgets import dialogs
from baca_gui.wording import without_flags

if TYPE_CHECKING:
    from baca_gui.corpus.corpus import Corpus
    from baca_gui.corpus.reading import ReadOptions
    from baca_gui.project.state import Change, State
    from baca_gui.project.storage import Stamp
    from baca_gui.ui.files.import_dialog import ImportChoice

WARM_UP, _OPEN = "warm-up", "open"
# Known here without the storage package, whose import would stall the window just after launch.
_PROJECT_SUFFIX = ".baca"


class Loaded(NamedTuple):
    """A project as read from a file, before the session takes it."""

    state: State
    stamp: Stamp | None = None


class _Source(NamedTuple):
    name: str
    load: Callable[[Progress], Loaded]
    path: Path | None = None
    choice: ImportChoice | None = None
    recovered: AbandonedAutosave | None = None


class Opener(QObject):
    replacing = Signal()
    """Just before the open project gives way to another."""
    finished = Signal()
    """The new project is in the session."""

    def __init__(self, window: QWidget, session: Session, saver: Saver) -> None:
        super().__init__(window)
        self._window, self._session, self._saver = window, session, saver

    def choose_file(self) -> None:
        if path := self._ask_for_file("Open documents or a project", _PROJECT_SUFFIX):
            self.open_path(path)

    def choose_folder(self) -> None:
        if path := dialogs.open_folder(
            self._window, "Open a folder of documents; its subfolders are the classes"
        ):
            self.open_path(path)

    def choose_with_options(self) -> None:
        if path := self._ask_for_file("Import with options"):
            self._open_with_options(path)

    def open_path(self, path: Path, choice: ImportChoice | None = None) -> None:
        options, settings = choice or (None, {})

        def load(progress: Progress) -> Loaded:
            if path.suffix.lower() == _PROJECT_SUFFIX:
                from baca_gui.project.storage import open_project

                return Loaded(*open_project(path, progress))
            return _started(_read(path, options, progress), Settings(**settings), progress)

        self._load(_Source(path.name, load, path, choice))

    def open_sample(self, sample: Sample) -> None:
        def load(progress: Progress) -> Loaded:
            return _started(_read(sample.path, None, progress), Settings(**sample.settings), progress)

        self._load(_Source(sample.title, load))

    def open_newsgroups(self) -> None:
        def load(progress: Progress) -> Loaded:
            return _started(download_newsgroups(progress), Settings(), progress)

        self._load(_Source("20 Newsgroups", load))

    def recover(self, work: AbandonedAutosave) -> None:
        self._load(_Source(work.name, lambda progress: Loaded(*work.recover(progress)), recovered=work))

    def add_file(self) -> None:
        path = self._ask_for_file("Add documents")
        if path and (choice := self._ask_for_options(path, self._session.state.settings)):
            self._add(path, choice)

    def add_folder(self) -> None:
        if path := dialogs.open_folder(self._window, "Add a folder of documents"):
            self._add(path, None)

    def _add(self, path: Path, choice: ImportChoice | None) -> None:
        options, settings = choice or (None, {})

        def job(state: State, progress: Progress) -> Change:
            from baca_gui.project import jobs

            # Adding finds every document's words anew, so new text settings take effect with it.
            state = replace(state, settings=state.settings.changed(**settings))
            return jobs.add_documents(state, _read(path, options, progress), progress)

        self._session.transform(job, stage=f"Adding {path.name}")

    def _ask_for_file(self, title: str, *more: str) -> Path | None:
        from baca_gui.corpus.reading import READABLE_SUFFIXES

        kind = "Documents and projects" if more else "Documents"
        return dialogs.open_path(self._window, title, {kind: (*more, *READABLE_SUFFIXES)})

    def _ask_for_options(self, path: Path, settings: Settings, **earlier: Any) -> ImportChoice | None:
        from baca_gui.ui.files.import_dialog import ask_import_options

        return ask_import_options(self._window, self._session, path, settings, **earlier)

    def _open_with_options(
        self, path: Path, tried: ImportChoice | None = None, problem: BacaError | None = None
    ) -> None:
        options, settings = tried or (None, {})
        if choice := self._ask_for_options(path, Settings(**settings), options=options, problem=problem):
            self.open_path(path, choice._replace(settings=settings | choice.settings))

    def _load(self, source: _Source) -> None:
        name, load, path, choice, recovered = source
        session, saver = self._session, self._saver
        again = partial(self._load, source)
        if not saver.may_leave(again):
            return
        given_up = session.history and session.history.step

        def job(progress: Progress) -> Loaded:
            loaded = load(progress)
            if loaded.state.working is not None:
                # Measured here, so that the window need not.
                _ = loaded.state.evaluation.scores
            return loaded

        def done(loaded: Loaded) -> None:
            # The old project stayed usable meanwhile, and may hold new work.
            edited = session.history and session.history.step is not given_up
            if (edited or session.worker.busy(SAVE)) and not saver.may_leave(again):
                return
            self.replacing.emit()
            session.open(loaded.state, f"{'Recover' if recovered else 'Open'} {name}", sparing=(WARM_UP,))
            saver.attach(loaded.stamp, recovered)
            if path:
                recent.remember(path)
            self.finished.emit()
            if loaded.stamp and loaded.stamp.notices:
                dialogs.tell(self._window, "\n\n".join(loaded.stamp.notices), "Opened")

        def failed(error: BacaError) -> None:
            from baca_gui.corpus.reading import AmbiguousInput

            if path and isinstance(error, AmbiguousInput):
                self._open_with_options(path, choice, error)
            else:
                dialogs.tell(self._window, without_flags(str(error)), "Not opened")

        session.worker.start(_OPEN, job, done, f"Opening {name}", failed)


def _read(path: Path, options: ReadOptions | None, progress: Progress) -> Corpus:
    from baca_gui.corpus.reading import read_corpus

    return read_corpus(path, options, progress)


def _started(corpus: Corpus, settings: Settings, progress: Progress) -> Loaded:
    from baca_gui.project import jobs

    return Loaded(jobs.start(corpus, settings, progress))
