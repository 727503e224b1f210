"""Starting a search: the class to find, and the pool to find it in."""

from dataclasses import replace
from pathlib import Path

from PySide6.QtWidgets import QFormLayout, QWidget

from baca_gui.corpus.reading import READABLE_SUFFIXES, AmbiguousInput, ReadOptions, read_corpus
from baca_gui.errors import BacaError
from baca_gui.progress import Progress
from baca_gui.project import jobs
from baca_gui.project.screening.pool import RELEVANT, with_pool
from baca_gui.project.state import Change, State
from baca_gui.settings.methods import METHODS, methods_reading
from baca_gui.ui.core.session import Session
from baca_gui.ui.files.import_dialog import ask_import_options
from baca_gui.ui.widgets import dialogs
from baca_gui.ui.widgets.layout import STRETCH, Card, column, row
from baca_gui.ui.widgets.pickers import Choice, ClassPicker
from baca_gui.ui.widgets.plain import Button, ElidedLabel, Label, isolated, set_tip
from baca_gui.ui.widgets.theme import MARGIN
from baca_gui.wording import counted

_PURPOSE = (
    "You know a few relevant documents and have many unread ones. BACA learns from the known ones, ranks the "
    "unread, and learns again from those that you judge. A blank label means unknown, never irrelevant."
)


class Setup(QWidget):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self._pool: tuple[Path, ReadOptions] | None = None
        self.picker, self.method = ClassPicker(name="Class to find"), Choice("Method")
        for name in sorted(methods_reading("positive"), key=lambda name: not METHODS[name].reads_pool):
            self.method.addItem(METHODS[name].title, name)
        set_tip(
            self.method, "TFP-tree weighs every word of its dictionary. Weighted rules are fewer, to edit."
        )
        self._known_text, self._pool_text = ElidedLabel(), ElidedLabel()
        self.start = Button("Rank the unread documents", self._start, primary=True)
        form = QFormLayout()
        form.addRow(Label("Class to find"), self.picker)
        form.addRow(Label("Method"), self.method)
        form.addRow(Label("Known"), self._known_text)
        form.addRow(Label("Unread"), self._pool_text)
        adding = row(
            Button("Add unread from a file…", self._add_file), Button("From a folder…", self._add_folder)
        )
        card = Card(
            "Find more documents like the few you have",
            Label(_PURPOSE, "muted", wrap=True),
            form,
            row(adding, STRETCH),
            MARGIN,
            row(STRETCH, self.start),
        )
        card.setFixedWidth(560)
        self.setLayout(column(STRETCH, row(STRETCH, card, STRETCH), STRETCH, STRETCH))
        self._has_pool = False
        self.picker.picked.connect(self.refresh)
        session.worker.changed.connect(self._enable)

    def forget(self) -> None:
        self._pool = None

    def refresh(self) -> None:
        corpus = self._session.state.corpus
        self.picker.set_classes(corpus.classes or (RELEVANT,))
        if corpus.classes:
            known = f"{counted(corpus.class_sizes[self.picker.currentText()], 'document')} with that label"
        else:
            known = f"All {counted(len(corpus), 'document')} of {isolated(corpus.name)}"
        self._known_text.setText(known)
        unread = corpus.labels.count(()) if corpus.classes else 0
        sources = [f"{counted(unread, 'unlabelled document')} here"] if unread else []
        sources += [self._pool[0].name] if self._pool else []
        self._pool_text.setText(" and ".join(sources) or "None yet: add a file of them.")
        self._has_pool = bool(sources)
        self._enable()

    def _enable(self) -> None:
        # A second press would add the pool twice.
        self.start.setEnabled(self._has_pool and not self._session.transforming)

    def _add_file(self) -> None:
        self._add(dialogs.open_path(self, "Unread documents", {"Documents": READABLE_SUFFIXES}))

    def _add_folder(self) -> None:
        self._add(dialogs.open_folder(self, "Unread documents"))

    def _add(self, path: Path | None) -> None:
        if path is not None:
            self._pool = path, ReadOptions()
            self.refresh()

    def _start(self) -> None:
        pool, positive, method = self._pool, self.picker.current(), self.method.currentData()

        def job(state: State, progress: Progress) -> Change:
            corpus = state.corpus
            if pool:
                unread = read_corpus(pool[0], replace(pool[1], label_column=""), progress)
                corpus = with_pool(corpus, unread, positive)[0]
            return jobs.search(
                state, corpus, state.settings.with_method(method).changed(positive=positive), progress
            )

        self._session.transform(job, then=self.forget, failed=self._failed)

    def _failed(self, error: BacaError) -> None:
        if not (isinstance(error, AmbiguousInput) and self._pool):
            raise error
        if choice := ask_import_options(self, self._session, self._pool[0], labelled=False, problem=error):
            self._pool = self._pool[0], choice.options
            self._start()
