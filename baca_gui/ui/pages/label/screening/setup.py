"""Starting to screen: the class to find, what is known of it, and the unread documents."""

from dataclasses import replace
from pathlib import Path

from PySide6.QtCore import QSignalBlocker
from PySide6.QtWidgets import QCheckBox, QFormLayout, QLineEdit, QWidget

from baca_gui.corpus.examples import opposite
from baca_gui.corpus.reading import READABLE_SUFFIXES, AmbiguousInput, ReadOptions, read_corpus
from baca_gui.errors import BacaError
from baca_gui.progress import Progress
from baca_gui.project.screening import judging
from baca_gui.project.screening.pool import MAX_KNOWN_WITHOUT_LABEL, RELEVANT, with_unread
from baca_gui.project.state import Change, State
from baca_gui.ui.core.session import Session
from baca_gui.ui.files.import_dialog import ask_import_options
from baca_gui.ui.pages.label.screening.known import KnownDocuments
from baca_gui.ui.widgets import dialogs
from baca_gui.ui.widgets.layout import STRETCH, Card, column, row
from baca_gui.ui.widgets.pickers import ClassPicker
from baca_gui.ui.widgets.plain import Button, ElidedLabel, Label, Link, as_caption, isolated, shortened
from baca_gui.ui.widgets.theme import MARGIN
from baca_gui.wording import counted

_PURPOSE = (
    "Start from a document that you know is relevant, or from a few words. BACA shows the likeliest unread "
    "document first, learns from each that you judge, and tells you when it is safe to stop."
)


class Setup(QWidget):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self._files: dict[Path, ReadOptions] = {}
        self._all_known: bool | None = None
        """None until the user has said."""
        self.picker = ClassPicker(name="Class to find")
        self.known, self.all_known = KnownDocuments(session), QCheckBox()
        self.words = QLineEdit()
        self.words.setAccessibleName("Words to start from")
        self.words.setPlaceholderText("Instead, or as well: what relevant documents are about")
        self._status, self._unread = ElidedLabel(role="muted"), ElidedLabel()
        self.start = Button("Start screening", self._start, primary=True)
        self._remove = Link("Remove", self._remove_files, tip="Leave out the added files")
        adding = Link("Add a file…", self._add_file), Link("Add a folder…", self._add_folder)
        self._form = QFormLayout()
        self._form.setFieldGrowthPolicy(QFormLayout.FieldGrowthPolicy.AllNonFixedFieldsGrow)
        self._form.addRow(Label("Class to find"), self.picker)
        self._form.addRow(Label("To screen"), row((self._unread, 1), self._remove, *adding))
        self._form.addRow("", self.all_known)
        self._form.addRow(Label("Known document"), self.known)
        self._form.addRow(Label("Words"), self.words)
        card = Card(
            "Find all the relevant documents",
            Label(_PURPOSE, "muted", wrap=True),
            self._form,
            MARGIN,
            row((self._status, 1), self.start),
        )
        card.setMaximumWidth(860)
        # From the top, so that the search box stays put when its finds appear.
        self.setLayout(column(3 * MARGIN, row(STRETCH, (card, 100), STRETCH), STRETCH))
        self._ready = False
        for signal in self.picker.picked, self.words.textChanged, self.known.changed:
            signal.connect(self.refresh)
        self.all_known.clicked.connect(self._say_all_known)
        self.words.returnPressed.connect(self.start.click)
        session.worker.changed.connect(self._enable)

    def forget(self) -> None:
        self._files, self._all_known = {}, None
        self.known.forget()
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
        self._form.setRowVisible(self.picker, len(names) > 1)
        self.known.refresh()
        ticked, words = len(self.known.rows), self.words.text().strip()
        known = corpus.class_sizes.get(self.picker.currentText(), 0) + ticked
        unread = corpus.labels.count(()) - ticked

        # A file without labels may be a list of known documents, or the first of several to screen.
        in_doubt = bool(self._files and not corpus.classes)
        likely = len(corpus) <= MAX_KNOWN_WITHOUT_LABEL and not (ticked or words)
        all_known = in_doubt and (likely if self._all_known is None else self._all_known)
        self.all_known.setChecked(all_known)
        name = isolated(shortened(corpus.name, 40))
        self.all_known.setText(as_caption(f"Every document of {name} is known to be relevant"))
        self._form.setRowVisible(self.all_known, in_doubt)
        if all_known:
            known, unread = len(corpus), 0
        self._form.setRowVisible(self.known, bool(unread or ticked) and not all_known)

        sources = [counted(unread, "unread document")] if unread else []
        sources += [isolated(path.name) for path in self._files]
        self._unread.setText(", ".join(sources) or "Nothing is unread: add a file.")
        self._remove.setVisible(bool(self._files))
        self._status.setText(
            f"Starts from {counted(known, 'known document')}{' and your words' if words else ''}."
            if known
            else "Starts from your words."
            if words
            else "Find and tick a document, or type some words."
        )
        self._ready = bool(sources and (known or words))
        self._enable()

    def _say_all_known(self, known: bool) -> None:
        self._all_known = known
        self.refresh()

    def _enable(self) -> None:
        # A second press would add the files twice.
        self.start.setEnabled(self._ready and not self._session.transforming)

    def _add_file(self) -> None:
        self._add(dialogs.open_path(self, "Unread documents", {"Documents": READABLE_SUFFIXES}))

    def _add_folder(self) -> None:
        self._add(dialogs.open_folder(self, "Unread documents"))

    def _add(self, path: Path | None) -> None:
        if path is not None:
            self._files[path] = ReadOptions()
            self.refresh()

    def _remove_files(self) -> None:
        self._files = {}
        self.refresh()

    def _start(self) -> None:
        files, positive, words = dict(self._files), self.picker.currentText(), self.words.text()
        all_known = self.all_known.isChecked()
        ticked = [] if all_known else self.known.rows
        begun: list[Path] = []

        def job(state: State, progress: Progress) -> Change:
            state = judging.with_known(state, ticked, positive)
            corpus = state.corpus
            for path, options in files.items():
                begun.append(path)
                unread = read_corpus(path, replace(options, label_column=""), progress)
                corpus = with_unread(corpus, unread, positive if all_known else "")
            return judging.start(state, positive, words, corpus, progress)

        def failed(error: BacaError) -> None:
            if not isinstance(error, AmbiguousInput):
                raise error
            if choice := ask_import_options(self, self._session, begun[-1], labelled=False, problem=error):
                self._files[begun[-1]] = choice.options
                self._start()

        self._session.transform(job, stage="Ranking the documents", then=self.forget, failed=failed)
