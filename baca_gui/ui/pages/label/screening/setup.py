"""Starting to screen: the class to find, what is known of it, and the unread documents."""

from dataclasses import replace
from pathlib import Path

from PySide6.QtCore import QSignalBlocker
from PySide6.QtWidgets import QFormLayout, QLineEdit, QWidget

from baca_gui.corpus.examples import opposite
from baca_gui.corpus.reading import READABLE_SUFFIXES, AmbiguousInput, ReadOptions, read_corpus
from baca_gui.errors import BacaError
from baca_gui.progress import Progress
from baca_gui.project.screening import judging
from baca_gui.project.screening.pool import RELEVANT, with_unread
from baca_gui.project.state import Change, State
from baca_gui.ui.core.session import Session
from baca_gui.ui.files.import_dialog import ask_import_options
from baca_gui.ui.widgets import dialogs
from baca_gui.ui.widgets.layout import STRETCH, Card, column, row
from baca_gui.ui.widgets.pickers import ClassPicker
from baca_gui.ui.widgets.plain import Button, ElidedLabel, Label, isolated
from baca_gui.ui.widgets.theme import MARGIN
from baca_gui.wording import counted

_PURPOSE = (
    "Start from one relevant document, or from a few words. BACA shows the likeliest unread document first, "
    "learns from each that you judge, and tells you when it is safe to stop."
)


class Setup(QWidget):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self._pool: tuple[Path, ReadOptions] | None = None
        self.picker = ClassPicker(name="Class to find")
        self.words = QLineEdit()
        self.words.setAccessibleName("Words to start from")
        self.words.setPlaceholderText("What relevant documents are about")
        self._known_text, self._pool_text = ElidedLabel(), ElidedLabel()
        self.start = Button("Rank the unread documents", self._start, primary=True)
        form = QFormLayout()
        form.addRow(Label("Class to find"), self.picker)
        form.addRow(Label("Known"), self._known_text)
        form.addRow(Label("Words"), self.words)
        form.addRow(Label("Unread"), self._pool_text)
        adding = row(
            Button("Add unread from a file…", self._add_file), Button("From a folder…", self._add_folder)
        )
        card = Card(
            "Find all the documents of one class",
            Label(_PURPOSE, "muted", wrap=True),
            form,
            row(adding, STRETCH),
            MARGIN,
            row(STRETCH, self.start),
        )
        card.setFixedWidth(560)
        self.setLayout(column(STRETCH, row(STRETCH, card, STRETCH), STRETCH, STRETCH))
        self._ready = False
        self.picker.picked.connect(self.refresh)
        self.words.textChanged.connect(self.refresh)
        self.words.returnPressed.connect(self.start.click)
        session.worker.changed.connect(self._enable)

    def forget(self) -> None:
        self._pool = None
        with QSignalBlocker(self.words):
            self.words.clear()

    def refresh(self) -> None:
        state = self._session.state
        corpus, sought = state.corpus, state.settings.positive
        others = {opposite(name) for name in (*corpus.classes, sought, RELEVANT)}
        names = [
            name for name in dict.fromkeys([sought, *corpus.classes, RELEVANT]) if name and name not in others
        ]
        self.picker.set_classes(names)
        known, unread = corpus.class_sizes.get(self.picker.currentText(), 0), corpus.labels.count(())
        self._known_text.setText(
            f"{counted(known, 'document')} with that label" if known else "None: type some words."
        )
        if self._all_known:
            known, unread = len(corpus), 0
            self._known_text.setText(f"All {counted(len(corpus), 'document')} of {isolated(corpus.name)}")
        sources = [f"{counted(unread, 'unlabelled document')} here"] if unread else []
        sources += [self._pool[0].name] if self._pool else []
        self._pool_text.setText(" and ".join(sources) or "None yet: add a file of them.")
        self._ready = bool(sources and (known or self.words.text().strip()))
        self._enable()

    @property
    def _all_known(self) -> bool:
        """A file without labels holds the known documents, if the unread ones come from another."""
        return self._pool is not None and not self._session.state.corpus.classes

    def _enable(self) -> None:
        # A second press would add the pool twice.
        self.start.setEnabled(self._ready and not self._session.transforming)

    def _add_file(self) -> None:
        self._add(dialogs.open_path(self, "Unread documents", {"Documents": READABLE_SUFFIXES}))

    def _add_folder(self) -> None:
        self._add(dialogs.open_folder(self, "Unread documents"))

    def _add(self, path: Path | None) -> None:
        if path is not None:
            self._pool = path, ReadOptions()
            self.refresh()

    def _start(self) -> None:
        pool, positive, words = self._pool, self.picker.currentText(), self.words.text()

        def job(state: State, progress: Progress) -> Change:
            corpus = state.corpus
            if pool:
                unread = read_corpus(pool[0], replace(pool[1], label_column=""), progress)
                corpus = with_unread(corpus, unread, positive)
            return judging.start(state, positive, words, corpus, progress)

        self._session.transform(job, stage="Ranking the documents", then=self.forget, failed=self._failed)

    def _failed(self, error: BacaError) -> None:
        if not (isinstance(error, AmbiguousInput) and self._pool):
            raise error
        if choice := ask_import_options(self, self._session, self._pool[0], labelled=False, problem=error):
            self._pool = self._pool[0], choice.options
            self._start()
