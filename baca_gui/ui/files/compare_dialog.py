"""Choosing two versions or files, reading how they differ, and writing the page to sign off."""

from functools import partial
from pathlib import Path
from typing import NamedTuple

from PySide6.QtWidgets import QCheckBox, QDialog, QStackedWidget, QWidget

from baca_gui.access import OPEN, limited_to
from baca_gui.corpus.corpus import Corpus
from baca_gui.corpus.reading import READABLE_SUFFIXES, AmbiguousInput, ReadOptions, read_corpus
from baca_gui.errors import BacaError
from baca_gui.model_file.archive import SUFFIX
from baca_gui.model_file.loading import access_of
from baca_gui.progress import Progress
from baca_gui.project.rule_check.identifiers import Identifier
from baca_gui.project.state import State
from baca_gui.project.versions.comparing import VersionDiff, compare_sides
from baca_gui.project.versions.sides import Side, SideFiles, versions_in
from baca_gui.project.versions.sign_off import names_on_page, write_sign_off
from baca_gui.project.versions.version import Version
from baca_gui.rules.diff import fingerprint
from baca_gui.ui.core.measurement import Measurement
from baca_gui.ui.core.session import Session
from baca_gui.ui.files.diff_tabs import DiffTabs
from baca_gui.ui.files.import_dialog import ask_import_options
from baca_gui.ui.files.names_dialog import NamesDialog
from baca_gui.ui.widgets import dialogs
from baca_gui.ui.widgets.layout import STRETCH, Item, column, row
from baca_gui.ui.widgets.panels import EmptyState
from baca_gui.ui.widgets.pickers import Choice
from baca_gui.ui.widgets.plain import Button, ElidedLabel, Label
from baca_gui.ui.widgets.theme import MARGIN
from baca_gui.wording import without_flags

CURRENT, OWN_DOCUMENTS, ANOTHER_FILE = "The project as it stands", "The project's documents", "A file…"


class Source(NamedTuple):
    """Without a path it is of the open project, and without a version it is the model that stands."""

    path: Path | None = None
    version: str | None = None


class CompareDialog(QDialog):
    def __init__(self, parent: QWidget, session: Session, version: Version | None) -> None:
        super().__init__(parent)
        self.setWindowTitle("Compare versions")
        self.resize(min(1120, parent.window().width()), min(720, parent.window().height()))
        self._session, self._files = session, SideFiles()
        self._sources: list[Source] = []
        self._corpus: Corpus | None = None
        self._paths: set[Path] = set()
        self._closed = False
        self.before, self.after = (
            Choice(name, [ANOTHER_FILE], on_pick=partial(self._pick, place))
            for place, name in enumerate(("Before", "After"))
        )
        self.documents = Choice("Documents", [OWN_DOCUMENTS, ANOTHER_FILE], on_pick=self._pick_documents)
        self._pickers = self.before, self.after
        for picker in (*self._pickers, self.documents):
            picker.setSizeAdjustPolicy(Choice.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
        self.tabs, self.waiting, self._stack = DiffTabs(), EmptyState("compare-horizontal"), QStackedWidget()
        self._stack.addWidget(self.waiting)
        self._stack.addWidget(self.tabs)
        self.quote = QCheckBox("Quote some documents on the page")
        self.export = Button("Export a page to sign off…", self._review, primary=True)
        self.said = ElidedLabel(role="muted")
        choices: list[Item] = [
            Label("From"),
            (self.before, 1),
            Label("to"),
            (self.after, 1),
            Label("on"),
            (self.documents, 1),
        ]
        bottom = row(self.export, self.quote, (self.said, 100), STRETCH, dialogs.close_button(self))
        self.setLayout(column(row(*choices), (self._stack, 1), bottom, margin=MARGIN))

        state = session.state
        self._offer(CURRENT, Source())
        for each in reversed(state.versions):
            self._offer(each.name, Source(version=each.name))
        version = version or _latest_other(state)
        self._chosen = [Source(version=version.name) if version else None, Source()]
        self.compared = Measurement[VersionDiff](session, self, "Comparing", self._key, shows_errors=True)
        self.compared.changed.connect(self._show)
        session.changed.connect(self._refresh)
        self._refresh()

    def _key(self, state: State) -> object:
        return state.dataset, state.working, state.edits, tuple(self._chosen), id(self._compared_corpus())

    def _compared_corpus(self) -> Corpus | None:
        return self._corpus if self.documents.currentIndex() > 0 else None

    def _offer(self, title: str, source: Source) -> None:
        if source not in self._sources:
            for picker in self._pickers:
                picker.insertItem(len(self._sources), title)
            self._sources.append(source)

    def _pick(self, place: int) -> None:
        number = self._pickers[place].currentIndex()
        try:
            if number < len(self._sources):
                self._chosen[place] = self._sources[number]
            elif path := dialogs.open_path(self, "Choose a project or a model", {"BACA files": [SUFFIX]}):
                versions = versions_in(path)
                self._offer(path.name, Source(path))
                for each in reversed(versions):
                    self._offer(f"{each.name}, in {path.name}", Source(path, each.name))
                self._chosen[place] = Source(path)
                self._paths.add(path)
        finally:
            self._refresh()

    def _pick_documents(self) -> None:
        if self.documents.currentIndex() == self.documents.count() - 1:
            self.documents.setCurrentIndex(0)
            if path := dialogs.open_path(
                self, "Choose documents to compare on", {"Documents": READABLE_SUFFIXES}
            ):
                self._read(path, None)
        self._refresh()

    def _read(self, path: Path, options: ReadOptions | None) -> None:
        own = self._session.state.corpus
        expected = ReadOptions(text_columns=own.text_columns, label_column=own.label_column)

        def done(corpus: Corpus) -> None:
            if self._corpus is not None:
                self.documents.removeItem(1)
            self._corpus = corpus
            self._paths.add(path)
            self.documents.insertItem(1, path.name)
            self.documents.setCurrentIndex(1)
            self._refresh()

        def failed(error: BacaError) -> None:
            if not isinstance(error, AmbiguousInput):
                dialogs.tell(self, without_flags(str(error)))
            elif choice := ask_import_options(self, self._session, path, problem=error):
                self._read(path, choice.options)

        def job(progress: Progress) -> Corpus:
            return read_corpus(path, options or ReadOptions(), progress, expected=expected)

        self.said.setText(f"Reading {path.name}…")
        self._session.worker.start("compare", job, done, f"Reading {path.name}", failed)

    def _refresh(self) -> None:
        for picker, source in zip(self._pickers, self._chosen, strict=True):
            picker.setCurrentIndex(self._sources.index(source) if source else -1)
        sources, corpus, files = list(filter(None, self._chosen)), self._compared_corpus(), self._files

        def job(state: State, progress: Progress) -> VersionDiff:
            before, after = (_side(each, state, files, progress) for each in sources)
            return compare_sides(before, after, state if corpus is None else corpus, progress)

        if len(sources) == len(self._chosen):
            self.compared.keep_up(job)
        self._show()

    def _show(self) -> None:
        diff = self.compared.fresh
        self.said.setText("")
        self.export.setEnabled(diff is not None)
        self._stack.setCurrentWidget(self.tabs if diff else self.waiting)
        if diff:
            self.tabs.show_diff(diff)
        elif self._chosen[0] is None:
            advice = "Name a version in the File menu to compare with later, or choose a project or a model."
            self.waiting.say("There is no version yet", advice, "Choose a file…", self._choose_first_file)
        elif self.compared.error:
            self.waiting.say("These cannot be compared", without_flags(self.compared.error))
        else:
            self.waiting.say("Comparing…", "A finished version is trained again, to give fair figures.")

    def _choose_first_file(self) -> None:
        self.before.setCurrentIndex(len(self._sources))
        self._pick(0)

    def _review(self) -> None:
        if diff := self.compared.fresh:
            job = partial(names_on_page, diff)
            self._session.worker.start("compare", job, partial(self._export, diff), "Looking for names")

    def _export(self, diff: VersionDiff, found: list[Identifier]) -> None:
        hidden = []
        if found:
            dialog = NamesDialog(self, found, hiding=True)
            if not dialogs.run(dialog):
                return
            hidden = dialog.chosen
        name = f"{self._session.state.corpus.name} sign-off"
        path = dialogs.save_path(self, "Save the page to sign off", name, {".html": "Web page"})
        if path is None:
            return
        quote, sources = self.quote.isChecked(), list(self._paths)

        def write(progress: Progress) -> None:
            access = OPEN
            for each in sources:
                access &= access_of(each)
            with limited_to(access):
                write_sign_off(diff, path, hidden, quote, progress)

        def done(_: None) -> None:
            if not self._closed:
                self.said.setText(f"Wrote {path.name}. Open it in a browser to print it.")

        self._session.worker.start(f"export {path}", write, done, "Writing the page")

    def close_jobs(self) -> None:
        """Once it is no longer shown. A page that is being written is finished."""
        self._closed = True
        self._session.changed.disconnect(self._refresh)
        self._session.worker.cancel("compare")
        self.compared.cancel()


def _latest_other(state: State) -> Version | None:
    present = state.working and fingerprint(state.model)
    others = [each for each in state.versions if each.fingerprint != present]
    return next(reversed(others or state.versions), None)


def _side(source: Source, state: State, files: SideFiles, progress: Progress) -> Side:
    if source.path:
        return files.side(source.path, source.version, progress)
    if source.version:
        return Side.of_version(state, source.version, progress)
    return Side.current(state, f"{state.corpus.name} as it stands", progress)
